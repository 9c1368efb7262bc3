"""The JSON and the buffer of a new `.glb`."""

from typing import Any

import numpy as np

from asset_studio.core.arrays import AnyArray
from asset_studio.core.gltf.container import pack_glb
from asset_studio.core.limits import MAX_NODES, require_at_most, require_decoded_size
from asset_studio.formats.mesh.geometry import require_count

JsonObject = dict[str, Any]

VERTEX_DATA, INDEX_DATA = 34962, 34963
_COMPONENTS = {"u2": 5123, "u4": 5125, "f4": 5126}
_TYPES = {(): "SCALAR", (2,): "VEC2", (3,): "VEC3", (4,): "VEC4", (4, 4): "MAT4"}


class GlbDraft:
    """Collects the objects and arrays of a glTF file, within the stated limits."""

    def __init__(self) -> None:
        self.json: JsonObject = {"asset": {"version": "2.0", "generator": "Asset Studio"}}
        self._roots: list[int] = []
        self._buffer = bytearray()

    def add(self, collection: str, item: JsonObject) -> int:
        items = self.json.setdefault(collection, [])
        items.append(item)
        return len(items) - 1

    def add_once(self, collection: str, item: JsonObject) -> int:
        items: list[JsonObject] = self.json.get(collection, [])
        return items.index(item) if item in items else self.add(collection, item)

    def add_node(self, node: JsonObject, parent: int | None = None) -> int:
        index = self.add("nodes", node)
        require_at_most(index + 1, MAX_NODES, "nodes or more", "Join its objects, or split the file.")
        siblings = self._roots if parent is None else self.json["nodes"][parent].setdefault("children", [])
        siblings.append(index)
        return index

    def extend(self, owner: JsonObject, name: str, extension: JsonObject) -> None:
        owner.setdefault("extensions", {})[name] = extension
        if name not in (used := self.json.setdefault("extensionsUsed", [])):
            used.append(name)

    def add_view(self, data: bytes, target: int | None = None) -> int:
        require_decoded_size(len(self._buffer) + len(data))
        view = {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": len(data)}
        self._buffer += data
        self._buffer += bytes(-len(data) % 4)
        return self.add("bufferViews", view | ({"target": target} if target else {}))

    def add_accessor(self, values: AnyArray, target: int | None = None, bounded: bool = False) -> int:
        """Floats of any width become 32-bit ones. Matrices are given column by column."""
        require_count(len(values), "elements in one array")
        if values.dtype.kind == "f":
            values = np.nan_to_num(values.astype(np.float32), posinf=0, neginf=0)
        accessor = {
            "bufferView": self.add_view(values.tobytes(), target),
            "componentType": _COMPONENTS[values.dtype.str[1:]],
            "count": len(values),
            "type": _TYPES[values.shape[1:]],
        }
        if bounded:
            columns = np.ascontiguousarray(values.reshape(len(values), -1).T)
            accessor |= {"min": columns.min(axis=1).tolist(), "max": columns.max(axis=1).tolist()}
        return self.add("accessors", accessor)

    def pack(self) -> bytes:
        document = self.json | {"scene": 0, "scenes": [{"nodes": self._roots}]}
        if self._buffer:
            document["buffers"] = [{"byteLength": len(self._buffer)}]
        return pack_glb(document, self._buffer or None)
