from PySide6.QtCore import QUrl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from asset_studio.ui.ship.dialog import ShipDialog
from asset_studio.ui.widgets.credit_dialog import CreditDialog
from tests.support.games import make_game, write_files
from tests.support.questions import answer
from tests.support.recipes import recipes

PACKS = 'format = 1\n[packs.level]\nassets = ["walker", "crate", "sound/hit"]\n'


def shown(window, kind):
    return next(each for each in window.findChildren(kind) if each.isVisible())


def test_ship_saves_checks_takes_credits_and_writes(tmp_path, open_window, settle):
    game = make_game(tmp_path, PACKS)
    window = open_window(game)
    view, project = window.view, window.view.workspace.project
    view.workspace.do("Add", project.packs.edit(project.packs.state.add_assets("level", ["broken"])))
    view.shipping.ship_action.trigger()
    answer(window, "Save and Continue")
    settle(window)
    dialog = shown(window, ShipDialog)
    assert [each.subject for each in dialog.failures.rows] == ["broken"] and not dialog.go_button.isEnabled()
    assert dialog.failures.rows[0].remedy in dialog.failure_page.detail.text()
    dialog.failure_page.table.doubleClicked.emit(dialog.failures.index(0, 0))
    assert view.workspace.selection.names == ("broken",) and not dialog.isVisible()

    project.history.undo()
    view.saving.save()
    view.shipping.ship_action.trigger()
    settle(window)
    dialog = shown(window, ShipDialog)
    assert "meshes/tree.glb" in dict(dialog.left_out.rows) and "3 assets is unknown" in dialog.details.text()
    dialog.credit_table.select_rows([0, 1])
    dialog.credit_button.click()
    credit = shown(window, CreditDialog)
    credit.fields["licence"].setCurrentIndex(0)
    credit.accept()
    settle(window)
    assert dialog.plan.unknown_licences == ["sound/hit"]

    dialog.folder.setText(str(game / "assets/out"))
    dialog.go_button.click()
    settle(window)
    assert "the game's own assets" in shown(window, QMessageBox).text() and dialog.report is None
    shown(window, QMessageBox).accept()
    dialog.folder.setText("release")
    dialog.go_button.click()
    settle(window)
    assert sum(each.after for each in dialog.sizes.rows) == sum(
        each.stat().st_size for each in (game / "release/assets").rglob("*.*")
    )
    dialog.size_page.table.select_rows([[each.name for each in dialog.sizes.rows].index("sound/hit")])
    assert dialog.size_page.detail.text() == "Copied as it is." and dialog.show_button.isVisible()
    assert "CC0-1.0" in (game / "release/CREDITS.md").read_text() and dialog.cancel_button.text() == "Close"


def test_a_selections_credit_is_one_undo_and_untouched_fields_stay(tmp_path, open_window, settle):
    game = make_game(tmp_path, PACKS)
    write_files(game, {"assets.toml": '[assets.crate]\ncredit = { author = "<b>Kay", from = "Bits" }\n'})
    window = open_window(game, "crate")
    inspector, workspace = window.view.inspector, window.view.workspace
    inspector.tabs.setCurrentWidget(inspector.details)
    assert inspector.details.credit == [("Author", "<b>Kay"), ("Licence", "unknown"), ("Kit", "Bits")]
    assert "<b>Kay" in inspector.details.toPlainText()
    workspace.selection.select(["crate", "sound/hit"])
    settle(window)
    inspector.details.anchorClicked.emit(QUrl("credit"))
    dialog = shown(window, CreditDialog)
    assert "varies" in dialog.fields["author"].lineEdit().placeholderText()
    QTest.keyClicks(dialog.fields["licence"], "CC-BY")
    dialog.accept()
    assert {name: each["credit"] for name, each in recipes(game).items()} == {
        "crate": {"author": "<b>Kay", "from": "Bits", "licence": "CC-BY"},
        "sound/hit": {"licence": "CC-BY"},
    }
    assert ("Licence", "CC-BY") in inspector.details.credit
    workspace.project.history.undo()
    assert recipes(game) == {"crate": {"credit": {"author": "<b>Kay", "from": "Bits"}}}


def test_ship_warns_of_a_misspelt_name_in_the_code_and_goes_to_one_in_a_pack(tmp_path, open_window, settle):
    game = make_game(tmp_path, PACKS.replace('"crate"', '"crat"'))
    write_files(game, {"main.roc": b'loaded = |manifest| Mesh.resolve(manifest, "Walker")\n'})
    window, asked = open_window(game), []
    window.workspace.pack_row_requested.connect(lambda *row: asked.append(row))
    window.view.shipping.ship_action.trigger()
    settle(window)
    dialog = shown(window, ShipDialog)
    assert dialog.warning.isVisible() and dialog.warning.text().startswith("main.roc:1: ")
    assert 'Did you mean "walker"?' in dialog.warning.text()
    dialog.failure_page.table.doubleClicked.emit(dialog.failures.index(0, 0))
    assert asked == [("level", 1)]
