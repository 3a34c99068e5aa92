"""Environments written in Python."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from sortie._core import RandomStream
from sortie._failures import InputError
from sortie._registry import check_name, register_class
from sortie._worlds import Map, Raster, Transect

if TYPE_CHECKING:
    import numpy as np


class Environment(ABC):
    """One object, with its options set before `__init__(self)` runs, draws every trial."""

    _family: ClassVar[str]
    _world: ClassVar[Any]

    @abstractmethod
    def draw(self, trial: int, random: np.random.Generator, /) -> Transect | Raster | Map:
        """That trial's world, which must follow from the options and these two alone."""


class TransectEnvironment(Environment):
    """`draw` returns a Transect."""

    _family = "transect"
    _world = Transect


class RasterEnvironment(Environment):
    """`draw` returns a Raster."""

    _family = "raster"
    _world = Raster


class MapEnvironment(Environment):
    """`draw` returns a Map, for an expedition."""

    _family = "expedition"
    _world = Map


def _start(new: Callable[[], Any]) -> Callable[[int, RandomStream], dict[str, Any]]:
    made = new()
    made.__init__()
    first: dict[str, Any] = {}

    def draw(trial: int, random: RandomStream) -> dict[str, Any]:
        world = made.draw(trial, random.generator())
        if not isinstance(world, made._world):
            raise InputError(
                f"`draw` returned {world!r:.80}, expected a sortie.{made._world.__name__}"
            )
        shared, rest = world._lay_out()
        if not first:
            first.update(shared, has_gaps=rest.get("has_gaps", False))
        if rest.get("has_gaps") and not first["has_gaps"]:
            raise InputError("a layer may lack values only if one does in trial 0")
        for key, value in shared.items():
            if value != first[key]:
                raise InputError(
                    f"{key}: found {value!r:.80}, but all trials must have trial 0's, "
                    f"{first[key]!r:.80}"
                )
        return shared | rest

    return draw


EnvironmentClass = TypeVar("EnvironmentClass", bound=type[Environment])


def environment(name: str, *, source: str = "") -> Callable[[EnvironmentClass], EnvironmentClass]:
    """Registers a class as the environment type `name`, with its docstring as the summary."""
    check_name("environment", name)

    def register(cls: EnvironmentClass) -> EnvironmentClass:
        if not (isinstance(cls, type) and issubclass(cls, Environment)):
            raise InputError(
                f"{cls!r} must derive from sortie.TransectEnvironment, RasterEnvironment or "
                "MapEnvironment"
            )
        register_class("environment", name, source, cls, _start)
        return cls

    return register
