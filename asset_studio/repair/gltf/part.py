"""One primitive's arrays, read out to be changed and written back."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats, Ints
from asset_studio.core.gltf.accessors import read_floats
from asset_studio.core.gltf.model import Mode, Node, Primitive
from asset_studio.core.gltf.primitives import read_attributes, unroll
from asset_studio.core.gltf.transforms import unit
from asset_studio.repair.gltf.draft import FLOAT, INDICES, VERTICES, Draft
from asset_studio.repair.gltf.references import DRACO, Json, drop_extension, extension

TRIANGLES = 4
_SMALL_UNSIGNED = (5121, 5123)
Attributes = dict[str, AnyArray]


def has_triangles(entry: Json) -> bool:
    return mode_of(entry) >= TRIANGLES and "POSITION" in (entry.get("attributes") or ())


def mode_of(entry: Json) -> int:
    return TRIANGLES if entry.get("mode") is None else int(entry["mode"])


def is_plain(draft: Draft, name: str, accessor: int) -> bool:
    """Whether an attribute is stored as the strictest engine wants it."""
    entry = draft.json["accessors"][accessor]
    kind, small = entry["componentType"], entry["componentType"] in _SMALL_UNSIGNED
    allowed = {
        "JOINTS": small,
        "WEIGHTS": small or kind == FLOAT,
        "COLOR": (small and entry.get("normalized")) or kind == FLOAT,
        "": True,  # the application's own, such as _BATCHID
    }
    return draft.is_stored_plainly(accessor) and bool(allowed.get(name.partition("_")[0], kind == FLOAT))


def is_misshapen(draft: Draft, name: str, accessor: int) -> bool:
    """Of a part's own attribute: whether the core had to cut or pad it. A morph target's may be VEC3."""
    return name.startswith(("TEXCOORD_", "TANGENT")) and draft.json["accessors"][accessor]["type"] == "VEC3"


def _turned(vectors: Floats, turns: Floats) -> Floats:
    turned: Floats = np.einsum("vij,vj->vi", turns, vectors)
    return turned


@dataclass(eq=False)
class DraftPart:
    """One primitive's arrays, to change and write back.

    Replace an array to change it: those that are still the ones read keep their accessors.
    """

    entry: Json
    attributes: Attributes
    targets: list[Attributes]
    indices: Ints | None
    mode: int
    _as_read: list[AnyArray] = field(default_factory=list)

    @classmethod
    def read(cls, draft: Draft, mesh: int, index: int) -> "DraftPart":
        entry = draft.json["meshes"][mesh]["primitives"][index]
        attributes, indices = read_attributes(draft.document, mesh, index)
        targets = [
            {name: read_floats(draft.document, accessor) for name, accessor in target.items()}
            for target in entry.get("targets") or ()
        ]
        part = cls(entry, dict(attributes), targets, indices, mode_of(entry))
        if not extension(entry, DRACO):
            refitted = [
                attributes[name]
                for name, at in (entry.get("attributes") or {}).items()
                if is_misshapen(draft, name, at)
            ]
            arrays = (*part.arrays(), *([] if indices is None else [indices]))
            part._as_read = [array for array in arrays if not any(array is each for each in refitted)]
        return part

    @property
    def positions(self) -> Floats:
        return self.attributes["POSITION"]

    @property
    def count(self) -> int:
        return len(self.positions)

    @property
    def triangles(self) -> Ints:
        """(n, 3), with strips and fans unrolled."""
        indices = np.arange(self.count, dtype=np.uint32) if self.indices is None else self.indices
        flat = unroll(self.mode, indices)[1]
        return flat[: len(flat) // 3 * 3].reshape(-1, 3).astype(np.intp)

    @triangles.setter
    def triangles(self, triangles: Ints) -> None:
        self.indices, self.mode = triangles.reshape(-1), TRIANGLES

    def arrays(self) -> Iterator[AnyArray]:
        return (array for group in (self.attributes, *self.targets) for array in group.values())

    def take(self, vertices: Ints, triangles: Ints) -> None:
        """Makes the vertices copies of these old ones. `triangles` counts in the new."""
        for group in (self.attributes, *self.targets):
            group.update({name: array[vertices] for name, array in group.items()})
        self.triangles = triangles

    def remove(self, name: str) -> None:
        for group in (self.attributes, *self.targets):
            group.pop(name, None)

    def transform(self, matrix: Floats) -> None:
        """Bakes a 4x4 into the vertices. Under a mirror, the faces go on facing outwards."""
        self.deform(matrix[None])
        if np.linalg.det(matrix[:3, :3]) < 0 and self.mode >= TRIANGLES:
            self.triangles = self.triangles[:, [0, 2, 1]]

    def deform(self, matrices: Floats) -> None:
        """Bakes a 4x4 into each vertex, or one into all. The triangles stay as they are."""
        linear = matrices[:, :3, :3]
        sign = np.where(np.linalg.det(linear) < 0, -1.0, 1.0)[:, None]
        # The cofactors turn normals as the inverse transpose does, and exist for a flattening matrix too.
        for_normals = sign[:, None] * np.cross(linear[:, [1, 2, 0]], linear[:, [2, 0, 1]])
        self.attributes["POSITION"] = _turned(self.positions, linear) + matrices[:, :3, 3]
        self._turn_targets("POSITION", linear, 1.0)
        for name, turn in (("NORMAL", for_normals), ("TANGENT", linear)):
            if (old := self.attributes.get(name)) is not None:
                turned = _turned(old[:, :3], turn)
                self._turn_targets(name, turn, np.linalg.norm(turned, axis=1, keepdims=True).clip(1e-30))
                self.attributes[name] = np.hstack([unit(turned), old[:, 3:] * sign])

    def write(self, draft: Draft, entry: Json | None = None) -> None:
        """Into the entry that it was read from, or into a copy of that."""
        entry = self.entry if entry is None else entry
        tidied = {name: self._tidied(draft, name, entry) for name in self.attributes}
        entry["attributes"] = self._write_group(draft, tidied, entry["attributes"])
        if self.targets:
            pairs = zip(self.targets, entry["targets"], strict=True)
            entry["targets"] = [self._write_group(draft, target, old) for target, old in pairs]
        old = entry.get("indices")
        if self.indices is not None and not (self._is_as_read(self.indices) and draft.is_stored_plainly(old)):
            stored = self.indices.astype(np.uint16 if self.count <= 65535 else np.uint32)
            entry["indices"] = draft.add_accessor(stored, INDICES, like=old)
        if self.mode != mode_of(entry):
            entry["mode"] = self.mode
        drop_extension(entry, DRACO)

    def _turn_targets(self, name: str, turn: Floats, lengths: Floats | float) -> None:
        for target in self.targets:
            if name in target:
                target[name] = _turned(target[name], turn) / lengths

    def _is_as_read(self, array: AnyArray) -> bool:
        return any(array is each for each in self._as_read)

    def _keeps(self, draft: Draft, name: str, array: AnyArray, accessors: Json) -> bool:
        return self._is_as_read(array) and name in accessors and is_plain(draft, name, accessors[name])

    def _tidied(self, draft: Draft, name: str, entry: Json) -> AnyArray:
        """Directions that were quantised are not quite of length 1, which floats must be."""
        array = self.attributes[name]
        if self._keeps(draft, name, array, entry["attributes"]):
            return array
        if name == "NORMAL":
            return unit(array)
        if name == "TANGENT":
            return np.hstack([unit(array[:, :3], (1, 0, 0)), np.where(array[:, 3:] < 0, -1.0, 1.0)])
        if name.startswith("JOINTS_"):
            return array.astype(np.uint8 if array.max(initial=0) < 256 else np.uint16)
        if name.startswith("COLOR_"):
            return array.clip(0, 1)
        if name.startswith("WEIGHTS_"):
            sets = [each for key, each in self.attributes.items() if key.startswith("WEIGHTS_")]
            totals = np.hstack(sets).sum(axis=1, keepdims=True)
            return np.where(totals > 0, array / totals.clip(1e-30), (name == "WEIGHTS_0", 0.0, 0.0, 0.0))
        return array

    def _write_group(self, draft: Draft, arrays: Attributes, old: Json) -> Json:
        return {
            name: old[name]
            if self._keeps(draft, name, array, old)
            else draft.add_accessor(array, VERTICES, bounds=name == "POSITION", like=old.get(name))
            for name, array in arrays.items()
        }


def decoded_triangles(node: Node) -> list[Primitive]:
    """The node's parts that `triangle_parts` reads, as they were decoded."""
    return [each for each in (node.mesh.primitives if node.mesh else ()) if each.mode is Mode.TRIANGLES]


def triangle_parts(draft: Draft) -> list[tuple[DraftPart, list[int]]]:
    """Each drawn part that holds triangles, once, with the nodes that draw it."""
    users: dict[int, list[int]] = {}
    for node in draft.mesh_nodes():
        users.setdefault(draft.json["nodes"][node]["mesh"], []).append(node)
    return [
        (DraftPart.read(draft, mesh, index), users[mesh])
        for mesh, index, entry in draft.primitives()
        if has_triangles(entry)
    ]


def drawn_vertices(parts: list[tuple[DraftPart, list[int]]]) -> int:
    return sum(part.count * len(nodes) for part, nodes in parts)
