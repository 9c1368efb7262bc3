"""Pictures, sounds and skies."""

import io
import struct

import numpy as np
import PIL.Image
import pytest

from asset_studio.core import AssetError, Assets
from asset_studio.core.audio import decode_audio, sniff_codec
from asset_studio.core.images import decode_image, encode_png, image_size
from asset_studio.core.sky import FACES, SEAM_LIMIT, face_directions, seam_errors
from asset_studio.core.sources import MemorySource
from tests.support.games import tone
from tests.support.gltf import png


def test_sixteen_bit_grey_is_scaled_not_clipped():
    pixels = decode_image(png(np.array([[0, 32768, 65535]], np.uint16))).pixels
    assert pixels[0].tolist() == [[0, 0, 0, 255], [128, 128, 128, 255], [255, 255, 255, 255]]


def test_a_palette_keeps_its_alpha():
    picture, output = PIL.Image.frombytes("P", (2, 1), b"\0\1"), io.BytesIO()
    picture.putpalette([255, 0, 0, 0, 255, 0])
    picture.save(output, "PNG", transparency=bytes([0, 128]))
    assert decode_image(output.getvalue()).pixels[0].tolist() == [[255, 0, 0, 0], [0, 255, 0, 128]]


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", "GIF", "BMP"])
def test_the_formats_of_a_browser_decode(format):
    data = png((200, 40, 40), (6, 3), format)
    image = decode_image(data)
    assert (image.format, image.width, image.height) == (format, *image_size(data)) == (format, 6, 3)
    np.testing.assert_allclose(image.pixels[1, 1], [200, 40, 40, 255], atol=4)
    assert not image.pixels.flags.writeable


def test_a_cut_off_picture_fails():
    noise = encode_png(np.random.default_rng(0).integers(0, 255, (32, 32, 3), np.uint8))
    with pytest.raises(AssetError, match="cut off"):
        decode_image(noise[: len(noise) // 2])


def test_an_extensible_wav_is_plain_pcm():
    data = tone(format="WAVEX", subtype="PCM_24")
    assert struct.unpack_from("<H", data, 20) == (0xFFFE,)
    audio = decode_audio(data)
    assert (audio.codec, len(audio.samples), audio.duration) == ("wav", 4800, 0.1)
    assert audio.peak == pytest.approx(0.5, abs=1e-3)


@pytest.mark.parametrize(
    ("format", "subtype", "codec"),
    [("OGG", "VORBIS", "vorbis"), ("OGG", "OPUS", "opus"), ("MP3", None, "mp3"), ("FLAC", None, "flac")],
)
def test_the_content_names_the_codec(format, subtype, codec):
    data = tone(channels=2, format=format, subtype=subtype)
    audio = Assets(MemorySource({"a.ogg": data})).load_audio("a.ogg")
    assert (sniff_codec(data), audio.codec, audio.channels) == (codec, codec, 2)


@pytest.mark.parametrize(
    ("face", "centre", "top_left"),
    [
        ("px", (1, 0, 0), (1, 1, 1)),
        ("nx", (-1, 0, 0), (-1, 1, -1)),
        ("py", (0, 1, 0), (-1, 1, -1)),
        ("ny", (0, -1, 0), (-1, -1, 1)),
        ("pz", (0, 0, 1), (-1, 1, 1)),
        ("nz", (0, 0, -1), (1, 1, -1)),
    ],
)
def test_faces_follow_opengls_rule(face, centre, top_left):
    directions = face_directions(face, 3)
    assert tuple(directions[1, 1]) == centre
    assert tuple(np.sign(directions[0, 0])) == top_left


def test_a_turned_face_breaks_its_own_four_seams():
    faces = {face: (127.5 + 127 * face_directions(face, 48)).astype(np.uint8) for face in FACES}
    assert len(seam_errors(faces)) == 12
    assert max(seam_errors(faces).values()) < 0.01
    faces["py"] = np.rot90(faces["py"])
    broken = [pair for pair, error in seam_errors(faces).items() if error > SEAM_LIMIT]
    assert len(broken) == 4
    assert all("py" in pair for pair in broken)


def test_a_sky_keeps_the_faces_that_it_has():
    sky = Assets(MemorySource({f"sky/{face}.png": png() for face in FACES[1:]})).load_sky("sky")
    assert (tuple(sky.faces), sky.errors["px"].code) == (FACES[1:], "missing")


def test_a_sound_that_makes_the_decoder_seek_before_its_start_prints_no_traceback(monkeypatch):
    unraisable = []
    monkeypatch.setattr("sys.unraisablehook", unraisable.append)
    with pytest.raises(AssetError, match="not a WAV"):
        decode_audio(tone(format="AIFF")[:24])
    assert unraisable == []
