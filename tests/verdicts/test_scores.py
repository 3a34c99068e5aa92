"""No score rewards noise, stopping early or doing nothing."""

import math
import random

import numpy as np
import pytest
from scipy.optimize import nnls

SEEDS = range(4)


def blind(rate):
    return 1 / 12 + (rate - 0.5) ** 2


def divergence(p, q):
    return p * math.log(p / q) + (1 - p) * math.log((1 - p) / (1 - q))


def write_raster(sortie, counts):
    header = ",".join(f"ch{c + 1}" for c in range(counts.shape[1]))
    np.savetxt(sortie.folder / "scan.csv", counts, "%d", ",", header=header, comments="")


def mixed_rock(seed, points, channels):
    draw = np.random.default_rng(seed)
    phases = draw.uniform(50, 2000, (4, channels))
    return draw.poisson(draw.dirichlet([0.5] * 4, points) @ phases)


def test_the_longest_dwell_is_best_and_the_shortest_worst(sortie, study):
    study("long_dwell", "--trials", 8)
    ranks = sortie.compare("--by", "mission.long_dwell").loc["reconstruction_error"]["rank"]
    assert ranks.to_dict() == {"0.1s": 3, "1s": 2, "100s": 1}


# With 40 channels the fit is made in the span of the readings.
@pytest.mark.parametrize(("channels", "samples"), [(7, 4), (40, 6)])
def test_readings_choose_the_weights_and_true_spectra_are_mixed(sortie, channels, samples):
    truth = mixed_rock(channels, 60, channels)
    write_raster(sortie, truth)
    sortie.write(
        "study.toml",
        f"""
        mission = {{ sample_budget = {samples}, quick_dwell = 1, long_dwell = 1 }}
        environment = {{ type = "raster", file = "scan.csv", file_dwell = 20 }}
        policies.random = {{}}
        """,
    )
    events = sortie.trace("study.toml", "random")
    picks = [event["site"] for event in events if event["event"] == "reading"]
    readings = np.array([event["reading"] for event in events if event["event"] == "reading"])
    rest = np.delete(truth, picks, axis=0)
    gaps = [np.linalg.norm(y - nnls(readings.T, y)[0] @ truth[picks]) for y in rest]
    variances = truth[picks].var(axis=0, ddof=1) + 1 / 12
    metrics = events[-1]["metrics"]
    assert metrics["reconstruction_error"] == pytest.approx(np.mean(gaps))
    assert metrics["entropy"] == pytest.approx(np.log(2 * np.pi * np.e * variances).sum() / 2)


def assert_noise_never_helps(sortie, key, errors, unchanged=()):
    """The sweep over `key` runs from the cleanest readings to the noisiest."""
    means = sortie.frame().groupby(key, sort=False).mean(numeric_only=True)
    for metric in errors:
        assert means[metric].is_monotonic_increasing and means[metric].is_unique, means[metric]
    for metric in unchanged:
        assert means[metric].nunique() == 1


@pytest.mark.parametrize("mode", ["pool", "stream"])
@pytest.mark.parametrize("seed", SEEDS)
def test_noisier_long_dwells_never_improve_a_raster_score(sortie, seed, mode):
    write_raster(sortie, mixed_rock(seed, 150, [2, 3, 6, 30][seed]))
    sortie.run(f"""
        seed = {seed}
        trials = 30
        mission = {{ mode = "{mode}", sample_budget = {[3, 60, 25, 8][seed]}, quick_dwell = 1 }}
        environment = {{ type = "raster", file = "scan.csv", file_dwell = 100 }}
        policies.random = {{}}
        sweep."mission.long_dwell" = [1000, 100, 10, 1, 0.1]
    """)
    errors = ["reconstruction_error", "map_error"]
    assert_noise_never_helps(sortie, "mission.long_dwell", errors, ["entropy", "peak_entropy"])


@pytest.mark.parametrize("seed", SEEDS)
def test_noisier_stops_never_improve_an_expeditions_score(sortie, seed):
    sortie.run(f"""
        seed = {seed}
        trials = 4
        mission = {{ time_budget = 1e5, sample_cost = 1 }}
        environment = {{ type = "terrain", width = 3, height = 2, success = [0.5] }}
        rovers.speed = 1
        policies.always = {{}}
        sweep."stops.long_dwell" = [100, 1, 0.01]
        [stops]
        classes = ["class 1"]
        sample_budget = 20
        quick_dwell = 1
        policy.type = "random"
        environment = {{ type = "minerals", width = 10, height = 8, file_dwell = 30 }}
    """)
    errors = ["raster_error", "delivered_raster_error"]
    assert_noise_never_helps(sortie, "stops.long_dwell", errors, ["raster_entropy"])


