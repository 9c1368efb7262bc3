"""PNGs, skies and Sounds."""

import io
import zlib

import numpy as np
import pytest
import soundfile

from asset_studio.core.assets import Assets
from asset_studio.targets import Asset, Kind, get_target
from asset_studio.targets.rocco.png import check_png, png_fault
from tests.support.engine import advice_of, chunk, judge, judge_sky, memory, png_header, raw_png
from tests.support.gltf import png

ROWS = b"\0" * 14
STREAM = zlib.compress(ROWS)
END = chunk(b"IEND")
PALETTE = chunk(b"PLTE", b"\1\2\3")
LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n"
FACES = {f"{face}.png": png() for face in ("px", "nx", "py", "ny", "pz", "nz")}

GOOD_PNGS = {
    "plain": raw_png(),
    "one bit": raw_png(depth=1, color=0, rows=b"\0\0" * 2),
    "sixteen bits": raw_png(depth=16, color=6, rows=b"\0" * 34),
    "indices past the palette": raw_png(PALETTE, chunk(b"tRNS", b"\0"), color=3, rows=b"\0\7\7" * 2),
    "interlaced": raw_png(interlace=1, rows=b"\1abc\2abc\4abcdef"),
    "IDAT chunks in a row": png_header() + chunk(b"IDAT", STREAM[:5]) + chunk(b"IDAT", STREAM[5:]) + END,
    "an unknown critical chunk": raw_png(chunk(b"WHAT")),
    "bytes after the end": raw_png() + b"junk",
    "a colour key and a background": raw_png(chunk(b"tRNS", bytes(6)), chunk(b"bKGD", bytes(6))),
}
BAD_PNGS = {
    "bad checksum on its tEXt": raw_png(chunk(b"tEXt", b"a\0b")[:-1] + b"?"),
    "without an IEND": raw_png()[:-12],
    "cut off in its IDAT": raw_png()[:-18],
    "between its IDAT": png_header()
    + chunk(b"IDAT", STREAM[:5])
    + chunk(b"tEXt")
    + chunk(b"IDAT", STREAM[5:])
    + END,
    "too little": raw_png(rows=ROWS[1:]),
    "too little pixel": png_header() + END,
    "too much": raw_png(rows=ROWS + b"\0"),
    "damaged pixel": png_header() + chunk(b"IDAT", STREAM[:-1] + b"?") + END,
    "data that is cut off": png_header() + chunk(b"IDAT", STREAM[:-4]) + END,
    "unknown filter": raw_png(rows=ROWS[:7] + b"\5" + ROWS[8:]),
    "an unknown filter": raw_png(interlace=1, rows=b"\0abc\0abc\5abcdef"),
    "tRNS": raw_png(chunk(b"tRNS", bytes(6)), color=6, rows=bytes(18)),
    "a tRNS": raw_png(chunk(b"tRNS", bytes(2))),
    "bKGD": raw_png(chunk(b"bKGD", bytes(2))),
    "PLTE": raw_png(PALETTE, color=0, rows=bytes(6)),
    "unexpected PLTE": png_header() + chunk(b"IDAT", STREAM) + PALETTE + END,
    "no palette": raw_png(color=3, rows=bytes(6)),
    "iDOT": raw_png(chunk(b"iDOT", bytes(28))),
    "CgBI": raw_png()[:8] + chunk(b"CgBI", bytes(4)) + raw_png()[8:],
    "16 MiB": raw_png(chunk(b"zTXt", bytes(2**24 + 1))),
    "32769 x 1": raw_png(width=32769, height=1, color=0, rows=bytes(32770)),
    "8193 x 8192": raw_png(width=8193, height=8192),
    "0 x 2": raw_png(width=0),
    "does not allow": raw_png(depth=4),
    "a JPEG": png(format="JPEG"),
}


@pytest.mark.parametrize("name", GOOD_PNGS)
def test_a_png_that_the_engine_reads(name):
    assert check_png(GOOD_PNGS[name]) == (2, 2)


@pytest.mark.parametrize("fault", BAD_PNGS)
def test_a_png_that_the_engine_refuses(fault):
    assert fault in png_fault(BAD_PNGS[fault])


def test_every_image_sky_and_sound_of_the_corpus_loads(corpus):
    target, assets = get_target("rocco-next"), Assets(corpus / "game" / "assets")
    others = [each for each in target.scan(assets).assets if each.kind is not Kind.MESH]
    assert len(others) == 24
    for asset in others:
        verdict = target.judge(assets, asset)
        assert (verdict.reason, verdict.advice) == (None, ())
        if asset.kind is Kind.SOUND:
            assert verdict.duration == pytest.approx(assets.load_audio(asset.path).duration, rel=0.01)


