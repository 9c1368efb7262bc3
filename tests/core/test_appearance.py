"""The measure of a look, against shares worked by hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.core.appearance import Appearance, raster, seen_sides, sight, soup
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.material import CLAMP, MIRROR, NEAREST, REPEAT
from tests.support.extensions import hide, instance
from tests.support.gltf import Gltf, box, tri
from tests.support.pictures import add_layers, add_square, add_texture, square

pytestmark = pytest.mark.slow

RED, BLUE, BLACK = (1, 0, 0, 1), (0, 0, 1, 1), (0, 0, 0, 1)
R, B, CLEAR = (255, 0, 0, 255), (0, 0, 255, 255), (255, 0, 0, 0)


def model(gltf):
    return decode_model(gltf.glb())


def difference(one, other):
    return Appearance(model(one)).difference(model(other))


def about(share, within=0.01):
    return pytest.approx(share, abs=within)


def textured(rows, use=None, sampler=None, **keys):
    gltf = Gltf()
    texture = add_texture(gltf, rows, **{"magFilter": NEAREST} | (sampler or {})) | (use or {})
    add_square(gltf, pbr={"baseColorTexture": texture}, **keys)
    return gltf


def squares(*each):
    """Each is a colour and the keys of its node, and may end with its material's."""
    gltf = Gltf()
    for color, node, *material in each:
        add_square(gltf, color, node=node, **(material[0] if material else {}))
    return gltf


def grid(cells, color):
    """The square of `square`, cut fine."""
    steps = np.linspace(-1, 1, cells + 1, dtype=np.float32)
    points = np.stack([*np.meshgrid(steps, steps), np.zeros((cells + 1,) * 2, np.float32)], -1).reshape(-1, 3)
    first = (np.arange(cells)[:, None] * (cells + 1) + np.arange(cells)).reshape(-1, 1)
    gltf = tri(
        points,
        indices=first + np.array([0, 1, cells + 2, 0, cells + 2, cells + 1]),
        normals=False,
        material=0,
    )
    gltf.add("materials", pbrMetallicRoughness={"baseColorFactor": list(color)})
    return gltf


@pytest.mark.parametrize(
    ("rows", "share"), [([[R]], 0), ([[R, B]], 1 / 2), ([[R, R], [R, B]], 1 / 4), ([[B]], 1)]
)
def test_the_share_is_the_area_in_the_wrong_colour(rows, share):
    assert difference(square(RED), textured(rows)) == about(share)


@pytest.mark.parametrize(("level", "share"), [(148, 0), (160, 1)])
def test_a_tenth_of_the_range_is_let_pass(level, share):
    assert difference(textured([[(128, 0, 0)]]), textured([[(level, 0, 0)]])) == share


def test_each_face_of_a_cube_is_a_sixth_even_the_bottom():
    for face in range(6):
        painted, colors = box(), np.ones((24, 3), np.float32)
        colors[4 * face : 4 * face + 4] = 0
        painted.first_primitive["attributes"]["COLOR_0"] = painted.accessor(colors)
        assert difference(box(), painted) == about(1 / 6)


def test_a_culled_back_is_half_of_a_sheet_and_none_of_a_cube():
    closed = box()
    closed.json["materials"][0]["doubleSided"] = True
    assert difference(square(doubleSided=True), square()) == about(1 / 2, 0.001)
    assert difference(closed, box()) == 0


def test_a_mirrored_node_keeps_its_front():
    assert difference(square(), square(node={"scale": [-1, 1, 1]})) == about(0, 0.001)
    assert difference(square(), square(node={"scale": [1, 1, -1]})) == 1


@pytest.mark.parametrize(
    ("node", "share"),
    [
        ({"translation": [1, 0, 0]}, 2 / 3),
        ({"translation": [500, 0, 0]}, 1),
        ({"scale": [2, 2, 2]}, 3 / 4),
        ({"scale": [0.5, 0.5, 0.5]}, 3 / 4),
        ({"scale": [100, 100, 100]}, 1),
    ],
)
def test_what_either_covers_counts_wherever_it_lies(node, share):
    assert difference(square(), square(node=node)) == about(share)


@pytest.mark.parametrize("mode", ["MASK", "BLEND"])
def test_a_cut_out_matches_geometry_of_its_outline(mode):
    leaf = textured([[R, CLEAR]], alphaMode=mode)
    assert difference(leaf, textured([[R, CLEAR]])) == about(1 / 2)
    assert difference(leaf, square(RED, node={"scale": [0.5, 1, 1], "translation": [-0.5, 0, 0]})) == about(
        0, 0.001
    )


def test_layers_are_blended_from_back_to_front():
    half = {"alphaMode": "BLEND"}
    layers = squares(
        ((1, 0, 0, 0.5), {"translation": [0, 0, 0.002]}, half),
        ((0, 1, 0, 0.5), {"translation": [0, 0, 0.001]}, half),
        (BLUE, {}),
    )
    assert difference(layers, textured([[(128, 64, 64)]])) == about(0)
    assert difference(layers, textured([[(64, 128, 64)]])) == about(1)


def test_transmission_is_see_through_unless_it_is_metal():
    def glass(**pbr):
        return add_layers(square(pbr=pbr), transmission={"transmissionFactor": 1})

    assert difference(glass(), square()) == 1
    assert difference(glass(metallicFactor=1), square()) == 0


