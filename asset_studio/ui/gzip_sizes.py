"""Gzipped sizes for one widget, worked out only while it can be seen."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from asset_studio.jobs.gzip_sizes import gzipped_sizes
from asset_studio.ui.workspace import Workspace


class GzipSizes(QObject):
    """Gives a widget the gzipped size of files, and calls `ask_again` when it may have more to give."""

    def __init__(self, widget: QWidget, workspace: Workspace, ask_again: Callable[[], object]) -> None:
        super().__init__(widget)
        self.known: dict[str, int] = {}
        """By path."""
        self._widget, self._workspace, self._ask_again = widget, workspace, ask_again
        self._working = self._owed = False
        widget.installEventFilter(self)
        workspace.listen(workspace.project.catalogue.touched, self._forget)

    def total(self, files: Mapping[str, int]) -> int | None:
        """None until all are known. `files` has their raw sizes, which stand for those that do not read."""
        unknown = {path: size for path, size in files.items() if path not in self.known}
        if not unknown:
            return sum(self.known[path] for path in files)
        self._owed = True
        if self._widget.isVisible() and not self._working:
            self._working, source = True, self._workspace.project.assets.source
            self._workspace.tasks.run(
                lambda progress: gzipped_sizes(source, unknown, progress),
                lambda sizes: self._take(unknown | sizes),
                lambda _: self._take(unknown),
                key=self,
                stoppable=True,
            )
        return None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Hide:
            self._stop()
        elif event.type() is QEvent.Type.Show and self._owed:
            self._workspace.tasks.post(self._ask_again)
        return False

    def _take(self, sizes: dict[str, int]) -> None:
        self._working = self._owed = False
        self.known |= sizes
        self._ask_again()

    def _stop(self) -> None:
        if self._working:
            self._workspace.tasks.cancel(self)
            self._working = False

    def _forget(self, _names: frozenset[str]) -> None:
        """All of them: the cache on disk still knows those that did not change."""
        if self.known or self._working:
            self._stop()
            self.known, self._owed = {}, True
            self._workspace.tasks.post(self._ask_again)
