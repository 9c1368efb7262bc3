"""keep-parts, drop-parts and take-part."""

import numpy as np
import pytest

from asset_studio.core.assets import Assets
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.sources import MemorySource
from asset_studio.repair.geometry.part_outline import PartOutline
from asset_studio.repair.pipeline import repair
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.targets.registry import get_target
from asset_studio.targets.verdict import Asset, Kind
from asset_studio.ui.widgets.steps.changes import spelt
from tests.support.compressed import draco
from tests.support.extensions import hide, instance, paint, sofa
from tests.support.gltf import TRIANGLE, Gltf
from tests.support.repairs import about, chain, corners, hatted, puppet, skin_part, swing
from tests.support.validator import validator_errors


class Edited:
    """After the steps, and no repair unless `target` is given."""

    def __init__(self, gltf, *steps, target=None):
        self.source = gltf if isinstance(gltf, bytes) else gltf.glb()
        assets, asset = Assets(MemorySource({"m.glb": self.source})), Asset("m", Kind.MESH, "m.glb")
        only = frozenset(() if target else ("set-suffix",))
        request = Request(steps=tuple(map(RecipeStep.parse, steps)), only=only)
        self.outcome = repair(assets, asset, get_target(target or "web"), request)
        self.data = self.outcome.files.get("m.glb", self.source)
        self.json, self.model = Document.parse(self.data).json, decode_model(self.data)
        self.names = [node.get("name") for node in self.json["nodes"]]
        self.parts = [node.name for node, _ in self.model.parts]
        self.said = " ".join(each.message for each in self.outcome.unrepaired)


def heap(*names):
    """A painted triangle for each name, 2 m apart."""
    gltf = Gltf()
    for at, name in enumerate(names):
        material = paint(gltf, f"paint{at}", (at, 0, 0))
        part = gltf.primitive(TEXCOORD_0=np.float32(TRIANGLE)[:, :2], material=material)
        gltf.node(mesh=gltf.mesh(part), translation=[2 * at, 0, 0], **({"name": name} if name else {}))
    return gltf


def places(model):
    return [float(pose_at(model).positions(*part)[0, 0]) for part in model.parts]


def two_figures():
    gltf = Gltf()
    for name, x in (("Ann", 3), ("Bob", -3)):
        armature = gltf.node(name=name, translation=[x, 0, 0])
        joints = chain(gltf, 2, armature, name=f"{name}_bone")
        skin_part(gltf, joints, [0, 1], parent=armature)
        gltf.node(joints[1], name=f"{name}_socket")
        gltf.clip(f"{name}_wave", swing(joints[1]))
    return gltf


def lit_heap():
    """The second of three parts has a light, and a clip makes the last two glow."""
    gltf = heap("a", "b", "c")
    gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "point"}]}}
    gltf.node(1, name="lamp", extensions={"KHR_lights_punctual": {"light": 0}})
    gltf.node(
        1, name="eye", camera=gltf.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 1})
    )
    gltf.clip("Glow", *[(0, "scale", [0, 1], [[0, 0, 0], [1, 1, 1]])] * 2)
    for at, channel in enumerate(gltf.json["animations"][0]["channels"], 1):
        pointer = {"KHR_animation_pointer": {"pointer": f"/materials/{at}/emissiveFactor"}}
        channel["target"] = {"path": "pointer", "extensions": pointer}
    gltf.extension("KHR_lights_punctual")
    gltf.extension("KHR_animation_pointer")
    return gltf


def two_scenes():
    gltf = heap("a", "b", "c")
    gltf.json |= {"scenes": [{"nodes": [0]}, {"nodes": [1, 2]}], "scene": 1}
    return gltf


def test_what_is_kept_is_the_file_that_never_had_the_rest():
    result, alone = Edited(heap("a", "b", "c"), "keep-parts=b"), Edited(heap("b"))
    assert (result.names, places(result.model)) == (["b"], [2])
    assert result.model.materials[0].name == "paint1"
    for table in ("meshes", "materials", "textures", "images", "accessors", "bufferViews"):
        assert len(result.json[table]) == len(alone.json[table]), table
    assert result.json["buffers"][0]["byteLength"] == pytest.approx(len(heap("b").binary), abs=8)
    assert result.outcome.losses == ('Loses the parts "a" and "c".',)


