"""Small FBX files, written as text or binary from one tree of records."""

import base64
import struct
import zlib
from itertools import count

import numpy as np

SQUARE = [(0, 0, 0), (100, 0, 0), (100, 100, 0), (0, 100, 0)]
"""One metre a side, in the default unit."""
_SECOND = 46_186_158_000
_LINEAR_KEYS, _STEP_KEYS = 4, 2


class Long(int):
    """A 64-bit integer."""


def record(name, *values, inside=()):
    return name, values, list(inside)


def _properties(stated):
    rows = []
    for name, value in stated.items():
        name, flags = (name[1:], "A+U") if name.startswith("+") else (name, "A")
        if isinstance(value, str):
            rows.append(record("P", name, "KString", "", flags, value))
        elif isinstance(value, tuple):
            rows.append(record("P", name, "Vector", "", flags, *map(float, value)))
        else:
            kind = {Long: "KTime", int: "int", float: "Number"}[type(value)]
            rows.append(record("P", name, kind, "", flags, value))
    return record("Properties70", inside=rows)


def _doubles(name, values):
    return record(name, np.asarray(values, "<f8").ravel())


def _integers(name, values):
    return record(name, np.asarray(values, "<i4").ravel())


class TinyFbx:
    """A scene under construction. A property whose name starts with + is the artist's own."""

    def __init__(self, centimetres=1.0, z_up=False):
        axes = {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1} if z_up else {"UpAxis": 1, "FrontAxis": 2}
        signs = {"UpAxisSign": 1, "FrontAxisSign": 1, "CoordAxis": 0, "CoordAxisSign": 1}
        self.settings = signs | axes | {"UnitScaleFactor": float(centimetres)}
        self.creator = "tests"
        self._ids = count(1000)
        self._objects, self._connections = [], []

    def add(self, kind, name, subtype="", inside=(), to=None, slot=None, **properties):
        own = Long(next(self._ids))
        body = [_properties(properties), *inside]
        self._objects.append(record(kind, own, (kind, name), subtype, inside=body))
        if to is not None:
            self.connect(own, to, slot)
        return own

    def connect(self, child, parent, slot=None):
        words = ("OP", child, Long(parent), slot) if slot else ("OO", child, Long(parent))
        self._connections.append(record("C", *words))

    def node(self, name, parent=0, at=(0, 0, 0), subtype="Null", **properties):
        properties = {"Lcl Translation": at, "InheritType": 1} | properties
        return self.add("Model", name, subtype, to=parent, **properties)

    def bone(self, name, parent=0, at=(0, 0, 0)):
        node = self.node(name, parent, at, "LimbNode")
        self.add("NodeAttribute", "", "LimbNode", [record("TypeFlags", "Skeleton")], node)
        return node

    def mesh(self, node, positions=SQUARE, faces=((0, 1, 2, 3),), uv_sets=(), colors=None, slots=None):
        """UVs and colours have a row for each corner, and `slots` a material for each face."""

        def layer(kind, index, name, mapping, data, reference="Direct"):
            head = [record("MappingInformationType", mapping), record("ReferenceInformationType", reference)]
            return record(f"LayerElement{kind}", index, inside=[record("Name", name), *head, data])

        corners = [each for face in faces for each in (*face[:-1], ~face[-1])]
        inside = [_doubles("Vertices", positions), _integers("PolygonVertexIndex", corners)]
        for at, (name, uvs) in enumerate(dict(uv_sets).items()):
            inside.append(layer("UV", at, name, "ByPolygonVertex", _doubles("UV", uvs)))
        if colors:
            inside.append(layer("Color", 0, "paint", "ByPolygonVertex", _doubles("Colors", colors)))
        if slots:
            inside.append(
                layer("Material", 0, "", "ByPolygon", _integers("Materials", slots), "IndexToDirect")
            )
        return self.add("Geometry", "", "Mesh", inside, node)

    def material(self, name, node, **properties):
        return self.add("Material", name, inside=[record("ShadingModel", "phong")], to=node, **properties)

    def texture(self, file, owner, slot="DiffuseColor", content=None, **properties):
        names = [record("FileName", f"C:\\art\\{file}"), record("RelativeFilename", file)]
        texture = self.add("Texture", file, inside=names, to=owner, slot=slot, **properties)
        if content:
            self.add("Video", file, "Clip", [names[1], record("Content", content)], texture)
        return texture

    def skin(self, geometry, clusters):
        """By bone: where it is bound, and its weight on each vertex."""
        skin = self.add("Deformer", "", "Skin", to=geometry)
        for bone, (place, weights) in clusters.items():
            bound = np.eye(4)
            bound[3, :3] = place
            inside = [_integers("Indexes", list(weights)), _doubles("Weights", list(weights.values()))]
            inside += [_doubles("Transform", np.linalg.inv(bound)), _doubles("TransformLink", bound)]
            self.connect(bone, self.add("Deformer", "", "Cluster", inside, skin))

    def slider(self, name, geometry, shapes, percent=0.0):
        """`shapes` gives, for the percentage at which each is full, its offset for each vertex."""
        deformer = self.add("Deformer", "shapes", "BlendShape", to=geometry)
        inside = [_doubles("FullWeights", list(shapes))]
        channel = self.add(
            "Deformer", f"shapes.{name}", "BlendShapeChannel", inside, deformer, DeformPercent=percent
        )
        for offsets in shapes.values():
            inside = [_integers("Indexes", list(offsets)), _doubles("Vertices", list(offsets.values()))]
            self.add("Geometry", name, "Shape", inside, channel)
        return channel

    def take(self, name, *curves, start=0, end=1, stepped=False):
        """A curve is an object, its property, an axis or "", and its values by seconds."""
        span = {"LocalStart": Long(start * _SECOND), "LocalStop": Long(end * _SECOND)}
        layer = self.add("AnimationLayer", "base", to=self.add("AnimationStack", name, **span))
        for owner, slot, axis, keys in curves:
            channel = f"d|{axis or slot}"
            value = self.add("AnimationCurveNode", slot, to=layer, **{channel: 0.0})
            self.connect(value, owner, slot)
            inside = [
                record("KeyTime", np.array([each * _SECOND for each in keys], "<i8")),
                record("KeyValueFloat", np.array(list(keys.values()), "<f4")),
                _integers("KeyAttrFlags", [_STEP_KEYS if stepped else _LINEAR_KEYS]),
                record("KeyAttrDataFloat", np.zeros(4, "<f4")),
                _integers("KeyAttrRefCount", [len(keys)]),
            ]
            self.add("AnimationCurve", "", inside=inside, to=value, slot=channel)

    def text(self):
        return ("; FBX 7.4.0 project file\n" + "".join(map(_as_text, self._records()))).encode()

    def binary(self):
        data = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
        for each in self._records():
            data += _as_binary(each, len(data))
        return data + bytes(13)

    def _records(self):
        return [
            record(
                "FBXHeaderExtension", inside=[record("FBXVersion", 7400), record("Creator", self.creator)]
            ),
            record("GlobalSettings", inside=[_properties(self.settings)]),
            record("Objects", inside=self._objects),
            record("Connections", inside=self._connections),
        ]


