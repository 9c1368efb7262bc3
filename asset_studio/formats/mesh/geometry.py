"""From polygons with values at their corners to the indexed triangles of glTF."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats, Ints, distinct_rows, sum_by
from asset_studio.core.gltf.transforms import unit
from asset_studio.core.limits import MAX_ELEMENTS, MAX_PARTS, require_at_most
from asset_studio.core.text import plural
from asset_studio.formats.mesh.context import MeshContext
from asset_studio.formats.mesh.polygons import MOST_CORNERS_TO_CLIP, polygon_normals, triangulate

LARGEST = 1e18
"""A value beyond this counts as no number: its square would not fit a 32-bit float."""
UNSTATED = -1
_SCAN_FACES = 20_000
"""With more faces than this, and no word on normals or smoothing, a mesh is a scan and is shaded smooth."""


@dataclass(slots=True, eq=False)
class PolygonMesh:
    """Polygons as a file states them."""

    positions: Floats
    vertices: Ints
    """Each corner's row of `positions`, face after face."""
    sizes: Ints
    """Each face's number of corners."""
    groups: Ints
    """A number for each face. Those that share one become one primitive."""
    values: dict[str, Floats] = field(default_factory=dict)
    """By glTF name, a row for each corner. NaN stands for a corner that states none."""
    smoothing: Ints | None = None
    """Each face's smoothing group, for corners with no normal: 0 is flat."""
    vertex_values: dict[str, Floats] = field(default_factory=dict)
    """Those of which the file has a row for each position. `values` win over them."""


@dataclass(slots=True, eq=False)
class WeldedPart:
    """The geometry of one glTF primitive."""

    attributes: dict[str, AnyArray]
    indices: Ints | None
    """None for a point cloud."""
    vertices: Ints
    """Each vertex's row in the file's positions."""
    targets: list[dict[str, Floats]] = field(default_factory=list)


def require_count(count: int, what: str) -> None:
    require_at_most(count, MAX_ELEMENTS, what, "Simplify or split it.")


def is_sound(rows: Floats) -> AnyArray:
    """Whether each row holds only numbers that glTF can."""
    return np.asarray(np.all(list(np.abs(rows.T) < LARGEST), axis=0))  # numpy is slow along a short axis


def from_top(uvs: Floats) -> Floats:
    """These formats count V from the bottom, and glTF from the top."""
    return np.stack((uvs[:, 0], 1 - uvs[:, 1]), axis=1)


def far_offset(positions: Floats) -> Floats:
    """What to subtract from positions so far away that 32-bit floats would spoil their shape; else zeros."""
    if np.abs(positions).max() > 8192:
        low, high = positions.min(axis=0), positions.max(axis=0)
        if np.abs(low).max() > 100 * (high - low).max():
            centre: Floats = np.round((low + high) / 2)
            return centre
    return np.zeros(3)


def weld_groups(
    mesh: PolygonMesh, context: MeshContext, deforms: bool = False
) -> Iterator[tuple[int, WeldedPart]]:
    """Each group that has a face to draw. In a mesh that `deforms`, the file's vertices stay apart."""
    require_count(len(mesh.vertices), "corners of faces")
    mesh = _drawable(mesh, context)
    if not len(mesh.sizes):
        return
    corners = mesh.positions.take(mesh.vertices, axis=0)
    triangles, uncut = triangulate(corners, mesh.sizes)
    if uncut:
        context.lose(f"Concave faces of over {MOST_CORNERS_TO_CLIP:,} corners are filled in as if convex.")
    if (values := _values_by_vertex(mesh, corners)) is not None:
        used = np.flatnonzero(np.bincount(mesh.vertices))
        part, kinds = _welded(mesh.positions, used, _rows_at(values, used), deforms)
        welded = np.empty(len(mesh.positions), np.intp)
        welded[used] = kinds
        yield int(mesh.groups[0]), replace(part, indices=welded[mesh.vertices[triangles.reshape(-1)]])
        return
    values = _rows_at(mesh.vertex_values, mesh.vertices) | mesh.values
    values["NORMAL"] = _corner_normals(mesh, corners, values.get("NORMAL"))
    owners = np.repeat(mesh.groups, mesh.sizes)
    corner_order = np.argsort(owners, kind="stable")
    triangles = triangles.take(np.argsort(owners[triangles[:, 0]], kind="stable"), axis=0)
    groups, corner_ends = np.unique(owners, return_counts=True)
    require_at_most(len(groups), MAX_PARTS, "mesh parts", "Join its objects, or split the file.")
    triangle_ends = np.searchsorted(owners[triangles[:, 0]], groups[1:])
    welded = np.empty(len(corners), np.intp)
    for group, own, faces in zip(
        groups.tolist(),
        np.split(corner_order, np.cumsum(corner_ends)[:-1]),
        np.split(triangles, triangle_ends),
        strict=True,
    ):
        part, welded[own] = _welded(mesh.positions, mesh.vertices[own], _rows_at(values, own), deforms)
        yield group, replace(part, indices=welded[faces].reshape(-1))


