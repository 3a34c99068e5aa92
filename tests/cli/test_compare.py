"""`sortie compare` and its tables, against SciPy on the exported missions."""

import csv
import io
import itertools
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

WORLD = """
[mission]
time_budget = 60
search_cost = 1
sample_cost = 2
[environment]
type = "patchy"
arrival = [0.6, 0.3, 0.1]
success = [0.05, 0.5, 0.9]
"""
SWEEP = f"""
trials = 30
{WORLD}
[policies.greedy]
[policies.uniform]
[policies.foraging]
[policies.random]
[sweep]
"mission.sample_cost" = [0.5, 2, 8]
[cases.even]
"environment.arrival" = [1, 1, 1]
[cases.skewed]
"""
RASTER = """
trials = 4
[mission]
mode = "pool"
sample_budget = 5
quick_dwell = 1
long_dwell = 20
[environment]
type = "minerals"
width = 20
height = 10
[policies.grid]
[policies.random]
"""
COST = "mission.sample_cost"


def frame(sortie, *arguments):
    return pd.read_csv(io.StringIO(sortie.export("out", *arguments)), float_precision="round_trip")


def compare(sortie, *arguments):
    """The rows of the last verdict, by what is compared."""
    text = sortie("compare", "out", "--format", "csv", *arguments).stdout
    return {next(iter(row.values())): row for row in csv.DictReader(io.StringIO(text))}


def holm(p_values):
    ranks = np.argsort(p_values)
    steps = np.sort(p_values) * np.arange(len(ranks), 0, -1)
    return np.minimum(1, np.maximum.accumulate(steps))[np.argsort(ranks)]


def assert_matches_scipy(row, ours, theirs):
    differences = ours - theirs
    if not differences.any():  # SciPy has no answer for policies that act alike.
        assert (row["difference"], row["p"]) == (0, 1)
        return
    test = stats.ttest_rel(ours, theirs)
    expected = {
        "trials": len(ours),
        "difference": differences.mean(),
        "ci_low": test.confidence_interval().low,
        "ci_high": test.confidence_interval().high,
        "effect_size": differences.mean() / differences.std(ddof=1),
        "p": test.pvalue,
    }
    assert {key: float(row[key]) for key in expected} == pytest.approx(expected, rel=1e-7, abs=0)


@pytest.mark.parametrize(
    ("by", "baseline", "metric", "where"),
    [
        ("policy", "greedy", "hoeffding_error", {}),
        ("policy", "random", "kl_error", {"case": "even", COST: 2}),
        (COST, 2.0, "rmse", {"policy": "foraging"}),
        ("case", "skewed", "hoeffding_error", {}),
    ],
)
def test_comparisons_match_scipy_with_the_trial_as_the_unit(sortie, by, baseline, metric, where):
    sortie.run(SWEEP)
    missions = frame(sortie)
    flags = ["--by", by, "--baseline", baseline, "--metric", metric]
    for key, value in where.items():
        missions = missions[missions[key] == value]
        flags += ["--where", f"{key}={value}"]
    rows = {type(baseline)(name): row for name, row in compare(sortie, *flags).items()}
    means = missions.pivot_table(metric, "trial", by)
    pairs = list(itertools.combinations(means, 2))
    adjusted = holm([stats.ttest_rel(means[a], means[b]).pvalue for a, b in pairs])
    p_holm = {frozenset(pair): p for pair, p in zip(pairs, adjusted, strict=True)}

    assert rows.keys() == set(means)
    for level, row in rows.items():
        apart = [b for b in means if b != level and p_holm[frozenset((level, b))] < 0.05]
        better = [b for b in apart if means[b].mean() < means[level].mean()]
        assert int(row["rank"]) == 1 + len(better)
        assert int(row["worst_rank"]) == len(rows) - (len(apart) - len(better))
        assert float(row["mean"]) == pytest.approx(means[level].mean())
        if level == baseline:
            continue
        assert_matches_scipy(row, means[level], means[baseline])
        assert float(row["p_holm"]) == pytest.approx(p_holm[frozenset((level, baseline))], 1e-7, 0)
        verdict = "worse" if baseline in better else "better" if baseline in apart else "tie"
        assert row["verdict"] == verdict
        assert (row["trials_to_settle"] != "") == (verdict == "tie")


def test_wins_ties_and_losses_have_holms_correction_over_the_sweep(sortie):
    sortie.run(SWEEP)
    errors = frame(sortie).set_index(["policy", "case", COST]).sort_index().hoeffding_error
    table = frame(sortie, "--table", "comparisons").query("metric == 'hoeffding_error'")
    assert set(table.verdict) >= {"better", "tie", "worse"}
    for policy, points in table.groupby("policy"):
        for point in points.to_dict("records"):
            place = point["case"], point[COST]
            assert_matches_scipy(
                point, errors[policy, *place].values, errors["greedy", *place].values
            )
        assert list(points.p_holm) == pytest.approx(holm(points.p.values), 1e-7, 0)
        points = points.query("verdict != 'unsettled'")
        signs = np.sign(points.difference) * (points.p_holm < 0.05)
        row = compare(sortie)[policy]
        assert [int(row[key]) for key in ("wins", "ties", "losses")] == [
            sum(signs == sign) for sign in (-1, 0, 1)
        ]


def test_the_summary_has_students_intervals(sortie):
    sortie.run(SWEEP)
    keys = ["case", COST, "policy"]
    errors = frame(sortie).groupby(keys).kl_error
    summary = pd.read_csv(sortie.folder / "out/summary.csv").query("metric == 'kl_error'")
    summary = summary.set_index(keys).sort_index()
    low, high = stats.t.interval(0.95, 29, errors.mean(), errors.sem())
    assert list(summary.ci_low) + list(summary.ci_high) == pytest.approx([*low, *high])


