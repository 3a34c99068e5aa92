"""Turns what Python users write into the plain values of a scenario."""

import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from sortie import _core
from sortie._failures import InputError


def plain(value: Any, key: str, save: Callable[[Any], str] | None = None) -> Any:
    """`save` takes an array or data frame given for a `file` key, and returns its path."""
    if save and key.split(".")[-1] == "file" and hasattr(value, "shape") and value.shape:
        return save(value)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, Mapping):
        if key in ("policies", "cases"):  # Here None means "no options", and elsewhere "not set".
            value = {name: {} if item is None else item for name, item in value.items()}
        return {
            str(name): plain(item, f"{key}.{name}".lstrip("."), save)
            for name, item in value.items()
            if item is not None
        }
    if isinstance(value, list | tuple | range):
        return [plain(item, key, save) for item in value]
    found = f"a value of type {type(value).__name__}"
    raise InputError(f"{key}: found {found}, expected a number, string, list or dict")


def label(value: object) -> str:
    """A value as the command line takes it; empty for None."""
    return "" if value is None else _core.label(plain(value, "value"))


def assignments(settings: Mapping[str, object] | None) -> list[str]:
    return [f"{key}={label(value)}" for key, value in (settings or {}).items()]


def one_or_many(items: Any) -> Iterable[Any]:
    return [items] if isinstance(items, str | os.PathLike) else items


def array(values: bytes | memoryview, kind: str = "f8") -> Any:
    """A view of what the library hands over."""
    import numpy as np

    return np.frombuffer(values, kind)


def trial_number(trial: object, end: int = 10**9) -> int:
    if not isinstance(trial, numbers.Integral) or not 0 <= int(trial) < end:
        raise InputError(f"trial: found {trial!r}, expected a whole number from 0 to {end - 1}")
    return int(trial)
