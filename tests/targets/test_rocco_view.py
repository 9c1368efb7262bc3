"""The model that stands for what the engine draws."""

import numpy as np
import pytest

from asset_studio.core.assets import Assets
from asset_studio.core.gltf.material import LINEAR, AlphaMode, Layers, Slot
from asset_studio.core.gltf.pose import pose_at
from asset_studio.targets import Kind, get_target
from tests.support.engine import view
from tests.support.gltf import TRIANGLE, png, rig, textured_tri, tri
from tests.support.pictures import add_layers


def primitives(model):
    return [primitive for _, primitive in model.parts]


def facing(primitive):
    """The direction from which each triangle is counter-clockwise."""
    corners = primitive.positions[primitive.indices].reshape(-1, 3, 3)
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def two_materials():
    gltf = textured_tri()
    gltf.json["materials"][0] |= {"name": "first", "alphaMode": "BLEND", "emissiveFactor": [0.5, 0, 2]}
    gltf.json["materials"][0] |= {"doubleSided": True, "normalTexture": {"index": 0}}
    red = {"baseColorFactor": [1, 0, 0, 1], "roughnessFactor": 3}
    second = gltf.add("materials", pbrMetallicRoughness=red, doubleSided=True)
    gltf.node(mesh=gltf.mesh(gltf.primitive(material=second, COLOR_0=[[0, 1, 0]] * 3), gltf.primitive()))
    return gltf


def test_under_rocco_the_first_material_covers_one_merged_mesh():
    [merged] = primitives(view(two_materials(), "rocco").model)
    material = merged.material
    assert (material.name, material.base_color, material.metallic) == ("first", (1, 1, 1, 1), 0)
    assert (material.alpha_mode, material.double_sided, material.emissive) == ("OPAQUE", False, (0, 0, 0))
    assert list(material.declared_maps) == [Slot.BASE_COLOR]
    assert merged.indices.tolist() == list(range(9))
    assert merged.colors is None
    assert not merged.uvs[0][3:].any()


@pytest.mark.parametrize(("target", "drawn"), [("rocco", False), ("rocco-next", False), ("web", True)])
def test_only_the_web_engine_draws_glass(target, drawn):
    glass = {"transmissionFactor": 1, "transmissionTexture": {"index": 0}}
    [material] = view(add_layers(textured_tri(), transmission=glass), target).model.materials
    assert material.layers == Layers(transmission=float(drawn))
    assert (Slot.TRANSMISSION in material.declared_maps) == drawn


def test_under_rocco_next_each_part_keeps_its_material():
    first, second, third = primitives(view(two_materials()).model)
    assert (first.material.alpha_mode, first.material.double_sided) == (AlphaMode.BLEND, True)
    assert first.material.emissive == (0.5, 0, 1)
    assert first.material.map(Slot.NORMAL).sampler.min_filter == LINEAR
    assert (second.material.roughness, second.material.double_sided) == (1, False)
    assert second.colors.tolist() == [[0, 1, 0, 1]] * 3
    assert (third.material.base_color, third.material.metallic) == ((0.8, 0.8, 0.8, 1), 0)


@pytest.mark.parametrize("target", ["rocco", "rocco-next"])
def test_unlit_is_kept_and_a_texture_that_does_not_draw_is_dropped(target):
    for gltf in (textured_tri(png(format="JPEG"), "image/jpeg"), textured_tri(uri="a.png")):
        gltf.json["materials"][0]["extensions"] = {"KHR_materials_unlit": {}}
        [material] = view(gltf, target, beside={"meshes/a.png": png()}).model.materials
        assert (material.unlit, material.declared_maps) == (True, {})


@pytest.mark.parametrize("parent_scale", [[1, 1, 1], [-1, 1, 1]])
def test_a_mirrored_copy_still_faces_forward(parent_scale):
    gltf = tri()
    gltf.node(gltf.node(scale=parent_scale), mesh=0, scale=[-1, 1, 1])
    [merged] = primitives(view(gltf).model)
    assert facing(merged).tolist() == [[0, 0, 1]] * 2
    assert merged.normals.tolist() == [[0, 0, 1]] * 6


def test_normals_take_the_inverse_transpose_and_tangents_the_handedness():
    gltf = tri(NORMAL=[[0.6, 0.8, 0]] * 3, TANGENT=[[0.8, -0.6, 0, 1]] * 3)
    gltf.json["nodes"][0]["scale"] = [-3, 4, 1]
    [merged] = primitives(view(gltf).model)
    half = 0.5**0.5
    assert merged.normals[0] == pytest.approx([-half, half, 0])
    assert merged.tangents[0] == pytest.approx([-half, -half, 0, -1])


