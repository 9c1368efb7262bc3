"""Reads the meshes beside the selected one before an arrow key asks for them."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from asset_studio.core.errors import AssetError
from asset_studio.jobs.cache.stamps import unchanged
from asset_studio.jobs.preview.loading import StampedPreview, load_if_small, load_stamped, warm_up
from asset_studio.jobs.preview.previews import Preview
from asset_studio.jobs.preview.thumbnails import pictured_as
from asset_studio.jobs.workers.foreground import ForegroundWorkers
from asset_studio.targets.verdict import Asset, Kind
from asset_studio.ui.workspace import Workspace

MOST_BYTES = 200_000_000
"""Of GPU memory as authored, for all the neighbours together."""


class ReadAhead(QObject):
    """Holds the previews of the selected mesh and of the selection's `neighbours`. Use it on the GUI thread.

    It reads them in a worker of its own, of low priority, and only once the selected asset is on show.
    A held preview is used only if the stamps of its files still stand, so it need not wait for the watcher.
    """

    changed = Signal()
    """`held` may have."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.held: dict[Asset, StampedPreview] = {}
        self._workspace, self._project = workspace, workspace.project
        self._workers = ForegroundWorkers(partial(warm_up, self._project.target), on_spec=True)
        self._selected: Asset | None = None
        self._fetch_again: Callable[[], None] | None = None
        """Set while the selected mesh is being read."""
        self.reading: Asset | None = None
        self._passed_over: set[Asset] = set()
        self.paused = True
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._read_next)
        workspace.listen(self._project.catalogue.touched, self._forget)
        workspace.listen(self._project.target_changed, self._forget)
        workspace.closing.connect(self._close)

    def covers(self, asset: Asset) -> bool:
        """Only a folder's stamps tell of a change at once."""
        return pictured_as(asset) is Kind.MESH and self._project.location.assets_folder is not None

    def pause(self) -> None:
        """Something else is to be shown. A read that is under way goes on, since it may be of that."""
        self.paused, self._selected, self._fetch_again = True, None, None

    def resume(self) -> None:
        self.paused = False
        self._soon.start()

    def fetch(self, asset: Asset, on_done: Callable[[Preview], object], key: Hashable) -> None:
        """The selected mesh. It never waits for the reading ahead: the first of the two to end is shown."""
        assets, held, tasks = self._project.assets, self.held.get(asset), self._workspace.tasks
        self._selected = asset
        this = self._fetch_again = partial(self.fetch, asset, on_done, key)

        def take(read: StampedPreview) -> None:
            if self._fetch_again is this:
                self._fetch_again = None
                self._hold(asset, read)
                on_done(read.preview)

        # Stamps are no reading. By way of a thread, the window would be painted once more for the key.
        if held and unchanged(assets.source, held.stamps):
            tasks.cancel(key)
            tasks.post(partial(take, held))
        else:
            job = partial(load_stamped, assets, self._project.target, asset)
            self._workspace.decode(
                lambda run: run(job, asset.path),
                take,
                lambda error: take(StampedPreview(Preview(error=error))),
                key=key,
            )

    def _hold(self, asset: Asset, read: StampedPreview | None) -> None:
        if read and read.stamps:
            self.held[asset] = read
        else:
            self.held.pop(asset, None)
            self._passed_over.add(asset)

    def _read_next(self) -> None:
        if self.paused:
            return
        listed = map(self._project.catalogue.get, self._workspace.selection.neighbours)
        wanted = [each for each in listed if each and each != self._selected and self.covers(each)]
        room = self._keep_only(wanted)
        self.changed.emit()
        if self.reading not in wanted:
            self._stop_reading()
        asset = next(
            (each for each in wanted if each not in self.held and each not in self._passed_over), None
        )
        if asset is None or self.reading:
            return
        self.reading = asset
        job = partial(load_if_small, self._project.assets, self._project.target, asset, room)
        self._workspace.tasks.run(
            lambda progress: self._workers.runner(progress)(job, asset.path),
            partial(self._on_read, asset),
            partial(self._on_read, asset),
            key=self,
            stoppable=True,
        )

    def _on_read(self, asset: Asset, read: StampedPreview | AssetError | None) -> None:
        """What went wrong is told if the mesh is selected, which reads it again."""
        self.reading = None
        self._hold(asset, None if isinstance(read, AssetError) else read)
        if self._fetch_again and asset == self._selected and asset in self.held:
            self._fetch_again()
        self._read_next()

    def _keep_only(self, wanted: list[Asset]) -> int:
        """Returns the bytes that are left."""
        self._passed_over.intersection_update(wanted)
        room, kept = MOST_BYTES, {self._selected}
        for asset in wanted:
            if asset in self.held and self.held[asset].memory <= room:
                room -= self.held[asset].memory
                kept.add(asset)
            elif asset in self.held:
                self._passed_over.add(asset)
        self.held = {asset: read for asset, read in self.held.items() if asset in kept}
        return room

    def _stop_reading(self) -> None:
        self._workspace.tasks.cancel(self)
        self.reading = None

    def _forget(self, names: frozenset[str] | None = None) -> None:
        def stays(asset: Asset) -> bool:
            return names is not None and asset.name not in names

        self.held = {asset: read for asset, read in self.held.items() if stays(asset)}
        self._passed_over = set(filter(stays, self._passed_over))
        if self.reading and not stays(self.reading):
            self._stop_reading()
        self._soon.start()

    def _close(self) -> None:
        self.pause()
        self.held = {}
        self._workers.close()
