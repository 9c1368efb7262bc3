"""The library in the browser: places, tiles, groups, labels and drags."""

import zipfile

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDrag, QDropEvent, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton

from asset_studio.project.library.items import ImportStatus, Kit, LibraryItem, library_key
from asset_studio.targets.verdict import Kind
from asset_studio.ui.browser.captions import file_caption, metres
from asset_studio.ui.browser.entries import Entries
from asset_studio.ui.browser.groups import Grouping
from asset_studio.ui.browser.labelling import TagsDialog
from asset_studio.ui.browser.panel import BrowserPanel
from asset_studio.ui.browser.places import Place, Scope
from asset_studio.ui.mime import library_keys_from_mime, names_from_mime, names_to_mime
from asset_studio.ui.widgets.basic import EmptyState
from asset_studio.ui.widgets.dialogs import TextDialog
from asset_studio.ui.widgets.tile_painter import kind_glyph
from tests.support.games import write_files
from tests.support.gltf import box

Key, Modifier, LEFT = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton.LeftButton
GAME, LIBRARY, EVERYTHING = (Place(each) for each in (Scope.GAME, Scope.LIBRARY, Scope.EVERYTHING))
OBJ = "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n"


@pytest.fixture
def open_panel(qtbot, open_workspace):
    def open_(path, target=None):
        workspace = open_workspace(path, target)
        panel = BrowserPanel(workspace)
        panel.workspace, panel.entries = workspace, Entries(workspace)
        for widget, width in ((panel.places, 200), (panel, 600)):
            qtbot.addWidget(widget)
            widget.resize(width, 600)
            widget.show()
        panel.set_mode("grid")
        return panel

    return open_


@pytest.fixture
def panel(open_panel, tmp_path):
    glb = box().glb()
    return open_panel(
        write_files(tmp_path / "game", {f"assets/meshes/{n}.glb": glb for n in ("crate", "oak_tree")})
    )


def stock(panel, tmp_path, **kits):
    """Kits whose files are not there, put in as the index would: what is tested is the browser."""
    work, library = panel.workspace.library, panel.workspace.library.contents
    work.service.stop()
    for name, paths in kits.items():
        (root := tmp_path / name).mkdir(exist_ok=True)
        (place,) = library.document.add_places([root])
        items = [
            LibraryItem(library_key(place, path), library_key(place), Kind.MESH, stem, folder, (path,), "1")
            for path in paths
            for folder, _, stem in [path.rpartition("/")]
        ]
        kit = Kit(library_key(place), name, place, place, False, keys=tuple(each.key for each in items))
        for item in items:
            library.make_searchable(item, kit)
        library.record({kit.key: kit}, {each.key: each for each in items}, {}, frozenset())
    panel.places.tree.refresh()


@pytest.fixture
def stocked(panel, tmp_path):
    stock(panel, tmp_path, Farm=["barn", "crops/corn", "crops/wheat"], Woods=["oak", "stump"])
    panel.place_actions.go_to(LIBRARY)
    return panel


def captions(panel):
    return [panel.entries.summary(each).caption for each in panel.view.rows.root.entries()]


def tile(panel, caption):
    return panel.grid.visualRect(panel.grid.rows.index(captions(panel).index(caption), 0))


def click(panel, caption, modifier=Modifier.NoModifier):
    QTest.mouseClick(panel.grid.viewport(), LEFT, modifier, tile(panel, caption).center())


def selected(panel):
    selection = panel.workspace.selection
    return [*selection.names, *map(panel.entries.name, selection.library_keys)]


def place_item(panel, title):
    flags = Qt.MatchFlag.MatchExactly | Qt.MatchFlag.MatchRecursive
    return next(iter(panel.places.tree.findItems(title, flags)), None)


def place_point(panel, title):
    return panel.places.tree.visualItemRect(place_item(panel, title)).center()


def choose(panel, title):
    QTest.mouseClick(panel.places.tree.viewport(), LEFT, pos=place_point(panel, title))


def drop(panel, title, mime):
    point = QPointF(place_point(panel, title))
    panel.places.tree.dropEvent(QDropEvent(point, Qt.DropAction.CopyAction, mime, LEFT, Modifier.NoModifier))
    QApplication.processEvents()


