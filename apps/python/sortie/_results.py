"""A folder of results, as pandas tables."""

from __future__ import annotations

import contextlib
import html
import json
import os
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sortie import _core
from sortie._failures import InputError
from sortie._values import label, plain

if TYPE_CHECKING:
    import pandas as pd


class Results:
    """Every table is read from the folder when it is asked for."""

    def __init__(self, folder: str | os.PathLike[str], missions_run: int = 0) -> None:
        self.folder = Path(folder).absolute()
        self._name = self.folder.name
        self.missions_run = missions_run  # By the call that returned this.
        _core.catalog(os.fspath(folder))  # Refuses a folder that holds no study.

    def __fspath__(self) -> str:
        return str(self.folder)

    @property
    def scenario(self) -> dict[str, Any]:
        """The scenario of the last run, with every default filled in."""
        catalog = self._catalog()
        return catalog["asked"] or catalog["scenario"]

    @property
    def missions(self) -> pd.DataFrame:
        """A row for each mission."""
        return self.table("missions")

    @property
    def summary(self) -> pd.DataFrame:
        """Each metric's mean and 95% interval, by sweep point and policy."""
        return self.table("summary")

    def table(self, name: str) -> pd.DataFrame:
        """Any table of `sortie export`, such as "checkpoints", "alarms" or "picks"."""
        with self._opened() as folder:
            return _frame(_core.table(folder, name))

    def compare(
        self,
        by: str = "",
        baseline: object = None,
        metric: str = "",
        where: Mapping[str, object] | None = None,
        select: str = "",
    ) -> pd.DataFrame:
        """The table of `sortie compare`, with its sentences and caveats in `attrs["conclusions"]`.

        `where` gives keys a value, or a list of values, to keep.
        """
        import pandas as pd

        question = self._question(by, baseline, metric, where, select)
        with self._opened() as folder:
            columns, wordings = _core.comparisons(folder, *question)
        frame = _frame(columns)
        by = frame.columns[0]
        for name in ["selected"] if by in ("policy", "case") else ["selected", by, "baseline"]:
            with contextlib.suppress(ValueError):  # Swept numbers come as their labels.
                frame[name] = pd.to_numeric(frame[name])
        frame.attrs["conclusions"] = [line for wording in wordings for line in wording[2]]
        return frame

    def report(
        self,
        by: str = "",
        baseline: object = None,
        metric: str = "",
        where: Mapping[str, object] | None = None,
        select: str = "",
    ) -> Path:
        """Writes the report and its figures, and returns the path of report.html.

        It opens with what `compare` says to the same arguments.
        """
        for warning in _core.report(
            os.fspath(self), *self._question(by, baseline, metric, where, select)
        ):
            warnings.warn(warning, stacklevel=2)
        return self.folder / "report.html"

    def _question(
        self,
        by: str,
        baseline: object,
        metric: str,
        where: Mapping[str, object] | None,
        select: str,
    ) -> tuple[str, str, str, list[str], str]:
        sweep = self.scenario.get("sweep", {}) if where else {}
        filters = [
            f"{key}={label(value)}"
            for key, kept in (where or {}).items()
            for value in _values_kept(key, plain(kept, key), sweep.get(key, []))
        ]
        return metric, by, label(baseline), filters, select

    @contextlib.contextmanager
    def _opened(self) -> Iterator[str]:
        yield str(self.folder)

    def _catalog(self) -> dict[str, Any]:
        with self._opened() as folder:
            return json.loads(_core.catalog(folder))

    def _verdicts(self) -> list[tuple[str, list[list[str]], list[str], str]]:
        with self._opened() as folder:
            return _core.comparisons(folder, "", "", "", [], "")[1]

    def __repr__(self) -> str:
        texts = [text for *_, text in self._verdicts()]
        return "\n".join(self._catalog()["notes"] + texts).rstrip()

    def _repr_html_(self) -> str:
        parts = [_element("h4", self.scenario.get("title") or self._name)]
        parts += [_element("p", note) for note in self._catalog()["notes"]]
        for heading, (header, *rows), conclusions, _ in self._verdicts():
            shown = [i for i in range(len(header)) if any(row[i] for row in rows)]
            lines = ["".join(_element("th", header[i]) for i in shown)]
            lines += ["".join(_element("td", row[i]) for i in shown) for row in rows]
            body = "".join(f"<tr>{line}</tr>" for line in lines)
            parts += [_element("p", heading), f"<table>{body}</table>"]
            parts += [_element("p", line) for line in conclusions]
        return "\n".join(parts)


class UnkeptResults(Results):
    """Results with no folder. The store is in memory, and on disk only while it is read."""

    def __init__(self, results: Results) -> None:
        self._name = "Results"
        self.missions_run = results.missions_run
        self._files = {path.name: path.read_bytes() for path in results.folder.glob("*.sqlite*")}

    @property
    def folder(self) -> Path:  # type: ignore[override]
        raise InputError(
            "these results have no folder, for a report or a trace: leave out keep=False"
        )

    @contextlib.contextmanager
    def _opened(self) -> Iterator[str]:
        with tempfile.TemporaryDirectory(prefix="sortie-") as scratch:
            for name, content in self._files.items():
                Path(scratch, name).write_bytes(content)
            yield scratch


def load(folder: str | os.PathLike[str]) -> Results:
    """The results in a folder, whether Python or the command line ran them."""
    return Results(folder)


def _values_kept(key: str, kept: object, swept: list[object]) -> list[object]:
    """A list is several values, unless the key is swept over lists and this is one of them."""
    if not isinstance(kept, list) or kept in swept:
        return [kept]
    if not kept:
        raise InputError(f"where: {key}: found an empty list, expected the values to keep")
    return kept


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{html.escape(text)}</{tag}>"


def _frame(columns: list[tuple[str, bytearray, bytearray, list[str]]]) -> pd.DataFrame:
    import pandas as pd

    arrays = {}
    while columns:  # Each is let go once converted, since a table can fill much of the memory.
        name, values, text_flags, labels = columns.pop(0)
        arrays[name] = _column(values, text_flags, labels)
    return pd.DataFrame(arrays, copy=False)


def _column(values: bytearray, text_flags: bytearray, labels: list[str]) -> Any:
    """Whole numbers become integers, as they would in reading the exported CSV."""
    import numpy as np

    numbers = np.frombuffer(values)
    if not len(numbers):
        return numbers.astype(object)
    if labels:
        is_text = np.frombuffer(text_flags, bool)
        texts = np.array(labels, object)[numbers[is_text].astype(int)]
        if is_text.all():
            return texts
        mixed = numbers.astype(object)
        mixed[is_text] = texts
        return mixed
    is_whole = (np.abs(numbers) < 2**53).all() and (numbers == np.rint(numbers)).all()
    return numbers.astype(np.int64) if is_whole else numbers
