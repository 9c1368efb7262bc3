import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QComboBox, QLineEdit, QSpinBox

from asset_studio.targets.verdict import Kind
from asset_studio.ui.mime import names_to_mime
from asset_studio.ui.packs.rows_model import OTHERS, STATUS

CTRL = Qt.KeyboardModifier.ControlModifier
MOVE = Qt.DropAction.MoveAction


def dragged(studio, *rows):
    model = studio.rows.model()
    return model.mimeData([model.index(row, 0) for row in rows])


def choose(menu, text):
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == text).trigger()


@pytest.mark.quick
def test_a_first_pack_is_made_filled_ticked_and_saved(open_studio):
    studio = open_studio(packs=None)
    studio.press("Ctrl+N")
    studio.fill("forest")
    studio.drop(studio.rows, names_to_mime(["tree", "walker"]))
    studio.drop(studio.rows, names_to_mime(["crate"]), row=0, y=1)
    assert studio.ids() == {"crate": "–", "tree": "–", "walker": "–"}
    studio.tick(0)
    assert studio.ids() == {"crate": "4", "tree": "5", "walker": "6"}
    assert studio.project.history.undo_label == "Add crate to forest"
    studio.press("Ctrl+Z")
    assert studio.ids() == {"tree": "4", "walker": "5"}
    assert not studio.file.exists()
    studio.press("Ctrl+S")
    assert studio.file.read_text().endswith('[packs.forest]\nassets = ["tree", "walker"]\n')
    studio.tick(0)
    assert studio.ids() == {"tree": "–", "walker": "–"}


def test_packs_are_renamed_duplicated_and_deleted_from_the_keyboard(open_studio):
    studio = open_studio()
    before = studio.contents
    studio.click(studio.packs, 0)
    studio.press("Space")
    studio.press("F2")
    studio.type("<b>x</b>")
    assert studio.column(studio.packs, 0) == ["<b>x</b>", "cave"]
    assert "&lt;b&gt;x" in studio.packs.model().index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert (studio.workspace.selection.pack, studio.ids()["tree"]) == ("<b>x</b>", "4")
    studio.press("F2")
    studio.type("cave")
    assert list(studio.contents) == ["<b>x</b>", "cave"]
    studio.press("Ctrl+D")
    assert studio.workspace.selection.pack == "<b>x</b>-copy"
    studio.press("Shift+Up")
    studio.press("Del")
    assert (list(studio.contents), studio.project.history.undo_label) == (["<b>x</b>"], "Delete 2 packs")
    assert (studio.workspace.selection.pack, studio.packs.rows) == ("<b>x</b>", [0])
    for _ in range(3):
        studio.press("Ctrl+Z")
    assert studio.contents == before and not studio.project.packs.dirty


def test_rows_are_reordered_moved_copied_and_removed(open_studio):
    studio = open_studio()
    studio.tick(0)
    studio.click(studio.rows, 1)
    assert studio.workspace.selection.current == "walker"
    assert studio.column(studio.rows, OTHERS) == ["cave", "", ""]
    studio.press("Alt+Up")
    assert studio.ids() == {"walker": "4", "tree": "5", "sky/day": "1"}
    studio.drop(studio.rows, dragged(studio, 0), action=MOVE)
    assert studio.ids() == {"tree": "4", "sky/day": "1", "walker": "5"} and studio.rows.rows == [2]

    studio.drop(studio.packs, dragged(studio, 1), row=1, action=MOVE)
    assert studio.contents == {"forest": "tree walker", "cave": "crate tree sky/day"}
    studio.click(studio.rows, 1)
    choose(studio.editor.contents.copy_menu, "cave")
    assert studio.contents == {"forest": "tree walker", "cave": "crate tree sky/day walker"}
    studio.drop(studio.packs, dragged(studio, 1))
    assert studio.contents["pack"] == "walker"

    studio.click(studio.rows, 0, modifier=CTRL)
    assert set(studio.workspace.selection.names) == {"tree", "walker"}
    studio.press("Del")
    assert (studio.contents["forest"], studio.project.history.undo_label) == (
        "",
        "Remove 2 assets from forest",
    )
    assert studio.dialog is None and (studio.file.parent / "assets/meshes/tree.glb").exists()


