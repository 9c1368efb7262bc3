"""What uses each of the game's files, for the panels that ask."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from asset_studio.project.source.usage import FileUsage, usage_of

if TYPE_CHECKING:
    from asset_studio.ui.workspace import Workspace

_SETTLE_MS = 200
_ASSETS_A_MS = 5


class UsageKeeper(QObject):
    """Reads the game's code on a thread, and only once someone asks. `changed` tells them to ask again."""

    changed = Signal()

    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._usage: FileUsage | None = None
        self._is_stale = True
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.changed)
        project = workspace.project
        for source in (project.catalogue.rescanned, project.catalogue.judged, project.packs.changed):
            workspace.listen(source, self._outdate)
        # The code is not watched: it is read again when the user comes back from the editor.
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.applicationStateChanged.connect(self._on_application_state)
        workspace.closing.connect(self._timer.stop)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def latest(self) -> FileUsage | None:
        """None until it is first known."""
        if self._is_stale and not self.busy:
            self._is_stale = False
            read = partial(usage_of, self._workspace.project.snapshot(), waits_for_verdicts=True)
            self._workspace.tasks.run(read, self._take, key=self)
        return self._usage

    def _take(self, usage: FileUsage) -> None:
        if usage != self._usage:
            self._usage = usage
            self.changed.emit()

    def _on_application_state(self, state: Qt.ApplicationState) -> None:
        if state == Qt.ApplicationState.ApplicationActive:
            self._outdate()

    def _outdate(self, *_: object) -> None:
        if not self._is_stale and not self._workspace.closed:
            self._is_stale = True
            self._timer.start(max(_SETTLE_MS, len(self._workspace.project.catalogue.assets) // _ASSETS_A_MS))
