import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from asset_studio.core.gltf.build import decode_model
from asset_studio.render.prepared import prepare
from asset_studio.render.quality import Quality
from asset_studio.render.scene import Item, RenderScene, Side
from asset_studio.ui.theme import theme
from asset_studio.ui.widgets.viewers.viewport import Viewport
from tests.support.gltf import box
from tests.support.previews import Button, Key, Modifier, changed, colour_name, drag, drawn, pixels_of, wheel
from tests.support.waiting import activate, lay_out


def red_box(size=1.0):
    prepared = prepare(decode_model(box((0.8, 0.05, 0.05, 1), size).glb()))
    return RenderScene((Side((Item(prepared, prepared.rest),)),), shadow=False)


@pytest.fixture
def viewport(qtbot):
    theme().apply("dark")
    viewport = Viewport()
    viewport.resize(320, 200)
    viewport.set_scene(red_box())
    viewport.frame()
    viewport.show()
    activate(viewport)
    viewport.setFocus()
    qtbot.waitUntil(lambda: viewport.canvas.frames_drawn > 0)
    yield viewport
    viewport.shutdown()
    viewport.close()
    viewport.deleteLater()


def picture(viewport):
    return pixels_of(viewport.picture())


def test_it_frames_any_size_alike(viewport):
    usual = picture(viewport)
    assert colour_name(usual[100, 160]) == "red"
    for size in (0.001, 1000):
        viewport.set_scene(red_box(size))
        viewport.frame()
        assert (drawn(picture(viewport)) != drawn(usual)).sum() < 30


def test_left_orbits_and_the_four_other_drags_pan(viewport):
    for modifier in (Modifier.NoModifier, Modifier.AltModifier):
        before, image = viewport.camera, picture(viewport)
        drag(viewport, (25, 0), Button.LeftButton, modifier)
        assert viewport.camera.yaw < before.yaw
        assert viewport.camera.target == before.target
        assert changed(image, picture(viewport)) > 500
    for button, modifier in (
        (Button.MiddleButton, Modifier.NoModifier),
        (Button.MiddleButton, Modifier.ShiftModifier),
        (Button.LeftButton, Modifier.ShiftModifier),
        (Button.RightButton, Modifier.NoModifier),
    ):
        viewport.frame()
        yaw, left_of = viewport.camera.yaw, drawn(picture(viewport)).nonzero()[1].mean()
        drag(viewport, (30, 0), button, modifier)
        assert viewport.camera.yaw == yaw
        assert drawn(picture(viewport)).nonzero()[1].mean() - left_of == pytest.approx(30, abs=8)


def test_the_wheel_a_pinch_and_minus_zoom_and_each_frame_key_comes_back(viewport):
    framed = drawn(picture(viewport)).sum()
    at = QPointF(10, 10)
    pinch = QNativeGestureEvent(
        Qt.NativeGestureType.ZoomNativeGesture,
        QPointingDevice.primaryPointingDevice(),
        2,
        at,
        at,
        at,
        -0.4,
        QPointF(),
    )
    for zoom_out, key, modifier in (
        (lambda: wheel(viewport, -2), Key.Key_F, Modifier.NoModifier),
        (lambda: QApplication.sendEvent(viewport, pinch), Key.Key_Home, Modifier.NoModifier),
        (lambda: QTest.keyClick(viewport, Key.Key_Minus), Key.Key_Period, Modifier.KeypadModifier),
    ):
        zoom_out()
        assert drawn(picture(viewport)).sum() < framed * 0.85
        QTest.keyClick(viewport, key, modifier)
        assert drawn(picture(viewport)).sum() == pytest.approx(framed, rel=0.03)


@pytest.mark.parametrize("modifier", [Modifier.NoModifier, Modifier.KeypadModifier])
def test_the_digits_choose_the_view(viewport, modifier):
    for key, stands_on in ((Key.Key_1, (0, 0, 1)), (Key.Key_3, (1, 0, 0)), (Key.Key_7, (0, 1, 0))):
        QTest.keyClick(viewport, key, modifier)
        np.testing.assert_allclose(viewport.camera.axes[2], stands_on, atol=1e-9)
    QTest.keyClick(viewport, Key.Key_5, modifier)
    assert viewport.camera.orthographic
    assert viewport.orthographic_action.isChecked()
    QTest.keyClick(viewport, Key.Key_Down, Modifier.ShiftModifier)
    assert viewport.camera.pitch < np.pi / 2


def test_a_resize_refits_only_until_the_user_moves_the_camera(viewport, qtbot):
    wide = viewport.camera.distance
    viewport.resize(160, 400)
    qtbot.waitUntil(lambda: viewport.camera.distance > wide)
    wheel(viewport, 1)
    placed = viewport.camera
    viewport.resize(320, 200)
    lay_out()
    assert viewport.camera == placed


def test_slow_frames_lower_the_quality_until_things_rest_and_then_nothing_is_drawn(viewport, qtbot):
    canvas, at_rest = viewport.canvas, picture(viewport)
    while canvas.pacer.quality is Quality.FULL:
        canvas.pacer.record(1.0)
    viewport.set_scene(viewport.scene, moving=True)
    assert changed(at_rest, picture(viewport)) > 0
    assert canvas.quality is not Quality.FULL
    qtbot.waitUntil(lambda: canvas.quality is Quality.FULL and not canvas.busy)
    lay_out()
    frames = canvas.frames_drawn
    qtbot.wait(400)
    assert canvas.frames_drawn == frames
    assert changed(at_rest, picture(viewport)) == 0


def test_it_survives_a_lost_context(viewport, qtbot):
    before, renderer = picture(viewport), viewport.canvas.renderer
    # Moving to another window destroys the context.
    other = QWidget()
    layout = QVBoxLayout(other)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.addWidget(viewport)
    other.resize(320, 200)
    other.show()
    qtbot.waitUntil(lambda: viewport.canvas.renderer not in (None, renderer))
    assert renderer.object_count == 0
    assert changed(before, picture(viewport)) == 0
    viewport.setParent(None)


def test_the_background_follows_the_theme(viewport):
    assert picture(viewport)[0, 0].max() < 80
    theme().apply("light")
    assert picture(viewport)[0, 0].min() > 180
    theme().apply("dark")


def in_another_process(script, **environment):
    start = (
        "from PySide6.QtWidgets import *; from PySide6.QtCore import *; app = QApplication([])\n"
        "from tests.ui.preview.test_viewport import *\n"
        "view = Viewport(); view.resize(320, 200); view.set_scene(red_box()); view.frame(); view.show()\n"
        "QTest.qWaitForWindowExposed(view)\n"
    )
    root = Path(__file__).parents[3]
    command = [sys.executable, "-c", start + script + "\nview.shutdown()"]
    done = subprocess.run(command, env=os.environ | environment, cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_it_draws_and_picks_in_device_pixels():
    script = (
        "view.clicked.connect(lambda hit: print(hit and hit.node))\n"
        "print(picture(view).shape, colour_name(picture(view)[200, 320]))\n"
        "for x in (160, 300): QTest.mouseClick(view, Button.LeftButton, pos=QPoint(x, 100))"
    )
    assert in_another_process(script, QT_SCALE_FACTOR="2").splitlines() == ["(400, 640, 3) red", "0", "None"]


def test_with_no_opengl_33_it_says_so_and_takes_input():
    script = "drag(view, (9, 9)); wheel(view, 1); print([each.text() for each in view.findChildren(QLabel)])"
    assert "No OpenGL 3.3" in in_another_process(script, QT_QPA_PLATFORM="offscreen", DISPLAY="")
