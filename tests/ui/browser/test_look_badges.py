from asset_studio.project.catalogue import Status
from asset_studio.project.looks import LOOKS_WRONG_CODE
from tests.support.games import make_game, write_files
from tests.support.previews import colour_name, pixels_of, two_tiles

FILES = {"meshes/tiles.glb": two_tiles().glb()}


def game_in(folder):
    game = make_game(folder, '[packs.yard]\nassets = ["tiles"]\n')
    write_files(game / "assets", FILES)
    return game


def test_every_panel_says_that_it_looks_wrong(tmp_path, open_window, settle):
    window = open_window(game_in(tmp_path))
    view = window.view
    counts = [button.text() for button in view.toolbar.counts.values() if button.isVisible()]
    assert counts == ["5 fine", "1 looks wrong", "2 get id 0"]
    view.toolbar.counts[Status.LOOKS_WRONG].click()
    view.browser.set_mode("table")
    rows = view.browser.table.rows
    assert rows.rowCount() == 1
    assert [rows.index(0, at).data() for at in (0, 1, rows.columnCount() - 1)] == [
        "tiles",
        "50%",
        "Looks wrong",
    ]
    groups = [each for each in view.rehearsal.problems.model.groups if each.severity != "fails"]
    assert [(each.code, [one.asset for one in each.problems]) for each in groups] == [
        (LOOKS_WRONG_CODE, ["tiles"])
    ]
    window.workspace.project.set_target("rocco-next")
    settle(window)
    assert window.workspace.project.catalogue.status("tiles") is Status.FINE


def test_thumbnails_can_show_the_engines_view_and_the_choice_is_remembered(tmp_path, open_window, qtbot):
    def colours(window):
        background = window.workspace.background
        qtbot.waitUntil(lambda: background.pixmap("tiles", 128) is not None, timeout=60_000)
        pixels = pixels_of(background.pixmap("tiles", 128).toImage()).reshape(-1, 3)
        names = [colour_name(each) for each in pixels]
        return {name for name in ("red", "blue") if names.count(name) > 100}

    game = game_in(tmp_path)
    window = open_window(game)
    assert colours(window) == {"red", "blue"}
    window.view.browser.engine_view.trigger()
    assert colours(window) == {"red"}
    window.close_now()
    window = open_window(game)
    assert colours(window) == {"red"}
    window.view.browser.engine_view.trigger()
    assert colours(window) == {"red", "blue"}
