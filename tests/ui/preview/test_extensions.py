"""Variants, GPU instances and hidden nodes in the real window."""

from PySide6.QtCore import Qt

from asset_studio.ui.preview.display import ViewMode
from tests.support.extensions import THEIR_CORNERS, sofa, three_copies, with_collider
from tests.support.previews import LEFT_TILE, RIGHT_TILE, Key


def tiles(studio, side=0):
    return [studio.colour_at(each, side) for each in (LEFT_TILE, RIGHT_TILE)]


def test_a_variant_is_chosen_for_one_mesh_and_outlives_an_export(open_studio):
    studio = open_studio("sofa", {"meshes/sofa.glb": sofa().glb(), "meshes/tree.glb": three_copies().glb()})
    chooser, camera = studio.page.variants, studio.viewport.camera
    assert [chooser.itemText(at) for at in range(chooser.count())] == ["Default", "Navy", "Lime"]
    assert (chooser.isVisible(), tiles(studio)) == (True, ["red", "red"])
    assert dict(studio.inspector.details.facts)["Variants"] == "Navy, Lime"

    studio.press(chooser, Key.Key_Down)
    studio.settle()
    assert (tiles(studio), studio.viewport.camera) == (["blue", "blue"], camera)
    assert studio.inspector.materials.topLevelItem(0).text(0) == "blue"
    assert studio.viewport.fitted
    studio.press(chooser, Key.Key_Down)
    studio.write("meshes/sofa.glb", sofa(required=True).glb())
    assert (chooser.currentText(), tiles(studio)) == ("Lime", ["green", "red"])

    studio.display.modes[ViewMode.SPLIT].trigger()
    studio.viewport.frame()
    studio.settle()
    assert (tiles(studio, 0), tiles(studio, 1), chooser.isEnabled()) == (
        ["green", "red"],
        ["red", "red"],
        True,
    )
    studio.display.modes[ViewMode.ENGINE].trigger()
    assert not chooser.isEnabled()

    studio.select("tree")
    assert not chooser.isVisible()
    studio.select("sofa")
    assert chooser.currentText() == "Default"


def test_the_two_sides_differ_by_the_instances_and_the_hidden_mesh(open_studio):
    gltf = with_collider(gltf=three_copies(gltf=sofa()), material=0, TEXCOORD_0=[[0, 0]] * 3)
    studio = open_studio("tree", {"meshes/tree.glb": gltf.glb()})
    studio.display.modes[ViewMode.SPLIT].trigger()
    studio.viewport.frame()
    studio.settle()
    points = [*THEIR_CORNERS.mean(axis=1), (10.3, -2.7, 0)]
    seen = [[studio.colour_at(point, side) for point in points] for side in (0, 1)]
    assert seen == [["red", "red", "red", "grey"], ["grey", "grey", "grey", "red"]]

    facts, nodes = dict(studio.inspector.details.facts), studio.inspector.nodes.tree.nodes
    assert (facts["Geometry"], facts["Instances"], facts["Hidden"]) == (
        "4 triangles, 12 vertices",
        "3 on the GPU",
        "1 mesh",
    )
    assert nodes.index_of(0).data() == "tree  × 3"
    assert "The file hides it" in nodes.index_of(3).data(Qt.ItemDataRole.AccessibleDescriptionRole)
