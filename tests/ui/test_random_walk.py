import os
from random import Random

from PySide6.QtCore import QTimer
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from tests.support.clip_files import clip_file
from tests.support.games import make_game, write_files
from tests.support.gltf import box
from tests.support.striders import strider
from tests.support.walk import Walker

PACKS = """\
format = 1
target = "rocco"

# The first level.
[packs.forest]
assets = ["tree", "walker", "sky/day", "flat"]

[packs.cave]
assets = ["crate", "tree", "sound/hit", "Tree"]
"""


def files_of(game):
    return {path: path.read_bytes() for path in (game / "assets").rglob("*") if path.is_file()}


def test_2000_random_actions_raise_nothing_and_undo_restores_everything(
    open_window, settle, tmp_path, monkeypatch
):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    game = make_game(tmp_path, PACKS)
    write_files(game, {"assets/meshes/hero.glb": strider().glb()})
    dropped = {
        "moves.glb": clip_file("Hop", "Bow").glb(),
        "gem.glb": box().glb(),
        "cut.glb": box().glb()[:99],
    }
    downloads = write_files(tmp_path / "downloads", dropped)
    window = open_window(game, "walker")
    project = window.workspace.project
    files, packs, edits = files_of(game), project.packs.state, set()
    project.history.changed.connect(lambda: edits.add(project.history.undo_label))
    # A button's menu runs an event loop of its own, which only a timer can reach.
    closer = QTimer(interval=200)
    closer.timeout.connect(lambda: (popup := QApplication.activePopupWidget()) and popup.close())
    closer.start()

    walker = Walker(window, Random(int(os.environ.get("WALK_SEED", 1))), sorted(downloads.iterdir()))
    for step in range(2000):
        walker.step()
        if step % 40 == 0:
            settle(window)
    settle(window)
    walker.close_dialogs()
    closer.stop()

    assert len(edits) > 10
    while label := project.history.undo_label:
        assert window.view.undo.undo.isEnabled(), label
        project.history.undo()
    settle(window)
    assert project.packs.state == packs
    assert files_of(game) == files
    project.packs.save()
    assert "# The first level." in (game / "packs.toml").read_text()
