"""Metrics and environments written in Python."""

import os
import tempfile

import numpy as np
import pytest

import sortie


@pytest.fixture
def metric():
    """Registers `mine` for one test."""
    yield lambda world, function, **keywords: sortie.metric("mine", world=world, **keywords)(
        function
    )
    sortie.remove_metric("mine")


@sortie.environment("coins")
class Coins(sortie.TransectEnvironment):
    """Each trial has rates of its own."""

    kinds = sortie.option(3, at_least=1)

    def draw(self, trial, random):
        success = random.random(self.kinds)
        ids = random.integers(self.kinds, size=3000)
        return sortie.Transect(ids, random.random(3000) < success[ids], success)


@sortie.environment("ramp")
class Ramp(sortie.RasterEnvironment):
    def draw(self, trial, random):
        rows, columns = np.indices((5, 7))
        return sortie.Raster(np.dstack([100 * columns, 100 * rows + trial]), ["Fe", "Si"])


@sortie.environment("slope")
class Slope(sortie.MapEnvironment):
    def draw(self, trial, random):
        ids = np.indices((10, 20))[1] // 10
        layers = {"depth": lambda x, y: x + 100 * y, "steps": np.arange(200).reshape(10, 20)}
        return sortie.Map((10, 20), layers, 2, (10, 0), class_ids=ids, outcomes=ids, success=[0, 1])


SLOPE = {
    "trials": 2,
    "mission": {"time_budget": 300},
    "environment": {"type": "slope"},
    "rovers": {"speed": 1, "start": [[10, 0]]},
    "instruments": {"probe": {"reads": ["depth", "steps", "outcome"], "cost": 1}},
    "policies": {"visit": {"sites": [[12.4, 3.7], [40.3, 8.2]]}},
}


def test_a_transect_is_scored_against_its_own_trials_rates(transect, metric):
    metric("transect", lambda r: np.sqrt(np.mean((r.estimates - r.truth) ** 2)), better="lower")
    study = transect({"always": {}, "greedy": {}}) | {
        "environment": {"type": "coins"},
        "sweep": {"environment.kinds": [2, 4]},
    }
    study["mission"]["time_budget"] = 6000
    results = sortie.run(study | {"analysis": {"metric": "mine", "checkpoints": [3000]}}, "out")
    always = results.missions.query("policy == 'always'")
    assert list(always.mine) == pytest.approx(list(always.rmse)) and always.rmse.max() < 0.05
    assert results.table("checkpoints").mine.notna().all()
    assert set(results.compare().metric) == {"mine"}
    assert results.missions.equals(sortie.run(results, keep=False, threads=1).missions)


def test_a_raster_comes_back_in_its_record(raster, metric):
    records = []
    metric("raster", records.append)
    results = sortie.run(
        raster("pool", {"grid": {}}) | {"environment": {"type": "ramp"}}, "out", threads=1
    )
    assert results.missions.mine.isna().all()
    record, picks = records[1], results.table("picks").query("trial == 1")
    assert record.channels == ["Fe", "Si"] and list(record.picks) == list(picks.point)
    assert (record.counts == 100 * record.positions + [0, 1]).all()
    assert (record.readings == 100 * picks[["x", "y"]].to_numpy() + [0, 1]).all()
    assert record.quick_scan.shape == (35, 2) and (record.quick_scan != record.counts).any()


def test_a_function_is_read_at_the_rover_and_an_array_at_its_site(metric):
    records = []
    metric("expedition", records.append)
    results = sortie.run(SLOPE, "out", report=True)
    record = records[0]
    assert list(record.readings.layer) == ["outcome", "depth", "steps"] * 2
    assert list(record.readings.value) == pytest.approx([0, 382.4, 41, 1, 860.3, 95])
    assert list(record.readings.x[::3]) == [12.4, 40.3] == list(results.table("readings").x[:6:3])
    assert (record.layers["depth"] == record.sites @ [1, 100]).all() and record.shape == (10, 20)
    assert record.distance == results.missions.distance[0]
    assert results.missions.rmse[0] == pytest.approx(1 / 3)


def test_a_fleet_and_a_learner_meet_python_parts_too(metric):
    metric("expedition", lambda record: len(record.readings), better="higher")
    pytest.importorskip("gymnasium")
    fleet = SLOPE | {"rovers": {"speed": 1, "count": 2}}
    assert list(sortie.run(fleet, keep=False).missions.mine) == [6, 6]
    env = sortie.gym.make(fleet, metric="mine", gains=True)
    env.reset()
    assert sum(env.step([5, 0, 0])[1] for _ in range(11)) in (30, 33)


