import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from asset_studio.core.assets import Assets
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.images import encode_png
from asset_studio.jobs.importing import trials
from asset_studio.project.catalogue import Status
from asset_studio.render.scene import Overlay
from asset_studio.ui.importing.actions import ImportActions
from asset_studio.ui.importing.grid import tick_rect
from tests.support import skies
from tests.support.downloads import download_files, zip_of
from tests.support.folders import read_tree
from tests.support.games import make_game, tone, walker, write_files
from tests.support.gltf import box, tri
from tests.support.waiting import lay_out


@pytest.fixture
def game(tmp_path):
    return make_game(tmp_path, '[packs.forest]\nassets = ["tree"]\n')


@pytest.fixture
def start(qtbot, tmp_path, game, open_workspace):
    host = QWidget()
    qtbot.addWidget(host)

    def start_import(files, target=None):
        workspace = open_workspace(game, target)
        actions = ImportActions(workspace, host)
        workspace.import_requested.emit([str(zip_of(tmp_path / "kit.zip", files))])
        idle(qtbot, actions.dialog)
        return workspace, actions.dialog

    return start_import


def idle(qtbot, dialog):
    for _ in range(3):
        lay_out()
        qtbot.waitUntil(
            lambda: not (dialog.busy or dialog.trial_queue.busy or dialog.workspace.busy), timeout=120_000
        )


def choose(combo, text):
    combo.setCurrentText(text)
    combo.activated.emit(combo.currentIndex())


def select(qtbot, dialog, stem):
    row = [tile.stem for tile in dialog.tiles.tiles].index(stem)
    dialog.grid.setCurrentIndex(dialog.tiles.index(row))
    idle(qtbot, dialog)
    return dialog.tiles.tiles[row]


def press_import(qtbot, dialog):
    with qtbot.waitSignal(dialog.accepted, timeout=120_000):
        qtbot.mouseClick(dialog.go_button, Qt.MouseButton.LeftButton)


def test_a_kit_is_seen_ticked_settled_packed_and_undone_as_one(qtbot, qtmodeltester, game, start, settle):
    before = read_tree(game)
    workspace, dialog = start(download_files())
    tiles = dialog.tiles
    qtmodeltester.check(tiles)
    assert [(tiles.title(tile), tiles.hint(tile)) for tile in tiles.tiles] == [
        ("barrel", "Mesh · OBJ"),
        ("crate-2", "Taken: renamed"),
        ("sign", "Mesh · GLB, FBX, OBJ"),
        ("beach", "Sky · HDR"),
        ("clouds", "Sky · PNG"),
        ("dusk", "Sky · PNG"),
        ("step", "Sound · FLAC"),
        ("logo", "Left out"),
    ]
    assert [tiles.status(tile) for tile in tiles.tiles] == [Status.FINE] * 7 + [Status.FAILS]
    assert all(tile.pixmap for tile in tiles.tiles)
    dialog.search.setText("taken")
    assert [tile.stem for tile in dialog.grid.shown] == ["crate"]
    dialog.search.clear()

    crate = select(qtbot, dialog, "crate")
    for picture in (crate.pixmap.toImage(), dialog.details.comparison.viewport.picture()):
        middle = picture.pixelColor(picture.rect().center())
        assert middle.red() > middle.green() > middle.blue() + 20
    choose(dialog.details.clash, "Replace")
    box_of_dusk = tick_rect(dialog.grid.visualRect(tiles.index(5))).center()
    qtbot.mouseClick(dialog.grid.viewport(), Qt.MouseButton.LeftButton, pos=box_of_dusk)
    select(qtbot, dialog, "step")
    qtbot.keyClick(dialog.grid, Qt.Key.Key_Space)
    select(qtbot, dialog, "logo")
    assert "rocco-next" in dialog.details.report.text
    select(qtbot, dialog, "sign")
    dialog.details.name.setFocus()
    qtbot.keyClicks(dialog.details.name, "post")
    qtbot.keyClick(dialog.details.name, Qt.Key.Key_Return)
    assert not dialog.busy
    dialog.pack.setCurrentText("forest")
    assert (dialog.go_button.text(), read_tree(game)) == ("Import 5 Assets", before)

    press_import(qtbot, dialog)
    settle(workspace)
    project, names = workspace.project, ("barrel", "crate", "signpost", "sky/beach", "sky/clouds")
    assert [project.catalogue.status(name) for name in names] == [Status.FINE] * 5
    assert (project.catalogue.get("sky/dusk"), project.catalogue.get("sound/step")) == (None, None)
    assert read_tree(game)["assets/meshes/crate.glb"] != before["assets/meshes/crate.glb"]
    assert (project.packs.saved.pack("forest").assets, workspace.selection.names) == (
        ("tree", *names),
        names,
    )

    after = read_tree(game)
    assert project.history.undo_label == "Import 5 assets"
    project.history.undo()
    assert read_tree(game) == before
    project.history.redo()
    assert read_tree(game) == after


