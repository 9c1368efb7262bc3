import shutil
import tomllib

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QLabel

from asset_studio.cli.main import main
from asset_studio.core.assets import Assets
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.images import encode_png
from asset_studio.render.scene import Overlay
from asset_studio.ui.command_finder import CommandFinder
from tests.support import skies
from tests.support.cards import card, material
from tests.support.extensions import sofa
from tests.support.folders import read_tree
from tests.support.games import make_game, tone, write_files
from tests.support.gltf import Gltf, box
from tests.support.questions import answer, question

CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class Editing:
    """The real window, as a user of the Recipe tab sees it."""

    def __init__(self, window, game, settle):
        self.window, self.game, self._settle = window, game, settle
        self.tab, self.preview = window.view.recipe, window.view.preview
        self.viewport = self.preview.mesh_page.viewport

    @property
    def page(self):
        return self.tab.page

    @property
    def editor(self):
        return self.page.steps.editor

    @property
    def rows(self):
        items = map(self.page.steps.list.topLevelItem, range(self.page.steps.list.topLevelItemCount()))
        return [f"{item.text(0).strip()} {item.text(1)}".strip() for item in items]

    def idle(self):
        self._settle(self.window)

    def select(self, *names):
        self.window.workspace.selection.select(names, names[0])
        self.idle()

    def add(self, code):
        self.tab.menu.steps[code].trigger()
        self.idle()
        return self.editor

    def apply(self):
        self.idle()
        self.page.apply_button.click()
        self.idle()

    def steps(self, name):
        return tomllib.loads((self.game / "assets.toml").read_text())["assets"][name]["steps"]

    def model(self, name):
        return Assets(self.game / "assets").load_model(f"meshes/{name}.glb")

    def height(self, name):
        low, high = pose_at(self.model(name)).bounds()
        return high[1] - low[1]

    def drawn_height(self):
        item = self.viewport.scene.sides[0].items[0]
        return (item.prepared.bounds[1][1] - item.prepared.bounds[0][1]) * item.scale


@pytest.fixture
def game(tmp_path):
    return make_game(tmp_path)


@pytest.fixture
def edit(game, open_window, settle):
    return lambda name, **keys: Editing(open_window(game, name, **keys), game, settle)


def green_rows(viewport):
    picture = viewport.picture()
    pixels = np.frombuffer(picture.constBits(), np.uint8).reshape(picture.height(), -1, 4).astype(int)
    return int((pixels[..., 1] > pixels[..., [0, 2]].max(axis=2) + 40).any(axis=1).sum())


def test_a_size_grows_at_once_beside_the_figure_and_is_written_only_by_apply(game, edit):
    before, user = read_tree(game), edit("tree")
    size = user.add("height")
    assert (size.metres.value(), user.tab.unapplied) == (2, [])
    assert Overlay.FIGURE in user.viewport.scene.overlays
    tall, camera = green_rows(user.viewport), user.viewport.camera

    size.slider.setValue(18)  # ten to the power of 0.18
    assert (user.drawn_height(), user.preview.controller.is_draft) == (pytest.approx(1.51), False)
    assert green_rows(user.viewport) / tall == pytest.approx(1.51 / 2, abs=0.05)
    user.idle()
    assert (user.drawn_height(), user.preview.controller.is_draft) == (pytest.approx(1.51), True)
    assert (user.viewport.camera, read_tree(game)) == (camera, before)
    for words in ("from 2 m to 1.51 m", "No vertex moves", "Result: fine"):
        assert words in user.page.report.text

    user.apply()
    assert (user.steps("tree"), user.height("tree")) == (["height=1.51"], pytest.approx(1.51))
    assert (user.rows, user.preview.controller.is_draft) == (["Height 1.51 m"], False)
    assert "in the store" in user.page.source.name.text()
    user.window.view.undo.undo.trigger()
    user.idle()
    assert (read_tree(game), user.rows, user.drawn_height()) == (before, [], 2)


def test_the_viewport_stops_saying_not_applied_before_the_file_is_read_again(game, edit, monkeypatch, qtbot):
    write_files(game, {"assets/meshes/odd.glb": box(size=0.737).glb()})
    user, captions = edit("odd"), []
    monkeypatch.setattr(user.viewport, "set_captions", lambda texts: captions.append(" ".join(texts)))
    user.add("height").set_height(1.8)
    user.idle()
    assert "Not applied yet" in captions[-1]
    with monkeypatch.context() as slow:
        slow.setattr(user.preview.controller, "_on_loaded", lambda preview: None)
        user.page.apply_button.click()
        qtbot.waitUntil(lambda: not user.tab.unapplied)
        assert user.preview.controller.is_draft and "Not applied yet" not in captions[-1]


