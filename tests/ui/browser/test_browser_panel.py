import shutil

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QColor, QContextMenuEvent, QCursor, QDrag, QTextDocument, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu, QWidget

from asset_studio.project.catalogue import Status
from asset_studio.targets.verdict import Asset
from asset_studio.ui.browser.columns import COLUMNS
from asset_studio.ui.browser.filters import FilterMenu
from asset_studio.ui.browser.panel import BrowserPanel
from asset_studio.ui.browser.places import Place, Scope
from asset_studio.ui.mime import assets_from_mime, names_from_mime
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.basic import EmptyState
from tests.support.games import make_game, write_files
from tests.support.gltf import box
from tests.support.systems import make_link

Key, Modifier, LEFT = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton.LeftButton
MODES = ("tree", "grid", "table")
LISTED = ["broken", "crate", "flat", "tree", "walker", "sky/day", "sound/hit"]
IGNORED = "meshes/old/rock.glb"


@pytest.fixture(scope="module")
def shared_game(tmp_path_factory):
    game = make_game(tmp_path_factory.mktemp("browser"), '[packs.forest]\nassets = ["tree", "sky/day"]\n')
    return write_files(game, {f"assets/{IGNORED}": box().glb()})


@pytest.fixture(autouse=True)
def _one_cache_for_all(user_home, shared_game, monkeypatch):
    """So that only the first test waits for workers."""
    monkeypatch.setattr("asset_studio.jobs.cache.database.cache_folder", lambda: shared_game.parent / "cache")


@pytest.fixture
def open_panel(qtbot, open_workspace, settle):
    def open_(game, target=None):
        workspace = open_workspace(game, target)
        panel = BrowserPanel(workspace)
        panel.workspace = workspace
        qtbot.addWidget(panel)
        panel.resize(290, 700)
        panel.show()
        panel.activateWindow()
        qtbot.waitUntil(panel.isActiveWindow)
        settle(workspace)
        return panel

    return open_


@pytest.fixture
def panel(open_panel, shared_game):
    return open_panel(shared_game)


def shown(panel):
    return [asset.name for folder in panel.view.rows.root.walk() for asset in folder.assets if asset.path]


def headings(panel):
    return {folder.title: folder.count for folder in panel.tree.rows.root.folders}


def rect_of(panel, name):
    return panel.view.visualRect(panel.view.rows.index_of(name))


def click(qtbot, panel, name, modifier=Modifier.NoModifier):
    qtbot.mouseClick(panel.view.viewport(), LEFT, modifier, rect_of(panel, name).center())


def colors_in(panel, name):
    image = panel.view.viewport().grab(rect_of(panel, name)).toImage()
    return [image.pixelColor(x, y) for x in range(image.width()) for y in range(image.height())]


def test_the_tree_groups_by_kind_under_rocco_and_by_folder_under_web(panel):
    assert headings(panel) == {
        "Meshes": 5,
        "Skies": 1,
        "Sounds": 1,
        "Primitives": 4,
        "Ignored by the engine": 1,
    }
    assert shown(panel) == [*LISTED, IGNORED]
    panel.workspace.project.set_target("web")
    assert headings(panel) == {"meshes": 6, "sky": 6, "sound": 1}
    assert panel.tree.rows.index_of(IGNORED).parent().data() == "old"


@pytest.mark.parametrize("mode", MODES)
def test_rows_show_their_thumbnail_and_badge(panel, settle, mode):
    panel.set_mode(mode)
    panel.grab()
    settle(panel.workspace)

    def has(name, color):
        wanted = QColor(color).getRgb()
        return any(
            max(abs(a - b) for a, b in zip(c.getRgb(), wanted, strict=True)) < 20
            for c in colors_in(panel, name)
        )

    assert sum(c.red() > 120 and c.red() > 2 * c.green() for c in colors_in(panel, "crate")) > 60
    assert has("crate", colors().good) and not has("crate", colors().note)
    assert has("broken", colors().bad) and not has("broken", colors().good)


@pytest.mark.parametrize("mode", MODES)
def test_the_model_is_sound_through_searches_and_rescans(panel, qtmodeltester, mode):
    panel.set_mode(mode)
    for text in ("", "cr", "nothing-like-it", "is:ignored"):
        panel.search.setText(text)
        qtmodeltester.check(panel.view.rows)
    panel.workspace.project.set_target("web")
    panel.search.clear()
    qtmodeltester.check(panel.view.rows)


