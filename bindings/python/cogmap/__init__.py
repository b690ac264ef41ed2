"""Cognitive maps from camera frames: worlds, predictive coders, analyses, filters and a localiser.

Keyword options are the library's, with or without their group: frames= or walk_frames= for
walk.frames. Config().describe() lists them all.
"""

from . import _raw, controls, files
from ._analyzer import Analyzer
from ._config import Config
from ._context import Context, default_context, set_default_context
from ._dataset import Dataset
from ._ddc import DDC, Filter, max_entropy
from ._environment import Agent, Environment, Observation
from ._errors import (
    ArgumentError,
    CancelledError,
    Error,
    FileError,
    FormatError,
    NumericError,
    OptionError,
    OutOfMemoryError,
    UnsupportedError,
)
from ._experiment import Experiment
from ._map import Localizer, Map, Surveyor
from ._model import Model, Stream
from ._result import Report, Result
from ._slam import Slam
from ._stepper import Progress
from ._system import System
from ._trainer import Trainer

__version__: str = _raw.cogmap_version().decode()

__all__ = [
    "DDC",
    "Agent",
    "Analyzer",
    "ArgumentError",
    "CancelledError",
    "Config",
    "Context",
    "Dataset",
    "Environment",
    "Error",
    "Experiment",
    "FileError",
    "Filter",
    "FormatError",
    "Localizer",
    "Map",
    "Model",
    "NumericError",
    "Observation",
    "OptionError",
    "OutOfMemoryError",
    "Progress",
    "Report",
    "Result",
    "Slam",
    "Stream",
    "Surveyor",
    "System",
    "Trainer",
    "UnsupportedError",
    "controls",
    "default_context",
    "files",
    "max_entropy",
    "set_default_context",
]

# Tracebacks and pickles then name cogmap.Model, which outlasts any move of the private modules.
for _name in __all__:
    if callable(_public := globals()[_name]):
        _public.__module__ = __name__
