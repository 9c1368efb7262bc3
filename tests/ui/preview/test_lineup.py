import numpy as np
import pytest
from PySide6.QtTest import QTest

from asset_studio.project import labels
from asset_studio.repair.request import RecipeStep
from tests.support.gltf import Gltf
from tests.support.previews import Button, drawn


def post(height):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(gltf.primitive()), scale=[0.5, height, 1], translation=[7, 3, 0])
    return gltf.glb()


POSTS = {"meshes/tall.glb": post(2), "meshes/low.glb": post(0.5), "meshes/bad.glb": b"glTF"}


def heights_drawn(studio):
    """In pixels, of each shape from left to right, with the row on which it stands."""
    shown = drawn(studio.picture())
    edges = np.flatnonzero(np.diff(shown.any(axis=0), prepend=False, append=False)).reshape(-1, 2)
    rows = [np.flatnonzero(shown[:, start:end].any(axis=1)) for start, end in edges]
    return [(len(each), each[-1]) for each in rows]


def test_selected_meshes_stand_at_true_size_and_the_current_one_stays_live(open_studio):
    studio = open_studio(files=POSTS)
    selection, page = studio.workspace.selection, studio.page
    selection.select(["tall", "sound/hit", "low", "bad"])
    studio.settle()
    (low, floor), (tall, same_floor) = heights_drawn(studio)
    assert tall / low == pytest.approx(4, rel=0.06) and abs(floor - same_floor) <= 1
    assert page.tags.shown == ["tall\n2 m", "low\n50 cm"]
    assert studio.pane.controller.asset.name == "tall"

    beside = page.builder.meshes[1]
    QTest.mouseClick(
        studio.viewport.canvas, Button.LeftButton, pos=studio.spot(np.add(beside.offset, (7.1, 3.1, 0)))
    )
    studio.settle()
    assert (selection.current, len(selection.names)) == ("low", 4)
    assert page.tags.shown == ["low\n50 cm", "tall\n2 m"]

    studio.write("meshes/tall.glb", post(3))
    assert page.tags.shown == ["low\n50 cm", "tall\n3 m"]
    page.lineup.action.trigger()
    studio.settle()
    assert len(heights_drawn(studio)) == 1 and not page.tags.shown


def test_a_huge_selection_is_cut_short_and_says_so(open_studio):
    names = [f"post{at:02}" for at in range(30)]
    studio = open_studio(files={f"meshes/{name}.glb": post(1) for name in names})
    studio.workspace.selection.select(names, current="post29")
    studio.settle()
    assert [each.name for each in studio.page.builder.meshes] == ["post29", *names[:23]]
    assert any("24 of the 30 selected" in each for each in studio.viewport._caption_texts)
    studio.select("post01")
    assert len(studio.page.builder.meshes) == 1


def test_a_draft_shows_beside_the_others_and_outlasts_a_tag(open_studio):
    studio = open_studio(files=POSTS)
    studio.workspace.selection.select(["tall", "low"])
    studio.settle()
    studio.workspace.steps.add(RecipeStep.parse("height=1"))
    studio.settle()
    labels.change_tags(studio.project, [studio.project.catalogue.get("tall")], add=["post"])
    studio.settle()
    assert studio.pane.controller.is_draft and studio.page.tags.shown == ["tall\n1 m", "low\n50 cm"]


def test_a_kit_shows_all_its_new_sizes_before_they_are_applied(open_studio):
    studio = open_studio(files=POSTS)
    studio.workspace.selection.select(["low", "tall"])
    studio.settle()
    recipe = studio.window.view.recipe
    recipe.add_step("kit")
    studio.settle()
    recipe.page.steps.open(None)
    studio.settle()
    assert studio.page.tags.shown == ["low\n1.8 m", "tall\n7.2 m"]
    studio.viewport.frame()
    (low, floor), (tall, same_floor) = heights_drawn(studio)
    assert tall / low == pytest.approx(4, rel=0.06) and abs(floor - same_floor) <= 1
    recipe.page.revert()
    studio.settle()
    assert studio.page.tags.shown == ["low\n50 cm", "tall\n2 m"]


def test_a_turn_shows_on_every_selected_mesh_before_it_is_applied(open_studio):
    studio = open_studio(files={"meshes/tall.glb": post(2), "meshes/low.glb": post(1)})
    studio.workspace.selection.select(["low", "tall"])
    studio.settle()
    recipe = studio.window.view.recipe
    recipe.add_step("turn")
    studio.settle()
    recipe.page.steps.editor.buttons["z", 90].click()
    studio.settle()
    assert studio.page.tags.shown == ["low\n50 cm", "tall\n50 cm"]  # each lies on its side
    recipe.page.revert()
    studio.settle()
    assert studio.page.tags.shown == ["low\n1 m", "tall\n2 m"]
