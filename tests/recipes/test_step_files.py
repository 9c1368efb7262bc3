"""The files that steps name: where they are found and kept, and how they are followed."""

import json
import shutil

import pytest

from asset_studio.cli.main import main
from asset_studio.core.assets import Assets
from asset_studio.project.location import locate
from asset_studio.project.project import Project
from asset_studio.project.store import file_actions as files
from tests.support.clip_files import bare_hero, clip_file
from tests.support.fbx import waving_fbx
from tests.support.folders import read_tree
from tests.support.games import write_files
from tests.support.gltf import Gltf
from tests.support.recipes import clone, edit_recipes, recipes, shape, states, studio
from tests.support.systems import make_link

pytestmark = pytest.mark.slow


@pytest.fixture
def game(tmp_path):
    (tmp_path / "downloads").mkdir()
    return write_files(tmp_path / "game", {"assets/meshes/hero.glb": bare_hero()})


@pytest.fixture
def outside(tmp_path):
    return write_files(tmp_path / "downloads", {"moves.glb": clip_file("Hop", "Skip").glb()}) / "moves.glb"


def add(game, *files, name="hero"):
    return studio("fix", game, name, *(word for file in files for word in ("--with", f"add-clips={file}")))


def clips(game, name="hero"):
    return {
        clip.name: clip.duration
        for clip in Assets(game / "assets").load_model(f"meshes/{name}.glb").animations
    }


def with_side_file(name, **keys):
    gltf = clip_file(name, **keys)
    return {"hop.gltf": gltf.gltf("hop.bin"), "hop.bin": bytes(gltf.binary)}


def test_an_outside_file_is_stored_once_and_no_path_of_the_machine_is_written(game, outside, tmp_path):
    before = read_tree(game)
    assert studio("fix", game, "hero", "--dry-run", "--with", f"add-clips={outside}")[0] == 0
    assert (read_tree(game), (game / ".asset-studio").exists()) == (before, False)

    assert add(game, outside, outside)[0] == 0
    (step,) = recipes(game)["hero"]["steps"]
    assert step.startswith("add-clips=.asset-studio/sources/")
    assert (game / step.partition("=")[2]).read_bytes() == outside.read_bytes()
    assert tmp_path.name not in (game / "assets.toml").read_text()
    made = read_tree(game)
    assert (add(game, outside)[0], read_tree(game)) == (0, made)

    outside.unlink()
    assert studio("fix", game, "hero", "--with", "height=3")[0] == 0
    assert (shape(game, "meshes/hero.glb"), states(game)) == ((3, ["Hop", "Skip"]), {"hero": "fresh"})


def test_a_file_is_looked_for_from_here_and_then_from_the_game(game, outside, monkeypatch):
    write_files(game, {"moves.glb": clip_file("Own").glb(), "art/bow.glb": clip_file("Bow").glb()})
    monkeypatch.chdir(outside.parent)
    assert add(game, "moves.glb", "./art/bow.glb", "../game/moves.glb")[0] == 0
    assert list(clips(game)) == ["Hop", "Skip", "Bow", "Own"]
    assert recipes(game)["hero"]["steps"][1:] == ["add-clips=art/bow.glb", "add-clips=moves.glb"]


def test_new_codes_come_first_as_given(game):
    write_files(game, {"a.glb": clip_file("Hop", "Skip").glb()})
    asked = ["height=2", "drop-clips=Skip", "add-clips=a.glb", "trim-clip=Hop:0-0.5"]
    assert studio("fix", game, "hero", *(word for step in asked for word in ("--with", step)))[0] == 0
    assert recipes(game)["hero"]["steps"] == [asked[2], asked[3], asked[1], asked[0]]
    assert clips(game) == {"Hop": 0.5}


def test_keep_clips_chooses_among_clips_added_after_an_earlier_one(game):
    write_files(game, {"a.glb": clip_file("Hop", "Skip").glb(), "b.glb": clip_file("Bow", "Nod").glb()})
    for file, kept in (("a.glb", "Hop"), ("b.glb", "Hop,Nod")):
        assert (
            studio("fix", game, "hero", "--with", f"add-clips={file}", "--with", f"keep-clips={kept}")[0] == 0
        )
    assert list(clips(game)) == ["Hop", "Nod"]