def test_a_prop_goes_and_its_joint_stays_under_rocco():
    result = Edited(hatted(), "drop-parts=joint2", target="rocco")
    assert result.names == ["joint0", "joint1", "joint2", "body0"]
    assert result.outcome.after.loads
    before = decode_model(result.source)
    assert corners(result.model, 0, 0.7) == pytest.approx(corners(before, 0, 0.7)[1:], abs=1e-5)


def test_a_kept_part_moves_as_before_under_a_parent_that_lost_its_mesh():
    result = Edited(puppet(), "keep-parts=left")
    assert (result.parts, result.names) == (["left"], ["Sketchfab_model", "body", "left", "socket"])
    before = decode_model(result.source)
    for clip in (0, 1):
        assert corners(result.model, clip, 0.6) == pytest.approx(corners(before, clip, 0.6)[2:3])


def test_a_node_takes_what_lies_under_it_and_a_shared_mesh_stays():
    result = Edited(puppet(), "drop-parts=left")
    assert result.names == ["Sketchfab_model", "base", "body", "right"]
    assert [clip.name for clip in result.model.animations] == ["Walk"]
    assert 'Loses the clip "Aim", with nothing left to move.' in result.outcome.losses


@pytest.mark.parametrize("step", ["drop-parts=Ann", "drop-parts=body0", "keep-parts=body1"])
def test_a_rig_goes_with_its_last_mesh_and_the_other_still_plays(step):
    result = Edited(two_figures(), step)
    assert result.names == ["Bob", "Bob_bone0", "Bob_bone1", "body1", "Bob_socket"]
    assert len(result.json["skins"]) == len(result.json["animations"]) == 1
    assert corners(result.model, 0, 0.5) == pytest.approx(corners(decode_model(result.source), 1, 0.5)[2:])


ODD_NAMES = ["a,b", "a*", "ab", "[a]", "", "", "twin", "twin", " pad ", "two\nlines", '"q"', "#4", "twin#6"]


@pytest.mark.parametrize("number", range(len(ODD_NAMES)))
def test_every_node_can_be_named_alone(number):
    gltf = heap(*ODD_NAMES)
    pattern = PartOutline.of_model(decode_model(gltf.glb())).pattern_for(number)
    assert places(Edited(gltf, f"keep-parts={spelt([pattern])}").model) == [2 * number]


def test_a_number_stays_one_node_after_others_went():
    result = Edited(heap("", "", "w", "w", ""), "drop-parts=#0,w#2", "drop-parts=#4,#0")
    assert (places(result.model), result.said) == ([2, 6], "")
    assert places(Edited(result.data, "keep-parts=w#3").model) == [6]


def test_patterns_that_match_nothing_are_reported():
    result = Edited(heap("Sword", "Shield"), "drop-parts=Sh*,Swrod")
    assert result.parts == ["Sword"]
    assert 'no part matches "Swrod". Did you mean "Sword"?' in result.said
    assert Edited(heap("a", "b"), "keep-parts=zebra").parts == ["a", "b"]
    assert "An earlier step dropped it" in Edited(heap("a", "b"), "drop-parts=a", "keep-parts=a").said


@pytest.mark.parametrize(
    ("gltf", "step"),
    [
        (heap("a", "b"), "drop-parts=*"),
        (puppet(), "keep-parts=socket"),
        (two_scenes(), "drop-parts=b,c"),
        (hide(heap("a", "b"), 1), "drop-parts=a"),
    ],
)
def test_it_refuses_to_leave_nothing(gltf, step):
    result = Edited(gltf, step)
    assert not result.outcome.files
    assert "no part would be left" in result.said


def test_scenes_follow():
    assert Edited(two_scenes(), "drop-parts=a").json["scenes"] == [{"nodes": [0, 1]}]
    assert Edited(two_scenes(), "keep-parts=a").parts == ["a"]


