"""What the browser shows of an entry, be it the game's or the library's."""

import posixpath
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import compress, repeat
from operator import not_
from typing import Any, TypeVar

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QPixmap

from asset_studio.formats.table import kind_of, readable_kind
from asset_studio.jobs.preview.motion import TileSubject
from asset_studio.project.catalogue import Status
from asset_studio.project.facts import Facts
from asset_studio.project.library.items import ImportStatus
from asset_studio.project.recipes.recipe import Labels
from asset_studio.targets.verdict import Asset, Kind, Scan
from asset_studio.ui.browser import captions
from asset_studio.ui.browser.outline import Entry, names_of
from asset_studio.ui.mime import names_to_mime
from asset_studio.ui.workspace import Workspace

Badge = Status | ImportStatus
Value = TypeVar("Value")

_MEMOS_KEPT = 3


@dataclass(frozen=True, slots=True)
class EntrySummary:
    """All that a tile or a row is painted from, but for its picture."""

    name: str
    """With its folder."""
    caption: str
    kind: Kind
    path: str = ""
    facts: Facts | None = None
    badge: Badge | None = None
    favourite: bool = False
    dimmed: bool = False
    in_game: bool = False
    """For an item of the library."""
    remark: str = ""
    """Why it is dimmed."""


def split(entries: Sequence[Entry]) -> tuple[list[Asset], list[str]]:
    """The game's assets, and the library's keys."""
    is_key = list(map(isinstance, entries, repeat(str)))
    return list(compress(entries, map(not_, is_key))), list(compress(entries, is_key))  # type: ignore[arg-type]


