"""The verdict after import and the thumbnail of something in a download. These are jobs for a worker."""

from contextlib import suppress
from dataclasses import replace

from asset_studio.core.errors import AssetError
from asset_studio.core.sources import MemorySource, Source
from asset_studio.formats.gltf_links import relinked
from asset_studio.formats.reading import InputFile
from asset_studio.formats.table import format_of, suffix_of
from asset_studio.jobs.cache.stamps import RecordingSource, stamp_of
from asset_studio.jobs.importing.candidate import Candidate, Conversion
from asset_studio.jobs.importing.conversion import convert
from asset_studio.jobs.library.candidates import candidate_of
from asset_studio.jobs.preview.thumbnails import Opener, draw_thumbnail
from asset_studio.project.library.items import ImportStatus, ImportVerdict, Kit, LibraryItem, Obstacle
from asset_studio.repair.outcome import Outcome
from asset_studio.repair.overlay import OverlaySource
from asset_studio.repair.sky.make import SkyOptions
from asset_studio.targets.looks.report import LOOKS_WRONG
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind

_SMALL_SKY = SkyOptions(size=256)


def judge_item(item: LibraryItem, kit: Kit, target: Target) -> tuple[ImportVerdict, bool]:
    """With whether the same files would give the same again."""
    candidate, source = _recorded(item, kit)
    return judge_import(candidate, target), _is_repeatable(item, source)


def draw_item(item: LibraryItem, kit: Kit, target: Target, opener: Opener) -> tuple[bytes, bool]:
    """The same for its thumbnail."""
    candidate, source = _recorded(item, kit)
    return draw_candidate(candidate, target, opener), _is_repeatable(item, source)


def _recorded(item: LibraryItem, kit: Kit) -> tuple[Candidate, RecordingSource]:
    candidate = candidate_of(item, kit)
    source = RecordingSource(candidate.source)
    return replace(candidate, source=source), source


def _is_repeatable(item: LibraryItem, source: RecordingSource) -> bool:
    """Its drive may have gone a moment ago."""
    return source.repeatable and all(stamp_of(source, path) for path in item.paths)


def judge_import(candidate: Candidate, target: Target) -> ImportVerdict:
    """By making the import in memory, and again with the lossy repairs where those might help."""
    conversion = Conversion(candidate, candidate.kind, sky=_SMALL_SKY)
    safe = convert(conversion, target, stamp=False).outcome
    status = _status(safe)
    if status is not ImportStatus.FINE and safe.skipped:
        lossy = convert(replace(conversion, lossy=True), target, stamp=False).outcome
        if _status(lossy) not in (status, ImportStatus.FAILS):
            look = lossy.describe_look() if _status(lossy) is ImportStatus.LOOKS_WRONG else ""
            return ImportVerdict(ImportStatus.NEEDS_LOSSY, _joined(*lossy.losses, look), lossy.look_after)
    if status is ImportStatus.FAILS:
        remedy = next((each.message for each in safe.unrepaired), safe.after.remedy)
        return ImportVerdict(status, str(Obstacle("", (safe.after.reason or "").removesuffix("."), remedy)))
    look = replace(safe, changes=()).describe_look() if status is ImportStatus.LOOKS_WRONG else ""
    return ImportVerdict(status, _joined(look, *safe.losses), safe.look_after)


def _status(outcome: Outcome) -> ImportStatus:
    if not outcome.after.loads:
        return ImportStatus.FAILS
    return ImportStatus.LOOKS_WRONG if (outcome.look_after or 0) > LOOKS_WRONG else ImportStatus.FINE


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def draw_candidate(candidate: Candidate, target: Target, opener: Opener) -> bytes:
    """Its thumbnail as authored, encoded. Empty if it shows nothing."""
    try:
        source, asset = as_authored(candidate, target, _SMALL_SKY)
    except AssetError:
        return b""  # its verdict says why
    return draw_thumbnail(source, target, asset, opener).image


def as_authored(candidate: Candidate, target: Target, sky: SkyOptions) -> tuple[Source, Asset]:
    """Where it can be loaded like a game's file: with its side files found, or as a sky's six faces."""
    source, path, kind = candidate.source, candidate.paths[0], candidate.kind
    if kind is Kind.SKY:
        if faces := convert(Conversion(candidate, kind, True, sky), target, stamp=False).files:
            return MemorySource({f"sky{tail}": each for tail, each in faces.items()}), Asset(
                "sky", kind, "sky"
            )
        kind = Kind.IMAGE
    data = source.read(path)
    if kind is Kind.MESH and format_of(path).for_games:
        with suppress(AssetError):
            data = relinked(InputFile(data, path, source))[0]
        return OverlaySource(source, {path: data}), Asset(path, kind, path)
    if kind is Kind.MESH:
        return source, Asset(path, kind, path)
    path = f"file{suffix_of(path)}"  # a download's names need not keep to a root's rule
    return MemorySource({path: data}), Asset(path, kind, path)
