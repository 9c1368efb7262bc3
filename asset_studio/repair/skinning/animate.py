"""Makes joints of the nodes that clips move, since rocco plays nothing else."""

from asset_studio.core.text import plural
from asset_studio.repair.skinning.bind_pose import stand_up
from asset_studio.repair.skinning.bind_rigid import bind_rigid_parts
from asset_studio.repair.skinning.drop_unused import make_room, unused_joints
from asset_studio.repair.skinning.rig import Rig
from asset_studio.repair.work import Done, Work, cannot


def skin_animation(work: Work) -> Done | None:
    draft = work.draft
    rig = Rig.read(draft)
    had = len(rig.binds)
    if not had and not rig.moving_ancestors(set(draft.mesh_nodes())):
        cause = "its clips move no mesh, only morph weights, cameras, lights or empty nodes"
        raise cannot(cause, "In Blender, animate the shape with an armature, or export it without the clips.")
    stand_up(rig)
    bind_rigid_parts(rig)
    most = work.target.traits.most_joints
    unused = unused_joints(work, rig)
    if (needed := len(rig.binds) - len(unused)) > most:
        cause = f"its moving nodes need {needed} joints, and the engine takes {most}"
        raise cannot(cause, "In Blender, join the parts that move together, or split the model.")
    # Sockets and cameras move no vertex, but the engine would log their channels and cut clips short.
    idle = (rig.tree.moving & {node.index for node in draft.model.scene.walk()}) - rig.binds.keys()
    if needed + len(idle) <= most:
        rig.add_joints(idle)
    if len(rig.binds) == had and any(part.morphs for _, part in draft.model.parts):
        cause = "its clips also move morph weights, which no joint can stand in for"
        raise cannot(cause, "The rest of each clip plays. In Blender, animate that shape with bones.")
    if len(rig.binds) == had:
        return None
    made = len(rig.binds) - had
    losses = make_room(rig, unused, most) + rig.write()
    if had:
        return Done(f"Made joints of {plural(made, 'moving node')}.", losses)
    clips = "clips" if len(draft.all("animations")) > 1 else "clip"
    return Done(
        f"Made a skin of {plural(len(rig.binds), 'joint')}, so that the engine plays its {clips}.", losses
    )
