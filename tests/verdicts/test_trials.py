"""Trials differ, or count as one; and an interval that rests on a few of them gives no verdict."""

import itertools
import random
import re

import numpy as np
import pytest
from scipy import stats

from tests.verdicts.conftest import INPUTS

ON_A_MAP = """
mission = { time_budget = 600, sample_cost = 3 }
environment = { type = "terrain", file = "map.csv" }
policies = { always = {}, foraging = {}, uniform = {}, budget-aware = {}, bayes-change = {} }
[rovers]
speed = 1
"""


def draw_cells(seed, width, height, holes=0.0):
    """(x, y, class, outcome), with one class rare."""
    draw = random.Random(seed)
    rates = {"a": 0.1, "b": 0.5, "c": 0.8}
    cells = itertools.product(range(width), range(height))
    kept = [cell for cell in cells if cell[0] in (0, width - 1) or draw.random() >= holes]
    classes = draw.choices("abc", [6, 3, 1], k=len(kept))
    return [(*at, k, int(draw.random() < rates[k])) for at, k in zip(kept, classes, strict=True)]


def write_map(sortie, cells):
    sortie.write("map.csv", "x,y,class,outcome\n" + "".join("%s,%s,%s,%s\n" % c for c in cells))  # noqa: UP031


def assert_is_one_mission(sortie, printed):
    assert "this is one mission" in printed and not re.search("best|better\n|worse|tie", printed)
    table = sortie.compare()
    assert table[["rank", "p", "p_holm"]].isna().all(axis=None)
    assert set(table.verdict.dropna()) == {"baseline"}


def test_a_survey_is_shuffled_unless_it_is_asked_for_as_one_mission(sortie, study):
    rows = sorted(draw_cells(1, 20, 20), key=lambda cell: cell[2:])
    write_map(sortie, rows)
    log = ("--set", f"environment.file={sortie.folder}/map.csv")
    study("row_order", *log, out="shuffled")
    assert sortie.frame("shuffled").groupby("policy").rmse.nunique().min() > 20
    assert_is_one_mission(
        sortie, study("row_order", *log, "--set", "environment.order=file").stdout
    )


def test_the_order_of_the_jura_surveys_rows_makes_no_winner(sortie, study, data_dir):
    study("row_order", "--set", f"environment.file={data_dir}/surveys/jura_points.csv")
    assert sortie.compare().xs("greedy", level=1).verdict.tolist() == ["tie", "tie"]


def test_waypoints_on_a_recorded_map_are_one_mission(sortie):
    write_map(sortie, draw_cells(2, 30, 20))
    assert_is_one_mission(sortie, sortie.run(ON_A_MAP + "waypoints = [[0, 0], [29, 19]]").stdout)


def test_one_mission_within_a_sweep_is_not_tested(sortie):
    write_map(sortie, draw_cells(2, 30, 20))
    routes = 'waypoints = [[0, 0], [29, 19]]\n[sweep]\n"rovers.route" = ["waypoints", "survey"]'
    sortie.run(ON_A_MAP + routes)
    points = sortie.frame("out", "--table", "comparisons").query("policy == 'uniform'")
    assert points.verdict.isna().tolist() == (points["rovers.route"] == "waypoints").tolist()
    fixed = sortie("compare", "out", "--where", "rovers.route=waypoints").stdout
    assert "this is one mission" in fixed


@pytest.mark.parametrize("spacing", [1, 8])
def test_a_survey_of_a_recorded_map_differs_from_trial_to_trial(sortie, spacing):
    write_map(sortie, draw_cells(3, 40, 40))
    printed = sortie.run(f"trials = 20\n{ON_A_MAP}line_spacing = {spacing}").stdout
    assert sortie.frame().groupby("policy").rmse.nunique().min() >= 19
    assert "20 paired trials" in printed
    steps = set()
    for trial in range(12):
        events = sortie.trace("out", "always", "--trial", trial)
        met = [event for event in events if event["event"] == "decision"]
        rows = [y for y, _ in itertools.groupby(event["y"] for event in met)]
        steps.add((np.sign(met[1]["x"] - met[0]["x"]), np.sign(rows[1] - rows[0])))
    assert {(1, 1), (1, -1), (-1, 1), (-1, -1)} <= steps


def test_the_trials_on_the_gorillas_map_differ(sortie, study, data_dir):
    study("one_route", "--set", f"environment.file={data_dir}/surveys/gorillas_map.csv")
    assert sortie.frame().groupby("policy").rmse.nunique().min() == 20


@pytest.mark.parametrize("seed", range(12))
def test_a_survey_with_time_enough_samples_every_cell_once(sortie, seed):
    draw = random.Random(seed)
    width, height = draw.randint(8, 15), draw.randint(1, 14)
    rovers = draw.choice([1, 2, 3, 7])
    cells = draw_cells(seed, width, height, holes=0.2 * (rovers == 1))
    write_map(sortie, cells)
    generated = f"{{ type = 'terrain', width = {width}, height = {height}, success = [0.5] }}"
    scenario = f"{ON_A_MAP}line_spacing = {draw.randint(1, 9)}\ncount = {rovers}"
    ample = ("--set", "mission.time_budget=1e5", "--trials", 8)
    sortie.run(scenario, *ample)
    sortie.run(scenario, *ample, "--set", f"environment={generated}", out="generated")
    for out, count in (("out", len(cells)), ("generated", width * height)):
        always = sortie.frame(out).query("policy == 'always'")
        assert set(always.samples) == {count}
        assert rovers > 1 or set(always.encounters) == {count}


