import shutil
from pathlib import Path

import pytest

from asset_studio.core import AssetError
from asset_studio.project.location import locate
from asset_studio.project.opening import open_game
from asset_studio.project.project import Project
from tests.support.games import make_game, write_files
from tests.support.gltf import tri


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return make_game(tmp_path).relative_to(tmp_path)


@pytest.mark.parametrize("given", ["game", "game/", "game/assets", "game/assets/"])
def test_a_game_and_its_assets_folder_are_one_place(game, given):
    found = locate(given)
    assert (found.root, found.game, found.packs_file) == ("game/assets", game, game / "packs.toml")


def test_the_working_directory_may_be_the_assets_folder(game, monkeypatch, tmp_path):
    monkeypatch.chdir(game / "assets")
    assert locate(".").packs_file == tmp_path / "game/packs.toml"


def test_any_other_folder_is_both(game):
    found = locate("game/assets/meshes", "other.toml")
    assert found.game == found.assets_folder == Path("game/assets/meshes")
    assert found.packs_file == Path("other.toml")


@pytest.mark.parametrize(("root", "base"), [("game/assets", "."), ("game", "."), (".", "game")])
def test_a_zip_is_read_only_however_it_was_packed(game, root, base):
    project = Project(locate(shutil.make_archive("build", "zip", root, base)))
    assert project.catalogue.get("tree").path == "meshes/tree.glb"
    assert (project.location.assets_folder, project.location.packs_file) == (None, None)


@pytest.mark.parametrize(
    ("given", "cause"), [("gone", "does not exist"), ("game/assets/sound/hit.wav", "a file")]
)
def test_what_is_no_game_says_why(game, given, cause):
    with pytest.raises(AssetError, match=cause):
        locate(given)


def test_one_file_opens_the_game_or_folder_around_it(game):
    write_files(Path("downloads"), {"ship.glb": tri().glb()})
    for given, root, selected in (
        ("game/assets/meshes/tree.glb", "game/assets", "tree"),
        ("game/assets/sky/day/px.png", "game/assets", "sky/day"),
        ("downloads/ship.glb", "downloads", "ship.glb"),
    ):
        opening = open_game(given)
        assert (opening.project.location.root, opening.select) == (root, selected)


def test_the_default_is_rocco_assets_then_assets_then_the_sample(game, monkeypatch, user_home):
    assert open_game(None).project.location.game.is_relative_to(user_home)
    monkeypatch.chdir(game)
    assert open_game(None).project.location.root == "assets"
    monkeypatch.setenv("ROCCO_ASSETS", "assets/meshes")
    assert open_game(None).project.location.root == "assets/meshes"


def test_a_chosen_target_is_an_edit_and_a_given_one_is_not(game):
    project = Project(locate(game), "rocco-next")
    assert (project.target.name, project.packs.dirty) == ("rocco-next", False)
    project.choose_target("web")
    assert project.catalogue.get("meshes/tree.glb")
    assert project.packs.state.target == "web"
    project.history.undo()
    assert (project.target.name, project.packs.dirty) == ("rocco", False)
