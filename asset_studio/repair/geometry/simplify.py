"""Fits the vertex limit by collapsing edges. Each vertex left is an old one, with all its data."""

import threading
from dataclasses import dataclass, replace

import numpy as np

from asset_studio.core.arrays import Floats, Ints, distinct_rows, sum_by
from asset_studio.core.color import linear_to_srgb
from asset_studio.core.gltf.transforms import unit
from asset_studio.repair.geometry.collapses import PaintedFaces, collapse_rounds, has_three_corners
from asset_studio.repair.geometry.grouping import connected, face_normals, follow_to_roots
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import DraftPart, drawn_vertices, triangle_parts
from asset_studio.repair.gltf.tree import Tree
from asset_studio.repair.work import Done, Work, cannot

_SEARCH_STEPS = 5
_DENSE = 400_000  # triangles
# The library keeps its mesh in global variables.
_library = threading.Lock()


@dataclass(frozen=True, slots=True)
class _Surface:
    """All parts as one, so that the error is spread evenly. Vertices along a seam share a point."""

    points: Floats
    point_of: Ints
    """By vertex."""
    triangles: Ints
    """Of vertices."""
    part_of: Ints
    copies: Ints
    """How many nodes draw each vertex."""
    paint_of: Ints
    """By vertex: a number for its material, UVs and colour."""
    colors: Floats | None
    """By vertex, in sRGB."""


@dataclass(frozen=True, slots=True)
class _Collapsed:
    """What is left of a surface after some collapses."""

    merged_into: Ints
    """By point: the one that stands for it."""
    group_of: Ints
    """By vertex: the first of those that it becomes one with."""
    triangles: Ints
    """Those that are left, of groups."""


def simplify(work: Work) -> Done | None:
    draft = work.draft
    parts = triangle_parts(draft)
    before = drawn_vertices(parts)
    most = work.target.traits.most_vertices
    if before <= most:
        return None
    surface = _gather(parts, Tree(draft))
    triangles = len(surface.triangles)
    surface = _without_repeats(surface, [_is_still_and_opaque(draft, part) for part, _ in parts])
    collapsed = _collapse(surface, np.empty((0, 2), np.intp)) if len(surface.triangles) < triangles else None
    if collapsed is None or not _fits(surface, collapsed, most):
        collapsed = _search(surface, most)
    vertex_map = _rebuild(parts, surface, collapsed)
    for part, _ in parts:
        part.write(draft)
    lost = triangles - len(collapsed.triangles)
    return Done(
        f"Simplified {before:,} vertices to {drawn_vertices(parts):,}.",
        (f"{lost:,} of {triangles:,} triangles",),
        vertex_map,
    )


def _gather(parts: list[tuple[DraftPart, list[int]]], tree: Tree) -> _Surface:
    placed, triangles, start = [], [], 0
    for part, nodes in parts:
        skinned = tree.nodes[nodes[0]].get("skin") is not None
        matrix = np.eye(4) if skinned else tree.relative(nodes[0], invertible=True)
        # Parts of one node are joined where they touch. Those of two may move apart.
        placed.append(np.c_[part.positions @ matrix[:3, :3].T + matrix[:3, 3], np.full(part.count, nodes[0])])
        triangles.append(part.triangles + start)
        start += part.count
    rows = np.nan_to_num(np.vstack(placed))
    firsts, point_of = distinct_rows(rows)
    points = rows[firsts, :3] - rows[:, :3].min(axis=0)
    counts = [part.count for part, _ in parts]
    uvs = np.vstack([part.attributes.get("TEXCOORD_0", np.zeros((part.count, 2))) for part, _ in parts])
    colors = np.vstack([part.attributes.get("COLOR_0", np.ones((part.count, 3)))[:, :3] for part, _ in parts])
    colors = np.nan_to_num(colors).clip(0, 1)
    materials = np.repeat([part.entry.get("material") or 0 for part, _ in parts], counts)
    return _Surface(
        points / max(points.max(), 1e-30),  # the library's thresholds are absolute
        point_of,
        np.vstack(triangles),
        np.repeat(np.arange(len(parts)), counts),
        np.repeat([len(nodes) for _, nodes in parts], counts),
        distinct_rows(np.c_[materials, uvs, colors].astype(np.float32))[1],
        linear_to_srgb(colors) if colors.min() < 1 else None,
    )


