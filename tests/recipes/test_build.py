"""What fix records, and what build makes of it."""

import hashlib
import json
import shutil

import pytest
import soundfile

from asset_studio.cli.main import main
from asset_studio.core.gltf.container import glb_as_text, split_glb
from asset_studio.core.sources import FolderSource
from asset_studio.project.location import locate
from asset_studio.project.project import Project
from asset_studio.project.store import file_actions as files
from tests.support.folders import read_tree
from tests.support.games import tone, write_files
from tests.support.gltf import tri
from tests.support.recipes import clone, dancer, edit_recipes, recipes, shape, states, studio

pytestmark = pytest.mark.slow

WALKER = "assets/meshes/walker.glb"


@pytest.fixture
def edited(game):
    assert studio("fix", game, "walker", "--with", "height=1.8", "--with", "keep-clips=Rise")[0] == 0
    return game


@pytest.fixture
def followed(game):
    source = write_files(game, {"art/hero.glb": dancer()}) / "art/hero.glb"
    assert studio("import", source, "--into", game, "--with", "height=1.8")[0] == 0
    return game


def test_fix_records_the_steps_the_target_and_a_copy_of_the_source(edited, tmp_path):
    recipe = recipes(edited)["walker"]
    assert (recipe["steps"], recipe["target"]) == (["keep-clips=Rise", "height=1.8"], "rocco")
    assert recipe["source"].startswith(".asset-studio/sources/")
    assert (edited / recipe["source"]).read_bytes() == dancer("Spin")
    extras = json.loads(split_glb((edited / WALKER).read_bytes())[0])["asset"]["extras"]
    assert extras == {"assetStudioRecipe": recipe["built"]["recipe"]}
    assert "\nformat = 1\n" in (edited / "assets.toml").read_text()
    assert str(tmp_path) not in (edited / "assets.toml").read_text()
    assert {path.name for path in (edited / "assets").rglob("*.*")} == {"walker.glb", "hit.wav"}


def test_a_second_fix_changes_nothing_and_another_starts_from_the_source(edited):
    before = read_tree(edited)
    for again in ([], ["walker"], ["walker", "--with", "height=1.8", "--with", "keep-clips=Rise"]):
        assert studio("fix", edited, *again)[1]["walker"]["applied"] == []
    assert read_tree(edited) == before
    studio("fix", edited, "walker", "--with", "keep-clips=Spin", "--with", "scale=3")
    assert shape(edited) == (3, ["Rise", "Spin"])
    studio("fix", edited, "--undo")
    assert read_tree(edited) == before


def test_the_look_before_is_that_of_the_asset_and_not_of_its_source(game):
    write_files(game, {"assets/meshes/flat.glb": tri(normals=False).glb()})
    assert studio("fix", game, "flat")[1]["flat"]["look"] == {"before": None, "after": 0}
    assert studio("fix", game, "flat", "--with", "scale=2")[1]["flat"]["look"] == {"before": 0, "after": 0}


def test_undo_leaves_the_game_as_it_was(game):
    before = read_tree(game)
    studio("fix", game, "--with", "height=2", "--dry-run")
    assert read_tree(game) == before
    studio("fix", game, "--with", "height=2")
    assert list(recipes(game)) == ["walker"]
    studio("fix", game, "--undo")
    assert read_tree(game) == before


def test_a_step_that_cannot_be_made_is_not_recorded(game):
    studio("fix", game, "walker", "--with", "keep-clips=Nope", "--with", "scale=2")
    assert recipes(game)["walker"]["steps"] == ["scale=2"]
    before = read_tree(game)
    assert studio("fix", game, "walker", "--with", "keep-clips=Nope")[0] == 1
    assert read_tree(game) == before


def test_an_export_over_the_asset_is_its_new_source_and_an_undone_build_is_stale(edited, capsys):
    exported = read_tree(write_files(edited, {WALKER: dancer("Jump")}))
    assert states(edited) == {"walker": "exported"}
    assert main(["check", str(edited)]) == 0
    assert "exported over it" in capsys.readouterr().out
    assert read_tree(edited) == exported
    assert studio("build", edited)[0] == 0
    assert (shape(edited), states(edited)) == ((1.8, ["Rise"]), {"walker": "fresh"})
    assert (edited / recipes(edited)["walker"]["source"]).read_bytes() == dancer("Jump")
    assert studio("build", edited, "--undo")[0] == 0
    assert (read_tree(edited), states(edited)) == (exported, {"walker": "exported"})


def test_a_plain_repair_survives_an_export_and_only_is_remembered(game):
    flat = {"assets/meshes/flat.glb": tri(normals=False).glb()}
    studio("fix", write_files(game, flat), "flat", "--only", "make-normals")
    assert recipes(game)["flat"]["only"] == ["make-normals"]
    assert studio("build", write_files(game, flat))[1]["flat"]["applied"] == ["make-normals"]


