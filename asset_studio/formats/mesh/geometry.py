"""From polygons with values at their corners to the indexed triangles of glTF."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats, Ints, distinct_rows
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
    return np.asarray((np.abs(rows) < LARGEST).all(axis=1))


def from_top(uvs: Floats) -> Floats:
    """These formats count V from the bottom, and glTF from the top."""
    return np.stack((uvs[:, 0], 1 - uvs[:, 1]), axis=1)


def far_offset(positions: Floats) -> Floats:
    """What to subtract from positions so far away that 32-bit floats would spoil their shape; else zeros."""
    positions = positions[is_sound(positions)]
    if len(positions) and np.abs(positions).max() > 8192:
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
    corners = mesh.positions[mesh.vertices]
    values = {**mesh.values, "NORMAL": _normals(mesh, corners)}
    triangles, uncut = triangulate(corners, mesh.sizes)
    if uncut:
        context.lose(f"Concave faces of over {MOST_CORNERS_TO_CLIP:,} corners are filled in as if convex.")
    owners = np.repeat(mesh.groups, mesh.sizes)
    corner_order = np.argsort(owners, kind="stable")
    triangles = triangles[np.argsort(owners[triangles[:, 0]], kind="stable")]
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
        stated = _stated({name: rows[own] for name, rows in values.items()})
        keys = [mesh.vertices[own, None].astype(np.uint32) if deforms else corners[own] + 0.0]
        first, welded[own] = distinct_rows(
            np.hstack([each.view(np.uint32) for each in (*keys, *stated.values())])
        )
        attributes = {"POSITION": corners[own[first]]} | {name: rows[first] for name, rows in stated.items()}
        yield group, WeldedPart(attributes, welded[faces].reshape(-1), mesh.vertices[own[first]])


def point_cloud(positions: Floats, values: dict[str, Floats], context: MeshContext) -> WeldedPart | None:
    """`values` have a row for each point."""
    kept = np.flatnonzero(is_sound(positions))
    if lost := len(positions) - len(kept):
        context.lose(f"It goes without {plural(lost, 'point')} whose position is not a number.")
    attributes = _stated({name: rows[kept] for name, rows in values.items()})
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
    return PolygonMesh(
        mesh.positions,
        mesh.vertices[own],
        mesh.sizes[kept],
        mesh.groups[kept],
        {name: rows[own] for name, rows in mesh.values.items()},
        None if mesh.smoothing is None else mesh.smoothing[kept],
    )


def _normals(mesh: PolygonMesh, corners: Floats) -> Floats:
    """The stated ones. Any other is its face's, or in a smoothing group the sum of those at its vertex."""
    stated = mesh.values.get("NORMAL")
    # Exporters write zeros or NaN for the normals of faces with no area.
    if stated is not None and (is_set := is_sound(stated) & stated.any(axis=1)).all():
        return unit(stated)
    normals = np.repeat(polygon_normals(corners, mesh.sizes), mesh.sizes, axis=0)
    smoothing = np.full(len(mesh.sizes), UNSTATED) if mesh.smoothing is None else mesh.smoothing
    smoothing = np.repeat(
        np.where(smoothing == UNSTATED, len(smoothing) > _SCAN_FACES, smoothing), mesh.sizes
    )
    if smoothing.any():
        shared = mesh.vertices
        if np.ptp(smoothing):
            shared = np.unique(shared * (smoothing.max() + 1) + smoothing, return_inverse=True)[1]
        sums = np.stack([np.bincount(shared, axis) for axis in normals.T], axis=1)
        normals = np.where((smoothing > 0)[:, None], sums[shared], normals)
    return unit(normals if stated is None else np.where(is_set[:, None], stated, normals))


def _stated(values: dict[str, Floats]) -> dict[str, Floats]:
    """As 32-bit floats, without those that no corner states. Adding zero makes -0 and 0 one value."""
    return {
        name: np.where(fits, rows + 0.0, np.nan).astype(np.float32)
        for name, rows in values.items()
        if (fits := np.abs(rows) < LARGEST).any()
    }
