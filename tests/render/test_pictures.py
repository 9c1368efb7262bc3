"""Whole frames against approved pictures. UPDATE_BASELINES=1 rewrites those: look before committing."""

from dataclasses import replace

import numpy as np
import pytest

from asset_studio.core.look import Look, ToneMap
from asset_studio.render import layout
from asset_studio.render.camera import Camera
from asset_studio.render.figure import figure
from asset_studio.render.framebuffer import read_pixels
from asset_studio.render.quality import Quality
from asset_studio.render.scene import Item, Overlay, RenderScene, Side
from asset_studio.render.sky import prepare_sky
from tests.support.gltf import Gltf, box
from tests.support.pictures import assert_matches_baseline, item, plain_sky

SIZE = (128, 96)


def balls():
    """Gold above and red plastic below, rougher to the right."""
    latitude, longitude = np.meshgrid(np.linspace(0, np.pi, 17), np.linspace(0, 2 * np.pi, 33), indexing="ij")
    ring = np.sin(latitude)
    points = np.stack([ring * np.sin(longitude), np.cos(latitude), ring * np.cos(longitude)], 2).reshape(
        -1, 3
    )
    indices = np.arange(17 * 33).reshape(17, 33)[:-1, :-1, None] + [0, 33, 34, 0, 34, 1]
    gltf = Gltf()
    for metallic, color in enumerate(([0.7, 0.05, 0.05, 1], [1, 0.77, 0.34, 1])):
        for column, roughness in enumerate((0.05, 0.4, 0.9)):
            pbr = {"baseColorFactor": color, "metallicFactor": metallic, "roughnessFactor": roughness}
            material = gltf.add("materials", pbrMetallicRoughness=pbr)
            mesh = gltf.mesh(gltf.primitive(points, indices=indices, NORMAL=points, material=material))
            gltf.node(mesh=mesh, translation=[column * 2.2, metallic * 2.2, 0])
    return item(gltf)


def framed(draw, scene):
    return draw(scene, layout.frame(scene, Camera(), SIZE), SIZE, Quality.FULL)


def test_the_studio(draw):
    assert_matches_baseline("studio", framed(draw, RenderScene((Side((balls(),)),))))


def test_a_sky_with_aces(draw):
    sky = prepare_sky(plain_sky((150, 190, 240), py=(250, 250, 255), ny=(90, 120, 60), pz=(240, 170, 110)))
    assert_matches_baseline("sky", framed(draw, RenderScene((Side((balls(),), Look(ToneMap.ACES)),), sky)))


def test_every_overlay(draw):
    crate = item(box((0.6, 0.3, 0.1, 1)), selected=0, box=((-0.75,) * 3, (0.75,) * 3))
    assert_matches_baseline("overlays", framed(draw, RenderScene((Side((crate,)),), overlays=~Overlay.NONE)))


@pytest.mark.parametrize("orthographic", [False, True])
@pytest.mark.parametrize(("size", "away"), [(1e-3, 0), (1e3, 0), (1e-3, 1e4)])
def test_a_millimetre_and_a_kilometre_look_like_a_metre(draw, size, away, orthographic):
    def picture(size, away):
        gltf = box((0.1, 0.5, 0.8, 1), size)
        del gltf.first_primitive["attributes"]["NORMAL"]
        scene = RenderScene((Side((item(gltf, offset=(away, 0, away)),)),), overlays=Overlay.GRID)
        return draw(scene, layout.frame(scene, Camera(orthographic=orthographic), SIZE), SIZE).astype(int)

    assert np.abs(picture(size, away) - picture(1, 0)).mean() < 0.2


def test_a_portrait_is_framed_on_a_clear_background(headless):
    alpha = headless.portrait(figure().model, (64, 64))[..., 3]
    rows = np.flatnonzero((alpha > 200).any(axis=1))
    assert (rows.min(), rows.max()) == pytest.approx((5, 58), abs=2)
    assert not alpha[0].any()


def test_lines_keep_their_width_on_a_dense_screen(headless):
    scene = RenderScene((Side((Item(figure(), figure().rest),)),), overlays=Overlay.AXES | Overlay.GRID)
    scene, camera = replace(scene, shadow=False), layout.frame(scene, Camera(), SIZE)
    doubled = (SIZE[0] * 2, SIZE[1] * 2)
    with headless.current(doubled) as (renderer, framebuffer):
        renderer.draw(scene, camera, doubled, framebuffer, Quality.FAST, pixel_ratio=2)
        dense = read_pixels(doubled).reshape(SIZE[1], 2, SIZE[0], 2, 4).mean(axis=(1, 3))
    assert np.abs(dense - headless.picture(scene, camera, SIZE)).mean() < 0.5
