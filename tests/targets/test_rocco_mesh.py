"""The loader's rules, row by row. What the engine's own code answered is in tests/cli/test_inspect.py."""

import json
import struct

import numpy as np
import pytest

from asset_studio.targets.rocco.skin import eight_bit_weights
from asset_studio.targets.rocco.words import Note, Reason
from asset_studio.targets.verdict import Box, ClipInfo
from tests.support.engine import judge
from tests.support.gltf import TRIANGLE, Gltf, png, rig, textured_tri, tri

MOVE = [[0, 0, 0], [1, 0, 0]]
ABSENT = object()


def changed(gltf, path, value):
    *above, last = (int(piece) if piece.lstrip("-").isdigit() else piece for piece in path.split("."))
    place = gltf.json
    for piece in above:
        place = place[piece]
    if value is ABSENT:
        del place[last]
    else:
        place[last] = value
    return gltf


def animated(times=(0, 1), values=MOVE, path="translation", node=1, interpolation="LINEAR"):
    gltf = rig()
    gltf.clip("go", (node, path, times, values, interpolation))
    return gltf


def container(*chunks, tail=b""):
    body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body + tail


TEXT, BIN = json.dumps(tri().json).encode(), bytes(tri().binary)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (container((b"BIN\0", BIN), (b"XTRA", b"?"), (b"JSON", TEXT), (b"JSON", b"?"), tail=b"junk"), None),
        (container((b"JSON", b"\xef\xbb\xbf" + TEXT + b"\0\0"), (b"BIN\0", BIN)), None),
        (container((b"JSON", TEXT)), Reason.BAD_CHUNKS),
        (container((b"BIN\0", BIN)), Reason.BAD_CHUNKS),
        (container((b"JSON", TEXT), (b"BIN\0", b"")), Reason.BAD_ACCESSOR),
        (b"glTF" + struct.pack("<II", 2, 11), Reason.BAD_CHUNKS),
        (b"glTF" + struct.pack("<III4s", 2, 20, 1, b"JSON") + b"{", Reason.BAD_CHUNKS),
        (container((b"JSON", TEXT.replace(b'"2.0"', b'"2\t0"')), (b"BIN\0", BIN)), Reason.BAD_JSON),
        (container((b"JSON", b"[]"), (b"BIN\0", BIN)), Reason.BAD_JSON),
        (container((b"JSON", b"{}"), (b"BIN\0", BIN)), Reason.NO_MESH),
        (tri().gltf(), Reason.NOT_GLB),
        (b"", Reason.TOO_SHORT),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,
)
def test_the_container(data, reason):
    assert judge(data).reason == reason


