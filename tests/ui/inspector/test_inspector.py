import sys

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QWidget

from asset_studio.render.scene import Overlay, Shading
from tests.support.games import walker
from tests.support.gltf import Gltf, png, textured_tri
from tests.support.pictures import add_layers
from tests.support.previews import (
    LEFT_TILE,
    RIGHT_TILE,
    Button,
    Key,
    changed,
    colour_name,
    pixels_of,
    two_tiles,
)

PACKS = '[packs.cave]\nassets = ["crate", "walker", "flat"]\n[packs.yard]\nassets = ["walker"]\n'


def texts(listing):
    return [
        tuple(row.text(column) for column in range(listing.columnCount()))
        for row in listing.rows()
        if not row.isHidden()
    ]


def test_the_verdict_and_ids_are_live(open_studio):
    studio = open_studio("walker", packs=PACKS)
    inspector, rehearsal = studio.inspector, studio.project.rehearsal
    assert (inspector.header.title.text(), inspector.header.verdict.text()) == ("walker", "fine")
    assert inspector.header.summary.text() == "1 triangle · 1 joint · 2 clips"
    assert texts(inspector.clips.list) == [
        ("Bind pose", "", "", ""),
        ("Slide", "1.00 s", "", "→ 1.0 m/s"),
        ("Rise", "2.00 s", "", ""),
    ]
    rehearsal.set_loaded(["cave"], True)
    assert inspector.header.verdict.text() == "fine · id 5"
    assert [row[2] for row in texts(inspector.clips.list)] == ["id 0", "id 1", "id 2"]
    rehearsal.set_loaded(["cave"], False)
    rehearsal.set_loaded(["yard"], True)
    assert inspector.header.verdict.text() == "fine · id 65541"
    assert [row[2] for row in texts(inspector.clips.list)] == ["id 0", "id 3", "id 4"]

    studio.press(inspector.clips.list, Key.Key_Down)
    assert studio.playback.clip.name == "Rise"
    inspector.clips.search.setText("SLI")
    assert [row[0] for row in texts(inspector.clips.list)] == ["Slide"]

    inspector.tabs.setCurrentWidget(inspector.used_by)
    assert texts(inspector.used_by.list) == [("cave", "not loaded"), ("yard", "loaded")]
    asked = []
    studio.workspace.pack_row_requested.connect(lambda *place: asked.append(place))
    inspector.used_by.list.setCurrentItem(inspector.used_by.list.rows()[0])
    studio.press(inspector.used_by.list, Key.Key_Return)
    assert asked == [("cave", 1)]
    studio.select("tree")
    assert inspector.used_by.hint.isVisible()


def test_the_node_tree_and_the_viewport_select_each_other(open_studio):
    studio = open_studio("meshes/tiles.glb", {"meshes/tiles.glb": two_tiles().glb()}, target="web")
    tree, plain = studio.inspector.nodes.tree, studio.picture()
    assert tree.nodes.index(0, 0).data() == "Arm.L  →  ArmL"

    def lit(point):
        spot = studio.spot(point)
        area = np.s_[spot.y() - 2 : spot.y() + 2, spot.x() - 2 : spot.x() + 2]
        return changed(plain[area], studio.picture()[area]) > 0

    QTest.mouseClick(studio.viewport, Button.LeftButton, pos=studio.spot(RIGHT_TILE))
    assert studio.inspector.tabs.currentWidget() is studio.inspector.nodes
    assert [index.data() for index in tree.selectionModel().selectedRows()] == ["right"]
    assert (lit(LEFT_TILE), lit(RIGHT_TILE)) == (False, True)
    studio.press(tree, Key.Key_Up)
    assert (lit(LEFT_TILE), lit(RIGHT_TILE)) == (True, False)
    QTest.mouseClick(studio.viewport, Button.LeftButton, pos=studio.spot((1.5, 0.9, 0)))
    assert not tree.selectionModel().hasSelection()
    assert changed(plain, studio.picture()) == 0

    studio.select("meshes/walker.glb")
    studio.display.overlays[Overlay.SKELETON].trigger()
    studio.display.shadings[Shading.WEIGHTS].trigger()
    assert "select a joint" in studio.page.footnote.text()
    QTest.mouseClick(studio.viewport, Button.LeftButton, pos=studio.spot((0, 0, 0)))
    assert tree.currentIndex().data() == "joint0"
    studio.settle()
    assert studio.colour_at(LEFT_TILE) == "red"


def test_the_node_model_is_sound_for_a_tree_and_a_long_chain(open_studio, qtmodeltester):
    gltf = Gltf()
    for parent in (None, 0, 0, 1, None):
        gltf.node(parent)
    studio = open_studio("empties", {"meshes/empties.glb": gltf.glb()})
    nodes = studio.inspector.nodes.tree.nodes
    qtmodeltester.check(nodes)
    assert [nodes.rowCount(nodes.index_of(node)) for node in (None, 0, 1, 2)] == [2, 2, 1, 0]
    for parent in range(4, 5004):
        gltf.node(parent)
    nodes = open_studio("chain", {"meshes/chain.glb": gltf.glb()}).inspector.nodes.tree.nodes
    assert nodes.index_of(5004).parent().data() == "Node 5003"