@pytest.mark.parametrize("seed", SEEDS)
def test_more_confusion_never_improves_a_transects_score(sortie, seed):
    draw = random.Random(seed)
    rates = [draw.uniform(0, 0.3), draw.uniform(0.6, 1)]
    sortie.run(f"""
        seed = {seed}
        trials = 400
        mission = {{ time_budget = 100, search_cost = 1, sample_cost = 1 }}
        environment = {{ type = "patchy", success = {rates}, arrival = [{draw.uniform(1, 4)}, 1] }}
        policies.always = {{}}
        sweep."environment.confusion" = {[[[1 - e, e], [e, 1 - e]] for e in (0, 0.15, 0.3, 0.45)]}
    """)
    assert_noise_never_helps(sortie, "environment.confusion", ["rmse", "kl_error"])
    # Confusion evens out the counts, which lowers this bound.
    assert sortie.compare("--metric", "hoeffding_error")["rank"].isna().all()


def test_no_verdict_rests_on_the_reconstruction_of_one_channel(sortie):
    write_raster(sortie, mixed_rock(0, 50, 1))
    printed = sortie.run("""
        mission = { sample_budget = 5, quick_dwell = 1, long_dwell = 20 }
        environment = { type = "raster", file = "scan.csv", file_dwell = 10 }
        policies = { random = {}, max-entropy = {} }
    """).stdout
    assert "max-entropy is best on entropy" in printed and "reconstruction" not in printed
    asked = sortie("compare", "out", "--metric", "reconstruction_error").stdout
    assert "With one channel" in asked and "best" not in asked


def test_a_few_extreme_samples_do_not_win_on_entropy(sortie):
    counts = np.random.default_rng(0).poisson(500, (200, 2))
    counts[[50, 150]] = [[9000, 10], [10, 9000]]
    write_raster(sortie, counts)
    scenario = """
        trials = 10
        mission = { mode = "stream", sample_budget = 10, quick_dwell = 1, long_dwell = 2 }
        environment = { type = "raster", file = "scan.csv" }
        policies = { random = {}, rule = { when = "max(ch1, ch2) > 5000" } }
    """
    printed = sortie.run(scenario).stdout
    assert "best on entropy" not in printed and "spend_budget" in printed
    assert (
        "rule is best on entropy"
        in sortie.run(scenario, "--set=mission.spend_budget=true", out="equal").stdout
    )


@pytest.mark.parametrize("change", [119, 121])
def test_stopping_before_a_change_does_not_escape_it(sortie, study, change):
    study("before_change", "--set", f"environment.change.0.at_time={change}")
    assert sortie.compare().xs("always", level=1)["rank"].tolist() == [3, 3]


@pytest.mark.parametrize("engine", ["auto", "simgrid"])
@pytest.mark.parametrize("deadline", [100, None])
@pytest.mark.parametrize("seed", SEEDS)
def test_stopping_early_changes_no_truth_on_a_transect(sortie, seed, deadline, engine):
    """With a single class that always fails at first, n samples estimate it at 1 / (n + 2)."""
    draw = random.Random(seed)
    times = sorted(draw.sample(range(20, 99), 2)) + [100, 150]
    rates = [0] + [round(draw.uniform(0.1, 0.9), 2) for _ in times]
    changes = ", ".join(f"{{ at_time = {t}, success = [{p}] }}" for t, p in zip(times, rates[1:]))  # noqa: B905
    sortie.run(f"""
        trials = 1
        environment = {{ type = "patchy", success = [0], change = [{changes}] }}
        policies.always = {{}}
        analysis.checkpoints = {[19, times[0], times[0] + 0.5, 99, 120, 500]}
        sweep."mission.sample_budget" = [1, 4, 9]
        [mission]
        engine = "{engine}"
        search_cost = 1
        sample_cost = 1
        {f"time_budget = {deadline}" if deadline else ""}
    """)
    end = deadline or math.inf
    final = sortie.frame().assign(checkpoint=math.inf)
    for rows in (final, sortie.frame("out", "--table", "checkpoints")):
        for row in rows.itertuples():
            moment = min(row.checkpoint, end)
            truth = rates[sum(time < moment for time in times)]
            assert row.rmse == pytest.approx(abs(truth - 1 / (row.samples + 2)))
            assert row.time_used == 2 * row.samples
            if times[0] < moment < math.inf:
                assert (row.detected, row.detection_delay) == (0, moment - times[0])