def _is_still_and_opaque(draft: Draft, part: DraftPart) -> bool:
    index = part.entry.get("material")
    mode = "OPAQUE" if index is None else draft.json["materials"][index].get("alphaMode", "OPAQUE")
    return mode == "OPAQUE" and not part.targets and "JOINTS_0" not in part.attributes


def _without_repeats(surface: _Surface, comparable: list[bool]) -> _Surface:
    """Some converters store the whole mesh again for each material. Only the last copy shows."""
    faces = surface.point_of[surface.triangles]
    faces = np.take_along_axis(faces, (faces.argmin(axis=1)[:, None] + np.arange(3)) % 3, axis=1)
    alone = np.where(
        np.array(comparable)[surface.part_of[surface.triangles[:, 0]]], -1, np.arange(len(faces))
    )
    from_the_end = distinct_rows(np.c_[faces, alone][::-1])[0]
    return replace(surface, triangles=surface.triangles[::-1][from_the_end][::-1])


def _search(surface: _Surface, most: int) -> _Collapsed:
    """The fewest collapses that fit."""
    collapses = _rough_collapses(surface)
    faces = _merged(surface, collapses)[surface.point_of[surface.triangles]]
    left = has_three_corners(faces)
    corners = surface.triangles[left]
    colors = None if surface.colors is None else surface.colors[corners]
    too_few = 0
    for more in collapse_rounds(PaintedFaces(surface.points, faces[left], surface.paint_of[corners], colors)):
        collapses = np.vstack([collapses, more])
        if _fits(surface, best := _collapse(surface, collapses), most):
            enough = len(collapses)
            for _ in range(_SEARCH_STEPS):
                middle = (too_few + enough) // 2
                if _fits(surface, attempt := _collapse(surface, collapses[:middle]), most):
                    best, enough = attempt, middle
                else:
                    too_few = middle
            return best
        too_few = len(collapses)
    remedy = "In Blender, split it into several files, or delete its smallest pieces."
    raise cannot(f"it has too many separate pieces to fit {most:,} vertices", remedy)


def _rough_collapses(surface: _Surface) -> Ints:
    """A very dense mesh is first thinned by its shape alone, which is far quicker."""
    faces = surface.point_of[surface.triangles]
    faces = faces[has_three_corners(faces)]
    if len(faces) <= _DENSE:
        return np.empty((0, 2), np.intp)
    import fast_simplification

    with _library:
        collapses = fast_simplification.simplify(
            surface.points, faces, 1 - _DENSE / len(faces), agg=5, return_collapses=True, preserve_border=True
        )[2].reshape(-1, 2)
    best = _best_points(surface, _merged(surface, collapses))
    moved = np.flatnonzero(best != np.arange(len(best)))
    return np.stack([best[moved], moved], axis=1)


def _merged(surface: _Surface, collapses: Ints) -> Ints:
    merged_into: Ints = np.arange(len(surface.points))
    merged_into[collapses[:, 1]] = collapses[:, 0]
    return follow_to_roots(merged_into)


def _collapse(surface: _Surface, collapses: Ints) -> _Collapsed:
    merged_into = _merged(surface, collapses)
    place = merged_into[surface.point_of]
    # Vertices merge only along an edge, so the two sides of a UV seam or a crease stay apart.
    edges = np.stack([surface.triangles, np.roll(surface.triangles, 1, axis=1)], axis=2).reshape(-1, 2)
    group_of = connected(len(place), edges[place[edges[:, 0]] == place[edges[:, 1]]])
    left = surface.triangles[has_three_corners(place[surface.triangles])]
    return _Collapsed(merged_into, group_of, group_of[left])


