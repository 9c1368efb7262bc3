"""A clip of one rig on another is held against that other rig acting the same motion itself."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.pose import pose_at
from asset_studio.formats.load import load_model
from asset_studio.repair.retarget.joint_map import JointPair, RigMatch
from asset_studio.repair.retarget.retargeter import Retargeter
from tests.support import humanoids
from tests.support.gltf import Gltf, tri
from tests.support.humanoids import BONES, CLIPS, Humanoid, turn
from tests.support.repairs import about, chain, skin_part, swing

pytestmark = pytest.mark.slow

FLAT = dict.fromkeys(("collarL", "collarR", "armL", "armR", "thighL", "thighR"), "root")
RIGS = {
    "mixamo": {"centimetres": True},
    "mixamo-bare": {"prefix": "", "axes": "world", "yaw": 180},
    "unreal": {"style": "unreal", "axes": 1, "droop": 45, "root": True, "yaw": 90},
    "rigify": {"style": "rigify", "axes": 2, "droop": 30, "root": True, "parents": FLAT, "twists": True},
    "kaykit": {"style": "kaykit", "legs": 0.4, "arms": 0.7, "root": True},
    "vrm": {"style": "vrm", "axes": "world", "yaw": 180, "legs": 1.2},
    "biped": {
        "style": "biped",
        "axes": 3,
        "droop": 60,
        "parents": {"thighL": "spine", "thighR": "spine", "collarL": "neck", "collarR": "neck"},
    },
    "ik-feet": {"style": "kaykit", "axes": 4, "root": True, "parents": {"footL": "root", "footR": "root"}},
    "nameless": {"nameless": True, "axes": 5, "droop": 40, "yaw": -90, "root": True},
    "nameless-with-twists": {"nameless": True, "twists": True},
    "resting-in-a-pose": {"style": "unreal", "axes": 6, "frozen": True, "centimetres": True},
}


def unpaired(joint_map):
    return [pair for pair in joint_map.pairs if not (pair.hero and pair.source)]


def errors(hero, source, clip="Walk", match=RigMatch.HUMANOID, corrections=()):
    """The worst gap of any joint in metres, and of its turn in degrees."""
    model, clips = hero.model, source.model
    retargeter = Retargeter(model, clips, corrections)
    assert retargeter.joint_map.match is match
    index = [each.name for each in clips.animations].index(f"Armature|{clip}")
    made, gaps, angles = retargeter.clip(index, clip), [], []
    assert made.duration == 1
    assert {each.interpolation for each in made.channels} == {"LINEAR"}
    for time in (0, 0.2, 0.5, 0.9):
        played, expected = hero.played(model, made, time), hero.expected(clip, time)
        for part in (hero.names.keys() & source.names.keys()) - {"root"}:
            gaps.append(np.linalg.norm(played[part][:3, 3] - expected[part][:3, 3]))
            cosine = (np.trace(played[part][:3, :3] @ np.linalg.inv(expected[part][:3, :3])) - 1) / 2
            angles.append(np.degrees(np.arccos(min(cosine, 1))))
    return max(gaps), max(angles)


def assert_exact(*arguments, **keys):
    metres, degrees = errors(*arguments, **keys)
    assert metres < 0.004
    assert degrees < 0.5


@pytest.mark.parametrize("rig", RIGS)
def test_any_rig_takes_and_gives_clips(rig):
    other = {"style": "rigify", "prefix": "", "axes": 9, "droop": 20, "legs": 0.8, "clips": ["Walk"]}
    ours, theirs = Humanoid(**RIGS[rig], clips=["Walk"]), Humanoid(**other)
    assert_exact(ours, theirs)
    assert_exact(theirs, ours)


@pytest.mark.parametrize("style", ["mixamo", "unreal", "kaykit"])
@pytest.mark.parametrize("yaw", [0, 180])
def test_bare_joints_that_rest_in_the_first_frame(style, yaw):
    source = Humanoid(style, mesh=False, frozen=True, centimetres=True, yaw=yaw, clips=["Walk"])
    metres, degrees = errors(Humanoid("vrm", axes=1, droop=45), source)
    assert metres < 0.02
    assert degrees < 6


@pytest.mark.parametrize("clip", CLIPS)
@pytest.mark.parametrize("mesh", [True, False])
def test_short_legs_stay_on_the_ground_and_still_jump(clip, mesh):
    hero, source = Humanoid("kaykit", legs=0.3), Humanoid(mesh=mesh, clips=[clip])
    made = Retargeter(hero.model, source.model).clip(0, clip)
    for time in (0, 0.3, 0.5):
        played = hero.played(hero.model, made, time)
        air = 0.3 * 0.4 * np.sin(np.pi * time) * (clip == "Hop")
        assert min(played["footL"][1, 3], played["footR"][1, 3]) == pytest.approx(0.1 + air, abs=0.003)
        assert played["hips"][2, 3] == pytest.approx(0.3 * 1.2 * time, abs=0.003)


@pytest.mark.parametrize(
    "hero", [{}, {"legs": 0.6, "arms": 1.5}, {"droop": 45, "yaw": 180}, {"frozen": True}, {"root": True}]
)
@pytest.mark.parametrize(
    "source",
    [
        {"prefix": ""},
        {"prefix": "mixamorig1:", "mesh": False, "frozen": True, "centimetres": True},
        {"root": True},
    ],
)
def test_the_same_rig_keeps_its_own_bones(hero, source):
    metres, degrees = errors(Humanoid(**hero), Humanoid(**source, clips=["Walk"]), match=RigMatch.SAME_RIG)
    assert metres < 0.012
    assert degrees < 0.5


@pytest.mark.parametrize("rest", [{"translation": [0, 0, 0]}, {"rotation": about("x", 90)}])
def test_a_source_that_rests_elsewhere_than_it_plays(rest):
    source = Humanoid(mesh=False, axes="world", clips=["Walk"])
    source.gltf.json["nodes"][source.nodes["hips"]] |= rest
    metres, degrees = errors(Humanoid("unreal"), source)
    assert metres < 0.02
    assert degrees < 0.5


def test_equal_names_with_other_axes_are_not_the_same_rig():
    assert_exact(Humanoid(axes=1), Humanoid(axes=2, clips=["Walk"]))
    assert_exact(Humanoid(axes="world"), Humanoid(clips=["Walk"]))


def test_a_big_head_neither_sinks_nor_holds_the_body_in_the_air():
    hero, source = Humanoid("kaykit", head=0.2), Humanoid(axes="world")
    hips = source.nodes["hips"]
    source.gltf.clip(
        "Lie", (hips, "translation", [0], [[0, 0.08, 0]]), (hips, "rotation", [0], [about("x", -90)])
    )
    model = hero.model
    pose = pose_at(model, Retargeter(model, source.model).clip(0, "Lie"))
    assert pose.bounds()[0][1] == pytest.approx(0, abs=0.005)
    assert pose.world[hero.nodes["hips"], 1, 3] < 0.18  # a straight neck would hold it at 0.2


def test_a_root_keeps_the_travel():
    hero = Humanoid("kaykit", root=True, legs=0.5)
    made = Retargeter(hero.model, Humanoid("unreal", root=True, clips=["Walk"]).model).clip(0, "Walk")
    assert hero.played(hero.model, made, 1)["root"][:3, 3] == pytest.approx([0, 0, 0.6], abs=1e-3)


def test_limbs_of_one_bone_point_where_the_hand_and_foot_are():
    stubby, full = Humanoid("stubby", droop=70, clips=["Walk"]), Humanoid(clips=["Walk"])
    for hero, source in ((stubby, full), (full, stubby)):
        made = Retargeter(hero.model, source.model).clip(0, "Walk")
        poses = hero.played(hero.model, made, 0.2), source.expected("Walk", 0.2)
        for start, end in (("armL", "handL"), ("thighR", "footR")):
            ours, theirs = (each[end][:3, 3] - each[start][:3, 3] for each in poses)
            assert ours / np.linalg.norm(ours) == pytest.approx(theirs / np.linalg.norm(theirs), abs=0.01)


def test_helpers_take_no_role():
    hero = Humanoid("unreal", root=True)
    nodes, parts = hero.gltf.json["nodes"], hero.nodes
    helpers = {
        "ik_hand_l": "root",
        "ik_foot_l": "root",
        "upperarm_twist_01_l": "armL",
        "ankle_fwd_l": "footL",
    }
    for name, parent in helpers.items():
        joint = hero.gltf.node(parts[parent], name=name, translation=[0, 0.02, 0])
        hero.gltf.node(joint, name=f"{name}_end")
        children = nodes[parts[parent]]["children"]
        children.insert(0, children.pop())
    hero.gltf.json["skins"][0]["joints"] += [at for at, each in enumerate(nodes) if each["name"] in helpers]
    binds = [np.linalg.inv(each).T.ravel() for each in pose_at(_without_skin(hero)).world]
    skin = hero.gltf.json["skins"][0]
    skin["inverseBindMatrices"] = hero.gltf.accessor(np.array(binds)[skin["joints"]])
    source = Humanoid(clips=["Walk"])
    assert_exact(hero, source)
    misses = unpaired(Retargeter(hero.model, source.model).joint_map)
    assert {pair.hero for pair in misses} == {"root", *helpers}


def _without_skin(rig):
    gltf = Gltf()
    gltf.json |= {
        "scenes": rig.gltf.json["scenes"],
        "nodes": [
            {k: v for k, v in each.items() if k not in ("mesh", "skin")} for each in rig.gltf.json["nodes"]
        ],
    }
    return decode_model(gltf.glb())


@pytest.mark.parametrize("style", ["mixamo", "unreal"])
def test_two_skins_with_a_copy_of_the_joints_each(style):
    hero = Humanoid(style)
    json, count = hero.gltf.json, len(hero.gltf.json["nodes"])
    json["nodes"] += [
        each | ({"children": [c + count for c in each["children"]]} if "children" in each else {})
        for each in json["nodes"]
    ]
    json["scenes"][0]["nodes"] += [each + count for each in json["scenes"][0]["nodes"]]
    json["nodes"][-1]["skin"] = hero.gltf.add(
        "skins", **json["skins"][0] | {"joints": [j + count for j in json["skins"][0]["joints"]]}
    )
    model = hero.model
    made = Retargeter(model, Humanoid(clips=["Walk"]).model).clip(0, "Walk")
    world = pose_at(model, made, 0.4).world
    for part in ("handL", "footR"):
        assert world[hero.nodes[part] + count] == pytest.approx(hero.expected("Walk", 0.4)[part], abs=0.005)


def test_a_mirrored_rig_walks_forwards():
    hero, source = Humanoid("unreal"), Humanoid(clips=["Walk"])
    hero.gltf.json["nodes"][hero.nodes[None]]["scale"] = [-1, 1, 1]
    played = hero.played(hero.model, Retargeter(hero.model, source.model).clip(0, "Walk"), 0.2)
    assert played["toesR"][:3, 3] == pytest.approx(source.expected("Walk", 0.2)["toesL"][:3, 3], abs=0.004)


def test_a_source_that_stretches_stretches_nothing():
    hero, source = Humanoid("unreal"), Humanoid()
    elbow = source.nodes["elbowL"]
    source.gltf.clip(
        "Reach",
        (elbow, "translation", [0, 1], [[0, 0.28, 0], [0, 0.6, 0.6]]),
        (elbow, "scale", [0, 1], [[1] * 3, [2] * 3]),
    )
    retargeter = Retargeter(hero.model, source.model)
    played, rest = hero.played(hero.model, retargeter.clip(0, "Reach"), 1), hero.played(hero.model, None, 0)
    for start, end in BONES:
        now, before = (np.linalg.norm(each[end][:3, 3] - each[start][:3, 3]) for each in (played, rest))
        assert now == pytest.approx(before, rel=1e-5)
    assert played["elbowL"][:3, 3] - played["armL"][:3, 3] == pytest.approx([0.198, 0, 0.198], abs=1e-3)
    assert list(retargeter.left_out(0)) == [("scale", "mixamorig:LeftForeArm")]


def beast(**keys):
    """A humanoid's names on four legs."""
    rig = Humanoid(**keys)
    nodes = rig.gltf.json["nodes"]
    nodes[rig.nodes["spine"]]["rotation"] = about("x", 90)
    if "skins" in rig.gltf.json:
        skin, world = rig.gltf.json["skins"][0], pose_at(rig.model).world
        skin["inverseBindMatrices"] = rig.gltf.accessor(
            np.linalg.inv(world[skin["joints"]]).swapaxes(1, 2).reshape(-1, 16)
        )
    rig.gltf.clip("Nod", swing(rig.nodes["head"]))
    return rig


