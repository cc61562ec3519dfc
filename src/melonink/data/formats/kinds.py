"""What kind of file this is, going by its first bytes."""

import re
from typing import Literal

from melonink.data.file import File, NotDataError
from melonink.data.formats import archive, idx, npy, picture
from melonink.data.names import has_picture_suffix
from melonink.errors import InputError

Kind = Literal["picture", "idx", "npy", "zip", "text"]

_SIGNATURES: dict[Kind, bytes] = {
    "picture": picture.SIGNATURE,
    "idx": idx.SIGNATURE,
    "npy": npy.SIGNATURE,
    "zip": archive.SIGNATURE,
}
ARRAY_READERS = {"idx": idx.read, "npy": npy.read}

_REFUSALS = {
    rb"\Z": "is empty; fetch or save it again",
    rb"(\xef\xbb\xbf)?\s*<(?i:!doctype|html|head|body|\?xml|!--)": (
        "is an HTML page, as a failed download leaves; fetch the file itself"
    ),
    rb"version https://git-lfs": "is a Git LFS pointer; run `git lfs pull`",
    rb"\x80[\x02-\x05]": "is a pickle, which could run code; save its arrays with `numpy.savez`",
    rb"\xd0\xcf\x11\xe0|PK.{28}(\[Content_Types\]|xl/|docProps/|_rels/|mimetype)": (
        "is an office document; save the sheet as CSV"
    ),
    rb".{257}ustar|7z\xbc\xaf|Rar!": "is an archive other than zip; unpack it first",
    rb"PAR1|\x89HDF|MATLAB|ARROW1|RD[AX][23]\n|%PDF": "is in a format that melonink does not read; "
    "export it as CSV, npz or PNG",
    rb"\x1f\x8b": "is compressed twice; unpack it first",
}


def kind_of(file: File) -> Kind:
    head = file.head(512)
    for signature, reason in _REFUSALS.items():
        if re.match(signature, head, re.DOTALL):
            # A file that is named like MNIST's is no stray, and nothing should go on without it.
            named_idx = re.search(r"ubyte|idx[0-9]", file.parts[-1])
            raise (InputError if named_idx else NotDataError)(f"{file.name} {reason}.")
    known = (kind for kind, signature in _SIGNATURES.items() if re.match(signature, head, re.DOTALL))
    return next(known, "picture" if has_picture_suffix(file.parts[-1]) else "text")
