"""Metrics written in Python, and the records of a mission that they score.

Times are in seconds. Arrays are read-only, and may be kept.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from sortie import _core
from sortie._failures import InputError
from sortie._registry import Registration, check_name, registered
from sortie._values import array

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from sortie._policies import Array

Measure = TypeVar("Measure", bound=Callable[[Any], Any])


class TransectRecord(NamedTuple):
    """The first four arrays have an entry for each true class, met or not."""

    samples: int
    encounters: int
    time_used: float
    scored_at: float  # The deadline or checkpoint.
    truth: Array  # The success rates.
    estimates: Array
    samples_taken: NDArray[np.int64]
    samples_since_change: NDArray[np.int64]
    alarms: Array  # Their times.
    false_alarms: int
    first_change: float | None


class RasterRecord(NamedTuple):
    channels: list[str]
    counts: Array  # (points, channels): the truth.
    positions: Array | None  # (points, 2)
    quick_scan: Array  # (points, channels)
    picks: NDArray[np.int64]  # The points sampled, in order.
    readings: Array  # (picks, channels)
    times: Array  # When each long dwell ended.
    time_used: float


class ExpeditionRecord(NamedTuple):
    scored_at: float  # The deadline or checkpoint.
    time_used: float
    distance: float  # In metres, of all rovers.
    # With the fields rover, time, x, y, site, rock (or -1), instrument, layer, value and delivered.
    readings: np.recarray[Any, Any]
    sites: Array  # (sites, 2)
    shape: tuple[int, int] | None  # (rows, columns) of a grid, whose sites go row by row.
    layers: dict[str, Array]  # The truth at each site, hidden or not.
    elevation: Array | None
    rock_kinds: NDArray[np.int64]  # The truth.
    science_value: float


def _transect_record(facts: tuple[Any, ...]) -> TransectRecord:
    arrays = map(array, facts[4:9], ["f8", "f8", "i8", "i8", "f8"])
    return TransectRecord._make((*facts[:4], *arrays, *facts[9:]))


def _raster_record(facts: tuple[Any, ...]) -> RasterRecord:
    channels, counts, positions, quick_scan, picks, readings, times, time_used = facts
    counts, quick_scan, readings = (
        array(each).reshape(-1, len(channels)) for each in (counts, quick_scan, readings)
    )
    places = array(positions).reshape(-1, 2) if positions else None
    return RasterRecord(
        channels, counts, places, quick_scan, array(picks, "i8"), readings, array(times), time_used
    )


_READING = list(
    zip(
        "rover time x y site rock instrument layer value delivered".split(),
        "qdddqqOOd?",
        strict=True,
    )
)


def _expedition_record(facts: tuple[Any, ...]) -> ExpeditionRecord:
    import numpy as np

    scored_at, time_used, distance, rows, sites, shape, layers, elevation, kinds, value = facts
    return ExpeditionRecord(
        scored_at,
        time_used,
        distance,
        np.array(rows, _READING).view(np.recarray),
        array(sites).reshape(-1, 2),
        shape,
        {name: array(values) for name, values in layers.items()},
        array(elevation) if elevation else None,
        array(kinds, "i8"),
        value,
    )


_RECORDS: dict[str, Callable[[tuple[Any, ...]], object]] = {
    "transect": _transect_record,
    "raster": _raster_record,
    "expedition": _expedition_record,
}


def metric(
    name: str, *, world: str = "", better: str | None = None, unit: str = ""
) -> Callable[[Measure], Measure]:
    """Registers a function of a mission's record as a column of every study of that world.

    `world` is "transect", "raster" or "expedition". `better` is "lower" or "higher", without which
    the metric ranks nothing. The function returns a number, or None where there is none.
    """
    check_name("metric", name)
    if world not in _RECORDS:
        raise InputError(f'world: found {world!r}, expected "transect", "raster" or "expedition"')
    if better not in ("lower", "higher", None):
        raise InputError(f'better: found {better!r}, expected "lower", "higher" or None')

    def register(function: Measure) -> Measure:
        def measure(facts: tuple[Any, ...]) -> float:
            value = function(_RECORDS[world](facts))
            if getattr(value, "shape", None) == ():
                value = value.item()
            if value is not None and not (isinstance(value, Real) and not math.isinf(value)):
                raise InputError(
                    f"the metric `{name}` returned {value!r:.80}, expected a finite number or None"
                )
            return math.nan if value is None else float(value)

        added = Registration("metric", name, function)
        facts = world, name, added.summary, str(unit), better or ""
        added.enter(world, lambda: _core.register_metric(*facts, measure, added.fingerprint))
        return function

    return register


def remove_metric(name: str) -> None:
    """Leaves a Python metric out of later studies."""
    keys = [key for key in registered if (key[0], key[2]) == ("metric", name)]
    if not keys:
        raise InputError(f"no Python metric is called `{name}`")
    for key in keys:
        _core.remove_metric(*key[1:])
        del registered[key]
