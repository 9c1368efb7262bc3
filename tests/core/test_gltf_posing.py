"""Templates, instances, clips and skins."""

import dataclasses
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.core import AssetError, ModelInstance
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.gltf.transforms import compose, decompose, normalized
from tests.support.games import walker
from tests.support.gltf import TRIANGLE, Gltf, rig, tri

HALF = math.sqrt(0.5)


def posed(gltf, time=0.0):
    model = decode_model(gltf.glb())
    return pose_at(model, model.animations[0] if model.animations else None, time).vertices()


def along_x(*values):
    return [[value, 0, 0] for value in values]


def test_every_ancestor_of_a_joint_counts():
    gltf = rig(np.float32(TRIANGLE) * 100)
    gltf.json["scenes"][0]["nodes"].remove(1)
    gltf.node(children=[1], scale=[0.01] * 3, rotation=[HALF, 0, 0, HALF])
    gltf.json["nodes"][0]["translation"] = [9, 9, 9]  # a skinned mesh's own node does not
    gltf.clip("still", (1, "rotation", [0], [[0, 0, 0, 1]]))
    assert posed(gltf)[2] == pytest.approx([0, 0, 1], abs=1e-6)


@pytest.mark.parametrize(
    ("interpolation", "time", "x"),
    [
        *[
            (kind, time, x)
            for kind in ("LINEAR", "STEP")
            for time, x in ((1, 2), (1.1, 2), (-1, 0), (0.5, 1))
        ],
        ("LINEAR", 0.25, 0.5),
        ("STEP", 0.49, 0),
    ],
)
def test_sampling_at_and_around_keys(interpolation, time, x):
    gltf = rig()
    gltf.clip("a", (1, "translation", [0, 0.5, 1], along_x(0, 1, 2), interpolation))
    assert posed(gltf, time)[0, 0] == pytest.approx(x)


def test_a_time_typed_as_a_keys_own_lands_on_it():
    gltf = rig()
    gltf.clip("a", (1, "translation", [0, 0.1], along_x(0, 1), "STEP"))
    assert posed(gltf, 0.1)[0, 0] == 1


def test_cubic_tangents_scale_with_the_gap_between_keys():
    gltf = rig()
    gltf.clip("a", (1, "translation", [0, 2], along_x(0, 0, 1, -1, 1, 0), "CUBICSPLINE"))
    assert posed(gltf, 1)[0, 0] == pytest.approx(0.5 + 0.125 * 2 + 0.125 * 2)


def test_rotations_take_the_short_arc_at_an_even_pace_from_signed_short_keys():
    gltf = rig()
    gltf.clip("a", (1, "rotation", [0, 3], np.int16([[0, 0, 0, 32767], [0, 0, -23170, -23170]])))
    gltf.json["accessors"][-1]["normalized"] = True
    assert posed(gltf, 1)[1] == pytest.approx([math.cos(math.pi / 6), 0.5, 0], abs=1e-4)


@given(
    st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=5), min_size=1, max_size=4),
    st.floats(-1, 10, width=32),
)
def test_channels_sampled_together_agree_with_each_alone(keys, time):
    gltf = rig(joints=len(keys))
    times = [sorted(set(each)) for each in keys]
    gltf.clip("a", *[(1 + at, "translation", t, along_x(*np.square(t))) for at, t in enumerate(times)])
    model = decode_model(gltf.glb())
    expected = [np.interp(time, t, np.square(t)) for t in times]
    assert pose_at(model, model.animations[0], time).world[1:, 0, 3] == pytest.approx(expected, abs=1e-4)
    assert [c.sample(time)[0, 0] for c in model.animations[0].channels] == pytest.approx(expected, abs=1e-4)


@given(st.tuples(*[st.integers(-9, 9)] * 4), st.tuples(*[st.sampled_from([-2, -0.5, 0.01, 1, 30])] * 3))
def test_a_matrix_survives_being_taken_apart(rotation, scale):
    matrix = compose((1, 2, 3), normalized(np.array(rotation, float)), scale)
    np.testing.assert_allclose(compose(*decompose(matrix)), matrix, atol=1e-9)