def test_a_rigid_mesh_plays_nothing():
    gltf = tri()
    gltf.clip("slide", (0, "translation", [0, 1], TRIANGLE[:2]))
    seen = view(gltf)
    assert (seen.model.animations, seen.skipped_channels) == ((), {(0, 0)})


def test_a_skinned_mesh_draws_as_stored_until_a_clip_plays():
    gltf = rig(np.array(TRIANGLE) * 100.0)
    armature = gltf.add("nodes", children=[1], scale=[0.01] * 3, rotation=[0.5**0.5, 0, 0, 0.5**0.5])
    gltf.json["scenes"][0]["nodes"] = [0, armature]
    still = [[0, 0, 0]] * 2
    gltf.clip("still", (armature, "translation", [0, 1], [[5, 5, 5]] * 2), (1, "translation", [0, 1], still))
    seen = view(gltf)
    [clip] = seen.model.animations
    assert pose_at(seen.model).vertices()[2].tolist() == [0, 100, 0]
    assert pose_at(seen.model, clip, 0.5).vertices()[2] == pytest.approx([0, 0, 1], abs=1e-6)
    assert (seen.skipped_channels, [each.index for each in clip.channels]) == ({(0, 0)}, [1])
    assert seen.model.all_nodes[1].name == "joint0"


def test_four_weights_are_kept_in_eight_bits():
    fifth = {"JOINTS_1": np.full((3, 4), 4, "u1"), "WEIGHTS_1": [[0.2, 0, 0, 0]] * 3}
    gltf = rig(joints=5, JOINTS_0=np.array([[0, 1, 2, 3]] * 3, "u1"), WEIGHTS_0=[[0.2] * 4] * 3, **fifth)
    gltf.clip("fifth", (5, "translation", [0], [[1, 0, 0]]))
    model = view(gltf).model
    assert primitives(model)[0].weights[0] * 255 == pytest.approx([63, 64, 64, 64])
    assert pose_at(model, model.animations[0]).vertices() == pytest.approx(np.array(TRIANGLE))


def test_a_file_that_only_the_engine_takes_is_drawn():
    gltf = tri()
    gltf.extension("ACME_unknown", required=True)
    gltf.node(children=[0])
    gltf.node(children=[0])
    assert view(gltf).model.triangles == 3


def test_a_refused_file_is_the_magenta_cube():
    seen = view(tri(normals=False), "rocco")
    assert seen.reason == "a primitive has no NORMAL"
    assert (seen.model.triangles, seen.model.materials[0].base_color) == (12, (1, 0, 1, 1))


@pytest.mark.parametrize(("target", "count"), [("rocco", 4), ("rocco-next", 5)])
def test_the_primitives_are_unit_sized_and_face_outwards(target, count):
    meshes = get_target(target).builtin_meshes()
    assert (
        list(meshes)
        == [f"primitive/{each}" for each in ("fallback", "cube", "sphere", "plane", "cylinder")][:count]
    )
    for name, model in meshes.items():
        [primitive] = primitives(model)
        half = [0.5, 0 if name == "primitive/plane" else 0.5, 0.5]
        low, high = pose_at(model).bounds()
        assert [*-low, *high] == pytest.approx(half * 2)
        agreement = (facing(primitive) * primitive.normals[primitive.indices[::3]]).sum(axis=1)
        assert agreement.min() > -1e-9 < agreement.sum()
        assert (primitive.positions * primitive.normals).sum(axis=1).min() >= 0


def test_the_looks_differ_where_the_engines_do():
    manual, newest = get_target("rocco").look, get_target("rocco-next").look
    assert (manual.tone_map, manual.tone_map_sky_and_unlit, manual.sky_lights_meshes) == (
        "aces",
        False,
        False,
    )
    assert (newest.tone_map, newest.tone_map_sky_and_unlit, newest.sky_lights_meshes) == ("aces", True, True)


def test_corpus_meshes_stand_and_move_as_the_core_poses_them(corpus):
    target, assets = get_target("rocco-next"), Assets(corpus / "game" / "assets")
    compared = 0
    for asset in target.scan(assets).assets:
        if asset.kind is Kind.MESH and not (seen := target.engine_view(assets, asset)).reason:
            authored = assets.load_model(asset.path)
            clips = [
                each.animations[-1] if seen.model.animations else None for each in (authored, seen.model)
            ]
            expected, drawn = (
                np.array(pose_at(model, clip, 0.4).bounds())
                for model, clip in zip((authored, seen.model), clips, strict=True)
            )
            assert drawn == pytest.approx(expected, abs=0.005 * np.ptp(expected, axis=0).max()), asset.name
            compared += 1
    assert compared == 34
