"""The real name that an unknown one was most likely meant to be."""

import posixpath
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from asset_studio.core.near_names import most_edits
from asset_studio.formats.table import kind_of
from asset_studio.project.file_names import name_key
from asset_studio.project.rehearsal.replay import Replayer
from asset_studio.targets.verdict import Kind


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A real name to offer for an unknown one."""

    name: str
    why: str
    """How the two differ, as a clause."""

    def __str__(self) -> str:
        return f'Did you mean "{self.name}"? {self.why}.'


class Suggester:
    """Finds the name that an unknown one was meant to be."""

    def __init__(self, replayer: Replayer) -> None:
        self._replayer = replayer
        self._found: dict[str, Suggestion | None] = {}

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Every name that a pack may list."""
        return (*self._replayer.listed, *self._replayer.builtins[1:])

    def suggest(self, name: str) -> Suggestion | None:
        if name not in self._found:
            self._found[name] = self._search(name)
        return self._found[name]

    def remedy(self, name: str) -> str:
        """What to do about an unknown name."""
        found = self.suggest(name) or self._ignored.get(_stem(name))
        return str(found or "Add the file, or take the name out of the pack.")

    def _search(self, name: str) -> Suggestion | None:
        if near := next((each for each in self._by_fold.get(_fold(name), ()) if each != name), None):
            return Suggestion(near, _difference(name, near))
        if name in self._by_fold.get(_fold(name), ()):
            return None
        if namesakes := self._with_stem(_stem(name), name):
            near = max(namesakes, key=lambda each: _likeness(name, each))
            return Suggestion(near, self._replayer.target.wording.name_rule)
        return None if _stem(name) in self._ignored else self._typo(name)

    def _with_stem(self, stem: str, typed: str) -> list[str]:
        """A name typed with a kind's prefix is taken to mean that kind."""
        prefix = next(filter(typed.startswith, self._replayer.target.naming.prefixes), "")
        return [each for each in self._by_stem.get(stem, ()) if each.startswith(prefix)]

    def _typo(self, name: str) -> Suggestion | None:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        stem = _stem(name)
        if not (most := most_edits(stem)):
            return None
        found = process.extract(stem, self._stems, scorer=OSA.distance, score_cutoff=most, limit=8)
        nearest = next(filter(None, (self._with_stem(match, name) for match, _, _ in found)), ())
        near = max(nearest, key=lambda each: _likeness(name, each), default=None)
        return None if near is None else Suggestion(near, "It is spelt almost the same")

    @cached_property
    def _by_fold(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for name in self.names:
            index.setdefault(_fold(name), []).append(name)
        return index

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for name in self.names:
            index.setdefault(_stem(name), []).append(name)
        return index

    @cached_property
    def _stems(self) -> list[str]:
        return list(self._by_stem)

    @cached_property
    def _ignored(self) -> dict[str, str]:
        """Why a file that seems to be the one is not listed, by its stem."""
        return {
            _stem(asset.path): f"{asset.path} is there, but is not listed. {asset.ignored.message}"
            for asset in self._replayer.catalogue.ignored
            if asset.ignored
        }


def _fold(name: str) -> str:
    return name_key(name).strip()


def _stem(name: str) -> str:
    """Without the folders and extension, which is what the names of one file under each target share."""
    last = _fold(name).replace("\\", "/").rstrip("/").rpartition("/")[2]
    return last if kind_of(last) is Kind.FILE else last.rpartition(".")[0]


def _likeness(name: str, other: str) -> tuple[bool, int]:
    """Among files of one stem: the same kind of file first, then the same folder."""
    return kind_of(name) is kind_of(other), len(posixpath.commonprefix((_fold(name), _fold(other))))


def _difference(name: str, near: str) -> str:
    if unicodedata.normalize("NFC", name) == unicodedata.normalize("NFC", near):
        return "They look the same, but their accents are stored in different Unicode forms"
    return "A space at its end or start counts" if name.strip() == near.strip() else "Letter case counts"