def test_a_file_in_the_game_is_followed_with_its_side_files(game):
    write_files(game / "art", with_side_file("Hop"))
    add(game, game / "art/hop.gltf")
    assert (recipes(game)["hero"]["steps"], states(game)) == (["add-clips=art/hop.gltf"], {"hero": "fresh"})

    write_files(game / "art", {"hop.bin": with_side_file("Hop", seconds=3)["hop.bin"]})
    assert states(game) == {"hero": "source-changed"}
    status, built = studio("build", game)
    assert (status, "art/hop.bin" in built["hero"]["why"], clips(game)) == (0, True, {"Hop": 3})
    assert states(game) == {"hero": "fresh"}


def test_one_build_reaches_an_asset_that_reads_another(game):
    write_files(game, {"a.glb": clip_file("Hop").glb(), "assets/meshes/twin.glb": bare_hero()})
    add(game, "a.glb")
    add(game, "assets/meshes/hero.glb", name="twin")
    write_files(game, {"a.glb": clip_file("Bow").glb()})
    status, built = studio("build", game)
    assert (status, built["twin"]["built"], list(clips(game, "twin"))) == (0, True, ["Bow"])


@pytest.mark.parametrize("bad", ["junk.glb", "notes.txt"])
def test_a_step_that_fails_beside_one_that_works_is_not_recorded(game, outside, bad):
    write_files(game, {"junk.glb": b"junk", "notes.txt": "words"})
    _, answer = add(game, outside, bad)
    assert bad.rpartition("/")[2] in answer["hero"]["unrepaired"][0]["message"]
    recipe = recipes(game)["hero"]
    assert (len(recipe["steps"]), len(recipe["built"]["files"])) == (1, 1)

    made = read_tree(game)
    assert (add(game, bad)[0], read_tree(game)) == (1, made)


@pytest.mark.parametrize("path", ["art/nowhere.glb", "{game}/../nowhere.glb"])
def test_a_file_that_is_not_there_fails_the_command(game, outside, path):
    before = read_tree(game)
    status, answer = add(game, outside, path.format(game=game))
    assert (status, read_tree(game)) == (1, before)
    assert "nowhere.glb" in answer["hero"]["unrepaired"][0]["message"]


def test_a_step_may_not_read_its_own_asset(game):
    status, answer = add(game, "assets/meshes/hero.glb")
    assert (status, answer["hero"]["unrepaired"][0]["code"]) == (1, "own-source")


@pytest.mark.parametrize("path", ["../downloads/moves.glb", "{outside}", "link.glb"])
def test_assets_toml_cannot_name_a_file_outside_the_game(game, outside, path):
    make_link(game / "link.glb", outside)
    steps = json.dumps([f"add-clips={path.format(outside=outside)}"])
    write_files(game, {"assets.toml": f"format = 1\n[assets.hero]\nsteps = {steps}\n"})
    new = write_files(outside.parent, {"hero.glb": bare_hero()}) / "hero.glb"
    before = read_tree(game)
    assert studio("build", game)[1]["hero"]["error"]["code"] == "outside-root"
    assert studio("fix", game, "hero", "--with", "height=2")[0] == 1
    assert studio("import", new, "--into", game, "--on-clash", "replace")[0] != 0
    assert (clips(game), (game / "assets.toml").read_bytes()) == ({}, before["assets.toml"])


def test_nor_can_a_side_file_lead_out_of_it(game, outside):
    pair = with_side_file("Hop")
    write_files(game, {"hop.gltf": pair["hop.gltf"]})
    make_link(game / "hop.bin", write_files(outside.parent, pair) / "hop.bin")
    _, answer = add(game, "hop.gltf")
    assert (clips(game), answer["hero"]["applied"]) == ({}, [])


def test_a_clone_without_the_file_is_fine_and_takes_new_steps(game, outside):
    source = write_files(game, {"art/knight.glb": bare_hero()}) / "art/knight.glb"
    assert studio("import", source, "--into", game, "--with", f"add-clips={outside}")[0] == 0
    other = clone(game)
    assert states(other) == {"knight": "fresh"}
    assert studio("fix", other, "knight", "--with", "height=3")[0] == 0
    assert (shape(other, "meshes/knight.glb"), states(other)) == ((3, ["Hop", "Skip"]), {"knight": "fresh"})

    write_files(other, {"art/knight.glb": bare_hero() + b" "})
    status, built = studio("build", other)
    assert (status, "moves.glb" in built["knight"]["error"]["message"]) == (1, True)
    assert list(clips(other, "knight")) == ["Hop", "Skip"]


