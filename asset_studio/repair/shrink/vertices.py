"""Stores a draft's meshes with each vertex once, and each number no wider than it needs to be."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from asset_studio.core.arrays import Ints, distinct_rows
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import TRIANGLES
from asset_studio.repair.gltf.references import DRACO, VARIANTS, Json, extension, material_holders
from asset_studio.repair.shrink.codecs import store_as_draco
from asset_studio.repair.shrink.quantise import byte_weights, grid_exponent, quantised
from asset_studio.repair.shrink.storage import BlockStore, DataBlock, Use
from asset_studio.repair.shrink.unread import needs_tangents
from asset_studio.targets.intake import Intake

_Key = tuple[int, str]
"""A morph target's number, or -1 for the part itself, and an attribute's name."""


@dataclass(slots=True)
class _VertexSet:
    """The vertices of one or more parts, which name the same accessors."""

    accessors: dict[_Key, int]
    grid: int | None
    entries: list[Json]


class VertexWriter:
    """Rewrites every part of a draft, and tells where its vertices went."""

    def __init__(self, draft: Draft, store: BlockStore, intake: Intake, lossy: bool, draco: bool) -> None:
        self.numbers: dict[int, Ints] = {}
        """By the `id` of a part's entry, the new number of each vertex, or -1."""
        self.welded = 0
        self.quantised = False
        self.needs_extension = False
        """Whether some attribute now has a type that only KHR_mesh_quantization allows."""
        self._streams: dict[object, tuple[Json, Ints | None]] = {}
        self._aliased: set[int] = set()
        """Accessors that serve as two attributes. Quantised as each, they would be stored twice."""
        self._draft, self._store, self._intake, self._lossy, self._draco = draft, store, intake, lossy, draco

    def write(self) -> None:
        sets = self._sets()
        users = Counter(accessor for each in sets for accessor in set(each.accessors.values()))
        uses = {(accessor, name) for each in sets for (_, name), accessor in each.accessors.items()}
        names = Counter(accessor for accessor, _ in uses)
        self._aliased = {accessor for accessor, count in names.items() if count > 1}
        for each in sets:
            self._write(each, all(users[accessor] == 1 for accessor in each.accessors.values()))

    def _sets(self) -> list[_VertexSet]:
        sets: dict[object, _VertexSet] = {}
        for mesh in self._draft.all("meshes"):
            entries = [each for each in mesh.get("primitives") or () if not extension(each, DRACO)]
            named = [each["attributes"]["POSITION"] for each in entries if "POSITION" in each["attributes"]]
            grid = grid_exponent(map(self._store.read, named)) if self._lossy else None
            for entry in entries:
                accessors = {
                    (number, name): accessor
                    for number, table in enumerate((entry["attributes"], *(entry.get("targets") or ())), -1)
                    for name, accessor in table.items()
                }
                key = frozenset(accessors.items())
                found = sets.setdefault(key, _VertexSet(accessors, grid, []))
                found.entries.append(entry)
                found.grid = None if grid is None or found.grid is None else min(grid, found.grid)
        return [each for each in sets.values() if each.accessors]

    def _write(self, vertices: _VertexSet, is_alone: bool) -> None:
        blocks = self._narrowed(
            {key: self._store.read(at) for key, at in vertices.accessors.items()}, vertices
        )
        count = len(next(iter(blocks.values())).values)
        numbers: Ints = np.arange(count)
        entries = vertices.entries
        indices = [
            numbers if each.get("indices") is None else self._store.read(each["indices"]).values[:, 0]
            for each in entries
        ]
        indexed = [each.get("indices") is not None for each in entries]
        if is_alone and all(map(self._may_renumber, entries)):
            firsts, kinds = _distinct(blocks)
            saved = (count - len(firsts)) * sum(each.values[:1].nbytes for each in blocks.values())
            if saved > 2 * count * indexed.count(False):
                blocks = {key: replace(each, values=each.values[firsts]) for key, each in blocks.items()}
                numbers, indices, indexed = kinds, [kinds[each] for each in indices], [True] * len(entries)
                self.welded += count - len(firsts)
        for entry, corners, is_indexed in zip(entries, indices, indexed, strict=True):
            moved = (
                self._store_as_draco(entry, blocks, corners) if is_alone and self._may_draco(entry) else None
            )
            self.numbers[id(entry)] = numbers if moved is None else moved[numbers]
            if moved is None:
                self._store_plainly(entry, blocks, corners if is_indexed else None)

    def _store_as_draco(self, entry: Json, blocks: dict[_Key, DataBlock], corners: Ints) -> Ints | None:
        own = {name: each for (_, name), each in blocks.items()}
        key = (corners.tobytes(), *((name, each.values.tobytes()) for name, each in own.items()))
        if key not in self._streams:
            self._streams[key] = entry, store_as_draco(self._draft, entry, own, corners)
        twin, moved = self._streams[key]
        if moved is not None and twin is not entry:
            entry |= {"attributes": dict(twin["attributes"]), "indices": twin["indices"]}
            entry["extensions"] = (entry.get("extensions") or {}) | {DRACO: dict(extension(twin, DRACO))}
        return moved

    def _store_plainly(self, entry: Json, blocks: dict[_Key, DataBlock], corners: Ints | None) -> None:
        for (number, name), block in blocks.items():
            table, use = (
                (entry["attributes"], Use.VERTICES) if number < 0 else (entry["targets"][number], Use.MORPH)
            )
            table[name] = self._store.add(block, use, bounds=name == "POSITION")
            self.needs_extension |= self._lossy and block.values.dtype.kind == "i"
        if entry.get("mode") == TRIANGLES:
            del entry["mode"]
        if corners is not None:
            # The largest number of each type is not an index: it restarts a strip.
            dtype = corners.dtype if corners.itemsize == 1 else "u2" if corners.max() < 65535 else "u4"
            whole = "mode" not in entry and len(corners) % 3 == 0
            block = DataBlock(corners.astype(dtype)[:, None], "SCALAR")
            entry["indices"] = self._store.add(block, Use.TRIANGLES if whole else Use.OTHER_INDICES)

    def _narrowed(self, stored: dict[_Key, DataBlock], vertices: _VertexSet) -> dict[_Key, DataBlock]:
        blocks = dict(stored)
        if self._lossy:
            for key in (key for key in stored if vertices.accessors[key] not in self._aliased):
                blocks[key] = quantised(key[1], stored[key], vertices.grid, key[0] >= 0)
        joints, weights = blocks.get((-1, "JOINTS_0")), blocks.get((-1, "WEIGHTS_0"))
        if joints and weights and (-1, "WEIGHTS_1") not in blocks:
            rounding = self._intake.byte_weights or (byte_weights if self._lossy else None)
            if rounding and (weights.floats.clip(0).sum(axis=1) > 0).all():
                weights = replace(weights, values=rounding(weights.floats).astype(np.uint8), normalized=True)
                joints = replace(joints, values=joints.values * (weights.values > 0))
            if joints.values.max() < 256:
                joints = replace(joints, values=joints.values.astype(np.uint8))
            blocks |= {(-1, "JOINTS_0"): joints, (-1, "WEIGHTS_0"): weights}
        self.quantised |= self._lossy and any(blocks[key] is not stored[key] for key in stored)
        return blocks

    def _may_renumber(self, entry: Json) -> bool:
        """An unknown extension may name vertices, and the tangents that an engine makes rest on them."""
        return (
            entry.get("mode", TRIANGLES) == TRIANGLES
            and (entry.get("extensions") or {}).keys() <= {VARIANTS}
            and (self._lossy or "TANGENT" in entry["attributes"] or not needs_tangents(self._draft, entry))
        )

    def _may_draco(self, entry: Json) -> bool:
        """Draco reorders vertices and triangles, which morph targets and blending cannot follow."""
        materials = (self._draft.json["materials"][each["material"]] for each in material_holders(entry))
        return (
            self._draco
            and self._may_renumber(entry)
            and not entry.get("targets")
            and all(each.get("alphaMode") != "BLEND" for each in materials)
        )


def _distinct(blocks: dict[_Key, DataBlock]) -> tuple[Ints, Ints]:
    return distinct_rows(
        np.hstack([np.ascontiguousarray(each.values).view(np.uint8) for each in blocks.values()])
    )
