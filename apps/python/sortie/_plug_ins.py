"""Loads plug-ins: Python source, or C++ shared libraries."""

import os
import sys
import types
from pathlib import Path

from sortie import _core
from sortie._failures import InputError

_libraries: set[Path] = set()


def load_plugin(file: str | os.PathLike[str]) -> None:
    """Adds what a .py file or a shared library registers. A .py file is run anew each time."""
    path = Path(file).resolve()
    if path.suffix != ".py":
        _core.load_plug_in(os.fspath(file))
        _libraries.add(path)
        return
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    # As for a script, its neighbours can be imported, and no cached bytecode stands in for it.
    if str(path.parent) not in sys.path:
        sys.path.insert(0, str(path.parent))
    is_taken = path.stem in sys.modules and _file_of(sys.modules[path.stem]) != path
    module = types.ModuleType(str(path.with_suffix("")) if is_taken else path.stem)
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(source, path, "exec"), vars(module))


def _file_of(module: types.ModuleType) -> Path:
    return Path(getattr(module, "__file__", None) or "").resolve()


def refuse_rebuilt_libraries() -> None:
    """A process cannot load a library twice, so it would go on with the old code."""
    for path in _libraries:
        if path.exists():
            _core.load_plug_in(str(path))