@pytest.mark.parametrize("source", [{"axes": "world", "nameless": True}, {"style": "vrm", "mesh": False}, {}])
def test_four_legs_on_two_get_a_plain_message(source):
    retargeter = Retargeter(Humanoid().model, beast(**source).model)
    assert retargeter.joint_map.match is RigMatch.NONE
    assert "four legs" in retargeter.joint_map.message
    with pytest.raises(AssetError) as raised:
        retargeter.clip(0, "Nod")
    assert raised.value.code == "rigs-differ"


def test_a_model_without_joints_takes_no_clips():
    joint_map = Retargeter(decode_model(tri().glb()), Humanoid(clips=["Walk"]).model).joint_map
    assert joint_map.match is RigMatch.NONE
    assert "no skeleton" in joint_map.message


def tail(step=0.3, roll=0):
    gltf = Gltf()
    joints = chain(gltf, 4, step=step)
    for joint in joints:
        gltf.json["nodes"][joint]["rotation"] = about("y", roll)
    skin_part(gltf, joints, range(4))
    return gltf, joints


@pytest.mark.parametrize(("roll", "match"), [(0, RigMatch.SAME_RIG), (90, RigMatch.BY_NAME)])
def test_other_bodies_match_by_name(roll, match):
    (hero, joints), (source, _) = tail(0.5, roll), tail()
    source.clip("Wag", swing(joints[1], "z", 90))
    model = decode_model(hero.glb())
    retargeter = Retargeter(model, decode_model(source.glb()))
    assert retargeter.joint_map.match is match
    assert pose_at(model, retargeter.clip(0, "Wag"), 1).world[joints[3], :3, 3] == pytest.approx(
        [-1, 1, 0], abs=1e-4
    )


