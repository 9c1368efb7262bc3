import json
import pickle

import numpy as np
import pytest

from asset_studio.core.assets import Assets
from asset_studio.core.images import decode_image
from asset_studio.core.sources import MemorySource
from asset_studio.repair.shrink import pipeline, quantise, webp
from asset_studio.targets.registry import get_target
from asset_studio.targets.verdict import Asset, Kind
from tests.support.gltf import png, tri
from tests.support.repairs import corners, farthest, terrain
from tests.support.shrinking import TIMES, Shipped, bending, morphing, painted, photograph
from tests.support.validator import validator_errors

pytestmark = pytest.mark.slow

FLOAT, BYTE, UNSIGNED_BYTE, UNSIGNED_SHORT = 5126, 5120, 5121, 5123
EXTRA = {
    "TANGENT": np.tile([1.0, 0, 0, 1], (144, 1)),
    "COLOR_0": np.ones((144, 3)),
    "TEXCOORD_1": np.zeros((144, 2)),
}


def texels(shipped, image=0):
    return decode_image(shipped.document.image_bytes(image)).pixels[..., :3]


@pytest.mark.parametrize(
    ("target", "kept"),
    [("rocco", set()), ("rocco-next", {"TANGENT", "COLOR_0"}), ("web", {"COLOR_0", "TEXCOORD_1"})],
)
def test_each_target_keeps_the_attributes_that_it_reads(target, kept):
    shipped = Shipped(painted(**EXTRA), target)
    assert set(shipped.part["attributes"]) == {"POSITION", "NORMAL", "TEXCOORD_0"} | kept
    assert farthest(shipped.before, shipped.after) == 0
    assert np.array_equal(texels(shipped), photograph())
    assert (shipped.result.look, shipped.result.movement.distance, shipped.result.lossy) == (0, 0, False)


@pytest.mark.parametrize(("target", "images"), [("rocco", 1), ("rocco-next", 2), ("web", 3)])
def test_each_target_keeps_the_textures_that_it_reads(target, images):
    gltf = painted(**EXTRA)
    normal, coat = ({"index": gltf.texture(png(photograph(64, seed)))} for seed in (1, 2))
    gltf.extension("KHR_materials_clearcoat")
    layers = {"KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatTexture": coat}}
    gltf.json["materials"][0] |= {"normalTexture": normal, "extensions": layers}
    gltf.texture(png(photograph(64, 3)))
    shipped = Shipped(gltf, target)
    assert len(shipped.json["images"]) == images
    assert ("TANGENT" in shipped.part["attributes"]) == (target != "rocco")


@pytest.mark.parametrize("kind", ["JPEG", "WEBP"])
def test_a_picture_that_the_engine_cannot_draw_becomes_one_texel_and_keeps_its_note(kind):
    shipped = Shipped(painted(png(photograph(), format=kind), f"image/{kind.lower()}"), "rocco-next")
    assert texels(shipped).shape == (1, 1, 3)
    assert shipped.verdicts[0].notes == shipped.verdicts[1].notes != ()


def test_a_png_that_the_engine_refuses_does_not_come_to_be_drawn():
    bad = png(photograph())[:-4] + b"oops"
    assert bytes(Shipped(painted(bad), "rocco").document.image_bytes(0)) == bad


def test_morphs_and_rigid_clips_go_only_where_they_are_not_played():
    engine, web = Shipped(morphing(), "rocco"), Shipped(morphing())
    assert "targets" not in engine.part
    assert "animations" not in engine.json
    assert web.after.scene.children[0].mesh.target_names == ("lift", "shiver")
    assert web.json["accessors"][web.part["targets"][0]["POSITION"]]["sparse"]["count"] == 3
    assert farthest(web.before, web.after) < 1e-6


