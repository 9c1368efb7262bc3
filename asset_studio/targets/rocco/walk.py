"""The engine's walk of the scene: depth first, a node's parts before its children."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.transforms import compose
from asset_studio.core.limits import MAX_NODES, MAX_PARTS, require_at_most
from asset_studio.core.text import listing
from asset_studio.targets.rocco import schema
from asset_studio.targets.rocco.glb import Glb, Refusal
from asset_studio.targets.rocco.parts import LoadedPart, read_part, require_room
from asset_studio.targets.rocco.words import Reason

_ONLY_CLIPS = "It holds only clips, and the engine plays a clip only on a mesh of the same file"


class Placed(NamedTuple):
    """A part, and where its node puts it."""

    part: LoadedPart
    world: Floats
    """4x4; the identity in a skinned mesh, whose nodes' own transforms are ignored."""
    node: int


class Walk:
    """Gathers a scene's parts in the engine's order.

    Raises `Refusal` as the engine would. A node that is reached twice is visited, and counted, twice.
    """

    def __init__(self, glb: Glb) -> None:
        self.vertices = 0
        self.skinned = False
        self.mesh_nodes: list[int] = []
        self._glb = glb
        self._visits: list[tuple[int, int]] = []  # a node, and the visit that it is under or -1
        self._found: list[tuple[LoadedPart, int]] = []  # and its visit
        self._parts: dict[tuple[int, int], LoadedPart] = {}
        self._walk()
        if not self.vertices:
            is_clips = glb.gltf.animations and not glb.gltf.meshes
            raise Refusal(Reason.NO_MESH, _ONLY_CLIPS if is_clips else "")

    def placed(self) -> list[Placed]:
        identity = np.identity(4, np.float32)
        if self.skinned:
            return [Placed(part, identity, self._visits[visit][0]) for part, visit in self._found]
        local = local_matrices(self._glb.gltf.nodes)
        worlds: list[Floats] = []
        for node, above in self._visits[: self._found[-1][1] + 1]:
            worlds.append(local[node] if above < 0 else worlds[above] @ local[node])
        return [Placed(part, worlds[visit], self._visits[visit][0]) for part, visit in self._found]

    def _walk(self) -> None:
        nodes = self._glb.gltf.nodes
        require_at_most(len(nodes), MAX_NODES, "nodes", "")
        # One iterator a level, so that the stack never holds more than the depth.
        stack = [(iter(_roots(self._glb.gltf)), -1)]
        while stack:
            siblings, above = stack[-1]
            index = next(siblings, None)
            if index is None:
                stack.pop()
                continue
            if not 0 <= index < len(nodes):
                raise Refusal(Reason.BAD_NODE, f"There is no node {index}")
            if len(stack) > len(nodes) or len(self._visits) >= MAX_NODES:
                self._give_up([*(self._visits[visit][0] for _, visit in stack[1:]), index])
            self._visits.append((index, above))
            if (mesh := nodes[index].mesh) is not None:
                self._add_mesh(index, mesh)
            stack.append((iter(nodes[index].children), len(self._visits) - 1))

    def _give_up(self, path: list[int]) -> None:
        seen: set[int] = set()
        for index in path:
            if index in seen:
                raise Refusal(Reason.BAD_NODE, f'"{self._glb.node_label(index)}" is its own ancestor')
            seen.add(index)
        require_at_most(len(self._visits) + 1, MAX_NODES, "or more node visits", "")

    def _add_mesh(self, index: int, mesh: int) -> None:
        glb = self._glb
        label, skin = glb.node_label(index), glb.gltf.nodes[index].skin
        if not 0 <= mesh < len(glb.gltf.meshes):
            raise Refusal(Reason.BAD_NODE, f'"{label}" names mesh {mesh}, which does not exist')
        if skin is not None and not 0 <= skin < len(glb.gltf.skins):
            raise Refusal(Reason.BAD_SKIN, f'"{label}" names skin {skin}, which does not exist')
        if self.mesh_nodes and self.skinned != (skin is not None):
            rigid = (
                at for at, node in enumerate(glb.gltf.nodes) if node.mesh is not None and node.skin is None
            )
            raise Refusal(Reason.MIXED_SKINNING, f"There is no skin on {listing(map(glb.node_label, rigid))}")
        self.skinned = skin is not None
        self.mesh_nodes.append(index)
        for number, primitive in enumerate(glb.gltf.meshes[mesh].primitives):
            part = self._parts.get((mesh, number))
            if part is None:
                part = self._parts[mesh, number] = read_part(
                    glb, primitive, label, self.skinned, self.vertices
                )
            self.vertices += part.vertices
            require_room(self.vertices, label)
            self._found.append((part, len(self._visits) - 1))
        require_at_most(len(self._found), MAX_PARTS, "or more parts", "")


def _roots(gltf: schema.Gltf) -> Sequence[int]:
    scene = gltf.scene or 0
    if 0 <= scene < len(gltf.scenes):
        return gltf.scenes[scene].nodes
    children = {child for node in gltf.nodes for child in node.children}
    return [index for index in range(len(gltf.nodes)) if index not in children]


def local_matrices(nodes: Sequence[schema.Node]) -> Floats:
    """(nodes, 4, 4) float32. The engine does not normalise a rotation, so one that is not a unit distorts."""
    values = np.array([(*node.translation, *node.rotation, *node.scale) for node in nodes]).reshape(-1, 10)
    matrices = compose(values[:, :3], values[:, 3:7], values[:, 7:]).astype(np.float32)
    for index, node in enumerate(nodes):
        if node.matrix is not None:
            matrices[index] = np.array(node.matrix, np.float32).reshape(4, 4).T
    return matrices
