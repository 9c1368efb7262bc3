"""TGA, PSD, SVG, Radiance and OpenEXR, against values worked by hand."""

import base64
import struct

import Imath
import numpy as np
import OpenEXR
import PIL.Image
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.gltf import png
from tests.support.picture_files import (
    BLUE,
    CORNERS,
    GREEN,
    RED,
    WHITE,
    exr,
    psd,
    radiance,
    read,
    refusal,
    saved,
    svg,
    swapped_profile,
    tga,
)

BGRA = CORNERS[..., [2, 1, 0, 3]]
CLEAR = (0, 0, 0, 0)


def first(name, data):
    return tuple(read(name, data)[0][0, 0])


@pytest.mark.parametrize(
    ("flags", "rows", "columns"), [(0x20, 1, 1), (0, -1, 1), (0x30, 1, -1), (0x10, -1, -1)]
)
def test_a_tga_may_start_in_any_corner(flags, rows, columns):
    data = tga(2, 24, BGRA[::rows, ::columns, :3].tobytes(), flags=flags)
    assert np.array_equal(read("a.tga", data)[0], CORNERS)


@pytest.mark.parametrize(
    "data",
    [
        tga(2, 15, struct.pack("<4H", 0x7C00, 0x3E0, 0x1F, 0x7FFF)),
        tga(2, 16, struct.pack("<4H", 0xFC00, 0x83E0, 0x801F, 0xFFFF), flags=0x21),
        tga(2, 16, struct.pack("<4H", 0x7C00, 0x3E0, 0x1F, 0x7FFF), flags=0x21),
        tga(2, 16, struct.pack("<4H", 0xFC00, 0x3E0, 0x1F, 0xFFFF)),
        tga(2, 32, (BGRA * (1, 1, 1, 0)).astype(np.uint8).tobytes()),
        tga(2, 32, (BGRA * (1, 1, 1, 0) + (0, 0, 0, 9)).astype(np.uint8).tobytes(), flags=0x28, attributes=2),
        tga(1, 8, [5, 6, 7, 8], palette=BGRA[..., :3].tobytes(), map_depth=24, map_start=5),
        tga(1, 16, struct.pack("<4H", 0, 1, 2, 3), palette=BGRA.tobytes(), map_depth=32),
        tga(9, 8, [3, 0, 1, 2, 3], palette=struct.pack("<4H", 0x7C00, 0x3E0, 0x1F, 0x7FFF), map_depth=15),
    ],
    ids=range(9),
)
def test_tga_depths_palettes_and_spare_bits_give_the_same_opaque_picture(data):
    assert np.array_equal(read("a.tga", data)[0], CORNERS)


def test_a_tga_run_may_go_on_into_the_next_row():
    pixels = read("a.tga", tga(10, 24, [0x82, 0, 0, 255, 0, 255, 0, 0]))[0]
    assert list(map(tuple, pixels.reshape(4, 4))) == [RED, RED, RED, BLUE]


def test_real_tga_alpha_is_kept_declared_or_not():
    body = [0, 0, 51, 51, 0, 0, 255, 255]
    assert first("a.tga", tga(2, 32, body, (2, 1), 0x28)) == (51, 0, 0, 51)
    assert first("a.tga", tga(2, 32, body, (2, 1), 0x28, attributes=4)) == (255, 0, 0, 51)
    assert first("a.tga", tga(3, 16, [9, 51], (1, 1), 0x28)) == (9, 9, 9, 51)
    assert first("a.tga", tga(2, 16, struct.pack("<2H", 0x1F, 0x801F), (2, 1), 0x21)) == (0, 0, 255, 0)
    pixels, _, notes = read("a.tga", tga(2, 32, body, (2, 1)))
    assert pixels[0, 0, 3] == 51 and "taken for alpha" in notes


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.integers(1, 140),
    st.integers(1, 4),
    st.sampled_from(["L", "RGB", "RGBA", "P"]),
    st.booleans(),
    st.integers(0, 99),
)
def test_a_tga_that_pillow_wrote_reads_back(width, height, mode, runs, seed):
    noise = np.random.default_rng(seed).integers(0, 2, (height, width, 4), np.uint8) * 200
    picture = PIL.Image.fromarray(noise if mode == "RGBA" else noise[..., :3]).convert(mode)
    assert np.array_equal(read("a.tga", saved(picture, "TGA", rle=runs))[0], picture.convert("RGBA"))


