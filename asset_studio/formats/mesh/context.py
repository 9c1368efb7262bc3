"""What one model's conversion looks up, loses and guesses."""

import hashlib
import posixpath
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from asset_studio.core.errors import AssetError
from asset_studio.core.text import listing
from asset_studio.formats.reading import InputFile
from asset_studio.formats.side_files import SideFileFinder

_MOST_NAMES = 12


class SideFileLookup(NamedTuple):
    """One search for a side file, and its result."""

    named: str
    beside: str
    path: str | None
    digest: str
    """Of the file's content; or why it cannot be read; or empty, if there is no such file."""


class MeshContext:
    """Gives a mesh reader its file and side files, and collects what it has to report."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.stem = posixpath.splitext(posixpath.basename(file.path))[0]
        self.lookups: dict[tuple[str, str], SideFileLookup] = {}
        self._finder = SideFileFinder(file.source)
        self._losses: dict[str, list[str]] = {}
        self._notes: dict[str, list[str]] = {}

    @property
    def losses(self) -> tuple[str, ...]:
        return _sentences(self._losses)

    @property
    def notes(self) -> tuple[str, ...]:
        return self._finder.notes + _sentences(self._notes)

    def run(self, convert: Callable[["MeshContext"], bytes]) -> bytes:
        with np.errstate(all="ignore"):  # the readers look for NaN and infinity in their results
            return convert(self)

    def find(self, named: str, beside: str) -> str | None:
        """The path of a side file that exists."""
        lookup = self.look_up(named, beside)
        return lookup.path if lookup.digest else None

    def look_up(self, named: str, beside: str) -> SideFileLookup:
        if (named, beside) not in self.lookups:
            path = self._finder.find(named, beside)
            self.lookups[named, beside] = SideFileLookup(named, beside, path, self._digest(path))
        return self.lookups[named, beside]

    def lose(self, sentence: str, *names: str) -> None:
        """`{}` stands for the names from every call with that sentence."""
        self._losses.setdefault(sentence, []).extend(names)

    def note(self, sentence: str, *names: str) -> None:
        """As `lose`, for a guess."""
        self._notes.setdefault(sentence, []).extend(names)

    def _digest(self, path: str | None) -> str:
        try:
            return hashlib.sha256(self.file.source.read(path)).hexdigest() if path else ""
        except AssetError as error:
            return "" if error.code == "missing" else error.code


def _sentences(found: dict[str, list[str]]) -> tuple[str, ...]:
    return tuple(
        sentence.replace("{}", listing(names, _MOST_NAMES), 1) if names else sentence
        for sentence, names in found.items()
    )
