"""Takes the joints that move no vertex out of the skin."""

from asset_studio.core.text import listing, plural
from asset_studio.repair.skinning.rig import Rig
from asset_studio.repair.work import Done, Work


def drop_unused_joints(work: Work) -> Done | None:
    rig = Rig.read(work.draft)
    weighted = rig.weighted()
    # The engine folds a node that is not keyed into the joints below it, so only keyed ones are needed.
    unused = rig.binds.keys() - weighted - rig.moving_ancestors(weighted)
    if not unused or not weighted:
        return None
    rig.remove_joints(unused)
    losses = rig.write()
    names = listing(map(rig.tree.name, sorted(unused)))
    message = f"Dropped {plural(len(unused), 'unused joint')}, which leaves {len(rig.binds)}."
    return Done(message, (f"the joints {names}, which moved no vertex", *losses))