PART = "meshes.0.primitives.0"
RULES = [
    # Never read
    (tri, "asset", ABSENT, None),
    (tri, "extensionsRequired", ["KHR_draco_mesh_compression", "ACME_anything"], None),
    (tri, "buffers", "nonsense", None),
    (tri, "meshes.0.name", 7, None),
    (tri, f"{PART}.attributes._CUSTOM", 99, None),
    (tri, f"{PART}.attributes.JOINTS_0", 99, None),
    (tri, "materials", [{"normalTexture": {"index": 9}}], None),
    (tri, "animations", [{"channels": [{"sampler": 9}]}], None),
    (tri, "skins", [{"joints": [9]}], None),
    # Type-checked even where unused
    (tri, "materials", [{"doubleSided": 1}], Reason.BAD_JSON),
    (tri, "materials", [{"extensions": {"KHR_materials_unlit": 1}}], Reason.BAD_JSON),
    (tri, "animations", [{"name": 3}], Reason.BAD_JSON),
    (tri, "nodes.0.mesh", 0.5, Reason.BAD_JSON),
    (tri, "nodes.0.scale", [1, 1, 1, 1], Reason.BAD_JSON),
    (tri, "nodes.0.matrix", [1] * 17, Reason.BAD_JSON),
    (tri, "skins", [{}, {}], Reason.MANY_SKINS),
    # The walk
    (tri, "scene", 5, None),
    (tri, "scenes", ABSENT, None),
    (tri, "scenes.0.nodes", [1], Reason.BAD_NODE),
    (tri, "scenes.0.nodes", [-1], Reason.BAD_NODE),
    (tri, "nodes.0.mesh", 1, Reason.BAD_NODE),
    (tri, "nodes.0.mesh", -1, Reason.BAD_NODE),
    (tri, "nodes.0.skin", 0, Reason.BAD_SKIN),
    (tri, "meshes.0.primitives", [], Reason.NO_MESH),
    # Parts and accessors
    *((tri, f"{PART}.mode", mode, Reason.NOT_TRIANGLES) for mode in (0, 1, 2, 3, 5, 6, 7, -1)),
    (tri, f"{PART}.material", -1, Reason.BAD_MATERIAL),
    (tri, f"{PART}.indices", 0, Reason.BAD_ACCESSOR),
    (tri, f"{PART}.attributes.POSITION", -1, Reason.BAD_ACCESSOR),
    (tri, f"{PART}.attributes.TANGENT", 0, Reason.BAD_ACCESSOR),
    (tri, f"{PART}.attributes.COLOR_0", 0, None),
    (tri, f"{PART}.attributes.COLOR_0", 9, Reason.BAD_ACCESSOR),
    (tri, "accessors.0.sparse", None, Reason.BAD_ACCESSOR),
    (tri, "accessors.0.bufferView", ABSENT, Reason.BAD_ACCESSOR),
    (tri, "accessors.0.bufferView", -1, Reason.BAD_ACCESSOR),
    (tri, "accessors.0.componentType", 5122, Reason.BAD_ACCESSOR),
    (tri, "accessors.0.byteOffset", 4, Reason.BAD_ACCESSOR),
    (tri, "accessors.1.byteOffset", -4, Reason.BAD_ACCESSOR),
    (tri, "accessors.0.count", 10**30, Reason.BAD_ACCESSOR),
    (tri, "accessors.1.count", 2, Reason.BAD_ACCESSOR),
    (tri, "bufferViews.0.buffer", 1, Reason.BAD_ACCESSOR),
    (tri, "bufferViews.1.byteLength", 40, Reason.BAD_ACCESSOR),
    (tri, "bufferViews.0.byteStride", 8, Reason.BAD_ACCESSOR),
    (tri, "bufferViews.0.byteStride", 16, Reason.BAD_ACCESSOR),
    # The Skin
    (rig, f"{PART}.attributes.JOINTS_0", ABSENT, Reason.NO_WEIGHTS),
    (rig, f"{PART}.attributes.JOINTS_0", 3, Reason.BAD_ACCESSOR),
    (rig, "skins.0.inverseBindMatrices", ABSENT, None),
    (rig, "skins.0.inverseBindMatrices", 0, Reason.BAD_ACCESSOR),
    (rig, "skins.0.joints", [1, 0], Reason.BAD_ACCESSOR),
    *((rig, "skins.0.joints", joints, Reason.BAD_SKIN) for joints in ([], [1, 1], [2], [-1])),
    (rig, "skins.0.joints", [1] * 65, Reason.TOO_MANY_JOINTS),
    # Clips
    (animated, "animations.0.channels.0.sampler", ABSENT, None),
    (animated, "animations.0.channels.0.sampler", 1, Reason.BAD_CLIP),
    (animated, "animations.0.channels.0.target.node", 9, Reason.BAD_CLIP),
    (animated, "animations.0.samplers.0.interpolation", "", None),
    (animated, "animations.0.samplers.0.interpolation", "BEZIER", Reason.BAD_CLIP),
    (animated, "animations.0.samplers.0.input", 0, Reason.BAD_ACCESSOR),
    (animated, "animations.0.samplers.0.output", 0, Reason.BAD_CLIP),
    # Textures
    (textured_tri, "textures.0.source", 1, Reason.BAD_TEXTURE),
    (textured_tri, "textures.0.sampler", 0, Reason.BAD_TEXTURE),
    (textured_tri, "images.0.bufferView", 9, Reason.BAD_TEXTURE),
    (textured_tri, "bufferViews.-1.buffer", 1, Reason.BAD_TEXTURE),
    (textured_tri, "bufferViews.-1.byteLength", 9999, Reason.BAD_TEXTURE),
]


