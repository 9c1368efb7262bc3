"""Draco and meshopt, through their own decoders."""

import numpy as np

from asset_studio.core.arrays import AnyArray, Ints
from asset_studio.core.gltf import schema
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


def decode_draco(data: memoryview) -> tuple[dict[int, AnyArray], Ints | None]:
    """Each attribute by its unique id, and the triangles' indices unless it is a point cloud."""
    import DracoPy

    try:
        decoded = DracoPy.decode(bytes(data))
        attributes = {each["unique_id"]: np.asarray(each["data"]) for each in decoded.attributes}
        faces = getattr(decoded, "faces", None)
    except Exception as error:  # DracoPy raises bare Exception subclasses of its own
        raise invalid(f"its Draco data does not decode ({error})") from error
    return attributes, None if faces is None else np.asarray(faces, np.uint32).reshape(-1)