def planes(*values, dtype=np.uint8):
    return np.array(values, dtype).reshape(-1, 1, 1)


@pytest.mark.parametrize("options", [{}, {"packed": True}, {"packed": True, "version": 2}])
def test_a_psd_gives_its_merged_picture_and_names_its_layers(options):
    pixels, losses, _ = read("a.psd", psd(np.moveaxis(CORNERS, 2, 0)[:3], layers=3, **options))
    assert np.array_equal(pixels, CORNERS)
    assert losses == "Loses the separate layers."


@pytest.mark.parametrize(
    ("data", "expected", "loss"),
    [
        (psd(planes(255, 204, 204, 51), layers=-1), (255, 0, 0, 51), ""),  # stored over white
        (psd(planes(255, 0, 0, 51), layers=1), RED, "extra channels"),  # a saved selection
        (psd(planes(255, 0, 0, 51), layers=-1), (255, 0, 0, 51), ""),  # as ImageMagick stores it
        (psd(planes(255, 0, 0, 51)), (255, 0, 0, 51), ""),
        (psd(planes(204, 51, 9), mode=1, layers=-1), (0, 0, 0, 51), "extra channels"),
        (
            psd(planes(65535, 32896, 0, dtype=np.uint16), layers=2),
            (255, 128, 0, 255),
            "layers. Loses the prec",
        ),
        (psd(planes(0.5, 0.25, 0, dtype=np.float32)), (188, 137, 0, 255), "beyond 8 bits"),
        (psd(planes(255, 0, 0, 255), mode=4), RED, "CMYK"),
        (psd(planes(1), 2, 0, {1047: b"\0\1"}, bytes([0, 7] * 384)), (7, 7, 7, 0), ""),
        (psd(planes(255, 0, 0), resources={1039: swapped_profile()}), BLUE, "colour profile"),
    ],
    ids=range(10),
)
def test_psd_alpha_depths_and_colour_modes(data, expected, loss):
    pixels, losses, _ = read("a.psd", data)
    assert tuple(pixels[0, 0]) == expected
    assert loss in losses and bool(loss) == bool(losses)


def test_a_psd_with_no_merged_picture_or_in_lab_is_not_called_damaged():
    blank = refusal("a.psd", psd(planes(255, 255, 255), layers=2, resources={1057: b"\0\0\0\1\0"}))
    assert (blank.code, "Maximize Compatibility" in blank.remedy) == ("unread-picture", True)
    assert refusal("a.psd", psd(planes(1, 2, 3), mode=9)).code == "unread-picture"


@pytest.mark.parametrize(
    ("attributes", "shape"),
    [
        ('width="1in" height="36pt"', (48, 96)),
        ('viewBox="0 0 30 10"', (10, 30)),
        ('viewBox="0,0,30,10" width="100%" height="100%"', (10, 30)),
        ('viewBox="0 0 30 10" height="20"', (20, 60)),
    ],
)
def test_an_svg_is_drawn_at_its_stated_size(attributes, shape):
    pixels = read("a.svg", svg(attributes=attributes))[0]
    assert pixels.shape[:2] == shape and (pixels == RED).all()


def test_an_svg_keeps_its_alpha_its_entities_and_its_own_links():
    embedded = base64.b64encode(png(BLUE)).decode()
    body = (
        '<defs><rect id="r" width="2" height="3" fill="&c;" opacity="0.2"/></defs><use xlink:href="#r"/>'
        f'<image x="3" width="3" height="3" href="data:image/png;base64,{embedded}"/><script/>'
    )
    pixels, losses, _ = read("a.svg", b'<!DOCTYPE svg [<!ENTITY c "lime">]>' + svg(body))
    assert [tuple(pixels[1, x]) for x in (0, 2, 4)] == [(*GREEN[:3], 51), CLEAR, BLUE]
    assert losses == "Loses the scalable outlines. Loses the scripts."


