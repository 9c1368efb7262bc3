import base64

import numpy as np
import pytest

from asset_studio.core.color import srgb_to_linear
from asset_studio.core.gltf.material import Slot
from asset_studio.core.images import decode_image
from tests.support.gltf import TRIANGLE, Gltf, png, textured_tri
from tests.support.pictures import add_layers
from tests.support.repairs import Repaired
from tests.support.validator import validator_errors

pytestmark = pytest.mark.slow

BAKE = {"bake-materials": ""}
RED = png((255, 0, 0, 255))
NOISE = np.random.default_rng(1).integers(0, 256, (8, 8, 3), np.uint8)
INSIDE = np.array([[1.5, 1.5], [6.5, 2.5], [3.5, 5.5]]) / 8  # the centres of three texels


def sampled(model, slot=Slot.BASE_COLOR):
    """What each corner shows in this slot: the nearest texel, times the factors and the vertex colour."""
    found = []
    for _, part in model.parts:
        material = part.material
        factor = {
            Slot.BASE_COLOR: material.base_color[:3],
            Slot.METALLIC_ROUGHNESS: (0, material.roughness, material.metallic),
            Slot.EMISSIVE: material.emissive,
        }[slot]
        values = np.tile(np.array(factor, float), (len(part.positions), 1))
        if source := material.map(slot):
            pixels = source.picture.image.pixels
            uvs = np.c_[part.uvs[source.uv_set], np.ones(len(values))] @ np.array(source.uv_transform).T
            x, y = (uvs % 1 * pixels.shape[1::-1]).astype(int).T
            texels = pixels[y, x, :3] / 255
            values *= srgb_to_linear(texels) if slot.srgb else texels
        if slot is Slot.BASE_COLOR and part.colors is not None:
            values *= part.colors[:, :3]
        found.append(values[part.indices])
    return np.vstack(found)


def painted(*materials, uvs=INSIDE):
    """A triangle for each material. A `baseColorTexture` of True is the noise picture."""
    gltf = Gltf()
    for keys in materials:
        pbr = {key: value for key, value in keys.items() if key.startswith(("base", "metallic", "roughness"))}
        if pbr.get("baseColorTexture") is True:
            pbr["baseColorTexture"] = {"index": gltf.texture(png(NOISE))}
        rest = {key: value for key, value in keys.items() if key not in pbr}
        material = gltf.add("materials", pbrMetallicRoughness=pbr, **rest)
        gltf.node(mesh=gltf.mesh(gltf.primitive(TEXCOORD_0=uvs, material=material)))
    return gltf


def webp():
    gltf = textured_tri(png(NOISE, format="WEBP"), "image/webp")
    gltf.json["textures"] = [{"extensions": {"EXT_texture_webp": {"source": 0}}}]
    gltf.extension("EXT_texture_webp", required=True)
    return gltf


def specular(maps):
    gltf = painted({})
    older = {"diffuseFactor": [0.5, 1, 1, 1], "specularFactor": [0.3] * 3, "glossinessFactor": 0.8}
    older |= {key: {"index": gltf.texture(png(NOISE, format="JPEG"), "image/jpeg")} for key in maps}
    gltf.json["materials"][0]["extensions"] = {"KHR_materials_pbrSpecularGlossiness": older}
    gltf.extension("KHR_materials_pbrSpecularGlossiness", required=True)
    return gltf


def transformed(**emissive):
    gltf = painted({"baseColorTexture": True})
    gltf.extension("KHR_texture_transform")
    gltf.first_primitive["attributes"]["TEXCOORD_1"] = gltf.accessor(INSIDE[::-1] / [2, 1])
    transform = {"offset": [0.5, 0], "scale": [2, 1], "rotation": np.pi / 2}
    material = gltf.json["materials"][0]
    material["pbrMetallicRoughness"]["baseColorTexture"] |= {
        "texCoord": 1,
        "extensions": {"KHR_texture_transform": transform},
    }
    material |= emissive
    return gltf


def flat_colors():
    return painted(
        {"baseColorFactor": [0.4, 0.2, 0.1, 1], "name": "Bark", "metallicFactor": 0},
        {"baseColorFactor": [0.1, 0.6, 0.1, 1], "roughnessFactor": 0.3, "emissiveFactor": [0, 0.5, 0]},
    )


def mixed_maps():
    tinted = {"baseColorTexture": True, "baseColorFactor": [1, 0.5, 0.25, 1], "alphaMode": "MASK"}
    return painted(
        {"baseColorFactor": [0, 0, 1, 1]}, {"baseColorTexture": True}, tinted, uvs=INSIDE + np.array([2, -1])
    )


def voxels():
    gltf = Gltf()
    colors = np.repeat([[1, 0, 0.0], [0.2, 0.4, 1]], 3, axis=0)
    gltf.node(mesh=gltf.mesh(gltf.primitive(TRIANGLE * 2, COLOR_0=colors, material=gltf.add("materials"))))
    return gltf


@pytest.mark.parametrize(
    ("uri", "beside"),
    [
        ("Textures/color%20map.png", {"meshes/Textures/color map.png": RED}),
        ("data:image/png;base64," + base64.b64encode(RED).decode(), {}),
    ],
)
def test_an_outside_png_is_embedded_byte_for_byte(uri, beside):
    fixed = Repaired(textured_tri(uri=uri), "rocco", beside=beside)
    assert list(fixed.outcome.files) == ["meshes/m.glb"]
    assert bytes(fixed.engine.pictures[0].data) == RED


