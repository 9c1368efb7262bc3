"""Each cause of a wrong look, alone on a square, so that its share is known."""

import json

import pytest

from asset_studio.cli.main import main
from asset_studio.core.appearance import comparison
from asset_studio.core.gltf.material import NEAREST
from asset_studio.targets import Asset, Kind, get_target, measure_look
from asset_studio.targets.looks.harmless import is_harmless
from asset_studio.targets.looks.report import Cause
from asset_studio.targets.rocco import remedies as rocco
from asset_studio.targets.web import remedies as web
from tests.support.engine import PATH, memory
from tests.support.extensions import hide, instance
from tests.support.gltf import Gltf, png, rig, tri
from tests.support.pictures import add_layers, add_square, add_texture, square
from tests.support.toy_engine import ToyTarget

RED, BLUE = (1, 0, 0, 1), (0, 0, 1, 1)
R, B, CLEAR = (255, 0, 0, 255), (0, 0, 255, 255), (255, 0, 0, 0)
BESIDE = {"translation": [3, 0, 0], "name": "beside"}


def look(file, target="rocco", beside=None):
    data = file if isinstance(file, bytes) else file.glb()
    target = get_target(target) if isinstance(target, str) else target
    return measure_look(memory({PATH: data, **(beside or {})}), Asset("a", Kind.MESH, PATH), target)


def shares(report):
    return {each.cause: each.share for each in report.causes}


def textured(rows, use=None, **keys):
    gltf = Gltf()
    add_square(
        gltf, pbr={"baseColorTexture": add_texture(gltf, rows, magFilter=NEAREST) | (use or {})}, **keys
    )
    return gltf


def two(color=BLUE, **keys):
    gltf = square(RED, name="Coat")
    add_square(gltf, color, node=BESIDE, name="Hat", **keys)
    return gltf


def jpeg(gltf=None):
    gltf = gltf or square()
    texture = {"index": gltf.texture(png((255, 0, 0), format="JPEG"), "image/jpeg")}
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = texture
    return gltf


def posed():
    gltf = rig(material=0, TEXCOORD_0=[[0, 0]] * 3)
    gltf.add("materials", pbrMetallicRoughness={})
    gltf.json["nodes"][1]["scale"] = [2, 2, 2]
    return gltf


def morphed():
    gltf = tri()
    gltf.first_primitive["targets"] = [{"POSITION": gltf.accessor([[0, 0, 0], [1, 0, 0], [0, 0, 0]])}]
    gltf.json["meshes"][0]["weights"] = [1]
    return gltf


def older():
    return add_layers(square(), pbrSpecularGlossiness={"diffuseFactor": RED, "specularFactor": [0, 0, 0]})


