"""The library's index, thumbnails and verdicts, as the GUI thread sees them."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QPixmap

from asset_studio.jobs.background.updates import Bitmap
from asset_studio.jobs.library.service import LibraryService
from asset_studio.project.library.items import ImportVerdict, Kit, LibraryItem
from asset_studio.ui.pixmaps import Pixmaps

if TYPE_CHECKING:
    from asset_studio.ui.workspace import Workspace


class LibraryLink(QObject):
    """Gives the panels the library, and asks for the thumbnails and verdicts of what they show."""

    relisted = Signal()
    """Places, kits or items came or went."""
    changed = Signal(object)
    """A frozenset of the keys whose facts, verdict, labels or files have changed."""
    touched = Signal(object)
    """A frozenset of the keys whose files have changed or gone."""
    thumbnails_ready = Signal(object)
    progressed = Signal()
    """`service.indexing` has changed."""

    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        background = workspace.background
        self.service = LibraryService(workspace.project, background.service, workspace.tasks.post)
        self.contents = self.service.library
        self._selection = workspace.selection
        self._pixmaps = Pixmaps(self, self.service.want)
        workspace.listen(self.contents.relisted, self._on_relisted)
        workspace.listen(self.contents.updated, self.changed.emit)
        workspace.listen(self.contents.touched, self._on_touched)
        workspace.listen(self.service.drawn, self._take_bitmaps)
        workspace.listen(self.service.progressed, self.progressed.emit)
        project = workspace.project
        # Where the engine lists most of what there is, it is a game, though none of our files says so yet.
        if not project.location.is_game and len(project.catalogue.ignored) > len(project.catalogue.assets):
            self.service.open(project.location.root)
        background.started.connect(self.service.start)

    @property
    def busy(self) -> bool:
        return self._pixmaps.is_asking or self.service.busy

    @property
    def kits(self) -> tuple[Kit, ...]:
        return self.contents.kits

    def item(self, key: str) -> LibraryItem | None:
        return self.contents.item(key)

    def items(self, keys: Iterable[str]) -> list[LibraryItem]:
        """Without those that have gone."""
        return list(filter(None, map(self.contents.item, keys)))

    def verdict(self, key: str) -> ImportVerdict | None:
        """If it is not at hand, it is asked for, and `changed` tells when it has come."""
        verdict = self.contents.verdict(key)
        if verdict is None:
            self._pixmaps.ask(key, 0)  # no size: the verdict alone
        return verdict

    def pixmap(self, key: str, size: int = 64) -> QPixmap | None:
        """The thumbnail, about `size` device pixels a side. If it is not at hand, it is asked for."""
        return self._pixmaps.get(key, size)

    def shutdown(self) -> None:
        self._pixmaps.shutdown()
        self.service.stop()

    def _on_relisted(self) -> None:
        selection = self._selection
        kept = list(filter(self.contents.item, selection.library_keys))
        if len(kept) < len(selection.library_keys):
            current = selection.library_current
            selection.select(selection.names, selection.current, kept, current if current in kept else None)
        self.relisted.emit()

    def _on_touched(self, keys: frozenset[str]) -> None:
        self._pixmaps.drop(keys)
        self.touched.emit(keys)

    def _take_bitmaps(self, bitmaps: Mapping[str, Mapping[int, Bitmap | None]]) -> None:
        self._pixmaps.take(bitmaps)
        self.thumbnails_ready.emit(frozenset(bitmaps))
