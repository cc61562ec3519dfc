"""From bytes to lines of text."""

import io
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from melonink.data.file import File, NotDataError, past_limit, reading, unpacked
from melonink.limits import MAX_IMAGES, MAX_LINE_LENGTH, MAX_UNPACKED_BYTES

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252", "latin_1"]
_MARK = "\ufeff"  # of the byte order, which files that were joined have in their midst too
_HEAD = 1 << 16
_CHARACTERS_AT_ONCE = 1 << 17
_MOST_LINES = 2 * MAX_IMAGES + 100  # CR CR LF, a common accident on Windows, makes two lines of each


def decode(content: bytes, name: str) -> "CharsetMatch":
    """The one place where bytes become text: `str()` of the result, which also names the `encoding`.

    A few labels among numbers are too little for the library's statistics, which take much GBK for Big5 and
    some UTF-8 for Windows-1252. So it gets a short list and no sample to weigh: the first that fits wins.
    """
    from charset_normalizer import from_bytes

    match = from_bytes(content, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=_ENCODINGS).best()
    if match is None or "\0" in str(match):
        raise NotDataError(
            f"{name} is in a format that melonink does not read, or is UTF-16 without a byte-order mark; "
            "save it as UTF-8 text."
        )
    return match


@dataclass(frozen=True)
class Text:
    file: File
    encoding: str
    is_small: bool

    @classmethod
    def of(cls, file: File) -> "Text":
        head = file.head(_HEAD)
        is_small = len(head) < _HEAD
        if not is_small:  # end between two characters: at a separator, and at an even place for UTF-16
            head = head[: (max(map(head.rfind, b"\n\r\t ,;")) + 1) // 2 * 2]
        return cls(file, decode(head, file.name).encoding, is_small)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, in bounded memory. Those of nothing but separators are left out."""
        name, size, count, length = self.file.name, self.file.stored_size(), 0, 0
        with reading(name), self.file.open_stored() as stored:
            text = io.TextIOWrapper(unpacked(stored), self.encoding)
            while block := text.read(_CHARACTERS_AT_ONCE):
                lines, rest = block.replace(_MARK, "").split("\n"), text.readline(MAX_LINE_LENGTH + 1)
                lines[-1] += rest.strip("\n" + _MARK)
                if len(lines[-1]) > MAX_LINE_LENGTH:
                    raise past_limit(name, MAX_LINE_LENGTH, f"characters in line {count + len(lines)}")
                for line_number, line in enumerate(lines, count + 1):
                    if line.lstrip('"\t ;,|\x1a'):
                        yield line_number, line
                count, length = count + len(lines), length + len(block) + len(rest)
                # Unpacking gigabytes only to count them is slow: once well begun, take the rest to be alike.
                share = max(stored.tell() / size, 1 / 16)
                if count > share * _MOST_LINES:
                    raise past_limit(name, MAX_IMAGES, "rows")
                if length > share * MAX_UNPACKED_BYTES:
                    raise past_limit(name, MAX_UNPACKED_BYTES, "bytes unpacked")

    def doubts(self, labels: Iterable[str]) -> tuple[str, ...]:
        """A warning if the spelling of the labels rests on a guess."""
        if self.encoding.startswith("utf") or not (words := sorted({w for w in labels if not w.isascii()})):
            return ()
        guess = f"{self.file.name} was read as {self.encoding}, which gives labels such as {words[0]}"
        return (f"{guess}; if they are misspelled, save it as UTF-8.",)
