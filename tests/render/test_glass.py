"""Transmission and volume, against values worked out from the extensions' specifications."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from asset_studio.core.look import ToneMap
from asset_studio.render.camera import Camera, View
from asset_studio.render.glass_order import MOST_ROUNDS
from asset_studio.render.quality import Quality
from asset_studio.render.scene import TRANSPARENT, Item, Overlay, Side
from asset_studio.render.sky import prepare_sky
from tests.support.gltf import Gltf, box
from tests.support.pictures import (
    FLAT_LIGHT,
    HEAD_ON_SUN,
    SIZE,
    add_layers,
    add_square,
    add_texture,
    at,
    encoded,
    front,
    item,
    plain_sky,
    scene,
)

pytestmark = pytest.mark.slow

WHITE = (1, 1, 1, 1)
DARK = replace(FLAT_LIGHT, ambient=(0, 0, 0))
NO_REFLECTION = {"specularFactor": 0}


def add_pane(gltf, color=WHITE, *, z=0, scale=1, pbr=None, keys=None, **layers):
    """Smooth glass that, unless told otherwise, reflects nothing."""
    node = {"translation": [0, 0, z], "scale": [scale] * 3}
    add_square(gltf, color, node=node, pbr={"roughnessFactor": 0} | (pbr or {}), **(keys or {}))
    return add_layers(gltf, **{"transmission": {"transmissionFactor": 1}, "specular": NO_REFLECTION} | layers)


def pane(*args, **keys):
    return add_pane(Gltf(), *args, **keys)


def wall(*texels):
    """Unlit upright stripes that fill the view, behind the panes."""
    gltf = Gltf()
    texture = add_texture(gltf, [[[each] * 3 for each in texels]], magFilter=9728)
    add_square(gltf, unlit=True, pbr={"baseColorTexture": texture}, node={"translation": [0, 0, -2]})
    return gltf


def on_white(draw, *models, **keys):
    return at(draw(scene(*models, **{"look": DARK, "background": WHITE} | keys)))


def test_glass_passes_what_it_does_not_reflect_tinted_by_its_base_colour(draw):
    gltf = pane((1, 0.5, 0.1, 1), specular={}, ior={"ior": 2})
    assert on_white(draw, gltf) == approx(encoded(*np.array([1, 0.5, 0.1]) * 8 / 9), abs=2)


def test_transmission_takes_the_place_of_the_diffuse_light_and_metal_has_none(draw):
    gltf = pane(transmission={"transmissionFactor": 0.25})
    assert on_white(draw, gltf) == approx(encoded(0.25, 0.25, 0.25), abs=2)
    assert at(draw(scene(gltf, look=HEAD_ON_SUN))) == approx(encoded(0.75, 0.75, 0.75), abs=2)
    assert on_white(draw, pane(pbr={"metallicFactor": 1})) == [0, 0, 0]


def test_glass_keeps_its_highlight(draw):
    gltf = pane(pbr={"roughnessFactor": 0.5}, specular={})
    assert at(draw(scene(gltf, look=HEAD_ON_SUN))) == approx(encoded(0.16, 0.16, 0.16), abs=2)


def test_transmission_is_red_and_where_it_is_zero_the_surface_is_solid(draw):
    gltf = Gltf()
    texture = add_texture(gltf, [[[0, 255, 255], [64, 0, 0]]], magFilter=9728)
    add_pane(gltf, transmission={"transmissionFactor": 1, "transmissionTexture": texture})
    pixels = draw(scene(gltf, look=DARK, background=WHITE))
    assert at(pixels, 0.25) == [0, 0, 0]
    assert at(pixels, 0.75) == approx(encoded(0.25, 0.25, 0.25), abs=2)


@pytest.mark.parametrize("tone_map", ToneMap)
@pytest.mark.parametrize("quality", Quality)
def test_clear_glass_leaves_the_sky_the_grid_and_a_mesh_as_they_are(draw, tone_map, quality):
    camera = Camera(distance=6)
    glass = pane(z=1, scale=3)
    look = replace(DARK, tone_map=tone_map, exposure=1.3)
    keys = {"look": look, "sky": prepare_sky(plain_sky((40, 120, 200))), "overlays": Overlay.GRID}
    # It stands on the same floor as the pane, so the grid does not move.
    solid = box((0.8, 0.2, 0.1, 1))
    solid.json["nodes"][0] |= {"scale": [1, 6, 1]}
    bare, glazed = (draw(scene(solid, *more, **keys), camera, SIZE, quality) for more in ((), (glass,)))
    assert len(np.unique(bare[..., 2])) > 5
    # A software driver supersamples the grid's lines only in a frame that has glass.
    assert np.abs(bare.astype(int) - glazed).max() <= (5 if quality is Quality.FULL else 1)


def test_multisampled_glass_shows_what_is_behind_it(draw, monkeypatch):
    """A graphics card's FULL, which a software driver can draw too."""
    monkeypatch.setattr(Quality, "sampling", lambda *_: (1.0, 4))
    glass = pane((1, 0.5, 1, 1), pbr={"roughnessFactor": 0.1})
    pixels = draw(scene(wall(255, 0), glass, look=DARK), quality=Quality.FULL)
    assert at(pixels, 0.25) + at(pixels, 0.75) == approx([255, 188, 255, 0, 0, 0], abs=2)


