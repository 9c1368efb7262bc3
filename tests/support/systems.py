"""What Windows and macOS do differently: marks for tests that cannot run there, and imitations."""

import errno
import io
import os
import sys
from contextlib import nullcontext, suppress
from pathlib import Path

import pytest

ESCAPE = "\x9b" if os.name == "nt" else "\x1b"
"""A character that a terminal obeys, and that a file's name may hold."""

on_posix = pytest.mark.skipif(os.name == "nt", reason="it needs POSIX's modes, signals or file names")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux")


def make_link(path, to):
    """Skips the test on a Windows that allows none, as it is outside Developer Mode."""
    with suppress(OSError) if os.name == "nt" else nullcontext():
        path.symlink_to(to, target_is_directory=os.path.isdir(path.parent / to))  # noqa: PTH112 (never raises)
    if not path.is_symlink():
        pytest.skip("this system makes no symbolic link")


def ignore_case(monkeypatch, folder):
    """Under `folder`, a name finds a file in any letter case, and a file keeps the case that it was given."""
    if Path(str(folder).swapcase()).exists():
        return

    def found(path):
        if isinstance(path, int) or not (path := os.fspath(path)).startswith(f"{folder}{os.sep}"):
            return path
        there = str(folder)
        for name in Path(path).relative_to(folder).parts:
            with suppress(OSError):
                name = {each.lower(): each for each in os.listdir(there)}.get(name.lower(), name)  # noqa: PTH208
            there += os.sep + name
        return there

    def finding(call):
        return lambda path, *more, **options: call(found(path), *more, **options)

    def moving(call):
        def move(source, destination):
            if (moved := found(source)) != (taken := found(destination)):  # else, as on FAT, nothing happens
                call(moved, taken)
                call(taken, Path(taken).with_name(Path(destination).name))

        return move

    for name in ("stat", "lstat", "unlink", "link", "chmod"):
        monkeypatch.setattr(os, name, finding(getattr(os, name)))
    monkeypatch.setattr(io, "open", finding(io.open))
    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, moving(getattr(os, name)))


def hold_open(monkeypatch, file, tries):
    """As on Windows while another program reads `file`: so many tries to move or remove it fail."""
    left = [tries]

    def refusing(call):
        def change(*paths, **options):
            if os.fspath(file) in map(os.fspath, paths) and left[0] > 0:
                left[0] -= 1
                error = PermissionError(errno.EACCES, "Access is denied")
                error.winerror = 32 if os.fspath(paths[0]) == os.fspath(file) else 5
                raise error
            return call(*paths, **options)

        return change

    for name in ("rename", "replace", "unlink"):
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))
    monkeypatch.setattr("asset_studio.core.files._PAUSES", (0, 0, 0))