@pytest.mark.parametrize("mode", MODES)
def test_one_selection_both_ways_and_in_every_view(panel, qtbot, mode):
    selection = panel.workspace.selection
    panel.set_mode(mode)
    click(qtbot, panel, "crate")
    click(qtbot, panel, "walker", Modifier.ControlModifier)
    assert (selection.names, selection.current) == (("crate", "walker"), "walker")
    for other in MODES:
        panel.set_mode(other)
        assert panel.view.selected_names() == ["crate", "walker"]
    panel.set_mode(mode)
    selection.select([IGNORED, "misspelt"])
    assert panel.view.selected_names() == [IGNORED]
    assert panel.view.viewport().rect().contains(rect_of(panel, IGNORED).center())
    assert selection.names == (IGNORED, "misspelt")


def test_a_search_or_a_heading_leaves_the_selection_alone(panel, qtbot):
    selection, tree = panel.workspace.selection, panel.tree
    click(qtbot, panel, "walker")
    qtbot.keyClick(tree, Key.Key_Down)
    assert tree.currentIndex().data() == "Skies" and selection.names == ("walker",)
    qtbot.keyClick(tree, Key.Key_Down)
    assert selection.names == ("sky/day",)
    panel.search.setText("crate")
    assert tree.selected_names() == [] and selection.names == ("sky/day",)
    panel.search.clear()
    assert tree.selected_names() == ["sky/day"]


def test_a_shut_folder_stays_shut_but_for_a_search_and_is_left_out_of_select_all(panel, qtbot):
    tree = panel.tree

    def meshes():
        return tree.rows.index(0, 0)

    qtbot.mouseClick(tree.viewport(), LEFT, pos=tree.visualRect(meshes()).center())
    assert not tree.isExpanded(meshes())
    panel.search.setText("crate")
    assert tree.isExpanded(meshes())
    panel.search.clear()
    assert not tree.isExpanded(meshes())
    qtbot.keyClick(tree, Key.Key_A, Modifier.ControlModifier)
    assert panel.workspace.selection.names == ("sky/day", "sound/hit")


def test_searching_from_the_keyboard_alone(panel, qtbot):
    panel.tree.setFocus()
    qtbot.keyClick(panel.tree, "s")
    assert panel.search.hasFocus()
    qtbot.keyClicks(panel.search, "lide")
    assert shown(panel) == ["walker"] and panel.count.text() == "1 found"
    qtbot.keyClick(panel.search, Key.Key_Return)
    assert panel.tree.hasFocus() and panel.workspace.selection.current == "walker"
    qtbot.keyClick(panel.tree, Key.Key_Escape)
    assert panel.search.text() == "" and shown(panel) == [*LISTED, IGNORED]


def test_a_half_typed_filter_keeps_the_results_and_then_says_what_is_wrong(panel, qtbot):
    panel.search.setText("cra")
    panel.search.setText("cra tris>")
    qtbot.waitUntil(panel.search_error.isVisible)
    assert "tris>5000" in panel.search_error.text() and shown(panel) == ["crate"]
    panel.search.setText("cra tris>500")
    assert not panel.search_error.isVisible()
    assert [each.title.text() for each in panel.findChildren(EmptyState) if each.isVisible()] == [
        "Nothing matches"
    ]


def test_chips_the_menu_and_the_toolbars_counts_write_the_search(panel, qtbot):
    qtbot.mouseClick(panel.chips.buttons["is:failing"], LEFT)
    assert shown(panel) == ["broken", "flat"] and panel.search.text().strip() == "is:failing"
    panel.search.setText("t:sky")
    assert [term for term, chip in panel.chips.buttons.items() if chip.isChecked()] == ["kind:sky"]
    panel.search.clear()
    menu = panel.findChild(FilterMenu)
    menu.aboutToShow.emit()
    next(each for each in menu.findChildren(QAction) if each.text() == "forest").trigger()
    assert shown(panel) == ["tree", "sky/day"]
    packs = panel.workspace.project.packs
    panel.workspace.do("Add", packs.edit(packs.state.add_assets("forest", ["crate"])))
    assert shown(panel) == ["crate", "tree", "sky/day"]
    panel.show_only(Status.FAILS)
    assert shown(panel) == ["broken", "flat"]
    panel.show_only(Status.FAILS)
    assert panel.search.text() == ""


