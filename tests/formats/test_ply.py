import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.material import AlphaMode, Slot
from asset_studio.formats.ply.elements import read_elements
from tests.support.meshes import areas, converted, named_files, row_png
from tests.support.scans import PLY_FORMS, ply
from tests.support.validator import validator_errors

XYZ, CORNERS = "float x, float y, float z", "list uchar int vertex_indices"
POINTS = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (2, 0, 0)]
QUAD = (CORNERS, [([0, 1, 2, 3],)])
every_form = pytest.mark.parametrize("form", PLY_FORMS)


def convert(form="ascii", files=(), **elements):
    return converted("scans/bust.ply", ply(form, **elements), files)


def with_values(declared, *values):
    return f"{XYZ}, {declared}", [(*point, *values) for point in POINTS]


@every_form
def test_polygons_of_any_size_keep_their_normals_uvs_and_colours(form):
    declared = "float nx, float ny, float nz, float s, float t, uchar red, uchar green, uchar blue"
    faces = (CORNERS, [([0, 1, 2, 3],), ([1, 4, 2],)])
    result = convert(form, vertex=with_values(declared, 0, 2, 0, 0.5, 0.25, 255, 128, 0), face=faces)
    part = result.part
    assert (len(part.positions), areas(part).sum(axis=0).tolist()) == (5, [0, 0, 1.5])
    assert (part.normals[0].tolist(), part.uvs[0][0].tolist()) == ([0, 1, 0], [0.5, 0.75])
    assert part.colors[0] == pytest.approx([1, 0.216, 0, 1], abs=1e-3)
    assert (result.model.nodes, result.losses, validator_errors(result.glb)) == (("bust",), "", [set()])


def test_equal_vertices_are_one_and_those_of_no_face_go():
    points = [(9, 9, 9), (0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 0)]
    vertex = (f"{XYZ}, float nx, float ny, float nz", [(*point, 0, 0, 1) for point in points])
    part = convert(vertex=vertex, face=(CORNERS, [([1, 2, 3],), ([4, 5, 3],)])).part
    assert part.positions.tolist() == [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]
    assert part.indices.tolist() == [0, 1, 2, 1, 3, 2]


_LISTS = st.lists(st.integers(0, 200), max_size=4)


@every_form
@given(st.lists(st.tuples(st.integers(0, 255), _LISTS, st.integers(-9, 9), _LISTS), min_size=1, max_size=5))
def test_rows_of_uneven_lists_come_back_as_written(form, rows):
    declared = "uchar a, list uchar int b, double c, list ushort float d"
    elements = read_elements(ply(form, first=(declared, rows), last=("int e", [(7,)])))
    a, b, c, d = zip(*rows, strict=True)
    found = {name: values.tolist() for name, values in elements["first"].values.items()}
    assert found == {
        "a": [*a],
        "b": [x for row in b for x in row],
        "c": [*c],
        "d": [x for row in d for x in row],
    }
    assert elements["first"].lengths["d"].tolist() == list(map(len, d))
    assert elements["last"].values["e"].tolist() == [7]


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_a_binary_body_may_start_with_a_newline(ending):
    data = ply("binary_little_endian", vertex=("uchar x, uchar y, uchar z", [(10, 13, 10)]))
    data = data[:-3].replace(b"\n", ending) + data[-3:]
    assert converted("a.ply", data).part.positions.tolist() == [[10, 13, 10]]


@pytest.mark.parametrize(
    ("kind", "full"), [("uchar", 255), ("ushort", 65535), ("int", 255), ("float", 1.0), ("float", 255.0)]
)
def test_colours_of_any_type_run_to_one(kind, full):
    vertex = with_values(f"{kind} red, {kind} green, {kind} blue, {kind} alpha", full, 0, full, 0)
    part = convert(vertex=vertex, face=QUAD).part
    assert (part.colors[0].tolist(), part.material.alpha_mode) == ([1, 0, 1, 1], AlphaMode.OPAQUE)


