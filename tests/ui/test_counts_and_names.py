"""What the window counts is true, and what it names can be read."""

from asset_studio.project.catalogue import Status
from tests.support.games import make_game

PACKS = """format = 1
[packs.forest_level_one]
assets = ["tree", "crat", "primitive/cube"]
[packs.boss]
assets = ["tree"]
"""


def test_a_misspelt_name_is_counted_apart_from_the_assets(open_window, settle, tmp_path):
    game = make_game(tmp_path, PACKS)
    for name in ("broken", "flat"):
        (game / f"assets/meshes/{name}.glb").unlink()
    window = open_window(game, "crat")
    view, toolbar = window.view, window.view.toolbar
    assert (toolbar.counts[Status.FAILS].isVisible(), toolbar.unknown.text()) == (False, "1 name not found")
    view.packs.tabs.show_page(view.packs.matrix)
    summary = "5 assets: 1 in a pack (1 in several), 4 in no pack · 1 name not found"
    assert view.packs.matrix.summary.text() == summary
    toolbar.unknown.click()
    assert view.rehearsal.problems.isVisible()
    packs = window.workspace.project.packs
    window.workspace.do("Mend", packs.edit(packs.state.delete_packs(["forest_level_one"])))
    settle(window)
    assert (toolbar.counts[Status.FAILS].isVisible(), toolbar.unknown.isVisible()) == (True, False)


def test_pack_names_are_whole_where_there_is_room(open_window, settle, tmp_path):
    window = open_window(make_game(tmp_path, PACKS.replace('"crat", ', "")))
    view = window.view
    window.workspace.project.rehearsal.set_loaded(["forest_level_one"], True)
    view.rehearsal.tabs.show_page(view.rehearsal.manifests)
    settle(window)
    name = view.fontMetrics().horizontalAdvance("forest_level_one")
    packs, manifests = view.packs.packs.table, view.rehearsal.manifests.table
    assert packs.isColumnHidden(1)
    assert packs.columnWidth(0) >= name + 34  # the margins and the tick
    assert manifests.columnWidth(0) >= name + 14


def test_the_wrench_takes_the_whole_selection(open_window, settle, tmp_path):
    window = open_window(make_game(tmp_path))
    window.workspace.selection.select(["flat", "tree", "crate"])
    settle(window)
    window.view.inspector.header.repair_button.click()
    dialog = window.view.repairs.dialog
    settle(dialog)
    assert {each.original.name for each in dialog.files.outcomes} == {"flat", "tree", "crate"}
