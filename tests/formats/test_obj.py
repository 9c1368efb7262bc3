import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.pose import pose_at
from tests.support.meshes import areas, converted
from tests.support.validator import validator_errors

SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1\n"
TEXTURED = f"mtllib my kit.mtl\n{SQUARE}usemtl wood\nf 1/1/1 2/2/1 3/3/1 4/4/1\n"
PLAIN = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
LAST = "f -3 -2 -1\n"


def convert(text, library=None):
    return converted("kit/crate.obj", text, {"kit/a.mtl": library} if library else {})


@pytest.mark.parametrize(
    "face",
    [
        "1 2 3 4",
        "1/1 2/2 3/3 4/4",
        "1//1 2//1 3//1 4//1",
        "1/ 2// 3//1 4",
        "-4/-4/-1 -3/-3/-1 -2/-2/-1 \\\n -1/-1/-1 # x",
    ],
)
def test_every_form_of_face_gives_the_same_square(face):
    result = convert(f"{SQUARE}\t f\t{face}\nv 9 9 9\n".replace("\n", "\r\n"))
    part = result.part
    assert (len(part.positions), part.triangles, result.losses) == (4, 2, "")
    assert areas(part).sum(axis=0).tolist() == [0, 0, 1]
    assert part.normals.tolist() == [[0, 0, 1]] * 4


def test_v_runs_from_the_top():
    part = convert(TEXTURED).part
    assert np.array_equal(part.uvs[0], part.positions[:, :2] * (1, -1) + (0, 1))


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(
    ("outline", "area"),
    [
        ([(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)], 7),
        ([(0, 0), (4, 0), (1, 1), (0, 4)], 4),
    ],
)
def test_a_concave_polygon_is_not_filled_in(outline, area, side):
    face = "f " + " ".join(str(at + 1) for at in range(len(outline)))
    for start in range(len(outline)):
        part = convert(
            "".join(f"v {x} {y} 0\n" for x, y in np.roll(outline, start, axis=0)[::side]) + face
        ).part
        assert (areas(part)[:, 2] * side >= 0).all()
        assert areas(part)[:, 2].sum() == area * side


@pytest.mark.parametrize(("smoothing", "vertices"), [("", 6), ("s off", 6), ("s 1", 4)])
def test_smoothing_groups_decide_the_normals_that_the_file_lacks(smoothing, vertices):
    assert convert(f"{PLAIN}v 0 0 1\n{smoothing}\nf 1 2 3\nf 1 4 2").model.vertices == vertices


def test_a_smoothing_group_runs_across_groups():
    first, second = convert(f"{PLAIN}v 0 0 1\ns 1\ng a\nf 1 2 3\ng b\nf 1 4 2").parts
    assert first.normals[0].tolist() == second.normals[0].tolist() == pytest.approx([0, 0.5**0.5, 0.5**0.5])


@pytest.mark.parametrize(
    ("body", "nodes"),
    [
        ("g default|g door|F|g default|g frame|F|g door|F", {"door": [], "frame": []}),
        ("o Box|g Box|F|o Caf\xe9|F", {"Box": [], "Café": []}),
        ("o car|g body|F|g wheel|F|o sign|F", {"car": [1, 2], "body": [], "wheel": [], "sign": []}),
        ("F|g lid|F", {"crate": [], "lid": []}),
    ],
)
def test_objects_and_groups_are_nodes(body, nodes):
    result = convert((PLAIN + body.replace("|", "\n").replace("F", LAST)).encode("latin-1"))
    assert {node["name"]: node.get("children", []) for node in result.json["nodes"]} == nodes
    assert result.model.triangles == body.count("F")