def test_details_materials_and_side_files_and_names_stay_text(open_studio, qtbot):
    gltf = textured_tri(uri="skin.png")
    gltf.json["asset"] |= {"copyright": "<b>Ada</b>", "extras": {"author": "Ada", "license": "CC-BY-4.0"}}
    gltf.json["materials"][0] |= {"name": "<i>paint</i>", "normalTexture": {"index": gltf.texture(b"junk")}}
    name = "meshes/<b>x & y.glb" if sys.platform != "win32" else "meshes/x & y.glb"
    studio = open_studio(name, {name: gltf.glb(), "meshes/skin.png": png((0, 220, 0), (8, 4))}, target="web")
    inspector = studio.inspector
    facts = dict(inspector.details.facts)
    assert (facts["Author"], facts["Licence"], facts["Size"]) == ("Ada", "CC-BY-4.0", "1 × 1 × 0 m")
    assert facts["Geometry"] == "1 triangle, 3 vertices"
    assert facts["GPU memory"] == f"{3 * (12 + 12 + 8 + 4) + 8 * 4 * 4 * 4 // 3} B"
    assert "<b>Ada</b>" in inspector.details.toPlainText()
    assert inspector.header.title.accessibleName() == name
    assert all(
        each.textFormat() == Qt.TextFormat.PlainText for each in inspector.findChildren(QLabel) if each.text()
    )

    assert inspector.header.findings.cards[-1].message.text().startswith("In this preview: The texture")
    (material,) = inspector.materials.rows()
    base, normal = material.child(0), material.child(1)
    assert material.text(0) == "<i>paint</i>"
    assert (base.text(1), normal.text(1)) == ("8 × 4\nPNG", "unset")
    assert colour_name(pixels_of(base.icon(0).pixmap(40).toImage())[5, 5]) == "green"

    studio.select("meshes/skin.png")
    inspector.tabs.setCurrentWidget(inspector.used_by)
    qtbot.waitUntil(lambda: texts(inspector.used_by.list) == [(name, "reads this file")])


def test_a_material_lists_the_layers_that_it_has(open_studio):
    gltf = add_layers(
        textured_tri(),
        ior={"ior": 1.33},
        transmission={"transmissionFactor": 0.9},
        volume={"thicknessFactor": 0.02, "attenuationColor": [1, 0, 0], "attenuationDistance": 0.5},
        clearcoat={"clearcoatFactor": 1, "clearcoatNormalTexture": {"index": 0}},
    )
    studio = open_studio(files={"meshes/glass.glb": gltf.glb()})
    studio.select("glass")
    (material,) = studio.inspector.materials.rows()
    rows = {material.child(at).text(0): material.child(at).text(1) for at in range(material.childCount())}
    assert (rows["IOR"], rows["Transmission"], rows["Thickness"]) == ("1.33", "0.90", "0.02")
    assert (rows["Attenuation colour"], rows["Attenuation distance"]) == ("#ff0000", "0.5 m")
    assert rows["Clear coat"] == "1.00"
    assert "Coat normal\nimage 0" in rows
    assert not any(name.startswith(("Sheen", "Specular")) for name in rows)


def test_every_control_has_a_name_and_is_reached_by_tab(open_studio):
    studio = open_studio(files={"images/dot.png": png()})
    for name in ("walker", "flat", "sky/day", "sound/hit", "images/dot.png"):
        studio.select(name)
        reached = set()
        while (focused := studio.window.focusWidget()) not in reached:
            reached.add(focused)
            QTest.keyClick(focused, Key.Key_Tab)
            if focused is studio.window.focusWidget() is studio.inspector.details:  # it went to its link
                QTest.keyClick(focused, Key.Key_Tab)
        controls = [
            each
            for panel in (studio.pane, studio.inspector)
            for each in panel.findChildren(QWidget)
            if each.isVisible() and each.isEnabled() and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        assert len(controls) >= 5
        for each in controls:
            assert each.accessibleName() or (isinstance(each, QAbstractButton) and each.text()), (name, each)
            assert each in reached or each.focusProxy() in reached, (name, each.accessibleName())


def test_a_half_written_file_is_offered_no_repair(open_studio):
    studio = open_studio("walker")
    inspector = studio.window.view.inspector
    studio.write("meshes/walker.glb", walker().glb()[:200])
    assert inspector.header.verdict.text() == "gets id 0"
    assert {card.content.goal for card in inspector.header.findings.cards} == {None}
    assert inspector.header.repair_button.isHidden()
