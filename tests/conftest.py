"""Fixtures for tests that use Sortie as its users do."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path

import pandas
import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("SORTIE_PROGRAM", ROOT / "build/sortie")).resolve()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    """A build without SimGrid skips each test at the point where it asks for it."""
    report = (yield).get_result()
    lacks_simgrid = not (PROGRAM.parent / "sortie-worker").exists()
    if report.failed and lacks_simgrid and "built without SimGrid" in report.longreprtext:
        report.outcome = "skipped"
        report.longrepr = (str(item.path), item.location[1] + 1, "built without SimGrid")


class Sortie:
    """The command line, run in a scratch folder."""

    root = ROOT
    program = PROGRAM

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, **options):
        command = [PROGRAM, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **options)
        assert done.returncode == status, done.stderr
        return done

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def run(self, scenario, *arguments, out="out", status=0):
        """Runs a scenario, given as text, without a report."""
        self.write("study.toml", scenario)
        return self("run", "study.toml", "--out", out, "--no-report", *arguments, status=status)

    def refusal(self, scenario, *arguments):
        """What `run` says of a bad scenario, having written nothing."""
        message = self.run(scenario, *arguments, out="refused", status=2).stderr
        assert not (self.folder / "refused").exists()
        return message

    def export(self, out="out", *arguments):
        return self("export", out, *arguments).stdout

    def rows(self, out="out", *arguments):
        return list(csv.DictReader(io.StringIO(self.export(out, *arguments))))

    def compare(self, *arguments, out="out"):
        """The rows of `compare`, by metric and by what is compared."""
        table = pandas.read_csv(
            io.StringIO(self("compare", out, "--format", "csv", *arguments).stdout),
            dtype={0: str},
        )
        return table.set_index(["metric", table.columns[0]])

    def trace(self, source, policy, *arguments):
        lines = self("trace", source, "--policy", policy, "--format", "jsonl", *arguments).stdout
        return [json.loads(line) for line in lines.splitlines()]

    def frame(self, out="out", *arguments):
        return pandas.read_csv(io.StringIO(self.export(out, *arguments)), dtype={"case": str})


@pytest.fixture
def sortie(tmp_path):
    return Sortie(tmp_path)


@pytest.fixture
def data_dir():
    """The folder of real rasters and surveys."""
    if "SORTIE_DATA_DIR" not in os.environ:
        pytest.skip("SORTIE_DATA_DIR is not set")
    return Path(os.environ["SORTIE_DATA_DIR"]).resolve()
