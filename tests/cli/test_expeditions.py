"""Expeditions from the command line: maps, routes, raster stops, workers and bad input."""

import csv
import json
import math
import re
from collections import Counter

import pytest

from tests.flags import flags

FLEET = """
trials = 4
[mission]
time_budget = 400
sample_cost = 2
sample_bytes = 100
[environment]
type = "terrain"
width = 20
height = 12
patch_size = 3
classes = ["rock", "sand"]
success = [0.1, 0.7]
[rovers]
count = 2
speed = 1
[relay]
bandwidth = 90
light_time = 3
period = 40
passes = [{ start = 5, duration = 10 }]
[policies.foraging]
"""
ALONE = FLEET.split("[relay]")[0] + "[policies.always]\n"
STOPS = """
[stops]
classes = ["sand"]
sample_budget = 3
quick_dwell = 0.1
long_dwell = 2
point_bytes = 2
sample_bytes = 10
environment = { type = "minerals", width = 8, height = 5 }
policy = { type = "max-entropy" }
"""
ON_A_FILE = """
trials = 1
mission = { time_budget = 1000, sample_cost = 1 }
rovers = { speed = 1 }
[policies.always]
[environment]
type = "terrain"
file = "map.csv"
"""
# Cells 10 m apart, with a hole in the middle of the first row.
MAP = "x,y,class,outcome\n10,5,a,1\n30,5,b,0\n10,15,a,0\n20,15,a,1\n30,15,b,0\n"


def trace(sortie, scenario, *settings, policy="always"):
    sortie.write("traced.toml", scenario)
    done = sortie("trace", "traced.toml", "--policy", policy, "--format=jsonl", *flags(*settings))
    return [json.loads(line) for line in done.stdout.splitlines()]


def of(events, kind):
    return [event for event in events if event["event"] == kind]


def test_a_survey_meets_every_cell_once(sortie):
    events = trace(sortie, ALONE, "rovers.count=3")
    assert sorted(event["site"] for event in of(events, "decision")) == list(range(240))
    assert Counter(event["rover"] for event in of(events, "reading")) == dict.fromkeys("123", 80)
    assert events[-1]["metrics"]["time_used"] == 240
    assert events[-1]["metrics"]["delivered_samples"] == 240


@pytest.mark.parametrize("rovers", [13, 50, 240])
def test_rovers_that_outnumber_a_surveys_rows_divide_them(sortie, rovers):
    events = trace(sortie, ALONE, f"rovers.count={rovers}")
    assert sorted(event["site"] for event in of(events, "decision")) == list(range(240))


def test_a_pass_may_start_or_end_after_the_first_period(sortie):
    late = "relay.passes=[{start=95, duration=30}, {start=130, duration=5}]"
    events = trace(sortie, FLEET, late, "mission.time_budget=200", policy="foraging")
    assert [event["time"] for event in of(events, "pass_start")] == [95, 130, 135, 170, 175]
    assert [event["time"] for event in of(events, "pass_end")] == [125, 135, 165, 175, 200]
    checked = sortie("check", "traced.toml", *flags(late, "mission.time_budget=200")).stdout
    assert "5 passes in time, 92 s in all" in checked


def test_driving_costs_the_ground_covered_at_the_speed_of_its_class(sortie):
    sortie.write("map.csv", MAP)
    route = "rovers.waypoints=[[10, 5], [30, 5], [20, 15]]"
    events = trace(sortie, ON_A_FILE, route, "rovers.class_speed.B=0.25")
    met = [(e["x"], e["y"], e["time"]) for e in of(events, "decision")]
    assert met == [(10, 5, 10), (30, 5, 61), (20, 15, round(62 + math.hypot(10, 10), 6))]
    assert [event["reading"] for event in of(events, "reading")] == [1, 0, 1]
    rmse = math.sqrt(((3 / 4 - 2 / 3) ** 2 + (1 / 3) ** 2) / 2)
    assert events[-1]["metrics"]["rmse"] == pytest.approx(rmse)


def test_a_repeated_route_teaches_nothing_new(sortie):
    sortie.write("map.csv", MAP)
    once, again = (
        trace(sortie, ON_A_FILE, f"rovers.repeat={repeat}")[-1]["metrics"]
        for repeat in ("false", "true")
    )
    assert (once["duplicate_samples"], again["samples"]) == (0, 5)
    assert again["duplicate_samples"] == again["encounters"] - 5 > 50
    assert again["kl_error"] == once["kl_error"]


@pytest.mark.parametrize(
    "saved",
    [
        MAP.replace(",", ";")
        .upper()
        .replace("A,", "a,")
        .replace(";A;", ";a;")
        .replace(";B;", ";b;"),
        "\ufeffMy map\r\n\r\n" + MAP.replace("\n", "\r\n"),
        MAP + "20,5,,\n30,15,b,0\n",
        MAP + "20,5,NA,NA\n20,5,nan,0\n20,5,-9999,0\n",
    ],
)
def test_a_map_reads_the_same_however_it_was_saved(sortie, saved):
    sortie.write("map.csv", MAP)
    clean = trace(sortie, ON_A_FILE)
    sortie.write("map.csv", saved)
    assert trace(sortie, ON_A_FILE) == clean


