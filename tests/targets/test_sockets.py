"""Sockets, against places worked by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.core.assets import Assets
from asset_studio.core.gltf.instance import ModelInstance
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.gltf.sockets import Offset, angles_of, rigid
from asset_studio.core.sources import MemorySource
from asset_studio.project.source.attach_lines import attach_lines
from asset_studio.targets.registry import get_target
from asset_studio.targets.verdict import Asset, Kind
from tests.support.gltf import Gltf
from tests.support.repairs import MESH, about, skin_part, swing
from tests.support.sockets import arm

ROCCO, WEB = get_target("rocco"), get_target("web")


def view_of(gltf, target):
    return target.engine_view(Assets(MemorySource({MESH: gltf.glb()})), Asset("m", Kind.MESH, MESH))


def frame(gltf, target, joint="hand.r", clip=None, time=1.0):
    model, rule = view_of(gltf, target).model, target.traits.socket_rule
    pose = pose_at(model, None if clip is None else model.animations[clip], time)
    return rule.frame(pose, rule.sockets(model)[joint])


def test_a_rig_at_a_hundredth_moves_the_socket_and_scales_neither_prop_nor_offset():
    # The shoulder at (0, 1, 0) has turned a quarter about z, so the hand is 0.5 m above it, with x up.
    placed = frame(arm(), ROCCO, clip=0) @ Offset(pos=(0.1, 0.2, 0), rot=(90, 0, 0), scale=2).matrix
    assert placed[:3] == pytest.approx(np.array([[0, 0, 2, -0.2], [2, 0, 0, 1.6], [0, 2, 0, 0]]), abs=1e-6)


def test_with_no_clip_rocco_takes_the_bind_place_and_three_js_the_rest_place():
    gltf = arm()
    gltf.json["nodes"][1]["rotation"] = about("z", -90)
    assert frame(gltf, ROCCO)[:3, 3] == pytest.approx([0.5, 1, 0], abs=1e-6)
    assert frame(gltf, WEB)[:3, 3] == pytest.approx([0, 0.5, 0], abs=1e-6)


def test_a_clip_that_scales_the_joint_scales_only_a_child():
    gltf = arm()
    gltf.clip("Swell", (1, "scale", [0, 1], [[1, 1, 1], [3, 3, 3]]))
    assert frame(gltf, ROCCO, clip=1)[:3] == pytest.approx(np.c_[np.eye(3), [1.5, 1, 0]], abs=1e-6)
    assert frame(gltf, WEB, clip=1)[:3] == pytest.approx(np.c_[3 * np.eye(3), [1.5, 1, 0]], abs=1e-6)


def test_the_socket_is_taken_after_the_fade_and_the_grounding():
    gltf = arm()
    gltf.clip("Droop", swing(1, "z", -150))
    hero = ModelInstance(view_of(gltf, ROCCO).model)
    hero.play("Raise")
    hero.mix("Droop", 0.5)
    hero.time, hero.fade_time = 1 / 3, 0.6
    # Halfway from 30° to -90° is -30°, so the hand is 0.25 m under the place that it was bound in.
    cos, rule = 3**0.5 / 2, ROCCO.traits.socket_rule
    wanted = np.array([[cos, 0.5, 0, cos / 2], [-0.5, cos, 0, 0.75], [0, 0, 1, 0]])
    assert rule.frame(hero.pose(), 2)[:3] == pytest.approx(wanted, abs=1e-6)
    hero.feet, hero.grounded = ["hand.r"], True
    assert rule.frame(hero.pose(), 1)[:3, 3] == pytest.approx([0, 1.25, 0], abs=1e-6)


def test_a_sheared_joint_keeps_its_x_and_squares_its_y():
    # Stretched twofold along x, the hand's axes at 45° become (2, 1, 0) and (-2, 1, 0).
    gltf = arm(shoulder={"scale": [2, 1, 1]}, hand={"rotation": about("z", 45)})
    axes = np.array([[2, -1, 0], [1, 2, 0], [0, 0, 5**0.5]]) / 5**0.5
    assert frame(gltf, ROCCO)[:3] == pytest.approx(np.c_[axes, [1, 1, 0]], abs=1e-6)


def test_a_mirrored_joint_does_not_mirror_the_prop():
    assert frame(arm(hand={"scale": [-1, 1, 1]}), ROCCO)[:3, :3] == pytest.approx(np.diag([-1, 1, -1]))


def test_a_flattened_joint_keeps_its_place():
    assert rigid(np.c_[np.zeros((4, 3)), [1, 2, 3, 1]])[:3].tolist() == np.c_[np.eye(3), [1, 2, 3]].tolist()


def test_rocco_takes_only_the_skins_members_and_of_two_namesakes_the_parent():
    gltf = Gltf()
    empty = gltf.node(name="twin")
    parent = gltf.node(empty, name="twin")
    child, unweighted = gltf.node(parent, name="twin"), gltf.node(parent, name="Tip")
    gltf.node(child, name="grip")
    skin_part(gltf, [child, unweighted, parent], [0])
    assert ROCCO.traits.socket_rule.sockets(view_of(gltf, ROCCO).model) == {"twin": parent, "Tip": unweighted}
    assert "grip" in WEB.traits.socket_rule.sockets(view_of(gltf, WEB).model)


def test_of_namesakes_on_two_branches_the_skins_first_wins():
    gltf = Gltf()
    left, right = gltf.node(name="hand"), gltf.node(name="hand")
    skin_part(gltf, [right, left], [0])
    assert ROCCO.traits.socket_rule.sockets(view_of(gltf, ROCCO).model) == {"hand": right}


@given(st.tuples(*[st.sampled_from([0, 90, -90, 180]) | st.floats(-180, 180)] * 3))
def test_angles_give_back_their_turn(rot):
    turn = Offset(rot=rot).turn
    assert Offset(rot=angles_of(turn)).turn == pytest.approx(turn, abs=1e-5)


def test_the_roc_names_the_joint_exactly_and_gives_a_quaternion():
    view = view_of(arm(hand={"name": 'h"${a}\n'}), ROCCO)
    assert attach_lines(ROCCO, view, 2, "Big Axe", Offset((0.00001, -0.25, 0), (0, 90, 0), 2)) == (
        '# 1 is the id of the hero\'s Draw. In loaded: big_axe = Mesh.resolve(manifest, "Big Axe")\n'
        'Attach({ draw: 1, joint: "h\\"\\${a}\\n" }, [Draw({ ..Draw.default, mesh: model.big_axe, '
        "pos: { x: 0.00001, y: -0.25, z: 0.0 }, rot: { x: 0.0, y: 0.707107, z: 0.0, w: 0.707107 }, "
        "scale: { x: 2.0, y: 2.0, z: 2.0 } })])\n"
    )


def test_the_lines_for_three_js_use_its_name_and_undo_the_bones_scale():
    assert attach_lines(WEB, view_of(arm(), WEB), 2, "axe.glb", Offset((0.1, 0, 0))).splitlines()[1:] == [
        'hero.getObjectByName("handr").add(prop);',
        "prop.position.set(10, 0, 0);",
        "prop.quaternion.set(0, 0, 0, 1);",
        "prop.scale.set(100, 100, 100);",
    ]


def test_under_a_stretched_bone_three_js_gets_a_matrix():
    view = view_of(arm(shoulder={"scale": [2, 1, 1]}), WEB)
    lines = attach_lines(WEB, view, 2, "axe.glb", Offset(rot=(0, 0, 45)))
    assert "prop.matrix.set(35.355, -35.355, 0, 0, 70.711, 70.711, 0, 0, 0, 0, 100, 0, 0, 0, 0, 1);" in lines
