"""The short cuts for a software driver change no picture: each is held against the plain way to draw it."""

from dataclasses import replace

import numpy as np
import pytest

from asset_studio.core.images import Image
from asset_studio.core.look import Look
from asset_studio.core.sky import FACES, Sky
from asset_studio.render.camera import Camera
from asset_studio.render.framebuffer import read_pixels
from asset_studio.render.quality import Quality
from asset_studio.render.scene import TRANSPARENT, Overlay, RenderScene, Side
from asset_studio.render.sky import prepare_sky
from asset_studio.ui.offscreen import open_headless
from tests.support.games import walker
from tests.support.gltf import Gltf, box
from tests.support.pictures import SQUARE, item, plain_sky, scene, square

SIZE = (96, 64)


def overshooting_morph():
    gltf = Gltf()
    primitive = gltf.primitive(np.multiply(SQUARE, 0.3), indices=[0, 1, 2, 0, 2, 3])
    primitive["targets"] = [{"POSITION": gltf.accessor(np.float32([[0.4, 0, 0]] * 4))}]
    gltf.node(mesh=gltf.mesh(primitive))
    gltf.json["meshes"][0]["weights"] = [-3]
    return gltf


def noisy_sky():
    grey = np.random.default_rng(0).integers(0, 256, (256, 256, 1), np.uint8)
    return prepare_sky(Sky({face: Image(np.dstack([grey] * 3 + [grey | 255])) for face in FACES}))


def crate():
    return item(box((0.8, 0.3, 0.1, 1)))


SCENES = {
    "sky and shadow": lambda: RenderScene((Side((crate(),)),), prepare_sky(plain_sky((90, 140, 220)))),
    "a sky finer than the picture": lambda: scene(crate(), sky=noisy_sky()),
    "both sides": lambda: scene(
        square(doubleSided=True, node={"rotation": [0, 1, 0, 0]}), crate(), look=Look()
    ),
    "blended on nothing": lambda: scene(square((1, 0, 0, 0.5), alphaMode="BLEND"), background=TRANSPARENT),
    "a morph beyond its box": lambda: scene(overshooting_morph()),
    "normals": lambda: scene(crate(), overlays=Overlay.NORMALS),
    "past the edge": lambda: scene(
        replace(crate(), offset=(1.8, 0.5, 0)), replace(crate(), offset=(0, 0, 9))
    ),
    "split": lambda: RenderScene((Side((crate(),)), Side(), Side((item(walker()),)))),
    "lines before a mesh": lambda: scene(
        replace(crate(), box=((-0.6,) * 3, (0.6,) * 3)), overlays=Overlay.BOX | Overlay.GRID
    ),
}


@pytest.fixture(scope="module")
def drivers():
    """One renderer that takes its driver for software, and one that takes it for a graphics card."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("asset_studio.render.quality._SOFTWARE", ("",))
        software = open_headless()
        patch.setattr("asset_studio.render.quality._SOFTWARE", ())
        card = open_headless()
    with software, card:
        yield software, card


def drawn(headless, shown, scale, quality):
    size = (SIZE[0] * scale, SIZE[1] * scale)
    with headless.current(size) as (renderer, framebuffer):
        renderer.draw(shown, Camera(), size, framebuffer, quality, pixel_ratio=scale)
        return read_pixels(size).reshape(SIZE[1], scale, SIZE[0], scale, 4).mean(axis=(1, 3))


@pytest.mark.parametrize("name", SCENES)
def test_full_quality_is_the_whole_scene_at_twice_the_size(drivers, name):
    shown = SCENES[name]()
    ours, plain = drawn(drivers[0], shown, 1, Quality.FULL), drawn(drivers[1], shown, 2, Quality.FAST)
    assert np.ptp(plain, axis=(0, 1)).max() > 50
    difference = np.abs(ours - plain).max(axis=2)
    # They may differ where two edges share a pixel, such as a mesh's and its shadow's.
    assert np.count_nonzero(difference > 8) < 60 and np.count_nonzero(difference > 32) < 15
    assert difference.mean() < 1