def _as_text(item):
    def word(value):
        if isinstance(value, np.ndarray):
            return f"*{len(value)} {{\na: {','.join(map(str, value.tolist()))}\n}}"
        if isinstance(value, bytes):
            return f', "{base64.b64encode(value).decode()}"'
        if isinstance(value, tuple):
            return f'"{value[0]}::{value[1]}"'
        return f'"{value}"' if isinstance(value, str) else str(value)

    name, values, inside = item
    body = f" {{\n{''.join(map(_as_text, inside))}}}" if inside or not values else ""
    return f"{name}: {', '.join(map(word, values))}{body}\n"


def _as_binary(item, at):
    def field(value):
        if isinstance(value, np.ndarray):
            packed = zlib.compress(value.tobytes())
            letter = {"f8": b"d", "f4": b"f", "i4": b"i", "i8": b"l"}[value.dtype.str[1:]]
            return letter + struct.pack("<III", len(value), 1, len(packed)) + packed
        if isinstance(value, int | float):
            letter, form = {Long: (b"L", "<q"), int: (b"I", "<i"), float: (b"D", "<d")}[type(value)]
            return letter + struct.pack(form, value)
        value = f"{value[1]}\0\1{value[0]}" if isinstance(value, tuple) else value
        letter, data = (b"R", value) if isinstance(value, bytes) else (b"S", value.encode())
        return letter + struct.pack("<I", len(data)) + data

    name, values, inside = item
    fields = b"".join(map(field, values))
    body = name.encode() + fields
    for each in inside:
        body += _as_binary(each, at + 13 + len(body))
    body += bytes(13 * bool(inside))
    return struct.pack("<IIIB", at + 13 + len(body), len(values), len(fields), len(name)) + body


def square_fbx(**scene):
    """The scene, the node of its one square, and the square."""
    fbx = TinyFbx(**scene)
    node = fbx.node("Square", subtype="Mesh")
    return fbx, node, fbx.mesh(node, uv_sets={"map1": np.array(SQUARE)[:, :2] / 100})


def waving_fbx(take="Wave"):
    """A square whose top edge follows the bone Tip, which turns a quarter about Z in a second."""
    fbx, node, square = square_fbx()
    root = fbx.bone("rig:Root")
    tip = fbx.bone("rig:Tip", root, (0, 50, 0))
    fbx.skin(square, {root: ((0, 0, 0), {0: 1, 1: 1}), tip: ((0, 50, 0), {2: 1, 3: 1})})
    fbx.material("Cloth", node, DiffuseColor=(1, 0.5, 0))
    fbx.take(take, (tip, "Lcl Rotation", "Z", {0: 0, 1: 90}))
    return fbx, node, square
