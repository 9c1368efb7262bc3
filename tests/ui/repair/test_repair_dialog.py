import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from asset_studio.project.catalogue import Status
from asset_studio.ui.repair.actions import RepairActions
from asset_studio.ui.widgets.viewers.sky_cross import SkyCross
from asset_studio.ui.widgets.viewers.sound_page import SoundPage
from tests.support.cards import card, material
from tests.support.folders import read_tree
from tests.support.games import make_game, tone, write_files
from tests.support.gltf import Gltf, box, png, tri


@pytest.fixture
def game(tmp_path):
    bare, dots = box((0.05, 0.8, 0.05, 1)), tri()
    del bare.first_primitive["attributes"]["NORMAL"]
    dots.json["meshes"][0]["primitives"].append(dots.primitive(mode=0))
    return write_files(
        make_game(tmp_path), {"assets/meshes/bare.glb": bare.glb(), "assets/meshes/dots.glb": dots.glb()}
    )


@pytest.fixture
def idle(settle):
    def wait(dialog):
        settle(dialog)
        settle(dialog.workspace)
        return dialog

    return wait


@pytest.fixture
def start(qtbot, game, open_workspace, idle):
    host = QWidget()
    qtbot.addWidget(host)

    def start_repair(names):
        workspace = open_workspace(game)
        actions = RepairActions(workspace, host)
        workspace.selection.select(names)
        workspace.repair_requested.emit(names)
        return workspace, idle(actions.dialog)

    return start_repair


def repair(qtbot, dialog):
    with qtbot.waitSignal(dialog.accepted, timeout=120_000):
        qtbot.mouseClick(dialog.go_button, Qt.MouseButton.LeftButton)


def middles(dialog):
    """The strongest channel in the middle of each side."""
    picture = dialog.comparison.viewport.picture()
    colors = (picture.pixelColor(picture.width() * at // 4, picture.height() // 2) for at in (1, 3))
    return [
        "green"
        if each.green() > max(each.red(), each.blue())
        else "magenta"
        if each.green() + 40 < each.red()
        else "?"
        for each in colors
    ]


def test_one_file_is_shown_before_and_after_and_written_only_when_asked(
    qtbot, game, open_window, idle, settle
):
    before = read_tree(game)
    window = open_window(game, select="bare")
    window.view.repairs.repair_action.trigger()
    dialog = idle(window.view.repairs.dialog)
    for words in ("Before: gets id 0", "no NORMAL", "After: fine", "flat normals", "No vertex moves"):
        assert words in dialog.report.text
    assert middles(dialog) == ["green", "green"]
    dialog.views.setCurrentText("Both as engine")
    assert middles(dialog) == ["magenta", "green"]
    assert read_tree(game) == before

    repair(qtbot, dialog)
    settle(window)
    assert window.workspace.project.catalogue.status("bare") is Status.FINE
    window.view.undo.undo.trigger()
    settle(window)
    assert (read_tree(game), window.workspace.project.catalogue.status("bare")) == (before, Status.FAILS)


def test_all_that_fail_with_a_lossy_repair_and_a_file_unticked_is_one_undo(qtbot, game, open_window, idle):
    before = read_tree(game)
    window = open_window(game)
    window.view.repairs.repair_failing_action.trigger()
    dialog = idle(window.view.repairs.dialog)
    files, rows = dialog.files, dialog.options.rows
    assert [each.original.name for each in files.outcomes] == ["bare", "flat", "broken", "dots"]
    assert (rows["drop-lines"].hint.text(), rows["simplify"].isHidden()) == ("helps 1 file", True)
    files.setCurrentRow(2)
    assert "What to do" in dialog.report.text
    files.setCurrentRow(3)
    assert "Drop lines and points" in dialog.report.text

    files.item(1).setCheckState(Qt.CheckState.Unchecked)
    rows["drop-lines"].tick.click()
    assert not dialog.go_button.isEnabled()
    idle(dialog)
    assert files.current.original.name == "dots"
    assert "Loses" in dialog.report.text
    assert (dialog.go_button.text(), dialog.status.text()[:23]) == (
        "Repair 2 Files",
        "2 files will still fail",
    )
    repair(qtbot, dialog)
    changed = [path for path, data in read_tree(game).items() if data != before.get(path)]
    assert sorted(changed) == ["assets.toml", "assets/meshes/bare.glb", "assets/meshes/dots.glb"]
    window.view.undo.undo.trigger()
    assert read_tree(game) == before


def test_it_holds_repairs_only_and_says_the_look_before_and_after(qtbot, game, start, idle):
    pair = Gltf()
    for at, color in enumerate([(1, 0, 0, 1), (0, 0, 1, 1)]):
        card(pair, material(pair, color=color), z=at)
    write_files(game, {"assets/meshes/pair.glb": pair.glb()})
    _, dialog = start(["pair"])
    assert "bake-materials" in dialog.options.rows
    assert not {"height", "scale", "keep-clips"} & dialog.options.rows.keys()
    outcome = dialog.files.current
    assert outcome.look_after < 0.03 < outcome.look_before
    assert outcome.describe_look() in dialog.report.text


def test_skies_and_ignored_sounds_are_compared_too(qtbot, game, start, idle, settle):
    write_files(
        game, {"assets/sky/day/px.png": png(size=(8, 4)), "assets/sound/step.flac": tone(format="FLAC")}
    )
    workspace, dialog = start(["sky/day", "sound/step.flac"])
    assert len(dialog.findChildren(SoundPage)) == 2
    dialog.options.rows["square-faces"].tick.click()
    idle(dialog).files.setCurrentRow(0)
    assert len(idle(dialog).findChildren(SkyCross)) == 2
    repair(qtbot, dialog)
    settle(workspace)
    catalogue = workspace.project.catalogue
    assert [catalogue.verdict(name).loads for name in ("sky/day", "sound/step")] == [True, True]
    assert workspace.selection.names == ("sky/day", "sound/step")


def test_a_file_exported_again_while_the_dialog_is_open_is_not_overwritten(game, start, idle):
    _, dialog = start(["bare"])
    write_files(game, {"assets/meshes/bare.glb": box().glb()})
    dialog.go_button.click()
    assert "changed meanwhile" in idle(dialog).findChild(QMessageBox).text()
    assert (game / "assets/meshes/bare.glb").read_bytes() == box().glb()
    assert dialog.status.text() == "Nothing to change."


def test_a_hint_counts_the_files_that_the_one_tick_helps(game, start, idle):
    """The second file has points and too many vertices, so it needs two lossy repairs."""
    crowded = Gltf()
    corners = np.random.default_rng(1).random((66_000, 3))
    grid = crowded.primitive(corners, indices=np.arange(66_000))
    crowded.node(mesh=crowded.mesh(grid, crowded.primitive(mode=0)))
    write_files(game, {"assets/meshes/crowded.glb": crowded.glb()})
    _, dialog = start(["dots", "crowded"])
    rows = dialog.options.rows
    assert all("drop-lines" in each.skipped for each in dialog.files.outcomes)
    assert (rows["drop-lines"].hint.text(), rows["simplify"].hint.text()) == ("helps 1 file", "not alone")
    rows["drop-lines"].tick.click()
    idle(dialog)
    assert [each.after.loads for each in dialog.files.outcomes].count(True) == 1
    assert (rows["drop-lines"].hint.text(), rows["simplify"].hint.text()) == ("", "helps 1 file")