@pytest.mark.parametrize(("target", "keys"), [("web", [2, 2, 2]), ("rocco", [2, 2])])
def test_needless_keys_go(target, keys):
    shipped = Shipped(bending(), target)
    (clip,) = shipped.after.animations
    assert (clip.name, clip.duration, [len(each.times) for each in clip.channels]) == ("Bend", 2, keys)
    assert shipped.component_type("JOINTS_0") == UNSIGNED_BYTE
    assert shipped.component_type("WEIGHTS_0") == (FLOAT if target == "web" else UNSIGNED_BYTE)
    assert shipped.result.movement.distance < 1e-5


def test_keys_that_shape_the_motion_stay():
    gltf = terrain(4)
    heights = np.c_[0 * TIMES, np.sin(9 * TIMES), 0 * TIMES]
    steps = np.repeat([[1, 1, 1], [2, 2, 2.0]], [30, 31], axis=0)
    gltf.clip("Hop", (0, "translation", TIMES, heights), (0, "scale", TIMES, steps, "STEP"))
    hop, grow = Shipped(gltf).after.animations[0].channels
    assert np.array_equal(hop.values, np.float32(heights))
    assert (grow.interpolation, grow.times.tolist()) == ("STEP", [0, 1, 2])


def test_a_clip_that_moves_nothing_keeps_its_place_and_length():
    gltf = bending()
    gltf.clip("Rest", (2, "scale", [0, 3], [[1, 1, 1]] * 2), (1, "scale", [0, 5], [[1, 1, 1]] * 2))
    gltf.clip("Skipped", (0, "translation", [0, 1], [[0, 0, 0], [1, 0, 0]]))
    gltf.clip("Last", (1, "translation", [0, 1], [[0, 0, 0], [1, 0, 0]]))
    shipped = Shipped(gltf, "rocco")
    assert shipped.result.files
    found = [(each.name, each.duration) for each in shipped.verdicts[1].clips]
    assert found == [("Bend", 2), ("Rest", 5), ("Skipped", 0), ("Last", 1)]
    assert validator_errors(shipped.data) == [set()]


def test_twins_are_stored_once():
    soup = corners(Shipped(terrain(12)).before).reshape(-1, 3)
    gltf = tri(soup)
    gltf.node(name="twin", mesh=gltf.mesh(gltf.primitive(soup), name="own name"), translation=[2, 0, 0])
    shipped = Shipped(gltf)
    one, other = shipped.json["meshes"]
    assert one["primitives"] == other["primitives"]
    assert (other["name"], shipped.after.vertices) == ("own name", 2 * 144)
    assert farthest(shipped.before, shipped.after) == 0


def test_twin_pictures_share_their_bytes_unless_one_is_colour_and_one_is_data():
    gltf = painted()
    glow, rough = ({"index": gltf.texture(png(photograph()))} for _ in range(2))
    gltf.json["materials"][0] |= {"emissiveTexture": glow, "occlusionTexture": rough}
    base, glow, rough = (each["bufferView"] for each in Shipped(gltf).json["images"])
    assert base == glow != rough


@pytest.mark.parametrize("target", ["rocco", "web"])
def test_what_a_game_reads_stays(target):
    gltf = bending()
    gltf.json["materials"].insert(0, {"name": "spare", "extras": {"a": 1}})
    gltf.first_primitive["material"] = 1
    gltf.node(name="spawn point", translation=[1, 2, 3], extras={"team": "red"})
    gltf.json["asset"] |= {"copyright": "Ann", "extras": {"license": "CC-BY-4.0"}}
    gltf.json["animations"][0]["extras"] = {"loop": True}
    shipped = Shipped(gltf, target, lossy=True)
    assert shipped.result.lossy == (target == "web")
    for key in ("asset", "nodes", "scenes", "materials"):
        assert shipped.json[key] == gltf.json[key]
    assert (shipped.part["material"], shipped.json["animations"][0]["extras"]) == (1, {"loop": True})


