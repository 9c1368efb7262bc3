"""The four layouts, in the real window at 1280x720."""

import shutil

import pytest
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtWidgets import QLabel, QSplitter, QWidget

from asset_studio.core.folders import config_folder
from asset_studio.project.location import locate
from asset_studio.repair.request import RecipeStep
from asset_studio.ui.command_finder import menu_commands
from asset_studio.ui.layouts.table import LAYOUTS, Panel
from asset_studio.ui.settings import open_settings
from tests.support.games import make_game, write_files
from tests.support.gltf import box
from tests.support.legibility import illegible
from tests.support.releases import each_release, unpack
from tests.support.waiting import lay_out

Key, Modifier = Qt.Key, Qt.KeyboardModifier
PACKS = """format = 1
[packs.the_forest_of_level_one]
assets = ["tree", "walker", "hit", "sky/day", "flat", "crat"]
[packs.boss]
assets = ["tree"]
"""
STUDIO = {Panel.ASSETS, Panel.PREVIEW, Panel.INSPECTOR, Panel.PACKS, Panel.IDS}


@pytest.fixture
def game(tmp_path):
    return make_game(tmp_path, PACKS)


def in_sight(window):
    return {panel for panel, frame in window.view.area.frames.items() if frame.isVisible()}


def press(qtbot, window, key, modifier=Modifier.NoModifier):
    qtbot.keyClick(window.focusWidget() or window, key, modifier)


def drag_seam(qtbot, window, after, by):
    handle = next(
        each
        for each in window.view.area.handles
        if each.isVisible() and each.seam.pane.parts[each.seam.after].name == after
    )
    qtbot.mousePress(handle, Qt.MouseButton.LeftButton, pos=QPoint(1, 1))
    qtbot.mouseMove(handle, QPoint(1, 1) + by)
    qtbot.mouseRelease(handle, Qt.MouseButton.LeftButton)


def test_each_layout_gives_its_room_to_what_it_is_for(open_window, settle, qtbot, game):
    write_files(game, {f"assets/meshes/box{n}.glb": box((1, 1, 1, 1)).glb() for n in range(30)})
    window = open_window(game, "walker")
    view, viewport = window.view, window.view.preview.mesh_page.viewport
    assert in_sight(window) == STUDIO

    press(qtbot, window, Key.Key_F2, Modifier.ShiftModifier)
    settle(window)
    grid = view.browser.grid
    grid.scrollToTop()
    tiles = (
        grid.visualRect(grid.rows.index_of(each.name)) for each in view.workspace.project.catalogue.assets
    )
    assert sum(grid.viewport().rect().contains(each) for each in tiles if each.isValid()) >= 24
    assert (grid.isVisible(), view.browser.places.isVisible()) == (True, True)
    assert (viewport.width() >= 380, viewport.height() >= 200) == (True, True)

    qtbot.mouseClick(view.toolbar.layout_buttons[2], Qt.MouseButton.LeftButton)
    settle(window)
    assert viewport.width() * viewport.height() >= 1280 * 720 / 2
    assert view.preview.mesh_page.strip.transport.timeline.isVisible()
    assert view.inspector.clips.isVisible()
    picker = view.model_picker
    assert (picker.isVisible(), picker.currentText()) == (True, "walker")
    qtbot.keyClick(picker, Key.Key_Up)
    assert view.workspace.selection.names == ("tree",)

    press(qtbot, window, Key.Key_F4, Modifier.ShiftModifier)
    settle(window)
    pages = (view.rehearsal.ids, view.rehearsal.manifests, view.rehearsal.log, view.packs.contents, grid)
    assert all(page.isVisible() and page.height() > 150 for page in pages)
    press(qtbot, window, Key.Key_F1, Modifier.ShiftModifier)
    bar = view.rehearsal.tabs.bar
    titles = [bar.tabText(at).split()[0] for at in range(bar.count()) if bar.isTabVisible(at)]
    assert titles == ["Ids", "Manifest", "Log", "Scenario", "Problems"]
    assert window.size().toTuple() == (1280, 720)


def test_switching_keeps_the_viewport_the_clip_and_the_draft(open_window, settle, game):
    window = open_window(game, "walker")
    view, workspace = window.view, window.workspace
    workspace.steps.add(RecipeStep("back-faces"))
    view.preview.play_clip("Rise")
    settle(window)
    canvas = view.preview.mesh_page.viewport.canvas
    renderer, context, steps = canvas.renderer, canvas.context(), workspace.steps.open
    for name in ("browse", "packs", "animate", "studio"):
        view.layouts.choose(name)
        view.area.fill_with(Panel.ASSETS)
        view.area.fill_with(None)
        settle(window)
    assert (canvas.renderer, canvas.context()) == (renderer, context)
    assert (view.preview.playback.playing, view.preview.playback.clip.name) == (True, "Rise")
    assert (workspace.selection.names, view.recipe.unapplied) == (("walker",), ["walker"])
    assert workspace.steps.open == steps