def test_channels_bind_by_index_and_repeated_names_are_advised():
    gltf = rig(joints=3, JOINTS_0=np.uint8([[0, 0, 0, 0], [1, 0, 0, 0], [2, 0, 0, 0]]))
    gltf.json["nodes"][1:] = [{"name": "Bone"}, {"name": "Bone"}, {}]
    for name in ("Go", "Go", None):
        gltf.clip(name, (2, "translation", [0], [[0, 0, 5]]))
    model = decode_model(gltf.glb())
    assert posed(gltf)[:, 2].tolist() == [0, 5, 0]
    assert [clip.name for clip in model.animations] == ["Go", "Go", "animation_2"]
    assert {advice.code for advice in model.advice} == {"ambiguous-node-name", "ambiguous-clip-name"}
    assert ModelInstance(model, "Go").clip.index == 0


def test_a_fifth_influence_counts():
    fifth = {"JOINTS_1": np.uint8([[4, 0, 0, 0]] * 3), "WEIGHTS_1": [[0.2, 0, 0, 0]] * 3}
    gltf = rig(joints=5, JOINTS_0=np.uint8([[0, 1, 2, 3]] * 3), WEIGHTS_0=[[0.2] * 4] * 3, **fifth)
    gltf.json["nodes"][5]["translation"] = [1, 0, 0]
    assert posed(gltf)[0] == pytest.approx([0.2, 0, 0])


@pytest.mark.parametrize("weights", [[0.4, 0.4, 0, 0], [0, 0, 0, 0]])
def test_uneven_weights_do_not_pull_towards_the_origin(weights):
    far = np.float32(TRIANGLE) + 100
    gltf = rig(far, 2, JOINTS_0=np.uint8([[0, 1, 200, 0]] * 3), WEIGHTS_0=[weights] * 3)
    np.testing.assert_allclose(posed(gltf), far)
    assert [advice.code for advice in decode_model(gltf.glb()).advice] == ["weights-not-normalised"]


def test_a_rigid_hat_and_a_second_skin_follow_their_joints():
    gltf = rig()
    gltf.node(1, mesh=gltf.mesh())
    other = gltf.node(translation=[0, 0, -4])
    gltf.node(mesh=0, skin=gltf.add("skins", joints=[other]))
    gltf.clip("a", (1, "translation", [0], [[0, 0, 3]]))
    assert posed(gltf)[::3, 2].tolist() == [3, 3, -4]


def test_morph_weights_come_from_the_clip_else_the_node_else_the_mesh():
    gltf = tri()
    gltf.first_primitive["targets"] = [
        {"POSITION": gltf.accessor([move] * 3)} for move in ([1, 0, 0], [0, 1, 0])
    ]
    gltf.json["meshes"][0]["weights"] = [0.5, 0]
    assert posed(gltf)[0].tolist() == [0.5, 0, 0]
    gltf.json["nodes"][0]["weights"] = [0, 0.25]
    assert posed(gltf)[0].tolist() == [0, 0.25, 0]
    gltf.clip("a", (0, "weights", [0, 1], [0, 0, 1, 0.5]))
    assert posed(gltf, 0.5)[0].tolist() == [0.5, 0.25, 0]


def test_a_sheared_matrix_is_kept():
    gltf = tri()
    gltf.json["nodes"][0]["matrix"] = [1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 7, 1]
    assert posed(gltf)[2].tolist() == [2, 1, 7]


def test_a_broken_channel_costs_only_itself():
    gltf = rig()
    gltf.clip(
        "a",
        (1, "scale", [1, 0], along_x(1, 1)),
        (9, "scale", [0], along_x(1)),
        (1, "translation", [0], along_x(4)),
    )
    clip = decode_model(gltf.glb()).animations[0]
    assert ([channel.index for channel in clip.channels], len(clip.advice)) == ([2], 2)


def test_nodes_are_listed_depth_first_after_the_scene():
    gltf = Gltf()
    gltf.json |= {"scene": 1, "scenes": [{"nodes": []}, {"name": "walker", "nodes": [3, 0]}]}
    gltf.json["nodes"] = [
        {"name": "flag"},
        {"name": "turret"},
        {"children": [1]},
        {"name": "hull", "children": [2]},
    ]
    assert decode_model(gltf.glb()).nodes == ("walker", "hull", "turret", "flag")


