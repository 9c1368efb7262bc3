"""Keeps a game's verdicts, looks and thumbnails in step with its files: what is known, stale or to do."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace

from asset_studio.core.assets import Assets
from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.sources import open_source
from asset_studio.jobs.background.queue import WorkKind, WorkQueue
from asset_studio.jobs.background.updates import Updates
from asset_studio.jobs.background.worker_jobs import WorkerJob
from asset_studio.jobs.cache.database import CacheDatabase
from asset_studio.jobs.cache.records import (
    CacheRecord,
    LookRecord,
    RecordCache,
    ThumbnailRecord,
    VerdictRecord,
    look_cache,
    verdict_cache,
)
from asset_studio.jobs.cache.stamps import Stamps, own_files, stamp_all, unchanged
from asset_studio.jobs.preview.thumbnails import NO_OPENGL, has_engine_view, pictured_as, scaled_bitmap
from asset_studio.project.catalogue import builtin_asset, has_look
from asset_studio.project.listing import Listing
from asset_studio.targets.findings import unchecked
from asset_studio.targets.target import Target, rules_key
from asset_studio.targets.verdict import Asset, Kind, Scan

_LOOK_UP_AT_ONCE = 128
_NEEDS_OPENGL = (Kind.MESH, Kind.SKY)


class Tracker:
    """Knows what is up to date for each asset: says what to do next, takes results and collects updates."""

    def __init__(self, root: str, store: CacheDatabase, target: Target, scan: Scan) -> None:
        self.queue = WorkQueue()
        self.listing = Listing()
        self.updates = Updates(generation=-1)
        self._root = root
        self._store = store
        self._assets: dict[str, Asset] = {}
        self._builtins: dict[str, Asset] = {}
        self._stamps: dict[str, Stamps] = {}
        self._failed: set[str] = set()
        """Names that cost a worker. They are left alone until they change."""
        self._unmeasured: set[str] = set()
        """Names whose look alone cost a worker."""
        self._has_opengl = True
        self._as_engine = False
        self._unsaved: list[tuple[Asset, VerdictRecord]] = []
        self.restart(target, scan)

    def restart(self, target: Target, scan: Scan) -> None:
        """Everything is reported again, from the cache where it can be."""
        self.updates = Updates(self.updates.generation + 1, replies=self.updates.replies)
        self.target = target
        for name in self._builtins:
            self.queue.forget(name)
        self._builtins = {name: builtin_asset(name) for name in target.builtin_meshes()}
        self._open()
        self._take_scan(scan)
        self._failed.clear()
        self._unmeasured.clear()
        self.queue.start_over(self._assets, filter(self._can_draw, self._assets))

    def refresh(self, retry: bool = False) -> None:
        """Scans again, and compares every stamp. It reads no asset."""
        self._open()
        try:
            scan = self.listing.scan(self.target, Assets(self._source))
        except AssetError as error:
            scan = Scan((), advice=(Advice(error.code, str(error), error.remedy),))
        if scan != self._scan:
            self.updates.scan = scan
            for name in self._take_scan(scan):
                self._invalidate(name)
        for name, stamps in self._stamps.items():
            if not unchanged(self._source, stamps):
                stamps.update(stamp_all(self._source, stamps))
                self._invalidate(name)
        for name in self._failed | self._unmeasured if retry else ():
            self._invalidate(name)

    def show_engine_view(self, wanted: bool) -> None:
        """Whether the thumbnails of meshes are from now on drawn as the engine draws them."""
        self._as_engine = wanted
        self.updates.bitmaps.clear()
        for name, asset in self._assets.items():
            if has_engine_view(asset) and self._can_draw(name):
                self.queue.add(WorkKind.THUMBNAIL, name)

    def want(self, pictures: Iterable[tuple[str, int]]) -> None:
        possible = []
        for name, size in pictures:
            if self._can_draw(name):
                possible.append((name, size))
            else:
                self.updates.bitmaps.setdefault(name, {})[size] = None
        for name in self.queue.want(possible, time.monotonic()):
            self.updates.bitmaps.setdefault(name, {})

    def look_up_some(self) -> bool:
        """Consults the cache for a few names. False if none was left."""
        if (batch := self.queue.to_look_up(_LOOK_UP_AT_ONCE)) is None:
            return False
        work, names = batch
        assets = [self._asset(name) for name in names]
        found = self._find(work, assets)
        for asset in assets:
            if record := found.get(asset.name):
                self._accept(asset.name, record)
            elif asset.path and asset.name not in self._stamps:
                self._stamps[asset.name] = stamp_all(self._source, own_files(asset))
        return True

    def job(self, name: str) -> WorkerJob:
        asset = self._asset(name)
        return WorkerJob(self._source, self.target, asset, self._draws_as_engine(asset))

    def take_result(self, job: WorkerJob, record: CacheRecord) -> None:
        """One that is already out of date is dropped, and so its work stays in the queue."""
        if not self._is_current(job) or not unchanged(self._source, record.stamps):
            return
        if isinstance(record, VerdictRecord):
            self._unsaved.append((job.asset, record))
        elif isinstance(record, LookRecord):
            self._looks.keep([(job.asset, record)])
        elif isinstance(record, ThumbnailRecord):
            self._thumbnails[job.as_engine].keep([(job.asset, record)])
            if job.as_engine != self._draws_as_engine(job.asset):
                return
        self._accept(job.asset.name, record)

    def take_failure(self, work: WorkKind, job: WorkerJob, error: AssetError) -> None:
        if not self._is_current(job):
            return
        asset = job.asset
        if work is WorkKind.LOOK:
            cause = f"its look was not measured: {error.cause}"
            self.updates.problems.append(AssetError(error.code, cause, error.remedy, asset.path))
            self._unmeasured.add(asset.name)
            self._accept(asset.name, LookRecord({}, False))
            return
        if error.code == NO_OPENGL:
            if self._has_opengl:
                cause = f"meshes and skies get no thumbnails: {error.cause}"
                self.updates.problems.append(AssetError(error.code, cause, error.remedy))
            self._has_opengl = False
            names = [name for name in (*self._assets, *self._builtins) if not self._can_draw(name)]
        else:
            self._failed.add(asset.name)
            self.updates.problems.append(
                AssetError(error.code, error.cause, error.remedy, asset.path or asset.name)
            )
            names = [asset.name]
        for name in names:
            self._deliver(name, b"")
        if work.is_quick:
            self.queue.finish(WorkKind.VERDICT, asset.name)
            self.queue.finish(WorkKind.FACTS, asset.name)
            if not asset.ignored:
                self.updates.verdicts[asset.name] = unchecked(error)

    def take_updates(self, busy: bool, answered: int, holds_verdicts: bool) -> Updates:
        """If it `holds_verdicts`, they stay for a later report, with the facts and the looks."""
        updates, later = self.updates, Updates(self.updates.generation)
        if holds_verdicts:
            later.verdicts, later.facts, later.looks = updates.verdicts, updates.facts, updates.looks
            updates.verdicts, updates.facts, updates.looks = {}, {}, {}
        else:
            self.save()
        self.updates = later
        return replace(updates, remaining=self.queue.remaining, busy=busy, answered=answered)

    def save(self) -> None:
        """Verdicts go to the cache in batches, since one write costs as much as judging a small mesh."""
        if self._unsaved:
            self._reports.keep(self._unsaved)
            self._unsaved = []

    def _open(self) -> None:
        self.save()
        self._source = self.updates.source = open_source(self._root)
        self._reports = verdict_cache(self._store, self._source, rules_key(self.target))
        self._looks = look_cache(self._store, self._source, rules_key(self.target))
        self._thumbnails = {
            False: RecordCache(self._store, self._source, ThumbnailRecord),
            True: RecordCache(self._store, self._source, ThumbnailRecord, rules_key(self.target)),
        }

    def _find(self, work: WorkKind, assets: list[Asset]) -> Mapping[str, CacheRecord]:
        if work is not WorkKind.THUMBNAIL:
            return (self._reports if work is WorkKind.VERDICT else self._looks).find(assets)
        found: dict[str, ThumbnailRecord] = {}
        for as_engine, cache in self._thumbnails.items():
            found |= cache.find([each for each in assets if self._draws_as_engine(each) == as_engine])
        return found

    def _draws_as_engine(self, asset: Asset) -> bool:
        return self._as_engine and has_engine_view(asset)

    def _take_scan(self, scan: Scan) -> list[str]:
        """Returns the names that are new, or now stand for another file."""
        listed = {asset.name: asset for asset in scan.assets}
        assets = listed | {asset.name: asset for asset in scan.ignored if asset.name not in listed}
        for name in self._assets.keys() - assets.keys():
            self.queue.forget(name)
            self._failed.discard(name)
            self._unmeasured.discard(name)
            self._stamps.pop(name, None)
            self.updates.note_change(name)
        new = [name for name, asset in assets.items() if self._assets.get(name) != asset]
        self._scan, self._assets, self.queue.total = scan, assets, len(assets)
        self.queue.meshes = sum(asset.kind is Kind.MESH for asset in scan.assets)
        return new

    def _asset(self, name: str) -> Asset:
        return self._assets.get(name) or self._builtins[name]

    def _is_current(self, job: WorkerJob) -> bool:
        name = job.asset.name
        now = self._assets.get(name) or self._builtins.get(name)
        return job.target is self.target and job.asset == now

    def _can_draw(self, name: str) -> bool:
        asset = self._assets.get(name) or self._builtins.get(name)
        if asset is None or name in self._failed:
            return False
        kind = pictured_as(asset)
        return kind is not None and (self._has_opengl or kind not in _NEEDS_OPENGL)

    def _schedule(self, name: str) -> None:
        for work in (WorkKind.FACTS, WorkKind.LOOK):  # the verdict says whether they are needed
            self.queue.finish(work, name)
        if name in self._assets:
            self.queue.add(WorkKind.VERDICT, name)
        if self._can_draw(name):
            self.queue.add(WorkKind.THUMBNAIL, name)

    def _invalidate(self, name: str) -> None:
        self._failed.discard(name)
        self._unmeasured.discard(name)
        self.updates.note_change(name)
        self._schedule(name)

    def _accept(self, name: str, record: CacheRecord) -> None:
        known = self._stamps.setdefault(name, {})
        if any(known.get(path, stamp) != stamp for path, stamp in record.stamps.items()):
            self._invalidate(name)  # it changed, and the watcher has not said so yet
        known.update(record.stamps)
        if isinstance(record, ThumbnailRecord):
            self._deliver(name, record.image)
        elif isinstance(record, LookRecord):
            self.queue.finish(WorkKind.LOOK, name)
            self.updates.looks[name] = record.look
        elif isinstance(record, VerdictRecord):
            self.queue.finish(WorkKind.VERDICT, name)
            if record.verdict:
                self.updates.verdicts[name] = record.verdict
            if record.facts is None:
                self.queue.add(WorkKind.FACTS, name)
                return
            self.queue.finish(WorkKind.FACTS, name)
            self.updates.facts[name] = record.facts
            if has_look(self._asset(name), record.verdict):
                self.queue.add(WorkKind.LOOK, name)

    def _deliver(self, name: str, image: bytes) -> None:
        self.queue.finish(WorkKind.THUMBNAIL, name)
        for size in self.queue.take_sizes(name):
            self.updates.bitmaps.setdefault(name, {})[size] = scaled_bitmap(image, size)