def test_names_are_added_by_menu_by_typing_and_by_pasting(open_studio):
    studio = open_studio('[packs."a&b"]')
    studio.workspace.selection.select(["crate", "tree"])
    choose(studio.editor.add_menu, "a&&b")
    studio.press("Ctrl+L")
    field = studio.editor.contents.field
    assert field.hasFocus()
    QApplication.clipboard().setText("flat\r\n\r\n tree \r\nsky/day\r\n")
    studio.press("Ctrl+V")
    studio.type("Tree ")
    field.textEdited.emit("HIT")
    popup = field.completion.popup()
    assert popup.isVisible() and studio.column(popup, 0) == ["sound/hit"]
    popup.setCurrentIndex(popup.model().index(0, 0))
    studio.type("", popup)
    assert studio.contents == {"a&b": "crate tree flat sky/day Tree sound/hit"}
    assert not field.text() and not popup.isVisible()

    studio.window.activateWindow()
    studio.click(studio.rows, 0)
    studio.press("Ctrl+X")
    studio.press("Ctrl+V")
    assert studio.contents["a&b"].startswith("tree crate flat")


def test_an_unknown_name_has_id_0_and_is_one_click_from_the_real_one(open_studio):
    studio = open_studio('[packs.a]\nassets = ["wlaker", "flat", "dragon", "day", "Crate", "crate"]')
    studio.tick(0)
    assert list(studio.ids().values()) == ["0", "0", "0", "0", "0", "4"]
    assert studio.column(studio.rows, STATUS)[:3] == [
        "Use walker",
        "a primitive has no NORMAL",
        "no such asset",
    ]
    studio.click(studio.rows, 0)
    assert studio.workspace.selection.current == "wlaker"
    assert 'Did you mean "walker"?' in studio.editor.contents.summary.text()
    studio.click(studio.rows, 0, STATUS)
    assert (studio.ids()["walker"], studio.workspace.selection.current) == ("4", "walker")
    studio.press("Ctrl+A")
    studio.press("Alt+Return")
    assert studio.ids() == {"walker": "4", "flat": "0", "dragon": "0", "sky/day": "1", "crate": "5"}


def test_the_overview_and_the_budget(open_studio):
    studio = open_studio()
    studio.tick(0)
    matrix = studio.show(studio.editor.matrix)
    for showing, names in (("In several packs", ["tree"]), ("In no pack", ["broken", "flat", "sound/hit"])):
        matrix.showing.setCurrentText(showing)
        assert studio.column(matrix.table, 0) == names
    studio.click(matrix.table, 2, 4)
    assert studio.contents["cave"] == "crate tree sound/hit"
    assert studio.column(matrix.table, 0) == ["broken", "flat"]

    budget = studio.show(studio.editor.budget)
    assert studio.column(budget.table, 6) == ["6 / 64", "6 / 64"]
    assert len(set(studio.column(budget.table, 2))) == 1
    budget.capacities[Kind.MESH].selectAll()
    studio.type("5", budget.capacities[Kind.MESH])
    assert studio.column(budget.table, 6) == ["6 / 5", "6 / 5"]
    studio.show(studio.editor.contents)
    assert studio.ids() == {"tree": "4", "walker": "0", "sky/day": "1"}
    assert "the mesh table is full" in studio.column(studio.rows, STATUS)[1]

    viewed = []
    studio.workspace.pack_preview_requested.connect(viewed.append)
    studio.editor.packs.view_action.trigger()
    assert viewed == ["forest"]


def test_every_control_has_a_name_and_every_model_is_sound(open_studio, qtmodeltester):
    studio = open_studio()
    studio.tick(0)
    editor, rehearsal = studio.editor, studio.rehearsal
    pages = (editor.contents, editor.matrix, editor.budget, rehearsal.ids, rehearsal.manifests, rehearsal.log)
    for page in (*pages, rehearsal.steps, rehearsal.problems):
        qtmodeltester.check(studio.show(page).table.model(), force_py=False)
    studio.editor.packs.delete_action.trigger()
    kinds = (QAbstractButton, QAbstractItemView, QLineEdit, QComboBox, QSpinBox)
    controls = [each for panel in (editor, rehearsal) for kind in kinds for each in panel.findChildren(kind)]
    reachable = [
        each
        for each in controls
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus
        and each.window() is studio.window
        and not each.focusProxy()
    ]
    assert len(reachable) > 25
    assert not [each for each in reachable if not each.accessibleName() and each.isVisible()]
