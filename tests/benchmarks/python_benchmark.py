"""What it costs to call Sortie from Python, and to bring a policy in a plug-in or in Python."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from tests.benchmarks.timing import ROOT, cpu_seconds, in_turns, print_table, run_seconds
from tests.benchmarks.transect_benchmark import CHEAP_COSTS, foraging_only, in_simpy, points_of

PACKAGE = ROOT / "build/python"
MINE = ("--set", "policies.foraging.type=my-foraging")


def in_this_process(scenario: Path, **keywords: Any) -> float:
    import sortie

    with tempfile.TemporaryDirectory() as out:
        return cpu_seconds(lambda: sortie.run(scenario, out, threads=1, **keywords), 1)


def in_new_interpreter(scenario: Path, *arguments: object) -> float:
    with tempfile.TemporaryDirectory() as out:
        words = [sys.executable, "-m", "sortie", "run", scenario, "--out", out, "--no-report"]
        command = [*map(str, words), *map(str, arguments)]
        environment = os.environ | {"PYTHONPATH": str(PACKAGE)}
        return cpu_seconds(
            lambda: subprocess.run(command, env=environment, check=True, capture_output=True), 1
        )


def compare_front_ends(name: str, scenario: Path, trials: int) -> list[str]:
    flags = ("--trials", trials, "--threads", 1)
    plug_in = ("--plugin", ROOT / "build/plug_ins/libforaging.so", *MINE)
    command_line, *others = in_turns(
        lambda: run_seconds(scenario, *flags, repeats=1),
        lambda: in_this_process(scenario, trials=trials),
        lambda: in_new_interpreter(scenario, *flags),
        lambda: run_seconds(scenario, *flags, *plug_in, repeats=1),
    )
    ratios = [f"{seconds / command_line:.2f}×" for seconds in others]
    return [name, f"{trials:,}", f"{command_line:.3f} s", *ratios]


def compare_with_simpy(name: str, scenario: Path, trials: int) -> list[str]:
    """Sortie's time is the whole process, with results stored; SimPy's is its missions alone."""
    points = list(points_of(scenario.read_text()))
    flags = ("--trials", trials, "--threads", 1, "--plugin", ROOT / "tests/plug_ins/foraging.py")
    ours, simpy = in_turns(
        lambda: in_new_interpreter(scenario, *flags, *MINE),
        lambda: cpu_seconds(lambda: in_simpy(points, trials), 1),
    )
    return [name, f"{trials:,}", f"{ours:.2f} s", f"{simpy:.2f} s", f"{simpy / ours:.2f}×"]


def main() -> None:
    sys.path.insert(0, str(PACKAGE))
    with tempfile.TemporaryDirectory() as folder:
        cheap, whole = Path(folder, "cheap.toml"), Path(folder, "whole.toml")
        cheap.write_text(CHEAP_COSTS)
        whole.write_text(foraging_only(2))
        studies = [
            ("costs 0.1/0.1", cheap, 150_000),
            ("experiment 2", whole, 1000),
            ("experiment 2", whole, 50),
        ]
        print_table(
            ["study", "trials", "`sortie run`", "`sortie.run`", "`python -m sortie`", "plug-in"],
            (compare_front_ends(*study) for study in studies),
        )
        studies = [("costs 0.1/0.1", cheap, 1000), ("experiment 2", whole, 20)]
        print_table(
            ["study", "trials", "`foraging` in Python", "SimPy", "speed-up"],
            (compare_with_simpy(*study) for study in studies),
        )
