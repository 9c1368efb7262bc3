"""One body under many tools' names, axes and poses. Any of its rigs can act the same clips."""

import numpy as np

from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.gltf.transforms import compose, decompose
from tests.support.gltf import Gltf
from tests.support.repairs import about

# Each style names the parts of `_TRUNK`, those of `_SIDE` with # for the side, and the two sides.
STYLES = {
    "mixamo": """Hips Spine Spine1 Spine2 Neck Head #Shoulder #Arm #ForeArm #Hand #UpLeg #Leg #Foot #ToeBase
        #HandThumb1 #HandThumb2 #HandIndex1 #HandIndex2 #HandMiddle1 #HandMiddle2 Left Right""",
    "unreal": """pelvis spine_01 spine_02 spine_03 neck_01 head clavicle_# upperarm_# lowerarm_# hand_#
        thigh_# calf_# foot_# ball_# thumb_01_# thumb_02_# index_01_# index_02_# middle_01_# middle_02_#
        l r""",
    "rigify": """spine spine.001 spine.002 spine.003 spine.004 spine.005 shoulder.# upper_arm.# forearm.#
        hand.# thigh.# shin.# foot.# toe.# thumb.01.# thumb.02.# f_index.01.# f_index.02.# f_middle.01.#
        f_middle.02.# L R""",
    "kaykit": """hips spine - chest - head - upperarm.# lowerarm.# hand.# upperleg.# lowerleg.# foot.# toes.#
        - - - - - - l r""",
    "vrm": """C_Hips C_Spine C_Chest C_UpperChest C_Neck C_Head #_Shoulder #_UpperArm #_LowerArm #_Hand
        #_UpperLeg #_LowerLeg #_Foot #_ToeBase #_Thumb1 #_Thumb2 #_Index1 #_Index2 #_Middle1 #_Middle2 L R""",
    "biped": """Pelvis Spine Spine1 Spine2 Neck Head #~Clavicle #~UpperArm #~Forearm #~Hand #~Thigh #~Calf
        #~Foot #~Toe0 #~Finger0 #~Finger01 #~Finger1 #~Finger11 #~Finger2 #~Finger21 L R""",
    "stubby": "hips - - chest - head - arm.# - hand.# leg.# - foot.# - - - - - - - L R",
}
_PREFIXES = {"mixamo": "mixamorig:", "rigify": "DEF-", "vrm": "J_Bip_", "biped": "Bip01 "}
# By part: its parent, and its offset in a T pose.
_TRUNK = {
    "hips": ("root", 0, 0, 0),
    "spine": ("hips", 0, 0.1, 0),
    "spine2": ("spine", 0, 0.12, 0),
    "chest": ("spine2", 0, 0.13, 0),
    "neck": ("chest", 0, 0.16, 0),
    "head": ("neck", 0, 0.1, 0),
}
_SIDE = {
    "collar": ("chest", 0.05, 0.1, 0),
    "arm": ("collar#", 0.12, 0, 0),
    "elbow": ("arm#", 0.28, 0, 0),
    "hand": ("elbow#", 0.26, 0, 0),
    "thigh": ("hips", 0.1, -0.05, 0),
    "knee": ("thigh#", 0, -0.42, 0),
    "foot": ("knee#", 0, -0.4, 0),
    "toes": ("foot#", 0, -0.09, 0.13),
    "thumb": ("hand#", 0.02, -0.01, 0.03),
    "thumb2": ("thumb#", 0.03, -0.012, 0.021),
    "index": ("hand#", 0.09, 0, 0.015),
    "index2": ("index#", 0.04, 0, 0),
    "middle": ("hand#", 0.09, 0, -0.015),
    "middle2": ("middle#", 0.04, 0, 0),
}
BONES = [
    (a + s, b + s)
    for s in "LR"
    for a, b in (("arm", "elbow"), ("elbow", "hand"), ("thigh", "knee"), ("knee", "foot"))
]
TIMES = np.linspace(0, 1, 31)