def test_an_svg_makes_no_other_file_be_read(tmp_path, monkeypatch):
    (file := tmp_path / "private.png").write_bytes(png(RED))
    monkeypatch.chdir(tmp_path)
    image = '<image width="6" height="3" {}="{}"/>'
    inner = base64.b64encode(svg(image.format("href", file))).decode()
    for body in (
        image.format("href", file),
        image.format("xlink:href", file.name),
        image.format("href", f"data:image/svg+xml;base64,{inner}"),
        f'<filter id="f"><feImage href="{file}"/></filter><rect width="6" height="3" filter="url(#f)"/>',
    ):
        pixels, losses, _ = read("a.svg", svg(body))
        assert not pixels[..., 0].any()
        assert "from other files" in losses
    entity = f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{file.as_uri()}">]>'.encode()
    assert refusal("a.svg", entity + svg("<text>&e;</text>")).code == "bad-image"


def test_an_svg_that_is_too_deep_gets_a_message():
    assert refusal("a.svg", svg("<g>" * 5000 + "</g>" * 5000)).code == "unread-picture"


GREYS = np.array(
    [[(level, level, level, 128) for level in row] for row in ((0, 32, 64), (96, 128, 16))], np.uint8
)
SRGB_GREYS = [[6, 100, 137], [165, 188, 72]]


@pytest.mark.parametrize("y", "-+")
@pytest.mark.parametrize("x", "+-")
@pytest.mark.parametrize("by_columns", [False, True])
def test_all_eight_radiance_resolution_lines(y, x, by_columns):
    stored = GREYS[:: 1 if y == "-" else -1, :: 1 if x == "+" else -1]
    line, body = (f"{x}X 3 {y}Y 2", stored.swapaxes(0, 1)) if by_columns else (f"{y}Y 2 {x}X 3", stored)
    assert read("a.hdr", radiance(line.encode(), body.tobytes()))[0][..., 0].tolist() == SRGB_GREYS


def test_old_radiance_runs_repeat_the_last_pixel_and_a_second_mark_counts_256():
    half, quarter = [128, 128, 128, 128], [64, 64, 64, 128]
    body = [*half, 1, 1, 1, 2, 1, 1, 1, 1, *quarter, 1, 1, 1, 4, 1, 1, 1, 1]
    pixels = read("a.hdr", radiance(b"-Y 2 +X 260", body))[0][..., 0]
    assert pixels.tolist() == [[188] * 259 + [137], [137] * 260]
    assert "damaged" in refusal("a.hdr", radiance(b"-Y 1 +X 4", [*half, 1, 1, 1, 9])).cause


def test_radiance_exposure_is_named_and_xyz_becomes_srgb():
    pixels, _, notes = read("a.hdr", radiance(b"-Y 2 +X 3", GREYS.tobytes(), b"EXPOSURE=2\nEXPOSURE= 4e0\n"))
    assert pixels[..., 0].tolist() == SRGB_GREYS and "EXPOSURE of 8" in notes
    # White is equal X, Y and Z. Half of sRGB's red is then (0.219, 0.111, 0.009).
    data = radiance(b"-Y 1 +X 2", [128, 128, 128, 128, 224, 113, 9, 126], b"FORMAT=32-bit_rle_xyze\n")
    grey, red = read("a.hdr", data)[0][0].astype(int)
    assert tuple(grey) == (188, 188, 188, 255)
    assert abs(red[0] - 188) <= 2 and red[1:3].max() < 8


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
@pytest.mark.parametrize(
    ("channels", "expected", "said"),
    [
        ({"R": 0.5, "G": 0.25, "B": -1}, (188, 137, 0, 255), ""),
        ({"R": 0.125, "G": 0, "B": 0, "A": 0.25}, (188, 0, 0, 64), ""),
        ({"Y": 0.25}, (137, 137, 137, 255), ""),
        ({"Z": 0.25}, (137, 137, 137, 255), ""),
        ({"Y": 0.25, "RY": 0, "BY": 0}, (137, 137, 137, 255), ""),
        ({"R": np.inf, "G": np.nan, "B": 1, "Z": 9}, (255, 0, 231, 255), '"Z"'),
        (
            {
                f"View.{layer}.{name}": value
                for layer, value in (("AO", 1), ("Combined", 0.5))
                for name in "RGB"
            },
            (188, 188, 188, 255),
            '"View.AO". The layer "View.Combined"',
        ),
    ],
)
def test_exr_channels(channels, expected, said, dtype):
    pixels, losses, notes = read("a.exr", exr(channels, dtype=dtype))
    assert (pixels.shape, tuple(pixels[1, 3])) == ((2, 4, 4), expected)
    assert said in f"{losses} {notes}"


