"""Rover policies written in Python."""

import math

import numpy as np
import pytest

import sortie


def study(policy, **tables):
    layers = {"f": {"length_scale": 4}, "o": {"coarsens": "f", "factor": 2}}
    return {
        "trials": 2,
        "mission": {"time_budget": 200},
        "environment": {"type": "terrain", "width": 12, "height": 8, "layers": layers},
        "instruments": {"probe": {"reads": "f", "cost": 2, "bytes": 5, "noise": 0.1, "uses": 6}},
        "rovers": {"speed": 1},
        "policies": {policy: {}},
    } | tables


def scripted(name, script, heard=None):
    """Registers a policy that takes the actions that a generator yields."""

    @sortie.policy(name)
    class Scripted(sortie.RoverPolicy):
        def __init__(self, briefing):
            self.actions = script(self)

        def act(self, view):
            self.view = view
            return next(self.actions, sortie.Stop())

        def learn(self, reading):
            if heard is not None:
                heard.append((self.briefing.rover, reading))

    return name


def test_it_gives_what_the_built_in_visit_does():
    sites = [[3, 1], [9.5, 6], [0, 7]]

    def script(policy):
        for x, y in sites:
            yield sortie.Drive(x, y)
            yield sortie.Measure("probe")

    policies = {scripted("twin", script): {}, "visit": {"sites": sites}}
    missions = sortie.run(study("twin", policies=policies), out="out").missions
    twin, visit = (
        each.drop(columns="policy").to_csv(index=False) for _, each in missions.groupby("policy")
    )
    assert twin == visit


def test_it_sees_the_known_map_its_budgets_and_nothing_hidden():
    seen = {}

    def script(policy):
        briefing = seen["briefing"] = policy.briefing
        assert list(briefing.layers) == ["o"]
        assert (briefing.shape, briefing.elevation, briefing.class_ids) == ((8, 12), None, None)
        assert briefing.router.times_from((0, 0)) == pytest.approx(np.hypot(*briefing.sites.T))
        assert briefing.router.time((0, 0), (99, 0)) == math.inf
        assert briefing.can_measure("probe").all()
        assert [each[:7] for each in briefing.instruments] == [("probe", ["f"], 2, 5, 6, 0.1, None)]
        yield sortie.Drive(3, 4)
        yield sortie.Measure()
        yield sortie.Wait(10)
        seen["view"] = policy.view

    results = sortie.run(study(scripted("looker", script)), out="out")
    view = seen["view"]
    assert (view.position, view.site, view.time, view.time_left) == ((3, 4), 51, 17, 183)
    assert (view.uses_left, view.free_storage) == ({"probe": 5}, math.inf)
    assert list(results.missions.idle_time) == [10, 10]
    with pytest.raises(ValueError, match="mission is over"):
        seen["briefing"].router.time((0, 0), (1, 1))


def test_in_the_shared_mode_it_hears_each_reading_once_and_sees_the_others():
    heard, others = [], []

    def script(policy):
        yield from (sortie.Measure(), sortie.Measure(), sortie.Wait(50))
        others.extend(policy.view.others)

    tables = {
        "trials": 1,
        "mission": {"time_budget": 200, "mode": "shared"},
        "rovers": {"speed": 1, "start": [[0, 0], [5, 5]]},
        "relay": {"bandwidth": 10, "light_time": 5},
    }
    sortie.run(study(scripted("listener", script, heard), **tables), out="out")
    pairs = sorted((rover, reading.rover, reading.time) for rover, reading in heard)
    assert pairs == [(a, b, time) for a in (0, 1) for b in (0, 1) for time in (2, 4)]
    assert sorted(others) == [(0, 4, 0, 0), (1, 4, 5, 5)]


