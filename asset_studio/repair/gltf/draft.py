"""A glTF file being edited: its raw JSON, and the binary data that is added to it."""

import math
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from asset_studio.core.arrays import AnyArray
from asset_studio.core.caching import cached_property
from asset_studio.core.gltf.build import build_model
from asset_studio.core.gltf.container import pack_glb
from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.model import Model
from asset_studio.repair.gltf.references import (
    MESHOPT,
    Json,
    drop_extension,
    every_entry,
    extensions_in,
    forget_unused_extensions,
    in_use,
    material_holders,
    sweep,
)

FLOAT = 5126
VERTICES, INDICES = 34962, 34963
_COMPONENT_TYPES = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": FLOAT}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_LABELS = ("name", "extras")


class Draft:
    """A glTF file that a repair is editing.

    `document` and `model` go on showing the file as it was: read first, then edit `json`.

    Nodes and materials are never reordered, and only dropping parts removes any.
    """

    def __init__(self, document: Document) -> None:
        self.document = document
        self.json: Json = document.json
        self._used_at_first: dict[str, set[int]] | None = None
        self._extensions_at_first: set[str] = set()
        self._added_views: dict[int, bytes | bytearray] = {}
        self._added_accessors: dict[object, int] = {}

    @cached_property
    def model(self) -> Model:
        return build_model(self.document)

    def leave_nothing_unused(self, but: Collection[str] = ()) -> None:
        """Before any edit. `glb` then also removes materials, skins, and what was unused from the start.

        The tables named in `but` stay whole.
        """
        self._used_at_first = {key: each for key, each in every_entry(self.json).items() if key not in but}
        self._extensions_at_first = extensions_in(self.json)

    def all(self, table: str) -> list[Json]:
        entries: list[Json] = self.json.get(table) or []
        return entries

    def clips(self) -> list[Json]:
        """Those with channels: exporters leave out the key of an empty action."""
        return [each for each in self.all("animations") if each.get("channels")]

    def append(self, table: str, entry: Json) -> int:
        self.json[table] = entries = self.all(table)
        entries.append(entry)
        return len(entries) - 1

    def mesh_nodes(self) -> list[int]:
        """The nodes of the scene that hold a mesh, hidden or not, in the order drawn."""
        return list(dict.fromkeys(node.index for node in self.model.scene.walk() if node.mesh))

    def drawn_meshes(self) -> list[int]:
        return list(dict.fromkeys(self.json["nodes"][node]["mesh"] for node in self.mesh_nodes()))

    def every_mesh(self) -> list[int]:
        return list(range(len(self.all("meshes"))))

    def primitives(self, meshes: list[int] | None = None) -> Iterator[tuple[int, int, Json]]:
        """Mesh index, primitive index and entry: by default, of the meshes that are drawn."""
        for mesh in self.drawn_meshes() if meshes is None else meshes:
            for index, entry in enumerate(self.json["meshes"][mesh].get("primitives") or ()):
                yield mesh, index, entry

    def drawn_materials(self) -> dict[int, Json]:
        """By default, or in some variant."""
        materials = self.all("materials")
        used = (each["material"] for _, _, entry in self.primitives() for each in material_holders(entry))
        return {index: materials[index] for index in used if 0 <= index < len(materials)}

    def add_view(self, data: bytes | bytearray, target: int | None = None) -> int:
        index = self.append("bufferViews", {"target": target} if target else {})
        self._added_views[index] = data
        return index

    def add_accessor(
        self, array: AnyArray, target: int | None = None, bounds: bool = False, like: int | None = None
    ) -> int:
        """Floats are stored in 32 bits. It takes the name and extras of the accessor `like`."""
        array = array.reshape(len(array), math.prod(array.shape[1:]))
        array = np.ascontiguousarray(array, np.float32 if array.dtype.kind == "f" else None)
        old = {} if like is None else self.json["accessors"][like]
        entry: dict[str, Any] = {key: old[key] for key in _LABELS if key in old}
        entry |= {
            "componentType": _COMPONENT_TYPES[array.dtype.name],
            "count": len(array),
            "type": _TYPES[array.shape[1]],
        }
        if bounds and len(array):
            entry |= {"min": array.min(axis=0).tolist(), "max": array.max(axis=0).tolist()}
        data = array.tobytes()
        key = (repr(entry), target, data)
        if key not in self._added_accessors:
            entry["bufferView"] = self.add_view(data, target)
            self._added_accessors[key] = self.append("accessors", entry)
        return self._added_accessors[key]

    def is_stored_plainly(self, accessor: int | None) -> bool:
        entry = {} if accessor is None else self.json["accessors"][accessor]
        return entry.get("bufferView") is not None and "sparse" not in entry

    def glb(self) -> bytes:
        """The file, with one buffer and without what the edits left unused. It ends the draft."""
        binary = self.finish()
        return pack_glb(self.json, binary)

    def finish(self) -> bytes:
        """The one buffer of `glb`. Afterwards `json` is the rest of that file."""
        origins = {id(view): index for index, view in enumerate(self.all("bufferViews"))}
        views = list(self.all("bufferViews"))  # keeps those ids taken
        # Found only now, since most drafts are given up.
        sweep(self.json, self._used_at_first or in_use(self.document.read_json()))
        binary = bytearray()
        for view in self.all("bufferViews"):
            data = self._view_bytes(origins[id(view)]) if id(view) in origins else bytes(view["byteLength"])
            binary += bytes(-len(binary) % 4)
            view.update(buffer=0, byteOffset=len(binary), byteLength=len(data))
            binary += data
            for name in MESHOPT:
                drop_extension(view, name)
        if views:
            first = next(iter(self.all("buffers")), {})
            labels = {key: first[key] for key in _LABELS if key in first}
            self.json["buffers"] = [labels | {"byteLength": len(binary)}]
        forget_unused_extensions(self.json, self._extensions_at_first)
        return bytes(binary)

    def _view_bytes(self, index: int) -> bytes | bytearray | memoryview:
        return self._added_views[index] if index in self._added_views else self.document.view(index)
