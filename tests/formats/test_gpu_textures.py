"""KTX2, Basis and DDS: the texels, and what becomes of mipmaps, layers and faces."""

import struct
import sys

import numpy as np
import pytest

from tests.support.picture_files import (
    BLUE,
    CORNERS,
    GREEN,
    RED,
    WHITE,
    basis,
    bc1_block,
    dds,
    ktx2,
    read,
    refusal,
    uastc_block,
)

SIX = [(40 * face, 255 - 40 * face, 7, 255) for face in range(6)]


def cross_cells(pixels):
    cells = ((1, 2), (1, 0), (0, 1), (2, 1), (1, 1), (1, 3))
    return [tuple(pixels[row * 4, column * 4]) for row, column in cells]


@pytest.mark.parametrize("scheme", [0, 2])
def test_uastc_blocks_lie_row_by_row_with_their_alpha(scheme):
    colors = (RED, GREEN, BLUE, (10, 20, 30, 40))
    pixels, losses, _ = read("a.ktx2", ktx2([b"".join(map(uastc_block, colors))], (8, 8), scheme=scheme))
    assert list(map(tuple, pixels[::4, ::4].reshape(4, 4))) == list(colors)
    assert not losses


@pytest.mark.parametrize(("flipped", "top"), [(False, RED), (True, BLUE)])
def test_a_basis_file_is_righted(flipped, top):
    pixels, _, _ = read("a.basis", basis(uastc_block(RED) + uastc_block(BLUE), (4, 8), flipped))
    assert (pixels.shape, tuple(pixels[0, 0])) == ((8, 4, 4), top)


@pytest.mark.parametrize(
    ("vk_format", "dxgi", "texel", "expected"),
    [
        (43, 29, bytes([1, 2, 3, 4]), (1, 2, 3, 4)),
        (44, 87, bytes([1, 2, 3, 4]), (3, 2, 1, 4)),
        (9, 61, bytes([9]), (9, 9, 9, 255)),
        (16, 49, bytes([9, 8]), (9, 8, 0, 255)),
        (17, 51, bytes([0, 127]), (128, 255, 0, 255)),
        (4, 85, struct.pack("<H", 0b11111_100000_00001), (255, 130, 8, 255)),
        (8, 86, struct.pack("<H", 0b0_00000_11111_00000), (0, 255, 0, 0)),
        (64, 24, struct.pack("<I", 1023 | 512 << 10 | 1 << 30), (255, 128, 0, 85)),
        (91, 11, struct.pack("<4H", 65535, 32896, 257, 0), (255, 128, 1, 0)),
        # Linear 0.5 and 0.25 are sRGB 188 and 137.
        (97, 10, struct.pack("<4e", 0.5, 0.25, 0, 0.2), (188, 137, 0, 51)),
        (109, 2, struct.pack("<4f", 0.5, float("nan"), float("inf"), 1), (188, 0, 255, 255)),
        (122, 26, struct.pack("<I", 14 << 6 | 13 << 17 | 14 << 27), (188, 137, 188, 255)),
        (123, 67, struct.pack("<I", 256 | 128 << 9 | 15 << 27), (188, 137, 0, 255)),
        (133, 71, bc1_block(0xF800), RED),
        (138, 78, bytes([77, 0, *[0] * 6]) + bc1_block(0x1F), (0, 0, 255, 77)),
        (139, 80, bytes([99, 0, *[0] * 6]), (99, 99, 99, 255)),
        (141, 83, bytes([99, 0, *[0] * 6, 33, 0, *[0] * 6]), (99, 33, 0, 255)),
        # Mode 6, with both ends of red and of alpha at the top.
        (145, 98, (64 | 16383 << 7 | 16383 << 49).to_bytes(16, "little"), (254, 0, 0, 254)),
    ],
)
def test_each_kind_of_texel_in_both_containers(vk_format, dxgi, texel, expected):
    for name, data in (
        ("a.ktx2", ktx2([texel], (1, 1), vk_format)),
        ("a.dds", dds(texel, (1, 1), dxgi=dxgi)),
    ):
        assert tuple(read(name, data)[0][0, 0]) == expected


