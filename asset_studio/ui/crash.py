"""What happens on an exception that nothing expected: it is logged and shown, and the work is kept."""

import contextlib
import logging
import logging.handlers
import platform
import sys
import threading
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from asset_studio import __version__
from asset_studio.core.folders import log_folder
from asset_studio.ui.overrides import protect_overrides
from asset_studio.ui.widgets.dialogs import message_box

LOG_NAME = "asset-studio.log"

_log = logging.getLogger("asset_studio")


class _Relay(logging.Handler):
    """Hands exceptions that were only logged to the guard."""

    def __init__(self, send: Callable[[str], None]) -> None:
        super().__init__(logging.ERROR)
        self._send = send

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info:
            self._send(self.format(record))


class CrashGuard(QObject):
    """Catches what escapes a Qt slot, a thread or a handler of the core's signals."""

    raised = Signal(str)

    def __init__(self, window: QWidget, keep_work: Callable[[], object]) -> None:
        super().__init__(window)
        self._window = window
        self._keep_work = keep_work
        self._seen: set[str] = set()
        self.dialog: QMessageBox | None = None
        self.raised.connect(self._show, Qt.ConnectionType.QueuedConnection)
        self._handlers: list[logging.Handler] = [_Relay(self.raised.emit), logging.StreamHandler()]
        with contextlib.suppress(OSError):
            log_folder().mkdir(parents=True, exist_ok=True)
            file = logging.handlers.RotatingFileHandler(
                log_folder() / LOG_NAME, "a", 2**20, 1, "utf-8", delay=True
            )
            file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
            self._handlers.append(file)
        for handler in self._handlers:
            _log.addHandler(handler)
        protect_overrides()
        self._hooks = sys.excepthook, threading.excepthook
        sys.excepthook = lambda _kind, error, _traceback: _log_exception(error)
        threading.excepthook = lambda raised: _log_exception(raised.exc_value)

    def uninstall(self) -> None:
        sys.excepthook, threading.excepthook = self._hooks
        for handler in self._handlers:
            _log.removeHandler(handler)
            handler.close()

    def _show(self, details: str) -> None:
        # A fault in painting would come again with every frame, and with this dialog too.
        if details in self._seen:
            return
        self._seen.add(details)
        self._keep_work()
        if self.dialog:
            return
        system = f"Python {platform.python_version()}, {platform.platform()}"
        report = f"Asset Studio {__version__}, {system}\n{details}"
        text = (
            "Something went wrong inside Asset Studio. Your unsaved packs are kept, and you can go on."
            f"\n\nThe details are logged in {log_folder() / LOG_NAME}. Please send them with a bug report."
        )
        box = self.dialog = message_box(self._window, "Unexpected Error", text, "bug-outline", "bad")
        box.setDetailedText(report)
        copy = box.addButton("Copy Details", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(report))
        box.setEscapeButton(box.addButton("Go On", QMessageBox.ButtonRole.AcceptRole))
        box.finished.connect(self._forget_dialog)
        box.open()

    def _forget_dialog(self) -> None:
        self.dialog = None


def _log_exception(error: BaseException | None) -> None:
    _log.error("unexpected error", exc_info=error)
