"""Ties the view on show to the workspace's selection, both ways."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import filterfalse

from PySide6.QtCore import QEvent, QItemSelectionModel, QObject, Qt, QTimer
from PySide6.QtGui import QMouseEvent

from asset_studio.project.library.items import is_library_key
from asset_studio.ui.browser.outline import Folder, name_of
from asset_studio.ui.browser.views import AssetView
from asset_studio.ui.workspace import Workspace

_Select = QItemSelectionModel.SelectionFlag


class SelectionLink(QObject):
    """Keeps a view's selection and the workspace's the same.

    The workspace holds the truth: a name stays selected while a search hides it, or its file is away.
    It hears of a click only on release, so that a prop can be dragged onto the model that is on show.
    """

    def __init__(self, workspace: Workspace, views: Sequence[AssetView], parent: QObject) -> None:
        super().__init__(parent)
        self.view = views[0]
        self._selection = workspace.selection
        self._syncing = False
        self._unrevealed = True
        """Whether the current asset has yet to be scrolled to. Its row may come only with the next scan."""
        self._last_current = self._current
        self._pressed = False
        self._unreleased: tuple[Sequence[str], str | None] | None = None
        """The names, and the current one, that the press has chosen."""
        for view in views:
            view.on_dragged = self._end_press
            view.viewport().installEventFilter(self)
            view.selectionModel().selectionChanged.connect(self._to_workspace)
            view.selectionModel().currentChanged.connect(self._on_current_changed)
            view.installEventFilter(self)
        self._selection.changed.connect(self._on_workspace_changed)

    @property
    def _current(self) -> str | None:
        return self._selection.current or self._selection.library_current

    def select(self, names: Sequence[str], current: str | None) -> None:
        """By the names of assets and the keys of items."""
        assets, keys = filterfalse(is_library_key, names), filter(is_library_key, names)
        if current and is_library_key(current):
            self._selection.select(assets, None, keys, current)
        else:
            self._selection.select(assets, current, keys)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.button() == Qt.MouseButton.LeftButton:
            if event.type() == QEvent.Type.MouseButtonRelease:
                self._end_press(selects=True)
            elif event.type() == QEvent.Type.MouseButtonPress and watched is self.view.viewport():
                self._pressed = True
        # Only once it is shown does a view have the size that says where its rows lie.
        elif event.type() == QEvent.Type.Show and not event.spontaneous() and self._current:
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

    def _end_press(self, selects: bool) -> None:
        chosen, self._unreleased, self._pressed = self._unreleased, None, False
        if chosen and selects:
            with self._quietly():
                self.select(*chosen)
            self._selection.neighbours = self.view.neighbours() if len(chosen[0]) == 1 else ()
        elif chosen:
            self._to_view()

    def _on_workspace_changed(self) -> None:
        """Only another current one is scrolled to, and never one that the user has just clicked."""
        before, self._last_current = self._last_current, self._current
        if self._syncing:
            self._unrevealed = False
        else:
            self._unreleased = None
            self._unrevealed |= self._current != before
            self._to_view()

    def _to_view(self) -> None:
        view = self.view
        names, current = self._unreleased or (
            self._selection.names + self._selection.library_keys,
            self._current,
        )
        index = view.rows.index_of(current) if current else view.rootIndex()
        scrolls = view.hasAutoScroll()
        with self._quietly():
            view.setAutoScroll(False)
            view.selectionModel().setCurrentIndex(index, _Select.NoUpdate)
            view.selectionModel().select(view.rows.selection_of(names), _Select.ClearAndSelect)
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
        candidates = (
            None if entry is None or isinstance(entry, Folder) else name_of(entry),
            self._current,
            *names[:1],
        )
        self._unreleased = names, next((name for name in candidates if name in names), None)
        if not self._pressed:
            self._end_press(selects=True)
