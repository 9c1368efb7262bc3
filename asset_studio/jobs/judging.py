"""Judges a game's assets, reading only those that changed since they were last judged."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.sources import Source
from asset_studio.jobs.cache.database import CacheDatabase
from asset_studio.jobs.cache.records import (
    Kept,
    LookRecord,
    RecordCache,
    VerdictRecord,
    look_cache,
    verdict_cache,
)
from asset_studio.jobs.cache.stamps import RecordingSource, own_files
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.workers.running import Runner, run_here
from asset_studio.project.catalogue import has_look
from asset_studio.project.project import Project
from asset_studio.targets.findings import unchecked
from asset_studio.targets.target import Target, rules_key
from asset_studio.targets.verdict import Asset, Scan, Verdict


def judge_all(
    project: Project,
    assets: Iterable[Asset] | None = None,
    progress: Progress | None = None,
    *,
    with_facts: bool = False,
) -> None:
    """Fills the catalogue with verdicts on `assets`, or on all that it lists. It blocks."""
    wanted = list(project.catalogue.assets if assets is None else assets)
    source, target = project.assets.source, project.target
    with closing(CacheDatabase()) as store:
        reports = _records(
            project,
            wanted,
            verdict_cache(store, source, rules_key(target)),
            lambda asset: examine(source, target, asset, with_facts),
            progress or Progress(),
            "Checking",
            lambda report: bool(report.facts) or not with_facts,
        )
    project.catalogue.record(
        {name: report.verdict for name, report in reports.items() if report.verdict},
        {name: report.facts for name, report in reports.items() if report.facts},
    )


def measure_all(project: Project, assets: Iterable[Asset], progress: Progress | None = None) -> None:
    """Fills the catalogue with the looks of those of `assets` that are judged to load. It blocks."""
    wanted = [each for each in assets if has_look(each, project.catalogue.verdict(each.name))]
    source, target = project.assets.source, project.target
    with closing(CacheDatabase()) as store:
        records = _records(
            project,
            wanted,
            look_cache(store, source, rules_key(target)),
            partial(examine_look, source, target),
            progress or Progress(),
            "Measuring",
        )
    project.catalogue.record({}, looks={name: record.look for name, record in records.items()})


def _records(
    project: Project,
    wanted: Sequence[Asset],
    cache: RecordCache[Kept],
    make: Callable[[Asset], Kept],
    progress: Progress,
    label: str,
    suffices: Callable[[Kept], bool] = lambda _: True,
) -> dict[str, Kept]:
    """By name: from the cache, or else made and put there."""
    # A path that only a pack names may be refused, or spelt in a case that only this disk forgives.
    cacheable = {each.name: each for each in wanted if project.catalogue.get(each.name) == each}
    found = cache.find(list(cacheable.values()))
    found = {name: record for name, record in found.items() if suffices(record)}
    stale = [asset for asset in wanted if asset.name not in found]
    fresh: dict[str, Kept] = {}
    progress.start(len(stale), label)
    try:
        for asset in stale:
            progress.check()
            fresh[asset.name] = make(asset)
            progress.advance(asset.name)
    finally:
        # Also when interrupted, so that the next run goes on from here.
        cache.keep((cacheable[name], record) for name, record in fresh.items() if name in cacheable)
    return found | fresh


def examine_look(source: Source, target: Target, asset: Asset) -> LookRecord:
    from asset_studio.targets.looks.measure import measure_look  # a plain check does not pay for it

    recording = RecordingSource(source)
    recording.stamp(asset.path)
    look = measure_look(Assets(recording), asset, target)
    return LookRecord(recording.stamps, recording.repeatable, look)


def examine(source: Source, target: Target, asset: Asset, with_facts: bool) -> VerdictRecord:
    recording = RecordingSource(source)
    verdict = None if asset.ignored else target.judge(Assets(recording), asset)
    facts = None
    if with_facts:
        from asset_studio.jobs.facts import gather_facts

        facts = gather_facts(recording, asset, verdict)
    for path in (*own_files(asset), *(verdict.side_files if verdict else ())):
        recording.stamp(path)
    verdict = verdict and with_files(recording, target, asset, verdict)
    return VerdictRecord(recording.stamps, recording.repeatable, verdict, facts)


def with_files(source: RecordingSource, target: Target, asset: Asset, verdict: Verdict) -> Verdict:
    """Adds the asset's files and their sizes. `source` is the one that it was judged through."""
    # An engine that loads only what it listed never opens the textures that a mesh links to.
    linked = () if target.naming.listed_only else verdict.side_files
    files = {}
    for path in (*own_files(asset), *linked):
        if stamp := source.stamp(path):
            files[path] = stamp[1]
        elif path in source.contents:  # a server's files have no stamps
            files[path] = len(source.contents[path])
    return replace(verdict, files=files)


def judge_named(
    target: Target, assets: Assets, names: Iterable[str], progress: Progress, run: Runner = run_here
) -> tuple[Scan, dict[str, Verdict]]:
    """For a URL, which cannot be listed: the files that the packs name stand in for its scan.

    Fetches each file once. Raises if the server cannot be reached, which is no fault of any asset.
    """
    wanted = list(target.naming.candidates(names))
    found: list[Asset] = []
    verdicts: dict[str, Verdict] = {}
    progress.start(len(wanted), "Fetching")
    for candidates in wanted:
        progress.check()
        source = _ServedSource(assets.source)
        served = next((each for each in candidates if _is_served(source, each)), None)
        # A scan would not have listed a file that is not there; an engine without one asks all the same.
        if asset := served or (None if target.naming.listed_only else candidates[0]):
            found.append(asset)
            try:
                verdicts[asset.name] = run(partial(_judge_served, source, target, asset), asset.path)
            except AssetError as error:
                verdicts[asset.name] = unchecked(error)
        progress.advance(candidates[0].name)
    return Scan(tuple(found)), verdicts


class _ServedSource(RecordingSource):
    """Takes a 403 for a missing file, which is how a storage bucket that lists nothing answers one."""

    def read(self, path: str) -> bytes:
        try:
            return super().read(path)
        except AssetError as error:
            if getattr(error.__cause__, "code", None) == 403:
                raise AssetError("missing", error.cause, error.remedy, error.path) from error
            raise


def _judge_served(source: RecordingSource, target: Target, asset: Asset) -> Verdict:
    return with_files(source, target, asset, target.judge(Assets(source), asset))


def _is_served(source: RecordingSource, asset: Asset) -> bool:
    from urllib.error import HTTPError, URLError

    for path in own_files(asset):
        try:
            Assets(source).load(path)
        except AssetError as error:
            if isinstance(error.__cause__, URLError) and not isinstance(error.__cause__, HTTPError):
                raise AssetError(
                    error.code, error.cause, "Check that the server is up.", source.root
                ) from error
            if error.code == "missing":
                continue
        return True
    return False