@pytest.mark.slow
@pytest.mark.parametrize(("make", "path", "value", "reason"), RULES)
def test_one_change_to_a_good_file(make, path, value, reason):
    gltf = changed(make(), path, value)
    assert [judge(gltf, target).reason for target in ("rocco", "rocco-next")] == [reason, reason]


@pytest.mark.parametrize(
    ("dtype", "normalized", "loads"),
    [("f4", False, True), ("f4", True, False), ("u1", True, True), ("u2", True, True), ("u1", False, False)],
)
def test_colours_are_plain_floats_or_normalised_integers(dtype, normalized, loads):
    gltf = changed(tri(COLOR_0=np.ones((3, 4), dtype)), "accessors.-1.normalized", normalized)
    assert judge(gltf).loads == loads


def test_corners_come_in_threes_and_a_part_may_have_none():
    assert judge(tri(TRIANGLE * 2, indices=[0, 1, 2, 3])).reason == Reason.BAD_INDEX
    assert judge(tri(TRIANGLE[:2])).reason == Reason.BAD_INDEX
    empty = judge(changed(tri(indices=[0, 1, 2]), "accessors.-1.count", 0))
    assert (empty.loads, empty.vertices, empty.triangles) == (True, 3, 0)


def test_interleaved_data_needs_no_padding_after_its_last_element():
    gltf = tri()
    view = gltf.view(np.array([[0, 0, 0, 9], [1, 0, 0, 9], [0, 2, 0, 9]], "f4").tobytes()[:44], byteStride=16)
    assert judge(changed(gltf, "accessors.0.bufferView", view)).box == Box((0, 0, 0), (1, 2, 0))


def test_the_first_failure_in_walk_order_wins():
    gltf = tri()
    gltf.node(0, mesh=gltf.mesh(gltf.primitive(normals=False)))
    gltf.node(mesh=gltf.mesh(gltf.primitive(mode=1)))
    assert judge(gltf).reason == Reason.NO_NORMAL
    gltf.json["meshes"][0]["primitives"].append(gltf.primitive(material=3, indices=[9, 9, 9]))
    assert judge(gltf).reason == Reason.BAD_MATERIAL
    assert judge(tri(np.zeros((65538, 3)), TEXCOORD_0=0)).reason == Reason.TOO_MANY_VERTICES


def test_every_use_of_a_mesh_is_merged_with_its_transforms():
    gltf = tri()
    parent = gltf.node(translation=[0, 0, 5], rotation=[0, 0, 0.5**0.5, 0.5**0.5])
    gltf.node(parent, mesh=0, matrix=np.diag([2.0, 2, 2, 1]).ravel().tolist(), scale=[9, 9, 9])
    gltf.json["scenes"][0]["nodes"].append(0)
    gltf.add("nodes", mesh=99)
    verdict = judge(gltf)
    assert (verdict.vertices, verdict.triangles) == (9, 3)
    assert [*verdict.box.min, *verdict.box.max] == pytest.approx([-2, 0, 0, 1, 2, 5], abs=1e-6)


def test_a_rotation_is_not_normalised():
    assert judge(changed(tri(), "nodes.0.rotation", [0, 0, 2, 0])).box.min == (-7, -7, 0)


