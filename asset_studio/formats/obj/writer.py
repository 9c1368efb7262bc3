"""Wavefront OBJ to a self-contained `.glb`."""

import math
import posixpath
from itertools import groupby

import numpy as np
import pygltflib

from asset_studio.core.arrays import AnyArray
from asset_studio.core.encoding import decode_legacy_text
from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.core.images import Image, decode_image, encode_png
from asset_studio.core.sources import Source
from asset_studio.formats.load import read_for_games
from asset_studio.formats.obj.geometry import FaceGroup, read_groups
from asset_studio.formats.obj.materials import ObjMaterial, read_materials


def obj_to_glb(data: bytes, path: str, source: Source) -> tuple[bytes, list[str]]:
    """The model, and a sentence on each thing that it goes without."""
    refuse_by_signature(data)
    text = decode_legacy_text(data)
    parts, passed_over = read_groups(text)
    materials, unread = read_materials(text, path, source)
    writer = _Writer(source, materials)
    writer.losses += [f"Its materials are plain grey, because {name} was not found." for name in unread]
    if passed_over:
        writer.losses.append("Its lines, points and curves were dropped.")
    order = {name: at for at, name in enumerate(dict.fromkeys(part.object_name for part in parts))}
    parts.sort(key=lambda part: order[part.object_name])
    for name, group in groupby(parts, lambda part: part.object_name):
        writer.add_object(name or posixpath.splitext(posixpath.basename(path))[0], list(group))
    return writer.glb(), writer.losses


