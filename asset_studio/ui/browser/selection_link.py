"""Ties the view on show to the workspace's selection, both ways."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QItemSelectionModel, QObject, QTimer

from asset_studio.targets.verdict import Asset
from asset_studio.ui.browser.views import AssetView
from asset_studio.ui.workspace import Workspace

_Select = QItemSelectionModel.SelectionFlag


class SelectionLink(QObject):
    """Keeps a view's selection and the workspace's the same.

    The workspace holds the truth: a name stays selected while a search hides it, or its file is away.
    """

    def __init__(self, workspace: Workspace, views: Sequence[AssetView], parent: QObject) -> None:
        super().__init__(parent)
        self.view = views[0]
        self._selection = workspace.selection
        self._syncing = False
        self._unrevealed = True
        """Whether the current asset has yet to be scrolled to. Its row may come only with the next scan."""
        for view in views:
            view.selectionModel().selectionChanged.connect(self._to_workspace)
            view.selectionModel().currentChanged.connect(self._on_current_changed)
            view.installEventFilter(self)
        self._selection.changed.connect(self._on_workspace_changed)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Only once it is shown does a view have the size that says where its rows lie.
        if event.type() == QEvent.Type.Show and not event.spontaneous() and self._selection.current:
            QTimer.singleShot(0, self, self.reveal_current)
        return False

    @contextmanager
    def rebuilding(self, reveal: bool) -> Iterator[None]:
        with self._quietly():
            yield
        self._unrevealed |= reveal
        self._to_view()

    def reveal_current(self) -> None:
        self._unrevealed = True
        self._to_view()

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        before, self._syncing = self._syncing, True
        try:
            yield
        finally:
            self._syncing = before

    def _on_workspace_changed(self) -> None:
        if not self._syncing:
            self.reveal_current()

    def _to_view(self) -> None:
        view, current = self.view, self._selection.current
        index = view.rows.index_of(current) if current else view.rootIndex()
        scrolls = view.hasAutoScroll()
        with self._quietly():
            view.setAutoScroll(False)
            view.selectionModel().setCurrentIndex(index, _Select.NoUpdate)
            view.selectionModel().select(
                view.rows.selection_of(self._selection.names), _Select.ClearAndSelect
            )
            view.setAutoScroll(scrolls)
        if self._unrevealed and index.isValid():
            self._unrevealed = False
            view.reveal(index)

    def _on_current_changed(self) -> None:
        # A click on one of several selected rows moves the current one, and may change no selection.
        if self.view.selectionModel().isSelected(self.view.currentIndex()):
            self._to_workspace()

    def _to_workspace(self) -> None:
        if self._syncing:
            return
        names = self.view.selected_names()
        entry = self.view.rows.entry(self.view.currentIndex())
        candidates = (entry.name if isinstance(entry, Asset) else None, self._selection.current, *names[:1])
        with self._quietly():
            self._selection.select(names, next((name for name in candidates if name in names), None))
