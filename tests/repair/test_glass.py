import numpy as np
import pytest

from asset_studio.core.color import linear_to_srgb
from asset_studio.core.gltf.material import AlphaMode, Slot
from asset_studio.repair.surface.glass import glass_names
from tests.support.cards import card, covers, disc, facing_areas, masked, material, one_card
from tests.support.gltf import Gltf, png
from tests.support.repairs import Repaired

pytestmark = pytest.mark.slow

TRANSMISSION = "KHR_materials_transmission"
CHECKS = np.indices((8, 8)).sum(axis=0) % 2


def settled(gltf, value="", target="rocco"):
    return Repaired(gltf, target, asked={"settle-glass": value}, only=frozenset(["settle-glass"]))


def framed(color, picture=None, **keys):
    """A pane just before a red wall, or before a picture."""
    gltf = Gltf()
    card(gltf, material(gltf, picture, color=(1, 1, 1, 1) if picture else (1, 0, 0, 1), name="Wall"))
    card(gltf, material(gltf, color=color, name="Window", **keys or {"alphaMode": "BLEND"}), z=0.01)
    return gltf


def names(model):
    return [each.name for each in model.materials]


def test_tinted_glass_becomes_opaque_in_the_colour_that_it_appeared_to_have():
    window = settled(framed((0, 0, 1, 0.4))).after.materials[1]
    assert window.alpha_mode is AlphaMode.OPAQUE and window.base_color[3] == 1
    assert linear_to_srgb(np.array(window.base_color[:3])) == pytest.approx([0.6, 0, 0.4], abs=0.01)


def test_faint_glass_over_a_picture_is_dropped():
    repaired = settled(framed((1, 1, 1, 0.15), masked(CHECKS, (255, 255, 255))))
    assert names(repaired.after) == ["Wall"]
    assert 'Loses 1 part of "Window".' in repaired.outcome.losses


@pytest.mark.parametrize(
    ("value", "left"),
    [("Window:drop", 1), ("drop", 1), ("Win*:opaque,*:drop", 2), ("Window:opaque,Wi*dow*:drop", 2)],
)
def test_the_user_chooses_and_the_closest_pattern_wins(value, left):
    assert len(settled(framed((0, 0, 1, 0.4)), value).after.parts) == left


def test_a_name_that_matches_nothing_is_reported_with_those_that_would():
    why = settled(framed((0, 0, 1, 0.4)), "Wall:drop").why_not
    assert 'no see-through material is called "Wall"' in why and 'are "Window"' in why


def test_a_model_that_is_all_glass_is_never_dropped():
    gltf = Gltf()
    card(gltf, material(gltf, color=(0, 1, 0, 0.2), alphaMode="BLEND"))
    assert settled(gltf).after.materials[0].base_color == pytest.approx((0, 1, 0, 1), abs=1e-4)
    assert "nothing of it would be left" in settled(gltf, "drop").why_not


def test_dropping_a_window_leaves_the_frame_that_shares_its_texture():
    after = settled(one_card(np.where(disc(), 0.3, 1), mode="BLEND"), "drop").after
    assert covers(after, (0.05, 0.06), (0.5, 0.51)) == [True, False]


def test_a_soft_shadow_is_dropped_and_a_nearly_solid_sign_is_kept():
    gltf = Gltf()
    x, y = np.mgrid[-1:1:64j, -1:1:64j]
    blob = masked(0.45 * (1 - np.hypot(x, y)).clip(0), (0, 0, 0))
    card(gltf, material(gltf, blob, alphaMode="BLEND", name="Shadow"))
    card(gltf, material(gltf, masked(disc() * 0.85), alphaMode="BLEND", name="Sign"), z=5)
    after = settled(gltf).after
    assert names(after) == ["Sign"] and facing_areas(after).sum() == pytest.approx(0.503, abs=0.02)
    assert after.materials[0].map(Slot.BASE_COLOR).picture.image.pixels[..., 1].min() > 140


def test_rocco_next_blends_by_itself_but_transmits_nothing():
    assert settled(framed((0, 0, 1, 0.4)), target="rocco-next").outcome.files == {}
    gltf = framed((0.5, 0.5, 1, 1), extensions={TRANSMISSION: {"transmissionFactor": 1}})
    gltf.extension(TRANSMISSION)
    repaired = settled(gltf, target="rocco-next")
    assert TRANSMISSION not in str(repaired.json)
    # A quarter of it is its own colour, and the rest is the red wall, tinted by that colour.
    own, shown = (
        linear_to_srgb(np.array(each.materials[1].base_color[:3]))
        for each in (repaired.before, repaired.after)
    )
    assert shown == pytest.approx(own * (1, 0.25, 0.25), abs=0.01)


def test_only_what_is_see_through_is_listed_as_glass():
    gltf = framed((0, 0, 1, 0.4))
    card(gltf, material(gltf, masked(disc()), alphaMode="BLEND", name="Leaf"), z=1)
    card(gltf, material(gltf, color=(1, 1, 1, 0.97), alphaMode="BLEND", name="Body"), z=2)
    assert glass_names(settled(gltf, target="web").before) == ("Window",)


def test_a_veil_that_is_most_of_the_model_stays_whole_and_is_not_cut_to_scraps():
    faint = np.where(CHECKS, 0.02, 0.2).repeat(8, axis=0).repeat(8, axis=1)
    faint[30:34, 30:34] = 1
    after = settled(one_card(faint, mode="BLEND")).after
    assert facing_areas(after).sum() == pytest.approx(1)
    assert after.materials[0].alpha_mode is AlphaMode.OPAQUE


def glazed(rotation):
    """A clear pane with a bar along two of its sides, and nothing behind it."""
    gltf = Gltf()
    frame = material(gltf, name="Frame", doubleSided=True)
    pane = material(gltf, color=(1, 1, 1, 0.2), alphaMode="BLEND", name="Pane", doubleSided=True)
    for look, x, width in ((frame, 0, 0.2), (frame, 0.8, 0.2), (pane, 0.2, 0.6)):
        card(gltf, look)
        gltf.json["nodes"][-1] |= {"translation": [x, 0, 0], "scale": [width, 1, 1], "rotation": rotation}
    return gltf


def test_a_plain_lossy_fix_opens_a_window_and_keeps_the_top_of_a_table():
    window = Repaired(glazed([0, 0, 0, 1]), "rocco", lossy=True)
    assert covers(window.after, (0.1, 0.4), (0.5, 0.4)) == [True, False]
    table = Repaired(glazed([-(0.5**0.5), 0, 0, 0.5**0.5]), "rocco", lossy=True)
    assert "settle-glass" in table.outcome.applied and len(table.after.parts) == 3
    assert {each.alpha_mode for each in table.after.materials} == {AlphaMode.OPAQUE}


def test_glass_with_nothing_behind_it_keeps_its_picture():
    texels = np.dstack([200 * CHECKS, 0 * CHECKS, 200 - 200 * CHECKS, 40 + 40 * CHECKS]).astype(np.uint8)
    gltf = Gltf()
    card(gltf, material(gltf, png(texels), alphaMode="BLEND"))
    pixels = settled(gltf).after.materials[0].map(Slot.BASE_COLOR).picture.image.pixels
    assert np.array_equal(pixels[..., :3], texels[..., :3])