def test_a_skinned_box_ignores_the_node_and_is_padded_on_all_six_sides():
    gltf = changed(rig([[0, 0, 0], [4, 0, 0], [0, 1, 0]]), "nodes.0.translation", [50, 0, 0])
    assert judge(gltf).box == Box((-1, -1, -1), (5, 2, 1))


@pytest.mark.parametrize("skinned", [False, True])
def test_two_parents_fail_only_a_skinned_file(skinned):
    gltf = rig() if skinned else tri()
    shared = gltf.add("nodes")
    for _ in range(2):
        gltf.add("nodes", children=[shared])
    assert judge(gltf).reason == (Reason.BAD_NODE if skinned else None)


def test_a_cycle_above_a_joint_fails_though_the_scene_does_not_reach_it():
    gltf = changed(rig(), "scenes.0.nodes", [0])
    gltf.add("nodes", children=[1, 3])
    gltf.add("nodes", children=[2])
    assert judge(gltf).reason == Reason.BAD_NODE


def test_a_hat_on_a_joint_mixes_skinning_even_with_no_primitives():
    gltf = rig()
    gltf.node(1, name="Hat", mesh=gltf.add("meshes", primitives=[]))
    verdict = judge(gltf)
    assert verdict.reason == Reason.MIXED_SKINNING
    assert '"Hat"' in verdict.advice[0].message


@pytest.mark.parametrize(
    ("joints", "weights", "loads"),
    [
        ([0, 9, 9, 9], [1, 0, 0, 0], True),
        ([0, 9, 0, 0], [1, 0.001, 0, 0], True),
        ([0, 9, 0, 0], [1, 0.01, 0, 0], False),
        ([9, 0, 0, 0], [0, 0, 0, 0], False),
    ],
)
def test_a_joint_past_the_skin_counts_only_with_an_eight_bit_weight(joints, weights, loads):
    assert judge(rig(JOINTS_0=np.array([joints] * 3, "u2"), WEIGHTS_0=[weights] * 3)).loads == loads


@pytest.mark.parametrize(
    ("weights", "stored"),
    [
        ([0.25] * 4, [63, 64, 64, 64]),
        ([0.4, 0.4, 0, 0], [127, 128, 0, 0]),
        ([0, 0, 0, 0], [255, 0, 0, 0]),
        ([-1, 0.2, 0.6, np.nan], [0, 64, 191, 0]),
        ([0, np.inf, 1, 0], [0, 255, 0, 0]),
    ],
)
def test_weights_sum_to_255(weights, stored):
    assert eight_bit_weights(np.array([weights], np.float32)).tolist() == [stored]


@pytest.mark.parametrize(
    ("gltf", "reason", "duration", "skips"),
    [
        (animated([0.5, 2.25]), None, 2.25, False),
        (animated([-2, -1]), None, 0, False),
        (animated(values=np.ones((2, 4), "i2"), path="rotation"), None, 1, False),
        (animated(values=np.ones((2, 3), "i2"), path="scale"), Reason.BAD_ACCESSOR, None, False),
        (animated([1, 1]), Reason.BAD_CLIP, None, False),
        (animated([np.nan], MOVE[:1]), Reason.BAD_CLIP, None, False),
        (animated([1, 0], node=0), None, 0, True),
        (animated(node=None), None, 0, True),
        (animated(path="pointer", node=99), None, 0, True),
        (animated(path="weights", interpolation="CUBICSPLINE"), Reason.CUBIC_SPLINE, None, False),
    ],
)
def test_channels(gltf, reason, duration, skips):
    verdict = judge(gltf, "rocco")
    assert (verdict.reason, verdict.notes) == (reason, (Note.SKIPPED_CHANNEL,) * skips)
    assert verdict.clips == (() if reason else (ClipInfo("go", duration),))


