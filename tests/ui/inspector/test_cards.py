from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QLabel

from asset_studio.project.catalogue import Status
from asset_studio.ui.inspector.curing import UNDO
from asset_studio.ui.preview.display import ViewMode
from tests.support.games import walker
from tests.support.gltf import Gltf, png, textured_tri
from tests.support.previews import drag, two_tiles
from tests.support.waiting import lay_out


def sheets(*colors, both_sides=False):
    """Equal triangles side by side, each in a material of its own."""
    gltf = Gltf()
    for place, color in enumerate(colors):
        surface = {"baseColorFactor": [*color, 1], "roughnessFactor": 1 / (place + 1)}
        material = gltf.add("materials", name=f"paint {place}", pbrMetallicRoughness=surface)
        gltf.json["materials"][material]["doubleSided"] = both_sides
        gltf.node(mesh=gltf.mesh(gltf.primitive(material=material)), translation=[2 * place, 0, 0])
    return gltf.glb()


RED, BLUE = (1, 0, 0), (0, 0, 1)
FILES = {
    "meshes/tiles.glb": two_tiles().glb(),
    "meshes/flags.glb": sheets(RED, BLUE, both_sides=True),
    "meshes/twins.glb": sheets(RED, RED),
}


def tried(studio, qtbot):
    """The findings, once every repair on show has had its trial."""
    findings = studio.inspector.header.findings
    qtbot.waitUntil(lambda: all("Trying" not in card.trial.text() for card in findings.cards), timeout=60_000)
    studio.settle()
    return findings


def test_a_cause_is_one_card_whose_button_repairs_at_once_and_can_be_undone(open_studio, qtbot):
    studio = open_studio("tiles", FILES)
    file, verdict = studio.assets / "meshes/tiles.glb", studio.inspector.header.verdict
    (card,) = tried(studio, qtbot).cards
    # One of two equal triangles has the other's colour.
    assert (verdict.text(), card.share.text()) == ("looks wrong · 50%", "50%")
    assert studio.project.catalogue.verdict("tiles").notes[0] in card.engine_line.text()
    assert card.trial.text() == "From 50% different to 0%."
    assert file.read_bytes() == FILES["meshes/tiles.glb"]

    card.button.click()
    studio.settle()
    assert verdict.text() == "fine" and studio.display.mode is ViewMode.SPLIT
    banner = studio.window.view.banners.shown[UNDO]
    assert (
        "0% looks different in the engine; before, 50% did. No vertex moves"
        in banner.findChild(QLabel).text()
    )
    banner.findChild(type(card.button)).click()
    studio.settle()
    assert file.read_bytes() == FILES["meshes/tiles.glb"] and verdict.text() == "looks wrong · 50%"


def test_several_causes_go_worst_first_and_share_one_button(open_studio, qtbot):
    studio = open_studio("flags", FILES)
    findings = tried(studio, qtbot)
    # Every back is lost, and one of the two fronts has the wrong colour.
    assert [card.content.concern.code for card in findings.cards] == ["look:back-faces", "look:one-material"]
    assert findings.cards[0].loss.text().startswith("Lossy") and findings.cards[1].loss.isHidden()
    for unfolded in (False, True):
        findings.more.setChecked(unfolded)
        lay_out()
        assert findings.cards[0].visibleRegion().boundingRect() == findings.cards[0].rect()
        for button in (findings.more, findings.make_right, findings.cards[0].button):
            assert button.visibleRegion().boundingRect().width() >= button.sizeHint().width()
        footer = QRect(findings.more.mapToGlobal(QPoint()), findings.more.size())
        for card in findings.cards:
            assert not card.visibleRegion().translated(card.mapToGlobal(QPoint())).intersects(footer)
    findings.make_right.click()
    studio.settle()
    assert studio.project.catalogue.status("flags") is Status.FINE
    assert not findings.make_right.isVisible()


def test_a_button_is_offered_only_where_the_repair_works(open_studio, qtbot):
    lost = textured_tri(png((255, 0, 0)))
    lost.json["images"][0] = {"uri": "gone.png"}
    studio = open_studio("lost", {"meshes/lost.glb": lost.glb(), "meshes/Loud.GLB": walker().glb()})
    studio.inspector.header.findings.more.setChecked(True)
    card = tried(studio, qtbot).cards[-1]
    assert card.button.isHidden() and "gone.png" in card.trial.text()

    studio.select("trea")
    (card,) = tried(studio, qtbot).cards
    assert 'Did you mean "tree"?' in card.remedy.text() and card.remedy.isVisible()
    studio.select("broken")
    card = tried(studio, qtbot).cards[0]
    assert card.message.text() == "the file is not a .glb" and card.button.isHidden()

    for name, after in (("flat", "flat"), ("meshes/Loud.GLB", "Loud")):
        studio.select(name)
        tried(studio, qtbot).cards[0].button.click()
        studio.settle()
        assert studio.workspace.selection.current == after
        assert studio.project.catalogue.status(after) is Status.FINE


def test_a_file_that_changed_since_the_trial_is_tried_again(open_studio, qtbot):
    studio = open_studio("tiles", FILES)
    tried(studio, qtbot)
    studio.write("meshes/tiles.glb", sheets(RED, BLUE, BLUE, BLUE))
    (card,) = tried(studio, qtbot).cards
    assert card.trial.text() == "From 75% different to 0%."


