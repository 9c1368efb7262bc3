"""Where an Attach puts its children."""

from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.model import Model
from asset_studio.core.gltf.pose import Pose
from asset_studio.core.gltf.sockets import SocketRule, named_nodes, rigid


@dataclass(frozen=True, slots=True)
class JointSockets(SocketRule):
    """Hangs a prop only on a member of the Skin, and gives it no scale."""

    def sockets(self, model: Model) -> dict[str, int]:
        return {name: node for name, node in named_nodes(model).items() if node in model.joints}

    def frame(self, pose: Pose, node: int) -> Floats:
        """By the skin matrix, so with no Clip the prop is where the joint was bound, not where it rests."""
        for skin in pose.model.skins:
            if node in skin.joints:
                slot = skin.joints.index(node)
                bound = np.linalg.pinv(np.nan_to_num(skin.inverse_binds[slot].astype(np.float64)))
                return rigid(pose.skin_matrices(skin)[slot] @ bound)
        return rigid(pose.world[node])
