"""Clips from other files, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from asset_studio.core.assets import Assets
from asset_studio.repair.request import RecipeStep
from asset_studio.ui.mime import names_to_mime
from asset_studio.ui.recipes import applying
from tests.support.clip_files import bare_hero, clip_file
from tests.support.downloads import zip_of
from tests.support.folders import read_tree
from tests.support.games import write_files
from tests.support.gltf import box, rig
from tests.support.questions import question
from tests.support.recipes import recipes, studio
from tests.support.striders import strider


class User:
    """Drops files on the hero, and reads the panel."""

    def __init__(self, window, settle):
        self.window, self.view, self._settle = window, window.view, settle
        self.playback = self.view.preview.playback

    @property
    def panel(self):
        return self.view.add_clips.panel

    @property
    def rows(self):
        return {row.text(0): row for row in self.panel.clips.rows.values()}

    @property
    def ticked(self):
        return [name for name, row in self.rows.items() if row.checkState(0) is Qt.CheckState.Checked]

    def idle(self):
        self._settle(self.window)

    def select(self, name):
        self.window.workspace.selection.select([name])
        self.idle()

    def drop(self, *paths, tiles=()):
        mime = names_to_mime(tiles) if tiles else QMimeData()
        mime.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        rest = Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        viewport = self.view.preview.mesh_page.viewport
        QApplication.sendEvent(viewport, QDragEnterEvent(QPointF(5, 60), *rest))
        QApplication.sendEvent(viewport, QDropEvent(QPointF(5, 60), *rest))
        self.idle()

    def press(self, *buttons):
        for button in buttons:
            assert button.isVisible()
            assert button.isEnabled()
            button.click()
            self.idle()

    def add_and_apply(self):
        self.press(self.panel.add_button)
        self.press(self.view.recipe.page.apply_button)

    def lift(self, joint):
        """How far the drawn hero's joint rises through the clip that plays."""
        heights = []
        self.playback.pause()
        for seconds in (0, self.playback.duration):
            self.playback.seek(seconds)
            item = self.view.preview.mesh_page.viewport.scene.sides[0].items[0]
            node = next(each.index for each in item.prepared.model.all_nodes if each.name == joint)
            heights.append(item.pose.world[node][1, 3])
        return round(float(np.diff(heights)[0]), 3)


@pytest.fixture
def game(tmp_path):
    meshes = {"hero.glb": bare_hero(), "stub.glb": rig().glb(), "bows.glb": clip_file("Bow").glb()}
    write_files(tmp_path / "game/assets/meshes", meshes)
    return tmp_path / "game"


@pytest.fixture
def moves(tmp_path):
    clips = clip_file("Rig|Hop", "Rig|Idle", "Rig|Hop_Far")
    return write_files(tmp_path / "downloads", {"moves.glb": clips.glb()}) / "moves.glb"


@pytest.fixture
def user(game, open_window, settle):
    return User(open_window(game, "hero"), settle)


def clips(game):
    return [clip.name for clip in Assets(game / "assets").load_model("meshes/hero.glb").animations]


def test_dropped_clips_play_first_are_ticked_and_corrected_and_stay_in_the_recipe(game, moves, user):
    before, arrivals = read_tree(game), []
    user.playback.clips_changed.connect(
        lambda: arrivals.append((len(user.playback.clips), user.playback.clip))
    )
    user.drop(moves)
    assert [(count, clip.name) for count, clip in arrivals] == [(1, "Idle"), (3, "Idle")]
    assert (user.playback.playing, user.lift("Left"), user.lift("Right")) == (True, 1, 0)

    choice = user.panel.clips
    choice.tick_none.click()
    choice.filter.setText("hop")
    choice.tick_all.click()
    user.rows["Hop_Far"].setCheckState(0, Qt.CheckState.Unchecked)
    choice.list.setCurrentItem(user.rows["Hop"])
    assert (user.playback.clip.name, user.panel.add_button.text()) == ("Hop", "Add 1 Clip")

    joints = user.panel.joints
    joints.offer(joints.list.findItems("Left", Qt.MatchFlag.MatchExactly)[0])
    joints.picker.hidePopup()
    joints.picker.setCurrentText("Right")
    joints.picker.activated.emit(joints.picker.currentIndex())
    user.idle()
    assert [(pair.hero, pair.source) for pair in joints.pairs if pair.corrected] == [("Left", "Right")]
    assert read_tree(game) == before

    user.press(user.panel.cancel_button)
    assert (user.playback.clips, user.view.inspector.isVisible()) == ((), True)


