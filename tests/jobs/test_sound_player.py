import time

import numpy as np
import pytest

from asset_studio.core.audio import Audio
from asset_studio.core.errors import AssetError
from asset_studio.jobs.preview.sound_player import SoundPlayer

RAMP = Audio(np.arange(10, dtype=np.float32).reshape(5, 2), 10, "wav")


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_blocks_follow_the_playhead_the_volume_and_the_loop():
    player = SoundPlayer()
    player.load(RAMP)
    player.seek(0.3)
    player.volume = 0.5
    assert player.next_block(RAMP, 4).tolist() == [[3, 3.5], [4, 4.5]]
    assert len(player.next_block(RAMP, 4)) == 0
    player.loop, player.volume = True, 1
    player.seek(0.4)
    assert player.next_block(RAMP, 7)[:, 0].tolist() == [8, 0, 2, 4, 6, 8, 0]
    assert player.time == 0.1


def test_a_device_plays_to_the_end_and_again_in_another_format():
    player = SoundPlayer(["NULL"])
    for rate, channels in ((8000, 1), (8000, 1), (48000, 6)):
        player.load(Audio(np.zeros((rate // 10, channels), np.float32), rate, "wav"))
        player.play()
        wait_until(lambda: not player.playing)
        assert player.time == 0.1
    player.close()


def test_no_device_is_an_error_with_a_code():
    player = SoundPlayer(["WEBAUDIO"])
    player.load(RAMP)
    with pytest.raises(AssetError) as raised:
        player.play()
    assert (raised.value.code, player.playing) == ("no-audio-device", False)


def test_a_sound_with_no_frames_does_not_start():
    player = SoundPlayer(["NULL"])
    player.load(Audio(np.zeros((0, 1), np.float32), 8000, "wav"))
    player.loop = True
    player.play()
    assert not player.playing
