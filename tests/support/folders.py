"""Compares whole folders."""

import errno
import os


def read_tree(folder):
    """Every file's bytes and every folder (as None), but for the store of originals."""
    paths = (path for path in sorted(folder.rglob("*")) if ".asset-studio" not in path.parts)
    return {
        path.relative_to(folder).as_posix(): None if path.is_dir() else path.read_bytes() for path in paths
    }


def forbid_listing(monkeypatch, name):
    """As a folder's mode would, for any user but root."""
    scandir = os.scandir

    def refuse(path):
        if os.path.basename(str(path)) == name:  # noqa: PTH119 (it may be a descriptor)
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
