"""Several materials, vertex colours and glow to one material, whose pictures are an atlas."""

from collections.abc import Iterator

import numpy as np

from asset_studio.core.arrays import AnyArray, Ints, Pixels
from asset_studio.core.gltf.material import CLAMP, LINEAR, NEAREST, Sampler, Slot
from asset_studio.core.text import listing, plural
from asset_studio.repair.geometry.sheets import named
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import DraftPart
from asset_studio.repair.gltf.splitting import split_triangles, vertex_map
from asset_studio.repair.gltf.variants import drop_variants, release_unused_textures
from asset_studio.repair.pictures.stored import redrawing_losses
from asset_studio.repair.registry import get_repair
from asset_studio.repair.surface.atlas import Atlas, Maps
from asset_studio.repair.surface.bake_input import AuthoredParts, BakeInput
from asset_studio.repair.surface.baked_material import STRENGTH, UNLIT, BakedMaterial
from asset_studio.repair.surface.layout import is_crisp, lay_out
from asset_studio.repair.surface.sheets import sampled_at, sheets_of
from asset_studio.repair.surface.texels import fitted
from asset_studio.repair.work import Done, Work, the_named

_KEPT_EXTENSIONS = (UNLIT, STRENGTH, "KHR_materials_pbrSpecularGlossiness")


def bake_materials(work: Work) -> Done | None:
    """Where no loss is allowed it makes a safe bake if there is one, and else says what a lossy one does."""
    authored = AuthoredParts(work.draft, work.target.traits)
    may_lose = work.request.lossy or work.request.names(get_repair("bake-materials"))
    for thorough in (True,) if may_lose else (False, True):
        if (taken := BakeInput(authored, thorough)).changes_look:
            bake = _Bake(taken)
            if thorough or not bake.is_lossy:
                return bake.write(work.draft)
    return None


