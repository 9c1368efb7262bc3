"""Keeps the library's kits and items in step with the disk, in stages: names, then items, then facts."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any, Protocol

from msgspec.structs import replace

from asset_studio.jobs.background.side_work import SideJob
from asset_studio.jobs.library.index import LibraryIndex
from asset_studio.jobs.library.updates import Indexing
from asset_studio.jobs.library.worker_jobs import AWAY, find_kits, list_kit, read_some, survey_kit
from asset_studio.jobs.workers.pool import TIME_LIMIT, JobResult
from asset_studio.project.facts import Facts
from asset_studio.project.library.items import Kit, KitPlan, LibraryItem, Obstacle

_BATCH = 200
_SURVEY_LIMIT = 1800.0
"""Seconds. A kit may hold thousands of FBX files, and each is parsed for the names of its textures."""
_LONGEST_REST = 3.0
_REST = 10
"""A place is left alone for this many times as long as it took to list, since a poll asks again and again."""


class IndexListener(Protocol):
    """Hears what the indexer finds: a kit's new items, then the kit, then the items that it lost."""

    def on_item(self, item: LibraryItem, before: LibraryItem | None, kit: Kit) -> None: ...

    def on_kit(self, key: str, kit: Kit | None) -> None: ...

    def on_gone(self, key: str) -> None: ...


