"""Batteries, nights, uncertain times and faults."""

import math
import random

import numpy as np
import pytest
from scipy.optimize import brentq

from tests.flags import flags

# Cells are 10 m, and take 10 s. The battery holds 3,600 J.
LINE = """
    [mission]
    time_budget = 2000
    day = 200
    [environment]
    type = "terrain"
    width = 30
    height = 1
    cell_size = 10
    success = [0.5]
    [rovers]
    speed = 1
    moves = 4
    start = [[0, 0]]
    [instruments.probe]
    reads = "outcome"
    cost = 20
    bytes = 1000
    [policies.visit]
    sites = [[1, 0], [2, 0], [3, 0]]
    """
GENERATOR = {
    "power.battery": 1,
    "power.reserve": 0.5,
    "power.generator": 30,
    "power.idle": 10,
    "power.drive": 120,
    "instruments.probe.power": 70,
}


def times(events, kind):
    return [event["time"] for event in events if event["event"] == kind]


@pytest.fixture
def trace(sortie):
    def run(settings, policy="visit", trial=0, scenario=LINE):
        study = sortie.write("traced.toml", scenario)
        return sortie.trace(study, policy, "--trial", trial, *flags(settings))

    return run


def test_a_generator_by_hand(trace):
    """A step or a reading costs 1,000 J net. Waiting gains 20 W, above a reserve of 1,800 J."""
    events = trace(GENERATOR)
    assert times(events, "reading") == [40, 170, 300]
    row = events[-1]["metrics"]
    assert (row["charge_wait_time"], row["night_wait_time"]) == (210, 0)
    assert row["lowest_charge"] == pytest.approx(0.5)
    assert row["energy_used"] * 3600 == pytest.approx(10 * 2000 + 3 * (1200 + 1400))


def test_the_sun_by_hand(trace):
    """The first reading takes all above the reserve. The second needs 600 J by its end."""
    sun = {"mission.daylight": [50, 150], "power.battery": 1, "power.solar": 20}
    sun |= {"power.reserve": 5 / 6, "instruments.probe.power": 30}
    events = trace(sun | {"policies.visit.sites": [[0, 0], [0, 0]]})

    def sunshine(end):
        return 2000 / math.pi * (1 - math.cos(math.pi * (end - 50) / 100))

    second = brentq(lambda end: sunshine(end) - 600, 50, 150, xtol=1e-9)
    assert times(events, "reading") == pytest.approx([20, second], abs=1.01e-6, rel=0)


def test_a_step_waits_for_a_day_that_it_fits_and_a_straight_drive_pauses(trace):
    day = {"mission.daylight": [50, 75], "policies.visit.sites": [[3, 0]]}
    assert times(trace(day), "reading") == [280]
    assert times(trace(day, scenario=LINE.replace("moves = 4", "")), "reading") == [275]
    assert times(trace(day | {"rovers.drives_at_night": "true"}), "reading") == [50]
    in_light = trace(day | {"instruments.probe.needs_daylight": "true"})
    assert times(in_light, "reading") == [470]
    assert in_light[-1]["metrics"]["night_wait_time"] == 420


def test_the_radio_pauses_at_the_reserve(trace):
    """Sending takes 100 s at 50 W net. A full battery lasts 36 s of that, and refills in 90 s."""
    radio = {"power.battery": 1, "power.reserve": 0.5, "power.generator": 20, "power.radio": 70}
    events = trace(radio | {"relay.bandwidth": 10, "policies.visit.sites": [[0, 0]]})
    assert times(events, "downlink") == pytest.approx([20 + 100 + 90 + 70], abs=1e-5)
    assert events[-1]["metrics"]["lowest_charge"] == pytest.approx(0.5)


def test_a_rover_whose_battery_empties_is_lost_with_its_data(trace):
    late = {"relay.bandwidth": 1000, "relay.passes": "[{start=500,duration=100}]"}
    events = trace(late | {"power.battery": 1, "power.idle": 10})
    row = events[-1]["metrics"]
    assert times(events, "lost") == pytest.approx([360], abs=2e-6)
    assert (row["samples"], row["delivered_samples"], row["rovers_lost"]) == (3, 0, 1)


def test_higher_priority_goes_to_earth_first(trace):
    urgent = LINE + '[instruments.urgent]\nreads = "f"\ncost = 1\nbytes = 500\npriority = 1\n'
    settings = {"environment.layers.f.length_scale": 30, "relay.bandwidth": 100}
    settings |= {"relay.passes": "[{start=500,duration=100}]"}
    assert times(trace(settings, scenario=urgent), "downlink") == [505, 510, 515, 525, 535, 545]


