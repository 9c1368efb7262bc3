"""Tangents for normal-mapped parts, weighted by corner angle and split where the UVs are mirrored."""

from collections.abc import Iterator

import numpy as np

from asset_studio.core.arrays import Floats, sum_by
from asset_studio.core.gltf.transforms import unit
from asset_studio.core.text import listing, plural
from asset_studio.repair.gltf.part import DraftPart, drawn_vertices, triangle_parts
from asset_studio.repair.gltf.references import Json, variant_mappings
from asset_studio.repair.retarget.rotations import across
from asset_studio.repair.work import Done, Work


def make_tangents(work: Work) -> Done | None:
    draft = work.draft
    materials = draft.drawn_materials()
    parts = triangle_parts(draft)
    room = work.target.traits.most_vertices - drawn_vertices(parts)
    changed = 0
    misfits: list[str] = []
    for part, nodes in parts:
        normal_map = materials.get(part.entry.get("material", -1), {}).get("normalTexture")
        if normal_map is None or "TANGENT" in part.attributes or not len(part.triangles):
            continue
        uv_set = normal_map.get("texCoord") or 0
        uvs = part.attributes.get(f"TEXCOORD_{uv_set}", np.zeros((part.count, 2)))
        misfits += _mapped_otherwise(materials, part.entry, uv_set)
        had = part.count
        _add_tangents(part, uvs, room // len(nodes))
        room -= (part.count - had) * len(nodes)
        part.write(draft)
        changed += 1
    loss = f"the fit of the variants' normal maps in {listing(misfits)}, which use other UVs"
    return Done(f"Made tangents for {plural(changed, 'part')}.", (loss,) * bool(misfits)) if changed else None


def _mapped_otherwise(materials: dict[int, Json], entry: Json, uv_set: int) -> Iterator[str]:
    """A part has one set of tangents, which its variants' normal maps will use too."""
    for index in (each["material"] for each in variant_mappings(entry)):
        normal_map = materials.get(index, {}).get("normalTexture")
        if normal_map is not None and (normal_map.get("texCoord") or 0) != uv_set:
            yield materials[index].get("name") or f"material {index}"


def _add_tangents(part: DraftPart, uvs: Floats, room: int) -> None:
    triangles = part.triangles
    corners, corner_uvs = part.positions.astype(float)[triangles], uvs.astype(float)[triangles]
    edges, steps = corners[:, 1:] - corners[:, :1], corner_uvs[:, 1:] - corner_uvs[:, :1]
    winding = np.sign(steps[:, 0, 0] * steps[:, 1, 1] - steps[:, 1, 0] * steps[:, 0, 1])[:, None]
    along_u = (edges[:, 0] * steps[:, 1, 1:] - edges[:, 1] * steps[:, 0, 1:]) * winding
    along_v = (edges[:, 1] * steps[:, 0, :1] - edges[:, 0] * steps[:, 1, :1]) * winding

    normals = unit(part.attributes["NORMAL"])[triangles]
    tangents = unit(across(along_u[:, None], normals), (0, 0, 0))
    # A normal map's green points up the picture, and v runs down it.
    mirrored = (np.cross(normals, tangents) * along_v[:, None]).sum(axis=2) > 0
    tangents *= _corner_angles(corners)[..., None]

    keys, groups = np.unique(triangles * 2 + mirrored, return_inverse=True)
    if len(keys) - part.count > room:
        keys, groups = np.unique(triangles * 2, return_inverse=True)
    groups = groups.reshape(-1)
    sums = sum_by(groups, np.hstack([tangents.reshape(-1, 3), 1 - 2.0 * mirrored.reshape(-1, 1)]), len(keys))
    part.take(keys // 2, groups)
    part.attributes["TANGENT"] = np.hstack(
        [_or_any_tangent(sums[:, :3], part.attributes["NORMAL"]), sums[:, 3:]]
    )


def _corner_angles(corners: Floats) -> Floats:
    ahead, behind = (unit(np.roll(corners, step, axis=1) - corners) for step in (-1, 1))
    angles: Floats = np.arccos((ahead * behind).sum(axis=2).clip(-1, 1))
    return angles


def _or_any_tangent(tangents: Floats, normals: Floats) -> Floats:
    """Where the UVs have no area, any direction along the surface serves."""
    spare = across(np.eye(3)[np.abs(normals).argmin(axis=1)], normals)
    return np.where(np.linalg.norm(tangents, axis=1, keepdims=True) > 1e-9, tangents, spare)
