"""Sortie: which sampling policy brings back the most science?"""

import importlib

from sortie._agent import Agent, Pick
from sortie._core import RandomStream, Situation, lindley_reward
from sortie._core import version as __version__
from sortie._environments import MapEnvironment, RasterEnvironment, TransectEnvironment, environment
from sortie._failures import ConformanceError, InputError, PolicyError
from sortie._metrics import ExpeditionRecord, RasterRecord, TransectRecord, metric, remove_metric
from sortie._options import option
from sortie._plug_ins import load_plugin
from sortie._policies import (
    PoolPolicy,
    RasterBriefing,
    StreamPolicy,
    TransectBriefing,
    TransectPolicy,
)
from sortie._registry import policy
from sortie._results import Results, load
from sortie._rovers import (
    Drive,
    Instrument,
    Measure,
    Reading,
    RoverBriefing,
    RoverPolicy,
    RoverView,
    Stop,
    Wait,
)
from sortie._studies import conform, run, trace
from sortie._worlds import Map, Raster, Transect

__all__ = [
    "Agent",
    "ConformanceError",
    "Drive",
    "ExpeditionRecord",
    "InputError",
    "Instrument",
    "Map",
    "MapEnvironment",
    "Measure",
    "Pick",
    "PolicyError",
    "PoolPolicy",
    "RandomStream",
    "Raster",
    "RasterBriefing",
    "RasterEnvironment",
    "RasterRecord",
    "Reading",
    "Results",
    "RoverBriefing",
    "RoverPolicy",
    "RoverView",
    "Situation",
    "Stop",
    "StreamPolicy",
    "Transect",
    "TransectBriefing",
    "TransectEnvironment",
    "TransectPolicy",
    "TransectRecord",
    "Wait",
    "__version__",
    "conform",
    "environment",
    "lindley_reward",
    "load",
    "load_plugin",
    "metric",
    "option",
    "policy",
    "remove_metric",
    "run",
    "trace",
]


def __getattr__(name: str) -> object:
    """`sortie.gym` is imported when it is first used, since it needs Gymnasium."""
    if name == "gym":
        return importlib.import_module("sortie.gym")
    raise AttributeError(f"module 'sortie' has no attribute {name!r}")
