"""Each repair keeps a file's material variants right, or names them as lost."""

import numpy as np
import pytest

from asset_studio.core.gltf.material import Slot
from tests.support.compressed import draco
from tests.support.extensions import VARIANTS, add_variant, paint, sofa
from tests.support.gltf import Gltf, png
from tests.support.repairs import Repaired
from tests.support.validator import validator_errors

pytestmark = pytest.mark.slow

UVS = {"TEXCOORD_0": [[0, 0], [1, 0], [0, 1]], "TEXCOORD_1": [[0.5, 0.5], [0.75, 0.5], [0.5, 0.25]]}
WAYS = {
    "plain": {},
    "tiled": {"extensions": {"KHR_texture_transform": {"scale": [4, 4]}}},
    "shifted": {"extensions": {"KHR_texture_transform": {"offset": [0.5, 0], "rotation": 1, "texCoord": 1}}},
    "second": {"texCoord": 1},
}


def swapped(first, second):
    """Two parts, each of which wears the other's material in the variant "Swap", and its own in "Same"."""
    gltf = Gltf()
    gltf.extension("KHR_texture_transform")
    materials = [paint(gltf, name, **keys) for name, keys in (("a", first), ("b", second))]
    parts = [gltf.primitive(material=each, **UVS) for each in materials]
    for part in parts:
        gltf.node(mesh=gltf.mesh(part))
    add_variant(gltf, "Swap", *zip(parts, materials[::-1], strict=True))
    return add_variant(gltf, "Same", *zip(parts, materials, strict=True))


def looks(model):
    return [model, *map(model.with_variant, model.variants)]


def sampled(model):
    """Where each part's base colour map is read, in the default look and then in each variant."""
    found = []
    for _, part in (each for look in looks(model) for each in look.parts):
        texture = part.material.declared_maps[Slot.BASE_COLOR]
        found.append(np.c_[part.uvs[texture.uv_set], np.ones(3)] @ np.array(texture.uv_transform).T)
    return np.array(found)


def colours(model):
    return [
        part.material.map(Slot.BASE_COLOR).picture.image.pixels[0, 0, :3].tolist() for _, part in model.parts
    ]


def photographed():
    gltf = sofa()
    photo = paint(gltf, "photo", data=png((0, 0, 0), (64, 64), "JPEG"), mime="image/jpeg")
    return add_variant(gltf, "Photo", (gltf.first_primitive, photo))


@pytest.mark.parametrize("first", ["tiled", "shifted", "second"])
@pytest.mark.parametrize("second", WAYS)
def test_after_baking_uvs_every_variant_samples_where_it_did(first, second):
    fixed = Repaired(swapped({"info": WAYS[first]}, {"info": WAYS[second]}))
    assert (fixed.outcome.applied, fixed.outcome.losses) == (("bake-uvs",), ())
    assert sampled(fixed.after) == pytest.approx(sampled(fixed.before), abs=1e-6)
    assert [mesh["primitives"][0]["material"] for mesh in fixed.json["meshes"]] == [0, 1]


def test_baking_materials_names_the_variants_that_it_drops():
    gltf = sofa()
    gltf.first_primitive["material"] = 2
    fixed = Repaired(gltf, "rocco", asked={"bake-materials": ""})
    assert fixed.outcome.losses == ('Loses the variants "Navy" and "Lime".',)
    assert (VARIANTS in str(fixed.json), len(fixed.json["images"])) == (False, 1)


def test_the_pictures_of_variants_are_capped_too():
    fixed = Repaired(photographed(), asked={"cap-textures": "8"})
    image = fixed.after.with_variant("Photo").pictures[0].image
    assert (image.width, image.format) == (8, "PNG")
    assert colours(fixed.after.with_variant("Lime")) == [[0, 255, 0], [255, 0, 0]]


