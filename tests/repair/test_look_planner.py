"""Which repairs the look calls for, and which it takes back. The shares are those of equal squares."""

import pytest

from asset_studio.core.gltf.pose import pose_at
from asset_studio.repair.functions import FUNCTIONS
from asset_studio.repair.pipeline import repair
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.repair.work import Done
from tests.support.gltf import Gltf, png
from tests.support.pictures import add_square
from tests.support.repairs import Repaired, puppet

RED, GREEN, BLUE = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1)


def squares(*materials):
    """Side by side in one plane, so that each is the same share of every view."""
    gltf = Gltf()
    for place, material in enumerate(materials):
        keys = material(gltf) if callable(material) else {"color": material}
        add_square(gltf, **{"node": {"translation": [3 * place, 0, 0]}} | keys)
    return gltf


def blacken(lossy):
    def bake(work):
        materials = work.draft.all("materials")
        if all(each["pbrMetallicRoughness"]["baseColorFactor"] == [0, 0, 0, 1] for each in materials):
            return None
        for each in materials:
            each["pbrMetallicRoughness"]["baseColorFactor"] = [0, 0, 0, 1]
        return Done("Baked.", lossy=lossy)

    return bake


def test_a_plain_fix_bakes_flat_colours_and_reports_the_look():
    outcome = Repaired(squares(RED, GREEN), "rocco").outcome
    assert outcome.applied == ("bake-materials",)
    assert (outcome.look_before, outcome.look_after) == pytest.approx((0.5, 0), abs=0.02)
    assert outcome.describe_look().startswith("0% looks different in the engine; before, ")


def test_nothing_is_baked_for_an_engine_that_draws_it_right():
    for target in ("rocco-next", "web"):
        outcome = Repaired(squares(RED, GREEN), target).outcome
        assert (outcome.files, outcome.look_after, outcome.unrepaired) == ({}, 0, ())


def test_only_keeps_the_bake_away():
    outcome = Repaired(squares(RED, GREEN), "rocco", only=frozenset({"weld"})).outcome
    assert (outcome.files, outcome.suggested) == ({}, ("bake-materials",))


def test_a_difference_under_a_hundredth_is_left():
    def speck(gltf):
        return {"color": GREEN, "node": {"translation": [1.2, 0, 0], "scale": [0.06] * 3}}

    outcome = Repaired(squares(RED, speck), "rocco", lossy=True).outcome
    assert outcome.files == {}
    assert 0 < outcome.look_after < 0.01


@pytest.mark.slow
def test_a_bake_that_adds_geometry_waits_for_lossy():
    sheet = squares(lambda gltf: {"color": RED, "doubleSided": True})
    safe, lossy = Repaired(sheet, "rocco").outcome, Repaired(sheet, "rocco", lossy=True).outcome
    assert (safe.files, safe.skipped, safe.suggested) == ({}, ("back-faces",), ())
    assert lossy.applied == ("back-faces",)
    assert (lossy.look_before, lossy.look_after) == pytest.approx((0.5, 0), abs=0.03)


def test_a_bake_is_judged_against_the_source_and_not_against_itself(monkeypatch):
    monkeypatch.setitem(FUNCTIONS, "bake-materials", blacken(lossy=False))
    assert Repaired(squares(RED, GREEN), "rocco", lossy=True).outcome.files == {}


def test_a_safe_repair_that_makes_it_worse_is_taken_back_even_when_named(monkeypatch):
    monkeypatch.setitem(FUNCTIONS, "bake-materials", blacken(lossy=False))
    fixed = Repaired(squares(RED, GREEN), "rocco", asked={"bake-materials": ""})
    assert fixed.outcome.files == {}
    assert "taken back, as 100% would look different" in fixed.why_not


def test_a_lossy_repair_that_was_named_stands_and_tells_the_truth(monkeypatch):
    monkeypatch.setitem(FUNCTIONS, "bake-materials", blacken(lossy=True))
    outcome = Repaired(squares(RED, GREEN), "rocco", asked={"bake-materials": ""}).outcome
    assert (outcome.look_after, outcome.only_differs) == (1, True)
    assert outcome.describe_look().startswith("100% looks different from its source; before, ")


def test_a_result_that_the_engine_still_draws_wrongly_does_not_only_differ():
    sheets = squares(RED, lambda gltf: {"color": GREEN, "doubleSided": True})
    outcome = Repaired(sheets, "rocco").outcome
    assert (outcome.applied, outcome.looks_wrong, outcome.only_differs) == (("bake-materials",), True, False)


def test_a_texture_that_would_cover_every_part_is_not_converted_alone():
    def jpeg(gltf):
        index = gltf.texture(png((0, 0, 255, 255), format="JPEG"), "image/jpeg")
        return {"pbr": {"baseColorTexture": {"index": index}}}

    model = squares(jpeg, (1, 1, 1, 1), (1, 1, 1, 1), (1, 1, 1, 1))
    alone = Repaired(model, "rocco", only=frozenset({"convert-to-png"}))
    assert alone.outcome.files == {}
    assert "taken back" in alone.why_not
    whole = Repaired(model, "rocco").outcome
    assert whole.applied == ("convert-to-png", "bake-materials")
    assert (whole.look_before, whole.look_after) == pytest.approx((0.25, 0), abs=0.02)


def test_a_step_that_changes_the_model_on_purpose_is_no_difference():
    outcome = Repaired(squares(RED, BLUE), "rocco", asked={"turn": "90", "height": "9"}).outcome
    assert outcome.applied == ("turn", "height", "bake-materials")
    assert outcome.look_after < 0.01


@pytest.mark.slow
@pytest.mark.parametrize(
    ("order", "lowest"), [(("ground", "turn=x:180"), False), (("turn=x:180", "ground"), True)]
)
def test_steps_run_in_their_listed_order(order, lowest):
    plain = Repaired(puppet())
    request = Request(steps=tuple(map(RecipeStep.parse, order)))
    outcome = repair(plain.old, plain.asset, plain.target, request)
    low, high = pose_at(outcome.assets_after(plain.old).load_model(plain.asset.path)).bounds()
    assert (low if lowest else high)[1] == pytest.approx(0, abs=1e-5)
