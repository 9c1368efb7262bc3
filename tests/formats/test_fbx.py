import json

import numpy as np
import pytest

from asset_studio.cli.main import main
from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.material import AlphaMode, Slot
from asset_studio.core.gltf.pose import pose_at
from asset_studio.formats.load import load_model
from tests.support.fbx import SQUARE, TinyFbx, record, square_fbx, waving_fbx
from tests.support.games import write_files
from tests.support.meshes import areas, converted, named_files, row_png
from tests.support.validator import validator_errors

pytestmark = pytest.mark.slow

RED, GREEN = (255, 0, 0), (0, 255, 0)
both_forms = pytest.mark.parametrize("form", [TinyFbx.text, TinyFbx.binary])


def convert(fbx, files=(), form=TinyFbx.binary):
    return converted("kit/Hero Run.fbx", form(fbx), files)


def posed(result, time=None, clip=0):
    """The distinct vertices, in order of x, y and z."""
    model = result.model
    pose = pose_at(model) if time is None else pose_at(model, model.animations[clip], time)
    return np.unique(pose.vertices().round(3) + 0.0, axis=0).astype(float).round(3).tolist()


@both_forms
@pytest.mark.parametrize(
    ("scene", "corner"),
    [({}, [1, 1, 0]), ({"centimetres": 2.54}, [2.54, 2.54, 0]), ({"z_up": True}, [1, 0, -1])],
)
def test_it_comes_in_metres_with_y_up(form, scene, corner):
    result = convert(square_fbx(**scene)[0], form=form)
    assert corner in posed(result)
    assert (result.model.nodes, result.losses, result.notes) == (("Square",), "", "")
    assert result.part.uvs[0].tolist() == [[0, 1], [1, 1], [1, 0], [0, 0]]


def test_nodes_keep_their_names_places_and_properties_and_share_a_mesh():
    fbx = TinyFbx()
    shelf = fbx.node("Étagère", at=(0, 200, 0), **{"+hp": 3, "+tag": "prop"})
    square = fbx.mesh(fbx.node("Left", shelf, subtype="Mesh"))
    fbx.connect(square, fbx.node("Right", shelf, (300, 0, 0), "Mesh", GeometricTranslation=(0, 0, 50)))
    result = convert(fbx)
    assert {"Étagère", "Left", "Right"} <= set(result.model.nodes)
    assert result.json["nodes"][0]["extras"] == {"hp": 3, "tag": "prop"}
    assert (posed(result)[0], posed(result)[-1], len(result.json["meshes"])) == ([0, 2, 0], [4, 3, 0.5], 1)


def test_a_concave_polygon_is_not_filled_in():
    fbx, outline = TinyFbx(100), [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
    fbx.mesh(fbx.node("U"), [(x, y, 0) for x, y in outline], [range(8)])
    assert np.abs(areas(convert(fbx).part)).sum() == pytest.approx(7)


def test_each_face_has_its_material_and_vertex_colours_tint_it():
    fbx = TinyFbx()
    node = fbx.node("Two")
    fbx.mesh(node, faces=[(0, 1, 2), (0, 2, 3)], slots=[1, 0], colors=[(1, 0.5, 0, 1)] * 6)
    fbx.material("Lamp", node, DiffuseColor=(1, 0, 0), DiffuseFactor=0.5, EmissiveColor=(0, 1, 0))
    fbx.material("Glass", node, TransparentColor=(0.75, 0.75, 0.75), TransparencyFactor=1.0)
    lamp, glass = convert(fbx).parts
    assert (lamp.material.base_color, lamp.material.emissive) == ((0.5, 0, 0, 1), (0, 1, 0))
    assert (glass.material.base_color[3], glass.material.alpha_mode) == (0.25, AlphaMode.BLEND)
    assert [1, 0, 0] in glass.positions.tolist()
    assert lamp.colors[0] == pytest.approx([1, 0.214, 0, 1], abs=1e-3)


@both_forms
def test_textures_come_from_inside_and_from_beside_the_file(form):
    fbx, node, _ = square_fbx()
    material = fbx.material("Leaf", node)
    fbx.texture("leaf.psd", material, content=row_png(GREEN, GREEN), Scaling=(2, 3, 1))
    fbx.texture("maps\\Cut.png", material, "TransparentColor", Scaling=(2, 3, 1))
    fbx.texture("gone.png", material, "EmissiveColor")
    fbx.texture("shine.png", material, "SpecularColor")
    files = {"kit/Textures/cut.png": row_png(0, 255)}
    result = convert(fbx, files, form)
    assert result.texels(Slot.BASE_COLOR).tolist() == [[[*GREEN, 0], [*GREEN, 255]]]
    (material,) = result.json["materials"]
    placement = material["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]["KHR_texture_transform"]
    assert (material["alphaMode"], placement["scale"], placement["offset"]) == ("MASK", [2, 3], [0, -2])
    assert "kit/Textures/cut.png" in result.notes
    assert all(name in result.losses for name in ("gone.png", "shine.png"))
    assert {"kit/Textures/cut.png", "kit/gone.png"} <= named_files("kit/a.fbx", form(fbx), files)
    assert validator_errors(result.glb) == [set()]


def test_a_uv_set_is_kept_if_a_texture_uses_it():
    fbx, uvs = TinyFbx(), np.array(SQUARE)[:, :2] / 100
    node = fbx.node("Square")
    fbx.mesh(node, uv_sets={"first": uvs, "spare": uvs * 2, "light": uvs / 2})
    fbx.texture("a.png", fbx.material("m", node), content=row_png(RED), UVSet="light")
    result = convert(fbx)
    assert result.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] == 1
    assert result.part.uvs[1][:, 0].max() == 0.5
    assert ('"spare"' in result.losses, '"light"' in result.losses) == (True, False)


@both_forms
def test_a_skin_follows_its_take(form):
    result = convert(waving_fbx()[0], form=form)
    assert posed(result, 0) == [[0, 0, 0], [0, 1, 0], [1, 0, 0], [1, 1, 0]]
    assert posed(result, 1) == [[-0.5, 0.5, 0], [-0.5, 1.5, 0], [0, 0, 0], [1, 0, 0]]
    assert [-0.354, 0.854, 0] in posed(result, 0.5)
    assert set(result.model.nodes) == {"Square", "rig:Root", "rig:Tip"}
    assert (result.losses, validator_errors(result.glb)) == ("", [set()])


def test_loose_vertices_follow_the_mesh_and_many_joints_under_no_one_node_are_valid():
    fbx, node, square = square_fbx()
    bones = [fbx.bone(f"b{at}") for at in range(9)]
    fbx.skin(square, {bone: ((0, 0, 0), {0: 1 + at}) for at, bone in enumerate(bones)})
    fbx.take("Go", (node, "Lcl Translation", "Z", {0: 0, 1: 100}))
    result = convert(fbx)
    assert posed(result, 1) == [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 1]]
    assert result.part.weights[0] == pytest.approx(np.arange(9, 1, -1) / 44)
    assert ("8 strongest" in result.losses, validator_errors(result.glb)) == (True, [set()])


