"""Labels for files of one picture each: from their folder, from a name such as `3_04`, or from a list."""

import functools
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from melonink.data.file import File
from melonink.data.formats.lists import NameList
from melonink.data.labels import class_name
from melonink.data.names import SHORT_LABEL, has_picture_suffix, label_of_folder
from melonink.data.splits import common_folder

_LABELLED_NAME = re.compile(rf"({SHORT_LABEL.pattern})_[0-9]+(?![^\W_])")  # also `3_04 (copy).txt`


@dataclass
class Found:
    """The label of each file that has one, and how they were found."""

    labels: dict[File, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def add(self, files: Sequence[File], labels: Sequence[str], origin: str) -> None:
        self.labels |= {file: label for file, label in zip(files, labels, strict=True) if label}
        if any(labels) and (note := f"A picture in each file, labelled by {origin}.") not in self.notes:
            self.notes.append(note)


def find_labels(files: Sequence[File], name_lists: dict[File, NameList]) -> Found:
    """Each folder is judged by itself, so that sets of either layout can lie side by side.

    A list that is used is taken out of `name_lists`. It counts only where paths give no classes, since beside
    class folders it may hold mere answers.
    """
    found, root_depth = Found(), len(common_folder(files))
    folders = defaultdict(list)
    for file in files:
        folders[file.parts[:-1]].append(file)
    for folder, members in folders.items():
        _label_folder(found, members, folder, root_depth)
    if len(name_lists) == 1 and len({found.labels.get(file) for file in files}) == 1:
        [(list_file, listed)] = name_lists.items()
        if any(labels := [_listed_label(file, listed) for file in files]):
            name_lists.clear()
            found = Found()
            found.add(files, labels, list_file.parts[-1])
            if (absent := len(listed) - len(found.labels)) > 0:
                found.warnings = [
                    f"{absent:,} of the pictures in {list_file.name} are missing or have no label."
                ]
    return found


def _label_folder(found: Found, files: Sequence[File], folder: tuple[str, ...], root_depth: int) -> None:
    of_folders, of_names = _labels_of_folders(folder, root_depth), _labels_in_names(files)
    label, named = of_folders[-1], sum(map(bool, of_names))
    if len(folder) == root_depth or not any(has_picture_suffix(file.name) for file in files):
        names_win = named > 0
    else:
        names_win = 2 * named >= len(files) and not SHORT_LABEL.fullmatch(label)
    if names_win:
        found.add(files, of_names, "its name")
        return
    found.add(files, [label] * len(files), "its folder")
    doubt = f"{files[0].name} is labelled {label} by its folder; if"
    if named == len(files) and len(set(of_names)) > 1:
        found.warnings = [f"{doubt} the names hold the labels, give the folders one by one."]
    elif len(set(of_folders)) > 1:
        found.warnings = [f"{doubt} its class is {of_folders[0]}, give the inner folders longer names."]


def _labels_of_folders(folder: tuple[str, ...], root_depth: int) -> list[str]:
    """The folders that could be a class, the likeliest last: the 3 of `alice/3` and of `3/alice`."""
    names = [label_of_folder(part) for part in folder[root_depth:]]
    if not names:  # the folder that holds everything may be called anything, so only a digit counts
        return [folder[-1] if len(folder[-1]) == 1 and folder[-1].isdecimal() else ""]
    return [name for name in names if len(name) == 1 or SHORT_LABEL.fullmatch(name)] or names[-1:]


def _labels_in_names(files: Sequence[File]) -> list[str]:
    """Many numbers that each come once, as in `41_7.png`, count the files and are no classes."""
    spell = functools.cache(class_name)
    labels = [spell(match[1]) if (match := _LABELLED_NAME.match(file.parts[-1])) else "" for file in files]
    numbers = [label for label in labels if label.isdecimal()]
    return [""] * len(labels) if len(set(numbers)) == len(numbers) > 10 else labels


def _listed_label(file: File, listed: NameList) -> str:
    """The label of the longest end of the file's path that is listed, or "" for none."""
    ends = (file.parts[start:] for start in range(len(file.parts)))
    return next((listed[end] for end in ends if end in listed), "")
