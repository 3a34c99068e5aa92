"""A verdict covers what was asked for and read, and answers the study's question."""

import html
import os
import re
import subprocess
import time

import numpy as np
import pytest

from tests.verdicts.conftest import INPUTS

SWEEP = (INPUTS / "edit_sweep.toml").read_text()
COST = "mission.sample_cost"


def page_of(sortie, out="out"):
    """The report's text, down to where it names its own folder."""
    page = (sortie.folder / out / "report.html").read_text()
    body = page[page.index("<body>") : page.index("<h3>Command")]
    return html.unescape(re.sub(r"(?s)<svg.*?</svg>", "", body))


def headlines(sortie):
    return re.findall(r'class="headline">(.*?)</p>', page_of(sortie))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[0.1, 0.2]", "[5, 10]"),
        ("[0.1, 0.2]", "[0.2]"),
        ("[policies.always]", "[policies.foraging]"),
        ("trials = 200", "trials = 30"),
    ],
)
def test_an_edited_scenario_gets_the_verdict_of_a_fresh_folder(sortie, old, new):
    sortie.run(SWEEP)
    before = set(sortie.export().splitlines())
    edited = SWEEP.replace(old, new)
    fresh = sortie.run(edited, out="fresh").stdout
    assert sortie.run(edited).stdout == fresh == sortie("compare", "out").stdout
    assert before <= set(sortie.export().splitlines())
    assert sortie.export("out", "--table=comparisons") == sortie.export(
        "fresh", "--table=comparisons"
    )
    for out in ("out", "fresh"):
        sortie("report", out)
    assert page_of(sortie) == page_of(sortie, "fresh")
    assert sortie("run", "out", "--no-report").stdout == fresh
    assert sortie("run", "out", "--out", "again", "--no-report").stdout == fresh
    assert sortie.export("again") == sortie.export("fresh")


def test_merged_shards_keep_to_what_they_were_last_asked(sortie):
    edited = SWEEP.replace("[0.1, 0.2]", "[0.2]")
    for scenario in (SWEEP, edited):
        for shard in ("0/2", "1/2"):
            sortie.run(scenario, "--shard", shard, out="parts")
        merged = sortie("merge", "parts", "--out", "out").stdout
    assert merged == sortie.run(edited, out="fresh").stdout
    sortie("report", "out")
    assert "Where the samples went" in page_of(sortie) and len(sortie.rows()) == 800


def test_merged_parts_of_a_sweep_are_judged_together(sortie):
    for cost in (0.1, 0.2):
        sortie.run(SWEEP, "--set", f"{COST}={cost}", out=cost)
    assert sortie("merge", 0.1, 0.2, "--out", "out").stdout == sortie.run(SWEEP, out="all").stdout


def test_the_fleet_example_answers_its_question_and_says_where_that_reverses(sortie):
    printed = sortie("run", "relay_fleet", "--out", "out").stdout
    assert headlines(sortie)[0] in printed
    assert re.fullmatch(
        r"case = .* between second_pass and second_rover the answer reverses along policy\.",
        headlines(sortie)[0],
    )
    assert re.search(
        r"where policy = (foraging|always), and loses to it where policy = unif", printed
    )


def test_a_study_that_varies_one_thing_is_judged_on_it(sortie):
    alone = SWEEP.replace("[policies.uniform]", "").replace("0.2]", "10]")
    assert f"{COST} = 0.1 is best on rmse." in sortie.run(alone).stdout
    assert f"against {COST} = 0.1" in sortie("check", "study.toml").stdout


def test_analysis_by_sets_the_question_and_its_baseline(sortie):
    sortie.run(SWEEP)
    asked = SWEEP + f'[analysis]\nby = "{COST}"\nbaseline = 0.2'
    done = sortie.run(asked)
    assert "Ran 0 new" in done.stderr
    assert done.stdout == sortie("compare", "out", "--by", COST, "--baseline", 0.2).stdout
    assert sortie.compare("--where", f"{COST}=0.1").index.names[1] == "policy"
    assert sortie.trace("out", "uniform")
    sortie.run(asked, "--set", f"{COST}=0.1", out="pinned")
    assert f"Did you mean `{COST}`" in sortie.refusal(
        asked.replace('by = "mission', 'by = "mision')
    )
    assert "always, uniform, 0.1 or 0.2" in sortie.refusal(asked.replace("= 0.2", "= 3"))