class Entries:
    """Answers the views' questions about an entry, from the game's catalogue or from the library."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.project = workspace.project
        self._library = workspace.library.contents
        self._file_names: tuple[Scan | None, Counter[str]] = None, Counter()
        self._memos: dict[Hashable, dict[str, Any]] = {}
        catalogue = self.project.catalogue
        for changed in (self._library.updated, catalogue.judged, catalogue.touched):
            workspace.listen(changed, self._forget)
        for replaced in (catalogue.rescanned, self.project.recipes.changed):
            workspace.listen(replaced, self._memos.clear)

    def remembered(
        self, purpose: Hashable, value_of: Callable[[Entry], Value], listed: Sequence[Entry]
    ) -> list[Value]:
        """`value_of` each. It is not asked again until the entry changes, so a key does not ask 50,000."""
        memo = self._memos[purpose] = self._memos.pop(purpose, {})
        if len(self._memos) > _MEMOS_KEPT:
            del self._memos[next(iter(self._memos))]
        names = names_of(listed)
        unknown = list(map(not_, map(memo.__contains__, names)))
        memo.update(zip(compress(names, unknown), map(value_of, compress(listed, unknown)), strict=True))
        return list(map(memo.__getitem__, names))

    def summary(self, entry: Entry) -> EntrySummary:
        return self._of_asset(entry) if isinstance(entry, Asset) else self._of_item(entry)

    def pixmap(self, entry: Entry, size: int) -> QPixmap | None:
        if isinstance(entry, Asset):
            return self.workspace.background.pixmap(entry.name, size)
        return self.workspace.library.pixmap(entry, size)

    def name(self, entry: Entry) -> str:
        if isinstance(entry, Asset):
            return entry.name
        return item.caption if (item := self._library.item(entry)) else ""

    def facts(self, entry: Entry) -> Facts | None:
        if isinstance(entry, Asset):
            return self.project.catalogue.facts(entry.name)
        return item.facts if (item := self._library.item(entry)) else None

    def look(self, entry: Entry) -> float | None:
        """The share that looks different in the engine."""
        catalogue = self.project.catalogue
        found = catalogue.look(entry.name) if isinstance(entry, Asset) else self._library.verdict(entry)
        return found.share if found else None

    def status(self, entry: Entry) -> Badge:
        if isinstance(entry, Asset):
            return self.project.catalogue.status(entry.name)
        return verdict.status if (verdict := self._library.verdict(entry)) else Status.PENDING

    def labels(self, entry: Entry) -> Labels:
        if isinstance(entry, Asset):
            return self.project.recipes.state.labels_of(entry)
        item = self._library.item(entry)
        kit = self._library.kit(item.kit) if item else None
        return Labels(self._library.is_favourite(entry), self._library.tags(entry), kit.name if kit else "")

    def verdict_words(self, entry: Entry) -> str:
        if isinstance(entry, Asset):
            return captions.verdict_words(self.project, entry)
        return verdict.headline if (verdict := self._library.verdict(entry)) else captions.UNCHECKED

    def description(self, entry: Entry) -> str:
        if isinstance(entry, Asset):
            return captions.description(self.project, entry)
        return captions.item_description(self._library, entry, self._name_in_game(entry))

    def mime(self, entries: Sequence[Entry]) -> QMimeData | None:
        """A pack cannot name a file that the engine ignores, but a model among those may be a prop."""
        assets, keys = split(entries)
        names = [each.name for each in assets if not each.ignored]
        models = [each.name for each in assets if each.ignored and readable_kind(each.path) is Kind.MESH]
        return names_to_mime(names, models, keys) if names or models or keys else None

    def subject(self, entry: Entry, clip: str) -> TileSubject | None:
        """What plays while the mouse rests on its tile."""
        if isinstance(entry, Asset):
            return TileSubject(
                self.project.assets.source, entry, self.workspace.background.shows_engine_view, clip
            )
        found = self.workspace.library.service.candidate(entry)
        if found is None or found.problem or found.kind not in (Kind.MESH, Kind.SOUND):
            return None
        path = found.paths[0]
        return TileSubject(found, Asset(path, kind_of(path), path), clip=clip)

    def _forget(self, keys: frozenset[str]) -> None:
        for memo in self._memos.values():
            for key in keys:
                memo.pop(key, None)

    def _name_in_game(self, key: str) -> str | None:
        return None if self._library.opened else self._library.in_game(key)

    def _of_asset(self, asset: Asset) -> EntrySummary:
        catalogue = self.project.catalogue
        # In a folder of which the engine lists nothing, there is nothing to stand back from.
        dimmed = asset.ignored is not None and bool(catalogue.assets)
        has_badge = asset.path and (dimmed or not asset.ignored)
        return EntrySummary(
            asset.name,
            self._caption(asset),
            (asset.kind is Kind.FILE and readable_kind(asset.path)) or asset.kind,
            asset.path,
            catalogue.facts(asset.name),
            catalogue.status(asset.name) if has_badge else None,
            self.labels(asset).favourite,
            dimmed,
            remark=captions.ignored_words(asset) if dimmed else "",
        )

    def _of_item(self, key: str) -> EntrySummary:
        if (item := self._library.item(key)) is None:
            return EntrySummary("", "", Kind.FILE)
        kit = self._library.kit(item.kit)
        away = kit is not None and kit.away
        verdict = self.workspace.library.verdict(key)
        return EntrySummary(
            item.caption,
            item.caption,
            item.kind,
            item.paths[0],
            item.facts,
            verdict.status if verdict else None if away else Status.PENDING,
            self._library.is_favourite(key),
            away,
            self._name_in_game(key) is not None,
            "away" if away else "",
        )

    def _caption(self, asset: Asset) -> str:
        if asset.name != asset.path or "/" not in asset.name:
            return posixpath.basename(asset.name)
        scan = self.project.catalogue.scan
        if self._file_names[0] is not scan:
            paths = (each.path for each in (*scan.assets, *scan.ignored))
            self._file_names = scan, Counter(path.rpartition("/")[2] for path in paths)
        return captions.file_caption(asset.path, self._file_names[1][posixpath.basename(asset.path)] > 1)
