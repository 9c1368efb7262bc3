import numpy as np
import pytest

from asset_studio.core.sound_tags import with_loop
from asset_studio.targets.registry import get_target
from asset_studio.targets.verdict import Kind
from tests.support.sounds import encoded, sine

WHOLE_CYCLES = sine(1.5)
CUT_AT_A_CREST = WHOLE_CYCLES[:-27]
SOUNDS = {
    "whole cycles": (WHOLE_CYCLES, False),
    "cut at a crest": (CUT_AT_A_CREST, True),
    "one channel cut": (np.c_[0 * CUT_AT_A_CREST, CUT_AT_A_CREST], True),
    "too quiet to hear": (CUT_AT_A_CREST / 50, False),
    "a hit that dies away": (WHOLE_CYCLES[27:] * np.exp(-np.arange(71973) / 5000), False),
    "noise": (np.random.default_rng(0).uniform(-0.5, 0.5, 9000), False),
    "a square wave": (0.5 * np.sign(WHOLE_CYCLES + 1e-9), False),
    "two frames": (np.array([-1, 0.9]), False),
}


def advice(data, target, path="s.wav"):
    return {each.code: each.finding for each in get_target(target).judge_bytes(data, Kind.SOUND, path).advice}


@pytest.mark.slow
@pytest.mark.parametrize("target", ["rocco", "rocco-next", "web"])
@pytest.mark.parametrize("form", ["WAV", "OGG"])
@pytest.mark.parametrize("name", SOUNDS)
def test_only_a_seam_that_stands_out_is_remarked_on(name, form, target):
    samples, clicks = SOUNDS[name]
    assert list(advice(encoded(samples, form), target, f"s.{form.lower()}")) == ["loop-click"] * clicks


@pytest.mark.parametrize("target", ["rocco", "web"])
def test_loop_points_count_in_place_of_the_ends(target):
    assert not advice(with_loop(encoded(CUT_AT_A_CREST, "WAV"), (1200, 24000), 48000), target)
    assert advice(with_loop(encoded(WHOLE_CYCLES, "WAV"), (1200, 24028), 48000), target) == {
        "loop-click": "Its loop points, 0.025 s and 0.501 s, do not meet: "
        "the wave jumps by 50% of full scale, so a loop would click."
    }