def test_an_image_has_any_shape():
    verdict = judge(png(size=(3, 5)), path="images/a.png")
    assert (verdict.loads, verdict.size, verdict.memory) == (True, (3, 5), 60)
    assert (
        judge(png(format="JPEG"), path="images/a.png").reason
        == "assets/images/a.png is not a PNG it can read"
    )


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        (Kind.MESH, "file does not exist"),
        *((k, "assets/x: file does not exist") for k in (Kind.SOUND, Kind.IMAGE)),
    ],
)
def test_a_file_that_has_gone(kind, reason):
    assert get_target("rocco-next").judge(memory({}), Asset("x", kind, "x")).reason == reason


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"notes.txt": b"?"}, None),
        ({"nz.png": None}, "nz.png: file does not exist"),
        ({"py.png": png(format="JPEG")}, "py.png is not a PNG it can read"),
        ({"px.png": png(size=(4, 2))}, "px.png is 4 x 2, not square"),
        ({"nx.png": png(size=(8, 8)), "py.png": None}, "nx.png is 8 texels wide, but px.png is 4"),
    ],
)
def test_a_sky_is_checked_face_by_face(changes, reason):
    verdict = judge_sky({name: data for name, data in (FACES | changes).items() if data})
    assert verdict.reason == (reason and f"assets/sky/day/{reason}")
    assert verdict.side_files == tuple(f"sky/day/{name}" for name in FACES)
    assert (verdict.size, verdict.memory) == (((0, 0), 0) if reason else ((4, 4), 6 * 64))


def test_a_face_in_capitals_is_pointed_out():
    verdict = judge_sky({name.upper() if name == "px.png" else name: data for name, data in FACES.items()})
    assert not verdict.loads
    assert '"PX.PNG"' in advice_of(verdict)["face-case"]


def test_a_face_in_another_format_is_pointed_out_only_where_the_png_is_missing():
    others = {"px.jpg": png(format="JPEG")}
    assert judge_sky(FACES | others).advice == ()
    assert '"px.jpg"' in advice_of(judge_sky(others))["face-format"]


def sound(format, subtype, frames=4800, channels=1, rate=48000):
    output = io.BytesIO()
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, (frames, channels))
    soundfile.write(output, noise, rate, subtype, format=format)
    return output.getvalue()


@pytest.mark.parametrize(
    ("format", "subtype"),
    [
        *(
            ("WAV", each)
            for each in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW", "ALAW")
        ),
        ("WAV", "IMA_ADPCM"),
        ("WAV", "MS_ADPCM"),
        ("WAVEX", "PCM_24"),
        ("OGG", "VORBIS"),
    ],
)
def test_a_sound_loads_by_its_content(format, subtype):
    verdict = judge(sound(format, subtype, 24000, 2, 24000), path="sound/a.ogg")
    assert verdict.duration == pytest.approx(1, abs=0.03 if "ADPCM" in subtype else 0)
    assert verdict.memory == pytest.approx(48000 * 2 * 4, rel=0.03)


@pytest.mark.parametrize(
    ("format", "subtype", "named"),
    [("OGG", "OPUS", "Opus"), ("MP3", "MPEG_LAYER_III", "MP3"), ("FLAC", "PCM_16", "FLAC")],
)
def test_other_codecs_fail_and_are_named(format, subtype, named):
    verdict = judge(sound(format, subtype), path="sound/a.ogg")
    assert verdict.reason == "assets/sound/a.ogg is not a wav or ogg it can read"
    assert named in advice_of(verdict)["fault"]


def test_sounds_with_nothing_to_play():
    def reason(data):
        return judge(data, path="sound/a.wav").reason.removeprefix("assets/sound/a.wav ")

    assert reason(b"") == "is empty"
    assert reason(sound("WAV", "PCM_16", 0)) == "holds no audio"
    assert reason(sound("WAV", "PCM_16")[:30]) == "is not a wav or ogg it can read"
    assert reason(sound("OGG", "VORBIS")[:200]) == "is not a wav or ogg it can read"
    assert reason(sound("WAV", "GSM610")) in ("holds no audio", "is not a wav or ogg it can read")


@pytest.mark.parametrize(("format", "subtype"), [("WAV", "PCM_16"), ("OGG", "VORBIS")])
def test_a_sound_that_was_cut_off_lasts_as_long_as_what_is_left(format, subtype):
    whole = sound(format, subtype, 96000)
    assert 0.25 < judge(whole[: len(whole) // 2], path="sound/a.wav").duration < 1.01


@pytest.mark.parametrize("target", ["rocco-next", "web"])
@pytest.mark.parametrize("path", ["meshes/a.glb", "images/a.png", "sound/a.wav"])
@pytest.mark.parametrize(
    ("data", "code"), [(LFS, "lfs-pointer"), (b"\0\5\x16\7" + bytes(40), "macos-companion")]
)
def test_an_impostor_fails_and_is_named(target, path, data, code):
    verdict = judge(data, target, path)
    assert (verdict.loads, list(advice_of(verdict))) == (False, [code])


def test_a_shader_is_said_to_be_unchecked():
    assert list(advice_of(judge(b"?", path="shaders/a.shaderpack"))) == ["shader-unchecked"]
