"""What earlier releases offered and stored; see tests/releases/README.md."""

import zipfile
from pathlib import Path

import pytest

_FOLDERS = sorted(each.parent for each in (Path(__file__).parents[1] / "releases").glob("*/surface.json"))
each_release = pytest.mark.parametrize("release", _FOLDERS, ids=lambda folder: folder.name)


def unpack(archive, folder):
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(folder)
    return folder
