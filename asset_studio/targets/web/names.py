"""The names that three.js gives a file's nodes, which are those that the game must use."""

import re
from collections import Counter

from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.model import SceneGraph
from asset_studio.core.gltf.schema import pick

_SPACE = re.compile(r"\s")
_RESERVED = re.compile(r"[\[\].:/]")


def engine_names(document: Document, shown: SceneGraph) -> tuple[dict[int, str], tuple[str, ...]]:
    """The names that differ from the file's, by node index; and every name in `shown`, parents first."""
    gltf, namer = document.gltf, _Namer(document)
    listed = []
    for index, scene in enumerate(gltf.scenes):
        name = namer.take(scene.name)
        listed += [name] * (index == (gltf.scene or 0))
        namer.walk(scene.nodes)
    namer.name_meshes()
    for node in shown.walk():
        listed += [namer.names.get(node.index, ""), *namer.added.get(node.index, ())]
    renamed = {index: name for index, name in namer.names.items() if name != gltf.nodes[index].name}
    return renamed, tuple(filter(None, listed))


class _Namer:
    """Gives out names as three.js does.

    Scenes, nodes, cameras and meshes share one pool, and draw on it in the order that they load.
    """

    def __init__(self, document: Document) -> None:
        self.names: dict[int, str] = {}
        self.added: dict[int, list[str]] = {}
        """By node index, the children that three.js makes of its mesh."""
        self._document = document
        self._uses: Counter[str] = Counter()
        self._walked: set[int] = set()
        self._skins: set[int] = set()
        self._cameras: set[int] = set()

    def take(self, name: str) -> str:
        if not name:
            return ""
        clean = _RESERVED.sub("", _SPACE.sub("_", name))
        earlier = self._uses[clean]
        self._uses[clean] += 1
        return f"{clean}_{earlier}" if earlier else clean

    def walk(self, roots: tuple[int, ...]) -> None:
        """Depth first; after a skinned node's children come its joints, without theirs."""
        gltf = self._document.gltf
        stack = [(index, True) for index in reversed(roots)]
        while stack:
            index, descend = stack.pop()
            node = pick(gltf.nodes, index, "node")
            if index not in self.names:
                self._name_node(index)
            if descend and index not in self._walked:
                self._walked.add(index)
                if node.skin is not None and node.skin not in self._skins:
                    self._skins.add(node.skin)
                    stack += [
                        (joint, False) for joint in reversed(pick(gltf.skins, node.skin, "skin").joints)
                    ]
                stack += [(child, True) for child in reversed(node.children)]

    def name_meshes(self) -> None:
        """Meshes arrive last, so they never take a node's name. An unnamed node becomes its mesh."""
        gltf = self._document.gltf
        joints = {joint for skin in gltf.skins for joint in skin.joints}
        users: dict[int, list[int]] = {}
        for index in self.names:
            if (mesh := gltf.nodes[index].mesh) is not None:
                users.setdefault(mesh, []).append(index)
        for mesh, nodes in users.items():
            stored = gltf.meshes[mesh]
            parts = [self.take(stored.name or f"mesh_{mesh}") for _ in stored.primitives]
            name = parts[0] if len(parts) == 1 else ""
            for copy, index in enumerate(nodes):
                own = f"{name}_instance_{copy}" if len(nodes) > 1 else name
                is_child = index in joints or gltf.nodes[index].camera is not None
                self.added[index] = [own] * is_child + (parts if len(parts) > 1 else [])
                if not gltf.nodes[index].name and not is_child:
                    self.names[index] = own

    def _name_node(self, index: int) -> None:
        node = self._document.gltf.nodes[index]
        self.names[index] = self.take(node.name)
        if node.camera is not None and node.camera not in self._cameras:
            self._cameras.add(node.camera)
            name = self.take(self._camera_name(node.camera))
            if not node.name and node.mesh is None:
                self.names[index] = name

    def _camera_name(self, index: int) -> str:
        """Raises if there is no such camera, as three.js does."""
        cameras = self._document.json.get("cameras")
        camera = pick(cameras if isinstance(cameras, list) else [], index, "camera")
        name = camera.get("name") if isinstance(camera, dict) else None
        return name if isinstance(name, str) else ""