def test_no_rover_of_the_template_runs_out_of_route(sortie):
    sortie.run(sortie("new", "expedition").stdout, "--trials", 3)
    assert (sortie.frame().time_used > 0.99 * 10 * 88_775).all()


@pytest.mark.parametrize("seed", range(6))
def test_turning_a_map_and_its_waypoints_changes_no_result(sortie, seed):
    draw = random.Random(seed)
    cells = [(10 * x, y, *rest) for x, y, *rest in draw_cells(seed, 25, 25, holes=0.1)]
    # Legs of even length pass midway between cells, and the first few routes start along an axis.
    even = [cell[:2] for cell in cells if cell[0] % 20 == 0 and cell[1] % 2 == 0]
    starts = [[(0, 0), (240, 0)], [(0, 0), (0, 24)], [(0, 0), (240, 24)], [], [], []]
    route = starts[seed] + draw.sample(even, 8)
    results = []
    for turn in range(4):
        write_map(sortie, cells)
        waypoints = f"waypoints = {[list(point) for point in route]}\nclass_speed.b = 0.5"
        sortie.run(f"trials = 1\n{ON_A_MAP}{waypoints}", out=turn)
        results.append(sortie.export(turn))
        cells = [(-y, x, *rest) for x, y, *rest in cells]
        route = [(-y, x) for x, y in route]
    assert len(set(results)) == 1
    assert sortie.frame(0).samples.nunique() > 1


def blocks(sortie, scenario, size, count):
    """For each pair: which of so many studies are flagged, and which miss the long-run mean."""
    sortie.run(scenario, "--trials", 40_000, "--seed", 10**6, out="long")
    means = sortie.frame("long").groupby("policy").mean()
    sortie.run(f"{scenario}\n[sweep]\nseed = {list(range(1, count + 1))}", "--trials", size)
    for baseline in means.index:
        rebased = ("--trials", size, "--set", f"analysis.baseline={baseline}")
        sortie("run", "out", "--no-report", *rebased)
        table = sortie.frame("out", "--table", "comparisons")
        for (policy, metric), rows in table.groupby(["policy", "metric"]):
            truth = means[metric][policy] - means[metric][baseline]
            misses = (rows.ci_low > truth) | (rows.ci_high < truth)
            yield {policy, baseline}, rows.verdict == "unsettled", misses


def most_of(share, count):
    """What a true share of `count` blocks exceeds only once in a thousand."""
    return stats.binom.ppf(0.999, count, share)


@pytest.mark.parametrize("size", [50, 200])
@pytest.mark.parametrize("name", ["change", "rare_events"])
def test_an_interval_that_rests_on_a_few_trials_is_flagged(sortie, name, size):
    text = sortie("new", name).stdout if name == "change" else (INPUTS / f"{name}.toml").read_text()
    pairs = list(blocks(sortie, text, size, 200))
    assert max(misses.mean() for *_, misses in pairs) > 0.25
    for pair, flagged, misses in pairs:
        assert (misses & ~flagged).sum() <= most_of(0.05, 200), pair
        if name == "change" and "foraging" in pair:
            assert flagged.mean() < 0.05


@pytest.mark.parametrize("size", [20, 50, 200])
def test_a_well_behaved_difference_is_not_flagged(sortie, size):
    for pair, flagged, _ in blocks(sortie, sortie("new", "transect").stdout, size, 200):
        assert flagged.mean() < 0.05, pair


def test_an_unsettled_difference_has_a_reason_and_no_verdict(sortie):
    sortie.write("study.toml", sortie("new", "change").stdout)
    sortie("run", "study.toml", "--out", "out", "--set", "analysis.baseline=wary")
    printed = sortie("compare", "out", "--metric", "kl_error").stdout
    assert re.search(r"1-2 +change-aware +\S+ +\S+ +unsettled\n", printed)
    assert "rests on a handful of trials" in printed and "best" not in printed
    drawn = (sortie.folder / "out/figures/difference_kl_error.csv").read_text()
    assert re.search(r"change-aware,wary,200,[^,]+,,\n", drawn)


def test_a_policy_that_waits_for_a_vanished_class_gives_up(sortie, study):
    study("stall")
    uniform = sortie.frame().query("policy == 'uniform'")
    assert uniform.samples.min() < 30 and uniform.encounters.max() < 101_000


def test_a_policy_still_waits_for_a_very_rare_class_or_a_late_change(sortie, study):
    rare = "environment.change=[{at_time=10, arrival=[1, 3e-6]}]"
    back = "environment.change=[{at_time=10, arrival=[1, 0]}, {at_time=5e5, arrival=[1, 1]}]"
    for out, world in (("rare", rare), ("back", back)):
        study("stall", "--set", world, "--trials", 3, out=out)
        missions = sortie.frame(out)
        assert set(missions.samples) == {30} and missions.encounters.max() > 400_000