def random_power(seed):
    draw = random.Random(seed)
    dawn = draw.randint(0, 80)
    return {
        "mission.daylight": [dawn, dawn + draw.randint(40, 120)],
        "power.battery": round(draw.uniform(1.5, 3), 2),
        "power.reserve": round(draw.uniform(0.3, 0.5), 2),
        "power.generator": draw.randint(10, 25),
        "power.solar": draw.choice([0, draw.randint(10, 90)]),
        "power.idle": draw.randint(0, 8),
        "power.drive": draw.randint(0, 200),
        "instruments.probe.power": draw.randint(0, 120),
        "instruments.probe.needs_daylight": draw.choice(["true", "false"]),
        "policies.visit.sites": [[draw.randrange(12), 0] for _ in range(7)],
    }


def stepped_readings(s, dt=0.01):
    """When each reading ends, if time goes in small steps and each action tries each of them."""
    dawn, dusk = s["mission.daylight"]
    hour = (np.arange(round(2100 / dt)) + 0.5) * dt % 200
    is_day = (dawn < hour) & (hour < dusk)
    sun = s["power.solar"] * np.sin(np.pi * (hour - dawn) / (dusk - dawn)) * is_day
    net = (s["power.generator"] - s["power.idle"] + sun) * dt
    full = 3600 * s["power.battery"]

    def charges(charge, gains):
        unbounded = charge + np.cumsum(gains)
        return unbounded - np.maximum.accumulate(np.maximum(unbounded - full, 0))

    def act(now, charge, seconds, watts, needs_day):
        length = round(seconds / dt)
        while now + length <= 2000 / dt:
            during = slice(now, now + length)
            wait = 1
            if is_day[during].all() or not needs_day:
                path = charges(charge, net[during] - watts * dt)
                lack = full * s["power.reserve"] - path.min()
                if lack <= 1e-6 or watts == 0:
                    return now + length, path[-1]
                wait = max(1, int(lack / net.max() / 2))
            else:
                wait = np.flatnonzero(~is_day[during])[-1] + 1
            now, charge = now + wait, charges(charge, net[now : now + wait])[-1]
        return math.inf, 0

    now, charge, at, ends = 0, full, 0, []
    for x, _ in s["policies.visit.sites"]:
        for _ in range(abs(x - at)):
            now, charge = act(now, charge, 10, s["power.drive"], True)
        needs_day = s["instruments.probe.needs_daylight"] == "true"
        now, charge = act(now, charge, 20, s["instruments.probe.power"], needs_day)
        at = x
        ends.append(now * dt)
    return [end for end in ends if end < math.inf]


@pytest.mark.parametrize("seed", range(12))
def test_a_time_stepped_model_agrees(trace, seed):
    settings = random_power(seed)
    found = times(trace(settings), "reading")
    assert found
    assert found == pytest.approx(stepped_readings(settings), abs=0.1)


def with_chance(seed):
    return random_power(seed) | {
        "rovers.slip": 0.3,
        "rovers.faults": "{every=500,repair={mean=40,sd=20}}",
        "instruments.probe.cost": "{mean=20,sd=8}",
        "power.radio": 60,
        "relay": "{bandwidth=40,period=90,passes=[{start=5,duration=30}]}",
    }


@pytest.mark.parametrize("seed", range(12))
def test_energy_balances_and_the_reserve_holds_whatever_happens(trace, seed):
    s = with_chance(seed) | {"policies.visit.sites": [[2, 0], [5, 0], [4, 0]]}
    events = trace(s | {"mission.time_budget": 6000})
    row = events[-1]["metrics"]
    assert row["delivered_samples"] == 3
    drawn = s["power.idle"] * 6000 + s["power.drive"] * row["drive_time"]
    drawn += s["instruments.probe.power"] * row["sample_time"] + 60 * row["delivered_bytes"] / 40
    assert row["energy_used"] * 3600 == pytest.approx(drawn, abs=0.01)
    assert row["lowest_charge"] >= s["power.battery"] * s["power.reserve"] - 1e-9
    charges = [event["charge"] for event in events if event["event"] == "decision"]
    assert row["lowest_charge"] - 1e-9 <= min(charges) <= max(charges) <= s["power.battery"] + 1e-9
    dawn, dusk = s["mission.daylight"]
    moves = zip(events, events[1:], strict=False)
    arrivals = [b["time"] for a, b in moves if a.get("decision") == "drive" and "decision" in b]
    assert all(dawn < time % 200 <= dusk for time in arrivals)
    spent = ["drive", "sample", "charge_wait", "night_wait", "repair"]
    assert sum(row[f"{each}_time"] for each in spent) == pytest.approx(row["time_used"])


@pytest.mark.parametrize("mode", ["onboard", "shared", "ground"])
def test_both_engines_export_the_same_bytes(sortie, mode):
    settings = with_chance(3) | {"mission.mode": mode, "ground.plan_length": 150, "trials": 3}
    settings |= {"rovers.start": [[0, 0], [9, 0], [20, 0]], "analysis.checkpoints": [700]}
    study = LINE + "[policies.lawnmower]\n[policies.always]\n"
    sortie.run(study, *flags(settings), out="own")
    sortie.run(study, *flags(settings | {"mission.engine": "simgrid"}), out="other")
    for table in ["missions", "checkpoints", "readings"]:
        assert sortie.export("own", "--table", table) == sortie.export("other", "--table", table)


