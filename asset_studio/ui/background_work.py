"""Background verdicts, looks, thumbnails and the watcher, as the GUI thread sees them."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QPixmap

from asset_studio.core.sources import ZipSource, is_url
from asset_studio.core.web_build import WebBuildSource
from asset_studio.jobs.background.queue import Remaining
from asset_studio.jobs.background.service import BackgroundService
from asset_studio.jobs.background.updates import Updates
from asset_studio.jobs.background.watcher import Watcher
from asset_studio.targets.verdict import Kind
from asset_studio.ui.offscreen import open_headless
from asset_studio.ui.pixmaps import Pixmaps, to_pixmap

if TYPE_CHECKING:
    from asset_studio.ui.workspace import Workspace

_ENGINE_VIEW_KEY = "browser/engine_thumbnails"
_HEAD_START_MS = 120
"""From the start of the event loop. The window paints itself before it must share the GIL and the cores."""


class BackgroundWork(QObject):
    """Asks for verdicts and thumbnails as the user browses, and puts the answers into the project."""

    thumbnails_ready = Signal(object)
    """A frozenset of the names whose `pixmap` should be called again, if they are on screen."""
    progressed = Signal()
    """`remaining` has changed."""
    started = Signal()
    """The window is up, and the work has begun."""

    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        self.remaining: Remaining | None = None
        self._workspace = workspace
        self._project = project = workspace.project
        self.shows_engine_view = False
        self._pictures_from = 0
        """The count of requests before which the thumbnails that come are of the other view."""
        self._generation = 0
        self._answered = 0
        self._working = True
        self._following_disk = False
        self._closed = False

        post = workspace.tasks.post
        root = project.assets.source.root
        self.service = BackgroundService(
            root,
            project.target,
            project.catalogue.scan,
            lambda updates: post(lambda: self._take(updates)),
            open_headless,
        )
        self.service.list_by(project.listing)
        self._pixmaps = Pixmaps(self, self.service.want)
        self._watcher = Watcher(
            _place_on_disk(root),
            project.location.packs_file,
            self.service.refresh,
            lambda: post(self._announce_packs_file),
            project.listing.skips_code,
        )
        workspace.listen(project.catalogue.rescanned, self._on_rescanned)
        workspace.listen(project.catalogue.touched, self._on_touched)
        workspace.listen(project.packs.changed, self._prioritise)
        workspace.selection.changed.connect(self._prioritise)
        self._prioritise()
        if str(workspace.settings.value(_ENGINE_VIEW_KEY)).lower() == "true":
            self.show_engine_view(True)
        QTimer.singleShot(0, self, lambda: QTimer.singleShot(_HEAD_START_MS, self, self._start))

    @property
    def busy(self) -> bool:
        """Whether a verdict, a look, a refresh or a thumbnail that was asked for is still to come."""
        awaited = self._working or self._pixmaps.is_asking or self._answered < self.service.requests
        return awaited and not self._closed

    def pixmap(self, name: str, size: int = 64) -> QPixmap | None:
        """The thumbnail, about `size` device pixels a side. If it is not at hand, it is asked for."""
        return self._pixmaps.get(name, size)

    def show_engine_view(self, wanted: bool) -> None:
        """Whether the thumbnails of meshes show what the engine draws. The choice is remembered."""
        self.shows_engine_view = wanted
        self._workspace.settings.setValue(_ENGINE_VIEW_KEY, wanted)
        self.service.show_engine_view(wanted)
        self._pictures_from = self.service.requests
        catalogue = self._project.catalogue
        self._pixmaps.drop(each.name for each in catalogue.assets if each.kind is Kind.MESH)
        self.thumbnails_ready.emit(frozenset(each.name for each in (*catalogue.assets, *catalogue.ignored)))

    def render_file(
        self, root: str | Path, path: str, kind: Kind, on_done: Callable[[QPixmap | None], object]
    ) -> None:
        """The thumbnail of a file under any root, or None if it shows nothing."""
        self.service.draw_file(str(root), path, kind, lambda bitmap: on_done(to_pixmap(bitmap)))

    def refresh(self, retry: bool = False) -> None:
        """Follows the disk now. With `retry`, also tries again what made a worker crash or hang."""
        self.service.refresh(retry)

    def set_paused(self, paused: bool) -> None:
        """While paused, only what is selected, in a pack or on screen is worked on."""
        self.service.set_paused(paused)

    def shutdown(self) -> None:
        if not self._closed:
            self._closed = True
            self.service.stop()
            self._watcher.stop()
            self._pixmaps.shutdown()

    def _start(self) -> None:
        if not self._closed:
            self.service.start()
            self._watcher.start()
            self.started.emit()

    def _prioritise(self) -> None:
        selection = self._workspace.selection
        current = [selection.current] if selection.current else []
        packed = (pack.assets for pack in self._project.packs.state.packs)
        self.service.put_first(chain(current, *packed, selection.names))

    def _announce_packs_file(self) -> None:
        if not self._closed:
            self._workspace.packs_file_changed.emit()

    def _on_rescanned(self) -> None:
        if not self._following_disk:
            self._generation += 1
            self._pixmaps.clear()
            self.service.list_by(self._project.listing)
            self.service.restart(self._project.target, self._project.catalogue.scan)

    def _on_touched(self, names: frozenset[str]) -> None:
        self._pixmaps.drop(names)
        self.thumbnails_ready.emit(names)

    def _take(self, updates: Updates) -> None:
        if self._closed:
            return
        if updates.generation == self._generation:
            self._update_catalogue(updates)
            if updates.answered >= self._pictures_from:
                self._pixmaps.take(updates.bitmaps)
            if updates.bitmaps:
                self.thumbnails_ready.emit(frozenset(updates.bitmaps))
        for problem in updates.problems:
            self._workspace.notify(str(problem))
        self._answered, self._working = updates.answered, updates.busy
        if updates.remaining != self.remaining:
            self.remaining = updates.remaining
            self.progressed.emit()
        for reply_to, bitmap in updates.replies:
            reply_to(bitmap)

    def _update_catalogue(self, updates: Updates) -> None:
        catalogue = self._project.catalogue
        if isinstance(updates.source, ZipSource | WebBuildSource):
            self._project.assets.source = updates.source  # the old one holds the old archive's listing
        self._following_disk = True
        try:
            catalogue.follow_disk(updates.scan or catalogue.scan, updates.changed)
        finally:
            self._following_disk = False
        catalogue.record(updates.verdicts, updates.facts, updates.looks)


def _place_on_disk(root: str) -> Path | None:
    """The folder, or the zip or index.data that the root lies in."""
    if is_url(root):
        return None
    path = Path(root)
    return next((each for each in path.parents if each.is_file()), path)
