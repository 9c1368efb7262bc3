import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from asset_studio.render.camera import Camera, View

SIZE = (300, 200)


@given(
    seed=st.integers(0, 1000),
    scale=st.sampled_from([1e-3, 1.0, 1e3]),
    view=st.sampled_from(View),
    orthographic=st.booleans(),
    size=st.sampled_from([(300, 200), (100, 400)]),
)
def test_framed_points_are_all_in_view_and_fill_much_of_it(seed, scale, view, orthographic, size):
    random = np.random.default_rng(seed)
    points = (random.normal(size=(50 + seed, 3)) + random.normal(size=3) * 100) * scale
    camera = Camera(orthographic=orthographic).facing(view).framed(points, size[0] / size[1])
    shares = camera.project(points, size) / size
    assert shares.min() > 0.05 and shares.max() < 0.95
    assert np.ptp(shares, axis=0).max() > 0.8


@pytest.mark.parametrize("points", [np.zeros((0, 3)), np.ones((3, 3)), np.full((2, 3), np.nan)])
def test_framing_nothing_or_one_spot_still_gives_a_usable_camera(points):
    camera = Camera().framed(points, 1.5)
    assert 0.1 < camera.distance < 10 and np.isfinite(camera.target).all()


@pytest.mark.parametrize(
    ("view", "back"), [(View.FRONT, (0, 0, 1)), (View.RIGHT, (1, 0, 0)), (View.TOP, (0, 1, 0))]
)
def test_views_stand_on_their_axis(view, back):
    axes = Camera().facing(view).axes
    assert axes[2] == approx(back)
    assert np.linalg.det(axes) == approx(1)


def test_a_pan_keeps_the_target_under_the_cursor():
    moved = Camera().panned(0.1, 0.2).project(np.zeros((1, 3)), SIZE)
    assert moved[0] == approx((150 + 20, 100 + 40))


def test_an_orbit_drags_the_near_side_along_and_stops_at_the_pole():
    camera = Camera().facing(View.FRONT)
    x, y = camera.orbited(0.05, 0.05).project(np.array([[0, 0, 1]]), SIZE)[0]
    assert x > 150 and y > 100
    assert camera.orbited(0, 5).pitch == math.pi / 2


def test_looking_drags_the_sky_along():
    x, y = Camera.inside().looked(0.1, 0.1).project(np.array([[0, 0, -1e6]]), SIZE)[0]
    assert (x, y) == approx((170, 120), abs=4)


def test_zoom_is_in_proportion_and_bounded_by_what_was_framed():
    camera = Camera().framed(np.eye(3) * 1e-3, 1)
    assert camera.zoomed(3).zoomed(-3).distance == approx(camera.distance)
    assert camera.zoomed(1).distance < camera.distance
    assert camera.zoomed(500).distance == approx(camera.distance / 1000)
    assert math.degrees(Camera.inside().lens_zoomed(100).fov) == approx(15)


def test_a_point_behind_the_eye_has_no_pixel():
    assert np.isnan(Camera().facing(View.FRONT).project(np.array([[0, 0, 9]]), SIZE)).all()
