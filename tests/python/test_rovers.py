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
        assert briefing.instruments == [("probe", ["f"], 2, 5, 6, 0.1, None)]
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
