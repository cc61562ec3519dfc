"""Named recipes. A new preset is one more TOML file in this folder."""

import tomllib
from functools import cache
from pathlib import Path

from melonink.errors import InputError
from melonink.recipe import Recipe

_FOLDER = Path(__file__).parent


def names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


@cache
def preset(name: str) -> Recipe:
    if name not in names():
        raise InputError(f"There is no preset {name!r:.40}; choose one of {', '.join(names())}.")
    return Recipe.from_dict(tomllib.loads((_FOLDER / f"{name}.toml").read_text("utf-8")))
