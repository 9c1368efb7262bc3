"""Previews of something in a download: as it was authored, and as an import would leave it. For a worker."""

from dataclasses import dataclass, replace

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError, naming
from asset_studio.core.sources import MemorySource
from asset_studio.jobs.importing.candidate import Conversion
from asset_studio.jobs.importing.conversion import convert, holds_only_clips
from asset_studio.jobs.library.candidates import candidate_of
from asset_studio.jobs.library.judging import as_authored
from asset_studio.jobs.preview.loading import load_authored
from asset_studio.jobs.preview.meshes import load_engine_side
from asset_studio.jobs.preview.previews import Preview
from asset_studio.project.library.items import Kit, LibraryItem
from asset_studio.render.prepared import PreparedModel
from asset_studio.repair.outcome import Outcome
from asset_studio.repair.sky.make import SkyOptions
from asset_studio.targets.target import EngineView, Target
from asset_studio.targets.verdict import Asset, Kind

_SKY_TO_SEE = SkyOptions(size=512)
_SKY_TO_JUDGE = SkyOptions(size=128)


@dataclass(frozen=True, eq=False)
class AfterImport:
    """What an import would make of one item."""

    outcome: Outcome
    needs_lossy: bool = False
    """If so, all the rest is with the lossy repairs."""
    view: EngineView | None = None
    engine: PreparedModel | None = None
    """These two are for a mesh that would load."""

    @property
    def holds_only_clips(self) -> bool:
        return holds_only_clips(self.outcome)


def load_item(item: LibraryItem, kit: Kit, target: Target, variant: str | None = None) -> Preview:
    """As authored. A mesh has no engine's side yet."""
    try:
        with naming(item.paths[0]):
            candidate = candidate_of(item, kit)
            if candidate.problem:
                raise candidate.problem
            source, asset = as_authored(candidate, target, _SKY_TO_SEE)
            size = sum(stamp[1] for path in item.paths if (stamp := candidate.source.stamp(path)))
            return load_authored(Assets(source), target, asset, size, variant)
    except AssetError as error:
        return Preview(error=error)


def import_item(item: LibraryItem, kit: Kit, target: Target) -> AfterImport:
    """In memory."""
    sky = _SKY_TO_JUDGE if item.kind is Kind.SKY else SkyOptions()
    conversion = Conversion(candidate_of(item, kit), item.kind, sky=sky)
    converted, needs_lossy = convert(conversion, target, stamp=False), False
    if converted.outcome.needs_lossy:
        lossy = convert(replace(conversion, lossy=True), target, stamp=False)
        if needs_lossy := lossy.outcome.after.loads:
            converted = lossy
    outcome = (
        replace(converted.outcome, skipped=()) if not converted.outcome.after.loads else converted.outcome
    )
    if item.kind is Kind.SKY:  # what they say of sizes is true only of the small trial
        outcome = replace(outcome, changes=())
    if item.kind is not Kind.MESH or not outcome.after.loads:
        return AfterImport(outcome, needs_lossy)
    ((tail, data),) = converted.files.items()
    asset = Asset(f"new{tail}", Kind.MESH, f"new{tail}")
    return AfterImport(
        outcome, needs_lossy, *load_engine_side(Assets(MemorySource({asset.path: data})), target, asset)
    )
