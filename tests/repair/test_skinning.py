import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.gltf.transforms import compose
from tests.support.gltf import Gltf, rig
from tests.support.repairs import (
    Repaired,
    about,
    chain,
    corners,
    farthest,
    hatted,
    mixamo,
    puppet,
    skin_part,
    swing,
)
from tests.support.validator import validator_errors

pytestmark = pytest.mark.slow

EIGHT_BITS = 0.004  # what the engine's rounding of weights moves a vertex of these models by, at most


def two_skins(second_stored=None, same_armature=True):
    gltf = Gltf()
    joints = chain(gltf, 3)
    others = joints if same_armature else chain(gltf, 3, gltf.node(translation=[2, 0, 0]))
    skin_part(gltf, joints, [0, 1])
    skin_part(gltf, others, [1, 2], stored=second_stored)
    gltf.clip("Wave", *map(swing, sorted({*joints[1:], *others[1:]})))
    return gltf


def skins_bound_in_two_poses():
    gltf = Gltf()
    joints = chain(gltf, 3)
    skin_part(gltf, joints, [0, 1, 2])
    gltf.json["nodes"][joints[1]]["rotation"] = about("z", 90)
    skin_part(gltf, joints, [0, 1, 2])
    gltf.clip("Wave", swing(joints[1]))
    return gltf


def skin_in_another_scene():
    gltf = two_skins(same_armature=False)
    first, armature, body, other_body = gltf.json["scenes"][0]["nodes"]
    gltf.json["scenes"] = [{"nodes": [armature, other_body]}, {"nodes": [first, body]}]
    gltf.json["scene"] = 1
    del gltf.json["animations"][0]["channels"][2:]
    return gltf


def with_static_prop():
    gltf = hatted()
    gltf.node(name="floor", mesh=gltf.mesh(), translation=[5, 0, 0])
    gltf.json["scenes"].append({"nodes": gltf.json["scenes"][0]["nodes"][:2]})
    return gltf


def with_spinning_hat():
    gltf = hatted(scale=[2, 2, 2])
    gltf.clip("Spin", swing(len(gltf.json["nodes"]) - 1, "y"))
    return gltf


def with_morphing_hat():
    gltf = hatted(rotation=about("y", 40), scale=[3, 3, 3])
    gltf.json["meshes"][1]["primitives"][0]["targets"] = [{"POSITION": gltf.accessor([[0, 0, 1]] * 3)}]
    gltf.clip("Puff", (len(gltf.json["nodes"]) - 1, "weights", [0, 1], [0, 1]))
    return gltf


def with_hat_hidden_at_rest():
    gltf = hatted(scale=[0, 0, 0])
    gltf.clip("Show", (len(gltf.json["nodes"]) - 1, "scale", [0, 1], [[0, 0, 0], [1, 1, 1]]))
    return gltf


def with_root_motion():
    gltf = mixamo()
    gltf.clip("Run", (0, "translation", [0, 1], [[0, 0, 0], [0, 0, 4]]))
    return gltf


def with_unweighted_part():
    gltf = hatted()
    gltf.json["nodes"][-1]["skin"] = 0
    return gltf


def rooted_under_an_outsider():
    gltf = puppet()
    gltf.add("nodes", name="outsider", children=[0], translation=[9, 9, 9])
    return gltf


SAFE = {
    "hat": (hatted, ["bind-rigid"]),
    "mirrored hat": (lambda: hatted(scale=[-1, 1, 1]), ["bind-rigid"]),
    "stretched hat": (lambda: hatted(scale=[1, 3, 0.5], rotation=about("x", 30)), ["bind-rigid"]),
    "static prop": (with_static_prop, ["bind-rigid"]),
    "spinning hat": (with_spinning_hat, ["bind-rigid"]),
    "unweighted part": (with_unweighted_part, ["bind-rigid"]),
    "one armature": (two_skins, ["merge-skins"]),
    "other bind space": (lambda: two_skins(compose([1, 2, 3], about("x", 90), [0.01] * 3)), ["merge-skins"]),
    "two armatures": (lambda: two_skins(same_armature=False), ["merge-skins"]),
    "other scene": (skin_in_another_scene, ["merge-skins"]),
    "mixamo": (mixamo, ["drop-unused-joints", "bake-bind-pose"]),
    "root motion": (with_root_motion, ["drop-unused-joints", "skin-animation"]),
    "puppet": (puppet, ["skin-animation"]),
    "outsider": (rooted_under_an_outsider, ["skin-animation"]),
}


