"""Weights each rigid part wholly to the joint that carries it."""

import numpy as np

from asset_studio.core.text import listing, plural
from asset_studio.repair.gltf.part import DraftPart
from asset_studio.repair.skinning.bind_pose import stand_up
from asset_studio.repair.skinning.rig import Member, Rig
from asset_studio.repair.work import Done, Work


def bind_rigid(work: Work) -> Done | None:
    rig = Rig.read(work.draft)
    if not rig.binds:
        return None
    stand_up(rig)
    if not (nodes := bind_rigid_parts(rig)):
        return None
    names = listing(map(rig.tree.name, nodes))
    return Done(f"Bound {plural(len(nodes), 'rigid node')} to the skin: {names}.", rig.write())


def bind_rigid_parts(rig: Rig) -> list[int]:
    """Returns the nodes that had any. Meshes stay on their nodes, so their order and names are kept."""
    draft, tree = rig.draft, rig.tree
    bound = {(member.node, member.primitive) for member in rig.members}
    rigid = [
        (node, index, DraftPart.read(draft, mesh, index))
        for node in draft.mesh_nodes()
        for mesh, index, entry in draft.primitives([tree.nodes[node]["mesh"]])
        if (node, index) not in bound and "POSITION" in entry["attributes"]
    ]
    nodes = list(dict.fromkeys(node for node, _, _ in rigid))
    rig.add_joints(rig.moving_ancestors(rig.weighted() | set(nodes)))
    for node, index, part in rigid:
        joint = _carrier(rig, node)
        part.transform(np.linalg.inv(rig.binds[joint]) @ tree.relative(node, joint))
        weights = np.tile((1.0, 0.0, 0.0, 0.0), (part.count, 1))
        rig.members.append(Member(node, index, part, np.full((part.count, 4), joint), weights))
    return nodes


def _carrier(rig: Rig, node: int) -> int:
    joint = node if node in rig.binds else rig.joint_above(node)
    if joint is None:
        # All that never moves shares this one joint. A matrix may shear, which a joint cannot.
        first, *others = rig.tree.roots
        joint = rig.tree.wrap_scene({"name": "Rig"}) if others or "matrix" in rig.tree.nodes[first] else first
        rig.add_joint(joint)
    return joint
