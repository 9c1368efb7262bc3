import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.core.gltf.material import CLAMP, MIRROR, NEAREST, REPEAT, AlphaMode, Slot
from tests.support.cards import (
    GREEN,
    SQUARE,
    card,
    covers,
    disc,
    facing_areas,
    masked,
    material,
    one_card,
    thicket,
)
from tests.support.gltf import Gltf
from tests.support.repairs import Repaired, corners, swing

pytestmark = pytest.mark.slow

LEFT_HALF = np.tile(np.arange(64) < 32, (64, 1))
RAMP = np.tile((np.arange(256) + 0.5) / 256, (4, 1))
CLAMPED = {"wrapS": CLAMP, "wrapT": CLAMP}


def cut(gltf, target="rocco"):
    return Repaired(gltf, target, asked={"cut-outs": ""}, only=frozenset(["cut-outs"]))


def lost(repaired):
    return " ".join(repaired.outcome.losses)


@pytest.mark.parametrize("mode", ["MASK", "BLEND"])
def test_a_card_is_cut_to_its_disc_and_left_opaque(mode):
    repaired = cut(one_card(disc(), mode=mode))
    areas = facing_areas(repaired.after)
    assert areas.min() > 0 and areas.sum() == pytest.approx(math.pi * 0.4**2, rel=0.01)
    ((_, part),) = repaired.after.parts
    assert part.material.alpha_mode is AlphaMode.OPAQUE
    assert np.allclose(part.uvs[0], part.positions[:, :2], atol=1e-5)
    assert 'the clear parts of the triangles of "Leaf"' in lost(repaired)


def test_no_black_is_left_under_the_edge():
    pixels = cut(one_card(disc())).after.materials[0].map(Slot.BASE_COLOR).picture.image.pixels
    assert (pixels == (*GREEN, 255)).all()


def test_an_engine_with_transparency_needs_no_cut():
    assert cut(one_card(disc()), "rocco-next").outcome.files == {}


@pytest.mark.parametrize(("cutoff", "factor", "edge"), [(0.25, 1, 0.25), (0.75, 1, 0.75), (0.4, 0.5, 0.8)])
def test_the_edge_is_where_texture_times_factor_reaches_the_cutoff(cutoff, factor, edge):
    look = {"alphaCutoff": cutoff, "color": (1, 1, 1, factor), "sampler": CLAMPED}
    assert facing_areas(cut(one_card(RAMP, look=look)).after).sum() == pytest.approx(1 - edge, abs=0.005)


def test_vertex_alpha_draws_an_edge_with_or_without_a_texture():
    fading = np.c_[np.ones((4, 3)), SQUARE[:, 1]]
    plain = Gltf()
    card(plain, material(plain, alphaMode="MASK", alphaCutoff=0.25), COLOR_0=fading)
    assert facing_areas(cut(plain).after).sum() == pytest.approx(0.75, abs=1e-4)
    both = cut(one_card(LEFT_HALF, COLOR_0=fading)).after
    assert covers(both, (0.2, 0.8), (0.2, 0.4), (0.8, 0.8)) == [True, False, False]


@pytest.mark.parametrize(
    ("wrap", "solid"),
    [(REPEAT, "#.#.#."), (MIRROR, ".##..#"), (CLAMP, "###...")],
    ids=["repeat", "mirror", "clamp"],
)
def test_a_tiled_mask_follows_its_wrap_mode(wrap, solid):
    after = cut(one_card(LEFT_HALF, look={"sampler": {"wrapS": wrap}}, uvs=SQUARE * 3 - 1)).after
    assert covers(after, *(((at + 0.5) / 6, 0.37) for at in range(6))) == [each == "#" for each in solid]
    assert facing_areas(after).min() > 0 and facing_areas(after).sum() == pytest.approx(0.5, abs=0.005)


def test_the_mask_is_read_through_its_own_uv_set_and_transform():
    info = {"texCoord": 1, "extensions": {"KHR_texture_transform": {"offset": [0.25, 0]}}}
    gltf = one_card(LEFT_HALF, look={"info": info}, TEXCOORD_1=SQUARE[:, ::-1])
    assert covers(cut(gltf).after, (0.3, 0.1), (0.3, 0.5), (0.3, 0.9)) == [True, False, True]


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.lists(st.booleans(), min_size=16, max_size=16).filter(any), st.integers(1, 3))
def test_pixel_art_keeps_its_square_texels(bits, tiles):
    alpha = np.reshape(bits, (4, 4))
    after = cut(one_card(alpha, look={"sampler": {"magFilter": NEAREST}}, uvs=SQUARE * tiles)).after
    y, x = np.mgrid[: 4 * tiles, : 4 * tiles].reshape(2, -1)
    near_corners = np.c_[x + 0.1, y + 0.85] / (4 * tiles)
    assert covers(after, *near_corners) == alpha[y % 4, x % 4].tolist()


