from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QRect, QSize

from asset_studio.ui.layouts.arrangement import Arrangement, share_out
from asset_studio.ui.layouts.table import LAYOUTS, STUDIO, Panel

MINIMUMS = dict.fromkeys(Panel, QSize(300, 200))


def test_the_stretchy_give_and_take_first_and_none_goes_below_its_minimum():
    assert share_out(1000, [200, 500, 100], [0, 1, 0], [50, 50, 50]) == [200, 700, 100]
    assert share_out(900, [200, 200, 200], [0, 2, 1], [50, 50, 50]) == [200, 400, 300]
    assert share_out(550, [200, 500, 100], [0, 1, 0], [50, 400, 50]) == [100, 400, 50]


def test_a_dragged_seam_pushes_a_neighbour_that_is_at_its_minimum():
    sizes = {"assets": 300, "preview": 500, "inspector": 400}
    wanted = [Panel.ASSETS, Panel.PREVIEW, Panel.INSPECTOR]
    first, second = Arrangement(STUDIO.root, wanted, sizes, MINIMUMS, QSize(1206, 600)).seams
    assert first.dragged(250) == {"assets": 550, "preview": 300, "inspector": 350}
    assert first.dragged(5000) == {"assets": 600, "preview": 300, "inspector": 300}
    assert second.dragged(-5000) == {"assets": 300, "preview": 300, "inspector": 600}


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.data(), st.sampled_from(list(LAYOUTS.values())), st.integers(300, 3000), st.integers(200, 2000))
def test_panels_and_seams_tile_any_window(data, layout, width, height):
    wanted = data.draw(st.lists(st.sampled_from(layout.root.panels), min_size=1, unique=True))
    sizes = data.draw(st.dictionaries(st.sampled_from([*Panel, "top", "bottom"]), st.integers(1, 5000)))
    made = Arrangement(layout.root, wanted, sizes, MINIMUMS, QSize(width, height))
    pieces = [*made.places.values(), *(seam.place for seam in made.seams)]
    assert wanted[0] in made.places
    assert all(each.width() >= 300 and each.height() >= 200 for each in made.places.values())
    assert all(QRect(0, 0, width, height).contains(each) for each in pieces)
    assert not any(one.intersects(other) for one, other in combinations(pieces, 2))
    assert sum(each.width() * each.height() for each in pieces) == width * height
