"""Small maps for the tests of rovers that choose their way."""

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter


@pytest.fixture
def save(sortie):
    """Writes an array into the scratch folder, and returns it."""

    def write(name, array):
        np.save(sortie.folder / name, np.asarray(array, float))
        return np.asarray(array, float)

    return write


@pytest.fixture
def hills():
    """Makes a field of mean 0 and standard deviation 1, with detail at two scales."""

    def make(shape=(60, 60), seed=0):
        noise = np.random.default_rng(seed).standard_normal((2, *shape))
        field = gaussian_filter(noise[0], 6) * 6 + gaussian_filter(noise[1], 1.5) * 0.4
        return (field - field.mean()) / field.std()

    return make


@pytest.fixture
def readings(sortie):
    """Runs a scenario into a new folder, and gives its readings; `.missions` has the scores."""

    def run(scenario, *arguments):
        out = f"out{len(list(sortie.folder.glob('out*')))}"
        sortie.run(scenario, *arguments, out=out)
        run.missions = sortie.frame(out)
        return sortie.frame(out, "--table", "readings")

    return run
