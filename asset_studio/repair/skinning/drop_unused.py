"""Takes joints that move no vertex out of the skin, but only as many as the limit needs."""

import re

from asset_studio.core.text import listing, plural
from asset_studio.repair.skinning.keep_joints import kept_joints
from asset_studio.repair.skinning.rig import Rig
from asset_studio.repair.work import Done, Work

_LIKE_A_SOCKET = re.compile("slot|socket|attach|weapon|prop|hold|grip|mount", re.IGNORECASE)


def drop_unused_joints(work: Work) -> Done | None:
    rig = Rig.read(work.draft)
    if not (weighted := rig.weighted()):
        return None
    needed = weighted | kept_joints(work, rig)
    # The engine folds a node that is not keyed into the joints below it, so only keyed ones are needed.
    unused = rig.binds.keys() - needed - rig.moving_ancestors(needed)
    dropped = _leaves_first(rig, unused, len(rig.binds) - work.target.traits.most_joints)
    if not dropped:
        return None
    rig.remove_joints(dropped)
    losses = rig.write()
    names = listing(map(rig.tree.name, sorted(dropped)))
    message = f"Dropped {plural(len(dropped), 'unused joint')}, which leaves {len(rig.binds)}."
    return Done(message, (f"the joints {names}, which moved no vertex", *losses))


def _leaves_first(rig: Rig, unused: set[int], count: int) -> set[int]:
    """The deepest go first, such as fingertips, and last whatever carries a name like a socket's."""
    tree = rig.tree
    sockets = tree.with_ancestors({joint for joint in unused if _LIKE_A_SOCKET.search(tree.name(joint))})
    inner = tree.with_ancestors(rig.binds.keys() - unused)
    order = sorted(unused, key=lambda joint: (joint in sockets, joint in inner, -tree.depth(joint), -joint))
    return set(order[: max(count, 0)])