@pytest.mark.parametrize("seed", SEEDS)
def test_stopping_early_changes_no_truth_on_a_map(sortie, seed):
    """The rover starts where every sample fails, and stops before it leaves."""
    draw = random.Random(seed)
    border, far = draw.randrange(10, 30), round(draw.uniform(0.1, 0.9), 2)
    sortie.run(f"""
        trials = 1
        mission = {{ time_budget = 500, sample_cost = 1 }}
        rovers.speed = 1
        policies.always = {{}}
        sweep."mission.sample_budget" = [1, 4, 9]
        [environment]
        type = "terrain"
        width = 40
        height = 3
        success = [0]
        region = [{{ x = [{border}, 39], success = [{far}] }}]
    """)
    near = border / 40
    for row in sortie.frame().itertuples():
        estimate = 1 / (row.samples + 2)
        square = near * estimate**2 + (1 - near) * blind(far)
        assert row.delivered_rmse == pytest.approx(math.sqrt(square))
        kl = -near * math.log(1 - estimate) + (1 - near) * divergence(far, 0.5)
        assert row.delivered_kl_error == pytest.approx(kl)


@pytest.mark.parametrize("seed", SEEDS)
def test_stopping_early_changes_no_truth_on_a_raster(sortie, seed):
    """A rule that stops at the start of the scan is still scored on all of it."""
    truth = mixed_rock(seed, 80, 6)
    write_raster(sortie, truth)
    sortie.run("""
        trials = 1
        mission = { mode = "stream", quick_dwell = 1, long_dwell = 20 }
        environment = { type = "raster", file = "scan.csv" }
        policies.rule.when = "ch1 >= 0"
        sweep."mission.sample_budget" = [1, 3, 5]
    """)
    for row in sortie.frame().itertuples():
        gaps = [nnls(truth[: row.samples].T, y)[1] for y in truth[row.samples :]]
        assert row.reconstruction_error == pytest.approx(np.mean(gaps))


def test_a_class_that_a_region_lacks_is_not_scored_there(sortie):
    sortie.write("map.csv", "x,y,class\n0,0,a\n1,0,a\n2,0,a\n3,0,b\n")
    sortie.run("""
        mission = { time_budget = 9, sample_cost = 1, sample_budget = 0 }
        rovers.speed = 1
        policies.always = {}
        [environment]
        type = "terrain"
        file = "map.csv"
        classes = ["a", "b"]
        success = [0.1, 0.2]
        region = [{ x = [3, 3], success = [0.3, 0.4] }]
    """)
    assert sortie.frame().rmse[0] == pytest.approx(math.sqrt(0.75 * blind(0.1) + blind(0.4) / 4))


def test_sampling_nothing_wins_nothing(sortie, study):
    study("idle")
    means = sortie.frame().groupby("policy").mean()
    assert means.rmse["idle"] == pytest.approx(
        math.sqrt(np.mean([blind(p) for p in (0.6, 0.4, 0.5)]))
    )
    assert means.rmse["idle"] == means.rmse.max()
    assert means.detection_delay["idle"] == means.detection_delay.max() == 10
    for metric in ["rmse", "kl_error", "detection_delay"]:
        idle = sortie.compare("--metric", metric).loc[metric, "idle"]
        assert idle["rank"] == 3 and idle.verdict not in ("better", "tie")


def test_a_rover_in_one_region_beats_one_that_samples_nothing(sortie, study):
    study("fleet_truth")
    assert sortie.compare().xs("idle", level=1).verdict.tolist() == ["worse", "worse"]


def test_real_error_comes_first_and_a_disagreement_is_said(sortie):
    printed = sortie.run(sortie("new", "transect").stdout, "--trials", 2000).stdout
    assert printed.index("uniform is best on rmse") < printed.index("foraging is best on hoeff")
    assert "disagree: rmse favours uniform, and hoeffding_error favours foraging" in printed
    cheap = ("--set", "mission.sample_cost=0.1")
    assert (
        "disagree" not in sortie.run(sortie("new", "transect").stdout, *cheap, out="cheap").stdout
    )