@pytest.mark.parametrize("uri", ["gone.png", "../../secret.png"])
def test_a_texture_that_is_missing_or_outside_the_root_is_named(uri):
    fixed = Repaired(textured_tri(uri=uri), beside={"../secret.png": RED})
    assert fixed.outcome.files == {}
    assert uri.rpartition("/")[2] in fixed.why_not


@pytest.mark.parametrize(
    "build",
    [
        lambda: textured_tri(png(NOISE, format="JPEG"), "image/jpeg"),
        lambda: textured_tri(png(NOISE, format="JPEG"), "image/png"),
        lambda: textured_tri(png(NOISE), "image/jpeg"),
        lambda: textured_tri(uri="a.jpg"),
        webp,
    ],
)
def test_other_formats_become_png_with_the_same_pixels(build):
    fixed = Repaired(build(), beside={"meshes/a.jpg": png(NOISE, format="JPEG")})
    assert fixed.outcome.after.notes == ()
    assert np.array_equal(fixed.engine.pictures[0].image.pixels, fixed.before.pictures[0].image.pixels)
    assert "extensionsUsed" not in fixed.json
    assert b"JFIF" not in fixed.data


@pytest.mark.parametrize("maps", [[], ["diffuseTexture"], ["diffuseTexture", "specularGlossinessTexture"]])
def test_specular_glossiness_draws_in_the_engine_as_in_the_preview(maps):
    fixed = Repaired(specular(maps))
    for slot in (Slot.BASE_COLOR, Slot.METALLIC_ROUGHNESS):
        assert np.allclose(sampled(fixed.engine, slot), sampled(fixed.before, slot), atol=1e-6)
    assert len(fixed.json.get("images", ())) == len(maps)
    assert "extensionsRequired" not in fixed.json


def test_a_transformed_second_uv_set_becomes_the_first():
    fixed = Repaired(transformed())
    assert fixed.outcome.after.notes == ()
    assert np.array_equal(sampled(fixed.engine), sampled(fixed.before))


def test_a_map_with_other_coordinates_keeps_them_and_is_named():
    fixed = Repaired(transformed(emissiveTexture={"index": 0}, emissiveFactor=[1, 1, 1]))
    assert np.array_equal(sampled(fixed.engine), sampled(fixed.before))
    assert np.array_equal(sampled(fixed.after, Slot.EMISSIVE), sampled(fixed.before, Slot.EMISSIVE))
    assert "different coordinates" in fixed.why_not


@pytest.mark.parametrize("build", [flat_colors, mixed_maps, voxels])
def test_baked_materials_draw_under_roccos_one_material_as_authored(build):
    fixed = Repaired(build(), "rocco", asked=BAKE)
    assert (fixed.outcome.after.notes, fixed.outcome.suggested) == ((), ())
    color = sampled(fixed.before) + sampled(fixed.before, Slot.EMISSIVE)
    assert np.allclose(sampled(fixed.engine), color.clip(0, 1), atol=0.005)
    surfaces = (sampled(each, Slot.METALLIC_ROUGHNESS) for each in (fixed.engine, fixed.before))
    assert np.allclose(*surfaces, atol=0.005)


def test_baking_keeps_the_old_names_and_not_the_old_pictures():
    assert Repaired(flat_colors(), asked=BAKE).json["materials"][0]["name"] == "Bark"
    assert len(Repaired(mixed_maps(), asked=BAKE).json["images"]) == 1


def test_textures_are_capped_in_proportion_and_keep_the_colour_under_clear_pixels():
    fixed = Repaired(textured_tri(png((9, 99, 199, 0), (64, 16))), asked={"cap-textures": "32"})
    pixels = decode_image(fixed.engine.pictures[0].data).pixels
    assert (pixels.shape, pixels[3, 3].tolist()) == ((8, 32, 4), [9, 99, 199, 0])
    assert "64 × 16" in fixed.outcome.losses[0]


def test_the_validator_finds_nothing_wrong():
    others = transformed(emissiveTexture={"index": 0})
    outputs = [
        Repaired(each) for each in (webp(), specular(["specularGlossinessTexture"]), transformed(), others)
    ]
    outputs += [Repaired(build(), asked=BAKE) for build in (flat_colors, mixed_maps, voxels)]
    assert validator_errors(*(fixed.data for fixed in outputs)) == [set()] * len(outputs)


def test_a_bake_is_not_held_up_by_the_maps_of_a_coat_and_names_its_loss():
    gltf = painted({"baseColorTexture": True}, {"baseColorFactor": [1, 0, 0, 1]})
    tiled = {"index": gltf.texture(b"not a picture"), "texCoord": 1}
    fixed = Repaired(
        add_layers(gltf, clearcoat={"clearcoatFactor": 1, "clearcoatTexture": tiled}), "rocco", asked=BAKE
    )
    assert len(fixed.after.materials) == 1
    assert np.allclose(sampled(fixed.after), sampled(fixed.before), atol=0.005)
    assert any("KHR_materials_clearcoat" in loss for loss in fixed.outcome.losses)
