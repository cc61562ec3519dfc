"""Any list of files as one data set: the contents of a folder or a zip, or files named one by one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from melonink.data.dataset import Dataset, as_stored
from melonink.data.file import File, NotDataError
from melonink.data.formats import archive, bitmap, lists, table
from melonink.data.formats.kinds import ARRAY_READERS, kind_of
from melonink.data.formats.stored import Stored
from melonink.data.formats.text import Text
from melonink.data.names import has_picture_suffix
from melonink.data.orientation import set_upright
from melonink.data.pairs import pair_up
from melonink.data.path_labels import find_labels
from melonink.data.pixels import Images, as_picture, as_pictures, check_size
from melonink.data.preparation import prepare
from melonink.data.singles import read_singles
from melonink.data.splits import Split, choose_split
from melonink.errors import InputError

_DEEPEST_ZIP = 3


@dataclass(frozen=True)
class Request:
    """The options of `load`, which explains them."""

    split: Split
    ink: bool | None
    labelled: bool
    exact: bool


def read_folder(name: str, files: Sequence[File], request: Request, depth: int = 0) -> Dataset:
    """The data among the files of a folder or zip. Whatever else is there is named in the warnings."""
    chosen, notes = choose_split(files, request.split)
    found = Collection(chosen, request, depth)
    parts, problems = found.parts, found.problems
    if not parts:
        raise problems[0] if problems else NotDataError(f"{name} holds no pictures; check the path.")
    if any(part.labels is not None for part in parts):
        problems += [_unlabelled(part.name) for part in parts if part.labels is None]
        parts = [part for part in parts if part.labels is not None]
    return Dataset.merge(parts).noting(*notes).leaving_out(problems)


class Collection:
    """The sets in some files, and why any file gave nothing. A damaged table or array raises instead."""

    def __init__(self, files: Iterable[File], request: Request, depth: int = 0) -> None:
        self.request, self.depth, self.count = request, depth, 0
        self.parts: list[Dataset] = []
        self.problems: list[InputError] = []
        # These three wait until all files are seen, since their labels depend on the others.
        self.arrays: list[Stored] = []
        self.singles: dict[File, Images | None] = {}
        self.name_lists: dict[File, lists.NameList] = {}
        for file in files:
            try:
                self._add(file)
            except NotDataError as problem:
                self.problems.append(problem)
        if self.arrays:
            self._read_arrays()
        if self.singles:
            self._read_singles()
        for file in self.name_lists:
            remedy = "give it with a folder of them that has no other labels"
            self.problems.append(NotDataError(f"{file.name} lists pictures; {remedy}."))

    def _add(self, file: File) -> None:
        if has_picture_suffix(file.name):  # looking inside 60,000 pictures first would open them all twice
            self.singles[file] = None
        elif (picture := bitmap.read_original(file)) is not None or (kind := kind_of(file)) == "picture":
            self.singles[file] = picture
        elif kind == "zip":
            self._add_zip(file)
        elif kind == "text":
            self._add_text(Text.of(file))
        elif (array := ARRAY_READERS[kind](file)).is_one_picture:
            self.singles[file] = as_picture(array.read(), file.name)
        elif array.is_labelled_table:
            self._interpret(table.from_array(array))
        else:
            self.arrays.append(array)

    def _add_zip(self, file: File) -> None:
        if self.depth == _DEEPEST_ZIP:
            raise NotDataError(f"{file.name} is a zip inside {self.depth} others; unpack them first.")
        with archive.members(file) as members:
            self._keep(read_folder(file.name, members, self.request, self.depth + 1))

    def _add_text(self, text: Text) -> None:
        if isinstance(listed := lists.read(text), dict):
            self.name_lists[text.file] = listed
        elif listed:
            self.arrays.append(listed)
        elif (picture := bitmap.read(text)) is not None:
            self.singles[text.file] = picture
        elif (stored := table.read(text)).labels is None:
            self.arrays.append(stored)
        else:
            self._interpret(stored)

    def _read_arrays(self) -> None:
        if not any(array.holds_pictures for array in self.arrays):
            name, shape = self.arrays[0].file.name, "×".join(map(str, self.arrays[0].shape)) or 1
            cause = f"{name} holds {shape} values, which are labels or no square pictures"
            self.problems.append(NotDataError(f"{cause}; give it with its array or table of pictures."))
        for stored in pair_up(self.arrays):
            self._interpret(stored)

    def _read_singles(self) -> None:
        singles, labels = self.singles, None
        found = find_labels(list(singles) if self.request.labelled else [], self.name_lists)
        if found.labels:
            self.problems += [_unlabelled(file.name) for file in singles if file not in found.labels]
            singles = {file: picture for file, picture in singles.items() if file in found.labels}
            labels = found.labels
        dataset, problems = read_singles(singles, labels, self.request.ink, self.request.exact)
        self.problems += problems
        if len(dataset):
            self._keep(dataset.noting(*found.notes or ["A picture in each file."], warnings=found.warnings))

    def _interpret(self, stored: Stored) -> None:
        name = stored.file.name
        pictures = as_pictures(stored.read(), name)
        if len(pictures) == 0:
            raise NotDataError(f"{name} holds no pictures; save it again.")
        dataset = set_upright(as_stored(pictures, stored.labels, self.request.ink, name), stored.file)
        images = prepare(dataset.images, dataset.ink, self.request.exact, overwrite=True)
        self._keep(replace(dataset, images=images).noting(*stored.notes, warnings=stored.warnings))

    def _keep(self, part: Dataset) -> None:
        self.parts.append(part if self.request.labelled else part.without_labels())
        self.count += len(part)
        check_size((self.count,), 1, f"The data up to {part.name}")


def _unlabelled(name: str) -> InputError:
    return NotDataError(f"{name} has no label; name it like 3_04, or move it into its class's folder.")
