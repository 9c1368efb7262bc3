"""The window around the panels: opening, closing, menus, themes and faults."""

import logging
import threading

import pytest
from PySide6.QtCore import SIGNAL, Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QPushButton

from asset_studio.core import AssetError
from asset_studio.core.folders import log_folder
from asset_studio.project.catalogue import Status
from asset_studio.ui.browser.places import Scope
from asset_studio.ui.command_finder import CommandFinder, menu_commands
from asset_studio.ui.crash import LOG_NAME, CrashGuard
from asset_studio.ui.settings import recent_games
from asset_studio.ui.widgets.viewers.caption import Caption
from tests.support.games import make_game
from tests.support.questions import answer, question


def add_pack(window):
    packs = window.workspace.project.packs
    window.workspace.do("Add <b>x</b> & more", packs.edit(packs.state.add_assets("forest", ["tree"])))


def command(window, name):
    return dict(menu_commands(window.menuBar()))[name]


def test_the_toolbar_counts_verdicts_for_the_chosen_target(open_window, settle, tmp_path):
    window = open_window(make_game(tmp_path))
    toolbar = window.view.toolbar
    assert toolbar.counts[Status.FAILS].text() == "2 get id 0"
    toolbar.target.textActivated.emit("web")
    settle(window)
    assert toolbar.counts[Status.FAILS].text() == "1 fails"
    command(window, "Edit › Undo Set the target to web").trigger()
    settle(window)
    assert (toolbar.target.currentText(), toolbar.counts[Status.FAILS].text()) == ("rocco", "2 get id 0")


def test_unsaved_packs_hold_the_window_open_until_answered(open_window, qtbot, tmp_path):
    game = make_game(tmp_path)
    window = open_window(game)
    add_pack(window)
    assert window.isWindowModified()
    assert command(window, "Edit › Undo Add <b>x</b> & more")
    window.close()
    answer(window, "Cancel")
    assert window.isVisible()
    window.close()
    answer(window, "Save")
    qtbot.waitUntil(lambda: not window.isVisible())
    assert "forest" in (game / "packs.toml").read_text()


def test_another_game_replaces_the_first_and_a_bad_one_does_not(open_window, settle, tmp_path):
    first, second = make_game(tmp_path / "a"), make_game(tmp_path / "b")
    window = open_window(first, "tree")
    before = len(list(menu_commands(window.menuBar())))
    window.take_dropped([str(second)])
    answer(window, "Open")
    settle(window)
    window.open(str(tmp_path / "<b>gone"))
    settle(window)
    assert "<b>gone" in question(window).text()
    assert question(window).textFormat() == Qt.TextFormat.PlainText
    window.workspace.selection.select(["tree"])
    settle(window)
    assert window.workspace.project.location.game == second
    assert recent_games(window.settings) == [str(second / "assets"), str(first / "assets")]
    assert len(list(menu_commands(window.menuBar()))) == before + 1  # the one more recent game


def test_the_theme_and_layout_come_back(open_window, tmp_path):
    game = make_game(tmp_path)
    window = open_window(game)
    assert window.view.toolbar.grab().toImage().pixelColor(2, 2).lightness() < 60
    command(window, "View › Light Theme").trigger()
    window.view.area.handles[0].dragged.emit({"assets": 400, "preview": 554})
    width = window.view.browser.width()
    window.close()
    again = open_window(game)
    assert again.view.toolbar.grab().toImage().pixelColor(2, 2).lightness() > 200
    assert again.view.browser.width() == pytest.approx(width, abs=4)


def test_a_command_is_found_by_typing(open_window, qtbot, tmp_path):
    window = open_window(make_game(tmp_path))
    add_pack(window)
    qtbot.keyClick(window, Qt.Key.Key_K, Qt.KeyboardModifier.ControlModifier)
    field = window.findChild(CommandFinder).field
    qtbot.keyClicks(field, "edit undo")
    qtbot.keyClick(field, Qt.Key.Key_Return)
    assert not window.workspace.project.packs.state.packs


def test_no_two_commands_share_a_window_wide_shortcut(open_window, tmp_path):
    window = open_window(make_game(tmp_path), "walker")
    add_pack(window)
    actions = [action for _, action in menu_commands(window.menuBar())]
    wide = [each for each in actions if each.shortcutContext() == Qt.ShortcutContext.WindowShortcut]
    keys = [key.toString() for action in wide for key in action.shortcuts()]
    assert "Ctrl+S" in keys
    assert sorted(keys) == sorted(set(keys))


def test_an_offer_waits_in_a_banner(open_window, tmp_path):
    window, taken = open_window(make_game(tmp_path)), []
    window.workspace.offer("Something could be done.", "Do It", lambda: taken.append(True))
    window.view.banners.shown["Do It"].findChild(QPushButton).click()
    assert (taken, window.view.banners.shown) == ([True], {})