def test_a_cubic_sampler_that_no_channel_names_is_fine_and_an_empty_name_is_the_index():
    gltf = changed(animated(), "animations.0.name", "")
    gltf.json["animations"][0]["samplers"].append({"interpolation": "CUBICSPLINE"})
    assert judge(gltf).clips == (ClipInfo("0", 1),)


@pytest.mark.parametrize(
    ("gltf", "note"),
    [
        (textured_tri(png(format="JPEG")), Note.BAD_PNG_TEXTURE),
        (textured_tri(mime="image/jpeg"), Note.JPEG_TEXTURE),
        (textured_tri(mime="image/webp"), Note.TEXTURE_NOT_EMBEDDED),
        (textured_tri(uri="wood.jpg"), Note.TEXTURE_NOT_EMBEDDED),
        (changed(textured_tri(), "images.0.mimeType", ABSENT), Note.TEXTURE_NOT_EMBEDDED),
        (changed(textured_tri(), "textures.0", {}), Note.TEXTURE_NOT_EMBEDDED),
        (changed(textured_tri(), "images.0.uri", "also.png"), None),
    ],
)
def test_only_the_label_picks_a_textures_note(gltf, note):
    for target in ("rocco", "rocco-next"):
        assert judge(gltf, target).notes == ((note,) if note else ())


def test_the_newest_notes_fire_in_order_even_for_a_skipped_texture():
    gltf = textured_tri(mime="image/jpeg")
    gltf.json["materials"][0] = {
        "normalTexture": {"texCoord": 1},
        "extensions": {"KHR_materials_transmission": {}},
    }
    assert judge(gltf).notes == (Note.JPEG_TEXTURE, Note.NO_TANGENTS, Note.SECOND_UV, Note.TRANSMISSION)
    assert judge(gltf, "rocco").notes == ()


def with_materials(materials, textures=2):
    gltf = Gltf()
    for _ in range(textures):
        gltf.texture()
    gltf.node(mesh=gltf.mesh(*(gltf.primitive(material=gltf.add("materials", **each)) for each in materials)))
    return gltf


def based(index, **keys):
    return {"pbrMetallicRoughness": {"baseColorTexture": {"index": index}}, **keys}


@pytest.mark.parametrize(
    ("extra", "too_many"),
    [
        (based(0), False),
        (based(17), False),  # the same image and sampler as texture 0
        (based(16), True),
        ({"occlusionTexture": {"index": 0}}, True),  # another colour space
        (based(0, alphaMode="MASK"), True),
    ],
)
def test_what_counts_towards_sixteen_textures(extra, too_many):
    gltf = with_materials([*map(based, range(16)), extra], textures=17)
    gltf.add("textures", source=0)
    assert judge(gltf).notes == (Note.TOO_MANY_TEXTURES,) * too_many


@pytest.mark.parametrize(
    ("materials", "notes"),
    [
        ([based(0), based(0)], ()),
        ([based(0), based(1)], (Note.MIXED_TEXTURES,)),
        ([{}, based(1)], (Note.MIXED_TEXTURES,)),
        ([{}, {"pbrMetallicRoughness": {"roughnessFactor": 0.5}}], (Note.MIXED_MATERIALS,)),
        (
            [based(0), {"extensions": {"KHR_materials_unlit": {}}}],
            (Note.MIXED_TEXTURES, Note.MIXED_MATERIALS),
        ),
    ],
)
def test_the_manuals_engine_notes_parts_that_differ(materials, notes):
    assert judge(with_materials(materials), "rocco").notes == notes
    assert judge(with_materials(materials)).notes == ()


def test_a_bad_base_texture_on_a_later_part_fails_under_both():
    assert judge(with_materials([{}, based(9)]), "rocco").reason == Reason.BAD_TEXTURE


def test_memory_counts_geometry_and_kept_textures():
    assert judge(textured_tri(png(size=(16, 8)))).memory - judge(tri()).memory == 16 * 8 * 4
    assert judge(textured_tri(mime="image/jpeg")).memory == judge(tri()).memory > 0
