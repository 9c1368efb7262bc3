import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from asset_studio.core.errors import AssetError
from asset_studio.project.location import locate
from asset_studio.project.store.originals import Delete, MakeFolder, Move, Store, Write
from asset_studio.project.store.swap import ABSENT, digest
from tests.support.folders import read_tree
from tests.support.games import write_files
from tests.support.systems import make_link

FILES = {
    "assets/meshes/tree.glb": b"old tree",
    "assets/meshes/rock.glb": b"rock",
    "assets/sound/hit.mp3": b"mp3",
    "assets/sky/day/px.png": b"px",
    "assets/sky/day/notes/a.txt": b"a",
}
CHANGES = [
    Write("meshes/tree.glb", b"new tree"),
    Write("images/deep/logo.png", b"logo"),
    Write("sound/hit.ogg", b"ogg"),
    Delete("sound/hit.mp3"),
    Delete("sky/day"),
    Move("meshes/rock.glb", "meshes/stone.glb"),
    MakeFolder("shaders"),
]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and resource limits")


@pytest.fixture
def game(tmp_path):
    return write_files(tmp_path / "game", FILES)


def open_store(game):
    return Store(locate(str(game)))


def files_of(game):
    return {path: data for path, data in read_tree(game).items() if data is not None}


def run_script(script, *arguments, prefix=()):
    command = [*prefix, sys.executable, "-c", script, *map(str, arguments)]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_one_edit_writes_moves_and_deletes_and_undo_and_redo_are_exact(game):
    before = read_tree(game)
    edit = open_store(game).edit("fix", "Repair", CHANGES)
    assert read_tree(game) == before

    undo = edit.apply()
    after = read_tree(game)
    assert files_of(game) == {
        "assets/meshes/tree.glb": b"new tree",
        "assets/meshes/stone.glb": b"rock",
        "assets/images/deep/logo.png": b"logo",
        "assets/sound/hit.ogg": b"ogg",
    }
    assert "assets/shaders" in after
    assert "assets/sky/day" not in after
    for _ in range(2):
        redo = undo.apply()
        assert read_tree(game) == before
        undo = redo.apply()
        assert read_tree(game) == after


def test_originals_lie_outside_assets_under_their_own_names_and_git_ignores_them(game):
    open_store(game).edit("fix", "Repair", CHANGES).apply()
    store = game / ".asset-studio"
    assert (store / ".gitignore").read_text() == "*\n"
    assert (store / "steps/000001/before/assets/meshes/tree.glb").read_bytes() == b"old tree"
    assert json.loads((store / "steps/000001/step.json").read_text())["format"] == 1


def test_steps_are_undone_newest_first_after_a_restart_and_by_action(game):
    tree = game / "assets/meshes/tree.glb"
    for data in (b"one", b"two"):
        open_store(game).edit("fix", data.decode(), [Write("meshes/tree.glb", data)]).apply()
    open_store(game).edit("import", "Import", [Write("meshes/new.glb", b"new")]).apply()
    for label, restored in (("two", b"one"), ("one", b"old tree")):
        edit = open_store(game).undo_last("fix")
        edit.apply()
        assert (edit.label, tree.read_bytes()) == (label, restored)
    assert open_store(game).undo_last("fix") is None
    assert (game / "assets/meshes/new.glb").exists()


def test_a_step_stored_in_format_1_is_undone(game):
    record = {
        "format": 1,
        "action": "fix",
        "label": "Repair tree",
        "time": 0,
        "files": [
            {"path": "assets/meshes/tree.glb", "before": digest(b"older"), "after": digest(b"old tree")}
        ],
    }
    step = {
        "step.json": json.dumps(record).encode(),
        "applied": b"",
        "before/assets/meshes/tree.glb": b"older",
    }
    write_files(game / ".asset-studio/steps/000007", step)
    open_store(game).undo_last("fix").apply()
    assert (game / "assets/meshes/tree.glb").read_bytes() == b"older"


def test_the_game_can_move_and_modes_and_times_come_back(game):
    tree = game / "assets/meshes/tree.glb"
    tree.chmod(0o640)
    mode = tree.stat().st_mode  # Windows keeps less of it
    os.utime(tree, (1000, 1000))
    open_store(game).edit("fix", "Repair", CHANGES).apply()
    assert tree.stat().st_mode == mode
    moved = game.rename(game.with_name("moved"))
    open_store(moved).undo_last("fix").apply()
    assert files_of(moved) == FILES
    assert (moved / "assets/meshes/tree.glb").stat().st_mtime == 1000


