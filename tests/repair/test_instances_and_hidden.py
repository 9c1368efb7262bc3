"""Repairs of files with GPU instances and hidden nodes."""

import json

import numpy as np
import pytest

from asset_studio.cli.main import main
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.gltf.primitives import read_attributes
from asset_studio.repair.movement import measure
from tests.support.compressed import draco, meshopt_packed
from tests.support.extensions import (
    INSTANCING,
    THEIR_CORNERS,
    THREE_COPIES,
    hide,
    instance,
    sofa,
    three_copies,
    with_collider,
)
from tests.support.games import write_files
from tests.support.gltf import box, rig, tri
from tests.support.repairs import Repaired, corners, hatted, swing, terrain
from tests.support.validator import validator_errors

pytestmark = pytest.mark.slow


def in_a_row(gltf, count, node=0):
    return instance(gltf, node, TRANSLATION=np.arange(count)[:, None] * [2.0, 0, 0])


def box_of(model, clip=None, time=0.0):
    return np.array(pose_at(model, None if clip is None else model.animations[clip], time).bounds())


def advice(fixed):
    return [each.code for each in fixed.outcome.after.advice]


def instanced_hat():
    gltf = hatted()
    return in_a_row(gltf, 3, len(gltf.json["nodes"]) - 1)


def swinging_copies():
    gltf = three_copies()
    gltf.clip("Sway", swing(0))
    return gltf


@pytest.mark.parametrize("required", [False, True])
@pytest.mark.parametrize("build", [tri, draco, meshopt_packed, lambda: tri(mode=5)])
def test_the_engine_draws_every_instance_afterwards_and_each_faces_out(build, required):
    fixed = Repaired(three_copies(required, build()))
    drawn = corners(fixed.engine)
    assert np.sort(drawn, axis=1) == pytest.approx(np.sort(THEIR_CORNERS, axis=1), abs=1e-3)
    assert (np.cross(drawn[:, 1] - drawn[:, 0], drawn[:, 2] - drawn[:, 0])[:, 2] > 0).all()
    assert fixed.engine.parts[0][1].normals == pytest.approx(np.array([[0, 0, 1]] * 9))
    assert (fixed.outcome.losses, advice(fixed), INSTANCING in str(fixed.json)) == ((), [], False)
    assert fixed.outcome.movement.share < 1e-6


def test_thousands_of_instances_add_no_node_and_spare_the_other_users_of_their_mesh():
    gltf = in_a_row(tri(), 20_000)
    gltf.node(mesh=0, translation=[0, 5, 0])
    fixed = Repaired(gltf)
    assert (fixed.outcome.after.triangles, len(fixed.json["nodes"])) == (20_001, 2)
    assert box_of(fixed.engine).tolist() == [[0, 0, 0], [39_999, 6, 0]]


def test_the_colours_and_ids_of_instances_become_those_of_their_vertices():
    tints = np.eye(3, dtype=np.float32)
    fixed = Repaired(three_copies(gltf=tri(COLOR_0=[[0.5] * 4] * 3), _COLOR_0=tints, _ID=[7, 8, 9]))
    attributes = read_attributes(Document.parse(fixed.data), 0, 0)[0]
    assert attributes["COLOR_0"][::3].tolist() == np.c_[tints / 2, [0.5] * 3].tolist()
    assert attributes["_ID"].ravel().tolist() == [7] * 3 + [8] * 3 + [9] * 3


def test_real_instances_keep_their_variants():
    after = Repaired(in_a_row(sofa(), 2)).after.with_variant("Lime")
    assert [(part.triangles, part.material.name) for _, part in after.parts] == [(2, "green"), (1, "red")]


@pytest.mark.parametrize(
    ("build", "code"), [(instanced_hat, "bind-rigid"), (swinging_copies, "skin-animation")]
)
def test_instances_are_made_real_before_they_are_skinned(build, code):
    fixed = Repaired(build())
    assert fixed.outcome.applied[:2] == ("make-instances-real", code)
    for time in (0, 0.5, 1):
        assert box_of(fixed.engine, 0, time) == pytest.approx(box_of(fixed.before, 0, time), abs=1e-4)
    alone = Repaired(build(), only=frozenset([code]))
    assert not alone.outcome.files
    assert "a skin cannot move the GPU instances" in alone.why_not


def test_the_skin_that_instances_lose_is_named():
    fixed = Repaired(three_copies(gltf=rig()))
    assert fixed.outcome.losses == ('Loses the skin of "tree", whose instances are rigid.',)
    assert box_of(fixed.engine) == pytest.approx(box_of(fixed.before), abs=1e-5)


def test_instances_that_do_not_fit_stay_unless_they_may_be_simplified():
    gltf = in_a_row(terrain(50), 30)
    fixed = Repaired(gltf)
    assert (fixed.outcome.files, advice(fixed)) == ({}, ["instancing"])
    assert "75,000 vertices, and the engine takes 65,535" in fixed.why_not
    lossy = Repaired(gltf, lossy=True)
    assert lossy.outcome.applied == ("make-instances-real", "simplify")
    assert box_of(lossy.engine) == pytest.approx(box_of(lossy.before), abs=0.02)
    assert "2,500,000 vertices" in Repaired(in_a_row(terrain(50), 1000), lossy=True).why_not


def test_instances_that_fit_once_welded_are_welded():
    gltf = in_a_row(tri(np.tile(np.float32([[0, 0, 0], [1, 0, 0], [0, 1, 0]]), (100, 1))), 300)
    assert Repaired(gltf).outcome.applied == ("make-instances-real", "weld")


