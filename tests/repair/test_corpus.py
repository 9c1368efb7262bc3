"""What the repairs promise, on real files."""

import numpy as np
import pytest

from asset_studio.core.assets import Assets
from asset_studio.core.gltf.pose import pose_at
from asset_studio.repair.pipeline import repair
from asset_studio.repair.registry import REPAIRS, Grade, get_repair
from asset_studio.repair.request import Request
from asset_studio.targets.registry import get_target
from asset_studio.targets.verdict import Asset, Kind
from asset_studio.ui.offscreen import open_headless
from tests.support.validator import validator_errors

pytestmark = pytest.mark.slow

NEXT = get_target("rocco-next")
LOSSY = Request(lossy=True)


@pytest.fixture(scope="module")
def game(corpus):
    return Assets(corpus / "game/assets")


@pytest.fixture(scope="module")
def outcomes(game):
    return [repair(game, each, NEXT, LOSSY) for each in NEXT.scan(game).assets if each.kind is Kind.MESH]


@pytest.fixture(scope="module")
def safely_repaired(game, outcomes):
    """Each name, with its model as authored before and as the engine draws it afterwards."""
    in_place = {each.code for each in REPAIRS if each.grade is Grade.SAFE} | {"back-faces"}
    return {
        each.asset.name: (
            game.load_model(each.asset.path),
            NEXT.engine_view(each.assets_after(game), each.asset).model,
        )
        for each in outcomes
        if each.files and in_place.issuperset(each.applied)
    }


def test_every_mesh_loads_under_both_targets_and_needs_nothing_more(game, outcomes):
    assert len(outcomes) == 43
    for outcome in outcomes:
        after = outcome.assets_after(game)
        again = repair(after, outcome.asset, NEXT, LOSSY)
        assert (again.before.reason, again.files) == (None, {})
        assert get_target("rocco").judge(after, outcome.asset).reason is None


def test_only_three_meshes_need_a_lossy_repair(outcomes):
    lossy = {
        each.asset.name: code
        for each in outcomes
        for code in each.applied
        if get_repair(code).grade is Grade.LOSSY
    }
    assert lossy == {
        "PrimitiveModeNormalsTest": "drop-lines",
        "chess-board": "simplify",
        "phoenix_bird": "fold-joints",
    }


def test_safe_repairs_keep_each_clips_bounds_within_a_hundredth(safely_repaired):
    assert {"Knight", "Fox", "RobotExpressive", "character"} <= safely_repaired.keys()
    for name, (before, engine) in safely_repaired.items():
        size = np.ptp(pose_at(before).bounds(), axis=0).max()
        for old, new in zip(before.animations, engine.animations, strict=True):
            for time in (0.3 * old.duration, 0.8 * old.duration):
                gap = np.subtract(pose_at(before, old, time).bounds(), pose_at(engine, new, time).bounds())
                assert np.abs(gap).max() < 0.01 * size, (name, old.name)


def test_as_engine_afterwards_looks_like_as_authored_before(safely_repaired):
    def picture(model):
        clip = model.animations[len(model.animations) // 2] if model.animations else None
        return headless.portrait(model, (64, 64), clip=clip, time=0.4, look=NEXT.look).astype(int)

    with open_headless() as headless:
        gaps = {
            name: np.abs(picture(old) - picture(new)).mean() for name, (old, new) in safely_repaired.items()
        }
    # It has no material, which glTF draws as white metal and the engine as matte grey.
    assert gaps.pop("cubeStrip") < 12
    # As authored it has a clear coat, which the engine lacks.
    assert gaps.pop("ClearcoatWicker") < 4
    assert {name: gap for name, gap in gaps.items() if gap > 2} == {}


def test_the_validator_finds_no_error_that_the_input_did_not_have(corpus, outcomes):
    changed = [each for each in outcomes if each.files]
    inputs = validator_errors(*(corpus / "game/assets" / each.asset.path for each in changed))
    outputs = validator_errors(*(each.files[each.asset.path] for each in changed))
    new = {
        each.asset.name: after - before for each, before, after in zip(changed, inputs, outputs, strict=True)
    }
    assert {name: errors for name, errors in new.items() if errors} == {}


def test_each_rule_case_loads_afterwards_or_says_why_not(reference):
    cases = Assets(reference / "rule-cases")
    failing = set()
    for path in cases.source.walk():
        outcome = repair(cases, Asset(path, Kind.MESH, path), NEXT, LOSSY)
        if not outcome.after.loads:
            assert outcome.unrepaired
            failing.add(path.removesuffix(".glb"))
    damaged = "bad-index bad-json bad-material bad-texture-index clip-times-fall cut-off cycle empty-scene"
    damaged += " joint-past-skin lines no-position not-glb too-short version-1"
    assert failing == set(damaged.split())
