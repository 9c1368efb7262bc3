"""The names that three.js gives a file's nodes, which are those that the game must use."""

import re
from collections import Counter
from collections.abc import Iterator

from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.schema import pick

_SPACE = re.compile(r"\s")
_RESERVED = re.compile(r"[\[\].:/]")


class _Pool:
    """Scenes, nodes, cameras and meshes share it. A repeated name gets `_1`, `_2`."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def take(self, name: str) -> str:
        clean = _RESERVED.sub("", _SPACE.sub("_", name))
        earlier = self._uses[clean]
        self._uses[clean] += 1
        return f"{clean}_{earlier}" if earlier else clean


def engine_names(document: Document) -> dict[int, str]:
    """By node index, where the name differs from the file's. The document must have built as a model."""
    gltf, pool = document.gltf, _Pool()
    names: dict[int, str] = {}
    cameras: set[int] = set()
    for scene in gltf.scenes:
        if scene.name:
            pool.take(scene.name)
        for index in _loading_order(document, scene.nodes):
            if index not in names:
                node = gltf.nodes[index]
                names[index] = pool.take(node.name) if node.name else ""
                if node.camera is not None and node.camera not in cameras:
                    cameras.add(node.camera)
                    camera = _camera_name(document, node.camera)
                    taken = pool.take(camera) if camera else ""
                    if not node.name and node.mesh is None:
                        names[index] = taken
    # Meshes arrive later, so they never take a name from a node. An unnamed node becomes its mesh.
    joints = {joint for skin in gltf.skins for joint in skin.joints}
    users: dict[int, list[int]] = {}
    for index in names:
        if (mesh := gltf.nodes[index].mesh) is not None:
            users.setdefault(mesh, []).append(index)
    for mesh, nodes in users.items():
        stored = gltf.meshes[mesh]
        parts = [pool.take(stored.name or f"mesh_{mesh}") for _ in stored.primitives]
        for copy, index in enumerate(nodes):
            if not gltf.nodes[index].name and index not in joints and gltf.nodes[index].camera is None:
                names[index] = (parts[0] if len(parts) == 1 else "") + (
                    f"_instance_{copy}" if len(nodes) > 1 else ""
                )
    return {index: name for index, name in names.items() if name != gltf.nodes[index].name}


def _camera_name(document: Document, index: int) -> str:
    """Raises if there is no such camera, as three.js does."""
    cameras = document.json.get("cameras")
    camera = pick(cameras if isinstance(cameras, list) else [], index, "camera")
    name = camera.get("name") if isinstance(camera, dict) else None
    return name if isinstance(name, str) else ""


def _loading_order(document: Document, roots: tuple[int, ...]) -> Iterator[int]:
    """Depth first; after a skinned node's children come its joints, without theirs."""
    gltf = document.gltf
    skins: set[int] = set()
    stack = [(index, True) for index in reversed(roots)]
    while stack:
        index, descend = stack.pop()
        if index >= len(gltf.nodes):
            continue
        yield index
        node = gltf.nodes[index]
        if descend:
            if node.skin is not None and node.skin < len(gltf.skins) and node.skin not in skins:
                skins.add(node.skin)
                stack += [(joint, False) for joint in reversed(gltf.skins[node.skin].joints)]
            stack += [(child, True) for child in reversed(node.children)]
