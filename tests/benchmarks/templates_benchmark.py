"""Each kind of study that `sortie new` prints, and one ten times as large, from both front ends."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.python_benchmark import PACKAGE, in_this_process
from tests.benchmarks.timing import in_turns, print_table, run_seconds, sortie

# The kind, its trials, what grows, and the settings that make it so.
STUDIES: list[tuple[str, int, str, dict[str, float]]] = [
    ("transect", 50_000, "time", {"mission.time_budget": 1000}),
    ("change", 2000, "sites", {"mission.search_cost": 0.01, "mission.sample_cost": 0.001}),
    ("raster", 4, "points", {"environment.width": 900}),
    ("stream", 4, "points", {"environment.width": 900}),
    ("expedition", 500, "rovers and cells", {"rovers.count": 20, "environment.height": 400}),
    ("field", 4, "cells", {"environment.width": 320, "environment.height": 250}),
    ("cache", 2, "rocks", {"rocks.count": 1000}),
]


def both_ways(scenario: Path, trials: int, settings: dict[str, float]) -> list[float]:
    flags = [f"--set={key}={value}" for key, value in settings.items()]
    return in_turns(
        partial(run_seconds, scenario, "--trials", trials, "--threads", 1, *flags, repeats=1),
        partial(in_this_process, scenario, trials=trials, set=settings),
        rounds=3,
    )


def measure(kind: str, trials: int, growing: str, larger: dict[str, float]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        scenario = Path(folder, "study.toml")
        scenario.write_text(sortie("new", kind))
        small, small_in_python = both_ways(scenario, trials, {})
        large, large_in_python = both_ways(scenario, trials, larger)
    ratios = (large / small, small_in_python / small, large_in_python / large)
    return [f"`{kind}`", f"{trials:,}", f"{small:.2f}", growing, *(f"{r:.2f}×" for r in ratios)]


def main() -> None:
    sys.path.insert(0, str(PACKAGE))
    print_table(
        ["template", "trials", "CPU s", "ten times the", "growth", "Python, small", "large"],
        (measure(*study) for study in STUDIES),
    )
