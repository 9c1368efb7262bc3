"""A hero with no clips, and files with clips for its rig."""

from tests.support.striders import strider


def bare_hero():
    gltf = strider()
    del gltf.json["animations"]
    return gltf.glb()


def clip_file(*names, rise=1.0, seconds=1.0):
    """It has no mesh. Each clip lifts the joint Left by `rise` metres."""
    gltf = strider()
    gltf.json["animations"] = []
    left = next(at for at, node in enumerate(gltf.json["nodes"]) if node.get("name") == "Left")
    x, y, z = gltf.json["nodes"][left]["translation"]
    for name in names:
        gltf.clip(name, (left, "translation", [0, seconds], [[x, y, z], [x, y, z - 100 * rise]]))
    gltf.json["nodes"] = [
        {key: value for key, value in node.items() if key not in ("mesh", "skin")}
        for node in gltf.json["nodes"]
    ]
    del gltf.json["meshes"]
    return gltf