class _Bake:
    """A plan, which changes the draft only when it is written."""

    def __init__(self, taken: BakeInput) -> None:
        self._input, traits = taken, taken.authored.traits
        self._sheets = sheets = sheets_of(taken.parts)
        self._material = BakedMaterial(sheets, traits, bool(taken.glowing))
        # One look needs no atlas: its maps can repeat as they did.
        alone = len(sheets) == 1 and sheets[0].uvs and not sheets[0].is_tinted and not sheets[0].stray_slots
        self._atlas = None if alone else Atlas.fitting(lay_out(sheets, self._most_vertices(), taken.thorough))
        self._placed = self._atlas.placed if self._atlas else []
        self._cuts = any(each.charts.weights is not None for each in self._placed)

    @property
    def is_lossy(self) -> bool:
        redrawn = any(each.charts.resampled or each.loses_detail for each in self._placed)
        return bool(
            redrawn
            or self._cuts
            or self._input.glowing
            or self._input.unreadable
            or self._material.tints_texels
        )

    def write(self, draft: Draft) -> Done:
        parts = self._input.authored.parts
        variants = drop_variants(draft, (each.part.entry for each in parts))  # their maps need the old UVs
        losses = (*self._losses(draft), *the_named("variant", variants))
        if self._atlas:
            self._material.paint(draft, self._atlas.paint, self._sampler())
            numbers = _move_onto(self._atlas)
        else:
            self._material.paint(draft, self._paint_alone, self._sheets[0].leading.sampler)
            numbers = {}
            for each in self._input.parts:
                _set_uvs(each.part, sampled_at(each.part, self._sheets[0].leading))
        moved = vertex_map(draft, numbers) if self._cuts else None
        for each in self._input.parts:
            if each.colors is not None:
                _drop_colors(each.part)
            each.part.write(draft)
        for each in parts:
            each.part.entry["material"] = self._material.index_for(draft, each.material)
        release_unused_textures(draft)
        return Done(self._message(), losses, moved, lossy=self.is_lossy)

    def _most_vertices(self) -> int:
        """Back faces come later, and may double them."""
        traits, parts = self._input.authored.traits, self._input.parts
        count = sum(each.copies * each.part.count for each in parts)
        doubles = traits.ignores_double_sided and any(each.material.double_sided for each in parts)
        idle = sum(each.copies * each.part.count for each in self._input.authored.parts) - count
        return (traits.most_vertices - idle) // (2 if doubles and count < traits.most_vertices / 4 else 1)

    def _sampler(self) -> Sampler:
        textured = [sheet for sheet in self._sheets if sheet.uvs]
        crisp = is_crisp(self._sheets) and not any(each.charts.resampled for each in self._placed)
        magnify = NEAREST if crisp else LINEAR
        largest = max(textured, key=lambda sheet: float(sheet.areas.sum()), default=None)
        minify = largest.leading.sampler.min_filter if largest else magnify
        return Sampler(magnify, LINEAR if minify == NEAREST and not crisp else minify, CLAMP, CLAMP)

    def _paint_alone(self, slot: Slot, maps: Maps) -> Pixels:
        sheet = self._sheets[0]
        pixels = fitted(maps(sheet, slot), sheet.size, slot, sheet.material)
        return np.array(np.broadcast_to(pixels, (sheet.size[1], sheet.size[0], 4)), order="C")

    def _message(self) -> str:
        count = len({each.material for each in self._input.authored.parts})
        baked = [plural(count, "material")]
        baked += ["vertex colours"] * any(each.colors is not None for each in self._input.parts)
        baked += ["glow"] * bool(self._input.glowing)
        what = " and ".join(filter(None, (", ".join(baked[:-1]), baked[-1])))
        if self._atlas is None:
            return f"Baked {what} into one."
        if any(each.charts.sheet.uvs or each.charts.resampled for each in self._placed):
            form = f"a {self._atlas.size[0]} × {self._atlas.size[1]} atlas"
        else:
            form = f"a palette of {plural(sum(len(each.places) for each in self._placed), 'colour')}"
        added = sum(len(each.charts.rows) - len(each.charts.sheet) for each in self._placed if self._cuts)
        cut = f" Cutting where textures repeat added {plural(added, 'triangle')}." if self._cuts else ""
        return f"Baked {what} into one, with {form}.{cut}"

    def _losses(self, draft: Draft) -> Iterator[str]:
        taken, materials = self._input, [sheet.material for sheet in self._sheets]
        odd = [each for each in materials if each.unlit != self._material.unlit]
        if odd and taken.authored.traits.draws_one_material:
            yield f"the {'lighting' if self._material.unlit else 'unlit flag'} of {named(odd)}"
        if taken.glowing:
            yield f"the glow of {named(taken.glowing)}, which is now its colour and needs light"
        used = (name for each in draft.drawn_materials().values() for name in each.get("extensions") or ())
        if extensions := [name for name in used if name not in _KEPT_EXTENSIONS]:
            yield f"the look that {listing(extensions)} gave"
        if taken.unreadable:
            yield f"the use of {listing(taken.unreadable)}, which cannot be read"
        if taken.stray:
            yield f"the normal or occlusion map of {listing(taken.stray)}, which has coordinates of its own"
        yield from redrawing_losses(each.picture for one in materials for each in one.declared_maps.values())
        if blurred := [each.charts.sheet.material for each in self._placed if each.loses_detail]:
            yield f"the fine detail of the textures of {named(blurred)}, which were scaled down to fit"
        if inexact := [each.charts.sheet.material for each in self._placed if each.charts.resampled]:
            yield f"the exact colours of {named(inexact)}, which were sampled into new texels"


def _move_onto(atlas: Atlas) -> dict[DraftPart, Ints]:
    """Gives the parts their pieces and the atlas's UVs. Returns the new numbers of their old vertices."""
    found: dict[DraftPart, list[tuple[AnyArray, ...]]] = {}
    for place, placed in enumerate(atlas.placed):
        charts = placed.charts
        for baked, pieces, faces in charts.by_part():
            seams = np.dstack([charts.seams[pieces], np.full((len(pieces), 3), place)])
            arrays = (faces, charts.barycentric[pieces], seams, placed.points[pieces] / atlas.size)
            found.setdefault(baked.part, []).append(arrays)
    numbers = {}
    for part, batches in found.items():
        faces, weights, seams, uvs = map(np.concatenate, zip(*batches, strict=True))
        order = np.argsort(faces, kind="stable")
        numbers[part] = split_triangles(part, faces[order], weights[order], seams[order])
        by_vertex = np.zeros((part.count, 2))
        by_vertex[part.triangles] = uvs[order]
        _set_uvs(part, by_vertex)
    return numbers


def _set_uvs(part: DraftPart, uvs: AnyArray) -> None:
    part.remove("TEXCOORD_0")
    part.attributes["TEXCOORD_0"] = uvs


def _drop_colors(part: DraftPart) -> None:
    part.remove("COLOR_0")
    if "COLOR_1" in part.attributes:  # glTF allows no gap among the sets
        part.attributes["COLOR_0"] = np.ones((part.count, 3))
