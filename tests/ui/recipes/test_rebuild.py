import pytest
from PySide6.QtWidgets import QLabel, QMessageBox, QPushButton

from asset_studio.ui.recipes.rebuild import OPEN_FILE, REBUILD, TRY_AGAIN, UNDO
from asset_studio.ui.recipes.rebuild_sources import MOVE
from asset_studio.ui.rehearsal.problems import Problems
from tests.support.folders import read_tree
from tests.support.games import write_files
from tests.support.questions import answer
from tests.support.recipes import dancer, edit_recipes, recipes, shape, studio

WALKER = "assets/meshes/walker.glb"
LONGER_THAN_SETTLING_MS = 1200


@pytest.fixture
def game(tmp_path):
    """`walker` has a stored source, and `hero` a followed one."""
    game = write_files(tmp_path / "game", {WALKER: dancer(), "art/hero.glb": dancer()})
    studio("fix", game, "walker", "--with", "height=1.8", "--with", "drop-clips=Slide")
    studio("import", game / "art/hero.glb", "--into", game, "--with", "height=2")
    return game


@pytest.fixture
def opened(game, open_window, qtbot):
    def open_():
        view = open_window(game, "walker").view
        qtbot.waitUntil(lambda: len(view.workspace.project.recipes.statuses) == 2, timeout=60_000)
        return view

    return open_


@pytest.fixture
def banner(qtbot):
    def wait_for(view, button):
        qtbot.waitUntil(lambda: button in view.banners.shown, timeout=60_000)
        return view.banners.shown[button]

    return wait_for


@pytest.mark.parametrize(
    ("path", "name", "made"),
    [(WALKER, "walker", (1.8, ["Rise", "Jump"])), ("art/hero.glb", "hero", (2, ["Slide", "Rise", "Jump"]))],
)
def test_an_export_is_rebuilt_and_an_undone_rebuild_stays_stale(
    game, opened, banner, qtbot, path, name, made
):
    view = opened()
    exported = read_tree(write_files(game, {path: dancer("Jump")}))
    notice = banner(view, UNDO)
    assert shape(game, f"meshes/{name}.glb") == made
    qtbot.wait(LONGER_THAN_SETTLING_MS)
    notice.findChild(QPushButton).click()
    banner(view, REBUILD)
    qtbot.wait(LONGER_THAN_SETTLING_MS)
    assert (read_tree(game), view.workspace.project.recipes.stale) == (exported, {name})
    write_files(game, {path: dancer("Hop")})
    banner(view, UNDO)
    assert shape(game, f"meshes/{name}.glb")[1][-1] == "Hop"


def test_what_was_stale_on_opening_or_was_typed_is_only_offered(game, opened, banner, qtbot):
    before = read_tree(write_files(game, {WALKER: dancer("Jump")}))
    view = opened()
    assert "walker is stale" in banner(view, REBUILD).findChild(QLabel).text()
    qtbot.wait(LONGER_THAN_SETTLING_MS)
    assert read_tree(game) == before
    edit_recipes(game, "height=2", "height=3")
    qtbot.waitUntil(lambda: len(view.workspace.project.recipes.stale) == 2, timeout=60_000)
    banner(view, REBUILD).findChild(QPushButton).click()
    banner(view, UNDO)
    assert (shape(game)[0], shape(game, "meshes/hero.glb")[0]) == (1.8, 3)


def test_nothing_is_built_from_half_a_file_or_while_the_recipes_do_not_read(game, opened, banner, qtbot):
    view = opened()
    before = read_tree(write_files(game, {"art/hero.glb": dancer("Jump")[:300]}))
    assert "hero could not be rebuilt" in banner(view, TRY_AGAIN).findChild(QLabel).text()
    assert read_tree(game) == before
    edit_recipes(game, "format = 1", "format = = 1")
    banner(view, OPEN_FILE)
    before = read_tree(write_files(game, {"art/hero.glb": dancer("Jump")}))
    qtbot.wait(LONGER_THAN_SETTLING_MS)
    assert read_tree(game) == before
    edit_recipes(game, "format = = 1", "format = 1")
    banner(view, UNDO)
    assert not view.banners.shown.keys() & {OPEN_FILE, TRY_AGAIN}


def test_an_export_over_an_asset_with_a_followed_source_asks(game, opened, banner, qtbot):
    view = opened()
    before = read_tree(write_files(game, {"assets/meshes/hero.glb": dancer("Jump")}))
    qtbot.waitUntil(lambda: bool(view.findChildren(QMessageBox)), timeout=60_000)
    assert read_tree(game) == before
    answer(view, "Keep the Export")
    banner(view, UNDO)
    assert shape(game, "meshes/hero.glb") == (2, ["Slide", "Rise", "Jump"])


def test_the_only_copy_of_a_source_is_warned_of_once_and_can_be_moved(game, opened, banner, qtbot):
    banner(opened(), MOVE)
    view = opened()
    assert MOVE not in view.banners.shown
    view.rebuilder.sources.move_to("art")
    qtbot.waitUntil(lambda: not view.rebuilder.sources.action.isEnabled(), timeout=60_000)
    assert recipes(game)["walker"]["source"] == "art/walker.glb"
    assert not view.workspace.project.recipes.stale


def test_the_warning_of_an_only_copy_waits_until_no_other_offer_is_in_sight(game, opened, banner, qtbot):
    write_files(game, {"art/hero.glb": dancer("Jump")})
    view = opened()
    banner(view, REBUILD)
    assert not banner(view, MOVE).isVisible()
    view.banners.dismiss(REBUILD)
    qtbot.waitUntil(banner(view, MOVE).isVisible)


def test_the_problems_follow_the_recipes_and_offer_the_rebuild(game, opened, banner, qtbot):
    view = opened()
    problems = view.findChild(Problems)

    def codes():
        return [group.code for group, _ in problems.model.rows]

    edit_recipes(game, "format = 1", "format = = 1")
    qtbot.waitUntil(
        lambda: any("assets.toml" in each.title for each in problems.model.groups), timeout=60_000
    )
    edit_recipes(game, "format = = 1", "format = 1")
    edit_recipes(game, "height=2", "height=3")
    qtbot.waitUntil(lambda: "stale" in codes() and bool(view.workspace.project.recipes.stale), timeout=60_000)
    problems.table.select_rows([codes().index("stale")])
    problems.table.chosen.emit(codes().index("stale"))
    assert problems.button.text() == "Rebuild"
    problems.button.click()
    qtbot.waitUntil(lambda: "stale" not in codes(), timeout=60_000)
    assert shape(game, "meshes/hero.glb")[0] == 3
