"""Stores each GPU instance as vertices of its own, since the engine would draw one copy.

The copies join in one mesh on their node, which is what the engine makes of any file. So the node's clips
move them as before, and thousands of them add no node.
"""

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.build_instances import COLOR, read_instances
from asset_studio.core.gltf.model import Mode
from asset_studio.core.gltf.primitives import unroll
from asset_studio.core.text import listing, plural
from asset_studio.repair.geometry.weld import weld_part
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import DraftPart, triangle_parts
from asset_studio.repair.gltf.references import INSTANCING, drop_extension, extension
from asset_studio.repair.gltf.tree import Tree, detach_meshes
from asset_studio.repair.movement import unchanged_numbers
from asset_studio.repair.registry import get_repair
from asset_studio.repair.work import Done, Work, cannot

_MOST_VERTICES = 1_000_000
"""Simplified to fit from more than this, the copies would keep no shape."""


def make_instances_real(work: Work) -> Done | None:
    draft = work.draft
    if not any(extension(node, INSTANCING) for node in draft.all("nodes")):
        return None
    nodes = [node for node in draft.model.scene.walk() if node.instances]
    if not nodes:
        return None
    _require_room(work)
    tree = Tree(draft)
    copied = {node.index: _copied_parts(draft, node.index) for node in nodes if node.copies}
    for index, parts in copied.items():
        mesh = tree.own_mesh(index)
        for at, part in parts.items():
            part.write(draft, mesh["primitives"][at])
        drop_extension(tree.nodes[index], INSTANCING)
    skinned = [node.label for node in nodes if tree.nodes[node.index].pop("skin", None) is not None]
    detach_meshes(draft, {node.index for node in nodes if not node.copies})
    count, names = sum(node.copies for node in nodes), listing(node.label for node in nodes)
    return Done(
        f"Made {plural(count, 'GPU instance')} real, in {names}.",
        (f"the skin of {listing(skinned)}, whose instances are rigid",) if skinned else (),
        unchanged_numbers(draft.model),
    )


def _require_room(work: Work) -> None:
    nodes, most = work.draft.model.all_nodes, work.target.traits.most_vertices
    parts = [(part, sum(nodes[at].copies for at in users)) for part, users in triangle_parts(work.draft)]
    stored = sum(part.count * copies for part, copies in parts)
    if stored <= min(most, _MOST_VERTICES):
        return
    remedy = "Export one copy, and draw it at each place from the game's code."
    if stored <= _MOST_VERTICES:
        for part, _ in parts:
            weld_part(part)
        welded = sum(part.count * copies for part, copies in parts)
        if welded <= most or work.request.allows(get_repair("simplify")):
            return
        remedy += " Or allow the lossy repairs, which simplify them to fit."
    raise cannot(f"with all its copies it has {stored:,} vertices, and the engine takes {most:,}", remedy)


def _copied_parts(draft: Draft, node: int) -> dict[int, DraftPart]:
    """By their place in the node's mesh."""
    matrices, attributes = read_instances(draft.document, node)
    finite = np.isfinite(matrices).all(axis=(1, 2))
    attributes = {name: np.nan_to_num(values[finite]) for name, values in attributes.items()}
    parts = {}
    for mesh, at, entry in draft.primitives([draft.json["nodes"][node]["mesh"]]):
        if "POSITION" in entry["attributes"]:
            parts[at] = DraftPart.read(draft, mesh, at)
            _copy(parts[at], matrices[finite], attributes)
    return parts


def _copy(part: DraftPart, matrices: Floats, attributes: dict[str, Floats]) -> None:
    count, copies = part.count, len(matrices)
    mode, indices = unroll(part.mode, np.arange(count) if part.indices is None else part.indices)
    corners = indices + count * np.arange(copies)[:, None]
    if mode is Mode.TRIANGLES:
        faces, mirrored = corners.reshape(copies, -1, 3), np.linalg.det(matrices[:, :3, :3].astype(float)) < 0
        faces[mirrored] = faces[mirrored][:, :, [0, 2, 1]]
    part.take(np.tile(np.arange(count), copies), corners)
    part.mode = int(mode)
    part.deform(np.repeat(matrices, count, axis=0))
    for name, values in attributes.items():
        by_vertex = np.repeat(values, count, axis=0)
        if name == COLOR and values.shape[1] >= 3:
            colors = part.attributes.setdefault("COLOR_0", np.ones((part.count, 3), np.float32))
            colors[:, :3] *= by_vertex[:, :3]
        elif name.startswith("_"):
            part.attributes[name] = by_vertex
