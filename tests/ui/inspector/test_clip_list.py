import tomllib

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtTest import QTest

from asset_studio.core.assets import Assets
from asset_studio.repair.request import RecipeStep
from asset_studio.ui.inspector.clip_rows import ID, MARKS
from asset_studio.ui.widgets.viewers.playback import FadeChoices
from tests.support.gltf import Gltf
from tests.support.previews import Button, Key, Modifier
from tests.support.repairs import chain, skin_part, swing
from tests.support.striders import strider

PACKS = 'format = 1\n[packs.cast]\nassets = ["hero"]\n'


def hero():
    gltf = strider("Root")
    for name, seconds in (("Bow", 1), ("Bow", 3), ("", 4)):
        gltf.clip(name, swing(3, "x", 40, seconds))
    return gltf.glb()


class User:
    def __init__(self, studio):
        self.studio, self.playback, self.clips = studio, studio.playback, studio.inspector.clips
        self.list, self.trim, self.timeline = (
            self.clips.list,
            studio.page.strip.trim,
            studio.transport.timeline,
        )

    def column(self, column=0):
        return [row.text(column) for row in self.list.rows()[1:]]

    def ticks(self):
        return [row.checkState(0) is Qt.CheckState.Checked for row in self.list.rows()[1:]]

    def pick(self, at):
        self.list.setCurrentItem(self.list.rows()[at + 1])
        self.studio.settle()

    def press(self, key, modifier=Modifier.NoModifier):
        self.studio.press(self.list, key, modifier)
        self.studio.settle()

    def rename(self, name):
        self.studio.press(self.list, Key.Key_F2)
        QTest.keyClicks(self.list.focusWidget(), name)
        QTest.keyClick(self.list.focusWidget(), Key.Key_Return)
        self.studio.settle()

    def drag_handle(self, start, end):
        first, last = (QPoint(round(self.timeline.x_of(each)), 12) for each in (start, end))
        QTest.mousePress(self.timeline, Button.LeftButton, pos=first)
        QTest.mouseMove(self.timeline, last)
        QTest.mouseRelease(self.timeline, Button.LeftButton, pos=last)

    def click(self, button):
        button.click()
        self.studio.settle()

    def apply(self):
        self.click(self.studio.window.view.recipe.page.apply_button)
        return tomllib.loads((self.studio.assets.parent / "assets.toml").read_text())["assets"]["hero"][
            "steps"
        ]

    def on_disk(self):
        clips = Assets(self.studio.assets).load_model("meshes/hero.glb").animations
        return [(clip.name, round(clip.duration, 2)) for clip in clips]


@pytest.fixture
def user(open_studio):
    return User(open_studio("hero", {"meshes/hero.glb": hero(), "meshes/more.glb": hero()}, PACKS))


def test_an_unticked_twin_is_renamed_trimmed_and_comes_back_after_apply(user):
    assert user.column() == ["Walk", "Bow", "Bow", "3"]
    user.pick(2)
    user.press(Key.Key_Space)
    assert (user.ticks(), user.playback.duration) == ([True, True, False, True], 3)
    user.rename("Nod, *deep* [2]")
    user.trim.action.trigger()
    user.trim.end.setValue(1.5)
    user.click(user.trim.trim_button)
    assert (user.playback.clip.name, user.playback.duration) == ("Nod, *deep* [2]", 1.5)
    user.apply()
    assert user.on_disk() == [("Walk", 2), ("Bow", 1), ("3", 4)]

    user.studio.select("more")
    user.studio.select("hero")
    assert (user.column()[2], user.ticks()[2], len(user.playback.clips)) == ("Nod, *deep* [2]", False, 3)
    user.pick(2)
    assert user.playback.duration == 1.5
    user.press(Key.Key_Space)
    user.apply()
    assert user.on_disk() == [("Walk", 2), ("Bow", 1), ("Nod, *deep* [2]", 1.5), ("animation_3", 4)]
    user.studio.project.history.undo()
    user.studio.settle()
    assert user.ticks() == [True, True, False, True]


def test_clips_move_by_keys_and_by_drag_and_their_ids_follow(user):
    user.studio.project.rehearsal.set_loaded(["cast"], True)
    user.pick(3)
    user.press(Key.Key_Up, Modifier.AltModifier)
    assert (user.column(), user.playback.duration) == (["Walk", "Bow", "3", "Bow"], 4)
    top = QPointF(user.list.visualItemRect(user.list.rows()[1]).topLeft() + QPoint(40, 1))
    mime = QMimeData()
    user.list.dropEvent(
        QDropEvent(top, Qt.DropAction.MoveAction, mime, Button.LeftButton, Modifier.NoModifier)
    )
    user.studio.settle()
    user.pick(1)
    user.press(Key.Key_Delete)
    assert user.column(ID) == ["id 1", "", "id 2", "id 3"]
    assert user.apply() == ["order-clips=3", "drop-clips=Walk"]
    engine = user.studio.project.rehearsal.entry("hero").clips
    listed = [pair for pair in zip(user.column(), user.column(ID), strict=True) if pair[1]]
    assert listed == [(clip.name, f"id {clip.id}") for clip in engine]


