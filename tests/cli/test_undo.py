"""No pack entry and no outside edit is lost by the commands that write, or by their undo."""

import json
import shutil
import subprocess
import sys
import tomllib
from itertools import count

import pytest

from asset_studio.cli.main import main
from asset_studio.core.errors import AssetError
from asset_studio.project.location import locate
from asset_studio.project.project import Project
from asset_studio.project.store.file_actions import stage_delete, stage_rename, take_back
from tests.support.folders import read_tree
from tests.support.games import make_game, write_files
from tests.support.gltf import box, tri
from tests.support.kills import killed_after

pytestmark = pytest.mark.slow

TEXT = '# Ours\n[packs.p]\nassets = [\n  "crate", "flat",  # props\n\n  "tree",  # tall\n  "walker",\n]\n'
BOSS = '\n# Pulled\n[packs.boss]\nassets = ["ogre"]\n'


@pytest.fixture
def game(tmp_path):
    write_files(tmp_path, {f"{name}.glb": tri().glb() for name in ("a", "b", "tree")})
    return make_game(tmp_path, TEXT)


def bring(game, name, *flags):
    return main(["import", "--into", str(game), str(game.parent / f"{name}.glb"), *map(str, flags)])


def undo(game):
    return main(["import", "--undo", "--into", str(game)])


def packs(game):
    table = tomllib.loads((game / "packs.toml").read_text())
    return {name: " ".join(pack["assets"]) for name, pack in table["packs"].items()}


def edit_outside(game, old, new):
    data = (game / "packs.toml").read_bytes()
    (game / "packs.toml").write_bytes(
        data.replace(old.encode(), new.encode()) if old else data + new.encode()
    )


@pytest.mark.parametrize("pack", ["p", "new"])
@pytest.mark.parametrize(
    "data",
    [
        None,
        b"",
        TEXT.encode(),
        TEXT.rstrip().replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
    ],
    ids=["none", "empty", "plain", "windows", "utf-16"],
)
def test_an_undo_restores_the_text(game, data, pack):
    (game / "packs.toml").unlink()
    before = read_tree(write_files(game, {} if data is None else {"packs.toml": data}))
    assert bring(game, "a", "--pack", pack) == 0
    assert Project(locate(game)).packs.state.holders("a") == (pack,)
    assert (undo(game), read_tree(game)) == (0, before)


@pytest.mark.parametrize("pack", ["p", "new"])
def test_an_undo_takes_out_its_own_lines_and_no_others(game, pack):
    bring(game, "a", "--pack", pack)
    edit_outside(game, "", BOSS)
    edit_outside(game, '"crate"', '"barrel", "crate"')
    assert undo(game) == 0
    assert (game / "packs.toml").read_text() == TEXT.replace('"crate"', '"barrel", "crate"') + BOSS


@pytest.mark.parametrize(
    ("old", "new", "left"),
    [
        ('["a"]', '["a", "mine"]', 'assets = ["mine"]\n'),
        ("", 'budget = "5 MB"\n', 'assets = []\nbudget = "5 MB"\n'),
    ],
)
def test_a_pack_that_the_import_made_stays_if_someone_added_to_it(game, old, new, left):
    bring(game, "a", "--pack", "new")
    edit_outside(game, old, new)
    assert undo(game) == 0
    assert (game / "packs.toml").read_text() == f"{TEXT}\n[packs.new]\n{left}"


def test_an_undo_changes_the_file_that_the_import_changed(game, tmp_path):
    other = write_files(tmp_path, {"lists/other.toml": TEXT}) / "lists/other.toml"
    edit_outside(game, '"tree"', '"a"')
    before = read_tree(tmp_path)
    assert bring(game, "a", "--pack", "p", "--packs", other) == 0
    assert '"a"' in other.read_text()
    assert (undo(game), read_tree(tmp_path)) == (0, before)


def test_a_record_cannot_reach_another_kind_of_file_outside_the_game(game, tmp_path):
    other = write_files(tmp_path, {"tool.toml": ""}) / "tool.toml"
    bring(game, "a", "--pack", "p")
    record = game / ".asset-studio/steps/000001/step.json"
    record.write_text(record.read_text().replace('"packs.toml"', json.dumps(str(other))))
    (record.parent / "applying").touch()
    assert (bring(game, "b"), other.read_text()) == (0, "")


def test_deleted_entries_come_back_at_their_places_with_their_comments(game):
    project = Project(locate(game))
    stage_delete(
        project, [project.catalogue.get(name) for name in ("tree", "crate")], from_packs=True
    ).apply()
    edit_outside(game, "", BOSS)
    take_back(Project(locate(game))).apply()
    assert (game / "packs.toml").read_text() == TEXT + BOSS


def test_the_undo_of_a_rename_moves_later_entries_and_leaves_earlier_ones(game):
    edit_outside(game, "", '[packs.early]\nassets = ["oak"]\n')
    project = Project(locate(game))
    stage_rename(project, project.catalogue.get("tree"), "oak").apply()
    edit_outside(game, "", '[packs.late]\nassets = ["oak"]\n')
    take_back(Project(locate(game))).apply()
    assert packs(game) == {"p": "crate flat tree walker", "early": "oak", "late": "tree"}


