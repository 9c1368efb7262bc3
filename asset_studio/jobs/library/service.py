"""The way to ask for the library's background work. It imports little, so that the window opens first."""

import os
import queue
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from asset_studio.core.signal import Signal
from asset_studio.jobs.background.service import BackgroundService
from asset_studio.jobs.background.updates import Bitmap
from asset_studio.jobs.background.watcher import Watcher
from asset_studio.jobs.library.following import PlaceFollower
from asset_studio.jobs.library.updates import Indexing, LibraryUpdates
from asset_studio.project.library.library import Library
from asset_studio.project.project import Project
from asset_studio.targets.target import rules_key

if TYPE_CHECKING:
    from asset_studio.jobs.importing.candidate import Candidate
    from asset_studio.jobs.library.work import LibraryWork
    from asset_studio.jobs.preview.thumbnails import Opener


class LibraryService:
    """Keeps a `Library` up to date, on the thread and the workers of the game's `BackgroundService`.

    Its methods return at once. `post` must run a function on the thread that uses it, where its signals come.
    """

    def __init__(
        self, project: Project, background: BackgroundService, post: Callable[[Callable[[], None]], object]
    ) -> None:
        self.library = Library(project)
        self.drawn: Signal[Mapping[str, Mapping[int, Bitmap | None]]] = Signal()
        """Thumbnails by key and size. A key with no size must be asked for again if it still shows."""
        self.progressed: Signal[()] = Signal()
        self.indexing: Indexing | None = None
        self._project, self._background, self._post = project, background, post
        self._inbox: queue.SimpleQueue[Callable[[LibraryWork], object]] = queue.SimpleQueue()
        self._request_lock = threading.Lock()
        self._requests = self._answered = 0
        self._places: tuple[str, ...] = ()
        document = self.library.document
        self._watcher = Watcher(None, document.file, lambda: None, lambda: post(document.reread))
        self._follower = PlaceFollower(self.refresh)
        self._is_prepared = True
        self._working = self._is_shared = self._started = self._stopped = False
        self.library.document.changed.connect(lambda _: self._follow_places())
        project.target_changed.connect(self._follow_target)
        self._follow_places()

    @property
    def busy(self) -> bool:
        """Whether anything is still to come: of the index, or of what was asked for."""
        return self._is_shared and not self._stopped and (self._working or self._answered < self._requests)

    def start(self) -> None:
        """Begins to follow the disk."""
        if not (self._stopped or self._started):
            self._started = True
            self._watcher.start()
            self._follower.follow(self._places)

    def stop(self) -> None:
        """The work itself ends with the game's."""
        self._stopped = True
        self._watcher.stop()
        self._follower.stop()

    def open(self, place: str | Path | None) -> None:
        """Indexes a folder or zip for this window alone. `library.keys(library.opened)` are its items."""
        self.library.set_opened(os.path.realpath(place) if place else None)
        self._follow_places()

    def candidate(self, key: str) -> "Candidate | None":
        """What to import or preview. It pickles, and nothing has been opened."""
        from asset_studio.jobs.library.candidates import candidate_of

        item = self.library.item(key)
        kit = item and self.library.kit(item.kit)
        return candidate_of(item, kit) if item and kit else None

    def want(self, pictures: Sequence[tuple[str, int]]) -> None:
        """For what is on screen, by key and size: facts, verdict and, but for size 0, thumbnail."""
        self._request(lambda work: work.requests.want(pictures))

    def judge(self, keys: Iterable[str]) -> None:
        """Their verdicts too, for a search such as `is:failing`. It takes the place of the last call."""
        self._request(lambda work: work.requests.judge_only(keys))

    def refresh(self, retry: bool = False) -> None:
        """Any thread. With `retry`, also tries again what could not be read."""
        if self._is_shared:
            self._request(lambda work: work.refresh(retry))

    def set_paused(self, paused: bool) -> None:
        """While paused, only new kits are listed, and only what is on screen is read."""
        self._request(lambda work: setattr(work, "paused", paused))

    def _request(self, action: Callable[["LibraryWork"], object]) -> None:
        with self._request_lock:
            self._requests += 1
            self._inbox.put(action)
        self._background.wake()

    def _follow_places(self) -> None:
        places, opened = self.library.places, self.library.opened
        if opened and not any(Path(opened).is_relative_to(each) for each in places):
            places = (opened, *places)
        if places == self._places:
            return
        self._places = places
        self._request(lambda work: work.indexer.set_places(places))
        if not self._is_shared:
            self._is_shared = True
            self._background.share(self._make_work)
        if self._started and not self._stopped:
            self._follower.follow(places)

    def _make_work(self, opener: "Opener") -> "LibraryWork":
        from asset_studio.jobs.library.work import LibraryWork

        def on_updates(updates: LibraryUpdates) -> None:
            self._post(lambda: self._take(updates))

        return LibraryWork(self.library, self._inbox, on_updates, self._project.target, opener)

    def _follow_target(self) -> None:
        target = self._project.target
        self._request(lambda work: work.set_target(target))
        self.library.forget_verdicts()

    def _take(self, updates: LibraryUpdates) -> None:
        if self._stopped:
            return
        self._answered, self._working = updates.answered, updates.busy
        verdicts = updates.verdicts if updates.target == rules_key(self._project.target) else {}
        self.library.record(updates.kits, updates.items, verdicts, updates.away, updates.withdrawn)
        self._is_prepared &= not (updates.items or updates.kits)
        if not (self._is_prepared or updates.busy):
            self._is_prepared = True
            self.library.prepare_search()
        if updates.bitmaps:
            self.drawn.emit(updates.bitmaps)
        if updates.indexing != self.indexing:
            self.indexing = updates.indexing
            self.progressed.emit()
