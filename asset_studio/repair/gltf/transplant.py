"""Copies what one file draws into another, as one rigid mesh."""

import copy
from collections.abc import Iterator

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.model import Node, Primitive
from asset_studio.core.gltf.pose import Pose, pose_at
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import DraftPart
from asset_studio.repair.gltf.references import (
    OTHER_IMAGE_FORMATS,
    Json,
    declare,
    extension,
    require,
    texture_slots,
)
from asset_studio.repair.gltf.textures import PNG, image_name, mime_type


class Transplant:
    """Copies the parts of `donor` into `draft`, with their materials, textures and pictures."""

    def __init__(self, donor: Draft, draft: Draft) -> None:
        self.missing: list[str] = []
        """The pictures that could not be read. Their materials go without them."""
        self._donor, self._draft = donor, draft
        self._copies: dict[tuple[str, int], int | None] = {}

    def mesh(self, name: str, matrix: Floats) -> int:
        """The donor as it rests, moved by a 4x4."""
        pose, primitives = pose_at(self._donor.model), []
        for node in dict.fromkeys(node for node, _ in self._donor.model.parts):
            mesh = self._donor.json["nodes"][node.index]["mesh"]
            placed = (
                at for _, at, entry in self._donor.primitives([mesh]) if "POSITION" in entry["attributes"]
            )
            for index, decoded in zip(placed, node.mesh.primitives if node.mesh else (), strict=False):
                read = DraftPart.read(self._donor, mesh, index)
                for part in _at_rest(read, node, decoded, pose):
                    part.transform(matrix)
                    part.write(self._draft)
                    if read.entry.get("material") is not None:
                        part.entry["material"] = self._copy("materials", read.entry["material"])
                    primitives.append(part.entry)
        return self._draft.append("meshes", {"name": name, "primitives": primitives})

    def _copy(self, table: str, index: int) -> int | None:
        if (table, index) not in self._copies:
            entry = copy.deepcopy(self._donor.json[table][index])
            relink = {"materials": self._material, "textures": self._texture, "images": self._image}
            is_whole = table not in relink or relink[table](entry, index)
            self._copies[table, index] = self._draft.append(table, entry) if is_whole else None
            if is_whole:
                self._declare(entry)
        return self._copies[table, index]

    def _material(self, entry: Json, _: int) -> bool:
        for holder, key in texture_slots(entry):
            if (texture := self._copy("textures", holder[key].get("index") or 0)) is None:
                del holder[key]
            else:
                holder[key]["index"] = texture
        return True

    def _texture(self, entry: Json, _: int) -> bool:
        holders = (entry, *(extension(entry, name) for name in OTHER_IMAGE_FORMATS))
        for holder in (each for each in holders if each.get("source") is not None):
            holder["source"] = self._copy("images", holder["source"])
            if holder["source"] is None:
                return False
        if entry.get("sampler") is not None:
            entry["sampler"] = self._copy("samplers", entry["sampler"])
        return True

    def _image(self, entry: Json, index: int) -> bool:
        try:
            data = bytes(self._donor.document.image_bytes(index))
        except AssetError:
            self.missing.append(image_name(self._donor, index))
            return False
        entry.pop("uri", None)
        entry["bufferView"] = self._draft.add_view(data)
        entry["mimeType"] = mime_type(data) or entry.get("mimeType") or PNG
        return True

    def _declare(self, entry: Json) -> None:
        for name in entry.get("extensions") or ():
            declare(self._draft.json, name)
            if name in (self._donor.json.get("extensionsRequired") or ()):
                require(self._draft.json, name)
        for key, value in entry.items():
            if isinstance(value, dict) and key != "extras":
                self._declare(value)


def _at_rest(read: DraftPart, node: Node, decoded: Primitive, pose: Pose) -> Iterator[DraftPart]:
    """A part in the world, with no skin or morph target, once for each GPU instance."""
    arrays = {
        name: each for name, each in read.attributes.items() if not name.startswith(("JOINTS_", "WEIGHTS_"))
    }
    for weight, target in zip(pose.morph_weights(node), read.targets, strict=False):
        arrays |= {
            name: arrays[name] + weight * target[name]
            for name in ("POSITION", "NORMAL")
            if name in target and name in arrays
        }
    for instance in range(node.copies):
        part = DraftPart({"attributes": {}}, dict(arrays), [], read.indices, read.mode)
        if node.skin and decoded.joints is not None and decoded.weights is not None:
            skinning = pose.skin_matrices(node.skin)[decoded.joints]
            part.deform(np.einsum("vk,vkij->vij", decoded.weights, skinning))
        else:
            part.transform(
                pose.world[node.index] @ (node.instances.matrices[instance] if node.instances else np.eye(4))
            )
        yield part
