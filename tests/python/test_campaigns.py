"""`sortie plan` and `sortie.Agent` make the choices that the same policy makes in simulation."""

import io
import tomllib

import numpy as np
import pandas as pd
import pytest

import sortie

POOL = "random grid max-entropy gp-ei entropy-planner cone-planner".split()
STREAM = "random grid sigma agmm-p-wrong paced-entropy paced-cone".split()


@pytest.fixture
def simulated(cli):
    """Simulates a scan, and saves its quick scan and readings as if they were real."""
    seen = []

    @sortie.metric("spy", world="raster")
    def spy(record):
        seen.append(record)

    def run(mode, policy, as_counted):
        mission = (
            f'[mission]\nmode = "{mode}"\nsample_budget = 9\nquick_dwell = 1\nlong_dwell = 16\n'
        )
        rest = f"{mission}[policies.{policy}]\n[environment]\n"
        sortie.run(
            tomllib.loads(f'trials = 1\n{rest}type = "minerals"\nwidth = 16\nheight = 12'),
            keep=False,
        )
        record = seen[-1]
        scan = pd.DataFrame(record.quick_scan / (16 if as_counted else 1), columns=record.channels)
        scan[["x", "y"]] = record.positions
        scan.to_csv("scan.csv", index=False)
        readings = pd.DataFrame(record.readings, columns=record.channels)
        readings.insert(0, "point", record.picks)
        cli.write(
            "real.toml", f'{rest}type = "raster"\nfile = "scan.csv"\nchannels = {record.channels}'
        )
        return readings

    yield run
    sortie.remove_metric("spy")


def plan(cli, *flags):
    return pd.read_csv(io.StringIO(cli("plan", "real.toml", *flags).stdout))


@pytest.mark.parametrize(
    "mode, policy", [*(("pool", p) for p in POOL), *(("stream", p) for p in STREAM)]
)
def test_fed_a_missions_scan_and_readings_they_make_its_choices(cli, simulated, mode, policy):
    readings = simulated(mode, policy, as_counted=False)
    assert len(readings) > 2
    agent = sortie.Agent(policy, "real.toml")
    for point, *spectrum in readings.itertuples(index=False):
        pick = agent.ask()
        assert pick.point == point
        agent.tell(pick, spectrum)
    assert agent.ask() is None and agent.is_done

    for done in (0, 2, len(readings) - 1):
        readings[:done].to_csv("readings.csv", index=False)
        first = plan(cli, "--policy", policy, "--readings", "readings.csv").iloc[0]
        assert (first.order, first.point) == (done + 1, readings.point[done])


def test_photons_as_counted_are_brought_to_one_scale(simulated):
    readings = simulated("pool", "max-entropy", as_counted=True)
    agent = sortie.Agent("max-entropy", "real.toml")
    for point, *spectrum in readings.itertuples(index=False):
        assert agent.ask().point == point
        agent.tell(point, spectrum)
    assert "16 times as long" in agent.notes[-1]


def test_late_readings_replace_the_expected_ones(cli, simulated):
    readings = simulated("pool", "max-entropy", as_counted=False).set_index("point")
    scan = pd.read_csv("scan.csv")[readings.columns]
    agent = sortie.Agent("max-entropy", "real.toml")
    picks = [agent.ask().point for _ in range(4)]

    expecting = sortie.Agent("max-entropy", "real.toml")
    for point in picks:
        assert expecting.ask().point == point
        expecting.tell(point, scan.iloc[point])

    real = scan.iloc[picks].assign(**{scan.columns[0]: [9e4, 0, 0, 0]})
    for point in reversed(picks):
        agent.tell(point, real.loc[point])
    real.to_csv("readings.csv", index_label="point")
    point = agent.ask().point
    assert point == plan(cli, "--policy", "max-entropy", "--readings", "readings.csv").point[0]
    assert point != expecting.ask().point
    assert (
        point
        == sortie.Agent("max-entropy", "real.toml", readings=real.rename_axis("point")).ask().point
    )


