"""The web target's verdicts. Those on models agree with three.js 0.188's GLTFLoader, given no decoders."""

import io

import numpy as np
import pytest
import soundfile

from asset_studio.core.assets import Assets
from asset_studio.core.gltf.material import Slot
from asset_studio.targets import Asset, Kind, get_target
from tests.support.engine import advice_of, judge, judge_sky, memory, view
from tests.support.gltf import TRIANGLE, Gltf, png, rig, textured_tri, tri

WEB = get_target("web")


def outcome(file, path="a.glb", beside=None):
    verdict = judge(file, "web", path, beside)
    return verdict.reason and verdict.code


def test_every_file_is_listed_by_path_and_the_extension_picks_the_kind():
    kinds = {"a/B.GLTF": "mesh", "a/c.glb": "mesh", "hit.mp3": "sound", "l.json": "file", "s/px.jpg": "image"}
    scan = WEB.scan(memory(dict.fromkeys([*kinds, ".git/HEAD"], b"")))
    assert [(each.name, each.path, each.kind) for each in scan.assets] == [
        (p, p, k) for p, k in kinds.items()
    ]
    assert (scan.ignored, WEB.builtin_meshes(), WEB.has_ids) == ((), {}, False)


def test_it_takes_what_rocco_refuses():
    gltf = rig(normals=False)
    gltf.node(mesh=gltf.mesh(gltf.primitive(mode=0)))
    gltf.clip(None, (1, "translation", [0, 2], [[0, 0, 0]] * 6, "CUBICSPLINE"))
    verdict = judge(gltf.gltf(), "web", "a.gltf")
    assert (verdict.loads, verdict.vertices, verdict.triangles, verdict.joints) == (True, 6, 1, 1)
    assert [(clip.name, clip.duration) for clip in verdict.clips] == [("animation_0", 2)]
    assert verdict.box.max == (1, 1, 0)


@pytest.mark.parametrize(
    ("name", "required", "code"),
    [
        ("KHR_draco_mesh_compression", True, "needs-decoder"),
        ("KHR_draco_mesh_compression", False, "needs-decoder"),
        ("EXT_meshopt_compression", True, "needs-decoder"),
        ("EXT_meshopt_compression", False, None),
        ("KHR_texture_basisu", True, "needs-decoder"),
        ("KHR_texture_basisu", False, None),
        ("KHR_mesh_quantization", True, None),
        ("ACME_unknown", True, None),
    ],
)
def test_extensions(name, required, code):
    gltf = tri()
    gltf.extension(name, required)
    assert outcome(gltf) == code
    assert ("unknown-extension" in advice_of(judge(gltf, "web"))) == name.startswith("ACME")


def test_a_ktx2_texture_needs_a_fallback():
    gltf = textured_tri()
    gltf.json["textures"][0]["extensions"] = {"KHR_texture_basisu": {"source": 0}}
    assert outcome(gltf) is None
    del gltf.json["textures"][0]["source"]
    assert outcome(gltf) == "needs-decoder"


def test_a_missing_buffer_fails_and_is_watched():
    gltf = tri()
    assert outcome(gltf.gltf("m.bin"), "a/m.gltf", {"a/m.bin": bytes(gltf.binary)}) is None
    verdict = judge(gltf.gltf("m.bin"), "web", "a/m.gltf")
    assert (verdict.code, verdict.side_files) == ("missing-buffer", ("a/m.bin",))


def test_what_the_core_forgives_and_three_js_does_not():
    no_image, no_camera, no_node, second_scene, no_scene = textured_tri(), tri(), tri(), tri(), tri()
    no_image.json["textures"][0]["source"] = 5
    no_camera.json["nodes"][0]["camera"] = 0
    no_node.clip("go", (9, "translation", [0, 1], TRIANGLE[:2]))
    second_scene.add(
        "scenes", nodes=[second_scene.add("nodes", mesh=second_scene.mesh({"attributes": {"POSITION": 9}}))]
    )
    del no_scene.json["scenes"]
    padded, wide = tri().gltf() + b"\0", tri().gltf().decode().encode("utf-16")
    for file in (no_image, no_camera, no_node, second_scene, no_scene, padded, wide, b"words"):
        assert outcome(file) == "bad-model"
        assert (view(file, "web").model, view(file, "web").reason) == (None, judge(file, "web").reason)