def test_an_undo_that_had_to_wait_is_finished_later_and_does_nothing_twice(game):
    original = (game / "assets/meshes/tree.glb").read_bytes()
    bring(game, "tree", game.parent / "a.glb", "--on-clash", "replace", "--pack", "p")
    main(["fix", str(game), "tree", "--with", "height=5"])
    assert (undo(game), undo(game), packs(game)["p"]) == (1, 1, "crate flat tree walker")
    mine = write_files(game, {"assets/meshes/a.glb": tri().glb()}) / "assets/meshes/a.glb"
    edit_outside(game, '"walker",', '"walker", "a",')
    assert (main(["fix", str(game), "--undo"]), undo(game)) == (0, 0)
    assert (game / "assets/meshes/tree.glb").read_bytes() == original
    assert mine.exists() and packs(game)["p"].endswith(" a")


def test_an_undo_that_waits_does_not_hold_up_the_earlier_ones(game):
    bring(game, "a")
    bring(game, "b")
    write_files(game, {"assets/meshes/b.glb": box().glb()})
    assert (undo(game), undo(game)) == (1, 0)
    assert not (game / "assets/meshes/a.glb").exists()


def test_the_undo_of_an_import_whose_file_was_renamed_since_names_the_rename(game, capsys):
    before = read_tree(game)
    bring(game, "a", "--pack", "p")
    project = Project(locate(game))
    stage_rename(project, project.catalogue.get("a"), "oak").apply()
    assert undo(game) == 2 and "Rename a to oak" in capsys.readouterr().err
    take_back(project).apply()
    assert (undo(game), read_tree(game)) == (0, before)


def test_after_a_kill_at_any_write_the_same_command_finishes_the_job(game, tmp_path):
    before = read_tree(game)
    for writes in count():
        copy = shutil.copytree(game, tmp_path / f"killed-{writes}")
        cut_short = killed_after(writes, copy, lambda copy=copy: bring(copy, "a", "--pack", "p"))
        bring(copy, "a", "--pack", "p")
        assert (copy / "assets/meshes/a.glb").exists() and packs(copy)["p"] == "crate flat tree walker a"
        if killed_after(writes, copy, lambda copy=copy: undo(copy)):
            undo(copy)
        assert read_tree(copy) == before
        if not cut_short:
            break
    assert writes > 15


def test_imports_that_run_at_once_are_all_in_the_pack(game):
    edit_outside(game, "", "".join(f'[packs.q{number}]\nassets = ["x"]\n' for number in range(2000)))
    command = [sys.executable, "-m", "asset_studio", "import", "--into", game, "--pack", "p"]
    running = [subprocess.Popen([*command, game.parent / f"{name}.glb"]) for name in "ab"]
    assert [each.wait() for each in running] == [0, 0]
    assert sorted(packs(game)["p"].split()[-2:]) == ["a", "b"]
    assert (undo(game), undo(game), packs(game)["p"]) == (0, 0, "crate flat tree walker")


HOLD_THE_LOCK = """
import sys
from pathlib import Path
from asset_studio.project.documents.lock import WriteLock
with WriteLock(Path(sys.argv[1])).holding(game=True):
    print(flush=True)
    input()
"""


def test_a_second_writer_is_told_and_a_killed_one_holds_nothing(game):
    project, before = Project(locate(game), lock_wait=0), read_tree(game)
    project.packs.set_state(project.packs.state.add_assets("p", ["a"]))
    command = [sys.executable, "-c", HOLD_THE_LOCK, game]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        for write in (project.packs.save, stage_delete(project, [project.catalogue.get("tree")]).apply):
            with pytest.raises(AssetError) as caught:
                write()
            assert (caught.value.code, read_tree(game)) == ("busy", before)
        holder.kill()
    project.packs.save()
    assert packs(game)["p"].endswith(" a")
    assert read_tree(game).keys() == before.keys()
    assert (game / ".asset-studio/.gitignore").read_text() == "*\n"


@pytest.mark.parametrize("fault", ["read-only", "line 1"])
def test_a_packs_file_that_cannot_follow_stops_the_import_and_its_undo(game, fault, capsys):
    bring(game, "a", "--pack", "p")
    if fault == "read-only":
        (game / "packs.toml").chmod(0o444)
    else:
        edit_outside(game, "# Ours", "oops")
    before = read_tree(game)
    assert (bring(game, "b", "--pack", "p"), undo(game), read_tree(game)) == (2, 2, before)
    assert capsys.readouterr().err.count(fault) == 2
    (game / "packs.toml").chmod(0o644)
    edit_outside(game, "oops", "# Ours")
    assert (undo(game), (game / "packs.toml").read_text()) == (0, TEXT)


def test_a_plain_check_imports_no_writer(game):
    command = [sys.executable, "-X", "importtime", "-m", "asset_studio", "check", game]
    imports = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    assert "packs.reader" in imports
    assert [name for name in ("packs.writer", "toml_text", "merging", "filelock") if name in imports] == []
