"""From a click on an asset to its painted picture, in the real window."""

import os
import statistics
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from asset_studio.core.folders import HOME_VARIABLE
from asset_studio.project.opening import open_game
from asset_studio.targets.verdict import Kind
from asset_studio.ui.window import MainWindow
from benchmarks.harness import Row, main
from benchmarks.preview import require_window, settle

_ROUNDS = 3
_KINDS = {Kind.MESH: "meshes", Kind.SKY: "skies", Kind.SOUND: "sounds", Kind.IMAGE: "pictures"}


def run(corpus: Path) -> list[Row]:
    _app = require_window()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ[HOME_VARIABLE] = scratch
        window = MainWindow(open_game(str(corpus / "game"), None, "rocco-next", None))
        window.workspace.background.set_paused(True)
        window.resize(1280, 720)
        window.show()
        try:
            return _clicks(window)
        finally:
            window.close_now()


def _clicks(window: MainWindow) -> list[Row]:
    assets = window.workspace.project.catalogue.assets
    settle(window)
    rounds = [[_click(window, asset.name) for asset in assets] for _ in range(_ROUNDS)]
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


def _click(window: MainWindow, name: str) -> float:
    """Milliseconds."""
    pane = window.view.preview
    start = time.perf_counter()
    window.workspace.selection.select([name])
    while pane.busy:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()
    spent = time.perf_counter() - start
    settle(window, 0.02)
    return spent * 1000


if __name__ == "__main__":
    main(run)
