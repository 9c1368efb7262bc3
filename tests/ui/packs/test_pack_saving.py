import shutil

from PySide6.QtWidgets import QFileDialog

from asset_studio.project.packs.recovery import Recovery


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


def test_unsaved_work_is_offered_after_a_crash_and_not_after_a_discard(open_studio, qtbot):
    crashed = open_studio()
    crashed.editor.contents.add(["crate"])
    copy = Recovery(str(crashed.file.resolve())).path
    qtbot.waitUntil(copy.exists, timeout=30_000)
    left_behind = copy.read_bytes()
    crashed.window.close()
    crashed.answer("Discard")
    assert not copy.exists()

    copy.write_bytes(left_behind)
    studio = open_studio()
    studio.answer("Restore")
    assert studio.contents["forest"] == "tree walker sky/day crate"
    studio.press("Ctrl+S")
    assert "crate" in studio.file.read_text().split("[packs.cave]")[0] and not copy.exists()


def test_a_change_outside_is_reloaded_or_offered_as_a_choice(open_studio, qtbot):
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
    studio.answer("Reload the file")
    assert studio.contents["forest"] == "broken tree"
    studio.press("Ctrl+Z")
    assert studio.contents["forest"] == "walker tree flat"
    change_outside(studio, '"broken"', '"crate"')
    studio.answer("Keep mine")
    studio.press("Ctrl+S")
    assert '["walker", "tree", "flat"]' in studio.file.read_text()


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