def test_older_dds_headers_name_their_texels_by_masks_or_letters():
    masks = (0xFF0000, 0xFF00, 0xFF, 0)
    assert tuple(read("a.dds", dds([1, 2, 3], (1, 1), masks=masks, bits=24))[0][0, 0]) == (3, 2, 1, 255)
    premultiplied = bytes([128, 0, *[0] * 6]) + bc1_block(8 << 11)
    assert tuple(read("a.dds", dds(premultiplied, code=b"DXT4"))[0][0, 0]) == (131, 0, 0, 128)


@pytest.mark.parametrize("scheme", [0, 2, 3])
def test_the_first_layer_of_the_largest_mipmap_is_taken_and_the_rest_is_named(scheme):
    levels = [CORNERS.tobytes() + bytes(32), bytes(12)]
    pixels, losses, _ = read("a.ktx2", ktx2(levels, (2, 2), 37, layers=3, scheme=scheme))
    assert np.array_equal(pixels, CORNERS)
    assert losses == "Loses the stored mipmaps. Loses all but the first of the 3 layers."


def test_orientation_swizzle_and_premultiplied_alpha_are_honoured():
    def pixels(texels=CORNERS, **options):
        return read("a.ktx2", ktx2([texels.tobytes()], texels.shape[:2], 37, **options))[0]

    assert np.array_equal(pixels(keys={"KTXorientation": "ru"}), CORNERS[::-1])
    assert tuple(pixels(keys={"KTXswizzle": "rrr1"})[0, 0]) == WHITE
    assert tuple(pixels(np.array([[[51, 0, 17, 51]]], np.uint8), flags=1)[0, 0]) == (255, 0, 85, 51)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.ktx2", ktx2([b"".join(map(uastc_block, SIX))], faces=6)),
        ("a.ktx2", ktx2([b"".join(bytes(each) * 16 for each in SIX)], vk_format=37, faces=6, scheme=2)),
        ("a.dds", dds(b"".join(bytes(each) * 16 + bytes(20) for each in SIX), dxgi=28, cube=True, levels=3)),
        (
            "a.dds",
            dds(b"".join(bytes(each) * 16 for each in SIX), cube=True, masks=(255, 255 << 8, 255 << 16, 0)),
        ),
    ],
    ids=["uastc", "plain", "dx10-with-mipmaps", "dx9"],
)
def test_a_cubemap_keeps_all_six_faces(name, data):
    pixels, _, notes = read(name, data)
    assert (pixels.shape, cross_cells(pixels)) == ((12, 16, 4), SIX)
    assert "cubemap" in notes


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.ktx2", ktx2([bytes(16)], vk_format=157), "ASTC"),
        ("a.ktx2", ktx2([bytes(8)], vk_format=147), "ETC2"),
        ("a.ktx2", ktx2([bytes(64)], vk_format=126), "format 126"),
        ("a.ktx2", b"\xabKTX 11\xbb\r\n\x1a\n" + bytes(80), "version 1"),
        ("a.dds", dds(bytes(32), code=b"UYVY"), "UYVY"),
        ("a.dds", dds(bytes(32), dxgi=103), "DXGI format 103"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_sound_file_that_is_not_read_says_what_it_holds(name, data, words):
    error = refusal(name, data)
    assert error.code == "unread-picture"
    assert words in error.cause and "damaged" not in str(error)


def test_a_system_without_the_basis_decoder_is_told_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "opengl_basisu", None)
    assert "this system has no decoder" in refusal("a.ktx2", ktx2([uastc_block(RED)])).cause
    assert np.array_equal(read("a.ktx2", ktx2([CORNERS.tobytes()], (2, 2), 37))[0], CORNERS)


def test_a_file_that_ends_early_is_called_cut_off():
    assert "cut off" in refusal("a.ktx2", ktx2([uastc_block(RED)])[:-1]).cause
    assert "cut off" in refusal("a.dds", dds(bc1_block(0) * 5, cube=True)).cause
