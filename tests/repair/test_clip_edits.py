import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.cli.main import main
from asset_studio.core.assets import Assets
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.sources import MemorySource
from asset_studio.repair.clips.motion import MotionGauge
from asset_studio.repair.clips.patterns import clip_keys, picked
from asset_studio.repair.pipeline import repair
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.repair.step_values.clip_range import ClipRange
from asset_studio.targets.registry import get_target
from asset_studio.targets.verdict import Asset, Kind
from tests.support.gltf import rig, tri
from tests.support.repairs import about, swing
from tests.support.striders import PHASE, TIMES, strider
from tests.support.validator import validator_errors


class Edited:
    def __init__(self, gltf, *steps, target="web"):
        old = Assets(MemorySource({"m.glb": gltf.glb()}))
        request = Request(steps=tuple(map(RecipeStep.parse, steps)))
        self.outcome = repair(old, Asset("m", Kind.MESH, "m.glb"), get_target(target), request)
        new = self.outcome.assets_after(old)
        self.before, self.after, self.data = (
            old.load_model("m.glb"),
            new.load_model("m.glb"),
            new.load("m.glb"),
        )
        self.names = [clip.name for clip in self.after.animations]
        self.said = " ".join(each.message for each in (*self.outcome.changes, *self.outcome.unrepaired))


def track(model, name, clip=0, times=TIMES):
    node = next(each.index for each in model.all_nodes if each.name == name)
    return np.array([pose_at(model, model.animations[clip], time).world[node, :3, 3] for time in times])


def motion(model, clip=0):
    return MotionGauge(model).measure(model.animations[clip])


