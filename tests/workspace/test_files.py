"""A write leaves the old file or the new one, whatever happens to the process or the disk."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from melonink import files
from melonink.errors import InputError

SAVE_FOR_EVER = """
import itertools, sys
from melonink import files
for turn in itertools.count():
    files.write_atomically(sys.argv[1], bytes([turn % 256]) * 2_000_000)
    if turn == 0:
        print(flush=True)
"""

WITH_A_FULL_DISK = """
import resource, sys
from melonink.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))
main(sys.argv[1:])
"""

# Root may write anywhere, so it becomes nobody first.
AS_AN_ORDINARY_USER = """
import os, sys
from melonink import files
from melonink.errors import InputError
if os.getuid() == 0:
    os.setuid(65534)
for attempt in (files.check_writable, lambda path: files.write_atomically(path, b"new")):
    for path in sys.argv[1:]:
        try:
            attempt(path)
        except InputError as error:
            print(error)
"""


@pytest.mark.parametrize("delay", [0, 0.001, 0.003, 0.007, 0.013])
def test_a_kill_leaves_a_whole_file(delay, tmp_path):
    path = tmp_path / "model"
    with subprocess.Popen([sys.executable, "-c", SAVE_FOR_EVER, path], stdout=subprocess.PIPE) as saver:
        saver.stdout.readline()
        time.sleep(delay)
        saver.kill()
    content = path.read_bytes()
    assert content == content[:1] * 2_000_000
    assert list(tmp_path.glob("[!.]*")) == [path]


@pytest.mark.parametrize("output", ["old.csv", "old.idx", "folder"])
def test_a_full_disk_gets_a_message_and_changes_nothing(output, tmp_path):
    old = {tmp_path / name: b"old" for name in ("old.csv", "old.idx", "old-labels.idx")}
    for path, content in old.items():
        path.write_bytes(content)
    command = [sys.executable, "-Bc", WITH_A_FULL_DISK, "data", "convert", "mnist", output, "--split=test"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert (
        done.stderr == f"Error: Cannot write {output} (file too large); choose a writable place with room.\n"
    )
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == old


def test_a_read_only_place_is_found_before_writing():
    with tempfile.TemporaryDirectory() as name:  # pytest's own folders are closed to other users
        folder = Path(name)
        (folder / "kept").write_bytes(b"old")
        (folder / "kept").chmod(0o444)
        folder.chmod(0o555)
        command = [sys.executable, "-c", AS_AN_ORDINARY_USER, "deeper/new", "kept"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
        assert done.stdout.splitlines() == 2 * [
            "Cannot write deeper/new (permission denied); choose a writable place with room.",
            "Cannot write kept, which is read-only; choose another name.",
        ]
        assert (folder / "kept").read_bytes() == b"old"


def test_checking_leaves_nothing_behind(tmp_path):
    files.check_writable(tmp_path / "a/b/model")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("path", [".", "file/model", "x" * 300])
def test_an_impossible_path_is_found_before_writing(path, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot write"):
        files.check_writable(tmp_path / path)


def test_a_link_and_permissions_survive_replacing(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    files.write_atomically(link, b"new")
    assert link.is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_new_file_replaces_none(tmp_path):
    paths = [files.create_new(tmp_path, "a", ".txt", content) for content in (b"1", b"2")]
    assert {path.name: path.read_bytes() for path in paths} == {"a.txt": b"1", "a-2.txt": b"2"}