def test_an_unused_mesh_goes_unless_a_name_rests_on_its_index():
    gltf = terrain(12)
    gltf.mesh()
    gltf.node(mesh=gltf.mesh())
    gltf.mesh()
    shipped = Shipped(gltf)
    assert len(shipped.json["meshes"]) == 3
    assert shipped.verdicts[1].node_names == ("mesh_0", "mesh_2")


def test_what_an_unknown_extension_may_name_stays():
    gltf = painted()
    secret = gltf.accessor([[7, 8, 9]])
    gltf.extension("ACME_paths")
    gltf.json["nodes"][0]["extensions"] = {"ACME_paths": {"points": secret}}
    shipped = Shipped(gltf, lossy=True)
    view = shipped.document.view(shipped.json["accessors"][secret]["bufferView"])
    assert shipped.result.lossy
    assert np.frombuffer(view, np.float32).tolist() == [7, 8, 9]


def test_lossy_quantises_and_writes_webp_and_no_codec_unasked():
    shipped = Shipped(bending(), lossy=True)
    assert set(shipped.json["extensionsRequired"]) == {"KHR_mesh_quantization", "EXT_texture_webp"}
    types = [shipped.component_type(each) for each in ("POSITION", "NORMAL", "TEXCOORD_0", "WEIGHTS_0")]
    assert types == [FLOAT, BYTE, UNSIGNED_SHORT, UNSIGNED_BYTE]
    assert len(shipped.data) < len(shipped.sources["m.glb"]) / 5
    assert np.abs(texels(shipped).astype(int) - photograph()).mean() < 4
    assert shipped.result.movement.distance == pytest.approx(
        farthest(shipped.before, shipped.after), rel=0.05
    )
    assert 0 < shipped.result.movement.distance < 0.002
    assert pickle.loads(pickle.dumps(shipped.result)) == shipped.result


def test_a_texture_with_no_filter_keeps_its_very_texels():
    gltf = painted()
    gltf.json["textures"][0]["sampler"] = gltf.add("samplers", magFilter=9728)
    assert np.array_equal(texels(Shipped(gltf, lossy=True)), photograph())


def test_a_normal_map_that_webp_would_blur_stays_exact():
    noise = np.random.default_rng(0).integers(0, 2, (256, 256, 3), np.uint8) * np.uint8(255)
    noise = noise.repeat(2, axis=0).repeat(2, axis=1)[1:, 1:]
    gltf = painted()
    gltf.json["materials"][0]["normalTexture"] = {"index": gltf.texture(png(np.ascontiguousarray(noise)))}
    assert np.array_equal(texels(Shipped(gltf, lossy=True), 1), noise)


@pytest.mark.parametrize(
    ("decoders", "used"),
    [(["meshopt"], "EXT_meshopt"), (["draco"], "KHR_draco_mesh"), (["draco", "meshopt"], "EXT_meshopt")],
)
def test_a_codec_is_used_where_the_game_has_it_and_only_when_lossy(decoders, used):
    shipped = Shipped(bending(), lossy=True, decoders=decoders)
    assert [each for each in shipped.json["extensionsRequired"] if "compression" in each] == [
        f"{used}_compression"
    ]
    assert len(shipped.data) < len(Shipped(bending(), lossy=True).data)
    # Triangles and their corners may come in another order.
    old, new = (
        np.sort(corners(each, 0, 2).reshape(-1, 3), axis=0) for each in (shipped.before, shipped.after)
    )
    assert np.abs(old - new).max() < 0.002
    assert 0 < shipped.result.movement.distance < 0.002
    assert "extensionsUsed" not in Shipped(bending(), decoders=decoders).json


def test_every_form_passes_the_khronos_validator():
    ways = [{}, {"target": "rocco"}, {"target": "rocco-next"}]
    ways += [{"lossy": True, "decoders": each} for each in ((), ["meshopt"], ["draco"])]
    results = [
        Shipped(make(), **way) for make in (bending, morphing, lambda: painted(**EXTRA)) for way in ways
    ]
    assert all(each.result.files for each in results)
    assert validator_errors(*(each.data for each in results)) == [set()] * len(results)


