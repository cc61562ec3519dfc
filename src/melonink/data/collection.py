"""Any list of files as one data set: the contents of a folder or a zip, or files named one by one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from melonink.data.dataset import Dataset, as_stored
from melonink.data.file import File, NotDataError
from melonink.data.formats import archive, bitmap, label_list, name_list, table
from melonink.data.formats.kinds import kind_of
from melonink.data.formats.stored import Stored
from melonink.data.names import has_picture_suffix, is_clutter, natural_order
from melonink.data.orientation import is_transposed
from melonink.data.pairs import Array, pair_up, read_pair
from melonink.data.path_labels import Found, find_labels
from melonink.data.pixels import as_picture, as_pictures, check_size
from melonink.data.preparation import prepare
from melonink.data.request import Request
from melonink.data.singles import Single, read_singles
from melonink.data.splits import choose_split
from melonink.errors import InputError

_DEEPEST_ZIP = 3


def read_folder(name: str, files: Sequence[File], request: Request, depth: int = 0) -> Dataset:
    """The data among the files of a folder or zip. Whatever else is there is named in the warnings."""
    tidy = sorted(
        (file for file in files if not is_clutter(file.parts)), key=lambda f: natural_order(f.parts)
    )
    chosen, notes = choose_split(tidy, request.split)
    parts, problems = read_files(chosen, request, depth)
    if not parts:
        raise problems[0] if problems else NotDataError(f"{name} holds no pictures; check the path.")
    if not request.labelled:
        parts = [part.without_labels() for part in parts]
    elif any(part.labels is not None for part in parts):
        problems += [_unlabelled(part.name) for part in parts if part.labels is None]
        parts = [part for part in parts if part.labels is not None]
    return Dataset.merge(parts).noting(*notes).leaving_out(problems)


def read_files(
    files: Sequence[File], request: Request, depth: int = 0
) -> tuple[list[Dataset], list[InputError]]:
    """The sets in the files, and why any file gave nothing. A damaged table or array raises instead."""
    reader = _Reader(request, depth)
    for file in files:
        reader.add(file)
    reader.finish()
    return reader.parts, reader.problems


@dataclass
class _Reader:
    """Reads at once what stands alone, and holds back what depends on the other files for its labels."""

    request: Request
    depth: int
    count: int = 0
    parts: list[Dataset] = field(default_factory=list)
    problems: list[InputError] = field(default_factory=list)
    singles: list[Single] = field(default_factory=list)
    arrays: list[Array] = field(default_factory=list)
    lists: list[tuple[File, name_list.NameList]] = field(default_factory=list)

    def add(self, file: File) -> None:
        try:
            # Looking inside each of 60,000 pictures first would open them all twice.
            if has_picture_suffix(file.parts[-1]):
                self.singles.append(Single(file))
            elif (picture := bitmap.read_original(file)) is not None:
                self.singles.append(Single(file, picture))
            elif (kind := kind_of(file)) == "picture":
                self.singles.append(Single(file))
            elif kind == "zip":
                self._keep(self._read_zip(file))
            elif kind == "text":
                self._add_text(file)
            elif (array := Array.declared_in(file, kind)).is_one_picture:
                self.singles.append(Single(file, as_picture(array.read(), file.name)))
            elif array.is_labelled_table:
                self._keep(_interpret(table.from_array(file, array.read()), self.request))
            else:
                self.arrays.append(array)
        except NotDataError as problem:
            self.problems.append(problem)

    def _add_text(self, file: File) -> None:
        if (listed := name_list.read(file)) is not None:
            self.lists.append((file, listed))
        elif (labels := label_list.read(file)) is not None:
            self.arrays.append(Array.holding(file, labels))
        elif (picture := bitmap.read(file)) is not None:
            self.singles.append(Single(file, picture))
        elif (stored := table.read(file)).labels is None:
            self.arrays.append(Array.holding(file, stored.pictures, stored.notes))
        else:
            self._keep(_interpret(stored, self.request))

    def finish(self) -> None:
        pairs = pair_up(self.arrays)
        for pictures, labels in pairs:
            self._keep(_interpret(read_pair(pictures, labels), self.request))
        if self.arrays and not pairs:
            name, shape = self.arrays[0].file.name, self.arrays[0].shape
            self.problems.append(
                NotDataError(
                    f"{name} holds {'×'.join(map(str, shape)) or 1} values, which are labels or no square "
                    "pictures; give it together with its array or table of pictures."
                )
            )
        if self.singles:
            self._read_singles()
        self.problems += [
            NotDataError(
                f"{file.name} lists pictures; give it with a folder of them that has no other labels."
            )
            for file, _ in self.lists
        ]

    def _keep(self, part: Dataset) -> None:
        self.parts.append(part)
        self.count += len(part)
        check_size((self.count,), 1, f"The data up to {part.name}")

    def _read_zip(self, file: File) -> Dataset:
        if self.depth == _DEEPEST_ZIP:
            raise NotDataError(f"{file.name} is a zip inside {self.depth} others; unpack them first.")
        with archive.members(file, nested=self.depth > 0) as members:
            return read_folder(file.name, members, self.request, self.depth + 1)

    def _find_labels(self) -> Found:
        """A list counts only where paths give no classes: beside class folders it may hold mere answers."""
        found = find_labels(self.singles)
        if len(self.lists) != 1 or len(set(found.labels)) > 1:
            return found
        file, listed = self.lists[0]
        labels = [name_list.label_of(single.file, listed) for single in self.singles]
        if not any(labels):
            return found
        self.lists.clear()
        absent = len(listed) - sum(map(bool, labels))
        warnings = (f"{absent:,} of the pictures in {file.name} are missing or have no label.",) * (
            absent > 0
        )
        return Found(labels, (f"A picture in each file, labelled by {file.parts[-1]}.",), warnings)

    def _read_singles(self) -> None:
        singles, labels = self.singles, None
        found, notes, warnings = self._find_labels() if self.request.labelled else Found([])
        if any(found):
            self.problems += [
                _unlabelled(s.file.name) for s, label in zip(singles, found, strict=True) if not label
            ]
            singles = [single for single, label in zip(singles, found, strict=True) if label]
            labels = [label for label in found if label]
        dataset, problems = read_singles(singles, labels, self.request)
        self.problems += problems
        if len(dataset):
            self._keep(dataset.noting(*notes or ["A picture in each file."], warnings=warnings))


def _interpret(stored: Stored, request: Request) -> Dataset:
    name = stored.file.name
    pictures = as_pictures(stored.pictures, name)
    if len(pictures) == 0:
        raise NotDataError(f"{name} holds no pictures; save it again.")
    dataset = as_stored(pictures, stored.labels, request.ink, name)
    if is_transposed(dataset, stored.file):
        dataset = replace(dataset, images=dataset.images.swapaxes(1, 2))
        dataset = dataset.noting("The pictures are stored transposed, as EMNIST's are, and were set upright.")
    images = prepare(dataset.images, dataset.ink, request.exact, overwrite=True)
    return replace(dataset, images=images).noting(*stored.notes, warnings=stored.warnings)


def _unlabelled(name: str) -> InputError:
    return NotDataError(f"{name} has no label; name it like 3_04, or move it into its class's folder.")