@pytest.mark.parametrize("take", ["mixamo.com", "Take 001", "Armature|mixamo.com|Layer0"])
def test_a_take_with_a_default_name_is_named_after_the_file_and_an_empty_one_is_dropped(take):
    fbx, node, _ = waving_fbx(take)
    fbx.take("Empty")
    fbx.take("Rig|Still", (node, "Lcl Translation", "X", {0: 0}), end=2)
    clips = convert(fbx).model.animations
    assert [(each.name, each.duration) for each in clips] == [("Hero Run", 1), ("Rig|Still", 2)]


def test_takes_cut_from_one_timeline_each_start_at_zero():
    fbx, node, _ = square_fbx()
    curve = (node, "Lcl Translation", "X", {0: 0, 4: 400})
    fbx.take("Middle", curve, start=1, end=3)
    assert '"Middle"' in convert(fbx).losses
    fbx.take("Jump", curve, start=0, end=4, stepped=True)
    result = convert(fbx)
    assert [posed(result, time)[0][0] for time in (0, 0.5, 2)] == [1, 1.5, 3]
    assert [posed(result, time, clip=1)[0][0] for time in (3.9, 4)] == [0, 4]
    assert (result.losses, validator_errors(result.glb)) == ("", [set()])


@both_forms
def test_blend_shapes_keep_their_names_weights_and_animation(form):
    fbx, _, square = square_fbx()
    fbx.slider("Wide", square, {100: {1: (100, 0, 0)}}, percent=50.0)
    smile = fbx.slider("Smile", square, {25: {0: (0, 0, 100)}, 100: {0: (0, -100, 0)}})
    fbx.take("Grin", (smile, "DeformPercent", "", {0: 0, 1: 100}))
    result = convert(fbx, form=form)
    assert result.json["meshes"][0]["extras"]["targetNames"] == ["Wide", "Smile 25%", "Smile"]
    assert posed(result)[-1] == posed(result, 1)[-1] == [1.5, 0, 0]
    places = [posed(result, time)[0] for time in (0.125, 0.25, 0.625, 1)]
    assert places == [[0, 0, 0.5], [0, 0, 1], [0, -0.5, 0.5], [0, -1, 0]]
    assert (result.losses, validator_errors(result.glb)) == ("", [set()])


def test_takes_with_no_mesh_give_nodes_and_clips():
    fbx = TinyFbx()
    hips = fbx.bone("mixamorig:Hips", at=(0, 100, 0))
    fbx.bone("mixamorig:Spine", hips, (0, 20, 0))
    fbx.take("mixamo.com", (hips, "Lcl Translation", "Y", {0: 100, 1: 300}))
    result = convert(fbx)
    model = result.model
    assert (model.nodes, model.animations[0].name) == (("mixamorig:Hips", "mixamorig:Spine"), "Hero Run")
    assert pose_at(model, model.animations[0], 1).world[1, :3, 3] == pytest.approx([0, 3.2, 0])
    assert (result.json["skins"][0]["joints"], validator_errors(result.glb)) == ([0, 1], [set()])


