"""Reads data files as a study does, and shows what Sortie made of them."""

import json
from pathlib import Path

import numpy as np
import pytest

import sortie as package

INPUTS = Path(__file__).parent / "inputs"
SEEN = {}


@package.policy("reads-all")
class ReadsAll(package.PoolPolicy):
    """Samples every point in order. With no `file_dwell`, a reading is the file's counts."""

    def __init__(self, briefing):
        SEEN.update(channels=list(briefing.channels), positions=briefing.positions, counts=[])

    def choose(self, situation):
        return len(SEEN["counts"])

    def learn(self, point, spectrum):
        SEEN["counts"].append(spectrum)


def keys(options):
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in options.items())


class Files:
    def __init__(self, cli):
        self.cli = cli
        self.runs = 0

    def path(self, file):
        own = self.cli.folder / file
        return str(own if own.exists() else INPUTS / file)

    def scenario(self, kind, file, options):
        mission = {
            "raster": 'mission = {mode="pool", sample_budget=2, quick_dwell=1, long_dwell=9}',
            "survey": "mission = { search_cost = 1, sample_cost = 1 }",
            "terrain": "mission = { time_budget = 1e5, sample_cost = 1 }\nrovers.speed = 1",
        }[kind]
        environment = keys({"type": kind, "file": self.path(file), **options})
        return f"trials = 2\n{mission}\n[policies.random]\n[environment]\n{environment}"

    def check(self, file, kind="raster", **options):
        return self.cli(
            "check", self.cli.write("study.toml", self.scenario(kind, file, options))
        ).stdout

    def refusal(self, file, kind="raster", **options):
        return self.cli.refusal(self.scenario(kind, file, options))

    def read(self, file, **options):
        """The channels' names, the counts by point, and the positions."""
        self.runs += 1
        study = {
            "trials": 1,
            "mission": {"mode": "pool", "sample_budget": 10**6, "quick_dwell": 1, "long_dwell": 9},
            "environment": {"type": "raster", "file": self.path(file), **options},
            "policies": {"reads-all": {}},
        }
        package.run(study, self.cli.folder / f"read{self.runs}")
        return SEEN["channels"], np.array(SEEN["counts"]), SEEN["positions"]


@pytest.fixture
def files(sortie):
    return Files(sortie)
