"""Guides, the shadow, the split view, highlighting and picking."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from asset_studio.render.camera import Camera, View
from asset_studio.render.scene import TRANSPARENT, Hit, Overlay, RenderScene, Side
from tests.support.games import walker
from tests.support.gltf import Gltf, box, rig, tri
from tests.support.pictures import FLAT_LIGHT, add_square, at, front, item, lit, scene, square

WHITE = (1.0, 1.0, 1.0, 1.0)
SUN_FROM_THE_LEFT = replace(FLAT_LIGHT, sun_color=(1, 1, 1), sun_direction=(1, -1, 0))


def test_grid_lines_are_a_metre_apart(draw):
    row = draw(scene(overlays=Overlay.GRID), front(8, View.TOP), (160, 160))[90, :, 0]
    assert ((np.flatnonzero(row[5:-5]) + 5 + 1) // 20).tolist() == np.repeat(range(1, 8), 2).tolist()
    assert not row[5::20].any()


def test_the_grid_shows_on_a_light_background_and_from_just_above_it(draw):
    low = Camera(target=(0, 0.01, 0), pitch=0.05, fov=2.0)
    pixels = draw(scene(overlays=Overlay.GRID, background=WHITE), low)[..., 0]
    assert pixels[34:].min() < 230
    assert pixels[:28].min() == 255


def test_axes_are_red_green_and_blue(draw):
    ahead, above = (
        draw(scene(overlays=Overlay.AXES), front(view=view), (200, 200)) for view in (View.FRONT, View.TOP)
    )
    seen = (at(ahead, 0.6, 0.5), at(ahead, 0.5, 0.4), at(above, 0.5, 0.6))
    assert [int(np.argmax(color)) for color in seen] == [0, 1, 2]


def test_the_box_is_drawn_where_it_is_given(draw):
    boxed = item(box(size=0.01), box=((-0.5, -0.25, -1), (0.75, 0.5, 1)))
    rows, columns = np.nonzero(lit(draw(scene(boxed, overlays=Overlay.BOX))))
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == approx((16, 56, 16, 40), abs=1)


def test_the_figure_stands_on_the_floor_beside_the_model(draw):
    covered = lit(draw(scene(box(), overlays=Overlay.FIGURE), front(4), (200, 200)))
    rows = np.flatnonzero(covered[:, :70].any(axis=1))
    assert (rows.min(), rows.max()) == approx((100 - 1.3 * 50, 100 + 0.5 * 50), abs=1.5)


def test_the_wireframe_draws_edges_only(draw):
    pixels = draw(scene(square(), overlays=Overlay.WIREFRAME))[::-1, :, 0]
    assert (np.diagonal(pixels)[2:-2] < 150).all()
    assert pixels[10, 40] > 250


@pytest.mark.parametrize(("normals", "count"), [(True, 3), (False, 1)], ids=["at vertices", "of a face"])
def test_normals_point_out_of_the_surface(draw, normals, count):
    gltf = tri([[0, -0.5, 0], [1, 0, 0], [0, 0.7, 0]], normals=normals)
    covered = lit(draw(scene(gltf, overlays=Overlay.NORMALS), front(view=View.RIGHT), (200, 200)))
    assert covered[:, 97].sum() == count and not covered[:, 101:].any()


def arm():
    gltf = rig(joints=2)
    gltf.json["scenes"][0]["nodes"].remove(2)
    gltf.json["nodes"][1]["children"] = [2]
    gltf.json["nodes"][2]["translation"] = [-0.75, 0, 0]
    gltf.clip("Bend", (1, "rotation", [0], [[0, 0, 0.7071068, 0.7071068]]))
    return gltf


def test_the_skeleton_follows_the_clip(draw):
    resting, bent = (draw(scene(item(arm(), clip), overlays=Overlay.SKELETON)) for clip in (None, 0))
    assert at(resting, 0.3, 0.5)[1] > 200 and at(resting, 0.5, 0.7) == [0, 0, 0]
    assert at(bent, 0.5, 0.7)[1] > 200


def test_the_shadow_falls_away_from_the_sun_and_follows_the_mesh(draw):
    camera, standing = front(4, View.TOP), item(box())
    shadowed = scene(standing, look=SUN_FROM_THE_LEFT, background=WHITE, shadow=True)
    pixels = draw(shadowed, camera)
    assert at(pixels, 0.7, 0.5)[0] < 190 and at(pixels, 0.3, 0.5)[0] == at(pixels, 0.7, 0.3)[0] == 255
    moved = replace(shadowed, sides=(Side((replace(standing, offset=(0, 0, -0.8)),), SUN_FROM_THE_LEFT),))
    pixels = draw(moved, camera)
    assert at(pixels, 0.7, 0.3)[0] < 190 and at(pixels, 0.7, 0.5)[0] == 255
    assert at(draw(replace(shadowed, shadow=False), camera), 0.7, 0.5)[0] == 255
    assert at(draw(shadowed, front(4, View.BOTTOM)), 0.7, 0.5)[0] == 255


def test_a_kept_shadow_stays_in_place_when_the_camera_moves(draw):
    shadowed, again = (scene(box(), look=SUN_FROM_THE_LEFT, background=WHITE, shadow=True) for _ in range(2))
    moved = Camera().zoomed(-3).panned(0.1, 0)
    draw(shadowed, Camera())
    assert np.abs(draw(shadowed, moved).astype(int) - draw(again, moved)).max() <= 8


def test_a_shadow_fades_before_the_edge_of_a_thumbnail(draw):
    pixels = draw(
        scene(box(), look=SUN_FROM_THE_LEFT, background=TRANSPARENT, shadow=True), front(2, View.TOP)
    )
    assert pixels[32, 50, 3] > 60 and pixels[32, -1, 3] < 4


def test_each_side_of_a_split_has_its_own_items_and_look(draw):
    red_light = replace(FLAT_LIGHT, ambient=(1, 0, 0))
    sides = (Side((item(square()),), red_light), Side((item(square((0, 1, 0, 1), unlit=True)),)))
    pixels = draw(RenderScene(sides), front(4), (129, 64))
    assert at(pixels, 0.25) == approx([255, 0, 0], abs=2) and at(pixels, 0.75) == [0, 255, 0]
    assert (pixels[32, :, 1] == 255).sum() == approx(32, abs=1)


def two_squares():
    """Node 0 on the left; node 1 on the right, under the empty node 2."""
    gltf = Gltf()
    for x in (-1.1, 1.1):
        add_square(gltf, (0, 0, 1, 1), unlit=True, node={"translation": [x, 0, 0]})
    gltf.json["scenes"][0]["nodes"] = [0, gltf.add("nodes", children=[1])]
    return gltf


@pytest.mark.parametrize(("selected", "tinted"), [(None, [0, 0]), (0, [1, 0]), (2, [0, 1]), (99, [0, 0])])
def test_a_selected_node_lights_up_with_all_below_it(draw, selected, tinted):
    pixels = draw(scene(item(two_squares(), selected=selected)), front(4))
    assert [at(pixels, x, 0.35)[0] > 60 for x in (0.25, 0.75)] == tinted


def test_a_selected_joint_lights_up_what_it_moves(draw):
    moving, idle = (at(draw(scene(item(arm(), selected=joint))), 0.65, 0.35) for joint in (1, 2))
    assert moving[2] < 200 < idle[2]


@pytest.fixture
def pick(headless):
    def hit(shown, x, y, camera=None, size=(200, 200), pixel_ratio=1.0):
        with headless.current(size) as (renderer, _):
            return renderer.pick(shown, camera or front(4), size, (x, y), pixel_ratio)

    return hit


def test_a_click_finds_its_side_item_and_node(pick):
    squares = item(two_squares())
    shown = RenderScene((Side((squares,)), Side((item(box()), replace(squares, offset=(0, 1.6, 0))))))
    hits = [pick(shown, x, y, size=(400, 200)) for x, y in ((50, 100), (150, 100), (300, 100), (350, 10))]
    assert hits == [Hit(0, 0, 0), Hit(0, 0, 1), Hit(1, 0, 0), Hit(1, 1, 1)]
    assert [pick(shown, x, y, size=(400, 200)) for x, y in ((50, 10), (350, 190), (-5, 100))] == [None] * 3


@pytest.mark.parametrize(("alpha", "node"), [(1, 1), (0, 0)])
def test_a_click_takes_the_nearest_mesh_and_passes_through_a_cut_out(pick, alpha, node):
    gltf = square()
    add_square(gltf, (1, 1, 1, alpha), alphaMode="MASK", node={"translation": [0, 0, 0.5]})
    assert pick(scene(gltf), 100, 100).node == node


def test_a_click_follows_the_pose_and_reaches_a_thin_line(pick):
    assert pick(scene(item(walker(), clip=1, time=2)), 110, 40) == Hit(0, 0, 0)
    assert pick(scene(item(walker())), 110, 40) is None
    assert pick(scene(tri([[-1, 0, 0], [1, 0, 0]], mode=1)), 100, 102) == Hit(0, 0, 0)


def test_joints_are_picked_while_the_skeleton_shows(pick):
    assert pick(scene(arm(), overlays=Overlay.SKELETON), 64, 103).node == 2
    assert pick(scene(arm(), overlays=Overlay.SKELETON), 103, 97).node == 1
    assert pick(scene(arm()), 103, 97).node == 0
    assert pick(scene(arm(), overlays=Overlay.SKELETON), 64, 114) is None
    assert pick(scene(arm(), overlays=Overlay.SKELETON), 64, 114, pixel_ratio=2).node == 2