def test_rates_for_a_map_without_outcomes_go_by_name(sortie):
    sortie.write("map.csv", "x,y,class\n0,0,a\n1,0,b\n2,0,a\n")
    events = trace(sortie, ON_A_FILE + 'classes = ["b", "a"]\nsuccess = [1, 0]')
    assert [event["reading"] for event in of(events, "reading")] == [0, 1, 0]


def test_generated_maps_have_patches_with_the_given_cover_and_rates(sortie):
    size = ("environment.width=150", "environment.height=60", "mission.time_budget=1e5")
    readings = of(trace(sortie, ALONE, *size, "environment.cover=[3, 1]"), "reading")
    sand = [event["reading"] for event in readings if event["cue"] == "sand"]
    assert len(sand) / 9000 == pytest.approx(0.25, abs=0.04)
    assert sum(sand) / len(sand) == pytest.approx(0.7, abs=0.03)
    classes = {event["site"]: event["cue"] for event in readings}
    for step in (1, 150):  # Neighbours would agree 62% of the time by chance.
        assert sum(classes[i] == classes.get(i + step) for i in classes) / 9000 > 0.8


def test_a_region_has_its_own_rates_and_counts_as_a_change(sortie):
    region = ALONE + "[[environment.region]]\ny = [9, 11]\nsuccess = [1, 1]\n"
    events = trace(
        sortie, region, "environment.success=[0, 0]", "rovers.count=1", "mission.time_budget=1000"
    )
    readings = of(events, "reading")
    assert all(event["reading"] == (event["site"] >= 180) for event in readings)
    assert [event["time"] for event in of(events, "change")] == [180 * 3 + 1]
    counts = Counter((event["site"] >= 180, event["cue"]) for event in readings)
    squares = [(0.25 if inside else 0.75) / (n + 2) ** 2 for (inside, _), n in counts.items()]
    assert len(squares) == 4
    assert events[-1]["metrics"]["rmse"] == pytest.approx(math.sqrt(sum(squares) / 2))


def test_a_large_map_weighs_even_a_region_one_cell_wide(sortie):
    stripes = ", ".join(f"{{x=[{x}, {x}], success=[1, 1]}}" for x in range(0, 2000, 40))
    large = ("environment.width=2000", "environment.height=2500", "environment.success=[0.5, 0.5]")
    events = trace(
        sortie, ALONE, *large, f"environment.region=[{stripes}]", "mission.sample_budget=0"
    )
    assert events[-1]["metrics"]["rmse"] == pytest.approx(math.sqrt(1 / 12 + 0.5**2 / 40))


def test_an_alarm_on_board_detects_only_its_own_rovers_crossing(sortie):
    jumpy = """
        [[environment.region]]
        x = [1, 19]
        y = [0, 0]
        success = [0.5, 0.5]
        [policies.change-aware]
        window_size = 2
        sample_size = 1
        """
    routes = "rovers.waypoints=[[[0, 0], [1, 0]], [[0, 2], [19, 2], [0, 5], [19, 8]]]"
    events = trace(sortie, ALONE + jumpy, routes, policy="change-aware")
    [change], alarms, metrics = of(events, "change"), of(events, "alarm"), events[-1]["metrics"]
    assert change["rover"] == "1" and {alarm["rover"] for alarm in alarms} == {"2"}
    assert alarms[-1]["time"] > change["time"]
    assert (metrics["detected"], metrics["false_alarms"]) == (0, len(alarms))


@pytest.mark.parametrize("mode", ["onboard", "shared", "ground"])
def test_every_transect_policy_runs_unchanged(sortie, mode):
    names = re.findall(r"`(.*)` \(transect policy\)", sortie("list", "--markdown").stdout)
    assert len(names) >= 6
    others = "".join(f"[policies.{name}]\n" for name in names if name != "foraging")
    sortie.run(FLEET + others, *flags(f"mission.mode={mode}"))
    rows = sortie.rows()
    assert len(rows) == 4 * len(names)
    assert all(0 < int(row["delivered_samples"]) <= int(row["samples"]) for row in rows)


@pytest.mark.parametrize("settings", [(), ("stops.mode=stream", "stops.policy.type=grid")])
def test_raster_stops_are_paid_for_in_time_and_data(sortie, settings):
    events = trace(sortie, ALONE + STOPS, *settings)
    metrics, stops = events[-1]["metrics"], of(events, "raster_stop")
    sand = {event["site"] for event in of(events, "reading") if event["cue"] == "sand"}
    assert len(stops) == metrics["raster_stops"] > 5
    assert {event["site"] for event in stops} <= sand
    assert len(of(events, "raster_reading")) == 3 * len(stops)
    assert metrics["raster_time"] == pytest.approx((4 + 6) * len(stops))
    assert metrics["collected_bytes"] == 100 * metrics["samples"] + (80 + 30) * len(stops)
    assert 390 < metrics["time_used"] <= 400
    assert [event["time"] for event in events] == sorted(event["time"] for event in events)


