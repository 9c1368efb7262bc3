"""Containers, accessors, primitives and materials."""

import json
import math

import DracoPy
import numpy as np
import pytest

from asset_studio.core import AssetError
from asset_studio.core.gltf.accessors import read_accessor, read_floats
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.material import Slot
from asset_studio.core.gltf.model import Mode
from asset_studio.core.sources import MemorySource
from tests.support.gltf import TRIANGLE, Gltf, png, rig, textured_tri, tri


def part_of(gltf):
    return decode_model(gltf.glb()).parts[0][1]


def code_of(data):
    with pytest.raises(AssetError) as raised:
        decode_model(data)
    return raised.value.code


def codes(model):
    return [advice.code for advice in model.full_advice()]


def test_interleaved_accessors_read_as_packed_ones():
    rows = np.hstack([TRIANGLE, [[0, 0, 1]] * 3, [[0, 0], [1, 0], [0, 1]]]).astype(np.float32)
    gltf = tri()
    common = {"bufferView": gltf.view(rows.tobytes(), byteStride=32), "componentType": 5126, "count": 3}
    gltf.first_primitive["attributes"] = {
        "POSITION": gltf.add("accessors", **common, type="VEC3"),
        "NORMAL": gltf.add("accessors", **common, type="VEC3", byteOffset=12),
        "TEXCOORD_0": gltf.add("accessors", **common, type="VEC2", byteOffset=24),
    }
    part = part_of(gltf)
    assert np.hstack([part.positions, part.normals, part.uvs[0]]).tolist() == rows.tolist()


def test_the_last_element_needs_no_padding():
    gltf = tri()
    padded = np.pad(np.float32(TRIANGLE), ((0, 0), (0, 1))).tobytes()
    gltf.json["accessors"][0]["bufferView"] = gltf.view(padded[:44], byteStride=16)
    assert part_of(gltf).positions.tolist() == TRIANGLE
    gltf.json["bufferViews"][-1]["byteLength"] = 43
    assert code_of(gltf.glb()) == "bad-gltf"


def test_normalised_integers_become_fractions_and_joints_stay_whole():
    gltf = rig(joints=2, JOINTS_0=np.uint8([[1, 0, 0, 0]] * 3))
    gltf.first_primitive["attributes"] |= {
        "COLOR_0": gltf.accessor([[255, 1, 0, 255]] * 3, np.uint8, normalized=True),
        "TEXCOORD_0": gltf.accessor([[65535, 32768]] * 3, np.uint16, normalized=True),
    }
    signed = [
        gltf.accessor(np.array([-top - 1, top], kind), normalized=True)
        for kind, top in (("i1", 127), ("i2", 32767))
    ]
    part = part_of(gltf)
    assert part.colors[0] == pytest.approx([1, 1 / 255, 0, 1])
    assert part.uvs[0][0] == pytest.approx([1, 0.500008], abs=1e-6)
    assert part.joints[0].tolist() == [1, 0, 0, 0]
    for index in signed:
        assert read_floats(Document.parse(gltf.glb()), index).ravel().tolist() == [-1, 1]


@pytest.mark.parametrize("has_view", [True, False])
def test_sparse_values_replace_the_stored_ones_or_zeros(has_view):
    gltf = tri()
    gltf.json["accessors"][0]["sparse"] = {
        "count": 1,
        "indices": {"bufferView": gltf.view(b"\2"), "componentType": 5121},
        "values": {"bufferView": gltf.view(np.float32([7, 8, 9]).tobytes())},
    }
    if not has_view:
        del gltf.json["accessors"][0]["bufferView"]
    assert part_of(gltf).positions.tolist() == [[0, 0, 0], [int(has_view), 0, 0], [7, 8, 9]]


def test_the_columns_of_a_small_matrix_are_padded():
    gltf = Gltf()
    gltf.add("accessors", bufferView=gltf.view(bytes(range(12))), componentType=5121, count=1, type="MAT3")
    assert read_accessor(Document.parse(gltf.glb()), 0).tolist() == [[0, 1, 2, 4, 5, 6, 8, 9, 10]]