def test_a_sky_takes_its_options_and_a_picture_can_be_overruled(qtbot, game, start):
    picture = encode_png(skies.panorama())
    _, dialog = start({"banner.png": picture, "noon.png": picture}, "rocco-next")
    details = dialog.details
    choose(details.kind, "Image")
    select(qtbot, dialog, "noon")
    details.sky.heading.setValue(90)
    details.sky.exposure.setValue(-1)
    choose(details.sky.face_size, "256 px")
    idle(qtbot, dialog)
    seen = details.comparison.sky_viewport.picture()
    ahead = seen.pixelColor(seen.rect().center())
    assert ahead.red() > ahead.blue() + 50
    press_import(qtbot, dialog)
    assert (game / "assets/images/banner.png").read_bytes() == picture
    face = Assets(game / "assets").load_image("sky/noon/nz.png")
    assert (face.width, *face.pixels[128, 128, :3]) == pytest.approx((256, 187, 92, 92), abs=2)


def test_the_choices_for_all_tiles(qtbot, game, start):
    dots = tri()
    dots.json["meshes"][0]["primitives"].append(dots.primitive(mode=0))
    write_files(game, {"packs.toml": "[capacity]\nmeshes = 5\n"})
    _, dialog = start({"dots.glb": dots.glb(), "tree.glb": box().glb(), "wall.glb": box().glb()})

    def chosen():
        idle(qtbot, dialog)
        return [tile.placement.name for tile in dialog.tiles.chosen()]

    assert chosen() == ["tree-2", "wall"]
    assert "Drop lines and points" in dialog.details.report.text
    said = f"{dialog.details.report.text} {dialog.status.text()}"
    assert "Needs a lossy repair" in said
    assert "1 file needs lossy repairs" in said
    assert "annot be imported" not in said
    assert dialog.tiles.hint(dialog.grid.current) == "Needs lossy"
    dialog.details.lossy.click()
    assert chosen() == ["dots", "tree-2", "wall"]
    dialog.details.lossy.click()
    dialog.lossy.click()
    choose(dialog.clash, "Skip")
    assert chosen() == ["dots", "wall"]
    dialog.pack.setCurrentText("new")
    assert "capacity.meshes" in dialog.status.text()
    dialog.tick_none.click()
    assert (chosen(), dialog.go_button.isEnabled()) == ([], False)
    qtbot.keyClicks(dialog.search, "WA mesh")
    dialog.tick_all.click()
    assert chosen() == ["wall"]


def test_cancel_in_mid_import_leaves_nothing(qtbot, game, start, settle, monkeypatch):
    before = read_tree(game)
    workspace, dialog = start({f"{name}.glb": box().glb() for name in "abc"})
    scratch = dialog.tiles.tiles[0].trial.root
    release, convert = threading.Event(), trials.Trials.convert

    def held_at_the_second(self, conversion, target, run):
        assert conversion.candidate.stem == "a" or release.wait(60)
        return convert(self, conversion, target, run)

    monkeypatch.setattr(trials.Trials, "convert", held_at_the_second)
    dialog.go_button.click()
    qtbot.waitUntil(lambda: (dialog.bar.value(), dialog.bar.maximum()) == (1, 3), timeout=60_000)
    dialog.cancel_button.click()
    release.set()
    settle(workspace)
    assert (read_tree(game), workspace.project.history.undo_label) == (before, None)
    assert not list((game / ".asset-studio/steps").iterdir())
    assert not (game / scratch).exists()