SHIFTED = {"extensions": {"KHR_texture_transform": {"offset": [0.25, 0]}}}
# The cause, its file, its share under rocco and under rocco-next, and a finding that tells of it.
CASES = [
    (Cause.ONE_MATERIAL, two, 1 / 2, 0, "one-material"),
    (Cause.VERTEX_COLORS, lambda: square(attributes={"COLOR_0": [[1, 0, 0]] * 4}), 1, 0, "vertex-colors"),
    (Cause.LOST_TEXTURE, jpeg, 1, 1, "jpeg-texture"),
    (Cause.TEXTURE_COORDINATES, lambda: textured([[R, B]], SHIFTED), 1 / 2, 1 / 2, "texture-transform"),
    (Cause.SPECULAR_GLOSSINESS, older, 1, 1, "specular-glossiness"),
    (Cause.GLOW, lambda: square((0, 0, 0, 1), emissiveFactor=[1, 1, 0]), 1, 0, "newer-material"),
    (Cause.CUT_OUTS, lambda: textured([[R, CLEAR]], alphaMode="MASK"), 1 / 2, 0, "newer-material"),
    (Cause.CUT_OUTS, lambda: textured([[R, R, R, CLEAR]], alphaMode="BLEND"), 1 / 4, 0, "newer-material"),
    (Cause.GLASS, lambda: textured([[(255, 0, 0, 99)]], alphaMode="BLEND"), 1, 0, "newer-material"),
    (
        Cause.GLASS,
        lambda: textured([[R, R, R, (255, 0, 0, 99)]], alphaMode="BLEND"),
        1 / 4,
        0,
        "newer-material",
    ),
    (Cause.CUT_OUTS, lambda: square((1, 1, 1, 0), alphaMode="BLEND"), 1, 0, "newer-material"),
    (
        Cause.GLASS,
        lambda: add_layers(square(), transmission={"transmissionFactor": 1}),
        1,
        1,
        "material-extension",
    ),
    (Cause.BACK_FACES, lambda: square(doubleSided=True), 1 / 2, 1 / 2, "one-sided"),
    (Cause.POSE, posed, 3 / 4, 3 / 4, "bind-pose"),
    (Cause.MORPHS, morphed, 1 / 2, 1 / 2, "morph-weights"),
    (
        Cause.INSTANCES,
        lambda: instance(square(), TRANSLATION=[[0, 0, 0], [3, 0, 0]]),
        1 / 2,
        1 / 2,
        "instancing",
    ),
    (Cause.HIDDEN, lambda: hide(two(RED), 1), 1 / 2, 1 / 2, "hidden-nodes"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("cause", "make", "share", "newest", "finding"), CASES)
def test_each_cause_alone(cause, make, share, newest, finding):
    report = look(make())
    assert shares(report) == {cause: pytest.approx(share, abs=0.015)}
    assert report.looks_wrong and finding in report.causes[0].findings
    assert report.causes[0].names[0] in report.causes[0].message
    assert not is_harmless(finding, report, get_target("rocco").traits)
    assert shares(look(make(), "rocco-next")) == ({cause: pytest.approx(newest, abs=0.015)} if newest else {})


def test_causes_add_up_and_come_worst_first():
    report = look(two(doubleSided=True, attributes={"COLOR_0": [[1, 1, 1]] * 4}))
    assert shares(report) == pytest.approx({Cause.ONE_MATERIAL: 1 / 3, Cause.BACK_FACES: 1 / 3}, abs=0.01)
    assert report.share == pytest.approx(sum(shares(report).values()))
    assert report.causes[0].share >= report.causes[1].share
    assert {each.names for each in report.causes} == {("Hat",), ("beside",)}


def test_a_wrong_pose_does_not_hide_a_lost_texture():
    assert shares(look(jpeg(posed()))) == pytest.approx(
        {Cause.POSE: 3 / 4, Cause.LOST_TEXTURE: 1 / 4}, abs=0.01
    )


def test_a_texture_beside_the_file_is_read_as_authored():
    gltf = Gltf()
    add_square(gltf, pbr={"baseColorTexture": {"index": gltf.texture(uri="red.png")}})
    assert shares(look(gltf, beside={"meshes/red.png": png(R)})) == {Cause.LOST_TEXTURE: 1}
    assert look(gltf).share == 0


def test_the_web_differs_only_where_three_js_does(monkeypatch):
    assert shares(look(older(), "web")) == {Cause.SPECULAR_GLOSSINESS: 1}
    assert shares(look(hide(two(), 1), "web")) == {Cause.HIDDEN: pytest.approx(1 / 2, abs=0.015)}
    monkeypatch.delattr(comparison, "Sight")  # nothing needs drawing
    assert [look(make(), "web").share for make in (two, jpeg, posed, morphed)] == [0] * 4


def test_any_engine_is_measured():
    assert look(tri(), ToyTarget("toy")).share == 0


@pytest.mark.parametrize("file", [b"", b"glTF", tri(normals=False).glb()])
def test_a_refused_file_has_no_look(file):
    assert look(file) is None


def test_only_a_finding_about_a_look_that_is_right_is_harmless():
    traits, report = get_target("rocco").traits, look(two((0.98, 0, 0, 1)))
    assert report.share == 0 and is_harmless("one-material", report, traits)
    assert not is_harmless("one-material", None, traits)
    assert is_harmless("weights-not-normalised", report, traits)
    for code in ("rigid-clips", "lost-weight", "skipped-channel", "missing-texture", "morph-targets"):
        assert not is_harmless(code, report, traits)


@pytest.mark.parametrize(("target", "remedies"), [("rocco", rocco), ("web", web)])
def test_the_findings_of_the_look_are_real_codes(target, remedies):
    assert get_target(target).traits.look_findings.keys() <= {*remedies.REMEDIES, *remedies.ADVICE}


def test_inspect_tells_the_look(tmp_path, capsys):
    def inspect(gltf, *flags):
        (tmp_path / "a.glb").write_bytes(gltf.glb())
        main(["inspect", str(tmp_path / "a.glb"), "--target", "rocco", *flags])
        return capsys.readouterr().out

    half = pytest.approx(1 / 2, abs=0.01)
    told = json.loads(inspect(two(), "--json"))["look"]
    message = told["causes"][0].pop("message")
    cause = {"code": "one-material", "share": half, "names": ["Hat"], "findings": ["one-material"]}
    assert told == {"difference": half, "looks_wrong": True, "causes": [cause]}
    assert "\nLook: looks wrong; 50%" in inspect(two()) and message in inspect(two())
    assert "\nLook: fine; 0%" in inspect(square())
    assert json.loads(inspect(tri(normals=False), "--json"))["look"] is None
