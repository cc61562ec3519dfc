"""What file names say, and how any label becomes a name that is safe on every system."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from melonink.data.labels import class_name
from melonink.errors import InputError
from melonink.limits import MAX_LABEL_LENGTH

SHORT_LABEL = re.compile(r"[^\W_]|[0-9]{2}")
"""A label that cannot be mistaken for a word such as `IMG` or a person's name."""

_PICTURE_SUFFIXES = {"png", "jpg", "jpeg", "jfif", "bmp", "gif", "tif", "tiff", "webp", "heic", "heif"}
_PICTURE_SUFFIXES |= {"pbm", "pgm", "ppm"}
_PACKAGING = re.compile(r"gz|bz2|xz|npy|csv|tsv|txt|idx[0-9]?|ubyte")
_DIGITS = re.compile(r"[0-9]+")
_HIDDEN = re.compile(r"/(__MACOSX/|\.+[^./])")
_CLUTTER = re.compile(r"~\$.*|thumbs\.db|desktop\.ini|.*\.meta|(readme|licen[cs]e)(\.(md|txt))?", re.I)
_UNSAFE = re.compile(
    r"""[\x00-\x1f\x7f<>:"/\\|?*]       # refused by Windows
    | %(?=[0-9a-f]{2})                  # would be read as an escape
    | ^[.\ ] | [.\ ]$ | ^_(?=_macosx$)  # hidden, or trimmed by Windows
    | ^(?=(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³])\ *(\.|$)).  # its devices
    """,
    re.IGNORECASE | re.VERBOSE,
)


def is_clutter(parts: Sequence[str]) -> bool:
    """Whether a path was left by the system or an editor. `parts[0]` is the folder that the user chose."""
    return bool(_HIDDEN.search("/".join(parts)) or _CLUTTER.fullmatch(parts[-1]))


def has_picture_suffix(name: str) -> bool:
    return "." in name and name.rpartition(".")[2].lower() in _PICTURE_SUFFIXES


def is_named_emnist(name: str) -> bool:
    return name.lower().startswith("emnist")


def words_of(name: str) -> list[str]:
    """The words of a file's name, without those that only say how it is packed."""
    return [word for word in re.findall(r"[^\W_]+", name.lower()) if not _PACKAGING.fullmatch(word)]


def natural_order(parts: Sequence[str]) -> str:
    """A sort key that puts `2.png` before `10.png`."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), "\0".join(parts))


def label_of_folder(name: str) -> str:
    return class_name(unquote(name))


def safe_name(text: str) -> str:
    """`text` as one file name, with what is unsafe escaped as in a URL: `/` is `%2F`."""
    if not 0 < len(text.encode(errors="replace")) <= MAX_LABEL_LENGTH:
        raise InputError(f"{text[:20]!r} cannot name a file; use from 1 to {MAX_LABEL_LENGTH} bytes of text.")
    return _UNSAFE.sub(lambda match: _escaped(match[0]), text)


def folder_name(label: str, taken: Iterable[str]) -> str:
    """The folder for a label. Windows and macOS would put `a` into a folder `A`, so then it is escaped."""
    name = safe_name(label)
    clashes = any(other != name and other.casefold() == name.casefold() for other in taken)
    return _escaped(label) if clashes else name


def _escaped(text: str) -> str:
    return "".join(f"%{byte:02X}" for byte in text.encode())
