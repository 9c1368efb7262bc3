import shutil

from PySide6.QtWidgets import QFileDialog

from asset_studio.core.folders import data_folder
from asset_studio.ui.pack_editor import PackEditor

BOSS = '\n[packs.boss]\nassets = ["walker"]\n'


def copies():
    return list(data_folder().glob("unsaved-packs/*.json"))


def crash(studio, qtbot):
    qtbot.waitUntil(lambda: bool(copies()), timeout=30_000)
    studio.window.close_now()
    return studio.file.read_text()


def change_outside(studio, old, new):
    studio.file.write_text(studio.file.read_text().replace(old, new))
    studio.workspace.packs_file_changed.emit()


def test_closing_asks_about_unsaved_work(open_studio, qtbot):
    studio = open_studio()
    studio.editor.contents.add(["crate"])
    studio.window.close()
    studio.answer("Cancel")
    assert studio.window.isVisible()
    studio.window.close()
    studio.answer("Save")
    qtbot.waitUntil(lambda: not studio.window.isVisible())
    assert (
        '# green\n[packs.forest]\nassets = ["tree", "walker", "sky/day", "crate"]' in studio.file.read_text()
    )


def test_discarded_work_leaves_no_copy(open_studio, qtbot):
    studio = open_studio()
    studio.editor.contents.add(["crate"])
    qtbot.waitUntil(lambda: bool(copies()), timeout=30_000)
    studio.window.close()
    studio.answer("Discard")
    assert not copies()


def test_work_restored_after_a_crash_keeps_what_was_pulled_meanwhile(open_studio, qtbot):
    crashed = open_studio()
    crashed.editor.contents.add(["crate"])
    pulled = crash(crashed, qtbot) + BOSS
    studio = open_studio(pulled)
    studio.answer("Restore")
    studio.press("Ctrl+S")
    assert studio.file.read_text() == pulled.replace('"sky/day"', '"sky/day", "crate"') and not copies()


def test_a_recovery_waits_for_the_file_to_parse_and_asks_about_a_conflict(open_studio, qtbot):
    crashed = open_studio()
    crashed.editor.contents.add(["crate"])
    crash(crashed, qtbot)
    studio = open_studio("oops" + BOSS)
    assert studio.dialog is None
    change_outside(studio, "oops", "")
    studio.settle()
    assert '"forest" was changed here and deleted in the file' in studio.dialog.text()
    studio.answer("Restore All")
    assert studio.contents == {"forest": "tree walker sky/day crate", "boss": "walker"}


def test_a_second_window_leaves_the_first_ones_edits_alone(open_studio, qtbot):
    first = open_studio()
    first.editor.contents.add(["crate"])
    qtbot.waitUntil(lambda: bool(copies()), timeout=30_000)
    second = open_studio()
    assert second.dialog is None
    second.editor.contents.add(["flat"])
    second.window.view.saving.save()
    assert len(copies()) == 1
    first.window.view.saving.save()
    assert '"sky/day", "crate", "flat"]' in first.file.read_text()


def test_saving_after_the_game_was_moved_asks_where_it_is(open_studio, tmp_path):
    studio = open_studio()
    studio.editor.contents.add(["crate"])
    text = studio.file.read_text()
    moved = studio.file.parent.rename(tmp_path / "moved") / "packs.toml"
    moved.write_text(text + BOSS)
    studio.press("Ctrl+S")
    studio.answer("Save As…")
    studio.window.findChild(QFileDialog).fileSelected.emit(str(moved))
    assert moved.read_text() == text.replace('"sky/day"', '"sky/day", "crate"') + BOSS
    assert not studio.file.parent.exists()


def test_a_read_only_file_is_replaced_only_when_the_user_says_so(open_studio):
    studio = open_studio()
    studio.editor.contents.add(["flat"])
    studio.file.chmod(0o444)
    for button, saved in (("Cancel", False), ("Make Writable and Save", True)):
        studio.press("Ctrl+S")
        studio.answer(button)
        assert ("flat" in studio.file.read_text()) == saved


def test_an_undo_asks_before_it_overwrites_a_change_outside(open_studio):
    studio = open_studio()
    PackEditor(studio.workspace).set_capacity("meshes", 100)
    studio.press("Ctrl+S")
    change_outside(studio, "100", "200")
    studio.press("Ctrl+Z")
    studio.answer("Undo the Rest")
    assert (studio.project.packs.state.capacity, studio.project.history.undo_label) == ({"meshes": 200}, None)


def test_a_change_outside_is_merged_and_only_a_conflict_is_a_question(open_studio, qtbot):
    studio = open_studio()
    studio.tick(0)
    studio.file.write_text(studio.file.read_text().replace('"tree", "walker"', '"walker", "tree"'))
    qtbot.waitUntil(lambda: studio.ids()["walker"] == "4", timeout=30_000)
    assert studio.dialog is None and not studio.project.packs.dirty

    text = studio.file.read_text()
    studio.file.unlink()
    studio.workspace.packs_file_changed.emit()
    assert studio.contents["forest"] == "walker tree sky/day" and studio.project.packs.dirty
    studio.file.write_text(text)
    change_outside(studio, ', "sky/day"', "")
    assert studio.dialog is None and studio.contents["forest"] == "walker tree"

    studio.editor.contents.add(["flat"])
    change_outside(studio, '"walker"', '"broken"')
    assert studio.dialog is None and studio.contents["forest"] == "broken tree flat"

    PackEditor(studio.workspace).respell("forest", {0: "mine"})
    change_outside(studio, '"broken"', '"theirs"')
    studio.answer("Take the File's")
    assert studio.contents["forest"] == "theirs tree flat"
    studio.press("Ctrl+Z")
    assert studio.contents["forest"] == "mine tree flat"
    change_outside(studio, '"theirs"', '"again"')
    studio.answer("Cancel")
    studio.press("Ctrl+S")
    assert '"again"' in studio.file.read_text()
    studio.answer("Keep Mine")
    assert '["mine", "tree", "flat"]' in studio.file.read_text()


def test_a_syntax_error_is_shown_and_the_file_is_left_until_it_is_mended(open_studio):
    broken = '[packs.forest]\nassets = ["tree" "crate"]\n'
    studio = open_studio(broken)
    assert studio.editor.fault.isVisible() and "line 2" in studio.editor.fault.text()
    studio.editor.contents.add(["walker"])
    studio.press("Ctrl+S")
    assert "Line 2" in studio.dialog.text() and studio.file.read_text() == broken
    studio.answer("OK")
    studio.press("Ctrl+Z")
    change_outside(studio, '" "', '", "')
    assert studio.contents == {"forest": "tree crate"} and not studio.editor.fault.isVisible()


def test_the_packs_of_a_zip_are_saved_where_the_user_chooses(open_studio, tmp_path):
    (tmp_path / "empty/meshes").mkdir(parents=True)
    studio = open_studio(root=shutil.make_archive(tmp_path / "build", "zip", tmp_path / "empty"))
    studio.editor.contents.add(["tree"])
    studio.press("Ctrl+S")
    studio.window.findChild(QFileDialog).fileSelected.emit(str(tmp_path / "mine.toml"))
    assert 'assets = ["tree"]' in (tmp_path / "mine.toml").read_text()
