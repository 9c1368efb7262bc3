"""GPU instances and hidden nodes, drawn, framed and picked."""

import numpy as np
import pytest

from asset_studio.core.look import Look
from asset_studio.render import layout
from asset_studio.render.camera import Camera
from asset_studio.render.scene import Overlay
from tests.support.extensions import hide, instance
from tests.support.gltf import box
from tests.support.pictures import HEAD_ON_SUN, add_square, at, front, item, lit, scene, square

SIZE = (160, 120)


def scattered(count=12, **material):
    """The same cubes twice: as GPU instances, and as nodes. Some are mirrored, and so is their parent."""
    random = np.random.default_rng(1)
    turns = random.normal(size=(count, 4))
    places = {
        "translation": random.uniform(-4, 4, (count, 3)),
        "rotation": turns / np.linalg.norm(turns, axis=1, keepdims=True),
        "scale": random.uniform(0.5, 2, (count, 3)) * random.choice([-1, 1], (count, 3)),
    }
    copies, nodes = instance(box(), **{key.upper(): each for key, each in places.items()}), box()
    del nodes.json["nodes"][0]["mesh"]
    for index in range(count):
        nodes.node(0, mesh=0, **{key: each[index].tolist() for key, each in places.items()})
    for gltf in (copies, nodes):
        gltf.json["nodes"][0] |= {
            "translation": [5, 1, 0],
            "rotation": [0, 0.6, 0, 0.8],
            "scale": [1, -1.5, 1],
        }
        gltf.json["materials"][0] |= material
        gltf.first_primitive["targets"] = [{"POSITION": gltf.accessor([[0, 0.5, 0]] * 24)}]
        gltf.json["meshes"][0]["weights"] = [0.5]
    return copies, nodes


@pytest.mark.parametrize("overlays", [Overlay.NONE, Overlay.WIREFRAME, Overlay.NORMALS])
def test_instances_are_framed_and_drawn_as_nodes_in_their_places_would_be(draw, overlays):
    scenes = [scene(each, look=HEAD_ON_SUN, overlays=overlays) for each in scattered()]
    cameras = [layout.frame(each, Camera(), SIZE) for each in scenes]
    assert (*cameras[0].target, cameras[0].distance) == pytest.approx(
        (*cameras[1].target, cameras[1].distance), rel=1e-5
    )
    copies, nodes = (draw(each, cameras[1], SIZE).astype(int) for each in scenes)
    assert lit(nodes).mean() > 0.05
    assert (np.abs(copies - nodes).max(axis=2) > 8).mean() < 0.003


def test_every_instance_casts_a_shadow(draw):
    scenes = [scene(each, look=Look(), shadow=True, background=(1, 1, 1, 1)) for each in scattered()]
    camera = layout.frame(scenes[1], Camera(), SIZE)
    copies, nodes = (draw(each, camera, SIZE).astype(int) for each in scenes)
    unshaded = draw(scene(scattered()[0], look=Look(), background=(1, 1, 1, 1)), camera, SIZE)
    assert np.abs(copies - nodes).mean() < np.abs(unshaded - nodes).mean() / 3


def test_each_instance_has_its_own_colour_and_other_users_of_the_mesh_have_none(draw):
    gltf = instance(square(unlit=True), TRANSLATION=[[-3, 0, 0], [3, 0, 0]], _COLOR_0=[[1, 0, 0], [0, 0, 1]])
    gltf.node(mesh=0)
    pixels = draw(scene(gltf), front(8))
    assert [at(pixels, x) for x in (0.125, 0.5, 0.875)] == [[255, 0, 0], [255, 255, 255], [0, 0, 255]]


def test_any_instance_picks_its_node_and_a_hidden_node_is_neither_drawn_nor_picked(headless, draw):
    gltf = instance(square(unlit=True), TRANSLATION=[[-3, 0, 0], [3, 0, 0]])
    add_square(gltf, (1, 0, 0, 1), unlit=True, node={"translation": [0, 0, 1], "scale": [4, 1, 1]})
    shown = scene(hide(gltf, 1))
    pixels = draw(shown, front(8))
    assert [at(pixels, x) for x in (0.5, 0.875)] == [[0, 0, 0], [255, 255, 255]]
    with headless.current((64, 64)) as (renderer, _):
        hits = [renderer.pick(shown, front(8), (64, 64), (x, 32)) for x in (8, 32, 56)]
    assert [hit and hit.node for hit in hits] == [0, None, 0]


def test_framing_a_node_holds_all_its_instances():
    copies, nodes = (layout.frame_node(item(each), 0, Camera(), 1.5) for each in scattered(300))
    assert (*copies.target, copies.distance) == pytest.approx((*nodes.target, nodes.distance), rel=1e-5)
