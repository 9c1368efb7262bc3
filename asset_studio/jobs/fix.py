"""Repairs a game's assets: plan without writing, then write through the store of originals."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from asset_studio.core.errors import AssetError
from asset_studio.core.text import plural
from asset_studio.jobs.progress import Progress
from asset_studio.project.project import Project
from asset_studio.project.store.originals import Change, Delete, FileEdit, Move, Write
from asset_studio.project.store.swap import ABSENT, digest
from asset_studio.repair.outcome import Outcome, Remark
from asset_studio.repair.pipeline import listed_name, repair
from asset_studio.repair.registry import offers_for_ignored
from asset_studio.repair.request import Request
from asset_studio.targets.verdict import Asset

ACTION = "fix"
_MOST_THREADS = 4  # codecs and array work release the interpreter, but each holds whole pictures


@dataclass(frozen=True, slots=True)
class Plan:
    """What repairing some assets would do. Nothing is written yet."""

    outcomes: tuple[Outcome, ...]

    @property
    def changed(self) -> tuple[Outcome, ...]:
        return tuple(outcome for outcome in self.outcomes if outcome.files)

    @property
    def label(self) -> str:
        changed = self.changed
        return f"Repair {changed[0].original.name if len(changed) == 1 else plural(len(changed), 'asset')}"


def find_assets(project: Project, names: Sequence[str] = ()) -> list[Asset]:
    """By name or by path. With no names: all that are listed, and the files that a repair gets listed."""
    catalogue = project.catalogue
    if not names:
        # A source file beside its export, as x.flac is beside x.ogg, is nothing to repair.
        convertible = (each for each in catalogue.ignored if offers_for_ignored(each, project.target))
        named = {listed_name(each, project.target): each for each in convertible}
        free = {name: each for name, each in named.items() if not catalogue.get(name)}
        return [*catalogue.assets, *free.values()]
    by_path = {asset.path: asset for asset in catalogue.assets}
    found = {name: catalogue.get(name) or by_path.get(name) for name in names}
    if unknown := next((name for name, asset in found.items() if asset is None), None):
        raise _unknown(project, unknown)
    return list(dict.fromkeys(asset for asset in found.values() if asset))


def plan_fix(
    project: Project,
    assets: Sequence[Asset],
    request: Request,
    progress: Progress | None = None,
    repairer: Callable[..., Outcome] = repair,
) -> Plan:
    """It writes nothing, and blocks."""
    progress = progress or Progress()
    root, target = project.assets, project.target
    outcomes = []
    taken: set[str] = set()
    progress.start(len(assets), "Repairing")
    pool = ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1), "repair")
    try:
        for outcome in pool.map(lambda asset: repairer(root, asset, target, request), assets):
            progress.check()
            # x.mp3 and x.flac would both become the sound x.
            outcomes.append(_left_for_clash(outcome) if outcome.asset.name in taken else outcome)
            taken.add(outcome.asset.name)
            progress.advance(outcome.original.name)
    finally:
        pool.shutdown(cancel_futures=True)
    return Plan(tuple(outcomes))


def stage_fix(project: Project, plan: Plan) -> FileEdit:
    """For a plan that changes something. A file that was changed since it was planned is refused."""
    return project.store.edit(
        ACTION, plan.label, (each for outcome in plan.changed for each in _changes(project, outcome))
    )


def _changes(project: Project, outcome: Outcome) -> Iterator[Change]:
    removed = {path.casefold(): path for path, data in outcome.files.items() if data is None}
    for path, data in outcome.files.items():
        if data is None:
            continue
        twin = removed.get(path.casefold())
        if twin and project.assets.source.stamp(path):
            # On a disk that ignores letter case, x.GLB and x.glb are one file: removing one would lose both.
            del removed[path.casefold()]
            old = outcome.replaced[twin]
            yield Move(twin, path) if data == old else Write(twin, data, digest(old or b""))
        else:
            old = outcome.replaced[path]
            yield Write(path, data, ABSENT if old is None else digest(old))
    yield from map(Delete, removed.values())


def _left_for_clash(outcome: Outcome) -> Outcome:
    why = Remark("exists", f'Another file becomes "{outcome.asset.name}". Delete or rename one of the two.')
    return Outcome(outcome.original, outcome.original, outcome.before, outcome.before, unrepaired=(why,))


def _unknown(project: Project, name: str) -> AssetError:
    from rapidfuzz import process, utils

    names = [asset.name for asset in (*project.catalogue.assets, *project.catalogue.ignored)]
    near = process.extractOne(name, names, processor=utils.default_process, score_cutoff=70)
    remedy = f'Did you mean "{near[0]}"?' if near else "The list command gives the names."
    return AssetError("unknown-name", f'there is no asset called "{name}"', remedy)