def test_a_panel_is_hidden_or_fills_the_window_and_comes_back(open_window, qtbot, game):
    window = open_window(game, "tree")
    view, buttons = window.view, window.view.panel_buttons
    places = {panel: view.area.frames[panel].geometry() for panel in STUDIO}
    for number, panel in enumerate(list(Panel)[:5]):
        go_to = (Key(Key.Key_1 + number), Modifier.AltModifier)
        press(qtbot, window, *go_to)
        press(qtbot, window, Key.Key_Space, Modifier.ControlModifier)
        assert (in_sight(window), view.area.frames[panel].size()) == ({panel}, view.area.size())
        press(qtbot, window, Key.Key_F11)
        press(qtbot, window, Key.Key_W, Modifier.ControlModifier)
        assert in_sight(window) == STUDIO - {panel}
        press(qtbot, window, *go_to)
        buttons.toggles[panel].click()
        assert (in_sight(window), buttons.toggles[panel].isChecked()) == (STUDIO - {panel}, False)
        buttons.toggles[panel].click()
        next(each for each in buttons.fill.menu().actions() if each.text() == panel.title()).trigger()
        assert (in_sight(window), buttons.back.isVisible()) == ({panel}, True)
        buttons.back.click()
        assert {each: view.area.frames[each].geometry() for each in in_sight(window)} == places
    for panel in STUDIO:
        buttons.toggles[panel].click()
    (last,) = in_sight(window)
    assert buttons.toggles[last].isChecked()


def test_a_request_for_a_hidden_panel_shows_it(open_window, game):
    window = open_window(game, "tree")
    view, workspace = window.view, window.workspace
    commands = dict(menu_commands(window.menuBar()))
    for request, widget in (
        (lambda: workspace.pack_row_requested.emit("boss", 0), view.packs.contents),
        (commands["Packs › Add by Name"].trigger, view.packs.contents.field),
        (commands["Packs › Show Problems"].trigger, view.rehearsal.problems),
        (view.recipe.show_action.trigger, view.recipe),
        (commands["Edit › Find Assets"].trigger, view.browser.search),
        (lambda: workspace.pack_preview_requested.emit("boss"), view.preview),
    ):
        for panel in STUDIO:
            view.area.reveal(Panel.PLACES)
            view.area.put_away(panel)
        assert not widget.isVisible()
        request()
        assert widget.isVisible()


def test_each_layout_is_remembered_apart(open_window, qtbot, game):
    window = open_window(game)
    view = window.view
    view.browser.set_mode("table")
    view.layouts.choose("browse")
    before = view.browser.width()
    drag_seam(qtbot, window, "middle", QPoint(-100, 0))
    view.browser.tile_slider.setValue(4)
    view.area.put_away(Panel.INSPECTOR)
    window.close()

    window = open_window(game)
    view = window.view
    assert in_sight(window) == {Panel.PLACES, Panel.ASSETS, Panel.PREVIEW}
    assert (view.browser.width(), view.browser.tile_slider.value()) == (before - 100, 4)
    assert view.browser.view is view.browser.grid
    view.layouts.reset()
    assert (view.browser.width(), Panel.INSPECTOR in in_sight(window)) == (before, True)
    view.layouts.choose("studio")
    assert (in_sight(window), view.browser.view) == (STUDIO, view.browser.table)


def test_what_is_no_game_opens_in_browse_and_the_game_as_it_was_left(open_window, settle, game, tmp_path):
    kit = write_files(tmp_path / "kit", {"Models/crate.glb": box((1, 1, 1, 1)).glb()})
    window = open_window(game)
    window.view.layouts.choose("packs")
    for place, layout in ((kit, "browse"), (game, "packs")):
        window.open(str(place))
        settle(window)
        assert window.view.layouts.current.name == layout
    zips = [shutil.make_archive(str(each), "zip", each) for each in (kit, game)]
    assert [locate(each).is_game for each in (*zips, game / "assets")] == [False, True, True]


def test_the_command_line_names_a_layout(monkeypatch, game):
    from asset_studio.cli.main import main

    asked = []
    monkeypatch.setattr("asset_studio.ui.app.run_window", lambda *given: asked.append(given[-1]) or 0)
    assert (main([str(game), "--layout", "animate"]), asked) == (0, ["animate"])


