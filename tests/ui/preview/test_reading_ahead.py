"""The meshes beside the selected one are read before an arrow key asks for them."""

import sys
from pathlib import Path

import pytest

from asset_studio.jobs.background.service import BackgroundService
from asset_studio.jobs.background.watcher import Watcher
from asset_studio.ui import read_ahead
from tests.support.games import write_files
from tests.support.gltf import box, png, textured_tri
from tests.support.previews import LEFT_TILE, Key

BLUE = box((0.05, 0.05, 0.8, 1)).glb()
# The tree shows broken, crate, (these), flat, tree, walker.
FILES = {"meshes/d1.glb": BLUE, "meshes/d2.glb": textured_tri(uri="d2.png").glb(), "meshes/d2.png": png()}


def held(studio):
    return {asset.name: read.preview for asset, read in studio.pane.controller.read_ahead.held.items()}


def arrow(studio, key=Key.Key_Down):
    studio.press(studio.window.view.browser.view, key)
    studio.settle()
    return studio.pane.controller.preview


def test_an_arrow_shows_what_was_read_ahead_and_only_the_neighbours_are_kept(open_studio):
    studio = open_studio("broken", FILES)
    assert held(studio) == {}
    crate = arrow(studio)
    ahead = held(studio)
    assert set(ahead) == {"crate", "d1"}  # what does not read is not kept
    assert arrow(studio) is ahead["d1"] and studio.colour_at((0, 0, 0)) == "blue"
    assert arrow(studio, Key.Key_Up) is crate and studio.colour_at((0, 0, 0)) == "red"
    arrow(studio), arrow(studio)
    assert set(held(studio)) == {"d1", "d2", "flat"}
    studio.select("sound/hit")
    assert held(studio) == {}


def test_the_neighbours_are_those_on_show(open_studio):
    studio = open_studio("crate", FILES)
    browser = studio.window.view.browser
    browser.search.setText("-d1")
    studio.settle()
    assert browser.view.neighbours() == ["d2", "broken"]
    browser.search.clear()
    browser.set_mode("grid")
    studio.settle()
    assert browser.view.neighbours()[:2] == ["d1", "broken"]


@pytest.mark.parametrize(
    ("path", "data"),
    [("d2.glb", textured_tri(uri="blue.png").glb()), ("d2.png", png((0, 0, 255)))],
    ids=["itself", "its picture"],
)
def test_a_neighbour_that_changed_is_read_again_before_the_watcher_tells(
    open_studio, monkeypatch, path, data
):
    monkeypatch.setattr(Watcher, "start", lambda _: None)
    monkeypatch.setattr(BackgroundService, "refresh", lambda *_: None)
    studio = open_studio(
        "crate", FILES | {"meshes/d2.png": png((255, 0, 0)), "meshes/blue.png": png((0, 0, 255))}
    )
    arrow(studio)
    old, shown = held(studio)["d2"], []
    studio.pane.controller.changed.connect(lambda: shown.append(studio.pane.controller.preview))
    write_files(studio.assets, {f"meshes/{path}": data})
    arrow(studio)
    assert shown and old not in shown and studio.colour_at(LEFT_TILE) == "blue"


def test_another_target_reads_the_neighbours_again(open_studio):
    studio = open_studio("crate", FILES, target="rocco")
    arrow(studio)
    old = held(studio)["d2"]
    studio.project.set_target("rocco-next")
    studio.settle()
    assert arrow(studio) is not old and studio.pane.controller.name == "d2"


def test_a_neighbour_past_the_limit_is_read_only_once_it_is_selected(open_studio, monkeypatch):
    monkeypatch.setattr(read_ahead, "MOST_BYTES", 20_000)
    studio = open_studio("crate", FILES | {"meshes/d2.png": png((0, 0, 255), (128, 128))})
    arrow(studio)
    assert set(held(studio)) == {"crate", "d1"}
    assert arrow(studio).memory > 20_000 and studio.colour_at(LEFT_TILE) == "blue"
    arrow(studio, Key.Key_Up)
    assert set(held(studio)) == {"crate", "d1"}


def test_of_two_quick_arrows_only_the_last_is_shown(open_studio):
    studio = open_studio("crate", FILES)
    arrow(studio)
    controller, shown = studio.pane.controller, []
    controller.changed.connect(lambda: shown.append(controller.preview))
    for name in ("d2", "crate"):  # both are held, and no event is handled between them
        studio.workspace.selection.select([name])
    studio.settle()
    assert shown == [held(studio)["crate"]] and studio.colour_at((0, 0, 0)) == "red"


@pytest.mark.skipif(sys.platform == "win32", reason="there, ctypes catches the access violation")
def test_a_neighbour_that_hangs_or_crashes_holds_nothing_up(open_studio, monkeypatch, qtbot):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2] / "support" / "faulty_workers"))
    files = {"meshes/d1.glb": BLUE, "meshes/endless.glb": BLUE, "meshes/segfault.glb": BLUE}
    studio = open_studio("crate", files)
    controller, tree = studio.pane.controller, studio.window.view.browser.tree

    def go(key, name):
        studio.press(tree, key)
        qtbot.waitUntil(lambda: controller.name == name and not studio.pane.busy)

    go(Key.Key_Down, "d1")
    qtbot.waitUntil(lambda: controller.read_ahead.reading is not None)
    assert controller.read_ahead.reading.name == "endless"
    studio.workspace.selection.select(["walker"])
    go(Key.Key_Up, "tree")
    qtbot.waitUntil(lambda: "walker" in held(studio) and controller.read_ahead.reading is None)
    assert studio.colour_at((0, 0, 0)) == "green" and "segfault" not in held(studio)
    go(Key.Key_Up, "segfault")
    qtbot.waitUntil(lambda: controller.preview is not None)
    assert controller.preview.error.code == "worker-crashed"


def test_a_mesh_is_drawn_once_and_before_the_inspector_is_filled(open_studio):
    studio = open_studio("tree")
    canvas, titles = studio.viewport.canvas, []
    studio.select("walker")  # the transport comes, and takes room from the viewport
    studio.select("tree")
    canvas.frameSwapped.connect(
        lambda: titles.append((canvas.frames_drawn, studio.inspector.header.title.text()))
    )
    before = canvas.frames_drawn
    studio.select("crate")
    assert next(title for frames, title in titles if frames > before) == "tree"
    assert canvas.frames_drawn == before + 1 and studio.inspector.header.title.text() == "crate"
    drawn = canvas.frames_drawn
    studio.window.resize(1200, 700)
    studio.settle()
    assert canvas.frames_drawn == drawn + 1
