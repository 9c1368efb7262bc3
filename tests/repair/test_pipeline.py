import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.container import pack_glb
from asset_studio.core.gltf.document import Document
from asset_studio.core.sources import MemorySource
from asset_studio.repair.functions import FUNCTIONS
from asset_studio.repair.gltf.part import triangle_parts
from asset_studio.repair.pipeline import repair_download
from asset_studio.repair.registry import REPAIRS, offers
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.repair.work import Done
from asset_studio.targets.registry import get_target
from asset_studio.targets.rocco import remedies as rocco
from asset_studio.targets.verdict import Kind
from asset_studio.targets.web import remedies as web
from tests.support.gltf import box, png, textured_tri, tri
from tests.support.repairs import Repaired, farthest, hatted, puppet, swing

EMPTY_VALUES = {"list": [], "text": "", "object": {}, "null": None, "zero": 0, "no": False}


def download(files, path, target="rocco", kind=Kind.MESH):
    return repair_download(Assets(MemorySource(files)), path, kind, get_target(target))


def test_each_repair_has_a_function_real_findings_and_a_row_in_the_docs():
    docs = (Path(__file__).parents[2] / "docs/repairs.md").read_text()
    assert set(re.findall(r"^\| `([a-z][a-z0-9-]+)[`=]", docs, re.MULTILINE)) == {
        each.code for each in REPAIRS
    }
    assert list(FUNCTIONS) == [each.code for each in REPAIRS]
    for each in REPAIRS:
        assert set(each.cures) <= {*rocco.REMEDIES, *rocco.ADVICE, *web.REMEDIES, *web.ADVICE}


def test_the_registry_imports_no_repair():
    script = "import sys, asset_studio.repair.registry; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    ours = {name.split(".")[2] for name in modules if name.startswith("asset_studio.repair.")}
    assert ours == {"registry", "values", "step_values", "placement"}


def test_offers_stand_beside_their_finding_for_the_chosen_target():
    def codes(name):
        target = get_target(name)
        found = offers(target.judge_bytes(hatted().glb(), Kind.MESH, "m.glb"), Kind.MESH, target)
        return {offer.finding.code: [each.code for each in offer.repairs] for offer in found}

    assert codes("rocco") == {"mixed-skinning": ["bind-rigid"]}
    assert not any(codes("web").values())


@pytest.mark.parametrize(
    ("build", "target"), [(box, "rocco"), (box, "rocco-next"), (hatted, "web"), (puppet, "web")]
)
def test_a_file_with_no_finding_is_left_alone(build, target):
    outcome = Repaired(build(), target, lossy=True).outcome
    assert (outcome.files, outcome.changes, outcome.unrepaired) == ({}, (), ())


def test_credits_extras_and_names_survive():
    gltf = hatted()
    gltf.json["asset"] |= {"copyright": "© 2020 Émile", "generator": "G", "extras": {"license": "CC-BY-4.0"}}
    gltf.json["extras"] = gltf.json["unknownKey"] = EMPTY_VALUES
    gltf.json["buffers"] = [{"byteLength": len(gltf.binary)}]
    tables = ("nodes", "meshes", "skins", "animations", "scenes", "buffers")
    for table in tables:
        for index, entry in enumerate(gltf.json[table]):
            entry |= {"name": f"<b>{table}{index}", "extras": EMPTY_VALUES}
    after = Repaired(gltf).json
    assert after != gltf.json
    for key in ("asset", "extras", "unknownKey"):
        assert after[key] == gltf.json[key]
    for table in tables:
        labels = [[(entry["name"], entry["extras"]) for entry in each[table]] for each in (gltf.json, after)]
        assert labels[0] == labels[1]


def test_an_unknown_extension_keeps_its_data_and_what_it_points_at():
    gltf = textured_tri(png(format="JPEG"), "image/jpeg")
    del gltf.first_primitive["attributes"]["NORMAL"]
    pointers = {
        "indices": gltf.accessor([7, 8, 9], np.uint16),
        "bufferView": gltf.view(b"precious"),
        "shares": 2,
    }
    gltf.first_primitive["extensions"] = {"ACME_outline": pointers}
    gltf.extension("ACME_outline")
    fixed = Repaired(gltf)
    document = Document.parse(fixed.data)
    assert fixed.outcome.applied == ("make-normals", "convert-to-png")
    assert fixed.json["meshes"][0]["primitives"][0]["extensions"] == {"ACME_outline": pointers}
    assert bytes(document.view(pointers["bufferView"])) == b"precious"
    for accessor in (pointers["indices"], pointers["shares"]):
        old, new = gltf.json["accessors"][accessor], fixed.json["accessors"][accessor]
        assert (new, document.view(new["bufferView"])) == (
            old,
            Document.parse(gltf.glb()).view(old["bufferView"]),
        )


def test_an_unused_accessor_with_no_view_gains_no_offset():
    gltf = tri(normals=False)
    gltf.add("accessors", componentType=5126, count=3, type="VEC3", name="empty")
    assert gltf.json["accessors"][-1] in Repaired(gltf).json["accessors"]


def test_a_result_that_cannot_be_saved_replaces_nothing():
    gltf = tri(normals=False)
    gltf.json["nodes"][0]["unknown"] = "N"
    outcome = download({"m.gltf": gltf.gltf().replace(b'"N"', b"NaN")}, "m.gltf")
    assert outcome.files == {}
    assert "not finite" in outcome.unrepaired[0].message


