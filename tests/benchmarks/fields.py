"""The fields, terrains and scenarios on which rover policies are held against the field peer."""

import csv
import io
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import cast
from unittest import mock

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal

from tests.benchmarks.peers import field_peer, route_peer
from tests.benchmarks.timing import sortie

Array = NDArray[np.float64]
Route = NDArray[np.int64]
SIDE = field_peer.G
FEET = 0.3048
PEER_POLICIES = cast(list[Callable[..., Route]], field_peer.POLICIES)


def data_folder() -> Path | None:
    folder = os.environ.get("SORTIE_DATA_DIR")
    if folder is None:
        print("Skipped: SORTIE_DATA_DIR is not set.\n")
    return Path(folder).resolve() if folder else None


def elevation_of(file: Path, metres: float = 1) -> Array:
    heights = gdal.Open(str(file)).ReadAsArray().astype(float)
    return np.where(heights == -32767, np.nan, heights * metres)


def trimmed(image: Array) -> Array:
    """Without its empty edges. Any gaps within get the least value."""
    gaps = np.isnan(image)
    image = image[gaps.mean(1) < 0.5][:, gaps.mean(0) < 0.5][10:-10, 10:-10]
    return np.nan_to_num(image, nan=float(np.nanmin(image)))


def real_fields(data: Path) -> dict[str, Array]:
    fields = {file.stem: np.load(file).astype(float) for file in sorted(data.glob("fields/*.npy"))}
    red = gdal.Open(str(data / "maps/gale_hirise_rgb_1m.tif")).ReadAsArray()[0].astype(float)
    fields["Gale's elevation"] = elevation_of(data / "maps/gale_dem_1m.tif")
    fields["Gale's red band"] = trimmed(np.where(red == 0, np.nan, red))
    return fields


def windows(fields: dict[str, Array], count: int, seed: int) -> list[Array]:
    return [
        field_peer.window(np.random.default_rng([seed, number, i]), field)[0]
        for number, field in enumerate(fields.values())
        for i in range(count)
    ]


def scenario(budget: float, cost: float, policies: Sequence[str], ground: str = "") -> str:
    """The peer's world: a side of the map in a unit of time, from its first cell."""
    return (
        f"mission.time_budget = {budget}\n"
        f'instruments.probe = {{ reads = "field", cost = {cost}, noise = {field_peer.NOISE} }}\n'
        'environment.type = "terrain"\nenvironment.layers.field.file = "0.npy"\n'
        + (ground or f"rovers.speed = {SIDE}\n")
        + "".join(f"[policies.{name}]\n" for name in policies)
    )


def errors(text: str, truths: Sequence[Array], **files: Array) -> dict[str, Array]:
    """Each policy's `map_rmse` on each of the truths, each with noise of its own."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        text = "trials = 1\n" + text
        for i, truth in enumerate(truths):
            np.save(folder / f"{i}.npy", truth.reshape(SIDE, SIDE))
            text += f'[cases.{i}]\nseed = {i}\n"environment.layers.field.file" = "{i}.npy"\n'
        for stem, array in files.items():
            np.save(folder / f"{stem}.npy", array)
        (folder / "study.toml").write_text(text)
        sortie("run", folder / "study.toml", "--out", folder / "out", "--no-report")
        found: dict[str, list[float]] = {}
        for row in csv.DictReader(io.StringIO(sortie("export", folder / "out"))):
            found.setdefault(row["policy"], []).append(float(row["field_rmse"]))
    return {policy: np.array(values) for policy, values in found.items()}


def peer_errors(routes: Sequence[Route], truths: Sequence[Array]) -> Array:
    noise = np.random.default_rng(0)
    return np.array([field_peer.rmse(*pair, noise) for pair in zip(routes, truths, strict=True)])


class Slopes:
    """A random square of an elevation model, as 60 × 60 cells, most of which can be reached."""

    def __init__(self, elevation: Array, cell_metres: float, random: np.random.Generator) -> None:
        while True:
            side = int(min(elevation.shape) * random.uniform(0.7, 1))
            row, column = (random.integers(size - side + 1) for size in elevation.shape)
            edges = np.linspace(0, side, SIDE + 1)[:, None]
            mean = np.diff(np.clip(edges - np.arange(side), 0, 1), axis=0) * SIDE / side
            square = mean @ elevation[row : row + side, column : column + side] @ mean.T
            self.heights = np.rot90(square, random.integers(4))
            self.cell = side * cell_metres / SIDE
            top = route_peer.MARS_2020[0][1]
            self.speeds = [[most, v / top * SIDE * self.cell] for most, v in route_peer.MARS_2020]
            self.slope = np.degrees(np.arctan(np.hypot(*np.gradient(self.heights, self.cell))))
            if self.slope[0, 0] <= 25 and np.isfinite(self.times_from(0)).mean() > 0.5:
                return

    def times_from(self, cell: int) -> Array:
        start = divmod(cell, SIDE)
        return route_peer.fastest(self.heights, start, (self.cell, self.cell), self.speeds).ravel()

    def all_times(self) -> Array:
        """The peer's search, from every cell at once."""
        with mock.patch.object(route_peer, "dijkstra", wraps=route_peer.dijkstra) as search:
            self.times_from(0)
        return route_peer.dijkstra(search.call_args.args[0])

    def keys(self) -> str:
        return (
            f'environment.elevation = "heights.npy"\nenvironment.cell_size = {self.cell}\n'
            f"rovers = {{ slope_speed = {self.speeds}, start = [[0, 0]] }}\n"
        )

    def lawnmower(self, serpentines: Sequence[Route], budget: float, cost: float) -> Route:
        """The best that fits, with each site moved to the nearest open, or open and fast, cell."""
        times = self.all_times()
        in_reach = np.isfinite(times[0])
        fitting = []
        for allowed in (in_reach, in_reach & (self.slope.ravel() <= 20)):
            cells = np.flatnonzero(allowed)
            apart = field_peer.between(field_peer.LAGS, np.arange(SIDE * SIDE), cells)
            nearest = cells[apart.argmin(1)]
            for route in (nearest[each] for each in serpentines):
                if times[np.r_[0, route[:-1]], route].sum() + cost * len(route) <= budget:
                    fitting.append(route)
        return min(fitting, key=field_peer.mean_variance)


def all_serpentines(budget: float, cost: float) -> list[Route]:
    """Every one that the peer's lawnmower weighs, at budgets from a fifth to the whole."""
    seen: list[Route] = []

    def note(route: Route) -> float:
        seen.append(route)
        return 0

    with mock.patch.object(field_peer, "mean_variance", note):
        for share in np.arange(0.2, 1.001, 0.025):
            field_peer.lawnmower(budget * share, cost)
    return seen
