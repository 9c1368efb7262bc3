"""Makes see-through materials opaque, in the colour that they appeared to have, or drops them."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace

import numpy as np

from asset_studio.core.appearance.opacity import CLEAR, SOLID, glass_materials
from asset_studio.core.arrays import Floats
from asset_studio.core.color import linear_to_srgb, srgb_to_linear
from asset_studio.core.gltf.material import AlphaMode, Material, Slot
from asset_studio.core.gltf.model import Model
from asset_studio.core.gltf.transforms import unit
from asset_studio.core.text import listing
from asset_studio.repair.clips.patterns import matches
from asset_studio.repair.geometry.cut_outs import Cut, cut_sheets, make_opaque, own_materials, repaint
from asset_studio.repair.geometry.fringes import without_fringes
from asset_studio.repair.geometry.grouping import face_normals
from asset_studio.repair.geometry.masks import Mask
from asset_studio.repair.geometry.sheets import Sheet, name_of, named, read_sheets
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.references import Json, drop_extension, undeclare
from asset_studio.repair.pictures.stored import redrawing_losses
from asset_studio.repair.surface.glass_looks import GlassLook, look_through
from asset_studio.repair.work import Done, Work, cannot

_OF_GLASS = ("KHR_materials_transmission", "KHR_materials_volume", "KHR_materials_dispersion")
_HALF = 0.5
_FAINTEST = 0.25  # what the area of the clearest glass counts for
_FLAT = 0.8  # of a pane's area faces one way
_FRAME_SLACK = 0.02  # of the frame's size
_SHARE_OF_VERTICES = 0.4  # where cut-outs come next


def glass_names(model: Model) -> tuple[str, ...]:
    """The materials that `settle-glass` takes a choice for. It decodes their textures."""
    return tuple(dict.fromkeys(map(name_of, glass_materials(model))))


def settle_glass(work: Work) -> Done | None:
    draft, traits = work.draft, work.target.traits
    glass = glass_materials(
        draft.model, blends=not traits.draws_transparency, transmits=not traits.draws_transmission
    )
    chosen = _choices(work, glass)
    if not glass:
        return None
    sheets, looks = read_sheets(draft), look_through(draft.model, glass)
    parts = {material: [each for each in sheets if each.material is material] for material in glass}
    cutoffs = {each: _cutoff(parts[each], sheets, looks.get(each), chosen.get(each)) for each in glass}
    cutoffs |= dict.fromkeys(_too_much_to_drop(sheets, cutoffs, chosen), 0)

    cuts = {material: _cut(parts[material], cutoff) for material, cutoff in cutoffs.items()}
    entries = own_materials(draft, sheets, cuts)
    more_to_cut = any(
        each.material.alpha_mode is not AlphaMode.OPAQUE for each in sheets if each.material not in cuts
    )
    done = cut_sheets(work, sheets, cuts, _SHARE_OF_VERTICES if more_to_cut else 1)
    dropped = [each for each in glass if cutoffs[each] == SOLID]
    kept = [each for each in glass if each not in dropped]
    losses = [f"the transparency of {named(kept)}"] * bool(kept) + list(done.losses)
    drawn = {entry.get("material") for _, _, entry in draft.primitives(draft.every_mesh())}
    for material, entry in entries.items():
        if parts[material][0].part.entry["material"] in drawn:
            losses += _recolor(draft, material, entry, cuts[material], looks.get(material))
        _forget_glass(draft, entry)
        if material.alpha_mode is not AlphaMode.MASK:  # its holes are no glass, and are cut out later
            make_opaque(entry)
    whole, halved = ([each for each in kept if cutoffs[each] == cutoff] for cutoff in (0, _HALF))
    said = [f"Made {named(whole)} opaque."] * bool(whole)
    said += [f"Dropped the fainter parts of {named(halved)}, and made the rest opaque."] * bool(halved)
    said += [f"Dropped the glass of {named(dropped)}."] * bool(dropped)
    return replace(done, message=" ".join([*said, done.message]).strip(), losses=tuple(losses), lossy=True)


def _choices(work: Work, glass: list[Material]) -> dict[Material, str]:
    """A name goes before a pattern, and a longer pattern before a shorter."""
    fates: dict[str, str] = work.value or {}
    chosen: dict[Material, str] = {}
    # With no glass left, a material of that name may be one that an earlier run made opaque.
    known = [name_of(each) for each in glass] or [
        each.get("name") or "unnamed" for each in work.draft.all("materials")
    ]
    for pattern in sorted(fates, key=lambda each: ("*" not in each, len(each))):
        chosen |= {each: fates[pattern] for each in glass if matches(pattern, name_of(each))}
        if pattern != "*" and not matches(pattern, *known):
            have = f"Its see-through materials are {listing(known, 20)}." if glass else "It has none."
            work.problems.append(cannot(f'no see-through material is called "{pattern}"', have))
    return chosen


def _cutoff(sheets: list[Sheet], every: list[Sheet], look: GlassLook | None, chosen: str | None) -> float:
    """The opacity from which it stays: 0 is all that shows, and `SOLID` only what is no glass."""
    if chosen or look is None:
        return SOLID if chosen == "drop" else 0
    material = sheets[0].material
    opacity = np.concatenate([Mask(material).over(each.decoded)[0] for each in sheets])
    fades = np.mean(opacity < CLEAR * opacity.max()) > 0.02
    if look.is_free_standing and not fades:
        if np.median(look.opacity) <= _HALF and _is_window(sheets, every):
            return SOLID
        if look.hides < _HALF:  # such as a table's top or a bottle, and not a dome over a thing
            return 0
    return min((0, _HALF, SOLID) if fades else (0, SOLID), key=lambda each: look.error(each, not fades))


def _is_window(sheets: list[Sheet], every: list[Sheet]) -> bool:
    """Upright panes that face one way, within the bounds of the rest of the model."""
    rest = [world for each in every if each not in sheets for world in each.placed()]
    if not rest:
        return False
    panes = [(np.nan_to_num(world), each.part.triangles) for each in sheets for world in each.placed()]
    normals = np.vstack([face_normals(*each) for each in panes])
    areas, ways = np.linalg.eigh(normals.T @ unit(normals, (0, 0, 0)))
    glass, frame = np.vstack([world[faces.ravel()] for world, faces in panes]), np.vstack(rest)
    slack = _FRAME_SLACK * np.ptp(frame, axis=0).max()
    inside = (glass >= frame.min(axis=0) - slack).all() and (glass <= frame.max(axis=0) + slack).all()
    return bool(inside and areas[2] > _FLAT * areas.sum() and abs(ways[1, 2]) < _HALF)


def _too_much_to_drop(
    sheets: list[Sheet], cutoffs: Mapping[Material, float], chosen: Container[Material]
) -> Iterator[Material]:
    """Those to keep whole after all, largest first, so that most of the model's area never goes unasked."""
    lost = {material: 0.0 for material, cutoff in cutoffs.items() if cutoff and material not in chosen}
    left = 0.0
    for sheet in sheets if lost else ():
        area = sum(_area(world, sheet) for world in sheet.placed())
        if not (cutoff := cutoffs.get(sheet.material)):
            left += area
            continue
        opacity, areas = Mask(sheet.material, transmits=True).over(sheet.decoded)
        shows = np.maximum(opacity, _FAINTEST * (Mask(sheet.material).over(sheet.decoded)[0] > 0))
        shown = shows * areas * area / max(areas.sum(), 1e-30)
        left += shown[opacity >= cutoff].sum()
        if sheet.material in lost:
            lost[sheet.material] += shown[opacity < cutoff].sum()
    for material in sorted(lost, key=lambda each: -lost[each]):
        if sum(lost.values()) > left:
            left += lost.pop(material)
            yield material


