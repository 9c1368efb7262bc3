"""Turns one candidate into the files of an asset, and has the target judge them. It writes nothing."""

import posixpath
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError, naming
from asset_studio.core.gltf.document import Document
from asset_studio.core.sources import MemorySource, Source
from asset_studio.core.text import listing, plural
from asset_studio.formats.gltf_links import relinked
from asset_studio.formats.gltf_pictures import with_png_textures
from asset_studio.formats.load import CONVERTED_SUFFIX, read_for_games, read_image
from asset_studio.formats.reading import InputFile
from asset_studio.formats.table import format_of, readable_kind, suffix_of
from asset_studio.jobs.cache.stamps import RecordingSource
from asset_studio.jobs.importing.candidate import Conversion
from asset_studio.jobs.step_files import with_step_files
from asset_studio.project.credits.credit import Credit
from asset_studio.project.credits.embedded import credit_in_file
from asset_studio.project.file_names import safe_stem, stem_fault
from asset_studio.project.recipes.marks import file_hash, stamped
from asset_studio.project.recipes.recipe import Recipe
from asset_studio.project.recipes.steps import as_run, failed_steps, suited
from asset_studio.repair.outcome import Outcome, Remark
from asset_studio.repair.overlay import OverlaySource
from asset_studio.repair.pipeline import repair, repair_download
from asset_studio.repair.request import Request
from asset_studio.repair.sky.make import make_sky
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind, Verdict

_ADD_THEM = Remark(
    "no-mesh", "It holds only clips, which play only in a character's own file. Add them to a character."
)


@dataclass(frozen=True, slots=True)
class Converted:
    """A candidate as the files of an asset, with the report on it."""

    outcome: Outcome
    """The report. It holds no bytes."""
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """By what follows the asset's stem in its path: ".glb", or "/px.png" and the other five."""
    paths: tuple[str, ...] = ()
    """What it was made from: the candidate's files, or a copy in another format."""
    inputs: Mapping[str, str] = field(default_factory=dict)
    """The hash of each file that was read, side files too."""
    recipe: Recipe = field(default_factory=Recipe)
    """What was done, without the source."""
    is_source: bool = False
    """It is the download's own file, byte for byte."""
    step_hashes: Mapping[str, str] = field(default_factory=dict)
    """Of the files that the steps read, by path under the game folder."""
    step_copies: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """Those of them that the store is to keep."""
    credit: Credit = field(default_factory=Credit)
    """What the download's file itself says."""


def obstacle(conversion: Conversion, target: Target) -> AssetError | None:
    """What rules the import out, as far as is known without converting."""
    return conversion.candidate.problem or target.naming.why_unloadable(conversion.kind)


def convert(conversion: Conversion, target: Target, stamp: bool = True) -> Converted:
    """Never raises for a bad file: the outcome's verdict says what is wrong."""
    if error := obstacle(conversion, target):
        return Converted(refusal(conversion, error))
    best = _attempt(conversion, target, stamp)
    if best.outcome.after.loads or best.outcome.skipped:
        return best
    candidate = conversion.candidate
    for path in filter(readable_kind, candidate.copies):
        other = _attempt(replace(conversion, candidate=replace(candidate, paths=(path,))), target, stamp)
        if other.outcome.after.loads:
            reason = best.outcome.after.reason
            why = f'It comes from "{path}", as "{candidate.paths[0]}" cannot be used: {reason}.'
            return replace(other, outcome=replace(other.outcome, losses=(why, *other.outcome.losses)))
    return best


def _attempt(conversion: Conversion, target: Target, stamp: bool) -> Converted:
    paths, read = conversion.candidate.paths, RecordingSource(conversion.candidate.source)
    recorded = replace(conversion, candidate=replace(conversion.candidate, source=read))
    try:
        with naming(paths[0]):
            found = with_step_files(suited(conversion.request, conversion.kind))
            request = found.request
            converted = (_sky if conversion.kind is Kind.SKY else _file)(recorded, target, as_run(request))
    except AssetError as error:
        return Converted(refusal(conversion, error))
    failed = dict(failed_steps(request, converted.outcome))
    request = replace(request, steps=tuple(step for step in request.steps if step not in failed))
    recipe = Recipe(target=target.name).with_request(request)
    if conversion.kind is Kind.SKY:
        sky = conversion.sky
        recipe = replace(recipe, exposure=sky.exposure, heading=sky.heading, size=sky.size or 0)
    elif format_of(paths[0]).holds_light:
        recipe = replace(recipe, exposure=conversion.sky.exposure)
    files = converted.files
    is_source = list(files.values()) == [read.contents.get(path) for path in paths]
    if stamp and not is_source:
        files = stamped(files, recipe.hash, bool(recipe.steps))
    inputs = {posixpath.normpath(path): file_hash(path, data) for path, data in sorted(read.contents.items())}
    record = found.hashes(request.steps), found.kept(request.steps)
    credit = credit_in_file(read.contents.get(paths[0], b""), paths[0])
    return Converted(converted.outcome, files, paths, inputs, recipe, is_source, *record, credit)


