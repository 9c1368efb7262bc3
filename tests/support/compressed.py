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