def test_the_table_sorts_by_figures_with_the_blank_last(panel, qtbot):
    panel.resize(900, 500)
    panel.set_mode("table")
    panel.search.setText("-is:ignored")
    header = panel.table.horizontalHeader()

    def sorted_by(title):
        section = [column.title for column in COLUMNS].index(title)
        qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(section) + 15, 8))
        return shown(panel)

    assert sorted_by("Tris")[:4] == ["crate", "tree", "flat", "walker"]
    assert sorted_by("Tris")[:4] == ["flat", "walker", "crate", "tree"]
    assert sorted_by("Tris") == LISTED
    assert sorted_by("Duration")[:2] == ["walker", "sound/hit"]
    assert sorted_by("Joints")[0] == sorted_by("Clips")[0] == "walker"
    assert sorted_by("Download")[0] == "sound/hit" and shown(panel)[-1] == "broken"
    assert sorted_by("Memory")[-1] == "broken"
    assert sorted_by("Verdict")[:2] == ["broken", "flat"]
    assert panel.workspace.selection.names == ()
    row = panel.table.rows.index_of("walker")
    assert [row.siblingAtColumn(at).data() for at in (1, 2, 5, 6, 7)] == ["0%", "1", "1", "2", "2.00 s"]


def test_the_grid_fills_its_width_and_the_choices_are_remembered(panel, open_panel, shared_game, qtbot):
    panel.set_mode("grid")
    for step, columns in ((0, 5), (2, 3), (4, 2)):
        panel.tile_slider.setValue(step)
        tiles = [rect_of(panel, name) for name in LISTED]
        assert sum(tile.top() == tiles[0].top() for tile in tiles) == columns
        assert 265 < tiles[columns - 1].right() < 290
    again = open_panel(shared_game)
    assert again.view is again.grid and again.tile_slider.value() == 4


def test_a_box_is_dragged_from_between_the_tiles(panel, qtbot):
    panel.set_mode("grid")
    viewport, first = panel.grid.viewport(), rect_of(panel, "crate")
    qtbot.mousePress(viewport, LEFT, pos=QPoint(first.left() + 1, first.center().y()))
    for place in (first.center(), rect_of(panel, "sky/day").center()):
        qtbot.mouseMove(viewport, place)
    qtbot.mouseRelease(viewport, LEFT, pos=place)
    assert set(panel.workspace.selection.names) == {"crate", "flat", "walker", "sky/day"}


def test_a_drag_carries_the_names_that_a_pack_can_hold(panel):
    panel.workspace.selection.select(["tree", "primitive/cube", IGNORED])
    drag = panel.view.make_drag()
    assert names_from_mime(drag.mimeData()) == ["tree", "primitive/cube"] and not drag.pixmap().isNull()
    panel.workspace.selection.select([IGNORED])
    drag = panel.view.make_drag()
    assert names_from_mime(drag.mimeData()) == [] and assets_from_mime(drag.mimeData()) == [IGNORED]


def test_the_context_menu_offers_the_asset_commands_for_a_whole_heading(panel):
    action = panel.workspace.commands.add("Asset", QAction("Rename", panel))
    viewport, place = panel.tree.viewport(), panel.tree.visualRect(panel.tree.rows.index(0, 0)).center()
    QApplication.sendEvent(
        viewport, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, viewport.mapToGlobal(place))
    )
    (menu,) = (each for each in panel.findChildren(QMenu) if each.isVisible())
    assert menu.actions()[-1] is action and panel.workspace.selection.names == tuple(LISTED[:5])
    menu.close()


