import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from asset_studio.core.gltf.build import decode_model
from asset_studio.render.camera import View
from asset_studio.ui.preview.display import ViewMode
from asset_studio.ui.widgets.viewers.playback import Playback
from tests.support.games import walker
from tests.support.gltf import tri
from tests.support.previews import Button, Key, Modifier, changed, drawn, wheel


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clocked(qapp):
    gltf = walker()
    gltf.clip("Hop", (1, "translation", [0, 0.1, 0.7, 1], np.eye(4, 3)))
    clock = Clock()
    playback = Playback(clock=clock)
    playback.set_clips(decode_model(gltf.glb()).animations)
    yield playback, clock
    playback.pause()


@pytest.mark.parametrize("frames", [1, 7, 300])
def test_time_follows_the_clock_at_any_frame_rate(clocked, frames):
    playback, clock = clocked
    playback.set_speed(2.0)
    playback.choose_second(playback.clips[1])
    playback.play()
    for _ in range(frames):
        clock.now += 0.7 / frames
        playback.tick()
    assert (playback.time, playback.second_time) == pytest.approx((0.4, 1.4))


def test_without_loop_it_holds_the_end_and_play_starts_again(clocked):
    playback, clock = clocked
    playback.set_loop(False)
    playback.play()
    clock.now = 5
    playback.tick()
    assert (playback.time, playback.playing) == (1.0, False)
    playback.play()
    assert (playback.time, playback.playing) == (0.0, True)


def test_a_pause_does_not_count(clocked):
    playback, clock = clocked
    clock.now = 0.3
    playback.play()
    clock.now = 0.5
    playback.tick()
    assert playback.time == pytest.approx(0.2)


def test_steps_visit_each_key_and_frame_and_wrap(clocked):
    playback, _ = clocked
    playback.choose(playback.clips[2])
    visited = [playback.step_key(way) or playback.time for way in (1, 1, 1, 1, -1, -1, -1)]
    assert visited == pytest.approx([0.1, 0.7, 1, 0, 1, 0.7, 0.1])
    playback.seek(0.11)
    assert [playback.step(way) or playback.time * 30 for way in (1, 1, -1)] == pytest.approx([4, 5, 4])


def test_it_opens_on_the_plainest_idle_and_the_bind_pose_toggles(clocked):
    playback, _ = clocked
    gltf = walker()
    for name in ("2H_Melee_Idle", "Idle", "Sit_Idle"):
        gltf.clip(name, (1, "scale", [0, 1], [[1, 1, 1]] * 2))
    playback.set_clips(decode_model(gltf.glb()).animations)
    assert playback.clip.name == "Idle"
    playback.choose(playback.clips[1])
    assert [playback.toggle_bind_pose() or playback.clip for _ in range(2)] == [None, playback.clips[1]]


def middle(studio):
    rows, columns = drawn(studio.picture()).nonzero()
    return np.array([columns.mean(), rows.mean()])


def stand_back(studio):
    studio.viewport.frame(View.FRONT)
    wheel(studio.viewport, -7)


def test_scrubbing_and_the_keys_move_the_skinned_mesh(open_studio, qtbot):
    studio = open_studio("walker", packs='[packs.yard]\nassets = ["walker"]\n')
    playback, timeline = studio.playback, studio.transport.timeline
    stand_back(studio)
    start, metre = middle(studio), studio.spot((1, 0, 0)).x() - studio.spot((0, 0, 0)).x()
    QTest.mouseClick(timeline, Button.LeftButton, pos=QPoint(round(timeline.x_of(0.5)), 10))
    assert playback.time == pytest.approx(0.5, abs=0.01)
    np.testing.assert_allclose(middle(studio) - start, (metre / 2, 0), atol=2)
    assert studio.transport.reading.text() == "0.50 / 1.00"

    studio.press(studio.transport.clips, Key.Key_Down)
    studio.press(studio.viewport, Key.Key_Right, Modifier.ControlModifier)
    assert (playback.clip.name, playback.time) == ("Rise", 2.0)
    np.testing.assert_allclose(middle(studio) - start, (0, -metre), atol=2)
    studio.press(studio.viewport, Key.Key_Left)
    assert playback.time == pytest.approx(2 - 1 / 30)
    studio.press(studio.viewport, Key.Key_T)
    np.testing.assert_allclose(middle(studio), start, atol=1)

    # Space and Esc work from the asset list too, but a control that needs Space keeps it.
    asset_list = studio.window.view.browser.view
    studio.press(asset_list, Key.Key_Space)
    qtbot.waitUntil(lambda: playback.time > 0.1)
    assert playback.clip.name == "Rise"
    studio.press(asset_list, Key.Key_Escape)
    assert (playback.playing, playback.time) == (False, 0.0)
    search, packs = studio.window.view.browser.search, studio.window.view.packs.packs.table
    studio.workspace.selection.select_pack("yard")
    for control in (studio.transport.findChildren(QToolButton)[0], packs, search):
        studio.press(control, Key.Key_Space)
        assert not playback.playing
    assert studio.project.rehearsal.is_loaded("yard")
    assert search.text() == " "