def drag_from(view, point, monkeypatch):
    carried = []
    monkeypatch.setattr(QDrag, "exec", lambda drag, *_: carried.append(drag))
    QTest.mousePress(view.viewport(), LEFT, pos=point)
    for step in (2, 20, 40):
        to = QPointF(point + QPoint(step, 0))
        moved = QMouseEvent(
            QMouseEvent.Type.MouseMove, to, to, Qt.MouseButton.NoButton, LEFT, Modifier.NoModifier
        )
        if not carried:
            QApplication.sendEvent(view.viewport(), moved)
    QTest.mouseRelease(view.viewport(), LEFT, pos=QPoint(-5, -5))
    return carried[0].mimeData()


def open_dialog(panel, kind):
    (dialog,) = (each for each in panel.findChildren(kind) if each.isVisible())
    return dialog


def test_a_dropped_download_is_folded_measured_judged_and_removed(panel, tmp_path, qtbot, settle):
    with zipfile.ZipFile(archive := tmp_path / "Props.zip", "w") as out:
        for path, data in {
            "glb/box.glb": box().glb(),
            "obj/box.obj": OBJ,
            "sail/model.obj": OBJ,
            "bad.glb": "?",
        }.items():
            out.writestr(path, data)
    choose(panel, "Library")
    assert open_dialog(panel, EmptyState).title.text() == "Your library is empty"
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(archive))])
    drop(panel, "Everything", mime)
    qtbot.waitUntil(lambda: captions(panel) == ["bad", "box", "sail"], timeout=60_000)
    panel.grab()
    settle(panel.workspace)
    bad, folded, sail = map(panel.entries.summary, panel.grid.rows.root.assets)
    assert (bad.badge, folded.badge) == (ImportStatus.FAILS, ImportStatus.FINE)
    assert (folded.in_game, sail.in_game) == (True, False)
    said = [panel.grid.rows.index(row, 0).data(Qt.ItemDataRole.ToolTipRole) for row in (1, 2)]
    assert all(
        words in said[0]
        for words in ("Fine after import", "In this game as crate", "From Props", "also as OBJ")
    )
    assert "2 × 3 × 0 m" in said[1]

    qtbot.waitUntil(lambda: bool(place_item(panel, "Props")) and place_item(panel, "Props").figure == "3")
    choose(panel, "Props")
    click(panel, "box")
    qtbot.keyClick(panel.places.tree, Key.Key_Delete)
    open_dialog(panel, QMessageBox).defaultButton().click()
    qtbot.waitUntil(lambda: not captions(panel) and not selected(panel), timeout=30_000)
    assert panel.place_actions.place == LIBRARY and archive.exists()


def test_an_opened_download_gets_folded_tiles_with_badges(open_panel, tmp_path, qtbot, settle):
    panel = open_panel(write_files(tmp_path / "kit", {"a.glb": box().glb(), "a.obj": OBJ, "notes.txt": "hi"}))
    qtbot.waitUntil(lambda: captions(panel) == ["a"], timeout=60_000)
    panel.grab()
    settle(panel.workspace)
    assert panel.entries.summary(panel.grid.rows.root.assets[0]).badge is ImportStatus.FINE
    assert panel.workspace.library.contents.places == ()
    panel.workspace.selection.select(["notes.txt"])
    assert panel.place_actions.place == GAME and panel.grid.selected_names() == ["notes.txt"]


def test_one_search_goes_from_place_to_place_and_ranks_across_them(stocked):
    stocked.search.setText("oak")
    for title, found in (
        ("Everything", ["oak", "oak_tree"]),
        ("game", ["oak_tree"]),
        ("Woods", ["oak"]),
        ("Farm", []),
    ):
        choose(stocked, title)
        assert captions(stocked) == found
    open_dialog(stocked, QPushButton).click()
    assert stocked.place_actions.place == EVERYTHING
    stocked.search.clear()
    place_item(stocked, "Farm").setExpanded(True)
    choose(stocked, "crops")
    assert captions(stocked) == ["corn", "wheat"]
    assert [place_item(stocked, each).figure for each in ("Everything", "Library", "Farm")] == ["7", "5", "3"]


@pytest.mark.parametrize("mode", ["tree", "grid", "table"])
def test_items_are_selected_apart_from_the_games_names(stocked, mode, qtmodeltester):
    stocked.place_actions.go_to(EVERYTHING)
    stocked.set_mode(mode)
    qtmodeltester.check(stocked.view.rows)
    view, selection = stocked.view, stocked.workspace.selection
    barn = stocked.workspace.library.contents.keys()[0]
    for name, modifier in (("crate", Modifier.NoModifier), (barn, Modifier.ControlModifier)):
        QTest.mouseClick(view.viewport(), LEFT, modifier, view.visualRect(view.rows.index_of(name)).center())
    assert (selection.names, selection.current) == (("crate",), None)
    assert (selection.library_keys, selection.library_current) == ((barn,), barn)
    drag = view.make_drag()
    assert (names_from_mime(drag.mimeData()), library_keys_from_mime(drag.mimeData())) == (["crate"], [barn])