@pytest.mark.parametrize(
    ("actions", "complaint"),
    [
        ([sortie.Drive(50, 0)], r"cannot drive to \(50, 0\), which is off the map"),
        ([sortie.Drive(math.nan, 0)], "off the map"),
        ([sortie.Measure()] * 7, "cannot measure with `probe` .* no uses are left"),
        ([sortie.Measure("drill")], "there is no instrument 'drill'"),
        ([sortie.Wait(-1)], "cannot wait -1 s"),
        ([sortie.Wait(0)] * 2000, "actions in a row took no time"),
        (["north"], "`act` returned 'north', expected Drive"),
    ],
)
def test_an_action_that_cannot_be_done_names_the_policy_and_the_cause(actions, complaint):
    name = scripted("clumsy", lambda policy: iter(actions))
    with pytest.raises(
        (sortie.InputError, sortie.PolicyError), match=f"(?s)policy clumsy.*{complaint}"
    ):
        sortie.run(study(name), out="out")


def test_conformance_catches_a_policy_that_ignores_its_uses():
    scripted("spendthrift", lambda policy: iter([sortie.Measure()] * 3))
    with pytest.raises(sortie.ConformanceError, match="one use.*no uses are left"):
        sortie.conform("spendthrift")


ROCKS = {
    "environment": {"type": "terrain", "width": 12, "height": 8},
    "rocks": {"at": [[6, 0], [9, 4]], "kinds": ["a", "b", "c"], "value": [1, 2, 3]},
    "instruments": {
        "camera": {"reads": "rocks", "cost": 1, "accuracy": 0.9, "half_distance": 6, "range": 8},
        "corer": {"collects": True, "cost": 10, "power": 180, "bytes": 1},
    },
    "rovers": {"speed": 1, "start": [[0, 0]]},
}


def test_looks_are_as_often_right_as_their_distance_allows():
    heard = []
    policy = scripted("gazer", lambda _: iter([sortie.Measure("camera", 0)] * 150), heard)
    rocks = ROCKS["rocks"] | {"prior": [0, 1, 0]}
    sortie.run(study(policy, **ROCKS | {"rocks": rocks, "trials": 20}), out="out")
    right = 1 / 3 + (0.9 - 1 / 3) / 2
    assert {(r.layer, r.rock, r.x, round(r.chance_right, 9)) for _, r in heard} == {
        ("rocks", 0, 6, round(right, 9))
    }
    shares = np.bincount([int(r.value) for _, r in heard]) / len(heard)
    assert shares == pytest.approx([(1 - right) / 2, right, (1 - right) / 2], abs=0.03)


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([sortie.Measure("camera", 1)], "out of range"),
        ([sortie.Measure("camera", 2)], "there is no rock 2"),
        ([sortie.Measure("corer", 0)], "not at the rock"),
        ([sortie.Drive(6, 0), sortie.Measure("corer"), sortie.Measure("corer", 0)], "already"),
    ],
)
def test_what_cannot_be_done_to_a_rock_is_an_error(actions, cause):
    with pytest.raises((sortie.InputError, sortie.PolicyError), match=cause):
        sortie.run(study(scripted("clumsy", lambda _: iter(actions)), **ROCKS), out="out")


def test_the_forecast_knows_the_waits_for_charge():
    seen = []

    def script(policy):
        seen.append(policy.view.forecast.drive(6).measure("corer").drive(5).measure("corer"))
        seen[0] = seen[0].time, seen[0].charge
        for number, rock in enumerate(policy.briefing.rocks):
            yield sortie.Drive(*rock.position)
            yield sortie.Measure("corer", number)
        seen.append((policy.view.time, policy.view.charge))

    power = {"battery": 0.5, "generator": 20}
    sortie.run(study(scripted("seer", script), **ROCKS, power=power, trials=1), out="out")
    assert seen[0] == pytest.approx((96, 0)) == seen[1]


def test_on_earth_it_sees_what_is_pending_and_learns_only_between_plans():
    heard, views = [], []

    def script(policy):
        for action in [sortie.Measure("camera", 0), sortie.Drive(3, 0), sortie.Wait(0)]:
            yield action
            views.append((policy.view.time, policy.view.x, policy.view.pending, len(heard)))

    tables = {"mission": {"time_budget": 200, "mode": "ground", "sample_bytes": 1}, "trials": 1}
    relay = {"bandwidth": 100, "light_time": 5}
    sortie.run(study(scripted("far", script, heard), **ROCKS, **tables, relay=relay), out="out")
    pending = [("camera", 6, 0)]
    assert views[:3] == [(11, 0, pending, 0), (14, 3, pending, 0), (24, 3, [], 1)]