def test_a_harmless_finding_is_folded_away_and_can_be_dismissed(open_studio, open_window):
    studio = open_studio("twins", {"meshes/twins.glb": FILES["meshes/twins.glb"]})
    findings = studio.inspector.header.findings
    (card,) = findings.cards
    assert studio.inspector.header.verdict.text() == "fine"
    assert not card.isVisible() and findings.more.text() == "Show 1 harmless finding"
    assert all(group.severity == "fails" for group in studio.window.view.rehearsal.problems.model.groups)
    findings.more.click()
    card.dismiss.click()
    assert findings.isHidden()

    studio.window.close_now()
    findings = open_window(studio.assets.parent, select="twins").view.inspector.header.findings
    assert findings.cards == []
    findings.dismissed.restore_action.trigger()
    assert len(findings.cards) == 1


def test_only_a_mesh_that_looks_wrong_opens_in_split(open_studio):
    studio = open_studio("tiles", FILES)

    def mode_of(name):
        studio.select(name)
        return studio.display.mode

    assert studio.display.mode is ViewMode.SPLIT and len(studio.viewport.scene.sides) == 2
    assert (mode_of("crate"), mode_of("tiles")) == (ViewMode.AUTHORED, ViewMode.SPLIT)
    studio.display.modes[ViewMode.ENGINE].trigger()
    assert [mode_of(name) for name in ("crate", "flags", "tiles")] == [
        ViewMode.AUTHORED,
        ViewMode.SPLIT,
        ViewMode.ENGINE,
    ]


def test_a_look_that_comes_late_does_not_split_a_view_that_the_user_has_moved(open_studio):
    studio = open_studio("tiles", FILES)
    catalogue = studio.project.catalogue
    verdict, look = catalogue.verdict("tiles"), catalogue.look("tiles")
    for moved, mode in ((False, ViewMode.SPLIT), (True, ViewMode.AUTHORED)):
        studio.select("crate")
        catalogue.follow_disk(catalogue.scan, ["tiles"])
        catalogue.record({"tiles": verdict})
        studio.select("tiles")
        assert studio.inspector.header.verdict.text() == "loads · measuring…"
        if moved:
            drag(studio.viewport, (40, 0))
        catalogue.record({}, looks={"tiles": look})
        assert studio.display.mode is mode


def test_the_cards_end_at_a_whole_card_and_their_buttons_fit(open_studio, qtbot):
    studio = open_studio("flags", FILES)
    findings = tried(studio, qtbot)
    findings.more.setChecked(True)
    tried(studio, qtbot)
    cut_short = 0
    for width, height in ((300, 330), (300, 370), (340, 300), (400, 280), (400, 320)):
        studio.inspector.setFixedSize(width, height)
        studio.settle()
        heights = [(card.visibleRegion().boundingRect().height(), card.height()) for card in findings.cards]
        assert heights[0][0]
        assert all(seen in (0, whole) for seen, whole in heights), (width, height)
        cut_short += not heights[-1][0]
        assert all(card.button.width() >= card.button.sizeHint().width() for card in findings.cards)
    assert cut_short


def test_the_first_card_that_the_window_shows_is_whole(open_studio):
    studio = open_studio(None, FILES)
    studio.select("Flags")
    (card,) = studio.inspector.header.findings.cards
    assert card.visibleRegion().boundingRect().height() == card.height()


def test_the_next_asset_shows_its_cards_though_the_recipe_tab_is_still_up(open_studio):
    studio = open_studio("tiles", FILES)
    findings, recipe = studio.inspector.header.findings, studio.window.view.recipe
    recipe.show_action.trigger()
    studio.settle()
    assert not any(card.isVisible() for card in findings.cards)
    studio.select("flags")
    assert recipe.isVisible() and findings.cards[0].isVisible()


def test_a_refusal_names_the_part_at_fault_beside_the_button_that_mends_it(open_studio, qtbot):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(gltf.primitive()))
    gltf.node(mesh=gltf.mesh(gltf.primitive(mode=3)), name="Antenna")
    studio = open_studio("radio", {"meshes/radio.glb": gltf.glb()})
    card = tried(studio, qtbot).cards[0]
    assert card.button.isVisible() and card.where.isVisible()
    assert 'A part of "Antenna" is' in card.where.text() and "Antenna" not in card.remedy.text()


def test_a_large_texture_gets_a_card_that_leads_to_the_cap(open_studio):
    sizes = {"usual": (2048, 4), "large": (4096, 64)}
    studio = open_studio(
        "usual", {f"meshes/{name}.glb": textured_tri(png(size=size)).glb() for name, size in sizes.items()}
    )
    findings, page = studio.inspector.header.findings, studio.window.view.recipe.page
    assert not findings.cards
    studio.select("large")
    (card,) = findings.cards
    assert card.message.text() == "A texture is 4096 × 64, which takes 1.0 MB of memory."
    assert card.button.isVisible() and card.dismiss.isVisible()
    card.button.click()
    studio.settle()
    page.apply_button.click()
    studio.settle()
    (picture,) = studio.project.assets.load_model("meshes/large.glb").pictures
    assert (picture.image.width, picture.image.height, findings.cards) == (1024, 16, [])