@pytest.mark.parametrize(
    ("stored", "mode", "indices"),
    [
        (0, Mode.POINTS, [0, 1, 2, 3]),
        (1, Mode.LINES, [0, 1, 2, 3]),
        (2, Mode.LINES, [0, 1, 1, 2, 2, 3, 3, 0]),
        (3, Mode.LINES, [0, 1, 1, 2, 2, 3]),
        (4, Mode.TRIANGLES, [0, 1, 2]),
        (5, Mode.TRIANGLES, [0, 1, 2, 1, 3, 2]),
        (6, Mode.TRIANGLES, [1, 2, 0, 2, 3, 0]),
    ],
)
def test_every_mode_is_unrolled(stored, mode, indices):
    part = part_of(tri([*TRIANGLE, [1, 1, 0]], mode=stored, normals=False))
    assert (part.mode, part.indices.tolist(), part.normals) == (mode, indices, None)


def test_quantised_positions_keep_their_values():
    gltf = tri(np.int16(TRIANGLE) * -300)
    gltf.extension("KHR_mesh_quantization", required=True)
    assert part_of(gltf).positions.min() == -300


def test_draco_decodes():
    encoded = DracoPy.encode(np.float32(TRIANGLE), np.uint32([[0, 1, 2]]), preserve_order=True)
    gltf = tri(normals=False)
    del gltf.json["accessors"][0]["bufferView"]
    draco = {"bufferView": gltf.view(encoded), "attributes": {"POSITION": 0}}
    gltf.first_primitive["extensions"] = {"KHR_draco_mesh_compression": draco}
    gltf.extension("KHR_draco_mesh_compression", required=True)
    part = part_of(gltf)
    np.testing.assert_allclose(part.positions[part.indices], TRIANGLE, atol=1e-3)
    draco["bufferView"] = gltf.view(encoded[:20])
    assert code_of(gltf.glb()) == "bad-gltf"


