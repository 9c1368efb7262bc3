"""The thumbnails and verdicts of the library's items, which are made only when they are asked for."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from typing import Any

import msgspec

from asset_studio.jobs.background.queue import WorkKind
from asset_studio.jobs.background.side_work import SideJob
from asset_studio.jobs.cache.database import CacheDatabase
from asset_studio.jobs.cache.records import build_token
from asset_studio.jobs.library.indexer import Indexer
from asset_studio.jobs.library.updates import LibraryUpdates
from asset_studio.jobs.library.worker_jobs import draw_item, judge_item
from asset_studio.jobs.preview.thumbnails import Opener, scaled_bitmap
from asset_studio.jobs.workers.pool import JobResult, default_size
from asset_studio.project.library.items import ImportStatus, ImportVerdict, LibraryItem, Obstacle
from asset_studio.targets.target import Target, rules_key

_KEPT_REQUESTS = 300
"""More tiles than a screen shows. Older requests have been scrolled past."""
_LOOK_UPS = {WorkKind.THUMBNAIL: 8, WorkKind.VERDICT: 200}
_VERDICTS = msgspec.msgpack.Decoder(ImportVerdict)


class ItemRequests:
    """Answers requests from the cache, or else with a job. The newest request comes first."""

    def __init__(self, indexer: Indexer, updates: LibraryUpdates, target: Target, opener: Opener) -> None:
        self.updates = updates
        self._indexer, self._target, self._opener = indexer, target, opener
        self._store = CacheDatabase()
        self._sizes: dict[str, set[int]] = {}
        """The items on screen, newest first, and the sizes at which a thumbnail is still awaited."""
        self._unchecked: dict[WorkKind, OrderedDict[str, None]] = {each: OrderedDict() for each in _LOOK_UPS}
        self._missing: dict[WorkKind, OrderedDict[str, None]] = {each: OrderedDict() for each in _LOOK_UPS}
        self._judged: set[str] = set()
        self._running: dict[str, WorkKind] = {}
        self._unsure: set[str] = set()
        """Those whose answer may have come of a passing fault, such as a zip that was being replaced."""

    def close(self) -> None:
        self._store.close()

    @property
    def on_screen(self) -> Iterable[str]:
        return self._sizes

    @property
    def waiting(self) -> int:
        return sum(key in missing for missing in self._missing.values() for key in self._sizes)

    @property
    def busy(self) -> bool:
        return bool(self._running or any(self._unchecked.values()) or self.waiting)

    @property
    def unjudged(self) -> int:
        return len(self._missing[WorkKind.VERDICT])

    def set_target(self, target: Target) -> None:
        self._target, self._judged = target, set()
        self.updates.verdicts.clear()
        self.judge_only(())

    def want(self, pictures: Sequence[tuple[str, int]]) -> None:
        """A size of 0 asks for no thumbnail."""
        newest: dict[str, set[int]] = {}
        for key, size in pictures:
            newest.setdefault(key, self._sizes.pop(key, set())).update({size} - {0})
            if size and key not in self._missing[WorkKind.THUMBNAIL]:
                self._unchecked[WorkKind.THUMBNAIL][key] = None
        self._judge(newest)
        self._sizes = newest | self._sizes
        for key in list(islice(self._sizes, max(_KEPT_REQUESTS, len(newest)), None)):
            if self._sizes.pop(key):
                self.updates.bitmaps.setdefault(key, {})
            for work in _LOOK_UPS:
                self._unchecked[work].pop(key, None)
            self._missing[WorkKind.THUMBNAIL].pop(key, None)
            self._missing[WorkKind.VERDICT].pop(key, None)

    def _judge(self, keys: Iterable[str]) -> None:
        missing = self._missing[WorkKind.VERDICT]
        fresh = (key for key in keys if key not in self._judged and key not in missing)
        self._unchecked[WorkKind.VERDICT].update(dict.fromkeys(fresh))

    def judge_only(self, keys: Iterable[str]) -> None:
        """These, and what is on screen."""
        self._unchecked[WorkKind.VERDICT].clear()
        self._missing[WorkKind.VERDICT].clear()
        self._judge(self._sizes)
        self._judge(keys)

    def forget(self, key: str) -> None:
        """For an item whose files have changed."""
        self._judged.discard(key)
        self.updates.verdicts.pop(key, None)
        if key in self._sizes:
            self.updates.bitmaps[key] = {}
            self._judge([key])

    def retry(self, kit: str | None = None) -> None:
        items = self._indexer.items
        for key in [key for key in self._unsure if key not in items or kit in (None, items[key].kit)]:
            self._unsure.remove(key)
            self.forget(key)
            self.updates.withdrawn.add(key)

    def look_up_some(self) -> bool:
        """Whether there was anything to look up."""
        work = next((work for work, keys in self._unchecked.items() if keys), None)
        if work is None:
            return False
        unchecked = self._unchecked[work]
        shown = (key for key in self._sizes if key in unchecked)
        keys = list(islice(shown, _LOOK_UPS[work])) or list(islice(unchecked, _LOOK_UPS[work]))
        items = [item for key in keys if (item := self._indexer.items.get(key))]
        for key in keys:
            del unchecked[key]
        found = self._store.get([self._cache_key(work, each) for each in items])
        for item in items:
            if (data := found.get(self._cache_key(work, item))) is not None:
                self._answer(work, item.key, data)
            elif not self._indexer.kits[item.kit].away:
                self._missing[work][item.key] = None
            elif work is WorkKind.THUMBNAIL:
                self._unsure.add(item.key)
                self._answer(work, item.key, b"")
        return True

    def next_job(self, work: WorkKind, on_screen: bool) -> SideJob | None:
        missing, busy = self._missing[work], list(self._running.values()).count(work)
        if work is WorkKind.VERDICT and busy >= default_size() - 1:
            return None  # one may take seconds, and a worker must stay free for thumbnails
        for key in self._sizes if on_screen else list(islice(missing, _KEPT_REQUESTS)):
            if key in missing and key not in self._running:
                del missing[key]
                if not (item := self._indexer.items.get(key)):
                    continue
                self._running[key] = work
                kit = msgspec.structs.replace(self._indexer.kits[item.kit], keys=())
                call: Callable[[], object] = partial(judge_item, item, kit, self._target)
                if work is WorkKind.THUMBNAIL:
                    call = partial(draw_item, item, kit, self._target, self._opener)
                return SideJob(call, partial(self._take, work, item, self._cache_key(work, item)))
        return None

    def _take(self, work: WorkKind, item: LibraryItem, cache_key: bytes, result: JobResult[Any]) -> None:
        del self._running[item.key]
        if not (now := self._indexer.items.get(item.key)):
            return
        if self._cache_key(work, now) != cache_key:
            self._unchecked[work][item.key] = None
            return
        value, is_repeatable = result.value or (b"", False)
        if work is WorkKind.VERDICT:
            if error := result.error:
                value = ImportVerdict(ImportStatus.FAILS, str(Obstacle.of(error)))
            value = msgspec.msgpack.encode(value)
        if is_repeatable:
            self._store.put({cache_key: value})
        else:
            self._unsure.add(item.key)
        self._answer(work, item.key, value)

    def _answer(self, work: WorkKind, key: str, data: bytes) -> None:
        self._missing[work].pop(key, None)
        if work is WorkKind.VERDICT:
            self._judged.add(key)
            self.updates.verdicts[key] = _VERDICTS.decode(data)
        elif sizes := self._sizes.get(key):
            self.updates.bitmaps.setdefault(key, {}).update(
                {each: scaled_bitmap(data, each) for each in sizes}
            )
            sizes.clear()

    def _cache_key(self, work: WorkKind, item: LibraryItem) -> bytes:
        target = rules_key(self._target) if work is WorkKind.VERDICT else ""
        parts = build_token(), work.name, target, item.key, item.kind, item.version, *item.copies
        return "\0".join(parts).encode(errors="surrogatepass")
