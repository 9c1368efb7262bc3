"""What all the panels of one open game share."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal

from asset_studio.core import signal
from asset_studio.core.errors import AssetError
from asset_studio.jobs.preview.loading import warm_up
from asset_studio.jobs.workers.foreground import ForegroundWorkers
from asset_studio.jobs.workers.pool import TIME_LIMIT
from asset_studio.jobs.workers.running import Runner, Value
from asset_studio.project.history import Edit
from asset_studio.project.project import Project
from asset_studio.targets.verdict import Asset
from asset_studio.ui.background_work import BackgroundWork
from asset_studio.ui.commands import Commands
from asset_studio.ui.draft_steps import DraftSteps
from asset_studio.ui.library_link import LibraryLink
from asset_studio.ui.selection import Selection
from asset_studio.ui.settings import open_settings
from asset_studio.ui.tasks import Tasks
from asset_studio.ui.unpacked import UnpackedFiles
from asset_studio.ui.usage_keeper import UsageKeeper


class Workspace(QObject):
    """One open game in the window: its project, selection and running work, and the panels' requests."""

    closing = Signal()
    packs_file_changed = Signal()
    pack_preview_requested = Signal(str)
    pack_row_requested = Signal(str, int)
    repair_requested = Signal(list)
    rebuild_requested = Signal(list)
    step_requested = Signal(str)
    """The code of a step to add to the selection's recipes, and to open."""
    move_sources_requested = Signal()
    import_requested = Signal(list)
    bring_requested = Signal(list, object)
    """The keys of the library's items to import, and the name of the pack that is to hold them, or None."""
    add_clips_requested = Signal(list)
    """To the previewed model, from the files at these whole paths. With none, the user is asked for them."""
    clip_step_opened = Signal(object)
    """An `add-clips` step of the previewed model, whose clips and joints are to be chosen again."""
    prop_offered = Signal(str)
    """The whole path of a file that was dropped on the previewed model, and has a mesh but no clips."""
    open_requested = Signal(str)
    notified = Signal(str)
    reported = Signal(object)
    offered = Signal(str, str, object)
    offered_when_free = Signal(str, str, object, object)
    """As `offered`, for what can wait for the other offers. The last is called once it is in sight."""
    withdrawn = Signal(str)
    """The offer with this button no longer applies."""
    exported = Signal()
    pack_renamed = Signal(str)
    """The name that it had."""

    def __init__(self, project: Project, settings: QSettings | None = None) -> None:
        super().__init__()
        self.project = project
        self.settings = settings or open_settings()
        self.selection = Selection(self)
        self.steps = DraftSteps(self)
        self.commands = Commands(self)
        self.unpacked = UnpackedFiles(self)
        self.tasks = Tasks(self)
        self.tasks.failed.connect(self.reported)
        self.workers = ForegroundWorkers(partial(warm_up, project.target))
        self.trial_workers = ForegroundWorkers(int, on_spec=True)
        """Apart from the others, so that no preview waits behind a repair that is only being tried."""
        self.closed = False
        self._disconnects: list[Callable[[], None]] = []
        self._seen = project.target, project.catalogue.scan
        self.listen(project.catalogue.rescanned, self._keep_selected_files)
        self.background = BackgroundWork(self)
        self.library = LibraryLink(self)
        self.usage = UsageKeeper(self)

    @property
    def busy(self) -> bool:
        return self.tasks.busy or self.background.busy or self.library.busy or self.usage.busy

    def decode(
        self,
        work: Callable[[Runner], Value],
        on_done: Callable[[Value], object],
        on_error: Callable[[AssetError], object] | None = None,
        *,
        key: Hashable,
        time_limit: float = TIME_LIMIT,
    ) -> None:
        """A task that hands a user's file to a worker, through its `Runner`. The window decodes none."""
        self.tasks.run(
            lambda progress: work(self.workers.runner(progress, time_limit)),
            on_done,
            on_error,
            key,
            stoppable=True,
        )

    @property
    def selected_assets(self) -> list[Asset]:
        """Without the selected names that the game has no file for."""
        return list(filter(None, map(self.project.catalogue.get, self.selection.names)))

    @property
    def can_import(self) -> bool:
        """Not into a zip or a URL, nor into a download that is only being looked through."""
        library, location = self.library.contents, self.project.location
        is_download = bool(library.opened and library.keys(library.opened)) and not location.is_game
        return location.assets_folder is not None and not is_download

    @property
    def can_import_selection(self) -> bool:
        return bool(self.selection.library_keys) and self.can_import

    def do(self, label: str, edit: Edit) -> bool:
        """Makes an undoable change. If it cannot be made, says why and returns False."""
        return self.attempt(lambda: self.project.history.do(label, edit))

    def attempt(self, change: Callable[[], object]) -> bool:
        try:
            change()
        except AssetError as error:
            self.report(error)
            return False
        return True

    def notify(self, text: str) -> None:
        self.notified.emit(text)

    def report(self, error: AssetError) -> None:
        self.reported.emit(error)

    def offer(self, text: str, button: str, callback: Callable[[], object]) -> None:
        """Shows a banner that the user may act on or dismiss."""
        self.offered.emit(text, button, callback)

    def listen(self, source: "signal.Signal[*tuple[Any, ...]]", slot: Callable[..., object]) -> None:
        """Connects to a signal of the project until the game closes."""
        self._disconnects.append(source.connect(slot))

    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        self.closing.emit()
        for disconnect in self._disconnects:
            disconnect()
        self.library.shutdown()
        self.background.shutdown()
        self.workers.close()  # first, since tasks wait for them
        self.trial_workers.close()
        self.tasks.shutdown()

    def _keep_selected_files(self) -> None:
        """Each target has its own name for a file."""
        (target, scan), self._seen = self._seen, (self.project.target, self.project.catalogue.scan)
        if target is not self.project.target:
            self.selection.translate(scan, self.project.catalogue.scan)
