import io

import numpy as np
import PIL.Image
import pytest

from asset_studio.core.gltf.material import AlphaMode, Slot
from asset_studio.core.sources import MemorySource
from asset_studio.formats.load import read_image
from tests.support.gltf import png
from tests.support.meshes import converted, named_files, row_png
from tests.support.validator import validator_errors

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"
RED, GREEN, FLAT = (255, 0, 0), (0, 255, 0), (128, 128, 255)
PICTURES = {
    "kit/green.png": row_png(GREEN, GREEN),
    "kit/cut.png": row_png(0, 255),
    "kit/ramp.png": row_png(51, 102, 153, 204),
    "kit/decal.png": row_png((*RED, 0), (*RED, 255)),
    "kit/normals.png": row_png(FLAT),
}


def convert(statements, files=(), head="mtllib my kit.mtl\nusemtl wood\n", body=TRIANGLE, comment=""):
    library = {"kit/my kit.mtl": f"{comment}\nnewmtl wood\n{statements}"}
    return converted("kit/crate.obj", head + body, library | PICTURES | dict(files))


def test_materials_keep_their_values():
    result = convert("Kd 1,0 0,0 0,0\nNs 250 # shiny\n\tKe\t0 2 0\nPm 0.5\nPc 1\nPs 0.5")
    material = result.part.material
    assert (material.base_color, material.metallic, material.roughness) == ((1, 0, 0, 1), 0.5, 0.5)
    assert set(result.json["extensionsUsed"]) == {
        f"KHR_materials_{each}" for each in ("emissive_strength", "clearcoat", "sheen")
    }
    assert (result.losses, validator_errors(result.glb)) == ("", [set()])


@pytest.mark.parametrize(
    ("statements", "opacity"),
    [("d 0.25", 0.25), ("Tr 0.75", 0.25), ("Tf .25 .25 .25", 0.25), ("d 1\nTr 1\nTf 0 0 0", 1)],
)
def test_each_tools_transparency_is_read(statements, opacity):
    result = convert(statements)
    material = result.part.material
    assert (material.base_color[3], result.losses) == (opacity, "")
    assert material.alpha_mode is (AlphaMode.BLEND if opacity < 1 else AlphaMode.OPAQUE)


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("old oak.png", "kit/old oak.png"),
        ("-s 1 1 1 -clamp on ..\\maps\\100%.png", "maps/100%.png"),
        ("-o 0 0 2.png", "kit/2.png"),
        ("oak - Copy.png", "kit/oak - Copy.png"),
        ('"C:\\Users\\art\\oak.png"', "kit/oak.png"),
        ("Oak.PNG -bm 1", "kit/textures/oak.png"),
        ("oak.tga", "kit/oak.tga"),
    ],
)
def test_a_texture_is_found_and_embedded(line, path):
    picture = io.BytesIO()
    PIL.Image.new("RGB", (2, 2), RED).save(picture, path[-3:])
    files = {path: picture.getvalue(), "kit/my kit.mtl": f"newmtl wood\nKd 0 0 0\nmap_Kd {line}"}
    result = convert("", files)
    assert result.texels(Slot.BASE_COLOR)[0, 0].tolist() == [*RED, 255]
    assert (result.part.material.base_color, result.losses, result.model.side_files) == ((1, 1, 1, 1), "", ())
    assert named_files("kit/crate.obj", "mtllib my kit.mtl", files) == {path}


@pytest.mark.parametrize(
    ("statements", "color", "alpha", "mode"),
    [
        ("map_Kd green.png\nmap_d cut.png", GREEN, [0, 255], AlphaMode.MASK),
        ("map_Kd green.png\nmap_d decal.png", GREEN, [0, 255], AlphaMode.MASK),
        ("map_Kd green.png\nmap_d ramp.png", GREEN, [51, 102, 153, 204], AlphaMode.BLEND),
        ("map_Kd green.png\nmap_d -imfchan r -mm 1 -1 cut.png", GREEN, [255, 0], AlphaMode.MASK),
        ("map_Kd decal.png\nmap_d decal.png", RED, [0, 255], AlphaMode.MASK),
        ("map_Kd green.png\nmap_d green.png", GREEN, [255, 255], AlphaMode.OPAQUE),
        ("map_d decal.png", (255, 255, 255), [0, 255], AlphaMode.MASK),
        ("map_Kd -mm 0.2 0.4 green.png\nmap_Ka green.png", (51, 153, 51), [255, 255], AlphaMode.OPAQUE),
    ],
)
def test_colour_and_opacity_maps_become_one_texture(statements, color, alpha, mode):
    result = convert(statements)
    assert result.texels(Slot.BASE_COLOR).tolist() == [[[*color, each] for each in alpha]]
    assert (result.part.material.alpha_mode, result.losses) == (mode, "")


@pytest.mark.parametrize(
    ("comment", "statements", "roughness", "metallic"),
    [
        ("", "map_Pr ramp.png\nmap_Pm cut.png", 51, 0),
        ("", "map_Ns ramp.png\nPm 1", 204, 255),
        ("", "map_Pm ramp.png", 255, 51),
        ("# Blender 4.2 MTL File", "map_Ns ramp.png\nmap_refl cut.png", 51, 0),
    ],
)
def test_roughness_and_metal_maps_become_one_texture(comment, statements, roughness, metallic):
    result = convert(statements, comment=comment)
    assert result.texels(Slot.METALLIC_ROUGHNESS)[0, 0, 1:3].tolist() == [roughness, metallic]
    assert (result.part.material.roughness, result.part.material.metallic, result.losses) == (1, 1, "")