def test_a_file_that_was_converted_is_known_when_it_comes_back_under_its_old_suffix(game):
    text = {"assets/meshes/hero.gltf": glb_as_text(dancer())}
    studio("fix", write_files(game, text), "--with", "scale=2")
    write_files(game, {"assets/meshes/hero.gltf": glb_as_text(dancer("Jump"))})
    assert studio("build", game, "hero")[0] == 0
    assert shape(game, "meshes/hero.glb") == (2, ["Slide", "Rise", "Jump"])
    assert not (game / "assets/meshes/hero.gltf").exists()


def test_a_followed_source_is_built_again_and_a_failed_build_leaves_the_last_good_asset(followed):
    assert recipes(followed)["hero"]["source"] == "art/hero.glb"
    write_files(followed, {"art/hero.glb": dancer("Jump")})
    assert states(followed) == {"hero": "source-changed"}
    studio("build", followed)
    assert shape(followed, "meshes/hero.glb") == (1.8, ["Slide", "Rise", "Jump"])
    before = read_tree(write_files(followed, {"art/hero.glb": dancer()[:200]}))
    assert studio("build", followed)[0] == 1
    assert read_tree(followed) == before


@pytest.mark.parametrize(("keep", "clips"), [("source", []), ("export", ["Jump"])])
def test_an_export_over_an_asset_with_a_followed_source_needs_a_choice(followed, keep, clips):
    before = read_tree(write_files(followed, {"assets/meshes/hero.glb": dancer("Jump")}))
    assert studio("build", followed)[0] == studio("fix", followed, "hero", "--with", "ground")[0] == 1
    assert read_tree(followed) == before
    assert studio("build", followed, "--keep", keep)[0] == 0
    assert shape(followed, "meshes/hero.glb") == (1.8, ["Slide", "Rise", *clips])
    assert (recipes(followed)["hero"]["source"] == "art/hero.glb") == (keep == "source")


def test_a_result_copied_over_the_source_is_refused(followed):
    shutil.copy(followed / "assets/meshes/hero.glb", followed / "art/hero.glb")
    assert studio("build", followed)[1]["hero"]["error"]["code"] == "result-as-source"


def test_another_target_makes_it_stale_whatever_that_target_calls_it(edited):
    assert states(edited, "--target", "web") == {"meshes/walker.glb": "target-changed"}
    studio("build", edited, "--target", "web")
    assert [(key, each["target"]) for key, each in recipes(edited).items()] == [("meshes/walker.glb", "web")]
    assert (states(edited), shape(edited)) == ({"walker": "target-changed"}, (1.8, ["Rise"]))


def test_stale_goes_by_the_hashes_and_not_by_a_fresh_build(edited, monkeypatch):
    from asset_studio.repair.functions import FUNCTIONS

    monkeypatch.setitem(FUNCTIONS, "height", lambda _: None)
    before = read_tree(edited)
    assert studio("build", edited)[1]["walker"]["built"] is False
    assert read_tree(edited) == before


@pytest.mark.parametrize(("suffix", "form"), [("wav", "WAV"), ("ogg", "OGG")])
def test_a_half_arrived_pull_trims_no_sound_twice(game, suffix, form):
    sound = (
        write_files(game, {f"assets/sound/a.{suffix}": tone(1.0, format=form)}) / f"assets/sound/a.{suffix}"
    )
    studio("fix", game, "sound/a", "--with", "trim-sound=0.25-")
    first, first_recipe = sound.read_bytes(), (game / "assets.toml").read_bytes()
    studio("fix", game, "sound/a", "--with", "trim-sound=0.5-")
    second = sound.read_bytes()
    # The old file with the new recipe, then the new file with the old recipe.
    for arrived, seconds in (({sound: first}, 0.5), ({sound: second, "assets.toml": first_recipe}, 0.75)):
        assert states(write_files(game, arrived)) == {"sound/a": "other-result"}
        studio("build", game)
        assert soundfile.info(sound).duration == pytest.approx(seconds, abs=0.01)


def test_an_lfs_pointer_is_no_new_source(edited):
    def point_at(data):
        oid = hashlib.sha256(data).hexdigest()
        text = f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize {len(data)}\n"
        return write_files(edited, {WALKER: text})

    source = recipes(edited)["walker"]["source"]
    assert states(point_at((edited / WALKER).read_bytes())) == {"walker": "fresh"}
    assert states(point_at(b"another")) == {"walker": "other-result"}
    studio("build", edited)
    assert (recipes(edited)["walker"]["source"], shape(edited)) == (source, (1.8, ["Rise"]))


