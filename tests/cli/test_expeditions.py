"""Expeditions from the command line: routes, raster stops, workers and reports."""

import csv
import json
import math
import re
from collections import Counter

import pytest

from tests.cli.expeditions import ALONE, FLEET, MAP, ON_A_FILE, STOPS, of, trace
from tests.flags import flags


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
