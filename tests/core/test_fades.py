"""Every expected value is worked by hand from the engine's rules, on the rig of `leg`."""

import numpy as np
import pytest

from asset_studio.core import AssetError, Assets, ModelInstance
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.feet import find_feet, worst_sinks
from tests.support.fading import FOOT, HIP, about_z, leg
from tests.support.gltf import rig, tri


def near(values):
    return pytest.approx(values, abs=1e-5)


def instance(clip, gltf=None, **keys):
    return ModelInstance(decode_model((gltf or leg()).glb()), clip, **keys)


def place(each, node):
    return each.pose().world[node, :3, 3].tolist()


@pytest.mark.parametrize(("fade", "degrees"), [(-3, 60), (0, 60), (0.25, 30), (0.5, 0), (1, -60), (7, -60)])
def test_joints_mix_in_local_space_so_the_leg_keeps_its_length(fade, degrees):
    hero = instance("Forward")
    hero.mix("Back", fade)
    angle = np.radians(degrees)
    assert place(hero, FOOT) == near([np.sin(angle), 0.5 - np.cos(angle), 0])


def test_rotations_take_the_short_arc_and_scales_mix_linearly():
    gltf = leg()
    gltf.clip("A", (HIP, "rotation", [0], [about_z(170)]))
    gltf.clip("B", (HIP, "rotation", [0], [about_z(-170)]), (HIP, "scale", [0], [[3, 3, 3]]))
    hero = instance("A", gltf)
    hero.mix("B", 0.5)
    assert place(hero, FOOT) == near([0, 3, 0])  # straight up, and twice as long


def test_each_side_starts_from_rest_and_is_clamped_at_its_own_time():
    hero = instance(None)
    hero.play("Rise", loop=False)
    hero.mix("Slide", 0.25)
    hero.advance(1)  # (0, 2, 0), and Slide holds (2, 1, 0)
    assert (hero.fade_time, place(hero, HIP)) == (0.5, near([0.5, 1.75, 0]))
    hero.play("Forward")
    hero.mix("Rise", 0.5)  # Rise keys no rotation, so its side is upright
    assert hero.node("hip").rotation == near(about_z(30))


@pytest.mark.parametrize(
    ("clip", "second", "fade", "x"),
    [
        (None, "Rise", 0, 0),
        (None, None, 0.5, 0),
        ("Rise", None, 1, 0),
        (None, "Rise", 0.25, 3),
        (None, "Rise", 0.001, 3.996),
        ("Rise", None, 0.25, 1),
    ],
)
def test_no_clip_alone_is_the_bind_pose_and_in_a_mix_the_rest_pose(clip, second, fade, x):
    hero = instance(clip, leg(rest_x=4), bind_pose=True)
    hero.mix(second, fade)
    assert hero.pose().vertices()[0] == near([x, 0, 0])


def test_an_instance_with_no_clip_still_stands_at_rest():
    assert instance(None, leg(rest_x=4)).pose().vertices()[0] == near([4, 0, 0])


def test_sync_puts_the_second_clip_at_the_same_phase():
    hero = instance("Rise")
    hero.mix("Slide", 1, sync=True)
    hero.advance(2.5)  # a quarter of the way into its second round
    assert (hero.fade_time, place(hero, HIP)) == (0.125, near([0.5, 1, 0]))
    hero.stop()
    hero.mix("Slide", 1, sync=True)
    hero.advance(0.2)
    assert hero.fade_time == 0


def test_grounding_lifts_by_the_deepest_foot_and_never_lowers():
    hero = instance("Forward")
    hero.mix("Back", 0.5)
    assert (hero.feet, hero.sink) == (("end",), near(0.5))
    hero.grounded = True
    assert (hero.sink, place(hero, HIP)) == (near(0.5), near([0, 1, 0]))
    assert hero.pose().vertices()[0] == near([0, 0, 0])
    hero.fade = 0.25
    assert hero.sink == near(0.75**0.5 - 0.5)
    hero.feet = ["end", "hip"]  # the hip is 0.5 below its own bind height
    assert place(hero, HIP) == near([0, 1, 0])
    hero.play("Rise")
    hero.time = 1
    assert (hero.sink, place(hero, FOOT)) == (0, near([0, 1, 0]))


