"""Python policies on rovers that share a relay."""

import sys
from pathlib import Path

import pytest

import sortie

FORAGING = Path(__file__).parents[1] / "plug_ins/foraging.py"


def fleet(policy, mode="onboard"):
    return {
        "trials": 4,
        "mission": {"time_budget": 2000, "sample_cost": 6, "sample_bytes": 100, "mode": mode},
        "environment": {"type": "terrain", "width": 20, "height": 20, "success": [0.1, 0.5, 0.9]},
        "rovers": {"count": 3, "speed": 0.7, "storage": 500},
        "relay": {
            "bandwidth": 90,
            "light_time": 3,
            "period": 40,
            "passes": [{"start": 5, "duration": 10}],
        },
        "ground": {"planning_delay": 5},
        "policies": {"tried": {"type": policy}},
    }


@pytest.mark.parametrize("mode", ["onboard", "shared", "ground"])
def test_foraging_exports_the_built_ins_bytes(cli, mode):
    sortie.run(fleet("foraging", mode), "built-in")
    sortie.run(fleet("my-foraging", mode), "mine", plugins=FORAGING, threads=2)
    assert cli.export("mine") == cli.export("built-in")
    assert min(int(row["delivered_samples"]) for row in cli.rows("mine")) > 20


def test_every_rovers_python_has_a_threads_whole_stack():
    """Recursion through C takes more than a fiber's megabyte."""
    depths = []

    def descend(depth):
        return depth and sum(map(descend, [depth - 1])) + 1

    @sortie.policy("deep")
    class Deep(sortie.TransectPolicy):
        def __init__(self, briefing):
            depths.append(descend(4000))

        def decide(self, class_id, situation):
            return situation.time_left > 1995 and descend(4000) > 0

        def __del__(self):
            depths.append(descend(4000))

    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(20_000)
    try:
        sortie.run(fleet("deep"), trials=1)
    finally:
        sys.setrecursionlimit(limit)
    assert depths.count(4000) >= 6


def test_an_exception_in_one_rover_reaches_the_caller_and_python_goes_on():
    made = []

    @sortie.policy("second-fails")
    class SecondFails(sortie.TransectPolicy):
        def __init__(self, briefing):
            self.fails = len(made) == 1
            made.append(1)

        def decide(self, class_id, situation):
            if self.fails and situation.time_left < 1000:
                raise KeyError("lost")
            return True

    with pytest.raises(sortie.PolicyError, match="policy tried, trial 0") as failure:
        sortie.run(fleet("second-fails"), threads=1)
    assert isinstance(failure.value.__cause__, KeyError)
    assert sortie.run(fleet("second-fails"), "again").missions_run == 4
