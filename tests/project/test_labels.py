import json
import tomllib
import zipfile

import pytest

from asset_studio.core.errors import AssetError
from asset_studio.project import labels
from asset_studio.project.location import locate
from asset_studio.project.project import Project
from asset_studio.project.recipes.recipe import Labels
from asset_studio.project.store.file_actions import stage_delete, stage_rename, with_recipes
from tests.support.games import tone, walker, write_files
from tests.support.recipes import states, studio

TYPED = """\
format = 1
mine = 3

# The lead.
[assets.hero]
tags = ["cast"]  # so far
mood = "grim"

[assets.hero.credit]
author = "Kay"  # thanks
"""


@pytest.fixture
def game(tmp_path):
    files = {f"assets/meshes/{name}.glb": walker().glb() for name in ("hero", "rogue")}
    write_files(tmp_path / "game", {**files, "assets.toml": TYPED.encode()})
    return tmp_path / "game"


@pytest.fixture
def project(game):
    return Project(locate(str(game)))


def text(game):
    return (game / "assets.toml").read_text()


def entries(game):
    return tomllib.loads(text(game))["assets"]


def listed(game, search):
    return list(studio("list", game, f"--filter={search}")[1])


def test_a_whole_selection_is_one_undo_and_what_was_typed_stays(project, game):
    labels.change_tags(project, project.catalogue.assets, add=["Cast", " night  watch "])
    labels.set_favourite(project, project.catalogue.assets[1:], True)
    labels.change_credits(project, project.catalogue.assets[:1], {"kit": "Adventurers"})
    assert entries(game) == {
        "hero": {
            "tags": ["cast", "night watch"],
            "mood": "grim",
            "credit": {"author": "Kay", "from": "Adventurers"},
        },
        "rogue": {"tags": ["cast", "night watch"], "favourite": True},
    }
    assert all(each in text(game) for each in ("mine = 3", "# The lead.", "# so far", "# thanks"))
    assert (listed(game, "is:favorite"), listed(game, "kit:advent")) == (["rogue"], ["hero"])
    assert listed(game, "watch") == listed(game, 'tag:"Night Watch"') == ["hero", "rogue"]
    for _ in range(3):
        project.history.undo()
    assert text(game) == TYPED and project.history.undo_label is None


def test_an_entry_goes_with_its_last_label_and_a_change_of_nothing_is_no_step(project, game):
    rogue = project.catalogue.assets[1:]
    labels.set_favourite(project, rogue, False)
    assert project.history.undo_label is None
    labels.set_favourite(project, rogue, True)
    labels.set_favourite(project, rogue, False)
    assert "rogue" not in text(game)


def test_undo_leaves_the_tag_that_somebody_added_since(project, game):
    labels.change_tags(project, project.catalogue.assets[:1], add=["ours"])
    (game / "assets.toml").write_text(text(game).replace('"ours"', '"ours", "theirs"'))
    project.history.undo()
    assert entries(game)["hero"]["tags"] == ["cast", "theirs"]


def test_a_tag_given_while_a_change_of_files_is_staged_stays(project, game):
    old = project.recipes.state.entries["hero"]
    wanted = old.with_labels(Labels(tags=("cast",), kit="Kit"))
    edit = with_recipes(project, project.store.edit("import", "Import", []), {"hero": old}, {"hero": wanted})
    labels.change_tags(project, project.catalogue.assets[:1], add=["late"])
    edit.apply()
    assert project.recipes.state.entries["hero"].labels == Labels(tags=("cast", "late"), kit="Kit")


def test_labels_follow_a_rename_and_a_delete_and_come_back(project, game):
    hero = project.catalogue.get("hero")
    project.history.do("Rename", stage_rename(project, hero, "knight"))
    assert list(entries(game)) == ["knight"] and "# The lead.\n[assets.knight]" in text(game)
    project.history.undo()
    project.history.do("Delete", stage_delete(project, [hero]))
    assert "cast" not in text(game)
    project.history.undo()
    assert text(game) == TYPED


