"""The built-in rover policies, alone and in fleets."""

import json
import random

import numpy as np
import pytest

from tests.benchmarks import fields
from tests.benchmarks.peers import field_peer

MAPPERS = ["lawnmower", "random-sites", "max-variance", "variance-rate", "tour-planner"]


def toml(table, prefix=""):
    return "".join(
        toml(value, f"{prefix}{key}.")
        if isinstance(value, dict) and value
        else f"{prefix}{key} = {json.dumps(value)}\n"
        for key, value in table.items()
    )


def hilly(policies=MAPPERS, **tables):
    scenario = {
        "trials": 2,
        "mission": {"time_budget": 400},
        "environment": {"type": "terrain", "width": 30, "height": 24},
        "instruments": {"probe": {"reads": "f", "cost": 4, "bytes": 10, "noise": 0.1}},
        "rovers": {"speed": 1},
        "policies": {name: {} for name in policies},
    }
    scenario["environment"]["layers"] = {"f": {"length_scale": 8}}
    for name, keys in tables.items():
        scenario[name] = scenario.get(name, {}) | keys if isinstance(keys, dict) else keys
    return toml(scenario)


@pytest.mark.parametrize(
    ("name", "peer"),
    [("max-variance", field_peer.greedy_variance), ("variance-rate", field_peer.greedy_rate)],
)
def test_the_greedy_policies_take_the_peers_sites_or_their_mirror_image(
    save, hills, readings, name, peer
):
    save("0.npy", hills())
    found = readings("trials = 1\n" + fields.scenario(10, 0.1, [name]))
    routes = [list(60 * found.y + found.x), list(60 * found.x + found.y)]
    assert list(peer(10, 0.1)) in routes


def test_the_lawnmower_leaves_about_as_little_variance_as_the_peers(save, hills, readings):
    save("0.npy", hills())
    found = readings("trials = 1\n" + fields.scenario(6, 0.1, ["lawnmower"]))
    own = field_peer.mean_variance((60 * found.y + found.x).values)
    assert own < 1.01 * field_peer.mean_variance(field_peer.lawnmower(6, 0.1))


def test_the_tour_planner_wins_the_field_template(sortie):
    sortie.run(sortie("new", "field").stdout, "--trials", 12, "--set", "seed=77")
    errors = sortie.frame().groupby("policy").delivered_map_rmse.mean()
    assert errors["tour-planner"] < 0.95 * errors["lawnmower"] < 0.95 * errors["random-sites"]


@pytest.mark.parametrize(
    ("keys", "budget"),
    [('environment.layers.o = { file = "0.npy", known = true }\n', 110), ("", 320)],
)
def test_the_tour_planner_measures_closer_where_the_field_is_rough(save, readings, keys, budget):
    rough = np.random.default_rng(0).standard_normal((60, 60))
    save("0.npy", np.where(np.arange(60) < 30, rough, 0.02 * rough))
    found = readings("trials = 1\n" + keys + fields.scenario(budget, 1, ["tour-planner"]))
    assert (found.x < 30).mean() > 0.6


def test_the_foraging_planner_beats_every_route_follower_on_a_known_map(sortie):
    followers = "[policies.greedy]\n[policies.budget-aware]\n[policies.foraging-planner]\n"
    sortie.run(
        sortie("new", "expedition").stdout + followers, "--set=environment.classes_known=true"
    )
    means = sortie.frame().groupby("policy")[["hoeffding_error", "rmse"]].mean()
    best = means.drop("foraging-planner").min()
    assert means.hoeffding_error["foraging-planner"] <= 0.9 * best.hoeffding_error
    assert means.rmse["foraging-planner"] <= best.rmse


def test_the_foraging_planner_needs_known_classes(sortie):
    scenario = sortie("new", "expedition").stdout + "[policies.foraging-planner]\n"
    assert "needs environment.classes_known = true" in sortie.refusal(scenario)


def test_a_fleet_divides_the_ground_by_its_starts(readings):
    found = readings(hilly(rovers={"start": [[29, 12], [0, 12]]}))
    beyond_transit = found[found.time > 30]
    assert ((beyond_transit.x >= 15) == (beyond_transit.rover == 1)).all()


def test_planners_finish_while_the_relay_can_still_carry_their_readings(readings):
    scenario = hilly(["lawnmower", "tour-planner"]) + "relay.bandwidth = 100\n"
    found = readings(scenario + "relay.passes = [{ start = 190, duration = 10 }]\n")
    for _, each in found[found.delivered == 1].groupby(["policy", "trial"]):
        assert min(np.ptp(each.x), np.ptp(each.y)) > 15


def test_few_uses_are_spread_over_the_map_and_the_next_instrument_takes_over(readings):
    camera = {"reads": "f", "cost": 4, "noise": 0.5}
    probe = {"reads": "f", "cost": 4, "uses": 9}
    found = readings(hilly(instruments={"probe": probe}))
    for _, each in found.groupby(["policy", "trial"]):
        assert 8 <= len(each) <= 9
        assert np.ptp(each.x) > 10
    found = readings(hilly(["lawnmower"], instruments={"probe": probe, "camera": camera}, trials=1))
    assert list(found.instrument) == ["probe"] * 9 + ["camera"] * (len(found) - 9)


