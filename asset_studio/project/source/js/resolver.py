"""Finds the files that the paths in a web game's code reach, and the paths that reach none."""

import os
import posixpath
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from asset_studio.project.file_names import name_key
from asset_studio.project.listing import is_built
from asset_studio.project.source.js.files import PAGES, is_source
from asset_studio.project.source.js.paths import HOLE, Base, Certainty, CodePath
from asset_studio.project.source.js.reader import WebCode

_SERVED_WHOLE = ("public", "static")


@dataclass(frozen=True, slots=True)
class Reach:
    """The files, relative to the game folder, that one path in the code comes to."""

    path: CodePath
    files: tuple[str, ...] = ()
    wrong_case: bool = False
    """They differ from it in letter case, so a server would not find them."""
    guessed: bool = False
    """They only end as the path does."""


class FileIndex:
    """Looks up paths and patterns among some files, whatever the disk makes of letter case."""

    def __init__(self, files: Iterable[str], ignores_case: bool = False) -> None:
        self._key = name_key if ignores_case else _composed
        self._files = sorted((self._key(file), file) for file in files)
        self._found: dict[str, list[str]] = {}

    def matching(self, pattern: str) -> list[str]:
        if pattern not in self._found:
            first, *rest = self._key(pattern).split(HOLE)
            start = bisect_left(self._files, (first,))
            end = bisect_left(self._files, (first + ("\U0010ffff" if rest else "\0"),))
            # What is served from the game's own folder has nothing before its slash.
            slash = "" if first else "/"
            self._found[pattern] = [
                file
                for key, file in self._files[start:end]
                if not rest or _ends_so(slash + key[len(first) :], rest)
            ]
        return self._found[pattern]

    def has_folder(self, folder: str) -> bool:
        start = self._key(f"{folder}/")
        at = bisect_left(self._files, (start,))
        return at < len(self._files) and self._files[at][0].startswith(start)


