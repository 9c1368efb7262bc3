"""Finds the licence text that came with a download's file."""

import json
import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from pathlib import Path

from asset_studio.core.encoding import OR_LATIN_1, decode_text
from asset_studio.core.errors import AssetError
from asset_studio.core.sources import FolderSource, Source
from asset_studio.jobs.importing.candidate import Candidate
from asset_studio.jobs.importing.models import folder_words
from asset_studio.jobs.importing.stems import GENERIC_FOLDERS, USER_FOLDERS
from asset_studio.project.credits.credit import Credit
from asset_studio.project.credits.embedded import credit_in_fields
from asset_studio.project.credits.wording import LONGEST_TEXT, credit_in_text, one_line
from asset_studio.project.words import words_of

_TEXT = re.compile(r"[^.]*|.*\.(txt|md|licen[cs]e)", re.IGNORECASE)
_LICENCE = re.compile(r"licen[cs]e|copying|copyright", re.IGNORECASE)
_READ_ME = re.compile(r"_?read[-_ ]?me", re.IGNORECASE)
_INFO = "info.json"
_PROGRAM_SIGNS = {"package.json", "main.roc", "packs.toml", "assets.toml", "Cargo.toml", "project.godot"}
"""The licence in such a folder is that of the program, whose assets may come from anywhere."""
_INNER_FOLDERS = GENERIC_FOLDERS | {"audio", "sounds", "ogg", "wav", "png", "textures", "characters"}
_MOST_FOLDERS_UP = 3


class LicenceTexts:
    """Gives candidates their credits. It lists each folder once, and reads each text once."""

    def __init__(self) -> None:
        self._names: dict[tuple[str, str], list[str]] = {}
        self._credits: dict[tuple[str, str], Credit] = {}

    def credit_of(self, candidate: Candidate, own: Credit) -> Credit:
        """`own` is what its file says, which comes first."""
        return replace(own.completed_by(self._beside(candidate)), kit=one_line(candidate.kit))

    def _beside(self, candidate: Candidate) -> Credit:
        """The nearest licence text decides, even if it is not understood."""
        stem = posixpath.splitext(posixpath.basename(candidate.paths[0]))[0]
        for source, folder in _folders_around(candidate):
            names = self._listed(source, folder)
            if not _PROGRAM_SIGNS.isdisjoint(names):
                break
            texts = _texts_for(stem, names)
            rest = [name for name in names if name == _INFO or (_READ_ME.match(name) and not texts)]
            found = [self._read(source, posixpath.join(folder, name)) for name in (*texts, *rest)]
            if not all(each.agrees_with(other) for each in found for other in found):
                break
            if (credit := reduce(Credit.filled_from, found, Credit())) != Credit() or texts:
                return credit
        return Credit()

    def _listed(self, source: Source, folder: str) -> list[str]:
        key = source.root, folder
        if key not in self._names:
            self._names[key] = []
            with suppress(AssetError):
                files = (each.name for each in source.entries(folder) if not each.is_dir)
                self._names[key] = [name for name in files if _tells(name)]
        return self._names[key]

    def _read(self, source: Source, path: str) -> Credit:
        key, name = (source.root, path), posixpath.basename(path)
        if key not in self._credits:
            self._credits[key] = Credit()
            with suppress(AssetError, ValueError, RecursionError):
                stamp = source.stamp(path)
                text = (
                    decode_text(source.read(path), OR_LATIN_1) if stamp and stamp[1] <= LONGEST_TEXT else ""
                )
                if name != _INFO:
                    self._credits[key] = credit_in_text(text, bool(_LICENCE.search(name)))
                elif isinstance(fields := json.loads(text), dict):
                    self._credits[key] = credit_in_fields(fields)
        return self._credits[key]


def _tells(name: str) -> bool:
    is_text = not name.startswith(".") and _TEXT.fullmatch(name)
    return name in (_INFO, *_PROGRAM_SIGNS) or bool(
        is_text and (_LICENCE.search(name) or _READ_ME.match(name))
    )


def _texts_for(stem: str, names: list[str]) -> list[str]:
    """`tree_license.txt` is for the tree, and `font_license.txt` or `rock.glb.license` are not."""
    own, shared = [], []
    for name in filter(_LICENCE.search, names):
        subject = _LICENCE.split(name)[0].rstrip(" -_.")
        if stem.casefold() in (subject.casefold(), posixpath.splitext(subject)[0].casefold()):
            own.append(name)
        elif set(words_of(subject)) <= {"cc", "0", "cc0", "asset", "assets", "kenney", "readme", "and"}:
            shared.append(name)
    return own or shared


def _folders_around(candidate: Candidate) -> Iterator[tuple[Source, str]]:
    """Nearest first, as far as its download goes."""
    source, folder = candidate.source, posixpath.dirname(candidate.paths[0])
    while folder:
        yield source, folder
        folder, name = posixpath.split(folder)
        if name.lower().endswith(".zip") and not _is_inner(posixpath.basename(folder)):
            return  # a zip is a download of its own, but for the one in Sketchfab's `source`
    if not isinstance(source, FolderSource):
        yield source, ""
        return
    # A file that was picked from a kit's `Models/GLB format` has its licence further up.
    place = Path(os.path.abspath(source.folder))  # noqa: PTH100 (keeps links)
    for each in (place, *place.parents[:_MOST_FOLDERS_UP]):
        is_users = each.name.casefold() in USER_FOLDERS or each == Path.home()
        if each == place or not is_users:
            yield FolderSource(each), ""
        if is_users or not _is_inner(each.name):
            return


def _is_inner(name: str) -> bool:
    """Whether a folder only sorts a kit's files by kind or format."""
    return bool(name) and _INNER_FOLDERS.issuperset(folder_words(name))
