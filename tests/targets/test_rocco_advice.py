import numpy as np
import pytest

from tests.support.engine import advice_of, judge
from tests.support.gltf import TRIANGLE, box, png, rig, textured_tri, tri


def advice(gltf, target="rocco-next"):
    verdict = judge(gltf, target)
    assert verdict.loads
    return advice_of(verdict)


def with_material(gltf, **keys):
    gltf.json["materials"][0] |= keys
    return gltf


@pytest.mark.parametrize("target", ["rocco", "rocco-next", "web"])
@pytest.mark.parametrize("make", [tri, rig, box, textured_tri])
def test_a_plain_file_gets_none(make, target):
    assert advice(make(), target) == {}


@pytest.mark.parametrize(
    ("keys", "uneven"),
    [
        ({"scale": [1, 2, 1]}, True),
        ({"matrix": np.diag([1.0, 2, 1, 1]).ravel().tolist()}, True),
        ({"scale": [-3, 3, 3.0001]}, False),
    ],
)
def test_uneven_scale_at_rest(keys, uneven):
    gltf = rig(joints=2)
    gltf.json["nodes"][2] |= keys
    assert ('at rest on "joint1"' in advice(gltf).get("uneven-joint-scale", "")) == uneven


def test_uneven_scale_in_a_clip():
    gltf = rig(joints=2)
    even, squashed = [[1, 1, 1], [2, 2, 2]], [[1, 1, 1], [1, 0.5, 1]]
    gltf.clip("grow", (1, "scale", [0, 1], even))
    gltf.clip("squash", (1, "scale", [0, 1], even), (2, "scale", [0, 1], squashed))
    assert 'uniform on "joint1" in "squash", so' in advice(gltf)["uneven-joint-scale"]


def test_a_fifth_influence_is_lost():
    fifth = {"JOINTS_1": np.zeros((3, 4), "u1"), "WEIGHTS_1": [[0.2, 0, 0, 0], [0] * 4, [0] * 4]}
    found = advice(rig(WEIGHTS_0=[[0.2] * 4, [0.25] * 4, [0.25] * 4], **fifth))
    assert list(found) == ["lost-weight"]
    assert "20% of the weight of 1 vertex" in found["lost-weight"]
    assert advice(rig(**fifth | {"WEIGHTS_1": np.zeros((3, 4))})) == {}


@pytest.mark.parametrize("weights", [[0.4, 0.4, 0, 0], [0, 0, 0, 0]])
def test_weights_that_do_not_sum_to_one(weights):
    assert list(advice(rig(WEIGHTS_0=[weights] * 3))) == ["weights-not-normalised"]


def test_vertices_stored_away_from_the_rig():
    gltf = rig(np.array(TRIANGLE) * 100.0)
    gltf.json["scenes"][0]["nodes"] = [0, gltf.add("nodes", children=[1], scale=[0.01] * 3)]
    assert list(advice(gltf)) == ["bind-pose"]


def test_a_rigid_meshs_clips_are_ignored():
    gltf = tri()
    gltf.clip("spin", (0, "translation", [0, 1], TRIANGLE[:2]))
    assert judge(gltf).clips == ()
    assert '"spin"' in advice(gltf)["rigid-clips"]


def test_clips_of_one_name_are_all_listed():
    gltf = rig()
    for name in ("walk", "walk", None):
        gltf.clip(name, (1, "translation", [0, 1], TRIANGLE[:2]))
    assert [clip.name for clip in judge(gltf).clips] == ["walk", "walk", "2"]
    assert list(advice(gltf)) == ["ambiguous-clip-name"]


