"""What the repair and import dialogs share: work off the GUI thread, its progress, and the two buttons."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLineEdit,
    QProgressBar,
    QVBoxLayout,
    QWidget,
)

from asset_studio.core.errors import AssetError
from asset_studio.core.text import as_sentence, printable
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.workers.foreground import CONVERSION_TIME_LIMIT
from asset_studio.jobs.workers.running import Runner
from asset_studio.ui.tasks import UNEXPECTED
from asset_studio.ui.widgets.basic import set_role, text_label
from asset_studio.ui.widgets.dialogs import show_error
from asset_studio.ui.widgets.fields import named
from asset_studio.ui.workspace import Workspace

Value = TypeVar("Value")


class JobDialog(QDialog):
    """A dialog that works out a change, then makes it. A new job stops the last, whose answer is dropped."""

    def __init__(self, workspace: Workspace, parent: QWidget, verb: str) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self._progress: Progress | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(verb)
        room = self.screen().availableSize()
        self.resize(min(1220, room.width() - 40), min(720, room.height() - 60))
        self.createWinId()  # or a viewport in it would make Qt rebuild the main window for OpenGL
        self.body = QWidget()
        self.status = text_label("", "dim")
        self.status.setMinimumWidth(1)
        self.bar = named("Progress", QProgressBar(textVisible=False))
        self.bar.setFixedWidth(200)
        buttons = QDialogButtonBox()
        self.cancel_button = buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self.cancel_button.setAutoDefault(False)
        self.go_button = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.go_button.setProperty("role", "primary")
        self.go_button.setDefault(True)
        footer = QHBoxLayout()
        footer.addWidget(self.status, 1)
        footer.addWidget(self.bar)
        footer.addWidget(buttons)
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 14, 16, 14)
        column.setSpacing(12)
        column.addWidget(self.body, 1)
        column.addLayout(footer)
        buttons.accepted.connect(self.go)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.stop)
        workspace.closing.connect(self.reject)

    @property
    def busy(self) -> bool:
        return self._progress is not None

    def go(self) -> None:
        """The main button was pressed."""
        raise NotImplementedError

    def show_ready(self) -> None:
        """Calls `set_ready`, unless the dialog is busy."""
        raise NotImplementedError

    def set_ready(self, button: str, enabled: bool, status: str, bad: bool = False) -> None:
        self.go_button.setText(button)
        self.go_button.setEnabled(enabled)
        self.status.setText(printable(status))
        set_role(self.status, "bad" if bad else "dim")

    def on_commit_failed(self) -> None:
        self.show_ready()

    def runner(self, progress: Progress) -> Runner:
        """For a job's work to decode with. Any thread may ask for it."""
        return self.workspace.workers.runner(progress, CONVERSION_TIME_LIMIT)

    def run(
        self,
        work: Callable[[Progress], Value],
        on_done: Callable[[Value], object],
        on_dropped: Callable[[Value], object] | None = None,
        on_failed: Callable[[], object] | None = None,
    ) -> None:
        self.stop()
        tasks = self.workspace.tasks
        progress = self._progress = Progress(lambda _: tasks.post(lambda: self._show_progress(progress)))

        def finish(value: Value) -> None:
            if not progress.cancelled:
                self.stop()
                on_done(value)
            elif on_dropped:
                on_dropped(value)

        def fail(error: AssetError) -> None:
            if not progress.cancelled:
                self.stop()
                (on_failed or self.show_ready)()
                if error.code == UNEXPECTED:  # a bug has a dialog of its own
                    self.set_ready(
                        self.go_button.text(), self.go_button.isEnabled(), as_sentence(error.cause), bad=True
                    )
                else:
                    show_error(self, error)

        self.bar.setRange(0, 0)
        self.bar.show()
        self.set_ready(self.go_button.text(), False, "")
        tasks.run(lambda: work(progress), finish, fail)

    def commit(
        self,
        stage: Callable[[Progress], Value],
        apply: Callable[[Value], bool],
        discard: Callable[[Value], object],
    ) -> None:
        """Stages the change with the choices locked, applies it, and closes if that worked."""

        def finish(staged: Value) -> None:
            if apply(staged):
                self.accept()
            else:
                self.on_commit_failed()

        self.run(stage, finish, discard, self.on_commit_failed)
        self.body.setEnabled(False)

    def stop(self) -> None:
        if self._progress:
            self._progress.cancel()
            self._progress = None
            self.bar.hide()
            self.body.setEnabled(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter ends the typing of a name or a value; it must not also write a hundred files.
        typing = isinstance(self.focusWidget(), QLineEdit | QAbstractSpinBox | QComboBox)
        if not (typing and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)):
            super().keyPressEvent(event)

    def _show_progress(self, progress: Progress) -> None:
        if not progress.cancelled:
            self.bar.setRange(0, progress.total if progress.total > 1 else 0)
            self.bar.setValue(progress.done)
            self.status.setText(printable(progress.label))
