"""GPU instances, hidden nodes and material variants, added to tiny glTF files."""

import numpy as np

from tests.support.gltf import TRIANGLE, Gltf, png, tri

INSTANCING, VARIANTS, VISIBILITY = "EXT_mesh_gpu_instancing", "KHR_materials_variants", "KHR_node_visibility"
HALF = float(np.sqrt(0.5))

THREE_COPIES = {
    "TRANSLATION": [[0, -5, 0], [3, 0, 0], [0, 4, 2]],
    "ROTATION": [[0, 0, 0, 1], [0, 0, HALF, HALF], [0, 0, 0, 1]],
    "SCALE": [[1, 1, 1], [2, 2, 2], [-1, 1, 1]],
}
THEIR_CORNERS = np.array(
    [
        [[10, -5, 0], [11, -5, 0], [10, -4, 0]],
        [[13, 0, 0], [13, 2, 0], [11, 0, 0]],
        [[10, 4, 2], [9, 4, 2], [10, 5, 2]],
    ]
)
"""Where three.js 0.188 puts the triangle of `three_copies`."""


def _extend(gltf, holder, name, value, required=False):
    holder.setdefault("extensions", {})[name] = value
    if name not in gltf.json.get("extensionsUsed", ()):
        gltf.extension(name, required)
    return gltf


def instance(gltf, node=0, required=False, **attributes):
    """Each attribute is given as values, or as an accessor's index."""
    accessors = {
        name: each if isinstance(each, int) else gltf.accessor(each) for name, each in attributes.items()
    }
    return _extend(gltf, gltf.json["nodes"][node], INSTANCING, {"attributes": accessors}, required)


def three_copies(required=False, gltf=None, **attributes):
    """One moved, one turned and scaled, and one mirrored, on node 0, which stands at x = 10."""
    gltf = gltf or tri()
    gltf.json["nodes"][0] |= {"name": "tree", "translation": [10, 0, 0]}
    return instance(gltf, 0, required, **THREE_COPIES | attributes)


def hide(gltf, node, required=False, visible=False):
    return _extend(gltf, gltf.json["nodes"][node], VISIBILITY, {"visible": visible}, required)


def with_collider(required=False, gltf=None, **part):
    """Adds a hidden "debug" node at (10, -3, 0). Its child "collider" has a mesh, and says it is visible."""
    gltf = gltf or tri()
    debug = gltf.node(name="debug", translation=[10, -3, 0])
    collider = gltf.node(debug, name="collider", mesh=gltf.mesh(gltf.primitive(**part)))
    return hide(hide(gltf, debug, required), collider, visible=True)


def add_variant(gltf, name, *pairs, required=False):
    """Each pair is a primitive's JSON, and the index of its material in this variant."""
    names = gltf.json.get("extensions", {}).get(VARIANTS, {}).get("variants", [])
    for part, material in pairs:
        mappings = part.get("extensions", {}).get(VARIANTS, {}).get("mappings", [])
        _extend(
            gltf,
            part,
            VARIANTS,
            {"mappings": [*mappings, {"material": material, "variants": [len(names)]}]},
            required,
        )
    return _extend(gltf, gltf.json, VARIANTS, {"variants": [*names, {"name": name}]})


def paint(gltf, name, color=(255, 255, 255), data=None, mime="image/png", info=None, **keys):
    """A matte material with a base colour map. Returns its index."""
    texture = {"index": gltf.texture(data or png(color), mime)} | (info or {})
    pbr = {"baseColorTexture": texture, "metallicFactor": 0}
    return gltf.add("materials", name=name, pbrMetallicRoughness=pbr, **keys)


def sofa(required=False):
    """Two red triangles, 2 m apart. "Navy" turns both blue, and "Lime" only the first green."""
    gltf = Gltf()
    red, blue, green = (
        paint(gltf, name, color)
        for name, color in (("red", (255, 0, 0)), ("blue", (0, 0, 255)), ("green", (0, 255, 0)))
    )
    parts = [gltf.primitive(TEXCOORD_0=np.float32(TRIANGLE)[:, :2], material=red) for _ in range(2)]
    for place, part in enumerate(parts):
        gltf.node(mesh=gltf.mesh(part), translation=[2 * place, 0, 0])
    add_variant(gltf, "Navy", (parts[0], blue), (parts[1], blue), required=required)
    return add_variant(gltf, "Lime", (parts[0], green))
