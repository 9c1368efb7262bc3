"""Turns one candidate into the files of an asset, and has the target judge them. It writes nothing."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError, naming
from asset_studio.core.images import encode_png
from asset_studio.core.sources import MemorySource
from asset_studio.formats import hdr
from asset_studio.formats.tga import read_picture
from asset_studio.jobs.importing.candidate import Conversion
from asset_studio.jobs.importing.models import suffix_of
from asset_studio.project.file_names import safe_stem, stem_fault
from asset_studio.repair.outcome import Outcome, Remark
from asset_studio.repair.overlay import OverlaySource
from asset_studio.repair.pipeline import repair_download
from asset_studio.repair.request import Request
from asset_studio.repair.sky.make import make_sky
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind, Verdict


@dataclass(frozen=True, slots=True)
class Converted:
    outcome: Outcome
    """The report. It holds no bytes."""
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """By what follows the asset's stem in its path: ".glb", or "/px.png" and the other five."""


def obstacle(conversion: Conversion, target: Target) -> AssetError | None:
    """What rules the import out, as far as is known without converting."""
    return conversion.candidate.problem or target.naming.why_unloadable(conversion.kind)


def convert(conversion: Conversion, target: Target) -> Converted:
    """Never raises for a bad file: the outcome's verdict says what is wrong."""
    if error := obstacle(conversion, target):
        return Converted(refusal(conversion, error))
    try:
        with naming(conversion.candidate.paths[0]):
            return _sky(conversion, target) if conversion.kind is Kind.SKY else _file(conversion, target)
    except AssetError as error:
        return Converted(refusal(conversion, error))


def refusal(conversion: Conversion, error: AssetError) -> Outcome:
    asset, verdict = _asset(conversion), Verdict(error.cause, code=error.code, remedy=error.remedy)
    skipped = ("square-faces",) if error.code == "not-square" else ()
    remedies = (Remark(error.code, error.remedy),) if error.remedy and not skipped else ()
    return Outcome(asset, asset, verdict, verdict, unrepaired=remedies, skipped=skipped)


def _asset(conversion: Conversion) -> Asset:
    return Asset(conversion.candidate.stem, conversion.kind, conversion.candidate.paths[0])


def _file(conversion: Conversion, target: Target) -> Converted:
    source, (path,) = conversion.candidate.source, conversion.candidate.paths
    changes: tuple[Remark, ...] = ()
    losses: list[str] = []
    if (suffix := suffix_of(path)) == ".obj":
        from asset_studio.formats.obj.writer import obj_to_glb

        data, losses = obj_to_glb(source.read(path), path, source)
        path, changes = "model.glb", (Remark("convert-obj", "Converted the OBJ file to .glb."),)
    elif suffix in (".hdr", ".tga"):
        data = read_picture(source, path)
        if suffix == ".hdr":
            data = encode_png(hdr.develop(hdr.read_rgbe(data), conversion.sky.exposure))
        path, changes = "picture.png", (Remark("convert-to-png", "Converted the picture to PNG."),)
    if changes:
        source = MemorySource({path: data})
    elif stem_fault(posixpath.basename(path)):  # a name that no root would let through
        plain = posixpath.join(posixpath.dirname(path), safe_stem(posixpath.basename(path)))
        source, path = OverlaySource(source, {plain: source.read(path)}), plain
    outcome = repair_download(Assets(source), path, conversion.kind, target, Request(lossy=conversion.lossy))
    files = {} if outcome.data is None else {suffix_of(outcome.asset.path): outcome.data}
    changes += tuple(each for each in outcome.changes if each.code != "set-suffix")  # it is renamed anyway
    all_losses = (*losses, *outcome.losses)
    return Converted(
        replace(outcome, files={}, replaced={}, data=None, changes=changes, losses=all_losses), files
    )


def _sky(conversion: Conversion, target: Target) -> Converted:
    candidate = conversion.candidate
    sky = make_sky(
        [read_picture(candidate.source, path) for path in candidate.paths], conversion.sky, conversion.lossy
    )
    files = {f"/{face}.png": data for face, data in sky.faces.items()}
    root = Assets(MemorySource({f"sky/new{tail}": data for tail, data in files.items()}))
    verdict = target.judge(root, Asset("sky/new", Kind.SKY, "sky/new"))
    unrepaired = []
    if sky.bad_seams:
        edges = ", ".join(f"{first} and {second}" for first, second in sky.bad_seams)
        message = (
            f"In every usual placement a seam shows between {edges}. Check that the faces are of one sky."
        )
        unrepaired.append(Remark("sky-seams", message))
    changes = tuple(Remark(code, message) for code, message in sky.changes.items())
    asset = _asset(conversion)
    is_hdr = suffix_of(candidate.paths[0]) == ".hdr"
    losses = ("Loses the light that is brighter than white, as a face is an 8-bit PNG.",) * is_hdr
    return Converted(
        Outcome(asset, asset, verdict, verdict, changes=changes, losses=losses, unrepaired=tuple(unrepaired)),
        files,
    )