def every_kind_of_key():
    gltf, random = tri(), np.random.default_rng(1)
    gltf.first_primitive["targets"] = [{"POSITION": gltf.accessor(np.eye(3) * each)} for each in (1, 2)]
    times = [0.25, 0.5, 1, 2]
    turns = np.array([about("y", each) for each in (0, 80, 170, 100)])
    for kind in ("LINEAR", "STEP", "CUBICSPLINE"):
        rows = 12 if kind == "CUBICSPLINE" else 4
        slopes = random.normal(size=(4, 4)) / 2
        gltf.clip(
            kind,
            (0, "translation", times, random.normal(size=(rows, 3)), kind),
            (0, "weights", times, random.random(rows * 2), kind),
            (
                0,
                "rotation",
                times,
                np.stack([slopes, turns, -slopes], 1).reshape(-1, 4) if rows > 4 else turns,
                kind,
            ),
            (0, "scale", [0.6], random.random((rows // 4, 3)), kind),
        )
    return gltf


@pytest.mark.slow
@pytest.mark.parametrize(("start", "end"), [(0.3, 1.7), (0.1, 0.5), (0.5, 1), (1.2, 1.3), (0, 0.2), (0.7, 9)])
def test_a_trimmed_clip_plays_as_that_stretch_did(start, end):
    kinds = ("LINEAR", "STEP", "CUBICSPLINE")
    edited = Edited(every_kind_of_key(), *(f"trim-clip={kind}:{start}-{end}" for kind in kinds))
    times = np.linspace(0, min(end, 2) - start, 38)
    for old, new in zip(edited.before.animations, edited.after.animations, strict=True):
        assert new.duration == pytest.approx(times[-1])
        for was, now in zip(old.channels, new.channels, strict=True):
            assert (now.times[0], now.interpolation) == (0, was.interpolation)
            assert now.sample([0, 9]) == pytest.approx(was.sample([start, end]), abs=1e-6)
            assert now.sample(times[1:-1]) == pytest.approx(was.sample(times[1:-1] + start), abs=1e-4)
    assert validator_errors(edited.data) == [set()]


def test_a_cubic_is_cut_at_its_value_worked_by_hand():
    gltf, still = tri(), [0, 0, 0]
    gltf.clip("Ease", (0, "translation", [0, 2], [still] * 4 + [[8, 0, 0], still], "CUBICSPLINE"))
    (channel,) = Edited(gltf, "trim-clip=Ease:0.5-1").after.animations[0].channels
    # x = 6 t² - 2 t³, so its slope is 12 t - 6 t².
    assert channel.values[:, :, 0] == pytest.approx(np.array([[4.5, 1.25, 4.5], [6, 4, 6]]))


def test_a_stretch_becomes_a_clip_and_shared_keys_stay():
    gltf = rig()
    gltf.clip("Take:1-30", (1, "translation", [0, 2], [[0, 0, 0], [4, 0, 0]]))
    gltf.add("animations", **gltf.json["animations"][0] | {"name": "Twin"})
    edited = Edited(gltf, "trim-clip=Take:1-30:0.5-1:Jump-up:2", "trim-clip=Take:1-30:1-")
    assert edited.names == ["Take:1-30", "Twin", "Jump-up:2"]
    xs = [clip.channels[0].values[:, 0].tolist() for clip in edited.after.animations]
    assert xs == [[2, 4], [0, 4], [1, 2]]


def library(*names):
    gltf = rig()
    for at, name in enumerate(names):
        gltf.clip(name, swing(1, end=at + 1))
    return gltf


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ("trim-clip=Wlak:0-1", 'Did you mean "Walk"?'),
        ("trim-clip=Walk:5-6", "lasts 2 s"),
        ("trim-clip=Walk:0-1:Idle", 'called "Idle" already'),
        ("in-place=Wlak", 'Did you mean "Walk"?'),
        ("order-clips=Wlak", 'Did you mean "Walk"?'),
    ],
)
def test_a_step_that_cannot_be_made_says_why(step, said):
    edited = Edited(library("Idle", "Walk"), step)
    assert said in edited.said
    assert not edited.outcome.files


@pytest.mark.parametrize(
    ("steps", "left"),
    [
        (["order-clips=ab,3"], [("ab", 5), ("3", 4), ("A", 1), ("A", 2), ("a*", 3)]),
        (["drop-clips=A#1,a*#1"], [("A", 2), ("3", 4), ("ab", 5)]),
        (["rename-clips=A#2:B", "keep-clips=A,B"], [("A", 1), ("B", 2)]),
        (["trim-clip=A#2:0-0.5", "keep-clips=A"], [("A", 1), ("A", 0.5)]),
        (["drop-clips=A,3", "rename-clips=ab:A"], [("a*", 3), ("A", 5)]),
    ],
)
def test_any_one_clip_can_be_named(steps, left):
    edited = Edited(library("A", "A", "a*", "", "ab"), *steps)
    assert [(clip.name, clip.duration) for clip in edited.after.animations] == left


NAMES = st.text("a*#12 :-,\n[", min_size=1, max_size=5)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(NAMES, min_size=1, max_size=6), st.sampled_from(["", "b", "b:1-2"]))
def test_a_key_picks_its_clip_alone_and_survives_in_a_range(names, new):
    for at, key in enumerate(clip_keys(names)):
        assert picked(key, names) == [at]
        assert ClipRange.parse(str(wanted := ClipRange(key, 0.25, 3, new))).among([key]) == wanted


@pytest.mark.slow
@pytest.mark.parametrize("carrier", ["Armature", "Root", "Hips"])
@pytest.mark.parametrize("kind", ["LINEAR", "CUBICSPLINE"])
def test_a_walk_loops_on_the_spot_and_keeps_its_sway_and_bob(carrier, kind):
    edited = Edited(strider(carrier, kind), "in-place")
    assert (motion(edited.before).speed, motion(edited.before).root) == (pytest.approx(1.5), carrier)
    assert motion(edited.before).ends_meet
    swaying = np.c_[0.04 * np.sin(PHASE), 1 + 0.03 * np.sin(2 * PHASE), 0 * PHASE]
    assert track(edited.after, "Hips") == pytest.approx(swaying, abs=1e-4)
    assert "1.50 m/s" in edited.said
    assert validator_errors(edited.data) == [set()]


