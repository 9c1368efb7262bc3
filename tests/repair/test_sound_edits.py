import io
import struct

import numpy as np
import pytest
import soundfile

from asset_studio.core.assets import Assets
from asset_studio.core.audio import decode_audio
from asset_studio.core.ogg import with_comments
from asset_studio.core.sound_tags import read_tags, with_loop
from asset_studio.core.sources import MemorySource
from asset_studio.repair.pipeline import repair_download
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.targets.registry import get_target
from asset_studio.targets.verdict import Kind
from tests.support.sounds import encoded, flac_with, sine

pytestmark = pytest.mark.slow

RATE = 48000
LOSSY = {"s.ogg": ("OGG", "VORBIS"), "s.opus": ("OGG", "OPUS"), "s.mp3": ("MP3", None)}


def edited(data, *steps, name="s.wav", target="web"):
    request = Request(steps=tuple(RecipeStep(*each.split("=")) for each in steps))
    return repair_download(Assets(MemorySource({name: data})), name, Kind.SOUND, get_target(target), request)


def samples_of(outcome):
    return decode_audio(outcome.data).samples


def tags_of(data):
    audio = decode_audio(data)
    return read_tags(data, audio.codec, audio.rate, len(audio.samples))


def why_not(outcome):
    assert not outcome.changes
    return " ".join(each.message for each in outcome.unrepaired)


def padded(samples, before=0.25, after=0.5):
    return np.r_[np.zeros(int(before * RATE)), samples, np.zeros(int(after * RATE))]


@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "FLOAT", "ULAW"])
def test_a_range_keeps_its_samples_and_depth_and_is_faded_where_it_was_cut(subtype):
    data = encoded(sine(), "WAV", subtype)
    outcome = edited(data, "trim-sound=0.1005-0.3005")
    before, after = decode_audio(data).samples[4824:14424], samples_of(outcome)
    assert (soundfile.info(io.BytesIO(outcome.data)).subtype, len(after), outcome.losses) == (
        subtype,
        9600,
        (),
    )
    assert np.array_equal(after[144:-144], before[144:-144])
    assert abs(before[0, 0]) > 0.45
    assert np.abs(np.diff(np.r_[0, after[:, 0], 0])).max() < 0.05


def test_an_end_that_is_not_cut_is_not_faded():
    assert samples_of(edited(encoded(np.full(RATE, 0.5), "WAV"), "trim-sound=-0.5"))[[0, -1], 0].tolist() == [
        0.5,
        0,
    ]


def test_a_range_past_the_end():
    data = encoded(sine(), "WAV")
    assert len(samples_of(edited(data, "trim-sound=0.25-9"))) == 12000
    assert edited(data, "trim-sound=0-9").data == data
    assert "lasts only 0.500 s" in why_not(edited(data, "trim-sound=2-3"))


def test_silence_goes_but_for_five_milliseconds():
    outcome = edited(encoded(padded(np.full(4800, 0.25)), "WAV"), "trim-silence")
    assert len(samples_of(outcome)) == 240 + 4800 + 240
    assert outcome.changes[0].message == "Trimmed silence: 0.245 s from the start and 0.495 s from the end."


@pytest.mark.parametrize("step", ["trim-silence", "normalize"])
def test_a_silent_file_is_said_to_be_so(step):
    assert "silent throughout" in why_not(edited(encoded(np.zeros(999), "WAV"), step))


def test_loop_points_shift_with_a_cut_and_keep_their_rests():
    data = with_loop(encoded(padded(sine()), "WAV"), (24000, 48000), RATE)
    assert tags_of(edited(data, "trim-sound=0.25-").data).loop == (12000, 36000)
    trimmed = edited(data, "trim-silence")
    assert tags_of(trimmed.data).loop == (len(samples_of(trimmed)) - 24000, len(samples_of(trimmed)))
    cut = edited(data, "trim-sound=0.6-")
    assert (tags_of(cut.data).loop, cut.losses) == (
        None,
        ("Loses its loop points, as the cut runs through the loop.",),
    )


def test_what_a_wav_cannot_keep_is_named():
    chunks = encoded(sine(), "WAV", "IMA_ADPCM")[8:] + b"cue " + struct.pack("<II", 4, 0)
    losses = " ".join(edited(b"RIFF" + struct.pack("<I", len(chunks)) + chunks, "normalize").losses)
    assert "markers" in losses
    assert "ADPCM" in losses


