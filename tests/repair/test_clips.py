import numpy as np
import pytest

from tests.support.gltf import rig, tri
from tests.support.repairs import Repaired, about, corners, farthest, swing
from tests.support.validator import validator_errors


def cubic(gltf=None, node=1):
    gltf = gltf or rig()
    still = [0, 0, 0]
    eased = [still, still, still, still, [4, 0, 0], [0, 9, 0], still, still, still]
    turns = [[0] * 4, about("z", 0), [0] * 4, [0] * 4, about("z", 170), [0] * 4]
    gltf.clip(
        "Bounce",
        (node, "translation", [0, 1, 3], eased, "CUBICSPLINE"),
        (node, "rotation", [0, 2], turns, "CUBICSPLINE"),
        (node, "scale", [0], [still, [2, 2, 2], still], "CUBICSPLINE"),
    )
    return gltf


def jumping():
    gltf = rig()
    gltf.clip("Jump", (1, "translation", [0, 0, 1, 1, 1, 2], [[x, 0, 0] for x in (9, 0, 1, 7, 5, 6)]))
    return gltf


def library():
    gltf = rig()
    for name in ("Idle", "Walk_A", "Walk_B", "", "a,b"):
        gltf.clip(name, swing(1, end=1 + len(gltf.json.get("animations", ()))))
    return gltf


def names(fixed):
    return [clip.name for clip in fixed.outcome.after.clips]


def test_resampled_keys_follow_the_curve_between_them():
    fixed = Repaired(cubic())
    assert fixed.outcome.applied == ("resample-clips",)
    assert farthest(fixed.before, fixed.engine, steps=101) < 0.003
    assert len(fixed.after.animations[0].key_times) < 400


def test_cubic_node_animation_becomes_a_linear_skin():
    fixed = Repaired(cubic(tri(), 0))
    assert fixed.outcome.applied == ("skin-animation", "resample-clips")
    assert farthest(fixed.before, fixed.engine, steps=31) < 0.003


def test_keys_that_share_a_time_stay_a_jump():
    engine = Repaired(jumping()).engine
    assert [corners(engine, 0, time)[0, 0, 0] for time in (0, 0.5, 1, 2)] == pytest.approx([0, 0.5, 5, 6])


def test_a_repair_that_would_stop_a_file_loading_is_taken_back():
    gltf = tri(material=0, TEXCOORD_0=np.zeros((3, 2)))
    gltf.add("materials", normalTexture={"index": gltf.texture()})
    gltf.clip("Backwards", (0, "translation", [1, 0], [[0, 0, 0], [1, 0, 0]]))
    fixed = Repaired(gltf)
    assert (fixed.outcome.applied, fixed.outcome.after.loads) == (("make-tangents",), True)
    assert "the engine would refuse the file" in fixed.why_not


@pytest.mark.slow
@pytest.mark.parametrize(
    ("asked", "left"),
    [
        ({"keep-clips": "Walk*, 3"}, ["Walk_A", "Walk_B", "3"]),
        ({"drop-clips": 'Walk*,"a,b"'}, ["Idle", "3"]),
        ({"drop-clips": "*"}, []),
        ({"rename-clips": "Walk_A:Walk,3:Run"}, ["Idle", "Walk", "Walk_B", "Run", "a,b"]),
        ({"keep-clips": "Idle,Walk_A", "rename-clips": "Walk_A:Go"}, ["Idle", "Go"]),
        ({"keep-clips": "Idle,Go", "rename-clips": "Walk_A:Go"}, ["Idle", "Go"]),
    ],
)
def test_clips_are_kept_dropped_and_renamed(asked, left):
    assert names(Repaired(library(), asked=asked)) == left


def test_dropped_clips_are_named_and_take_their_data_with_them():
    fixed = Repaired(library(), asked={"keep-clips": "Walk_B"})
    assert fixed.outcome.after.clips[0].duration == 3
    assert '"Idle"' in fixed.outcome.losses[0]
    assert len(fixed.json["accessors"]) == len(library().json["accessors"]) - 8


def test_a_misspelt_name_does_not_cost_every_clip():
    fixed = Repaired(library(), asked={"keep-clips": "Wlak"})
    assert fixed.outcome.files == {}
    assert '"Walk_A"' in fixed.why_not


@pytest.mark.slow
@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"keep-clips": "Idle,Wlk*"}, ['no clip matches "Wlk*". Did you mean "Walk_A"?']),
        ({"drop-clips": "idle,Zebra"}, ['"idle". Did you mean "Idle"?', '"Zebra". Its clips are "Idle"']),
        ({"rename-clips": "Idel:Rest,3:Run"}, ['no clip matches "Idel". Did you mean "Idle"?']),
        ({"keep-clips": "Idle", "drop-clips": "Jmp*"}, ['no clip matches "Jmp*"']),
        ({"keep-clips": "Idle", "drop-clips": "Walk*"}, []),
        ({"keep-clips": "Idle", "rename-clips": "Walk_A:Go"}, []),
        ({"keep-clips": "Idle,Go", "rename-clips": "Walk_A:Go"}, []),
    ],
)
def test_each_pattern_that_matches_nothing_is_reported(asked, said):
    remarks = [each.message for each in Repaired(library(), asked=asked).outcome.unrepaired]
    assert len(remarks) == len(said)
    assert all(words in remark for words, remark in zip(said, remarks, strict=True))


@pytest.mark.parametrize("asked", [{"keep-clips": "*"}, {"drop-clips": "Idle"}, {"rename-clips": "A:B"}])
def test_a_file_without_clips_says_so(asked):
    gltf = library()
    del gltf.json["animations"]
    assert "The file has no clips." in Repaired(gltf, asked=asked).why_not


@pytest.mark.slow
def test_the_validator_finds_nothing_wrong():
    outputs = [Repaired(cubic()), Repaired(jumping()), Repaired(library(), asked={"drop-clips": "*"})]
    assert validator_errors(*(fixed.data for fixed in outputs)) == [set()] * 3