def test_corrections_pair_and_unpair():
    hero, source = Humanoid("kaykit"), Humanoid(prefix="", clips=["Walk"])
    source.gltf.json["nodes"][source.nodes["handL"]]["name"] = "Paw"
    source.gltf.json["nodes"][source.nodes["head"]]["name"] = "Skull"
    corrections = [("hand.l", "Paw"), ("toes.r", ""), ("", "LeftToeBase"), ("wing", "Hips")]
    joint_map = Retargeter(hero.model, source.model, corrections).joint_map
    assert JointPair("hand.l", "Paw", "left hand", corrected=True) in joint_map.pairs
    assert {pair.hero for pair in unpaired(joint_map)} == {"", "toes.l", "toes.r"}
    assert joint_map.unknown == ("wing",)
    assert_exact(hero, source, corrections=corrections)


def test_a_correction_makes_a_humanoid_of_a_rig_that_was_not_found():
    hero, source = Humanoid("stubby"), Humanoid("stubby", axes=3, prefix="my_", clips=["Walk"])
    for part in ("armL", "armR", "handL", "handR"):
        source.gltf.json["nodes"][source.nodes[part]]["name"] = part.upper().replace("A", "X")
    assert Retargeter(hero.model, source.model).joint_map.match is RigMatch.NONE
    corrections = [("arm.L", "XRML"), ("arm.R", "XRMR"), ("hand.L", "HXNDL"), ("hand.R", "HXNDR")]
    metres, degrees = errors(hero, source, corrections=corrections)
    assert metres < 0.01
    assert degrees < 0.5


