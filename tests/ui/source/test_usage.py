"""A web game's code and side files, as the window takes them into account."""

import pytest

from asset_studio.ui.pack_editor import PackEditor
from asset_studio.ui.widgets.dialogs import TextDialog
from tests.support.games import write_files
from tests.support.gltf import box, png, textured_tri
from tests.support.questions import answer, question

CODE = "loader.load('models/ship.glb')\nconst url = `rocks/${kind}.glb`\nopen('bay')\n"


@pytest.fixture
def game(tmp_path):
    files = {
        "packs.toml": 'target = "web"\nroot = "public"\n[packs.bay]\nassets = []\n',
        "src/main.js": CODE,
        "public/models/ship.glb": textured_tri(uri="hull.png").glb(),
        "public/models/hull.png": png(),
        "public/models/spare.glb": box().glb(),
        "public/rocks/flint.glb": box().glb(),
    }
    return write_files(tmp_path, files)


def test_used_by_unused_delete_and_rename(game, open_window, settle):
    window = open_window(game, select="models/ship.glb")
    view, workspace = window.view, window.workspace
    view.inspector.tabs.setCurrentWidget(view.inspector.used_by)

    def used_by(name):
        workspace.selection.select([name])
        settle(window)
        return [(row.text(0), row.text(1)) for row in view.inspector.used_by.list.rows()]

    assert used_by("rocks/flint.glb") == [("src/main.js:2", "may name it")]
    assert used_by("models/spare.glb") == []
    assert used_by("models/hull.png") == [("models/ship.glb", "reads this file")]
    view.files.delete_action.trigger()
    settle(window)
    assert "models/ship.glb" in question(window).text()
    answer(window, "Cancel")

    assert used_by("models/ship.glb") == [("src/main.js:1", "names it")]
    view.files.rename_action.trigger()
    dialog = window.findChild(TextDialog)
    dialog.field.setText("boat")
    dialog.accept()
    settle(window)
    assert f"src/main.js:1: {CODE.splitlines()[0]}" in question(window).text()
    question(window).accept()
    assert (game / "src/main.js").read_text() == CODE
    settle(window)
    assert view.toolbar.unknown.toolTip().startswith("1 name not found")


def test_unused_follows_the_code_and_a_renamed_pack_lists_its_lines(game, open_window, settle):
    window = open_window(game)
    window.view.browser.search.setText("is:unused")
    settle(window)
    window.view.browser.tree.selectAll()
    assert list(window.workspace.selection.names) == ["models/spare.glb"]
    PackEditor(window.workspace).rename("bay", "cove")
    settle(window)
    assert question(window).text().splitlines()[::2] == [
        '1 line of code still names "bay":',
        "src/main.js:3: open('bay')",
    ]
