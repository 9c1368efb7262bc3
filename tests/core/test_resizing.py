import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.core.resizing import PixelContent, halved, resized, shrunk
from tests.support.pictures import checker

RED, CLEAR_BLACK, CLEAR_BLUE = (255, 0, 0, 255), (0, 0, 0, 0), (0, 0, 255, 0)
sides = st.integers(1, 40)


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize(
    ("content", "grey"),
    [(PixelContent.COLOR, 188), (PixelContent.OPAQUE_COLOR, 188), (PixelContent.DATA, 128)],
)
def test_a_checker_becomes_half_the_light_unless_it_is_data(content, grey, channels):
    # 1.055 * 0.5 ** (1 / 2.4) - 0.055 is 0.7354, or 187.5 of 255.
    pixels = checker(600)[..., :channels]
    expected = (grey, grey, grey, 255)[:channels]
    assert (halved(pixels, content) == expected).all()
    assert (resized(pixels, 100, 300, content) == expected).all()
    assert np.abs(resized(pixels, 230, 230, content)[1:-1, 1:-1] - np.array(expected)).max() <= 2


@pytest.mark.parametrize("size", [(8, 8), (7, 5), (40, 40), (5, 33)])
def test_what_lies_under_alpha_zero_leaves_no_fringe(size):
    pixels = np.full((16, 16, 4), CLEAR_BLACK, np.uint8)
    pixels[3:12, 3:12] = RED
    result = resized(pixels, *size)
    alpha = result[..., 3]
    assert ((alpha > 0) & (alpha < 255)).any()
    assert (result[alpha > 0][:, :3] == RED[:3]).all()


def test_a_pixel_counts_as_much_as_it_covers():
    # White at 1 and black at 0.2: 1 / 1.2 of the light is sRGB 235.3, and the mean alpha 0.6.
    assert halved(np.array([[(255, 255, 255, 255), (0, 0, 0, 51)]], np.uint8)).tolist() == [
        [[235, 235, 235, 153]]
    ]


def test_opaque_colour_shows_whatever_its_alpha():
    pixels = np.array([[RED, CLEAR_BLUE]], np.uint8)
    assert halved(pixels, PixelContent.OPAQUE_COLOR).tolist() == [[[188, 0, 188, 128]]]
    assert halved(pixels, PixelContent.DATA).tolist() == [[[128, 0, 128, 128]]]
    assert halved(pixels).tolist() == [[[255, 0, 0, 128]]]


@given(sides, sides, sides, sides, st.tuples(*[st.integers(0, 255)] * 4), st.sampled_from(PixelContent))
def test_a_flat_colour_stays_at_any_size_and_alpha(width, height, new_width, new_height, color, content):
    result = resized(np.full((height, width, 4), color, np.uint8), new_width, new_height, content)
    assert result.shape == (new_height, new_width, 4) and result.flags.c_contiguous
    assert (result == color).all()


def test_a_ramp_does_not_shift_where_blocks_overrun_the_edge():
    ramp = np.broadcast_to(np.arange(251, dtype=np.uint8)[:, None, None], (251, 700, 3))
    centres = (np.arange(20) + 0.5) * 251 / 20 - 0.5
    assert np.abs(resized(ramp, 9, 20, PixelContent.DATA)[:, 4, 0] - centres).max() <= 1


def test_shrinking_keeps_the_shape_and_never_enlarges():
    pixels = np.zeros((31, 300, 4), np.uint8)
    assert [shrunk(pixels, side).shape[:2] for side in (100, 2, 500)] == [(10, 100), (1, 2), (31, 300)]
    assert halved(pixels).shape[:2] == (16, 150)