def test_the_pictures_of_variants_are_embedded_with_the_others():
    gltf = sofa()
    gltf.json["images"] = [{"uri": f"{name}.png"} for name in "rbg"]
    beside = {f"meshes/{name}.png": png((at, 0, 0)) for at, name in enumerate("rbg")}
    fixed = Repaired(gltf, beside=beside)
    assert fixed.after.side_files == ()
    assert [colours(each)[0][0] for each in looks(fixed.after)] == [0, 1, 2]


@pytest.mark.parametrize("both", [False, True])
def test_back_faces_leave_no_variant_with_two_sides_that_fight_or_one_too_few(both):
    gltf = swapped({"doubleSided": True}, {"doubleSided": both})
    gltf.json["nodes"][1]["translation"] = [2, 0, 0]
    fixed = Repaired(gltf, asked={"back-faces": ""})
    sides = [
        [(part.triangles, part.material.double_sided) for _, part in each.parts]
        for each in looks(fixed.after)
    ]
    if both:
        assert (sides, fixed.outcome.losses) == ([[(2, False)] * 2] * 3, ())
    else:
        assert sides == [[(2, False), (1, False)], [(2, False), (1, True)], [(2, False), (1, False)]]
        assert fixed.outcome.losses == ('Loses the unseen backs of the variants that use "b".',)


def test_tangents_name_a_variant_whose_normal_map_they_do_not_fit():
    gltf = swapped({"normalTexture": {"index": 0}}, {})
    other = paint(gltf, "worn", normalTexture={"index": 0, "texCoord": 1})
    fixed = Repaired(add_variant(gltf, "Worn", (gltf.first_primitive, other)))
    assert fixed.outcome.applied == ("make-tangents",)
    assert '"worn", which use other UVs' in fixed.outcome.losses[0]


@pytest.mark.parametrize("target", ["web", "rocco-next"])
def test_keeping_one_variant_makes_the_engine_draw_it(target):
    fixed = Repaired(sofa(required=True), target, asked={"keep-variant": "Lime"})
    assert colours(fixed.engine) == [[0, 255, 0], [255, 0, 0]]
    assert fixed.outcome.losses == ("Loses the default materials.", 'Loses the variant "Navy".')
    assert (VARIANTS in str(fixed.json), len(fixed.json["images"]), fixed.outcome.after.advice) == (
        False,
        2,
        (),
    )


def test_the_variant_that_is_kept_gets_the_repairs_that_it_needs():
    assert Repaired(photographed(), asked={"keep-variant": "Photo"}).outcome.applied == (
        "keep-variant",
        "convert-to-png",
    )


@pytest.mark.parametrize("junk", [3, {"mappings": 3}, {"mappings": [3, {"material": "x"}, {"material": 99}]}])
def test_malformed_mappings_do_not_stop_a_repair(junk):
    gltf = sofa()
    gltf.first_primitive["extensions"][VARIANTS] = junk
    assert Repaired(gltf, asked={"cap-textures": "2"}).outcome.applied == ("cap-textures",)


def test_a_misspelt_variant_changes_nothing():
    fixed = Repaired(sofa(), asked={"keep-variant": "Lemon"})
    assert not fixed.outcome.files
    assert 'Its variants are "Navy" and "Lime"' in fixed.why_not


def test_the_results_are_valid_and_keep_their_variants():
    packed = draco()
    add_variant(packed, "Gold", (packed.first_primitive, packed.add("materials", name="gold")))
    kept = [
        Repaired(packed),
        Repaired(swapped({"info": WAYS["tiled"]}, {"info": WAYS["shifted"]})),
        Repaired(swapped({"doubleSided": True}, {}), asked={"back-faces": ""}),
        Repaired(photographed(), asked={"cap-textures": "2", "height": "3"}),
    ]
    assert [each.after.variants for each in kept] == [each.before.variants for each in kept]
    assert kept[0].after.with_variant("Gold").materials[0].name == "gold"
    dropped = [
        Repaired(sofa(True), asked={"keep-variant": "Navy"}),
        Repaired(swapped({}, {"color": (9, 9, 9)}), asked={"bake-materials": ""}),
    ]
    assert validator_errors(*(each.data for each in kept + dropped)) == [set()] * 6