def test_a_second_instance_plays_another_clip_from_the_same_template(open_studio):
    studio = open_studio()
    studio.workspace.selection.select(["walker"])
    studio.pane.play_clip("Rise")
    studio.settle()
    assert (studio.playback.clip.name, studio.playback.playing) == ("Rise", True)
    studio.playback.stop()
    studio.transport.second_action.trigger()
    studio.playback.seek(1.0)
    first, second = studio.viewport.scene.sides[0].items
    assert first.prepared is second.prepared
    stand_back(studio)
    seen = drawn(studio.picture())
    for point, there in (
        ((0.3, 0.8, 0), True),
        ((0.3, 0.3, 0), False),
        ((1.3 + second.offset[0], 0.3, 0), True),
    ):
        assert seen[studio.spot(point).y(), studio.spot(point).x()] == there
    studio.transport.second_action.trigger()
    assert len(studio.viewport.scene.sides[0].items) == 1


def test_rigid_and_morph_clips_play_as_authored_and_are_marked_as_skipped(open_studio):
    rigid, morph = tri(), tri()
    rigid.clip("Go", (0, "translation", [0, 0.25, 1], [[0, 0, 0], [0.1, 0, 0], [0.4, 0, 0]]))
    morph.first_primitive["targets"] = [{"POSITION": morph.accessor([[0.4, 0, 0]] * 3)}]
    morph.clip("Go", (0, "weights", [0, 0.25, 1], [0, 0.25, 1]))
    studio = open_studio(files={"meshes/rigid.glb": rigid.glb(), "meshes/morph.glb": morph.glb()})
    studio.display.modes[ViewMode.SPLIT].trigger()
    for name, path in (("rigid", "translation"), ("morph", "weights")):
        studio.select(name)
        before = studio.picture()
        studio.playback.seek(1.0)
        after, half = studio.picture(), before.shape[1] // 2
        assert changed(before[:, :half], after[:, :half]) > 1000
        assert changed(before[:, half:], after[:, half:]) == 0
        assert list(studio.transport.timeline.skipped_keys) == [0, 0.25, 1]
        assert "rocco skips this whole clip" in studio.inspector.clips.list.rows()[1].toolTip(1)

        studio.pane.controller.select_node(0)
        curves = studio.page.strip.curves
        assert curves.isVisible()
        assert curves.paths[path].text().endswith("(skipped)")
        times, values = curves.plot.item.listDataItems()[0].getData()
        np.testing.assert_allclose(values, times.clip(0) * values[-1], atol=1e-4)
        studio.playback.seek(0.4)
        assert curves.playhead.value() == 0.4
    studio.select("walker")
    assert curves.isHidden()
    assert (list(studio.transport.timeline.keys), list(studio.transport.timeline.skipped_keys)) == (
        [0, 1],
        [],
    )


def test_the_knight_plays_though_it_is_refused(corpus, open_studio):
    studio = open_studio(
        "Knight", {"meshes/Knight.glb": (corpus / "game/assets/meshes/Knight.glb").read_bytes()}
    )
    playback = studio.playback
    assert studio.inspector.header.verdict.text() == "gets id 0"
    assert (len(playback.clips), playback.clip.name) == (76, "Idle")
    idle = studio.picture()
    studio.inspector.clips.search.setText("walk a")
    QTest.keyClick(studio.inspector.clips.search, Key.Key_Return)
    assert (playback.clip.name, playback.playing) == ("Walking_A", True)
    playback.pause()
    playback.seek(0.3)
    assert changed(idle, studio.picture()) > 1000
