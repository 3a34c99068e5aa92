"""Expeditions that are refused, or that fail on the way."""

import re

import pytest

from tests.cli.expeditions import ALONE, FLEET, MAP, ON_A_FILE, STOPS
from tests.flags import flags


@pytest.mark.parametrize(
    ("engine", "fault", "cause"),
    [
        ("simgrid", "crash", "killed by signal 9"),
        ("simgrid", "deadlock", "deadlocked"),
        ("simgrid", "throw", "lost in thought"),
        ("auto", "throw", "lost in thought"),
    ],
)
def test_a_failing_rover_names_its_mission_and_keeps_the_others(sortie, engine, fault, cause):
    plug_in = ("--plugin", sortie.program.parent / "plug_ins/libfaulty.so")
    study = FLEET.replace("[mission]", f'[mission]\nengine = "{engine}"')
    study += f'[policies.faulty]\nfault = "{fault}"'
    message = sortie.run(study, *plug_in, "--trials", 200, "--threads", 1, status=1).stderr
    failed = int(re.search(rf"policy faulty, trial (\d+): .*{cause}", message)[1])
    assert failed > 0
    sortie.run(study, *plug_in, "--trials", failed, out="sound")
    kept = [row for row in sortie.rows() if int(row["trial"]) < failed]
    assert kept == sortie.rows("sound")


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("rovers.waypoints=[[[0, 0]], [[3, 12]]]", "waypoints.1.0: .*on the map.*y from 0 to 11"),
        ("rovers.waypoints=[[-1, 0]]", "on the map, with x from 0 to 19"),
        ("rovers.waypoints=[[0, 0], [5, 5]]", "1 route for 2 rovers"),
        ("rovers.waypoints=[[0, 0, 0]]", r"as \[x, y\]"),
        ("rovers.waypoints=[]", "a list of waypoints"),
        ("rovers.route=waypoints", "a list of waypoints"),
        ("rovers.speed=0", "speed: found 0"),
        ("rovers.speed=1e-12", "a step of 1 m"),
        ("rovers.class_speed.sand=-1", "class_speed.sand: found -1"),
        ("rovers.class_speed.snad=1", "Did you mean `sand`"),
        ("rovers.storage=99", "at least 100 bytes, the size of one sample"),
        ("rovers.decision_work=5", "needs processor_speed"),
        ("rovers.count=0", "count: found 0"),
        ("relay.bandwidth=0", "bandwidth: found 0"),
        ("relay.passes=[]", "at least one pass"),
        ("relay.passes=[{start=1, duration=0}]", "duration: found 0"),
        ("relay.passes=[{start=9, duration=2}, {start=1, duration=9}]", "passes.0: .*overlap"),
        ("relay.period=9", "ends at 15 s and the first comes round again at 14 s"),
        ("mission.sample_bytes=0", "at least 1 byte"),
        ("mission.time_budget=0", "the deadline"),
        ("mission.time_budget=1e9", "the limit is 1,000,000 passes"),
        ("environment.width=25000000", "from 2 to 25,000,000 cells"),
        ("environment.cover=[1]", "one for each class"),
        ("environment.region=[{x=[30, 40], success=[0, 0]}]", "holds some of the map's cells"),
        ("environment.region=[{x=[4, 2], success=[0, 0]}]", r"\[lowest, highest\]"),
    ],
)
def test_bad_settings_are_refused(sortie, setting, cause):
    assert re.search(cause, sortie.refusal(FLEET, *flags(setting)))


@pytest.mark.parametrize(
    ("scenario", "settings", "cause"),
    [
        (ALONE, ["mission.mode=ground"], r"needs a \[relay\]"),
        (ALONE, ["rovers.storage=500"], r"needs a \[relay\]"),
        (ALONE, ["rovers.repeat=true", "mission.time_budget=1e8"], "limit is 10,000,000 samples"),
        (ALONE, ["rovers.route=random", "rovers.waypoints=[[20, 0]]"], "a waypoint on the map"),
        (FLEET + STOPS, ["stops.long_dwell=200"], "none would start in a mission of 6.67 min"),
        (FLEET + STOPS, ["rovers.storage=209"], "210 bytes, the size of one sample and its scan"),
        (FLEET + STOPS, ["stops.classes=['clay']"], "no class `clay`"),
        (FLEET + STOPS, ["stops.policy.type=sigma"], "a pool policy is needed"),
        (FLEET + STOPS, ["stops.time_budget=1"], "the quick scan of 40 points"),
    ],
    ids=lambda value: "" if "\n" in value else str(value),
)
def test_settings_that_do_not_fit_together_are_refused(sortie, scenario, settings, cause):
    assert re.search(cause, sortie.refusal(scenario, *flags(*settings)))


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        (MAP, ["rovers.waypoints=[[20, 5]]"], "has no cell there"),
        (MAP, ["environment.success=[0.1, 0.2]"], "must name each .* a and b"),
        (MAP, ["environment.width=3"], "for a generated map"),
        (MAP + "10,5,b,1\n", [], "two rows disagree about the cell at x = 10, y = 5"),
        (MAP + "10,25,b,maybe\n", [], "map.csv:7: column outcome"),
        (MAP + "13.7,8.1,b,1\n21.31,6.07,b,1\n", [], "regular grid"),
        ("x,y,class\n0,0,a\n1,0,b\n", [], "give `classes` and their `success`"),
        ("x,y,class,outcome\n0,0,a,1\n", [], "at least two cells"),
        ("x,y,class,outcome\n0,0,,1\n", [], "no row has both a class and an outcome"),
        ("east,y,class,outcome\n0,0,a,1\n", [], "x_column"),
    ],
)
def test_bad_maps_are_refused(sortie, text, settings, cause):
    sortie.write("map.csv", text)
    assert re.search(cause, sortie.refusal(ON_A_FILE, *flags(*settings)))
