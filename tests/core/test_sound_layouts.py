"""What a browser plays in full is decoded in full. The lengths agree with ffmpeg's, which browsers use."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.core.audio import decode_audio, sniff_codec
from asset_studio.core.errors import AssetError
from asset_studio.core.ogg import links, with_comments
from tests.support.sounds import ID3, after_an_index, encoded, flac_of_unknown_length, mp3_without_xing, sine

MP3, FLAC, WAV, VORBIS = (encoded(sine(), form) for form in ("MP3", "FLAC", "WAV", "OGG"))
OPUS = encoded(sine(), "OGG", "OPUS")
SLOW_STEREO = encoded(np.c_[sine(1, 8000), sine(1, 8000)], "OGG", rate=8000)
LAYOUTS = {
    "mp3 with no Xing frame": (mp3_without_xing(), "mp3", 4),
    "mp3 after zeros": (bytes(3000) + MP3, "mp3", 0.5),
    "mp3 after other bytes": (b"not a header" * 40 + MP3, "mp3", 0.5),
    "two mp3s, each with its tags": (ID3 + MP3 + b"TAG" + bytes(125) + ID3 + MP3, "mp3", 1),
    "flac after two tags": (ID3 + ID3 + FLAC, "flac", 0.5),
    "flac from a pipe": (flac_of_unknown_length(), "flac", 0.5),
    "wav after a tag": (ID3 + WAV, "wav", 0.5),
    "vorbis after a tag": (ID3 + VORBIS, "vorbis", 0.5),
    "vorbis after an index": (after_an_index(VORBIS), "vorbis", 0.5),
    "the same vorbis three times": (VORBIS * 3, "vorbis", 1.5),
    "opus, then vorbis of another rate": (OPUS + SLOW_STEREO, "opus", 1.5),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_is_decoded_to_its_end(layout):
    data, codec, seconds = LAYOUTS[layout]
    audio = decode_audio(data)
    assert (audio.codec, audio.duration) == (codec, pytest.approx(seconds, abs=0.08))
    assert audio.samples[-4000:].std() > 0.003


def test_vorbis_keeps_the_centre_second_and_we_keep_it_third():
    stored = np.zeros((24000, 6))
    stored[:, 1] = sine()
    assert decode_audio(encoded(stored, "OGG")).samples.std(axis=0).argmax() == 2


@pytest.mark.parametrize(
    "data",
    [WAV[:20] + b"\x61\x01" + WAV[22:], VORBIS.replace(b"\x01vorbis", b"Speex  ")],
    ids=["wma", "speex"],
)
def test_a_codec_that_is_not_read_is_not_called_damaged(data):
    with pytest.raises(AssetError) as caught:
        decode_audio(data)
    assert "damaged" not in caught.value.cause


@given(st.lists(st.sampled_from([0, 1, 245, 70_000]), max_size=3))
def test_comments_of_any_length_leave_the_sound_as_it_is(lengths):
    data = with_comments(VORBIS, ["A=" + "x" * length for length in lengths])
    assert np.array_equal(decode_audio(data).samples, decode_audio(VORBIS).samples)


@given(st.lists(st.sampled_from([b"OggS", b"ID3", b"\0", b"\xff", b"\2", VORBIS[:58]]), max_size=40))
def test_any_bytes_are_sniffed_and_split(pieces):
    data = b"".join(pieces)
    assert sniff_codec(data) in (None, "mp3", "ogg", "vorbis")
    assert sum(len(link) for _, link in links(data)) <= len(data)
