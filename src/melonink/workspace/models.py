"""`models/<name>.safetensors`. What is inside a model file is not known here."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from melonink.data.names import safe_name
from melonink.errors import InputError
from melonink.files import create, explained, move, numbered
from melonink.limits import MAX_LABEL_LENGTH
from melonink.workspace.trash import discard, is_plain, missing, moving, recover

SUFFIX = ".safetensors"


@dataclass(frozen=True)
class Models:
    folder: Path

    def add(self, stem: str, content: bytes) -> Path:
        """Keep a model as `stem`, or `stem-2`...: a name that no model here has ever had."""
        shortened = stem.encode(errors="replace")[: MAX_LABEL_LENGTH - 10].decode(errors="ignore")
        paths = (self.folder / (name + SUFFIX) for name in numbered(safe_name(shortened)))
        with explained(self.folder):
            return next(path for path in paths if self._claim(path.stem) and create(path, content))

    def list(self) -> Sequence[Path]:
        """The newest first."""
        times = {}
        for path in self.folder.glob(f"[!.]*{SUFFIX}"):
            with suppress(FileNotFoundError):
                times[path] = path.stat().st_mtime_ns
        return sorted(times, key=lambda path: (times[path], path.name), reverse=True)

    def path(self, name: str) -> Path:
        path = self.folder / _item(name)
        if not path.is_file():
            raise missing(f"The model {name}")
        return path

    def rename(self, name: str, new_name: str) -> Path:
        source, new_name = self.path(name), new_name.strip()
        if safe_name(new_name) != new_name or not new_name.isprintable():
            raise InputError(
                f"{new_name!r} cannot name a file on every system; use letters, digits and spaces."
            )
        target = self.folder / (new_name + SUFFIX)
        taken = InputError(f"A model is named {new_name} already; choose another name.")
        if any(path.stem.casefold() == new_name.casefold() for path in self.list() if path != source):
            raise taken
        with moving(source):
            self._claim(name)
            if name.casefold() == new_name.casefold():  # on Windows and macOS the target is the source
                return source.rename(target)
            if not move(source, target):
                raise taken
        return target

    def delete(self, name: str) -> None:
        path = self.path(name)
        with explained(path):
            self._claim(name)
        discard(self.folder, Path(path.name))

    def restore(self, name: str) -> Path:
        return recover(self.folder, _item(name))

    def _claim(self, name: str) -> bool:
        """Record that a name was used, so that a note or a script never finds another model under it."""
        record = self.folder / ".names" / name.casefold()
        record.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            record.touch(exist_ok=False)
            return True
        return False


def _item(name: str) -> Path:
    if not is_plain(name + SUFFIX):
        raise missing(f"The model {name!r}")
    return Path(name + SUFFIX)
