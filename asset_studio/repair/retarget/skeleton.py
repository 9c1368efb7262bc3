"""A model's nodes as arrays, and where they are at rest, when bound, and through a clip."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from asset_studio.core.arrays import Floats, Ints
from asset_studio.core.caching import cached_property
from asset_studio.core.gltf.clip import Channel
from asset_studio.core.gltf.model import Model, Node
from asset_studio.core.gltf.pose import Pose
from asset_studio.repair.retarget.keys import sample_into
from asset_studio.repair.retarget.rotations import from_quaternions, length, turned, unit

WORLD = 0
"""The place of what is above a skeleton's top nodes."""


class Posture(NamedTuple):
    """Where each node is: `turns` (nodes, ..., 3, 3), which have no scale, and `places` (nodes, ..., 3)."""

    turns: Floats
    places: Floats


class Skeleton:
    """The nodes of a model's scene, parents first, for posing at many times at once.

    A joint with vertices and no child is given a tip beyond their middle, which is no node of the model.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        nodes = [Node(-1), *model.scene.walk()]
        self.place_of = {node.index: at for at, node in enumerate(nodes)}
        above = {child.index: at for at, node in enumerate(nodes) for child in node.children}
        self.parents = [above.get(node.index, WORLD) for node in nodes]
        self._world = np.concatenate([[np.eye(4)], Pose(model).world[[node.index for node in nodes[1:]]]])
        self.skinned = bool(model.joints)
        self.joints = self._joints(nodes)
        """Those of the skins, or where there is none, every node."""
        sizes = length(self._world[:, :3, :3].swapaxes(1, 2))
        self.vertices = self._vertices_by_node(sizes)
        """By node: the vertices that follow it most, along its own axes in the world's units."""
        for joint in self.joints:
            if joint in self.vertices and not nodes[joint].children and sizes[joint].all():
                tip = 2 * self.vertices[joint].mean(axis=0) / sizes[joint]
                nodes.append(Node(-1, translation=tuple(tip)))
                self.parents.append(joint)
        self.nodes = nodes
        self.sizes = np.vstack([np.where(sizes > 0, sizes, 1), np.ones((len(nodes) - len(sizes), 3))])
        """Each node's scale in the world, which is what its children's translations are measured in."""
        self.names = _distinct(nodes, self.joints)
        self.children: list[list[int]] = [[] for _ in nodes]
        for at, parent in enumerate(self.parents[1:], 1):
            self.children[parent].append(at)
        self.local = {
            path: np.array([getattr(node, path) for node in nodes], float)
            for path in ("translation", "rotation", "scale")
        }
        self.mirrors = np.where(self.local["scale"] < 0, -1.0, 1.0)
        self._levels = levels(self.parents)
        self.rest = Posture(*(each[:, 0] for each in self.placed(self.at_rest(1))))
        self.twins = self._twins()
        """Where each skin has its own copy of the joints: by a later copy, the first."""

    def ancestors(self, node: int) -> Iterator[int]:
        """Nearest first, without the world."""
        while (node := self.parents[node]) != WORLD:
            yield node

    def is_below(self, node: int, ancestor: int) -> bool:
        return ancestor in self.ancestors(node)

    def below(self, node: int) -> list[int]:
        found = list(self.children[node])
        for each in found:  # grows as it is walked
            found += self.children[each]
        return sorted(found)

    def between(self, top: int, bottom: int) -> list[int]:
        """From the top down, without either. It is empty if one is not below the other."""
        line = list(self.ancestors(bottom))
        return line[: line.index(top)][::-1] if top in line else []

    def fork(self, nodes: Iterable[int]) -> int:
        """The lowest node that has them all below it."""
        return max(set.intersection(*({WORLD, *self.ancestors(node)} for node in nodes)))

    def distance(self, first: int, second: int) -> float:
        return float(length(self.rest.places[first] - self.rest.places[second]))

    def at_rest(self, count: int) -> dict[str, Floats]:
        return {path: np.repeat(values[:, None], count, axis=1) for path, values in self.local.items()}

    def sampled(self, channels: Iterable[Channel], times: Floats) -> dict[str, Floats]:
        """By path: (nodes, times, width)."""
        local = self.at_rest(len(times))
        for channel in channels:
            if channel.path in local and channel.node in self.place_of:
                sample_into(local[channel.path][self.place_of[channel.node]], channel, times)
        return local

    def placed(self, local: dict[str, Floats]) -> Posture:
        """Every scale counts as it is at rest."""
        turns = from_quaternions(local["rotation"]) * self.mirrors[:, None, None]
        places = local["translation"] * self.sizes[self.parents][:, None]
        for nodes, parents in self._levels:
            above = turns[parents]
            places[nodes] = places[parents] + turned(above, places[nodes])
            turns[nodes] = above @ turns[nodes]
        return Posture(turns, places)

    @cached_property
    def bound(self) -> Posture | None:
        """The pose in which the skins were bound, stood where the model rests. Bare joints have none."""
        if not self.skinned:
            return self.rest if self.vertices else None
        rest = self._world
        known: dict[int, Floats] = {}
        for skin in sorted(self.model.skins, key=lambda skin: -len(skin.joints)):
            pairs = zip(skin.joints, skin.inverse_binds.astype(float), strict=True)
            binds = {
                self.place_of[joint]: np.linalg.inv(matrix)
                for joint, matrix in pairs
                if joint in self.place_of and abs(np.linalg.det(matrix)) > 1e-30
            }
            if binds:
                shared = min(binds.keys() & known.keys(), default=None)
                space = known[shared] @ np.linalg.inv(binds[shared]) if shared else self._bind_space(binds)
                known = {joint: space @ matrix for joint, matrix in binds.items()} | known
        turns, places = self.rest.turns.copy(), self.rest.places.copy()
        for at, parent in enumerate(self.parents):
            if at in known and np.linalg.det(rest[at]) * np.linalg.det(known[at]) > 0:
                left, _, right = np.linalg.svd(unit(known[at][:3, :3].T).T)
                turns[at], places[at] = left @ right, known[at][:3, 3]
            else:
                change = turns[parent] @ self.rest.turns[parent].T
                turns[at] = change @ turns[at]
                places[at] = places[parent] + change @ (self.rest.places[at] - self.rest.places[parent])
        return Posture(turns, places)

    def _bind_space(self, binds: dict[int, Floats]) -> Floats:
        """Exporters bind in the world, in the armature or in the mesh: this is the one that fits."""
        top = max(
            (each for each in binds if self.parents[each] not in binds), key=lambda j: len(self.below(j))
        )
        holders = (self.place_of[node.index] for node, _ in self.model.parts if node.skin)
        spaces = self._world[list(dict.fromkeys((WORLD, *self.ancestors(top), *holders)))]
        by_top = self._world[top] @ np.linalg.inv(binds[top])
        bound = np.array([each[:, 3] for each in binds.values()])

        def misfit(space: Floats) -> float:
            scale = np.linalg.det(space) / (np.linalg.det(by_top) or 1)
            gap = length(bound @ space.T - self._world[list(binds), :, 3]).mean()
            return float(gap) if 0.9 < scale < 1.1 else np.inf

        best: Floats = min(spaces, key=misfit)
        return best if np.isfinite(misfit(best)) else by_top

    def _joints(self, nodes: Sequence[Node]) -> list[int]:
        if not self.skinned:
            return list(range(1, len(nodes)))
        inside = {WORLD: False}
        for at, node in enumerate(nodes[1:], 1):
            inside[at] = node.index in self.model.joints or inside[self.parents[at]]
        # Some exporters leave a joint out of the skin if no vertex follows it.
        links = (at for at, node in enumerate(nodes) if inside[at] and node.children and not node.mesh)
        return sorted({*links, *(at for at, node in enumerate(nodes) if node.index in self.model.joints)})

    def _vertices_by_node(self, sizes: Floats) -> dict[int, Floats]:
        found: dict[int, list[Floats]] = {}
        for node, part in self.model.parts:
            if node.skin is None or part.joints is None or part.weights is None:
                found.setdefault(self.place_of[node.index], []).append(part.positions)
                continue
            owners = part.joints[np.arange(len(part.joints)), part.weights.argmax(axis=1)]
            for owner in np.flatnonzero(np.bincount(owners)):
                bind, at = node.skin.inverse_binds[owner], self.place_of.get(node.skin.joints[owner], WORLD)
                found.setdefault(at, []).append(
                    part.positions[owners == owner] @ bind[:3, :3].T + bind[:3, 3]
                )
        joined = {at: np.concatenate(parts) * sizes[at] for at, parts in found.items() if at != WORLD}
        kept = {at: points[np.isfinite(points).all(axis=1)] for at, points in joined.items()}
        return {at: points for at, points in kept.items() if len(points)}

    def _twins(self) -> dict[int, int]:
        first: dict[str, int] = {}
        twins, near = {}, 1e-3 * np.ptp(self.rest.places, axis=0).max()
        for joint in self.joints if self.skinned else ():
            original = first.setdefault(self.nodes[joint].name or str(joint), joint)
            if original != joint and self.distance(original, joint) <= near:
                twins[joint] = original
        return twins


def levels(parents: Sequence[int]) -> list[tuple[Ints, Ints]]:
    """Nodes and their parents, one depth at a time. A parent may come after its child in the list."""
    above = np.array(parents)
    found: list[tuple[Ints, Ints]] = []
    reached = np.arange(len(above)) == WORLD
    while len(nodes := np.flatnonzero(reached[above] & ~reached)):
        found.append((nodes, above[nodes]))
        reached[nodes] = True
    return found


def _distinct(nodes: Sequence[Node], joints: Sequence[int]) -> list[str]:
    """Joints have first call on a name that is used twice."""
    names, seen = [""] * len(nodes), Counter[str]()
    for at in dict.fromkeys((*joints, *range(1, len(nodes)))):
        name = nodes[at].name.strip() or f"node {nodes[at].index}"
        seen[name] += 1
        names[at] = name if seen[name] == 1 else f"{name} #{seen[name]}"
    return names
