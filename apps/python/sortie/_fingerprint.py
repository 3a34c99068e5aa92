"""A checksum of all that a user's Python code rests on, which leaves that code as it finds it.

It pickles live objects rather than reading files, since a notebook has no file, and a file may
differ from what was imported. The user's functions, classes and modules go by their contents, an
installed library's by name and version, and data as it would be saved. Comments, line numbers and
code that is never named do not count.
"""

import contextlib
import copyreg
import dis
import hashlib
import importlib
import os
import pickle
import sys
import sysconfig
import types
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath
from typing import Any

_PLAIN = (type(None), bool, int, float, str, bytes, tuple)
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))

# What Python adds to a class or module by itself, and which varies with where the code was run.
_BOOKKEEPING = frozenset(
    "__builtins__ __cached__ __dict__ __doc__ __file__ __firstlineno__ __loader__ __module__ "
    "__name__ __package__ __path__ __slotnames__ __spec__ __warningregistry__ __weakref__ "
    "__annotate__ __annotate_func__ __annotations__ __annotations_cache__ __dataclass_fields__ "
    "_abc_impl".split()
)


class Fingerprint(pickle.Pickler):
    """`code` is the checksum, and `texts` every string that it met."""

    def __init__(self, subject: object, own_module: str) -> None:
        checksum = hashlib.blake2b(digest_size=16)
        super().__init__(types.SimpleNamespace(write=checksum.update), protocol=4)
        self.fast = True  # Equal strings then give equal bytes, whether or not they are shared.
        self.texts: set[str] = set()
        self._own_package = own_module.partition(".")[0]
        self._met: list[Any] = []
        self._numbers: dict[int, int] = {}
        self._library_objects: dict[str, dict[int, str]] = {}
        self.dump(subject)
        for item in self._met:  # It grows meanwhile.
            self.dump((type(item).__name__, *self._parts(item)))
        self.code = checksum.hexdigest()

    def persistent_id(self, item: Any) -> int | None:
        if type(item) is str:
            self.texts.add(item)
        if type(item) in _PLAIN:
            return None
        if id(item) not in self._numbers:
            self._numbers[id(item)] = len(self._met)
            self._met.append(item)
        return self._numbers[id(item)]

    def _parts(self, item: Any) -> Iterable[Any]:
        match item:
            case list() | dict() | types.MappingProxyType() if type(item).__module__ == "builtins":
                return item if isinstance(item, list) else item.items()
            case set() | frozenset():  # Their order differs from process to process.
                return sorted(Fingerprint(member, self._own_package).code for member in item)
            case PurePath():
                return [str(item)]
            case types.CodeType():
                return (
                    item.co_code,
                    item.co_exceptiontable,
                    item.co_consts,
                    item.co_names,
                    item.co_varnames,
                )
            case types.ModuleType():
                return self._library(item.__name__) or _namespace(item)
            case type() if library := self._library(item.__module__):
                return *library, item.__qualname__
            case type():
                return item.__bases__, *_namespace(item)
            case types.FunctionType():
                return self._function_parts(item)
            case property():
                return item.fget, item.fset
            case types.MethodType() | staticmethod() | classmethod():
                return item.__func__, getattr(item, "__self__", None)
        return self._object_parts(item)

    def _library(self, module_name: object) -> tuple[str, ...]:
        """What stands for a module whose code is not followed; empty for the user's own Python."""
        package = str(module_name).partition(".")[0]
        module = sys.modules.get(package)
        places = [getattr(module, "__file__", None), *getattr(module, "__path__", ())]
        place = Path(next(filter(None, places), _STANDARD_LIBRARY))
        is_installed = place.is_relative_to(_STANDARD_LIBRARY) or {
            "site-packages",
            "dist-packages",
        } & set(place.parts)
        if (
            module
            and package not in (self._own_package, "__main__")
            and (is_installed or package == __package__)
        ):
            return str(module_name), str(getattr(module, "__version__", ""))
        return (_checksum_of(file),) if (file := _file_of(module_name)).endswith(".so") else ()

    def _function_parts(self, function: types.FunctionType) -> Iterator[Any]:
        # A library's decorator may hold the user's function in its closure.
        for cell in function.__closure__ or ():
            with contextlib.suppress(ValueError):  # It is empty.
                yield cell.cell_contents
        if library := self._library(function.__globals__.get("__name__")):
            yield *library, function.__qualname__
        else:
            yield function.__code__, function.__defaults__, function.__kwdefaults__, vars(function)
            yield from _names_used(function.__code__, function.__globals__)

    def _object_parts(self, item: Any) -> Iterable[Any]:
        attributes = getattr(item, "__dict__", {})
        if "__wrapped__" in attributes:  # Such as a cached function.
            return [item.__wrapped__]
        home = type(item).__module__
        if home not in self._library_objects:
            members = getattr(sys.modules.get(home), "__dict__", {}) if self._library(home) else {}
            self._library_objects[home] = {id(each): name for name, each in members.items()}
        if name := self._library_objects[home].get(id(item)):  # Such as NumPy's unseeded generator.
            return type(item), name
        try:
            reduce = copyreg.dispatch_table.get(type(item))
            state = reduce(item) if reduce else item.__reduce_ex__(4)
        except Exception:  # It cannot be pickled: a lock, an open file.
            return type(item), attributes
        if isinstance(state, str):  # It is pickled by name.
            return state, *self._library(getattr(item, "__module__", None))
        return [tuple(part) if isinstance(part, Iterator) else part for part in state]


def checksums_of_files(texts: Iterable[str], own_module: str) -> list[str]:
    """Of the files that any of these name, from the working folder or from the module's own."""
    own_folder = os.path.dirname(_file_of(own_module))
    names = sorted(text for text in texts if os.path.splitext(text)[1])
    files = (os.path.join(folder, name) for name in names for folder in ("", own_folder))
    return list(dict.fromkeys(_checksum_of(file) for file in files if os.path.isfile(file)))


def _checksum_of(file: str) -> str:
    with open(file, "rb") as stream:
        return hashlib.file_digest(stream, "blake2b").hexdigest()[:16]


def _file_of(module_name: object) -> str:
    return getattr(sys.modules.get(str(module_name)), "__file__", None) or ""


def _namespace(owner: object) -> list[tuple[str, Any]]:
    return [pair for pair in vars(owner).items() if pair[0] not in _BOOKKEEPING]


def _names_used(code: types.CodeType, scope: dict[str, Any]) -> Iterator[Any]:
    """The values of the globals that the code reads, and the modules that it imports."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for at, step in enumerate(steps):
        if step.opname == "IMPORT_NAME":
            level, names = steps[at - 2].argval, steps[at - 1].argval
            with contextlib.suppress(ImportError):
                yield importlib.__import__(step.argval, scope, {}, names or (), level)
        elif step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            if step.argval in scope and step.argval not in _BOOKKEEPING:
                yield scope[step.argval]
            elif step.argval in ("globals", "eval", "exec"):  # Any name may then be read.
                yield {name: value for name, value in scope.items() if not name.startswith("__")}
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_used(constant, scope)
