"""How soon an edit shows its new ids, with 200 loaded packs over 10,000 assets whose verdicts are known."""

import gc
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from asset_studio.core.folders import HOME_VARIABLE
from asset_studio.project.packs.steps import parse_step
from benchmarks.harness import Row, main

PACKS, ASSETS, SHARED = 200, 10_000, 5
GOAL_MS, GOAL_RATIO = 33, 1.2
TURNS, ROUNDS = 3, 8


def run(corpus: Path) -> list[Row]:
    os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if os.environ.get("DISPLAY") else "offscreen")
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, {HOME_VARIABLE: f"{folder}/home"}):
        return _measure(_make_game(Path(folder) / "game"))


def _make_game(game: Path) -> Path:
    """Each pack has its own 50 meshes, and 5 of the next pack's."""
    (game / "assets/meshes").mkdir(parents=True)
    names = [f"mesh{number:05}" for number in range(ASSETS)]
    for name in names:
        (game / f"assets/meshes/{name}.glb").touch()
    lines = ["format = 1", "[capacity]", "meshes = 16384"]
    size = ASSETS // PACKS
    for number in range(PACKS):
        listed = ", ".join(f'"{name}"' for name in names[number * size : (number + 1) * size + SHARED])
        lines += [f"[packs.pack{number}]", f"assets = [{listed}]"]
    (game / "packs.toml").write_text("\n".join(lines))
    return game


def _measure(game: Path) -> list[Row]:
    from PySide6.QtCore import QEvent, QObject
    from PySide6.QtWidgets import QApplication

    from asset_studio.project.opening import open_game
    from asset_studio.targets.verdict import Verdict
    from asset_studio.ui.app import request_opengl
    from asset_studio.ui.pack_editor import PackEditor
    from asset_studio.ui.window import MainWindow

    gc.set_threshold(50_000)  # as the program sets it
    request_opengl()
    app = QApplication.instance() or QApplication([])
    window = MainWindow(open_game(str(game), None, None, None))
    workspace, packs, rehearsal = window.view.workspace, window.view.packs, window.view.rehearsal
    project = workspace.project
    # The files are empty and their verdicts are given, so nothing is to judge them in the background.
    workspace.background.shutdown()
    project.catalogue.record({asset.name: Verdict(memory=40_000) for asset in project.catalogue.assets})
    window.resize(1440, 900)
    window.show()
    editor, opened = PackEditor(workspace), _count_opened_files(game)
    tables, unpainted = (packs.packs.table, packs.contents.table, rehearsal.ids.table), set()

    class PaintWatch(QObject):
        """Strikes each widget off as it is painted."""

        def eventFilter(self, watched: QObject, event: QEvent) -> bool:
            if event.type() is QEvent.Type.Paint:
                unpainted.discard(watched)
            return False

    watch = PaintWatch()
    for table in tables:
        table.viewport().installEventFilter(watch)

    def timed(edit: Callable[[], object]) -> float:
        """From the edit until the pack list, its rows and the id table are painted."""
        while window.busy or rehearsal.busy:
            app.processEvents()
            time.sleep(0.002)
        app.processEvents()
        before, files, start = packs.contents.model.names, opened(), time.perf_counter()
        unpainted.update(table.viewport() for table in tables)
        edit()
        while unpainted:
            app.processEvents()
        elapsed = time.perf_counter() - start
        reads.append(opened() - files)
        if packs.contents.model.names == before:
            raise RuntimeError("the edit did not show")
        return 1000 * elapsed

    reads: list[int] = []
    times: dict[int, list[float]] = {1: [], PACKS: []}
    for loaded in (1, PACKS) * TURNS:  # in turns, so that a busy spell slows both
        project.rehearsal.set_steps(parse_step(f"load pack{number}") for number in range(loaded))
        # In the first pack, so that every later id moves.
        times[loaded] += [timed(lambda: editor.remove("pack0", [0])) for _ in range(ROUNDS)]
        times[loaded] += [timed(project.history.undo) for _ in range(ROUNDS)]
    window.close_now()
    one, every = map(statistics.median, times.values())
    return [
        Row(
            f"An edit shows its ids, {PACKS} packs loaded (median)",
            every,
            one,
            "ms",
            "one pack loaded",
            f"at most {GOAL_RATIO}x, and {GOAL_MS} ms",
            every <= min(GOAL_RATIO * one, GOAL_MS),
        ),
        Row("Files of the game opened by those edits", sum(reads), None, "files", "", "none", not any(reads)),
    ]


def _count_opened_files(game: Path) -> Callable[[], int]:
    opened = []

    def hook(event: str, arguments: tuple[object, ...]) -> None:
        if event == "open" and str(arguments[0]).startswith(str(game)):
            opened.append(arguments[0])

    sys.addaudithook(hook)
    return lambda: len(opened)


if __name__ == "__main__":
    main(run)
