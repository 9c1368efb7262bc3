"""From an arrow key or a click to the painted picture, in the real window."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from asset_studio.core.folders import HOME_VARIABLE
from asset_studio.project.opening import open_game
from asset_studio.targets.verdict import Kind
from asset_studio.ui.app import shorten_pauses
from asset_studio.ui.window import MainWindow
from benchmarks.harness import Row, main
from benchmarks.preview import require_window, wait

_ROUNDS = 2
_LOOKING = 0.4
"""Seconds for which each mesh is looked at before the next key."""
_KINDS = {Kind.MESH: "meshes", Kind.SKY: "skies", Kind.SOUND: "sounds", Kind.IMAGE: "pictures"}


def run(corpus: Path) -> list[Row]:
    _app = require_window()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ[HOME_VARIABLE] = scratch
        window = MainWindow(open_game(str(corpus / "game"), None, "rocco-next", None))
        window.resize(1280, 720)
        window.show()
        shorten_pauses()
        try:
            while window.workspace.background.busy:
                wait(0.2)
            window.workspace.background.set_paused(True)
            clicks, arrows = _clicks(window), _arrows(window)
            size = window.view.preview.mesh_page.viewport.size().toTuple()
        finally:
            window.close_now()
    return [*_beside_f3d(arrows, size), *clicks]


def _clicks(window: MainWindow) -> list[Row]:
    """Nothing is read ahead for these, as for a click far from the last."""
    assets, select = window.workspace.project.catalogue.assets, window.workspace.selection.select

    def click(name: str) -> float:
        return _until_picture(window, partial(select, [name]), 0.02)[0]

    rounds = [[click(asset.name) for asset in assets] for _ in range(_ROUNDS)]
    best = dict(zip(assets, map(min, *rounds), strict=True))
    rows = []
    for kind, word in _KINDS.items():
        times = [each for asset, each in best.items() if asset.kind is kind]
        what = f"Click to picture, {len(times)} {word}"
        rows += [
            Row(f"{what}: median", statistics.median(times), None, "ms"),
            Row(f"{what}: slowest", max(times), None, "ms"),
        ]
    return rows


def _arrows(window: MainWindow) -> dict[str, tuple[float, float]]:
    """Down the tree's meshes and up again. The least milliseconds, by file."""
    project, tree = window.workspace.project, window.view.browser.tree
    controller = window.view.preview.controller
    meshes = [each for each in project.catalogue.assets if each.kind is Kind.MESH]
    # With a key, so that the first mesh is one that the user has come to.
    _until_picture(window, partial(window.workspace.selection.select, [meshes[1].name]), _LOOKING)
    _until_picture(window, partial(QTest.keyClick, tree, Qt.Key.Key_Up), 2.0)
    least: dict[str, tuple[float, float]] = {}
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Up):
        for _ in meshes[1:]:
            before = controller.name
            spent = _until_picture(window, partial(QTest.keyClick, tree, key), _LOOKING)
            assert controller.name != before and controller.asset in meshes, controller.name
            file = project.assets.resolve(controller.asset.path)
            least[file] = min(spent, least.get(file, spent))
    return least


def _beside_f3d(ours: dict[str, tuple[float, float]], size: tuple[int, int]) -> list[Row]:
    """Only the files that both read count."""
    peer = Path(__file__).with_name("f3d_peer.py")
    command = [sys.executable, peer, "shows", *map(str, (*size, _ROUNDS)), *ours]
    theirs = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    mine, whole = zip(*(ours[file] for file in theirs), strict=True)
    f3d = [seconds * 1000 for seconds in theirs.values()]
    what, name = f"Arrow to the next mesh, {len(theirs)} meshes at {size[0]}x{size[1]}", "a running F3D"
    median, peer_median = statistics.median(mine), statistics.median(f3d)
    return [
        Row(f"{what}: median", median, peer_median, "ms", name, "at most 0.5", median <= peer_median / 2),
        Row(f"{what}: slowest", max(mine), max(f3d), "ms", name),
        Row(f"{what}: median until the inspector too", statistics.median(whole), peer_median, "ms", name),
    ]


def _until_picture(window: MainWindow, act: Callable[[], object], then_wait: float) -> tuple[float, float]:
    """Milliseconds until the picture is on the screen, and until the other panels are too.

    The trials of repairs go on behind it, as they do for a user.
    """
    pane = window.view.preview
    canvas, shown_at = pane.mesh_page.viewport.canvas, {}

    def note_frame() -> None:
        shown_at.setdefault(canvas.frames_drawn, time.perf_counter())

    canvas.frameSwapped.connect(note_frame)
    start = time.perf_counter()
    act()
    while pane.busy:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()
    end = time.perf_counter()
    canvas.frameSwapped.disconnect(note_frame)
    picture = shown_at[canvas.frames_drawn] if pane.page is pane.mesh_page else end
    wait(then_wait)
    return (picture - start) * 1000, (end - start) * 1000


if __name__ == "__main__":
    main(run)
