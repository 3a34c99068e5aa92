"""Fixtures for tests of the Python package, whose name the command line's fixture also has."""

import os
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def cli(sortie, monkeypatch):
    """The command line. Every test works in its scratch folder."""
    monkeypatch.chdir(sortie.folder)
    monkeypatch.setenv("PYTHONPATH", str(sortie.program.parent / "python"), prepend=os.pathsep)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    return sortie


@pytest.fixture
def python():
    """Runs another interpreter."""

    def call(*arguments, status=0):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
        assert done.returncode == status, done.stderr
        return done

    return call


@pytest.fixture
def transect():
    """A small study, given its policies."""
    return lambda policies: {
        "trials": 4,
        "mission": {"time_budget": 30, "search_cost": 1, "sample_cost": 2},
        "environment": {"type": "patchy", "arrival": [3, 2, 1], "success": [0.1, 0.5, 0.9]},
        "policies": policies,
    }


@pytest.fixture
def raster():
    """A small study, given its mode, its policies and perhaps its data."""
    return lambda mode, policies, file=None: {
        "trials": 2,
        "mission": {"mode": mode, "sample_budget": 4, "quick_dwell": 1, "long_dwell": 20},
        "environment": {"type": "minerals", "width": 8, "height": 6, "channels": 5}
        if file is None
        else {"type": "raster", "file": file},
        "policies": policies,
    }
