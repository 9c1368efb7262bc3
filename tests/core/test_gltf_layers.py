"""The material extensions that the core reads into `Layers`, and its advice on those that it does not."""

import pytest

from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.material import Layers, Slot
from asset_studio.core.gltf.memory import gpu_memory
from tests.support.gltf import png, tri
from tests.support.pictures import add_layers, square


def layers_of(**extensions):
    return decode_model(add_layers(square(), **extensions).glb()).materials[0].layers


def test_empty_extensions_change_nothing_and_need_no_advice_even_if_required():
    names = ("ior", "specular", "transmission", "volume", "sheen", "clearcoat")
    gltf = add_layers(square(), **{name: {} for name in names})
    gltf.json["extensionsRequired"] = gltf.json["extensionsUsed"]
    model = decode_model(gltf.glb())
    assert (model.materials[0].layers, model.advice) == (Layers(), ())


def test_factors_out_of_range_are_clamped():
    assert layers_of(
        ior={"ior": 0.5},
        specular={"specularFactor": 7, "specularColorFactor": [-1, 3, 0]},
        transmission={"transmissionFactor": 2},
        volume={"thicknessFactor": -1, "attenuationDistance": 0},
        clearcoat={"clearcoatFactor": -0.5},
    ) == Layers(ior=1, specular_color=(0, 3, 0), transmission=1)


def test_an_exporters_slips_are_forgiven():
    volume = {"attenuationDistance": None, "attenuationColor": [0.5, 1, 1, 1]}
    assert layers_of(volume=volume, sheen=None) == Layers(attenuation_color=(0.5, 1, 1))


@pytest.mark.parametrize(
    "malformed",
    [
        1.5,
        [],
        {"sheenColorFactor": 0.5},
        {"sheenRoughnessFactor": "\ud800"},
        {"sheenColorTexture": "cloth.png"},
    ],
)
def test_a_malformed_extension_costs_only_itself(malformed):
    assert layers_of(sheen=malformed, clearcoat={"clearcoatFactor": 1}) == Layers(clearcoat=1)


def test_their_maps_count_as_pictures_and_as_memory():
    gltf = square()
    plain = gpu_memory(decode_model(gltf.glb()))
    texture = {"index": gltf.texture(png(size=(6, 6))), "texCoord": 1}
    model = decode_model(add_layers(gltf, sheen={"sheenColorTexture": texture}).glb())
    assert model.materials[0].map(Slot.SHEEN_COLOR).uv_set == 1
    assert (len(model.pictures), gpu_memory(model) - plain) == (1, 6 * 6 * 4 * 4 // 3)


@pytest.mark.parametrize(
    "name",
    [
        *(
            f"KHR_materials_{each}"
            for each in ("anisotropy", "iridescence", "dispersion", "diffuse_transmission")
        ),
        *("EXT_materials_bump", "KHR_lights_punctual"),
    ],
)
def test_what_is_not_drawn_is_said_of_the_preview_and_asks_for_no_change(name):
    gltf = tri()
    gltf.extension(name)
    (advice,) = decode_model(gltf.glb()).advice
    assert name in advice.finding
    assert "preview lacks" in advice.finding
    assert advice.remedy == "Judge the look in the game."