def test_flac_stays_flac_with_its_tags():
    outcome = edited(
        flac_with("ARTIST=Zoë", "LOOPSTART=9600", "LOOPLENGTH=4800"), "trim-sound=0.1-", name="s.flac"
    )
    tags = tags_of(outcome.data)
    assert (tags.texts, tags.loop, outcome.losses) == ({"artist": ["Zoë"]}, (4800, 9600), ())
    info = soundfile.info(io.BytesIO(outcome.data))
    assert (info.format, info.subtype, info.frames) == ("FLAC", "PCM_16", 19200)


@pytest.mark.parametrize("name", LOSSY)
def test_a_lossy_codec_is_kept_with_its_tags(name):
    data = encoded(sine(), *LOSSY[name])
    if name == "s.mp3":
        frames = [(b"TPE1", b"\3Ann"), (b"TXXX", b"\3LOOPSTART\09600"), (b"TXXX", b"\3LOOPLENGTH\x004800")]
        tag = b"".join(frame + len(body).to_bytes(4) + b"\0\0" + body for frame, body in frames)
        data = b"ID3\4\0\0" + len(tag).to_bytes(4) + tag + data
    else:
        data = with_comments(data, ["ARTIST=Ann", "LOOPSTART=9600", "LOOPLENGTH=4800"])
    outcome = edited(data, "trim-sound=0.1-0.4", name=name)
    after, tags = decode_audio(outcome.data), tags_of(outcome.data)
    assert (after.codec, tags.texts, tags.loop) == (
        decode_audio(data).codec,
        {"artist": ["Ann"]},
        (4800, 9600),
    )
    assert after.duration == pytest.approx(0.3, abs=0.001)


@pytest.mark.parametrize(
    ("step", "peak"), [("normalize", 0.8913), ("normalize=-12", 0.2512), ("normalize=0", 1)]
)
def test_the_peak_is_set(step, peak):
    assert np.abs(samples_of(edited(encoded(sine(), "WAV"), step))).max() == pytest.approx(peak, abs=1e-4)


@pytest.mark.parametrize("name", LOSSY)
def test_a_lossy_codec_does_not_overshoot(name):
    square = encoded(0.3 * np.sign(sine()), *LOSSY[name])
    assert 0.9 < np.abs(samples_of(edited(square, "normalize=0", name=name))).max() < 0.9999


def test_mono_is_the_mean_unless_the_channels_cancel():
    wave = sine()
    mean = edited(encoded(np.c_[wave, wave / 2], "WAV"), "mono")
    assert samples_of(mean)[:, 0] == pytest.approx(0.75 * wave, abs=1e-4)
    opposed = edited(encoded(np.c_[wave, -wave], "WAV"), "mono")
    assert np.abs(samples_of(opposed)[:, 0]) == pytest.approx(np.abs(wave), abs=1e-4)
    assert "out of phase" in opposed.changes[0].message


@pytest.mark.parametrize(("name", "target"), [("s.ogg", "rocco"), ("s.mp3", "rocco"), ("s.mp3", "web")])
def test_a_chain_of_steps_costs_one_generation(name, target):
    noise = np.random.default_rng(1).uniform(-0.3, 0.3, (RATE // 2, 2))
    data = encoded(noise, *LOSSY[name])
    chain = edited(
        data, "trim-sound=-0.45", "trim-sound=-0.4", "trim-sound=-0.3", "mono", name=name, target=target
    )
    short = edited(data, "trim-sound=-0.3", "mono", name=name, target=target)
    assert np.array_equal(samples_of(chain), samples_of(short))
    assert samples_of(chain).shape == (14400, 1)
    assert chain.after.loads
    assert sum("lossy codec" in each for each in chain.losses) == 1


@pytest.mark.parametrize("name", ["s.wav", *LOSSY])
def test_a_second_run_has_nothing_to_do(name):
    wave, steps = padded(sine()), ("trim-silence", "mono", "normalize")
    once = edited(encoded(np.c_[wave, wave], *LOSSY.get(name, ("WAV",))), *steps, name=name)
    again = edited(once.data, *steps, name=name)
    assert (len(once.changes), again.changes, again.unrepaired) == (3, (), ())


@pytest.mark.parametrize("name", ["s.wav", *LOSSY])
def test_the_same_steps_give_the_same_bytes(name):
    data = encoded(sine(), *LOSSY.get(name, ("WAV", "FLOAT")))
    assert edited(data, "normalize", name=name).data == edited(data, "normalize", name=name).data
