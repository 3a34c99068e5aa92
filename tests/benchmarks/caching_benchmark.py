"""What the policies for rocks bring home. They were tuned on the missions of seeds 0 to 29."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas

from tests.benchmarks import caching
from tests.benchmarks.sols_benchmark import rows_of
from tests.benchmarks.timing import ROOT, cpu_seconds, print_table, sortie

SEEDS = range(1000, 1010)


def values_of(scenario: Path, *arguments: object) -> tuple[pandas.DataFrame, float]:
    """By trial and policy, and the CPU seconds of a trial."""
    found = []
    seconds = cpu_seconds(lambda: found.append(rows_of(scenario, *arguments)), repeats=1)
    values = found[0].pivot(index="trial", columns="policy", values="science_value")
    return values, seconds / len(values)


def rock_sample_rows() -> Iterator[list[str]]:
    for name, trials in [("7_8", 100_000), ("11_11", 20_000)]:
        scenario = ROOT / f"scenarios/benchmarks/rock_sample_{name}.toml"
        values, seconds = values_of(scenario, "--trials", trials)
        means = (
            f"{values[each].mean():.3f} ± {values[each].sem():.3f}" for each in caching.POLICIES
        )
        yield [name, *means, f"{1e3 * seconds:.2f}"]


def mission_rows(file: Path) -> Iterator[list[str]]:
    missions = {"the template": sortie("new", "cache")}
    missions |= {f"seed {seed}": caching.mission(seed) for seed in SEEDS}
    gains = []
    for name, text in missions.items():
        file.write_text(text)
        values, seconds = values_of(file, "--trials", 100, "--set", "seed=1000")
        baseline = values[values.drop(columns="cache-planner").mean().idxmax()]
        lead = (values["cache-planner"] - baseline) / baseline.mean()
        gains.append(lead.mean())
        yield [name, str(baseline.name), f"{lead.mean():+.1%} ± {lead.sem():.1%}", f"{seconds:.2f}"]
    yield ["mean of the seeds", "", f"{np.mean(gains[1:]):+.1%}", ""]


def main() -> None:
    print_table(["RockSample", *caching.POLICIES, "ms a trial"], rock_sample_rows())
    with tempfile.TemporaryDirectory() as folder:
        header = ["mission", "better baseline", "cache-planner", "s a trial"]
        print_table(header, mission_rows(Path(folder, "study.toml")))
