import errno
import os
import subprocess
import sys

import pytest

from asset_studio.core.errors import AssetError
from asset_studio.project.history import History
from asset_studio.project.packs.document import PackDocument
from asset_studio.project.packs.recovery import Recovery
from asset_studio.project.packs.state import Scenario
from tests.support.packs import contents, steps

TEXT = 'format = 1\n\n# green\n[packs.forest]\nassets = ["tree"]\nkeep = 1\n'


@pytest.fixture
def path(tmp_path):
    (tmp_path / "packs.toml").write_text(TEXT)
    return tmp_path / "packs.toml"


def add_fern(document, save=False):
    history = History()
    history.do("Add", document.edit(document.state.add_assets("forest", ["fern"]), save))
    return history


def code_of(call):
    with pytest.raises(AssetError) as caught:
        call()
    return caught.value.code


def test_the_file_is_written_only_on_a_save(tmp_path):
    document = PackDocument(tmp_path / "packs.toml")
    history = add_fern(document)
    assert document.dirty and not document.exists and not any(tmp_path.iterdir())
    document.save()
    assert not document.dirty
    assert contents(PackDocument(document.path).state) == {"forest": "fern"}
    history.undo()
    assert document.dirty


def test_a_pack_that_is_deleted_saved_and_brought_back_has_its_comments(path):
    document, history = PackDocument(path), History()
    history.do("Delete", document.edit(document.state.delete_packs({"forest"})))
    document.save()
    assert path.read_text() == "format = 1\n"
    history.undo()
    add_fern(document)
    document.save()
    assert path.read_text() == TEXT.replace('"tree"', '"tree", "fern"')


def test_a_file_action_saves_and_its_undo_restores_the_bytes(path):
    path.write_bytes(original := TEXT.encode("utf-16"))
    document = PackDocument(path)
    history = add_fern(document, save=True)
    assert "fern" in path.read_text() and not document.dirty
    history.undo()
    assert path.read_bytes() == original and not document.dirty
    history.redo()
    assert "fern" in path.read_text() and not document.dirty


def test_undoing_the_file_action_that_made_the_file_removes_it(tmp_path):
    add_fern(PackDocument(tmp_path / "packs.toml"), save=True).undo()
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(("text", "code"), [("[packs", "packs-syntax"), ("format = 2", "packs-format")])
@pytest.mark.parametrize("broken_first", [True, False])
def test_a_file_that_does_not_read_is_never_overwritten(path, text, code, broken_first):
    if broken_first:
        path.write_text(text)
    document = PackDocument(path)
    path.write_text(text)
    before = document.state
    assert code_of(lambda: add_fern(document, save=True)) == code
    assert document.state == before
    add_fern(document)
    assert code_of(document.save) == code
    assert path.read_text() == text


def test_a_change_outside_is_overwritten_only_once_it_has_been_seen(path):
    document = PackDocument(path)
    add_fern(document)
    path.write_text(theirs := TEXT.replace("tree", "oak").replace("green", "theirs"))
    assert code_of(document.save) == "packs-changed"
    assert path.read_text() == theirs
    assert document.reread()
    assert contents(document.saved) == {"forest": "oak"}
    document.save()
    assert path.read_text() == theirs.replace('"oak"', '"tree", "fern"')


def test_a_comment_added_outside_is_no_clash_and_is_kept(path):
    document = PackDocument(path)
    document.edit(document.state.rename_pack("forest", "wood")).apply()
    path.write_text(TEXT + "# later\n")
    document.save()
    assert path.read_text() == TEXT.replace("forest", "wood") + "# later\n"


def test_a_full_disk_leaves_the_old_file_and_the_unsaved_work(path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    document = PackDocument(path)
    add_fern(document)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert code_of(document.save) == "unwritable"
    assert (list(path.parent.iterdir()), path.read_text(), document.dirty) == ([path], TEXT, True)
    document.save()
    assert "fern" in path.read_text()


SAVE = """
import os, resource, signal, sys
from pathlib import Path
from asset_studio.project.packs.document import PackDocument
import asset_studio.project.packs.writer
document = PackDocument(Path(sys.argv[1]))
document.edit(document.state.add_assets("forest", map(str, range(2000)))).apply()
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
{}
document.save()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(
    "death",
    [
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL); resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))",
        "os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)",
    ],
    ids=["half-written", "before-the-rename"],
)
def test_a_kill_during_a_save_leaves_the_old_file_whole(path, death):
    assert subprocess.run([sys.executable, "-c", SAVE.format(death), path]).returncode < 0
    assert path.read_text() == TEXT


def test_unsaved_work_comes_back_after_a_crash_with_its_comments(path):
    lost = PackDocument(path)
    state = lost.state.rename_pack("forest", "wood").add_assets("forest", ["new"]).with_capacity("skies", 3)
    state = state.with_scenario(Scenario("go", steps("load wood; unload wood")))
    Recovery(str(path)).keeper(state, lost.saved)()
    assert Recovery("another game").find(lost.saved) is None

    document = PackDocument(path)
    found = Recovery(str(path)).find(document.saved)
    assert found == state
    document.edit(found, save=True).apply()
    assert '# green\n[packs.wood]\nassets = ["tree"]\nkeep = 1\n' in path.read_text()
    assert Recovery(str(path)).find(document.saved) is None


def test_a_late_write_does_not_bring_back_a_discarded_copy(path):
    saved, recovery = PackDocument(path).saved, Recovery(str(path))
    keep = recovery.keeper(saved.add_assets("forest", ["fern"]), saved)
    recovery.discard()
    keep()
    assert recovery.find(saved) is None


def test_a_damaged_copy_is_passed_over(path):
    saved, recovery = PackDocument(path).saved, Recovery(str(path))
    recovery.keeper(saved.add_assets("forest", ["caf\udce9"]), saved)()
    assert contents(recovery.find(saved)) == {"forest": "tree caf\udce9"}
    recovery.path.write_bytes(recovery.path.read_bytes()[:-9])
    assert recovery.find(saved) is None
