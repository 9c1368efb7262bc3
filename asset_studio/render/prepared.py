"""All the CPU work that drawing a model needs, done once and on any thread."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Floats, Ints, Pixels
from asset_studio.core.gltf.material import LINEAR, NEAREST, Picture, map_content
from asset_studio.core.gltf.model import Model, Node, Primitive, Skin
from asset_studio.core.gltf.pose import Pose, pose_at
from asset_studio.core.resizing import PixelContent, resized
from asset_studio.render.geometry import Boxes, Geometry, build_geometry, joint_boxes, rigid_box
from asset_studio.render.instances import InstanceRun, around_instances, with_instances
from asset_studio.render.mipmaps import mip_chain
from asset_studio.render.skeleton import bare_joints, joint_places

MAX_TEXTURE = 4096

TextureKey = tuple[Picture, bool]
"""A picture, and whether it is read as sRGB."""
Sources = tuple[tuple[int, range], ...]
"""The nodes that an engine has merged into one primitive, each with its run of the indices."""


@dataclass(frozen=True, slots=True, eq=False)
class PreparedPart:
    """One primitive on one node."""

    node: Node
    geometry: Geometry
    skin: Skin | None
    matrix: int
    """In a pose's palette (every node, then each skin's joints): the node's row, or the first joint's."""
    instances: InstanceRun | None = None
    sources: Sources = ()

    @property
    def copies(self) -> int:
        return self.instances.count if self.instances else 1


@dataclass(frozen=True, slots=True, eq=False)
class PreparedModel:
    """A model with all that drawing it needs, short of OpenGL."""

    model: Model
    parts: tuple[PreparedPart, ...]
    textures: Mapping[TextureKey, tuple[Pixels, ...]]
    """Mipmap levels."""
    boxes: Boxes
    """Of every part in turn; their matrices are rows of the palette."""
    box_starts: Ints
    """Where each part's boxes start."""
    rest: Pose
    bounds: tuple[Floats, Floats]
    """Of the rest pose."""
    bare_joints: Ints
    """Drawn as a skeleton, for want of a mesh."""

    @property
    def height(self) -> float:
        return float(self.bounds[1][1] - self.bounds[0][1])


def prepare(
    model: Model, max_texture: int = MAX_TEXTURE, merged: Mapping[Primitive, Sources] | None = None
) -> PreparedModel:
    """Textures longer than `max_texture` are scaled down."""
    pictures = _decoded_pictures(model, max_texture)
    parts = _parts(model, pictures, merged or {})
    boxes = _part_boxes(parts)
    rest, joints = pose_at(model), bare_joints(model)
    places = joint_places(rest, joints) if len(joints) else np.zeros((0, 3))
    extent = (places.min(axis=0), places.max(axis=0)) if len(places) else (np.zeros(3), np.zeros(3))
    return PreparedModel(
        model=model,
        parts=parts,
        textures=_textures(model, pictures, max_texture),
        boxes=Boxes(
            np.concatenate([np.zeros(0, np.intp), *(each.matrices for each in boxes)]),
            np.concatenate([np.zeros((0, 3)), *(each.low for each in boxes)]),
            np.concatenate([np.zeros((0, 3)), *(each.high for each in boxes)]),
        ),
        box_starts=np.cumsum([0, *(len(each.matrices) for each in boxes)])[:-1],
        rest=rest,
        bounds=rest.bounds() or extent,
        bare_joints=joints,
    )


def _parts(
    model: Model, decoded: Container[Picture], merged: Mapping[Primitive, Sources]
) -> tuple[PreparedPart, ...]:
    first_rows = np.cumsum([len(model.all_nodes), *(len(skin.joints) for skin in model.skins)]).tolist()
    skin_rows = dict(zip(model.skins, first_rows, strict=False))
    drawn = [(node, primitive) for node, primitive in model.parts if len(primitive.indices)]
    instanced: dict[Primitive, list[Node]] = {}
    for node, primitive in drawn:
        instanced.setdefault(primitive, []).extend([node] if node.instances else ())
    geometries, runs = {}, {}
    for primitive, nodes in instanced.items():
        geometries[primitive] = build_geometry(primitive, decoded)
        if nodes:
            geometries[primitive], runs[primitive] = with_instances(geometries[primitive], nodes)
    parts: list[PreparedPart] = []
    for node, primitive in drawn:
        geometry = geometries[primitive]
        skin = node.skin if geometry.influence_texels else None
        if node.instances:
            parts += (PreparedPart(node, geometry, None, node.index, run) for run in runs[primitive][node])
        else:
            row = skin_rows[skin] if skin else node.index
            parts.append(PreparedPart(node, geometry, skin, row, sources=merged.get(primitive, ())))
    return tuple(parts)


def _part_boxes(parts: Iterable[PreparedPart]) -> list[Boxes]:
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
        local = around_instances(known[key], part.node.instances) if part.node.instances else known[key]
        boxes.append(Boxes(local.matrices + part.matrix, local.low, local.high))
    return boxes


def _decoded_pictures(model: Model, max_texture: int) -> dict[Picture, Pixels]:
    # A full-size view keeps the decoded image, which the inspector shows too.
    images = {
        each: each.draft(max_texture) if max_texture < MAX_TEXTURE else each.image for each in model.pictures
    }
    return {picture: image.pixels for picture, image in images.items() if image}


def _textures(
    model: Model, pictures: Mapping[Picture, Pixels], max_texture: int
) -> dict[TextureKey, tuple[Pixels, ...]]:
    uses: dict[TextureKey, set[PixelContent]] = {}
    mipmapped: set[TextureKey] = set()
    for material in model.materials:
        for slot, texture in material.declared_maps.items():
            if texture.picture in pictures:
                key = (texture.picture, slot.srgb)
                uses.setdefault(key, set()).add(map_content(slot, material.alpha_mode))
                if texture.sampler.min_filter not in (NEAREST, LINEAR):
                    mipmapped.add(key)
    textures = {}
    fitted: dict[tuple[int, PixelContent], Pixels] = {}  # pictures of the same bytes may share their pixels
    for (picture, srgb), contents in uses.items():
        source, content = pictures[picture], min(contents)
        if (id(source), content) not in fitted:
            height, width = (min(side, max_texture) for side in source.shape[:2])
            fitted[id(source), content] = resized(source, width, height, content)
        pixels = fitted[id(source), content]
        textures[picture, srgb] = mip_chain(pixels, srgb) if (picture, srgb) in mipmapped else (pixels,)
    return textures