_HERO, _SOURCE = Humanoid("kaykit", root=True), Humanoid(mesh=False, frozen=True, clips=["Walk"])


@settings(max_examples=20, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(*(st.sampled_from(["", *each.names.values()]) for each in (_HERO, _SOURCE))), max_size=6
    )
)
def test_any_correction_gives_a_clip(corrections):
    made = Retargeter(_HERO.model, _SOURCE.model, corrections).clip(0, "Walk")
    assert np.isfinite(pose_at(_HERO.model, made, 0.5).world).all()


def test_it_pickles():
    retargeter = Retargeter(Humanoid("kaykit").model, Humanoid(clips=["Walk"]).model)
    ours, copied = (each.clip(0, "Walk") for each in (retargeter, pickle.loads(pickle.dumps(retargeter))))
    assert [each.values.tobytes() for each in ours.channels] == [
        each.values.tobytes() for each in copied.channels
    ]


_LIBRARY = "downloads/characters/quaternius/AnimationLibrary_Godot_Standard.gltf"


@pytest.mark.parametrize(
    ("hero", "limbs"),
    [
        (
            "downloads/characters/mesh2motion/human-male.glb",
            "upperarm_l lowerarm_l hand_l thigh_r calf_r foot_r",
        ),
        (
            "corpus/game/assets/meshes/Knight.glb",
            "upperarm.l lowerarm.l wrist.l upperleg.r lowerleg.r foot.r",
        ),
        (
            "downloads/fbx/maya_kenney_character_7700_binary.fbx",
            "LeftArm LeftForeArm LeftHand RightUpLeg RightLeg RightFoot",
        ),
    ],
)
def test_a_real_library_walks_on_real_heroes(shared_folder, hero, limbs):
    hero, source = (load_model(Assets(shared_folder), each)[0] for each in (hero, _LIBRARY))
    walk = next(clip for clip in source.animations if clip.name == "Walk_Loop")
    made = Retargeter(hero, source).clip(walk.index, "Walk")

    def bones(pose, names):
        nodes = {node.name: node.index for node in pose.model.all_nodes}
        found = np.diff(pose.world[[nodes[name] for name in names.split()], :3, 3], axis=0)[[0, 1, 3, 4]]
        return found / np.linalg.norm(found, axis=1, keepdims=True)

    theirs = "DEF-upper_arm.L DEF-forearm.L DEF-hand.L DEF-thigh.R DEF-shin.R DEF-foot.R"
    for time in (0, 0.3, 0.8):
        pose = pose_at(hero, made, time)
        assert bones(pose, limbs) == pytest.approx(bones(pose_at(source, walk, time), theirs), abs=0.02)
        heights = np.concatenate([pose.positions(*part)[:, 1] for part in hero.parts if part[0].skin])
        assert abs(heights.min()) < 0.005 * heights.max()


