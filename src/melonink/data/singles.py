"""Files of one picture each, labelled by their folder or by their name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from melonink.data.dataset import Dataset
from melonink.data.file import File
from melonink.data.formats import picture
from melonink.data.formats.kinds import kind_of
from melonink.data.labels import encode
from melonink.data.names import SHORT_LABEL, label_in_name, label_of_folder
from melonink.data.pixels import SIDE, Images
from melonink.data.preparation import looks_like_ink, prepare_each, spread
from melonink.data.request import Request
from melonink.data.sources import Sources
from melonink.data.splits import common_folder
from melonink.errors import InputError

_FILES_AT_ONCE = 500


@dataclass(frozen=True, eq=False)
class Single:
    file: File
    bitmap: Images | None = None
    """A text file is known to be one picture only once it is parsed, so its picture is kept."""

    def decode(self) -> Images:
        try:
            return picture.read(self.file) if self.bitmap is None else self.bitmap
        except InputError:
            kind_of(self.file)  # it may know better: the file is empty, or an HTML page
            raise


def read_singles(
    singles: Sequence[Single], labels: Sequence[str] | None, request: Request
) -> tuple[Dataset, list[InputError]]:
    """The pictures that can be decoded, and what is wrong with each of the others."""
    ink = looks_like_ink(_sample(singles)) if request.ink is None else request.ink
    kept: list[int] = []
    problems: list[InputError] = []
    shapes = set()

    def pictures() -> Iterator[Images]:
        for index, single in enumerate(singles):
            if index % _FILES_AT_ONCE == 0:
                ahead = singles[index : index + _FILES_AT_ONCE]
                plain = picture.read_plain([each.file for each in ahead if each.file.name.endswith(".png")])
            try:
                yield (decoded := plain[single.file] if single.file in plain else single.decode())
                kept.append(index)
                shapes.add(decoded.shape)
            except InputError as problem:
                problems.append(problem)

    images = prepare_each(pictures(), ink, request.exact)
    indices, classes = (None, ()) if labels is None else encode([labels[at] for at in kept], "The folder")
    sources = Sources.of_files([singles[at].file.name for at in kept])
    notes = (f"Pictures of other sizes or in color were brought to {SIDE}×{SIDE} gray.",)
    return Dataset(images, indices, classes, ink, sources, notes if shapes - {(SIDE, SIDE)} else ()), problems


def find_labels(singles: Sequence[Single]) -> tuple[list[str], tuple[str, ...], tuple[str, ...]]:
    """Each file's label, or "" for none; then notes and warnings. Each folder is judged by itself."""
    root = common_folder([single.file for single in singles])
    folders = defaultdict(list)
    for single in singles:
        folders[single.file.parts[:-1]].append(single)
    labels: dict[Single, str] = {}
    notes: dict[str, None] = {}
    warnings: list[str] = []
    for folder, members in folders.items():
        of_folder = _label_of_folder(folder, len(root))
        of_names = [label_in_name(single.file.parts[-1]) for single in members]
        named = sum(map(bool, of_names))
        are_the_originals = all(single.bitmap is not None for single in members)
        if folder == root or are_the_originals:
            names_win = named > 0
        else:
            names_win = 2 * named >= len(members) and not SHORT_LABEL.fullmatch(of_folder)
        labels |= zip(members, of_names if names_win else [of_folder] * len(members), strict=True)
        if names_win or of_folder:
            notes[f"A picture in each file, labelled by its {'name' if names_win else 'folder'}."] = None
        if not names_win and named == len(members) and len(set(of_names)) > 1 and not warnings:
            warnings.append(
                f"{members[0].file.name} is labelled {of_folder} by its folder; "
                "if the names hold the labels, give the folders one by one."
            )
    return [labels[single] for single in singles], tuple(notes), tuple(warnings)


def _label_of_folder(folder: tuple[str, ...], root_depth: int) -> str:
    """The 3 of `alice/3` and of `3/alice`, else the innermost name."""
    names = [label_of_folder(part) for part in folder[root_depth:]]
    if not names:  # the folder that holds everything may be called anything, so only a digit counts
        return folder[-1] if len(folder[-1]) == 1 and folder[-1].isdecimal() else ""
    return ([name for name in names if len(name) == 1 or SHORT_LABEL.fullmatch(name)] or names)[-1]


def _sample(singles: Sequence[Single]) -> Iterator[Images]:
    for index in spread(len(singles)) if len(singles) > 1 else ():
        with suppress(InputError):
            yield singles[index].decode()