@pytest.mark.parametrize("target", ["web", "rocco"])
@pytest.mark.parametrize("steps", [("in-place", "scale=2"), ("scale=2", "in-place", "trim-clip=Walk:0-1")])
def test_the_speed_is_still_known_at_the_final_size(steps, target):
    after = motion(Edited(strider("Hips"), *steps, target=target).after)
    assert (after.speed, after.in_place, after.travels) == (pytest.approx(3), True, False)


@pytest.mark.parametrize("carrier", ["Root", "Hips"])
def test_a_stretch_from_the_middle_of_a_walk_plays_at_the_origin(carrier):
    walk = strider(carrier, path=np.c_[0 * TIMES, 1 + 0 * TIMES, 1.5 * TIMES], loose_foot=carrier == "Hips")
    after = Edited(walk, "trim-clip=Walk:1-2", "in-place").after
    assert track(after, "Hips", times=[0, 0.5, 1]) == pytest.approx(np.array([[0, 1, 0]] * 3), abs=1e-4)
    if carrier == "Hips":
        assert track(after, "Loose", times=[0.5])[0] == pytest.approx([0, 0, -0.2], abs=1e-4)


def test_a_leap_keeps_its_height_and_does_not_wander():
    ahead = 4 * np.clip(TIMES - 0.5, 0, 1)
    height = 1 + np.sin(np.pi * ahead / 4)
    hips = track(Edited(strider("Hips", path=np.c_[0 * ahead, height, ahead]), "in-place").after, "Hips")
    assert hips[:, 1] == pytest.approx(height, abs=1e-5)
    assert np.abs(hips[:, 2]).max() < 0.3  # at a steady pace it would stray by 1 m


def test_a_lap_is_travel_though_it_ends_where_it_began():
    lap = np.c_[2 * np.cos(PHASE) - 2, 1 + 0 * PHASE, 2 * np.sin(PHASE)]
    edited = Edited(strider("Root", path=lap), "in-place")
    assert motion(edited.after).speed == pytest.approx(2 * np.pi, rel=0.01)
    assert np.abs(track(edited.after, "Root")).max() < 1e-4


def test_feet_that_are_keyed_beside_the_hips_stay_with_them():
    edited = Edited(strider("Hips", loose_foot=True), "in-place")
    assert track(edited.after, "Loose") == pytest.approx(
        np.c_[0 * PHASE, 0 * PHASE, 0.2 * np.sin(PHASE)], abs=1e-4
    )


def test_one_who_sits_down_has_no_travel_and_ends_apart():
    gltf = strider("Hips", path=np.outer(TIMES / 2, [0, -0.4, -0.3]) + np.array([0, 1, 0]), planted=True)
    edited = Edited(gltf, "in-place")
    assert not edited.outcome.files
    sat = motion(edited.before)
    assert (sat.speed, sat.ends_meet, sat.gap_metres) == (0, False, pytest.approx(0.5))


def test_inspect_gives_the_speed_and_the_gap(tmp_path, capsys):
    gltf = strider("Root")
    gltf.clip("Bow", swing(3, "x", 40))
    (tmp_path / "m.glb").write_bytes(gltf.glb())
    main(["inspect", str(tmp_path / "m.glb"), "--json"])
    walk, bow = json.loads(capsys.readouterr().out)["animations"]
    assert (walk["speed"], walk["travel"]) == (pytest.approx(1.5), pytest.approx([0, 0, 3], abs=1e-5))
    assert (walk["ends_meet"], bow["ends_meet"], bow["gap"]["degrees"]) == (True, False, pytest.approx(40))
    main(["inspect", str(tmp_path / "m.glb")])
    assert "Walk  (travels at 1.50 m/s)" in capsys.readouterr().out