@pytest.mark.parametrize(("light", "stops", "is_lost"), [(0.5, 0, False), (4, 0, True), (4, -3, False)])
def test_bright_light_is_named_as_lost_only_if_there_was_some(light, stops, is_lost):
    _, losses, _ = read("a.exr", exr(dict.fromkeys("RGB", light)), stops)
    assert ("brighter than white" in losses, "beyond 8 bits" in losses) == (is_lost, not is_lost)


def test_an_exr_is_developed_and_exposed_as_the_same_light_in_an_hdr():
    rgbe = np.array([[(200, 100, 50, exponent) for exponent in range(120, 140)]], np.uint8)
    light = (rgbe[..., :3] + 0.5) * 2.0 ** (rgbe[..., 3:] - 136.0)
    as_exr = exr(dict(zip("RGB", np.moveaxis(light, 2, 0), strict=True)), (20, 1))
    for stops in (0, -3):
        ours, theirs = (
            read("a.exr", as_exr, stops)[0],
            read("a.hdr", radiance(b"-Y 1 +X 20", rgbe.tobytes()), stops)[0],
        )
        assert np.abs(ours.astype(int) - theirs).max() <= 1


def test_an_exr_shows_its_display_window():
    def window(*corners):
        return tuple(np.array(corners, np.int32).reshape(2, 2))

    data = exr({"Y": 1e4}, dataWindow=window(-2, 1, 1, 2), displayWindow=window(0, 0, 2, 2))
    pixels, losses, _ = read("a.exr", data)
    assert np.array_equal(pixels, [[CLEAR] * 3, [WHITE, WHITE, CLEAR], [WHITE, WHITE, CLEAR]])
    assert "outside the display window" in losses


def test_exr_chroma_at_half_resolution_is_spread_over_its_pixels(tmp_path):
    header = OpenEXR.Header(4, 2)
    kind = Imath.PixelType(Imath.PixelType.HALF)
    header["channels"] = {
        "Y": Imath.Channel(kind),
        "RY": Imath.Channel(kind, 2, 2),
        "BY": Imath.Channel(kind, 2, 2),
    }
    file = OpenEXR.OutputFile(str(tmp_path / "a.exr"), header)
    planes = {"Y": [0.25] * 8, "RY": [0, 1], "BY": [0, -1]}
    file.writePixels({name: np.array(values, np.float16).tobytes() for name, values in planes.items()})
    file.close()
    pixels = read("a.exr", (tmp_path / "a.exr").read_bytes())[0]
    assert pixels[1, :, [0, 2]].tolist() == [[137, 137, 188, 188], [137, 137, 0, 0]]


def test_exr_chromaticities_are_honoured():
    swapped = (0.15, 0.06, 0.3, 0.6, 0.64, 0.33, 0.3127, 0.329)
    assert first("a.exr", exr({"R": 0.5, "G": 0, "B": 0}, chromaticities=swapped)) == (0, 0, 188, 255)


def test_a_cut_off_exr_writes_nothing_to_standard_output(capfd):
    data = exr({"Y": np.random.default_rng(0).random((40, 60))}, (60, 40))
    assert "cut off" in refusal("a.exr", data[:-900]).cause
    assert capfd.readouterr().out == ""
