import numpy as np
import pytest

from asset_studio.render.quality import Pacer, Quality
from asset_studio.ui.offscreen import open_headless
from tests.support.gltf import textured_tri
from tests.support.pictures import SIZE, front, scene


def paced(*runs):
    pacer = Pacer()
    for seconds, frames in runs:
        for _ in range(frames):
            pacer.record(seconds)
    return pacer.quality


def test_slow_frames_lower_the_quality_and_fast_ones_raise_it():
    assert paced((0.01, 100)) is Quality.FULL
    assert paced((0.1, 3)) is Quality.FAST
    assert paced((0.1, 100)) is Quality.DRAFT
    assert paced((0.1, 100), (0.005, 100)) is Quality.FULL


def test_one_slow_frame_or_a_frame_that_just_fits_changes_nothing():
    assert paced((2.0, 1), (0.01, 5), (2.0, 1)) is Quality.FULL
    assert paced((0.1, 3), (0.035, 500)) is Quality.FAST


@pytest.mark.parametrize("software", [("",), ()], ids=["supersampled", "multisampled"])
def test_every_quality_draws_the_same_shape_and_full_smooths_its_edges(monkeypatch, software):
    monkeypatch.setattr("asset_studio.render.quality._SOFTWARE", software)
    shown = scene(textured_tri())
    with open_headless() as headless:
        pictures = {each: headless.picture(shown, front(2.3), SIZE, each)[..., 0] for each in Quality}
    for picture in pictures.values():
        assert picture.mean() / 255 == pytest.approx(0.5 / 2.3**2, rel=0.1)
    full, fast = (
        np.count_nonzero((pictures[each] > 20) & (pictures[each] < 235)) for each in list(Quality)[:2]
    )
    assert full > 20 and fast == 0