def test_a_blended_material_that_hides_everything_changes_no_geometry_and_is_safe():
    repaired = cut(one_card(np.ones((4, 4)), mode="BLEND"))
    assert repaired.after.materials[0].alpha_mode is AlphaMode.OPAQUE
    assert np.array_equal(corners(repaired.after), corners(repaired.before))
    assert repaired.outcome.losses == ()


def test_a_wholly_clear_part_goes_but_never_the_whole_model():
    gltf = one_card(np.zeros((4, 4)))
    assert "nothing of it would be left" in cut(gltf).why_not
    card(gltf, material(gltf), z=1)
    repaired = cut(gltf)
    assert repaired.after.triangles == 2 and '1 part of "Leaf"' in lost(repaired)


@pytest.mark.parametrize(("z", "lifted"), [(0, True), (0.1, False)])
def test_only_a_decal_that_lies_on_a_surface_is_lifted(z, lifted):
    gltf = one_card(disc(), mode="BLEND", z=z)
    card(gltf, material(gltf))
    decal, wall = (part.positions[:, 2] for _, part in cut(gltf).after.parts)
    assert (wall == 0).all()
    assert np.allclose(decal, z + 0.0005 * math.sqrt(2) * lifted, atol=1e-6)


def test_new_vertices_follow_the_skin_and_the_morphs():
    weights = np.c_[1 - SQUARE[:, 0], SQUARE[:, 0], np.zeros((4, 2))]
    joints = np.where(weights > 0, [0, 1, 0, 0], 0).astype(np.uint8)
    gltf = one_card(disc(), JOINTS_0=joints, WEIGHTS_0=weights)
    gltf.first_primitive["targets"] = [{"POSITION": gltf.accessor(np.c_[np.zeros((4, 2)), SQUARE[:, 1]])}]
    nodes = [gltf.node(), gltf.node()]
    binds = gltf.accessor([np.eye(4).ravel().tolist()] * 2)
    gltf.json["nodes"][0]["skin"] = gltf.add("skins", joints=nodes, inverseBindMatrices=binds)
    gltf.clip("Lift", (nodes[1], "translation", [0, 1], [[0, 0, 0], [0, 0, 1]]), swing(nodes[0], degrees=0))
    after = cut(gltf).after
    ((_, part),) = after.parts
    assert np.allclose(part.morphs[0].positions[:, 2], part.positions[:, 1], atol=1e-5)
    raised = corners(after, 0, 1.0)
    assert np.allclose(raised[..., 2], raised[..., 0], atol=1e-5)


def test_many_cards_get_coarser_outlines_within_the_vertex_limit():
    repaired = cut(thicket(4000, disc()))
    assert repaired.outcome.after.loads and 30_000 < repaired.after.vertices <= 65_535
    triangles = corners(repaired.after)
    area = np.linalg.norm(np.cross(*(triangles[:, 1:] - triangles[:, :1]).swapaxes(0, 1)), axis=1).sum() / 2
    assert area == pytest.approx(4000 * math.pi * 0.04**2, rel=0.15)


def test_a_mask_that_repeats_too_often_to_cut_is_named():
    repaired = cut(one_card(disc(radius=0.45), uvs=SQUARE * 2000))
    assert repaired.after.triangles == 2
    assert 'the outlines of "Leaf", for lack of vertices' in lost(repaired)


def test_a_variant_of_another_part_keeps_its_mask():
    gltf = one_card(disc())
    mappings = {"KHR_materials_variants": {"mappings": [{"material": 0, "variants": [0]}]}}
    card(gltf, material(gltf, masked(np.ones((2, 2)))), z=1, extensions=mappings)
    gltf.json["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "Holed"}]}}
    gltf.extension("KHR_materials_variants")
    other = cut(gltf).after.with_variant("Holed").parts[1][1].material
    assert other.alpha_mode is AlphaMode.MASK
    assert other.map(Slot.BASE_COLOR).picture.image.pixels[0, 0, 3] == 0