def point_cloud(positions: Floats, values: dict[str, Floats], context: MeshContext) -> WeldedPart | None:
    """`values` have a row for each point."""
    kept = np.flatnonzero(is_sound(positions))
    if lost := len(positions) - len(kept):
        context.lose(f"It goes without {plural(lost, 'point')} whose position is not a number.")
    attributes = _stated(_rows_at(values, kept))
    if "NORMAL" in attributes:
        attributes["NORMAL"] = unit(np.nan_to_num(attributes["NORMAL"]))
    return WeldedPart({"POSITION": positions[kept], **attributes}, None, kept) if len(kept) else None


def _drawable(mesh: PolygonMesh, context: MeshContext) -> PolygonMesh:
    kept = mesh.sizes >= 3
    if not kept.all():
        context.lose("Its faces of fewer than three corners were dropped.")
    if not (sound := is_sound(mesh.positions)).all():
        broken = np.repeat(np.arange(len(kept)), mesh.sizes)[~sound[mesh.vertices]]
        if len(broken):
            context.lose("Its faces with a corner whose position is not a number were dropped.")
        kept[broken] = False
    if kept.all():
        return mesh
    own = np.repeat(kept, mesh.sizes)
    return replace(
        mesh,
        vertices=mesh.vertices[own],
        sizes=mesh.sizes[kept],
        groups=mesh.groups[kept],
        values={name: rows[own] for name, rows in mesh.values.items()},
        smoothing=None if mesh.smoothing is None else mesh.smoothing[kept],
    )


def _rows_at(values: dict[str, Floats], at: Ints) -> dict[str, Floats]:
    return {name: rows.take(at, axis=0) for name, rows in values.items()}


def _welded(
    positions: Floats, vertices: Ints, values: dict[str, Floats], deforms: bool
) -> tuple[WeldedPart, Ints]:
    """One vertex for each distinct row of `vertices` and `values`, and which of them each row became."""
    stated = _stated(values)
    place = vertices[:, None].astype(np.uint32) if deforms else positions.take(vertices, axis=0) + 0.0
    first, kinds = distinct_rows(np.hstack([each.view(np.uint32) for each in (place, *stated.values())]))
    attributes = {"POSITION": positions.take(vertices[first], axis=0), **_rows_at(stated, first)}
    return WeldedPart(attributes, None, vertices[first]), kinds


def _values_by_vertex(mesh: PolygonMesh, corners: Floats) -> dict[str, Floats] | None:
    """With normals, if no two corners of a vertex can differ. A scan has six corners for each vertex."""
    if mesh.values or np.ptp(mesh.groups):
        return None
    if (stated := mesh.vertex_values.get("NORMAL")) is not None:
        return mesh.vertex_values | {"NORMAL": unit(stated)} if _is_normal(stated).all() else None
    if not (smoothing := _smoothing(mesh)).all() or np.ptp(smoothing):
        return None
    normals = np.repeat(polygon_normals(corners, mesh.sizes), mesh.sizes, axis=0)
    return mesh.vertex_values | {"NORMAL": unit(sum_by(mesh.vertices, normals, len(mesh.positions)))}


def _corner_normals(mesh: PolygonMesh, corners: Floats, stated: Floats | None) -> Floats:
    """The stated ones. Any other is its face's, or in a smoothing group the sum of those at its vertex."""
    if stated is not None and (is_set := _is_normal(stated)).all():
        return unit(stated)
    normals = np.repeat(polygon_normals(corners, mesh.sizes), mesh.sizes, axis=0)
    smoothing = np.repeat(_smoothing(mesh), mesh.sizes)
    if smoothing.any():
        shared = mesh.vertices
        if np.ptp(smoothing):
            shared = np.unique(shared * (smoothing.max() + 1) + smoothing, return_inverse=True)[1]
        normals = np.where((smoothing > 0)[:, None], sum_by(shared, normals, 0)[shared], normals)
    return unit(normals if stated is None else np.where(is_set[:, None], stated, normals))


def _is_normal(stated: Floats) -> AnyArray:
    """Exporters write zeros or NaN for the normals of faces with no area."""
    return np.asarray(is_sound(stated) & stated.any(axis=1))


def _smoothing(mesh: PolygonMesh) -> Ints:
    stated = np.full(len(mesh.sizes), UNSTATED) if mesh.smoothing is None else mesh.smoothing
    return np.where(stated == UNSTATED, len(stated) > _SCAN_FACES, stated)


def _stated(values: dict[str, Floats]) -> dict[str, Floats]:
    """As 32-bit floats, without those that no corner states. Adding zero makes -0 and 0 one value."""
    return {
        name: np.where(fits, rows + 0.0, np.nan).astype(np.float32)
        for name, rows in values.items()
        if (fits := np.abs(rows) < LARGEST).any()
    }
