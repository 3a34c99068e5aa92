"""Readers and writers that share a folder, on disks whose locks are missing or reach one node."""

import contextlib
import random
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.cli.long_studies import LONG, STUDY, everything, running, wait_for_rows

# Long enough for kills to fall in every stage of a run.
MEDIUM = LONG.replace("= 9000\n", "= 40\n", 1).replace("50000", "15000")


@pytest.fixture
def disk(sortie, monkeypatch):
    def behave(mode):
        monkeypatch.setenv("CLUSTER_DISK", mode)
        monkeypatch.setenv("LD_PRELOAD", str(sortie.program.parent / "libcluster_disk.so"))
        monkeypatch.setenv("ASAN_OPTIONS", "verify_asan_link_order=0")

    return behave


@pytest.mark.parametrize("mode", ["no-locks", "local-locks"])
def test_readers_and_ten_kills_change_nothing(sortie, disk, mode):
    start = time.monotonic()
    sortie.run(MEDIUM, out="unbroken")
    duration = time.monotonic() - start
    rows = set(sortie.export("unbroken").splitlines())
    disk(mode)
    sortie.run(MEDIUM, "--trials", 1)
    moments = random.Random(2)
    is_over = False

    def read():
        seen = set()
        while not is_over:
            earlier, seen = seen, set(sortie.export().splitlines())
            assert earlier <= seen <= rows
        return seen

    with ThreadPoolExecutor() as pool:
        reader = pool.submit(read)
        try:
            for trials in range(4, 44, 4):
                with running(sortie, MEDIUM, "--trials", str(trials)):
                    time.sleep(moments.uniform(0, duration / 2))
            sortie.run(MEDIUM)
        finally:
            is_over = True
        assert reader.result()
    assert everything(sortie) == everything(sortie, "unbroken")
    assert {path.name for path in (sortie.folder / "out").glob("[!.]*")} == {
        "results.sqlite",
        "summary.csv",
    }


@pytest.mark.parametrize("mode", ["no-locks", "local-locks"])
def test_a_second_writer_is_refused(sortie, disk, mode):
    disk(mode)
    with running(sortie, LONG, "--threads", "1") as process:
        wait_for_rows(sortie, process)
        assert "another run is writing" in sortie.run(LONG, status=2).stderr
        assert process.poll() is None


def test_a_paused_writer_gives_way_and_spoils_nothing(sortie):
    with running(sortie, LONG, "--threads", "1") as process:
        wait_for_rows(sortie, process)
        process.send_signal(signal.SIGSTOP)
        stored = set(sortie.export().splitlines())
        sortie.run(LONG + "[policies.always]", "--trials", 2)
        taken_over = sortie.export()
        process.send_signal(signal.SIGCONT)
        assert "another run took over" in process.communicate()[1]
        assert process.returncode == 1
    assert sortie.export() == taken_over
    assert stored < set(taken_over.splitlines())


def test_a_slow_reader_keeps_its_view_and_holds_up_no_writer(sortie):
    sortie.run(STUDY, "--trials", 2000)
    before = sortie.export()
    command = [sortie.program, "export", "out"]
    with subprocess.Popen(command, cwd=sortie.folder, stdout=subprocess.PIPE, text=True) as reader:
        header = reader.stdout.readline()
        sortie.run(STUDY, "--trials", 2100, "--redo", "random")
        assert header + reader.stdout.read() == before
    assert len(sortie.rows()) == 2100 * 4


def test_another_sqlite_program_may_look_in_during_a_run(sortie):
    with running(sortie, LONG, "--threads", "1") as process:
        wait_for_rows(sortie, process)
        with contextlib.closing(sqlite3.connect(sortie.folder / "out/results.sqlite")) as store:
            assert store.execute("SELECT count(*) FROM blocks").fetchone()[0] > 0
        seen = set(sortie.export().splitlines())
        process.terminate()
        assert process.wait() == 130
    assert seen <= set(sortie.export().splitlines())
    sortie.run(LONG, "--trials", 1)


@pytest.mark.parametrize(("mode", "said"), [("full", "disk is full"), ("quota", "quota is used")])
def test_a_full_disk_is_named_and_loses_nothing(sortie, disk, mode, said):
    sortie.run(STUDY)
    before = set(sortie.export().splitlines())
    disk(mode)
    assert said in sortie.run(STUDY, "--trials", 2000, status=1).stderr
    assert before <= set(sortie.export().splitlines())
    disk("roomy")
    sortie.run(STUDY, "--trials", 2000)
    sortie.run(STUDY, "--trials", 2000, out="unbroken")
    assert everything(sortie) == everything(sortie, "unbroken")
