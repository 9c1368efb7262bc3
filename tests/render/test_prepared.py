import io

import numpy as np
import PIL.Image
import pytest

from asset_studio.core.gltf.build import decode_model
from asset_studio.render.prepared import prepare
from tests.support.gltf import png, textured_tri
from tests.support.pictures import HALVED_CHECKER, checkered_tri


def photo():
    return png((200, 100, 50), (256, 256), "JPEG")


def test_a_small_picture_of_a_jpeg_leaves_the_models_own_image_whole():
    model = decode_model(textured_tri(photo(), "image/jpeg").glb())
    (picture,) = model.pictures
    assert picture.draft(32).width == 32
    (levels,) = prepare(model, max_texture=32).textures.values()
    assert levels[0].shape == (32, 32, 4) and np.allclose(levels[0], (200, 100, 50, 255), atol=3)
    assert picture.image.width == 256


def test_a_cut_off_jpeg_is_left_unset():
    output = io.BytesIO()
    PIL.Image.effect_noise((256, 256), 60).save(output, "JPEG")
    model = decode_model(textured_tri(output.getvalue()[:2000], "image/jpeg").glb())
    prepared = prepare(model, max_texture=32)
    assert not prepared.textures and not prepared.parts[0].geometry.uv_slots


@pytest.mark.parametrize("max_texture", [256, 4096])
def test_a_converted_map_is_converted_at_any_size(max_texture):
    gltf = textured_tri(photo(), "image/jpeg")
    maps = {"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 0}}
    gltf.json["materials"] = [{"extensions": {"KHR_materials_pbrSpecularGlossiness": maps}}]
    textures = prepare(decode_model(gltf.glb()), max_texture).textures
    assert len(textures) == 2
    for (picture, _), levels in textures.items():
        assert np.array_equal(levels[0], picture.image.pixels)


@pytest.mark.parametrize(("use", "grey"), HALVED_CHECKER.items())
def test_a_large_map_is_scaled_down_as_its_material_reads_it(use, grey):
    (levels,) = prepare(decode_model(checkered_tri(use).glb()), max_texture=4).textures.values()
    assert levels[0].shape == (4, 4, 4) and (levels[0] == (grey, grey, grey, 128)).all()