def turn(**degrees):
    """About the axes, the last given first."""
    result = np.eye(4)
    for axis, angle in degrees.items():
        result = result @ compose(0, about(axis, angle), [1] * 3)
    return result


def walk(time, crouch=0, hop=0):
    """Each part's turn from its parent's; the metres travelled; and those of air under the feet."""
    sway, turns = np.sin(2 * np.pi * time + 0.6), {}
    for side, sign in (("L", 1), ("R", -1)):
        thigh, knee = -25 * sign * sway - crouch - 10, 25 - 10 * sign * sway + 1.6 * crouch
        turns |= {
            f"thigh{side}": turn(x=thigh),
            f"knee{side}": turn(x=knee),
            f"foot{side}": turn(x=-thigh - knee),
        }
        turns |= {f"arm{side}": turn(x=25 * sign * sway, z=-70 * sign), f"elbow{side}": turn(y=-40 * sign)}
        turns |= {f"hand{side}": turn(x=15), f"index{side}": turn(z=-40 * sign)}
    turns |= {"hips": turn(y=8 * sway), "chest": turn(x=12, y=-10 * sway), "head": turn(y=20 * sway)}
    return turns, 1.2 * time, hop * np.sin(np.pi * time)


CLIPS = {"Walk": walk, "Crouch": lambda time: walk(time, crouch=60), "Hop": lambda time: walk(time, hop=0.4)}


