"""Takes joints that move no vertex out of the skin, but only as many as the limit needs."""

import re

from asset_studio.core.text import plural
from asset_studio.repair.skinning.keep_joints import kept_joints
from asset_studio.repair.skinning.rig import Rig
from asset_studio.repair.work import Done, Work, the_named

_LIKE_A_SOCKET = re.compile("slot|socket|attach|weapon|prop|hold|grip|mount", re.IGNORECASE)


def drop_unused_joints(work: Work) -> Done | None:
    rig = Rig.read(work.draft)
    had = len(rig.binds)
    losses = make_room(rig, unused_joints(work, rig), work.target.traits.most_joints)
    if not losses:
        return None
    message = f"Dropped {plural(had - len(rig.binds), 'unused joint')}, which leaves {len(rig.binds)}."
    return Done(message, losses + rig.write())


def unused_joints(work: Work, rig: Rig) -> set[int]:
    if not (weighted := rig.weighted()):
        return set()
    needed = weighted | kept_joints(work, rig)
    # The engine folds a node that is not keyed into the joints below it, so only keyed ones are needed.
    return rig.binds.keys() - needed - rig.moving_ancestors(needed)


def make_room(rig: Rig, unused: set[int], most: int) -> tuple[str, ...]:
    """Returns what was lost. The deepest go first, such as fingertips, and last those named like sockets."""
    tree = rig.tree
    sockets = tree.with_ancestors({joint for joint in unused if _LIKE_A_SOCKET.search(tree.name(joint))})
    inner = tree.with_ancestors(rig.binds.keys() - unused)
    order = sorted(unused, key=lambda joint: (joint in sockets, joint in inner, -tree.depth(joint), -joint))
    if not (dropped := order[: max(len(rig.binds) - most, 0)]):
        return ()
    rig.remove_joints(set(dropped))
    return the_named("joint", map(tree.name, sorted(dropped)), ", which moved no vertex")
