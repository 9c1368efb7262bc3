"""One triangle, in each compression that needs a native decoder."""

import DracoPy
import meshopt
import numpy as np

from tests.support.gltf import TRIANGLE, Gltf, tri


def draco():
    gltf = Gltf()
    gltf.extension("KHR_draco_mesh_compression", required=True)
    packed = {"bufferView": gltf.view(DracoPy.encode(np.float32(TRIANGLE), np.uint32([[0, 1, 2]])))}
    positions = gltf.add("accessors", componentType=5126, count=3, type="VEC3", min=[0] * 3, max=[1, 1, 0])
    part = gltf.primitive(positions, normals=False)
    part["indices"] = gltf.add("accessors", componentType=5123, count=3, type="SCALAR")
    part["extensions"] = {"KHR_draco_mesh_compression": packed | {"attributes": {"POSITION": 0}}}
    gltf.node(mesh=gltf.mesh(part))
    return gltf


def meshopt_packed():
    gltf = tri()
    gltf.extension("EXT_meshopt_compression", required=True)
    data = bytes(meshopt.encode_gltf_buffer(np.float32(TRIANGLE), "ATTRIBUTES"))
    packed = gltf.json["bufferViews"].pop(gltf.view(data, byteStride=12, count=3, mode="ATTRIBUTES"))
    gltf.json["bufferViews"][0] |= {"buffer": 1, "extensions": {"EXT_meshopt_compression": packed}}
    fallback = {"byteLength": 36, "extensions": {"EXT_meshopt_compression": {"fallback": True}}}
    gltf.json["buffers"] = [{"byteLength": len(gltf.binary)}, fallback]
    return gltf


_DRACO_TYPES = {"int8": 1, "uint8": 2, "int16": 3, "uint16": 4, "uint32": 6, "float32": 9}
_GENERIC = 4


def draco_with(attributes, *, normalized=False, flagged=False, read_as=None):
    """`draco`, with more attributes. `normalized` is the accessors' flag, and `flagged` the stream's own."""
    # DracoPy encodes no signed type and sets no flag, so each attribute's description is rewritten.
    unsigned = [
        each.view(f"u{each.itemsize}") if each.dtype.kind == "i" else each for each in attributes.values()
    ]
    stream = DracoPy.encode(
        np.float32(TRIANGLE),
        np.uint32([[0, 1, 2]]),
        preserve_order=True,
        generic_attributes=dict(enumerate(unsigned, 10)),
    )
    (points,) = (
        each["unique_id"] for each in DracoPy.decode(stream).attributes if not each["attribute_type"]
    )
    gltf = draco()
    packed = gltf.first_primitive["extensions"]["KHR_draco_mesh_compression"]
    packed["attributes"]["POSITION"] = points
    for unique, ((name, values), encoded) in enumerate(zip(attributes.items(), unsigned, strict=True), 10):
        old, new = (
            bytes([_GENERIC, _DRACO_TYPES[each.dtype.name], each.shape[1], flag, unique])
            for each, flag in ((encoded, False), (values, flagged))
        )
        assert stream.count(old) == 1
        stream = stream.replace(old, new)
        keys = {"normalized": True} if normalized and not name.startswith("JOINTS") else {}
        accessor = gltf.first_primitive["attributes"][name] = gltf.accessor(
            values.astype(read_as or values.dtype), **keys
        )
        del gltf.json["accessors"][accessor]["bufferView"]
        packed["attributes"][name] = unique
    packed["bufferView"] = gltf.view(stream)
    return gltf
