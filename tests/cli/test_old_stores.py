"""Stored results open, whole, in every later release."""

import contextlib
import sqlite3
from pathlib import Path

import pytest

STORES = sorted((Path(__file__).parent.parent / "reference/stores").iterdir())


def restore(sortie, reference):
    with contextlib.closing(sqlite3.connect(sortie.write("out/results.sqlite", b""))) as store:
        store.executescript((reference / "store.sql").read_text())


@pytest.mark.parametrize("reference", STORES, ids=lambda folder: folder.name)
def test_a_store_of_each_format_exports_and_reports(sortie, reference):
    restore(sortie, reference)
    tables = {file.stem: file.read_text() for file in reference.glob("*.csv")}
    assert "missions" in tables
    assert {name: sortie.export("out", "--table", name) for name in tables} == tables
    sortie("report", "out")
    assert "<svg" in (sortie.folder / "out/report.html").read_text()


def test_an_old_store_takes_the_present_format_only_when_it_is_written_to(sortie):
    def format_of(out):
        with contextlib.closing(sqlite3.connect(sortie.folder / out / "results.sqlite")) as store:
            return store.execute("PRAGMA user_version").fetchone()[0]

    restore(sortie, STORES[0].with_name("format_1_transect"))
    sortie("compare", "out")
    assert format_of("out") == 1
    more = ["--no-report", "--trials", 40]
    sortie("run", "out", "--out", "new", *more)
    sortie("run", "out", *more, "--redo", "uniform", "--redo", "wary")
    assert format_of("out") == format_of("new") == 2
    assert sortie.export("out") == sortie.export("new")