def test_headings_select_and_the_arrows_cross_them(stocked, qtbot):
    grid = stocked.grid
    stocked.grouping.choose(Grouping.FOLDER)
    assert [(each.title, each.count) for each in grid.groups] == [
        ("Farm", 1),
        ("Farm/crops", 2),
        ("Woods", 2),
    ]
    click(stocked, "wheat")
    for key, reached in (
        (Key.Key_Down, "stump"),
        (Key.Key_Down, "stump"),
        (Key.Key_Up, "wheat"),
        (Key.Key_Up, "barn"),
    ):
        qtbot.keyClick(grid, key)
        assert selected(stocked) == [reached]
    click(stocked, "oak", Modifier.ShiftModifier)
    assert selected(stocked) == ["barn", "corn", "wheat", "oak"]
    QTest.mouseClick(grid.viewport(), LEFT, pos=tile(stocked, "corn").topLeft() + QPoint(20, -10))
    assert selected(stocked) == ["corn", "wheat"]


def test_kits_folders_and_headings_drag_all_that_they_hold(stocked, monkeypatch):
    def keys(mime):
        return list(map(stocked.entries.name, library_keys_from_mime(mime)))

    places = stocked.places.tree
    assert keys(drag_from(places, place_point(stocked, "Woods"), monkeypatch)) == ["oak", "stump"]
    assert names_from_mime(drag_from(places, place_point(stocked, "meshes"), monkeypatch)) == [
        "crate",
        "oak_tree",
    ]
    assert stocked.place_actions.place == LIBRARY
    stocked.grouping.choose(Grouping.KIT)
    assert keys(drag_from(stocked.grid, QPoint(30, 10), monkeypatch)) == ["barn", "corn", "wheat"]
    stocked.grouping.choose(Grouping.NONE)
    stocked.place_actions.go_to(GAME)
    stocked.set_mode("tree")
    assert names_from_mime(drag_from(stocked.tree, QPoint(60, 10), monkeypatch)) == ["crate", "oak_tree"]


def test_a_drop_on_the_game_and_a_double_click_ask_for_an_import(stocked):
    asked, keys = [], list(stocked.workspace.library.contents.keys())
    stocked.workspace.bring_requested.connect(lambda *given: asked.append(given))
    for title in ("Woods", "game"):
        drop(stocked, title, names_to_mime([], [], keys[1:3]))
    click(stocked, "barn")
    QTest.mouseDClick(stocked.grid.viewport(), LEFT, pos=tile(stocked, "barn").center())
    assert asked == [(keys[1:3], None), (keys[:1], None)]


def test_a_mixed_selection_is_starred_and_tagged_and_the_games_part_is_undone(stocked):
    project = stocked.workspace.project
    stocked.place_actions.go_to(EVERYTHING)
    click(stocked, "crate")
    click(stocked, "oak", Modifier.ControlModifier)
    stocked.labels.favourite.trigger()
    QTest.mouseClick(stocked.grid.viewport(), LEFT, pos=tile(stocked, "barn").topLeft() + QPoint(15, 15))
    assert selected(stocked) == ["crate", "oak"]
    choose(stocked, "Favourites")
    assert captions(stocked) == ["crate", "barn", "oak"]
    stocked.labels.tags.trigger()
    dialog = open_dialog(stocked, TagsDialog)
    dialog.field.setText("level 1, wood")
    dialog.accept()
    stocked.grouping.choose(Grouping.TAG)
    assert [(each.title, each.count) for each in stocked.grid.groups] == [
        ("level 1", 2),
        ("wood", 2),
        ("Not tagged", 1),
    ]
    assert "level 1" in project.location.recipes_file.read_text()

    stocked.grid.selectAll()
    stocked.labels.tags.trigger()
    dialog = open_dialog(stocked, TagsDialog)
    assert dialog.list.item(0).checkState() is Qt.CheckState.PartiallyChecked
    dialog.list.item(1).setCheckState(Qt.CheckState.Unchecked)
    dialog.accept()
    assert [(each.title, each.count) for each in stocked.grid.groups] == [("level 1", 2), ("Not tagged", 1)]
    for _ in range(3):
        project.history.undo()
    assert captions(stocked) == ["oak", "barn"]