def test_the_step_is_applied_reopened_and_undone(game, moves, user):
    before = read_tree(game / "assets")
    user.drop(moves)
    user.rows["Idle"].setCheckState(0, Qt.CheckState.Unchecked)
    user.view.add_clips.trial.correct(user.view.add_clips.trial.files[0], (("Spine", ""),))
    user.idle()
    user.add_and_apply()
    (step,) = recipes(game)["hero"]["steps"]
    assert (step.partition("/moves.glb")[2], clips(game)) == (
        "|clips=Hop,Hop_Far|joints=Spine=",
        ["Hop", "Hop_Far"],
    )

    user.drop(moves)  # the same file again is the same step
    assert (user.ticked, user.panel.joints.reset.isEnabled()) == (["Hop", "Hop_Far"], True)
    user.press(user.panel.cancel_button)

    moves.unlink()
    user.view.recipe.show_action.trigger()
    user.idle()
    user.view.recipe.page.steps.open(0)
    user.idle()
    user.press(user.view.recipe.page.steps.editor.reopen)
    user.press(user.panel.clips.tick_all)
    user.add_and_apply()
    assert recipes(game)["hero"]["steps"] == [step.replace("|clips=Hop,Hop_Far", "")]
    assert clips(game) == ["Hop", "Idle", "Hop_Far"]
    for _ in range(2):
        user.view.undo.undo.trigger()
    assert read_tree(game / "assets") == before


def test_several_files_are_chosen_at_once_and_a_bad_one_is_named(game, moves, user):
    files = {
        "Walking.glb": clip_file("mixamo.com").glb(),
        "Run.glb": clip_file("mixamo.com").glb(),
        "bad.glb": "?",
    }
    write_files(moves.parent, files)
    user.press(user.view.add_clips.hint_button)
    chooser = user.window.findChild(QFileDialog)
    chooser.filesSelected.emit([str(moves.with_name(name)) for name in files])
    chooser.close()
    user.idle()
    assert (user.ticked, user.panel.trouble.text()[:8]) == (["Walking", "Run"], "bad.glb:")
    user.add_and_apply()
    assert clips(game) == ["Walking", "Run"]


def test_a_tile_is_followed_and_asked_about_before_it_is_deleted(qtbot, game, user):
    user.drop(tiles=["bows"])
    user.add_and_apply()
    assert recipes(game)["hero"]["steps"] == ["add-clips=assets/meshes/bows.glb"]
    qtbot.waitUntil(lambda: "hero" in user.window.workspace.project.recipes.statuses, timeout=60_000)
    write_files(game, {"assets/meshes/bows.glb": clip_file("Nod").glb()})
    qtbot.waitUntil(lambda: [clip.name for clip in user.playback.clips] == ["Nod"], timeout=120_000)
    user.select("bows")
    user.view.files.delete_action.trigger()
    user.idle()
    assert "Used by:\nhero" in question(user.window).text()


def test_a_file_of_clips_waits_for_a_character_that_matches(game, user):
    user.select("bows")
    user.press(user.view.add_clips.hint_button)
    assert ("Select the character" in user.panel.message.text(), user.panel.add_button.isEnabled()) == (
        True,
        False,
    )
    user.select("stub")
    assert ("do not match" in user.panel.message.text(), user.panel.add_button.isEnabled()) == (True, False)
    assert not user.playback.guests
    user.select("hero")
    assert (user.playback.clip.name, user.playback.playing, user.ticked) == ("Bow", True, ["Bow"])


def test_import_hands_the_clips_in_a_zip_to_the_character_that_it_imports(qtbot, game, user, tmp_path):
    kit = zip_of(
        tmp_path / "kit.zip", {"a-knight.glb": bare_hero(), "Walking.glb": clip_file("mixamo.com").glb()}
    )
    user.window.workspace.import_requested.emit([str(kit)])
    dialog = user.view.importing.dialog
    qtbot.waitUntil(lambda: sum(bool(tile.trial) for tile in dialog.tiles.tiles) == 2, timeout=120_000)
    row = [tile.holds_only_clips for tile in dialog.tiles.tiles].index(True)
    dialog.grid.setCurrentIndex(dialog.tiles.index(row))
    user.press(dialog.details.add_clips)
    qtbot.waitUntil(lambda: bool(user.playback.guests), timeout=120_000)
    user.idle()
    user.add_and_apply()
    assert recipes(game)["a-knight"]["steps"][0].endswith("/Walking.glb")


def test_a_prop_is_handed_on(moves, user):
    props = []
    user.window.workspace.prop_offered.connect(props.append)
    user.view.add_clips.open(
        [str(write_files(moves.parent, {"box.glb": box().glb()}) / "box.glb")], dropped=True
    )
    user.idle()
    assert (props, user.view.inspector.isVisible()) == ([str(moves.with_name("box.glb"))], True)
    QApplication.activeModalWidget().reject()  # it asks for the joint


def test_added_clips_are_not_lost_to_a_pattern_that_drops_clips(game, moves, open_window, settle):
    studio("fix", game, "hero", "--with", "add-clips=assets/meshes/bows.glb", "--with", "drop-clips=*o*")
    user = User(open_window(game, "hero"), settle)
    user.drop(moves)
    user.add_and_apply()
    assert clips(game) == ["Hop", "Idle", "Hop_Far"]


