"""Several skins to one."""

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.text import plural
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.skinning.bind_pose import stand_up
from asset_studio.repair.skinning.rig import Rig
from asset_studio.repair.work import Done, Work


def merge_skins(work: Work) -> Done | None:
    draft = work.draft
    count = len(draft.all("skins"))
    if count < 2:
        return None
    rig = merged_rig(draft)
    if rig is None:
        del draft.json["skins"]
        for node in draft.all("nodes"):
            node.pop("skin", None)
        return Done(f"Removed {count} skins that the scene does not use.")
    stand_up(rig)
    rig.add_joints(rig.moving_ancestors(rig.weighted()))
    losses = rig.write()
    return Done(f"Merged {count} skins into one of {plural(len(rig.binds), 'joint')}.", losses)


def merged_rig(draft: Draft) -> Rig | None:
    """All the skins that the scene uses as one, not written yet."""
    rigs = Rig.read_all(draft)
    for other in rigs[1:]:
        _absorb(rigs[0], other)
    return rigs[0] if rigs else None


def _absorb(rig: Rig, other: Rig) -> None:
    ours, theirs = rig.weighted(), other.weighted()
    shared = sorted(theirs & rig.binds.keys())
    # Two skins of one armature mostly differ by one matrix, which the vertices can take instead.
    shift = np.linalg.inv(rig.binds[shared[0]]) @ other.binds[shared[0]] if shared else None
    if shift is not None and all(_alike(rig.binds[joint] @ shift, other.binds[joint]) for joint in shared):
        other.transform(shift)
    else:
        stand_up(rig)
        stand_up(other)
    stand_ins = {}
    for joint, bind in other.binds.items():
        if joint not in rig.binds or (joint in theirs and joint not in ours):
            rig.binds[joint] = bind
        elif joint in theirs and not _alike(rig.binds[joint], bind):
            # A joint has one bind matrix, so a child that never leaves it takes the other.
            stand_ins[joint] = rig.tree.add_child(joint, {"name": f"{rig.tree.name(joint)} bind"})
            rig.binds[stand_ins[joint]] = bind
    other.renumber(stand_ins)
    rig.members += other.members
    if "extras" in other.entry:
        rig.entry.setdefault("extras", other.entry["extras"])


def _alike(first: Floats, second: Floats) -> bool:
    return all(
        np.abs(first[:3, columns] - second[:3, columns]).max() <= 1e-4 * np.abs(first[:3, scale]).max()
        for columns, scale in ((slice(0, 3), slice(0, 3)), (slice(3, 4), slice(0, 4)))
    )