def random_mission(seed):
    """Any mixture of slopes, classes, instruments, finishes, relays, modes and raster stops."""
    draw = random.Random(seed)
    environment = {"width": draw.randint(8, 30), "height": draw.randint(6, 20)}
    environment |= {"success": [0.2, 0.7], "patch_size": 3, "classes_known": draw.random() < 0.5}
    rovers = {
        "count": draw.randint(1, 3),
        "decision_work": draw.choice([0, 1]),
        "processor_speed": 2,
    }
    tables = {"seed": seed, "environment": environment, "rovers": rovers, "mission": {}}
    tables["instruments"] = {"drill": {"reads": "outcome", "cost": 6, "bytes": 30, "uses": 12}}
    if draw.random() < 0.5:
        environment["elevation"] = {"length_scale": 6, "sd": 1}
        rovers["slope_speed"] = [[15, 1], [25, 0.4]]
    if draw.random() < 0.4:
        rovers["class_speed"] = {'"class 2"': draw.choice([0, 0.4, 2])}
    if draw.random() < 0.3:
        rovers["moves"] = 4
    if draw.random() < 0.6:
        rovers |= {"finish": draw.choice([[3, 2], {"x": [3, 3]}]), "finish_value": 1}
    if draw.random() < 0.4:
        tables["instruments"]["radar"] = {"reads": "f", "every": 2.5, "cost": 0.2, "bytes": 3}
    if draw.random() < 0.3:
        tables["stops"] = {"classes": ["class 1"], "sample_budget": 1, "point_bytes": 1}
        tables["stops"] |= {"quick_dwell": 0.01, "long_dwell": 1, "policy": {"type": "random"}}
        tables["stops"]["environment"] = {"type": "minerals", "width": 4, "height": 4}
    relay = ""
    if draw.random() < 0.7:
        tables["relay"] = {"bandwidth": draw.choice([2, 40]), "light_time": 3, "period": 50}
        relay = "relay.passes = [{ start = 20, duration = 15 }]\n"
        tables["mission"]["mode"] = draw.choice(["onboard", "shared", "ground"])
        rovers |= {"storage": draw.choice([60, 9999]), "when_full": draw.choice(["wait", "drop"])}
    policies = [*MAPPERS, "always", *["foraging-planner"] * environment["classes_known"]]
    return hilly(policies, **tables) + relay, rovers


@pytest.mark.parametrize("seed", range(16))
def test_any_mission_keeps_its_promises_on_both_engines_and_any_threads(sortie, seed):
    scenario, rovers = random_mission(seed)
    sortie.run(scenario, "--threads", 1)
    sortie.run(scenario, "--set", "mission.engine=simgrid", out="simgrid")
    for table in ("missions", "readings"):
        assert sortie.export("out", "--table", table) == sortie.export("simgrid", "--table", table)
    missions = sortie.frame()
    assert (missions.time_used <= 400).all()
    assert (missions.science_value == rovers.get("finish_value", 0) * rovers["count"]).all()
    assert np.isfinite(missions.delivered_map_rmse).all()
    assert missions.groupby("policy").samples.sum().min() > 0


def test_shards_and_resumed_runs_give_what_one_run_does(sortie):
    scenario = hilly(trials=6, rovers={"count": 2})
    sortie.run(scenario, out="whole")
    sortie.run(scenario, "--trials", 2, out="resumed")
    sortie.run(scenario, out="resumed")
    for shard in ("0/2", "1/2"):
        sortie.run(scenario, "--shard", shard, out="parts")
    sortie("merge", *(sortie.folder / "parts").glob("shard*"), "--out", "merged")
    for table in ("missions", "readings"):
        exports = {sortie.export(out, "--table", table) for out in ("whole", "resumed", "merged")}
        assert len(exports) == 1


def test_a_trace_tells_each_action_and_agrees_with_the_stored_mission(sortie):
    sortie.run(hilly(["variance-rate"], rovers={"finish": [29, 23]}))
    events = sortie.trace("out", "variance-rate", "--trial", 1)
    stored = sortie.frame("out", "--table", "readings").query("trial == 1")
    told = [event["reading"] for event in events if event["event"] == "reading"]
    assert told == pytest.approx(list(stored.value))
    assert [event["decision"] for event in events[:2]] == ["drive", "measure"]
    assert [event["event"] for event in events[-2:]] == ["finish", "end"]


def test_the_report_draws_routes_maps_and_what_never_arrived(sortie):
    slopes = {"elevation": {"length_scale": 6, "sd": 2}}
    scenario = hilly(["random-sites"], environment=slopes, rovers={"slope_speed": [[25, 1]]})
    sortie.run(scenario + "relay = { bandwidth = 0.5 }\nanalysis.checkpoints = [100, 200]\n")
    sortie("report", "out")
    figures = sortie.folder / "out/figures"
    for words in ("closed ground", "never reached Earth", "x (m)", "5 m"):
        assert words in (figures / "map.svg").read_text()
    assert (figures / "progress_delivered_map_rmse.svg").exists()
    pixels = np.genfromtxt(figures / "estimate_f.csv", delimiter=",", names=True)
    drawn = np.sqrt(np.mean((pixels["estimate"] - pixels["truth"]) ** 2))
    assert drawn == pytest.approx(sortie.frame().delivered_f_rmse[0], rel=1e-3)