def test_a_glow_counts_where_it_is_all_that_shows_and_may_be_baked():
    lamp = square(BLACK, emissiveFactor=[1, 0.2, 0])
    assert difference(lamp, square(BLACK)) == 1
    assert difference(lamp, square((1, 0.2, 0, 1))) == 0
    assert difference(lamp, square(BLUE)) == 1
    lit = square((0.5, 0, 0, 1), emissiveFactor=[0.5, 0, 0])
    assert difference(lit, square((0.5, 0, 0, 1))) == difference(lit, square(RED)) == 0


@pytest.mark.parametrize(
    ("wrap", "row"), [(REPEAT, [R, B, R, B]), (MIRROR, [R, B, B, R]), (CLAMP, [R, B, B, B])]
)
def test_transforms_and_wrap_modes(wrap, row):
    twice = {"extensions": {"KHR_texture_transform": {"scale": [2, 1]}}}
    assert difference(textured([[R, B]], twice, {"wrapS": wrap}), textured([row])) == about(0, 0.001)


def test_the_named_uv_set_is_used():
    second = textured([[R, B]], {"texCoord": 1}, attributes={"TEXCOORD_1": [[0.75, 0.5]] * 4})
    assert difference(second, square(BLUE)) == 0


def test_a_texture_that_does_not_decode_leaves_the_plain_colour():
    broken = Gltf()
    add_square(broken, RED, pbr={"baseColorTexture": {"index": broken.texture(b"not a picture")}})
    assert difference(broken, square(RED)) == 0


def test_detail_finer_than_a_pixel_may_be_resampled():
    noise = np.random.default_rng(1).integers(64, 192, (1024, 1024, 3))
    halved = noise.reshape(512, 2, 512, 2, 3).mean(axis=(1, 3))
    assert difference(textured(noise), textured(halved)) < 0.02
    assert difference(textured(noise), textured(halved // 2)) > 0.99


def test_surfaces_that_fight_for_a_pixel_may_come_in_either_order():
    assert difference(squares((RED, {}), (BLUE, {})), squares((BLUE, {}), (RED, {}))) == 0


def test_the_last_of_two_surfaces_in_one_place_must_not_come_or_go():
    both = squares((RED, {}), (BLUE, {}))
    assert difference(both, square(BLUE)) == 0
    assert difference(both, squares((RED, {}), (RED, {}))) == difference(square(RED), both) == 1


def test_a_blended_decal_shows_on_the_surface_that_it_lies_in():
    assert difference(squares(((1, 0, 0, 0.5), {}, {"alphaMode": "BLEND"}), (BLUE, {})), square(BLUE)) == 1


def test_triangles_far_smaller_than_a_pixel_leave_no_gap():
    assert difference(square(RED), grid(300, RED)) == about(0, 0.0005)


def test_working_in_small_runs_changes_nothing(monkeypatch):
    veils = [
        ((at / 4, 0, 1, 0.4), {"translation": [at / 4, 0, at / 9]}, {"alphaMode": "BLEND"}) for at in range(4)
    ]
    one, other = squares(*veils, (RED, {})), squares(*veils[:3], (RED, {}))
    whole = difference(one, other)
    monkeypatch.setattr(raster, "_TRIANGLES_AT_ONCE", 3)
    monkeypatch.setattr(raster, "_CELLS_AT_ONCE", 500)
    monkeypatch.setattr(sight, "_MOST_HELD", 5000)
    assert 0.1 < whole == difference(one, other)


def test_instances_count_and_hidden_nodes_do_not():
    places = [[0, 0, 0], [3, 0, 0], [6, 0, 0], [9, 0, 0]]
    assert difference(instance(square(), TRANSLATION=places), square()) == about(3 / 4)
    assert difference(hide(squares((RED, {}), (BLUE, {"translation": [0, 0, 1]})), 1), square(RED)) == 0


def test_a_forest_past_the_limit_is_thinned(monkeypatch):
    monkeypatch.setattr(soup, "MOST_TRIANGLES", 50)
    forest = instance(square(), TRANSLATION=[[3 * at, 0, 0] for at in range(100)])
    assert len(soup.Soup(model(forest)).part_of) == 50


def test_a_far_speck_does_not_shrink_the_rest():
    one, other = square(RED), textured([[R, B]])
    for gltf in (one, other):
        add_square(gltf, node={"translation": [1e6, 0, 0], "scale": [0.01] * 3})
    assert difference(one, other) == about(1 / 2)


def test_nothing_differs_wholly_from_something():
    for nothing in (Gltf(), tri(mode=0), tri([[0, 0, 0], [1, 1, 1], [2, 2, 2]]), tri([[np.nan] * 3] * 3)):
        assert difference(nothing, square()) == difference(square(), nothing) == 1
        assert difference(nothing, Gltf()) == 0


@pytest.mark.filterwarnings("error")
@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.floats(width=32), min_size=24, max_size=24))
def test_any_numbers_give_a_share(numbers):
    gltf = textured([[R, CLEAR]], alphaMode="BLEND")
    numbers = np.array(numbers, np.float32).reshape(4, 6)
    attributes = gltf.first_primitive["attributes"]
    attributes |= {
        "POSITION": gltf.accessor(numbers[:, :3].copy()),
        "TEXCOORD_0": gltf.accessor(numbers[:, 3:5].copy()),
    }
    assert 0 <= difference(gltf, square()) <= 1
    assert 0 <= difference(square(), gltf) <= 1


def test_backs_are_seen_on_a_sheet_and_not_inside_a_cube():
    closed = box()
    closed.json["materials"][0]["doubleSided"] = True
    (cube,) = seen_sides(model(closed)).values()
    (sheet,) = seen_sides(model(square(doubleSided=True))).values()
    assert cube.front == about([1 / 12] * 12) and not cube.back.any()
    assert [*sheet.front, *sheet.back] == about([1 / 4] * 4)