@pytest.mark.parametrize(
    "told, message",
    [
        ((48, [1] * 5), "a whole number from 0 to 47"),
        (("a", [1] * 5), "a whole number from 0 to 47"),
        (((99, 99), [1] * 5), "no single point"),
        ((0, [1, 2]), "5 counts"),
        ((0, [1, 2, 3, 4, np.inf]), "a finite number"),
        ((0, {"gold": 1}), "no `gold`"),
        ((object(), [1] * 5), "found a value of type object"),
    ],
)
def test_a_reading_that_makes_no_sense_is_refused_and_changes_nothing(raster, told, message):
    agent, untouched = (sortie.Agent("max-entropy", raster("pool", None)) for _ in range(2))
    with pytest.raises(sortie.InputError, match=message):
        agent.tell(*told)
    assert [agent.ask() for _ in range(5)] == [untouched.ask() for _ in range(5)]


@pytest.mark.parametrize("policy", ["foraging", "random", "budget-aware"])
def test_on_a_transect_it_decides_as_in_simulation(transect, policy):
    results = sortie.run(transect({policy: {}}), "out")
    events = sortie.trace(results, policy, 1)
    agent = sortie.Agent(policy, transect(None), trial=1)
    for event in events.itertuples():
        if event.event == "decision":
            pick = agent.ask(event.cue)
            assert (pick is not None) == (event.decision == "sample")
        elif event.event == "reading":
            agent.tell(pick, event.reading)
    assert agent.is_done


def test_a_transect_takes_earlier_readings_but_not_earlier_picks(transect):
    readings = pd.DataFrame({"order": [1, 2], "cue": ["a", "b"], "value": [1, 0]})
    with pytest.raises(sortie.InputError, match="cannot be resumed from its picks"):
        sortie.Agent("greedy", transect(None), readings=readings)
    agent = sortie.Agent("greedy", transect(None), readings=readings.drop(columns="order"))
    assert agent.ask("c").order == 1


@pytest.mark.parametrize(
    "kind, policy", [("field", "tour-planner"), ("field", "foraging"), ("cache", "cache-planner")]
)
def test_on_a_map_it_goes_where_the_simulated_rover_did(cli, kind, policy):
    scenario = tomllib.loads(cli("new", kind).stdout) | {"trials": 1, "policies": {policy: {}}}
    scenario.pop("analysis", None)
    if policy == "foraging":
        scenario["environment"]["success"] = [0.2, 0.5, 0.9]
        scenario["instruments"]["spectrometer"] = {"reads": "outcome", "cost": "1h"}
    events = sortie.trace(sortie.run(scenario, "out"), policy).query("event == 'reading'")
    assert len(events) > 10
    agent = sortie.Agent(policy, scenario)
    for event in events.itertuples():
        pick = agent.ask()
        assert (pick.time, pick.instrument) == (event.time, event.instrument)
        values = np.ravel(event.reading).tolist()
        if values != ["collected"]:
            agent.tell(pick, values[0])
    last = agent.ask()
    assert last is None or last.order is None


def test_an_agent_that_waits_holds_up_no_study_and_outlives_an_exception(raster):
    failures = [ZeroDivisionError("once")]

    @sortie.policy("counting")
    class Counting(sortie.PoolPolicy):
        def __init__(self, briefing):
            self.next = 0

        def choose(self, situation):
            if self.next == 2 and failures:
                raise failures.pop()
            return self.next

        def learn(self, point, spectrum):
            self.next += 1

    agent = sortie.Agent(Counting, raster("pool", None))
    assert [agent.ask().point for _ in range(2)] == [0, 1]
    with pytest.raises(sortie.PolicyError, match="once"):
        agent.ask()
    assert agent.ask().point == 2
    assert sortie.run(raster("pool", {"counting": {}}), keep=False).missions_run == 2
