import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.core.audio import Audio
from asset_studio.jobs.preview.waveform import Waveform


def waveform(samples, rate=1000):
    return Waveform(Audio(np.asarray(samples, np.float32).reshape(len(samples), -1), rate, "wav"))


@given(st.integers(1, 40_000), st.integers(1, 50), st.data())
def test_one_loud_sample_shows_at_its_place_at_any_zoom(frames, columns, data):
    spike = data.draw(st.integers(0, frames - 1))
    first, last = data.draw(st.integers(0, spike)), data.draw(st.integers(spike, frames))
    samples = np.zeros((frames, 2))
    samples[spike] = (0.5, -0.25)
    times, lows, highs = waveform(samples).outline(first / 1000, last / 1000, columns)
    column = np.searchsorted(times, (spike + 0.5) / 1000) - 1
    assert len(times) <= columns
    assert (highs[column, 0], lows[column, 1]) == (0.5, -0.25)
    assert np.count_nonzero(highs[:, 0]) == 1


def test_clipping_is_a_run_at_full_scale_and_not_a_touch():
    assert list(waveform([0, 1, 0, -1, 0.5]).clipped_times) == []
    assert list(waveform([1, 1, 1, 0, 1, 0, -1, -1, -1]).clipped_times) == [0, 0.006]
    assert list(waveform(np.array([0, 127, 127, 127]) / 128).clipped_times) == [0.001]
    assert list(waveform([0.995, 0.999, 0.995]).clipped_times) == []


def test_a_sound_with_no_frames_has_no_outline():
    empty = Waveform(Audio(np.zeros((0, 2), np.float32), 8000, "wav"))
    assert [each.shape for each in empty.outline(0, 1, 100)] == [(0,), (0, 2), (0, 2)]
