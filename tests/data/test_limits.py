"""Input past a limit is refused, and input below it takes little more memory than its pixels."""

import gzip
import io
import os
import re
import struct
import subprocess
import sys
import tracemalloc
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest

from melonink import data, limits
from melonink.data.formats import text
from melonink.errors import InputError

UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2_000_000_000, 2_000_000_000))
from melonink import data
from melonink.errors import InputError
for path in sys.argv[1:]:
    try:
        print(data.load(path))
    except InputError as error:
        print(error)
"""


def idx_header(*shape):
    return struct.pack(f">HBB{len(shape)}I", 0, 8, len(shape), *shape)


def npy_header(*shape):
    np.lib.format.write_array_header_1_0(
        content := io.BytesIO(), {"descr": "<f8", "fortran_order": False, "shape": shape}
    )
    return content.getvalue()


def png_header(width, height):
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0), b"IDAT"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )


def zip_claiming(size):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("a.csv", "")
        archive.filelist[0].file_size = size
    return content.getvalue()


def test_every_limit_holds_under_a_cap_of_2_gb(tmp_path):
    megabyte = gzip.compress(b"0" * 1_000_000)  # gzip files can be joined
    cases = {
        "many.idx": (idx_header(2_000_000_000, 28, 28), "2,000,000,000 pictures, past the limit"),
        "large.idx": (idx_header(1, 50_000, 50_000), "pixels in a picture, past the limit"),
        "claim.idx": (idx_header(2_000_000, 44, 44), "cut short"),
        "heavy.npy": (npy_header(1_000_000, 28, 28), "bytes, past the limit"),
        "large.png": (png_header(20_000, 20_000), f"more than {limits.MAX_PIXELS:,} pixels"),
        "claim.zip": (zip_claiming(10**12), "bytes unpacked"),
        "one line.csv.gz": (megabyte * 5000, "characters in line 1"),
        "endless.png": (gzip.compress(png_header(28, 28)) + megabyte * 5000, "500,000,000 bytes unpacked"),
        "longer.idx.gz": (gzip.compress(idx_header(1, 28, 28)) + megabyte * 5000, "longer than its header"),
    }
    for name, (content, _) in cases.items():
        (tmp_path / name).write_bytes(content)
    # Each thread of the linear algebra library reserves address space, which the cap would count.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", UNDER_A_CAP, *cases]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
    for line, (name, (_, cause)) in zip(done.stdout.splitlines(), cases.items(), strict=True):
        assert line.startswith(name)
        assert cause in line


def peak_memory(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_stream_is_counted_in_bounded_memory(rows, tmp_path, monkeypatch):
    monkeypatch.setattr(text, "MAX_UNPACKED_BYTES", 30_000_000)
    (path := tmp_path / "a.csv.gz").write_bytes(gzip.compress(f"{','.join(rows[0])}\n".encode() * 100) * 1000)

    def refuse():
        with pytest.raises(InputError, match="past the limit of 30,000,000 bytes"):
            data.load(path)

    refuse()  # imports are not counted
    assert peak_memory(refuse) < 5_000_000


@pytest.mark.parametrize(("limit", "unit"), [("MAX_UNPACKED_BYTES", "bytes"), ("_MOST_LINES", "rows")])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_an_oversized_table_is_refused_long_before_the_limit(limit, unit, pack, rows, tmp_path, monkeypatch):
    """Text that cannot be decoded stands at half the limit, and is never reached."""
    piece = "".join(",".join(row) + "\n" for row in rows).encode()
    monkeypatch.setattr(text, limit, 50 * {"bytes": len(piece), "rows": len(rows)}[unit])
    (path := tmp_path / "a.csv").write_bytes(pack(piece) * 25 + pack(b"\xff") + pack(piece) * 35)
    with pytest.raises(InputError, match=f"past the limit of [0-9,]+ {unit}"):
        data.load(path)
    path.write_bytes(pack(piece) * 48)
    assert len(data.load(path)) == 48 * len(rows)


@pytest.mark.parametrize("name", ["a.idx", "emnist.idx", "a.npz", "a.csv"])
def test_memory_grows_by_the_pixels(name, tmp_path):
    test = data.mnist("test")
    data.load(test.take(slice(1)), ink=False)  # imports are not counted
    peaks = []
    for count in (4000, 10_000) if name == "a.csv" else (10_000, 30_000):
        data.save(test.take(np.arange(count) % len(test)), path := tmp_path / f"{count}" / name)
        peaks.append((count, peak_memory(lambda: data.load(path))))
    (few, low), (many, high) = peaks
    assert (high - low) / (many - few) < 1.25 * 784


def test_identifiers_are_not_taken_for_classes():
    count = limits.MAX_CLASSES + 1
    with pytest.raises(InputError, match="different labels, past the limit"):
        data.Dataset.from_arrays(np.zeros((count, 4, 4)), np.arange(count))


def test_a_zip_in_a_zip_in_a_zip_ends(tmp_path):
    content = b""
    for _ in range(6):
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr("a.zip", content)
        content = packed.getvalue()
    (tmp_path / "a.zip").write_bytes(content)
    with pytest.raises(InputError, match="a zip inside 3 others"):
        data.load(tmp_path / "a.zip")


def test_the_docs_state_every_limit():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text(encoding="utf-8")
    stated = re.findall(r"^\|[^|]+\| ([0-9,]+) \|", page, re.MULTILINE)
    assert sorted(stated) == sorted(f"{limit:,}" for name, limit in vars(limits).items() if name.isupper())
