import gc
import weakref

import pytest
from PySide6.QtTest import QTest

from asset_studio.core.look import ToneMap
from asset_studio.core.sky import FACES
from asset_studio.render.scene import Overlay, Shading
from asset_studio.ui.preview.display import ViewMode
from asset_studio.ui.widgets.viewers.caption import Caption
from tests.support.games import walker
from tests.support.gltf import box, png
from tests.support.previews import (
    LEFT_TILE,
    RIGHT_TILE,
    Button,
    Key,
    changed,
    colour_name,
    drag,
    drawn,
    two_tiles,
)

ORIGIN = (0, 0, 0)
PACKS = (
    '[packs.forest]\nassets = ["tree", "crate", "trea", "sky/day", "sound/hit"]\n[packs.bare]\nassets = []\n'
)


def captions(studio):
    return " | ".join(each.text() for each in studio.viewport.findChildren(Caption) if each.isVisible())


def test_as_engine_shows_what_each_target_makes_of_the_file(open_studio):
    studio = open_studio("tiles", {"meshes/tiles.glb": two_tiles().glb()})
    assert (studio.colour_at(LEFT_TILE), studio.colour_at(RIGHT_TILE)) == ("red", "blue")
    studio.display.modes[ViewMode.ENGINE].trigger()
    assert studio.colour_at(RIGHT_TILE) == "red"
    studio.display.modes[ViewMode.SPLIT].trigger()
    assert [studio.colour_at(RIGHT_TILE, side) for side in (0, 1)] == ["blue", "red"]
    assert "As authored | As rocco" in captions(studio)

    camera = studio.viewport.camera
    studio.project.set_target("rocco-next")
    studio.settle()
    assert [studio.colour_at(RIGHT_TILE, side) for side in (0, 1)] == ["blue", "blue"]
    assert studio.viewport.camera == camera


@pytest.mark.quick
def test_what_gets_id_0_is_the_magenta_cube_with_its_reason(open_studio):
    studio = open_studio("flat", {"notes.txt": "hello"})
    assert studio.colour_at(LEFT_TILE) != "magenta"
    assert studio.viewport.scene.sides[0].items[0].prepared.model.triangles == 1
    studio.display.modes[ViewMode.SPLIT].trigger()
    assert studio.colour_at(ORIGIN, side=1) == "magenta"
    assert "gets id 0: a primitive has no NORMAL" in captions(studio)

    for name, reason in (("trea", "no asset of this name"), ("broken", "the file is not a .glb")):
        studio.select(name)
        assert studio.colour_at(ORIGIN) == "magenta"
        assert studio.display.mode is ViewMode.ENGINE
        assert reason in captions(studio)
    studio.select("crate")
    assert studio.display.mode is ViewMode.SPLIT

    studio.write("level.dat", bytes(range(1, 6)))
    for name, words in (("sky/nope", "no asset of this name"), ("level.dat", "5 B. There is no preview")):
        studio.select(name)
        assert studio.pane.page is studio.pane.message_page
        assert words in studio.pane.message_page.state.hint.text()


def test_under_web_a_failure_has_no_fallback(open_studio):
    gltf = box((0.8, 0.05, 0.05, 1))
    gltf.extension("KHR_texture_basisu", required=True)
    studio = open_studio("meshes/ktx.glb", {"meshes/ktx.glb": gltf.glb()}, target="web")
    studio.display.modes[ViewMode.SPLIT].trigger()
    assert [studio.colour_at(ORIGIN, side) for side in (0, 1)] == ["red", "grey"]
    assert "fails to load" in captions(studio)
    assert not studio.pane.primitives_action.isEnabled()
    studio.select("./meshes/cr%61te.glb")
    assert studio.inspector.header.title.text() == "meshes/crate.glb"
    for name in ("meshes/broken.glb", "../outside.glb"):
        studio.select(name)
        assert studio.pane.message_page.state.title.text() == f"{name} cannot be shown"


def test_each_display_choice_changes_the_picture(open_studio):
    studio = open_studio("walker")
    display, plain = studio.display, studio.picture()
    for overlay, action in display.overlays.items():
        studio.press(studio.viewport, action.shortcut()[0].key())
        assert display.overlay is overlay
        assert changed(plain, studio.picture()) > 20, overlay
        action.trigger()
        assert changed(plain, studio.picture()) == 0, overlay

    studio.select("crate")
    plain = studio.picture()
    for action, back in (
        (display.shadow, display.shadow),
        (display.tone_maps[ToneMap.ACES], display.tone_maps[ToneMap.NEUTRAL]),
        *(
            (display.shadings[each], display.shadings[Shading.LIT])
            for each in Shading
            if each is not Shading.LIT
        ),
    ):
        action.trigger()
        assert changed(plain, studio.picture()) > 200, action.text()
        back.trigger()
    studio.press(studio.viewport, Key.Key_BracketLeft)
    assert studio.picture().sum() < plain.sum()

    # A single key is text while the user types.
    studio.select("walker")
    studio.inspector.clips.search.show()
    studio.press(studio.inspector.clips.search, Key.Key_W)
    assert Overlay.WIREFRAME not in display.overlay