@pytest.mark.parametrize("gltf", [textured_tri(uri="gone.png"), textured_tri(b"not a picture")])
def test_a_bad_texture_leaves_its_map_unset(gltf):
    assert list(advice_of(judge(gltf, "web"))) == ["texture-unset"]
    assert view(gltf, "web").model.materials[0].map(Slot.BASE_COLOR) is None


def test_specular_glossiness_is_not_read():
    gltf = textured_tri()
    gltf.json["materials"][0] = {
        "extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": {}}}
    }
    gltf.extension("KHR_materials_pbrSpecularGlossiness", required=True)
    assert list(advice_of(judge(gltf, "web"))) == ["specular-glossiness"]
    assert view(gltf, "web").model.materials[0].declared_maps == {}


@pytest.mark.parametrize(
    ("effect", "drawn"),
    [
        ("transmission", True),
        ("anisotropy", True),
        ("diffuse_roughness", True),
        ("diffuse_transmission", False),
    ],
)
@pytest.mark.parametrize("required", [False, True])
def test_only_an_effect_that_three_js_lacks_gets_advice(effect, drawn, required):
    gltf = tri()
    gltf.extension(f"KHR_materials_{effect}", required)
    assert len(judge(gltf, "web").advice) == (not drawn)


def test_node_names_are_rewritten():
    gltf = Gltf()
    gltf.json["scenes"][0]["name"] = "walker"
    for name in ("walker", "Arm.L", "left arm", "ArmL", "a:b/c[0]", "hull"):
        gltf.node(name=name)
    gltf.node(mesh=gltf.mesh())
    gltf.node(mesh=gltf.mesh(name="hull"))
    shared = gltf.mesh(name="wheel")
    gltf.node(mesh=shared)
    gltf.node(mesh=shared)
    gltf.node(camera=gltf.add("cameras", name="main view"))
    names = view(gltf, "web").node_names
    assert [names.get(index) for index in range(11)] == [
        *("walker_1", "ArmL", "left_arm", "ArmL_1", "abc0", None),
        *("mesh_0", "hull_1", "wheel_instance_0", "wheel_instance_1", "main_view"),
    ]
    assert '5 of its nodes: "walker" becomes "walker_1"' in advice_of(judge(gltf, "web"))["renamed-nodes"]


def test_images_sounds_and_other_files():
    flac = io.BytesIO()
    soundfile.write(flac, np.zeros(800), 8000, format="FLAC")
    assert judge(flac.getvalue(), "web", "a.flac").duration == 0.1
    assert judge(png(size=(3, 2), format="JPEG"), "web", "a.png").size == (3, 2)
    assert [outcome(b"words", path) for path in ("a.png", "a.ogg", "a.txt")] == [
        "bad-image",
        "bad-audio",
        None,
    ]
    assert WEB.judge(memory({}), Asset("a", Kind.FILE, "a")).reason == "the file is missing"
    assert not judge_sky({"px.png": png()}, "web").loads


@pytest.mark.parametrize(
    ("path", "url"), [("a#1.png", "a%231.png"), ("a?.png", "a%3F.png"), ("5%.png", "5%25.png")]
)
def test_a_name_that_a_url_misreads(path, url):
    assert f'"{url}"' in advice_of(judge(png(), "web", path))["url-characters"]


def test_a_side_file_in_another_letter_case():
    verdict = judge(textured_tri(uri="textures/Wood.png"), "web", "a.glb", {"Textures/wood.png": png()})
    assert '"Textures/wood.png"' in advice_of(verdict)["letter-case"]


def test_in_the_corpus_only_the_compressed_meshes_fail(corpus):
    assets = Assets(corpus / "game" / "assets")
    reasons = {each.name: WEB.judge(assets, each).reason for each in WEB.scan(assets).assets}
    assert {name: reason.rpartition(": ")[2] for name, reason in reasons.items() if reason} == {
        "meshes/BoxTextured_meshopt.glb": "meshopt",
        "meshes/CesiumBalloonKTX2.glb": "KTX2",
        "meshes/chess-board.glb": "Draco",
    }


def test_a_clip_needs_its_list_of_channels_even_if_empty():
    gltf = tri()
    gltf.add("animations", name="Empty")
    assert outcome(gltf) == "bad-model"
    gltf.json["animations"][0] |= {"channels": [], "samplers": []}
    assert outcome(gltf) is None
