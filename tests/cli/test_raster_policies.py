"""Raster policies against an independent implementation, and the new ones against the paper's."""

import json

import numpy as np
import pandas as pd
import pytest
import scipy.optimize

from tests.benchmarks.peers import raster_peer as peer

ROCK = 'type = "minerals"\nwidth = 40\nheight = 30'
SIGMAS = {"sigma (3)": 3, "sigma (4)": 4}


def scenario(mode, policies, environment=ROCK, samples=20, ratio=0.05, trials=1):
    text = (
        f"trials = {trials}\n[mission]\nmode = '{mode}'\nsample_budget = {samples}\n"
        f"quick_dwell = {30 * ratio}\nlong_dwell = 30\n"
        f"spend_budget = {json.dumps(mode == 'stream')}\n[environment]\n{environment}\n"
    )
    for name in policies:
        if name in SIGMAS:
            text += f"[policies.sigma{SIGMAS[name]}]\ntype = 'sigma'\nthreshold = {SIGMAS[name]}\n"
        else:
            text += f"[policies.{name}]\n"
    return text


def table(sortie, *arguments):
    rows = pd.read_csv(sortie.write("export.csv", sortie.export("out", *arguments)))
    return rows.replace({f"sigma{number}": name for name, number in SIGMAS.items()})


