import sys
from itertools import count

import pytest
from PySide6.QtCore import QObject, QProcess, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QAbstractItemView, QLabel, QPushButton

from asset_studio.project.location import locate
from asset_studio.project.project import Project
from asset_studio.project.store.file_actions import stage_rename
from asset_studio.ui.desktop import open_code_file, open_with_default_app
from asset_studio.ui.widgets.dialogs import TextDialog
from tests.support.folders import read_tree
from tests.support.games import make_game, write_files
from tests.support.gltf import box
from tests.support.kills import killed_after
from tests.support.questions import answer, question

PACKS = 'format = 1\n# Levels\n[packs.forest]\nassets = ["tree", "sky/day"]\n'
ROC = 'commands = [Load({ pack: "forest", assets: ["tree"] })]\n# "tree"\nother = "treetop"\n'


@pytest.fixture
def game(tmp_path):
    return write_files(make_game(tmp_path, PACKS), {"main.roc": ROC})


def press(qtbot, window, key, modifier=Qt.KeyboardModifier.NoModifier):
    view = next(each for each in window.view.browser.findChildren(QAbstractItemView) if each.isVisible())
    window.activateWindow()
    view.setFocus()
    qtbot.waitUntil(view.hasFocus)
    qtbot.keyClick(view, key, modifier)


def take_offer(window, label):
    window.view.banners.shown[label].findChild(QPushButton).click()


def test_rename_takes_the_packs_along_and_lists_the_roc_lines(qtbot, game, open_window, settle):
    before = read_tree(game)
    window = open_window(game, select="tree")
    press(qtbot, window, Qt.Key.Key_F2)
    dialog = window.findChild(TextDialog)
    assert dialog.field.text() == "tree"
    dialog.field.setText("Crate")
    assert dialog.problem.text() == 'There is already "crate"'
    dialog.field.setText("oak")
    dialog.accept()
    settle(window)

    assert read_tree(game)["assets/meshes/oak.glb"] == before["assets/meshes/tree.glb"]
    assert (game / "packs.toml").read_text() == PACKS.replace("tree", "oak")
    assert question(window).text().splitlines() == [
        '1 line of Roc still names "tree":',
        "",
        f"main.roc:1: {ROC.splitlines()[0]}",
    ]
    assert window.workspace.selection.current == "oak"
    window.view.undo.undo.trigger()
    assert (read_tree(game), window.workspace.selection.current) == (before, "tree")


def test_delete_asks_only_about_what_is_in_use(qtbot, game, open_window, settle):
    before = read_tree(game)
    window = open_window(game, select="crate")
    press(qtbot, window, Qt.Key.Key_Delete)
    settle(window)
    assert window.workspace.project.catalogue.get("crate") is None

    for name, choice in (("sky/day", "Delete and Remove from Packs"), ("tree", "Delete Only")):
        window.workspace.selection.select([name])
        window.view.files.delete_action.trigger()
        settle(window)
        assert "forest" in question(window).text()
        assert all(each.width() >= each.sizeHint().width() for each in question(window).buttons())
        answer(window, choice)
        settle(window)
        assert window.workspace.project.catalogue.get(name) is None
    assert window.workspace.project.packs.saved.pack("forest").assets == ("tree",)
    for _ in range(3):
        window.view.undo.undo.trigger()
    assert read_tree(game) == before


def test_the_keys_do_not_act_on_files_while_typing(qtbot, game, open_window, settle):
    before = read_tree(game)
    window = open_window(game, select="crate")
    window.view.browser.focus_search()
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Delete)
    settle(window)
    assert read_tree(game) == before


def test_undo_says_which_files_it_left_alone(game, open_window, settle):
    window = open_window(game, select="crate")
    window.view.files.delete_action.trigger()
    settle(window)
    write_files(game, {"assets/meshes/crate.glb": b"mine"})
    window.view.undo.undo.trigger()
    assert "assets/meshes/crate.glb: it was changed since" in question(window).text()
    assert (game / "assets/meshes/crate.glb").read_bytes() == b"mine"