def test_faces_have_colours_of_their_own_and_four_zeros_are_none():
    declared = f"{CORNERS}, uchar red, uchar green, uchar blue, uchar alpha"
    part = convert(
        vertex=(XYZ, POINTS), face=(declared, [([0, 1, 2], 255, 0, 0, 51), ([0, 2, 3], 0, 0, 0, 0)])
    ).part
    np.testing.assert_allclose(
        part.colors[part.indices[::3]], [[1, 0, 0, 0.2], [0.8, 0.8, 0.8, 1]], atol=1e-6
    )
    assert part.material.alpha_mode is AlphaMode.BLEND


@every_form
def test_meshlabs_textures_and_corner_uvs_are_kept(form):
    rows = [([0, 1, 2], [0, 0, 1, 0, 1, 1], 0), ([0, 2, 3], [0.5, 0.5] * 3, 1)]
    elements = {
        "comment": "TextureFile my skin.png\ncomment TextureFile Hair.png\ncomment TextureFile spare.png",
        "vertex": (XYZ, POINTS),
        "face": (f"{CORNERS}, list uchar float texcoord, int texnumber", rows),
    }
    files = {"scans/my skin.png": row_png((255, 0, 0)), "scans/hair.png": row_png((0, 0, 255))}
    result = convert(form, files, **elements)
    texels = [part.material.map(Slot.BASE_COLOR).picture.image.pixels[0, 0, 0] for part in result.parts]
    assert (texels, result.parts[0].uvs[0].tolist()) == ([255, 0], [[0, 1], [1, 1], [1, 0]])
    assert ("spare.png" in result.losses, "scans/hair.png" in result.notes) == (True, True)
    assert named_files("scans/a.ply", ply(form, **elements), files) == {*files, "scans/spare.png"}


@every_form
def test_vertices_alone_are_a_point_cloud(form):
    vertex = with_values("uchar red, uchar green, uchar blue, float intensity", 255, 0, 0, 3)
    result = convert(form, vertex=vertex, face=(CORNERS, []), edge=("int vertex1, int vertex2", [(0, 1)]))
    assert result.json["meshes"][0]["primitives"][0]["mode"] == 0
    assert np.array_equal(result.part.positions, POINTS)
    assert result.part.colors[0].tolist() == [1, 0, 0, 1]
    assert all(words in result.losses for words in ("vertex intensity", "edge vertex1"))
    assert validator_errors(result.glb) == [set()]


def test_triangle_strips_face_one_way():
    part = convert(vertex=(XYZ, POINTS), tristrips=(CORNERS, [([0, 1, 3, 2, -1, 1, 4, 2],)])).part
    assert areas(part).tolist() == [[0, 0, 0.5]] * 3


def test_a_survey_keeps_its_millimetres():
    points = np.array(POINTS) / 1000 + (500_000, 5_000_000, 0)
    result = convert("binary_big_endian", vertex=(XYZ.replace("float", "double"), points), face=QUAD)
    assert np.ptp(result.part.positions, axis=0) == pytest.approx([0.001, 0.001, 0])
    assert "(500000, 5000000, 0)" in result.losses


GOOD = ply("binary_little_endian", vertex=(XYZ, POINTS), face=QUAD)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (GOOD[:-1], "bad-ply"),
        (GOOD[:50], "bad-ply"),
        (GOOD.replace(b"float z", b"quad z"), "bad-ply"),
        (GOOD.replace(b"vertex 5", b"vertex 29000000"), "bad-ply"),
        (GOOD.replace(b"vertex 5", b"vertex 9000000000"), "too-large"),
        (ply("ascii", vertex=(XYZ, POINTS[:3]), face=QUAD), "bad-ply"),
        (ply("ascii", vertex=(XYZ, [("a", 0, 0)])), "bad-ply"),
        (b"solid", "bad-ply"),
    ],
)
def test_a_broken_file_is_refused(data, code):
    with pytest.raises(AssetError) as raised:
        converted("a.ply", data)
    assert raised.value.code == code
