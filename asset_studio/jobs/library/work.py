"""The library's share of the background thread: which job comes next, and when to report."""

import queue
import time
from collections.abc import Callable

from asset_studio.jobs.background.queue import WorkKind
from asset_studio.jobs.background.side_work import SideJob
from asset_studio.jobs.library.indexer import Indexer
from asset_studio.jobs.library.requests import ItemRequests
from asset_studio.jobs.library.updates import LibraryUpdates
from asset_studio.jobs.preview.thumbnails import Opener
from asset_studio.project.library.items import Kit, LibraryItem
from asset_studio.project.library.library import Library
from asset_studio.targets.target import Target, rules_key

_SLICE = 0.02
_GIVE_WAY = 0.05
"""Seconds in which a search is answered and painted."""
_IDLE_WAIT = 1.0
_REPORT_EVERY = 0.05
_REPORT_KITS_EVERY = 0.4
"""The window lays its tiles out again for each report with a kit in it."""
_LARGEST_REPORT = 4000


class LibraryWork:
    """Puts what is on screen first: its thumbnails, facts and verdicts, after the names of new kits."""

    def __init__(
        self,
        library: Library,
        inbox: "queue.SimpleQueue[Callable[[LibraryWork], object]]",
        on_updates: Callable[[LibraryUpdates], object],
        target: Target,
        opener: Opener,
    ) -> None:
        self.paused = False
        self._library, self._inbox, self._on_updates = library, inbox, on_updates
        self._pending = LibraryUpdates()
        self._kits: dict[str, Kit | None] = {}
        self._gone: set[str] = set()
        """These wait for the next report with kits, so that no kit in the window names an item that went."""
        self.indexer = Indexer(self)
        self.requests = ItemRequests(self.indexer, self._pending, target, opener)
        self._target = rules_key(target)
        self._answered = 0
        self._last: LibraryUpdates | None = None
        self._reported_at = self._kits_reported_at = 0.0

    @property
    def waiting(self) -> int:
        return self.requests.waiting

    def close(self) -> None:
        self.indexer.close()
        self.requests.close()

    def set_target(self, target: Target) -> None:
        self._target = rules_key(target)
        self.requests.set_target(target)

    def refresh(self, retry: bool) -> None:
        self.indexer.refresh(retry)
        if retry:
            self.requests.retry()

    def turn(self) -> float:
        while not self._inbox.empty():
            self._answered += 1
            self._inbox.get()(self)
        is_more = self.requests.look_up_some() | self._index_some()
        is_held_back = not self._report()
        return 0 if is_more else _REPORT_EVERY if is_held_back or self.indexer.busy else _IDLE_WAIT

    def next_job(self, urgent: bool) -> SideJob | None:
        requests, indexer = self.requests, self.indexer
        if not urgent:
            return (
                None
                if self.paused
                else requests.next_job(WorkKind.VERDICT, False) or indexer.background_job()
            )
        if item := indexer.items.get(next(iter(requests.on_screen), "")):
            indexer.hasten(item.kit)
        return (
            requests.next_job(WorkKind.THUMBNAIL, True)
            or indexer.listing_job()
            or indexer.facts_job(requests.on_screen)
            or requests.next_job(WorkKind.VERDICT, True)
        )

    def on_item(self, item: LibraryItem, before: LibraryItem | None, kit: Kit) -> None:
        self._library.make_searchable(item, kit)
        self._pending.items[item.key] = item
        self._gone.discard(item.key)
        if before and (before.version, before.kind) != (item.version, item.kind):
            self.requests.forget(item.key)

    def on_kit(self, key: str, kit: Kit | None) -> None:
        self._kits[key] = kit
        self.requests.retry(key)

    def on_gone(self, key: str) -> None:
        self._library.make_unsearchable(key)
        self._gone.add(key)
        self.requests.forget(key)

    def _index_some(self) -> bool:
        """Whether to go on at once. It takes a step even while it gives way, or searches could starve it."""
        end = time.monotonic() + _SLICE
        while self.indexer.step() and (now := time.monotonic()) > self._library.searched_at + _GIVE_WAY:
            if now > end:
                return True
        return False

    def _report(self) -> bool:
        """False if something is held back."""
        now, updates = time.monotonic(), self._pending
        indexing = self.indexer.progress(self.paused)
        unasked = not self.paused and bool(indexing or self.requests.unjudged)
        busy = self.indexer.busy or self.requests.busy or unasked
        if busy and now - self._reported_at < _REPORT_EVERY and len(updates.items) < _LARGEST_REPORT:
            return False
        if (self._kits or self._gone) and (not busy or now - self._kits_reported_at > _REPORT_KITS_EVERY):
            updates.kits, self._kits, self._kits_reported_at = self._kits, {}, now
            updates.items |= dict.fromkeys(self._gone)
            self._gone = set()
        state = {
            "target": self._target,
            "away": frozenset(self.indexer.away),
            "indexing": indexing,
            "busy": busy,
            "answered": self._answered,
        }
        for name, value in state.items():
            setattr(updates, name, value)
        if updates != self._last:
            self._pending = self.requests.updates = LibraryUpdates()
            self._last, self._reported_at = LibraryUpdates(**state), now  # type: ignore[arg-type]
            self._on_updates(updates)
        return not self._kits
