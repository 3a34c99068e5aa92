"""A policy at work on real readings."""

from __future__ import annotations

import json
import os
import tempfile
import types
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from sortie import _core
from sortie._failures import InputError
from sortie._registry import name_of
from sortie._studies import File, scenario_in_memory
from sortie._values import plain, trial_number

if TYPE_CHECKING:
    import pandas as pd


class Pick(types.SimpleNamespace):
    """What to measure next. Its fields are the columns of `sortie plan`."""


class Agent:
    """Asks one of a scenario's policies what to measure, as `sortie plan` does.

    `policy` is a name or a registered class, and `scenario` and `set` are as for `sortie.run`.
    `readings` is a file or a data frame of what has been measured so far. `trial` decides the
    policy's random draws.
    """

    def __init__(
        self,
        policy: str | type,
        scenario: File | Mapping[str, Any],
        *,
        readings: File | pd.DataFrame | None = None,
        trial: int = 0,
        set: Mapping[str, object] | None = None,
    ) -> None:
        name = policy if isinstance(policy, str) else name_of(policy)
        with scenario_in_memory(scenario, set) as read:
            self._campaign = _core.Campaign(read, name, trial_number(trial))
        if readings is not None and (left_out := self._tell_all(readings)):
            warnings.warn(left_out, stacklevel=2)

    def _tell_all(self, readings: File | pd.DataFrame) -> str:
        if isinstance(readings, str | os.PathLike):
            return self._campaign.tell_file(os.fspath(readings))
        if not hasattr(readings, "to_csv"):
            raise InputError(f"readings: found {readings!r:.60}, expected a file or a data frame")
        with tempfile.NamedTemporaryFile(prefix="readings-", suffix=".csv") as file:
            readings.to_csv(file.name, index=any(readings.index.names))
            return self._campaign.tell_file(file.name)

    def ask(self, cue: object = None) -> Pick | None:
        """The next pick, or None once the policy or a budget is done.

        On a transect, `cue` is the class of the site at hand, and None also means to pass it.
        """
        fields = json.loads(self._campaign.ask(plain(cue, "cue")))
        return None if fields is None else Pick(**fields)

    def tell(
        self,
        pick: Pick | int | tuple[float, float] | None = None,
        value: object = None,
        /,
        **fields: object,
    ) -> None:
        """Gives the reading of a pick, of a raster's point, or of a position (x, y).

        `value` is a spectrum, what the instrument read, or a dict of them by name. The keywords
        are columns of a file of readings, such as `instrument`, or `x` and `y` where those differ.
        """
        given = plain(vars(pick) if isinstance(pick, Pick) else pick, "pick")
        if isinstance(given, list) and len(given) == 2:
            given = dict(zip("xy", given, strict=True))
        elif not isinstance(given, dict):
            given = {"point": given}
        named = dict(value) if hasattr(value, "keys") else {"value": value}  # type: ignore[call-overload]
        known = {name.casefold() for name in [*self._campaign.fields(), "value"]}
        for name in [*named, *fields]:
            if str(name).casefold() not in known:
                raise InputError(
                    f"a reading has no `{name}`. Allowed: {', '.join(self._campaign.fields()):.400}"
                )
        self._campaign.tell(plain(given | named | fields, "reading"))

    @property
    def is_done(self) -> bool:
        """Whether it has found that there will be no more picks."""
        return self._campaign.is_over()

    @property
    def notes(self) -> list[str]:
        """What it has read and assumed."""
        return self._campaign.notes()