def test_grounding_counts_from_the_bind_pose_and_is_skipped_in_it():
    gltf = leg()
    gltf.json["nodes"][FOOT]["translation"] = [0, -1.25, 0]
    hero = instance(None, gltf, bind_pose=True)
    hero.grounded = True
    assert (hero.sink, hero.pose().vertices()[2].tolist()) == (0, near([0, 1, 0]))
    hero.play("Rise")
    assert (hero.sink, place(hero, HIP)) == (near(0.25), near([0, 1.25, 0]))


@pytest.mark.parametrize("steps", [1, 3, 70])
def test_a_timed_change_is_linear_and_ends_on_the_new_clip(steps):
    hero = instance("Slide")
    hero.fade_to("Rise", 0.8)
    for _ in range(steps):
        hero.advance(0.2 / steps)
    assert (hero.animation, hero.fade_animation, hero.fade) == ("Slide", "Rise", near(0.25))
    assert place(hero, HIP) == near([0.6, 1.05, 0])
    for _ in range(steps):
        hero.advance(0.6 / steps)
    assert (hero.animation, hero.fade_animation, hero.fade, hero.time) == ("Rise", None, 0, near(0.8))


def test_a_change_turns_around_without_a_jump_and_a_third_clip_replaces_the_fainter():
    hero = instance("Slide")
    hero.fade_to("Rise", 1)
    hero.advance(0.25)
    before = place(hero, HIP)
    hero.fade_to("Slide", 1)
    assert (hero.fade_animation, hero.fade, place(hero, HIP)) == ("Slide", 0.75, near(before))
    hero.fade_to("Back", 1)
    assert (hero.animation, hero.fade_animation, hero.fade) == ("Slide", "Back", 0)
    hero.fade_to("Forward", 0)
    assert (hero.animation, hero.fade_animation) == ("Forward", None)


def test_unknown_names_raise_and_change_nothing():
    hero = instance("Forward")
    hero.mix("Back", 0.5)
    for call, code in (
        (lambda: hero.fade_to("Fly", 1), "unknown-clip"),
        (lambda: hero.mix("Fly", 1), "unknown-clip"),
        (lambda: setattr(hero, "feet", ["body"]), "unknown-joint"),
    ):
        with pytest.raises(AssetError) as raised:
            call()
        assert (raised.value.code, hero.sink) == (code, near(0.5))


def test_morph_weights_and_rigid_nodes_mix_too():
    gltf = tri()
    gltf.first_primitive["targets"] = [{"POSITION": gltf.accessor([[0, 0, 1.0]] * 3)}]
    gltf.clip("Swell", (0, "weights", [0], [1.0]))
    gltf.clip("Move", (0, "translation", [0], [[4, 0, 0]]))
    hero = instance("Swell", gltf)
    hero.mix("Move", 0.25)
    assert (hero.pose().vertices()[0].tolist(), hero.feet, hero.sink) == (near([1, 0, 0.75]), (), 0)


def test_the_worst_sink_at_each_fade():
    model = decode_model(leg().glb())
    forward, back = model.animations[:2]
    fades = np.array([0, 0.25, 0.5, 1])
    assert worst_sinks(model, (forward, back), ["end"], fades, True) == near([0, 0.75**0.5 - 0.5, 0.5, 0])


def test_out_of_phase_any_two_times_can_meet():
    gltf = rig()
    for name, heights in (("Down", [0, -1]), ("Up", [-1, 0])):
        gltf.clip(name, (1, "translation", [0, 1], [[0, y, 0] for y in heights]))
    model = decode_model(gltf.glb())
    worst = [
        worst_sinks(model, model.animations, ["joint0"], np.array([0.5]), sync)[0] for sync in (True, False)
    ]
    assert worst == near([0.5, 1])


@pytest.mark.parametrize(
    ("name", "feet"),
    [
        ("Knight", {"foot.l", "toes.l", "foot.r", "toes.r"}),
        ("robot", {"Foot.L", "Foot.R"}),
        ("Fox", {"b_LeftHand_011", "b_RightHand_08", "b_LeftFoot02_018", "b_RightFoot02_022"}),
    ],
)
def test_feet_are_found_on_real_rigs(corpus, name, feet):
    assert set(find_feet(Assets(corpus).load_model(f"game/assets/meshes/{name}.glb"))) == feet