def seen_trial(sortie, samples):
    """Trial 0 as the peer takes it, from the trace of a stream that samples every point."""
    sortie.write("all.toml", scenario("stream", ["grid"], samples=1200))
    trace = sortie("trace", "all.toml", "--policy", "grid", "--format", "jsonl").stdout
    events = list(map(json.loads, trace.splitlines()))
    truth = np.array([e["reading"] for e in events if e["event"] == "reading"], float)
    quick = np.array([e["cue"] for e in events if e["event"] == "decision"], float)
    return peer.Trial(np.array([(i % 40, i // 40) for i in range(1200)]), truth, quick, samples)


class FirstSample:
    """Stands in for the peer's generator, so that it starts where Sortie did."""

    def __init__(self, point):
        self.integers = lambda _: point


def nnls_by_bounds(basis, point):
    fit = scipy.optimize.lsq_linear(basis, point, (0, np.inf), method="bvls", tol=1e-14)
    return fit.x, np.linalg.norm(fit.fun)


@pytest.mark.parametrize(
    ("mode", "policies"),
    [
        ("pool", ["grid", "max-entropy", "agmm", "agmm-add-classes"]),
        ("stream", ["grid", *SIGMAS, "agmm-p-wrong"]),
    ],
)
def test_the_papers_policies_pick_what_numpy_picks(sortie, monkeypatch, mode, policies):
    if scipy.__version__.startswith("1.15."):  # Its nnls can miss the least residual.
        monkeypatch.setattr(peer, "nnls", nnls_by_bounds)
    trial = seen_trial(sortie, 30)
    sortie.run(scenario(mode, policies, samples=30))
    picks, scores = table(sortie, "--table", "picks"), table(sortie).set_index("policy")
    for name in policies:
        points = list(picks.point[picks.policy == name])
        assert points == peer.POLICIES[mode, name](trial, FirstSample(points[0])), name
        assert scores.entropy[name] == pytest.approx(peer.entropy(trial.truth[points]))
        error = peer.reconstruction_error(trial.truth, points)
        assert scores.reconstruction_error[name] == pytest.approx(error)


@pytest.mark.parametrize("mode", ["pool", "stream"])
@pytest.mark.parametrize("ratio", [0.05, 0.002])
@pytest.mark.parametrize(
    ("raster", "file", "trials"),
    [
        ("pixl_castle_geyser", "pixl_castle_geyser.csv'", 20),
        ("qacd_eds", "qacd_eds'", 10),
        ("uxrf_nw13_33 (bin 4)", "uxrf_nw13_33'\nbin = 4", 4),
    ],
    ids=["castle", "eds", "xrf"],
)
def test_the_papers_policies_match_the_reference_means(
    sortie, data_dir, raster, file, trials, ratio, mode
):
    reference = pd.read_csv(sortie.root / "tests/reference/raster/policies.csv")
    reference = reference.query("raster == @raster and dwell_ratio == @ratio and mode == @mode")
    environment = f"type = 'raster'\nfile = '{data_dir}/rasters/{file}"
    sortie.run(scenario(mode, reference.policy, environment, ratio=ratio, trials=trials))
    ours = table(sortie).groupby("policy")
    assert len(ours) == len(reference) > 4
    for row in reference.to_dict("records"):
        for metric in ("entropy", "reconstruction_error"):
            values = ours.get_group(row["policy"])[metric]
            # A few trials say little of their own spread.
            sd = row[f"{metric}_sd"]
            error = np.sqrt(sd**2 / row["trials"] + max(sd, values.std()) ** 2 / trials)
            assert abs(values.mean() - row[metric]) <= 4 * error + 5e-4, (row["policy"], metric)


@pytest.mark.parametrize(
    ("mode", "paper", "cone", "entropy", "share"),
    [
        ("pool", ["random", "max-entropy", "agmm"], "cone-planner", "entropy-planner", 0.3),
        ("stream", ["random", "sigma", "agmm-p-wrong"], "paced-cone", "paced-entropy", 0.6),
    ],
)
def test_the_new_policies_beat_the_papers_on_their_own_metrics(
    sortie, mode, paper, cone, entropy, share
):
    rocks = 'type = "minerals"\nwidth = 60\nheight = 50\nnew_each_trial = true'
    sortie.run(scenario(mode, ["grid", *paper, cone, entropy], rocks, trials=8))
    means = table(sortie).groupby("policy").mean()
    assert means.entropy.idxmax() == entropy
    assert means.reconstruction_error[cone] < share * means.reconstruction_error[paper].min()
    assert means.reconstruction_error[cone] < share * means.reconstruction_error["grid"]


@pytest.mark.parametrize("samples", [100, 5000])
def test_cone_planner_spends_a_budget_larger_than_its_plan(sortie, samples):
    text = scenario("pool", ["max-entropy", "cone-planner"], samples=samples)
    sortie.run(text + "most_planned = 10")
    rows = table(sortie).set_index("policy")
    assert set(rows.samples) == {min(samples, 1200)}
    errors = rows.reconstruction_error
    assert errors["cone-planner"] <= 0.3 * errors["max-entropy"]


@pytest.mark.parametrize(
    ("policy", "options"), [("sigma", ""), ("agmm-p-wrong", ""), ("rule", "when = 'Ca > Fe'\n")]
)
def test_pacing_makes_a_trigger_last_for_the_whole_scan(sortie, policy, options):
    rocks = 'type = "minerals"\nwidth = 60\nheight = 100\nnew_each_trial = true'
    text = scenario("stream", [policy], rocks, trials=8) + options
    sortie.run(f"{text}[policies.paced]\ntype = '{policy}'\npaced = true\n{options}")
    picks = table(sortie, "--table", "picks")
    paced = picks[picks.policy == "paced"]
    assert len(paced) == 8 * 20 and paced.forced.mean() < 0.25

    def unevenness(points):
        return np.abs(np.sort(points) / 6000 - (np.arange(20) + 0.5) / 20).mean()

    gaps = picks.groupby(["policy", "trial"]).point.apply(unevenness).groupby("policy").mean()
    assert gaps["paced"] < 0.7 * gaps[policy]


def test_paced_cone_samples_a_grain_unlike_anything_before_it(sortie):
    counts = np.random.default_rng(1).poisson([9000, 5000, 3000, 20], (4000, 4))
    grain = range(3010, 3040)
    counts[grain] = [500, 500, 500, 15000]
    sortie.write("scan.csv", pd.DataFrame(counts, columns=["Si", "Ca", "Ti", "Fe"]).to_csv())
    environment = 'type = "raster"\nfile = "scan.csv"'
    sortie.run(scenario("stream", ["paced-cone"], environment, samples=10, trials=10))
    picks = table(sortie, "--table", "picks")
    assert picks[picks.point.isin(grain)].trial.nunique() == 10