def test_an_edited_metric_or_environment_is_another_study(transect, metric):
    scale = [1]
    metric("transect", lambda record: scale[0] * record.samples)
    study = transect({"always": {}}) | {"environment": {"type": "coins"}}
    sortie.run(study, "out")
    assert sortie.run(study, "out").missions_run == 0
    scale[0] = 2
    with pytest.raises(sortie.InputError, match="the code of mine has changed"):
        sortie.run(study, "out")
    scale[0] = 1
    Coins.extra = 1
    with pytest.raises(sortie.InputError, match="the code of environment has changed"):
        sortie.run(study, "out")


@pytest.mark.parametrize(
    "returned, message", [("3", "returned '3'"), (np.inf, "finite"), ([1], "returned")]
)
def test_a_metric_must_return_a_number(transect, metric, returned, message):
    metric("transect", lambda record: returned)
    with pytest.raises(sortie.PolicyError, match=message):
        sortie.run(transect({"always": {}}), keep=False)


def test_an_exception_ends_the_study_or_the_episode_and_no_more(transect, metric):
    metric("transect", lambda record: 1 / record.samples)
    pytest.importorskip("gymnasium")
    with pytest.raises(sortie.PolicyError, match="ZeroDivisionError") as caught:
        sortie.run(transect({"random": {"probability": 0}}), keep=False)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    env = sortie.gym.make(transect(None), set={"mission.time_budget": 3})
    env.reset()
    with pytest.raises(sortie.PolicyError, match="ZeroDivisionError"):
        env.step(0)
    with pytest.raises(sortie.InputError, match="call reset"):
        env.step(1)
    env.reset()
    assert env.step(1)[4]["metrics"]["mine"] == 1


@pytest.mark.parametrize(
    "base, world, message",
    [
        ("Transect", lambda t: None, "expected a sortie.Transect"),
        ("Transect", lambda t: sortie.Transect([0, 2], [0, 1], [0.5, 0.5]), "class_ids: found 2"),
        (
            "Transect",
            lambda t: sortie.Transect([0, 1], [0], [0.5, 0.5]),
            "outcomes: found the shape",
        ),
        ("Raster", lambda t: sortie.Raster([[1, -1]]), "counts: found -1"),
        ("Raster", lambda t: sortie.Raster(np.ones((9 + t, 2))), "all trials must have trial 0's"),
        ("Map", lambda t: sortie.Map((2, 3), {"a": np.ones((3, 2))}), r"expected \(2, 3\)"),
        ("Map", lambda t: sortie.Map((2, 3), {"a": lambda x, y: 1}), "a: found the shape"),
        ("Map", lambda t: sortie.Map((2, 3), known=["b"]), "no layer `b`"),
    ],
)
def test_a_world_that_makes_no_sense_is_refused(base, world, message):
    draw = {"draw": lambda self, trial, random: world(trial), "__module__": __name__}
    sortie.environment("odd")(type("Odd", (getattr(sortie, base + "Environment"),), draw))
    mission = {"quick_dwell": 1, "long_dwell": 1} if base == "Raster" else {}
    study = {
        "environment": {"type": "odd"},
        "mission": mission | {"time_budget": 99},
        "policies": {"random": {}},
    }
    with pytest.raises(sortie.InputError, match=message):
        sortie.run(study, keep=False)


def test_names_that_are_taken_and_simgrid_are_refused(transect, metric):
    with pytest.raises(sortie.InputError, match="taken by a built-in"):
        sortie.metric("rmse", world="transect")(len)
    with pytest.raises(sortie.InputError, match="taken by a built-in"):
        sortie.environment("patchy")(Coins)
    metric("transect", len)
    with pytest.raises(sortie.InputError, match="Python metric cannot run on SimGrid"):
        sortie.run(transect({"always": {}}), set={"mission.engine": "simgrid"}, keep=False)
    metric("expedition", len)
    with pytest.raises(sortie.InputError, match="two columns would be called `mine`"):
        sortie.run(SLOPE, keep=False)


def test_results_that_are_not_kept_leave_nothing_on_disk(raster, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", os.getcwd())
    study = raster("pool", {"grid": {}, "random": {}}, np.arange(1, 61).reshape(20, 3))
    results = sortie.run(study, keep=False)
    tables = results.missions, results.compare(), results.table("picks")
    assert "grid" in repr(results) and "grid" in results._repr_html_() and os.listdir() == []
    with pytest.raises(sortie.InputError, match="keep=False"):
        results.report()
    kept = sortie.run(study, "out")
    for table, same in zip(
        tables, (kept.missions, kept.compare(), kept.table("picks")), strict=True
    ):
        assert table.equals(same)