def test_a_stretch_is_dragged_out_as_a_clip_and_a_trim_is_taken_back(user):
    user.trim.action.trigger()
    user.studio.settle()
    user.drag_handle(0, 0.5)
    user.drag_handle(2, 1.5)
    assert (user.timeline.span, user.playback.time) == ((0.5, 1.5), 1.5)
    user.playback.play()
    user.playback.seek(1.9)
    assert user.playback.time == 0.5
    user.playback.pause()
    user.click(user.trim.cut_button)
    assert (user.playback.clip.name, user.playback.duration) == ("Walk_2", 1)
    user.rename("Step")
    assert user.apply() == ["trim-clip=Walk:0.5-1.5:Step"]
    user.click(user.trim.restore_button)
    assert user.playback.duration == 2
    user.press(Key.Key_Delete)
    assert (user.column(), user.studio.workspace.steps.open) == (["Walk", "Bow", "Bow", "3"], ())


def test_the_path_and_the_speed_show_and_the_speed_outlasts_in_place(user):
    facts = user.clips.facts
    user.studio.page.strip.root_path.action.trigger()

    def strokes():
        return user.studio.viewport.scene.sides[0].strokes

    assert (facts.speed.text(), facts.gap.text()) == ("Travels at 1.50 m/s", "")
    assert strokes()[0].ends[-1] == pytest.approx(np.array([0, 0, 3]), abs=1e-4)
    user.click(facts.in_place_button)
    user.studio.workspace.steps.add(RecipeStep("scale", "2"))
    user.studio.settle()
    assert user.apply() == ["in-place=Walk", "scale=2"]
    assert (facts.speed.text(), len(strokes())) == ("In place, for 3.00 m/s", 0)
    facts.copy_button.click()
    assert QGuiApplication.clipboard().text() == "3.000"
    user.pick(1)
    assert facts.gap.text() == "Its ends are 40° and 0.00 m apart"
    assert [row.icon(MARKS).isNull() for row in user.list.rows()[1:]] == [True, False, False, False]


def test_all_are_unticked_and_one_comes_back_and_a_taken_name_is_refused(user):
    user.rename("Bow")
    assert (user.column()[0], user.studio.workspace.steps.open) == ("Walk", ())
    user.click(user.clips.tick_all)
    assert (user.ticks(), user.clips.isVisible()) == ([False] * 4, True)
    user.pick(1)
    user.press(Key.Key_Space)
    user.apply()
    assert user.on_disk() == [("Bow", 1)]


def test_added_clips_are_edited_as_the_models_own(user):
    steps = user.studio.workspace.steps
    steps.set([RecipeStep("keep-clips", "3"), RecipeStep("add-clips", "assets/meshes/more.glb")])
    user.studio.settle()
    shown = [clip.name for clip in user.playback.clips]
    assert [name for name, kept in zip(user.column(), user.ticks(), strict=True) if kept] == shown
    user.pick(5)
    user.rename("Greet")
    user.apply()
    assert [name for name, _ in user.on_disk()] == [*shown[:2], "Greet", *shown[3:]]


def test_the_recipe_tab_edits_the_same_steps(user):
    tab = user.studio.window.view.recipe

    def add(code):
        tab.menu.steps[code].trigger()
        user.studio.settle()
        return tab.page.steps.editor

    add("in-place").rows["3"].setCheckState(0, Qt.CheckState.Unchecked)
    editor = add("trim-clip")
    editor.chooser.setCurrentIndex(2)
    editor.chooser.activated.emit(2)
    editor.start.setValue(1)
    editor = add("order-clips")
    editor.list.setCurrentRow(1)
    user.click(editor.up)
    assert user.apply() == ["in-place=Walk,Bow#1,Bow#2", "trim-clip=Bow#2:1-", "order-clips=Bow#1"]
    assert user.on_disk() == [("Bow", 1), ("Walk", 2), ("Bow", 2), ("3", 4)]


def test_an_unticked_clip_moves_the_same_joint_after_a_part_before_it_is_dropped(open_studio):
    gltf = Gltf()
    gltf.node(name="Hat", mesh=gltf.mesh())
    joints = chain(gltf, 3, name="bone")
    skin_part(gltf, joints, [0, 1, 2])
    gltf.clip("Idle", swing(joints[2]))
    gltf.clip("Bow", swing(joints[0]))
    user = User(open_studio("hero", {"meshes/hero.glb": gltf.glb()}, PACKS))
    user.pick(1)
    user.press(Key.Key_Space)
    user.studio.window.workspace.steps.add(RecipeStep("drop-parts", "Hat"))
    user.studio.settle()
    nodes, clip = user.studio.pane.controller.mesh.model.all_nodes, user.playback.clip
    assert "Hat" not in [node.name for node in nodes]
    assert (clip.name, [nodes[each.node].name for each in clip.channels]) == ("Bow", ["bone0"])


def test_a_fade_keeps_its_second_clip_through_a_new_name_and_an_untick(open_studio):
    user = User(open_studio("hero", {"meshes/hero.glb": hero()}))
    user.studio.inspector.tabs.setCurrentWidget(user.clips)
    user.playback.set_fading(FadeChoices(user.playback.clips[0]))
    user.pick(0)
    user.rename("Stroll")
    assert user.playback.fading.clip.name == "Stroll"
    user.press(Key.Key_Space)
    assert (user.ticks()[0], user.playback.fading.clip.name) == (False, "Stroll")


def test_a_fade_to_an_unticked_clip_outlasts_apply(open_studio):
    user = User(open_studio("hero", {"meshes/hero.glb": hero()}))
    user.studio.inspector.tabs.setCurrentWidget(user.clips)
    user.pick(0)
    user.press(Key.Key_Space)
    user.pick(1)
    dropped = user.clips.editing.listed[0].clip
    user.playback.set_fading(FadeChoices(dropped))
    user.apply()
    assert (user.ticks()[0], user.playback.fading.clip.name) == (False, dropped.name)