def test_meshopt_decodes():
    # The oldest form of the stream. Each of the 12 bytes of a vertex is one group, of all zero deltas,
    # so every vertex equals the one that the 32-byte tail ends with.
    stream = b"\xa0" + bytes(12) + bytes(20) + np.float32([1, 2, 3]).tobytes()
    gltf = tri(normals=False)
    view = gltf.json["bufferViews"][gltf.view(stream)]
    packed = view | {"byteStride": 12, "count": 3, "mode": "ATTRIBUTES"}
    gltf.json["bufferViews"][0] |= {"buffer": 1, "extensions": {"EXT_meshopt_compression": packed}}
    gltf.extension("EXT_meshopt_compression", required=True)
    assert part_of(gltf).positions.tolist() == [[1, 2, 3]] * 3
    packed["byteStride"] = 13
    assert code_of(gltf.glb()) == "bad-gltf"


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "empty-file"),
        (b"glT", "truncated"),
        (tri().glb()[:-20], "truncated"),
        (tri().glb()[:40], "truncated"),
        (b"glTF\1\0\0\0" + bytes(8), "old-gltf"),
        (b'{"asset": {"version": "1.0"}, "nodes": {}}', "old-gltf"),
        (b'{"level": 1}', "not-gltf"),
        (tri().gltf()[:-9], "bad-json"),
        (b'{"asset": {"version": "2.0"}}', "no-scene"),
        (b"Kaydara FBX Binary  \0", "fbx"),
        (b"\0\5\x16\7\0\2", "macos-companion"),
        (tri(indices=[0, 1, 3]).glb(), "bad-gltf"),
        (tri(TEXCOORD_0=[[0, 0]]).glb(), "bad-gltf"),
        (rig(JOINTS_0=np.uint8([[1, 0, 0, 0]] * 3)).glb(), "bad-gltf"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_has_one_plain_reason(data, code):
    assert code_of(data) == code


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_gltf_saved_by_a_text_editor_reads_as_the_clean_file(encoding):
    text = json.dumps(json.loads(tri().gltf()), indent=1).replace("\n", "\r\n")
    assert decode_model(text.encode(encoding)).parts[0][1].positions.tolist() == TRIANGLE


def test_null_means_absent():
    gltf = tri()
    gltf.json["nodes"][0] |= {"name": None, "children": None, "extras": {"kept": None}}
    assert decode_model(gltf.glb()).all_nodes[0].extras == {"kept": None}


def test_an_unknown_required_extension_is_refused_by_name():
    gltf = tri()
    gltf.extension("VENDOR_magic")
    assert not codes(decode_model(gltf.glb()))
    gltf.extension("VENDOR_magic", required=True)
    with pytest.raises(AssetError, match="VENDOR_magic"):
        decode_model(gltf.glb())


@pytest.mark.parametrize("name", ["KHR_lights_punctual", "KHR_materials_anisotropy", "KHR_texture_basisu"])
def test_lights_shading_and_ktx2_are_passed_over_with_advice(name):
    gltf = tri()
    gltf.extension(name, required=True)
    assert [name in advice.message for advice in decode_model(gltf.glb()).advice] == [True]


@pytest.mark.parametrize(("data", "code"), [(b"junk", "bad-image"), (b"\xabKTX 20\xbb\r\n", "ktx2")])
def test_a_texture_that_does_not_decode_leaves_its_map_unset_and_the_tree_whole(data, code):
    good, bad = (decode_model(textured_tri(each).glb()) for each in (png(), data))
    assert good.materials[0].map(Slot.BASE_COLOR)
    assert bad.materials[0].map(Slot.BASE_COLOR) is None
    assert (bad.nodes, bad.triangles, codes(bad)) == (good.nodes, good.triangles, [code])


def test_a_glb_finds_its_outside_texture_or_names_it():
    data = textured_tri(uri="Textures/colormap.png").glb()
    assert not codes(decode_model(data, "kit/a.glb", MemorySource({"kit/Textures/colormap.png": png()})))
    without = decode_model(data, "kit/a.glb", MemorySource({}))
    assert without.triangles == 1
    assert "kit/Textures/colormap.png" in without.full_advice()[0].message


def test_webp_unlit_and_emissive_strength():
    gltf = textured_tri(png(format="WEBP"), "image/webp")
    gltf.json["textures"] = [{"extensions": {"EXT_texture_webp": {"source": 0}}}]
    extensions = {"KHR_materials_unlit": {}, "KHR_materials_emissive_strength": {"emissiveStrength": 4}}
    gltf.json["materials"][0] |= {"emissiveFactor": [1, 0.5, 0], "extensions": extensions}
    material = part_of(gltf).material
    assert (material.unlit, material.emissive) == (True, (4, 2, 0))
    assert material.map(Slot.BASE_COLOR).picture.image.format == "WEBP"


def test_a_texture_transform_scales_then_rotates_then_offsets():
    gltf = textured_tri()
    transform = {"offset": [0.5, 0], "scale": [2, 1], "rotation": math.pi / 2, "texCoord": 1}
    info = gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    info["extensions"] = {"KHR_texture_transform": transform}
    found = part_of(gltf).material.map(Slot.BASE_COLOR)
    assert np.dot(found.uv_transform, [1, 0, 1]) == pytest.approx([0.5, -2])
    assert found.uv_set == 1


@pytest.mark.parametrize("required", [True, False])
def test_specular_glossiness_draws_its_diffuse_texture(required):
    gltf = textured_tri(png((200, 0, 0)))
    older = {"diffuseTexture": {"index": 0}, "specularFactor": [0.04] * 3, "glossinessFactor": 0.25}
    gltf.json["materials"] = [{"extensions": {"KHR_materials_pbrSpecularGlossiness": older}}]
    gltf.extension("KHR_materials_pbrSpecularGlossiness", required)
    material = part_of(gltf).material
    assert material.map(Slot.BASE_COLOR).picture.image.pixels[0, 0].tolist() == [200, 0, 0, 255]
    assert (*material.base_color, material.metallic, material.roughness) == pytest.approx(
        (1, 1, 1, 1, 0, 0.75), abs=1e-3
    )


def test_a_specular_map_of_gold_becomes_metal():
    gltf = textured_tri(png((255, 200, 80, 204)))
    older = {"diffuseFactor": [0, 0, 0, 1], "specularGlossinessTexture": {"index": 0}}
    gltf.json["materials"] = [{"extensions": {"KHR_materials_pbrSpecularGlossiness": older}}]
    material = part_of(gltf).material
    texel = {slot: material.map(slot).picture.image.pixels[0, 0] for slot in material.declared_maps}
    np.testing.assert_allclose(texel[Slot.BASE_COLOR], [255, 200, 80, 255], atol=1)
    np.testing.assert_allclose(texel[Slot.METALLIC_ROUGHNESS][1:3], [51, 255], atol=1)


def test_values_that_are_not_finite_never_reach_a_caller():
    model = decode_model(tri([[0, 0, 0], [np.nan, 0, 0], [0, np.inf, 0]]).glb())
    assert np.isfinite(model.parts[0][1].positions).all()
    assert codes(model) == ["not-finite"]