@pytest.mark.parametrize("build", [draco, meshopt_packed])
def test_under_web_instances_stay_on_the_gpu(build):
    fixed = Repaired(three_copies(True, build()), "web")
    assert (fixed.outcome.applied, fixed.after.instances) == (("expand-data",), 3)
    assert np.sort(pose_at(fixed.after).vertices().reshape(3, 3, 3), axis=1) == pytest.approx(
        np.sort(THEIR_CORNERS, axis=1), abs=1e-3
    )


@pytest.mark.parametrize("target", ["web", "rocco"])
def test_placing_counts_every_instance_and_nothing_hidden(target):
    gltf = three_copies()
    hide(gltf, gltf.node(mesh=0, translation=[0, -50, 0]))
    fixed = Repaired(gltf, target, asked={"height": "2", "ground": "", "turn": "90"})
    assert box_of(fixed.after)[:, 1] == pytest.approx([0, 2], abs=1e-5)
    assert fixed.after.triangles == 3


def test_movement_is_measured_at_the_instance_that_moves_most():
    scales = np.ones((500, 3))
    scales[123] = 7
    before, after = (decode_model(instance(box(size=size), SCALE=scales).glb()) for size in (1, 3))
    assert measure(before, after).distance == pytest.approx(7 * np.sqrt(3))
    shifted = np.add(THREE_COPIES["TRANSLATION"], [[0, 0, 0], [0, 0, 0.25], [0, 0, 0]])
    models = (decode_model(each.glb()) for each in (three_copies(), three_copies(TRANSLATION=shifted)))
    assert measure(*models).distance == pytest.approx(0.25)


@pytest.mark.parametrize("required", [False, True])
@pytest.mark.parametrize("part", [{}, {"mode": 1}, {"normals": False}, {"positions": np.zeros((66_000, 3))}])
def test_a_hidden_mesh_is_dropped_by_name_before_it_costs_a_repair(part, required):
    fixed = Repaired(with_collider(required, **part))
    assert fixed.outcome.applied == ("drop-hidden",)
    assert fixed.outcome.losses == ('Loses the hidden mesh of "collider".',)
    assert (box_of(fixed.engine).tolist(), advice(fixed)) == ([[0, 0, 0], [1, 1, 0]], [])
    assert fixed.after.nodes == ("debug", "collider")


def test_a_file_that_hides_everything_is_left_alone():
    fixed = Repaired(hide(tri(), 0))
    assert not fixed.outcome.files
    assert "every mesh in it is hidden" in fixed.why_not


def test_under_web_a_hidden_mesh_stays_hidden_for_the_game_to_show():
    fixed = Repaired(with_collider(True, draco()), "web")
    assert fixed.outcome.applied == ("expand-data",)
    assert [node.name for node in fixed.after.hidden_meshes] == ["collider"]


def test_the_results_are_valid():
    lines = three_copies(True, tri(mode=3))
    lines.node(mesh=lines.mesh())
    hidden_copies = hide(three_copies(True), 0)
    hidden_copies.node(mesh=0)
    files = [
        three_copies(True, _COLOR_0=np.eye(3), _ID=[1, 2, 3]),
        three_copies(True, draco()),
        three_copies(True, meshopt_packed()),
        with_collider(True),
        with_collider(True, hatted()),
        instanced_hat(),
        swinging_copies(),
        lines,
        hidden_copies,
    ]
    results = [
        Repaired(each, target, lossy=True, asked={"scale": "2"})
        for each in files
        for target in ("rocco", "web")
    ]
    assert all(each.outcome.after.loads and each.outcome.files for each in results)
    assert validator_errors(*(each.data for each in results)) == [set()] * len(results)


@pytest.mark.parametrize(("target", "triangles"), [("web", 4), ("rocco", 3)])
def test_a_gltf_that_requires_them_is_imported_as_one_file_that_checks(tmp_path, capsys, target, triangles):
    gltf = with_collider(True, three_copies(True))
    write_files(tmp_path, {"kit/a.gltf": gltf.gltf("a.bin"), "kit/a.bin": bytes(gltf.binary)})
    (game := tmp_path / "game/assets").mkdir(parents=True)
    assert main(["import", str(tmp_path / "kit"), "--into", str(game), "--target", target]) == 0
    assert main(["check", str(game), "--target", target]) == 0
    capsys.readouterr()
    (file,) = game.rglob("*.glb")
    assert main(["inspect", str(file), "--json", "--target", target]) == 0
    assert json.loads(capsys.readouterr().out)["engine"]["triangles"] == triangles


def test_a_clip_that_shows_a_hidden_mesh_stops_neither_the_load_nor_the_repair():
    gltf = with_collider(True)
    gltf.extension("KHR_animation_pointer", required=True)
    gltf.clip("Blink", (1, "pointer", [0, 1], np.uint8([0, 1]), "STEP"))
    pointer = {"KHR_animation_pointer": {"pointer": "/nodes/1/extensions/KHR_node_visibility/visible"}}
    gltf.json["animations"][0]["channels"][0]["target"] = {"path": "pointer", "extensions": pointer}
    fixed = Repaired(gltf)
    assert [each.code for each in fixed.before.full_advice()] == ["extension-ignored", "channel-not-played"]
    assert fixed.outcome.losses == ('Loses the hidden mesh of "collider".',)
    assert validator_errors(fixed.data) == validator_errors(gltf.glb())
