"""Policies for transects and rasters, and what each is told when its mission starts.

Each mission gets a new object, whose options are set before its `__init__(briefing)` runs.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias

from sortie._core import RandomStream, Situation

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Array: TypeAlias = NDArray[np.float64]
    # Sample or pass, and perhaps a score and a threshold that explain it in a trace.
    Decision: TypeAlias = bool | np.bool_ | tuple[Any, float] | tuple[Any, float, float]


class TransectBriefing(NamedTuple):
    """The costs are those expected at the start; each Situation has the current ones."""

    search_cost: float
    sample_cost: float
    random: RandomStream


class RasterBriefing(NamedTuple):
    """The arrays are read-only."""

    channels: list[str]
    points: int
    positions: Array | None  # (points, 2), if the raster has them.
    samples: int  # As many as the budgets allow.
    dwell_ratio: float  # ρ: a quick value is Poisson(ρY) / ρ.
    quick_scan: Array | None  # (points, channels), in pool mode.
    random: RandomStream


def _brief_on_raster(
    channels: list[str],
    points: int,
    positions: bytes,
    samples: int,
    dwell_ratio: float,
    quick_scan: bytes,
    random: RandomStream,
) -> RasterBriefing:
    import numpy as np

    def rows(values: bytes) -> Array | None:
        return np.frombuffer(values).reshape(points, -1) if values else None

    return RasterBriefing(
        channels, points, rows(positions), samples, dwell_ratio, rows(quick_scan), random
    )


class Policy(ABC):  # noqa: B024
    _family: ClassVar[str]
    _brief: ClassVar[Any]
    _alarm: list[list[float]]  # Empty, or the alarm that the mission has yet to collect.

    def __init__(self, briefing: Any) -> None:
        self.briefing = briefing


class _RaisesAlarms(Policy):
    def raise_alarm(self, estimates: Iterable[float] = ()) -> None:
        """Claims that the world has changed, with what was believed of each class until now."""
        self._alarm[:] = [[float(estimate) for estimate in estimates]]


class TransectPolicy(_RaisesAlarms):
    """Sees the class of each site. Classes are numbered from 0 in order of first appearance."""

    _family = "transect"
    _brief = TransectBriefing
    briefing: TransectBriefing

    @abstractmethod
    def decide(self, class_id: int, situation: Situation, /) -> Decision:
        """Whether to sample this site."""

    def learn(self, class_id: int, success: bool, /) -> None:
        """Takes a reading, which may come late, unasked, or for a class never met."""

    def estimate(self, class_id: int, /) -> float | None:
        """The class's success rate. For None, it is scored on (successes + 1) / (samples + 2)."""
        return None


class StreamPolicy(_RaisesAlarms):
    """Sees each point's quick spectrum as the scan passes, with no way back."""

    _family = "stream"
    _brief = staticmethod(_brief_on_raster)
    briefing: RasterBriefing

    @abstractmethod
    def decide(self, point: int, spectrum: Array, situation: Situation, /) -> Decision:
        """Whether to sample this point."""

    def learn(self, point: int, spectrum: Array, /) -> None:
        """Takes a long-dwell reading, which may come late or unasked."""


class PoolPolicy(Policy):
    """Sees the whole quick scan, and picks points to go back to."""

    _family = "pool"
    _brief = staticmethod(_brief_on_raster)
    briefing: RasterBriefing

    @abstractmethod
    def choose(self, situation: Situation, /) -> int | tuple[int, float]:
        """A point whose reading it has not yet learnt, perhaps with a score for the trace."""

    def learn(self, point: int, spectrum: Array, /) -> None:
        """Takes the reading of the point chosen, or of one that somebody else sampled."""
