"""A primitive's arrays, laid out as the vertex shader reads them."""

from collections.abc import Container, Mapping
from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Floats, Ints
from asset_studio.core.gltf.material import Picture, Slot, TextureMap
from asset_studio.core.gltf.model import Mode, Primitive
from asset_studio.render.layers import transmits

# The locations in mesh.vert. With the colour last, Mesa compiles one shader for meshes with and without it.
_POSITION, _NORMAL, TANGENT, _FIRST_UV, COLOR = 0, 1, 2, 3, 15
_UNTRANSFORMED = ((1, 0, 0), (0, 1, 0))


@dataclass(frozen=True, slots=True, eq=False)
class Geometry:
    """One primitive's arrays, ready to upload."""

    primitive: Primitive
    attributes: Mapping[int, Floats]
    """By location."""
    uv_count: int
    uv_slots: Mapping[Slot, int]
    """For each map that decodes, which of the UVs it reads. Texture transforms are already applied."""
    texels: Floats
    """(n, 4): each vertex's pairs of (joint, weight), two a texel; then morph offsets; then instances."""
    influence_texels: int
    """How many of `texels` each vertex's influences take."""
    morph_streams: int
    """1 to 3: a target moves positions, then normals, then tangents."""
    main_joint: int
    """The joint with the most weight. Its handedness decides the winding."""
    glass: bool
    """Whether what is behind it shows through by transmission."""


@dataclass(frozen=True, slots=True, eq=False)
class Boxes:
    """Axis-aligned boxes, each moved by one matrix, that hold a primitive in any pose."""

    matrices: Ints
    low: Floats
    high: Floats


def build_geometry(primitive: Primitive, decoded: Container[Picture]) -> Geometry:
    uvs, uv_slots = _uv_attributes(primitive, decoded)
    optional = {_NORMAL: primitive.normals, COLOR: primitive.colors}
    if primitive.normals is not None and uv_slots.keys() & {Slot.NORMAL, Slot.CLEARCOAT_NORMAL}:
        optional[TANGENT] = primitive.tangents
    # Two to an attribute: each map may have its own, and OpenGL promises only 16 attributes.
    pairs = [np.hstack(uvs[at : at + 2]) if uvs[at + 1 :] else uvs[at] for at in range(0, len(uvs), 2)]
    attributes = {_POSITION: primitive.positions, **dict(enumerate(pairs, _FIRST_UV))}
    attributes |= {location: array for location, array in optional.items() if array is not None}
    influences, main_joint = _influences(primitive)
    morphs = _morph_offsets(primitive)
    return Geometry(
        primitive=primitive,
        attributes={
            location: np.ascontiguousarray(each, np.float32) for location, each in attributes.items()
        },
        uv_count=len(uvs),
        uv_slots=uv_slots,
        texels=np.concatenate([influences.reshape(-1, 4), morphs.reshape(-1, 4)]),
        influence_texels=influences.shape[1] // 2,
        morph_streams=morphs.shape[2],
        main_joint=main_joint,
        glass=primitive.mode is Mode.TRIANGLES and transmits(primitive.material, uv_slots),
    )


def rigid_box(primitive: Primitive) -> Boxes:
    low, high = _vertex_ranges(primitive)
    return Boxes(np.zeros(1, np.intp), np.fmin.reduce(low, axis=1)[None], np.fmax.reduce(high, axis=1)[None])


def joint_boxes(primitive: Primitive, joints: Ints, weights: Floats) -> Boxes:
    """A skinned vertex is a mean of its joints' answers, so it stays inside the hull of their boxes."""
    low, high = _vertex_ranges(primitive)
    vertices, columns = np.nonzero(weights)
    owners = joints[vertices, columns]
    order = np.argsort(owners, kind="stable")
    used, starts = np.unique(owners[order], return_index=True)
    vertices = vertices[order]
    return Boxes(
        used.astype(np.intp),
        np.fmin.reduceat(low[:, vertices], starts, axis=1).T,
        np.fmax.reduceat(high[:, vertices], starts, axis=1).T,
    )


def _vertex_ranges(primitive: Primitive) -> tuple[Floats, Floats]:
    """(3, n) twice: how far each vertex goes either way under morph weights from 0 to 1."""
    low = high = primitive.positions
    for target in primitive.morphs:
        if target.positions is not None:
            low, high = low + np.minimum(target.positions, 0), high + np.maximum(target.positions, 0)
    return np.ascontiguousarray(low.T), np.ascontiguousarray(high.T)


def _uv_attributes(primitive: Primitive, decoded: Container[Picture]) -> tuple[list[Floats], dict[Slot, int]]:
    # The file's first set always comes first, for the UV checker.
    arrays = list(primitive.uvs[:1])
    places: dict[object, int] = {(0, _UNTRANSFORMED): 0} if arrays else {}
    slots = {}
    for slot in Slot:
        texture = primitive.material.declared_maps.get(slot)
        if texture and texture.picture in decoded:
            key = (texture.uv_set, texture.uv_transform)
            if key not in places:
                places[key] = len(arrays)
                arrays.append(_transformed_uvs(primitive, texture))
            slots[slot] = places[key]
    return arrays, slots


def _transformed_uvs(primitive: Primitive, texture: TextureMap) -> Floats:
    has_set = texture.uv_set < len(primitive.uvs)
    uvs = primitive.uvs[texture.uv_set] if has_set else np.zeros((len(primitive.positions), 2), np.float32)
    transform = np.array(texture.uv_transform, np.float32)
    return uvs @ transform[:, :2].T + transform[:, 2]


def _influences(primitive: Primitive) -> tuple[Floats, int]:
    """(n, an even number, 2), without the columns that no vertex needs; and the main joint."""
    joints, weights = primitive.joints, primitive.weights
    if joints is None or weights is None:
        return np.zeros((0, 0, 2), np.float32), 0
    columns = int(np.flatnonzero(weights.any(axis=0)).max(initial=0)) // 2 * 2 + 2
    pairs = np.stack([joints[:, :columns], weights[:, :columns]], axis=2, dtype=np.float32)
    return pairs, int(np.bincount(joints.ravel(), weights.ravel(), 1).argmax())


def _morph_offsets(primitive: Primitive) -> Floats:
    """(targets, n, streams, 4)."""
    targets = [(target.positions, target.normals, target.tangents) for target in primitive.morphs]
    used = [stream for target in targets for stream, offsets in enumerate(target) if offsets is not None]
    texels = np.zeros((len(targets), len(primitive.positions), max(used, default=0) + 1, 4), np.float32)
    for index, target in enumerate(targets):
        for stream, offsets in enumerate(target):
            if offsets is not None:
                texels[index, :, stream, :3] = offsets
    return texels
