import io
import struct
import zlib

import numpy as np
import PIL.Image
import pytest

from asset_studio.core.images import decode_image
from asset_studio.core.sky import FACES
from asset_studio.repair.pictures.png import SIGNATURE, chunk
from asset_studio.targets.verdict import Asset, Kind
from tests.support.gltf import png, textured_tri
from tests.support.pictures import HALVED_CHECKER, add_layers, checker, checkered_tri
from tests.support.repairs import Repaired

IMAGE = Asset("image/i", Kind.IMAGE, "images/i.png")
SKY = Asset("sky/s", Kind.SKY, "sky/s")
PIXELS = np.random.default_rng(2).integers(0, 256, (3, 2, 4), np.uint8) | np.uint8([0, 0, 0, 255])
HEADER = chunk(b"IHDR", struct.pack(">IIBBBBB", 2, 3, 8, 6, 0, 0, 0))
CREDIT = chunk(b"tEXt", b"Copyright\0CC0")
END = chunk(b"IEND", b"")


def rows(pixels):
    return b"".join(b"\0" + row.tobytes() for row in pixels)


STREAM = zlib.compress(rows(PIXELS))
DATA = chunk(b"IDAT", STREAM)
REFUSED = {
    "bad checksum on a text": [HEADER, CREDIT[:-1] + b"?", DATA, END],
    "bad checksum on the pixels": [HEADER, CREDIT, DATA[:-1] + b"?", END],
    "no end": [HEADER, CREDIT, DATA],
    "split pixels": [HEADER, chunk(b"IDAT", STREAM[:9]), CREDIT, chunk(b"IDAT", STREAM[9:]), END],
    "tRNS beside alpha": [HEADER, CREDIT, chunk(b"tRNS", bytes(6)), DATA, END],
    "bad bKGD": [HEADER, CREDIT, chunk(b"bKGD", b"\0"), DATA, END],
    "iDOT": [HEADER, CREDIT, chunk(b"iDOT", bytes(28)), DATA, END],
    "bad zlib checksum": [HEADER, CREDIT, chunk(b"IDAT", STREAM[:-1] + b"?"), END],
    "too much data": [HEADER, CREDIT, chunk(b"IDAT", zlib.compress(rows(PIXELS) + bytes(9))), END],
    "CgBI": [
        chunk(b"CgBI", bytes(4)),
        HEADER,
        CREDIT,
        chunk(b"IDAT", zlib.compress(rows(PIXELS[..., [2, 1, 0, 3]]))[2:-4]),
        END,
    ],
}


def sky(**faces):
    return {f"sky/s/{face}.png": png(size=(8, 8)) for face in FACES} | {
        f"sky/s/{k}.png": v for k, v in faces.items()
    }


@pytest.mark.parametrize("fault", REFUSED)
def test_a_refused_png_is_resaved_with_its_pixels_and_its_credit(fault):
    fixed = Repaired(SIGNATURE + b"".join(REFUSED[fault]), asset=IMAGE)
    assert (fixed.outcome.before.loads, fixed.outcome.after.loads) == (False, True)
    assert np.array_equal(decode_image(fixed.data).pixels, PIXELS)
    assert CREDIT in fixed.data


def test_a_refused_texture_is_resaved():
    fixed = Repaired(textured_tri(SIGNATURE + b"".join(REFUSED["no end"])))
    assert np.array_equal(fixed.engine.pictures[0].image.pixels, PIXELS)


def test_a_palette_keeps_its_alpha():
    output = io.BytesIO()
    picture = PIL.Image.frombytes("P", (2, 1), b"\0\1")
    picture.putpalette([255, 0, 0, 0, 255, 0])
    picture.save(output, "PNG", transparency=b"\0\x80")
    fixed = Repaired(output.getvalue()[:-12], asset=IMAGE)
    assert fixed.outcome.applied == ("resave-png",)
    assert decode_image(fixed.data).pixels.tolist() == [[[255, 0, 0, 0], [0, 255, 0, 128]]]


def test_a_png_with_pixels_missing_is_not_passed_off_as_whole():
    fixed = Repaired(
        png(np.random.default_rng(3).integers(0, 256, (64, 64, 3), np.uint8))[:5000], asset=IMAGE
    )
    assert (fixed.outcome.files, fixed.outcome.after.loads) == ({}, False)
    assert "cut off" in fixed.why_not


def test_a_jpeg_named_png_is_converted_and_keeps_its_copyright():
    exif, output = PIL.Image.Exif(), io.BytesIO()
    exif[0x8298] = "CC BY 4.0"
    PIL.Image.new("RGB", (4, 4)).save(output, "JPEG", exif=exif)
    fixed = Repaired(output.getvalue(), asset=IMAGE)
    assert fixed.outcome.after.loads
    assert PIL.Image.open(io.BytesIO(fixed.data)).info["Copyright"] == "CC BY 4.0"


def test_only_the_odd_faces_are_resized_and_only_when_allowed():
    faces = sky(px=png(size=(16, 16)), ny=png(size=(8, 6)))
    assert Repaired(None, asset=SKY, beside=faces).outcome.skipped == ("square-faces",)
    outcome = Repaired(None, asset=SKY, beside=faces, lossy=True).outcome
    assert (outcome.after.size, sorted(outcome.files)) == ((8, 8), ["sky/s/ny.png", "sky/s/px.png"])


def test_faces_in_another_format_or_case_get_the_engines_names():
    faces = sky()
    faces["sky/s/PX.PNG"] = faces.pop("sky/s/px.png")
    del faces["sky/s/nz.png"]
    fixed = Repaired(None, asset=SKY, beside=faces | {"sky/s/nz.jpg": png(size=(8, 8), format="JPEG")})
    assert fixed.outcome.after.loads
    assert list(fixed.new.source.walk()).count("sky/s/nz.jpg") == 0


def test_a_missing_face_cannot_be_repaired_and_is_named():
    faces = sky()
    del faces["sky/s/ny.png"]
    fixed = Repaired(None, asset=SKY, beside=faces, lossy=True)
    assert fixed.outcome.files == {}
    assert "ny.png" in fixed.why_not


def test_a_skys_faces_are_capped_together():
    assert Repaired(None, asset=SKY, beside=sky(), asked={"cap-textures": "4"}).outcome.after.size == (4, 4)


@pytest.mark.slow
@pytest.mark.parametrize(("use", "grey"), HALVED_CHECKER.items())
def test_a_map_is_capped_as_its_material_reads_it(use, grey):
    repaired = Repaired(checkered_tri(use), asked={"cap-textures": "4"}, only=frozenset(["cap-textures"]))
    (picture,) = repaired.after.pictures
    assert picture.image.width == 4 and (picture.image.pixels == (grey, grey, grey, 128)).all()


@pytest.mark.parametrize(("key", "grey"), [("sheenColorTexture", 188), ("sheenRoughnessTexture", 128)])
def test_the_map_of_a_layer_is_capped_too(key, grey):
    gltf = textured_tri()
    add_layers(gltf, sheen={key: {"index": gltf.texture(png(checker(8)))}})
    _, picture = Repaired(gltf, "web", asked={"cap-textures": "4"}).after.pictures
    assert picture.image.width == 4 and (picture.image.pixels == (grey, grey, grey, 255)).all()
