import errno
import os
import subprocess
import sys

import pytest

from asset_studio.core.errors import AssetError
from asset_studio.project.documents.document import ConflictError
from asset_studio.project.documents.format import Precedence
from asset_studio.project.history import History
from asset_studio.project.packs.document import PackDocument
from asset_studio.project.packs.recovery import Recovery
from asset_studio.project.packs.state import Scenario
from tests.support.folders import read_tree
from tests.support.packs import contents, steps

TEXT = 'format = 1\n\n# green\n[packs.forest]\nassets = ["tree"]\nkeep = 1\n'
BOSS = '\n[packs.boss]\nassets = ["ogre"]\n'


@pytest.fixture
def path(tmp_path):
    (tmp_path / "packs.toml").write_bytes(TEXT.encode())
    return tmp_path / "packs.toml"


def add_fern(document):
    history = History()
    history.do("Add", document.edit(document.state.add_assets("forest", ["fern"])))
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


def test_its_comments_outlive_a_change_outside_too(path):
    document, history = PackDocument(path), History()
    history.do("Delete", document.edit(document.state.delete_packs({"forest"})))
    document.save()
    path.write_text("# pulled\nformat = 1\n")
    document.reread()
    history.undo()
    document.save()
    assert path.read_text() == "# pulled\n" + TEXT


@pytest.mark.parametrize(("text", "code"), [("[packs", "packs-syntax"), ("format = 2", "packs-format")])
@pytest.mark.parametrize("broken_first", [True, False])
def test_a_file_that_does_not_read_is_never_overwritten(path, text, code, broken_first):
    if broken_first:
        path.write_text(text)
    document = PackDocument(path)
    path.write_text(text)
    add_fern(document)
    assert code_of(document.save) == code
    assert path.read_text() == text


def test_a_save_applies_its_own_change_to_what_the_file_holds_now(path):
    document = PackDocument(path)
    history = add_fern(document)
    path.write_text(theirs := TEXT.replace('"tree"', '"oak", "tree"') + BOSS)
    document.save()
    assert path.read_text() == theirs.replace('"tree"', '"tree", "fern"')
    history.undo()
    document.save()
    assert path.read_text() == theirs


def test_a_true_conflict_writes_nothing_until_it_is_resolved(path):
    document = PackDocument(path)
    add_fern(document)
    path.write_text(theirs := "format = 1\n" + BOSS)
    assert code_of(document.save) == "packs-changed"
    assert (path.read_text(), len(document.conflicts)) == (theirs, 1)
    assert contents(document.resolve()) == {"boss": "ogre"}
    document.save()
    assert contents(PackDocument(path).state) == {"forest": "tree fern", "boss": "ogre"}


def test_an_undo_that_would_erase_an_outside_edit_waits_to_be_settled(path):
    document, history = PackDocument(path), History()
    history.do("Create", document.edit(document.state.create_pack("cave", ["bat"])))
    document.save()
    path.write_text(path.read_text() + 'budget = "5 MB"\n')
    document.reread()
    with pytest.raises(ConflictError) as caught:
        history.undo()
    assert (history.undo_label, document.dirty) == ("Create", False)
    caught.value.settle(Precedence.OURS)
    history.undo()
    assert contents(document.state) == {"forest": "tree"}


def test_a_file_that_is_gone_is_written_again_with_its_comments(path):
    document = PackDocument(path)
    path.unlink()
    document.save()
    assert path.read_text() == TEXT


def test_a_read_only_file_is_not_replaced(path):
    document = PackDocument(path)
    add_fern(document)
    path.chmod(0o444)
    assert (code_of(document.save), path.read_text(), document.dirty) == ("read-only-file", TEXT, True)


def test_a_folder_that_was_moved_is_not_made_again_but_a_new_one_is(tmp_path):
    document = PackDocument(tmp_path / "new/packs.toml")
    add_fern(document)
    document.save()
    (tmp_path / "new").rename(tmp_path / "moved")
    assert code_of(document.save) == "folder-gone"
    assert [each.name for each in tmp_path.iterdir()] == ["moved"]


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
    assert (read_tree(path.parent), document.dirty) == ({"packs.toml": TEXT.encode()}, True)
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
    assert read_tree(path.parent) == {"packs.toml": TEXT.encode()}


def leave_behind(path, change):
    document, recovery = PackDocument(path), Recovery(str(path))
    recovery.keeper(change(document.state), document.base)()
    recovery.close()
    return recovery


def restored(path, side=Precedence.THEIRS):
    document, found = PackDocument(path), Recovery(str(path)).find()
    merged = found.applied_to(document, side)
    found.release()
    return document, merged


def test_unsaved_work_comes_back_over_the_file_as_it_is_now_with_its_comments(path):
    def change(state):
        state = state.rename_pack("forest", "wood").add_assets("forest", ["new"]).with_capacity("skies", 3)
        return state.with_scenario(Scenario("go", steps("load wood; unload wood")))

    leave_behind(path, change)
    assert Recovery("another game").find() is None
    path.write_text(TEXT.replace('"tree"', '"tree", "oak"') + BOSS)
    document, merged = restored(path)
    assert (merged.conflicts, merged.state) == ((), change(document.state))
    document.set_state(merged.state)
    document.save()
    assert '# green\n[packs.wood]\nassets = ["tree", "oak"]\nkeep = 1\n' + BOSS in path.read_text()


def test_a_copy_is_found_by_one_window_and_only_once_its_own_is_gone(path):
    saved, first = PackDocument(path).saved, Recovery(str(path))
    first.keeper(saved.add_assets("forest", ["fern"]), saved)()
    assert Recovery(str(path)).find() is None
    first.close()
    found = Recovery(str(path)).find()
    assert found and Recovery(str(path)).find() is None
    found.discard()
    assert not list(first.path.parent.iterdir())


def test_a_late_write_does_not_bring_back_a_discarded_copy(path):
    saved, recovery = PackDocument(path).saved, Recovery(str(path))
    keep = recovery.keeper(saved.add_assets("forest", ["fern"]), saved)
    recovery.discard()
    keep()
    assert not recovery.path.exists()


def test_a_damaged_copy_is_passed_over(path):
    copy = leave_behind(path, lambda state: state.add_assets("forest", ["caf\udce9"])).path
    assert contents(restored(path)[1].state) == {"forest": "tree caf\udce9"}
    copy.write_bytes(copy.read_bytes()[:-9])
    assert Recovery(str(path)).find() is None
