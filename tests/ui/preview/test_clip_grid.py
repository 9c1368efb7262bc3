import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from asset_studio.render.scene import RenderScene, Side
from asset_studio.ui.preview.clip_grid import tiling
from tests.support.fading import HIP, leg
from tests.support.previews import Button, Key, drawn, pixels_of, wheel


def many_clips():
    """Clip n holds the hip n cm up. The last walks 50 m away."""
    gltf = leg()
    gltf.json["animations"] = []
    for number in range(29):
        gltf.clip(f"Hold {number}", (HIP, "translation", [0, 1], [[0, 1 + number / 100, 0]] * 2))
    gltf.clip("Away", (HIP, "translation", [0, 1], [[50, 1, 0], [51, 1, 0]]))
    return gltf.glb()


@pytest.fixture
def studio(open_studio):
    studio = open_studio("leg", {"meshes/leg.glb": many_clips()})
    studio.press(studio.viewport, Key.Key_A)
    studio.page.grid.shown.toggle_play()
    studio.settle()
    return studio


def names(grid):
    return [tile.name for tile in grid.view.tiles if tile.isVisible()]


def test_each_tile_plays_the_clip_that_it_names_and_a_click_opens_it(studio):
    grid = studio.page.grid.shown
    columns, first = grid.view.scene.columns, names(grid)
    assert len(first) >= 8
    assert first == [f"Hold {number}" for number in range(len(first))]
    wheel(grid.view, -1)
    heights = [side.items[0].pose.world[HIP, 1, 3] for side in grid.view.scene.sides]
    assert heights == pytest.approx([1 + (columns + at) / 100 for at in range(len(first))])

    QTest.mouseClick(
        studio.window.windowHandle(), Button.LeftButton, pos=middle(studio, grid.view.tiles[columns + 1])
    )
    assert (studio.playback.clip.name, studio.playback.playing) == (f"Hold {2 * columns + 1}", True)
    assert (studio.viewport.isVisible(), studio.transport.isVisible(), grid.isVisible()) == (
        True,
        True,
        False,
    )
    studio.pane.controller.grid_requested.emit()
    assert (names(grid)[0], studio.playback.playing) == (f"Hold {columns}", False)
    studio.select("primitive/cube")
    assert (studio.page.grid.shown, studio.viewport.isVisible()) == (None, True)


def middle(studio, widget):
    return widget.mapTo(studio.window, widget.rect().center())


def test_a_search_narrows_it_and_a_travelling_clip_stays_in_its_tile(studio):
    grid = studio.page.grid.shown
    grid.search.setText("away")
    assert names(grid) == ["Away"]
    seen = drawn(pixels_of(grid.view.picture()))
    _, _, width, height = grid.view.scene.cell(0, (grid.view.width(), grid.view.height()))
    assert seen[:height, :width].sum() == seen.sum() > 50
    QTest.mouseClick(grid.view, Button.LeftButton, pos=QPoint(width + 20, 20))
    assert grid.isVisible()


def test_a_tick_drops_its_clip_and_the_tile_stays(studio):
    grid = studio.page.grid.shown
    wheel(grid.view, -1)
    before = names(grid)
    QTest.mouseClick(grid.view.tiles[1].tick, Button.LeftButton)
    studio.settle()
    model = studio.pane.controller.mesh.model
    assert (len(model.animations), before[1] in [clip.name for clip in model.animations]) == (29, False)
    assert (names(grid), grid.view.tiles[1].tick.isChecked()) == (before, False)
    assert grid.count.text().startswith("29 kept")

    studio.press(grid.view, Key.Key_Right)
    QTest.keyClick(studio.window.windowHandle(), Key.Key_Space)
    studio.settle()
    assert [tile.tick.isChecked() for tile in grid.view.tiles[:4]] == [True, False, False, True]
    QTest.keyClick(studio.window.windowHandle(), Key.Key_Return)
    assert (studio.playback.clip.name, grid.isVisible()) == (before[2], False)


@pytest.mark.parametrize(
    ("clips", "most", "size", "wanted"),
    [
        (3, 20, (900, 400), (3, 1)),
        (76, 20, (660, 300), (4, 2)),
        (76, 4, (800, 800), (2, 2)),
        (9, 20, (50, 50), (1, 1)),
    ],
)
def test_tiling(clips, most, size, wanted):
    assert tiling(clips, most, size) == wanted


def test_sides_fill_rows_from_the_top_left():
    scene = RenderScene((Side(),) * 6, rows=2)
    assert scene.cell(4, (300, 100)) == (100, 50, 100, 50)
    points = [(0, 0), (299, 49), (150, 50), (-5, 500)]
    assert [scene.side_at(point, (300, 100)) for point in points] == [0, 2, 4, 3]