class Indexer:
    """Says which job comes next for the index, and takes its result. For the background thread."""

    def __init__(self, listener: IndexListener) -> None:
        self.kits: dict[str, Kit] = {}
        self.items: dict[str, LibraryItem] = {}
        self.away: set[str] = set()
        self._listener = listener
        self._index = LibraryIndex()
        self._places: tuple[str, ...] = ()
        self._steps: deque[Iterator[None]] = deque()
        """Work for this thread, in order. It comes before any job."""
        self._unlisted: dict[str, None] = {}
        self._rested_at: dict[str, float] = {}
        self._unnamed: dict[str, KitPlan] = {}
        self._unsurveyed: dict[str, KitPlan] = {}
        self._unread: dict[str, dict[str, None]] = {}
        """The keys of each kit's items that have no facts."""
        self._running: set[str] = set()
        """The places and kits that a worker is on."""
        self._suspects: set[str] = set()
        """Items that were in a job which failed. Each is read alone."""

    def close(self) -> None:
        self._index.close()

    @property
    def busy(self) -> bool:
        return bool(self._steps or self._unlisted or self._running or self._unnamed)

    def progress(self, paused: bool) -> Indexing | None:
        left = sum(map(len, self._unread.values()))
        return Indexing(left, len(self.items), paused) if left or self._unnamed or self._unsurveyed else None

    def set_places(self, places: Sequence[str]) -> None:
        before, self._places = self._places, tuple(places)
        self._steps += (self._load(each) for each in places if each not in before)
        self._steps += (self._leave(each) for each in before if each not in places)
        if not before:
            self._index.prune(places)
        self._rested_at.clear()
        # The new ones first. The others may lose or gain what lies in them.
        self._unlisted = dict.fromkeys(sorted(places, key=before.__contains__))

    def refresh(self, retry: bool) -> None:
        """With `retry`, also tries again what could not be read."""
        self._unlisted.update(dict.fromkeys(self._places))
        if retry:
            self._rested_at.clear()
            self._steps.append(self._retry())

    def step(self) -> bool:
        """The least part of this thread's own work, such as one item. False if there was none."""
        if not self._steps:
            return False
        if next(self._steps[0], self) is self:
            self._steps.popleft()
        return True

    def listing_job(self) -> SideJob | None:
        """What makes tiles appear."""
        if self._steps:
            return None
        for key, plan in self._unnamed.items():
            if key not in self._running:
                return self._job(key, partial(list_kit, plan), partial(self._take_items, plan, False))
        now = time.monotonic()
        for place in self._unlisted:
            if place not in self._running and now >= self._rested_at.get(place, 0):
                del self._unlisted[place]
                known = {
                    key: kit.stamp for key, kit in self.kits.items() if kit.place == place and kit.is_surveyed
                }
                others = [each for each in self._places if each != place]
                take = partial(self._take_plans, place, now)
                return self._job(place, partial(find_kits, place, others, known), take, _SURVEY_LIMIT)
        return None

    def facts_job(self, keys: Iterable[str]) -> SideJob | None:
        """For those of `keys` that have no facts, and are of one kit."""
        items = [
            item for key in keys if (item := self.items.get(key)) and key in self._unread.get(item.kit, ())
        ]
        kit = next((each.kit for each in items if f"facts {each.kit}" not in self._running), None)
        return self._read(kit, [each.key for each in items if each.kit == kit]) if kit else None

    def background_job(self) -> SideJob | None:
        if self._steps:
            return None
        for key, plan in self._unsurveyed.items():
            if key not in self._running:
                before = [each for each in self._items_of(self.kits.get(key)) if each.stamp]
                take = partial(self._take_items, plan, True)
                return self._job(key, partial(survey_kit, plan, before), take, _SURVEY_LIMIT)
        for key, unread in self._unread.items():
            if f"facts {key}" not in self._running and key not in self._unsurveyed:
                return self._read(key, unread)
        return None

    def hasten(self, kit: str) -> None:
        """For a kit that is on screen."""
        if kit in self._unsurveyed:
            self._unsurveyed = {kit: self._unsurveyed[kit]} | self._unsurveyed

    def _job(
        self,
        subject: str,
        call: Callable[[], object],
        take: Callable[[JobResult[Any]], Iterator[None]],
        time_limit: float = TIME_LIMIT,
    ) -> SideJob:
        def steps(result: JobResult[Any]) -> Iterator[None]:
            try:
                yield from take(result)
            finally:
                self._running.discard(subject)

        self._running.add(subject)
        return SideJob(call, lambda result: self._steps.append(steps(result)), time_limit)

    def _read(self, kit: str, keys: Iterable[str]) -> SideJob:
        items = [self.items[key] for key in islice(keys, _BATCH)]
        items = items[:1] if items[0].key in self._suspects else items
        call = partial(read_some, replace(self.kits[kit], keys=()), items)
        return self._job(f"facts {kit}", call, partial(self._take_facts, items))

    def _load(self, place: str) -> Iterator[None]:
        for kit, count in sorted(self._index.kits(place), key=lambda each: each[0].name.casefold()):
            items = []
            for item in self._index.items(kit):
                items.append(item)
                yield
            if kit.key not in self.kits:
                yield from self._set_kit(kit if len(items) == count else replace(kit, stamp=""), items)

    def _retry(self) -> Iterator[None]:
        for kit in list(self.kits.values()):
            if kit.problem:
                self.kits[kit.key] = replace(kit, stamp="")
            for item in self._items_of(kit):
                if item.facts and not (item.facts.digest or item.problem):
                    self._set_item(replace(item, facts=None), kit)
            yield

    def _leave(self, place: str) -> Iterator[None]:
        self.away.discard(place)
        yield from self._drop_kits(place, set())

    def _take_plans(self, place: str, started: float, result: JobResult[Any]) -> Iterator[None]:
        now = time.monotonic()
        self._rested_at[place] = now + min(_REST * (now - started), _LONGEST_REST)
        if place not in self._places:
            return
        plans: list[KitPlan] | None = result.value
        self.away = self.away | {place} if plans is None else self.away - {place}
        if plans is not None:
            yield from self._drop_kits(place, {each.kit.key for each in plans})
        for kit in [
            each for each in self.kits.values() if each.place == place and each.away != (plans is None)
        ]:
            self._unsurveyed.pop(kit.key, None)
            yield from self._set_kit(replace(kit, away=plans is None), self._items_of(kit))
        for plan in plans or ():
            key, known = plan.kit.key, self.kits.get(plan.kit.key)
            waiting = self._unnamed.get(key) or self._unsurveyed.get(key)
            if waiting and waiting.kit == plan.kit:
                continue
            self._unnamed.pop(key, None)
            self._unsurveyed.pop(key, None)
            if known and known.stamp == plan.kit.stamp and known.is_surveyed:
                continue
            if plan.kit.problem:
                yield from self._set_kit(plan.kit, [])
            elif known and known.keys and known.root == plan.kit.root:
                self._unsurveyed = {key: plan} | self._unsurveyed
            else:
                self._unnamed[key] = plan

    def _take_items(self, plan: KitPlan, is_survey: bool, result: JobResult[Any]) -> Iterator[None]:
        kit, queue = plan.kit, self._unsurveyed if is_survey else self._unnamed
        if queue.get(kit.key) is not plan:
            return  # it has changed again, or gone
        del queue[kit.key]
        error, items = result.error, result.value or []
        if error and error.code == AWAY:
            yield from self._lose(kit)
            return
        if error and is_survey and error.code.startswith("worker-"):
            # One file is to blame, and the others are still known by their names.
            self._unnamed[kit.key] = KitPlan(replace(kit, is_surveyed=True), plan.files)
            return
        kit = replace(
            kit, is_surveyed=kit.is_surveyed or is_survey or bool(error), problem=Obstacle.of(error)
        )
        for at, item in enumerate(items):
            # Its facts may have come while the kit was looked through.
            old = self.items.get(item.key)
            if old and old.facts and not item.facts and (old.version, old.kind) == (item.version, item.kind):
                items[at] = item.with_facts_of(old)
        if not kit.is_surveyed:
            self._unsurveyed[kit.key] = plan
        self._index.put(replace(kit, stamp="") if error else kit, items)  # the next run tries it again
        yield from self._set_kit(kit, items)

    def _take_facts(self, asked: list[LibraryItem], result: JobResult[Any]) -> Iterator[None]:
        if result.error and result.error.code == AWAY:
            if kit := self.kits.get(asked[0].kit):
                yield from self._lose(kit)
            return
        if result.error and len(asked) > 1:
            self._suspects.update(each.key for each in asked)
            return
        fresh = []
        for read in result.value or [replace(asked[0], facts=Facts())]:
            self._suspects.discard(read.key)
            if (item := self.items.get(read.key)) and (item.version, item.kind) == (read.version, read.kind):
                fresh.append(item := item.with_facts_of(read))
                self._set_item(item, self.kits[item.kit])
                yield
        self._index.update(fresh)

    def _lose(self, kit: Kit) -> Iterator[None]:
        """It counts as away until the next listing of its place tells more."""
        if kit.place in self._places:
            self._unlisted[kit.place] = None
        if known := self.kits.get(kit.key):
            yield from self._set_kit(replace(known, away=True), self._items_of(known))

    def _drop_kits(self, place: str, kept: set[str]) -> Iterator[None]:
        for queue in (self._unnamed, self._unsurveyed):
            for key in [key for key, each in queue.items() if each.kit.place == place and key not in kept]:
                del queue[key]
        for kit in [each for each in self.kits.values() if each.place == place and each.key not in kept]:
            self._index.remove(kit)
            self._unread.pop(kit.key, None)
            self._listener.on_kit(kit.key, None)
            yield from self._drop_items(self._items_of(kit))
            del self.kits[kit.key]

    def _set_kit(self, kit: Kit, items: Sequence[LibraryItem]) -> Iterator[None]:
        before = self._items_of(self.kits.get(kit.key))
        self.kits[kit.key] = kit = replace(kit, keys=tuple(each.key for each in items))
        self._unread.pop(kit.key, None)
        losers = {old.kit for key in kit.keys if (old := self.items.get(key))} - {kit.key}
        for item in items:
            self._set_item(item, kit)
            yield
        # At once, lest a tile show twice. With no stamp, they are looked through again.
        for loser in filter(None, map(self.kits.get, losers)):
            left = tuple(each.key for each in self._items_of(loser))
            self.kits[loser.key] = replace(loser, keys=left, stamp="")
            self._listener.on_kit(loser.key, self.kits[loser.key])
        self._listener.on_kit(kit.key, kit)
        kept = set(kit.keys)
        yield from self._drop_items([each for each in before if each.key not in kept])

    def _set_item(self, item: LibraryItem, kit: Kit) -> None:
        old, self.items[item.key] = self.items.get(item.key), item
        if old:
            self._mark_read(old)
        if item.facts is None and not kit.away:
            self._unread.setdefault(kit.key, {})[item.key] = None
        if item != old:
            self._listener.on_item(item, old, kit)

    def _drop_items(self, items: Sequence[LibraryItem]) -> Iterator[None]:
        for item in items:
            self._mark_read(self.items.pop(item.key))
            self._listener.on_gone(item.key)
            yield

    def _mark_read(self, item: LibraryItem) -> None:
        if unread := self._unread.get(item.kit):
            unread.pop(item.key, None)
            if not unread:
                del self._unread[item.kit]

    def _items_of(self, kit: Kit | None) -> list[LibraryItem]:
        """Without those that another kit has taken over."""
        found = map(self.items.get, kit.keys if kit else ())
        return [each for each in found if each and kit and each.kit == kit.key]
