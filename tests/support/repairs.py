"""Repairs a file in memory, and the models that the repair tests share."""

import numpy as np

from asset_studio.core.assets import Assets
from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.model import Mode
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.gltf.transforms import compose
from asset_studio.core.sources import MemorySource
from asset_studio.repair.pipeline import repair
from asset_studio.repair.request import RecipeStep, Request, in_usual_order
from asset_studio.targets.registry import get_target
from asset_studio.targets.verdict import Asset, Kind
from tests.support.gltf import TRIANGLE, Gltf

MESH = "meshes/m.glb"


class Repaired:
    """One asset before and after. It checks what holds for every repair: a second run changes nothing."""

    def __init__(self, source, target="rocco-next", *, beside=None, asset=None, asked=None, **request):
        if asked:
            request["steps"] = in_usual_order(RecipeStep(*each) for each in asked.items())
        self.asset = asset or Asset("m", Kind.MESH, MESH)
        data = source.glb() if isinstance(source, Gltf) else source
        self.old = Assets(MemorySource(({self.asset.path: data} if data else {}) | (beside or {})))
        self.target = get_target(target)
        self.outcome = repair(self.old, self.asset, self.target, Request(**request))
        self.new = self.outcome.assets_after(self.old)
        assert repair(self.new, self.outcome.asset, self.target, Request(**request)).files == {}

    @property
    def data(self):
        return self.new.load(self.outcome.asset.path)

    @property
    def json(self):
        return Document.parse(self.data).json

    @property
    def before(self):
        return self.old.load_model(self.asset.path)

    @property
    def after(self):
        return self.new.load_model(self.outcome.asset.path)

    @property
    def engine(self):
        view = self.target.engine_view(self.new, self.outcome.asset)
        assert view.reason is None
        return view.model

    @property
    def why_not(self):
        return " ".join(each.message for each in self.outcome.unrepaired)


def corners(model, clip=None, time=0.0):
    """(triangles, 3, 3), posed, in the order drawn."""
    pose = pose_at(model, None if clip is None else model.animations[clip], time)
    parts = [(node, part) for node, part in model.parts if part.mode is Mode.TRIANGLES]
    return np.concatenate([pose.positions(node, part)[part.indices] for node, part in parts]).reshape(
        -1, 3, 3
    )


def farthest(before, after, *, at_rest=True, steps=7):
    """How far any corner is apart in any clip, by the core's own posing. Corner order may be mirrored."""
    instants = [(None, 0.0)] * at_rest + [
        (clip.index, time) for clip in before.animations for time in np.linspace(0, clip.duration, steps)
    ]
    worst = 0.0
    for clip, time in instants:
        old, new = corners(before, clip, time), corners(after, clip, time)
        gaps = [np.linalg.norm(old - each, axis=2).max(axis=1) for each in (new, new[:, [0, 2, 1]])]
        worst = max(worst, np.minimum(*gaps).max())
    return worst


def about(axis, degrees):
    half = np.radians(degrees) / 2
    return [*(np.eye(3)["xyz".index(axis)] * np.sin(half)).tolist(), float(np.cos(half))]


def swing(node, axis="z", degrees=60, end=1):
    return node, "rotation", [0, end], [about(axis, 0), about(axis, degrees)]


def world(gltf, node):
    entry = gltf.json["nodes"][node]
    local = compose(
        entry.get("translation", 0), entry.get("rotation", about("x", 0)), entry.get("scale", (1, 1, 1))
    )
    parents = [at for at, each in enumerate(gltf.json["nodes"]) if node in each.get("children", ())]
    return world(gltf, parents[0]) @ local if parents else local


