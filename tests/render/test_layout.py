import itertools

import numpy as np
import pytest
from pytest import approx

from asset_studio.render import layout
from asset_studio.render.camera import Camera
from asset_studio.render.figure import figure
from asset_studio.render.scene import Overlay
from tests.support.games import walker
from tests.support.gltf import Gltf, box
from tests.support.pictures import add_square, front, item, scene


@pytest.mark.parametrize("count", [1, 2, 17])
def test_arranged_models_share_a_floor_and_do_not_overlap(count):
    models = [item(box(size=1 + index % 5)).prepared for index in range(count)]
    offsets = layout.arrange(models)
    boxes = [np.add(model.bounds, offset) for model, offset in zip(models, offsets, strict=True)]
    assert offsets[0] == (0, 0, 0)
    assert [low[1] for low, _ in boxes] == approx([-0.5] * count)
    for (low, high), (other_low, other_high) in itertools.combinations(boxes, 2):
        assert (high < other_low).any() or (other_high < low).any()


@pytest.mark.parametrize("count", [2, 5])
def test_a_few_models_stand_in_one_row_from_left_to_right(count):
    offsets = np.array(layout.arrange([item(box()).prepared] * count))
    assert (np.diff(offsets[:, 0]) > 1).all() and not offsets[:, 1:].any()


def test_framing_follows_the_pose():
    camera = layout.frame(scene(item(walker(), clip=1, time=2)), front(), (64, 64))
    assert camera.target == approx((0.5, 1.5, 0))


def test_framing_takes_in_the_figure_and_the_box_only_while_they_show():
    small = item(box(size=0.1), box=((-2, -2, -2), (2, 2, 2)))
    heights = [
        layout.frame(scene(small, overlays=overlays), front(), (64, 64)).view_height
        for overlays in (Overlay.NONE, Overlay.FIGURE, Overlay.BOX)
    ]
    assert heights == approx(np.array([0.1, 1.8, 4]) / 0.86, rel=0.01)


def test_framing_one_node():
    gltf = Gltf()
    add_square(gltf)
    add_square(gltf, node={"translation": [9, 0, 0]})
    empty = gltf.node(translation=[0, 5, 0])
    assert layout.frame_node(item(gltf), 1, front(), 1).target == approx((9, 0, 0))
    assert layout.frame_node(item(gltf), empty, front(), 1).target == approx((0, 5, 0))


def test_the_figure_is_1_8_metres_tall():
    low, high = figure().bounds
    assert (low[1], high[1]) == approx((0, 1.8), abs=0.005)


@pytest.mark.parametrize(("height", "step"), [(0.004, 0.001), (2, 0.1), (5, 1), (2000, 100)])
def test_the_grid_is_in_powers_of_ten_metres(height, step):
    assert layout.grid_step(front(height)) == approx(step)


def test_the_floor_holds_still_while_a_clip_plays():
    assert layout.floor_height(scene(item(walker(), clip=1, time=2)).sides[0]) == 0
    assert layout.floor_height(scene(box()).sides[0]) == -0.5


def test_framing_an_empty_scene_gives_the_default_camera():
    assert layout.frame(scene(), Camera(distance=99), (0, 0)) == Camera()
