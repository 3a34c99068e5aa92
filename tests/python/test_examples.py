"""The examples that are Python programs."""

import io
import re

import pandas as pd
import pytest


def test_the_trained_agent_beats_random(cli, python):
    pytest.importorskip("gymnasium")
    printed = python(cli.root / "scenarios/examples/train_an_agent.py").stdout
    assert re.search(r"trained .* better", printed)


def test_the_tuned_policy_beats_its_default_on_fresh_trials(cli, python):
    assert re.search(
        r"tuned .* better", python(cli.root / "scenarios/examples/tune_a_policy.py").stdout
    )


@pytest.fixture
def catnipp(cli, python):
    """Its missions, from another process, since its metric joins every expedition."""
    script = (
        "import catnipp, sortie; print(sortie.run(catnipp.STUDY, keep=False).missions.to_csv())"
    )
    cli.write("catnipp.py", (cli.root / "scenarios/benchmarks/catnipp.py").read_text())
    missions = pd.read_csv(io.StringIO(python("-c", script).stdout))
    return missions.assign(budget=missions["case"].str[7:].astype(int))


def test_the_planner_beats_catnipp_and_nears_the_optimised_path(catnipp):
    assert (catnipp.distance < catnipp.budget).all()
    means = catnipp.query("policy == 'tour-planner'").groupby("budget")["trace"].mean()
    assert (means < [22.07, 7.81, 4.02, 2.65]).all()
    assert (means / [7.40, 4.13, 2.80, 2.09] < 1.05).all()


def test_the_lawnmower_has_its_reference_scores(data_dir, catnipp):
    expected = pd.read_csv(data_dir / "catnipp/lawnmower_expected.csv").sort_values(
        ["budget", "instance"]
    )
    found = catnipp.query("policy == 'lawnmower'").sort_values(["budget", "trial"])
    assert list(found["trace"]) == pytest.approx(list(expected["trace"]), rel=0.01)
