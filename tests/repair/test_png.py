import numpy as np

from asset_studio.core.images import decode_image
from asset_studio.repair.pictures.png import to_png


def test_a_large_picture_keeps_its_pixels_and_a_tiled_one_stays_small():
    noise = np.random.default_rng(0).integers(0, 256, (600, 1024, 4), np.uint8)
    tiled = np.tile(noise[:, :64], (1, 16, 1))
    for pixels in (noise, tiled):
        assert np.array_equal(decode_image(to_png(pixels)).pixels, pixels)
    assert len(to_png(tiled)) < tiled.size / 8
