"""Labels for files of one picture each: from their folder, or from a name such as `3_04`."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from melonink.data.names import SHORT_LABEL, label_in_name, label_of_folder
from melonink.data.singles import Single
from melonink.data.splits import common_folder


class Found(NamedTuple):
    labels: list[str]
    """For each file its label, or "" for none."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def find_labels(singles: Sequence[Single]) -> Found:
    """Each folder is judged by itself, so that sets of either layout can lie side by side."""
    root_depth = len(common_folder([single.file for single in singles]))
    folders = defaultdict(list)
    for single in singles:
        folders[single.file.parts[:-1]].append(single)
    labels: dict[Single, str] = {}
    notes: list[str] = []
    warnings: list[str] = []
    for folder, members in folders.items():
        found = _in_folder(members, folder, root_depth)
        labels |= zip(members, found.labels, strict=True)
        notes += found.notes
        warnings += found.warnings
    return Found([labels[single] for single in singles], tuple(dict.fromkeys(notes)), tuple(warnings[:1]))


def _in_folder(members: Sequence[Single], folder: tuple[str, ...], root_depth: int) -> Found:
    of_folders, of_names = _labels_of_folders(folder, root_depth), _labels_in_names(members)
    label, named = of_folders[-1], sum(map(bool, of_names))
    if len(folder) == root_depth or all(single.bitmap is not None for single in members):
        names_win = named > 0
    else:
        names_win = 2 * named >= len(members) and not SHORT_LABEL.fullmatch(label)
    if names_win:
        return Found(of_names, ("A picture in each file, labelled by its name.",))
    notes = ("A picture in each file, labelled by its folder.",) if label else ()
    doubt = f"{members[0].file.name} is labelled {label} by its folder; if "
    warnings = []
    if named == len(members) and len(set(of_names)) > 1:
        warnings.append(doubt + "the names hold the labels, give the folders one by one.")
    if len(set(of_folders)) > 1:
        warnings.append(doubt + f"its class is {of_folders[0]}, give the inner folders longer names.")
    return Found([label] * len(members), notes, tuple(warnings))


def _labels_of_folders(folder: tuple[str, ...], root_depth: int) -> list[str]:
    """The folders that could be a class, the likeliest last: the 3 of `alice/3` and of `3/alice`."""
    names = [label_of_folder(part) for part in folder[root_depth:]]
    if not names:  # the folder that holds everything may be called anything, so only a digit counts
        return [folder[-1] if len(folder[-1]) == 1 and folder[-1].isdecimal() else ""]
    return [name for name in names if len(name) == 1 or SHORT_LABEL.fullmatch(name)] or names[-1:]


def _labels_in_names(members: Sequence[Single]) -> list[str]:
    """Many numbers that each come once, as in `41_7.png`, count the files and are no classes."""
    labels = [label_in_name(single.file.parts[-1]) for single in members]
    numbers = [label for label in labels if label.isdecimal()]
    return [""] * len(labels) if len(set(numbers)) == len(numbers) > 10 else labels