def test_only_an_answer_that_reverses_is_said_to(sortie):
    assert "reverses" not in sortie.run(SWEEP).stdout
    printed = sortie.run(SWEEP.replace("0.2]", "5]"), out="wide").stdout
    assert printed.count(f"the answer reverses along {COST}.") == 2
    assert "reverses" not in sortie("compare", "wide", "--where", f"{COST}=5").stdout


@pytest.mark.parametrize(
    "flags",
    [
        ["--by", COST, "--baseline", "5"],
        ["--metric", "kl_error", "--baseline", "uniform"],
        ["--where", f"{COST}=5"],
        ["--where", "policy=uniform", "--by", COST],
        ["--select", COST],
    ],
    ids=" ".join,
)
def test_the_report_takes_the_flags_of_compare(sortie, flags):
    sortie.run(SWEEP.replace("0.2]", "5]"))
    printed = sortie("compare", "out", *flags).stdout
    assert "not drawn" not in sortie("report", "out", *flags).stderr
    assert headlines(sortie) == re.findall(r"\n\n(.* best on .*)", printed) != []
    assert all(line in page_of(sortie) for line in printed.splitlines() if "paired trials" in line)
    drawn = sortie.folder / "out/figures"
    assert bool(list(drawn.glob("answer_*.svg"))) == (COST in flags)
    assert bool(list(drawn.glob("sweep_*.svg"))) == (f"{COST}=5" not in flags)


def test_a_mostly_empty_channel_is_left_out_and_the_verdict_says_so(sortie, study):
    printed = study("sparse").stdout
    sortie("report", "out")
    for text in (printed, page_of(sortie)):
        assert "225 points, 3 channels" in text and re.search("left out .*: Zr", text)
    named = study("sparse", "--set", "environment.channels=['Si', 'Zr']", out="named").stdout
    assert "22 points, 2 channels" in named and "left out 203 points" in named


@pytest.mark.parametrize(
    ("gaps", "said"),
    [
        ([(0, 0), (0, 0), (0, 40)], "60 points, 3 channels"),
        ([(0, 30), (30, 45), (45, 80)], "55 points, 2 channels"),
        ([(0, 80), (0, 80), (0, 82)], "18 points, 3 channels"),
    ],
    ids=["a few points go", "gaps that add up", "a small sample on a large stage"],
)
def test_channels_go_only_where_most_points_would(sortie, gaps, said):
    counts = np.random.default_rng(0).poisson(100, (100, 3))
    for channel, (first, end) in enumerate(gaps):
        counts[first:end, channel] = -1
    np.savetxt(sortie.folder / "sparse.csv", counts, "%d", ",", header="Si,Ca,Fe", comments="")
    sortie.write("study.toml", (INPUTS / "sparse.toml").read_text())
    assert said in sortie("check", "study.toml").stdout


def test_a_map_says_what_it_left_out(sortie):
    sortie.write(
        "map.csv", "x,y,class,outcome,depth\n0,0,a,1,3\n1,0,NA,0,3\n2,0,b,0,3\n3,0,b,1,3\n"
    )
    printed = sortie.run("""
        mission = { time_budget = 9, sample_cost = 1 }
        environment = { type = "terrain", file = "map.csv" }
        rovers.speed = 1
        policies.always = {}
    """).stdout
    for said in ("4 × 1 cells", "1 cell is a hole", "left out 1 row", "not used: depth"):
        assert said in printed


def test_a_worker_refuses_a_file_that_was_replaced_during_the_run(sortie):
    """The first point runs on the lone clock, for long enough, and the worker starts after it."""
    sortie.write("log.csv", "class,outcome\n" + "a,1\nb,0\n" * 20_000)
    sortie.write(
        "study.toml",
        """
        trials = 4000
        mission = { search_cost = 1, sample_cost = 1 }
        environment = { type = "survey", file = "log.csv" }
        policies.always = {}
        sweep."mission.engine" = ["auto", "simgrid"]
        """,
    )
    command = [sortie.program, "run", "study.toml", "--out", "out", "--threads", "1"]
    with subprocess.Popen(command, cwd=sortie.folder, stderr=subprocess.PIPE, text=True) as run:
        try:
            while not (sortie.folder / "out/results.sqlite").exists():
                assert run.poll() is None, run.stderr.read()
                time.sleep(0.002)
            os.replace(sortie.write("new.csv", "class,outcome\na,0\n"), sortie.folder / "log.csv")
            said = run.communicate(timeout=200)[1]
        finally:
            run.kill()
    assert run.returncode == 2 and "log.csv has changed since the run began" in said
    assert set(sortie.frame()["mission.engine"]) == {"auto"}