def test_variants_and_instances_follow():
    result = Edited(instance(sofa(), 0, TRANSLATION=[[0, 0, 0]]), "drop-parts=#0")
    assert [each["name"] for each in result.json["materials"]] == ["red", "blue"]
    assert result.model.with_variant("Navy").materials[0].name == "blue"
    assert result.json["extensionsUsed"] == ["KHR_materials_variants"]


def test_pointers_lights_and_cameras_follow():
    result = Edited(lit_heap(), "drop-parts=b")
    (channel,) = result.json["animations"][0]["channels"]
    assert (
        channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"] == "/materials/1/emissiveFactor"
    )
    assert result.json["extensionsUsed"] == ["KHR_animation_pointer"]
    assert "cameras" not in result.json


def test_nodes_that_an_unknown_extension_may_name_keep_their_index():
    gltf = heap("a", "b", "c", "d")
    gltf.json["extensions"] = {"VENDOR_lod": {"node": 1}}
    result = Edited(gltf, "keep-parts=b")
    assert (result.names, result.parts) == (["a", "b"], ["b"])


def test_draco_stays_compressed():
    gltf = draco()
    gltf.node(name="plain", mesh=gltf.mesh())
    kept, dropped = Edited(gltf, "drop-parts=plain"), Edited(gltf, "keep-parts=plain")
    assert kept.json["extensionsUsed"] == ["KHR_draco_mesh_compression"]
    assert corners(kept.model) == pytest.approx(corners(decode_model(draco().glb())))
    assert "extensionsRequired" not in dropped.json


def test_a_part_is_taken_to_its_own_origin_with_its_turn_and_size():
    # The wrapper doubles it and turns y to -z. The clip that lifts the body is no longer its concern.
    result = Edited(puppet(), "take-part=left")
    assert corners(result.model)[0] == pytest.approx(np.array([[0, 0, 0], [2, 0, 0], [0, 0, -2]]), abs=1e-6)
    assert corners(result.model, 0, 1)[0, 0] == pytest.approx([0, 0, 0], abs=1e-6)


def test_a_prop_leaves_its_joint_behind():
    gltf = hatted()
    gltf.json["nodes"][1]["rotation"] = about("z", 90)
    result = Edited(gltf, "take-part=hat")
    assert (result.names, result.model.animations) == (["hat"], ())
    assert corners(result.model)[0] == pytest.approx(np.array(TRIANGLE), abs=1e-6)


def test_vertices_far_from_their_node_stand_on_the_origin():
    gltf = heap("a")
    gltf.node(name="far", mesh=gltf.mesh(gltf.primitive(np.add(TRIANGLE, [10.0, 5, 3]))))
    result = Edited(gltf, "take-part=far")
    assert corners(result.model)[0] == pytest.approx(np.array(TRIANGLE) - [0.5, 0, 0])


def test_a_figure_is_taken_out_with_its_rig():
    result = Edited(two_figures(), "take-part=Bob")
    before = corners(decode_model(result.source), 1, 0.5)[2:]
    assert corners(result.model, 0, 0.5) == pytest.approx(np.add(before, [3, 0, 0]), abs=1e-6)


def test_the_validator_finds_nothing_new():
    cases = [
        (hatted(), "keep-parts=hat"),
        (hatted(), "take-part=hat"),
        (hatted(), "drop-parts=hat"),
        (puppet(), "take-part=body"),
        (puppet(), "drop-parts=left"),
        (two_figures(), "take-part=body1"),
        (two_scenes(), "keep-parts=a"),
        (lit_heap(), "drop-parts=b"),
        (sofa(True), "keep-parts=#1"),
    ]
    results = [Edited(*case) for case in cases]
    assert all(each.outcome.files for each in results)
    errors = validator_errors(*(data for each in results for data in (each.source, each.data)))
    assert [after - before for before, after in zip(errors[::2], errors[1::2], strict=True)] == [set()] * 9


def test_ticks_keep_a_typed_pattern_while_they_can():
    outline = PartOutline.of_model(decode_model(heap("a1", "a2", "b").glb()))
    assert outline.naming(["a*"], [2]) == ["a*", "b"]
    assert outline.sparing(["a*", "b"], [2]) == ["a*"]
    assert outline.sparing(["a*", "b"], [0]) == ["b", "a2"]
