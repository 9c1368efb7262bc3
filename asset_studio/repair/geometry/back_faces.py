"""A real second side for parts that rely on `doubleSided`, which rocco ignores on opaque ones."""

import numpy as np

from asset_studio.core.text import plural
from asset_studio.repair.geometry.grouping import distinct_rows
from asset_studio.repair.gltf.part import DraftPart, triangle_parts
from asset_studio.repair.work import Done, Work


def add_back_faces(work: Work) -> Done | None:
    materials = work.draft.drawn_materials()
    changed = []
    for part, _ in triangle_parts(work.draft):
        material = materials.get(part.entry.get("material", -1), {})
        if material.get("doubleSided") and material.get("alphaMode", "OPAQUE") == "OPAQUE" and _is_open(part):
            _double(part)
            part.write(work.draft)
            changed.append(material)
    for material in changed:
        material["doubleSided"] = False  # or the two sides would fight in viewers
    return Done(f"Added back faces to {plural(len(changed), 'part')}.", deliberate=True) if changed else None


def _is_open(part: DraftPart) -> bool:
    """The back of a closed surface is never seen. On one, every edge is also walked the other way."""
    starts = distinct_rows(part.positions)[1][part.triangles]
    ends = np.roll(starts, 1, axis=1)
    return not np.isin(starts * part.count + ends, ends * part.count + starts).all()


def _double(part: DraftPart) -> None:
    count, triangles = part.count, part.triangles
    part.take(np.tile(np.arange(count), 2), np.vstack([triangles, triangles[:, ::-1] + count]))
    for group in (part.attributes, *part.targets):
        for name in group.keys() & {"NORMAL", "TANGENT"}:
            group[name][count:] *= -1