class Humanoid:
    """A rig with a cube at each joint and soles on the ground.

    `axes` is "world", "bone" (y along each bone) or a seed for any at all. `parents` hangs parts elsewhere.
    With `frozen`, its nodes rest in the first frame of the walk. `twists` halves each long bone.
    """

    def __init__(
        self, style="mixamo", *, axes="bone", droop=0, yaw=0, centimetres=False, legs=1.0, arms=1.0,
        prefix=None, root=False, parents=None, mesh=True, frozen=False, clips=(), nameless=False,
        twists=False, head=0.09,
    ):  # fmt: skip
        self.gltf, self._legs, self._facing = Gltf(), legs, turn(y=yaw)
        *names, left, right = (each.replace("~", " ") for each in STYLES[style].split())
        self._tree = {part: (parent, np.array(offset, float)) for part, (parent, *offset) in _TRUNK.items()}
        self.names = ({"root": "root"} if root else {}) | dict(zip(_TRUNK, names, strict=False))
        for side, word, sign in (("L", left, 1), ("R", right, -1)):
            for (part, (parent, *offset)), name in zip(_SIDE.items(), names[len(_TRUNK) :], strict=True):
                size = {"knee": legs, "foot": legs, "elbow": arms, "hand": arms}.get(part, 1)
                self._tree[part + side] = (
                    parent.replace("#", side),
                    np.multiply(offset, (sign, 1, 1)) * size,
                )
                self.names[part + side] = name.replace("#", word)
        for start, end in BONES * twists:
            half = self._tree[end][1] / 2
            self._tree |= {f"{start}+": (start, half), end: (f"{start}+", half)}
            self.names[f"{start}+"] = self.names[start] + ".001"
        self._tree = dict(sorted(self._tree.items(), key=lambda each: len(self._line(each[0]))))
        self.names = dict(sorted(self.names.items(), key=lambda each: len(self._line(each[0]))))
        prefix = _PREFIXES.get(style, "") if prefix is None else prefix
        self.names = {
            part: f"Bone.{at * 7 % 53:03}" if nameless else prefix * (part != "root") + name
            for at, (part, name) in enumerate(self.names.items())
            if name != "-"
        }
        self._rigid = self._tree.keys() - self.names.keys()
        holder = turn(x=90) @ np.diag([0.01, 0.01, 0.01, 1]) if centimetres else np.eye(4)
        self._axes = {
            part: self._axes_of(part, axes) @ np.diag([*[holder[0, 0]] * 3, 1]) for part in self.names
        }
        self._holder, self._parents = self._facing @ holder, {part: self._parent(part) for part in self.names}
        self._parents |= parents or {}
        bound = self._posed({"armL": turn(z=-droop), "armR": turn(z=droop)})
        rest = self._local(self._posed(*walk(0)) if frozen else bound)
        self.nodes = {None: self.gltf.node(name="Armature", **_fields(self._holder))}
        for part, name in self.names.items():
            self.nodes[part] = self.gltf.node(
                self.nodes[self._parents[part]], name=name, **_fields(rest[part])
            )
        if mesh:
            self._skin(bound, head)
        for name in clips:
            frames = [self._local(self._posed(*CLIPS[name](time))) for time in TIMES]
            tracks = {part: decompose(np.array([each[part] for each in frames])) for part in self.names}
            paths = ("translation", "rotation", "scale")
            channels = (
                (self.nodes[p], path, TIMES, each)
                for p in tracks
                for path, each in zip(paths, tracks[p], strict=True)
            )
            self.gltf.clip(f"Armature|{name}", *channels)

    @property
    def model(self):
        return decode_model(self.gltf.glb())

    def expected(self, clip, time):
        """Each part's matrix in the world, if this body were to act the clip itself."""
        return self._posed(*CLIPS[clip](time))

    def played(self, model, clip, time):
        world = pose_at(model, clip, time).world
        return {part: world[self.nodes[part]] for part in self.names}

    def _line(self, part):
        """Its ancestors, nearest first."""
        return [] if part == "root" else [self._tree[part][0], *self._line(self._tree[part][0])]

    def _parent(self, part):
        return next((each for each in self._line(part) if each in self.names), None)

    def _axes_of(self, part, axes):
        if axes == "world" or part == "root":
            return np.eye(4)
        if axes != "bone":
            angles = np.random.default_rng([axes, *part.encode()]).uniform(-180, 180, 3)
            return turn(x=angles[0], y=angles[1], z=angles[2])
        if part in _TRUNK:
            return np.eye(4)
        pitch = {"thigh": 180, "knee": 180, "foot": 124.7, "toes": 90}.get(part[:-1])
        return turn(x=pitch) if pitch else turn(z=-90 if part[-1] == "L" else 90)

    def _posed(self, turns, travel=0.0, air=0.0):
        world = {"root": np.eye(4)}
        for part, (parent, offset) in self._tree.items():
            own = np.eye(4) if part in self._rigid else turns.get(part, np.eye(4))
            world[part] = world[parent] @ compose(offset, about("x", 0), [1] * 3) @ own
        lift = 0.1 + air * self._legs - min(world["footL"][1, 3], world["footR"][1, 3])
        for part, matrix in world.items():
            matrix[:3, 3] += (0, lift * (part != "root"), travel * self._legs)
        return {part: self._facing @ world[part] @ self._axes[part] for part in self.names}

    def _local(self, world):
        above = world | {None: self._holder}
        return {part: np.linalg.inv(above[self._parents[part]]) @ matrix for part, matrix in world.items()}

    def _skin(self, bound, head):
        cube = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)] + [[1, 1, 1]], float)
        sizes = {"foot": (0.04, 0.1, 0.04), "head": head, "hips": 0.08}
        points = np.vstack([cube * sizes.get(part.rstrip("LR"), 0.01) + bound[part][:3, 3] for part in bound])
        points[9 * list(bound).index("head") :][:9, 1] += head
        owners = np.repeat(np.arange(len(bound))[:, None] * [1, 0, 0, 0], len(cube), axis=0).astype(np.uint8)
        part = self.gltf.primitive(points, JOINTS_0=owners, WEIGHTS_0=[[1, 0, 0, 0]] * len(points))
        binds = self.gltf.accessor(np.array([np.linalg.inv(each).T.ravel() for each in bound.values()]))
        skin = self.gltf.add("skins", joints=[self.nodes[each] for each in bound], inverseBindMatrices=binds)
        self.nodes["mesh"] = self.gltf.node(name="Body", mesh=self.gltf.mesh(part), skin=skin)


def _fields(matrix):
    values = (each.tolist() for each in decompose(matrix))
    return dict(zip(("translation", "rotation", "scale"), values, strict=True))