def test_without_the_source_new_steps_start_from_the_asset_and_earlier_ones_are_fixed(game):
    studio("fix", game, "sound/hit", "--with", "trim-sound=0.5-")
    studio("fix", game, "walker", "--with", "drop-clips=Spin")
    theirs = clone(game)
    assert set(states(theirs).values()) == {"fresh"}
    assert studio("fix", theirs, "sound/hit", "--with", "normalize")[0] == 0
    assert soundfile.info(theirs / "assets/sound/hit.wav").duration == pytest.approx(0.5, abs=0.01)
    for factor in (2, 3):
        studio("fix", theirs, "walker", "--with", f"scale={factor}")
        assert shape(theirs) == (factor, ["Slide", "Rise"])
    before = read_tree(theirs)
    status, assets = studio("fix", theirs, "sound/hit", "--with", "trim-sound=0.1-")
    assert (status, read_tree(theirs)) == (1, before)
    assert "earlier steps cannot be changed" in assets["sound/hit"]["unrepaired"][0]["message"]

    for path in ("assets.toml", WALKER, "assets/sound/hit.wav"):
        shutil.copy(theirs / path, game / path)
    edit_recipes(game, '"drop-clips=Spin", ', "")
    assert studio("build", game)[0] == 0
    assert shape(game) == (3, ["Slide", "Rise", "Spin"])


def test_without_the_source_a_typed_step_is_built_and_an_edited_one_is_not(edited):
    theirs = clone(edited)
    edit_recipes(theirs, '"height=1.8"', '"height=1.8", "rename-clips=Rise:Up"')
    assert (studio("build", theirs)[0], shape(theirs)) == (0, (1.8, ["Up"]))
    edit_recipes(theirs, "height=1.8", "height=3")
    assert studio("build", theirs)[1]["walker"]["error"]["code"] == "source-absent"


def test_a_renamed_a_copied_and_a_deleted_asset_are_made_from_the_same_source(edited):
    project = Project(locate(edited))
    files.stage_rename(project, project.catalogue.get("walker"), "hero").apply()
    shutil.copy(edited / "assets/meshes/hero.glb", edited / "assets/meshes/twin.glb")
    studio("fix", edited, "twin", "--with", "keep-clips=Spin")
    assert shape(edited, "meshes/twin.glb") == (1.8, ["Rise", "Spin"])
    (edited / "assets/meshes/hero.glb").unlink()
    assert states(edited) == {"hero": "missing", "twin": "fresh"}
    studio("build", edited)
    assert shape(edited, "meshes/hero.glb") == (1.8, ["Rise"])


def test_a_file_moved_in_a_file_manager_takes_its_recipe_along(edited):
    (edited / WALKER).rename(edited / "assets/meshes/hero.glb")
    assert studio("build", edited)[0] == 0
    assert (list(recipes(edited)), states(edited)) == (["hero"], {"hero": "fresh"})
    assert not (edited / WALKER).exists()


def test_the_only_copy_of_a_source_is_warned_of_and_can_be_moved_into_the_game(game, capsys):
    main(["fix", str(game), "walker", "--with", "scale=2"])
    assert capsys.readouterr().out.count("git ignores") == 1
    before = read_tree(game)
    assert studio("build", game, "--move-sources", "assets/art")[0] == 2
    assert studio("build", game, "--move-sources", "art")[1]["walker"]["source"] == "art/walker.glb"
    theirs = clone(game)
    assert states(theirs) == {"walker": "fresh"}
    assert (studio("fix", theirs, "walker", "--with", "scale=3")[0], shape(theirs)[0]) == (0, 3)
    studio("build", game, "--undo")
    assert read_tree(game) == before


def test_names_need_no_game_before_them_and_an_unknown_one_is_bad_usage(edited, monkeypatch):
    monkeypatch.chdir(edited)
    assert list(states("walker")) == ["walker"]
    assert (studio("build", edited, "wakler")[0], studio("build", edited, "sound/hit")[0]) == (2, 0)


def test_without_the_source_it_can_still_be_sized_either_way(edited, capsys):
    theirs = clone(edited)
    before = read_tree(theirs)
    assert (studio("fix", theirs, "walker", "--with", "height=1.8")[0], read_tree(theirs)) == (0, before)
    for step, height in (("scale=3", 3), ("height=2", 2), ("height=1.8", 1.8)):
        assert main(["fix", str(theirs), "walker", "--with", step]) == 0
        assert (shape(theirs)[0], recipes(theirs)["walker"]["steps"][1:]) == (height, ["height=1.8", step])
    assert "only copy" not in capsys.readouterr().out
    assert studio("fix", theirs, "walker", "--with", "height=1", "--with", "scale=2")[0] == 2


def test_a_rebuild_tells_the_look_before_and_after(followed, capsys):
    write_files(followed, {"art/hero.glb": dancer("Jump")})
    main(["build", str(followed)])
    assert "0% looks different in the engine; before, 0% did." in capsys.readouterr().out


def test_check_reads_a_file_again_only_once_it_has_changed(followed, monkeypatch, capsys):
    main(["check", str(followed)])
    read, real = [], FolderSource.read
    monkeypatch.setattr(FolderSource, "read", lambda source, path: read.append(path) or real(source, path))
    main(["check", str(followed)])
    assert (read, "[stale]" in capsys.readouterr().out) == ([], False)
    write_files(followed, {"art/hero.glb": dancer("Jump")})
    main(["check", str(followed)])
    assert (read, "[stale]" in capsys.readouterr().out) == (["art/hero.glb"], True)