def skin_part(gltf, joints, slots, *, stored=None, parent=None):
    """A triangle at each joint in `slots`, shared with the one before. `stored` takes vertices to rest."""
    stored = np.eye(4) if stored is None else stored
    worlds = [world(gltf, joint) for joint in joints]
    at_rest = np.vstack([np.array(TRIANGLE) * 0.1 + worlds[slot][:3, 3] for slot in slots])
    positions = (np.c_[at_rest, np.ones(len(at_rest))] @ np.linalg.inv(stored).T)[:, :3]
    pairs = np.repeat(
        [[slot, earlier, 0, 0] for slot, earlier in zip(slots, [slots[0], *slots], strict=False)], 3, 0
    )
    weights = np.where(pairs[:, :1] == pairs[:, 1:2], [1.0, 0, 0, 0], [0.8, 0.2, 0, 0])
    part = gltf.primitive(
        positions, JOINTS_0=np.where(weights > 0, pairs, 0).astype(np.uint8), WEIGHTS_0=weights
    )
    binds = gltf.accessor(np.array([(np.linalg.inv(each) @ stored).T.ravel() for each in worlds]))
    skin = gltf.add("skins", joints=list(joints), inverseBindMatrices=binds)
    return gltf.node(parent, name=f"body{skin}", mesh=gltf.mesh(part), skin=skin)


def chain(gltf, count, parent=None, step=0.3, name="joint"):
    nodes = []
    for at in range(count):
        nodes.append(gltf.node(nodes[-1] if nodes else parent, name=f"{name}{at}", translation=[0, step, 0]))
    return nodes


def hatted(**hat):
    """A skinned arm of three joints that swing, with a rigid hat on the last."""
    gltf = Gltf()
    joints = chain(gltf, 3)
    skin_part(gltf, joints, [0, 1, 2])
    gltf.node(joints[2], name="hat", mesh=gltf.mesh(), **{"translation": [0, 0.2, 0]} | hat)
    gltf.clip("Wave", swing(joints[1]), swing(joints[2], "x"))
    return gltf


def mixamo(weighted_tips=False):
    """65 joints in centimetres, under an armature that is scaled by 0.01 and turned. Fingers barely move."""
    gltf = Gltf()
    armature = gltf.node(name="Armature", scale=[0.01] * 3, rotation=about("x", 90))
    spine = chain(gltf, 5, armature, 30, "spine")
    fingers = [chain(gltf, 4, spine[-1], 3, f"finger{at}_") for at in range(15)]
    joints = spine + [joint for finger in fingers for joint in finger]
    tips = {finger[-1] for finger in fingers}
    slots = [at for at, joint in enumerate(joints) if weighted_tips or joint not in tips]
    skin_part(gltf, joints, slots, stored=world(gltf, armature), parent=armature)
    curls = [swing(joint, "x", 5 + 2 * at) for at, finger in enumerate(fingers) for joint in finger]
    gltf.clip("mixamo.com", *map(swing, spine), *curls)
    return gltf


def puppet():
    """Rigid parts, as voxel rigs have: a base, a body, and two arms of one mesh, one mirrored."""
    gltf = Gltf()
    wrapper = gltf.node(
        name="Sketchfab_model", matrix=compose(0, about("x", -90), [2] * 3).T.ravel().tolist()
    )
    gltf.node(wrapper, name="base", mesh=gltf.mesh(), translation=[3, 0, 0])
    body = gltf.node(wrapper, name="body", mesh=gltf.mesh(), translation=[0, 1, 0])
    arm = gltf.mesh(name="arm")
    left = gltf.node(body, name="left", mesh=arm, translation=[1, 0, 0])
    right = gltf.node(body, name="right", mesh=arm, translation=[-1, 0, 0], scale=[-1, 1, 1])
    socket = gltf.node(left, name="socket", extras={"socket": True})
    gltf.clip("Walk", swing(left), swing(right, "x"), (body, "translation", [0, 1], [[0, 1, 0], [0, 2, 0]]))
    gltf.clip("Aim", swing(socket, end=3), swing(left))
    return gltf


def terrain(side, normals=True, **keys):
    """A bumpy sheet of side * side vertices over the unit square, facing up, whose UVs are its x and z."""
    x, z = (each.ravel() for each in np.meshgrid(*[np.linspace(0, 1, side)] * 2))
    positions = np.c_[x, 0.05 * np.sin(9 * x) * np.cos(7 * z), z]
    first = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    indices = first + np.array([0, side, 1, 1, side, side + 1])
    keys |= {"NORMAL": np.tile([0.0, 1, 0], (len(x), 1))} if normals else {}
    gltf = Gltf()
    gltf.node(
        mesh=gltf.mesh(
            gltf.primitive(positions, indices=indices, normals=False, TEXCOORD_0=np.c_[x, z], **keys)
        )
    )
    return gltf
