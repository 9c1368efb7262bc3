"""Takes out the empty nodes that an exporter nests a whole scene in."""

from collections.abc import Iterator

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.transforms import compose, decompose
from asset_studio.core.text import plural
from asset_studio.repair.geometry.part_outline import node_numbers
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.references import pinned_numbers, pointer_of
from asset_studio.repair.gltf.removal import remove_nodes
from asset_studio.repair.gltf.tree import MOVES, Tree
from asset_studio.repair.work import Done, Work, the_named

_PLAIN_KEYS = {"name", "children", "matrix", *MOVES}
_CLOSE = 1e-6


def flatten_wrappers(work: Work) -> Done | None:
    draft = work.draft
    numbers, tree = node_numbers(draft.model), Tree(draft)
    keyed = tree.moving | _pointed_at(draft)
    joints = {joint for skin in draft.all("skins") for joint in skin["joints"]}
    above_joints, last_pinned = tree.with_ancestors(joints), max(pinned_numbers(draft.json), default=-1)
    gone = []
    for node in _wrappers(tree):
        children = tree.nodes[node]["children"]
        # glTF wants one root above a skin's joints.
        holds_rig = node in joints or (node in above_joints and (len(children) > 1 or children[0] in joints))
        is_plain = _PLAIN_KEYS.issuperset(tree.nodes[node]) and node not in keyed and node > last_pinned
        if is_plain and not holds_rig and _hand_down(tree, node, keyed):
            gone.append(node)
    if not gone:
        return None
    losses = the_named("wrapper", map(tree.name, gone))
    remove_nodes(draft, set(gone), set(), numbers)
    return Done(f"Took out {plural(len(gone), 'wrapper node')}.", losses, deliberate=True)


def _wrappers(tree: Tree) -> Iterator[int]:
    """The nodes that have all of the scene's others above or under them, from the top."""
    level = tree.roots
    while len(level) == 1 and (children := tree.nodes[level[0]].get("children")):
        yield level[0]
        level = children


def _pointed_at(draft: Draft) -> set[int]:
    pointers = (pointer_of(each["target"]) for clip in draft.clips() for each in clip["channels"])
    moved = {pointer.rpartition("/")[0] for pointer in pointers}
    return {node for node in range(len(draft.all("nodes"))) if f"/nodes/{node}" in moved}


def _hand_down(tree: Tree, node: int, keyed: set[int]) -> bool:
    """Gives the node's transform to its children, if each can hold it."""
    own = tree.local(node)
    if np.allclose(own, np.eye(4), rtol=0, atol=_CLOSE):
        return True
    wanted = {child: own @ tree.local(child) for child in tree.nodes[node]["children"]}
    if any(each in keyed or "skin" in tree.nodes[each] or _shears(wanted[each]) for each in wanted):
        return False
    for child, matrix in wanted.items():
        tree.nodes[child].pop("matrix", None)
        tree.nodes[child].update(zip(MOVES, (each.tolist() for each in decompose(matrix)), strict=True))
    return True


def _shears(matrix: Floats) -> bool:
    tolerance = 10 * _CLOSE * np.abs(matrix[:3, :3]).max()
    return not np.allclose(compose(*decompose(matrix)), matrix, rtol=0, atol=tolerance)
