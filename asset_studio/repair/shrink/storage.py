"""Writes a draft's accessors anew: twins once, and all of one form in one buffer view."""

from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats
from asset_studio.core.gltf.accessors import COMPONENT_TYPES, as_floats, read_accessor
from asset_studio.repair.gltf.draft import INDICES, VERTICES, Draft
from asset_studio.repair.gltf.references import Json

_CODES = {dtype: code for code, dtype in COMPONENT_TYPES.items()}
_SPARSE_JSON = 110  # bytes


class Use(Enum):
    """What an accessor holds, which decides how it may be laid out."""

    VERTICES = auto()
    MORPH = auto()
    TRIANGLES = auto()
    OTHER_INDICES = auto()
    TIMES = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True, eq=False)
class DataBlock:
    """One accessor's elements, as they are to be stored."""

    values: AnyArray
    """(count, components)."""
    type: str
    normalized: bool = False
    extras: object = None
    exponent: int | None = None
    """Given where every value is a whole multiple of two to this power."""

    @property
    def floats(self) -> Floats:
        return as_floats(self.values, self.normalized)


@dataclass(slots=True)
class SharedView:
    """A buffer view that gathers the blocks of one use and stride."""

    entry: Json
    index: int
    use: Use
    stride: int
    data: bytearray = field(default_factory=bytearray)
    exponents: list[tuple[int, int]] = field(default_factory=list)
    """Where its blocks have exponents: each one's, and its number of components in all."""


class BlockStore:
    """Reads a draft's accessors as blocks, and adds blocks as accessors."""

    def __init__(self, draft: Draft) -> None:
        self.views: dict[object, SharedView] = {}
        self._draft = draft
        self._read: dict[int, DataBlock] = {}
        self._added: dict[object, int] = {}

    def read(self, index: int) -> DataBlock:
        if index not in self._read:
            values, entry = read_accessor(self._draft.document, index), self._draft.json["accessors"][index]
            self._read[index] = DataBlock(
                values, entry["type"], bool(entry.get("normalized")), entry.get("extras")
            )
        return self._read[index]

    def add(self, block: DataBlock, use: Use, bounds: bool = False) -> int:
        values = block.values
        key = (values.tobytes(), values.dtype, block.type, block.normalized, repr(block.extras), use)
        if key not in self._added:
            place = (use is Use.MORPH and self._sparse(values)) or self._place(values, use, block.exponent)
            self._added[key] = self._draft.append("accessors", describe(block, bounds) | place)
        elif bounds and "min" not in (entry := self._draft.json["accessors"][self._added[key]]):
            entry |= describe(block, bounds)
        return self._added[key]

    def _sparse(self, values: AnyArray) -> Json:
        """Only floats, since older loaders normalise a sparse integer twice."""
        rows = np.flatnonzero(values.any(axis=1)) if values.any() else np.zeros(1, np.intp)
        if values.dtype.kind != "f" or len(rows) * (4 + values[:1].nbytes) + _SPARSE_JSON >= values.nbytes:
            return {}
        indices = rows.astype(np.uint32 if len(values) > 2**16 or len(rows) % 2 else np.uint16)[:, None]
        where = self._place(indices, Use.OTHER) | {"componentType": _CODES[indices.dtype]}
        return {
            "sparse": {"count": len(rows), "indices": where, "values": self._place(values[rows], Use.OTHER)}
        }

    def _place(self, values: AnyArray, use: Use, exponent: int | None = None) -> Json:
        rows = np.ascontiguousarray(values).view(np.uint8)
        of_vertices = use in (Use.VERTICES, Use.MORPH)
        if of_vertices and rows.shape[1] % 4:
            rows = np.pad(rows, ((0, 0), (0, -rows.shape[1] % 4)))
        key = (use, rows.shape[1], values.itemsize, exponent is None)
        if key not in self.views:
            of_indices = use in (Use.TRIANGLES, Use.OTHER_INDICES)
            index = self._draft.add_view(
                data := bytearray(), VERTICES if of_vertices else INDICES * of_indices
            )
            entry = self._draft.json["bufferViews"][index]
            entry |= {"byteStride": rows.shape[1]} if of_vertices else {}
            self.views[key] = SharedView(entry, index, use, rows.shape[1], data)
        view = self.views[key]
        offset = len(view.data)
        view.data += rows.tobytes()
        if exponent is not None:
            view.exponents.append((exponent, values.size))
        return {"bufferView": view.index} | ({"byteOffset": offset} if offset else {})


def describe(block: DataBlock, bounds: bool = False) -> Json:
    """An accessor's entry, without the place of its data."""
    values = block.values
    entry: Json = {"componentType": _CODES[values.dtype], "count": len(values), "type": block.type}
    if block.normalized:
        entry["normalized"] = True
    if block.extras is not None:
        entry["extras"] = block.extras
    if bounds:
        entry |= {"min": _shortest(values.min(axis=0)), "max": _shortest(values.max(axis=0))}
    return entry


def _shortest(values: AnyArray) -> list[float]:
    """The fewest digits that give the same 32 bits."""
    return [int(each) if each % 1 == 0 and abs(each) < 1e9 else float(str(each)) for each in values]