@pytest.mark.parametrize(
    "stored", ["{", '{"sizes": {"assets": -5}, "shown": {"x": true}, "browser_mode": "?"}']
)
def test_settings_that_do_not_read_are_as_good_as_none(open_window, game, stored):
    settings = open_settings()
    settings.setValue("layouts/studio", stored)
    settings.setValue("layouts/chosen", "kitchen")
    window = open_window(game)
    assert (in_sight(window), window.view.browser.width()) == (STUDIO, 290)


@each_release
def test_a_releases_splitters_carry_over_into_studio(release, open_window, game, tmp_path):
    config_folder().mkdir(exist_ok=True)
    shutil.copy(unpack(release / "window.zip", tmp_path / "old") / "settings.ini", config_folder())
    old = QSettings(str(config_folder() / "settings.ini"), QSettings.Format.IniFormat)
    # Qt's own splitter says what the stored state means.
    splitter = QSplitter()
    for _ in range(3):
        splitter.addWidget(QWidget())
    assert splitter.restoreState(old.value("layout/top"))
    splitter.setStretchFactor(1, 1)
    splitter.resize(1280, 400)
    splitter.show()
    sizes = splitter.sizes()
    splitter.close()
    view = open_window(game).view
    assert (view.browser.width(), view.inspector.width()) == (sizes[0], max(sizes[2], 320))
    view.layouts.choose("animate")
    view.layouts.choose("studio")
    assert (view.browser.view, view.browser.tile_slider.value()) == (view.browser.grid, 4)


@pytest.mark.parametrize("target", ["rocco", "web"])
def test_no_text_is_crushed_overlapped_or_cut_off(open_window, settle, qtbot, game, target):
    window = open_window(game, target=target)
    view, project = window.view, window.workspace.project
    project.rehearsal.set_loaded(["the_forest_of_level_one"], True)
    faults = set()

    def look(where):
        lay_out()
        faults.update(f"{view.layouts.current.name}, {where}: {each}" for each in illegible(window))

    for asset in {each.kind: each for each in project.catalogue.assets}.values():
        window.workspace.selection.select([asset.name])
        settle(window)
        for name in LAYOUTS:
            view.layouts.choose(name)
            look(asset.name)
    window.workspace.selection.select(
        [each.name for each in project.catalogue.assets if "walker" in each.name]
    )
    settle(window)
    view.preview.playback.pause()
    for name in LAYOUTS:
        view.layouts.choose(name)
        for panel in view.area.panels:
            view.area.reveal(panel)
        look("with every panel")
        view.layouts.reset()
    view.layouts.choose("studio")
    drag_seam(qtbot, window, "assets", QPoint(900, 0))
    assert (view.browser.width() > 500, view.inspector.width()) == (True, 320)
    for bar in (view.inspector.tabs.tabBar(), view.packs.tabs.bar, view.rehearsal.tabs.bar):
        for at in filter(bar.isTabVisible, range(bar.count())):
            bar.setCurrentIndex(at)
            look(f"a wide grid and {bar.tabText(at)}")
    assert not faults, "\n".join(sorted(faults))
    assert window.size().toTuple() == (1280, 720)


def test_the_walk_finds_each_kind_of_fault(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    window.resize(300, 200)
    for place, wraps in (((0, 0, 30, 20), 0), ((20, 10, 30, 150), 1), ((200, 0, 250, 20), 0)):
        QLabel("Some words to read", window, wordWrap=wraps).setGeometry(*place)
    window.show()
    found = [each.partition(": ")[2].split()[0] for each in illegible(window)]
    assert found == ["is", "wraps", "sticks", "overlaps"]


def test_a_layout_with_no_inspector_tells_of_unapplied_changes(open_window, settle, game):
    window = open_window(game, "walker")
    window.workspace.steps.add(RecipeStep("height", "3"))
    offered = []
    for name in ("studio", "packs", "animate"):
        window.view.layouts.choose(name)
        settle(window)
        offered.append("Apply the Changes" in window.view.banners.shown)
    assert offered == [False, True, False]


def test_the_place_keeps_its_room_after_a_wider_layout(game, open_window, settle):
    window = open_window(game, size=(1440, 900))
    view, count = window.view, window.view.browser.count
    before = count.width()
    view.layouts.choose("browse")
    for text in ("tree", ""):  # a new count is measured at the wide layout's least width
        view.browser.search.setText(text)
        settle(window)
    assert count.width() > before
    view.layouts.choose("studio")
    settle(window)
    assert count.width() == before
