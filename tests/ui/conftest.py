import logging
from functools import partial

import pytest
from PySide6.QtCore import QCoreApplication, QEvent

from tests.support.waiting import PATIENCE_MS, activate, lay_out


@pytest.fixture(autouse=True)
def _no_error_is_only_logged(caplog):
    """The core's signals log what a handler raises, where a test would not see it."""
    yield
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not errors, "\n".join(logging.Formatter().format(record) for record in errors)


@pytest.fixture
def qtbot(qtbot):
    for name in ("waitUntil", "waitSignal", "waitExposed", "waitActive"):
        setattr(qtbot, name, partial(getattr(qtbot, name), timeout=PATIENCE_MS))
    return qtbot


@pytest.fixture
def settle(qtbot):
    """Waits until a workspace or a window has no work left."""

    def wait(subject, timeout=PATIENCE_MS):
        for _ in range(3):
            qtbot.waitUntil(lambda: not subject.busy, timeout=timeout)
            qtbot.wait(5)
            lay_out()

    return wait


@pytest.fixture
def open_workspace(qtbot):
    from asset_studio.project.location import locate
    from asset_studio.project.project import Project
    from asset_studio.ui.theme import theme
    from asset_studio.ui.workspace import Workspace

    opened = []

    def open_(path, target=None, packs=None):
        theme().apply("dark")
        opened.append(Workspace(Project(locate(path, packs), target)))
        return opened[-1]

    yield open_
    for workspace in opened:
        workspace.close()


@pytest.fixture
def open_window(qtbot, settle):
    """The real window, shown and idle."""
    from asset_studio.project.opening import open_game
    from asset_studio.ui.window import MainWindow

    opened = []

    def open_(path=None, select=None, target=None, size=(1280, 720)):
        window = MainWindow(open_game(path and str(path), None, target, select))
        opened.append(window)
        window.resize(*size)
        window.show()
        activate(window)
        settle(window)
        return window

    yield open_
    for window in opened:
        window.close_now()
        window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
