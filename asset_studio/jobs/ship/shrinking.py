"""Makes one asset's files as they ship. It is for a worker, and writes nothing."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from asset_studio.core.assets import Assets
from asset_studio.core.sources import FolderSource, Source
from asset_studio.jobs.cache.stamps import RecordingSource
from asset_studio.jobs.ship.plan import PlannedAsset
from asset_studio.repair.outcome import Movement, Remark
from asset_studio.repair.shrink.result import Shrunk
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Kind


@dataclass(frozen=True, slots=True)
class ShippedAsset:
    """One row of the table: what became of an asset, and its bytes before and after."""

    name: str
    kind: Kind
    paths: tuple[str, ...]
    before: int
    after: int
    changes: tuple[Remark, ...] = ()
    taken_back: tuple[Remark, ...] = ()
    look: float | None = None
    """The share of a changed mesh that the engine draws otherwise than it did."""
    movement: Movement | None = None


@dataclass(frozen=True, slots=True)
class ShippedFiles:
    """An asset's files as they ship, with its row."""

    row: ShippedAsset
    inputs: str
    """As `hash_inputs` gives it for the bytes that were read."""
    files: Mapping[str, bytes] = field(repr=False)


def hash_inputs(source: Source, planned: PlannedAsset) -> str:
    digest = hashlib.sha256(ascii((planned.paths, planned.shared)).encode())
    for path in (*planned.paths, *planned.shared):
        digest.update(hashlib.sha256(source.read(path)).digest())
    return digest.hexdigest()


def shrunk_files(folder: FolderSource, planned: PlannedAsset, target: Target, lossy: bool) -> ShippedFiles:
    from asset_studio.repair.shrink.pipeline import shrink

    source = RecordingSource(folder)
    shrunk = shrink(Assets(source), planned.asset, target, lossy, planned.shared, planned.verdict)
    return _shipped(source, planned, shrunk)


def copied_files(folder: FolderSource, planned: PlannedAsset, why: Remark) -> ShippedFiles:
    return _shipped(RecordingSource(folder), planned, Shrunk(taken_back=(why,)))


def _shipped(source: RecordingSource, planned: PlannedAsset, shrunk: Shrunk) -> ShippedFiles:
    changed = {path: data for path, data in shrunk.files.items() if path in planned.paths}
    files = {path: source.read(path) for path in planned.paths}
    before, after = sum(map(len, files.values())), sum(map(len, (files | changed).values()))
    row = ShippedAsset(
        planned.asset.name,
        planned.asset.kind,
        planned.paths,
        before,
        after,
        shrunk.changes,
        shrunk.taken_back,
        shrunk.look,
        shrunk.movement,
    )
    return ShippedFiles(row, hash_inputs(source, planned), files | changed)


def warm_up() -> None:
    import asset_studio.repair.shrink.pipeline  # noqa: F401
