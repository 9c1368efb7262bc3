"""A skin with the parts that it moves, read out to be changed and written back as the file's only skin."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from asset_studio.core.arrays import Floats, Ints
from asset_studio.core.text import listing
from asset_studio.repair.gltf.channels import drop_channels
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import DraftPart
from asset_studio.repair.gltf.references import INSTANCING, Json, extension
from asset_studio.repair.gltf.tree import MOVES, Tree
from asset_studio.repair.skinning.influences import read_influences, write_influences
from asset_studio.repair.work import cannot


@dataclass(eq=False)
class Member:
    """One part that a rig moves, with its weights."""

    node: int
    primitive: int
    part: DraftPart
    joints: Ints
    """(vertices, 4 * sets) node indices."""
    weights: Floats

    def weighted(self) -> set[int]:
        return set(np.unique(self.joints[self.weights > 0]).tolist())


@dataclass
class Rig:
    """A skin and its parts, to change and write back."""

    draft: Draft
    tree: Tree
    entry: Json = field(default_factory=dict)
    binds: dict[int, Floats] = field(default_factory=dict)
    """Each joint's node, and its inverse bind matrix."""
    members: list[Member] = field(default_factory=list)

    @classmethod
    def read_all(cls, draft: Draft) -> list["Rig"]:
        """One for each skin that the scene uses."""
        tree = Tree(draft)
        skins = {tree.nodes[node.index]["skin"]: node.skin for node in draft.model.scene.walk() if node.skin}
        rigs = []
        for index, skin in skins.items():
            binds = dict(zip(skin.joints, skin.inverse_binds.astype(float), strict=True))
            rig = cls(draft, tree, draft.json["skins"][index], binds)
            for node, entry in enumerate(tree.nodes):
                if entry.get("skin") == index and entry.get("mesh") is not None:
                    rig._read_members(node, np.array(skin.joints))
            rigs.append(rig)
        return rigs

    @classmethod
    def read(cls, draft: Draft) -> "Rig":
        """The scene's one skin, or an empty rig if it has none."""
        rigs = cls.read_all(draft)
        if len(rigs) > 1:
            raise cannot("it has several skins", "Merge the skins first.")
        return rigs[0] if rigs else cls(draft, Tree(draft))

    def weighted(self) -> set[int]:
        return {joint for member in self.members for joint in member.weighted()}

    def at_rest(self) -> Floats:
        """By node: what a joint does to the stored vertices with no clip."""
        matrices = np.zeros((len(self.tree.nodes), 4, 4))
        for joint, bind in self.binds.items():
            matrices[joint] = self.tree.relative(joint, invertible=True) @ bind
        return matrices

    def joint_above(self, node: int) -> int | None:
        return next((each for each in self.tree.upwards(node) if each != node and each in self.binds), None)

    def add_joint(self, node: int) -> None:
        """Bound where the bind pose of the joint above puts it, so the stored vertices make one figure."""
        if node not in self.binds:
            above = self.joint_above(node)
            self.binds[node] = np.linalg.inv(self.tree.relative(node, above, invertible=True))
            if above is not None:
                self.binds[node] = self.binds[node] @ self.binds[above]

    def add_joints(self, nodes: set[int]) -> None:
        for node in sorted(nodes, key=lambda each: (self.tree.depth(each), each)):
            self.add_joint(node)

    def rebind(self, joints: set[int]) -> None:
        """Binds joints that no vertex follows as they rest, ready for rigid parts."""
        order = list(self.binds)
        self.binds = {joint: bind for joint, bind in self.binds.items() if joint not in joints}
        self.add_joints(joints)
        self.binds = {joint: self.binds[joint] for joint in order}

    def moving_ancestors(self, nodes: set[int]) -> set[int]:
        """The engine plays only the channels of joints, so these must be joints for `nodes` to move right."""
        return self.tree.with_ancestors(nodes) & self.tree.moving

    def remove_joints(self, nodes: set[int]) -> None:
        """For joints that no vertex follows. Their keys go too, as the engine would skip them with a note."""
        for node in nodes:
            del self.binds[node]
        still = next(iter(self.binds))
        drop_channels(
            self.draft, lambda target: target.get("node") in nodes and target["path"] in MOVES, still
        )
        self.tree.moving -= nodes

    def renumber(self, new_joints: dict[int, int]) -> None:
        table = np.arange(len(self.tree.nodes))
        table[list(new_joints)] = list(new_joints.values())
        for member in self.members:
            member.joints = table[member.joints]

    def transform(self, matrix: Floats, members: Iterable[Member] = (), joints: Iterable[int] = ()) -> None:
        """Moves the stored vertices, and the bind matrices the other way: every pose stays as it is.

        It takes the whole rig, or some members with all the joints that they follow.
        """
        for member in members or self.members:
            member.part.transform(matrix)
        inverse = np.linalg.inv(matrix)
        self.binds |= {joint: self.binds[joint] @ inverse for joint in joints or self.binds}

    def write(self) -> tuple[str, ...]:
        """Returns what was lost."""
        nodes = (member.node for member in self.members)
        if instanced := [
            node for node in nodes if extension(self.tree.nodes[node], INSTANCING).get("attributes")
        ]:
            cause = f"a skin cannot move the GPU instances of {listing(map(self.tree.name, instanced))}"
            raise cannot(cause, "Make the instances real first.")
        slots = np.zeros(len(self.tree.nodes), np.intp)
        slots[list(self.binds)] = np.arange(len(self.binds))
        for member in self.members:
            write_influences(member.part, slots[member.joints], member.weights)
            member.part.write(self.draft, self.tree.own_mesh(member.node)["primitives"][member.primitive])
        binds = np.stack(list(self.binds.values()))
        binds[:, 3] = 0, 0, 0, 1
        old = self.entry.get("inverseBindMatrices")
        self.entry["inverseBindMatrices"] = self.draft.add_accessor(binds.transpose(0, 2, 1), like=old)
        self.entry["joints"] = list(self.binds)
        self.draft.json["skins"] = [self.entry]
        self._give_common_root()
        return self._point_nodes_at_skin()

    def _read_members(self, node: int, joint_nodes: Ints) -> None:
        for mesh, index, entry in self.draft.primitives([self.tree.nodes[node]["mesh"]]):
            if "POSITION" in entry["attributes"]:
                part = DraftPart.read(self.draft, mesh, index)
                if influences := read_influences(part):
                    self.members.append(Member(node, index, part, joint_nodes[influences[0]], influences[1]))

    def _give_common_root(self) -> None:
        """glTF wants one above all joints, and `skeleton` to be such a node."""
        chains = [list(self.tree.upwards(joint)) for joint in self.binds]
        if len({chain[-1] for chain in chains}.intersection(self.tree.roots)) > 1:
            self.tree.wrap_scene({"name": "Rig"})
        if not all(self.entry.get("skeleton") in chain for chain in chains):
            self.entry.pop("skeleton", None)

    def _point_nodes_at_skin(self) -> tuple[str, ...]:
        drawn, ours = set(self.draft.mesh_nodes()), {member.node for member in self.members}
        unskinned = []
        for node, entry in enumerate(self.tree.nodes):
            if node in ours or node in drawn:
                entry["skin"] = 0
            elif entry.pop("skin", None) is not None and entry.get("mesh") is not None:
                unskinned.append(self.tree.name(node))
        return (f"the skin of {listing(unskinned)}, outside the scene that is drawn",) if unskinned else ()
