"""Accessors as arrays: packed, interleaved, sparse or empty."""

from typing import Any

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats
from asset_studio.core.gltf import schema
from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.schema import invalid, pick
from asset_studio.core.limits import MAX_ELEMENTS, require_at_most

COMPONENT_TYPES: dict[int, np.dtype[Any]] = {
    5120: np.dtype("i1"),
    5121: np.dtype("u1"),
    5122: np.dtype("<i2"),
    5123: np.dtype("<u2"),
    5125: np.dtype("<u4"),
    5126: np.dtype("<f4"),
}
# Columns, and components in each.
_SHAPES = {
    "SCALAR": (1, 1),
    "VEC2": (1, 2),
    "VEC3": (1, 3),
    "VEC4": (1, 4),
    "MAT2": (2, 2),
    "MAT3": (3, 3),
    "MAT4": (4, 4),
}


def decoded_size(accessor: schema.Accessor) -> int:
    columns, rows = _SHAPES.get(accessor.type, (0, 0))
    return accessor.count * columns * rows * 4


def read_accessor(document: Document, index: int) -> AnyArray:
    """(count, components) in the stored type. It may be a read-only view of the file."""
    accessor = pick(document.gltf.accessors, index, "accessor")
    dtype, shape = COMPONENT_TYPES.get(accessor.component_type), _SHAPES.get(accessor.type)
    if dtype is None or shape is None:
        raise invalid(f"accessor {index} has an unknown type")
    require_at_most(accessor.count, MAX_ELEMENTS, "elements in one accessor", "Simplify or split it.")
    width = shape[0] * shape[1]
    document.spend(decoded_size(accessor))
    if accessor.buffer_view is None:
        values = np.zeros((accessor.count, width), dtype)
    else:
        view = document.view(accessor.buffer_view)
        stride = document.gltf.buffer_views[accessor.buffer_view].byte_stride
        values = _elements(view, accessor.byte_offset, stride, accessor.count, dtype, shape, index)
    return _with_sparse(document, values, accessor.sparse, shape, index) if accessor.sparse else values


def read_floats(document: Document, index: int) -> Floats:
    """(count, components) float32, contiguous, with `normalized` applied."""
    return as_floats(read_accessor(document, index), document.gltf.accessors[index].normalized)


def as_floats(values: AnyArray, normalized: bool) -> Floats:
    if not normalized or values.dtype.kind == "f":
        floats = np.asarray(values, np.float32, order="C")
        return floats if floats.flags.aligned else floats.copy()
    scaled: Floats = values.astype(np.float32, order="C") / np.float32(np.iinfo(values.dtype).max)
    return np.maximum(scaled, -1, out=scaled)


def _elements(
    view: memoryview,
    offset: int,
    stride: int,
    count: int,
    dtype: np.dtype[Any],
    shape: tuple[int, int],
    index: int,
) -> AnyArray:
    columns, rows = shape
    if not count:
        return np.empty((0, columns * rows), dtype)
    column_bytes = rows * dtype.itemsize
    # A matrix's columns each start on a multiple of four bytes.
    column_stride = column_bytes if columns == 1 else (column_bytes + 3) // 4 * 4
    stride = stride or columns * column_stride
    size = (columns - 1) * column_stride + column_bytes
    if stride < size:
        raise invalid(f"accessor {index} has a stride smaller than its elements")
    if offset + (count - 1) * stride + size > len(view):
        raise invalid(f"accessor {index} reads past the end of its buffer view")
    strides = (stride, column_stride, dtype.itemsize)
    return np.ndarray((count, columns, rows), dtype, view, offset, strides).reshape(count, -1)


def _with_sparse(
    document: Document, base: AnyArray, sparse: schema.Sparse, shape: tuple[int, int], index: int
) -> AnyArray:
    dtype = COMPONENT_TYPES.get(sparse.indices.component_type)
    if dtype is None or dtype.kind != "u":
        raise invalid(f"the sparse indices of accessor {index} are not unsigned integers")
    where, what = sparse.indices, sparse.values
    rows = _elements(
        document.view(where.buffer_view), where.byte_offset, 0, sparse.count, dtype, (1, 1), index
    )
    if rows.size and rows.max() >= len(base):
        raise invalid(f"a sparse index of accessor {index} is out of range")
    values = base.copy()
    values[rows[:, 0]] = _elements(
        document.view(what.buffer_view), what.byte_offset, 0, sparse.count, base.dtype, shape, index
    )
    return values