def test_shapes_that_load_without_a_word():
    assert list(advice(tri(targets=[{"POSITION": 0}]))) == ["morph-targets"]
    smiling = tri(targets=[{"POSITION": 0}])
    smiling.json["meshes"][0]["weights"] = [0.5]
    assert list(advice(smiling)) == ["morph-targets", "morph-weights"]
    broken = tri([[0, 1, 0], [np.nan, 0, 0], [0, -np.inf, 0]])
    assert (list(advice(broken)), judge(broken).box.max) == (["not-finite"], (0, 1, 0))
    instanced = tri()
    instanced.json["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {}}
    assert list(advice(instanced)) == ["instancing"]
    empty = tri(indices=[0, 1, 2])
    empty.json["accessors"][-1]["count"] = 0
    assert list(advice(empty)) == ["nothing-drawn"]


def test_a_second_colour_is_lost_with_no_note_under_rocco():
    gltf = with_material(box(), name="bark")
    leaves = gltf.add("materials", name="leaves", pbrMetallicRoughness={"metallicFactor": 0})
    gltf.node(mesh=gltf.mesh(gltf.primitive(material=leaves)))
    assert judge(gltf, "rocco").notes == ()
    assert 'with "bark", and not with "leaves"' in advice(gltf, "rocco")["one-material"]
    assert advice(gltf) == {}


@pytest.mark.parametrize(
    ("gltf", "code"),
    [
        (with_material(textured_tri(), occlusionTexture={"index": 0}), "newer-material"),
        (with_material(box(), emissiveFactor=[1, 0, 0]), "newer-material"),
        (with_material(box(), alphaMode="BLEND"), "newer-material"),
        (with_material(box(), extensions={"KHR_materials_transmission": {}}), "material-extension"),
        (tri(COLOR_0=[[1, 0, 0]] * 3), "vertex-colors"),
    ],
)
def test_what_only_the_newest_engine_draws(gltf, code):
    assert (list(advice(gltf, "rocco")), advice(gltf)) == ([code], {})


@pytest.mark.parametrize(
    ("extension", "code"),
    [
        ("KHR_materials_pbrSpecularGlossiness", "specular-glossiness"),
        ("KHR_materials_sheen", "material-extension"),
    ],
)
def test_what_neither_draws(extension, code):
    gltf = with_material(box(), extensions={extension: {"diffuseTexture": {"index": 9}}})
    assert list(advice(gltf, "rocco")) == list(advice(gltf)) == [code]


@pytest.mark.parametrize(
    ("transform", "codes"),
    [({"scale": [2, 1]}, ["texture-transform"]), ({"texCoord": 0, "offset": [0.0, 0.0]}, [])],
)
def test_only_a_transform_that_moves_something_counts(transform, codes):
    use = {"index": 0, "extensions": {"KHR_texture_transform": transform}}
    assert (
        list(advice(with_material(textured_tri(), pbrMetallicRoughness={"baseColorTexture": use}))) == codes
    )


def test_a_texture_without_uvs():
    gltf = textured_tri()
    del gltf.first_primitive["attributes"]["TEXCOORD_0"]
    assert list(advice(gltf)) == ["no-uvs"]


def test_only_an_opaque_sheet_misses_its_back():
    assert list(advice(with_material(textured_tri(), doubleSided=True))) == ["one-sided"]
    assert advice(with_material(textured_tri(), doubleSided=True, alphaMode="MASK")) == {}
    assert advice(with_material(box(), doubleSided=True)) == {}


def test_a_texture_outside_the_file_is_named_whether_or_not_it_is_there():
    gltf, path = textured_tri(uri="Textures/color%20map.png"), "meshes/Textures/color map.png"
    there, gone = judge(gltf, beside={path: png()}), judge(gltf)
    assert (list(advice_of(there)), list(advice_of(gone))) == (["outside-texture"], ["missing-texture"])
    assert there.side_files == gone.side_files == (path,)
    assert judge(textured_tri(uri="../../up.png")).side_files == ()
    assert advice(textured_tri(uri="DATA:image/png;base64,AAAA")) == {}


def test_a_refused_png_texture_says_why():
    assert "is a JPEG" in advice(textured_tri(png(format="JPEG")))["strict-png"]


@pytest.mark.parametrize(("joint", "advised"), [(1, True), (0, False)])
def test_a_rest_pose_that_is_not_the_bind_pose(joint, advised):
    gltf = rig(joints=2, JOINTS_0=np.array([[joint, 0, 0, 0]] * 3, "u1"))
    gltf.json["nodes"][2]["translation"] = [0, 0.5, 0]
    assert list(advice(gltf)) == ["rest-pose"] * advised