def test_everything_has_a_spoken_name_and_rows_say_their_verdict(panel):
    for mode in MODES:
        panel.set_mode(mode)
        controls = [each for each in panel.findChildren(QWidget) if each.isVisible()]
        wanted = [each for each in controls if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
        wanted += [
            each
            for each in controls
            if isinstance(each, QAbstractButton) and each.parent() is not panel.search
        ]
        assert len(wanted) > 8 and [each for each in wanted if not each.accessibleName()] == []
        said = panel.view.rows.index_of("broken").data(Qt.ItemDataRole.AccessibleTextRole)
        assert said == "broken, mesh, Gets id 0"
    reason = panel.workspace.project.catalogue.get(IGNORED).ignored.message
    assert reason in panel.view.rows.index_of(IGNORED).data(Qt.ItemDataRole.AccessibleDescriptionRole)


def test_the_panel_follows_the_disk(tmp_path, open_panel, qtbot):
    game = make_game(tmp_path)
    panel = open_panel(game)
    panel.search.setText("is:failing")
    name = "<img src=x> & co" if not game.drive else "a &amp; b"
    panel.workspace.selection.select([name])
    write_files(game, {f"assets/meshes/{name}.glb": b"broken too"})
    qtbot.waitUntil(lambda: name in shown(panel), timeout=30_000)
    assert panel.view.selected_names() == [name]
    tip = QTextDocument()
    tip.setHtml(panel.view.rows.index_of(name).data(Qt.ItemDataRole.ToolTipRole))
    assert tip.toPlainText().startswith(name)

    panel.search.clear()
    shutil.rmtree(game)
    qtbot.waitUntil(lambda: not shown(panel), timeout=30_000)
    assert [each.title.text() for each in panel.findChildren(EmptyState) if each.isVisible()] == [
        "The folder is gone"
    ]


def test_a_folder_that_is_not_laid_out_is_shown_by_folder(tmp_path, open_panel):
    write_files(tmp_path, {"Kit/Models/a.glb": box().glb(), "Kit/licence.txt": "CC0"})
    make_link(tmp_path / "Kit/loop", tmp_path)
    panel = open_panel(tmp_path)
    panel.place_actions.go_to(Place(Scope.GAME))
    assert headings(panel) == {"Kit": 2}
    assert isinstance(
        panel.tree.rows.entry(panel.tree.indexAt(rect_of(panel, "Kit/Models/a.glb").center())), Asset
    )


def test_the_asset_that_the_window_opens_on_is_in_sight_in_every_view(open_window, shared_game, qtbot):
    panel = open_window(shared_game, select=IGNORED).view.browser
    panel.tile_slider.setValue(4)
    for mode in MODES:
        panel.set_mode(mode)
        qtbot.waitUntil(lambda: panel.view.viewport().rect().contains(rect_of(panel, IGNORED).center()))


def test_the_windows_shortcuts_reach_it(open_window, shared_game, qtbot):
    window = open_window(shared_game)
    panel = window.view.browser
    qtbot.keyClick(window, Key.Key_2, Modifier.ControlModifier)
    assert panel.grid.hasFocus()
    qtbot.keyClick(panel.grid, Key.Key_F, Modifier.ControlModifier)
    assert panel.search.hasFocus()
    qtbot.keyClicks(panel.search, "walk 1 f")
    assert panel.search.text() == "walk 1 f"
    qtbot.keyClick(panel.search, Key.Key_Escape)
    assert panel.search.text() == ""
    qtbot.keyClicks(panel.search, "walk")
    qtbot.keyClick(panel.search, Key.Key_Down)
    qtbot.keyClick(panel.grid, Key.Key_Escape)
    assert (panel.search.text(), window.workspace.selection.current) == ("", "walker")


def test_a_press_selects_on_release_and_a_drag_leaves_the_selection_alone(panel, monkeypatch):
    view, selection = panel.view, panel.workspace.selection
    selection.select([LISTED[0]])
    row = view.visualRect(view.rows.index_of("tree")).center()
    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=row)
    assert view.selected_names() == ["tree"] and selection.current == LISTED[0]

    dragged = []
    monkeypatch.setattr(QDrag, "exec", lambda drag, _: dragged.extend(names_from_mime(drag.mimeData())))
    monkeypatch.setattr(QCursor, "pos", lambda: view.mapToGlobal(QPoint(2000, 0)))
    view.startDrag(Qt.DropAction.CopyAction)
    assert dragged == ["tree"] and view.selected_names() == [LISTED[0]] and selection.current == LISTED[0]

    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=row)
    assert selection.names == ("tree",)


def test_a_trackpads_small_steps_add_up_to_a_tile_size(panel):
    before, at = panel.tile_slider.value(), QPointF(20, 20)
    for _ in range(8):
        keys = Qt.MouseButton.NoButton, Modifier.ControlModifier
        panel.grid.wheelEvent(
            QWheelEvent(at, at, QPoint(), QPoint(0, 15), *keys, Qt.ScrollPhase.ScrollUpdate, False)
        )
    assert panel.tile_slider.value() == before + 1
