import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from asset_studio.core.gltf.clip import Channel, Clip
from asset_studio.core.gltf.transforms import compose
from asset_studio.render.camera import Camera, View
from asset_studio.render.scene import Item, Strokes
from asset_studio.ui.preview.display import ViewMode
from asset_studio.ui.widgets.viewers.tool import DropOffer, ViewportTool
from tests.support.gltf import TRIANGLE, Gltf
from tests.support.previews import LEFT_TILE, RIGHT_TILE, Button, Modifier, drag

RED = {"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0}


@pytest.fixture
def studio(open_studio):
    """Two red triangles of one material, which the engine merges. The first can morph 1 m up."""
    gltf = Gltf()
    material = gltf.add("materials", pbrMetallicRoughness=RED)
    up = {"POSITION": gltf.accessor(np.zeros_like(TRIANGLE, np.float32) + np.float32([0, 1, 0]))}
    gltf.node(name="left", mesh=gltf.mesh(gltf.primitive(material=material) | {"targets": [up]}))
    gltf.node(name="right", mesh=gltf.mesh(gltf.primitive(material=material)), translation=[2, 0, 0])
    studio = open_studio("pair", {"meshes/pair.glb": gltf.glb()})
    studio.display.modes[ViewMode.SPLIT].trigger()
    studio.viewport.set_camera(Camera((1.5, 1, 0), 12).facing(View.FRONT))
    return studio


def colours(studio, *points):
    return [studio.colour_at(point, side) for side in (0, 1) for point in points]


@pytest.mark.parametrize(("node", "seen"), [(0, ["grey", "red"]), (1, ["red", "grey"])])
def test_a_hidden_node_is_neither_drawn_nor_picked_on_either_side(studio, node, seen):
    studio.pane.controller.set_hidden({node})
    assert colours(studio, LEFT_TILE, RIGHT_TILE) == seen * 2
    spots = [studio.spot(point, side) for side in (0, 1) for point in (LEFT_TILE, RIGHT_TILE)]
    assert ["red" if studio.viewport.pick(QPointF(spot)) else "grey" for spot in spots] == seen * 2
    studio.select("primitive/cube")
    assert not studio.pane.controller.hidden


def test_a_morph_weight_moves_only_the_side_that_has_morphs(studio):
    studio.pane.controller.set_morphs({0: {0: 1.0}})
    assert colours(studio, LEFT_TILE, (0.3, 1.3, 0)) == ["grey", "red", "red", "grey"]


def test_a_guest_clip_plays_and_stays_chosen_as_others_arrive(studio):
    keys = Channel(0, 1, "translation", "LINEAR", np.float32([0, 1]), np.float32([[2, 0, 0], [2, 1, 0]]))
    first, second = Clip(0, "Rise", [keys]), Clip(1, "Other", [keys])
    studio.playback.set_guests([first])
    studio.playback.seek(1)
    studio.playback.set_guests([first, second])
    assert (studio.playback.clip, studio.colour_at((2.3, 1.3, 0))) == (first, "red")
    assert studio.pane.play_action.isEnabled()
    studio.playback.set_guests([])
    assert (studio.playback.clip, studio.colour_at(RIGHT_TILE)) == (None, "red")


class Carrier(ViewportTool):
    def __init__(self):
        super().__init__()
        self.heard = []

    def items(self, hero, as_engine):
        half_turn = compose((3, 2, 0), (0, 0, 1, 0), (1, 1, 1))
        return [Item(hero.prepared, hero.pose, matrix=half_turn)]

    def strokes(self, hero, as_engine):
        return [Strokes(np.array([[0, -1.0, 0]]), np.array([[3, -1.0, 0]]), (0, 1, 0, 1), 6)]

    def press(self, event):
        return True

    def release(self, event):
        self.heard.append("release")

    def offer(self, mime, point):
        return DropOffer("Take it", lambda: self.heard.append(point)) if mime.hasText() else None


def test_a_tool_adds_to_both_sides_and_takes_the_mouse_and_drops(studio):
    tool, viewport, camera = Carrier(), studio.viewport, studio.viewport.camera
    studio.pane.controller.add_tool(tool)
    tool.changed.emit()
    assert colours(studio, (2.7, 1.7, 0), (1, -1, 0)) == ["red", "green"] * 2
    drag(viewport, (40, 0))
    mime, copy = QMimeData(), Qt.DropAction.CopyAction
    mime.setText("sword")
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(
            viewport, kind(QPointF(5, 6), copy, mime, Button.LeftButton, Modifier.NoModifier)
        )
    studio.settle()
    assert (tool.heard, viewport.camera) == (["release", QPointF(5, 6)], camera)