@pytest.mark.parametrize(("title", "found"), [("game", ["oak_tree"]), ("Woods", ["oak"])])
def test_a_search_is_saved_with_its_place(stocked, title, found, qtbot):
    choose(stocked, title)
    stocked.search.setText("oak")
    stocked.place_actions.save_search.trigger()
    dialog = open_dialog(stocked, TextDialog)
    dialog.field.setText("Oaks")
    dialog.accept()
    assert stocked.workspace.project.location.recipes_file.exists() == (title == "game")
    choose(stocked, "Library")
    assert len(captions(stocked)) == 5
    choose(stocked, "Oaks")
    assert captions(stocked) == found
    qtbot.keyClick(stocked.places.tree, Key.Key_Delete)
    assert place_item(stocked, "Oaks") is None and stocked.search.text() == ""


@pytest.mark.parametrize("mode", ["grid", "table"])
def test_what_is_in_sight_and_selected_stays_as_kits_arrive(panel, tmp_path, qtbot, mode):
    stock(panel, tmp_path, Woods=[f"tree{number:03}" for number in range(300)])
    panel.place_actions.go_to(LIBRARY)
    panel.set_mode(mode)
    view, key = panel.view, panel.workspace.library.contents.keys()[200]
    panel.workspace.selection.select([], None, [key])
    top = view.visualRect(view.rows.index_of(key)).top()
    stock(panel, tmp_path, Farm=[f"crop{number}" for number in range(60)])
    qtbot.waitUntil(lambda: view.rows.rowCount() == 360)
    assert 0 < top == view.visualRect(view.rows.index_of(key)).top() and view.selected_names() == [key]


def test_a_drag_and_the_import_after_it_leave_the_scroll_place_alone(panel, tmp_path, monkeypatch):
    stock(panel, tmp_path, Woods=[f"tree{number:03}" for number in range(300)])
    panel.place_actions.go_to(LIBRARY)
    bar, selection = panel.grid.verticalScrollBar(), panel.workspace.selection
    bar.setValue(bar.maximum())
    click(panel, "tree299")
    bar.setValue(0)
    drag_from(panel.grid, tile(panel, "tree001").center(), monkeypatch)
    selection.select(["crate"], None, selection.library_keys, selection.library_current)
    panel.workspace.project.catalogue.rescanned.emit()
    assert bar.value() == 0 and selected(panel) == ["crate", "tree299"]


def test_the_loose_files_among_kits_and_a_damaged_zip_have_rows(panel, tmp_path, qtbot):
    files = {"a.obj": OBJ, "Farm/b.obj": OBJ, "Farm/c.obj": OBJ, "Farm/license.txt": "CC0", "Cut.zip": "?"}
    panel.place_actions.add([str(write_files(tmp_path / "Downloads", files))])

    def rows():
        return [(each.title, each.count, each.trouble) for each in outline.rows(added.place)]

    outline = panel.place_actions.outline
    (added,) = outline.rows(LIBRARY)
    wanted = [("Cut", 0, "unreadable"), ("Farm", 2, ""), ("The rest", 1, "")]
    qtbot.waitUntil(lambda: rows() == wanted, timeout=90_000)


def test_the_title_drops_the_places_down(stocked, qtbot):
    menu = stocked.chooser.menu()
    menu.popup(QPoint(0, 0))
    tree = stocked.chooser.list.tree
    QTest.mouseClick(tree.viewport(), LEFT, pos=tree.visualItemRect(tree.item_of(GAME)).center())
    assert captions(stocked) == ["crate", "oak_tree"] and not menu.isVisible()
    qtbot.waitUntil(lambda: stocked.places.tree.currentItem().text(0) == stocked.chooser.text() == "game")


def test_a_web_games_tiles_tell_their_files_apart(open_panel, tmp_path):
    paths = ("oak/model.gltf", "oak/info.json", "elm/gltf/scene.glb", "elm/info.json", "props/cup.glb")
    panel = open_panel(write_files(tmp_path, {f"assets/{each}": "{}" for each in paths}), "web")
    assert sorted(captions(panel)) == ["cup.glb", "elm", "elm/info.json", "oak", "oak/info.json"]
    assert file_caption("models/model.glb", False) == "model.glb"
    assert kind_glyph(Kind.FILE, "oak/info.json") == "code-json"


def test_sizes_are_in_metres():
    assert [metres(each) for each in (0.0123, 0.5, 1.84, 9.99, 1234.5)] == [
        "0.012 m",
        "0.5 m",
        "1.8 m",
        "10 m",
        "1,234 m",
    ]
