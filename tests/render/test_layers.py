"""Specular, IOR, sheen and clear coat, against values worked out from the extensions' specifications."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from asset_studio.render.scene import Shading
from asset_studio.render.sky import prepare_sky
from tests.support.gltf import Gltf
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
    plain_sky,
    scene,
    square,
)

BLACK = (0, 0, 0, 1)
DARK = replace(FLAT_LIGHT, ambient=(0, 0, 0))
HALF_LIGHT = replace(FLAT_LIGHT, ambient=(0.5, 0.5, 0.5))
# Head on at roughness 0.5, pi * D * V is 1 / (4 * 0.5^4) = 4.
GLOSSY = {"roughnessFactor": 0.5}


def tilted(degrees):
    """Normals that lean towards +x."""
    return {"NORMAL": [[np.sin(np.radians(degrees)), 0, np.cos(np.radians(degrees))]] * 4}


def sunlit(draw, gltf):
    return at(draw(scene(gltf, look=HEAD_ON_SUN)))


@pytest.mark.parametrize(("ior", "f0"), [(1, 0), (1.5, 0.04), (2, 1 / 9), (2.42, 0.1724)])
def test_the_ior_sets_the_reflection_head_on(draw, ior, f0):
    gltf = add_layers(square(BLACK, pbr=GLOSSY), ior={"ior": ior})
    assert sunlit(draw, gltf) == approx(encoded(*[4 * f0] * 3), abs=2)


def test_an_ior_of_zero_leaves_the_reflection_to_the_specular_colour(draw):
    specular = {"specularColorFactor": [0.2, 0.1, 0.05]}
    gltf = add_layers(square(BLACK, pbr=GLOSSY), ior={"ior": 0}, specular=specular)
    assert sunlit(draw, gltf) == approx(encoded(0.8, 0.4, 0.2), abs=2)


def test_a_tinted_reflection_takes_its_brightest_channel_from_the_base(draw):
    specular = {"specularFactor": 0.5, "specularColorFactor": [50, 10, 0]}
    gltf = add_layers(square((0.5, 0.5, 0.5, 1)), specular=specular)
    # F0 is min(0.04 * colour, 1) * 0.5 = (0.5, 0.2, 0); at roughness 1 the lobe is 1/4.
    assert sunlit(draw, gltf) == approx(encoded(0.25 + 0.125, 0.25 + 0.05, 0.25), abs=2)


def test_no_specular_reflects_nothing_even_at_a_grazing_angle(draw):
    def seen(strength):
        gltf = square(BLACK, pbr={"roughnessFactor": 0}, attributes=tilted(85))
        return at(draw(scene(add_layers(gltf, specular={"specularFactor": strength}))))

    assert seen(0) == [0, 0, 0]
    assert min(seen(1)) > 180


def test_metal_ignores_specular_and_ior(draw):
    gltf = square((0.2, 0.1, 0.05, 1), pbr=GLOSSY | {"metallicFactor": 1})
    add_layers(gltf, specular={"specularFactor": 0}, ior={"ior": 3})
    assert sunlit(draw, gltf) == approx(encoded(0.8, 0.4, 0.2), abs=2)


def test_specular_strength_is_in_alpha_and_its_colour_in_srgb(draw):
    gltf = square(BLACK, pbr=GLOSSY)
    maps = {
        "specularTexture": add_texture(gltf, [[[0, 0, 0, 128]]]),
        "specularColorTexture": add_texture(gltf, [[[255, 188, 0, 10]]]),
    }
    add_layers(gltf, specular=maps | {"specularColorFactor": [10, 10, 10]})
    assert sunlit(draw, gltf) == approx(encoded(0.8, 0.4, 0), abs=2)


def matte(color=BLACK, **keys):
    """It reflects nothing of its own."""
    return add_layers(square(color, **keys), specular={"specularFactor": 0})


def test_a_clear_coat_mixes_its_own_lobe_over_the_base(draw):
    coat = {"clearcoatFactor": 0.5, "clearcoatRoughnessFactor": 0.4}
    base, lobe = np.array([0.5, 0.1, 0]), 1 / (4 * 0.4**4)
    gltf = add_layers(matte((*base, 1)), clearcoat=coat)
    assert sunlit(draw, gltf) == approx(encoded(*base * 0.98 + 0.02 * lobe), abs=2)


def test_a_coat_is_red_and_its_roughness_green(draw):
    gltf = matte()
    texture = add_texture(gltf, [[[128, 102, 255]]])
    coat = {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 1}
    add_layers(gltf, clearcoat=coat | {"clearcoatTexture": texture, "clearcoatRoughnessTexture": texture})
    assert sunlit(draw, gltf) == approx(encoded(*[0.02 / (4 * 0.4**4)] * 3), abs=2)


def test_a_coat_darkens_emission_by_its_fresnel_term(draw):
    gltf = matte(emissiveFactor=[1, 1, 1], attributes=tilted(80))
    add_layers(gltf, clearcoat={"clearcoatFactor": 1})
    fresnel = 0.04 + 0.96 * (1 - np.cos(np.radians(80))) ** 5
    assert at(draw(scene(gltf, look=DARK))) == approx(encoded(*[1 - fresnel] * 3), abs=2)


@pytest.mark.parametrize("tangents", [None, {"TANGENT": [[1, 0, 0, 1]] * 4}], ids=["derived", "stored"])
def test_only_its_own_normal_map_bends_a_coat(draw, tangents):
    sky = prepare_sky(plain_sky(px=(255, 0, 0), pz=(0, 0, 255), nx=(0, 255, 0)))

    def reflected(base=False, **coat_normal):
        gltf = matte(attributes=tangents)
        leaning = add_texture(gltf, [[[218, 128, 218]]])  # by 45 degrees, towards +x
        if base:
            gltf.json["materials"][0]["normalTexture"] = leaning
        own = {"clearcoatNormalTexture": leaning | coat_normal} if coat_normal else {}
        return at(draw(scene(add_layers(gltf, clearcoat={"clearcoatFactor": 1} | own), sky=sky)))

    assert reflected(base=True) == approx(encoded(0, 0, 0.04), abs=2)
    assert reflected(scale=1) == approx(encoded(0.042, 0, 0), abs=2)
    assert reflected(scale=-1) == approx(encoded(0, 0.042, 0), abs=2)


def sheen_brdf(roughness, n_dot_l, n_dot_v, n_dot_h):
    power = 1 / roughness**2
    distribution = (2 + power) * (1 - n_dot_h**2) ** (power / 2) / (2 * np.pi)
    return distribution / (4 * (n_dot_l + n_dot_v - n_dot_l * n_dot_v))


def sheen_albedo(roughness, n_dot_v):
    up, around = np.meshgrid((np.arange(200) + 0.5) / 200, (np.arange(200) + 0.5) / 200 * np.pi)
    l_dot_v = up * n_dot_v + np.sqrt((1 - up**2) * (1 - n_dot_v**2)) * np.cos(around)
    n_dot_h = np.minimum((up + n_dot_v) / np.sqrt(2 + 2 * l_dot_v), 1)
    return (sheen_brdf(roughness, up, n_dot_v, n_dot_h) * up).mean() * 2 * np.pi


@pytest.mark.parametrize("roughness", [0.3, 0.6, 1.0])
def test_sheen_in_the_sun_follows_the_charlie_distribution(draw, roughness):
    color = np.array([1, 0.5, 0])
    sheen = {"sheenColorFactor": color.tolist(), "sheenRoughnessFactor": roughness}
    gltf = add_layers(matte(attributes=tilted(60)), sheen=sheen)
    expected = color * sheen_brdf(roughness, 0.5, 0.5, 0.5) * np.pi * 0.5
    assert sunlit(draw, gltf) == approx(encoded(*expected), abs=2)


@pytest.mark.parametrize("degrees", [0, 45, 75])
@pytest.mark.parametrize("roughness", [0.25, 0.5, 1.0])
def test_sheen_gives_its_albedo_of_flat_light_and_takes_it_from_the_base(draw, roughness, degrees):
    sheen = {"sheenColorFactor": [1, 0, 0], "sheenRoughnessFactor": roughness}
    gltf = add_layers(matte((0, 1, 0, 1), attributes=tilted(degrees)), sheen=sheen)
    albedo = sheen_albedo(roughness, np.cos(np.radians(degrees)))
    least, most = (np.clip(albedo + off, 0, 1) for off in (-0.05, 0.05))
    red, green, _ = at(draw(scene(gltf)))
    assert encoded(least)[0] - 1 <= red <= encoded(most)[0] + 1
    assert encoded(1 - most)[0] - 1 <= green <= encoded(1 - least)[0] + 1


def test_sheen_colour_is_srgb_and_its_roughness_alpha(draw):
    gltf = matte(attributes=tilted(60))
    texture = add_texture(gltf, [[[255, 188, 0, 77]]])
    sheen = {"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": 1}
    add_layers(gltf, sheen=sheen | {"sheenColorTexture": texture, "sheenRoughnessTexture": texture})
    expected = np.array([1, 0.5, 0]) * sheen_brdf(77 / 255, 0.5, 0.5, 0.5) * np.pi * 0.5
    assert sunlit(draw, gltf) == approx(encoded(*expected), abs=2)


@pytest.mark.parametrize("degrees", [0, 70])
def test_a_white_surface_under_every_layer_neither_gains_nor_loses_flat_light(draw, degrees):
    gltf = add_layers(
        square(pbr=GLOSSY, attributes=tilted(degrees)),
        ior={"ior": 1.8},
        specular={"specularFactor": 0.6},
        sheen={"sheenColorFactor": [1, 1, 1], "sheenRoughnessFactor": 0.5},
        clearcoat={"clearcoatFactor": 1},
    )
    assert at(draw(scene(gltf, look=HALF_LIGHT))) == approx(encoded(0.5, 0.5, 0.5), abs=2)


def test_all_fourteen_maps_draw_at_once_each_with_its_own_coordinates(draw):
    """Under a sky, glass then reads 16 textures. Each map is right in only one of its 16 texels."""
    gltf = Gltf()
    places = iter(range(1, 16))

    def texture(*texel):
        place = next(places)
        row = np.zeros((1, 16, 4))
        row[0, place] = texel
        transform = {"offset": [place / 16, 0], "texCoord": 1}
        return add_texture(gltf, row, magFilter=9728) | {"extensions": {"KHR_texture_transform": transform}}

    def white():
        return texture(255, 255, 255, 255)

    def layers(mapped):
        def maps(*names, make=white):
            return {f"{name}Texture": make() for name in names if mapped}

        def flat():
            return texture(128, 128, 255, 255)

        pbr = {"roughnessFactor": 0.5, "metallicFactor": 0.2} | maps("baseColor", "metallicRoughness")
        core = maps("occlusion", "emissive") | maps("normal", make=flat)
        uvs = tilted(40) | {"TEXCOORD_1": [[1 / 32, 0.5]] * 4}
        node = {"translation": [0.5 if mapped else -0.5, 0, 0], "scale": [0.5] * 3}
        add_square(gltf, pbr=pbr, attributes=uvs, node=node, emissiveFactor=[0.1, 0, 0], **core)
        coat = maps("clearcoat", "clearcoatRoughness") | maps("clearcoatNormal", make=flat)
        volume = {"thicknessFactor": 1, "attenuationColor": [0.5, 1, 0.2], "attenuationDistance": 0.5}
        sheen = {"sheenColorFactor": [0, 0, 1], "sheenRoughnessFactor": 0.8}
        add_layers(
            gltf,
            specular={"specularColorFactor": [1, 4, 1]} | maps("specular", "specularColor"),
            transmission={"transmissionFactor": 0.7} | maps("transmission"),
            volume=volume | maps("thickness"),
            sheen=sheen | maps("sheenColor", "sheenRoughness"),
            clearcoat={"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.3} | coat,
        )

    layers(mapped=False)
    layers(mapped=True)
    pixels = draw(scene(gltf, sky=prepare_sky(plain_sky((180, 180, 180)))))
    assert next(places) == 15
    assert at(pixels, 0.75) == approx(at(pixels, 0.25), abs=3)
    assert at(pixels, 0.75) != approx([180] * 3, abs=10)


def test_layers_that_change_nothing_compile_no_shader_of_their_own(headless):
    idle = add_layers(
        square(),
        ior={"ior": 1.5},
        specular={},
        transmission={},
        volume={"thicknessFactor": 1},
        sheen={"sheenRoughnessFactor": 1},
        clearcoat={"clearcoatRoughnessFactor": 1},
    )

    def objects_after(gltf):
        headless.picture(scene(gltf), front(), SIZE)
        with headless.current(SIZE) as (renderer, _):
            return renderer.object_count

    assert objects_after(square()) == objects_after(idle)


def test_an_unlit_material_and_a_channel_view_show_no_layer(draw):
    layers = {"transmission": {"transmissionFactor": 1}, "clearcoat": {"clearcoatFactor": 1}}
    unlit, shaded = (add_layers(square((1, 0, 0, 1), unlit=each), **layers) for each in (True, False))
    assert at(draw(scene(unlit))) == [255, 0, 0]
    assert at(draw(scene(shaded, shading=Shading.BASE_COLOR))) == [255, 0, 0]