def test_a_stored_folder_of_faces_is_not_named_by_its_hash(game, edit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("download") / "dusk"
    write_files(folder, {f"{name}.png": encode_png(face) for name, face in skies.faces().items()})
    assert main(["import", str(folder), "--into", str(game), "--exposure", "1"]) == 0
    user = edit("sky/dusk")
    user.tab.show_action.trigger()
    user.idle()
    assert user.page.source.name.text() == "Source: six faces, in the store"


def test_a_sky_is_exposed_turned_and_sized_again_from_its_panorama(game, edit, tmp_path_factory):
    source = tmp_path_factory.mktemp("download") / "dusk.png"
    source.write_bytes(encode_png(skies.panorama()))
    assert main(["import", str(source), "--into", str(game), "--as", "sky", "--size", "16"]) == 0
    before, user = read_tree(game), edit("tree")
    user.tab.show_action.trigger()
    user.idle()
    fields = user.page.sky
    assert not fields.exposure.isVisible()
    user.select("sky/dusk")
    assert fields.exposure.isVisible() and fields.face_size.currentText() == "16 px"
    shown = user.preview.sky_page.viewport.picture()

    fields.exposure.setValue(-1)
    user.idle()
    assert user.preview.sky_page.viewport.picture() != shown and read_tree(game) == before
    assert "Not applied yet" in [
        each.text() for each in user.preview.sky_page.findChildren(QLabel) if each.isVisible()
    ]
    user.page.revert_button.click()
    assert (fields.exposure.value(), user.tab.unapplied) == (0, [])

    fields.exposure.setValue(-1)
    fields.heading.setValue(90)
    fields.face_size.activated.emit(fields.face_size.findText("256 px"))
    user.select("tree")  # so that Apply cannot take the preview's result
    user.apply()
    entry = tomllib.loads((game / "assets.toml").read_text())["assets"]["sky/dusk"]
    assert (entry["exposure"], entry["heading"], entry["size"]) == (-1, 90, 256)
    pixels = Assets(game / "assets").load_image("sky/dusk/nz.png").pixels
    # What lay along +X, (255, 128, 128), with half the light.
    assert len(pixels) == 256 and pixels[128, 128, :3] == pytest.approx((188, 92, 92), abs=3)
    assert main(["build", str(game), "--check"]) == 0

    user.select("sky/dusk")
    assert (fields.heading.value(), user.tab.unapplied) == (90, [])
    user.window.view.undo.undo.trigger()
    user.idle()
    assert (read_tree(game), fields.heading.value()) == (before, 0)


def test_a_step_chosen_before_the_recipe_is_read_changes_nothing(edit):
    user = edit("tree")
    for code in ("height", "ground", "keep-clips"):
        user.page.steps.menu.steps[code].trigger()
    assert user.add("height").metres.value() == 2
    assert (len(user.rows), user.tab.unapplied) == (1, [])


def test_a_kit_is_scaled_by_one_factor_from_the_size_that_each_has(game, edit):
    write_files(game, {"assets/meshes/hut.glb": box(size=4).glb()})
    user = edit("crate")
    user.add("scale").times.setValue(3)
    user.apply()
    user.select("hut")
    user.add("height").set_height(1)
    user.apply()

    user.select("tree", "crate", "hut", "walker", "sound/hit")
    before = read_tree(game)
    assert user.add("kit").by_factor.text() == "Scale the other 3 equally"
    user.apply()
    names = ("tree", "crate", "hut", "walker")
    assert [user.height(name) for name in names] == pytest.approx([1.8, 2.7, 0.9, 0.9])
    assert [user.steps(name) for name in names] == [[f"scale={by}"] for by in (0.9, 2.7, 0.225, 0.9)]
    user.window.view.undo.undo.trigger()
    assert read_tree(game) == before


def test_clips_are_ticked_and_renamed_while_the_chosen_one_stays_on_show(qtbot, edit):
    user = edit("walker")
    playback = user.preview.playback
    playback.choose(playback.clips[1])
    playback.seek(1.5)
    user.add("keep-clips").rows["Slide"].setCheckState(0, UNCHECKED)
    user.idle()
    assert ([clip.name for clip in playback.clips], playback.time) == (["Rise"], 1.5)

    names = user.add("rename-clips")
    assert list(names.rows) == ["Rise"]
    names.list.setCurrentItem(names.rows["Rise"])
    qtbot.keyClick(names.list, Qt.Key.Key_Return)
    qtbot.keyClicks(field := names.list.viewport().focusWidget(), "Up, up")
    qtbot.keyClick(field, Qt.Key.Key_Return)
    user.apply()
    assert user.steps("walker") == ["keep-clips=Rise", 'rename-clips="Rise:Up, up"']
    assert [clip.name for clip in user.model("walker").animations] == ["Up, up"]

    user.add("keep-clips").rows["Slide"].setCheckState(0, CHECKED)  # it comes back from the source
    user.apply()
    assert [clip.name for clip in user.model("walker").animations] == ["Slide", "Up, up"]


def test_steps_are_moved_by_key_and_by_drag_and_removed(qtbot, game, edit):
    write_files(game, {"assets/meshes/post.glb": post().glb()})
    user = edit("post")
    user.add("height").set_height(8)
    user.add("turn").buttons["z", 90].click()
    user.add("ground")
    assert (user.rows, user.drawn_height()) == (
        ["Turn z:90", "Height 8 m", "Stand on the ground"],
        pytest.approx(8),
    )

    steps = user.page.steps.list
    steps.setCurrentItem(steps.topLevelItem(0))
    qtbot.keyClick(steps, Qt.Key.Key_Down, Qt.KeyboardModifier.ControlModifier)
    user.idle()
    assert (user.rows[:2], user.drawn_height()) == (["Height 8 m", "Turn z:90"], pytest.approx(2))

    below, held = QPointF(20, steps.height() - 3), Qt.MouseButton.LeftButton
    steps.dropEvent(QDropEvent(below, Qt.DropAction.MoveAction, QMimeData(), held, Qt.KeyboardModifier(0)))
    assert user.rows == ["Height 8 m", "Stand on the ground", "Turn z:90"]
    qtbot.keyClick(steps, Qt.Key.Key_Delete)
    user.apply()
    assert user.steps("post") == ["height=8", "ground"]


def post():
    gltf = box()
    gltf.json["nodes"][0]["scale"] = [1, 4, 1]
    return gltf


def test_unapplied_changes_outlast_the_selection_and_are_asked_about(game, edit):
    before, user = read_tree(game), edit("tree")
    user.add("height").set_height(5)
    user.select("crate")
    assert (user.rows, user.drawn_height(), user.page.status.text()) == ([], 1, '"tree" changed')
    user.window.view.inspector.tabs.setCurrentWidget(user.window.view.inspector.details)
    assert user.page.apply_button.isVisible()

    user.select("tree")
    assert (user.drawn_height(), user.preview.controller.is_draft) == (pytest.approx(5), True)
    user.window.close()
    assert '"tree"' in question(user.window).text()
    answer(user.window, "Cancel")
    user.tab.show_action.trigger()
    user.idle()
    user.page.revert_button.click()
    user.idle()
    assert (user.rows, user.drawn_height(), read_tree(game)) == ([], 2, before)
    assert not user.window.view.banners.shown


def test_closing_can_apply_them(qtbot, edit):
    user = edit("tree")
    user.add("height").set_height(5)
    user.window.close()
    answer(user.window, "Apply")
    qtbot.waitUntil(user.window.isHidden, timeout=120_000)
    assert user.height("tree") == pytest.approx(5)


def test_a_pattern_that_matches_nothing_and_a_mistyped_value_are_said(qtbot, game, edit):
    user = edit("walker")
    user.add("drop-clips").give("Slide,Ris*e2")
    user.idle()
    assert 'no clip matches "Ris*e2". Did you mean "Rise"?' in user.page.trouble.text()
    assert user.page.apply_button.isEnabled()
    qtbot.keyClicks(user.add("turn").field, "up")
    user.idle()
    assert '"up" is not a number' in user.page.steps.problem.text()
    assert not user.page.apply_button.isEnabled()


def test_what_a_step_could_not_do_to_the_rest_of_the_selection_is_listed(edit):
    user = edit("walker")
    user.select("walker", "tree")
    user.add("drop-clips").rows["Slide"].setCheckState(0, CHECKED)
    user.apply()
    assert 'tree: Drop clips: no clip matches "Slide"' in question(user.window).text()
    assert [clip.name for clip in user.model("walker").animations] == ["Rise"]


def test_without_the_source_the_earlier_steps_are_locked_and_new_ones_follow(game, edit):
    first = edit("tree")
    first.add("height").set_height(4)
    first.apply()
    first.window.close_now()
    shutil.rmtree(game / ".asset-studio")

    user = edit("tree")
    user.tab.show_action.trigger()
    user.idle()
    assert "cannot be changed here" in user.page.source.meaning.text()
    user.page.steps.open(0)
    assert (user.editor, user.page.steps.remove.isEnabled()) == (None, False)
    user.add("ground")
    assert not user.page.steps.up.isEnabled()
    assert user.add("scale").metres.value() == 4
    user.editor.set_height(3)
    user.apply()
    assert user.height("tree") == pytest.approx(3)
    assert pose_at(user.model("tree")).bounds()[0][1] == pytest.approx(0)


def test_variants_glass_and_caps_are_picked_from_lists(game, edit):
    house = Gltf()
    card(house, material(house, color=(1, 0, 0, 1), name="Wall"))
    card(house, material(house, color=(0, 0, 1, 0.4), name="Window", alphaMode="BLEND"), z=0.01)
    write_files(game, {"assets/meshes/sofa.glb": sofa().glb(), "assets/meshes/house.glb": house.glb()})

    def pick(chooser, text):
        chooser.setCurrentText(text)
        chooser.activated.emit(chooser.currentIndex())

    user = edit("sofa")
    pick(user.add("keep-variant").chooser, "Navy")
    pick(user.add("cap-textures").chooser, "256 px")
    user.select("house")
    (window,) = user.add("settle-glass").choosers.values()
    pick(window, "Drop")
    user.apply()
    assert user.steps("sofa") == ["keep-variant=Navy", "cap-textures=256"]
    assert (user.steps("house"), len(user.model("house").parts)) == (["settle-glass=Window:drop"], 1)


def test_a_sound_s_range_is_dragged_on_the_uncut_waveform(game, edit):
    write_files(game, {"assets/sound/hum.wav": tone(1, channels=2)})
    user = edit("sound/hum")
    user.add("trim-sound")
    user.preview.sound_page.range_dragged.emit(0.25, 0.75)
    user.idle()
    assert (user.rows, user.preview.player.span) == (["Trim 0.25 to 0.75 s"], (0.25, 0.75))
    assert user.preview.controller.preview.waveform.audio.duration == 1

    user.add("mono")
    user.add("normalize").field.setValue(-12)
    user.idle()
    heard = user.preview.controller.preview.waveform.audio
    assert (heard.samples.shape, user.preview.player.span) == ((24000, 1), None)
    assert np.abs(heard.samples).max() == pytest.approx(10 ** (-12 / 20), abs=1e-3)
    user.apply()
    assert user.steps("sound/hum") == ["trim-sound=0.25-0.75", "mono", "normalize=-12"]


def test_the_command_finder_and_the_context_menu_have_the_steps(edit):
    user = edit("tree")
    finder = CommandFinder(user.window.menuBar(), user.window)
    for typed, wanted in {
        "scale": "Scale",
        "height": "Scale to a Height",
        "size": "Scale by a Factor",
        "turn": "Turn",
        "trim": "Trim to a Range",
        "normalise": "Normalise",
        "normalize": "Normalise",
    }.items():
        finder.field.setText(typed)
        assert finder.results.findItems(wanted, Qt.MatchFlag.MatchContains), typed
    finder.field.setText("turn")
    finder.field.returnPressed.emit()
    user.idle()
    assert (user.tab.isVisible(), user.rows) == (True, ["Turn not set"])
    assert user.tab.menu.menuAction() in user.window.view.browser.context_menu().actions()


@pytest.mark.parametrize("code", ["height", "keep-clips", "rename-clips", "turn"])
def test_each_editor_fits_the_inspector_of_a_small_window(qtbot, edit, code):
    user = edit("walker", size=(1280, 720))
    user.add(code)
    view, editor = user.page.scroll_area.viewport(), user.editor
    qtbot.waitUntil(lambda: view.rect().contains(editor.rect().translated(editor.mapTo(view, QPoint()))))
