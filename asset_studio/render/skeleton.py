"""A file of clips with no mesh is shown as the skeleton that they move."""

import numpy as np

from asset_studio.core.arrays import Floats, Ints
from asset_studio.core.gltf.model import Model
from asset_studio.core.gltf.pose import Pose


def bare_joints(model: Model) -> Ints:
    """The nodes that clips move, and all below them. None if the model has a mesh to show instead."""
    if model.parts:
        return np.zeros(0, np.intp)
    joints = {channel.node for clip in model.animations for channel in clip.channels}
    in_scene = []
    for node in model.scene.walk():
        if node.index in joints:
            in_scene.append(node.index)
            joints.update(child.index for child in node.children)
    return np.array(sorted(in_scene), np.intp)


def joint_places(pose: Pose, joints: Ints) -> Floats:
    """(n, 3), without those at no finite place."""
    places = pose.world[joints, :3, 3]
    finite: Floats = places[np.isfinite(places).all(axis=1)]
    return finite
