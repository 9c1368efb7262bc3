"""The preview in the real window: a playing clip, and a ten-minute sound beside a plain pyqtgraph plot."""

import os
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile
from PySide6.QtCore import QCoreApplication, QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from asset_studio.core.folders import HOME_VARIABLE
from asset_studio.project.opening import open_game
from asset_studio.ui.app import request_opengl
from asset_studio.ui.display import display_problem
from asset_studio.ui.widgets.plots import pyqtgraph
from asset_studio.ui.window import MainWindow
from benchmarks.harness import Row, best_of, main

_PLAY_SECONDS = 4
_SOUND_SECONDS = 600
_RATE = 48_000
_SPANS = [(0.0, _SOUND_SECONDS / 2**halvings) for halvings in range(8)]
_FRAME_MS = 1000 / 30


def require_window() -> QCoreApplication:
    if display_problem():
        raise SystemExit("This benchmark opens the window: run it under xvfb-run.")
    request_opengl()
    return QApplication.instance() or QApplication([])


def run(corpus: Path) -> list[Row]:
    _app = require_window()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ[HOME_VARIABLE] = f"{scratch}/home"
        window = MainWindow(open_game(str(_make_game(Path(scratch), corpus)), None, None, "Knight"))
        window.resize(1280, 720)
        window.show()
        try:
            return [_playing(window), *_long_sound(window)]
        finally:
            window.close_now()


def _make_game(folder: Path, corpus: Path) -> Path:
    assets = folder / "assets"
    (assets / "meshes").mkdir(parents=True)
    (assets / "sound").mkdir()
    shutil.copy(corpus / "game/assets/meshes/Knight.glb", assets / "meshes")
    noise = np.random.default_rng(0).integers(-20_000, 20_000, (_SOUND_SECONDS * _RATE, 2), np.int16)
    soundfile.write(assets / "sound/long.wav", noise, _RATE)
    return assets


def wait(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def settle(window: MainWindow, pause: float = 0.2) -> None:
    wait(pause)
    while window.busy:
        wait(pause)


def _playing(window: MainWindow) -> Row:
    settle(window)
    pane = window.view.preview
    canvas = pane.mesh_page.viewport.canvas
    pane.play_clip("Walking_A")
    wait(1)
    frames, start = canvas.frames_drawn, time.perf_counter()
    wait(_PLAY_SECONDS)
    rate = (canvas.frames_drawn - frames) / (time.perf_counter() - start)
    quality = canvas.quality.name.lower()
    pane.playback.pause()
    return Row(f"Knight playing in the 1280x720 window, default look, {quality} quality", rate, None, "fps")


def _long_sound(window: MainWindow) -> list[Row]:
    window.workspace.selection.select(["sound/long"])
    settle(window)
    pane = window.view.preview
    plot, samples = pane.sound_page.plot, pane.controller.preview.waveform.audio.samples

    def zoom_ours() -> None:
        for start, length in _SPANS:
            plot.show_span(start, length)
            plot.grab()

    def move_playhead() -> None:
        for step in range(100):
            plot.set_time(step * _SOUND_SECONDS / 100)
            QApplication.processEvents()

    ours = best_of(3, zoom_ours) / len(_SPANS) * 1000
    plot.show_all()
    playhead = best_of(3, move_playhead) * 10

    peer = pyqtgraph().PlotWidget()
    peer.resize(plot.size())
    peer.disableAutoRange()
    times = np.arange(len(samples)) / _RATE
    for channel in samples.T:
        curve = peer.plot(skipFiniteCheck=True)
        curve.setDownsampling(auto=True, method="peak")
        curve.setClipToView(True)
        curve.setData(times, channel)

    def zoom_peer() -> None:
        for start, length in _SPANS:
            peer.setXRange(start, start + length)
            peer.grab()

    theirs = best_of(2, zoom_peer) / len(_SPANS) * 1000
    goal = f"under {_FRAME_MS:.0f} ms"
    return [
        Row(
            "Zoom a ten-minute stereo sound",
            ours,
            theirs,
            "ms",
            "pyqtgraph's peak downsampling",
            goal,
            ours < _FRAME_MS,
        ),
        Row("Move its playhead", playhead, None, "ms", goal=goal, met=playhead < _FRAME_MS),
    ]


if __name__ == "__main__":
    main(run)
