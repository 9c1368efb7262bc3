"""A real second side for the triangles that rely on `doubleSided`, where the engine ignores it."""

import numpy as np

from asset_studio.core.appearance import SeenSides, seen_sides
from asset_studio.core.arrays import AnyArray, Ints, distinct_rows, sum_by
from asset_studio.core.gltf.material import AlphaMode, Material
from asset_studio.core.gltf.model import Primitive
from asset_studio.core.text import listing, plural
from asset_studio.repair.geometry.grouping import patches_of
from asset_studio.repair.geometry.sheets import Sheet, named, read_sheets, vertices_of
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import DraftPart
from asset_studio.repair.gltf.references import Json, variant_mappings
from asset_studio.repair.gltf.splitting import vertex_map
from asset_studio.repair.gltf.variants import separate_materials
from asset_studio.repair.work import Done, Work

_GLIMPSE = 0.002  # of what is seen of a part: less is a crack, not a side
_MOSTLY_FRONT = 0.1  # a patch that shows less of its back gets one only around where it shows
_RINGS = 3
_BARELY_SAMPLED = 1e-4  # of all that is seen


def add_back_faces(work: Work) -> Done | None:
    draft, traits = work.draft, work.target.traits

    def is_culled(material: Material) -> bool:
        return material.double_sided and (
            material.alpha_mode is AlphaMode.OPAQUE or not traits.draws_transparency
        )

    if not any(map(is_culled, draft.model.materials)):
        return None
    sheets, seen = read_sheets(draft), seen_sides(draft.model)
    wanted = {
        sheet: _wanted(sheet.part, sides)
        for sheet in sheets
        if is_culled(sheet.material) and (sides := seen.get(sheet.decoded))
        if sides.back.sum() > _GLIMPSE * sides.front.sum()
    }
    if not wanted:
        return None
    own = _affordable(wanted, seen, traits.most_vertices - vertices_of(sheets))
    numbers = {sheet.part: np.arange(sheet.part.count) for sheet in wanted}
    for sheet, (faces, _) in wanted.items():
        _double(sheet.part, faces, own[sheet])
        sheet.part.write(draft)
    losses = _make_one_sided(draft, [sheet.part.entry for sheet in wanted])
    if shared := [sheet.material for sheet in wanted if not own[sheet].all()]:
        losses += (
            f"the shading of some backs of {named(shared)}: at the vertex limit they take their fronts'",
        )
    triangles = plural(sum(len(faces) for faces, _ in wanted.values()), "triangle")
    message = f"Added back faces to {triangles} of {plural(len(wanted), 'part')}."
    return Done(message, losses, vertex_map(draft, numbers), lossy=True)


def _wanted(part: DraftPart, sides: SeenSides) -> tuple[Ints, Ints]:
    """The triangles that need a back, and the patch of joined triangles that each is in.

    The rays miss small triangles, so their neighbours speak for them.
    """
    corners = distinct_rows(part.positions)[1][part.triangles]
    patches = patches_of(part.count, corners)[corners[:, 0]]
    ends = np.roll(corners, 1, axis=1)
    # On a closed surface, every edge is also walked the other way.
    at_rim = ~np.isin(corners * part.count + ends, ends * part.count + corners).all(axis=1)
    front, back, rim = sum_by(patches, np.c_[sides.front, sides.back, at_rim], part.count)[patches].T
    near = sides.back > 0
    for _ in range(_RINGS):
        touched = np.zeros(part.count, bool)
        touched[corners[near]] = True
        near = touched[corners].max(axis=1)
    unknown = (
        (front + back < _BARELY_SAMPLED) & (rim > 0) & (sides.back.sum() > _MOSTLY_FRONT * sides.front.sum())
    )
    faces = np.flatnonzero(near | unknown | (back > _MOSTLY_FRONT * front))
    return faces, patches[faces]


def _affordable(
    wanted: dict[Sheet, tuple[Ints, Ints]], seen: dict[Primitive, SeenSides], room: int
) -> dict[Sheet, AnyArray]:
    """Which of the backs get vertices of their own: those of the patches that show the most for each."""
    costs, gains = [], []
    for sheet, (faces, patches) in wanted.items():
        firsts = np.unique(sheet.part.triangles[faces], return_index=True)[1]
        costs.append(np.bincount(patches[firsts // 3]) * len(sheet.matrices))
        gains.append(np.bincount(patches, seen[sheet.decoded].back[faces]))
    cost = np.concatenate(costs)
    order = np.argsort(-np.concatenate(gains) / cost.clip(1), kind="stable")
    order = order[cost[order] <= room]
    paid = np.zeros(len(cost), bool)
    paid[order] = np.cumsum(cost[order]) <= room
    runs = np.split(paid, np.cumsum([len(each) for each in costs])[:-1])
    return {sheet: run[patches] for (sheet, (_, patches)), run in zip(wanted.items(), runs, strict=True)}


def _double(part: DraftPart, faces: Ints, own: AnyArray) -> None:
    """The backs that are not `own` share their fronts' vertices."""
    count, triangles = part.count, part.triangles
    backs = triangles[faces, ::-1]
    copied, places = np.unique(backs[own], return_inverse=True)
    backs[own] = places.reshape(-1, 3) + count
    part.take(np.r_[np.arange(count), copied], np.vstack([triangles, backs]))
    for group in (part.attributes, *part.targets):
        for name in group.keys() & {"NORMAL", "TANGENT"}:
            group[name][count:] *= -1


def _make_one_sided(draft: Draft, doubled: list[Json]) -> tuple[str, ...]:
    """Or the two sides would fight in viewers. Returns what that loses."""
    materials, defaults = draft.all("materials"), {entry["material"] for entry in doubled}
    ours = set(map(id, doubled))
    others = (entry for _, _, entry in draft.primitives(draft.every_mesh()) if id(entry) not in ours)
    separate_materials(
        draft, (each for entry in others for each in variant_mappings(entry) if each["material"] in defaults)
    )
    mappings = [
        each for entry in doubled for each in variant_mappings(entry) if each["material"] not in defaults
    ]
    culled = [each["material"] for each in mappings if not materials[each["material"]].get("doubleSided")]
    two_sided = separate_materials(draft, [each for each in mappings if each["material"] not in culled])
    for material in (*two_sided, *(materials[index] for index in defaults)):
        material["doubleSided"] = False
    names = listing(materials[index].get("name") or f"material {index}" for index in culled)
    return (f"the unseen backs of the variants that use {names}",) if culled else ()
