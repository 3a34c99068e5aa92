"""Rover policies, which choose where to drive, and all that they see and do.

Times are in seconds, and positions in the map's coordinates. Arrays have an entry for each site,
and are read-only.
"""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from sortie._core import Forecast, KnownMap, RandomStream
from sortie._policies import Policy
from sortie._values import array

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from sortie._policies import Array

Position: TypeAlias = tuple[float, float]
_NO_CLASS = 1000


@dataclass(frozen=True, slots=True)
class Drive:
    """To a position, by the fastest way that the router knows."""

    x: float
    y: float


@dataclass(frozen=True, slots=True)
class Measure:
    """At the nearest site, with the instrument of that name or at that place in the list.

    One for rocks works on `rock`, a place in the briefing's list, or else on the nearest that this
    rover has not collected.
    """

    instrument: str | int | Instrument = 0
    rock: int | None = None


@dataclass(frozen=True, slots=True)
class Wait:
    """On Earth, a wait of 0 ends the plan, so that the next can use its readings."""

    seconds: float


@dataclass(frozen=True, slots=True)
class Stop:
    """The rover leaves for the finish, if there is one, and its mission ends."""


class Instrument(NamedTuple):
    name: str
    reads: list[str]
    cost: float
    bytes: int
    uses: float  # Infinite without a limit.
    noise: float
    every: float | None
    power: float
    priority: int
    needs_daylight: bool
    collects: bool
    accuracy: float
    half_distance: float
    range: float


class Rock(NamedTuple):
    x: float
    y: float
    site: int
    prior: list[float]  # The chance of each kind.

    @property
    def position(self) -> Position:
        return self.x, self.y


class Rewards(NamedTuple):
    kinds: list[str]
    values: list[float]  # Of the first sample of each kind.
    repeat_value: float
    finish_value: float
    decay: float  # What comes t seconds into the mission is worth exp(-decay * t) of its value.


class Reading(NamedTuple):
    """One value. An instrument that reads several layers gives a reading of each."""

    rover: int  # From 0.
    time: float
    x: float
    y: float
    site: int
    instrument: str
    layer: str  # Or "outcome" or "collected", whose values are 1 or 0, or "rocks".
    value: float  # For "rocks", the place of the kind reported.
    class_id: int | None
    rock: int | None
    chance_right: float  # Of a look at a rock.


class Pending(NamedTuple):
    """A measurement that has been made or planned, and that Earth has yet to hear of."""

    instrument: str
    site: int
    rock: int | None


class Sighting(NamedTuple):
    """Where another rover was at the last reading of its that this one has heard of."""

    rover: int
    time: float
    x: float
    y: float


class RoverView(NamedTuple):
    """What has no limit is infinite."""

    x: float
    y: float
    site: int  # The nearest.
    class_id: int | None
    time: float
    time_left: float
    free_storage: float
    samples_left: float
    charge: float  # In watt-hours.
    uses_left: dict[str, float]
    others: list[Sighting]
    pending: list[Pending]
    forecast: Forecast

    @property
    def position(self) -> Position:
        return self.x, self.y


class Router:
    """Driving times, which are infinite where there is no way."""

    def __init__(self, known: KnownMap) -> None:
        self._known = known

    def time(self, start: Position, goal: Position) -> float:
        return self._known.time(start, goal)

    def times_from(self, start: Position) -> Array:
        """To each site."""
        return array(self._known.times_from(start))

    def time_to_finish(self, start: Position) -> float:
        """0 without a finish."""
        return self._known.time_to_finish(start)


