"""A real second side for parts that rely on `doubleSided`, which rocco ignores on opaque ones."""

import numpy as np

from asset_studio.core.text import listing, plural
from asset_studio.repair.geometry.grouping import distinct_rows
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import DraftPart, triangle_parts
from asset_studio.repair.gltf.references import Json, variant_mappings
from asset_studio.repair.gltf.variants import separate_materials
from asset_studio.repair.work import Done, Work


def add_back_faces(work: Work) -> Done | None:
    materials = work.draft.drawn_materials()
    changed = []
    for part, _ in triangle_parts(work.draft):
        material = materials.get(part.entry.get("material", -1), {})
        if material.get("doubleSided") and material.get("alphaMode", "OPAQUE") == "OPAQUE" and _is_open(part):
            _double(part)
            part.write(work.draft)
            changed.append(part.entry)
    if not changed:
        return None
    losses = _make_one_sided(work.draft, changed)
    return Done(f"Added back faces to {plural(len(changed), 'part')}.", losses, deliberate=True)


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
