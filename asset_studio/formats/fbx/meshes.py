"""An FBX mesh as welded parts, with its skin weights and blend shapes."""

from collections.abc import Sequence

import numpy as np

from asset_studio.core.arrays import Floats, Ints
from asset_studio.core.color import srgb_to_linear
from asset_studio.core.gltf.transforms import unit
from asset_studio.core.limits import require_decoded_size
from asset_studio.formats.fbx.scene import FbxChannel, FbxCluster, FbxLayer, FbxMesh, FbxShape
from asset_studio.formats.mesh.context import MeshContext
from asset_studio.formats.mesh.geometry import PolygonMesh, WeldedPart, from_top, require_count, weld_groups
from asset_studio.formats.mesh.polygons import places_in_runs

_MOST_INFLUENCES = 8


def mesh_parts(
    mesh: FbxMesh, placing: Floats, wanted_uvs: set[str], context: MeshContext
) -> tuple[dict[int, WeldedPart], list[str]]:
    """The parts by material slot, moved by the matrix `placing`; and the names of their UV sets."""
    require_count(len(mesh.vertices), "corners of faces")
    first, sizes = np.asarray(mesh.faces, np.intp).reshape(-1, 2).T
    corners = np.repeat(first, sizes) + places_in_runs(sizes)
    basis = placing[:3, :3]
    is_mirrored = np.linalg.det(basis) < 0
    if is_mirrored:
        corners = np.repeat(first + sizes - 1, sizes) - places_in_runs(sizes)

    def rows(layer: FbxLayer, width: int) -> Floats:
        values = np.vstack((np.reshape(layer.values, (-1, width)), np.zeros(width)))
        picked: Floats = values[np.minimum(np.asarray(layer.indices, np.intp)[corners], len(values) - 1)]
        return picked

    uv_sets = [each for at, each in enumerate(mesh.uv_sets) if not at or each.name in wanted_uvs]
    values = {f"TEXCOORD_{at}": from_top(np.nan_to_num(rows(each, 2))) for at, each in enumerate(uv_sets)}
    if extra := [each.name for each in mesh.uv_sets[1:] if each.name not in wanted_uvs]:
        context.lose("It goes without the extra UV sets {}, which no texture uses.", *extra)
    if mesh.normals:
        values["NORMAL"] = rows(mesh.normals, 3) @ np.linalg.inv(basis)
    if mesh.normals and mesh.tangents and mesh.bitangents and wanted_uvs:
        tangents, bitangents = (
            np.nan_to_num(rows(each, 3)) @ basis.T for each in (mesh.tangents, mesh.bitangents)
        )
        sides = np.einsum("ij,ij->i", np.cross(values["NORMAL"], tangents), bitangents)
        values["TANGENT"] = np.column_stack((unit(tangents), np.where(sides < 0, -1, 1)))
    if mesh.color_sets:
        colors = rows(mesh.color_sets[0], 4)
        if colors[:, :3].any():
            values["COLOR_0"] = np.column_stack((srgb_to_linear(np.clip(colors[:, :3], 0, 1)), colors[:, 3]))
        else:
            context.lose("It goes without the vertex colours of {}, which are all black.", mesh.name)
    if extra := [each.name for each in mesh.color_sets[1:]]:
        context.lose("It goes without the extra colour sets {}.", *extra)
    slots = np.asarray(mesh.face_materials, np.intp) if mesh.face_materials else np.zeros_like(sizes)
    positions = np.reshape(mesh.positions, (-1, 3)) @ basis.T + placing[:3, 3]
    polygons = PolygonMesh(positions, np.asarray(mesh.vertices, np.intp)[corners], sizes, slots, values)
    parts = dict(weld_groups(polygons, context, deforms=bool(mesh.clusters or mesh.channels)))
    _add_targets(mesh, list(parts.values()), basis)
    return parts, [each.name for each in uv_sets]


