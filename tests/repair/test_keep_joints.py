import json

import numpy as np
import pytest

from asset_studio.cli.main import main
from asset_studio.core import Assets
from asset_studio.core.gltf.pose import pose_at
from tests.support.games import write_files
from tests.support.gltf import Gltf
from tests.support.repairs import Repaired, chain, farthest, mixamo, skin_part, swing
from tests.support.validator import validator_errors

pytestmark = pytest.mark.slow

TIPS = [f"finger{at}_3" for at in range(15)]


def joint_names(model):
    return {model.all_nodes[joint].name for joint in model.joints}


def lost(fixed):
    return joint_names(fixed.before) - joint_names(fixed.after)


def named(gltf, name):
    return next(node for node in gltf.json["nodes"] if node.get("name") == name)


def test_one_joint_too_many_costs_one_leaf():
    fixed = Repaired(mixamo())
    assert (fixed.outcome.after.joints, lost(fixed)) == (64, {"finger14_3"})


def test_a_chain_goes_from_its_tip():
    gltf = Gltf()
    joints = chain(gltf, 67, name="bone")
    skin_part(gltf, joints, [0, 1])
    gltf.clip("Wave", *map(swing, joints))
    assert lost(Repaired(gltf)) == {"bone64", "bone65", "bone66"}


def test_a_joint_named_like_a_socket_goes_last():
    gltf = mixamo()
    named(gltf, "finger14_3")["name"] = "handslot.r"
    assert lost(Repaired(gltf)) == {"finger13_3"}


def test_a_kept_joint_is_neither_dropped_nor_folded():
    assert lost(Repaired(mixamo(), asked={"keep-joints": "finger1*"})) == {"finger9_3"}
    fixed = Repaired(mixamo(weighted_tips=True), lossy=True, asked={"keep-joints": "finger0_3"})
    assert lost(fixed) == {"finger1_3"}


def test_where_every_unused_joint_is_kept_a_used_one_is_folded():
    gltf = mixamo()
    gltf.json["nodes"][gltf.json["nodes"].index(named(gltf, "finger0_2"))].pop("children")
    named(gltf, "finger1_2")["children"].append(gltf.json["nodes"].index(named(gltf, "finger0_3")))
    asked = {"keep-joints": "*_3"}
    assert Repaired(gltf, asked=asked).outcome.skipped == ("fold-joints",)
    assert lost(Repaired(gltf, lossy=True, asked=asked)) == {"finger0_2"}


def test_keeping_more_than_fit_is_refused_with_the_count():
    fixed = Repaired(mixamo(), lossy=True, asked={"keep-joints": "*"})
    assert fixed.outcome.files == {}
    assert "are 65, and only 64 fit" in fixed.why_not


def test_a_name_that_matches_no_joint_gets_the_near_one():
    assert 'Did you mean "spine3"' in Repaired(mixamo(), asked={"keep-joints": "Spine3"}).why_not


def test_an_empty_on_a_bone_becomes_a_joint_where_it_stood():
    gltf = Gltf()
    joints = chain(gltf, 3)
    skin_part(gltf, joints, [0, 1, 2])
    grip = gltf.node(joints[2], name="grip", translation=[0.5, 0, 0])
    gltf.clip("Wave", swing(joints[1]))
    fixed = Repaired(gltf, asked={"keep-joints": "grip"})
    assert (fixed.outcome.after.joints, grip in fixed.after.joints) == (4, True)
    skin = next(node.skin for node in fixed.after.all_nodes if node.skin)
    bound_at = np.linalg.inv(skin.inverse_binds[skin.joints.index(grip)])
    assert bound_at == pytest.approx(pose_at(fixed.before).world[grip], abs=1e-6)
    assert farthest(fixed.before, fixed.after) < 1e-6
    assert validator_errors(fixed.data) == [set()]


@pytest.mark.parametrize("command", ["fix", "import"])
@pytest.mark.parametrize("ending", ["", "\nunfinished = ("])
def test_a_joint_that_the_games_source_names_stays(tmp_path, capsys, command, ending):
    game, hero = tmp_path / "game", mixamo().glb()
    source = '# "finger12_3"\nhand = "finger14_3"\nsword = Attach({ draw: 1, joint: "finger13_3" }, [])'
    write_files(game, {"main.roc": (source + ending).encode(), "assets/meshes/.keep": b""})
    write_files(game / "assets/meshes" if command == "fix" else tmp_path, {"hero.glb": hero})
    given = [game] if command == "fix" else [tmp_path / "hero.glb", "--into", game]
    assert main([command, *map(str, given), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)
    names = joint_names(Assets(game / "assets").load_model("meshes/hero.glb"))
    assert set(TIPS) - names in ([{"finger12_3"}, {"finger11_3"}] if ending else [{"finger12_3"}])
