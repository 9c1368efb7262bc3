"""Nothing leaks, and nothing depends on one context."""

import gc
import os
import subprocess
import sys
import weakref
from dataclasses import replace

import numpy as np
import pytest
from OpenGL import GL

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.look import Look
from asset_studio.render.camera import Camera
from asset_studio.render.renderer import Renderer
from asset_studio.render.scene import Overlay, RenderFrame
from asset_studio.render.sky import prepare_backdrop
from asset_studio.ui.offscreen import open_headless
from tests.support.games import walker
from tests.support.gltf import textured_tri
from tests.support.pictures import ROOT, SIZE, item, plain_sky, scene

KINDS = (GL.glIsBuffer, GL.glIsTexture, GL.glIsVertexArray, GL.glIsSampler, GL.glIsProgram, GL.glIsShader)
KINDS += (GL.glIsFramebuffer, GL.glIsRenderbuffer)


def live_objects():
    """Asks the driver, whose names count up from 1."""
    return sum(bool(exists(name)) for exists in KINDS for name in range(1, 2500))


def busy_scene():
    look = Look(sky_lights_meshes=False)
    sky = prepare_backdrop(plain_sky((9, 99, 199)))
    return scene(textured_tri(), walker(), sky=sky, look=look, shadow=True, overlays=Overlay.GRID)


@pytest.mark.slow
def test_browsing_200_meshes_leaks_no_object_and_keeps_no_model(headless):
    with headless.current(SIZE) as (renderer, framebuffer):
        renderer.draw(busy_scene(), Camera(), SIZE, framebuffer)
        before = (live_objects(), renderer.object_count)
        seen = []
        for _ in range(100):
            shown = busy_scene()
            seen += [
                weakref.ref(shown.sky),
                *(weakref.ref(each.prepared.model) for each in shown.sides[0].items),
            ]
            renderer.draw(shown, Camera(), SIZE, framebuffer)
        assert (live_objects(), renderer.object_count) == before
        del shown
        renderer.draw(scene(), Camera(), SIZE, framebuffer)
        assert live_objects() < before[0]
    gc.collect()
    assert not any(each() for each in seen)


def test_release_frees_everything(headless):
    with headless.current(SIZE) as (_, framebuffer):
        before = live_objects()
        renderer = Renderer()
        renderer.draw(busy_scene(), Camera(), SIZE, framebuffer)
        renderer.pick(busy_scene(), Camera(), SIZE, (32, 32))
        assert live_objects() > before
        renderer.release()
        assert (live_objects(), renderer.object_count) == (before, 0)


def test_a_scene_outlives_its_context(headless):
    shown = busy_scene()
    with open_headless() as lost:
        first = lost.picture(shown, Camera(), SIZE)
    assert np.array_equal(headless.picture(shown, Camera(), SIZE), first)


def test_state_left_by_a_toolkit_does_not_change_the_picture(headless):
    shown = busy_scene()
    clean = headless.picture(shown, Camera(), SIZE)
    with headless.current(SIZE):
        GL.glEnable(GL.GL_SCISSOR_TEST)
        GL.glScissor(0, 0, 1, 1)
        GL.glColorMask(False, True, True, True)
        GL.glDepthMask(False)
        GL.glBlendFunc(GL.GL_ZERO, GL.GL_ZERO)
    assert np.array_equal(headless.picture(shown, Camera(), SIZE), clean)


def test_a_picture_too_large_for_the_driver_is_an_error_that_passes(headless):
    with pytest.raises(AssetError) as raised:
        headless.picture(scene(), Camera(), (1_000_000, 1))
    assert raised.value.code == "too-large"
    assert headless.portrait(item(walker()).prepared.model, SIZE)[..., 3].any()


def test_drawing_does_not_import_the_slow_wrappers_of_pyopengl():
    script = """
import sys
from asset_studio.render.figure import figure
from asset_studio.ui.offscreen import open_headless
with open_headless() as headless:
    print(headless.portrait(figure().model, (16, 16)).any(), "OpenGL.GL" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.split() == ["True", "False"], done.stderr


@pytest.mark.slow
def test_a_qt_context_draws_what_egl_draws():
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        pytest.fail("this needs a display: run the tests under xvfb-run")
    script = """
import numpy as np
from asset_studio.render.headless import Headless
from asset_studio.ui.offscreen import QtContext, open_headless
from tests.support.gltf import box
from tests.support.pictures import item
pictures = []
for make in (open_headless, lambda: Headless(QtContext())):
    with make() as headless:
        pictures.append(headless.portrait(item(box()).prepared.model, (64, 64)).astype(int))
print(pictures[0][32, 32, 3], np.abs(pictures[0] - pictures[1]).mean() < 1)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert (done.stdout.split(), done.returncode) == (["255", "True"], 0), done.stderr


def test_a_picture_drawn_ahead_serves_only_its_own_frame_and_is_freed(headless):
    start = RenderFrame(scene(item(walker(), 0)), Camera(), SIZE)
    (first,) = start.scene.sides[0].items
    moved = replace(first, pose=pose_at(first.prepared.model, first.prepared.model.animations[0], 0.5))
    later = replace(start.scene, sides=(replace(start.scene.sides[0], items=(moved,)),))
    plain = [headless.picture(each, Camera(), SIZE) for each in (later, start.scene)]
    with headless.current(SIZE) as (renderer, _):
        before = renderer.object_count
        assert renderer.draw_ahead([start]) and not renderer.draw_ahead([start])
    again = [headless.picture(each, Camera(), SIZE) for each in (later, start.scene)]
    assert np.array_equal(plain, again) and not np.array_equal(*plain)
    with headless.current(SIZE) as (renderer, _):
        assert renderer.object_count > before
        renderer.draw_ahead([])
        assert renderer.object_count == before
