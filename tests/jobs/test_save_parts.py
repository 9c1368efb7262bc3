"""A part is saved from whatever kind of source its model has, and `build` makes the same file again."""

import shutil

import pytest

from asset_studio.jobs.build import stage
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.save_parts import PartToSave, plan_parts
from asset_studio.project.opening import open_game
from asset_studio.repair.request import RecipeStep
from tests.support.games import write_files
from tests.support.gltf import Gltf
from tests.support.recipes import recipes, states, studio

pytestmark = pytest.mark.slow


def pair():
    gltf = Gltf()
    for at, name in enumerate(("cup", "jug")):
        gltf.node(name=name, mesh=gltf.mesh(), translation=[4 * at, 0, 0])
    return gltf


def save(game, name, *parts, target=None, progress=None):
    project = open_game(str(game), target=target).project
    asset = project.catalogue.get(name)
    wanted = [PartToSave(each, (RecipeStep("take-part", each),)) for each in parts]
    plan = plan_parts(project, asset, project.recipes.state.of(asset).steps, wanted, progress)
    if plan.changed:
        stage(project, plan).apply()
    return plan


def assert_rebuilds(game, path, *arguments):
    assert set(states(game, *arguments).values()) == {"fresh"}
    made = (game / path).read_bytes()
    (game / path).unlink()
    assert studio("build", game, *arguments)[0] == 0
    assert (game / path).read_bytes() == made


def test_a_part_follows_the_source_that_its_model_follows(tmp_path):
    write_files(tmp_path, {"art/set.glb": pair().glb(), "assets/meshes/other.glb": pair().glb()})
    studio("import", tmp_path / "art/set.glb", "--into", tmp_path, "--with", "scale=2")
    save(tmp_path, "set", "jug")
    assert recipes(tmp_path)["jug"]["source"] == "art/set.glb"
    assert recipes(tmp_path)["jug"]["steps"] == ["scale=2", "take-part=jug"]
    assert_rebuilds(tmp_path, "assets/meshes/jug.glb")


def test_the_progress_says_what_is_being_done(tmp_path):
    write_files(tmp_path, {"assets/meshes/set.glb": pair().glb()})
    labels = []
    save(tmp_path, "set", "jug", progress=Progress(lambda progress: labels.append(progress.label)))
    assert labels == ["Saving", "jug"]


def test_the_side_files_of_a_web_model_are_stored_with_it(tmp_path):
    gltf = pair()
    write_files(tmp_path, {"assets/set.gltf": gltf.gltf("set.bin"), "assets/set.bin": bytes(gltf.binary)})
    save(tmp_path, "set.gltf", "jug", target="web")
    (tmp_path / "assets/set.bin").unlink()
    assert_rebuilds(tmp_path, "assets/jug.gltf", "--target", "web")


def test_without_the_source_no_step_is_made_twice(tmp_path):
    write_files(tmp_path, {"assets/meshes/set.glb": pair().glb()})
    studio("fix", tmp_path, "set", "--with", "turn=90")
    shutil.rmtree(tmp_path / ".asset-studio")
    save(tmp_path, "set", "jug")
    assert recipes(tmp_path)["jug"]["steps"] == ["take-part=jug"]
    assert_rebuilds(tmp_path, "assets/meshes/jug.glb")


@pytest.mark.parametrize("fixed", [False, True])
def test_a_part_that_is_gone_fails_alone(tmp_path, fixed):
    write_files(tmp_path, {"assets/meshes/set.glb": pair().glb()})
    if fixed:
        studio("fix", tmp_path, "set", "--with", "scale=2")
    plan = save(tmp_path, "set", "vase", "cup")
    assert ['no part matches "vase"' in each.error.cause for each in plan.failed] == [True]
    assert sorted(each.name for each in (tmp_path / "assets/meshes").iterdir()) == ["cup.glb", "set.glb"]
