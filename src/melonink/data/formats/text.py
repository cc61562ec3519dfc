"""From bytes to lines of text."""

import io
from collections.abc import Iterator

from melonink.data.file import File, NotDataError
from melonink.errors import InputError
from melonink.limits import MAX_IMAGES, MAX_LINE_LENGTH, MAX_UNPACKED_BYTES

# What Excel and Windows write. A few words among numbers are too little to choose among a hundred encodings.
_ENCODINGS = ["utf_8", "utf_16", "gbk", "cp1252"]
_HEAD = 1 << 16
_MOST_LINES = 2 * MAX_IMAGES + 100  # CR CR LF, a common accident on Windows, makes two lines of each


def guess_encoding(content: bytes) -> str | None:
    from charset_normalizer import from_bytes

    match = from_bytes(content, threshold=1, cp_isolation=_ENCODINGS).best()
    return match.encoding if match else None


def encoding_of(file: File) -> str:
    head = file.head(_HEAD)
    if len(head) == _HEAD:  # end between two characters: before a zero, at an even place for UTF-16
        head = head[: head.rfind(b"0") // 2 * 2]
    if encoding := guess_encoding(head):
        return encoding
    raise NotDataError(f"{file.name} is no file that melonink reads; use UTF-8 CSV, IDX, npz or PNG.")


def lines(file: File, encoding: str) -> Iterator[tuple[int, str]]:
    """Each line with its number, in bounded memory however much the file unpacks to."""
    line_number = length = 0
    with file.open() as stream, io.TextIOWrapper(stream, encoding) as text:
        try:
            while line := text.readline(MAX_LINE_LENGTH + 1):
                line_number, length = line_number + 1, length + len(line)
                if len(line) > MAX_LINE_LENGTH:
                    raise _past_limit(file, f"{MAX_LINE_LENGTH:,} characters in line {line_number}")
                if line_number > _MOST_LINES:
                    raise _past_limit(file, f"{MAX_IMAGES:,} rows")
                if length > MAX_UNPACKED_BYTES:
                    raise _past_limit(file, f"{MAX_UNPACKED_BYTES:,} bytes")
                yield line_number, line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise InputError(
                f"{file.name} is not {encoding} text after line {line_number}; save it as UTF-8."
            ) from error


def _past_limit(file: File, limit: str) -> InputError:
    return InputError(f"{file.name} is past the limit of {limit}; split it into smaller files.")
