"""Each material feature, against values worked out from the glTF specification."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from asset_studio.core.look import ToneMap
from asset_studio.render.camera import View
from asset_studio.render.scene import TRANSPARENT, Shading
from tests.support.gltf import Gltf, textured_tri, tri
from tests.support.pictures import (
    FLAT_LIGHT,
    HEAD_ON_SUN,
    add_square,
    add_texture,
    at,
    encoded,
    front,
    lit,
    scene,
    square,
)

RED, GREEN, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]
NEAREST, CLAMP, MIRROR, REPEAT = 9728, 33071, 33648, 10497


def textured(rows, attributes=None, reference=None, **sampler):
    gltf = Gltf()
    texture = add_texture(gltf, rows, **{"magFilter": NEAREST} | sampler) | (reference or {})
    add_square(gltf, unlit=True, attributes=attributes, pbr={"baseColorTexture": texture})
    return gltf


def corners(pixels):
    return [at(pixels, x, y) for y in (0.25, 0.75) for x in (0.25, 0.75)]


def test_the_first_row_of_a_texture_is_at_v_zero(draw):
    assert corners(draw(scene(textured([[RED, GREEN], [BLUE, WHITE]])))) == [RED, GREEN, BLUE, WHITE]


def test_factor_texture_and_vertex_colour_multiply_in_linear_light(draw):
    gltf = textured([[[188, 255, 255]]], attributes={"COLOR_0": [[1, 0.25, 1]] * 4})
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [0.5, 1, 0.1, 1]
    assert at(draw(scene(gltf))) == approx(encoded(0.25, 0.25, 0.1), abs=2)


@pytest.mark.parametrize(
    ("wrap", "beyond"), [(REPEAT, [RED, GREEN]), (CLAMP, [GREEN] * 2), (MIRROR, [GREEN, RED])]
)
def test_wrap_modes(draw, wrap, beyond):
    gltf = textured([[RED, GREEN]], {"TEXCOORD_0": [[1, 1], [2, 1], [2, 0], [1, 0]]}, wrapS=wrap)
    assert corners(draw(scene(gltf)))[:2] == beyond


def test_mipmaps_average_in_linear_light_and_only_where_the_sampler_asks(draw):
    checks = np.repeat((np.indices((256, 256)).sum(axis=0) % 2 * 255)[..., None], 3, axis=2)
    assert at(draw(scene(textured(checks, minFilter=9987)))) == approx(encoded(0.5, 0.5, 0.5), abs=2)
    assert set(np.unique(draw(scene(textured(checks, minFilter=NEAREST))))) <= {0, 255}


def test_a_texture_transform_scales_then_rotates_then_offsets(draw):
    # (1, 0) becomes (0.5, -2), and the extra eighth moves it off the border between texels.
    transform = {"offset": [0.625, 0.125], "scale": [2, 1], "rotation": np.pi / 2}
    rows = np.zeros((4, 4, 3), int)
    rows[0, 2] = GREEN
    gltf = textured(rows, {"TEXCOORD_0": [[1, 0]] * 4}, {"extensions": {"KHR_texture_transform": transform}})
    assert at(draw(scene(gltf))) == GREEN


def test_a_map_reads_its_own_uv_set(draw):
    gltf = textured([[RED, GREEN]], {"TEXCOORD_1": [[0.75, 0.5]] * 4}, {"texCoord": 1})
    assert corners(draw(scene(gltf))) == [GREEN] * 4


def test_a_texture_that_does_not_decode_leaves_the_factor(draw):
    assert at(draw(scene(textured_tri(b"not a picture"))), 0.6, 0.4) == approx(WHITE, abs=2)


@pytest.mark.parametrize(("metallic", "roughness"), [(0, 1.0), (0, 0.5), (1, 0.8)])
def test_sunlight_follows_the_gltf_brdf(draw, metallic, roughness):
    color = np.array([0.4, 0.2, 0.1])
    gltf = square((*color, 1), pbr={"metallicFactor": metallic, "roughnessFactor": roughness})
    # Head on, D is 1 / (pi * alpha^2), V is 1/4 and F is F0.
    specular = 1 / (4 * roughness**4)
    expected = color * specular if metallic else color * 0.96 + 0.04 * specular
    assert at(draw(scene(gltf, look=HEAD_ON_SUN))) == approx(encoded(*expected), abs=2)


@pytest.mark.parametrize(("metallic", "roughness"), [(0, 1), (0, 0.2), (1, 1), (1, 0.1)])
def test_a_white_surface_neither_gains_nor_loses_flat_light(draw, metallic, roughness):
    gltf = square(pbr={"metallicFactor": metallic, "roughnessFactor": roughness})
    pixels = draw(scene(gltf, look=replace(FLAT_LIGHT, ambient=(0.5, 0.5, 0.5))))
    assert at(pixels) == approx(encoded(0.5, 0.5, 0.5), abs=2)


def mapped(slot, texel, attributes=None, node=None, extra=None, **material):
    gltf = Gltf()
    texture = {slot: add_texture(gltf, [[texel]]) | (extra or {})}
    in_pbr = slot == "metallicRoughnessTexture"
    keys = {"pbr": texture | {"metallicFactor": 1}} if in_pbr else texture
    add_square(gltf, attributes=attributes, node=node, **keys, **material)
    return gltf


def test_metal_is_blue_and_roughness_green_with_no_srgb_curve(draw):
    gltf = mapped("metallicRoughnessTexture", [10, 100, 200])
    assert at(draw(scene(gltf, shading=Shading.METALLIC))) == approx([200] * 3, abs=1)
    assert at(draw(scene(gltf, shading=Shading.ROUGHNESS))) == approx([100] * 3, abs=1)


def test_occlusion_dims_ambient_light_but_not_the_sun(draw):
    gltf = mapped("occlusionTexture", [0, 255, 255], extra={"strength": 0.75})
    assert at(draw(scene(gltf))) == approx(encoded(0.25, 0.25, 0.25), abs=2)
    assert min(at(draw(scene(gltf, look=HEAD_ON_SUN)))) > 245
    assert at(draw(scene(gltf, shading=Shading.OCCLUSION))) == approx([64] * 3, abs=1)


def test_emission_shows_in_the_dark(draw):
    gltf = mapped("emissiveTexture", [188, 255, 0], emissiveFactor=[1, 0.2, 1])
    dark = replace(FLAT_LIGHT, ambient=(0, 0, 0))
    assert at(draw(scene(gltf, look=dark))) == approx(encoded(0.5, 0.2, 0), abs=2)
    assert at(draw(scene(gltf, shading=Shading.EMISSIVE))) == approx(encoded(0.5, 0.2, 0), abs=2)


def normal_seen(draw, gltf, view=View.FRONT):
    return (np.array(at(draw(scene(gltf, shading=Shading.NORMAL), front(view=view)))) / 127.5 - 1).tolist()


@pytest.mark.parametrize("tangents", [None, {"TANGENT": [[1, 0, 0, 1]] * 4}], ids=["derived", "stored"])
def test_a_normal_map_has_red_right_and_green_up(draw, tangents):
    texel = [round(127.5 * (1 + each)) for each in (0.36, 0.48, 0.8)]
    gltf = mapped("normalTexture", texel, tangents, doubleSided=True)
    mirrored = mapped("normalTexture", texel, tangents, {"scale": [-1, 1, 1]}, doubleSided=True)
    assert normal_seen(draw, gltf) == approx([0.36, 0.48, 0.8], abs=0.02)
    assert normal_seen(draw, gltf, View.BACK) == approx([-0.36, -0.48, -0.8], abs=0.02)
    assert normal_seen(draw, mirrored) == approx([-0.36, 0.48, 0.8], abs=0.02)


def test_normals_follow_an_uneven_scale(draw):
    gltf = square(attributes={"NORMAL": [[0.6, 0, 0.8]] * 4}, node={"scale": [3, 1, 1]})
    assert normal_seen(draw, gltf) == approx(np.array([0.2, 0, 0.8]) / np.hypot(0.2, 0.8), abs=0.02)


@pytest.mark.parametrize("normals", [{"normals": False}, {"NORMAL": [[0, 0, 0]] * 3}], ids=["none", "zero"])
def test_a_mesh_without_normals_shades_flat(draw, normals):
    gltf = tri([[-2, -2, 2], [2, -2, -2], [0, 2, 0]], **normals)
    assert normal_seen(draw, gltf) == approx([0.707, 0, 0.707], abs=0.02)


@pytest.mark.parametrize("scales", [[[-1, 1, 1]], [[-1, 1, 1], [1, -1, 1]]], ids=["one", "two that cancel"])
def test_a_mirrored_node_still_faces_forward(draw, scales):
    gltf = square(node={"scale": scales[0]})
    if scales[1:]:
        gltf.json["scenes"][0]["nodes"] = [gltf.add("nodes", scale=scales[1], children=[0])]
    assert normal_seen(draw, gltf) == approx([0, 0, 1], abs=0.02)
    assert not lit(draw(scene(gltf), front(view=View.BACK))).any()


def test_a_double_sided_back_is_lit_as_a_front(draw):
    behind = replace(HEAD_ON_SUN, sun_direction=(0, 0, 1))
    assert min(at(draw(scene(square(doubleSided=True), look=behind), front(view=View.BACK)))) > 245


@pytest.mark.parametrize(
    ("mode", "alpha", "shown"), [("OPAQUE", 0, 255), ("MASK", 0.29, 0), ("MASK", 0.31, 255)]
)
def test_opaque_ignores_alpha_and_a_mask_cuts_at_its_cutoff(draw, mode, alpha, shown):
    gltf = square((1, 1, 1, alpha), unlit=True, alphaMode=mode, alphaCutoff=0.3)
    assert draw(scene(gltf, background=TRANSPARENT))[32, 32].tolist() == [shown] * 4


@pytest.mark.parametrize(("view", "expected"), [(View.FRONT, [128, 0, 64]), (View.BACK, [64, 0, 128])])
def test_blended_parts_draw_from_far_to_near(draw, view, expected):
    gltf = Gltf()
    for color, z in (((1, 0, 0, 0.5), 0.5), ((0, 0, 1, 0.5), -0.5)):
        add_square(
            gltf, color, unlit=True, alphaMode="BLEND", doubleSided=True, node={"translation": [0, 0, z]}
        )
    assert at(draw(scene(gltf), front(view=view))) == approx(expected, abs=2)


def test_the_opaque_texels_of_a_blended_mesh_hide_its_far_side(draw):
    near, far = ([[-3, -2, z], [3, -2, z], [0, 4, z]] for z in (0.5, -0.5))
    gltf = tri(near + far, COLOR_0=[[1, 0, 0]] * 3 + [[0, 0, 1]] * 3, material=0)
    gltf.add("materials", alphaMode="BLEND", extensions={"KHR_materials_unlit": {}})
    assert at(draw(scene(gltf))) == RED


def test_a_transparent_picture_has_straight_alpha(draw):
    pixels = draw(scene(square((1, 0, 0, 0.5), unlit=True, alphaMode="BLEND"), background=TRANSPARENT))
    assert pixels[32, 32].tolist() == approx([255, 0, 0, 128], abs=2)


@pytest.mark.parametrize(("mode", "count"), [(0, 2 * 4), (1, 32)], ids=["points", "lines"])
def test_points_and_lines_without_normals_draw_unlit(draw, mode, count):
    gltf = tri([[-0.5, 0.01, 0], [0.5, 0.01, 0]], normals=False, mode=mode, COLOR_0=[[0, 1, 0]] * 2)
    pixels = draw(scene(gltf, look=replace(FLAT_LIGHT, ambient=(0, 0, 0))))
    assert pixels[lit(pixels)][:, :3].tolist() == [GREEN] * count


@pytest.mark.parametrize(
    ("tone_map", "light", "expected"),
    [
        (ToneMap.NONE, 0.5, 0.5),
        (ToneMap.NEUTRAL, 0.5, 0.46),
        (ToneMap.NEUTRAL, 2.0, 0.96),
        (ToneMap.ACES, 0.18, 0.1056),
        (ToneMap.ACES, 2.0, 0.8036),
    ],
)
def test_tone_maps_after_exposure(draw, tone_map, light, expected):
    look = replace(FLAT_LIGHT, tone_map=tone_map, exposure=light)
    assert at(draw(scene(square(), look=look))) == approx(encoded(*[expected] * 3), abs=2)


def test_unlit_is_tone_mapped_only_if_the_look_says_so(draw):
    gltf, look = square((0.18, 0.18, 0.18, 1), unlit=True), replace(HEAD_ON_SUN, tone_map=ToneMap.ACES)
    assert at(draw(scene(gltf, look=look))) == approx(encoded(*[0.18] * 3), abs=1)
    everything = replace(look, tone_map_sky_and_unlit=True)
    assert at(draw(scene(gltf, look=everything))) == approx(encoded(*[0.1056] * 3), abs=1)


def test_colour_channels_show_their_own_values(draw):
    gltf = square(
        (0.5, 1, 1, 0.25), attributes={"COLOR_0": [[1, 0.2, 0]] * 4}, alphaMode="MASK", alphaCutoff=0.1
    )
    assert at(draw(scene(gltf, shading=Shading.BASE_COLOR))) == approx(encoded(0.5, 0.2, 0), abs=1)
    assert at(draw(scene(gltf, shading=Shading.VERTEX_COLOR))) == approx(encoded(1, 0.2, 0), abs=1)
    assert at(draw(scene(gltf, shading=Shading.ALPHA))) == approx([64] * 3, abs=1)


def test_the_uv_checker_has_eight_cells_and_reddens_with_u(draw):
    cells = draw(scene(square(), shading=Shading.UV_CHECKER))[4::8, 4::8].astype(int)
    bright = cells[..., 2] > 130
    assert (bright[:, 1:] != bright[:, :-1]).all() and (bright[1:] != bright[:-1]).all()
    assert (np.diff(cells[0, ::2, 0]) > 0).all() and (np.diff(cells[::2, 0, 1]) > 0).all()
