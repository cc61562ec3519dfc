"""The command line that repeats a run."""

import json
import os
import re
import shlex
from collections.abc import Iterable

from melonink import presets
from melonink.files import PathLike
from melonink.recipe import Recipe

# These settings have an option of their own. The others go through `--set name=value`.
_OPTIONS = ("layers", "loss", "optimizer", "learning_rate", "batch_size", "epochs", "validation", "seed")


def command(
    recipe: Recipe, data: Iterable[PathLike] = (), start: PathLike | None = None, ink: bool | None = None
) -> str:
    """The nearest preset and whatever differs from it, ready to paste into this computer's shell."""

    def changes(name: str) -> dict[str, object]:
        usual = presets.preset(name).to_dict()
        changed = {key: value for key, value in recipe.to_dict().items() if value != usual[key]}
        if start:  # a continued model keeps its own loss unless it is told otherwise
            changed["loss"] = recipe.loss
        if "optimizer" in changed:  # or it might bring a rate of its own
            changed["learning_rate"] = recipe.learning_rate
        return changed

    nearest = min(presets.names(), key=lambda name: len(changes(name)))
    words = ["melonink", "train", *map(_path, data), "--preset", nearest]
    if start:
        words += ["--from", _path(start)]
    if ink is not None:
        words.append("--ink" if ink else "--no-ink")
    for name, value in changes(nearest).items():
        if name in _OPTIONS:
            words += [f"--{name.replace('_', '-')}", str(value)]
        else:
            words += ["--set", f"{name}={value if isinstance(value, str) else json.dumps(value)}"]
    return " ".join(map(_powershell_quote if os.name == "nt" else shlex.quote, words))


def _path(location: PathLike) -> str:
    text = os.fspath(location)
    return f".{os.sep}{text}" if text.startswith("-") else text  # or it would be taken for an option


def _powershell_quote(word: str) -> str:
    return word if re.fullmatch(r"[\w.:=/\\-]+", word) else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
