"""A handwritten-digit laboratory.

    model = melonink.load()
    model.recognize("seven.png").label
    melonink.train("drawings/", preset="classic").save("mine.safetensors")

Each name is imported when it is first used, so that `melonink --help` does not wait for NumPy and Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from melonink import data as data
    from melonink.data import Dataset as Dataset
    from melonink.diagnosis.evaluation import evaluate as evaluate
    from melonink.diagnosis.findings import diagnose as diagnose
    from melonink.diagnosis.report import write_report as write_report
    from melonink.errors import InputError as InputError
    from melonink.interop.classifier import MeloninkClassifier as MeloninkClassifier
    from melonink.model import Model as Model
    from melonink.model import Recognition as Recognition
    from melonink.model import load as load
    from melonink.presets import preset as preset
    from melonink.recipe import Recipe as Recipe
    from melonink.training import train as train
    from melonink.training.progress_bar import ProgressBar as ProgressBar

_HOMES = {
    "Dataset": "data",
    "InputError": "errors",
    "MeloninkClassifier": "interop.classifier",
    "Model": "model",
    "ProgressBar": "training.progress_bar",
    "Recipe": "recipe",
    "Recognition": "model",
    "diagnose": "diagnosis.findings",
    "evaluate": "diagnosis.evaluation",
    "load": "model",
    "preset": "presets",
    "train": "training",
    "write_report": "diagnosis.report",
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version("melonink")
    if name == "data":
        return import_module("melonink.data")
    if name not in _HOMES:
        raise AttributeError(f"module 'melonink' has no attribute {name!r}")
    return getattr(import_module(f"melonink.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
