"""Rover policies that run on Earth, a plan at a time."""

import pytest

from tests.rovers.test_power import LINE, flags, times

# A request and its answer take 2 × 5 + 30 s.
ON_EARTH = {
    "mission.mode": "ground",
    "relay.bandwidth": 1e9,
    "relay.light_time": 5,
    "ground.planning_delay": 30,
    "ground.plan_length": 60,
}


def test_a_plan_is_carried_out_whole_and_then_the_rover_waits(sortie):
    events = sortie.trace(sortie.write("study.toml", LINE), "visit", *flags(ON_EARTH))
    assert times(events, "plan") == pytest.approx([40, 140], abs=1e-4)
    assert times(events, "reading") == pytest.approx([70, 100, 170], abs=1e-4)
    assert min(times(events, "news")) == times(events, "plan")[1]


@pytest.mark.parametrize("moves", ["", "moves = 4"])
def test_a_long_drive_goes_on_in_the_next_plan(sortie, moves):
    study = sortie.write("study.toml", LINE.replace("moves = 4", moves))
    events = sortie.trace(study, "visit", *flags(ON_EARTH | {"policies.visit.sites": [[14, 0]]}))
    assert times(events, "reading") == pytest.approx([3 * 40 + 140 + 20], abs=1e-4)


def test_the_gain_from_autonomy_does_not_depend_on_the_cell_size(sortie):
    example = (sortie.root / "scenarios/examples/ground_in_the_loop.toml").read_text()
    gains = []
    for fine in (1, 2):
        cells = {"width": 60 * fine, "height": 40 * fine, "cell_size": 20 / fine}
        settings = {f"environment.{key}": value for key, value in cells.items()}
        sortie.run(example, "--trials", 16, *flags(settings), out=f"out{fine}")
        rows = sortie.frame(f"out{fine}").query("case == 'sixteen_hours'")
        samples = rows.groupby("mission.mode").delivered_samples.mean()
        gains.append(samples["onboard"] / samples["ground"])
    assert gains[0] > 1.5
    assert gains[1] == pytest.approx(gains[0], rel=0.05)