def test_a_map_keeps_its_place_and_clamping():
    result = convert("map_Kd -o 0.25 0.5 0 -s 4 2 1 -clamp on green.png\nmap_Ke green.png\nmap_ao ramp.png")
    (material,) = result.json["materials"]
    color = material["pbrMetallicRoughness"]["baseColorTexture"]
    # The file's top edge, v = 1, finds v = 2.5, which is -1.5 counted from the top.
    assert color["extensions"]["KHR_texture_transform"] == {
        "offset": [0.25, -1.5],
        "scale": [4, 2],
        "rotation": 0,
    }
    assert result.json["samplers"][result.json["textures"][color["index"]]["sampler"]]["wrapT"] == 33071
    assert (material.keys() >= {"emissiveTexture", "occlusionTexture"}, len(result.json["images"])) == (
        True,
        2,
    )
    assert (result.losses, validator_errors(result.glb)) == ("", [set()])


@pytest.mark.parametrize(
    "statements",
    [
        "norm -bm 0.5 normals.png",
        "bump normals.png -bm 0.5",
        "map_Bump -bm 0.5 normals.png\nbump -bm 0.5 normals.png",
    ],
)
def test_a_normal_map_keeps_its_strength(statements):
    result = convert(statements)
    assert (result.json["materials"][0]["normalTexture"]["scale"], result.losses) == (0.5, "")


@pytest.mark.parametrize(
    ("statements", "named"),
    [
        ("d 0", "wholly clear"),
        ("Kd 1 0 0\nmap_Kd green.png", 'colour of "wood"'),
        ("map_Kd decal.png", 'alpha of "decal"'),
        ("map_Bump ramp.png", '"ramp"'),
        ("map_Ks cut.png\ndisp cut.png\nrefl -type sphere cut.png", '"map_Ks", "disp" and "refl"'),
        ("map_Kd green.png\nmap_Ka cut.png", '"map_Ka"'),
        ("Ks 1 0 0\nNi 2.4\nTf 1 0 0\nillum 7\nsharpness 9", '"Ks", "Ni", "Tf", "illum" and "sharpness"'),
        ("Kd spectral red.rfl\nNs 1.#QNAN", '"Kd" and "Ns"'),
        (
            "map_Kd -t 1 1 1 -boost 2 -blendu off -imfchan r green.png",
            '"-t", "-boost", "-blendu" and "-imfchan"',
        ),
        ("map_Kd green.png\nmap_d -s 2 2 cut.png", "placement"),
        ("map_Kd ../../../oak.png", '"oak.png"'),
        ("map_Kd my kit.mtl", '"my kit.mtl"'),
    ],
)
def test_what_is_not_carried_over_is_named(statements, named):
    assert named in convert(statements).losses


def test_values_that_change_nothing_are_no_loss():
    assert convert("Ka 1 1 1\nKs 0.5 0.5 0.5\nKe 0 0 0\nNi 1.45\nd 1\nillum 2\nTf 1 1 1").losses == ""


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (TRIANGLE.replace("f 1/1 2/2 3/3", "f 1 2 3"), "no UVs"),
        (TRIANGLE.replace("v 0 0 0", "v 0 0 0 1 0 0"), "vertex colours"),
    ],
)
def test_a_map_that_the_geometry_does_not_suit_is_named(body, named):
    assert named in convert("map_Kd green.png", body=body).losses


@pytest.mark.parametrize(
    ("head", "is_guess"),
    [
        ("mtllib my kit.mtl\n", True),
        ("mtllib My Kit.MTL\nusemtl wood\n", True),
        ("mtllib old name.mtl\nusemtl wood\n", True),
        ("usemtl wood\n", True),
        ("mtllib crate.mtl my kit.mtl\nusemtl Wood\n", False),
    ],
)
def test_the_material_that_was_meant_is_found(head, is_guess):
    result = convert("Kd 1 0 0", {"kit/crate.mtl": "newmtl wood\nKd 1 0 0"}, head)
    assert (result.part.material.base_color, result.losses, bool(result.notes)) == (
        (1, 0, 0, 1),
        "",
        is_guess,
    )


def test_with_no_usemtl_and_several_materials_none_is_guessed():
    assert '"wood" and "iron"' in convert("newmtl iron", head="mtllib my kit.mtl\n").losses


def test_a_library_that_is_something_else_says_what():
    result = convert("", {"kit/my kit.mtl": "version https://git-lfs.github.com/spec/v1\n"})
    assert ("Git LFS" in result.losses, "defines" in result.losses) == (True, False)


def test_a_texture_that_is_embedded_as_it_is_loses_nothing():
    deep = png(np.full((2, 2), 40_000, np.uint16))
    assert read_image(MemorySource({"t.png": deep}), "t.png")[1].losses
    assert convert("map_Kd t.png", {"t.png": deep}).losses == ""
