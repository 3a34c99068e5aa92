"""The declared options of a Python policy or environment."""

import dataclasses
import inspect
import types
import typing
from collections.abc import Sequence
from typing import Any

from sortie._failures import InputError
from sortie._values import plain


@dataclasses.dataclass(frozen=True)
class Option:
    default: Any
    help: str
    limits: dict[str, Any]


def option(
    default: Any = ...,
    help: str = "",
    *,
    at_least: float | None = None,
    above: float | None = None,
    at_most: float | None = None,
    below: float | None = None,
    one_of: Sequence[str] = (),
) -> Any:
    """Declares a class attribute as an option, which is required if it has no default.

    Its type is that of its annotation, or else of its default: bool, int, float, str, or a list
    of one of these.
    """
    limits = dict(at_least=at_least, above=above, at_most=at_most, below=below, one_of=one_of)
    return Option(default, help, limits)


def declared_options(cls: type) -> list[dict[str, Any]]:
    """The options of a class and its bases, as the registry takes them."""
    found: dict[str, dict[str, Any]] = {}
    for base in reversed(cls.__mro__):
        for name, value in list(vars(base).items()):  # Reading annotations can add to it.
            if isinstance(value, Option):
                found[name] = _declaration(base, name, value)
            elif name in found:  # A subclass gives another default.
                found[name] |= {"default": plain(value, name), "is_required": False}
    return list(found.values())


def _declaration(owner: type, name: str, declared: Option) -> dict[str, Any]:
    kind, is_list = _type_of(owner, name, declared.default)
    if kind not in (bool, int, float, str) or name == "type":
        raise InputError(
            f"{owner.__name__}.{name}: an option is a bool, int, float or str, or a list of one "
            "of these, and is not called `type`. Annotate it, as in `rate: float = option(...)`"
        )
    is_required = declared.default is ...
    fields = {
        "name": name,
        "help": declared.help,
        "type": kind.__name__,
        "is_list": is_list,
        "is_required": is_required,
        "default": None if is_required else declared.default,
    }
    return plain(fields | declared.limits, name)


def _type_of(owner: type, name: str, default: Any) -> tuple[Any, bool]:
    """The type of the option's items, and whether it is a list of them."""
    if name not in inspect.get_annotations(owner):
        is_list = isinstance(default, list | tuple) and len(default) > 0
        return type(default[0] if is_list else default), is_list
    kind = typing.get_type_hints(owner)[name]
    if typing.get_origin(kind) in (typing.Union, types.UnionType):  # float | None
        kind = next(each for each in typing.get_args(kind) if each is not type(None))
    items = typing.get_args(kind)
    return (items[0], True) if items else (kind, False)
