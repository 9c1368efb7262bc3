"""The library as one window sees it, beside its game."""

import os
import threading
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from asset_studio.core.signal import Signal
from asset_studio.project.facts import Facts
from asset_studio.project.library.document import LibraryChoices, LibraryDocument
from asset_studio.project.library.items import ImportStatus, ImportVerdict, Kit, LibraryItem, library_key
from asset_studio.project.project import Project
from asset_studio.project.query import AssetState, Field, Query, parse_query
from asset_studio.project.search_index import Matches, SearchEntry, SearchIndex

if TYPE_CHECKING:
    from asset_studio.project.library.owned import OwnedItems

_NO_FACTS = Facts()
_STATUSES: dict[str, tuple[ImportStatus, ...]] = {
    AssetState.FAILING: (ImportStatus.FAILS,),
    AssetState.LOOKS_WRONG: (ImportStatus.LOOKS_WRONG,),
    AssetState.FINE: (ImportStatus.FINE,),
    AssetState.NOTES: (ImportStatus.NEEDS_LOSSY,),
    AssetState.LOADING: (ImportStatus.FINE, ImportStatus.NEEDS_LOSSY, ImportStatus.LOOKS_WRONG),
}


class Library:
    """Holds the kits and items known so far, and searches them. `LibraryService` fills it in.

    It reads no asset. Use it from one thread, but where a method says otherwise.
    """

    def __init__(self, project: Project) -> None:
        self.document = LibraryDocument()
        self.relisted: Signal[()] = Signal()
        """Places, kits or items came or went."""
        self.updated: Signal[frozenset[str]] = Signal()
        """These items' facts, verdicts, tags or favourites changed."""
        self.touched: Signal[frozenset[str]] = Signal()
        """These items' files changed or went, so their thumbnails and previews are out of date."""
        self.opened: str | None = None
        """A folder or zip that is indexed for this window alone."""
        self.away: frozenset[str] = frozenset()
        """The places that cannot be reached."""
        self.searched_at = 0.0
        """When the last search began. The background thread then leaves the GIL to the window."""
        self._project = project
        self._kits: dict[str, Kit] = {}
        self._items: dict[str, LibraryItem] = {}
        self._verdicts: dict[str, ImportVerdict] = {}
        self._index: SearchIndex[str] = SearchIndex()
        self._tagging = threading.Lock()
        self._shown: tuple[Kit, ...] | None = None
        self._keys: dict[str, Sequence[str]] = {}
        self._owned: OwnedItems | None = None
        self._owned_book: object = None
        folder = project.location.assets_folder
        self._game_assets = os.path.realpath(folder) if folder else None
        self.document.changed.connect(self._follow_choices)
        project.catalogue.judged.connect(self._forget_owned)
        project.catalogue.rescanned.connect(self._forget_owned)

    @property
    def places(self) -> tuple[str, ...]:
        return self.document.state.places

    @property
    def kits(self) -> tuple[Kit, ...]:
        """By name. They leave out the open game's own assets, and what is only `opened`."""
        if self._shown is None:
            places = set(self.places)
            kits = (self._without_game(each) for each in self._kits.values() if each.place in places)
            shown = (each for each in kits if each.keys or each.problem)
            self._shown = tuple(sorted(shown, key=_by_name))
        return self._shown

    def kit(self, key: str) -> Kit | None:
        return self._kits.get(key)

    def item(self, key: str) -> LibraryItem | None:
        return self._items.get(key)

    def keys(self, under: str = "") -> Sequence[str]:
        """Kit by kit: all of the library, one kit by its key, or what lies in a folder or zip by its path."""
        if under not in self._keys:
            self._keys[under] = self._list(under)
        return self._keys[under]

    def find(self, query: Query, among: Sequence[str]) -> Matches[str]:
        self.searched_at = time.monotonic()
        return self._index.find(query, among, lambda field, value: self._holders(field, value, among))

    def prepare_search(self) -> None:
        """Spares the first key the look-up of every item's row, which the index keeps until one changes."""
        self._index.find(parse_query("is:favourite"), self.keys(), lambda *_: ())

    def found_by(self, key: str, matches: Matches[str]) -> str:
        return self._index.found_by(key, matches)

    def verdict(self, key: str) -> ImportVerdict | None:
        """None until it was asked for and has come."""
        return self._verdicts.get(key)

    def in_game(self, key: str) -> str | None:
        """The name of the game's asset that is this item, or was made from it."""
        item = self._items.get(key)
        return self._owned_items().name_of(item) if item else None

    def is_favourite(self, key: str) -> bool:
        return key in self.document.state.favourites

    def tags(self, key: str) -> tuple[str, ...]:
        """The user's own. Those of an `info.json` are among its facts."""
        return self.document.state.tags.get(key, ())

    def all_tags(self) -> Counter[str]:
        tags = self.document.state.tags
        return Counter(tag for key, each in tags.items() if key in self._items for tag in each)

    def make_searchable(self, item: LibraryItem, kit: Kit) -> None:
        """Any thread. The service's calls it before it hands the item over, since it takes a while."""
        with self._tagging:
            entry = SearchEntry(
                item.caption,
                item.folder,
                item.kind,
                item.formats,
                kit.name,
                self.tags(item.key),
                path=item.paths[0],
                facts=item.facts or _NO_FACTS,
            )
            self._index.set(item.key, entry)

    def make_unsearchable(self, key: str) -> None:
        """Any thread."""
        self._index.remove(key)

    def record(
        self,
        kits: Mapping[str, Kit | None],
        items: Mapping[str, LibraryItem | None],
        verdicts: Mapping[str, ImportVerdict],
        away: frozenset[str],
        withdrawn: Iterable[str] = (),
    ) -> None:
        """None is a kit or an item that has gone."""
        touched, updated = set(withdrawn), set(verdicts)
        for key in touched:
            self._verdicts.pop(key, None)
        for key, item in items.items():
            if before := self._items.pop(key, None):
                updated.add(key)
                if item is None or (before.version, before.kind) != (item.version, item.kind):
                    touched.add(key)
                    self._verdicts.pop(key, None)
            if item:
                self._items[key] = item
        self._verdicts.update(verdicts)
        for key, kit in kits.items():
            if kit:
                self._kits[key] = kit
            else:
                self._kits.pop(key, None)
        if kits or away != self.away:
            self.away = away
            self._relist()
        if touched:
            self.touched.emit(frozenset(touched))
        if updated:
            self.updated.emit(frozenset(updated))

    def forget_verdicts(self) -> None:
        keys, self._verdicts = frozenset(self._verdicts), {}
        self.updated.emit(keys)

    def set_opened(self, place: str | None) -> None:
        self.opened = place
        self._relist()

    def _relist(self) -> None:
        self._shown, self._keys = None, {}
        self.relisted.emit()

    def _list(self, under: str) -> Sequence[str]:
        if not under:
            return tuple(chain.from_iterable(each.keys for each in self.kits))
        if kit := self._kits.get(under):
            return self._without_game(kit).keys
        is_real = under == self.opened or under in self.places
        start = library_key(under if is_real else os.path.realpath(under)) + "/"
        found: list[str] = []
        for kit in sorted(self._kits.values(), key=_by_name):
            if f"{kit.key}/".startswith(start):
                found += self._without_game(kit).keys
            elif start.startswith(f"{kit.key}/"):
                found += (key for key in self._without_game(kit).keys if key.startswith(start))
        return tuple(found)

    def _without_game(self, kit: Kit) -> Kit:
        """A folder that is only looked through is no game, nor is one that holds the whole place."""
        assets = self._game_assets
        if not assets or self.opened:
            return kit
        start = library_key(assets) + "/"
        is_near = start.startswith(f"{kit.key}/") or kit.key.startswith(start)
        if not is_near or Path(kit.place).is_relative_to(assets):
            return kit
        return replace(kit, keys=tuple(key for key in kit.keys if not key.startswith(start)))

    def _holders(self, field: Field, value: str, among: Sequence[str]) -> Iterable[str]:
        if field is Field.IS and value == AssetState.FAVOURITE:
            return self.document.state.favourites
        if field is Field.IS and value in _STATUSES:
            return [key for key, each in self._verdicts.items() if each.status in _STATUSES[value]]
        return ()

    def _owned_items(self) -> "OwnedItems":
        book = self._project.recipes.state
        if self._owned is None or book is not self._owned_book:
            from asset_studio.project.library.owned import OwnedItems

            self._owned, self._owned_book = OwnedItems(self._project), book
        return self._owned

    def _forget_owned(self, _names: object = None) -> None:
        self._owned = None

    def _follow_choices(self, before: LibraryChoices) -> None:
        now = self.document.state
        retagged = {key for key, _ in before.tags.items() ^ now.tags.items()}
        for key in retagged:
            if (item := self._items.get(key)) and (kit := self._kits.get(item.kit)):
                self.make_searchable(item, kit)
        if before.places != now.places:
            self._relist()
        if changed := (before.favourites ^ now.favourites) | retagged:
            self.updated.emit(changed)


def _by_name(kit: Kit) -> tuple[str, str]:
    return kit.name.casefold(), kit.key
