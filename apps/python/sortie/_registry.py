"""Enters users' Python code in the registry, beside what is built in, and watches it for edits."""

import contextlib
import inspect
import json
import warnings
from collections.abc import Callable, Iterator, MutableMapping, MutableSequence, MutableSet
from typing import Any, TypeVar

from sortie import _core
from sortie._failures import InputError
from sortie._fingerprint import Fingerprint, checksums_of_files
from sortie._options import declared_options
from sortie._policies import Policy

PolicyClass = TypeVar("PolicyClass", bound=type[Policy])

_SHARED = (
    "{}.{} is shared by all missions, and they changed it. Unless it is only a cache or a log, "
    "the results are wrong: create it in __init__."
)


class Registration:
    """A user's class or function, under its name."""

    def __init__(self, kind: str, name: str, subject: Any) -> None:
        self.kind = kind
        self.name = name
        self.subject = subject
        self.module: str = getattr(subject, "__module__", None) or "__main__"
        self.summary = " ".join(inspect.cleandoc(subject.__doc__ or "").split("\n\n")[0].split())
        # The checksums of the code and its files in the study that is running.
        self._in_use: list[str] = []
        self._left_by_last_study: dict[str, str] = {}
        self._shared_at_start: dict[str, str] = {}

    def enter(self, family: str, add: Callable[[], None]) -> None:
        """The same module may register a name again, as a notebook does."""
        earlier = registered.get((self.kind, family, self.name))
        if earlier and earlier.module != self.module:
            raise InputError(f"the name `{self.name}` is taken by the module {earlier.module}")
        add()
        registered[self.kind, family, self.name] = self

    def fingerprint(self) -> str:
        if not self._in_use:
            self._shared_at_start = self._shared()
            found = Fingerprint(self.subject, self.module)
            code = self._left_by_last_study.get(found.code, found.code)
            self._in_use = [code, *checksums_of_files(found.texts, self.module)]
        return "+".join(self._in_use)

    def end_study(self) -> None:
        """Code that fills a cache of its own as it runs has not thereby been edited."""
        if self._in_use:
            code, self._in_use = self._in_use[0], []
            self._left_by_last_study = {Fingerprint(self.subject, self.module).code: code}
            for name, contents in self._shared().items():
                if contents != self._shared_at_start.get(name):
                    warnings.warn(_SHARED.format(self.subject.__name__, name), stacklevel=1)

    def _shared(self) -> dict[str, str]:
        return _shared_containers(self.subject) if isinstance(self.subject, type) else {}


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


registered: dict[tuple[str, str, str], Registration] = {}


def check_name(kind: str, name: object) -> None:
    if not isinstance(name, str) or not name or not name.isprintable():
        raise InputError(f'give the {kind} a name, as in @sortie.{kind}("mine")')


def register_class(
    kind: str,
    name: str,
    source: str,
    cls: Any,
    start: Callable[[Callable[[], Any]], Callable[..., Any]],
) -> None:
    """`start` is called for each setting of the options, and returns what missions are to call.

    It is given a function for a new object, whose options are set and whose __init__ has not run.
    """
    if cls.__abstractmethods__:
        raise InputError(f"{cls.__name__} lacks the method `{min(cls.__abstractmethods__)}`")
    added = Registration(kind, name, cls)
    options = declared_options(cls)

    def configure(resolved: str) -> tuple[str, Callable[..., Any]]:
        given = json.loads(resolved)
        files = checksums_of_files(_texts_in(list(given.values())), added.module)
        values = [(each["name"], _typed(given.get(each["name"]), each)) for each in options]

        def new() -> Any:
            made = cls.__new__(cls)
            for key, value in values:
                setattr(made, key, value.copy() if isinstance(value, list) else value)
            return made

        return "+".join([added.fingerprint(), *files]), start(new)

    added.enter(
        cls._family,
        lambda: _core.register(kind, cls._family, name, added.summary, source, options, configure),
    )


def policy(name: str, *, source: str = "") -> Callable[[PolicyClass], PolicyClass]:
    """Registers a class as the policy type `name`, with its docstring as the summary.

    `source` is a citation. The same module may register a name again, as a notebook does.
    """
    check_name("policy", name)

    def start(new: Callable[[], Any]) -> Callable[..., Policy]:
        def make(*briefing: object) -> Policy:
            made = new()
            made._alarm = []
            made.briefing = made._brief(*briefing)
            made.__init__(made.briefing)
            return made

        return make

    def register(cls: PolicyClass) -> PolicyClass:
        _check_shape(cls)
        register_class("policy", name, source, cls, start)
        return cls

    return register


def _check_shape(cls: Any) -> None:
    if not (isinstance(cls, type) and issubclass(cls, Policy)):
        raise InputError(
            f"{cls!r} must derive from sortie.TransectPolicy, StreamPolicy, PoolPolicy or "
            "RoverPolicy"
        )
    try:
        inspect.signature(cls.__init__).bind("self", "briefing")
    except TypeError:
        raise InputError(f"{cls.__name__}.__init__ must take (self, briefing)") from None


def name_of(cls: type) -> str:
    for each in registered.values():
        if each.subject is cls:
            return each.name
    name = getattr(cls, "__name__", cls)
    raise InputError(f"{name} is not registered: decorate it with @sortie.policy(NAME)")


@contextlib.contextmanager
def one_study() -> Iterator[None]:
    """Within this, each fingerprint is taken once."""
    try:
        yield
    finally:
        for each in registered.values():
            each.end_study()
