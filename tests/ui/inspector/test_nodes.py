"""Hiding, dropping and saving parts, and the morph sliders, in the real window."""

import numpy as np
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.pose import pose_at
from asset_studio.repair.request import RecipeStep
from asset_studio.ui.inspector.node_facts import node_facts
from asset_studio.ui.inspector.node_rows import EYE
from tests.support.folders import read_tree
from tests.support.games import write_files
from tests.support.gltf import TRIANGLE, Gltf
from tests.support.previews import Button, Key, Modifier
from tests.support.recipes import recipes, states
from tests.support.recipes import studio as command
from tests.support.repairs import about, hatted

CHECK = Qt.ItemDataRole.CheckStateRole


def row_of_tiles(*names):
    """Red triangles, 2 m apart."""
    gltf = Gltf()
    gltf.add("materials", pbrMetallicRoughness={"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0})
    for at, name in enumerate(names):
        gltf.node(name=name, mesh=gltf.mesh(gltf.primitive(material=0)), translation=[2 * at, 0, 0])
    return gltf


def opened(open_studio, gltf, **keys):
    studio = open_studio("heap", {"meshes/heap.glb": gltf.glb()}, **keys)
    studio.inspector.tabs.setCurrentWidget(studio.inspector.nodes)
    studio.settle()
    return studio, studio.inspector.nodes


def rows(page):
    """Each listed name, with whether it is ticked."""
    listed = map(page.tree.nodes.index_of, page.state.outline.walk(page.state.outline.roots))
    return [(each.data(), each.data(CHECK) == Qt.CheckState.Checked) for each in listed if each.isValid()]


def seen(studio, count):
    studio.settle()
    return [studio.colour_at((2 * at + 0.3, 0.3, 0)) != "grey" for at in range(count)]


def steps(studio):
    return [str(step) for step in studio.workspace.steps.open]


def apply(studio):
    studio.settle()
    studio.window.view.recipe.page.applier.apply()
    studio.settle()


def test_hiding_and_isolating_change_only_the_view(open_studio):
    studio, page = opened(open_studio, row_of_tiles("a", "b", "c"))
    eye = page.tree.visualRect(page.tree.nodes.index_of(0, EYE)).center()
    QTest.mouseClick(page.tree.viewport(), Button.LeftButton, pos=eye)
    assert seen(studio, 3) == [False, True, True]
    page.state.select([1])
    studio.press(studio.viewport, Key.Key_H)
    assert seen(studio, 3) == [False, False, True]
    studio.press(page.tree, Key.Key_H, Modifier.ShiftModifier)
    assert studio.pane.controller.hidden == {0, 2}
    studio.press(studio.viewport, Key.Key_H, Modifier.AltModifier)
    assert (seen(studio, 3), steps(studio)) == ([True] * 3, [])


def test_del_drops_the_part_and_never_the_file(open_studio):
    studio, page = opened(open_studio, row_of_tiles("twin", "twin", "c"))
    QTest.mouseClick(studio.viewport, Button.LeftButton, pos=studio.spot((0.3, 0.3, 0)))
    for _ in range(2):
        studio.press(studio.viewport, Key.Key_Delete)
        studio.settle()
    assert steps(studio) == ["drop-parts=twin#0"]
    for number in (1, 2):
        page.state.select([number])
        studio.press(page.tree, Key.Key_Delete)
        studio.settle()
    assert steps(studio) == ["drop-parts=twin#0,twin#1"]
    page.state.select([])
    studio.press(studio.viewport, Key.Key_Delete)
    apply(studio)
    assert decode_model((studio.assets / "meshes/heap.glb").read_bytes()).nodes == ("c",)


def test_a_bound_prop_is_dropped_and_brought_back_by_its_tick(open_studio, qtmodeltester):
    studio, page = opened(open_studio, hatted())
    assert rows(page) == [("hat", True), ("body0", True)]
    qtmodeltester.check(page.tree.nodes)
    page.state.select([4])
    studio.press(page.tree, Key.Key_Space)
    apply(studio)
    studio.select("tree")
    studio.select("heap")
    assert "hat" not in studio.pane.controller.mesh.model.nodes
    assert rows(page) == [("hat", False), ("body0", True)]
    page.tree.nodes.setData(page.tree.nodes.index_of(4), Qt.CheckState.Checked.value, CHECK)
    apply(studio)
    hat = next(node for node in studio.pane.controller.mesh.model.all_nodes if node.name == "hat")
    assert (steps(studio), hat.skin is not None) == ([], True)
    page.filter.setText("joint1")
    page.state.drop([4])
    studio.settle()
    assert rows(page) == [("joint1", False)]


def test_the_editor_ticks_parts(open_studio):
    studio, page = opened(open_studio, row_of_tiles("a", "b,c", "d"))
    studio.window.view.recipe.add_step("keep-parts")
    studio.settle()
    studio.window.view.recipe.page.steps.editor.rows[0].setCheckState(Qt.CheckState.Unchecked)
    studio.settle()
    assert steps(studio) == ['keep-parts="b,c",d']
    page.state.drop([2])
    assert steps(studio) == ['keep-parts="b,c"']
    page.state.keep([0])
    studio.settle()
    assert rows(page) == [("a", True), ("b,c", True), ("d", False)]


def test_each_part_is_saved_with_a_recipe_as_one_undo(open_studio):
    studio, page = opened(open_studio, row_of_tiles("Big Axe", "tree", "Cube.001"))
    game, before = studio.assets.parent, read_tree(studio.assets)
    page.commands.save_each_action.trigger()
    studio.settle()
    after = read_tree(studio.assets)
    new = sorted(after.keys() - before.keys())
    assert new == ["meshes/Big_Axe.glb", "meshes/heap-3.glb", "meshes/tree-2.glb"]
    assert before.items() <= after.items()
    for path in new:
        assert pose_at(decode_model(after[path])).bounds()[1].tolist() == [1, 1, 0]
    assert len({recipe["source"] for recipe in recipes(game).values()}) == 1
    studio.window.view.undo.undo.trigger()
    studio.settle()
    assert read_tree(studio.assets) == before
    studio.window.view.undo.redo.trigger()
    studio.settle()
    assert set(states(game).values()) == {"fresh"}
    (studio.assets / new[0]).unlink()
    command("build", game)
    assert read_tree(studio.assets) == after


def test_a_saved_part_has_the_steps_of_its_model(open_studio):
    studio, page = opened(open_studio, row_of_tiles("a", "b", "c"))
    game = studio.assets.parent
    studio.workspace.steps.set(map(RecipeStep.parse, ("drop-parts=a", "height=2")))
    apply(studio)
    page.state.select([2])
    page.commands.save_action.trigger()
    studio.settle()
    assert recipes(game)["c"]["source"] == recipes(game)["heap"]["source"]
    bounds = pose_at(decode_model((studio.assets / "meshes/c.glb").read_bytes())).bounds()
    assert np.array(bounds).tolist() == [[0, 0, 0], [2, 2, 0]]


def test_named_sliders_move_the_viewport_and_name_the_curves(open_studio):
    gltf = row_of_tiles("face")
    away = [{"POSITION": gltf.accessor(np.full((3, 3), by, np.float32))} for by in (0, 5)]
    gltf.first_primitive["targets"] = away
    gltf.json["meshes"][0]["extras"] = {"targetNames": [7, "<b>Leave"]}
    gltf.clip("Talk", (0, "weights", [0, 1], [0, 0, 1, 0.01]))
    studio = open_studio("meshes/face.glb", {"meshes/face.glb": gltf.glb()}, target="web")
    page = studio.inspector.nodes
    assert [each.accessibleName() for each in page.morphs.sliders] == ["Target 0", "<b>Leave"]
    page.morphs.sliders[1].setValue(100)
    assert seen(studio, 1) == [False]
    page.morphs.reset_action.trigger()
    assert seen(studio, 1) == [True]
    page.state.select([0])
    studio.playback.choose(studio.playback.clips[0])
    studio.playback.seek(0.5)
    assert page.morphs.sliders[0].value() == 50
    labels = [
        each.toPlainText() for each in studio.page.strip.curves.plot.item.items if hasattr(each, "textItem")
    ]
    assert labels == ["Target 0", "<b>Leave"]


def test_a_prop_is_dropped_on_a_joint_that_the_drag_brings_into_the_list(open_studio):
    studio, page = opened(open_studio, hatted())
    mime, told, controller = QMimeData(), [], studio.pane.controller
    mime.setUrls([QUrl.fromLocalFile(studio.assets / "meshes/tree.glb")])
    controller.prop_dropped.connect(lambda node, _: told.append(node))
    rest = (Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, mime, Button.LeftButton, Modifier.NoModifier)
    QApplication.sendEvent(page.tree.viewport(), QDragEnterEvent(QPointF(40, 10), *rest))
    spot = page.tree.visualRect(page.tree.nodes.index_of(1)).center()
    drop = QDropEvent(QPointF(spot), *rest)
    drop.setDropAction(Qt.DropAction.MoveAction)
    QApplication.sendEvent(page.tree.viewport(), drop)
    studio.settle()
    assert (told, drop.dropAction()) == ([1], Qt.DropAction.CopyAction)


def test_a_part_is_dropped_before_a_prop_is_attached_and_a_dropped_prop_loses_its_step(open_studio):
    studio, page = opened(open_studio, hatted())
    write_files(studio.assets.parent, {"art/axe.glb": row_of_tiles("axe").glb()})
    studio.workspace.steps.add(RecipeStep("attach", "art/axe.glb@joint1"))
    studio.settle()
    page.state.drop([4])
    studio.settle()
    assert [step.code for step in studio.workspace.steps.open] == ["drop-parts", "attach"]
    page.state.drop([each for each in page.state.outline.parts if each > 4])
    apply(studio)
    assert [step.code for step in studio.workspace.steps.open] == ["drop-parts"]
    assert [node.name for node, _ in studio.pane.controller.mesh.model.parts] == ["body0"]


def test_a_transform_reads_in_degrees_and_huge_extras_are_cut():
    gltf = Gltf()
    gltf.node(
        translation=[1, -0.0, 2.5], rotation=about("y", 150), extras={"tag": "\x1b", "big": TRIANGLE * 9999}
    )
    gltf.node(rotation=about("x", -90))
    first, second = (dict(node_facts(node, None)) for node in decode_model(gltf.glb()).all_nodes)
    assert (first["Position"], first["Rotation"]) == ("1, 0, 2.5", "0°, 150°, 0°")
    assert second == {"Position": "0, 0, 0", "Rotation": "-90°, 0°, 0°", "Scale": "1, 1, 1"}
    assert first["Extras"].startswith('{\n  "tag": "\\u001b"')
    assert len(first["Extras"]) < 4100
