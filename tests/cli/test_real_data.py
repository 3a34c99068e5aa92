"""The readers on real rasters and surveys, against NumPy's reading of the same files."""

import csv
import json
import re

import numpy as np
import pytest

STUDY = """
trials = 1
[mission]
mode = "pool"
sample_budget = 3
quick_dwell = "1s"
long_dwell = "20s"
[policies.random]
[environment]
type = "raster"
"""


def study(file, **options):
    options = {"file": str(file), **options}
    return STUDY + "".join(f"{key} = {json.dumps(value)}\n" for key, value in options.items())


def assert_reads(sortie, file, channel, counts):
    report = sortie("check", sortie.write("study.toml", study(file))).stdout
    found = re.search(rf"\b{channel}: (\S+) to (\S+) counts, mean (\S+)", report).groups()
    assert f"{counts.size:,} points" in report
    assert [*map(float, found)] == pytest.approx([counts.min(), counts.max(), counts.mean()], 1e-5)


@pytest.mark.parametrize(
    ("matrix", "width"), [("uxrf_nw13_33/Si.TXT", 980), ("qacd_eds/Si K series.csv", 179)]
)
def test_element_maps_are_read_as_saved(sortie, data_dir, matrix, width):
    file = data_dir / "rasters" / matrix
    assert_reads(sortie, file.parent, "Si", np.loadtxt(file, delimiter=",", usecols=range(width)))


def test_a_point_table_is_read_as_saved(sortie, data_dir):
    file = data_dir / "rasters/pixl_castle_geyser.csv"
    assert_reads(sortie, file, "Fe", np.genfromtxt(file, delimiter=",", names=True)["Fe"])


def test_raw_spectra_sum_both_detectors_over_a_window(sortie, data_dir):
    (file,) = data_dir.glob("pixl_products/*RFS*")
    bins = np.loadtxt(file, delimiter=",", skiprows=2 * 226, comments=["A", "B"])
    spectra = bins.reshape(2, 225, 4096).sum(axis=0)
    table = (data_dir / "pixl_products/StandardPseudoIntensities.csv").read_text().splitlines()
    windows = {name.removeprefix("pi"): ends for name, *ends in csv.reader(table)}
    for element in "Mg Al Si S Cl Ca Ti Mn Fe".split():
        first, last = map(int, windows[element])
        assert_reads(sortie, file, element, spectra[:, first : last + 1].sum(axis=1))


def test_piquant_rows_are_summed_by_point(sortie, data_dir):
    file = data_dir / "pixl_products/piquant_quantification.csv"
    pmcs, counts = np.loadtxt(file, delimiter=",", skiprows=2, usecols=[0, 19], unpack=True)
    points = np.unique(pmcs, return_inverse=True)[1]
    assert_reads(sortie, file, "SiO2", np.bincount(points, counts))


def test_weight_percentages_run_only_with_counts_per_unit(sortie, data_dir):
    (file,) = data_dir.glob("pixl_products/*rqc*")
    (positions,) = data_dir.glob("pixl_products/*rxl*")
    assert "counts_per_unit" in sortie.refusal(study(file))
    sortie.run(study(file, counts_per_unit=2000, positions=str(positions)))
    assert sortie.rows()[0]["points"] == "4"


def test_pseudo_intensities_are_refused_with_the_reason(sortie, data_dir):
    (file,) = data_dir.glob("pixl_products/*RPM*")
    assert "not counts" in sortie.refusal(study(file))


def test_the_tutorial_runs_on_gale_crater(sortie, data_dir):
    tutorial = (sortie.root / "docs/tutorial.md").read_text()
    scenario = tutorial.split("# gale.toml\n")[1].split("```")[0]
    scenario = scenario.replace('"gale_', f'"{data_dir}/maps/gale_')
    sortie.run(scenario, "--trials", 2)
    assert (sortie.frame().delivered_map_rmse < 0.8).all()
    lines = [line for line in scenario.splitlines() if not line.startswith("start")]
    window = "--set=environment.random_window=[200, 200]"
    sortie.run("\n".join(lines), window, "--trials", 2, out="windows")
    assert sortie.frame("windows").distance.nunique() == 4


def test_rovers_map_the_cadmium_of_the_jura(sortie, data_dir):
    sortie.run(f"""
        trials = 2
        mission.time_budget = "100h"
        rovers.speed = 1.2
        instruments.auger = {{ reads = "Cd", cost = "8min" }}
        policies.tour-planner = {{}}
        [environment]
        type = "terrain"
        position_unit = "km"
        layers.Cd.file = "{data_dir}/surveys/jura_points.csv"
        """)
    missions = sortie.frame()
    assert (missions.samples == 359).all()
    assert (missions.map_rmse < 0.7).all()
