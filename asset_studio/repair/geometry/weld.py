"""Fewer vertices for the same triangles."""

import numpy as np

from asset_studio.core.arrays import distinct_rows
from asset_studio.repair.gltf.part import DraftPart, drawn_vertices, triangle_parts
from asset_studio.repair.work import Done, Work

# Directions closer than this, about 0.06 degrees, light alike. All else must be equal.
_DIRECTION_STEP = 1 / 1024


def weld(work: Work) -> Done | None:
    parts = triangle_parts(work.draft)
    before = drawn_vertices(parts)
    for part, _ in parts:
        if weld_part(part):
            part.write(work.draft)
    after = drawn_vertices(parts)
    return Done(f"Welded {before:,} vertices into {after:,}.") if after < before else None


def weld_part(part: DraftPart) -> bool:
    """Whether it has fewer vertices now."""
    used, corners = np.unique(part.triangles, return_inverse=True)
    columns = [
        np.round(array / _DIRECTION_STEP) if name in ("NORMAL", "TANGENT") else array
        for name, array in part.attributes.items()
    ]
    columns += (array for target in part.targets for array in target.values())
    firsts, kinds = distinct_rows(np.hstack([each[used] for each in columns], dtype=np.float32))
    if len(firsts) in (0, part.count):
        return False
    part.take(used[firsts], kinds[corners])
    return True
