"""Normals for the parts that have none."""

import numpy as np

from asset_studio.core.arrays import Floats, distinct_rows, sum_by
from asset_studio.core.gltf.transforms import unit
from asset_studio.core.text import plural
from asset_studio.repair.geometry.grouping import face_normals
from asset_studio.repair.geometry.weld import weld_part
from asset_studio.repair.gltf.part import DraftPart, drawn_vertices, triangle_parts
from asset_studio.repair.work import Done, Work

# A vertex is a crease if one of its faces leans further than this from the mean of them all.
_CREASE = np.cos(np.radians(35))


def make_normals(work: Work) -> Done | None:
    """Flat, as glTF says to shade them, unless the vertices that this adds would not fit."""
    most = work.target.traits.most_vertices
    for shade in (_flat, _creased, _smooth):
        parts = triangle_parts(work.draft)
        bare = [part for part, _ in parts if "NORMAL" not in part.attributes]
        for part in bare:
            part.remove("TANGENT")  # which glTF says to ignore where there are no normals
            if len(part.triangles):
                shade(part)
            else:
                part.attributes["NORMAL"] = unit(np.zeros((part.count, 3)))
        if drawn_vertices(parts) <= most:
            break
    if not bare:
        return None
    for part in bare:
        part.write(work.draft)
    how = "flat" if shade is _flat else "smooth"
    losses = () if how == "flat" else (f"flat shading, which would need more than {most:,} vertices",)
    return Done(f"Made {how} normals for {plural(len(bare), 'part')}.", losses)


def _flat(part: DraftPart) -> None:
    _set_corner_normals(part, np.repeat(unit(face_normals(part.positions, part.triangles)), 3, axis=0))


def _smooth(part: DraftPart) -> None:
    part.attributes["NORMAL"] = _mean_normals(part)
    weld_part(part)


def _creased(part: DraftPart) -> None:
    flat = np.repeat(unit(face_normals(part.positions, part.triangles)), 3, axis=0)
    smooth = _mean_normals(part)[part.triangles.reshape(-1)]
    _set_corner_normals(part, np.where((flat * smooth).sum(axis=1, keepdims=True) < _CREASE, flat, smooth))


def _mean_normals(part: DraftPart) -> Floats:
    firsts, places = distinct_rows(part.positions)
    triangles = part.triangles
    faces = np.repeat(face_normals(part.positions, triangles), 3, axis=0)
    return unit(sum_by(places[triangles].reshape(-1), faces, len(firsts)))[places]


def _set_corner_normals(part: DraftPart, normals: Floats) -> None:
    corners = part.triangles.reshape(-1)
    part.take(corners, np.arange(len(corners)))
    part.attributes["NORMAL"] = normals
    weld_part(part)