def test_undo_and_redo_leave_alone_what_the_user_changed_since(game):
    store, reports = open_store(game), []
    store.left_alone.connect(reports.extend)
    undo = store.edit("fix", "Repair", CHANGES).apply()
    mine = {
        "assets/meshes/tree.glb": b"my  tree",
        "assets/images/deep/logo.png": b"my logo",
        "assets/sound/hit.mp3": b"my mp3",
    }
    write_files(game, mine)

    redo = undo.apply()
    assert files_of(game) == FILES | mine
    assert {error.path for error in reports} == set(mine)
    assert (game / ".asset-studio/steps/000001/before/assets/meshes/tree.glb").read_bytes() == b"old tree"
    redo.apply()
    assert mine.items() <= files_of(game).items()


def test_a_move_never_lands_on_another_file(game):
    undo = open_store(game).edit("rename", "Rename", CHANGES).apply()
    write_files(game, {"assets/meshes/rock.glb": b"another"})
    before = read_tree(game)
    with pytest.raises(AssetError) as raised:
        undo.apply()
    assert (raised.value.code, read_tree(game)) == ("exists", before)


@pytest.mark.parametrize("expect", [ABSENT, digest(b"what was repaired")])
def test_a_file_that_is_not_what_was_expected_is_refused(game, expect):
    with pytest.raises(AssetError) as raised:
        open_store(game).edit("fix", "Repair", [Write("meshes/tree.glb", b"new", expect)])
    assert (raised.value.code, files_of(game)) == ("changed", FILES)
    assert not list((game / ".asset-studio/steps").iterdir())


def test_a_file_changed_between_staging_and_applying_calls_the_step_off(game):
    edit = open_store(game).edit("fix", "Repair", CHANGES)
    mine = {"assets/sound/hit.mp3": b"mine"}
    write_files(game, mine)
    with pytest.raises(AssetError):
        edit.apply()
    assert files_of(game) == FILES | mine
    assert open_store(game).undo_last("fix") is None


def test_of_two_steps_that_bring_the_same_file_only_one_owns_it(game):
    first, second = (open_store(game).edit("import", "Import", [Write("a.glb", b"a", ABSENT)]) for _ in "12")
    first.apply()
    with pytest.raises(AssetError) as raised:
        second.apply()
    assert (raised.value.code, open_store(game).undo_last().step.folder) == ("changed", first.step.folder)


def test_a_failure_half_way_takes_back_what_was_done(game):
    write_files(game, {"assets/wall": b"a file, where the move needs a folder"})
    before = read_tree(game)
    edit = open_store(game).edit("fix", "Repair", [*CHANGES, Move("meshes/tree.glb", "wall/tree.glb")])
    with pytest.raises(AssetError) as raised:
        edit.apply()
    assert (raised.value.code, read_tree(game)) == ("unwritable", before)


def test_a_link_is_replaced_and_comes_back_and_its_target_is_never_written(game, tmp_path):
    write_files(tmp_path, {"library/bush.glb": b"shared"})
    link = game / "assets/meshes/bush.glb"
    make_link(link, "../../../library/bush.glb")
    undo = (
        open_store(game).edit("fix", "Repair", [Write("meshes/bush.glb", b"mine", digest(b"shared"))]).apply()
    )
    assert (link.read_bytes(), (tmp_path / "library/bush.glb").read_bytes()) == (b"mine", b"shared")
    undo.apply()
    assert link.readlink() == Path("../../../library/bush.glb")


def test_a_linked_folder_on_another_disk_is_changed_and_restored_by_copying(game):
    memory = Path("/dev/shm")
    if not os.access(memory, os.W_OK) or memory.stat().st_dev == game.stat().st_dev:
        pytest.skip("there is no second disk")
    with tempfile.TemporaryDirectory(dir=memory) as folder:
        files = {"a.glb": b"a", "b.glb": b"b"}
        make_link(game / "assets/far", write_files(Path(folder), files))
        undo = (
            open_store(game).edit("fix", "Repair", [Write("far/a.glb", b"new"), Delete("far/b.glb")]).apply()
        )
        assert read_tree(Path(folder)) == {"a.glb": b"new"}
        undo.apply()
        assert read_tree(Path(folder)) == files


@pytest.mark.parametrize("path", ["../x", "/x", "a/../../x", "", "a//b"])
def test_no_path_leaves_the_assets_folder(game, path):
    with pytest.raises(AssetError) as raised:
        open_store(game).edit("import", "Import", [Write(path, b"x")])
    assert raised.value.code == "outside-root"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("{", "store-damaged"),
        ('{"format": 2}', "newer-format"),
        ('{"format": 1, "action": "fix", "label": "", "time": 0, "moves": [["a", "../b"]]}', "outside-root"),
    ],
)
def test_a_record_that_cannot_be_trusted_is_refused(game, text, code):
    write_files(game / ".asset-studio/steps/000001", {"step.json": text.encode(), "applied": b""})
    with pytest.raises(AssetError) as raised:
        open_store(game).undo_last("fix")
    assert raised.value.code == code


