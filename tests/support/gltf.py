"""Tiny glTF files, built in code."""

import base64
import io
import json

import numpy as np
import PIL.Image

from asset_studio.core.gltf.container import pack_glb

TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
_COMPONENT_TYPES = {
    "int8": 5120,
    "uint8": 5121,
    "int16": 5122,
    "uint16": 5123,
    "uint32": 5125,
    "float32": 5126,
}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def png(color=(255, 255, 255, 255), size=(4, 4), format="PNG"):
    """One flat colour, or the pixels of an array."""
    if isinstance(color, np.ndarray):
        picture = PIL.Image.fromarray(color)
    else:
        picture = PIL.Image.new("RGBA" if len(color) == 4 else "RGB", size, tuple(color))
    output = io.BytesIO()
    (picture.convert("RGB") if format == "JPEG" else picture).save(output, format)
    return output.getvalue()


class Gltf:
    """Edit `json` freely. Each adder takes raw glTF keys, and returns the new index."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.binary = bytearray()

    def add(self, collection, **item):
        self.json.setdefault(collection, []).append(item)
        return len(self.json[collection]) - 1

    def view(self, data, **keys):
        self.binary += b"\0" * (-len(self.binary) % 4)
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.binary), byteLength=len(data), **keys)
        self.binary += data
        return index

    def accessor(self, values, dtype=None, **keys):
        """Lists become float32 unless `dtype` is given; arrays keep theirs."""
        array = np.asarray(values, dtype or getattr(values, "dtype", np.float32))
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        rows = array.reshape(len(array), -1)
        described = {
            "bufferView": self.view(rows.tobytes()),
            "componentType": _COMPONENT_TYPES[array.dtype.name],
            "count": len(rows),
            "type": _TYPES[rows.shape[1]],
        }
        if array.dtype == np.float32 and rows.shape[1] in (1, 3) and np.isfinite(rows).all():
            described |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        return self.add("accessors", **described | keys)

    def primitive(self, positions=TRIANGLE, *, indices=None, normals=True, **keys):
        """Keys in capitals are attributes, given as values or as an accessor's index."""
        attributes = {"POSITION": positions} | ({"NORMAL": [[0, 0, 1]] * len(positions)} if normals else {})
        attributes |= {key: keys.pop(key) for key in list(keys) if key.isupper()}
        keys["attributes"] = {k: v if isinstance(v, int) else self.accessor(v) for k, v in attributes.items()}
        if indices is not None:
            keys["indices"] = self.accessor(np.ravel(indices), np.uint32)
        return keys

    def mesh(self, *primitives, **keys):
        return self.add("meshes", primitives=list(primitives) or [self.primitive()], **keys)

    def node(self, parent=None, **keys):
        index = self.add("nodes", **keys)
        if parent is None:
            self.json["scenes"][0]["nodes"].append(index)
        else:
            self.json["nodes"][parent].setdefault("children", []).append(index)
        return index

    def texture(self, data=None, mime="image/png", *, uri=None):
        image = {"uri": uri} if uri else {"bufferView": self.view(data or png()), "mimeType": mime}
        return self.add("textures", source=self.add("images", **image))

    def clip(self, name, *channels):
        """A channel is (node, path, times, values), and may end with its interpolation."""
        samplers, targets = [], []
        for node, path, times, values, *interpolation in channels:
            targets.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
            samplers.append({"input": self.accessor(times), "output": self.accessor(values)})
            samplers[-1]["interpolation"] = interpolation[0] if interpolation else "LINEAR"
        return self.add("animations", channels=targets, samplers=samplers, **({"name": name} if name else {}))

    def extension(self, name, required=False):
        for key in ("extensionsUsed", "extensionsRequired")[: 1 + required]:
            self.json.setdefault(key, []).append(name)

    @property
    def first_primitive(self):
        return self.json["meshes"][0]["primitives"][0]

    def glb(self):
        return pack_glb({"buffers": [{"byteLength": len(self.binary)}]} | self.json, self.binary)

    def gltf(self, uri=None):
        """The JSON form. With a `uri`, the caller writes `binary` there."""
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        return json.dumps(self.json | {"buffers": [{"byteLength": len(self.binary), "uri": uri}]}).encode()


def tri(positions=TRIANGLE, **keys):
    """One triangle facing +z, on node 0."""
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(gltf.primitive(positions, **keys)))
    return gltf


def textured_tri(data=None, mime="image/png", *, uri=None):
    gltf = tri(TEXCOORD_0=[[0, 0], [1, 0], [0, 1]], material=0)
    texture = {"index": gltf.texture(data, mime, uri=uri)}
    gltf.add("materials", pbrMetallicRoughness={"baseColorTexture": texture, "metallicFactor": 0})
    return gltf


def rig(positions=TRIANGLE, joints=1, **keys):
    """`tri` on node 0, weighted to the first of `joints` root joints, which are nodes 1 and up."""
    count = len(positions)
    skinning = {"JOINTS_0": np.zeros((count, 4), np.uint8), "WEIGHTS_0": [[1, 0, 0, 0]] * count}
    gltf = tri(positions, **skinning | keys)
    nodes = [gltf.node(name=f"joint{at}") for at in range(joints)]
    binds = gltf.accessor([np.eye(4).ravel().tolist()] * joints)
    gltf.json["nodes"][0]["skin"] = gltf.add("skins", joints=nodes, inverseBindMatrices=binds)
    return gltf


def box(color=(0.8, 0.8, 0.8, 1), size=1.0):
    """A cube on the origin, of one matte colour."""
    positions, normals, indices = [], [], []
    for axis in range(3):
        for sign in (1, -1):
            normal, across, up = np.roll(np.eye(3), -axis, axis=0) * [[sign], [sign], [1]]
            indices += [len(positions) + corner for corner in (0, 1, 2, 0, 2, 3)]
            positions += [
                (normal + u * across + v * up) * size / 2 for u, v in ((-1, -1), (1, -1), (1, 1), (-1, 1))
            ]
            normals += [normal] * 4
    gltf = tri(np.array(positions), indices=indices, NORMAL=np.array(normals), material=0)
    gltf.add("materials", pbrMetallicRoughness={"baseColorFactor": list(color), "metallicFactor": 0})
    return gltf