def test_weights_sum_to_a_whole():
    weights = np.float32([[0.25] * 4, [1, 0, 0, 0], [0.2, 0.2, 0.2, 0], [0.999, 0.001, 0, 0]])
    assert quantise.byte_weights(weights).tolist() == [
        [64, 64, 64, 63],
        [255, 0, 0, 0],
        [85, 85, 85, 0],
        [255, 0, 0, 0],
    ]


def test_quantising_that_moves_a_vertex_too_far_is_taken_back_and_webp_is_kept():
    gltf = bending()
    gltf.clip("Leap", (2, "translation", [0, 1], [[0, 0, 0], [0, 40, 0]]))
    shipped = Shipped(gltf, lossy=True)
    assert set(shipped.taken_back) == {"moves-too-far"}
    assert "a vertex would move by" in shipped.result.taken_back[0].message
    assert shipped.codes & {"webp", "quantise"} == {"webp"}
    assert farthest(shipped.before, shipped.after) < 1e-5


def test_a_texture_that_looks_different_is_taken_back_and_quantising_is_kept(monkeypatch):
    monkeypatch.setattr(webp, "_encoded", lambda *_: png((255, 0, 255), (256, 256), "WEBP"))
    shipped = Shipped(painted(), lossy=True)
    assert shipped.taken_back == ["looks-different"]
    assert shipped.codes & {"webp", "quantise"} == {"quantise"}
    assert np.array_equal(texels(shipped), photograph())


def test_what_is_no_smaller_is_left():
    again = Shipped(Shipped(bending()).data)
    assert (again.result.files, again.taken_back) == ({}, ["no-smaller"])


@pytest.mark.parametrize("data", [b"", b"glTF", tri().glb()[:-9], tri(normals=False).glb()])
def test_a_bad_file_is_left_with_the_reason(data):
    assets, asset = Assets(MemorySource({"m.glb": data})), Asset("m", Kind.MESH, "m.glb")
    result = pipeline.shrink(assets, asset, get_target("rocco"))
    assert not result.files
    assert result.taken_back[0].message.startswith("It is left as it is: ")


def beside_its_files(**options):
    gltf = painted(uri="../art/a%20b.png")
    with_idle_alpha = np.pad(photograph(), ((0, 0), (0, 0), (0, 1)), constant_values=255)
    beside = {"models/m.bin": bytes(gltf.binary), "art/a b.png": png(with_idle_alpha)}
    return Shipped(gltf.gltf("m.bin"), path="models/m.gltf", beside=beside, lossy=True, **options)


def test_side_files_of_its_own_shrink_where_they_lie(tmp_path):
    shipped = beside_its_files()
    assert shipped.result.files.keys() == shipped.sources.keys()
    assert len(shipped.files["art/a b.png"]) < len(shipped.sources["art/a b.png"]) / 5
    assert json.loads(shipped.data)["buffers"][0]["uri"] == "m.bin"
    for path, data in shipped.files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(data)
    assert validator_errors(tmp_path / shipped.path) == [set()]


def test_shared_side_files_stay():
    picture, buffer = (beside_its_files(shared=[each]) for each in ("art/a b.png", "models/m.bin"))
    assert set(picture.result.files) == {"models/m.gltf", "models/m.bin"}
    assert picture.json["textures"] == [{"source": 0}]
    assert (set(buffer.result.files), buffer.taken_back) == ({"art/a b.png"}, ["shared-buffer"])
    assert np.array_equal(texels(buffer), photograph())


def test_a_gltf_with_no_side_file_stays_one_text():
    shipped = Shipped(bending().gltf(), path="m.gltf", lossy=True, decoders=["meshopt"])
    assert list(shipped.result.files) == ["m.gltf"]
    assert json.loads(shipped.data)["buffers"][0]["uri"].startswith("data:")
