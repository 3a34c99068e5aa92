"""The worlds that Python environments draw. Each checks itself, and lays itself out as bytes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from sortie._failures import InputError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from sortie._policies import Array

_MOST_CLASSES = 1000


def _numbers(
    name: str,
    given: Any,
    shape: tuple[int, ...] | None = None,
    low: float = -1e18,
    high: float = 1e18,
    gaps: bool = False,
) -> Array:
    import numpy as np

    try:
        values = np.ma.filled(np.ma.asarray(given, dtype=float), np.nan)
    except (TypeError, ValueError):
        raise InputError(f"{name}: found {given!r:.60}, expected an array of numbers") from None
    if shape is not None and values.shape != shape:
        raise InputError(f"{name}: found the shape {values.shape}, expected {shape}")
    is_bad = ~((values >= low) & (values <= high) | gaps & np.isnan(values))
    if is_bad.any():
        raise InputError(
            f"{name}: found {values[is_bad][0]}, expected numbers from {low:g} to {high:g}"
        )
    return values


def _whole(name: str, given: Any, shape: tuple[int, ...] | None, end: int) -> Array:
    values = _numbers(name, given, shape, 0, end - 1)
    if (values % 1).any():
        raise InputError(f"{name}: found {values[values % 1 > 0][0]}, expected whole numbers")
    return values


def _names(name: str, given: Sequence[str] | None, count: int, prefix: str) -> list[str]:
    names = [f"{prefix}{i + 1}" for i in range(count)] if given is None else list(map(str, given))
    if len(set(names)) != count or len(names) != count:
        raise InputError(f"{name}: found {names!r:.80}, expected {count} different names")
    return names


def _rates(success: ArrayLike | None) -> Array:
    rates = _numbers("success", success, None, 0, 1)
    if rates.ndim != 1 or not 1 <= len(rates) <= _MOST_CLASSES:
        raise InputError(f"success: expected a rate for each of 1 to {_MOST_CLASSES} classes")
    return rates


@dataclass
class Transect:
    """A line of sites. A mission that gets to its end stops there."""

    class_ids: ArrayLike  # Of each site: a place in `success`.
    outcomes: ArrayLike  # Of each site: whether a sample would succeed.
    success: ArrayLike  # The true rate of each class, which estimates are scored against.
    classes: Sequence[str] | None = None

    def _lay_out(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """What all trials must share, and the rest."""
        import numpy as np

        rates = _rates(self.success)
        ids = _whole("class_ids", self.class_ids, None, len(rates))
        if ids.ndim != 1:
            raise InputError(f"class_ids: found the shape {ids.shape}, expected one for each site")
        sites = np.c_[ids, _whole("outcomes", self.outcomes, ids.shape, 2)].astype("u4")
        shared = {"classes": _names("classes", self.classes, len(rates), "class_")}
        summary = f"{len(rates)} classes"
        return shared, {"sites": sites.tobytes(), "success": rates.tobytes(), "summary": summary}


@dataclass
class Raster:
    """The counts that a long dwell would read, or that `file_dwell` seconds would."""

    counts: ArrayLike  # (points, channels) or (rows, columns, channels).
    channels: Sequence[str] | None = None
    positions: ArrayLike | None = None  # (points, 2); else an image's columns and rows.
    file_dwell: float | None = None

    def _lay_out(self) -> tuple[dict[str, Any], dict[str, Any]]:
        import numpy as np

        counts = _numbers("counts", self.counts, low=0)
        if counts.ndim not in (2, 3) or not counts.size:
            raise InputError(
                f"counts: found the shape {counts.shape}, expected (points, channels) or "
                "(rows, columns, channels)"
            )
        points = counts.size // counts.shape[-1]
        is_image = self.positions is None and counts.ndim == 3
        positions = (
            np.indices(counts.shape[:2], float)[::-1].reshape(2, -1).T if is_image else np.zeros(0)
        )
        if self.positions is not None:
            positions = _numbers("positions", self.positions, (points, 2))
        dwell = self.file_dwell
        shared = {
            "points": points,
            "channels": _names("channels", self.channels, counts.shape[-1], "channel_"),
            "position_unit": "pixel" if is_image else "",
            "file_dwell": dwell
            if dwell is None
            else float(_numbers("file_dwell", dwell, (), 1e-6, 9e9)),
        }
        summary = f"{points} points of {counts.shape[-1]} channels"
        return shared, {
            "counts": counts.tobytes(),
            "positions": positions.tobytes(),
            "summary": summary,
        }


@dataclass
class Map:
    """A grid, whose cell in row r and column c lies at origin + (c, r) * cell_size, in metres.

    Arrays have its `shape`, with NaN where a layer has no value. A layer may instead be a function
    of arrays x and y, which instruments read at the rover's exact position.
    """

    shape: tuple[int, int]  # (rows, columns)
    layers: Mapping[str, ArrayLike | Callable[[Array, Array], ArrayLike]] = field(
        default_factory=dict
    )
    cell_size: float = 1.0
    origin: tuple[float, float] = (0.0, 0.0)
    known: Sequence[str] = ()  # The layers that policies may read whole.
    elevation: ArrayLike | None = None
    class_ids: ArrayLike | None = None  # Places in `classes` or `success`.
    classes: Sequence[str] | None = None
    classes_known: bool = False
    outcomes: ArrayLike | None = None  # Whether a sample would succeed.
    success: ArrayLike | None = None  # The true rate of each class; required with `outcomes`.

    def _lay_out(self) -> tuple[dict[str, Any], dict[str, Any]]:
        import numpy as np

        rows, columns = map(int, _whole("shape", self.shape, (2,), 25_000_001))
        if not 2 <= rows * columns <= 25_000_000:
            raise InputError(f"shape: found {self.shape}, expected 2 to 25,000,000 cells")
        shape = rows, columns
        cell = float(_numbers("cell_size", self.cell_size, (), 1e-9, 1e12))
        x, y = _numbers("origin", self.origin, (2,))
        known = {self.known} if isinstance(self.known, str) else set(self.known)
        if stray := known - set(self.layers):
            raise InputError(f"known: there is no layer `{min(stray)}`")
        if taken := {"outcome", "rocks"} & set(self.layers):
            raise InputError(f"layers: a layer cannot be called `{min(taken)}`")
        layers = list(self.layers.items())

        def values_of(place: int, xs: Array, ys: Array) -> Array:
            name, layer = layers[place]
            return (
                _numbers(name, layer(xs, ys), xs.shape, gaps=True)
                if callable(layer)
                else _numbers(name, layer, shape, gaps=True)
            )

        grid = np.meshgrid(x + cell * np.arange(columns), y + cell * np.arange(rows))
        values = [
            values_of(place, *(axis.ravel() for axis in grid)) for place in range(len(layers))
        ]
        heights = (
            np.zeros(0) if self.elevation is None else _numbers("elevation", self.elevation, shape)
        )
        shared, rest = self._lay_out_classes(shape)
        shared |= {
            "grid": (rows, columns, cell, x, y),
            "layers": [(str(name), name in known, callable(layer)) for name, layer in layers],
            "has an elevation": bool(heights.size),
        }
        return shared, rest | {
            "values": [each.tobytes() for each in values],
            "value_at": lambda place, *at: float(values_of(place, *np.array(at)[:, None])[0]),
            "has_gaps": any(np.isnan(each).any() for each in values),
            "elevation": heights.tobytes(),
            "summary": f"{columns} × {rows} cells of {cell:.4g} m",
        }

    def _lay_out_classes(self, shape: tuple[int, int]) -> tuple[dict[str, Any], dict[str, Any]]:
        rest = {"class_ids": b"", "outcomes": b"", "success": b""}
        count = 1 if self.classes is None else min(len(self.classes), _MOST_CLASSES)
        if self.outcomes is not None:
            rates = _rates(self.success)
            count, rest["success"] = len(rates), rates.tobytes()
            rest["outcomes"] = _whole("outcomes", self.outcomes, shape, 2).astype("u1").tobytes()
        if self.class_ids is not None or count != 1:
            rest["class_ids"] = (
                _whole("class_ids", self.class_ids, shape, count).astype("u2").tobytes()
            )
        shared = {
            "classes": _names("classes", self.classes, count, "class_"),
            "classes_known": bool(self.classes_known),
            "has outcomes": self.outcomes is not None,
        }
        return shared, rest