def test_a_rename_is_taken_back_after_a_restart(game, open_window, settle):
    before = read_tree(game)
    window = open_window(game, select="sky/day")
    window.view.files.rename_action.trigger()
    window.findChild(TextDialog).field.setText("noon")
    window.findChild(TextDialog).accept()
    settle(window)
    window.close_now()

    window = open_window(game)
    window.view.files.restore.action.trigger()
    settle(window)
    assert "Rename sky/day to sky/noon" in question(window).text()
    answer(window, "Restore")
    assert read_tree(game) == before


BOSS = '\n[packs.boss]\nassets = ["crate"]\n'


def rename(window, stem, settle):
    window.view.files.rename_action.trigger()
    window.findChild(TextDialog).field.setText(stem)
    window.findChild(TextDialog).accept()
    settle(window)


def test_undo_keeps_a_pack_that_a_text_editor_added_after_the_rename(qtbot, game, open_window, settle):
    window = open_window(game, select="sky/day")
    rename(window, "noon", settle)
    with (game / "packs.toml").open("a") as file:
        file.write(BOSS)
    packs = window.workspace.project.packs
    qtbot.waitUntil(lambda: "boss" in packs.state.by_name, timeout=30_000)
    for _ in range(2):
        press(qtbot, window, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (game / "packs.toml").read_text() == PACKS + BOSS
    assert (game / "assets/sky/day").is_dir() and not packs.dirty


def test_a_rename_saves_its_own_change_and_leaves_the_others_unsaved(game, open_window, settle):
    window = open_window(game, select="sky/day")
    packs = window.workspace.project.packs
    window.workspace.do("Add", packs.edit(packs.state.add_assets("cave", ["sky/day"])))
    rename(window, "noon", settle)
    assert (game / "packs.toml").read_text() == PACKS.replace("day", "noon")
    assert packs.state.holders("sky/noon") == ("forest", "cave")
    window.view.undo.undo.trigger()
    assert ((game / "packs.toml").read_text(), packs.state.holders("sky/day")) == (PACKS, ("forest", "cave"))


def test_restore_originals_brings_back_the_pack_entries_after_a_restart(game, open_window, settle):
    before = read_tree(game)
    window = open_window(game, select="tree")
    window.view.files.delete_action.trigger()
    settle(window)
    answer(window, "Delete and Remove from Packs")
    settle(window)
    window.close_now()

    window = open_window(game)
    window.view.files.restore.action.trigger()
    settle(window)
    answer(window, "Restore")
    assert read_tree(game) == before
    assert window.workspace.project.packs.state.pack("forest").assets == ("tree", "sky/day")


@pytest.mark.parametrize("broken_first", [True, False])
def test_nothing_is_renamed_while_the_packs_do_not_parse(game, open_window, settle, broken_first):
    if broken_first:
        write_files(game, {"packs.toml": PACKS + "oops"})
    window = open_window(game, select="tree")
    window.view.files.rename_action.trigger()
    before = read_tree(write_files(game, {"packs.toml": PACKS + "oops"}))
    if not broken_first:
        window.findChild(TextDialog).field.setText("oak")
        window.findChild(TextDialog).accept()
    settle(window)
    assert "line 5" in question(window).text().lower() and read_tree(game) == before


def test_an_undo_that_waited_is_finished_by_restore_originals(game, open_window, settle):
    before = read_tree(game)
    window = open_window(game, select="crate")
    window.view.files.delete_action.trigger()
    settle(window)
    write_files(game, {"assets/meshes/crate.glb": b"mine"})
    window.view.undo.undo.trigger()
    answer(window, "OK")
    (game / "assets/meshes/crate.glb").unlink()
    window.view.files.restore.action.trigger()
    settle(window)
    assert "only in part" in question(window).text()
    answer(window, "Restore")
    assert read_tree(game) == before


def test_a_rename_that_a_kill_cut_short_is_offered_and_finished(game, open_window, settle):
    for writes in count():
        project = Project(locate(game))
        killed_after(writes, game, stage_rename(project, project.catalogue.get("tree"), "oak").apply)
        if (game / "assets/meshes/oak.glb").exists():
            break
        while undo := project.store.undo_last():
            undo.apply()
    assert (game / "packs.toml").read_text() == PACKS
    window = open_window(game)
    take_offer(window, "Finish It")
    settle(window)
    assert (game / "packs.toml").read_text() == PACKS.replace("tree", "oak")
    assert "Finish It" not in window.view.banners.shown


class Desktop(QObject):
    def __init__(self):
        super().__init__()
        self.opened = []

    @Slot(QUrl)
    def open(self, url):
        self.opened.append(url.toLocalFile())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems start their own file manager")
def test_copy_show_and_open(qtbot, game, open_window):
    window, desktop = open_window(game, select="sound/hit"), Desktop()
    press(qtbot, window, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QGuiApplication.clipboard().text() == "sound/hit"
    QDesktopServices.setUrlHandler("file", desktop, "open")
    try:
        window.view.files.show_action.trigger()
        window.view.files.open_action.trigger()
    finally:
        QDesktopServices.unsetUrlHandler("file")
    assert desktop.opened == [str(game / "assets/sound"), str(game / "assets/sound/hit.wav")]


def test_a_file_that_no_program_opens_is_reported(game, open_window, monkeypatch):
    workspace, errors = open_window(game).view.workspace, []
    workspace.reported.connect(errors.append)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: False)
    open_code_file(workspace, "main.roc")
    assert [(each.code, each.path) for each in errors] == [("no-program", str(game / "main.roc"))]


def test_windows_is_never_handed_a_script_to_run(game, open_window, monkeypatch):
    workspace, started = open_window(game).view.workspace, []
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setattr(QDesktopServices, "openUrl", started.append)
        windows.setattr(QProcess, "startDetached", lambda *command: started.append(command))
        open_with_default_app(workspace, game / "assets/decoder.JS")
    assert started == [("notepad", [str(game / "assets/decoder.JS")])]


def test_a_plain_folder_gets_the_games_folders_and_is_offered_an_import(qtbot, tmp_path, open_window, settle):
    folder = write_files(tmp_path / "stuff", {"props/bush.glb": box().glb()})
    window = open_window(folder)
    assert "Create Folders" not in window.view.banners.shown  # it may be a download, to be browsed
    window.view.files.layout_offer.create_action.trigger()
    settle(window)
    assert [path for path in read_tree(folder) if path.startswith("assets/")] == [
        "assets/meshes",
        "assets/sky",
        "assets/sound",
    ]
    assert window.workspace.project.location.assets_folder == folder / "assets"
    take_offer(window, "Import…")
    dialog = window.view.importing.dialog
    settle(dialog)
    dialog.go_button.click()
    settle(window)
    assert window.workspace.project.catalogue.verdict("bush").loads


def test_a_laid_out_game_gets_no_offer(game, open_window):
    window = open_window(game)
    assert "Create Folders" not in window.view.banners.shown
    assert not window.view.files.layout_offer.create_action.isEnabled()


def test_an_empty_game_follows_its_new_folders_and_hands_the_keyboard_to_its_first_assets(
    tmp_path, open_window, settle
):
    window = open_window(write_files(tmp_path / "game", {"main.roc": b"app [] {}"}))
    browser = window.view.browser

    def said():
        return [each.text() for each in browser.findChildren(QLabel) if each.isVisible()]

    assert "There is no assets folder" in said()
    take_offer(window, "Create Folders")
    settle(window)
    assert "No assets yet" in said()
    window.take_dropped([str(write_files(tmp_path / "new", {"bush.glb": box().glb()}) / "bush.glb")])
    settle(window)
    assert window.focusWidget() is browser.view
