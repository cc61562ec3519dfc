"""A sweep's record on disk: an Optuna journal, to which every event is appended as a line."""

from pathlib import Path

import optuna
from optuna.storages.journal import JournalFileBackend, JournalFileOpenLock, JournalStorage

from melonink import files
from melonink.errors import InputError
from melonink.recipe import Recipe
from melonink.training import Examples

_FIRST_BYTES = b'{"op_code"'


def open_study(path: Path, examples: Examples, base: Recipe) -> optuna.Study:
    """A study remembers its data and its recipe, because scores on anything else could not be compared."""
    _prepare(path)
    try:
        # Optuna's default lock is a symbolic link, which Windows does not let ordinary users make.
        storage = JournalStorage(JournalFileBackend(str(path), JournalFileOpenLock(str(path))))
    except (ValueError, KeyError) as error:
        raise InputError(f"The study file {path} is damaged; give --study a new name.") from error
    pruner = optuna.pruners.MedianPruner(n_startup_trials=3)
    study = optuna.create_study(
        storage=storage, pruner=pruner, study_name="melonink", direction="maximize", load_if_exists=True
    )
    subject = {"data": examples.digest().hex(), "recipe": repr(base)}
    if study.user_attrs.get("subject", subject) != subject:
        raise InputError(f"{path} is a study of other data or options; repeat those, or name a new --study.")
    study.set_user_attr("subject", subject)
    # With the same seed, a resumed study would draw its first trials again.
    study.sampler = optuna.samplers.TPESampler(
        n_startup_trials=8, seed=(base.seed + len(study.trials)) % 2**32
    )
    return study


def _prepare(path: Path) -> None:
    """Make sure that appending to the file harms nothing."""
    files.check_writable(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        file.seek(0)
        if not _FIRST_BYTES.startswith(file.read(len(_FIRST_BYTES))):
            raise InputError(f"{path} is not a study file; give --study a new name.")
        file.seek(0)
        if not (content := file.read()).endswith(b"\n"):  # a crash cut the last line short
            file.truncate(content.rfind(b"\n") + 1)
