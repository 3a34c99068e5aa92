"""What transect worlds and policies do, seen from their exports and traces."""

import json

import pytest

POLICIES = "always random greedy uniform foraging change-aware budget-aware bayes-change".split()


def scenario(mission, environment, policies="always = {}", trials=200):
    return f"""
        trials = {trials}
        mission = {{ {mission} }}
        environment = {{ type = "patchy", {environment} }}
        policies = {{ {policies} }}
    """


def cues(sortie, text):
    sortie.write("study.toml", text)
    lines = sortie("trace", "study.toml", "--policy", "always", "--format", "jsonl").stdout
    events = map(json.loads, lines.splitlines())
    return [event["cue"] for event in events if event["event"] == "decision"]


def means(sortie, metric, by="policy"):
    return sortie.frame().groupby(by)[metric].mean()


def test_decimal_costs_fill_the_budget_exactly(sortie):
    sortie.run(scenario("time_budget = 100, search_cost = 0.1, sample_cost = 0.1", "success = [1]"))
    assert {(row["samples"], row["time_used"]) for row in sortie.rows()} == {("500", "100")}


def test_times_take_units(sortie):
    mission = 'time_budget = "2sol", search_cost = "1h", sample_cost = "90s"'
    sortie.run(scenario(mission, "success = [1]", trials=1))
    assert sortie.rows()[0]["samples"] == str(int(2 * 88_775.244 // 3690))


def test_a_sample_budget_alone_ends_every_policys_mission(sortie):
    policies = ", ".join(f"{name} = {{}}" for name in POLICIES)
    mission = "sample_budget = 12, search_cost = 1, sample_cost = 5"
    sortie.run(scenario(mission, "success = [0.1, 0.5, 0.9], arrival = [6, 3, 1]", policies))
    assert set(sortie.frame().samples) == {12}
    errors = means(sortie, "hoeffding_error")
    assert errors["budget-aware"] < 0.9 * errors["foraging"]


def test_persistence_makes_patches_and_keeps_the_arrival_rates(sortie):
    mission = "time_budget = 20000, search_cost = 1, sample_cost = 0"
    world = 'classes = ["a", "b"], success = [0, 1], arrival = [3, 1], persistence = 0.8'
    met = cues(sortie, scenario(mission, world))
    repeats = sum(a == b for a, b in zip(met, met[1:], strict=False)) / len(met)
    assert repeats == pytest.approx(0.8 + 0.2 * (0.75**2 + 0.25**2), abs=0.01)
    assert met.count("a") / len(met) == pytest.approx(0.75, abs=0.04)


def test_an_encounter_at_a_change_belongs_to_the_new_regime(sortie):
    changes = "[{ at_time = 6, arrival = [1, 0] }, { at_time = 3, arrival = [0, 1] }]"
    world = f'classes = ["a", "b"], success = [0, 1], arrival = [1, 0], change = {changes}'
    mission = "time_budget = 7, search_cost = 1, sample_cost = 0"
    assert "".join(cues(sortie, scenario(mission, world))) == "aabbbaa"


def test_confusion_mixes_the_outcomes_under_a_label(sortie):
    mission = "time_budget = 5000, search_cost = 1, sample_cost = 0"
    sortie.run(scenario(mission, "success = [0, 1], confusion = [[0.8, 0.2], [0.2, 0.8]]"))
    assert means(sortie, "rmse")["always"] == pytest.approx(0.2, abs=0.003)


@pytest.mark.parametrize("policy", ["change-aware", "bayes-change"])
@pytest.mark.parametrize("persistence", [0, 0.5])
def test_a_change_of_arrival_rates_is_detected_on_request(sortie, policy, persistence):
    world = f"success = [0.5, 0.5, 0.5], arrival = [8, 1, 1], persistence = {persistence}"
    world += ", change = [{ at_time = 400, arrival = [1, 1, 8] }]"
    policies = f'{policy} = {{}}, watching = {{ type = "{policy}", watch_arrivals = true }}'
    sortie.run(scenario("time_budget = 800, search_cost = 1, sample_cost = 0", world, policies))
    detected = means(sortie, "detected")
    assert detected["watching"] > 0.95 and detected[policy] < 0.1
    assert means(sortie, "false_alarms")["watching"] < 0.1


@pytest.mark.parametrize("classes", [2, 6, 20])
def test_budget_aware_beats_foraging_with_any_number_of_classes(sortie, classes):
    world = f"success = {[(k + 0.5) / classes for k in range(classes)]}"
    text = scenario("time_budget = 100", world, "foraging = {}, budget-aware = {}", trials=300)
    costs = [0.1, 0.5, 1, 2, 4, 6, 8, 10]
    sortie.run(text + f"sweep.mission = {{ search_cost = {costs}, sample_cost = {costs} }}")
    errors = means(sortie, "hoeffding_error")
    assert errors["budget-aware"] < errors["foraging"]


@pytest.mark.parametrize(
    "rates",
    [
        [[0.2, 0.5, 0.8], [0.7, 0.5, 0.3]],
        [[0.9, 0.1, 0.5, 0.02], [0.1, 0.1, 0.5, 0.02], [0.1, 0.8, 0.5, 0.4]],
    ],
)
def test_bayes_change_beats_change_aware_on_other_changes(sortie, rates):
    changes = [f"{{ at_time = {400 * i}, success = {r} }}" for i, r in enumerate(rates)][1:]
    mission = f"time_budget = {400 * len(rates)}, search_cost = 1, sample_cost = 0.1"
    world = f"success = {rates[0]}, change = [{', '.join(changes)}]"
    sortie.run(scenario(mission, world, "change-aware = {}, bayes-change = {}", trials=500))
    for metric in ["kl_error", "detection_delay"]:
        mean = means(sortie, metric)
        assert mean["bayes-change"] < mean["change-aware"]


@pytest.mark.parametrize("survey", ["jura_points.csv", "meuse_points.csv"])
def test_every_policy_runs_on_a_real_survey(sortie, data_dir, survey):
    printed = sortie.run(f"""
        mission = {{ time_budget = 200, search_cost = 1, sample_cost = 2 }}
        environment = {{ type = "survey", file = '{data_dir}/surveys/{survey}', order = "shuffle" }}
        policies = {{ {", ".join(f"{name} = {{}}" for name in POLICIES)} }}
    """).stdout
    assert all(name in printed for name in [*POLICIES, "kl_error"])
    assert sortie.frame().kl_error.between(0, 10).all()


@pytest.mark.parametrize("rates", ["many_classes", [0.5], [0.2, 0.8], [0.01, 0.5, 0.5, 0.99]])
def test_bayes_change_keeps_calm_among_hundreds_of_classes(sortie, rates):
    many = sortie.root / "tests/verdicts/inputs/many_classes.toml"
    others = () if rates == "many_classes" else ("--set", f"environment.success={rates * 150}")
    sortie("run", many, "--out", "out", "--no-report", *others)
    assert means(sortie, "false_alarms")["bayes-change"] < 0.1
    errors = means(sortie, "kl_error")
    assert errors["bayes-change"] < 1.03 * errors["foraging"]


def test_bayes_change_still_sees_a_change_among_a_hundred_classes(sortie):
    world = (
        f"success = {[0.2, 0.7] * 50}, change = [{{ at_time = 2000, success = {[0.7, 0.2] * 50} }}]"
    )
    mission = "time_budget = 2300, search_cost = 1, sample_cost = 1"
    sortie.run(scenario(mission, world, "bayes-change = {}", trials=50))
    assert means(sortie, "detected")["bayes-change"] > 0.95


def test_the_store_does_not_keep_every_class_at_every_alarm(sortie):
    jumpy = "bayes-change = { hazard = 0.1, threshold = 0.001 }"
    mission = "time_budget = 4000, search_cost = 1, sample_cost = 1"
    sortie.run(scenario(mission, f"success = {[0.5] * 1000}", jumpy, trials=1))
    assert means(sortie, "alarms")["bayes-change"] > 500
    assert (sortie.folder / "out/results.sqlite").stat().st_size < 1e6
    alarms = [event for event in sortie.trace("out", "bayes-change") if event["event"] == "alarm"]
    assert len(alarms[-1]["estimates"]) > 500
