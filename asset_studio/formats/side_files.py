"""Finds the files that a download's model names, as its artist meant them. Verdicts never use this."""

import posixpath
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from asset_studio.core.errors import AssetError
from asset_studio.core.sources import FolderEntry, Source
from asset_studio.formats.kind import Kind
from asset_studio.formats.table import BY_SUFFIX, format_of, readable_kind

_FOLDERS_UP = 2
_MOST_PIECES = 8
_TEXTURE_FOLDERS = frozenset(("textures", "texture", "tex", "maps", "images", "materials"))


class SideFileFinder:
    """Finds side files despite letter case, Unicode form, or a path on the artist's own machine."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._listings: dict[str, dict[str, list[FolderEntry]]] = {}
        self._taken: dict[str, str] = {}

    @property
    def notes(self) -> tuple[str, ...]:
        """A sentence on each file that was taken in place of the one named."""
        return tuple(f'Took "{path}" for "{named}".' for named, path in self._taken.items())

    def find(self, named: str, beside: str) -> str | None:
        """The path of what the file at `beside` calls `named`, which is plain text and no URI."""
        folder, written = posixpath.dirname(beside), named.replace("\\", "/")
        if (stated := _inside(folder, written)) and self._is_spelt_so(stated):
            return stated
        tried = list(filter(None, (stated, *self._likely_paths(folder, written))))
        found = next(filter(None, map(self._matching, tried)), None) or self._same_picture(tried)
        if found:
            self._taken[named] = found
        return found

    def found_or_meant(self, named: str, beside: str) -> str:
        """Failing `find`, where it was meant to be. One outside the source is taken to lie beside."""
        folder, written = posixpath.dirname(beside), named.replace("\\", "/")
        meant = _inside(folder, written) or posixpath.join(folder, posixpath.basename(written))
        return self.find(named, beside) or meant

    def _is_spelt_so(self, path: str) -> bool:
        """By the listing, so that the answer is the same on a disk that ignores letter case."""
        if not self._listing(""):
            return True  # a server lists nothing, and can only be asked
        self._source.stamp(path)  # so that a cached result goes out of date when the file appears
        return self._matching(path) == path

    def _likely_paths(self, folder: str, written: str) -> Iterator[str]:
        """The longest end of the path first, the nearest folder first, and then the usual folders."""
        pieces = [piece for piece in written.split("/") if piece not in ("", ".", "..")][-_MOST_PIECES:]
        homes = [folder]
        while homes[-1] and len(homes) <= _FOLDERS_UP:
            homes.append(posixpath.dirname(homes[-1]))
        for start in range(len(pieces)):
            yield from (posixpath.join(home, *pieces[start:]) for home in homes)
        for home in homes if pieces else ():
            for folded, entries in self._listing(home).items():
                if entries[0].is_dir and (folded in _TEXTURE_FOLDERS or folded.endswith(".fbm")):
                    yield posixpath.join(home, entries[0].name, pieces[-1])

    def _matching(self, path: str) -> str | None:
        """The file that differs from `path` at most in letter case and Unicode form."""
        found, pieces = "", path.split("/")
        for at, piece in enumerate(pieces, 1):
            entries = self._listing(found).get(_fold(piece), ())
            names = [each.name for each in entries if each.is_dir == (at < len(pieces))]
            if not names:
                return None
            found = posixpath.join(found, piece if piece in names else names[0])
        return found

    def _same_picture(self, paths: Iterable[str]) -> str | None:
        """Kits are often modelled with wood.psd or wood.tga, and shipped with wood.png."""
        for path in paths:
            folder, name = posixpath.split(path)
            if format_of(name).kind is not Kind.IMAGE:
                return None
            listing = self._listing(folder)
            # In the table's order, so that wood.png is taken before wood.dds or wood.exr.
            for folded in (posixpath.splitext(_fold(name))[0] + suffix for suffix in BY_SUFFIX):
                if folded in listing and readable_kind(folded) is Kind.IMAGE:
                    return posixpath.join(folder, listing[folded][0].name)
        return None

    def _listing(self, folder: str) -> dict[str, list[FolderEntry]]:
        if folder not in self._listings:
            try:
                entries = self._source.entries(folder)
            except AssetError:
                entries = []
            self._listings[folder] = _by_folded_name(tuple(entries))
        return self._listings[folder]


def _inside(folder: str, written: str) -> str | None:
    path = posixpath.normpath(posixpath.join(folder, written))
    return None if path.startswith(("/", "../")) or ":" in written else path


@lru_cache(maxsize=8)
def _by_folded_name(entries: tuple[FolderEntry, ...]) -> dict[str, list[FolderEntry]]:
    """Kept, since each of a kit's models looks through the same folders."""
    listing: dict[str, list[FolderEntry]] = {}
    for entry in entries:
        listing.setdefault(_fold(entry.name), []).append(entry)
    return listing


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
