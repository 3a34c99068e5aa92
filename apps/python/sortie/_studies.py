"""Runs studies, traces missions and tests policies, as the commands of the same names do."""

from __future__ import annotations

import contextlib
import json
import os
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from sortie import _core
from sortie._arrays import SavedInputs
from sortie._failures import ConformanceError, InputError
from sortie._plug_ins import load_plugin, refuse_rebuilt_libraries
from sortie._registry import name_of, one_study
from sortie._results import Results, UnkeptResults
from sortie._values import assignments, one_or_many, plain, trial_number

if TYPE_CHECKING:
    import pandas as pd

File: TypeAlias = str | os.PathLike[str]


def run(
    scenario: File | Mapping[str, Any],
    out: File | None = None,
    *,
    trials: int | None = None,
    seed: int | None = None,
    set: Mapping[str, object] | None = None,
    threads: int | None = None,
    shard: str = "",
    redo: str | Iterable[str] = (),
    plugins: File | Iterable[File] = (),
    report: bool = False,
    keep: bool = True,
) -> Results:
    """Runs the missions that `out` lacks. The keywords are the flags of `sortie run`.

    `scenario` is a TOML file, a folder of results, an example's name, or a dict shaped like the
    TOML, in which a `file` may be a NumPy array or a data frame. By default `out` is results/NAME
    for a file, and a new folder in results/ for a dict. With `keep=False` the results are held in
    memory, and nothing is left on disk.
    """
    if not keep:
        if out is not None or report or shard or redo:
            raise InputError(
                "keep=False leaves no folder, so it takes no out, report, shard or redo"
            )
        with tempfile.TemporaryDirectory(prefix="sortie-") as scratch:
            return UnkeptResults(
                run(
                    scenario,
                    scratch,
                    trials=trials,
                    seed=seed,
                    set=set,
                    threads=threads,
                    plugins=plugins,
                )
            )
    if threads is not None and not 1 <= threads <= 4096:
        raise InputError(f"threads: found {threads}, expected a whole number from 1 to 4096")
    for file in one_or_many(plugins):
        load_plugin(file)
    refuse_rebuilt_libraries()
    _check_kind(scenario)
    folder = _default_folder(scenario) if out is None else Path(out)
    inputs = SavedInputs(folder)
    try:
        flags = {"trials": trials, "seed": seed}
        given = {key: value for key, value in flags.items() if value is not None}
        study = _read(scenario, {**given, **(set or {})}, inputs)
        is_rerun = (
            not isinstance(scenario, Mapping) and Path(scenario).resolve() == folder.resolve()
        )
        with one_study():
            redone = list(one_or_many(redo))
            outcome = _core.run(study, str(folder), threads or 0, shard, redone, is_rerun)
    except BaseException:
        inputs.discard_unused()
        raise
    results = Results(*outcome)
    if report:
        results.report()
    return results


def _check_kind(scenario: object) -> None:
    if not isinstance(scenario, Mapping | str | os.PathLike):
        raise InputError(f"scenario: found {scenario!r:.60}, expected a file, a name or a dict")


def _default_folder(scenario: File | Mapping[str, Any]) -> Path:
    if isinstance(scenario, Mapping):
        return Path("results", time.strftime("%Y%m%d-%H%M%S-") + os.urandom(3).hex())
    return Path(scenario) if os.path.isdir(scenario) else Path("results", Path(scenario).stem)


def _read(
    scenario: File | Mapping[str, Any], settings: Mapping[str, object], inputs: SavedInputs
) -> _core.Scenario:
    _check_kind(scenario)
    is_dict = isinstance(scenario, Mapping)
    read = _core.Scenario(plain(scenario, "", inputs.save if is_dict else None))
    inputs.scenario_folder = Path(read.folder())
    for key, value in settings.items():
        read.set(key, plain(value, key, inputs.save))
    return read


@contextlib.contextmanager
def scenario_in_memory(
    scenario: File | Mapping[str, Any], settings: Mapping[str, object] | None
) -> Iterator[_core.Scenario]:
    """For what has no folder of results. Load its data before the context ends."""
    refuse_rebuilt_libraries()
    with tempfile.TemporaryDirectory(prefix="sortie-") as scratch, one_study():
        yield _read(scenario, settings or {}, SavedInputs(Path(scratch)))


def trace(
    source: File, policy: str, trial: int = 0, set: Mapping[str, object] | None = None
) -> pd.DataFrame:
    """Replays one mission of a scenario file or of stored results: a row for each event."""
    import pandas as pd

    refuse_rebuilt_libraries()
    with one_study():
        events = _core.trace(os.fspath(source), policy, trial_number(trial), assignments(set))
    return pd.DataFrame(map(json.loads, events))


def conform(policy: str | type, /, **options: object) -> None:
    """Runs the conformance suite on a policy type, given by name or as its class.

    Raises a ConformanceError that lists the checks, unless the policy passes them all.
    """
    name = policy if isinstance(policy, str) else name_of(policy)
    refuse_rebuilt_libraries()
    with one_study():
        has_passed, findings = _core.conform(name, plain(options, name))
    if not has_passed:
        raise ConformanceError(f"{name} does not conform\n{findings.rstrip()}")