@pytest.mark.parametrize("target", ["rocco", "rocco-next"])
@pytest.mark.parametrize("name", SAFE)
def test_the_engine_draws_every_pose_as_authored(name, target):
    build, codes = SAFE[name]
    fixed = Repaired(build(), target)
    assert list(fixed.outcome.applied) == codes
    assert fixed.outcome.after.notes == ()
    assert farthest(fixed.before, fixed.after) < 1e-5
    assert farthest(fixed.before, fixed.engine) < EIGHT_BITS
    assert [clip.duration for clip in fixed.outcome.after.clips] == [
        clip.duration for clip in fixed.before.animations
    ]
    assert set(fixed.before.nodes) <= set(fixed.after.nodes)


def test_the_validator_finds_nothing_new():
    builds = [build for build, _ in SAFE.values()]
    builds += [
        skins_bound_in_two_poses,
        with_morphing_hat,
        with_hat_hidden_at_rest,
        lambda: mixamo(True),
        five_weights,
    ]
    inputs = [build().glb() for build in builds]
    errors = validator_errors(*inputs, *(Repaired(data, lossy=True).data for data in inputs))
    assert [new - old for old, new in zip(errors, errors[len(inputs) :], strict=False)] == [set()] * len(
        inputs
    )


def test_skins_of_one_armature_share_their_joints():
    fixed = Repaired(two_skins(compose([1, 2, 3], about("x", 90), [0.01] * 3)))
    assert fixed.outcome.after.joints == 3


def test_a_joint_bound_in_two_poses_gets_a_stand_in():
    fixed = Repaired(skins_bound_in_two_poses())
    assert fixed.outcome.after.joints > 3
    assert farthest(fixed.before, fixed.engine, at_rest=False) < EIGHT_BITS


def test_a_skin_outside_the_scene_is_named_as_lost():
    assert "body1" in Repaired(skin_in_another_scene()).outcome.losses[0]


def test_a_mirrored_part_still_faces_outwards():
    engine = Repaired(puppet()).engine
    triangles = corners(engine)
    faces = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    normals = np.vstack([part.normals[part.indices[::3]] for _, part in engine.parts])
    assert np.allclose(faces / np.linalg.norm(faces, axis=1, keepdims=True), normals, atol=1e-5)
    assert np.allclose(normals, [0, 1, 0], atol=1e-5)


def test_morph_targets_follow_a_part_into_the_skin():
    fixed = Repaired(with_morphing_hat())
    assert farthest(fixed.before, fixed.after) < 1e-5
    assert "morph weights" in fixed.why_not


def test_a_part_with_no_size_at_rest_plays():
    fixed = Repaired(with_hat_hidden_at_rest())
    assert farthest(fixed.before, fixed.engine, at_rest=False) < EIGHT_BITS


def test_a_hat_stays_on_the_head_in_a_bind_pose_that_is_not_the_rest_pose():
    gltf = hatted()
    bound = corners(Repaired(gltf).before)
    gltf.json["nodes"][1]["rotation"] = about("z", 120)
    fixed = Repaired(gltf, only=frozenset({"bind-rigid"}))
    stored = corners(fixed.engine)
    assert np.allclose(
        np.linalg.norm(stored - stored[-1, 0], axis=2),
        np.linalg.norm(bound - bound[-1, 0], axis=2),
        atol=1e-5,
    )


def test_dropping_a_joint_keeps_the_length_of_the_clips_that_keyed_it():
    gltf = mixamo()
    tip = 9
    gltf.clip("Only the tip", swing(tip, end=2))
    gltf.clip("The tip is last", swing(1), swing(tip, end=3))
    fixed = Repaired(gltf)
    assert [clip.duration for clip in fixed.outcome.after.clips] == [1, 2, 3]
    assert farthest(fixed.before, fixed.engine) < EIGHT_BITS


