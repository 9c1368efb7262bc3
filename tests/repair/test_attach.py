import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.gltf.sockets import Offset
from asset_studio.core.sources import MemorySource
from asset_studio.jobs.step_files import game_access, with_step_files
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.repair.step_files import GameAccess
from asset_studio.repair.step_values.attachment import Attachment
from tests.support.games import write_files
from tests.support.gltf import Gltf, box, png, textured_tri, tri
from tests.support.humanoids import Humanoid
from tests.support.repairs import Repaired, about, corners, hatted, puppet
from tests.support.sockets import arm
from tests.support.validator import validator_errors

pytestmark = pytest.mark.slow

NAME = st.text('ab@:|="\\ ./\n', min_size=1, max_size=8) | st.sampled_from(["x.glb@y", "a|pos=1,2,3"])
TRIPLE = st.tuples(*[st.floats(-1e6, 1e6)] * 3)


def attached(hero, *steps, prop=None, target="rocco-next", **files):
    files["axe.glb"] = (prop or tri()).glb()
    steps = tuple(map(RecipeStep.parse, steps))
    return Repaired(hero, target, steps=steps, game=GameAccess(files=MemorySource(files)))


def has(model, points, clip=None, time=1.0):
    vertices = pose_at(model, None if clip is None else model.animations[clip], time).vertices()
    return np.linalg.norm(vertices[:, None] - np.array(points), axis=2).min(axis=0).max() < 1e-4


@given(NAME, NAME, TRIPLE, TRIPLE, st.floats(1e-6, 1e6))
def test_the_value_reads_back_as_it_is_written(stem, joint, pos, rot, scale):
    value = Attachment(f"d{stem}.glb", joint, Offset(pos, rot, scale))
    assert RecipeStep.parse(f"attach={value}").value == value


def test_paths_and_joints_may_hold_the_separators():
    value = Attachment.parse("C:/a@b/Hero@Axe.FBX@Rig|mixamorig:Hand@R|scale=2|pos=0, 0.1,0")
    assert value == Attachment("C:/a@b/Hero@Axe.FBX", "Rig|mixamorig:Hand@R", Offset((0, 0.1, 0), scale=2))
    assert str(value) == "C:/a@b/Hero@Axe.FBX@Rig|mixamorig:Hand@R|pos=0,0.1,0|scale=2"


@pytest.mark.parametrize(
    "end", ["", "@", "@h|pos=1,2", "@h|rot=0,0,nan", "@h|scale=0", "@h|size=2", r'@"\q"']
)
def test_a_bad_value_is_refused(end):
    with pytest.raises(ValueError):
        Attachment.parse(f"axe.glb{end}")


@pytest.mark.parametrize("target", ["rocco", "rocco-next", "web"])
def test_the_prop_lies_where_its_socket_is_in_metres(target):
    result = attached(arm(), "attach=axe.glb@hand.r|pos=0.1,0.2,0|rot=90,0,0|scale=2", target=target)
    assert has(result.engine, [[0.6, 1.2, 0], [2.6, 1.2, 0], [0.6, 1.2, 2]])
    assert has(result.engine, [[-0.2, 1.6, 0], [-0.2, 3.6, 0], [-0.2, 1.6, 2]], clip=0)


def test_after_a_size_the_prop_keeps_its_own_and_before_one_it_grows_too():
    after = attached(arm(), "scale=2", "attach=axe.glb@hand.r|pos=0.1,0,0")
    assert has(after.engine, [[0, 3.1, 0], [0, 4.1, 0], [-1, 3.1, 0]], clip=0)
    before = attached(arm(), "attach=axe.glb@hand.r|pos=0.1,0,0", "scale=2")
    assert has(before.engine, [[0, 3.2, 0], [0, 5.2, 0], [-2, 3.2, 0]], clip=0)


@pytest.mark.parametrize("target", ["rocco-next", "web"])
def test_a_sheared_or_mirrored_joint_leaves_the_prop_its_shape_and_its_front(target):
    hero = arm(hand={"scale": [2, 1, 1]})
    hero.json["nodes"][3] |= {"rotation": about("z", 45), "scale": [1, 1, -1]}
    result = attached(hero, "attach=axe.glb@grip", target=target)
    wanted = np.array([[0, 0, 0], [2, 1, 0], [-1, 2, 0]]) / 5**0.5 + (1.1, 1, 0)
    assert has(result.engine, wanted)
    if target != "web":
        a, b, c = corners(result.engine)[0]
        assert np.cross(b - a, c - a) == pytest.approx([0, 0, 1], abs=1e-4)