def test_labels_are_no_recipe_and_make_nothing_stale(game):
    assert not states(game)
    studio("fix", game, "rogue", "--with", "height=2")
    before, file = states(game), game / "assets/meshes/rogue.glb"
    stamp, project = file.stat().st_mtime_ns, Project(locate(str(game)))
    labels.change_tags(project, project.catalogue.assets, add=["tall"])
    assert before and states(game) == before and file.stat().st_mtime_ns == stamp
    studio("fix", game, "rogue", "--with", "height=3")
    assert listed(game, "tag:tall height=300cm") == ["rogue"]


def test_saved_searches(project, game):
    labels.save_search(project, 'Big "ones"', "height>2m ")
    labels.save_search(project, "cast", "tag:cast")
    labels.rename_search(project, "cast", "Our cast")
    labels.delete_search(project, 'Big "ones"')
    assert tomllib.loads(text(game))["searches"] == {"Our cast": "tag:cast"}
    project.history.undo()
    for bad in (("", "oak"), ("x", "tris>")):
        with pytest.raises(AssetError):
            labels.save_search(project, *bad)
    with pytest.raises(AssetError, match="already"):
        labels.rename_search(project, "Our cast", 'Big "ones"')
    assert labels.saved_searches(project) == {'Big "ones"': "height>2m", "Our cast": "tag:cast"}


def test_a_file_that_does_not_parse_is_left_alone_and_words_still_find(project, game):
    (game / "assets.toml").write_text("[assets")
    with pytest.raises(AssetError):
        labels.set_favourite(project, project.catalogue.assets, True)
    assert text(game) == "[assets" and not labels.can_label(project)
    assert listed(game, "hero") == ["hero"]
    assert studio("list", game, "--filter=tag:cast", "--json")[0] == 2


@pytest.mark.parametrize(
    ("given", "kit"),
    [
        ("Downloads/Forest Kit", "Forest Kit"),
        ("Downloads/Forest Kit/Models", "Forest Kit"),
        ("Downloads/Forest Kit/Models/oak.glb", None),
        ("Downloads/Caves (1).zip", "Caves"),
    ],
)
def test_an_import_records_its_kit(game, tmp_path, given, kit):
    write_files(tmp_path, {"Downloads/Forest Kit/Models/oak.glb": walker().glb()})
    with zipfile.ZipFile(tmp_path / "Downloads/Caves (1).zip", "w") as archive:
        archive.writestr("glb/oak.glb", walker().glb())
        archive.writestr("drip.wav", tone())
    assert studio("import", tmp_path / given, "--into", game)[0] == 0
    assert entries(game).get("oak", {}).get("credit") == (kit and {"from": kit})
    assert "Downloads" not in text(game)
    assert studio("import", "--undo", "--into", game)[0] == 0 and text(game) == TYPED


def test_words_match_the_info_beside_a_model_and_follow_it(tmp_path):
    models = {f"assets/{name}/model.glb": walker().glb() for name in ("a", "files/too-big/tardis")}
    write_files(tmp_path, {**models, "packs.toml": b'format = 1\ntarget = "web"\n'})
    assert listed(tmp_path, "food") == []
    (tmp_path / "assets/a/info.json").write_text(json.dumps({"name": "Apple", "category": "food"}))
    assert listed(tmp_path, "food") == listed(tmp_path, "apple") == ["a/model.glb"]
    assert len(listed(tmp_path, "is:duplicate")) == 2


@pytest.mark.parametrize("typed", ["{ a = 1 }", '"cast"', "3", "1979-05-27"])
def test_tags_that_were_typed_as_no_list_can_be_set(game, typed):
    (game / "assets.toml").write_text(f"[assets.hero]\ntags = {typed}\n")
    project = Project(locate(str(game)))
    labels.change_tags(project, [project.catalogue.get("hero")], ["new"])
    assert entries(game)["hero"]["tags"][-1] == "new"
