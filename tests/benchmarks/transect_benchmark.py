"""The same foraging missions in Sortie, numba and SimPy, per CPU second."""

import csv
import io
import tempfile
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tests.benchmarks.peers import transect_peer as peer
from tests.benchmarks.timing import ROOT, cpu_seconds, in_turns, print_table, run_seconds, sortie

PEER_TICKS = 100  # The peers count time in hundredths.

CHEAP_COSTS = """
[mission]
time_budget = 100
[environment]
type = "patchy"
arrival = [1, 1, 1]
success = [0.001, 0.5, 0.999]
[policies.foraging]
[sweep]
"mission.sample_cost" = [0.1]
"mission.search_cost" = [0.1]
"""


@dataclass(frozen=True)
class Point:
    arrival: list[float]
    success: list[float]
    sample: int
    search: int


def points_of(text: str) -> Iterator[Point]:
    scenario = tomllib.loads(text)
    for case in scenario.get("cases", {"": {}}).values():
        arrival = case.get("environment.arrival") or scenario["environment"]["arrival"]
        success = case.get("environment.success") or scenario["environment"]["success"]
        for sample in scenario["sweep"]["mission.sample_cost"]:
            for search in scenario["sweep"]["mission.search_cost"]:
                shares = [weight / sum(arrival) for weight in arrival]
                yield Point(shares, success, round(sample * PEER_TICKS), round(search * PEER_TICKS))


def in_simpy(points: list[Point], trials: int) -> float:
    missions = [(p.arrival, p.success, p.sample, p.search) for p in points for _ in range(trials)]
    return float(np.mean([peer.simpy_mission(*mission)[0] for mission in missions]))


def in_numba(points: list[Point], trials: int) -> float:
    errors = [
        peer.numba_missions(
            np.array(p.arrival), np.array(p.success), p.sample, p.search, peer.REWARDS, trials
        )[0]
        for p in points
    ]
    return float(np.mean(errors))


def mean_of(folder: Path, metric: str) -> float:
    table = sortie("compare", folder, "--metric", metric, "--format", "csv")
    return float(next(csv.DictReader(io.StringIO(table)))["mean"])


def measure(name: str, text: str, trials: int, simpy_trials: int) -> list[str]:
    points = list(points_of(text))
    with tempfile.TemporaryDirectory() as folder:
        scenario, out = Path(folder, "study.toml"), Path(folder, "out")
        scenario.write_text(text)
        flags = ("--trials", trials, "--threads", 1)
        sortie("run", scenario, "--out", out, "--no-report", *flags)
        decisions, error = mean_of(out, "encounters") * len(points), mean_of(out, "hoeffding_error")
        # These first calls also compile.
        numba_error, simpy_error = in_numba(points, trials), in_simpy(points, simpy_trials)
        seconds, numba_seconds, simpy_seconds = in_turns(
            lambda: run_seconds(scenario, *flags, repeats=1) / trials,
            lambda: cpu_seconds(lambda: in_numba(points, trials), 1) / trials,
            lambda: cpu_seconds(lambda: in_simpy(points, simpy_trials), 1) / simpy_trials,
        )
    return [
        name,
        f"{trials * len(points):,}",
        f"{decisions / seconds / 1e6:.0f}",
        f"{numba_seconds / seconds:.2f}×",
        f"{simpy_seconds / seconds:.0f}×",
        f"{error:.3f} / {numba_error:.3f} / {simpy_error:.3f}",
    ]


def foraging_only(experiment: int) -> str:
    """A paper scenario without the two controls, which the peers lack."""
    lines = (ROOT / f"scenarios/paper/foraging_{experiment}.toml").read_text().splitlines()
    controls = ("[policies.greedy]", "[policies.uniform]")
    return "\n".join(line for line in lines if not line.startswith(controls))


def main() -> None:
    studies = [
        ("costs 0.1/0.1", CHEAP_COSTS, 200_000, 500),
        ("experiment 1", foraging_only(1), 50, 50),
        ("experiment 2", foraging_only(2), 50, 50),
        ("experiment 2, 2,000 trials", foraging_only(2), 2000, 10),
    ]
    print_table(
        ["study", "missions", "million decisions/s", "vs numba", "vs SimPy", "mean error of each"],
        (measure(*study) for study in studies),
    )
