import io
import zlib

import numpy as np
import PIL.Image
import PIL.ImageCms
import PIL.PngImagePlugin
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.core.assets import Assets
from asset_studio.core.pictures.png_chunks import chunks
from asset_studio.core.sky import face_paths
from asset_studio.core.sources import MemorySource
from asset_studio.repair.shrink.pipeline import shrink
from asset_studio.repair.shrink.png import smaller_png
from asset_studio.targets.registry import get_target
from asset_studio.targets.verdict import Asset, Kind
from tests.support.shrinking import photograph

pytestmark = pytest.mark.slow


def loose(pixels, **keys):
    output = io.BytesIO()
    PIL.Image.fromarray(pixels).save(output, "PNG", compress_level=0, **keys)
    return output.getvalue()


def rgba(data):
    return np.asarray(PIL.Image.open(io.BytesIO(data)).convert("RGBA"))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(20, 45), st.sampled_from([1, 2, 3, 5, 17, 256, 900]), st.booleans(), st.booleans())
def test_every_pixel_stays_and_the_strictest_engine_reads_it(width, colors, grey, clear):
    random = np.random.default_rng(width)
    palette = random.integers(0, 256, (colors, 4), np.uint8)
    palette[:, :3] = palette[:, :1] if grey else palette[:, :3]
    palette[:, 3] = random.choice([0, 128, 255], colors) if clear else 255
    pixels = palette[random.integers(0, colors, (31, width))]
    smaller = smaller_png(loose(pixels))
    assert len(smaller) <= len(loose(pixels))
    assert np.array_equal(rgba(smaller), pixels)
    assert get_target("rocco").traits.png_fault(smaller) is None


def test_credits_and_the_profile_stay_and_other_chunks_go():
    info = PIL.PngImagePlugin.PngInfo()
    info.add_text("Author", "Ann")
    info.add(b"mkBF", bytes(500))
    profile = PIL.ImageCms.ImageCmsProfile(PIL.ImageCms.createProfile("sRGB")).tobytes()
    smaller = smaller_png(loose(photograph(64)[..., [0, 0, 0]], pnginfo=info, icc_profile=profile))
    picture = PIL.Image.open(io.BytesIO(smaller))
    assert (picture.info["Author"], picture.info["icc_profile"]) == ("Ann", profile)
    assert picture.mode in ("RGB", "P")  # a grey PNG may not have a colour profile
    assert b"mkBF" not in smaller


def test_sixteen_bits_stay():
    data = loose(np.arange(4096, dtype=np.uint16).reshape(64, 64))
    smaller = smaller_png(data)
    old, new = (zlib.decompress(dict(chunks(each))[b"IDAT"]) for each in (data, smaller))
    assert (len(smaller) < len(data), smaller[24], new) == (True, 16, old)


def test_an_animated_png_is_left():
    data = loose(photograph(16), save_all=True, append_images=[PIL.Image.fromarray(photograph(16, 1))])
    assert smaller_png(data) is data


@pytest.mark.parametrize("target", ["rocco-next", "web"])
def test_images_and_sky_faces_keep_their_pixels_even_when_lossy(target):
    files = {
        path: loose(photograph(32, at)) for at, path in enumerate((*face_paths("sky/day"), "images/a.png"))
    }
    assets, found = Assets(MemorySource(files)), {}
    for asset in (Asset("sky/day", Kind.SKY, "sky/day"), Asset("image/a", Kind.IMAGE, "images/a.png")):
        found |= shrink(assets, asset, get_target(target), lossy=True).files
    assert found.keys() == files.keys()
    assert all(np.array_equal(rgba(found[path]), rgba(files[path])) for path in files)


def test_an_image_that_the_engine_refuses_keeps_its_id_of_0():
    assets = Assets(MemorySource({"a.png": loose(photograph(32))[:-4] + b"oops"}))
    assert not shrink(assets, Asset("image/a", Kind.IMAGE, "a.png"), get_target("rocco-next")).files