def test_a_voxel_rig_has_colours_rigid_clips_and_empty_parts():
    gltf = Gltf()
    hull = gltf.node(
        name="hull", mesh=gltf.mesh(gltf.primitive(indices=[0, 1, 2], COLOR_0=[[1, 0.5, 0]] * 3))
    )
    gltf.node(hull, name="muzzle", extras={"socket": True})
    gltf.clip("drive", (hull, "translation", [0, 1], along_x(0, 2)))
    model = decode_model(gltf.glb())
    assert model.parts[0][1].colors[0].tolist() == [1, 0.5, 0, 1]
    assert (model.materials[0].metallic, model.all_nodes[1].extras) == (1, {"socket": True})
    assert posed(gltf, 0.5)[0].tolist() == [1, 0, 0]
    empty = Gltf()
    empty.json |= {key: [] for key in ("nodes", "meshes", "accessors", "bufferViews", "buffers")}
    assert pose_at(decode_model(empty.glb())).bounds() is None


def test_a_chain_of_5000_nodes_loads_and_a_cycle_is_refused():
    gltf = tri()
    gltf.json["scenes"][0]["nodes"] = [5000]
    gltf.json["nodes"] += [{"children": [at], "translation": [1, 0, 0]} for at in range(5000)]
    assert posed(gltf)[0].tolist() == [5000, 0, 0]
    gltf.json["nodes"][0]["children"] = [5000]
    with pytest.raises(AssetError, match="cycle"):
        posed(gltf)


def test_two_instances_stand_in_two_poses_and_leave_the_template_alone():
    model = decode_model(walker().glb())
    first, second = ModelInstance(model, "Slide"), ModelInstance(model, "Rise")
    first.time = second.time = 0.5
    assert first.pose().vertices()[0].tolist() == [0.5, 0, 0]
    assert second.node("joint0").position == (0, 0.25, 0)
    assert pose_at(model).vertices().tolist() == TRIANGLE
    with pytest.raises(dataclasses.FrozenInstanceError):
        model.scene.children[0].name = "x"
    with pytest.raises(ValueError, match="read-only"):
        model.parts[0][1].positions[0] = 1


def test_playing_loops_holds_restarts_and_stops():
    instance = ModelInstance(decode_model(walker().glb()))
    instance.time = 5
    assert (instance.time, instance.animation) == (0, None)
    instance.play("Slide", speed=2)
    instance.advance(0.625)
    with pytest.raises(AssetError, match='"Slide", "Rise"'):
        instance.play("Swim")
    assert (instance.time, instance.animation) == (0.25, "Slide")
    instance.play("Slide", loop=False)
    assert instance.time == 0
    instance.advance(9)
    assert (instance.node("joint0").position, instance.animation) == ((1, 0, 0), "Slide")


def test_a_handle_is_live_and_a_clip_wins_only_while_it_plays():
    instance = ModelInstance(decode_model(walker().glb()))
    joint = instance.node("joint0")
    assert (instance.node("joint0"), instance.node("nobody"), instance.node("").index) == (joint, None, 0)
    joint.position, joint.scale = (0, 0, 3), (2, 2, 2)
    instance.play("Slide")
    assert instance.pose().vertices()[1].tolist() == [2, 0, 0]
    instance.stop()
    assert (joint.position, joint.rotation) == ((0, 0, 3), (0, 0, 0, 1))


@pytest.mark.parametrize("seed", range(4))
def test_the_bounds_of_a_large_rigid_part_are_those_of_all_its_vertices(seed):
    random = np.random.default_rng(seed)
    turn = random.normal(size=4)
    gltf = Gltf()
    gltf.node(
        mesh=gltf.mesh(gltf.primitive(random.normal(size=(900, 3)))),
        rotation=(turn / np.linalg.norm(turn)).tolist(),
        scale=random.uniform(-3, 3, 3).tolist(),
        translation=[5, -2, 1e4],
    )
    pose = pose_at(decode_model(gltf.glb()))
    vertices = pose.vertices()
    assert np.allclose(pose.bounds(), (vertices.min(axis=0), vertices.max(axis=0)), rtol=0, atol=1e-6)