def test_select_tunes_on_even_trials_and_reports_odd_ones(sortie):
    key = "policies.random.probability"
    values = [0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8]
    sortie.run(
        f'trials = 12\n{WORLD}[policies.greedy]\n[policies.random]\n[sweep]\n"{key}" = {values}'
    )
    missions = frame(sortie)
    errors = missions[missions.policy == "random"].pivot_table("kl_error", "trial", key)
    best = errors[::2].mean().idxmin()
    assert best != errors[1::2].mean().idxmin()
    greedy = missions[missions.policy == "greedy"].groupby("trial").kl_error.first()

    rows = compare(sortie, "--select", key, "--metric", "kl_error")
    assert (float(rows["random"]["selected"]), rows["greedy"]["selected"]) == (best, "")
    assert_matches_scipy(rows["random"], errors[best][1::2], greedy[1::2])


def test_a_higher_is_better_metric_and_one_with_no_direction(sortie):
    sortie.run(RASTER + "[policies.max-entropy]", "--trials", 10)
    row = compare(sortie, "--metric", "entropy")["max-entropy"]
    assert (row["verdict"], row["rank"]) == ("better", "1") and float(row["difference"]) > 0
    sortie.run(f"{WORLD}[policies.greedy]\n[policies.always]", out="other")
    text = sortie("compare", "other", "--metric", "samples").stdout
    assert "higher" in text and "There is no ranking" in text


def test_entropy_is_not_ranked_across_sample_budgets(sortie):
    sortie.run(RASTER + '[sweep]\n"mission.sample_budget" = [3, 9]')
    done = sortie("compare", "out", "--by", "mission.sample_budget", "--format", "csv")
    ranks = {row["metric"]: row["rank"] for row in csv.DictReader(io.StringIO(done.stdout))}
    assert ranks["reconstruction_error"] and not ranks["entropy"]
    assert "entropy drifts with the number of samples" in done.stderr


def test_ties_are_shown_as_ties(sortie):
    policies = '[policies.greedy]\n[policies.a]\ntype = "foraging"\n[policies.b]\ntype = "foraging"'
    sortie.run(f"trials = 300\n{WORLD}{policies}")
    text = sortie("compare", "out", "--metric", "hoeffding_error").stdout
    assert [line.split()[0] for line in text.splitlines()[3:6]] == ["1=", "1=", "3"]
    assert "a and b tie for best" in text and "b and a score the same in every trial" in text


def test_one_trial_gives_no_verdict(sortie):
    assert "One trial gives no interval" in sortie.run(SWEEP, "--trials", 1).stdout
    row = compare(sortie)["foraging"]
    assert row["difference"] and not any(row[key] for key in ("rank", "ci_low", "p", "verdict"))


def test_a_difference_without_spread_gets_the_sign_test(sortie):
    sortie.run(f'{RASTER}[sweep]\n"mission.sample_budget" = [2, 3]', "--trials", 3)
    row = compare(sortie, "--by", "mission.sample_budget", "--metric", "samples")["3"]
    assert (float(row["p"]), row["verdict"]) == (stats.binomtest(3, 3).pvalue, "tie")


def test_only_a_fixed_raster_limits_the_verdict(sortie):
    assert "holds for that raster only" in sortie.run(RASTER).stdout
    fresh = sortie.run(RASTER, "--set", "environment.new_each_trial=true", out="fresh")
    assert "holds for that" not in fresh.stdout


def test_missing_values_leave_complete_pairs(sortie):
    # With no deadline, a mission that fills its containers before the change has no delay.
    change = "[[environment.change]]\nat_time = 32\nsuccess = [0.9, 0.1, 0.1]\n"
    policies = '[policies.random]\n[policies.other]\ntype = "random"'
    world = WORLD.replace("time_budget = 60", "sample_budget = 8")
    sortie.run(f"trials = 60\n{world}{change}{policies}")
    delays = frame(sortie).pivot(index="trial", columns="policy", values="detection_delay")
    pairs = delays.dropna()
    assert 3 < len(pairs) < delays.count().min()
    row = compare(sortie, "--metric", "detection_delay")["other"]
    assert_matches_scipy(row, pairs["other"], pairs["random"])
    text = sortie("compare", "out", "--metric", "detection_delay").stdout
    assert f"has no value in {delays.isna().sum().sum()} missions" in text
    assert "detection_delay ranks nothing" in text and not row["rank"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--metric", "kl_eror"], "Did you mean `kl_error`"),
        (["--by", "mission.sample_cots"], f"Did you mean `{COST}`"),
        (["--baseline", "gredy"], "Did you mean `greedy`"),
        (["--where", f"{COST}=3"], "Allowed: 0.5, 2 or 8"),
        (["--where", "even"], "expected KEY=VALUE"),
        (["--select", COST, "--metric", "samples"], "has no better direction"),
    ],
)
def test_a_bad_request_names_what_is_allowed(sortie, flags, message):
    sortie.run(SWEEP, "--trials", 2)
    assert message in sortie("compare", "out", *flags, status=2).stderr


def test_memory_does_not_grow_with_trials(sortie):
    def peak_kilobytes(trials):
        short = ["--set", "mission.time_budget=6", "--trials", trials]
        sortie.run(f"{WORLD}[policies.always]\n[policies.random]", *short, out=trials)
        # A child starts with its parent's peak, so a small interpreter stands between.
        measure = (
            "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True);"
            "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
        )
        command = [sys.executable, "-c", measure, sortie.program, "compare", str(trials)]
        return int(subprocess.check_output(command, cwd=sortie.folder).split()[-1])

    assert peak_kilobytes(1_500_000) < peak_kilobytes(400_000) + 8_000
