"""Steps of `sortie.gym` against a plain Gymnasium environment, and the time that a plan takes."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tests.benchmarks.timing import ROOT, cpu_seconds, in_turns, print_table, run_seconds
from tests.benchmarks.timing import sortie as command

CLASSES: dict[str, Any] = {"arrival": [6, 3, 1], "success": [0.1, 0.5, 0.9]}


def seconds_per_step(env: Any, count: int | None, steps: int) -> float:
    shape = (steps,) if count is None else (steps, count)
    drawn = np.random.default_rng(0).integers(2, size=shape)
    actions = drawn.tolist() if count is None else list(drawn)

    def play() -> None:
        for action in actions:
            if env.step(action)[2] is True:
                env.reset()

    env.reset(seed=0)
    return cpu_seconds(play, 1) / drawn.size


def stepping_rows() -> Iterator[list[str]]:
    from gymnasium.vector import SyncVectorEnv

    import sortie.gym
    from tests.benchmarks.peers.gym_peer import Transect

    for budget in (100, 1000):
        mission = {"time_budget": budget, "search_cost": 1, "sample_cost": 2}
        scenario = {"mission": mission, "environment": {"type": "patchy", **CLASSES}}
        peers = [partial(Transect, **CLASSES, **mission, uses_numpy=uses) for uses in (True, False)]
        for count, steps in ((None, 50_000), (16, 3000), (1024, 200), (10_240, 60)):
            envs = [sortie.gym.make_vec(scenario, count) if count else sortie.gym.make(scenario)]
            envs += [SyncVectorEnv([peer] * count) if count else peer() for peer in peers]
            own, *others = in_turns(*(partial(seconds_per_step, env, count, steps) for env in envs))
            ratios = [f"{other / own:.1f}×" for other in others]
            yield [f"{budget // 2}", f"{count or 1:,}", f"{own * 1e9:,.0f} ns", *ratios]


def planning_rows(folder: Path) -> Iterator[list[str]]:
    """A plan is one mission with no score, so a study of one trial is its yardstick."""
    scans = {
        f"{width} points wide": [
            f"--set=environment.width={width}",
            "--set=mission.sample_budget=90",
        ]
        for width in (60, 600)
    }
    drives = {f"{sols} sols": [f"--set=mission.time_budget={sols}sol"] for sols in (4, 40)}
    for kind, policy, sizes in (
        ("raster", "cone-planner", scans),
        ("field", "tour-planner", drives),
    ):
        scenario = folder / f"{kind}.toml"
        text = command("new", kind)
        scenario.write_text(f"{text[: text.index('[policies.')]}[policies.{policy}]")
        for size, flags in sizes.items():
            plan = ["plan", scenario, "--policy", policy, *flags]
            picks = command(*plan).splitlines()
            (folder / "half.csv").write_text("\n".join(picks[: len(picks) // 2]))
            whole = cpu_seconds(partial(command, *plan))
            rest = cpu_seconds(partial(command, *plan, "--readings", folder / "half.csv"))
            study = run_seconds(scenario, "--trials", 1, *flags)
            yield [
                f"`{policy}`",
                size,
                f"{len(picks) - 1}",
                *(f"{each:.2f} s" for each in (whole, rest, study)),
            ]


def main() -> None:
    sys.path.insert(0, str(ROOT / "build/python"))
    print_table(
        [
            "steps a mission",
            "environments",
            "Sortie, a step",
            "against `np_random`",
            "against `random`",
        ],
        stepping_rows(),
    )
    with tempfile.TemporaryDirectory() as folder:
        header = ["policy", "size", "picks", "`plan`", "its second half", "a study of one trial"]
        print_table(header, planning_rows(Path(folder)))