def _fits(surface: _Surface, collapsed: _Collapsed, most: int) -> bool:
    used = np.zeros(len(surface.copies), bool)
    used[collapsed.triangles] = True
    # A part that vanishes keeps one triangle, as glTF has no empty ones.
    first_vertices = np.unique(surface.part_of, return_index=True)[1]
    vanished = np.bincount(surface.part_of, used) == 0
    return bool(surface.copies[used].sum() + 3 * surface.copies[first_vertices][vanished].sum() <= most)


def _best_points(surface: _Surface, merged_into: Ints) -> Ints:
    """By point: of those merged with it, the nearest to the planes of all their triangles."""
    faces = surface.point_of[surface.triangles]
    normals = face_normals(surface.points, faces)
    planes = unit(normals)
    planes = np.c_[planes, -(planes * surface.points[faces[:, 0]]).sum(axis=1)]
    planes *= np.sqrt(np.linalg.norm(normals, axis=1, keepdims=True))
    count, clusters = len(merged_into), merged_into[faces].reshape(-1)
    homogeneous = np.c_[surface.points, np.ones(count)]
    errors = np.zeros(count)
    for row in range(4):
        quadric_row = sum_by(clusters, np.repeat(planes * planes[:, [row]], 3, axis=0), count)
        errors += homogeneous[:, row] * (quadric_row[merged_into] * homogeneous).sum(axis=1)
    # On a flat patch all are equal, and the one in the middle folds no triangle over.
    sums = sum_by(merged_into, homogeneous, count)[merged_into]
    areas = np.bincount(clusters, np.repeat(np.linalg.norm(normals, axis=1), 3), count)[merged_into]
    errors += 1e-3 * areas * ((surface.points - sums[:, :3] / sums[:, 3:]) ** 2).sum(axis=1)
    return _least_by(merged_into, errors)[merged_into]


def _least_by(groups: Ints, costs: Floats) -> Ints:
    """By group number: its cheapest member. The numbers are below the count of members."""
    order = np.lexsort((costs, groups))
    numbers, firsts = np.unique(groups[order], return_index=True)
    least = np.zeros(len(groups), np.intp)
    least[numbers] = order[firsts]
    return least


def _rebuild(
    parts: list[tuple[DraftPart, list[int]]], surface: _Surface, collapsed: _Collapsed
) -> dict[tuple[int, int], Ints]:
    goal = collapsed.merged_into[surface.point_of]
    distances = ((surface.points[surface.point_of] - surface.points[goal]) ** 2).sum(axis=1)
    nearest_in_group = _least_by(collapsed.group_of, distances)
    positions = np.vstack([part.positions for part, _ in parts])
    vertex_at = np.unique(surface.point_of, return_index=True)[1]

    vertex_map: dict[tuple[int, int], Ints] = {}
    places: dict[int, int] = {}
    new_at_point = np.full(len(surface.points), -1)
    cuts = np.searchsorted(surface.part_of[collapsed.triangles[:, 0]], np.arange(1, len(parts)))
    start = 0
    for (part, nodes), left in zip(parts, np.split(collapsed.triangles, cuts), strict=True):
        own = slice(start, start + part.count)
        groups, corners = np.unique(left if len(left) else part.triangles[:1] + start, return_inverse=True)
        if len(groups):
            part.take((nearest_in_group[groups] if len(left) else groups) - start, corners)
            part.attributes["POSITION"] = positions[vertex_at[goal[groups]]]
        new_at_point[goal[groups]] = np.arange(len(groups))
        for node in nodes:
            places[node] = places.get(node, -1) + 1
            vertex_map[node, places[node]] = new_at_point[goal[own]]
        new_at_point[goal[groups]] = -1
        start = own.stop
    return vertex_map