class RoverBriefing:
    """Arrays are made when they are first asked for, which must be during the mission."""

    rover: int  # From 0.
    starts: list[Position]  # Of all the rovers.
    time_budget: float
    decision_time: float  # What each drive is expected to cost on arrival.
    must_finish: bool
    last_downlink: float  # Data made later will not reach Earth.
    downlink_bytes: float  # This rover's share of the relay.
    random: RandomStream
    reading_delay: float  # How long it usually takes to learn of a reading.

    def __init__(self, known: KnownMap, facts: tuple[Any, ...]) -> None:
        self._known = known
        self.router = Router(known)
        self.instruments = [Instrument(*each) for each in facts[0]]
        self.rover, self.starts, self.time_budget, self.decision_time = facts[1:5]
        self.must_finish, self.last_downlink, self.downlink_bytes, self.random = facts[5:9]
        self.reading_delay = facts[9]
        self.rewards = Rewards._make(facts[10])
        self.shape = known.shape()  # (rows, columns) of a grid, whose sites go row by row.
        self.classes = known.classes()

    @cached_property
    def sites(self) -> Array:
        """(sites, 2): the x and y of each."""
        return array(self._known.positions()).reshape(-1, 2)

    @cached_property
    def layers(self) -> dict[str, Array]:
        """Those that are known, with NaN where a site has no value."""
        return {name: array(values) for name, values in self._known.layers().items()}

    @cached_property
    def elevation(self) -> Array | None:
        """In metres."""
        return array(values) if (values := self._known.elevation()) else None

    @cached_property
    def class_ids(self) -> NDArray[np.int64] | None:
        """Places in `classes`, or -1; None unless the classes are known."""
        if not (values := self._known.class_ids()):
            return None
        ids = array(values, "u2").astype(int)
        ids[ids == _NO_CLASS] = -1
        ids.flags.writeable = False
        return ids

    @cached_property
    def rocks(self) -> list[Rock]:
        return list(map(Rock._make, self._known.rocks()))

    def metres_between(self, one: Position, other: Position) -> float:
        return self._known.metres(one, other)

    def can_measure(self, instrument: str | int | Instrument = 0) -> NDArray[np.bool_]:
        """Whether each site has a value for that instrument to read."""
        return array(self._known.can_measure(self._place_of(instrument)), "?")

    def nearest_site(self, position: Position) -> int:
        return self._known.nearest(position)

    def _place_of(self, instrument: str | int | Instrument) -> int:
        names = [each.name for each in self.instruments]
        wanted = instrument.name if isinstance(instrument, Instrument) else instrument
        if isinstance(wanted, str) and wanted in names:
            return names.index(wanted)
        if isinstance(wanted, Integral) and int(wanted) in range(len(names)):
            return int(wanted)
        raise ValueError(f"there is no instrument {wanted!r}; the rover has {', '.join(names)}")


class RoverPolicy(Policy):
    """Chooses where to drive and what to measure."""

    _family = "rover"
    _brief = RoverBriefing
    briefing: RoverBriefing

    @abstractmethod
    def act(self, view: RoverView, /) -> Drive | Measure | Wait | Stop:
        """The next action. One that would pass the deadline ends this rover's mission."""

    def learn(self, reading: Reading, /) -> None:
        """Takes a reading, which may come late, from another rover, or from the way."""

    def _act(
        self,
        facts: tuple[Any, ...],
        uses: list[float],
        others: list[tuple[Any, ...]],
        pending: list[tuple[Any, ...]],
        forecast: Forecast,
    ) -> tuple[int, float, float]:
        names = (each.name for each in self.briefing.instruments)
        uses_left = dict(zip(names, uses, strict=True))
        heard = list(map(Sighting._make, others)), list(map(Pending._make, pending))
        match self.act(RoverView._make((*facts, uses_left, *heard, forecast))):
            case Drive(x, y):
                return 0, float(x), float(y)
            case Measure(instrument, None):
                return 1, self.briefing._place_of(instrument), -1
            case Measure(instrument, rock):
                count = len(self.briefing.rocks)
                if not isinstance(rock, Integral) or int(rock) not in range(count):
                    raise ValueError(f"there is no rock {rock!r}; the map has {count}, from 0")
                return 1, self.briefing._place_of(instrument), int(rock)
            case Wait(seconds):
                return 2, float(seconds), 0
            case Stop():
                return 3, 0, 0
            case other:
                raise TypeError(f"`act` returned {other!r}, expected Drive, Measure, Wait or Stop")

    def _learn(self, facts: tuple[Any, ...]) -> None:
        self.learn(Reading._make(facts))