def add_weights(
    mesh: FbxMesh, joints: Sequence[int], parts: Sequence[WeldedPart], context: MeshContext
) -> bool:
    """Gives whether some vertex has no weight. Those go to a joint after the last of `joints`."""
    count = len(mesh.positions) // 3
    vertices, slots, weights = _influences(mesh.clusters, joints, count)
    ranks = places_in_runs(np.bincount(vertices, minlength=count))
    if ranks.max(initial=0) >= _MOST_INFLUENCES:
        context.lose(f"The vertices of {{}} keep only their {_MOST_INFLUENCES} strongest joints.", mesh.name)
    width, kept = 4 if ranks.max(initial=0) < 4 else _MOST_INFLUENCES, ranks < _MOST_INFLUENCES
    joint_rows = np.zeros((count, width), np.uint16)
    weight_rows = np.zeros((count, width))
    joint_rows[vertices[kept], ranks[kept]], weight_rows[vertices[kept], ranks[kept]] = (
        slots[kept],
        weights[kept],
    )
    is_loose = weight_rows[:, 0] == 0
    joint_rows[is_loose, 0], weight_rows[is_loose, 0] = len(joints), 1
    weight_rows /= weight_rows.sum(axis=1, keepdims=True)
    for part in parts:
        for at in range(width // 4):
            part.attributes[f"JOINTS_{at}"] = joint_rows[part.vertices, 4 * at : 4 * at + 4]
            part.attributes[f"WEIGHTS_{at}"] = weight_rows[part.vertices, 4 * at : 4 * at + 4]
    return any(is_loose[part.vertices].any() for part in parts)


def has_loose_vertices(mesh: FbxMesh) -> bool:
    """Whether a face has a vertex that no joint holds."""
    held, _, _ = _influences(mesh.clusters, [each.node for each in mesh.clusters], len(mesh.positions) // 3)
    return not np.isin(mesh.vertices, held).all()


def target_names(mesh: FbxMesh) -> list[str]:
    """Maya writes a channel as "deformer.slider". Each in-between shape is a target of its own."""
    names = []
    for channel in mesh.channels:
        last = channel.shapes[-1].name if channel.shapes else ""
        slider = last if last and channel.name.endswith(f".{last}") else channel.name or last
        names += [
            slider if each is channel.shapes[-1] else f"{slider} {each.full_at:.0%}"
            for each in channel.shapes
        ]
    return names


def shape_weights(channel: FbxChannel, weights: Floats) -> Floats:
    """(len(weights), shapes): how much of each shape shows at each of the channel's weights."""
    stops = np.array([0, *(each.full_at for each in channel.shapes)])
    order = np.argsort(stops, kind="stable")
    # Beyond the first and last stop, the nearest two go on blending.
    upper = np.clip(np.searchsorted(stops[order], weights), 1, max(len(stops) - 1, 1))
    shown = np.zeros((len(weights), len(stops)))
    if channel.shapes:
        low, high = order[upper - 1], order[upper]
        amount = np.nan_to_num((weights - stops[low]) / (stops[high] - stops[low]), posinf=0, neginf=0)
        shown[np.arange(len(weights)), low], shown[np.arange(len(weights)), high] = 1 - amount, amount
    return shown[:, 1:]


def _influences(
    clusters: Sequence[FbxCluster], joints: Sequence[int], count: int
) -> tuple[Ints, Ints, Floats]:
    """Vertex, joint and weight: by vertex, the strongest first, and each pair once."""
    slot_of = {node: at for at, node in enumerate(joints)}
    vertices = np.concatenate([np.asarray(each.vertices, np.intp) for each in clusters])
    slots = np.repeat([slot_of[each.node] for each in clusters], [len(each.vertices) for each in clusters])
    weights = np.concatenate([np.asarray(each.weights) for each in clusters])
    kept = (vertices < count) & (weights > 1e-6) & (weights < 1e6)
    pairs, shared = np.unique(vertices[kept] * len(joints) + slots[kept], return_inverse=True)
    sums = np.bincount(shared, weights[kept]).astype(float)
    vertices, slots = np.divmod(pairs, len(joints))
    order = np.lexsort((-sums, vertices))
    return vertices[order], slots[order], sums[order]


def _add_targets(mesh: FbxMesh, parts: Sequence[WeldedPart], basis: Floats) -> None:
    shapes = [shape for channel in mesh.channels for shape in channel.shapes]
    require_decoded_size(24 * len(shapes) * sum(len(part.vertices) for part in parts))
    has_normals = any(np.any(shape.normal_offsets) for shape in shapes)
    to_normals = np.linalg.inv(basis) * abs(np.linalg.det(basis)) ** (1 / 3)
    for shape in shapes:
        moves = {"POSITION": _spread(shape, np.asarray(shape.offsets), len(mesh.positions) // 3) @ basis.T}
        if has_normals:
            moves["NORMAL"] = (
                _spread(shape, np.asarray(shape.normal_offsets), len(mesh.positions) // 3) @ to_normals
            )
        for part in parts:
            part.targets.append(
                {name: rows[part.vertices].astype(np.float32) for name, rows in moves.items()}
            )


def _spread(shape: FbxShape, offsets: Floats, count: int) -> Floats:
    """A row for every vertex of the mesh."""
    vertices, rows, offsets = (
        np.asarray(shape.vertices, np.intp),
        np.zeros((count, 3)),
        offsets.reshape(-1, 3),
    )
    if len(offsets) == len(vertices):
        if len(shape.strengths) == len(vertices):
            offsets = offsets * np.asarray(shape.strengths)[:, None]
        rows[vertices[vertices < count]] = offsets[vertices < count]
    return rows