def test_what_is_not_carried_over_is_named():
    fbx, node, _ = square_fbx()
    lamp = fbx.add("NodeAttribute", "", "Light", to=fbx.node("Sun"), Intensity=1.0)
    fbx.add("NodeAttribute", "", "Camera", to=fbx.node("Shot"))
    fbx.add("Constraint", "Aim", "Aim", [record("Type", "Aim")])
    fbx.mesh(fbx.node("Collider", Visibility=0.0, GeometricScaling=(2, 2, 2)))
    layered = fbx.add("LayeredTexture", "Mix", to=fbx.material("m", node), slot="DiffuseColor")
    for name, color in (("base.png", RED), ("dirt.png", GREEN)):
        fbx.texture(name, layered, None, row_png(color))
    fbx.take("Blink", (node, "Visibility", "", {0: 1, 1: 0}))
    fbx.take("Dawn", (lamp, "Intensity", "", {0: 1, 1: 5}))
    result = convert(fbx)
    for name in ("Sun", "Shot", "Aim", "Collider geometry", "Mix", "dirt.png", "Square.Visibility", "Dawn"):
        assert f'"{name}"' in result.losses
    assert result.parts[0].material.map(Slot.BASE_COLOR).picture.image.pixels[0, 0].tolist() == [*RED, 255]


def test_a_file_with_nothing_to_read_is_not_called_damaged():
    fbx = TinyFbx()
    fbx.add("NodeAttribute", "", "Camera", to=fbx.node("Shot"))
    with pytest.raises(AssetError) as raised:
        convert(fbx)
    assert (raised.value.code, "damaged" in str(raised.value)) == ("empty-fbx", False)


def test_the_poses_are_those_of_the_reference(reference):
    assets = Assets(reference.parent / "downloads")
    for path, poses in json.loads((reference / "fbx-poses.json").read_text()).items():
        model, _ = load_model(assets, path)
        for pose in poses:
            name = path.rpartition("/")[2][:-4] if pose["take"] == "Take 001" else pose["take"]
            clip = name and next(each for each in model.animations if each.name == name)
            wanted = np.array([pose["min"], pose["max"]])
            found = pose_at(model, clip, pose["time"]).bounds()
            np.testing.assert_allclose(found, wanted, atol=np.ptp(wanted, axis=0).max() / 1000, err_msg=path)


def test_real_files_are_valid_and_load_in_rocco_once_imported(reference, tmp_path):
    folder = reference.parent / "downloads" / "fbx"
    paths = [each.relative_to(folder).as_posix() for each in folder.rglob("*.fbx")]
    assert main(["import", str(folder), "--into", str(tmp_path), "--target", "rocco"]) == 0
    assert main(["check", str(tmp_path), "--target", "rocco"]) == 0
    assert len(imported := list(tmp_path.glob("meshes/*.glb"))) == len(paths) > 5
    converted_files = [load_model(Assets(folder), path)[1].content for path in paths]
    assert not any(validator_errors(*converted_files, *imported))


def test_a_left_handed_scene_is_mirrored_and_still_faces_outwards():
    fbx, _, _ = waving_fbx()
    fbx.settings["FrontAxisSign"] = -1
    result = convert(fbx)
    assert posed(result, 1) == [[-0.5, 0.5, 0], [-0.5, 1.5, 0], [0, 0, 0], [1, 0, 0]]
    assert areas(result.part).sum(axis=0) == pytest.approx([0, 0, -1], abs=1e-6)
    assert result.part.normals[0] == pytest.approx([0, 0, -1], abs=1e-6)


def test_blenders_texture_scale_is_turned_back():
    fbx, node, _ = square_fbx()
    fbx.creator = "Blender (stable FBX IO) - 4.2.0 - 5.12.3"
    fbx.texture("a.png", fbx.material("m", node), content=row_png(RED), Scaling=(0.5, 0.25, 1))
    color = convert(fbx).json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    assert color["extensions"]["KHR_texture_transform"]["scale"] == [2, 4]


def test_an_imported_rig_loads_in_rocco_and_its_texture_is_no_asset_of_its_own(tmp_path):
    fbx, node, _ = square_fbx()
    fbx.texture("Skin.png", fbx.material("m", node))
    files = {"hero.fbx": waving_fbx()[0].text(), "sign.FBX": fbx.binary(), "textures/skin.png": row_png(RED)}
    write_files(tmp_path / "kit", files)
    (game := tmp_path / "game").mkdir()
    assert main(["import", str(tmp_path / "kit"), "--into", str(game), "--target", "rocco-next"]) == 0
    assert main(["check", str(game), "--target", "rocco-next"]) == 0
    assert sorted(each.name for each in game.glob("[!.]*/*")) == ["hero.glb", "sign.glb"]
    assert [each.name for each in Assets(game).load_model("meshes/hero.glb").animations] == ["Wave"]
