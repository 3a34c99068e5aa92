"""Sortie: which sampling policy brings back the most science?"""

from sortie._core import RandomStream, Situation, lindley_reward
from sortie._core import version as __version__
from sortie._failures import ConformanceError, InputError, PolicyError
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

__all__ = [
    "ConformanceError",
    "Drive",
    "InputError",
    "Instrument",
    "Measure",
    "PolicyError",
    "PoolPolicy",
    "RandomStream",
    "RasterBriefing",
    "Reading",
    "Results",
    "RoverBriefing",
    "RoverPolicy",
    "RoverView",
    "Situation",
    "Stop",
    "StreamPolicy",
    "TransectBriefing",
    "TransectPolicy",
    "Wait",
    "__version__",
    "conform",
    "lindley_reward",
    "load",
    "load_plugin",
    "option",
    "policy",
    "run",
    "trace",
]
