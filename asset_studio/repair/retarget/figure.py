"""A humanoid rig, stood up and put in a T pose, so that two of them can be compared joint by joint."""

import re
from functools import partial
from itertools import islice, product

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.repair.retarget.carriers import find_carriers
from asset_studio.repair.retarget.joint_names import SIDES, read_name
from asset_studio.repair.retarget.roles import ARM, ESSENTIAL, LEG, Roles
from asset_studio.repair.retarget.rotations import (
    LEFT,
    UP,
    across,
    degrees_between,
    frame,
    is_square,
    length,
    nearest_axis,
    turned,
    unit,
)
from asset_studio.repair.retarget.skeleton import Posture, Skeleton, levels
from asset_studio.repair.retarget.stance import (
    along_body,
    flat_foot,
    flat_toes,
    mean_turn,
    seen_from,
    upright_trunk,
)
from asset_studio.repair.retarget.t_pose import t_pose

_SAMPLES = 32
_FORELEG = re.compile(r"\b(front|fore) ?(leg|paw)|\b(leg|paw) front")


class Figure:
    """A skeleton that has the essential roles, as a body.

    The body's space has its origin on the ground under the pelvis, x to its left, y up and z forward.
    """

    def __init__(self, skeleton: Skeleton, roles: Roles) -> None:
        self.skeleton, self.roles = skeleton, dict(roles)
        self.hips = roles["hips"]
        self.thighs, self.arms = ([roles[f"{side} {limb[0]}"] for side in SIDES] for limb in (LEG, ARM))
        self.limbs = _limbs(skeleton, roles)
        """By its first role, the two or three nodes at which each limb starts, bends and ends."""
        self.legs = [self.limbs[f"{side} thigh"] for side in SIDES]
        self.ankles = [leg[-1] for leg in self.legs]
        pose = self._neutral_pose()
        self.guessed = pose is None
        """The file holds no pose in which it stands."""
        shown = pose or skeleton.rest
        self.leg = float(np.mean([length(np.diff(shown.places[leg], axis=0)).sum() for leg in self.legs]))
        self.carriers = find_carriers(skeleton, roles, shown, 0.5 * self.leg)
        """What each node moves with: its parent, unless the rig's tree is not the body's."""
        self.body = [self.hips]
        """The nodes that move with the hips, carriers first."""
        for nodes, _ in levels(self.carriers):
            self.body += [int(each) for each in nodes if self.carriers[each] in self.body]
        if pose:
            self.basis, self.origin, self.standing = self._stood(pose)
            one_frame = Posture(*(each[:, None] for each in self.standing))
            self.t_pose = t_pose(self, one_frame, self.standing.turns)
        else:
            self.basis, self.origin, self.standing = self._guess()
            self.t_pose = self.standing.turns
        above = (each for each in skeleton.ancestors(self.hips) if each in skeleton.joints)
        low = (each for each in above if abs(self.height(skeleton.rest.places[each])) < 0.15 * self.leg)
        if root := roles.get("root") or next(low, None):
            self.roles["root"] = root

    @classmethod
    def of(cls, skeleton: Skeleton, roles: Roles) -> "Figure | None":
        """None if a role is missing, or a limb has no length."""
        if not all(role in roles for role in ESSENTIAL):
            return None
        sized = all(skeleton.distance(limb[0], limb[-1]) > 0 for limb in _limbs(skeleton, roles).values())
        return cls(skeleton, roles) if sized else None

    def carried(self, joint: int) -> list[int]:
        """It, and all the nodes of the body that move with it."""
        found = {joint}
        for node in self.body:  # carriers come first
            if self.carriers[node] in found:
                found.add(node)
        return list(found)

    def height(self, places: Floats) -> Floats:
        """Above the ground, of places in the world."""
        result: Floats = (places - self.origin) @ self.basis[:, 1]
        return result

    def is_on_all_fours(self) -> bool:
        words = [read_name(self.skeleton.nodes[joint].name).words for joint in self.skeleton.joints]
        if any(_FORELEG.search(each) for each in words):
            return True
        if not self.guessed:
            return self._stoop(self.standing.places) > 55
        places = self._frames().places
        trunk = places[self.arms].mean(axis=0) - places[self.thighs].mean(axis=0)
        # A person may crawl or swim all through a clip, but has no tail, and is never quite symmetric.
        still = self._lopsidedness(places[:, 0]) < 0.005 and self._stoop(places[:, 0]) > 55
        beastly = still or any("tail" in each.split() and "pony" not in each for each in words)
        return beastly and bool(np.median(degrees_between(trunk, UP)) > 55)

    def _neutral_pose(self) -> Posture | None:
        rest = self.skeleton.rest
        knees = [np.diff(rest.places[leg], axis=0) for leg in self.legs]
        straight = all(degrees_between(bones[0], bones[-1]) < 25 for bones in knees)
        if straight and self._lopsidedness(rest.places) < 0.02 and self._stoop(rest.places) < 20:
            return rest
        bound = self.skeleton.bound
        return bound if bound and self._lopsidedness(bound.places) < 0.15 else None

    def _lopsidedness(self, places: Floats) -> float:
        """How far the limbs are from mirroring each other, as a share of the body's size."""
        pairs = [
            zip(*(self.limbs[f"{side} {limb[0]}"] for side in SIDES), strict=False) for limb in (ARM, LEG)
        ]
        left, right = places[np.array([pair for each in pairs for pair in each]).T]
        sideways = unit(places[self.thighs[0]] - places[self.thighs[1]])
        return float(length(across(left - right, sideways)).max() / (np.ptp(left, axis=0).max() or 1))

    def _middles(self, places: Floats) -> list[Floats]:
        """Between the ankles, between the thighs, and between the shoulders."""
        return [places[each].mean(axis=0) for each in (self.ankles, self.thighs, self.arms)]

    def _stoop(self, places: Floats) -> float:
        """The degrees between the line of the legs and that of the trunk."""
        ankles, pelvis, shoulders = self._middles(places)
        return float(degrees_between(pelvis - ankles, shoulders - pelvis))

    def _stood(self, pose: Posture) -> tuple[Floats, Floats, Posture]:
        """The body's axes and origin in the world, and the pose in its own space."""
        places, skeleton = pose.places, self.skeleton
        rests = length(places - skeleton.rest.places)[self.body].max() < 0.02 * self.leg
        ankles, pelvis, shoulders = self._middles(places)
        up = nearest_axis(shoulders - ankles, 45 if rests else 8)
        basis = frame(up, nearest_axis(places[self.thighs[0]] - places[self.thighs[1]], 3))
        ground = self._ground(pose, up)
        origin = across(pelvis, up) + ground * up
        standing = Posture(basis.T @ pose.turns, (places - origin) @ basis)
        if up @ UP > 0.999 and abs(ground) < 0.1 * self.leg:
            return basis, origin, standing
        # Motion capture often rests with its hips at the origin or with z up, and plays on the ground.
        frames = self._frames()
        if rests and skeleton.model.animations:
            ankles, _, shoulders = self._middles(frames.places[:, 1:])
            if up @ UP > 0.999:
                played = (ankles @ up).min()
                return basis, origin - ground * up * (abs(played) < abs(played - ground)), standing
            rests = np.median(degrees_between(shoulders - ankles, UP)) > 45
        return (basis, origin, standing) if rests else (self._facing(frames), np.zeros(3), standing)

    def _ground(self, pose: Posture, up: Floats) -> float:
        """The level of the soles. Bare joints that are a little above 0 are taken to stand on it."""
        turns, places = pose
        skeleton = self.skeleton
        feet = [
            each for ankle in self.ankles for each in (self.carriers[ankle], ankle, *skeleton.below(ankle))
        ]
        held = [places[j] + turned(turns[j], skeleton.vertices[j]) for j in feet if j in skeleton.vertices]
        lowest = float((places[feet] @ up).min())
        if held and (sole := float((np.concatenate(held) @ up).min())) < lowest + 0.3 * self.leg:
            return sole
        return 0.0 if -0.05 * self.leg < lowest < 0.5 * self.leg else lowest

    def _guess(self) -> tuple[Floats, Floats, Posture]:
        """As `_stood`, for a file that holds the rig only in mid-action."""
        frames = self._frames()
        turns, places = frames.turns[:, 0].copy(), np.zeros_like(frames.places[:, 0])
        trunk = upright_trunk(frames, self.roles)
        for node in self.body:
            carrier = self.carriers[node]
            turns[node] = trunk[node] if node in trunk else turns[carrier] @ mean_turn(frames, node, carrier)
        arms = {self.roles.get(f"{side} shoulder"): arm for side, arm in zip(SIDES, self.arms, strict=True)}
        collars = {each: along_body(frames, each, arm, turns[each]) for each, arm in arms.items() if each}
        if all(map(is_square, collars.values())):  # one alone is so by chance
            for collar, turn in collars.items():
                self._turn_to(turns, collar, turn)
        turns = t_pose(self, frames, turns)
        ankles = []
        for side in SIDES:
            foot, toes = self.roles.get(f"{side} foot"), self.roles.get(f"{side} toes")
            if foot and toes:
                turn, height = flat_foot(frames, foot, toes, turns[foot], self.leg)
                self._turn_to(turns, foot, turn)
                self._turn_to(turns, toes, flat_toes(turns[toes]))
                ankles.append(height)
        for node in self.body[1:]:
            carrier = self.carriers[node]
            offset = seen_from(frames, carrier, frames.places[node] - frames.places[carrier])
            places[node] = places[carrier] + turns[carrier] @ offset
        played = frames.places[self.ankles, :, 1].min()
        ankle = np.mean(ankles) if ankles else played if 0 <= played < 0.3 * self.leg else 0.1 * self.leg
        places -= across(places[self.thighs].mean(axis=0), UP) + (places[self.ankles, 1].mean() - ankle) * UP
        return self._facing(frames), np.zeros(3), Posture(turns, places)

    def _turn_to(self, turns: Floats, joint: int, turn: Floats) -> None:
        moved = self.carried(joint)
        turns[moved] = turn @ turns[joint].T @ turns[moved]

    def _facing(self, frames: Posture) -> Floats:
        """Along the axis nearest to the first frames, and rather along +z: a fighter stands sideways."""
        first = frames.places[:, :2].mean(axis=1)
        left = across(
            unit(first[[self.thighs[0], self.arms[0]]] - first[[self.thighs[1], self.arms[1]]]).sum(axis=0),
            UP,
        )
        return frame(
            UP, LEFT if not length(left) or degrees_between(left, LEFT) < 70 else nearest_axis(left, 90)
        )

    def _frames(self) -> Posture:
        """At rest, and then through the first clip."""
        skeleton = self.skeleton
        local = skeleton.at_rest(1)
        for clip in islice((each for each in skeleton.model.animations if each.duration), 1):
            played = skeleton.sampled(
                clip.channels, np.linspace(0, clip.duration, _SAMPLES, dtype=np.float32)
            )
            local = {path: np.hstack([local[path], played[path]]) for path in local}
        return skeleton.placed(local)


def _limbs(skeleton: Skeleton, roles: Roles) -> dict[str, list[int]]:
    """One without a hand or a foot ends at the farthest child of its last joint."""
    limbs = {}
    for side, parts in product(SIDES, (ARM, LEG)):
        nodes = [roles[f"{side} {part}"] for part in parts if f"{side} {part}" in roles]
        if f"{side} {parts[-1]}" not in roles:
            ends = skeleton.children[nodes[-1]]
            ends = [each for each in ends if not skeleton.nodes[each].mesh] or ends
            nodes += sorted(ends, key=partial(skeleton.distance, nodes[-1]))[-1:]
        limbs[f"{side} {parts[0]}"] = nodes
    return limbs
