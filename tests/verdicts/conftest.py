"""Small studies that invite a wrong verdict."""

from pathlib import Path

import pytest

INPUTS = Path(__file__).parent / "inputs"


@pytest.fixture
def study(sortie):
    """Runs one of `inputs/` without a report."""

    def run(name, *flags, out="out"):
        return sortie("run", INPUTS / f"{name}.toml", "--out", out, "--no-report", *flags)

    return run