class PathResolver:
    """Tries each path where a browser or a bundler would. `root` is the assets folder within the game."""

    def __init__(
        self, game: Path, code: WebCode, listed: Sequence[str], root: str, base_url: str = ""
    ) -> None:
        self._game, self._code, self._root = game, code, root
        self.files = [file for file in listed if not is_built(file) or (root and file.startswith(f"{root}/"))]
        self.listed = frozenset(self.files)
        self._exact = FileIndex(self.files)
        self._served = [each for each in _SERVED_WHOLE if self._exact.has_folder(each)]
        self._mounts = [
            (code.site_base.strip("/"), each) for each in ("", root, *self._served) if code.site_base
        ]
        self._mounts += [(base_url.removeprefix("./").strip("/"), root)] if base_url else []

    @cached_property
    def _caseless(self) -> FileIndex:
        return FileIndex(self.files, ignores_case=True)

    def reaches(self) -> list[Reach]:
        return [self.reach(path) for path in self._code.paths]

    def reach(self, path: CodePath) -> Reach:
        if not _says_enough(path):
            return Reach(path)
        near = list(self._places(path, path.spelt))
        if found := self._among(self._exact, near, path):
            return Reach(path, found)
        far = []
        if path.base is Base.ANY and (path.is_media or path.user):
            far = [posixpath.normpath(f"{folder}/{path.spelt}") for folder in self._named_folders]
        if found := self._among(self._exact, far, path, every=True):
            return Reach(path, found)
        if not path.is_media and path.certainty is not Certainty.LOADED:
            return Reach(path)
        if found := self._among(self._caseless, [*near, *far], path):
            return Reach(path, found, wrong_case=True)
        if path.base is Base.ANY and path.user:
            anywhere = [f"{HOLE}/{path.spelt.lstrip('./')}"]
            if found := self._among(self._exact, anywhere, path):
                return Reach(path, found, guessed=True)
            if found := self._among(self._caseless, anywhere, path):
                return Reach(path, found, wrong_case=True)
        return Reach(path)

    def has_folder_of(self, path: CodePath) -> bool:
        """Whether the first folder that the path spells is one of the game's."""
        first, slash, _ = path.spelt.lstrip(f"./{HOLE}").partition("/")
        return bool(slash) and HOLE not in first and bool(self._caseless.matching(f"{HOLE}/{first}/{HOLE}"))

    def lies_outside(self, path: CodePath) -> bool:
        """Whether it names a file that is there, in a folder that is not listed."""
        places = self._places(path, path.spelt) if path.is_whole else ()
        unlisted = (each for each in places if each.startswith(".") or "/." in each or is_built(each))
        return any(os.path.isfile(self._game / each) for each in unlisted)  # noqa: PTH113 (never raises)

    def _among(
        self, index: FileIndex, places: list[str], path: CodePath, every: bool = False
    ) -> tuple[str, ...]:
        found: dict[str, None] = {}
        for place in places:
            found |= dict.fromkeys(file for file in index.matching(place) if _may_mean(path, file))
            if found and path.is_whole and not every:
                break
        return tuple(found)

    def _places(self, path: CodePath, spelt: str) -> Iterator[str]:
        """What `spelt` may come to, relative to the game folder."""
        if spelt[0] == HOLE:
            yield HOLE + spelt[1:].replace("/./", "/").replace("//", "/").removeprefix("./")
            return
        own = posixpath.dirname(path.file)
        if path.base is Base.FILE and spelt[0] != "/":
            yield _joined(own, spelt)
            if not path.file.endswith((".css", *PAGES)):  # a bundler leaves such a URL to the browser
                return
        takes_root = path.base is not Base.PAGE or self._root_is_served
        yield from self._from_pages(path, spelt)
        from_top = posixpath.normpath(f"/{spelt.lstrip('/')}").lstrip("/")  # a browser stops at the top
        for prefix, folder in self._mounts:
            if from_top.startswith(f"{prefix}/"):
                yield _joined(folder, from_top[len(prefix) + 1 :])
        yield from (_joined(folder, from_top) for folder in (*self._served, *[self._root] * takes_root))
        if path.base is Base.ANY:
            yield _joined(own, spelt)

    def _from_pages(self, path: CodePath, spelt: str) -> Iterator[str]:
        pages = self._code.pages
        if path.file.endswith(PAGES):
            own = posixpath.dirname(path.file)
            folders = [own] if own in pages else list(pages)
        else:
            folders = [each for each in pages if pages[each] or not each or path.file.startswith(f"{each}/")]
        if spelt[0] == "/" or not folders:
            folders = [*folders, ""]
        name = posixpath.basename(self._root)
        if name != "public" and not (name in _SERVED_WHOLE and self._code.uses_vite):
            # A build may copy it under its own name.
            folders = [*folders, posixpath.dirname(self._root)]
        for folder in dict.fromkeys(folders):
            yield _joined(folder, spelt.lstrip("/"))
            if spelt.startswith("../"):
                yield _joined(folder, spelt.lstrip("./"))

    @cached_property
    def _root_is_served(self) -> bool:
        """False where the game's URLs spell the root's name, so that one without it reaches nothing."""
        if not self._code.pages:
            return True
        votes = 0
        for path in self._code.paths:
            if path.base is Base.PAGE and path.is_media and path.spelt[0] != HOLE:
                bare = _joined(self._root, path.spelt.lstrip("./"))
                places = (
                    each for each in self._from_pages(path, path.spelt) if each.startswith(f"{self._root}/")
                )
                if any(each != bare and self._exact.matching(each) for each in places):
                    votes -= 1
                elif self._exact.matching(bare):
                    votes += 1
        return votes > 0

    @cached_property
    def _named_folders(self) -> list[str]:
        """Each folder that the code spells, whole or as the start of a path."""
        found: dict[str, None] = {}
        for path in self._code.paths:
            start = path.spelt.lstrip(HOLE).partition(HOLE)[0]
            if "/" in start and not (path.is_whole and path.is_media):
                places = self._places(path, start)
                found |= dict.fromkeys(each for each in places if self._exact.has_folder(each))
        return list(found)


def _says_enough(path: CodePath) -> bool:
    """A text such as `${a}s` or `${x}.${y}` is not taken for every file that it happens to fit."""
    if path.is_whole or path.is_media or path.certainty is Certainty.LOADED:
        return True
    return any("/" in piece and piece.strip("./") for piece in path.pieces)


def _may_mean(path: CodePath, file: str) -> bool:
    """A decoder's folder is fetched with its scripts. No other path is taken for code."""
    return not is_source(file) or (
        path.base is Base.PAGE and path.certainty <= Certainty.OPTIONAL and path.is_folder
    )


def _joined(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def _ends_so(text: str, pieces: list[str]) -> bool:
    """Whether the pieces come in this order, the last at the end."""
    if not text.endswith(pieces[-1]):
        return False
    at, end = 0, len(text) - len(pieces[-1])
    for piece in pieces[:-1]:
        if (at := text.find(piece, at, end)) < 0:
            return False
        at += len(piece)
    return True


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
