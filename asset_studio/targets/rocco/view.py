"""A loaded mesh as a `Model`, so that the renderer can draw what the engine would."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats, frozen
from asset_studio.core.gltf.clip import Channel, Clip, Decoded
from asset_studio.core.gltf.material import Material
from asset_studio.core.gltf.model import Mesh, Model, Node, Primitive, SceneGraph, Skin
from asset_studio.core.gltf.transforms import decompose, normalized, unit
from asset_studio.targets.rocco import schema
from asset_studio.targets.rocco.glb import Glb
from asset_studio.targets.rocco.mesh import LoadedMesh
from asset_studio.targets.rocco.skin import KeptClip, eight_bit_weights
from asset_studio.targets.rocco.walk import Placed, local_matrices
from asset_studio.targets.target import EngineView

_MERGED = "merged mesh"


def view_of(mesh: LoadedMesh) -> EngineView:
    """The file's nodes keep their indices but lose their meshes. One more node holds the merged mesh."""
    gltf, rig = mesh.glb.gltf, mesh.rig
    skin = Skin(rig.joints, _floats(rig.inverse_binds)) if rig else None
    primitives = _merge(mesh)
    merged = Node(len(gltf.nodes), _MERGED, mesh=Mesh(_MERGED, tuple(primitives)), skin=skin)
    skeleton, roots = _skeleton(gltf, rig.skeleton if rig else {})
    nodes = (skeleton.get(index) or Node(index, node.name or "") for index, node in enumerate(gltf.nodes))
    clips = list(enumerate(rig.clips if rig else ()))
    model = Model(
        SceneGraph("", (*roots, merged)),
        (*nodes, merged),
        tuple(Clip(index, clip.name, partial(_channels, mesh.glb, clip)) for index, clip in clips),
        stored_bind_pose=True,
    )
    skipped: Iterable[Iterable[int]] = (
        (clip.skipped for clip in rig.clips)
        if rig
        else (range(len(each.channels)) for each in gltf.animations)
    )
    return EngineView(
        model,
        skipped_channels=frozenset((clip, at) for clip, each in enumerate(skipped) for at in each),
        merged=primitives,
    )


def _floats(array: AnyArray) -> Floats:
    """The engine draws NaN as it finds it. The renderer must never be given one."""
    return frozen(np.nan_to_num(np.array(array, np.float32, order="C"), copy=False, posinf=0, neginf=0))


def _skeleton(gltf: schema.Gltf, parents: dict[int, int]) -> tuple[dict[int, Node], list[Node]]:
    """The joints and the nodes above them, by index, and their roots."""
    built: dict[int, Node] = {}
    children: dict[int, list[Node]] = {}
    matrices = _floats(local_matrices([gltf.nodes[index] for index in parents]))
    for (index, parent), matrix in zip(reversed(parents.items()), matrices[::-1], strict=True):
        node = gltf.nodes[index]
        parts = (node.translation, node.rotation, node.scale) if node.matrix is None else decompose(matrix)
        translation, rotation, scale = (tuple(map(float, part)) for part in parts)
        below = tuple(reversed(children.pop(index, [])))
        built[index] = Node(index, node.name or "", below, None, None, translation, rotation, scale, matrix)
        children.setdefault(parent, []).append(built[index])
    return built, children.get(-1, [])[::-1]


def _channels(glb: Glb, clip: KeptClip) -> Decoded:
    channels = []
    for kept in clip.channels:
        values = _floats(glb.floats(kept.values))
        if kept.path == "rotation":
            values = _floats(normalized(values.astype(np.float64)))
        times = frozen(np.nan_to_num(glb.array(kept.times)[:, 0]))
        channels.append(Channel(kept.position, kept.node, kept.path, kept.interpolation, times, values))
    return channels, ()


def _merge(mesh: LoadedMesh) -> dict[Primitive, tuple[tuple[int, range], ...]]:
    """One primitive for each material that the engine draws, with each node's run of its indices."""
    sources: dict[tuple[Material, bool], list[tuple[int, range]]] = {}
    runs: dict[tuple[Material, bool], list[dict[str, AnyArray]]] = {}
    start = 0
    for placed in mesh.placed:
        count = placed.part.vertices
        if count:
            arrays = _bake(mesh, placed) | {"positions": mesh.positions[start : start + count]}
            material = mesh.materials.drawn[placed.part.primitive.material]
            key = (material, "tangents" in arrays)
            runs.setdefault(key, []).append(arrays)
            before = sources.setdefault(key, [])
            first = before[-1][1].stop if before else 0
            if len(arrays["indices"]):
                before.append((placed.node, range(first, first + len(arrays["indices"]))))
        start += count
    return {_join(run, key[0]): tuple(sources[key]) for key, run in runs.items()}


def _bake(mesh: LoadedMesh, placed: Placed) -> dict[str, AnyArray]:
    glb, part, basis = mesh.glb, placed.part, placed.world[:3, :3].astype(np.float64)
    # The cofactors are the inverse transpose times the determinant, and exist even where that is 0.
    cofactors = np.cross(basis[[1, 2, 0]], basis[[2, 0, 1]])
    handedness = -1 if basis[0] @ cofactors[0] < 0 else 1
    indices = glb.array(part.indices) if part.indices else np.arange(part.vertices)
    arrays = {
        "indices": indices.reshape(-1, 3)[:, [0, 1, 2] if handedness > 0 else [0, 2, 1]].ravel(),
        "normals": unit(glb.array(part.normals) @ cofactors.T * handedness, 0),
        "uvs": glb.array(part.uvs) if part.uvs else np.zeros((part.vertices, 2)),
    }
    if part.tangents and not mesh.dialect.one_material:
        tangents = glb.array(part.tangents)
        arrays["tangents"] = np.hstack([unit(tangents[:, :3] @ basis.T, 0), tangents[:, 3:] * handedness])
    if part.colors and not mesh.dialect.one_material:
        arrays["colors"] = np.ones((part.vertices, 4))
        arrays["colors"][:, : part.colors.width] = glb.floats(part.colors)
    if part.joints and part.weights:
        weights = eight_bit_weights(glb.floats(part.weights))
        arrays["weights"] = weights / 255
        arrays["joints"] = np.where(weights > 0, glb.array(part.joints), 0)
    return arrays


def _join(run: list[dict[str, AnyArray]], material: Material) -> Primitive:
    counts = [len(arrays["positions"]) for arrays in run]
    starts = np.cumsum([0, *counts[:-1]], dtype=np.uint32)

    def joined(name: str) -> Floats:
        """Only colours are ever absent from some of a run, and then they are white."""
        pieces = zip(run, counts, strict=True)
        return _floats(
            np.concatenate([each[name] if name in each else np.ones((n, 4)) for each, n in pieces])
        )

    def optional(name: str) -> Floats | None:
        return joined(name) if any(name in arrays for arrays in run) else None

    indices = [arrays["indices"].astype(np.uint32) + start for arrays, start in zip(run, starts, strict=True)]
    joints = optional("joints")
    return Primitive(
        joined("positions"),
        frozen(np.concatenate(indices)),
        material,
        normals=joined("normals"),
        tangents=optional("tangents"),
        uvs=(joined("uvs"),),
        colors=optional("colors"),
        joints=None if joints is None else frozen(joints.astype(np.uint16)),
        weights=optional("weights"),
    )
