"""The joints that no repair may drop, since the game hangs something on them."""

from asset_studio.core.errors import AssetError
from asset_studio.core.text import listing, plural
from asset_studio.repair import values
from asset_studio.repair.clips.patterns import matches, near_name
from asset_studio.repair.gltf.tree import Tree
from asset_studio.repair.skinning.merge import merged_rig
from asset_studio.repair.skinning.rig import Rig
from asset_studio.repair.work import Done, Work


def keep_joints(work: Work) -> Done | None:
    """The other repairs heed this step. By itself it only makes a joint of an empty on a bone."""
    tree = Tree(work.draft)
    joints = {joint for skin in work.draft.all("skins") for joint in skin["joints"]}
    empties = {
        node
        for node, entry in enumerate(tree.nodes)
        if node not in joints and entry.get("mesh") is None and not joints.isdisjoint(tree.upwards(node))
    }
    names = [tree.name(node) for node in sorted(joints | empties)]
    work.problems += (_unmatched(each, names) for each in work.value if not matches(each, *names))
    wanted = {node for node in empties if any(matches(each, tree.name(node)) for each in work.value)}
    rig = merged_rig(work.draft) if wanted else None
    if rig is None:
        return None
    rig.add_joints(wanted | rig.moving_ancestors(wanted))
    made = f"{plural(len(wanted), 'joint')} of {listing(map(tree.name, sorted(wanted)))}"
    return Done(f"Made {made}, so that the engine can attach there.", rig.write())


def kept_joints(work: Work, rig: Rig) -> set[int]:
    """Those that `keep-joints` or the game's source names."""
    steps = (step for step in work.request.steps if step.code == "keep-joints")
    patterns, strings = [each for step in steps for each in values.names(step.text)], work.game_strings()
    names = {joint: rig.tree.name(joint) for joint in rig.binds}
    return {
        joint for joint, name in names.items() if name in strings or any(matches(p, name) for p in patterns)
    }


def _unmatched(pattern: str, names: list[str]) -> AssetError:
    if near := near_name(pattern, names):
        remedy = f'Did you mean "{near}"?'
    else:
        remedy = f"Its joints are {listing(names, 12)}." if names else "The file has no skin."
    return AssetError("no-match", f'no joint matches "{pattern}"', remedy)
