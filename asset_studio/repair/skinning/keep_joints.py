"""The joints that no repair may drop, since the game hangs something on them."""

from collections.abc import Iterable

from asset_studio.core.gltf.model import Model
from asset_studio.core.text import listing, plural
from asset_studio.repair import values
from asset_studio.repair.clips.patterns import no_match, picked
from asset_studio.repair.skinning.merge import merged_rig
from asset_studio.repair.skinning.rig import Rig
from asset_studio.repair.work import Done, Work


def keep_joints(work: Work) -> Done | None:
    """The other repairs heed this step. By itself it only makes a joint of an empty on a bone."""
    model = work.draft.model
    places = joint_places(model)
    names = list(places)
    work.problems += (no_match("joint", each, names) for each in work.value if not picked(each, names))
    wanted = _picked_nodes(work.value, places).difference(model.joints)
    rig = merged_rig(work.draft) if wanted else None
    if rig is None:
        return None
    rig.add_joints(wanted | rig.moving_ancestors(wanted))
    made = f"{plural(len(wanted), 'joint')} of {listing(map(rig.tree.name, sorted(wanted)))}"
    return Done(f"Made {made}, so that the engine can attach there.", rig.write())


def joint_places(model: Model) -> dict[str, list[int]]:
    """By name: the joints, and the empties under them."""
    joints, places = set(model.joints), dict[str, list[int]]()
    carried = set(joints)
    for node in model.scene.walk():
        if node.index in carried:
            carried.update(child.index for child in node.children)
            if node.name and (node.index in joints or not node.mesh):
                places.setdefault(node.name, []).append(node.index)
    return places


def kept_joints(work: Work, rig: Rig) -> set[int]:
    """Those that `keep-joints` or the game's source names."""
    if not rig.binds:
        return set()
    steps = (step for step in work.request.steps if step.code == "keep-joints")
    patterns = [each for step in steps for each in values.names(step.text)]
    by_step, strings = _picked_nodes(patterns, joint_places(rig.draft.model)), work.request.game.strings()
    return {joint for joint in rig.binds if joint in by_step or rig.tree.name(joint) in strings}


def _picked_nodes(patterns: Iterable[str], places: dict[str, list[int]]) -> set[int]:
    names = list(places)
    return {node for each in patterns for at in picked(each, names) for node in places[names[at]]}