def test_the_import_action_asks_for_files(qtbot, tmp_path, game, open_window):
    write_files(tmp_path, {"bush.glb": box().glb()})
    window = open_window(game)
    window.view.importing.import_action.trigger()
    chooser = window.findChild(QFileDialog)
    chooser.selectFile(str(tmp_path / "bush.glb"))
    chooser.accept()
    idle(qtbot, window.view.importing.dialog)
    assert [tile.stem for tile in window.view.importing.dialog.tiles.tiles] == ["bush"]


def test_a_read_only_game_says_so(tmp_path, open_window):
    window = open_window(zip_of(tmp_path / "game.zip", {"meshes/a.glb": box().glb()}), select="a")
    for action in (
        window.view.importing.import_action,
        window.view.repairs.repair_action,
        *window.view.files.keyed[:2],
    ):
        action.trigger()
        (message,) = (each for each in window.findChildren(QMessageBox) if each.isVisible())
        assert "read-only" in message.text()
        message.close()


def test_a_kit_is_sized_by_one_of_its_models_and_each_tile_says_its_look(qtbot, game, start):
    files = {"man.glb": box(size=3).glb(), "hut.glb": box(size=10).glb(), "bang.wav": tone()}
    workspace, dialog = start(files)
    man, details = select(qtbot, dialog, "man"), dialog.details
    assert dialog.tiles.hint(man) == "Mesh · GLB"
    details.tabs.setCurrentIndex(1)
    details.steps.panel.menu.steps["kit"].trigger()
    qtbot.waitUntil(lambda: bool(man.steps), timeout=120_000)
    idle(qtbot, dialog)
    scene = details.comparison.viewport.scene
    (item,) = scene.sides[0].items
    assert Overlay.FIGURE in scene.overlays
    assert (item.prepared.bounds[1][1] - item.prepared.bounds[0][1], item.scale) == pytest.approx((1.8, 1))

    details.steps.to_all.setChecked(False)
    details.steps.panel.add("ground")
    press_import(qtbot, dialog)  # with no pause for the preview
    book = workspace.project.recipes.state.entries
    steps = {name: [str(step) for step in recipe.steps] for name, recipe in book.items()}
    assert steps == {"man": ["scale=0.6", "ground"], "hut": ["scale=0.6"], "sound/bang": []}
    low, high = pose_at(Assets(game / "assets").load_model("meshes/hut.glb")).bounds()
    assert high[1] - low[1] == pytest.approx(6)


def test_tiles_that_the_filter_hides_are_not_painted(qtbot, start):
    _, dialog = start(download_files())
    dialog.search.setText("dusk")
    lay_out()
    alone = dialog.grid.grab().toImage()
    dialog.tiles.repaint()  # as each thumbnail that arrives does
    painted = []
    dialog.grid.itemDelegate()._on_painted = lambda tile: painted.append(tile.stem)
    assert (dialog.grid.grab().toImage(), set(painted)) == (alone, {"dusk"})


def test_the_scrubber_has_room(qtbot, start):
    _, dialog = start({"walker.glb": walker().glb()})
    timeline = dialog.details.comparison._transport.timeline
    assert timeline.isVisible()
    assert timeline.width() > 300


def test_a_gltf_that_needs_a_lossy_repair_is_shown_with_its_side_files_and_names_the_part(start):
    gltf = tri()
    gltf.node(name="Guide", mesh=gltf.mesh(gltf.primitive(mode=0), name="Guide"))
    _, dialog = start({"prop.gltf": gltf.gltf("prop.bin"), "prop.bin": bytes(gltf.binary)})
    (tile,) = dialog.tiles.tiles
    assert dialog.tiles.needs_lossy(tile) and "Guide" in dialog.details.report.text
    assert Assets(tile.trial.root).load_model(tile.trial.asset.path).triangles == 1
