"""Draco and meshopt, through their own decoders."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from asset_studio.core.arrays import AnyArray, Ints
from asset_studio.core.gltf import schema
from asset_studio.core.gltf.accessors import as_floats
from asset_studio.core.gltf.schema import invalid

# The decoder asserts on, rather than reports, a stride that the extension does not allow.
_MODE_STRIDES = {"ATTRIBUTES": range(4, 257, 4), "TRIANGLES": (2, 4), "INDICES": (2, 4)}
_FILTER_STRIDES = {
    "NONE": range(257),
    "OCTAHEDRAL": (4, 8),
    "QUATERNION": (8,),
    "EXPONENTIAL": range(4, 257, 4),
    "COLOR": (4, 8),
}
_DRACO_INTEGERS = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4"}


def decode_meshopt(data: memoryview, packed: schema.Meshopt) -> memoryview:
    import meshopt

    stride = packed.byte_stride
    if (
        stride not in _MODE_STRIDES.get(packed.mode, ())
        or stride not in _FILTER_STRIDES.get(packed.filter, ())
        or (packed.mode == "TRIANGLES" and packed.count % 3)
    ):
        raise invalid("a meshopt buffer view has a mode, filter, stride or count that do not go together")
    try:
        rows = meshopt.decode_gltf_buffer(bytes(data), packed.count, stride, packed.mode, packed.filter)
    except Exception as error:  # the binding documents no error type
        raise invalid(f"its meshopt data does not decode ({error})") from error
    return memoryview(np.ascontiguousarray(rows).tobytes())


@dataclass(frozen=True, slots=True)
class DracoAttribute:
    """One attribute of a Draco stream, in the stream's own type, which need not be its accessor's."""

    values: AnyArray
    normalized: bool
    kind: int
    """Draco's own number for what it holds."""

    def stored_as(self, dtype: np.dtype[Any]) -> AnyArray:
        """Converted as Draco's own decoder converts it for a loader that asks for `dtype`."""
        values = self.values
        if dtype.kind == "f":
            return as_floats(values, self.normalized)
        limits = np.iinfo(dtype)
        if values.dtype.kind == "f":
            values = np.nan_to_num(values.astype(np.float64))
            values = np.floor(values * limits.max + 0.5) if self.normalized else values
        return (
            values
            if values.dtype == dtype
            else values.astype(np.float64).clip(limits.min, limits.max).astype(dtype)
        )


def decode_draco(data: memoryview) -> tuple[dict[int, DracoAttribute], Ints | None]:
    """Each attribute by its unique id, and the triangles' indices unless it is a point cloud."""
    import DracoPy

    stream = bytes(data)
    try:
        decoded = DracoPy.decode(stream)
        attributes = {each["unique_id"]: _draco_attribute(each, stream) for each in decoded.attributes}
        faces = getattr(decoded, "faces", None)
    except Exception as error:  # DracoPy raises bare Exception subclasses of its own
        raise invalid(f"its Draco data does not decode ({error})") from error
    return attributes, None if faces is None else np.asarray(faces, np.uint32).reshape(-1)


def _draco_attribute(decoded: Mapping[str, Any], stream: bytes) -> DracoAttribute:
    """DracoPy widens 16 bits to 32, and gives signed integers as floats, divided if they are normalised."""
    values = np.asarray(decoded["data"])
    dtype = np.dtype(_DRACO_INTEGERS.get(decoded["data_type"], "f4"))
    # It does not report that flag, so the attribute's five-byte description is looked for with the flag set.
    fields = (
        decoded["attribute_type"],
        decoded["data_type"],
        decoded["num_components"],
        1,
        decoded["unique_id"],
    )
    normalized = all(0 <= each < 128 for each in fields) and bytes(fields) in stream
    if values.dtype.kind == "f" and dtype.kind != "f":
        normalized = normalized and np.abs(values).max(initial=0) < 2
        values = np.rint(values.astype(np.float64) * (np.iinfo(dtype).max if normalized else 1))
    return DracoAttribute(values.astype(dtype, copy=False), bool(normalized), decoded["attribute_type"])
