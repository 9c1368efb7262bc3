"""The step that adds another file's clips: its value, the names, the keys, and the file that it writes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.core.assets import Assets
from asset_studio.core.gltf.clip import Channel
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.gltf.transforms import compose
from asset_studio.core.sources import MemorySource
from asset_studio.formats.load import load_model
from asset_studio.repair.request import RecipeStep
from asset_studio.repair.retarget.clip_names import clip_names, free_names
from asset_studio.repair.retarget.keys import needed_keys
from asset_studio.repair.retarget.retargeter import Retargeter
from asset_studio.repair.step_files import GameAccess
from asset_studio.repair.step_values.clip_file import ClipFile
from tests.support.fbx import waving_fbx
from tests.support.humanoids import Humanoid
from tests.support.repairs import Repaired, about, swing
from tests.support.validator import validator_errors

pytestmark = pytest.mark.slow


def added(hero, source, options="", target="rocco"):
    files = MemorySource({"art/Walking.glb": source.gltf.glb()})
    steps = (RecipeStep("add-clips", f"art/Walking.glb{options}"),)
    return Repaired(hero.gltf, target, steps=steps, game=GameAccess(files=files))


def names(result):
    return [clip.name for clip in result.after.animations]


def test_the_value_is_read():
    text = 'art/a, b.fbx|clips=Rig|Walk, "Run, fast"|joints=mixamorig:Left Hand=hand|l,toe=,=tail'
    joints = (("mixamorig:Left Hand", "hand|l"), ("toe", ""), ("", "tail"))
    assert ClipFile.parse(text) == ClipFile("art/a, b.fbx", ("Rig|Walk", "Run, fast"), joints)


@pytest.mark.parametrize(
    "text", ["", "|clips=a", "a|clips=", "a|joints=b", "a|joints==", "a|joints=b=c=d", '"a"b']
)
def test_a_bad_value_is_refused(text):
    with pytest.raises(ValueError, match=r"."):
        ClipFile.parse(text)


_NAMES = st.lists(st.sampled_from([*'a ,=|:"\n', "|clips", "|joints="]), min_size=1, max_size=5).map("".join)


@settings(max_examples=200, derandomize=True)
@given(_NAMES, st.lists(_NAMES, max_size=3), st.lists(st.tuples(_NAMES, _NAMES | st.just("")), max_size=3))
def test_any_names_survive_the_text(file, clips, joints):
    value = ClipFile(file, tuple(clips), tuple(joints))
    assert ClipFile.parse(str(value)) == value


def test_clips_lose_their_prefixes_and_get_distinct_names():
    source = Humanoid()
    for name in (
        "Rig_Medium|Jump",
        "Armature|mixamo.com|Layer0",
        "Take 001",
        "A|A|Run|A|Run",
        "A|Jump",
        "Jump_2",
    ):
        source.gltf.clip(name, swing(source.nodes["head"]))
    assert clip_names(source.model, "art/Bot@Wave.fbx") == [
        "Jump",
        "Wave",
        "Wave_2",
        "Run",
        "Jump_3",
        "Jump_2",
    ]
    assert free_names(["Walk", "Run"], ["Walk", "Walk_2"]) == ["Walk_3", "Run"]


def test_a_take_from_mixamo_for_unity_is_named_after_the_at_sign():
    files = Assets(MemorySource({"X Bot@Wave.fbx": waving_fbx("mixamo.com")[0].binary()}))
    assert clip_names(load_model(files, "X Bot@Wave.fbx")[0], "X Bot@Wave.fbx") == ["Wave"]


def test_the_written_file_plays_in_the_engine_and_is_valid():
    hero, source = Humanoid("unreal", axes=1, droop=45), Humanoid(centimetres=True, clips=["Walk", "Hop"])
    elbow = hero.gltf.json["nodes"][hero.nodes["elbowL"]]
    elbow["matrix"] = (
        compose(*(elbow.pop(key) for key in ("translation", "rotation", "scale"))).T.ravel().tolist()
    )
    result = added(hero, source)
    assert names(result) == ["Walk", "Hop"]
    assert [clip.duration for clip in result.engine.animations] == [1, 1]
    played = hero.played(result.after, result.after.animations[1], 0.5)
    assert played["handL"] == pytest.approx(hero.expected("Hop", 0.5)["handL"], abs=0.005)
    assert result.data == added(hero, source).data
    assert validator_errors(result.data) == [set()]


def test_a_taken_name_replaces_nothing():
    hero = Humanoid("kaykit")
    hero.gltf.clip("Walk", swing(hero.nodes["head"], end=3))
    result = added(hero, Humanoid(clips=["Walk"]))
    assert [(clip.name, clip.duration) for clip in result.after.animations] == [("Walk", 3), ("Walk_2", 1)]


def test_only_the_clips_named_are_taken_and_a_miss_is_told():
    result = added(
        Humanoid("kaykit"), Humanoid(clips=["Walk", "Crouch", "Hop"]), "|clips=Hop,Armature|W*,Crowch"
    )
    assert names(result) == ["Walk", "Hop"]
    assert 'Did you mean "Crouch"?' in result.why_not


def test_a_file_without_clips_changes_nothing():
    result = added(Humanoid(), Humanoid())
    assert not result.outcome.files
    assert "has no clips" in result.why_not


def test_morph_keys_are_kept_or_their_loss_is_told():
    hero, source = Humanoid("kaykit"), Humanoid()
    for rig, faces in ((hero, ["Face"]), (source, ["Face", "Beard"])):
        targets = [{"POSITION": rig.gltf.accessor(np.eye(3))}]
        mesh = rig.gltf.mesh(rig.gltf.primitive(targets=targets))
        rig.nodes |= {name: rig.gltf.node(rig.nodes["head"], name=name, mesh=mesh) for name in faces}
    smiles = ((source.nodes[name], "weights", [0, 1, 2], [0, 0.5, 1]) for name in ("Face", "Beard"))
    source.gltf.clip("Smile", *smiles, swing(source.nodes["indexL"]))
    result = added(hero, source, target="web")
    model = result.after
    assert pose_at(model, model.animations[0], 1.5).morph_weights(model.all_nodes[hero.nodes["Face"]]) == [
        0.75
    ]
    assert result.outcome.losses == (
        'Loses the motion of "mixamorig:LeftHandIndex1" in the added clips.',
        'Loses the morph keys of "Beard" in the added clips.',
    )
    assert validator_errors(result.data) == [set()]


def nod(*keys):
    """The one channel that comes of a head's keys, and the source's own."""
    source = Humanoid()
    source.gltf.clip("Nod", (source.nodes["head"], "rotation", *keys))
    (made,) = Retargeter(Humanoid().model, source.model).clip(0, "Nod").channels
    assert made.interpolation == "LINEAR"
    assert (np.diff(made.times) > 0).all()
    return made, source.model.animations[0].channels[0]


def test_an_even_turn_needs_two_keys_whatever_their_signs():
    made, _ = nod(
        np.linspace(0, 2, 61), [np.multiply(about("x", at), (-1) ** at).tolist() for at in range(61)]
    )
    assert made.times.tolist() == [0, 2]
    assert made.values == pytest.approx(np.array([about("x", 0), about("x", 60)]), abs=1e-6)


def test_a_whole_turn_goes_all_the_way_round():
    made, _ = nod(np.linspace(0, 1, 9), [about("y", 45 * at) for at in range(9)])
    assert np.abs(made.sample([0.25, 0.5])) == pytest.approx(
        np.array([about("y", 90), about("y", 180)]), abs=1e-3
    )


@pytest.mark.parametrize("kind", ["STEP", "CUBICSPLINE", "LINEAR"])
def test_every_interpolation_is_followed(kind):
    poses = [about("x", 0), about("x", 40), about("y", -30), about("z", 20)]
    values = [each for pose in poses for each in ([0] * 4, pose, [0] * 4)] if kind == "CUBICSPLINE" else poses
    made, original = nod([0, 0.5, 0.5 if kind == "LINEAR" else 1, 1.5], values, kind)
    times = [0.1, 0.3, 0.49, 0.5, 0.7, 0.99, 1.2, 1.5]
    assert made.sample(times) == pytest.approx(original.sample(times), abs=1e-3)


def test_a_still_clip_keeps_its_length():
    made, _ = nod([0, 2], [about("x", 0)] * 2)
    assert made.times[-1] == 2


def test_fewer_keys_stay_within_the_tolerance():
    times = np.linspace(0, 4, 241, dtype=np.float32)
    values = np.stack([np.sin(3 * times), np.abs(times - 1), 0 * times])[..., None].astype(float)
    kept = needed_keys(times, values, np.full(3, 0.01), spherical=False)
    assert kept.sum(axis=1).tolist()[1:] == [3, 1]
    assert kept[0].sum() < 60
    line = Channel(0, 0, "weights", "LINEAR", times[kept[0]], values[0, kept[0]])
    assert line.sample(times) == pytest.approx(values[0], abs=0.01)


def test_a_clip_that_a_second_file_repeats_is_added_once_and_that_is_told():
    first, second = Humanoid(clips=["Walk"]), Humanoid(clips=["Walk", "Hop"])
    files = MemorySource({"a.glb": first.gltf.glb(), "b.glb": second.gltf.glb()})
    steps = (RecipeStep("add-clips", "a.glb"), RecipeStep("add-clips", "b.glb"))
    result = Repaired(Humanoid().gltf, "rocco", steps=steps, game=GameAccess(files=files))
    assert names(result) == ["Walk", "Hop"]
    assert any('It already had "Walk"' in each.message for each in result.outcome.changes)
