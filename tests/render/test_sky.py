from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from asset_studio.core.color import srgb_to_linear
from asset_studio.core.images import Image
from asset_studio.core.look import ToneMap
from asset_studio.core.sky import FACES, Sky
from asset_studio.render.camera import Camera, View
from asset_studio.render.sky import irradiance_terms, prepare_backdrop, prepare_sky
from tests.support.gltf import box
from tests.support.pictures import FLAT_LIGHT, at, encoded, front, item, plain_sky, scene, square

COLORS = dict(
    zip(
        FACES,
        [(200, 0, 0), (0, 200, 200), (0, 200, 0), (200, 0, 200), (0, 0, 200), (200, 200, 0)],
        strict=True,
    )
)
WHITE = [255, 255, 255]


def marked_sky():
    """Each face its own colour, with a white top-left corner."""
    sky = plain_sky(**COLORS)
    for face in sky.faces.values():
        face.pixels[:3, :3] = 255
    return sky


# From the cube map table of the OpenGL specification: where each face's centre and top-left corner point.
@pytest.mark.parametrize(
    ("face", "centre", "corner"),
    [
        ("px", (1, 0, 0), (1, 1, 1)),
        ("nx", (-1, 0, 0), (-1, 1, -1)),
        ("py", (0, 1, 0), (-1, 1, -1)),
        ("ny", (0, -1, 0), (-1, -1, 1)),
        ("pz", (0, 0, 1), (-1, 1, 1)),
        ("nz", (0, 0, -1), (1, 1, -1)),
    ],
)
def test_faces_lie_as_the_engine_has_them(draw, face, centre, corner):
    sky = scene(sky=prepare_backdrop(marked_sky()))
    assert at(draw(sky, Camera.inside(centre))) == list(COLORS[face])
    near_corner = np.add(centre, np.subtract(corner, centre) * 0.7)
    assert at(draw(sky, Camera.inside(near_corner))) == WHITE


def test_from_inside_a_face_looks_mirrored(draw):
    pixels = draw(scene(sky=prepare_backdrop(marked_sky())), Camera.inside((1, 0, 0), np.pi / 2))
    assert at(pixels, 0.9, 0.1) == WHITE
    assert [at(pixels, x, y) for x, y in ((0.1, 0.1), (0.1, 0.9), (0.9, 0.9))] == [list(COLORS["px"])] * 3


def test_a_missing_face_is_hatched_and_an_odd_one_stretched(draw):
    faces = dict(plain_sky(size=32, **COLORS).faces)
    faces["px"] = Image(faces["px"].pixels[:5, :9])
    del faces["nx"]
    sky = scene(sky=prepare_sky(Sky(faces)))
    assert at(draw(sky, Camera.inside((1, 0, 0)))) == list(COLORS["px"])
    assert np.ptp(draw(sky, Camera.inside((-1, 0, 0)))[32, :, 0]) > 40


def test_the_sky_is_tone_mapped_only_if_the_look_says_so(draw):
    sky, look = prepare_backdrop(plain_sky((118, 118, 118))), replace(FLAT_LIGHT, tone_map=ToneMap.ACES)
    assert at(draw(scene(sky=sky, look=look))) == [118] * 3
    graded = scene(sky=sky, look=replace(look, tone_map_sky_and_unlit=True))
    assert at(draw(graded)) == approx(encoded(*[0.1056] * 3), abs=2)


@pytest.fixture(scope="module")
def coloured_sky():
    return prepare_sky(plain_sky(**COLORS))


def test_a_mirror_shows_the_face_behind_the_eye(draw, coloured_sky):
    mirror = square(pbr={"metallicFactor": 1, "roughnessFactor": 0})
    seen, behind = np.array([at(draw(scene(mirror, sky=coloured_sky))), COLORS["pz"]]) / 255
    assert srgb_to_linear(seen) == approx(srgb_to_linear(behind), abs=0.01)


def test_a_look_can_keep_its_own_light_under_a_sky(draw, coloured_sky):
    look = replace(FLAT_LIGHT, sky_lights_meshes=False)
    assert at(draw(scene(square(), sky=coloured_sky, look=look))) == approx(WHITE, abs=2)


def test_one_bright_face_lights_the_side_that_faces_it(draw):
    lit_from_above = scene(box((1, 1, 1, 1)), sky=prepare_sky(plain_sky(py=WHITE)))
    top, side, bottom = (
        at(draw(lit_from_above, front(view=view)))[0] for view in (View.TOP, View.FRONT, View.BOTTOM)
    )
    # The form factors of a cube's face, seen from its centre.
    assert srgb_to_linear(np.array([top, side, bottom]) / 255) == approx([0.554, 0.111, 0], abs=0.045)


def test_prefiltering_keeps_an_even_sky_even():
    light = prepare_sky(plain_sky((188, 188, 188))).light
    for level in light.levels:
        assert np.allclose(level[..., :3], 0.503, atol=0.002)
    assert irradiance_terms(np.eye(3)) @ light.irradiance == approx(np.full((3, 3), 0.503), abs=0.002)


def test_rougher_levels_spread_a_bright_face_wider():
    levels = prepare_sky(plain_sky(py=WHITE)).light.levels
    spill = [level[0, :, :, 0].mean() for level in levels[2:]]
    assert spill[0] == 0 and (np.diff(spill) > 0).all()


def test_the_first_frame_under_a_new_sky_is_like_the_second(draw, coloured_sky):
    glass = item(square((1, 1, 1, 0.9), alphaMode="BLEND", pbr={"metallicFactor": 1}))
    draw(scene(glass))
    shown = scene(glass, sky=coloured_sky)
    assert np.array_equal(draw(shown), draw(shown))
