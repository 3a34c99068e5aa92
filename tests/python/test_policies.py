"""Policies written in Python."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sortie

FORAGING = Path(__file__).parents[1] / "plug_ins/foraging.py"


def rows_of(table, policy):
    return table[table["policy"] == policy].drop(columns="policy").reset_index(drop=True)


def register(name, base=sortie.TransectPolicy, **members):
    return sortie.policy(name)(type("Mine", (base,), members | {"__module__": __name__}))


@pytest.mark.parametrize("scenario", ["foraging_1", "foraging_2", "foraging_3"])
def test_foraging_in_python_exports_the_same_numbers(cli, scenario):
    sortie.run(scenario, "built-in", trials=3)
    mine = {"policies.foraging.type": "my-foraging"}
    sortie.run(scenario, "mine", trials=3, set=mine, plugins=FORAGING)
    assert cli.export("mine") == cli.export("built-in")


def test_a_pool_policy_gets_the_quick_scan_and_its_readings(raster):
    counts = np.random.default_rng(2).poisson(900, (5, 4, 3)).astype(float)
    readings = {}

    @sortie.policy("brightest")
    class Brightest(sortie.PoolPolicy):
        def __init__(self, briefing):
            assert (briefing.points, briefing.samples, briefing.dwell_ratio) == (20, 4, 0.05)
            assert briefing.positions[5].tolist() == [1, 1] and len(briefing.channels) == 3
            self.scores = briefing.quick_scan[:, 0].copy()

        def choose(self, situation):
            return self.scores.argmax(), self.scores.max()

        def learn(self, point, spectrum):
            self.scores[point] = -1
            readings[point] = spectrum

    picks = sortie.run(raster("pool", {"brightest": {}}, counts)).table("picks")
    assert len(picks) == 8 and set(picks["point"]) == set(readings)
    assert all((readings[point] == counts.reshape(20, 3)[point]).all() for point in readings)


def test_a_pool_policy_conforms_only_if_it_heeds_unasked_readings():
    @sortie.policy("first-left")
    class FirstLeft(sortie.PoolPolicy):
        def __init__(self, briefing):
            self.left = list(range(briefing.points))

        def choose(self, situation):
            return self.left[0]

        def learn(self, point, spectrum):
            self.left.remove(point)

    sortie.conform(FirstLeft)
    FirstLeft.choose = lambda self, situation: self.left.pop(0)
    FirstLeft.learn = lambda self, point, spectrum: None
    with pytest.raises(sortie.ConformanceError, match="unasked readings +FAILED"):
        sortie.conform(FirstLeft)


def test_a_stream_policy_meets_the_same_quick_scan_as_a_built_in(raster):
    counts = pd.DataFrame(np.random.default_rng(3).poisson(200, (60, 2)), columns=["Si", "Fe"])
    register("iron", sortie.StreamPolicy, decide=lambda self, point, quick, now: quick[1] > 290)
    policies = {"iron": {}, "rule": {"when": "Fe > 290"}}
    picks = sortie.run(raster("stream", policies, counts)).table("picks")
    assert len(picks) > 0
    pd.testing.assert_frame_equal(rows_of(picks, "iron"), rows_of(picks, "rule"))


def test_scores_situations_and_alarms_reach_the_trace(transect):
    situations = []

    @sortie.policy("jumpy")
    class Jumpy(sortie.TransectPolicy):
        def decide(self, class_id, situation):
            situations.append(situation)
            return True, 0.75, 0.5

        def learn(self, class_id, success):
            self.raise_alarm([0.25])

    results = sortie.run(transect({"jumpy": {}}), trials=1)
    assert situations[0] == (1, 2, 29, math.inf) and situations[1].time_left == 26
    assert results.missions["alarms"].tolist() == [10]
    events = sortie.trace(results, "jumpy").dropna(subset="score")
    assert events[["score", "threshold"]].values.tolist() == [[0.75, 0.5]] * 10


def test_random_numbers_depend_on_the_trial_and_not_on_threads(transect):
    @sortie.policy("coin")
    class Coin(sortie.TransectPolicy):
        def __init__(self, briefing):
            self.generator = briefing.random.generator()

        def decide(self, class_id, situation):
            return self.briefing.random.uniform() < self.generator.random()

    one = sortie.run(transect({"coin": {}}), trials=20, threads=1).missions
    two = sortie.run(transect({"greedy": {}, "coin": {}}), trials=20, threads=2).missions
    pd.testing.assert_frame_equal(rows_of(one, "coin"), rows_of(two, "coin"))
    assert one["samples"].nunique() > 1


@sortie.policy("every")
class Every(sortie.TransectPolicy):
    period: int = sortie.option(help="Samples every so many sites.", at_least=1)
    weights = sortie.option([0.5], at_most=1)
    mood = sortie.option("calm", one_of=["calm", "keen"])
    sites = 0

    def decide(self, class_id, situation):
        assert type(self.period) is int and type(self.weights[0]) is float
        self.sites += 1
        return self.sites % self.period == 0


def test_options_are_swept_and_stored(transect):
    study = transect({"every": {"weights": [1]}}) | {"sweep": {"policies.every.period": [1, 3]}}
    results = sortie.run(study, trials=1)
    assert results.missions["samples"].tolist() == [10, 6]
    assert results.scenario["policies"]["every"]["mood"] == "calm"


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({}, "policies.every.period.*whole number"),
        ({"period": 1.5}, "whole number"),
        ({"period": 0}, "at least 1"),
        ({"period": 1, "weights": [2]}, "up to 1"),
        ({"period": 1, "mood": "sad"}, '"calm" or "keen"'),
        ({"perod": 1}, "Did you mean `period`"),
    ],
)
def test_options_are_checked_before_anything_runs(transect, options, reason):
    with pytest.raises(sortie.InputError, match=reason):
        sortie.run(transect({"every": options}), "out")
    assert not Path("out").exists()


def test_an_exception_names_its_mission_and_finished_ones_stay(transect):
    missions = []

    @sortie.policy("fragile")
    class Fragile(sortie.TransectPolicy):
        def __init__(self, briefing):
            missions.append(self)

        def decide(self, class_id, situation):
            return 1 / (3 - len(missions)) > 0

    with pytest.raises(sortie.PolicyError, match="policy fragile, trial 2: ZeroDiv") as caught:
        sortie.run(transect({"fragile": {}}), "out", threads=1)
    assert "1 / (3 - len(missions))" in str(caught.value)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    assert sortie.load("out").missions["trial"].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        ({"decide": lambda *_: None}, "`decide` returned None"),
        ({"decide": lambda *_: np.ones(2, bool)}, "`decide` returned array"),
        ({"decide": lambda *_: (True, "high")}, "real number"),
        ({"decide": lambda self: True}, "positional argument"),
        ({"decide": lambda *_: True, "estimate": lambda *_: 2}, "not a probability"),
        ({"decide": lambda *_: True, "estimate": lambda *_: "a"}, "`estimate` returned 'a'"),
        ({"decide": lambda *_: exit(0)}, "SystemExit"),
    ],
)
def test_a_wrong_answer_is_named(transect, members, reason):
    register("wrong", **members)
    with pytest.raises((sortie.InputError, sortie.PolicyError), match=f"policy wrong.*{reason}"):
        sortie.run(transect({"wrong": {}}))


@pytest.mark.parametrize(("point", "reason"), [(-1, "point -1"), (1.5, "1.5"), (0, "already")])
def test_a_wrong_choice_is_named(raster, point, reason):
    register("wrong", sortie.PoolPolicy, choose=lambda *_: point)
    with pytest.raises(sortie.InputError, match=f"policy wrong.*{reason}"):
        sortie.run(raster("pool", {"wrong": {}}))


def test_a_class_that_cannot_be_a_policy_is_refused_at_once():
    with pytest.raises(sortie.InputError, match="lacks the method `decide`"):
        register("idle")
    with pytest.raises(sortie.InputError, match="must derive"):
        register("idle", object)
    with pytest.raises(sortie.InputError, match="taken by a built-in"):
        register("foraging", decide=lambda *_: True)
    with pytest.raises(sortie.InputError, match="idle.rate.*at least 1"):
        register("idle", decide=lambda *_: True, rate=sortie.option(0.5, at_least=1))


def test_simgrid_is_refused_before_anything_runs(transect):
    study = transect({"greedy": {}, "every": {"period": 1}})
    study["sweep"] = {"mission.engine": ["auto", "simgrid"]}
    with pytest.raises(sortie.InputError, match="policies.every: a Python policy cannot run on"):
        sortie.run(study, "out")
    assert not Path("out").exists()
    del study["policies"]["every"]
    assert sortie.run(study).missions_run == 8


def test_a_policy_that_starts_a_study_is_stopped_rather_than_left_waiting(transect):
    register("nested", decide=lambda *_: sortie.run(transect({"nested": {}})))
    with pytest.raises(sortie.PolicyError, match="cannot start a study"):
        sortie.run(transect({"nested": {}}))


def test_conformance_passes_a_sound_policy_and_names_a_fault():
    sortie.conform(Every, period=2)
    unkeyed = np.random.default_rng(0)
    register("unkeyed", decide=lambda *_: unkeyed.random() < 0.5)
    with pytest.raises(sortie.ConformanceError, match="determinism +FAILED"):
        sortie.conform("unkeyed")


def test_the_module_offers_the_commands_with_python_plug_ins(cli, python):
    def command(*words, status=0):
        return python("-m", "sortie", *words, "--plugin", FORAGING, status=status)

    mine = ("first_study", "--set", "policies.foraging.type=my-foraging", "--trials", 2)
    assert "392 missions" in command("check", *mine).stdout
    assert "Forages, in Python." in command("describe", "my-foraging").stdout
    assert command("conform", "my-foraging").stdout.count("passed") == 6
    command("run", *mine, "--out", "out", "--no-report")
    assert "sample" in command("trace", "out", "--policy", "foraging").stdout
    eager = cli.write("eager.py", FORAGING.read_text() + "sortie.conform(MyForaging)")
    assert "my-foraging" in python("-m", "sortie", "list", "--plugin", eager).stdout
    broken = cli.write("broken.py", "1 / 0")
    assert "line 1" in command("list", "--plugin", broken, status=2).stderr