def test_tasks_answer_on_the_gui_thread_and_only_the_newest_of_a_key(open_window, settle, tmp_path):
    window = open_window(make_game(tmp_path))
    tasks, gate, answers = window.workspace.tasks, threading.Event(), []

    def until_cancelled(progress):
        while True:
            progress.check()
            gate.wait(0.005)

    def fail():
        raise AssetError("x", "it broke")

    tasks.run(lambda: gate.wait(5) and "old", answers.append, key="k")
    tasks.run(
        threading.current_thread,
        lambda thread: answers.append(thread is not threading.current_thread()),
        key="k",
    )
    tasks.run(until_cancelled, answers.append, label="Working")
    tasks.run(fail, answers.append)
    window.view.status.cancel.click()
    gate.set()
    settle(window)
    assert answers == [True]
    assert question(window).text() == "It broke."


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_is_shown_logged_and_costs_no_work(
    open_window, qtbot, tmp_path, monkeypatch, qapp
):
    monkeypatch.setattr(logging.getLogger("asset_studio"), "propagate", False)
    game = make_game(tmp_path)
    window = open_window(game)
    guard = CrashGuard(window, window.view.saving.keep_unsaved)
    try:
        add_pack(window)
        QTimer.singleShot(0, lambda: 1 / 0)
        qtbot.waitUntil(lambda: guard.dialog is not None)
        answer(window, "Copy Details")
    finally:
        guard.uninstall()
    assert "ZeroDivisionError" in qapp.clipboard().text()
    assert "ZeroDivisionError" in (log_folder() / LOG_NAME).read_text()
    window.close_now()
    again = open_window(game)
    answer(again, "Restore")
    assert again.workspace.project.packs.state.packs[0].assets == ("tree",)


def test_the_same_file_stays_selected_under_another_target(open_window, settle, tmp_path):
    window = open_window(make_game(tmp_path))
    project, selection = window.workspace.project, window.workspace.selection
    selection.select(["sky/day", "tree", "misspelt"], "tree")
    project.set_target("web")
    settle(window)
    assert selection.names == ("sky/day/pz.png", "meshes/tree.glb")
    assert window.view.preview.controller.mesh.authored
    project.set_target("rocco")
    assert (selection.names, selection.current) == (("sky/day", "tree"), "tree")


@pytest.mark.parametrize(
    ("typed", "first"), [("light th", "View › Light Theme"), ("import", "File › Import…")]
)
def test_the_command_finder_puts_the_likeliest_first(open_window, tmp_path, typed, first):
    window = open_window(make_game(tmp_path))
    finder = CommandFinder(window.menuBar(), window)
    finder.field.setText(typed)
    assert finder.results.currentItem().text(0) == first


def test_captions_keep_their_padding_when_the_theme_changes(open_window, tmp_path):
    window = open_window(make_game(tmp_path), "tree")
    caption = Caption(window)
    caption.show_text("As authored", 400)
    before = caption.contentsRect()
    command(window, "View › Light Theme").trigger()
    assert (caption.contentsRect(), before.left()) == (before, 8)


def test_a_web_path_with_no_file_fails_and_gets_the_near_name(open_window, settle, tmp_path):
    window = open_window(make_game(tmp_path), target="web")
    window.workspace.selection.select(["tree"])
    settle(window)
    (card,) = window.view.inspector.header.findings.cards
    assert card.message.text() == "There is no asset of this name."
    assert 'Did you mean "meshes/tree.glb"?' in card.remedy.text()
    assert window.view.preview.message_page.state.title.text() == "tree cannot be shown"
    window.workspace.selection.select(["../tree.glb"])
    settle(window)
    assert "escapes the asset root" in window.view.inspector.header.findings.cards[0].message.text()


@pytest.mark.parametrize("name", ["tree", "sound/hit", "sky/day"])
def test_tab_goes_from_the_assets_through_the_preview_to_the_inspector(open_window, settle, tmp_path, name):
    window = open_window(make_game(tmp_path))
    window.workspace.selection.select([name])
    view, visited = window.view, []
    settle(window)
    panels = (view.browser, view.preview, view.inspector)
    while len(visited) < 3:
        panel = next(each for each in panels if each.isAncestorOf(window.focusWidget()))
        if panel not in visited:
            visited.append(panel)
        window.focusNextChild()
    assert tuple(visited) == panels


def test_tab_reaches_the_search_field(open_window, tmp_path):
    window = open_window(make_game(tmp_path))
    reached = set()
    while window.focusWidget() not in reached:
        reached.add(window.focusWidget())
        window.focusNextChild()
    assert window.view.browser.search in reached


def test_a_dropped_download_can_be_looked_through_without_leaving_the_game(open_window, settle, tmp_path):
    game, kit = make_game(tmp_path / "a"), make_game(tmp_path / "kit") / "assets/meshes"
    window = open_window(game)
    window.take_dropped([str(kit)])
    answer(window, "Add to Library")
    settle(window)
    assert window.workspace.project.location.game == game
    assert [each.name for each in window.workspace.library.kits] == ["meshes"]
    assert window.view.browser.place_actions.place.scope is Scope.LIBRARY


def test_a_game_that_was_left_no_longer_follows_the_focus(open_window, qapp, tmp_path):
    window = open_window(make_game(tmp_path / "a"))
    signal = SIGNAL("focusChanged(QWidget*,QWidget*)")
    listening = qapp.receivers(signal)
    window.view.shutdown()
    assert qapp.receivers(signal) == listening - 2  # the panels' area, and the keys that play


def test_open_file_offers_every_format_that_can_be_read(open_window, tmp_path):
    window = open_window(make_game(tmp_path))
    command(window, "File › Open File or Zip…").trigger()
    chooser = window.findChild(QFileDialog)
    offered = chooser.nameFilters()[0].partition("(")[2].rstrip(")").split()
    chooser.reject()
    assert {"*.zip", "*.glb", "*.fbx", "*.obj", "*.hdr", "*.tga", "*.opus"} <= set(offered)