class _Writer:
    """Builds the .glb, object by object, and notes what it loses."""

    def __init__(self, source: Source, materials: dict[str, ObjMaterial]) -> None:
        self.losses: list[str] = []
        self._source = source
        self._materials = materials
        self._gltf = pygltflib.GLTF2(
            asset=pygltflib.Asset(generator="Asset Studio"), scene=0, scenes=[pygltflib.Scene(nodes=[])]
        )
        self._blob = bytearray()
        self._material_indices: dict[tuple[str, bool], int] = {}
        self._pictures: dict[str, tuple[bytes, Image] | None] = {}
        self._texture_indices: dict[str, int] = {}

    def add_object(self, name: str, parts: list[FaceGroup]) -> None:
        gltf = self._gltf
        gltf.scenes[0].nodes.append(len(gltf.nodes))
        gltf.nodes.append(pygltflib.Node(name=name, mesh=len(gltf.meshes)))
        gltf.meshes.append(pygltflib.Mesh(name=name, primitives=[self._primitive(part) for part in parts]))

    def glb(self) -> bytes:
        self._gltf.buffers.append(pygltflib.Buffer(byteLength=len(self._blob)))
        self._gltf.set_binary_blob(bytes(self._blob))
        return b"".join(self._gltf.save_to_bytes())

    def _primitive(self, part: FaceGroup) -> pygltflib.Primitive:
        attributes = {name: self._accessor(values, name) for name, values in part.attributes.items()}
        narrow = len(part.attributes["POSITION"]) < 0xFFFF
        key = (part.material, "TEXCOORD_0" in attributes)
        if key not in self._material_indices:
            self._material_indices[key] = len(self._gltf.materials)
            self._gltf.materials.append(self._material(*key, colored="COLOR_0" in attributes))
        return pygltflib.Primitive(
            attributes=pygltflib.Attributes(**attributes),
            indices=self._accessor(part.indices.astype(np.uint16 if narrow else np.uint32)),
            material=self._material_indices[key],
        )

    def _material(self, name: str, has_uvs: bool, colored: bool) -> pygltflib.Material:
        stated = self._materials.get(name, ObjMaterial())
        maps = {key: path for key, path in stated.maps.items() if has_uvs}
        base, glow = self._texture(maps.get("map_kd")), self._texture(maps.get("map_ke"))
        opacity = min(max(stated.number("d", 1 - stated.number("tr", 0)), 0), 1) or 1.0
        # Blender's reading of the format: a map replaces its colour, and Ns runs to 1000.
        color = [1.0] * 3 if base or colored else stated.color("kd", 0.8)
        roughness = 1 - math.sqrt(min(max(stated.number("ns", 0), 0), 1000) / 1000)
        material = pygltflib.Material(
            name=name or None,
            pbrMetallicRoughness=pygltflib.PbrMetallicRoughness(
                baseColorFactor=[*color, opacity],
                baseColorTexture=base,
                metallicFactor=stated.color("pm", 0)[0],
                roughnessFactor=stated.color("pr", roughness)[0],
            ),
            emissiveFactor=[1.0] * 3 if glow else stated.color("ke", 0),
            emissiveTexture=glow,
            alphaMode="BLEND" if opacity < 1 else "MASK" if base and "map_d" in maps else "OPAQUE",
            alphaCutoff=None,
        )
        bump = maps.get("norm") or maps.get("map_bump") or maps.get("bump")
        if bump and self._is_normal_map(bump) and (normals := self._texture(bump)):
            material.normalTexture = pygltflib.NormalMaterialTexture(index=normals.index)
        return material

    def _is_normal_map(self, path: str) -> bool:
        """The same keyword names grey height maps, which glTF has no use for."""
        if (picture := self._picture(path)) is None:
            return False
        red, _, blue, _ = picture[1].pixels[::8, ::8].mean(axis=(0, 1))
        return bool(blue > red + 40)

    def _picture(self, path: str) -> tuple[bytes, Image] | None:
        if path not in self._pictures:
            try:
                data = read_for_games(self._source, path)[0]
                self._pictures[path] = (data, decode_image(data))
            except AssetError as error:
                self._pictures[path] = None
                self.losses.append(f"It goes without the texture {path}: {error.cause}.")
        return self._pictures[path]

    def _texture(self, path: str | None) -> pygltflib.TextureInfo | None:
        if path is None or (picture := self._picture(path)) is None:
            return None
        if path not in self._texture_indices:
            data, image = picture
            view = self._view(data if image.format in ("PNG", "JPEG") else encode_png(image.pixels))
            mime = "image/jpeg" if image.format == "JPEG" else "image/png"
            index = self._texture_indices[path] = len(self._gltf.images)
            name = posixpath.splitext(posixpath.basename(path))[0]
            self._gltf.images.append(pygltflib.Image(name=name, bufferView=view, mimeType=mime))
            # rocco makes no mipmaps unless a sampler asks for them.
            self._gltf.samplers = [
                pygltflib.Sampler(magFilter=pygltflib.LINEAR, minFilter=pygltflib.LINEAR_MIPMAP_LINEAR)
            ]
            self._gltf.textures.append(pygltflib.Texture(source=index, sampler=0))
        return pygltflib.TextureInfo(index=self._texture_indices[path])

    def _accessor(self, values: AnyArray, attribute: str = "") -> int:
        components = {"f4": pygltflib.FLOAT, "u2": pygltflib.UNSIGNED_SHORT, "u4": pygltflib.UNSIGNED_INT}
        target = pygltflib.ARRAY_BUFFER if attribute else pygltflib.ELEMENT_ARRAY_BUFFER
        accessor = pygltflib.Accessor(
            bufferView=self._view(values.tobytes(), target),
            componentType=components[values.dtype.str[1:]],
            count=len(values),
            type=f"VEC{values.shape[1]}" if attribute else "SCALAR",
        )
        if attribute == "POSITION":
            accessor.min, accessor.max = values.min(axis=0).tolist(), values.max(axis=0).tolist()
        self._gltf.accessors.append(accessor)
        return len(self._gltf.accessors) - 1

    def _view(self, data: bytes, target: int | None = None) -> int:
        self._gltf.bufferViews.append(
            pygltflib.BufferView(buffer=0, byteOffset=len(self._blob), byteLength=len(data), target=target)
        )
        self._blob += data + bytes(-len(data) % 4)
        return len(self._gltf.bufferViews) - 1