def test_a_file_of_many_clips_keeps_them_all_without_pygltflib(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygltflib", None)
    gltf = hatted()
    for number in range(75):
        gltf.clip(f"clip {number}", *(swing(joint, degrees=number) for joint in range(3)))
    fixed = Repaired(gltf)
    assert len(fixed.outcome.after.clips) == 76
    assert farthest(fixed.before, fixed.after, steps=2) < 1e-5


def test_latin_1_credits_become_utf_8():
    gltf = tri()
    gltf.json["asset"]["copyright"] = "(c) Emile"
    fixed = Repaired(gltf.glb().replace(b"(c) E", b" \xa9  \xc9"))
    assert (fixed.outcome.after.loads, fixed.json["asset"]["copyright"]) == (True, " ©  Émile")


@pytest.mark.parametrize("target", ["rocco", "web"])
def test_a_gltf_becomes_one_self_contained_glb(target):
    gltf = textured_tri(uri="../maps/a%20b.png")
    files = {
        "src/m.gltf": b"\xef\xbb\xbf" + gltf.gltf("my%20m.bin"),
        "src/my m.bin": bytes(gltf.binary),
        "maps/a b.png": png(),
    }
    outcome = download(files, "src/m.gltf", target)
    alone = Assets(MemorySource({"m.glb": outcome.data})).load_model("m.glb")
    assert (outcome.asset.path, alone.side_files, alone.pictures[0].image.width) == ("src/m.glb", (), 4)
    assert farthest(Assets(MemorySource(files)).load_model("src/m.gltf"), alone) == 0


def test_a_gltf_without_its_bin_fails_and_names_it():
    outcome = download({"m.gltf": tri().gltf("m.bin")}, "m.gltf")
    assert (outcome.after.loads, outcome.files) == (False, {})
    assert "m.bin" in outcome.unrepaired[0].message


def test_a_glb_with_an_outside_buffer_takes_it_in():
    gltf = tri()
    fixed = Repaired(
        pack_glb(json.loads(gltf.gltf("m.bin")), None), beside={"meshes/m.bin": bytes(gltf.binary)}
    )
    assert (fixed.outcome.applied, fixed.outcome.after.triangles) == (("pack-glb",), 1)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (tri(normals=False).glb()[:-20], "incomplete"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", "LFS"),
        (tri(normals=False).glb().replace(b'"scene":0,', b'"scene":0 '), "parse"),
    ],
)
def test_a_damaged_file_is_left_alone_with_one_plain_reason(data, words):
    fixed = Repaired(data, lossy=True)
    assert (fixed.outcome.files, len(fixed.outcome.unrepaired)) == ({}, 1)
    assert words in fixed.why_not


def test_a_file_that_would_still_fail_is_left_alone_unless_the_repair_was_named():
    gltf = tri(normals=False)
    gltf.node(mesh=gltf.mesh(gltf.primitive(mode=0)))
    fixed = Repaired(gltf)
    assert (fixed.outcome.files, fixed.outcome.applied, fixed.outcome.skipped) == ({}, (), ("drop-lines",))
    assert fixed.why_not.startswith("Allow lossy repairs") and "not triangles" in fixed.why_not
    assert Repaired(gltf, only=frozenset(["make-normals"])).outcome.applied == ("make-normals",)


def test_a_safe_repair_that_moved_a_vertex_is_refused(monkeypatch):
    def careless(work):
        for part, _ in triangle_parts(work.draft):
            part.triangles = part.triangles
            part.attributes["POSITION"] = part.positions + np.array([0, 0, 0.1])
            part.write(work.draft)
        return Done("")

    monkeypatch.setitem(FUNCTIONS, "triangulate", careless)
    fixed = Repaired(tri(mode=5))
    assert fixed.outcome.files == {}
    assert "7.1%" in fixed.why_not
    assert (
        Repaired(tri(mode=5), lossy=True)
        .outcome.movement.describe()
        .startswith("Vertices move by up to 100 mm")
    )


@pytest.mark.parametrize(
    "asked",
    [
        {"nonsense": ""},
        {"height": ""},
        {"height": "-1"},
        {"height": "nan"},
        {"ground": "1"},
        {"turn": "w:90"},
        {"cap-textures": "0.5"},
        {"keep-clips": ","},
        {"rename-clips": "a"},
        {"rename-clips": "a:b,b:c"},
    ],
)
def test_a_bad_code_or_value_is_refused_before_any_work(asked):
    with pytest.raises(AssetError) as caught:
        Request(steps=tuple(RecipeStep(*each) for each in asked.items()))
    assert caught.value.code == "bad-repair"


@given(st.sampled_from([each for each in REPAIRS if each.value]), st.text(',:"*xy-19.e\n\0 '))
def test_any_text_is_a_value_or_a_clear_error(repair, text):
    try:
        assert RecipeStep(repair.code, text).value is not None
    except AssetError as error:
        assert repair.value.example in error.remedy


def _places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


@pytest.mark.slow
@given(
    st.sampled_from([hatted, puppet]),
    st.integers(0, 10_000),
    st.sampled_from([None, -1, 0, 3, 99, 0.5, "x", [], {}]),
)
@example(puppet, 8455, -1)
def test_any_damage_gives_an_outcome_and_never_a_worse_file(build, place, junk):
    gltf = build()
    places = list(_places(gltf.json))
    holder, key = places[place % len(places)]
    holder[key] = junk
    outcome = Repaired(gltf, lossy=True).outcome
    assert outcome.after.loads or not outcome.files
    assert outcome.after.loads or outcome.unrepaired
