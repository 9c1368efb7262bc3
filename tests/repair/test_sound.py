import io
import struct

import numpy as np
import pytest
import soundfile

from asset_studio.core.assets import Assets
from asset_studio.core.audio import decode_audio
from asset_studio.core.sound_tags import with_loop
from asset_studio.core.sources import MemorySource
from asset_studio.repair.pipeline import repair_download
from asset_studio.targets.findings import findings
from asset_studio.targets.registry import get_target
from asset_studio.targets.verdict import Asset, Kind
from tests.support.games import tone
from tests.support.repairs import Repaired
from tests.support.sounds import ID3, after_an_index, encoded, flac_with, sine

FORMS = {"mp3": {"format": "MP3"}, "flac": {"format": "FLAC"}, "opus": {"format": "OGG", "subtype": "OPUS"}}


def download(name, data, target="rocco"):
    return repair_download(Assets(MemorySource({name: data})), name, Kind.SOUND, get_target(target))


@pytest.mark.parametrize(("suffix", "codec"), [(".ogg", "vorbis"), (".wav", "wav")])
@pytest.mark.parametrize("form", FORMS)
def test_a_misnamed_sound_gets_the_codec_of_its_suffix(form, suffix, codec):
    data = tone(0.5, channels=2, **FORMS[form])
    fixed = Repaired(data, asset=Asset("sound/s", Kind.SOUND, f"sound/s{suffix}"))
    before, after = decode_audio(data), decode_audio(fixed.data)
    assert (fixed.outcome.after.loads, after.codec, after.rate) == (True, codec, before.rate)
    assert np.sqrt(((after.samples - before.samples) ** 2).mean()) < 0.01


@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24"])
def test_flac_becomes_wav_sample_for_sample_with_its_credits(subtype):
    output = io.BytesIO()
    with soundfile.SoundFile(output, "w", 44100, 1, subtype, format="FLAC") as file:
        file.copyright, file.license = "Someone", "CC BY 4.0"
        file.write(np.linspace(-1, 1, 5000))
    outcome = download("s.flac", output.getvalue())
    assert (outcome.asset.path, outcome.losses) == ("s.wav", ())
    assert np.array_equal(decode_audio(outcome.data).samples, decode_audio(output.getvalue()).samples)
    with soundfile.SoundFile(io.BytesIO(outcome.data)) as file:
        assert (file.copyright, file.comment, file.subtype) == ("Someone", "CC BY 4.0", subtype)


@pytest.mark.slow
def test_a_long_mp3_becomes_ogg():
    outcome = download("s.mp3", tone(50, format="MP3"))
    assert (outcome.asset.path, outcome.after.duration) == ("s.ogg", pytest.approx(50, abs=0.1))


def test_the_web_keeps_its_mp3():
    data = tone(format="MP3")
    assert download("s.mp3", data, "web").data == data


def test_a_wav_encoding_that_the_engine_lacks_becomes_pcm():
    fixed = Repaired(tone(rate=8000, subtype="GSM610"), asset=Asset("sound/s", Kind.SOUND, "sound/s.wav"))
    assert (fixed.outcome.before.loads, fixed.outcome.after.loads) == (False, True)


def test_what_is_no_sound_says_so():
    outcome = download("s.mp3", b"ID3 and then nothing")
    assert not outcome.after.loads
    assert "damaged" in outcome.unrepaired[0].message


def fixed_as(suffix, data):
    return Repaired(data, asset=Asset("sound/s", Kind.SOUND, f"sound/s{suffix}"))


@pytest.mark.parametrize(("suffix", "order"), [(".wav", [0, 1, 2, 3, 4, 5]), (".ogg", [0, 2, 1, 4, 5, 3])])
def test_each_channel_keeps_its_speaker(suffix, order):
    levels = np.array([0.1, 0.2, 0.4, 0.01, 0.6, 0.9])
    stored, _ = soundfile.read(io.BytesIO(fixed_as(suffix, encoded(sine()[:, None] * levels, "FLAC")).data))
    assert stored.std(axis=0) == pytest.approx(levels[order] * sine().std(), abs=0.01)


@pytest.mark.parametrize("end", ["LOOPLENGTH=9600", "loop_end=14400"])
def test_a_loop_and_other_tags_are_kept_or_named(end):
    data = flac_with("LOOPSTART=4800", end, "BPM=120", "TITLE=Théme", picture=True)
    vorbis, wav = fixed_as(".ogg", data), fixed_as(".wav", data)
    for comment in ("LOOPSTART=4800", "LOOPLENGTH=9600", "BPM=120", "TITLE=Théme"):
        assert comment.encode() in vorbis.data
    assert struct.unpack_from("<II", wav.data, wav.data.index(b"smpl") + 52) == (4800, 14399)
    assert int.from_bytes(wav.data[4:8], "little") == len(wav.data) - 8
    assert vorbis.outcome.losses[-1] == wav.outcome.losses[-1] == "Loses its cover picture."
    assert '"BPM"' in wav.outcome.losses[0]


def test_the_loop_of_a_wav_that_must_be_converted_stays():
    data = with_loop(tone(0.5, rate=8000, subtype="GSM610"), (100, 2000), 8000)
    wav = fixed_as(".wav", data).data
    assert wav != data
    assert struct.unpack_from("<II", wav, wav.index(b"smpl") + 52) == (100, 1999)


@pytest.mark.parametrize(
    ("layout", "before", "seconds"),
    [
        (lambda ogg: ogg * 2, "chained-sound", 1),
        (after_an_index, "bad-sound", 0.5),
        (ID3.__add__, "bad-sound", 0.5),
    ],
)
def test_an_ogg_that_the_engine_would_not_play_in_full_becomes_one_stream(layout, before, seconds):
    outcome = download("s.ogg", layout(encoded(sine(), "OGG")))
    assert findings(outcome.before)[0].code == before
    assert (findings(outcome.after), outcome.after.duration) == ([], seconds)
