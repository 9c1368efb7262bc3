import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.clip import Clip
from asset_studio.render.camera import Camera, View
from asset_studio.ui.preview.display import ViewMode
from asset_studio.ui.preview.fade_tool import likely_partner
from asset_studio.ui.widgets.viewers.playback import FadeChoices, Playback
from tests.support.fading import FOOT, HIP, leg
from tests.support.previews import Button, Key


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture
def clocked(qapp):
    clock, model = Clock(), decode_model(leg().glb())
    playback = Playback(clock=clock)
    playback.set_clips(model.animations)

    def wait(seconds):
        clock.now += seconds
        playback.tick()
        return playback.pose(model).world[HIP, :3, 3].tolist()

    yield playback, wait
    playback.pause()


def test_a_timed_change_follows_the_clock_turns_around_and_stops_at_its_end(clocked):
    playback, wait = clocked
    rise, slide = playback.clips[2:]
    playback.choose(slide)
    playback.set_fading(FadeChoices(rise, seconds=0.8))
    playback.change()
    assert wait(0.2) == pytest.approx([0.6, 1.05, 0])
    playback.change()
    wait(0.1)
    assert playback.fade == pytest.approx(0.125)
    wait(5)
    assert (playback.fade, playback.fade_direction, playback.playing) == (0, 0, True)


def test_in_sync_the_second_clip_runs_at_the_first_ones_period(clocked):
    playback, wait = clocked
    rise, slide = playback.clips[2:]
    playback.choose(rise)
    playback.set_fading(FadeChoices(slide, synced=True))
    playback.set_fade(1)
    playback.play()
    assert wait(2.5) == pytest.approx([0.5, 1, 0])


def test_a_fade_from_no_clip_plays_and_without_loop_the_longer_clip_ends_it(clocked):
    playback, wait = clocked
    playback.choose(None)
    playback.set_loop(False)
    playback.set_fading(FadeChoices(playback.clips[2]))
    playback.set_fade(0.5)
    playback.play()
    assert (wait(1), playback.clip, playback.playing) == (pytest.approx([0, 1.5, 0]), None, True)
    assert (wait(3), playback.playing) == (pytest.approx([0, 2, 0]), False)


def test_the_partner_is_the_plainest_of_the_next_gait():
    clips = [Clip(at, name, ()) for at, name in enumerate(["Idle", "Die", "Walk_Back", "Walk", "Run"])]
    assert [likely_partner(clip, clips).name for clip in clips] == ["Walk", "Walk_Back", "Run", "Run", "Walk"]


def feet_heights(studio):
    return [side.items[0].pose.world[FOOT, 1, 3] for side in studio.viewport.scene.sides]


def test_the_sink_shows_and_grounding_lifts_both_sides(open_studio):
    studio = open_studio("leg", {"meshes/leg.glb": leg().glb()})
    fades, viewport = studio.page.fades, studio.viewport
    studio.display.modes[ViewMode.SPLIT].trigger()
    studio.press(viewport, Key.Key_M)
    viewport.set_camera(Camera((0, 0.3, 0), 5).facing(View.FRONT))
    studio.settle()
    assert (fades.bar.clips.currentText(), feet_heights(studio)) == ("Back", pytest.approx([-0.5] * 2))
    assert fades.reading.text() == "Fade 50% · feet sink 50.0 cm, at most 50.0 cm"
    assert studio.colour_at((0, -0.25, 0), 1) == "red"

    fades.bar.ground_action.trigger()
    fades.bar.sync_action.trigger()
    studio.settle()
    assert (feet_heights(studio), studio.colour_at((0, -0.25, 0), 1)) == (
        pytest.approx([0, 0], abs=1e-6),
        "grey",
    )
    slider = fades.bar.slider
    QTest.mouseClick(slider, Button.LeftButton, pos=QPoint(8 + (slider.width() - 16) // 4, 12))
    studio.settle()
    assert fades.reading.text() == "Fade 25% · lifted 36.6 cm, at most 36.6 cm"

    fades.copy_action.trigger()
    lines = QGuiApplication.clipboard().text()
    for wanted in ('fade_clip = Mesh.clip(manifest, "leg", "Back")', "Mesh.synced_time(", 'feet: ["end"]'):
        assert wanted in lines

    fades.feet.pick_action.trigger()
    hip = viewport.scene.sides[1].items[0].pose.world[HIP, :3, 3]
    QTest.mouseClick(viewport, Button.LeftButton, pos=studio.spot(hip, 1))
    assert (studio.playback.fading.feet, studio.pane.controller.node) == (("end", "hip"), None)

    renamed = leg()
    renamed.json["nodes"][FOOT]["name"] = "toe"
    studio.write("meshes/leg.glb", renamed.glb())
    assert (studio.playback.fading.clip, studio.playback.fading.feet) == (studio.playback.clips[1], ("hip",))
    studio.select("primitive/cube")
    assert (fades.bar.isVisible(), fades.reading.isVisible(), fades.action.isEnabled()) == (False,) * 3


def test_the_engine_jumps_from_the_bind_pose_as_the_fade_leaves_zero(open_studio):
    studio = open_studio("leg", {"meshes/leg.glb": leg(rest_x=4).glb()})
    studio.display.modes[ViewMode.ENGINE].trigger()
    studio.playback.choose(None)
    studio.playback.set_fading(FadeChoices(studio.playback.clips[2]))
    seen = []
    for fade in (0, 0.01):
        studio.playback.set_fade(fade)
        seen.append(studio.viewport.scene.sides[0].items[0].pose.vertices()[0])
    assert np.array(seen) == pytest.approx(np.array([[0, 0, 0], [3.96, 0, 0]]))


def test_another_target_says_whose_rules_are_shown(open_studio):
    studio = open_studio("meshes/leg.glb", {"meshes/leg.glb": leg().glb()}, target="web")
    studio.page.fades.action.trigger()
    studio.settle()
    assert "by rocco's rules" in studio.page.fades.reading.text()
    assert not studio.page.fades.copy_action.isEnabled()
