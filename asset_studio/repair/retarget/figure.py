"""A humanoid rig, stood up and put in a T pose, so that two of them can be compared joint by joint."""

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.repair.retarget.joint_names import SIDES, read_name
from asset_studio.repair.retarget.roles import ARM, LEG, Roles, role_parents, trunk_of
from asset_studio.repair.retarget.rotations import (
    LEFT,
    UP,
    across,
    degrees_between,
    frame,
    length,
    nearest_axis,
    turned,
    unit,
)
from asset_studio.repair.retarget.skeleton import Placed, Skeleton, levels
from asset_studio.repair.retarget.stance import flat_foot, mean_turn, seen_from, upright_trunk
from asset_studio.repair.retarget.t_pose import t_pose

_SAMPLES = 32


class Figure:
    """A skeleton that has the essential roles, as a body.

    The body's space has its origin on the ground under the pelvis, x to its left, y up and z forward.
    """

    def __init__(self, skeleton: Skeleton, roles: Roles) -> None:
        self.skeleton, self.roles = skeleton, dict(roles)
        self.hips = roles["hips"]
        self.thighs, self.arms = ([roles[f"{side} {limb[0]}"] for side in SIDES] for limb in (LEG, ARM))
        self.limbs = {f"{side} {limb[0]}": self._limb(side, limb) for side in SIDES for limb in (ARM, LEG)}
        """By its first role, the two or three nodes at which each limb starts, bends and ends."""
        legs = [self.limbs[f"{side} thigh"] for side in SIDES]
        self.ankles = [leg[-1] for leg in legs]
        pose = self._neutral_pose()
        self.guessed = pose is None
        """The file holds no pose in which it stands."""
        shown = pose or skeleton.rest
        self.leg = float(np.mean([length(np.diff(shown.places[leg], axis=0)).sum() for leg in legs]))
        self.carriers = self._carriers(shown)
        """What each node moves with: its parent, unless the rig's tree is not the body's."""
        self.body = [self.hips]
        """The nodes that move with the hips, carriers first."""
        for nodes, _ in levels(self.carriers):
            self.body += [int(each) for each in nodes if self.carriers[each] in self.body]
        if pose:
            self.basis, self.origin, self.standing = self._stood(pose)
            self.t_pose = t_pose(
                self, Placed(*(each[:, None] for each in self.standing)), self.standing.turns
            )
        else:
            self.basis, self.origin, self.standing = self._guess()
            self.t_pose = self.standing.turns
        above = (each for each in skeleton.ancestors(self.hips) if each in skeleton.joints)
        low = (each for each in above if abs(self.height(skeleton.rest.places[each])) < 0.15 * self.leg)
        if root := roles.get("root") or next(low, None):
            self.roles["root"] = root

    def height(self, places: Floats) -> Floats:
        """Above the ground, of places in the world."""
        result: Floats = (places - self.origin) @ self.basis[:, 1]
        return result

    def is_on_all_fours(self) -> bool:
        if not self.guessed:
            return self._stoop(self.standing.places) > 55
        places = self._frames().places
        trunk = places[self.arms].mean(axis=0) - places[self.thighs].mean(axis=0)
        words = " ".join(read_name(self.skeleton.nodes[joint].name).words for joint in self.skeleton.joints)
        # A person may crawl or swim all through a clip, but has no tail, and is never quite symmetric.
        beastly = "tail" in words.split() or self._lopsidedness(self.skeleton.rest.places) < 0.005
        return beastly and bool(np.median(degrees_between(trunk, UP)) > 55) and self._stoop(places[:, 0]) > 55

    def _limb(self, side: str, parts: tuple[str, ...]) -> list[int]:
        nodes = [self.roles[f"{side} {part}"] for part in parts if f"{side} {part}" in self.roles]
        if f"{side} {parts[-1]}" not in self.roles:
            ends = self.skeleton.children[nodes[-1]]
            ends = [each for each in ends if not self.skeleton.nodes[each].mesh] or ends
            nodes += sorted(ends, key=lambda each: self.skeleton.distance(nodes[-1], each))[-1:]
        return nodes

    def _neutral_pose(self) -> Placed | None:
        rest = self.skeleton.rest
        knees = [np.diff(rest.places[self.limbs[f"{side} thigh"]], axis=0) for side in SIDES]
        straight = all(degrees_between(bones[0], bones[-1]) < 25 for bones in knees if len(bones))
        if straight and self._lopsidedness(rest.places) < 0.02 and self._stoop(rest.places) < 20:
            return rest
        bound = self.skeleton.bound()
        return bound if bound and self._lopsidedness(bound.places) < 0.15 else None

    def _lopsidedness(self, places: Floats) -> float:
        """How far the limbs are from mirroring each other, as a share of the body's size."""
        pairs = [
            zip(*(self.limbs[f"{side} {limb[0]}"] for side in SIDES), strict=False) for limb in (ARM, LEG)
        ]
        left, right = places[np.array([pair for each in pairs for pair in each]).T]
        sideways = unit(places[self.thighs[0]] - places[self.thighs[1]])
        return float(length(across(left - right, sideways)).max() / (np.ptp(left, axis=0).max() or 1))

    def _stoop(self, places: Floats) -> float:
        """The degrees between the line of the legs and that of the trunk."""
        ankles, pelvis, shoulders = (
            places[each].mean(axis=0) for each in (self.ankles, self.thighs, self.arms)
        )
        return float(degrees_between(pelvis - ankles, shoulders - pelvis))

    def _carriers(self, pose: Placed) -> list[int]:
        skeleton, roles = self.skeleton, self.roles
        carriers, playing = list(skeleton.parents), {j for role, j in roles.items() if role != "root"}
        hanging, trunk = role_parents(roles), {roles[role] for role in trunk_of(roles)}
        for role, parent in hanging.items():
            actual = next((each for each in skeleton.ancestors(roles[role]) if each in playing), None)
            if actual != roles[parent] and not (actual in trunk and roles[role] not in trunk):
                carriers[roles[role]] = roles[parent]
        # A joint that has vertices and no part of the body above it goes with the nearest bone.
        bones = np.array([(roles[parent], roles[role]) for role, parent in hanging.items()])
        starts, ends = pose.places[bones.T]
        attached = playing | set(skeleton.twins) | {each for j in playing for each in skeleton.ancestors(j)}
        for joint in skeleton.joints:
            if (
                joint in skeleton.flesh
                and joint not in attached
                and playing.isdisjoint(skeleton.ancestors(joint))
            ):
                middle = pose.places[joint] + pose.turns[joint] @ skeleton.flesh[joint].mean(axis=0)
                along = np.clip(
                    ((middle - starts) * unit(ends - starts)).sum(axis=1), 0, length(ends - starts)
                )
                gaps = length(starts + unit(ends - starts) * along[:, None] - middle)
                if skeleton.skinned and gaps.min() < 0.5 * self.leg:
                    nearest = gaps.argmin()
                    carriers[joint] = int(
                        bones[nearest, int(along[nearest] >= length(ends - starts)[nearest])]
                    )
                    attached.update(skeleton.below(joint))
        for twin, original in skeleton.twins.items():
            carriers[twin] = original
        reached = sum(len(nodes) for nodes, _ in levels(carriers))
        return carriers if reached == len(carriers) - 1 else list(skeleton.parents)

    def _stood(self, pose: Placed) -> tuple[Floats, Floats, Placed]:
        """The body's axes and origin in the world, and the pose in its own space."""
        places = pose.places
        ankles, pelvis, shoulders = (
            places[each].mean(axis=0) for each in (self.ankles, self.thighs, self.arms)
        )
        up = nearest_axis(pelvis - ankles if self._stoop(places) > 30 else shoulders - ankles, 15)
        basis = frame(up, nearest_axis(places[self.thighs[0]] - places[self.thighs[1]], 3))
        feet = [
            each
            for ankle in self.ankles
            for each in (self.carriers[ankle], ankle, *self.skeleton.below(ankle))
        ]
        flesh = [
            places[j] + turned(pose.turns[j], self.skeleton.flesh[j])
            for j in feet
            if j in self.skeleton.flesh
        ]
        lowest = min((places[feet] @ up).min(), (ankles @ up))
        ground = lowest if not -0.05 * self.leg < lowest < 0.5 * self.leg else 0.0
        if flesh and (sole := float((np.concatenate(flesh) @ up).min())) < ankles @ up + 0.05 * self.leg:
            ground = sole
        origin = across(pelvis, up) + ground * up
        standing = Placed(basis.T @ pose.turns, (places - origin) @ basis)
        if abs(ground) > 0.3 * self.leg and self.skeleton.model.animations:
            # Motion capture often rests with its hips at the origin, and then plays on the ground.
            played = (self._frames().places[self.ankles, 1:] @ up).min()
            origin = origin - ground * up * (abs(played) < abs(played - ground))
        return basis, origin, standing

    def _guess(self) -> tuple[Floats, Floats, Placed]:
        frames = self._frames()
        turns, places = frames.turns[:, 0].copy(), np.zeros_like(frames.places[:, 0])
        trunk = upright_trunk(frames, self.roles)
        for node in self.body:
            carrier = self.carriers[node]
            turns[node] = trunk[node] if node in trunk else turns[carrier] @ mean_turn(frames, node, carrier)
        turns = t_pose(self, frames, turns)
        ankles = []
        for side in SIDES:
            foot, toes = self.roles.get(f"{side} foot"), self.roles.get(f"{side} toes")
            if foot and toes:
                turn, height = flat_foot(frames, foot, toes, turns[foot], self.leg)
                moved = [foot, *self.skeleton.below(foot)]
                turns[moved] = turn @ turns[foot].T @ turns[moved]
                ankles.append(height)
        for node in self.body[1:]:
            carrier = self.carriers[node]
            offset = seen_from(frames, carrier, frames.places[node] - frames.places[carrier])
            places[node] = places[carrier] + turns[carrier] @ offset
        played = frames.places[self.ankles, :, 1].min()
        ankle = np.mean(ankles) if ankles else played if 0 <= played < 0.3 * self.leg else 0.1 * self.leg
        places -= across(places[self.thighs].mean(axis=0), UP) + (places[self.ankles, 1].mean() - ankle) * UP
        # Which way it faces is the rig's, not the pose's: a fighter stands sideways.
        first = frames.places[:, 0]
        left = across(sum(unit(first[a] - first[b]) for a, b in (self.thighs, self.arms)) + 1e-6 * LEFT, UP)
        left = LEFT if degrees_between(left, LEFT) < 70 else nearest_axis(left, 90)
        return frame(UP, left), np.zeros(3), Placed(turns, places)

    def _frames(self) -> Placed:
        """At rest, and then through the first clip."""
        skeleton = self.skeleton
        local = skeleton.at_rest(1)
        for clip in skeleton.model.animations[:1]:
            played = skeleton.sampled(clip, np.linspace(0, clip.duration, _SAMPLES, dtype=np.float32))
            local = {path: np.hstack([local[path], played[path]]) for path in local}
        return skeleton.placed(local)