def edge_width(pixels):
    """The share of the view over which the middle row goes from light to dark."""
    row = pixels[len(pixels) // 2, :, 0]
    return ((row > 25) & (row < 230)).mean()


def test_rough_glass_blurs_by_its_roughness_and_ior_whatever_the_size_of_the_picture(draw):
    def blur(roughness, ior=1.5, side=128):
        glass = pane(pbr={"roughnessFactor": roughness}, ior={"ior": ior})
        return edge_width(draw(scene(wall(255, 0), glass, look=DARK), size=(side, side)))

    assert blur(0) == blur(1, ior=1) == 0
    assert 0 < blur(0.3) < blur(0.6) < blur(1)
    assert blur(0.6, side=509) == approx(blur(0.6), rel=0.25)


def leaning(degrees):
    return {"attributes": {"NORMAL": [[np.sin(np.radians(degrees)), 0, np.cos(np.radians(degrees))]] * 4}}


@pytest.mark.parametrize(
    ("ior", "thickness", "scale"), [(1.5, 1, 1), (2.4, 1, 1), (1.5, 0.5, 3), (1.5, 0, 1)]
)
def test_a_volume_bends_the_view_by_snells_law(draw, ior, thickness, scale):
    glass = pane(scale=scale, keys=leaning(45), ior={"ior": ior}, volume={"thicknessFactor": thickness})
    pixels = draw(scene(wall(255, 0), glass, look=DARK), size=(200, 200))
    # The ray turns towards -x, so the edge at x = 0 is seen that much further right.
    turn = np.radians(45) - np.arcsin(np.sin(np.radians(45)) / ior)
    edge = (pixels[100, :, 0] > 127).sum() / 100 - 1
    assert edge == approx(thickness * scale * np.sin(turn), abs=0.015)


@pytest.mark.parametrize(("thickness", "scale", "lengths"), [(0.5, 1, 1), (1, 1, 2), (0.25, 6, 3), (0, 1, 0)])
def test_a_volume_absorbs_by_beers_law_over_its_thickness_in_the_world(draw, thickness, scale, lengths):
    volume = {"thicknessFactor": thickness, "attenuationColor": [0.8, 0.5, 0], "attenuationDistance": 0.5}
    expected = np.array([0.8, 0.5, 0]) ** lengths
    assert on_white(draw, pane(scale=scale, volume=volume)) == approx(encoded(*expected), abs=2)


def test_thickness_is_green_and_with_no_distance_nothing_is_absorbed(draw):
    gltf = Gltf()
    volume = {"thicknessFactor": 4, "attenuationColor": [0.5, 0.5, 0.5]}
    mapped = volume | {"attenuationDistance": 1, "thicknessTexture": add_texture(gltf, [[[255, 128, 0]]])}
    assert on_white(draw, add_pane(gltf, volume=mapped)) == approx(encoded(0.25, 0.25, 0.25), abs=2)
    assert on_white(draw, pane(volume=volume)) == [255, 255, 255]


@pytest.mark.parametrize("roughness", [0, 0.5])
@pytest.mark.parametrize("order", [1, -1])
def test_glass_shows_the_glass_behind_it(draw, order, roughness):
    tints = [(0.5, 1, 1, 1), (1, 0.5, 1, 1), (0.5, 1, 0.1, 1)]
    panes = [pane(tint, z=-z, pbr={"roughnessFactor": roughness}) for z, tint in enumerate(tints)]
    assert on_white(draw, *panes[::order]) == approx(encoded(0.25, 0.5, 0.1), abs=2)


def test_of_very_many_panes_the_nearest_show(draw):
    panes = [pane((0.9, 0.9, 0.9, 1), z=-index / 10) for index in range(MOST_ROUNDS + 5)]
    assert on_white(draw, *panes) == approx(encoded(*[0.9**MOST_ROUNDS] * 3), abs=5)


@pytest.mark.parametrize(("double_sided", "thickness", "walls"), [(False, 0, 1), (True, 0, 2), (True, 1, 1)])
def test_light_crosses_both_walls_of_a_hollow_double_sided_thing(draw, double_sided, thickness, walls):
    gltf = box((0.5, 0.5, 0.5, 1))
    gltf.json["materials"][0]["pbrMetallicRoughness"] |= {"metallicFactor": 0, "roughnessFactor": 0}
    gltf.json["materials"][0]["doubleSided"] = double_sided
    layers = {"transmission": {"transmissionFactor": 1}, "volume": {"thicknessFactor": thickness}}
    add_layers(gltf, specular=NO_REFLECTION, **layers)
    assert on_white(draw, gltf) == approx(encoded(*[0.5**walls] * 3), abs=2)


@pytest.mark.parametrize(("z", "expected"), [(-1, [0, 0, 128]), (1, [128, 0, 128])], ids=["behind", "before"])
def test_a_blended_part_shows_behind_glass_and_before_it(draw, z, expected):
    veil = Gltf()
    add_square(veil, (1, 0, 0, 0.5), unlit=True, alphaMode="BLEND", node={"translation": [0, 0, z]})
    assert on_white(draw, veil, pane((0, 0, 1, 1))) == approx(expected, abs=2)


def test_alpha_says_where_the_glass_is(draw):
    assert on_white(draw, pane((1, 0, 0, 0.5), keys={"alphaMode": "BLEND"})) == approx([255, 128, 128], abs=2)
    assert on_white(draw, pane((1, 0, 0, 0.4), keys={"alphaMode": "MASK"})) == [255, 255, 255]


def test_a_solid_in_front_hides_glass(draw):
    assert on_white(draw, wall(77), pane((1, 0, 0, 1), z=-3)) == [77, 77, 77]


def test_over_no_background_glass_is_partly_clear_and_keeps_its_colour(draw):
    def seen(*models):
        lit = replace(FLAT_LIGHT, ambient=(0.5, 0.5, 0.5))
        return draw(scene(*models, look=lit, background=TRANSPARENT))[32, 32].astype(int)

    clear, red, frosted = (
        seen(pane()),
        seen(pane((1, 0.05, 0.05, 1))),
        seen(pane(pbr={"roughnessFactor": 0.6})),
    )
    assert 30 < clear[3] < 100 < frosted[3] < 255
    assert red[0] > 150 > 50 > red[1]
    assert seen(pane((1, 0.5, 1, 1)), wall(255)).tolist() == approx([255, 188, 255, 255], abs=1)


def test_each_side_shows_only_its_own_picture_through_glass(draw):
    frosted = item(pane(pbr={"roughnessFactor": 1}))
    sides = tuple(Side((item(wall(grey)), frosted), DARK) for grey in (200, 50))
    pixels = draw(replace(scene(), sides=sides), size=(128, 64))
    assert at(pixels, 0.45) + at(pixels, 0.55) == approx([200] * 3 + [50] * 3, abs=1)


def test_the_box_stays_sharp_in_front_of_frosted_glass(draw):
    corners = ((-0.5, -0.5, 0.5), (0.5, 0.5, 0.5))
    frosted, empty = item(pane(pbr={"roughnessFactor": 1}), box=corners), item(Gltf(), box=corners)
    glazed, bare = (draw(scene(each, look=DARK, overlays=Overlay.BOX)) for each in (frosted, empty))
    assert bare[..., 0].max() > 150
    assert np.array_equal(glazed, bare)


def test_glass_casts_a_fainter_shadow(draw):
    def shadow(transmission):
        gltf = add_layers(box(WHITE), transmission={"transmissionFactor": transmission})
        gltf.json["materials"][0]["pbrMetallicRoughness"]["metallicFactor"] = 0
        look = replace(HEAD_ON_SUN, sun_direction=(1, -1, 0))
        pixels = draw(scene(gltf, look=look, background=WHITE, shadow=True), front(6, View.TOP))
        return 255 - at(pixels, 0.65)[0]

    assert 0 < shadow(1) < shadow(0) / 2


def test_glass_is_picked_and_its_copy_is_freed_with_it(headless):
    with headless.current(SIZE) as (renderer, framebuffer):

        def objects_after(*models):
            renderer.draw(scene(*models), front(), SIZE, framebuffer)
            return renderer.object_count

        assert renderer.pick(scene(wall(0), pane()), front(), SIZE, (32, 32)).item == 1
        with_glass, without = objects_after(pane()), objects_after()
        assert (objects_after(pane()), objects_after()) == (with_glass, without)
        solid = objects_after(pane(transmission={}))
        assert objects_after(pane()) > solid


def test_prepared_glass_draws_the_same_after_pickling(draw):
    gltf = Gltf()
    mask = {"transmissionFactor": 1, "transmissionTexture": add_texture(gltf, [[[64, 0, 0]]])}
    prepared = pickle.loads(pickle.dumps(item(add_pane(gltf, transmission=mask)).prepared))
    assert on_white(draw, Item(prepared, prepared.rest)) == approx(encoded(0.25, 0.25, 0.25), abs=2)


@pytest.mark.parametrize("scale", [0, 1e38, 1e300])
def test_glass_of_an_absurd_size_leaves_the_rest_of_the_picture(draw, scale):
    absurd = pane(z=-1e3, scale=scale, volume={"thicknessFactor": 1e300, "attenuationDistance": 1e-300})
    pixels = draw(scene(absurd, wall(255), pane((1, 0.5, 1, 1)), look=DARK), Camera(yaw=0, pitch=0))
    assert at(pixels) == approx([255, 188, 255], abs=2)


@pytest.mark.parametrize("overlay", [Overlay.WIREFRAME, Overlay.NORMALS])
def test_overlays_draw_on_glass(draw, overlay):
    glass = pane(volume={"thicknessFactor": 1})
    bare, marked = (
        draw(scene(glass, background=WHITE, overlays=each), Camera()) for each in (Overlay.NONE, overlay)
    )
    assert bare.min() > 250 > marked.min()
