"""Strips and fans to triangles."""

from asset_studio.core.text import plural
from asset_studio.repair.gltf.part import TRIANGLES, triangle_parts
from asset_studio.repair.work import Done, Work


def triangulate(work: Work) -> Done | None:
    changed = 0
    for part, _ in triangle_parts(work.draft):
        corners = part.count if part.indices is None else len(part.indices)
        # Viewers pass over the one or two corners that are left after the last whole triangle.
        if (part.mode != TRIANGLES or corners % 3) and len(triangles := part.triangles):
            part.triangles = triangles
            part.write(work.draft)
            changed += 1
    return Done(f"Made plain triangles of {plural(changed, 'part')}.") if changed else None