def test_folding_is_skipped_and_named_unless_asked_for():
    fixed = Repaired(mixamo(weighted_tips=True))
    assert (fixed.outcome.files, fixed.outcome.skipped) == ({}, ("fold-joints",))
    assert Repaired(mixamo(weighted_tips=True), asked={"fold-joints": ""}).outcome.after.joints == 64


def test_folding_takes_the_least_moving_leaf_and_reports_the_true_distance():
    fixed = Repaired(mixamo(weighted_tips=True), lossy=True)
    assert '"finger0_3"' in fixed.outcome.losses[0]
    assert fixed.outcome.after.notes == ()
    assert fixed.outcome.movement.clip == "mixamo.com"
    assert 0 < fixed.outcome.movement.distance == pytest.approx(farthest(fixed.before, fixed.after), rel=0.01)


def test_a_flat_skeleton_folds_into_neighbours():
    gltf = Gltf()
    joints = [gltf.node(translation=[at, 0, 0]) for at in range(70)]
    skin_part(gltf, joints, list(range(70)))
    gltf.clip(
        "Lift", *((joint, "translation", [0, 1], [[joint, 0, 0], [joint, joint // 2, 0]]) for joint in joints)
    )
    fixed = Repaired(gltf, lossy=True)
    assert fixed.outcome.after.joints == 64
    assert farthest(fixed.before, fixed.after) < 1e-4


def test_node_animation_that_needs_too_many_joints_is_left_alone_with_the_reason():
    gltf = Gltf()
    mesh = gltf.mesh()
    gltf.clip("All", *(swing(gltf.node(mesh=mesh)) for _ in range(65)))
    fixed = Repaired(gltf, lossy=True)
    assert fixed.outcome.files == {}
    assert "65 joints" in fixed.why_not
    assert "Blender" in fixed.why_not


def five_weights():
    gltf = rig(
        joints=5,
        JOINTS_0=np.array([[0, 1, 2, 3]] * 3, np.uint8),
        WEIGHTS_0=[[0.05, 0.15, 0.2, 0.2]] * 3,
        JOINTS_1=np.array([[4, 0, 0, 0]] * 3, np.uint8),
        WEIGHTS_1=[[0.4, 0, 0, 0]] * 3,
    )
    gltf.clip("Fifth", (5, "translation", [0, 1], [[0, 0, 0], [1, 0, 0]]))
    return gltf


def test_the_four_largest_weights_are_kept_not_the_first_four():
    assert Repaired(five_weights()).outcome.skipped == ("four-weights",)
    fixed = Repaired(five_weights(), lossy=True)
    assert corners(fixed.engine, 0, 1)[0, 0, 0] == pytest.approx(0.4 / 0.95, abs=0.005)
    assert fixed.outcome.losses == ("Loses up to 5% of the weight of 3 vertices.",)
    assert fixed.outcome.movement.distance == pytest.approx(0.4 / 0.95 - 0.4, rel=1e-3)


_scales = st.sampled_from([[1, 1, 1], [0.01] * 3, [-1, 1, 1], [1, 2, 0.5], [3, 3, 3]])
_nodes = st.tuples(st.integers(0, 20), _scales, st.integers(-170, 170), st.booleans(), st.booleans())


@given(st.lists(_nodes, min_size=1, max_size=6), st.booleans())
def test_any_tree_of_rigid_parts_keeps_its_poses(nodes, skinned):
    gltf = hatted() if skinned else puppet()
    mesh, moving = gltf.mesh(), []
    for parent, scale, degrees, has_mesh, moves in nodes:
        count = len(gltf.json["nodes"])
        keys = {"scale": scale, "rotation": about("y", degrees), "translation": [0.5, 0, 0]}
        node = gltf.node(
            parent % count if parent < 18 else None, **keys | ({"mesh": mesh} if has_mesh else {})
        )
        moving += [swing(node, "x")] * moves
    if moving:
        gltf.clip("More", *moving)
    fixed = Repaired(gltf)
    assert fixed.outcome.after.notes == ()
    assert farthest(fixed.before, fixed.engine, steps=2) < EIGHT_BITS * max(1, fixed.outcome.movement.size)


def resting_bent(degrees, shared):
    """An arm that was bound straight and rests bent. Its clip straightens it."""
    gltf = Gltf()
    joints = chain(gltf, 6)
    skin_part(gltf, joints, [0, 1, 2, 5] if shared else [0, 0, 0])
    if not shared:
        mesh = gltf.json["meshes"][0]["primitives"][0]["attributes"]
        mesh["JOINTS_0"] = gltf.accessor(np.repeat([[0] * 4, [1, 0, 0, 0], [5, 0, 0, 0]], 3, 0).astype("u1"))
    gltf.json["nodes"][joints[1]]["rotation"] = about("z", degrees)
    gltf.clip("Straighten", swing(joints[1], degrees=degrees))
    return gltf


@pytest.mark.parametrize("shared", [False, True])
def test_with_no_clip_the_engine_draws_the_rest_pose(shared):
    fixed = Repaired(resting_bent(25, shared))
    assert fixed.outcome.applied == ("bake-rest-pose",)
    assert np.allclose(corners(fixed.before), corners(fixed.engine), atol=1e-5)
    assert farthest(fixed.before, fixed.after) < (0.0075 * fixed.outcome.movement.size if shared else 1e-5)
    pose = pose_at(fixed.after)
    assert np.allclose(pose.skin_matrices(fixed.after.parts[0][0].skin), np.eye(4), atol=1e-5)
    assert validator_errors(fixed.data) == [set()]


def test_a_rest_pose_that_would_bend_the_clips_needs_lossy():
    fixed = Repaired(resting_bent(70, shared=True))
    assert (fixed.outcome.files, fixed.outcome.skipped) == ({}, ("bake-rest-pose",))
    assert "allow the lossy repairs" in fixed.why_not
    assert Repaired(resting_bent(70, shared=True), lossy=True).outcome.applied == ("bake-rest-pose",)


def test_a_rest_pose_far_from_the_bind_pose_is_forced_and_the_loss_named(monkeypatch):
    def forced():
        return Repaired(resting_bent(130, True), asked={"force-rest-pose": ""}, lossy=True)

    fixed = forced()
    assert fixed.outcome.applied == ("force-rest-pose",)
    assert np.allclose(corners(fixed.before), corners(fixed.engine), atol=1e-5)
    drift = farthest(fixed.before, fixed.after) / fixed.outcome.movement.size
    assert drift == pytest.approx(fixed.outcome.movement.share, rel=0.1)
    assert f"by up to {fixed.outcome.movement.share:.1%}" in fixed.outcome.losses[-1]
    assert validator_errors(fixed.data) == [set()]
    monkeypatch.setattr("asset_studio.repair.skinning.rest_pose._refit_weights", lambda *_: None)
    assert drift < 0.9 * forced().outcome.movement.share


def test_a_folded_joint_stays_bent_as_it_rests():
    gltf = mixamo(weighted_tips=True)
    for node in gltf.json["nodes"]:
        if node.get("name", "").endswith("_3"):
            node["rotation"] = about("z", 60)
    fixed = Repaired(gltf, only=frozenset({"fold-joints"}))
    assert fixed.outcome.after.joints == 64
    assert np.allclose(corners(fixed.before), corners(fixed.after), atol=1e-5)


def test_a_repair_that_never_settles_is_taken_back(monkeypatch):
    monkeypatch.setattr("asset_studio.repair.skinning.bind_pose.stand_up", lambda rig: True)
    fixed = Repaired(mixamo(), only=frozenset({"drop-unused-joints", "bake-bind-pose"}))
    assert fixed.outcome.applied == ("drop-unused-joints",)
    assert "does not settle" in fixed.why_not


def test_a_clip_with_no_channels_does_not_stop_a_repair():
    gltf = hatted()
    gltf.add("animations", name="Empty")
    assert [clip.name for clip in Repaired(gltf).outcome.after.clips] == ["Wave", "Empty"]