def test_only_a_limb_that_could_be_paired_is_worth_mending():
    def worth(hero, source):
        pairs = Retargeter(hero.model, source.model).joint_map.pairs
        return [each.hero or each.source for each in pairs if each.worth_mending]

    source = Humanoid(clips=["Walk"])
    assert worth(Humanoid("kaykit", root=True), source) == []  # it has no fingers, collars or neck
    assert worth(Humanoid("stubby"), source) == []
    source = Humanoid("stubby", mesh=False, clips=["Walk"])
    source.gltf.node(source.nodes["chest"], name="Odd")
    assert sorted(worth(Humanoid("kaykit"), source)) == [
        "lowerarm.l",
        "lowerarm.r",
        "lowerleg.l",
        "lowerleg.r",
    ]


def test_bare_joints_along_the_bodys_axes_stand_true_whatever_their_first_frame(monkeypatch):
    def shrug(time):
        turns, *rest = humanoids.walk(time)
        turns |= {"collarL": turn(z=14), "collarR": turn(z=-14), "toesL": turn(x=-15), "toesR": turn(x=-15)}
        return turns, *rest

    monkeypatch.setitem(CLIPS, "Walk", shrug)
    monkeypatch.setitem(humanoids._SIDE, "arm", ("collar#", 0.12, -0.03, 0))
    source = Humanoid(axes="world", mesh=False, frozen=True, clips=["Walk"])
    assert errors(Humanoid("vrm", axes=1), source)[1] < 1