def test_a_raster_stop_scores_as_the_same_scan_would_alone(sortie):
    exact = ("stops.policy.type=grid",)
    metrics = trace(sortie, ALONE + STOPS, *exact)[-1]["metrics"]
    sortie.run("""
        trials = 1
        mission = { sample_budget = 3, quick_dwell = 0.1, long_dwell = 2 }
        environment = { type = "minerals", width = 8, height = 5 }
        [policies.grid]
        """)
    [alone] = sortie.rows()
    assert metrics["raster_error"] == pytest.approx(float(alone["reconstruction_error"]))
    assert metrics["delivered_raster_entropy"] == pytest.approx(float(alone["entropy"]))


def test_checkpoints_count_what_had_arrived_by_then(sortie):
    sortie.run(FLEET + "[analysis]\ncheckpoints = [100, 400, 900]", "--trials", 1)
    early, last, late = sortie.rows("out", "--table", "checkpoints")
    [final] = sortie.rows()
    assert all(last[name] == late[name] == value for name, value in final.items())
    events = trace(sortie, FLEET, policy="foraging")
    assert int(early["samples"]) == sum(e["time"] <= 100 for e in of(events, "reading"))
    assert int(early["delivered_samples"]) == sum(
        e["arrives"] <= 100 for e in of(events, "downlink")
    )
    assert sum(float(early[f"{name}_time"]) for name in ("drive", "sample")) == 200


def test_one_and_two_workers_agree_and_a_replay_equals_its_row(sortie):
    study = FLEET + "[policies.random]\n" + STOPS
    study += (
        '[sweep]\n"mission.mode" = ["onboard", "shared", "ground"]\n"rovers.storage" = [300, 9000]'
    )
    for workers in (1, 2):
        sortie.run(study, "--threads", workers, *flags("rovers.route=random"), out=f"by{workers}")
    assert sortie.export("by1") == sortie.export("by2")
    for row in sortie.rows("by2")[::5]:
        point = flags(*(f"{key}={row[key]}" for key in ("mission.mode", "rovers.storage")))
        mission = ("--policy", row["policy"], "--trial", row["trial"], "--format=jsonl")
        end = sortie("trace", "by2", *mission, *point).stdout.splitlines()[-1]
        for name, value in json.loads(end)["metrics"].items():
            assert value == (float(row[name]) if row[name] else None), name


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


@pytest.mark.parametrize(
    "name",
    [
        "relay_fleet",
        "ground_in_the_loop",
        "raster_stops",
        "orbital_map",
        "cheap_or_exact",
        "boat_survey",
    ],
)
def test_the_examples_run(sortie, name):
    example = sortie.root / f"scenarios/examples/{name}.toml"
    sortie("run", example, "--out", "out", "--trials", 2, "--no-report")
    assert all(int(row["delivered_samples"]) > 0 for row in sortie.rows())


def test_a_full_survey_of_the_gorillas_map_finds_its_nests(sortie, data_dir):
    path = data_dir / "surveys/gorillas_map.csv"
    nests = sum(line.endswith(",1") for line in path.read_text().splitlines())
    whole = (f"environment.file='{path}'", "mission.time_budget=1e6", "rovers.count=4")
    readings = of(trace(sortie, ON_A_FILE, *whole), "reading")
    outcomes = {event["site"]: event["reading"] for event in readings}
    assert (len(outcomes), sum(outcomes.values())) == (21_042, nests)


def test_progress_is_drawn_up_to_the_deadline_though_the_rovers_stop_early(sortie):
    study = sortie.write("study.toml", FLEET + "[analysis]\ncheckpoints = [50, 100]")
    sortie("run", study, "--out", "out", *flags("mission.sample_budget=20"))
    drawn = (sortie.folder / "out/figures/progress_delivered_rmse.csv").open()
    assert [row["checkpoint"] for row in csv.DictReader(drawn)] == ["50", "100", "400"]


def test_the_report_has_the_map_and_a_timeline_for_each_rover(sortie):
    study = sortie.write("study.toml", FLEET + STOPS)
    assert "not drawn" not in sortie("run", study, "--out", "out").stderr
    events = trace(sortie, FLEET + STOPS, policy="foraging")

    def drawn(name):
        assert (sortie.folder / f"out/figures/{name}.svg").exists()
        return list(csv.DictReader((sortie.folder / f"out/figures/{name}.csv").open()))

    sites = {int(r["y"]) * 20 + int(r["x"]) for r in drawn("map") if r["part"] == "successes"}
    assert sites == {event["site"] for event in of(events, "reading") if event["reading"]}
    seconds = Counter()
    for row in drawn("timeline_foraging"):
        seconds[row["rover"], row["activity"]] += float(row["share"]) * 400 / 720
    for activity in ("drive", "sample", "raster"):
        both = seconds["1", activity] + seconds["2", activity]
        assert both == pytest.approx(events[-1]["metrics"][activity + "_time"], rel=0.001)
    assert seconds["2", "passes"] == pytest.approx(100, rel=0.001)
    assert 0 < seconds["2", "downlink"] < 100.1