def test_undo_after_the_store_was_emptied_keeps_the_repaired_file(game):
    store, reports = open_store(game), []
    store.left_alone.connect(reports.extend)
    undo = store.edit("fix", "Repair", CHANGES[:1]).apply()
    shutil.rmtree(game / ".asset-studio")
    undo.apply()
    assert (game / "assets/meshes/tree.glb").read_bytes() == b"new tree"
    assert [error.code for error in reports] == ["store-damaged"]


def test_old_undone_steps_are_cleared_and_originals_never_are(game):
    store = open_store(game)
    store.edit("fix", "Undone", CHANGES).apply().apply()
    store.edit("fix", "Kept", CHANGES).apply()
    store.edit("import", "Newest", [Write("meshes/a.glb", b"a")]).apply()
    steps = game / ".asset-studio/steps"
    for step in steps.iterdir():
        os.utime(step, (0, 0))
    store.edit("import", "Next", [Write("meshes/b.glb", b"b")])
    assert sorted(step.name for step in steps.iterdir()) == ["000002", "000003", "000004"]


def test_a_zip_says_that_it_is_read_only(tmp_path):
    with zipfile.ZipFile(tmp_path / "game.zip", "w") as archive:
        archive.writestr("meshes/tree.glb", b"tree")
    with pytest.raises(AssetError) as raised:
        open_store(tmp_path / "game.zip").edit("delete", "Delete", [Delete("meshes/tree.glb")])
    assert raised.value.code == "read-only"


KILL_AT_EVERY_CALL = """
import itertools, os, shutil, signal, sys
from pathlib import Path
from tests.project.test_store import CHANGES, open_store

original = Path(sys.argv[1])
for limit in itertools.count():
    game = shutil.copytree(original, original.with_name(f"killed-{limit}"))
    if os.fork() == 0:
        store, calls = open_store(game), itertools.count()
        def hook(event, _):
            if event in ("open", "os.rename", "os.link", "os.remove", "os.rmdir") and next(calls) == limit:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(hook)
        store.edit("fix", "Repair", CHANGES).apply().apply()
        os._exit(0)
    if not os.WIFSIGNALED(os.wait()[1]):
        break
"""


@pytest.mark.slow
@linux_only
def test_a_kill_at_any_point_of_a_step_or_its_undo_leaves_whole_files_and_undo_restores_all(game):
    before = read_tree(game)
    run_script(KILL_AT_EVERY_CALL, game)
    whole = {*FILES.values(), b"new tree", b"logo", b"ogg"}
    states = set()
    for killed in game.parent.glob("killed-*"):
        found = files_of(killed)
        states.add(tuple(found.items()))
        assert set(found.values()) <= whole
        assert found["assets/meshes/tree.glb"] in (b"old tree", b"new tree")
        if undo := open_store(killed).undo_last("fix"):
            undo.apply()
        assert read_tree(killed) == before
    assert len(states) >= 8


FILL_THE_DISK = """
import resource, shutil, signal, subprocess, sys
from pathlib import Path
from tests.project.test_store import *

game, disk = Path(sys.argv[1]), Path(sys.argv[2])
if sys.argv[3] == "tmpfs":
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=256k", "none", disk], check=True)
game = shutil.copytree(game, disk / "game")
before = read_tree(game)
undo = open_store(game).edit("fix", "Fits", CHANGES).apply()
between = read_tree(game)
if sys.argv[3] == "quota":
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**18, 2**18))
changes = [Write("meshes/stone.glb", b"small"), Write("meshes/tree.glb", bytes(2**20))]
with pytest.raises(AssetError) as raised:
    open_store(game).edit("fix", "Too big", changes).apply()
assert read_tree(game) == between
assert [step.name for step in (game / ".asset-studio/steps").iterdir()] == ["000001"]
with pytest.raises(OSError), (disk / "filler").open("wb", buffering=0) as filler:
    while True:
        filler.write(bytes(4096))
undo.apply()
assert read_tree(game) == before
print(raised.value)
"""


@pytest.mark.slow
@linux_only
@pytest.mark.parametrize("limit", ["tmpfs", "quota"])
def test_a_full_disk_changes_nothing_and_undo_still_works_on_it(game, tmp_path, limit):
    disk = tmp_path / "disk"
    disk.mkdir()
    private = ("unshare", "--map-root-user", "--mount") if limit == "tmpfs" else ()
    probe = [*private, "mount", "-t", "tmpfs", "none", disk]
    if private and not (shutil.which("unshare") and subprocess.run(probe, check=False).returncode == 0):
        pytest.skip("this system lends no private disk")
    message = run_script(FILL_THE_DISK, game, disk, limit, prefix=private)
    assert message.startswith("assets/meshes/tree.glb: it cannot be written")
