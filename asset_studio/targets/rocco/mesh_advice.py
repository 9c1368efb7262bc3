"""What the engine never says about the shape and the motion of a mesh that it loads."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats, Ints
from asset_studio.core.errors import Advice
from asset_studio.core.gltf.extensions import is_hidden
from asset_studio.core.gltf.variants import variant_names
from asset_studio.core.text import listing, plural
from asset_studio.targets.rocco.glb import F32, U8, U16, Glb, Refusal, Span
from asset_studio.targets.rocco.mesh import LoadedMesh
from asset_studio.targets.rocco.parts import LoadedPart
from asset_studio.targets.rocco.remedies import advise
from asset_studio.targets.rocco.skin import LoadedRig, eight_bit_weights
from asset_studio.targets.rocco.walk import local_matrices

_SCALE_TOLERANCE = 0.005
_WEIGHT_TOLERANCE = 0.02  # four weights in 8 bits can be this far from 1
_LEAST_LOST_WEIGHT = 0.5 / 255
_BIND_POSE_TOLERANCE = 0.1  # of the mesh's size
_REST_POSE_TOLERANCE = 0.02
_SAMPLED_VERTICES = 512
_SCALE_BYTES = 12
_MOST_WEIGHT_SETS = 16


def shape_advice(mesh: LoadedMesh) -> Iterator[Advice]:
    glb = mesh.glb
    if not np.isfinite(mesh.positions).all():
        yield advise(
            "not-finite", "Some vertices are at NaN or infinity, and the engine loads them as they are"
        )
    if not any(part.triangles for part in mesh.parts):
        yield advise("nothing-drawn", "It loads, but has no triangles")
    if morphed := [part.label for part in mesh.parts if part.primitive.targets]:
        yield advise("morph-targets", f"The engine ignores the morph targets of {listing(morphed)}")
    if shaped := [glb.node_label(index) for index in mesh.mesh_nodes if _starts_morphed(glb, index)]:
        yield advise("morph-weights", f"The engine draws {listing(shaped)} without its default morph weights")
    yield from _extension_advice(mesh)


def _extension_advice(mesh: LoadedMesh) -> Iterator[Advice]:
    glb, nodes = mesh.glb, mesh.glb.gltf.nodes
    instancing = ((at, _extension(nodes[at].extensions, "EXT_mesh_gpu_instancing")) for at in mesh.mesh_nodes)
    if instanced := [glb.node_label(at) for at, found in instancing if found is not None]:
        yield advise("instancing", f"The engine ignores GPU instancing, and draws {listing(instanced)} once")
    hidden = _hidden_nodes(glb)
    if shown := [glb.node_label(index) for index in mesh.mesh_nodes if index in hidden]:
        yield advise("hidden-nodes", f"The engine draws {listing(shown)}, which the file hides")
    if names := variant_names(_extension(glb.gltf.extensions, "KHR_materials_variants")):
        yield advise("variants", f"The engine draws the default materials, and not those of {listing(names)}")


def _extension(extensions: object, name: str) -> object:
    return extensions.get(name) if isinstance(extensions, dict) else None


def _hidden_nodes(glb: Glb) -> set[int]:
    """Outside the scene the engine checks no child, so one may be out of range or close a cycle."""
    nodes, hidden = glb.gltf.nodes, set()
    pending = [
        at for at, node in enumerate(nodes) if is_hidden(_extension(node.extensions, "KHR_node_visibility"))
    ]
    while pending:
        if (index := pending.pop()) not in hidden and 0 <= index < len(nodes):
            hidden.add(index)
            pending += nodes[index].children
    return hidden


def motion_advice(mesh: LoadedMesh) -> Iterator[Advice]:
    if mesh.rig:
        yield from _scale_advice(mesh.glb, mesh.rig)
        yield from _weight_advice(mesh)
        yield from _pose_advice(mesh, mesh.rig)
        counts = Counter(clip.name for clip in mesh.rig.clips)
        if repeated := [name for name, count in counts.items() if count > 1]:
            finding = (
                f"Several clips are called {listing(repeated)}, and a lookup by name finds only the first"
            )
            yield advise("ambiguous-clip-name", finding)
    elif animations := mesh.glb.gltf.animations:
        names = listing(each.name or str(index) for index, each in enumerate(animations))
        clips = "clips" if len(animations) > 1 else "clip"
        yield advise("rigid-clips", f"It has no skin, so the engine ignores its {clips} {names}")


def _starts_morphed(glb: Glb, index: int) -> bool:
    node = glb.gltf.nodes[index]
    weights = node.weights or glb.gltf.meshes[node.mesh or 0].weights
    return isinstance(weights, list) and any(weights)


def _uneven(scales: Floats) -> AnyArray:
    sizes = np.abs(scales)
    uneven: AnyArray = np.ptp(sizes, axis=1) > _SCALE_TOLERANCE * sizes.max(axis=1)
    return uneven


def _scale_advice(glb: Glb, rig: LoadedRig) -> Iterator[Advice]:
    # A node above the joints is part of every skin matrix, so it counts too.
    nodes = list(rig.skeleton)
    bases = local_matrices([glb.gltf.nodes[index] for index in nodes])[:, :3, :3]
    at_rest = [glb.node_label(nodes[at]) for at in np.flatnonzero(_uneven(np.linalg.norm(bases, axis=1)))]
    places = [f"at rest on {listing(at_rest)}"] if at_rest else []
    scales = [(clip.name, each) for clip in rig.clips for each in clip.channels if each.path == "scale"]
    uneven = _uneven_spans(glb, (channel.values for _, channel in scales))
    if keyed := [(name, channel.node) for name, channel in scales if channel.values in uneven]:
        joints = listing(glb.node_label(node) for _, node in keyed)
        places.append(f"on {joints} in {listing(name for name, _ in keyed)}")
    if places:
        finding = f"The scale is not uniform {', and '.join(places)}, so the engine lights the mesh wrong"
        yield advise("uneven-joint-scale", finding)


def _uneven_spans(glb: Glb, spans: Iterable[Span]) -> set[Span]:
    """All in one pass. Only accessors that overlap can outgrow the file, and those are left unread."""
    distinct = list(dict.fromkeys(spans))
    ends = np.cumsum([span.length for span in distinct])
    distinct = distinct[: np.searchsorted(ends, len(glb.bin) // _SCALE_BYTES, side="right")]
    if not distinct:
        return set()
    keys = np.flatnonzero(_uneven(np.concatenate([glb.array(span) for span in distinct])))
    return {distinct[at] for at in np.flatnonzero(np.bincount(np.searchsorted(ends, keys, side="right")))}


def _pose_advice(mesh: LoadedMesh, rig: LoadedRig) -> Iterator[Advice]:
    nodes = list(rig.skeleton)
    world = {-1: np.identity(4, np.float32)}
    for index, local in zip(nodes, local_matrices([mesh.glb.gltf.nodes[at] for at in nodes]), strict=True):
        world[index] = world[rig.skeleton[index]] @ local
    skinning = np.array([world[joint] for joint in rig.joints]) @ rig.inverse_binds
    points, joints, weights = _sampled_vertices(mesh)
    # (joints, 3, vertices): how far each joint, at rest, would carry each stored vertex.
    moves = skinning[:, :3, :3] @ points.T + skinning[:, :3, 3:] - points.T
    size = np.ptp(points, axis=0).max()
    if np.abs(moves).max(axis=(1, 2)).min() > _BIND_POSE_TOLERANCE * size:
        finding = "With no clip the engine draws the vertices as stored, turned, scaled or moved from the rig"
        yield advise("bind-pose", finding)
        return
    own_moves = moves[joints.clip(max=len(moves) - 1), :, np.arange(len(points))[:, None]]
    if np.abs(np.einsum("vk,vkc->vc", weights, own_moves)).max() > _REST_POSE_TOLERANCE * size:
        yield advise(
            "rest-pose", "With no clip the engine draws the pose that it was bound in, not its rest pose"
        )


def _sampled_vertices(mesh: LoadedMesh) -> tuple[Floats, Ints, Floats]:
    """Positions, joints and weights, with at least one vertex of every part."""
    glb, step = mesh.glb, 1 + len(mesh.positions) // _SAMPLED_VERTICES
    rows = [
        (glb.array(part.positions)[::step], glb.array(part.joints)[::step], glb.floats(part.weights)[::step])
        for part in mesh.parts
        if part.joints and part.weights
    ]
    points, joints, weights = (np.concatenate(column) for column in zip(*rows, strict=True))
    return points, joints, eight_bit_weights(weights) / 255


def _weight_advice(mesh: LoadedMesh) -> Iterator[Advice]:
    sums = [_weight_sums(mesh.glb, part) for part in mesh.parts]
    kept, dropped = (np.concatenate(column) for column in zip(*sums, strict=True))
    total = kept + dropped
    lost = np.nan_to_num(dropped / total)
    if count := int((lost > _LEAST_LOST_WEIGHT).sum()):
        share = f"{lost.max():.0%}" if lost.max() >= 0.01 else "1%"
        yield advise(
            "lost-weight",
            f"The engine reads only 4 joints: up to {share} of the weight of {_vertices(count)} is lost",
        )
    if count := int((~(np.abs(total - 1) <= _WEIGHT_TOLERANCE)).sum()):
        finding = f"The engine rescales the weights of {_vertices(count)}, which do not sum to 1"
        yield advise("weights-not-normalised", finding)


def _vertices(count: int) -> str:
    return plural(count, "vertex", "vertices")


def _weight_sums(glb: Glb, part: LoadedPart) -> tuple[Floats, Floats]:
    """For each vertex, the weight that the engine reads and the weight that it does not."""
    kept, dropped = np.zeros((2, part.vertices), np.float32)
    for number in range(_MOST_WEIGHT_SETS):
        if (index := part.primitive.attributes.get(f"WEIGHTS_{number}")) is None:
            break
        try:
            span = glb.span(index, "VEC4", (U8, U16, F32), "")
        except Refusal:
            continue  # a later set, which the engine never opens
        if span.length == part.vertices:
            sums = dropped if number else kept
            sums += np.maximum(glb.floats(span), 0) @ np.ones(4, np.float32)
    return kept, dropped
