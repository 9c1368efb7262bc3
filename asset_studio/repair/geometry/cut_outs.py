"""Cuts geometry along the outline of its mask, so that it looks the same with no transparency."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from asset_studio.core.appearance.opacity import CLEAR, SOLID, glass_materials
from asset_studio.core.arrays import Pixels
from asset_studio.core.gltf.material import AlphaMode, Material, Picture, Slot
from asset_studio.core.text import plural
from asset_studio.repair.geometry.decals import Drawn, lifts
from asset_studio.repair.geometry.fitting import Fitted, fit
from asset_studio.repair.geometry.fringes import without_fringes
from asset_studio.repair.geometry.masks import Mask
from asset_studio.repair.geometry.sheets import Sheet, named, read_sheets, span_of, vertices_of
from asset_studio.repair.geometry.stencil import Stencil
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.references import Json, variant_mappings
from asset_studio.repair.gltf.splitting import split_triangles, vertex_map
from asset_studio.repair.gltf.textures import add_texture
from asset_studio.repair.gltf.tree import remove_primitives
from asset_studio.repair.gltf.variants import every_holder, separate_materials
from asset_studio.repair.pictures.png import to_png
from asset_studio.repair.pictures.stored import redrawing_losses
from asset_studio.repair.work import Done, Work, cannot

_KEPT_FOR_BAKING = 0.1  # of the vertices that are free
_MOST_VERTICES = 500_000  # where the engine has no limit


@dataclass(frozen=True, slots=True)
class Cut:
    """What stays of a material: where its mask reaches `cutoff`."""

    mask: Mask
    cutoff: float


def cut_outs(work: Work) -> Done | None:
    if work.target.traits.draws_transparency:
        return None
    draft = work.draft
    glass = set(glass_materials(draft.model, transmits=not work.target.traits.draws_transmission))
    cuts = {
        material: Cut(Mask(material), material.alpha_cutoff if material.alpha_mode is AlphaMode.MASK else 0.5)
        for material in dict.fromkeys(part.material for _, part in draft.model.parts if part.triangles)
        if material.alpha_mode is AlphaMode.MASK
        or (material.alpha_mode is AlphaMode.BLEND and material not in glass)
    }
    if not cuts:
        return None
    sheets = read_sheets(draft)
    entries = own_materials(draft, sheets, cuts)
    done = cut_sheets(work, sheets, cuts)
    for entry in entries.values():
        make_opaque(entry)
    if not done.lossy:
        return replace(done, message=f"Made {named(cuts)} opaque, since nothing is cut out.")
    soft = [each for each, cut in cuts.items() if each.alpha_mode is AlphaMode.BLEND and _is_soft(cut.mask)]
    losses = (
        *done.losses,
        *[f"the soft edges of {named(soft)}"] * bool(soft),
        *clear_fringes(draft, {material: (entries[material], cut) for material, cut in cuts.items()}),
    )
    return replace(done, message=f"Cut out {named(cuts)}. {done.message}".rstrip(), losses=losses)


def own_materials(draft: Draft, sheets: list[Sheet], wanted: Container[Material]) -> dict[Material, Json]:
    """Their JSON, to change freely: what is not cut, such as another part's variant, gets a copy."""
    ours = [sheet for sheet in sheets if sheet.material in wanted]
    numbers = {sheet.material: sheet.part.entry["material"] for sheet in ours}
    holders = {id(sheet.part.entry) for sheet in ours} | {
        id(each)
        for sheet in ours
        for each in variant_mappings(sheet.part.entry)
        if each["material"] == numbers[sheet.material]
    }
    shared = set(numbers.values())
    others = (each for each in every_holder(draft) if id(each) not in holders and each["material"] in shared)
    separate_materials(draft, others)
    return {material: draft.json["materials"][number] for material, number in numbers.items()}


def make_opaque(entry: Json) -> None:
    entry.pop("alphaMode", None)
    entry.pop("alphaCutoff", None)
    if factor := (entry.get("pbrMetallicRoughness") or {}).get("baseColorFactor"):
        factor[3:] = [1.0]