def test_a_step_whose_file_is_gone_can_be_taken_out(game):
    write_files(game, {"a.glb": clip_file("Hop").glb(), "b.glb": clip_file("Bow").glb()})
    add(game, "a.glb", "b.glb")
    (game / "a.glb").unlink()
    assert states(game) == {"hero": "fresh"}
    edit_recipes(game, '"add-clips=a.glb", ', "")
    assert (studio("build", game)[0], list(clips(game)), states(game)) == (0, ["Bow"], {"hero": "fresh"})


def test_moving_sources_takes_the_steps_files_along(game, outside):
    shutil.copy(game / "assets/meshes/hero.glb", game / "assets/meshes/twin.glb")
    write_files(outside.parent, with_side_file("Bow"))
    write_files(game, {"art/moves.glb": b"another file"})
    add(game, outside, outside.with_name("hop.gltf"))
    add(game, outside, name="twin")
    assert studio("build", game, "--move-sources", "art")[0] == 0
    assert recipes(game)["hero"]["steps"] == ["add-clips=art/moves/moves.glb", "add-clips=art/hop/hop.gltf"]
    assert recipes(game)["twin"]["steps"] == ["add-clips=art/moves/moves.glb"]
    other = clone(game)
    assert (".asset-studio" in (game / "assets.toml").read_text(), set(states(other).values())) == (
        False,
        {"fresh"},
    )

    write_files(other, {"art/hop/hop.bin": with_side_file("Bow", seconds=3)["hop.bin"]})
    assert (studio("build", other)[0], clips(other)) == (0, {"Hop": 1, "Skip": 1, "Bow": 3})


def test_an_fbx_take_keeps_the_name_of_its_file_in_the_store_and_out_of_it(game, outside):
    take = waving_fbx("mixamo.com")[0].binary()
    write_files(outside.parent, {"Waving.fbx": take, "Idle.fbx": take})
    asked = ("--with", f"add-clips={outside.with_name('Waving.fbx')}")
    studio("import", outside.with_name("Idle.fbx"), "--into", game, *asked)
    project = Project(locate(game))
    files.stage_rename(project, project.catalogue.get("Idle"), "flag").apply()
    studio("build", game, "--move-sources", "art")
    assert studio("fix", game, "flag", "--with", "height=2")[0] == 0
    assert list(clips(game, "flag")) == ["Idle", "Waving"]


def test_a_rename_carries_the_step_along(game):
    write_files(game, {"assets/meshes/moves.glb": clip_file("Hop").glb()})
    add(game, "assets/meshes/moves.glb|clips=H*")
    project = Project(locate(game))
    moves = project.catalogue.get("moves")
    assert files.made_from(project, [moves]) == ["hero"]
    files.stage_rename(project, moves, "jumps").apply()
    assert recipes(game)["hero"]["steps"] == ["add-clips=assets/meshes/jumps.glb|clips=H*"]
    assert states(game) == {"hero": "fresh"}


def test_import_says_what_to_do_with_a_file_of_clips(game, outside, capsys):
    assert main(["import", str(outside), "--into", str(game)]) == 1
    assert f'--with "add-clips={outside}"' in capsys.readouterr().out


def test_a_new_export_may_lack_what_a_step_names_but_must_leave_a_part(game):
    def export(*parts):
        gltf = Gltf()
        for name in parts:
            gltf.node(name=name, mesh=gltf.mesh(gltf.primitive()))
        write_files(game, {"assets/meshes/heap.glb": gltf.glb()})

    export("Body", "Sword")
    assert studio("fix", game, "heap", "--with", "drop-parts=Sword")[0] == 0
    assert studio("fix", game, "heap", "--with", "drop-parts=Swrod")[0] == 1
    edit_recipes(game, '"drop-parts=Sword"', '"drop-parts=Sword", "order-clips=Walk", "in-place=Walk"')
    export("Body", "Hat")
    status, built = studio("build", game)
    assert (status, states(game)) == (0, {"heap": "fresh"})
    assert 'no part matches "Sword"' in built["heap"]["unrepaired"][0]["message"]
    export("Sword")
    status, built = studio("build", game)
    assert (status, "no part would be left" in built["heap"]["error"]["message"]) == (1, True)
