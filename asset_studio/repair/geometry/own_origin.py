"""Stands a part that is taken out of a scene at its own origin."""

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.pose import pose_at
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.references import Json
from asset_studio.repair.gltf.tree import MOVES, Tree

_NEAR = 0.25
"""An origin farther from its part than this share of the part's size is the scene's, and not its own."""


def stand_at_origin(
    draft: Draft, tree: Tree, tops: set[int], parts: set[int], joints: set[int]
) -> tuple[set[int], set[int], bool]:
    """Returns the nodes above it that must go, those that clips must no longer move, and whether it moved.

    `tops` are the nodes that were named, and `joints` those of the skins that stay. A part keeps the turn
    and the size that the scene gave it. A prop on a joint is turned as it was towards that joint.
    """
    above = _shared_ancestors(tree, {each for each in tops | joints if _is_top(tree, each, tops | joints)})
    pivot = above[0] if above else None
    drawn = [each for each in draft.model.parts if each[0].index in parts]
    socket = None if joints else next((each for each in above[1:] if each in draft.model.joints), None)
    frame: Floats = np.eye(4)
    gone: set[int] = set()
    if socket is not None:
        world = tree.relative(socket, invertible=True)
        size = float(np.cbrt(abs(np.linalg.det(world))))
        frame = np.diag([size, size, size, 1]) @ np.linalg.inv(world)
        gone = set(tree.upwards(socket))
        for each in gone:
            for key in ("matrix", *MOVES):
                tree.nodes[each].pop(key, None)
        if abs(size - 1) > 1e-4:
            gone.remove(socket)
            tree.nodes[socket]["scale"] = [size] * 3
    pose = pose_at(draft.model)
    origin = (frame @ (np.eye(4) if pivot is None else pose.world[pivot]))[:3, 3]
    if joints and pivot in joints:  # the hips are not where a figure stands
        origin = pose.world[above[1], :3, 3] if above[1:] else np.zeros(3)
    blocks = [each @ frame[:3, :3].T + frame[:3, 3] for part in drawn for each in pose.blocks(*part)]
    if corners := [side(each, axis=0) for each in blocks if len(each) for side in (np.min, np.max)]:
        low, high = np.min(corners, axis=0), np.max(corners, axis=0)
        size = float(np.linalg.norm(high - low))
        if not joints and np.linalg.norm(origin - origin.clip(low, high)) > _NEAR * size:
            origin = np.array([(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2])
    stilled = set(above[1:])
    if is_off := bool(np.abs(origin).max() > 1e-6):
        staying = tree.with_ancestors(tops | joints) - gone
        roots = [each for each in staying if tree.parents.get(each) not in staying]
        if (tree.moving - stilled).isdisjoint(roots):
            for root in roots:
                _shift(tree.nodes[root], -origin)
        else:
            tree.wrap_scene({"name": "Origin", "translation": (-origin).tolist()})
    return gone, stilled, is_off or socket is not None


def _is_top(tree: Tree, node: int, among: set[int]) -> bool:
    return tree.parents.get(node) not in among


def _shared_ancestors(tree: Tree, nodes: set[int]) -> list[int]:
    """From the lowest up. A single node is the first of its own."""
    shared = list(tree.upwards(min(nodes)))
    for node in nodes:
        chain = set(tree.upwards(node))
        shared = [each for each in shared if each in chain]
    return shared


def _shift(node: Json, by: Floats) -> None:
    if node.get("matrix"):
        node["matrix"][12:15] = (node["matrix"][12:15] + by).tolist()
    else:
        node["translation"] = (node.get("translation", 0) + by).tolist()