def cut_sheets(work: Work, sheets: list[Sheet], cuts: Mapping[Material, Cut], share: float = 1) -> Done:
    """Cuts and lifts the parts of these materials, with up to `share` of the vertices that are free."""
    draft, size = work.draft, span_of(sheets)
    stencils = {
        each: Stencil(each.part, cuts[each.material].mask, cuts[each.material].cutoff)
        for each in sheets
        if each.material in cuts
    }
    others = [each for each in sheets if each not in stencils]
    before, traits = vertices_of(sheets), work.target.traits
    free = max(min(traits.most_vertices, _MOST_VERTICES) - before, 0) * share * (1 - _KEPT_FOR_BAKING)
    backs = vertices_of(each for each in others if each.material.double_sided)
    fitted = fit(
        stencils, size, vertices_of(stencils) + int(free), backs if traits.ignores_double_sided else None
    )
    gone = [sheet for sheet, each in fitted.items() if not len(each.pieces.faces)]
    if len(gone) == len(sheets):
        raise cannot("nothing of it would be left", "Make at least one of its materials opaque.")
    changed = {sheet: each for sheet, each in fitted.items() if not each.pieces.are_all_of(sheet.part)}
    losses = tuple(_losses(changed, fitted))
    numbers = {
        sheet.part: split_triangles(sheet.part, each.pieces.faces, each.pieces.weights)
        for sheet, each in changed.items()
        if sheet not in gone
    }
    # What was cut lies on what was not, whichever comes first in the file.
    over = sorted((each for each in stencils if each not in gone), key=lambda each: each in changed)
    raised = lifts(_drawn(filter(_is_solid, others)), _drawn(over), size) if over else {}
    for part, offsets in raised.items():
        part.attributes["POSITION"] = part.positions + offsets
    for sheet in over:
        if sheet.part in numbers or sheet.part in raised:
            sheet.part.write(draft)
    moved = None if gone or not numbers else vertex_map(draft, numbers)
    remove_primitives(draft, (sheet.part.entry for sheet in gone))
    after = vertices_of(each for each in sheets if each not in gone)
    said = [f"It has {after:,} vertices, and had {before:,}."] * (after != before)
    said += [f"Lifted {plural(len(raised), 'part')} a hair off the surface below."] * bool(raised)
    return Done(" ".join(said), losses, moved, deliberate=bool(gone), lossy=bool(changed or raised))


def clear_fringes(draft: Draft, materials: Mapping[Material, tuple[Json, Cut]]) -> tuple[str, ...]:
    """Returns what redrawing their textures loses."""
    levels: dict[Picture, float] = {}
    infos: dict[Picture, list[Json]] = {}
    for material, (entry, cut) in materials.items():
        info = (entry.get("pbrMetallicRoughness") or {}).get("baseColorTexture")
        if info and (source := cut.mask.map) and source is material.map(Slot.BASE_COLOR):
            level = cut.cutoff / max(cut.mask.factor, 1e-6)
            levels[source.picture] = min(level, levels.get(source.picture, level))
            infos.setdefault(source.picture, []).append(info)
    redrawn = []
    for picture, level in levels.items():
        if picture.image and 0 < (solid := picture.image.pixels[..., 3] >= level * 255).mean() < 1:
            repaint(draft, infos[picture], picture, without_fringes(picture.image.pixels, solid))
            redrawn.append(picture)
    return redrawing_losses(redrawn)


def repaint(draft: Draft, infos: list[Json], picture: Picture, pixels: Pixels) -> None:
    """Points these texture infos at a new picture. The old one goes, unless another material has it."""
    png = to_png(pixels, bytes(picture.data) if isinstance(picture.data, bytes | memoryview) else b"")
    made: dict[int | None, int] = {}
    for info in infos:
        sampler = draft.json["textures"][info.get("index") or 0].get("sampler")
        if sampler not in made:
            made[sampler] = add_texture(draft, png, picture.name, sampler)
        info["index"] = made[sampler]


def _drawn(sheets: Iterable[Sheet]) -> list[Drawn]:
    return [(sheet.part, world) for sheet in sheets for world in sheet.placed()]


def _is_solid(sheet: Sheet) -> bool:
    mask = Mask(sheet.material)
    return mask.factor * mask.least >= SOLID


def _is_soft(mask: Mask) -> bool:
    return bool(((mask.texels > 255 * CLEAR) & (mask.texels * mask.factor < 255 * SOLID)).any())


def _losses(changed: Mapping[Sheet, Fitted], fitted: Mapping[Sheet, Fitted]) -> Iterator[str]:
    if gone := [sheet.material for sheet, each in changed.items() if not len(each.pieces.faces)]:
        yield f"{plural(len(gone), 'part')} of {named(gone)}"
    if rough := [sheet.material for sheet, each in fitted.items() if each.is_uncut]:
        yield f"the outlines of {named(rough)}, for lack of vertices: its triangles stay or go whole"
    left = {sheet: each for sheet, each in changed.items() if len(each.pieces.faces)}
    if coarse := [sheet.material for sheet, each in left.items() if each.is_coarse]:
        yield f"the fine detail of the outlines of {named(coarse)}, to stay within the vertex limit"
    if left:
        yield f"the clear parts of the triangles of {named(sheet.material for sheet in left)}"
    varied = (
        sheet.material
        for sheet in changed
        if any(
            each["material"] != sheet.part.entry["material"] for each in variant_mappings(sheet.part.entry)
        )
    )
    if names := named(varied):
        yield f"what other variants showed where {names} was cut away"
