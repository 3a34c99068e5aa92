"""How often an interval that is shown misses the long-run mean, and how often none is shown."""

import io
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from tests.benchmarks.timing import ROOT, print_table, sortie

FIRST_SEED = 5001  # The rule was chosen on seed 1, and is tested on those up to 200.
BLOCKS = 2000
LONG_RUN = 1_000_000


def export(folder: Path, table: str) -> pd.DataFrame:
    return pd.read_csv(io.StringIO(sortie("export", folder, "--table", table)))


def coverage(name: str, scenario: str, folder: Path) -> Iterator[list[str]]:
    """Each block of trials is a study with a seed of its own."""
    file = folder / "study.toml"
    file.write_text(scenario)
    common = ["run", file, "--no-report", "--set", "analysis.checkpoints=[]"]
    sortie(*common, "--out", folder / "long", "--trials", LONG_RUN, "--seed", FIRST_SEED - 1)
    means = export(folder / "long", "summary").set_index(["metric", "policy"])["mean"]
    policies = list(means["rmse"].index)

    file.write_text(f"{scenario}\n[sweep]\nseed = {list(range(FIRST_SEED, FIRST_SEED + BLOCKS))}")
    cells: dict[tuple[str, str], list[str]] = {}
    for size, (baseline, policy) in itertools.product(
        (50, 200), itertools.combinations(policies, 2)
    ):
        out = folder / str(size)
        sortie(*common, "--out", out, "--trials", size, "--set", f"analysis.baseline={baseline}")
        table = export(out, "comparisons")
        for metric, rows in table[table.policy == policy].groupby("metric"):
            truth = means[metric, policy] - means[metric, baseline]
            misses = (rows.ci_low > truth) | (rows.ci_high < truth)
            unsettled = rows.verdict == "unsettled"
            shares = [misses & ~unsettled, unsettled, rows.ci_low.isna()]
            cell = " / ".join(f"{100 * share.mean():.1f}" for share in shares)
            cells.setdefault((f"`{policy}` − `{baseline}`", f"`{metric}`"), []).append(cell)
    for key, by_size in cells.items():
        yield [name, *key, *by_size]


def main() -> None:
    scenarios = {
        "`transect`": sortie("new", "transect"),
        "`change`": sortie("new", "change"),
        "rare events": (ROOT / "tests/verdicts/inputs/rare_events.toml").read_text(),
    }
    rows: list[list[str]] = []
    for name, scenario in scenarios.items():
        with tempfile.TemporaryDirectory() as folder:
            rows += coverage(name, scenario, Path(folder))
    print("Per cent of blocks: an interval that misses / unsettled / no trial differs")
    print_table(["scenario", "pair", "metric", "50 trials", "200 trials"], rows)