def test_any_sky_is_a_backdrop_and_follows_the_disk(open_studio):
    studio = open_studio("crate")
    studio.press(studio.page.backdrop, Key.Key_Down)
    studio.settle()
    assert colour_name(studio.picture()[2, 2]) in ("blue", "cyan")
    assert studio.colour_at(ORIGIN) == "red"
    for face in FACES:
        (studio.assets / f"sky/day/{face}.png").write_bytes(png((20, 220, 20), (9, 9)))
    studio.write("sky/day/px.png", png((20, 220, 20), (9, 9)))
    assert colour_name(studio.picture()[2, 2]) == "green"
    studio.pane.set_sky(None)
    assert colour_name(studio.picture()[2, 2]) == "grey"


def test_a_pack_is_laid_out_under_its_sky_and_follows_its_edits(open_studio):
    studio = open_studio("walker", packs=PACKS)
    studio.project.rehearsal.set_loaded(["forest"], True)
    studio.workspace.pack_preview_requested.emit("forest")
    studio.settle()
    places = {each.name: each.offset for each in studio.page.builder.meshes}
    assert {name: studio.colour_at(place) for name, place in places.items()} == {
        "tree": "green",
        "crate": "red",
        "trea": "magenta",
    }
    assert colour_name(studio.picture()[2, 2]) in ("blue", "cyan")
    assert sorted(studio.page.tags.shown) == ["crate  id 5", "trea  id 0", "tree  id 4"]

    packs, tree = studio.project.packs, studio.pane.controller.preview.meshes["tree"]
    studio.workspace.do("Edit", packs.edit(packs.state.set_assets("forest", ["tree", "walker"])))
    studio.settle()
    assert list(studio.pane.controller.preview.meshes) == ["tree", "walker"]
    assert studio.pane.controller.preview.meshes["tree"] is tree
    assert colour_name(studio.picture()[2, 2]) == "grey"

    QTest.mouseDClick(
        studio.viewport, Button.LeftButton, pos=studio.spot(studio.page.builder.meshes[0].offset)
    )
    studio.settle()
    assert (studio.workspace.selection.current, studio.pane.controller.name) == ("tree", "tree")
    assert studio.page.tags.shown == []

    studio.workspace.pack_preview_requested.emit("bare")
    studio.settle()
    assert studio.pane.message_page.state.title.text() == "bare has no mesh or sky"

    studio.pane.primitives_action.trigger()
    studio.settle()
    assert [tag[-4:] for tag in studio.page.tags.shown] == ["id 0", "id 1", "id 2", "id 3"]
    studio.select("primitive/sphere")
    assert studio.inspector.header.verdict.text() == "built in · id 2"
    assert studio.viewport.scene.sides[0].items[0].prepared.model.triangles > 500


def test_an_export_is_followed_with_the_camera_clip_and_time_kept(open_studio, qtbot):
    studio = open_studio("walker")
    playback, controller = studio.playback, studio.pane.controller
    playback.choose(playback.clips[1])
    playback.seek(0.5)
    controller.select_node(1)
    drag(studio.viewport, (-20, 0))
    studio.settle()
    good, camera, on_it = studio.picture(), studio.viewport.camera, (0.3, 0.55, 0)

    green = walker()
    green.json["animations"].reverse()
    surface = {"baseColorFactor": [0, 1, 0, 1], "metallicFactor": 0}
    green.first_primitive["material"] = green.add("materials", pbrMetallicRoughness=surface)
    data = green.glb()

    # Nothing but the watcher tells the window.
    (studio.assets / "meshes/walker.glb").write_bytes(data[: len(data) // 2])
    qtbot.waitUntil(studio.pane.notice.isVisible, timeout=20_000)
    assert studio.pane.notice.label.text().startswith("Old preview")
    assert changed(good, studio.picture()) == 0
    assert playback.clip.name == "Rise"

    (studio.assets / "meshes/walker.glb").write_bytes(data)
    qtbot.waitUntil(studio.pane.notice.isHidden, timeout=20_000)
    assert studio.viewport.camera == camera
    assert (playback.clip.name, playback.clip.index, playback.time, controller.node) == ("Rise", 0, 0.5, 1)
    controller.select_node(None)
    studio.settle()
    assert studio.colour_at(on_it) == "green"

    studio.write("meshes/walker.glb", b"")
    studio.pane.notice.button.click()
    assert studio.pane.notice.isHidden()
    assert studio.colour_at(ORIGIN) == "magenta"
    studio.write("meshes/walker.glb", box((0.8, 0.05, 0.05, 1), size=0.001).glb())
    assert drawn(studio.picture()).mean() > 0.1


def test_browsing_leaks_nothing_and_only_the_last_selection_shows(open_studio):
    studio = open_studio()
    counts, shown = [], []
    # A preview must go when it is left, and not wait for a collection.
    gc.disable()
    try:
        for name in ("walker", "flat", "sky/day", "crate") * 2:
            studio.select(name)
            studio.viewport.canvas.draw_ahead([])  # those pictures come on a timer
            counts.append(studio.viewport.canvas.renderer.object_count)
            shown.append(weakref.ref(studio.pane.controller.preview))
        assert [each() is not None for each in shown] == [False] * 7 + [True]
    finally:
        gc.enable()
    assert counts[3] == counts[7] > 0
    for name in ("walker", "broken", "tree"):
        studio.workspace.selection.select([name])
    studio.settle()
    assert studio.colour_at(ORIGIN) == "green"
