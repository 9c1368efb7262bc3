import gzip
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRectF, Qt
from PySide6.QtTest import QTest

from asset_studio.core.text import format_bytes
from asset_studio.ui.packs.budget import BUDGET
from asset_studio.ui.widgets.squarify import squarify
from tests.support.games import write_files


def area(rect):
    return rect.width() * rect.height()


@given(st.lists(st.integers(1, 10**9), max_size=12), st.integers(1, 900), st.integers(1, 900))
def test_tiles_have_their_share_of_the_room_and_do_not_overlap(weights, width, height):
    weights, room = sorted(weights, reverse=True), QRectF(3, 5, width, height)
    rects = squarify(weights, room)
    for weight, rect in zip(weights, rects, strict=True):
        assert area(rect & room) == pytest.approx(area(room) * weight / sum(weights), abs=0.01)
    assert all(area(one & other) < 0.01 for one, other in itertools.combinations(rects, 2))


def test_the_treemap_selects_and_a_budget_is_set_and_undone(open_studio):
    studio = open_studio()
    page, selection = studio.show(studio.editor.download), studio.workspace.selection
    assets = studio.file.parent / "assets"

    def tile(label):
        return next(each for each in page.treemap.tiles if each.label == label)

    def click(label, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.mouseClick(
            page.treemap, Qt.MouseButton.LeftButton, modifier, tile(label).rect.center().toPoint()
        )

    click("walker")
    click("day", Qt.KeyboardModifier.ControlModifier)
    assert selection.names == ("walker", "sky/day")
    largest, second = (each.assets[0].name for each in page.treemap.tiles[:2])
    selection.select([largest])
    page.treemap.setFocus()
    studio.press("Right")
    assert selection.names == (second,)

    page.measure.setCurrentText("Gzipped")
    walker = (assets / "meshes/walker.glb").read_bytes()
    for data in (walker, walker + bytes(range(200))):
        write_files(assets, {"meshes/walker.glb": data})
        studio.workspace.background.refresh()
        studio.settle()
        assert tile("walker").size == len(gzip.compress(data, 6))
    inspector = studio.window.view.inspector
    selection.select(["walker"])
    studio.settle()
    inspector.tabs.setCurrentWidget(inspector.details)
    studio.settle()
    sizes = f"{format_bytes(len(data))}, {format_bytes(tile('walker').size)} gzipped"
    assert dict(inspector.details.facts)["Download"] == sizes

    for typed, kept in (("5", "5 MB"), ("lots", "5 MB"), ("1 kB", "1 kB")):
        page.budget.lineEdit().selectAll()
        studio.type(typed, page.budget.lineEdit())
        assert studio.project.packs.state.pack("forest").budget.text == page.budget.currentText() == kept
    assert "over budget" in page.summary.text()
    studio.project.history.undo()
    assert page.budget.currentText() == "5 MB"

    page.measure.setCurrentText("Raw")
    page.scope.setCurrentText("Whole game")
    assert tile("hit").group.title == "In no pack"
    assert sum(each.size for each in page.treemap.tiles if not each.is_heading) == sum(
        file.stat().st_size for file in assets.rglob("*.*")
    )
    click("cave")
    assert selection.pack == "cave"

    table = studio.show(studio.editor.budget).table
    studio.settle()
    assert all(text.endswith("B") for text in studio.column(table, BUDGET - 1))
    table.model().setData(table.model().index(0, BUDGET), "")
    assert studio.column(table, BUDGET) == ["–", "–"]
