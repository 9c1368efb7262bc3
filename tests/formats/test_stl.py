import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.core.errors import AssetError
from tests.support.meshes import converted
from tests.support.scans import binary_stl, text_stl
from tests.support.validator import validator_errors

CORNER = [[(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 0, 0), (0, 0, 1), (1, 0, 0)]]
TEXT, BINARY = text_stl(CORNER), binary_stl(CORNER)


def triangles(part):
    return part.positions[part.indices].reshape(-1, 3, 3)


@pytest.mark.parametrize(
    "data",
    [
        TEXT,
        TEXT.upper().replace(b"\n", b"\r\n  "),
        TEXT.replace(b"\n", b" "),
        TEXT.replace(b" 1", b" 1,0E+00"),
        TEXT.decode().encode("utf-16"),
        b"\xef\xbb\xbf" + TEXT,
        BINARY,
        binary_stl(CORNER, b"solid part\nfacet normal"),
        binary_stl(CORNER, b"solid part") + b"\r\n",
        binary_stl(CORNER, words=[0x2020, 0x2020]),
        BINARY[:80] + bytes(4) + BINARY[84:],
    ],
)
def test_every_form_gives_the_same_flat_triangles(data):
    result = converted("bracket.stl", data)
    assert np.array_equal(triangles(result.part), CORNER)
    assert result.part.normals[result.part.indices[::3]].tolist() == [[0, 0, 1], [0, 1, 0]]
    assert (result.model.nodes, result.part.colors, result.losses) == (("bracket",), None, "")


@pytest.mark.slow
@given(st.lists(st.tuples(*[st.tuples(*[st.floats(-1000, 1000, width=32)] * 3)] * 3), min_size=1, max_size=5))
def test_any_triangles_come_back_as_written(stated):
    for write in (text_stl, binary_stl):
        assert np.array_equal(triangles(converted("a.stl", write(stated)).part), stated)


def test_each_solid_is_a_node():
    data = text_stl(CORNER[:1], "Lid") + text_stl([], "Empty") + text_stl(CORNER, "Box Body")
    result = converted("a.stl", data)
    assert (result.model.nodes, [part.triangles for part in result.parts]) == (("Lid", "Box Body"), [1, 2])


@pytest.mark.parametrize(
    ("header", "words", "colors"),
    [
        (b"", [0x8000 | 31, 0], [[0, 0, 1], [0.8] * 3]),
        (b"COLOR=\0\xff\0\xff", [31, 0x8000], [[1, 0, 0], [0, 1, 0]]),
        (b"COLOR=\0\xff\0\xff", [0, 0], [[0, 1, 0], [0, 1, 0]]),
    ],
)
def test_both_conventions_of_colour_are_kept(header, words, colors):
    result = converted("a.stl", binary_stl(CORNER, header, words))
    part = result.part
    np.testing.assert_allclose(part.colors[part.indices[::3], :3], colors, atol=1e-6)
    assert (part.material.base_color, validator_errors(result.glb)) == ((1, 1, 1, 1), [set()])


@pytest.mark.parametrize(
    ("data", "word"),
    [
        (binary_stl(CORNER, words=[1, 2]), "attribute"),
        (binary_stl([CORNER[0], [(np.nan, 0, 0)] * 3]), "not a number"),
        (BINARY + BINARY[84:], "stated number"),
        (TEXT[: TEXT.index(b"endfacet")], "endsolid"),
        (binary_stl(np.add(CORNER, 4e6)), "origin"),
    ],
)
def test_what_is_dropped_is_named(data, word):
    assert word in converted("a.stl", data).losses


@pytest.mark.parametrize(
    "data",
    [BINARY[:-1], BINARY[:82], BINARY[:80] + b"\xff" * 4 + bytes(50), binary_stl([]), TEXT[:70], b"hello"],
)
def test_a_broken_file_is_refused(data):
    with pytest.raises(AssetError) as raised:
        converted("a.stl", data)
    assert (raised.value.code, raised.value.path) == ("bad-stl", "a.stl")
