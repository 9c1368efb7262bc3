"""The strip at the bottom: the last notice, and the progress of long work."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from asset_studio.ui.widgets.basic import make_action, text_label, tool_button
from asset_studio.ui.widgets.tab_page import OneLine
from asset_studio.ui.workspace import Workspace

_NOTICE_MS = 8000
_POLL_MS = 100


class StatusBar(QWidget):
    """Shows the last notice, and the progress of long work."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._tasks = workspace.tasks
        self._resting_text = workspace.project.location.root
        self.notice = OneLine()
        self.notice.say(self._resting_text)
        self._label = text_label(role="dim")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(160)
        self._bar.setAccessibleName("Progress")
        self.cancel = tool_button(make_action(self, "Cancel", self._cancel, "close"))
        self.setFixedHeight(26)
        row = self._row = QHBoxLayout(self)
        row.setContentsMargins(12, 0, 6, 0)
        row.addWidget(self.notice, 1)
        for widget in (self._label, self._bar, self.cancel):
            row.addWidget(widget)
        self._expiry = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._expiry.timeout.connect(lambda: self.notice.say(self._resting_text))
        # Polled, so that work which reports thousands of steps costs the GUI thread nothing.
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        workspace.notified.connect(self._notify)
        workspace.tasks.labelled_changed.connect(self._show_progress)
        self._show_progress()

    def add_corner(self, widget: QWidget) -> None:
        self._row.addWidget(widget)

    def _notify(self, text: str) -> None:
        self.notice.say(" ".join(text.splitlines()))
        self._expiry.start()

    def _cancel(self) -> None:
        for task in self._tasks.labelled[-1:]:
            task.progress.cancel()

    def _show_progress(self) -> None:
        tasks = self._tasks.labelled
        for widget in (self._label, self._bar, self.cancel):
            widget.setVisible(bool(tasks))
        if not tasks:
            self._poll.stop()
            return
        task = tasks[-1]
        self._label.setText("Stopping…" if task.progress.cancelled else task.label or "")
        self._bar.setRange(0, task.progress.total)
        self._bar.setValue(task.progress.done)
        self._poll.start()
