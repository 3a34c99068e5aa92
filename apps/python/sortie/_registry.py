"""Enters Python policies in the registry, beside the built-in ones."""

import contextlib
import inspect
import json
import warnings
from collections.abc import Callable, Iterator, MutableMapping, MutableSequence, MutableSet
from typing import Any, TypeVar

from sortie import _core
from sortie._failures import InputError
from sortie._fingerprint import checksums_of_files, fingerprint
from sortie._options import declared_options
from sortie._policies import Policy

PolicyClass = TypeVar("PolicyClass", bound=type[Policy])

_SHARED = (
    "{}.{} is shared by all missions, and they changed it. Unless it is only a cache or a log, "
    "the results are wrong: create it in __init__."
)


class Registration:
    def __init__(self, name: str, cls: type[Policy]) -> None:
        self.name = name
        self.cls = cls
        self.options = declared_options(cls)
        # The checksums of the code and its files in the study that is running.
        self._in_use: list[str] = []
        self._left_by_last_study: dict[str, str] = {}
        self._shared_at_start: dict[str, str] = {}

    def configure(self, resolved: str) -> tuple[str, Callable[..., Policy]]:
        if not self._in_use:
            self._shared_at_start = _shared_containers(self.cls)
            code, texts = fingerprint(self.cls)
            code = self._left_by_last_study.get(code, code)
            self._in_use = [code, *checksums_of_files(texts, self.cls)]
        given = json.loads(resolved)
        files = checksums_of_files(_texts_in(list(given.values())), self.cls)
        values = [(each["name"], _typed(given.get(each["name"]), each)) for each in self.options]
        cls = self.cls

        def make(*briefing: object) -> Policy:
            made = cls.__new__(cls)
            made._alarm = []
            made.briefing = cls._brief(*briefing)
            for name, value in values:
                setattr(made, name, value.copy() if isinstance(value, list) else value)
            cls.__init__(made, made.briefing)
            return made

        return "+".join(self._in_use + files), make

    def end_study(self) -> None:
        """A policy that fills a cache of its own as it runs has not thereby been edited."""
        if self._in_use:
            code, self._in_use = self._in_use[0], []
            self._left_by_last_study = {fingerprint(self.cls).code: code}
            for name, contents in _shared_containers(self.cls).items():
                if contents != self._shared_at_start.get(name):
                    warnings.warn(_SHARED.format(self.cls.__name__, name), stacklevel=1)


def _shared_containers(cls: type) -> dict[str, str]:
    """The contents of each list, dict, set or array in the class body."""
    return {
        name: repr(value)
        for name, value in inspect.getmembers_static(cls)
        if not name.startswith("__")
        and (
            isinstance(value, MutableSequence | MutableMapping | MutableSet)
            or hasattr(value, "__array__")
        )
    }


def _texts_in(value: Any) -> list[str]:
    if isinstance(value, list):
        return [text for item in value for text in _texts_in(item)]
    return [value] if isinstance(value, str) else []


def _typed(value: Any, option: dict[str, Any]) -> Any:
    """A scenario has one kind of number, and Python has two."""
    if isinstance(value, list):
        return [_typed(item, option) for item in value]
    return float(value) if option["type"] == "float" and value is not None else value


_registered: dict[tuple[str, str], Registration] = {}


def policy(name: str, *, source: str = "") -> Callable[[PolicyClass], PolicyClass]:
    """Registers a class as the policy type `name`, with its docstring as the summary.

    `source` is a citation. The same module may register a name again, as a notebook does.
    """
    if not isinstance(name, str) or not name:
        raise InputError('give the policy a name, as in @sortie.policy("mine")')

    def register(cls: PolicyClass) -> PolicyClass:
        _check_shape(cls)
        earlier = _registered.get((cls._family, name))
        if earlier and earlier.cls.__module__ != cls.__module__:
            raise InputError(f"the name `{name}` is taken by the module {earlier.cls.__module__}")
        added = Registration(name, cls)
        summary = " ".join(inspect.cleandoc(cls.__doc__ or "").split("\n\n")[0].split())
        _core.register_policy(cls._family, name, summary, source, added.options, added.configure)
        _registered[cls._family, name] = added
        return cls

    return register


def _check_shape(cls: Any) -> None:
    if not (isinstance(cls, type) and issubclass(cls, Policy)):
        raise InputError(
            f"{cls!r} must derive from sortie.TransectPolicy, StreamPolicy, PoolPolicy or "
            "RoverPolicy"
        )
    if cls.__abstractmethods__:
        raise InputError(f"{cls.__name__} lacks the method `{min(cls.__abstractmethods__)}`")
    try:
        inspect.signature(cls.__init__).bind("self", "briefing")
    except TypeError:
        raise InputError(f"{cls.__name__}.__init__ must take (self, briefing)") from None


def name_of(cls: type) -> str:
    for each in _registered.values():
        if each.cls is cls:
            return each.name
    raise InputError(f"{cls.__name__} is not registered: decorate it with @sortie.policy(NAME)")


@contextlib.contextmanager
def one_study() -> Iterator[None]:
    """Within this, each policy's fingerprint is taken once."""
    try:
        yield
    finally:
        for each in _registered.values():
            each.end_study()