def test_it_keeps_its_textures_and_rocco_gets_one_material_that_looks_right():
    prop = textured_tri(uri="red.png")
    prop.json["textures"][0]["sampler"] = prop.add("samplers", magFilter=9728)
    steps, red = ("attach=axe.glb@hand.r", "attach=axe.glb@shoulder"), {"red.png": png((255, 0, 0))}
    hero = arm()
    hero.first_primitive["material"] = hero.add("materials", pbrMetallicRoughness={"metallicFactor": 0})
    web, rocco = (attached(hero, *steps, prop=prop, target=each, **red) for each in ("web", "rocco"))
    assert [node.name for node, _ in web.after.parts] == ["axe", "axe 2", "body0"]
    assert [each.image.pixels[0, 0, :3].tolist() for each in web.after.pictures] == [[255, 0, 0]] * 2
    assert web.json["samplers"][0] == {"magFilter": 9728}
    assert "bake-materials" in rocco.outcome.applied and rocco.outcome.look_after < 0.01
    assert validator_errors(web.data, rocco.data) == [set(), set()]


def test_a_prop_is_taken_as_it_rests_and_what_it_loses_is_named():
    prop = hatted()
    prop.json["nodes"][0]["translation"] = [0, 0.3, 5]
    result = attached(arm(), "attach=axe.glb@hand.r", prop=prop, target="web")
    assert has(result.after, np.add([[0, 0.3, 5], [1, 1.1, 5]], (0.5, 1, 0)))
    assert result.outcome.losses == ('Loses the clips of "axe".', 'Loses the skin of "axe".')
    assert validator_errors(result.data) == [set()]


def test_a_texture_that_is_not_there_is_named():
    result = attached(arm(), "attach=axe.glb@hand.r", prop=textured_tri(uri="gone.png"), target="web")
    assert "gone.png" in result.outcome.losses[0] and validator_errors(result.data) == [set()]


def test_any_format_will_do():
    result = attached(arm(), "attach=a.obj@hand.r", **{"a.obj": b"v 0 0 0\nv 0 0 3\nv 0 1 0\nf 1 2 3\n"})
    assert has(result.engine, [[0, 1.5, 3]], clip=0)


def test_a_prop_from_elsewhere_finds_its_texture_before_the_store_has_it(tmp_path):
    obj = b"mtllib a.mtl\nusemtl m\nv 0 0 0\nv 0 0 3\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
    files = {"a.obj": obj, "a.mtl": b"newmtl m\nmap_Kd C:/artist/RED.png\n", "red.png": png((255, 0, 0))}
    write_files(tmp_path / "download", files)
    step = RecipeStep("attach", f"{tmp_path / 'download' / 'a.obj'}@hand.r")
    request = with_step_files(Request(steps=(step,), game=game_access(tmp_path / "game"))).request
    result = Repaired(arm(), "web", steps=request.steps, game=request.game)
    assert [each.image.pixels[0, 0, :3].tolist() for each in result.after.pictures] == [[255, 0, 0]]


def test_a_rigid_puppet_carries_it_too():
    result = attached(puppet(), "attach=axe.glb@left", prop=box(size=0.2))
    assert has(result.engine, [[2.1, 0.1, -2.1]], clip=0, time=0) and result.engine.skins


def test_it_says_in_which_clips_the_joint_scales_the_prop():
    hero = arm()
    hero.clip("Swell", (1, "scale", [0, 1], [[1, 1, 1], [3, 3, 3]]))
    message = attached(hero, "attach=axe.glb@hand.r").outcome.changes[0].message
    assert "Swell" in message and "Raise" not in message


def test_what_cannot_be_attached_leaves_the_file_and_says_why():
    for step, prop, words in (
        ("attach=axe.glb@Hand_R", None, 'names are "hand.r"'),
        ("attach=axe.glb@zzz", None, '"shoulder" and "hand.r"'),
        ("attach=gone.glb@hand.r", None, "gone.glb"),
        ("attach=axe.glb@hand.r", Gltf(), "no mesh"),
    ):
        result = attached(arm(), step, prop=prop)
        assert not result.outcome.files and words in result.why_not


@pytest.mark.parametrize("target", ["rocco", "web"])
def test_height_and_ground_do_not_measure_a_prop(target):
    hero = Humanoid("kaykit")
    alone = attached(hero.gltf, "height=3", "ground", target=target).after
    steps = "attach=axe.glb@hand.r|pos=0,-3,0|scale=9", "height=3", "ground"
    armed = attached(hero.gltf, *steps, prop=box(), target=target).after
    assert np.ptp(pose_at(armed).vertices()[:, 1]) > 5
    assert has(armed, pose_at(alone).vertices())