def refusal(conversion: Conversion, error: AssetError) -> Outcome:
    asset, verdict = _asset(conversion), Verdict(error.cause, code=error.code, remedy=error.remedy)
    skipped = ("square-faces",) if error.code == "not-square" else ()
    remedies = (Remark(error.code, error.remedy),) if error.remedy and not skipped else ()
    return Outcome(asset, asset, verdict, verdict, unrepaired=remedies, skipped=skipped)


def _asset(conversion: Conversion) -> Asset:
    return Asset(conversion.candidate.stem, conversion.kind, conversion.candidate.paths[0])


def _file(conversion: Conversion, target: Target, request: Request) -> Converted:
    source, path, changes, losses = _for_games(conversion)
    outcome = repair_download(Assets(source), path, conversion.kind, target, request)
    files = {} if outcome.data is None else {suffix_of(outcome.asset.path): outcome.data}
    changes += (each for each in outcome.changes if each.code != "set-suffix")  # it is renamed anyway
    if outcome.after.code == "no-mesh" and _has_clips(source, path):
        outcome = replace(outcome, unrepaired=(_ADD_THEM,))
    if twins := conversion.candidate.twins:
        changes.append(Remark("identical-files", f"Passed over {', '.join(twins)}, identical to this."))
    return Converted(
        replace(
            outcome, files={}, replaced={}, data=None, changes=tuple(changes), losses=losses + outcome.losses
        ),
        files,
    )


def _has_clips(source: Source, path: str) -> bool:
    return bool(Document.parse(source.read(path), path, source).gltf.animations)


def holds_only_clips(outcome: Outcome) -> bool:
    return _ADD_THEM in outcome.unrepaired


def _for_games(conversion: Conversion) -> tuple[Source, str, list[Remark], tuple[str, ...]]:
    """Where the file is in a format that games load, with its side files found; what that took and lost."""
    source, (path,) = conversion.candidate.source, conversion.candidate.paths
    if not (found := format_of(path)).for_games:
        data, reading = read_for_games(source, path, conversion.sky.exposure)
        old, path = suffix_of(path)[1:], f"converted{CONVERTED_SUFFIX[found.kind]}"
        if found.kind is Kind.MESH:
            change = Remark(f"convert-{old}", f"Converted the {old.upper()} file to .glb.")
        else:
            change = Remark("convert-to-png", "Converted the picture to PNG.")
        return MemorySource({path: data}), path, [change, *_guesses(reading.notes)], reading.losses
    data = source.read(path)
    changes: list[Remark] = []
    losses: tuple[str, ...] = ()
    if found.kind is Kind.MESH:
        with suppress(AssetError):  # the target says what is wrong with it
            data, notes = relinked(InputFile(data, path, source))
            changes += _guesses(notes)
            data, names, losses = with_png_textures(InputFile(data, path, source))
            if names:
                message = f"Converted {plural(len(names), 'texture')} to PNG: {listing(names)}."
                changes.append(Remark("convert-to-png", message))
    if stem_fault(name := posixpath.basename(path)):  # a name that no root would let through
        path = posixpath.join(posixpath.dirname(path), safe_stem(name))
    return OverlaySource(source, {path: data}), path, changes, losses


def _guesses(notes: Iterable[str]) -> list[Remark]:
    return [Remark("conversion-guess", note) for note in notes]


def _sky(conversion: Conversion, target: Target, request: Request) -> Converted:
    candidate = conversion.candidate
    # Light is exposed as it is read, while what is brighter than white is still there.
    is_light, options = all(format_of(path).holds_light for path in candidate.paths), conversion.sky
    pictures = [read_image(candidate.source, path, options.exposure * is_light) for path in candidate.paths]
    options = replace(options, exposure=0.0) if is_light else options
    sky = make_sky([image.pixels for image, _ in pictures], options, conversion.lossy)
    files = {f"/{face}.png": data for face, data in sky.faces.items()}
    root = Assets(MemorySource({f"sky/new{tail}": data for tail, data in files.items()}))
    new = Asset("sky/new", Kind.SKY, "sky/new")
    verdict = target.judge(root, new)
    stepped = repair(root, new, target, request) if request.steps else Outcome(new, new, verdict, verdict)
    files |= {path.removeprefix(new.path): data for path, data in stepped.files.items() if data}
    unrepaired = list(stepped.unrepaired)
    if sky.bad_seams:
        edges = ", ".join(f"{first} and {second}" for first, second in sky.bad_seams)
        message = (
            f"In every usual placement a seam shows between {edges}. Check that the faces are of one sky."
        )
        unrepaired.append(Remark("sky-seams", message))
    notes = dict.fromkeys(note for _, reading in pictures for note in reading.notes)
    changes = (*_guesses(notes), *(Remark(code, message) for code, message in sky.changes.items()))
    changes += stepped.changes
    asset = _asset(conversion)
    losses = tuple(dict.fromkeys(loss for _, reading in pictures for loss in reading.losses))
    losses += ("Loses the transparency, as a sky is opaque.",) * sky.had_alpha
    outcome = Outcome(asset, asset, verdict, stepped.after, changes=changes, losses=losses + stepped.losses)
    return Converted(replace(outcome, unrepaired=tuple(unrepaired)), files)
