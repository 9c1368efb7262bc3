"""Imports what is dropped on the game or on a pack, and asks only where there is something to decide."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from asset_studio.core.errors import AssetError
from asset_studio.core.text import plural, printable
from asset_studio.jobs.importing.batch import Batch, PackPlace, stage_import
from asset_studio.jobs.importing.candidate import Candidate
from asset_studio.jobs.importing.conversion import holds_only_clips
from asset_studio.jobs.importing.discovery import discover
from asset_studio.jobs.importing.triage import Triage, own_assets, triage
from asset_studio.jobs.importing.trials import Trials
from asset_studio.jobs.library.candidates import candidate_of
from asset_studio.jobs.progress import Cancelled, Progress
from asset_studio.jobs.workers.foreground import CONVERSION_TIME_LIMIT
from asset_studio.project.library.items import Kit, LibraryItem, is_library_key
from asset_studio.targets.verdict import Asset
from asset_studio.ui.importing.summary import finish_import
from asset_studio.ui.workspace import Workspace


@dataclass(eq=False)
class DirectImport:
    """One drop on its way into the game. The dialog takes it over if there is something to decide."""

    title: str
    place: PackPlace | None
    owned: list[Asset]
    """What the game has already."""
    trials: Trials = field(default_factory=Trials)
    found: Triage = field(default_factory=Triage)
    batch: Batch | None = None


class DirectImporter(QObject):
    """Takes drops one after another, since each must see the names that the last one took."""

    undecided = Signal(object)
    """A `DirectImport` for the dialog. Call `resume` once that has closed."""
    clips_left = Signal(list, bool)

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self._project, self._parent = workspace, workspace.project, parent
        self._waiting: deque[tuple[Sequence[str], PackPlace | None]] = deque()
        self._is_running = False

    def add(self, things: Sequence[str], place: PackPlace | None) -> None:
        """`things` are keys of the library, and whole paths of files, folders and zips."""
        self._waiting.append((things, place))
        if not self._is_running:
            self.resume()

    def resume(self) -> None:
        self._is_running = bool(self._waiting) and not self._workspace.closed
        if self._is_running:
            self._start(*self._waiting.popleft())

    def _start(self, things: Sequence[str], place: PackPlace | None) -> None:
        library = self._workspace.library.contents
        owned, paths = own_assets(self._project, [Path(each) for each in things if not is_library_key(each)])
        items = []
        for item in filter(None, map(library.item, things)):
            if asset := self._project.catalogue.get(library.in_game(item.key) or ""):
                owned.append(asset)
            elif kit := library.kit(item.kit):
                items.append((item, kit, library.tags(item.key)))
        names = [item.caption for item, _, _ in items] + [path.absolute().name for path in paths]
        job = DirectImport(names[0] if len(names) == 1 else plural(len(names), "item"), place, owned)
        self._workspace.tasks.run(
            partial(self._work, job, items, paths),
            partial(self._finish, job),
            partial(self._fail, job),
            label=f"Importing {printable(job.title)}",
        )

    def _work(
        self,
        job: DirectImport,
        items: Sequence[tuple[LibraryItem, Kit, tuple[str, ...]]],
        paths: Sequence[Path],
        progress: Progress,
    ) -> Progress:
        """On a thread."""
        run = self._workspace.workers.runner(progress, CONVERSION_TIME_LIMIT)
        convert = partial(job.trials.convert_and_keep, run=run)
        try:
            candidates: list[Candidate] = [
                replace(candidate_of(item, kit), tags=tags) for item, kit, tags in items
            ]
            candidates += discover(paths, None, progress, run) if paths else []
            job.found = triage(self._project, candidates, convert, progress)
            job.owned += job.found.owned
            if not (job.found.doubts or job.found.is_large):
                pack = job.place.name if job.place else None
                job.batch = stage_import(self._project, job.found.requests, pack, progress, convert)
        except Cancelled:
            progress.cancel()
        return progress

    def _finish(self, job: DirectImport, progress: Progress) -> None:
        workspace, batch = self._workspace, job.batch
        if progress.cancelled:
            self._waiting.clear()
            if batch:
                batch.discard()
            workspace.notify("The import was cancelled, and the game is as it was")
        elif batch is None:
            self.undecided.emit(job)
            return
        elif finish_import(workspace, self._parent, batch, job.place, job.owned):
            clips = [
                each.request.conversion.candidate for each in batch.results if holds_only_clips(each.outcome)
            ]
            if clips:
                self.clips_left.emit(clips, False)
        job.trials.close()
        self.resume()

    def _fail(self, job: DirectImport, error: AssetError) -> None:
        job.trials.close()
        self._workspace.report(error)
        self.resume()