def _area(positions: Floats, sheet: Sheet) -> float:
    return float(np.nansum(np.linalg.norm(face_normals(positions, sheet.part.triangles), axis=1)))


def _cut(sheets: list[Sheet], cutoff: float) -> Cut:
    material = sheets[0].material
    if cutoff:
        return Cut(Mask(material, transmits=True), cutoff)
    mask = Mask(material)
    if material.alpha_mode is not AlphaMode.BLEND:
        return Cut(mask, 0)
    # A faint pane stays whole. Of one with holes, what is next to nothing beside the rest of it goes too.
    opacity = np.concatenate([mask.over(each.decoded)[0] for each in sheets])
    has_holes = opacity.any() and not opacity.all()
    return Cut(mask, CLEAR * float(np.median(opacity[opacity > 0])) if has_holes else 0)


def _recolor(
    draft: Draft, material: Material, entry: Json, cut: Cut, look: GlassLook | None
) -> tuple[str, ...]:
    """Mixes what lay behind it into its colour. Returns what redrawing its texture loses."""
    pbr = entry.setdefault("pbrMetallicRoughness", {})
    source, factor = material.map(Slot.BASE_COLOR), np.array(material.base_color[:3])
    mixes = look is not None and cut.cutoff < SOLID and not look.keeps_its_color
    backdrop = look.backdrop() if look and mixes else np.zeros(3)
    usual = float(np.median(look.opacity)) if look and mixes else 1.0

    def mixed(linear: Floats, opacity: Floats | float) -> Floats:
        own = linear_to_srgb(linear)
        return opacity * own + (1 - opacity) * backdrop * (own if material.layers.transmission else 1)

    if glow := entry.get("emissiveFactor"):
        entry["emissiveFactor"] = [
            each * (usual if material.alpha_mode is AlphaMode.BLEND else 1) for each in glow
        ]
    if source is None or source.picture.image is None or "baseColorTexture" not in pbr:
        pbr["baseColorFactor"] = [
            *srgb_to_linear(mixed(factor, usual)).clip(0, 1).tolist(),
            material.base_color[3],
        ]
        return ()
    pixels = source.picture.image.pixels
    # One table for each channel, by its level and the texel's alpha.
    levels = np.arange(256) / 255
    mask = Mask(material, transmits=True)
    varies = mixes and mask.map is source and mask.least < mask.most
    opacity = levels * mask.factor if varies else np.full(256, usual)
    table = mixed((srgb_to_linear(levels)[:, None] * factor)[:, None], opacity[None, :, None])
    table = np.rint(table.clip(0, 1) * 255).astype(np.uint8)
    colors = [table[pixels[..., channel], pixels[..., 3], channel] for channel in range(3)]
    painted = np.dstack([*colors, pixels[..., 3]])
    if material.alpha_mode is AlphaMode.BLEND:
        painted = without_fringes(painted, pixels[..., 3] * cut.mask.factor >= cut.cutoff * 255)
    repaint(draft, [pbr["baseColorTexture"]], source.picture, painted)
    pbr["baseColorFactor"] = [1.0, 1.0, 1.0, material.base_color[3]]
    return redrawing_losses([source.picture])


def _forget_glass(draft: Draft, entry: Json) -> None:
    for name in _OF_GLASS:
        drop_extension(entry, name)
        if not any(name in (each.get("extensions") or ()) for each in draft.all("materials")):
            undeclare(draft.json, name)
