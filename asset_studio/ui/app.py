"""Starts Qt and runs the window."""

import gc
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import shiboken6
from PySide6.QtCore import (
    QBuffer,
    QMessageLogContext,
    QSocketNotifier,
    Qt,
    QTimer,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtGui import QIcon, QSurfaceFormat
from PySide6.QtWidgets import QApplication

from asset_studio.core.files import write_atomic
from asset_studio.core.resources import resource_path
from asset_studio.project.opening import Opening
from asset_studio.ui.crash import CrashGuard
from asset_studio.ui.display import allow_software_opengl
from asset_studio.ui.window import MainWindow

_IDLE_POLL_MS = 50
_IDLE_POLLS = 3
"""Finished work often starts more, so one idle moment proves little."""
_THUMBNAILS_WORTH_A_WAIT = 100
"""Of those that are out of sight."""
_INTERRUPTED = 130


def request_opengl() -> None:
    """Call before the application is made: macOS fixes the version then."""
    allow_software_opengl()
    surface = QSurfaceFormat()
    surface.setVersion(3, 3)
    surface.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    surface.setDepthBufferSize(24)
    QSurfaceFormat.setDefaultFormat(surface)


def run_window(
    opening: Opening, screenshot: Path | None, without_window: Callable[[str], int], layout: str | None = None
) -> int:
    """`without_window` is given the reason if Qt finds no display to use, and gives the exit status."""
    pictures: list[bytes] = []
    app = _start_qt(without_window)
    with _interrupts() as interrupted:
        window = MainWindow(opening, layout)
        guard = CrashGuard(window, lambda: window.view.saving.keep_unsaved())
        interrupted.activated.connect(lambda: _leave(window, _INTERRUPTED))
        window.show()

        def shoot() -> None:
            pictures.append(_png_of(window))
            _leave(window, 0)

        def hold_still() -> None:
            # Moving frames may be drawn coarsely, and would differ from run to run.
            if (playback := window.view.preview.playback).playing:
                playback.pause()
                playback.seek(playback.duration / 4)
            _when_idle(window, shoot)

        if screenshot:
            # After a fault the window may never come to rest, and nobody is there to close it.
            guard.raised.connect(lambda _: _leave(window, 1), Qt.ConnectionType.QueuedConnection)
            _when_idle(window, hold_still)
        shorten_pauses()
        status = app.exec()
        guard.uninstall()
        # Left to Python's exit, widgets would be destroyed in any order, some after the application.
        shiboken6.delete(window)
    if screenshot and pictures:
        write_atomic(screenshot, pictures[0])
    return status


def shorten_pauses() -> None:
    """From here on, a short wait matters more than the total."""
    # What the start made lives on, so looking through it for garbage would only stall the window.
    gc.freeze()
    gc.set_threshold(2000)
    # Painting takes the GIL back for every row, and would wait out a busy thread's 5 ms each time.
    sys.setswitchinterval(0.0001)


def _start_qt(without_window: Callable[[str], int]) -> QApplication:
    said: list[str] = []

    def on_message(kind: QtMsgType, _: QMessageLogContext, text: str) -> None:
        said.append(text)
        if kind == QtMsgType.QtFatalMsg:
            # Qt aborts as soon as this returns, so it must not.
            status = 2
            try:
                status = without_window(f"Qt says: {said[0].strip().rstrip('.')}")
                sys.stdout.flush()
            except Exception as error:
                print(f"error: {error}", file=sys.stderr, flush=True)
            finally:
                os._exit(status)

    request_opengl()
    qInstallMessageHandler(on_message)
    app = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    app.setApplicationName("Asset Studio")
    app.setDesktopFileName("asset-studio")
    app.setWindowIcon(QIcon(str(resource_path("icons/asset-studio.png"))))
    return app


def _when_idle(window: MainWindow, then: Callable[[], object]) -> None:
    timer = QTimer(window, interval=_IDLE_POLL_MS)
    idle_polls = 0

    def poll() -> None:
        nonlocal idle_polls
        remaining = window.workspace.background.remaining
        nearly_done = remaining and not remaining.paused and remaining.left <= _THUMBNAILS_WORTH_A_WAIT
        idle_polls = 0 if window.busy or nearly_done else idle_polls + 1
        if idle_polls == _IDLE_POLLS:
            timer.stop()
            then()

    timer.timeout.connect(poll)
    timer.start()


def _png_of(window: MainWindow) -> bytes:
    buffer = QBuffer()
    window.grab().save(buffer, "PNG")
    return bytes(buffer.data().data())


def _leave(window: MainWindow, status: int) -> None:
    """Nobody is there to ask about unsaved packs, so they are kept for the next start."""
    window.view.saving.keep_unsaved()
    window.close_now()
    QApplication.exit(status)


@contextmanager
def _interrupts() -> Iterator[QSocketNotifier]:
    """Turns Ctrl+C and a request to terminate into an event, so that neither cuts into a slot or a write."""
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        signal.set_wakeup_fd(writer.fileno())
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: notifier.setEnabled(False))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        try:
            yield notifier
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(-1)