def test_policies_meet_the_same_faults(trace):
    settings = {"rovers.faults": "{every=150,repair={mean=30,sd=20},fatal=0.1}"}
    study = LINE + "[policies.lawnmower]\n[policies.always]\n"
    met = []
    for trial in range(3):
        runs = [trace(settings, each, trial, study) for each in ["visit", "lawnmower", "always"]]
        faults = [[e for e in run if e["event"] in ("fault", "lost")] for run in runs]
        assert faults[0] == faults[1] == faults[2]
        met += faults[0]
    assert {event["event"] for event in met} == {"fault", "lost"}


def test_uncertain_times_have_their_mean_and_spread(sortie):
    settings = {"instruments.probe.cost": "{mean=20,sd=8}", "rovers.slip": 0.3, "trials": 4000}
    sortie.run(LINE, *flags(settings | {"policies.visit.sites": [[4, 0]]}))
    rows = sortie.frame()
    assert [rows.sample_time.mean(), rows.sample_time.std()] == pytest.approx([20, 8], rel=0.05)
    assert [rows.drive_time.mean(), rows.drive_time.std()] == pytest.approx([40, 6], rel=0.05)


def test_what_the_deadline_cuts_off_yields_nothing(sortie):
    settings = {"instruments.probe.cost": "{mean=20,sd=8}", "mission.time_budget": 21}
    sortie.run(LINE, *flags(settings | {"policies.visit.sites": [[0, 0]], "trials": 50}))
    rows = sortie.frame()
    assert set(rows.samples) == {0, 1}
    assert list(rows.samples == 0) == list(rows.sample_time == 21)


@pytest.mark.parametrize("policy", ["lawnmower", "tour-planner", "variance-rate"])
def test_planners_allow_for_nights_and_charging(sortie, readings, policy):
    """One that did not would plan for three times the work, and end in a corner of the map."""
    study = sortie("new", "field").stdout.split("[policies")[0] + f"[policies.{policy}]"
    settings = {"mission.daylight": ["8h", "17h"], "mission.time_budget": "12sol", "trials": 1}
    settings |= {"power": "{battery=1000,generator=40,drive=150}", "rovers.finish": [95, 75]}
    settings |= {"environment.elevation.sd": 0.1}
    found = readings(study, *flags(settings))
    assert found.groupby([found.x > 50, found.y > 40]).size().min() > len(found) / 8
    assert readings.missions.time_used[0] > 10.5 * 88_775
    assert times(sortie.trace("study.toml", policy, *flags(settings)), "finish")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"power.drive": -5}, "power.drive"),
        ({"instruments.probe.power": -1}, "instruments.probe.power"),
        ({"power.reserve": 1}, "power.reserve"),
        ({"instruments.probe.power": 200}, "can never afford one use of `probe`: that needs 1 Wh"),
        ({"power.drive": 300}, "can never afford one step"),
        ({"mission.daylight": [10, 15]}, "too short for one step"),
        (
            {"mission.daylight": [10, 25], "instruments.probe.needs_daylight": "true"},
            "too short for one use of `probe`",
        ),
        ({"mission.daylight": [150, 50]}, "a dawn and a later dusk"),
        ({"power.solar": 50}, "needs mission.daylight"),
        ({"instruments.probe.cost": "{mean=20,sd=-1}"}, "cost.sd"),
        ({"rovers.faults": "{repair=5}"}, "faults.every"),
        ({"rovers.finish": [29, 0], "mission.time_budget": 400}, "with waits for the day or for"),
    ],
)
def test_what_cannot_work_is_refused(sortie, settings, cause):
    assert cause in sortie.refusal(LINE, *flags(GENERATOR | settings))


def test_the_report_shows_a_day_at_a_time(sortie):
    sortie("run", sortie.write("study.toml", LINE), "--out", "out", *flags(with_chance(1)))
    drawn = (sortie.folder / "out/figures/days_visit.svg").read_text()
    assert all(words in drawn for words in ["day 4", "charge", "data aboard", "wait for day"])


def test_the_radio_leaves_the_power_for_a_required_finish(sortie):
    greedy = {"power.radio": 25, "relay.bandwidth": 6, "rovers.finish": [5, 0], "trials": 1}
    study = LINE + "[policies.random-sites]\n[policies.always]"
    sortie.run(study, *flags(GENERATOR | greedy | {"rovers.finish_value": 1}))
    rows = sortie.frame()
    assert list(rows.science_value) == [1, 1, 1]
    assert rows.delivered_samples.min() > 0
