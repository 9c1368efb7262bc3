"""The node tree of a draft, which may grow."""

import copy
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.transforms import compose, stored_matrix
from asset_studio.repair.gltf.channels import drop_channels
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.references import INSTANCING, Json, drop_extension

MOVES = ("translation", "rotation", "scale")


class Tree:
    """Answers for a draft's parents and transforms, and adds nodes to it."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.nodes = draft.all("nodes")
        self.roots = [node.index for node in draft.model.scene.children]
        self.parents = {
            child: parent for parent, node in enumerate(self.nodes) for child in node.get("children") or ()
        }
        # Some scenes list a child of a node outside them. It is drawn as a root, so make it one.
        for root in self.parents.keys() & self.roots:
            outsider = self.nodes[self.parents.pop(root)]
            outsider["children"].remove(root)
            if not outsider["children"]:
                del outsider["children"]
        targets = (each.get("target") or {} for clip in draft.clips() for each in clip["channels"])
        self.moving: set[int] = {
            each["node"] for each in targets if each.get("path") in MOVES and each.get("node") is not None
        }
        """The nodes that a clip keys."""
        self._mesh_users = Counter(node.get("mesh") for node in self.nodes)

    def name(self, node: int) -> str:
        return str(self.nodes[node].get("name") or f"node {node}")

    def upwards(self, node: int) -> Iterator[int]:
        """The node, then its ancestors."""
        yield node
        while node in self.parents:
            node = self.parents[node]
            yield node

    def depth(self, node: int) -> int:
        return sum(1 for _ in self.upwards(node)) - 1

    def with_ancestors(self, nodes: set[int]) -> set[int]:
        found: set[int] = set()
        for start in nodes:
            for node in self.upwards(start):
                if node in found:
                    break
                found.add(node)
        return found

    def local(self, node: int, invertible: bool = False) -> Floats:
        """With `invertible`, a scale of 0, which hides a part until a clip shows it, counts as 1."""
        entry = self.nodes[node]
        if entry.get("matrix"):
            return stored_matrix(entry["matrix"])
        scale = np.array(entry.get("scale") or (1, 1, 1), float)
        if invertible:
            scale[np.abs(scale) < 1e-12] = 1
        translation = np.array(entry.get("translation") or (0, 0, 0), float)
        return compose(translation, np.array(entry.get("rotation") or (0, 0, 0, 1), float), scale)

    def relative(self, node: int, above: int | None = None, invertible: bool = False) -> Floats:
        """From a node's space to that of an ancestor, or to the world's, at rest."""
        matrix: Floats = np.eye(4)
        for each in self.upwards(node):
            if each == above:
                break
            matrix = self.local(each, invertible) @ matrix
        return matrix

    def add_child(self, parent: int, entry: Json) -> int:
        node = self._draft.append("nodes", entry)
        self.nodes[parent]["children"] = [*(self.nodes[parent].get("children") or ()), node]
        self.parents[node] = parent
        return node

    def wrap_scene(self, entry: Json) -> int:
        """Puts a new node above all of the scene's roots."""
        wrapped = self.roots
        node = self._draft.append("nodes", entry | {"children": wrapped})
        self.parents |= dict.fromkeys(wrapped, node)
        self.roots = [node]
        # A scene may list only roots, so another that shares one of these gets the new node too.
        for scene in self._draft.all("scenes"):
            if scene.get("nodes"):
                scene["nodes"] = list(dict.fromkeys([*self.upwards(each)][-1] for each in scene["nodes"]))
        return node

    def own_mesh(self, node: int) -> Json:
        """The node's mesh, copied first if another node uses it too."""
        entry = self.nodes[node]
        if self._mesh_users[entry["mesh"]] > 1:
            self._mesh_users[entry["mesh"]] -= 1
            entry["mesh"] = self._draft.append(
                "meshes", copy.deepcopy(self._draft.all("meshes")[entry["mesh"]])
            )
        return self._draft.all("meshes")[entry["mesh"]]


def strip_mesh(node: Json) -> None:
    for key in ("mesh", "skin", "weights"):
        node.pop(key, None)
    drop_extension(node, INSTANCING)


def detach_meshes(draft: Draft, nodes: set[int]) -> None:
    """Leaves these nodes in the tree, with no mesh and nothing that only a mesh gives a meaning."""
    for index in nodes:
        strip_mesh(draft.json["nodes"][index])
    if nodes:
        drop_channels(
            draft, lambda target: target.get("node") in nodes and target["path"] == "weights", min(nodes)
        )


def remove_primitives(draft: Draft, entries: Iterable[Json]) -> None:
    """Takes these out of the meshes that are drawn. A mesh that has none left leaves its nodes."""
    gone, emptied = set(map(id, entries)), set()
    for index in draft.drawn_meshes() if gone else ():
        mesh = draft.json["meshes"][index]
        mesh["primitives"] = [entry for entry in mesh.get("primitives") or () if id(entry) not in gone]
        if not mesh["primitives"]:
            emptied.add(index)
    detach_meshes(draft, {at for at, node in enumerate(draft.all("nodes")) if node.get("mesh") in emptied})
