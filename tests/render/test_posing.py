"""The GPU's skinning and morphing, against the core's numpy posing."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from asset_studio.core.assets import Assets
from asset_studio.core.gltf.material import Material
from asset_studio.core.gltf.model import Mesh, Model, Node, Primitive, SceneGraph
from asset_studio.core.gltf.pose import pose_at
from asset_studio.render import layout
from asset_studio.render.camera import Camera, View
from asset_studio.render.draw_list import draw_lists
from asset_studio.render.prepared import prepare
from asset_studio.render.scene import TRANSPARENT, Item, Shading
from tests.support.gltf import Gltf, rig
from tests.support.pictures import at, front, item, lit, scene

SIZE = (256, 256)


def baked(posed):
    """The same picture from rigid meshes, whose vertices numpy has posed."""
    primitives = tuple(
        Primitive(posed.pose.positions(node, part).astype(np.float32), part.indices, part.material, part.mode)
        for node, part in posed.prepared.model.parts
    )
    node = Node(0, mesh=Mesh("", primitives))
    prepared = prepare(Model(SceneGraph("", (node,)), (node,)))
    return Item(prepared, prepared.rest)


def assert_gpu_agrees(draw, posed):
    scenes = [scene(each, background=TRANSPARENT, shading=Shading.ALPHA) for each in (posed, baked(posed))]
    for view in (View.DEFAULT, View.TOP):
        camera = layout.frame(scenes[0], Camera().facing(view), SIZE)
        on_gpu, in_numpy = (draw(each, camera, SIZE)[..., 3] > 0 for each in scenes)
        assert in_numpy.sum() > 100
        assert (on_gpu != in_numpy).sum() <= 4


def cloud(joints, sets, targets, vertices=120):
    """Points with random influences and morphs, and a clip that moves everything."""
    random = np.random.default_rng(joints)
    gltf = Gltf()
    weights = random.dirichlet(np.ones(4 * sets), vertices)
    keys = {
        "targets": [{"POSITION": gltf.accessor(random.normal(size=(vertices, 3)))} for _ in range(targets)]
    }
    for index in range(sets):
        keys[f"JOINTS_{index}"] = random.integers(0, joints, (vertices, 4)).astype(np.uint16)
        keys[f"WEIGHTS_{index}"] = weights[:, 4 * index : 4 * index + 4].copy()
    primitive = gltf.primitive(random.normal(size=(vertices, 3)), mode=0, normals=False, **keys)
    mesh = gltf.node(mesh=gltf.mesh(primitive), translation=[50, 0, 0])  # which a skin ignores
    armature = gltf.node(scale=[0.01] * 3, rotation=[0.7071068, 0, 0, 0.7071068])
    turns = random.normal(size=(joints, 4))
    turns /= np.linalg.norm(turns, axis=1, keepdims=True)
    nodes = [
        gltf.node(armature, rotation=turn.tolist(), translation=random.normal(size=3).tolist())
        for turn in turns
    ]
    gltf.json["nodes"][mesh]["skin"] = gltf.add("skins", joints=nodes)
    morphing = [(mesh, "weights", [0], random.uniform(-0.3, 0.3, targets))] if targets else []
    gltf.clip("Move", (nodes[-1], "scale", [0, 1], [[1, 1, 1], [3, 1, 2]]), *morphing)
    return gltf


@pytest.mark.parametrize(
    ("joints", "sets", "targets"), [(2, 1, 0), (1500, 1, 0), (40, 2, 0), (40, 5, 0), (3, 1, 60)]
)
def test_any_number_of_joints_influences_and_morphs(draw, joints, sets, targets):
    assert_gpu_agrees(draw, item(cloud(joints, sets, targets), clip=0, time=0.7))


@pytest.mark.parametrize(
    "name", ["Knight", "CesiumMan", "Fox", "RobotExpressive", "AnimatedMorphSphere", "CesiumMilkTruck"]
)
def test_real_clips(draw, corpus, name):
    model = Assets(corpus / "game" / "assets").load_model(f"meshes/{name}.glb")
    clip = model.animations[-1]
    posed = Item(prepare(model, max_texture=4), pose_at(model, clip, clip.duration * 0.4))
    assert_gpu_agrees(draw, posed)

    (draw_list,) = draw_lists(scene(posed), Camera(), SIZE, 1.0)
    for (node, primitive), (low, high) in zip(model.parts, draw_list.boxes, strict=True):
        points = draw_list.from_world(posed.pose.positions(node, primitive))
        assert (points >= low - 1e-4).all() and (points <= high + 1e-4).all()


BIG = [[-3, -2, 0], [3, -2, 0], [0, 4, 0]]


def test_normals_turn_with_the_joint_and_morph(draw):
    turned = rig(BIG)
    turned.json["nodes"][1]["rotation"] = [0, np.sin(np.pi / 8), 0, np.cos(np.pi / 8)]
    morphed = rig(BIG)
    morphed.first_primitive["targets"] = [{"NORMAL": morphed.accessor([[2, 0, 0]] * 3)}]
    morphed.json["meshes"][0]["weights"] = [0.5]
    for gltf in (turned, morphed):
        assert at(draw(scene(gltf, shading=Shading.NORMAL))) == approx([218, 128, 218], abs=2)


def test_a_mirrored_joint_does_not_turn_the_mesh_inside_out(draw):
    gltf = rig(BIG)
    gltf.json["nodes"][1]["scale"] = [-1, 1, 1]
    assert at(draw(scene(gltf, shading=Shading.NORMAL))) == approx([128, 128, 255], abs=2)


def test_two_instances_of_one_template_hold_their_own_poses(draw):
    gltf = rig()
    gltf.clip("Drop", (1, "translation", [0, 1], [[0, 0, 0], [0, -1, 0]]))
    first = item(gltf)
    model = first.prepared.model
    second = replace(first, pose=pose_at(model, model.animations[0], 1), offset=(-1, 0, 0))
    covered = lit(draw(scene(first, second)))
    quarters = covered.reshape(2, 32, 2, 32).mean(axis=(1, 3))
    assert quarters == approx(np.array([[0, 0.5], [0.5, 0]]), abs=0.03)


def test_the_heat_map_runs_from_grey_through_green_to_red(draw):
    joints = np.array([[0, 1, 0, 0]] * 3, np.uint8)

    def heat(weight):
        gltf = rig(BIG, joints=2, JOINTS_0=joints, WEIGHTS_0=[[1 - weight, weight, 0, 0]] * 3)
        return at(draw(scene(item(gltf, selected=2), shading=Shading.WEIGHTS), front()), 0.2, 0.8)

    assert np.ptp(heat(0.0)) < 20
    assert heat(0.5) == approx([0, 255, 0], abs=2)
    assert heat(1.0) == approx([255, 0, 0], abs=2)


def test_a_model_with_no_node_draws_nothing(draw):
    prepared = prepare(Model(SceneGraph("", ()), ()))
    assert not lit(draw(scene(Item(prepared, prepared.rest), shadow=True))).any()


def test_a_vertex_at_infinity_costs_only_its_own_triangle(draw):
    positions = np.array([*BIG, [np.inf, 0, 0], [np.nan, 0, 0], [0, 1, 0]], np.float32)
    node = Node(0, mesh=Mesh("", (Primitive(positions, np.arange(6, dtype=np.uint32), Material()),)))
    prepared = prepare(Model(SceneGraph("", (node,)), (node,)))
    shown = scene(Item(prepared, prepared.rest), shadow=True)
    assert lit(draw(shown, layout.frame(shown, Camera(), (64, 64)))).mean() > 0.2
