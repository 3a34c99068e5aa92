"""Times `sortie check` on each kind of data file, small and ten times larger, against NumPy.

With SORTIE_DATA_DIR set, it also times the real micro-XRF map in that folder.
"""

import json
import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tests.benchmarks.timing import cost_of, cpu_seconds, in_turns, print_table, sortie

ELEMENTS = ["Mg", "Al", "Si", "S", "Cl", "Ca", "Ti", "Mn", "Fe"]
RASTER = """
[mission]
mode = "pool"
sample_budget = 20
quick_dwell = 1
long_dwell = 20
[policies.random]
[environment]
type = "raster"
"""
SURVEY = """
[mission]
search_cost = 1
sample_cost = 1
[policies.always]
[environment]
type = "survey"
"""

# Writes this many points at the path, and returns NumPy's way to read them.
Writer = Callable[[Path, int], Callable[[], Any]]


def counts(*shape: int) -> Any:
    random = np.random.default_rng(shape)
    return random.poisson(random.lognormal(5, 2, shape))


def load_matrices(folder: Path) -> Any:
    return [np.loadtxt(file, delimiter=",") for file in folder.iterdir()]


def matrices(path: Path, points: int) -> Callable[[], Any]:
    path.mkdir()
    for element in ELEMENTS:
        np.savetxt(path / f"{element}.txt", counts(points // 500, 500), "%d", ",")
    return partial(load_matrices, path)


def point_table(path: Path, points: int) -> Callable[[], Any]:
    header = ",".join(["x", "y", *ELEMENTS])
    places = np.random.default_rng(1).permutation(points)
    values = np.c_[places % 500, places // 500, counts(points, 9) / 10]
    np.savetxt(path, values, "%.1f", ",", header=header, comments="")
    return partial(np.loadtxt, path, delimiter=",", skiprows=1)


def piquant(path: Path, points: int) -> Callable[[], Any]:
    names = [f"{element}_{kind}" for kind in ("%", "int", "err") for element in ELEMENTS]
    with path.open("w") as file:
        print("PIQUANT", ", ".join(["PMC", *names, "filename"]), sep="\n", file=file)
        for row, values in enumerate((counts(2 * points, len(names)) / 10).tolist()):
            print(row // 2, *values, "Normal_" + "AB"[row % 2], sep=", ", file=file)
    return partial(np.loadtxt, path, delimiter=",", skiprows=2, usecols=[0, *range(10, 19)])


def raw_spectra(path: Path, points: int) -> Callable[[], Any]:
    with path.open("w") as file:
        for header in ("PMC,live_time_A,live_time_B", "PMC,x,y,z"):
            rows = np.arange(points)[:, None].repeat(header.count(",") + 1, axis=1)
            np.savetxt(file, rows, "%d", ",", header=header, comments="")
        for detector in "AB":
            header = ",".join(f"{detector}_{number}" for number in range(1, 4097))
            np.savetxt(file, counts(points, 4096) // 50, "%d", ",", header=header, comments="")
    return partial(np.loadtxt, path, delimiter=",", skiprows=2 * points + 3, comments="B")


def survey(path: Path, points: int) -> Callable[[], Any]:
    rows = (f"{x},{y},rock {x % 7},{y % 2}\n" for x, y in counts(points, 2).tolist())
    path.write_text("x,y,class,outcome\n" + "".join(rows))
    return partial(np.loadtxt, path, "U16,i1", delimiter=",", skiprows=1, usecols=[2, 3])


def array(path: Path, points: int) -> Callable[[], Any]:
    with path.open("wb") as file:
        np.save(file, counts(points, 9).astype(float))
    return partial(np.load, path)


WRITERS: dict[str, tuple[Writer, int]] = {
    "text matrices": (matrices, 50_000),
    "point table": (point_table, 50_000),
    "PIQUANT table": (piquant, 5_000),
    "PIXL raw spectra": (raw_spectra, 330),
    "survey": (survey, 100_000),
    "NumPy array": (array, 50_000),
}


def summarise(values: Any) -> object:
    """What `check` says of the values, but for their checksum. The channels come last."""
    if isinstance(values, list):
        return [summarise(image.reshape(-1, 1)) for image in values]
    if values.dtype.names:
        _, classes = np.unique(values["f0"], return_inverse=True)
        return np.bincount(classes), np.bincount(classes, values["f1"])
    points = values.reshape(-1, values.shape[-1])
    return points.min(0), points.max(0), points.mean(0), np.count_nonzero(points.sum(1) > 0)


def time_once(work: Callable[[], object]) -> Callable[[], float]:
    return partial(cpu_seconds, work, 1)


def compare(name: str, data: Path, peer: Callable[[], Any], scratch: Path) -> list[str]:
    """Neither side is charged for starting its program."""
    scenario = scratch / "study.toml"
    opening = SURVEY if name.startswith("survey") else RASTER
    scenario.write_text(f"{opening}file = {json.dumps(str(data))}\n")
    whole, start, *theirs = in_turns(
        time_once(partial(sortie, "check", scenario)),
        time_once(partial(sortie, "--version")),
        time_once(lambda: summarise(peer())),
        time_once(peer),
    )
    ours = whole - start
    return [name, f"{ours * 1000:.0f}", *(f"{each / ours:.2f}×" for each in theirs)]


def rows(scratch: Path) -> Iterator[list[str]]:
    if "SORTIE_DATA_DIR" in os.environ:
        real = Path(os.environ["SORTIE_DATA_DIR"]).resolve() / "rasters/uxrf_nw13_33"
        yield compare("uxrf_nw13_33, 509,600 points", real, partial(load_matrices, real), scratch)
    for name, (write, small) in WRITERS.items():
        for points in (small, 10 * small):
            data = scratch / f"{name} {points}"
            yield compare(f"{name}, {points:,} points", data, write(data, points), scratch)


def cube_row(name: str, driver: str, kind: str, scratch: Path) -> list[str]:
    """GDAL reads the values as Sortie holds them: doubles, point by point."""
    from osgeo import gdal, gdal_array

    shape = (500_000_000 // np.dtype(kind).itemsize // 800_000, 800, 1000)
    values = np.random.default_rng(1).integers(100, 9000, shape, "u2").astype(kind)
    path = str(scratch / "cube.img")
    driver, *options = driver.split()
    gdal.GetDriverByName(driver).CreateCopy(
        path, gdal_array.OpenArray(values), options=options
    ).FlushCache()
    scenario = scratch / "study.toml"
    scenario.write_text(f"{RASTER}file = {json.dumps(path)}\n")

    def as_held() -> Any:
        return gdal.Open(path).ReadAsArray(buf_type=gdal.GDT_Float64, interleave="pixel")

    ours, *theirs = in_turns(
        time_once(partial(sortie, "check", scenario)),
        time_once(lambda: summarise(as_held())),
        time_once(as_held),
        rounds=3,
    )
    memory = cost_of("check", scenario)[1] * 2**20 / (8 * values.size)
    return [name, f"{ours:.2f}", *(f"{each / ours:.2f}×" for each in theirs), f"{memory:.2f}×"]


CUBES = [
    ("GeoTIFF of float32, by pixel", "GTiff INTERLEAVE=PIXEL", "f4"),
    ("GeoTIFF of float64, by band", "GTiff INTERLEAVE=BAND", "f8"),
    ("ENVI of float32, by band", "ENVI INTERLEAVE=BSQ", "f4"),
    ("ENVI of uint16, by line", "ENVI INTERLEAVE=BIL", "u2"),
]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        header = ["file", "`check`, ms", "vs NumPy", "vs its reading alone"]
        print_table(header, rows(Path(scratch)))
        header = [
            "500 MB cube",
            "`check`, s",
            "vs GDAL and NumPy",
            "vs the reading alone",
            "memory",
        ]
        print_table(header, (cube_row(*cube, Path(scratch)) for cube in CUBES))