def test_any_panel_changes_the_draft_and_sees_the_model_before_a_step(game, moves, open_window, settle):
    studio("fix", game, "hero", "--with", f"add-clips={moves}", "--with", "height=2")
    user, seen = User(open_window(game, "hero"), settle), []
    steps, tab = user.window.workspace.steps, user.view.inspector.tabs.currentWidget()
    steps.add(RecipeStep("drop-clips", "Idle"))
    steps.replace(steps.last("drop-clips"), RecipeStep("drop-clips", "Hop*"))
    steps.read_before(steps.last("drop-clips"), seen.append, key=1)
    user.idle()
    assert [step.code for step in steps.open] == ["add-clips", "drop-clips", "height"]
    assert [clip.name for clip in seen[0].model.animations] == ["Hop", "Idle", "Hop_Far"]
    assert user.view.inspector.tabs.currentWidget() is tab
    assert [clip.name for clip in user.view.preview.controller.mesh.model.animations] == ["Idle"]
    user.press(user.view.recipe.page.revert_button)
    assert steps.last("drop-clips") is None


def test_the_joint_map_is_of_the_hero_as_the_step_gets_it(game, moves, open_window, settle):
    gltf = strider()
    skin, spine = gltf.json["skins"][0], [each.get("name") for each in gltf.json["nodes"]].index("Spine")
    del skin["inverseBindMatrices"]
    skin["joints"] += [gltf.node(spine, name=f"Spare{at}") for at in range(70)]
    write_files(game, {"assets/meshes/many.glb": gltf.glb()})
    assert studio("fix", game, "many")[0] == 0
    assert len(Assets(game / "assets").load_model("meshes/many.glb").joints) <= 64
    user = User(open_window(game, "many"), settle)
    user.drop(moves)
    assert sum(bool(pair.hero) for pair in user.panel.joints.pairs) == len(skin["joints"])


def test_a_step_whose_file_was_deleted_can_be_removed(game, open_window, settle):
    write_files(game, {"a.glb": clip_file("Hop").glb(), "b.glb": clip_file("Skip").glb()})
    studio("fix", game, "hero", "--with", f"add-clips={game}/a.glb", "--with", f"add-clips={game}/b.glb")
    (game / "a.glb").unlink()
    user = User(open_window(game, "hero"), settle)
    user.view.recipe.show_action.trigger()
    user.idle()
    page, steps = user.view.recipe.page, user.window.workspace.steps
    assert len(steps.locked) == 2
    user.press(page.source.remove_button)
    assert (steps.locked, [clip.name for clip in user.playback.clips]) == ((), ["Skip"])
    user.press(page.apply_button)
    assert (recipes(game)["hero"]["steps"], clips(game)) == (["add-clips=b.glb"], ["Skip"])


def test_a_preview_is_measured_only_for_the_report_and_before_it_is_written(game, moves, user, monkeypatch):
    user.drop(moves)
    user.press(user.panel.add_button)
    page, tabs = user.view.recipe.page, user.view.inspector.tabs
    user.view.recipe.show_action.trigger()
    user.idle()
    assert page.live.outcome.movement is not None
    tabs.setCurrentWidget(user.view.inspector.clips)
    user.window.workspace.steps.add(RecipeStep("drop-clips", "Idle"))
    user.idle()
    assert page.live.outcome.movement is None
    staged, stage = [], applying.stage
    monkeypatch.setattr(applying, "stage", lambda *given: staged.append(given[1]) or stage(*given))
    user.press(page.apply_button)
    assert (staged[0].outcomes[0].movement is not None, clips(game)) == (True, ["Hop", "Hop_Far"])


def test_a_clip_that_is_no_longer_added_takes_its_edits_along(game, moves, user):
    user.drop(moves)
    user.press(user.panel.add_button)
    steps = user.window.workspace.steps
    edits = "trim-clip=Hop:0-0.5:Half", "in-place=Hop", "rename-clips=Hop:Leap,Idle:Rest", "drop-clips=Leap"
    steps.set((*steps.open, *map(RecipeStep.parse, edits)))
    user.idle()
    user.drop(moves)
    user.rows["Hop"].setCheckState(0, Qt.CheckState.Unchecked)
    user.add_and_apply()
    assert (recipes(game)["hero"]["steps"][1:], clips(game)) == (
        ["rename-clips=Idle:Rest"],
        ["Rest", "Hop_Far"],
    )


def test_added_clips_are_listed_once_while_their_preview_is_being_made(moves, user):
    user.drop(moves)
    editing, listed = user.view.inspector.clips.editing, set()
    editing.changed.connect(lambda: listed.add(tuple(each.name for each in editing.listed)))
    user.press(user.panel.add_button)
    assert {tuple(sorted(names)) for names in listed} == {("Hop", "Hop_Far", "Idle")}
