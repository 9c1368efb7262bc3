import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.render.mipmaps import mip_chain


@pytest.mark.slow
@given(st.integers(1, 40), st.integers(1, 40), st.tuples(*[st.integers(0, 255)] * 4), st.booleans())
def test_levels_have_the_sizes_that_opengl_expects_and_keep_a_flat_colour(width, height, color, srgb):
    levels = mip_chain(np.full((height, width, 4), color, np.uint8), srgb)
    count = max(width, height).bit_length()
    assert [each.shape[:2] for each in levels] == [
        (max(height >> n, 1), max(width >> n, 1)) for n in range(count)
    ]
    assert all((each == color).all() and each.flags.c_contiguous for each in levels)


def test_only_srgb_colour_is_averaged_through_the_curve():
    pixels = np.array([[[0] * 4, [255] * 4]], np.uint8)
    assert mip_chain(pixels, srgb=True)[1].tolist() == [[[188, 188, 188, 128]]]
    assert mip_chain(pixels, srgb=False)[1].tolist() == [[[128] * 4]]
