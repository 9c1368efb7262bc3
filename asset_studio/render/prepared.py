"""All the CPU work that drawing a model needs, done once and on any thread."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Floats, Ints, Pixels
from asset_studio.core.gltf.material import LINEAR, NEAREST, Picture, Slot
from asset_studio.core.gltf.model import Model, Node, Skin
from asset_studio.core.gltf.pose import Pose, pose_at
from asset_studio.render.geometry import Boxes, Geometry, build_geometry, joint_boxes, rigid_box
from asset_studio.render.mipmaps import fitted, mip_chain

MAX_TEXTURE = 4096

TextureKey = tuple[Picture, bool]
"""A picture, and whether it is read as sRGB."""


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    """One primitive on one node."""

    node: Node
    geometry: Geometry
    skin: Skin | None
    matrix: int
    """In a pose's palette (every node, then each skin's joints): the node's row, or the first joint's."""


@dataclass(frozen=True, slots=True, eq=False)
class PreparedModel:
    model: Model
    parts: tuple[Part, ...]
    textures: Mapping[TextureKey, tuple[Pixels, ...]]
    """Mipmap levels."""
    boxes: Boxes
    """Of every part in turn; their matrices are rows of the palette."""
    box_starts: Ints
    """Where each part's boxes start."""
    rest: Pose
    bounds: tuple[Floats, Floats]
    """Of the rest pose."""


def prepare(model: Model, max_texture: int = MAX_TEXTURE) -> PreparedModel:
    """Textures longer than `max_texture` are scaled down."""
    parts = _parts(model)
    boxes = _part_boxes(parts)
    rest = pose_at(model)
    return PreparedModel(
        model=model,
        parts=parts,
        textures=_textures(parts, max_texture),
        boxes=Boxes(
            np.concatenate([np.zeros(0, np.intp), *(each.matrices for each in boxes)]),
            np.concatenate([np.zeros((0, 3)), *(each.low for each in boxes)]),
            np.concatenate([np.zeros((0, 3)), *(each.high for each in boxes)]),
        ),
        box_starts=np.cumsum([0, *(len(each.matrices) for each in boxes)])[:-1],
        rest=rest,
        bounds=rest.bounds() or (np.zeros(3), np.zeros(3)),
    )


def _parts(model: Model) -> tuple[Part, ...]:
    first_rows = np.cumsum([len(model.all_nodes), *(len(skin.joints) for skin in model.skins)]).tolist()
    skin_rows = dict(zip(model.skins, first_rows, strict=False))
    drawn = [(node, primitive) for node, primitive in model.parts if len(primitive.indices)]
    geometries = {primitive: build_geometry(primitive) for primitive in dict.fromkeys(p for _, p in drawn)}
    parts = []
    for node, primitive in drawn:
        geometry = geometries[primitive]
        skin = node.skin if geometry.influence_texels else None
        parts.append(Part(node, geometry, skin, skin_rows[skin] if skin else node.index))
    return tuple(parts)


def _part_boxes(parts: Iterable[Part]) -> list[Boxes]:
    known: dict[tuple[Geometry, bool], Boxes] = {}
    boxes = []
    for part in parts:
        primitive = part.geometry.primitive
        key = (part.geometry, part.skin is None)
        if key not in known:
            if part.skin and primitive.joints is not None and primitive.weights is not None:
                known[key] = joint_boxes(primitive, primitive.joints, primitive.weights)
            else:
                known[key] = rigid_box(primitive)
        local = known[key]
        boxes.append(Boxes(local.matrices + part.matrix, local.low, local.high))
    return boxes


def _textures(parts: Iterable[Part], max_texture: int) -> dict[TextureKey, tuple[Pixels, ...]]:
    wants_mipmaps: dict[TextureKey, bool] = {}
    for material in dict.fromkeys(part.geometry.primitive.material for part in parts):
        for slot in Slot:
            if texture := material.map(slot):
                key = (texture.picture, slot.srgb)
                mipmapped = texture.sampler.min_filter not in (NEAREST, LINEAR)
                wants_mipmaps[key] = wants_mipmaps.get(key, False) or mipmapped
    textures = {}
    for (picture, srgb), mipmapped in wants_mipmaps.items():
        if picture.image:
            pixels = fitted(picture.image.pixels, max_texture)
            textures[picture, srgb] = mip_chain(pixels, srgb) if mipmapped else (pixels,)
    return textures