@pytest.mark.parametrize("comment", ["# from C:\\kits\\\n", "  # a\\ \n", "v 5 5 5 # b\\\n"])
def test_a_comment_that_ends_in_a_backslash_leaves_the_next_line_alone(comment):
    assert convert(comment + PLAIN + LAST).part.positions.tolist() == [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


@pytest.mark.parametrize(
    "vertex",
    ["1,5 -0,25 0", "1.5, -0.25, 0", "+1.5 -.25 0. 1.0", "15E-1 -2.5e-001 0", "1.5D+00 -0.25 0", "1.5 -.25"],
)
def test_numbers_are_read_however_they_are_spelt(vertex):
    assert convert(f"{PLAIN}v {vertex}\n{LAST}").part.positions[2].tolist() == [1.5, -0.25, 0]


@pytest.mark.parametrize(
    "word", ["1.#QNAN", "-1.#IND00", "1,#INF", "nan", "-nan(ind)", "inf", "1e999", "3.1+e2"]
)
def test_what_is_no_number_costs_only_what_uses_it(word):
    result = convert(f"{PLAIN}v 0 {word} 0\nvn {word} {word} 0\nvt {word} 0\nf 1/1/1 2/1/1 3/1/1\nf 1 2 4\n")
    assert (result.part.triangles, result.part.normals.tolist()) == (1, [[0, 0, 1]] * 3)
    assert all(words in result.losses for words in ("position is not a number", "UVs"))


def test_a_model_at_map_coordinates_keeps_its_size_and_says_where_it_was():
    result = convert("v 5000000 0 0\nv 5000000.2 0 0\nv 5000000 0.2 0\n" + LAST)
    assert np.ptp(pose_at(result.model).vertices(), axis=0) == pytest.approx([0.2, 0.2, 0])
    assert "(5000000, 0, 0)" in result.losses


def test_one_far_object_keeps_its_size_and_its_place():
    result = convert(f"{PLAIN}{LAST}o far\nv 5000000 0 0\nv 5000000.2 0 0\nv 5000000 0.2 0\n{LAST}")
    assert np.ptp(result.parts[1].positions[:, 0]) == pytest.approx(0.2)
    assert (result.json["nodes"][1]["translation"], result.losses) == ([5000000, 0, 0], "")


@pytest.mark.parametrize(
    "vertices",
    [
        PLAIN.replace("\n", " 1 0.50196 0\n"),
        PLAIN.replace("\n", " 255 128 0 255\n"),
        PLAIN + "#MRGB ffff8000ffff8000\n#MRGB ffff8000\n",
        "#MRGB ffff8000ffff8000ffff8000\n" + PLAIN,
    ],
)
def test_vertex_colours_become_linear(vertices):
    result = convert(vertices + LAST)
    assert result.part.colors[2] == pytest.approx([1, 0.216, 0, 1], abs=1e-3)
    assert (result.part.material.base_color, result.losses) == ((1, 1, 1, 1), "")


@pytest.mark.parametrize("red", [PLAIN.replace("\n", " 1 0 0\n"), PLAIN + "#MRGB " + "ffff0000" * 3 + "\n"])
def test_only_the_objects_that_have_colours_get_them(red):
    text = f"mtllib a.mtl\nusemtl m\no a\n{PLAIN}{LAST}o b\n{red}{LAST}o c\n{PLAIN}{LAST}f 4 8 9\n"
    result = convert(text, "newmtl m\nKd 0 0 1")
    plain, painted, mixed = result.parts
    assert (plain.colors, plain.material.base_color) == (None, (0, 0, 1, 1))
    assert (painted.colors[0].tolist(), painted.material.base_color) == ([1, 0, 0, 1], (1, 1, 1, 1))
    assert np.unique(mixed.colors, axis=0).tolist() == [[0, 0, 1, 1], [1, 0, 0, 1]]
    assert validator_errors(result.glb) == [set()]


def test_vertices_alone_are_a_point_cloud():
    result = convert(PLAIN.replace("\n", " 1 0 0\n"))
    assert (result.json["meshes"][0]["primitives"][0]["mode"], result.part.colors[0, 1]) == (0, 0)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("l 1 2", "lines"),
        ("vp 0.5\nusemap wood", '"vp" and "usemap"'),
        ("f 1 2", "fewer than three"),
        ("f 1/7 2/7 3/7", '"vt"'),
        ("#MRGB " + "ffff0000" * 4, "#MRGB"),
        ("#MRGB ffff000000ff0000ffff0000", "mask"),
        ("mtllib my kit.mtl", '"my kit.mtl"'),
        ("usemtl oak\nf 1 2 3", '"oak"'),
    ],
)
def test_what_is_missing_or_dropped_is_named(line, named):
    assert named in convert(PLAIN + LAST + line).losses


@pytest.mark.parametrize(
    "text", ["# nothing", SQUARE + "f 1 2 5", SQUARE + "f 1 2 x", SQUARE + "l 1 2", "v a b c\nf 1 1 1"]
)
def test_a_file_with_nothing_to_draw_is_refused(text):
    with pytest.raises(AssetError) as raised:
        convert(text)
    assert raised.value.code == "bad-obj"


@pytest.mark.slow
@settings(max_examples=200)
@given(st.integers(0, len(TEXTURED)), st.text("0123456789-/., \nfvtnse#\\", max_size=5), st.integers(0, 4))
def test_a_damaged_file_gives_a_model_or_a_clear_error(at, junk, cut):
    try:
        assert convert(TEXTURED[:at] + junk + TEXTURED[at + cut :]).model.vertices
    except AssetError as error:
        assert error.code == "bad-obj"
