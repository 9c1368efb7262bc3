"""Turns painted parts, a skeleton and clips into a .glb."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pygltflib as gltf

from asset_studio.core.color import srgb_to_linear
from paint import MARGIN, Paint, atlas, painted, ramp, rgb
from shapes import Shape, Triple

_COMPONENTS = {"float32": gltf.FLOAT, "uint16": gltf.UNSIGNED_SHORT, "uint8": gltf.UNSIGNED_BYTE}
_TYPES = {1: gltf.SCALAR, 2: gltf.VEC2, 3: gltf.VEC3, 4: gltf.VEC4, 16: gltf.MAT4}
KEYS_PER_SECOND = 24

Skeleton = Mapping[str, tuple[str | None, Triple]]
"""Each joint's parent, and where it stands in the model. Parents come first."""
Pose = Mapping[str, np.ndarray]
"""A joint's turn (four numbers) under its name, and its shift (three) under "NAME shift"."""


@dataclass(frozen=True)
class Part:
    shape: Shape
    paint: Paint
    joints: str = ""
    """The joint that moves it, or two, which it blends between from its start to its end."""
    tile: int = 16
    hung_on: str = ""
    """A joint that holds it as a mesh node of its own, with no skin."""


class Writer:
    def __init__(self, name: str, skeleton: Skeleton | None = None, normals: bool = True) -> None:
        self._name = name
        self._has_normals = normals
        self._data = bytearray()
        self._skeleton = skeleton or {}
        self._joints = list(self._skeleton)
        asset = gltf.Asset(generator="Asset Studio's sample game", copyright="MIT licence")
        self._file = gltf.GLTF2(asset=asset, scene=0, scenes=[gltf.Scene(nodes=[])])
        if skeleton:
            self._add_skeleton()

    def add_textured(self, parts: Sequence[Part], roughness: float = 0.75) -> "Writer":
        """One material with one texture, which is all that rocco draws."""
        image, corners = atlas([painted(part.shape, part.paint, part.tile) for part in parts])
        material = self._material(self._name, roughness)
        png = io.BytesIO()
        image.save(png, "PNG", optimize=True)
        self._file.images.append(gltf.Image(bufferView=self._view(png.getvalue()), mimeType="image/png"))
        self._file.samplers = [gltf.Sampler(magFilter=gltf.LINEAR, minFilter=gltf.LINEAR_MIPMAP_LINEAR)]
        self._file.textures.append(gltf.Texture(sampler=0, source=len(self._file.images) - 1))
        texture = gltf.TextureInfo(index=len(self._file.textures) - 1)
        self._file.materials[-1].pbrMetallicRoughness.baseColorTexture = texture
        for parent in dict.fromkeys(part.hung_on for part in parts):
            placed = [pair for pair in zip(parts, corners, strict=True) if pair[0].hung_on == parent]
            primitive = self._primitive([part.shape for part, _ in placed], material)
            uvs = [_tile_uvs(part, corner) / image.width for part, corner in placed]
            primitive.attributes.TEXCOORD_0 = self._attribute(np.concatenate(uvs, dtype=np.float32))
            if skinned := bool(self._skeleton and not parent):
                joints, weights = zip(*(self._influences(part) for part, _ in placed), strict=True)
                primitive.attributes.JOINTS_0 = self._attribute(np.concatenate(joints))
                primitive.attributes.WEIGHTS_0 = self._attribute(np.concatenate(weights))
            self._add_mesh([primitive], skinned, parent)
        return self

    def add_plain(self, materials: Mapping[str, tuple[str, float, Sequence[Shape]]]) -> "Writer":
        """A primitive for each named (colour, roughness, shapes), as a kit of flat colours comes."""
        primitives = []
        for name, (colour, roughness, shapes) in materials.items():
            primitives.append(self._primitive(shapes, self._material(name, roughness)))
            factor = [*srgb_to_linear(rgb(colour)).round(4).tolist(), 1.0]
            self._file.materials[-1].pbrMetallicRoughness.baseColorFactor = factor
        self._add_mesh(primitives, skinned=False, parent="")
        return self

    def add_clip(
        self, name: str, seconds: float, pose: Callable[[float], Pose], stepped: Sequence[str] = ()
    ) -> "Writer":
        """Samples `pose` over a phase from 0 to 1. The `stepped` keys of a pose jump between samples."""
        phases = np.linspace(0, 1, round(seconds * KEYS_PER_SECOND) + 1)
        times = self._accessor((phases * seconds).astype(np.float32)[:, None], bounded=True)
        poses = [pose(phase) for phase in phases]
        clip = gltf.Animation(name=name)
        for key in poses[0]:
            joint, _, shift = key.partition(" ")
            node = self._joints.index(joint)
            values = np.array([each[key] for each in poses])
            if shift:
                values = values + self._file.nodes[node].translation
            target = gltf.AnimationChannelTarget(node=node, path="translation" if shift else "rotation")
            clip.channels.append(gltf.AnimationChannel(sampler=len(clip.samplers), target=target))
            output = self._accessor(values.astype(np.float32))
            interpolation = "STEP" if key in stepped else "LINEAR"
            clip.samplers.append(
                gltf.AnimationSampler(input=times, output=output, interpolation=interpolation)
            )
        self._file.animations.append(clip)
        return self

    def glb(self) -> bytes:
        self._file.buffers = [gltf.Buffer(byteLength=len(self._data))]
        self._file.set_binary_blob(bytes(self._data))
        return b"".join(self._file.save_to_bytes())

    def _add_skeleton(self) -> None:
        inverse_binds = np.tile(np.eye(4, dtype=np.float32), (len(self._joints), 1, 1))
        for index, (name, (parent, place)) in enumerate(self._skeleton.items()):
            offset = np.subtract(place, self._skeleton[parent][1] if parent else 0.0)
            self._add_node(gltf.Node(name=name, translation=offset.round(5).tolist()), parent)
            inverse_binds[index, 3, :3] = np.negative(place)
        matrices = self._accessor(inverse_binds.reshape(-1, 16))
        joints = list(range(len(self._joints)))
        self._file.skins = [gltf.Skin(name=self._name, joints=joints, inverseBindMatrices=matrices)]

    def _add_node(self, node: gltf.Node, parent: str | None) -> None:
        holder = (
            self._file.nodes[self._joints.index(parent)].children if parent else self._file.scenes[0].nodes
        )
        holder.append(len(self._file.nodes))
        self._file.nodes.append(node)

    def _add_mesh(self, primitives: list[gltf.Primitive], skinned: bool, parent: str) -> None:
        name = f"{parent}_prop" if parent else self._name
        node = gltf.Node(name=name, mesh=len(self._file.meshes), skin=0 if skinned else None)
        if parent:
            node.translation = [-float(value) for value in self._skeleton[parent][1]]
        self._file.meshes.append(gltf.Mesh(name=name, primitives=primitives))
        self._add_node(node, parent)

    def _material(self, name: str, roughness: float) -> int:
        surface = gltf.PbrMetallicRoughness(metallicFactor=0.0, roughnessFactor=roughness)
        self._file.materials.append(gltf.Material(name=name, pbrMetallicRoughness=surface, alphaCutoff=None))
        return len(self._file.materials) - 1

    def _primitive(self, shapes: Sequence[Shape], material: int) -> gltf.Primitive:
        points = [shape.points.reshape(-1, 3) for shape in shapes]
        starts = np.cumsum([0, *map(len, points[:-1])])
        indices = [shape.triangles() + start for shape, start in zip(shapes, starts, strict=True)]
        attributes = gltf.Attributes(POSITION=self._attribute(np.concatenate(points, dtype=np.float32), True))
        if self._has_normals:
            normals = [shape.normals().reshape(-1, 3) for shape in shapes]
            attributes.NORMAL = self._attribute(np.concatenate(normals, dtype=np.float32))
        flat = np.concatenate(indices).astype(np.uint16).reshape(-1, 1)
        accessor = self._accessor(flat, target=gltf.ELEMENT_ARRAY_BUFFER)
        return gltf.Primitive(attributes=attributes, indices=accessor, material=material)

    def _influences(self, part: Part) -> tuple[np.ndarray, np.ndarray]:
        names = part.joints.split()
        along = np.repeat(part.shape.row_positions(), part.shape.points.shape[1])
        weights = np.zeros((len(along), 4), np.float32)
        weights[:, 1] = ramp(along, 0.2, 0.8) * (len(names) - 1)
        weights[:, 0] = 1 - weights[:, 1]
        joints = [self._joints.index(names[0]), self._joints.index(names[-1]), 0, 0]
        return np.where(weights > 0, joints, 0).astype(np.uint8), weights

    def _attribute(self, values: np.ndarray, bounded: bool = False) -> int:
        return self._accessor(values, bounded, gltf.ARRAY_BUFFER)

    def _accessor(self, values: np.ndarray, bounded: bool = False, target: int | None = None) -> int:
        accessor = gltf.Accessor(
            bufferView=self._view(values.tobytes(), target),
            componentType=_COMPONENTS[values.dtype.name],
            count=len(values),
            type=_TYPES[values.shape[1]],
        )
        if bounded:
            accessor.min, accessor.max = values.min(axis=0).tolist(), values.max(axis=0).tolist()
        self._file.accessors.append(accessor)
        return len(self._file.accessors) - 1

    def _view(self, data: bytes, target: int | None = None) -> int:
        view = gltf.BufferView(buffer=0, byteOffset=len(self._data), byteLength=len(data), target=target)
        self._file.bufferViews.append(view)
        self._data += data + bytes(-len(data) % 4)
        return len(self._file.bufferViews) - 1


def _tile_uvs(part: Part, corner: tuple[int, int]) -> np.ndarray:
    """In texels of the atlas."""
    around = np.linspace(0, 1, part.shape.points.shape[1])
    grid = np.stack(np.meshgrid(around, part.shape.row_positions()), axis=-1).reshape(-1, 2)
    return grid * (part.tile - 2 * MARGIN) + MARGIN + corner
