"""Where a prop goes that hangs from one of a model's nodes."""

from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.model import Model
from asset_studio.core.gltf.pose import Pose
from asset_studio.core.gltf.transforms import compose, decompose

Triple = tuple[float, float, float]

_TINY = 1e-12


@dataclass(frozen=True, slots=True)
class Offset:
    """A prop's place on its socket. It means the same whatever scale the rig has."""

    pos: Triple = (0.0, 0.0, 0.0)
    """Metres along the joint's axes."""
    rot: Triple = (0.0, 0.0, 0.0)
    """Degrees about the joint's x, then its y, then its z."""
    scale: float = 1.0

    @property
    def turn(self) -> Floats:
        """(3, 3)."""
        x, y, z = (turn_about(axis, degrees) for axis, degrees in enumerate(self.rot))
        return z @ y @ x

    @property
    def matrix(self) -> Floats:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self.turn * self.scale, self.pos
        return matrix

    @property
    def quaternion(self) -> Floats:
        """x, y, z, w."""
        rotation = decompose(self.matrix)[1]
        return -rotation if rotation[3] < 0 else rotation


def turn_about(axis: int, degrees: float) -> Floats:
    """(3, 3). Axis 0 is x."""
    half = np.radians(degrees) / 2
    return compose(0, np.append(np.eye(3)[axis] * np.sin(half), np.cos(half)), np.ones(3))[:3, :3]


def angles_of(turn: Floats) -> Triple:
    """The `Offset.rot` that gives a (3, 3) rotation."""
    level = np.hypot(turn[0, 0], turn[1, 0])
    if level > 1e-6:
        x, z = np.arctan2(turn[2, 1], turn[2, 2]), np.arctan2(turn[1, 0], turn[0, 0])
    else:  # x and z are then one axis
        x, z = np.arctan2(-turn[1, 2], turn[1, 1]), 0.0
    x, y, z = np.degrees([x, np.arctan2(-turn[2, 0], level), z]).tolist()
    return x, y, z


def rigid(matrix: Floats) -> Floats:
    """A 4x4 without its scale, shear or mirror: x keeps its direction, and y its plane.

    One that is flattened, as a clip does to hide a part, keeps only its place.
    """
    result = np.eye(4)
    if np.isfinite(matrix).all():
        result[:3, 3] = matrix[:3, 3]
        x = matrix[:3, 0] / max(float(np.linalg.norm(matrix[:3, 0])), _TINY)
        y = matrix[:3, 1] - (matrix[:3, 1] @ x) * x
        y = y / max(float(np.linalg.norm(y)), _TINY)
        if min(x @ x, y @ y) > 0.5:
            result[:3, :3] = np.c_[x, y, np.cross(x, y)]
    return result


def unscaling(model: Model, node: int) -> Floats:
    """The transform of a node's child that takes away the scale which the node has at rest."""
    world = Pose(model).world[node]
    usable = np.isfinite(world).all() and abs(np.linalg.det(world)) > _TINY**2
    undone = np.eye(4)
    if usable:
        undone[:3, :3] = np.linalg.solve(world[:3, :3], rigid(world)[:3, :3])
    return undone


def named_nodes(model: Model) -> dict[str, int]:
    """Each name's first node. The joints lead, in their skin's order but each after those above it."""
    order: dict[int, None] = {}
    for node in (joint for skin in model.skins for joint in skin.joints):
        chain = []
        while node >= 0 and node not in order:
            chain.append(node)
            node = int(model.parents[node])
        order |= dict.fromkeys(reversed(chain))
    joints = [model.all_nodes[node] for node in order if node in model.joints]
    found: dict[str, int] = {}
    for each in (*joints, *model.scene.walk()):
        if each.name:
            found.setdefault(each.name, each.index)
    return found


def offered_nodes(model: Model) -> dict[str, int]:
    """Those of `named_nodes` that a user would look for: what a skin or a clip moves, and marked sockets."""
    moved = set(model.joints or (channel.node for clip in model.animations for channel in clip.channels))
    for node in model.scene.walk():
        if node.index in moved or (isinstance(node.extras, dict) and node.extras.get("socket")):
            moved |= {node.index, *(each.index for each in node.children if not (each.mesh and model.joints))}
    return {name: node for name, node in named_nodes(model).items() if node in moved}


@dataclass(frozen=True, slots=True)
class SocketRule:
    """How an engine hangs a prop on a model. By default it is a child of any node, as in three.js."""

    def sockets(self, model: Model) -> dict[str, int]:
        """By the name that the file gives it, the index of each node that can hold a prop."""
        return named_nodes(model)

    def frame(self, pose: Pose, node: int) -> Floats:
        """The 4x4 that a prop's `Offset` is taken from. A child grows as its parent does in a clip."""
        frame: Floats = pose.world[node] @ unscaling(pose.model, node)
        return frame
