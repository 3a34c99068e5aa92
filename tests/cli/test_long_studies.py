"""However a study is stopped or extended, it exports the same bytes."""

import contextlib
import random
import resource
import signal
import sqlite3
import time

import pytest

from tests.cli.long_studies import LONG, STUDY, contents, everything, running, wait_for_rows

EVERY_POLICY = STUDY + "".join(
    f"[policies.{name}]\n"
    for name in "always greedy uniform foraging budget-aware bayes-change".split()
)


def test_threads_and_clocks_change_nothing(sortie):
    sortie.run(EVERY_POLICY, "--threads", 1)
    sortie.run(EVERY_POLICY, "--threads", 2, out="two")
    sortie.run(EVERY_POLICY, "--set", "mission.engine=simgrid", out="simgrid")
    assert everything(sortie) == everything(sortie, "two") == everything(sortie, "simgrid")


def test_a_larger_study_keeps_every_row_and_runs_only_what_is_new(sortie):
    larger = STUDY.replace("[0.01, 1]", "[5, 1, 0.01]").replace("= 30\n", "= 40\n", 1)
    larger = larger.replace("[policies.random]", "[policies.greedy]\n[policies.random]")
    sortie.run(STUDY)
    before = set(sortie.export().splitlines())
    assert f"Ran {40 * 3 * 3 - 30 * 2 * 2} new missions" in sortie.run(larger).stderr
    sortie.run(larger, out="at once")
    assert everything(sortie) == everything(sortie, "at once")
    assert before < set(sortie.export("at once").splitlines())

    sortie.run(STUDY, "--trials", 5)
    assert set(sortie.export().splitlines()) == set(sortie.export("at once").splitlines())


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("time_budget = 60", "time_budget = 61", "mission.time_budget was 60, and is now 61"),
        ("trials", "seed = 2\ntrials", "seed was 1, and is now 2"),
        ("[policies.random]", "[policies.random]\nprobability = 0.2", "--redo random"),
    ],
)
def test_a_changed_study_is_refused_and_nothing_is_touched(sortie, old, new, said):
    sortie.run(STUDY)
    before = contents(sortie.folder / "out")
    assert said in sortie.run(STUDY.replace(old, new), status=2).stderr
    assert contents(sortie.folder / "out") == before


def test_redo_replaces_one_policys_rows(sortie):
    sortie.run(STUDY)
    edited = STUDY.replace("[policies.random]", "[policies.random]\nprobability = 0.2")
    assert "Ran 60 new missions" in sortie.run(edited, "--redo", "random").stderr
    sortie.run(edited, out="fresh")
    assert everything(sortie) == everything(sortie, "fresh")


def test_a_changed_input_file_is_refused(sortie):
    survey = """
        mission = { search_cost = 1, sample_cost = 1 }
        environment = { type = "survey", file = "log.csv" }
        policies.always = {}
    """
    sortie.write("log.csv", "class,outcome\na,1\nb,0\n")
    sortie.run(survey)
    sortie.write("log.csv", "class,outcome\na,1\nb,1\n")
    assert "log.csv has changed" in sortie.run(survey, status=2).stderr


def test_twenty_kills_change_nothing(sortie):
    """Each run has a little more to do, so that kills fall in every stage from start to end."""
    start = time.monotonic()
    sortie.run(STUDY, "--trials", 500, out="unbroken")
    duration = time.monotonic() - start
    moments = random.Random(1)
    for trials in range(100, 2100, 100):
        with running(sortie, STUDY, "--trials", str(trials)):
            time.sleep(moments.uniform(0, duration))
    sortie.run(STUDY, "--trials", 2000)
    sortie.run(STUDY, "--trials", 2000, out="unbroken")
    assert everything(sortie) == everything(sortie, "unbroken")


@pytest.mark.parametrize(
    ("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)]
)
def test_an_interrupted_study_is_partial_and_keeps_its_missions(sortie, stop, status):
    with running(sortie, LONG, "--threads", "1") as process:
        wait_for_rows(sortie, process)
        assert "another run is writing" in sortie.run(LONG, status=2).stderr
        process.send_signal(stop)
        assert process.wait() == status
    assert 0 < len(sortie.rows()) < 36_000
    assert "partial" in sortie("compare", "out").stdout


def test_a_limit_on_file_size_loses_nothing(sortie):
    def cap_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    sortie.run(STUDY)
    before = set(sortie.export().splitlines())
    more = ["run", "study.toml", "--out", "out", "--no-report", "--trials", 2000]
    assert "limit on a file's size" in sortie(*more, status=1, preexec_fn=cap_files).stderr
    assert before <= set(sortie.export().splitlines())
    sortie(*more)
    sortie.run(STUDY, "--trials", 2000, out="unbroken")
    assert everything(sortie) == everything(sortie, "unbroken")


def edit_store(file, sql):
    with contextlib.closing(sqlite3.connect(file, isolation_level=None)) as store:
        store.execute(sql)


DAMAGE = {
    "damaged": lambda file: file.write_bytes(file.read_bytes()[:20_000]),
    "damaged (": lambda file: edit_store(file, "UPDATE blocks SET data = zeroblob(length(data))"),
    "not a Sortie store": lambda file: file.write_bytes(b""),
    "newer Sortie": lambda file: edit_store(file, "PRAGMA user_version = 99"),
}


@pytest.mark.parametrize("said", DAMAGE)
def test_a_damaged_or_newer_store_is_refused_and_left_alone(sortie, said):
    sortie.run(STUDY)
    DAMAGE[said](sortie.folder / "out/results.sqlite")
    before = contents(sortie.folder / "out")
    assert said in sortie.run(STUDY, "--trials", 40, status=2).stderr
    assert said in sortie("export", "out", status=2).stderr
    assert contents(sortie.folder / "out") == before


@pytest.mark.parametrize("persistence", [0, 0.3])
def test_a_sweep_point_meets_the_sites_that_it_would_alone(sortie, persistence):
    """A thread keeps the first sites of each trial from one point to the next."""
    study = STUDY.replace("0.3\n", f"{persistence}\n", 1).replace("[0.01, 1]", "[1, 0.01, 0.3, 5]")
    sortie.run(study, "--threads", 1)
    for cost in (0.01, 0.3, 5):
        sortie.run(study, "--set", f"mission.sample_cost={cost}", out=f"alone {cost}")
        swept = sortie.frame().groupby("mission.sample_cost").get_group(cost)
        assert list(swept.kl_error) == list(sortie.frame(f"alone {cost}").kl_error)
