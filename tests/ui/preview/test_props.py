"""Props in the real window: dropped, moved, copied and bound."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.gltf.sockets import Offset
from asset_studio.render.camera import Camera
from asset_studio.repair.request import RecipeStep
from asset_studio.ui.mime import names_to_mime
from asset_studio.ui.preview.display import ViewMode
from asset_studio.ui.preview.sockets.handles import Handles
from tests.support.gltf import box
from tests.support.previews import Button, Modifier
from tests.support.sockets import arm

HAND, GRIP = (0.5, 1, 0), (0.8, 1, 0)
FRONT = Camera((0.3, 1.2, 0), 3, 0, 0)


@pytest.fixture
def studio(open_studio):
    studio = open_studio("arm", {"meshes/arm.glb": arm().glb(), "meshes/gem.glb": gem((1, 0, 0, 1))})
    studio.tool, studio.props = studio.pane.props, studio.pane.props.props
    studio.viewport.set_camera(FRONT)
    return studio


def gem(color):
    return box(color, 0.24).glb()


def send(studio, kind, mime, point):
    event = kind(
        QPointF(studio.spot(point)), Qt.DropAction.CopyAction, mime, Button.LeftButton, Modifier.NoModifier
    )
    QApplication.sendEvent(studio.viewport, event)


def drop(studio, point, mime=None):
    mime = mime or names_to_mime(["gem"])
    for kind in (QDragEnterEvent, QDropEvent):
        send(studio, kind, mime, point)
    studio.settle()


def as_file(path, data):
    path.write_bytes(data)
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    return mime


def places(studio, side=0):
    return [item.matrix[:3, 3].round(3).tolist() for item in studio.viewport.scene.sides[side].items[1:]]


def pull(studio, start, end, modifier=Modifier.NoModifier):
    QTest.mousePress(studio.viewport, Button.LeftButton, pos=start)
    event = QMouseEvent(QEvent.Type.MouseMove, end, end, Button.NoButton, Button.LeftButton, modifier)
    QApplication.sendEvent(studio.viewport, event)
    QTest.mouseRelease(studio.viewport, Button.LeftButton, pos=end)


def test_a_dropped_prop_follows_its_joint_and_outlasts_the_selection_and_new_files(studio):
    mime = names_to_mime(["gem"])
    send(studio, QDragEnterEvent, mime, HAND)
    assert "hand.r" in studio.viewport.drop_hint.text() and studio.colour_at(HAND) == "yellow"
    send(studio, QDropEvent, mime, HAND)
    studio.settle()
    assert places(studio) == [list(HAND)]

    studio.select("gem")
    assert places(studio) == [] and not studio.tool.strip.isVisible()
    studio.select("arm")
    studio.write("meshes/arm.glb", arm(hand={"translation": [60, 0, 0]}).glb())
    studio.write("meshes/gem.glb", gem((0, 0, 1, 1)))
    studio.viewport.set_camera(FRONT)
    studio.playback.seek(1)
    assert places(studio) == [[0, 1.6, 0]] and studio.colour_at((0.08, 1.52, 0.12)) == "blue"


def test_handles_and_fields_place_it_and_the_copy_says_so(studio):
    drop(studio, HAND)
    controls, centre = studio.tool.controls, studio.spot(HAND)
    pull(studio, centre + QPoint(40, 0), studio.spot((0.75, 1.3, 0)) + QPoint(40, 0))
    assert studio.props.chosen.offset.pos == pytest.approx((0.25, 0, 0), abs=0.02)
    assert studio.viewport.camera == FRONT
    controls.fields.pos[0].setValue(-0.1)
    controls.turning.trigger()
    centre = studio.spot((0.4, 1, 0))
    pull(studio, centre + QPoint(37, -37), centre + QPoint(-35, -39), Modifier.ControlModifier)
    assert studio.props.chosen.offset == Offset((-0.1, 0, 0), (0, 0, 90))
    assert controls.fields.rot[2].value() == 90
    controls.copy.click()
    assert 'joint: "hand.r"' in (copied := QGuiApplication.clipboard().text())
    assert "model.gem, pos: { x: -0.1, y: 0.0, z: 0.0 }, rot: { x: 0.0, y: 0.0, z: 0.707107" in copied


def test_a_ring_seen_edge_on_is_pulled_by_its_near_half():
    camera = Camera(yaw=0, pitch=0)
    handles = Handles(np.eye(4), Offset(), True, camera, 400, lambda at: camera.project(at, (400, 400)))
    start = np.array([210.0, 200.0])
    assert handles.dragged(1, start, np.add(start, (27, 0)), snap=True).rot == (0, 30, 0)


def test_several_props_are_picked_by_a_click_moved_to_another_joint_and_removed(studio):
    drop(studio, HAND)
    studio.tool.drops.action.trigger()
    dialog = studio.tool.drops.dialog
    dialog.props.search.setText("GE")
    dialog.joints.search.setText("should")
    dialog.attach.click()
    studio.settle()
    assert places(studio) == [list(HAND), [0, 1, 0]]
    QTest.mouseClick(studio.viewport, Button.LeftButton, pos=studio.spot((0.58, 0.92, 0.12)))
    assert studio.tool.controls.joint.currentText() == "hand.r"
    studio.tool.controls.remove.trigger()
    studio.tool.controls.joint.activated.emit(studio.tool.controls.joint.findText("grip"))
    assert places(studio) == [list(GRIP)]


def test_an_empty_is_no_socket_until_it_is_kept(studio):
    studio.pane.controller.prop_dropped.emit(3, names_to_mime(["gem"]))
    studio.display.modes[ViewMode.SPLIT].trigger()
    studio.settle()
    controls = studio.tool.controls
    assert (places(studio, 0), places(studio, 1)) == ([list(GRIP)], [])
    assert "grip" in controls.trouble.text() and not controls.copy.isEnabled()
    controls.keep.click()
    studio.settle()
    assert studio.workspace.steps.open == (RecipeStep("keep-joints", "grip"),)
    assert places(studio, 1) == [list(GRIP)] and controls.copy.isEnabled() and not controls.trouble.text()


def test_what_is_bound_is_what_was_seen_on_the_scaled_hero_and_undo_gives_the_prop_back(studio, tmp_path):
    drop(studio, HAND, as_file(tmp_path / "a@b.glb", gem((0, 1, 0, 1))))
    studio.workspace.steps.add(RecipeStep("scale", "2"))
    studio.settle()
    studio.props.place(Offset((0.3, 0, 0)))
    studio.playback.seek(1)
    assert places(studio) == [[0, 3.3, 0]]
    studio.tool.controls.bind.click()
    studio.settle()
    assert places(studio) == []

    recipe = studio.window.view.recipe
    recipe.wanted.emit()
    studio.settle()
    recipe.page.steps.open(1)
    studio.settle()
    editor = recipe.page.steps.editor
    assert (editor.joint.currentText(), editor.fields.pos[0].value()) == ("hand.r", 0.3)
    editor.fields.scale.setValue(2)
    studio.settle()
    recipe.page.apply_button.click()
    studio.settle()
    model = studio.project.assets.load_model("meshes/arm.glb")
    assert pose_at(model, model.animations[0], 1).bounds()[1][1] == pytest.approx(3.3 + 0.24, abs=1e-4)
    assert places(studio) == []
    studio.window.view.undo.undo.trigger()
    studio.settle()
    assert [prop.offset.pos for prop in studio.props.loose] == [(0.3, 0, 0)]


def test_a_file_with_clips_is_no_prop_and_a_damaged_one_is_reported(studio, tmp_path):
    heard = []
    for signal in (studio.workspace.add_clips_requested, studio.workspace.reported):
        signal.disconnect()
        signal.connect(heard.append)
    drop(studio, HAND, as_file(tmp_path / "moves.glb", arm().glb()))
    drop(studio, HAND, as_file(tmp_path / "torn.glb", b"glTF torn"))
    assert heard[0] == [(tmp_path / "moves.glb").as_posix()] and "torn.glb" in heard[1].path
    assert not studio.props.loose


def test_dropping_a_bound_prop_removes_its_step(studio):
    drop(studio, HAND)
    studio.tool.controls.bind.click()
    studio.settle()
    assert [step.code for step in studio.workspace.steps.open] == ["attach"]
    controller = studio.pane.controller
    controller.select_node(next(each.index for each in controller.mesh.model.all_nodes if each.name == "gem"))
    studio.press(studio.viewport, Qt.Key.Key_Delete)
    studio.settle()
    assert studio.workspace.steps.open == ()


def test_putting_moving_and_removing_a_prop_are_undone_and_a_drag_is_one_step(studio):
    undo = studio.window.view.undo
    drop(studio, HAND)
    start = studio.spot(HAND) + QPoint(40, 0)
    QTest.mousePress(studio.viewport, Button.LeftButton, pos=start)
    for end in (start + QPoint(20, 0), start + QPoint(50, 0)):
        held = Button.NoButton, Button.LeftButton, Modifier.NoModifier
        QApplication.sendEvent(studio.viewport, QMouseEvent(QEvent.Type.MouseMove, end, end, *held))
    QTest.mouseRelease(studio.viewport, Button.LeftButton, pos=end)
    dragged = places(studio)
    assert dragged[0][0] > HAND[0] + 0.1
    studio.tool.controls.remove.trigger()

    seen = []
    for action in (undo.undo, undo.undo, undo.undo, undo.redo, undo.redo):
        label = action.text()
        action.trigger()
        studio.settle()
        seen.append((label, places(studio)))
    assert seen == [
        ("Undo Remove gem", dragged),
        ("Undo Move gem", [list(HAND)]),
        ("Undo Put gem on hand.r", []),
        ("Redo Put gem on hand.r", [list(HAND)]),
        ("Redo Move gem", dragged),
    ]
