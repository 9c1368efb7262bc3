"""How far the background work has come, with a button to stop it and to go on."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QProgressBar, QSizePolicy, QToolButton, QWidget

from asset_studio.jobs.background.queue import Remaining, WorkKind
from asset_studio.jobs.library.updates import Indexing
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.workspace import Workspace

_SHOW_AFTER_MS = 500
"""Work that is over sooner, as after one save, does not make the row flash."""
_WORDS = {
    WorkKind.VERDICT: "Checking",
    WorkKind.FACTS: "Reading details",
    WorkKind.LOOK: "Measuring looks",
    WorkKind.THUMBNAIL: "Thumbnails",
}


class ProgressRow(QWidget):
    """Shows how far the background work has come, and stops or resumes it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._background, self._library = workspace.background, workspace.library.service
        self.label = text_label("", "dim")
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedHeight(4)
        self.bar.setAccessibleName("Background work")
        self.button = QToolButton(autoRaise=True)
        self.button.clicked.connect(self._toggle)
        layout = QGridLayout(self)
        layout.setContentsMargins(10, 4, 6, 6)
        layout.setVerticalSpacing(2)
        layout.addWidget(self.label, 0, 0)
        layout.addWidget(self.bar, 1, 0)
        layout.addWidget(self.button, 0, 1, 2, 1)
        self._delay = QTimer(self, singleShot=True, interval=_SHOW_AFTER_MS)
        self._delay.timeout.connect(self.show)
        self.hide()
        workspace.background.progressed.connect(self._follow)
        workspace.library.progressed.connect(self._follow)
        self._follow()

    def _on_show(self) -> Remaining | Indexing | None:
        """The game's comes first, unless only the library's is going on."""
        game, library = self._background.remaining, self._library.indexing
        return library if library and (not game or (game.paused and not library.paused)) else game

    def _toggle(self) -> None:
        if remaining := self._on_show():
            for work in (self._background, self._library):
                work.set_paused(not remaining.paused)

    def _follow(self) -> None:
        remaining = self._on_show()
        if remaining is None:
            self._delay.stop()
            self.hide()
            return
        done = remaining.total - remaining.left
        stopped = ", cancelled" if remaining.paused else ""
        work = _WORDS[remaining.work] if isinstance(remaining, Remaining) else "Indexing the library"
        self.label.setText(f"{work}: {done:,} of {remaining.total:,}{stopped}")
        # Left to itself, a bar paints the whole window at once for each new value.
        self.bar.setUpdatesEnabled(False)
        self.bar.setRange(0, remaining.total)
        self.bar.setValue(done)
        self.bar.setUpdatesEnabled(True)
        action = "Resume" if remaining.paused else "Cancel"
        if action != self.button.text():
            self.button.setText(action)
            self.button.setIcon(icon("play" if remaining.paused else "close"))
            self.button.setAccessibleName(f"{action} the background work")
            self.button.setToolTip(
                action if remaining.paused else "Cancel. What you look at is still checked."
            )
        if self.isHidden() and not self._delay.isActive():
            self._delay.start()
