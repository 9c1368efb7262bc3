import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, QSize, QStringListModel, Qt
from PySide6.QtGui import QMouseEvent, QPixmap
from PySide6.QtWidgets import QApplication, QListView

from asset_studio.core.audio import decode_audio
from asset_studio.jobs.preview.motion import TileSubject
from asset_studio.jobs.preview.sound_player import SoundPlayer
from asset_studio.project.catalogue import builtin_asset
from asset_studio.ui.widgets.hover_play import DWELL_MS, HoverPlay
from tests.support.games import tone, walker, write_files

NAMES = ["walker", "cube", "sound/beep", "broken"]


@pytest.fixture
def hover(qtbot, open_workspace, tmp_path):
    files = {"meshes/walker.glb": walker().glb(), "meshes/broken.glb": b"glTF", "sound/beep.wav": tone(10)}
    write_files(tmp_path / "assets", files)
    workspace = open_workspace(tmp_path)
    project, view = workspace.project, QListView()
    view.setModel(QStringListModel(NAMES * 20, view))
    view.setGridSize(QSize(64, 20))
    view.setFixedSize(90, 200)
    qtbot.addWidget(view)

    def subject_of(index):
        return TileSubject(
            project.assets.source, project.catalogue.get(index.data()) or builtin_asset("primitive/cube")
        )

    found = HoverPlay(workspace, view, subject_of)
    found.player.backends = ["NULL"]
    found.view, found.workspace = view, workspace
    yield found
    workspace.close()


def rest_on(hover, name):
    index = hover.view.model().index(NAMES.index(name))
    at, none = QPointF(hover.view.visualRect(index).center()), Qt.MouseButton.NoButton
    move = QMouseEvent(QEvent.Type.MouseMove, at, at, none, none, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(hover.view.viewport(), move)
    return index


def alpha(pixmap):
    image = pixmap.toImage()
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., 3].copy()


def test_a_skinned_model_plays_and_another_turns_inside_its_tile(qtbot, hover):
    for name, seconds in (("walker", 1), ("cube", 4)):
        index = rest_on(hover, name)
        assert not hover.frames and not hover.workspace.tasks.busy  # nothing before the dwell
        qtbot.waitUntil(lambda: len(hover.frames) == hover.total > 0, timeout=40_000)
        assert hover.total == 20 * seconds
        solid = np.array([alpha(frame) > 250 for frame in hover.frames])
        assert solid[0].any() and (solid[0] != solid[len(solid) // 3]).any()
        assert not solid[:, [0, -1]].any() and not solid[:, :, [0, -1]].any()
        first = hover.picture(index, None)
        qtbot.waitUntil(lambda: hover.picture(index, None) is not first)  # noqa: B023
        assert first is not None and hover.picture(index.siblingAtRow(9), None) is None
    hover.view.verticalScrollBar().setRange(0, 10)
    hover.view.verticalScrollBar().setValue(1)
    assert hover.picture(index, None) is None and not hover.frames


def test_a_sound_is_heard_until_the_mouse_leaves_and_gives_way_to_the_preview(qtbot, hover):
    index, bars = rest_on(hover, "sound/beep"), QPixmap(64, 64)
    bars.fill("red")
    qtbot.waitUntil(lambda: hover.player.time > 0.2, timeout=20_000)
    assert hover.picture(index, bars).toImage() != bars.toImage()
    QApplication.sendEvent(hover.view.viewport(), QEvent(QEvent.Type.Leave))
    qtbot.waitUntil(lambda: not hover.player.playing)

    rest_on(hover, "sound/beep")
    qtbot.waitUntil(lambda: hover.player.playing, timeout=60_000)
    preview = SoundPlayer(["NULL"])
    preview.load(decode_audio(tone(10)))
    preview.play()
    qtbot.waitUntil(lambda: not hover.player.playing)
    assert preview.playing
    preview.close()


def test_nothing_moves_when_it_is_off_or_the_file_is_bad(qtbot, hover):
    reported = []
    hover.workspace.reported.connect(reported.append)
    rest_on(hover, "broken")
    qtbot.waitUntil(lambda: hover.workspace.tasks.busy)
    qtbot.waitUntil(lambda: not hover.workspace.tasks.busy, timeout=60_000)
    assert not hover.frames and not reported
    hover.models_action.trigger()
    rest_on(hover, "cube")
    qtbot.wait(2 * DWELL_MS)
    assert not hover.frames and not hover.workspace.tasks.busy
    assert hover.workspace.settings.value("browser/hover_models", type=bool) is False
