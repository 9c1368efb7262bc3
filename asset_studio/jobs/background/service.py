"""The way to ask for background work on a game. It imports little, so that the window opens first."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from asset_studio.jobs.background.updates import OnBitmap, Updates
from asset_studio.jobs.workers.waking import Waker
from asset_studio.project.listing import Listing
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Kind, Scan

if TYPE_CHECKING:
    from asset_studio.jobs.background.dispatcher import Dispatcher
    from asset_studio.jobs.background.side_work import SideWork
    from asset_studio.jobs.preview.thumbnails import Opener

_PAUSE_AFTER_ERROR = 0.2

_log = logging.getLogger(__name__)


class BackgroundService:
    """Keeps a game's verdicts, looks and thumbnails up to date, from a thread of its own.

    Its methods only queue a request for that thread, so they return at once. `on_updates` runs there.
    """

    def __init__(
        self, root: str, target: Target, scan: Scan, on_updates: Callable[[Updates], object], opener: "Opener"
    ) -> None:
        self.requests = 0
        """How many were made, to compare with `Updates.answered`."""
        self._inbox: queue.SimpleQueue[Callable[[Dispatcher], object]] = queue.SimpleQueue()
        self._request_lock = threading.Lock()
        self._waker = Waker()
        self._stopping = False
        self._thread = threading.Thread(
            target=self._run, args=(root, target, scan, on_updates, opener), name="background", daemon=True
        )

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Returns once the workers and the thread have ended."""
        self._stopping = True
        self._waker.wake()
        if self._thread.is_alive():
            self._thread.join()
        self._waker.close()

    def restart(self, target: Target, scan: Scan) -> None:
        self._request(lambda work: work.tracker.restart(target, scan))

    def list_by(self, listing: Listing) -> None:
        """What the scans from now on leave out."""
        self._request(lambda work: setattr(work.tracker, "listing", listing))

    def refresh(self, retry: bool = False) -> None:
        """With `retry`, also tries again the files that made a worker crash or hang."""
        self._request(lambda work: work.refresh_soon(retry))

    def put_first(self, names: Iterable[str]) -> None:
        self._request(lambda work: work.tracker.queue.put_first(names))

    def want(self, pictures: Sequence[tuple[str, int]]) -> None:
        self._request(lambda work: work.tracker.want(pictures))

    def show_engine_view(self, wanted: bool) -> None:
        self._request(lambda work: work.tracker.show_engine_view(wanted))

    def set_paused(self, paused: bool) -> None:
        self._request(lambda work: work.tracker.queue.set_paused(paused))

    def draw_file(self, root: str, path: str, kind: Kind, reply_to: OnBitmap) -> None:
        self._request(lambda work: work.draw_file(root, path, kind, reply_to))

    def share(self, make: Callable[["Opener"], "SideWork"]) -> None:
        """Lends the thread and the workers to other work, which is made on that thread."""
        self._request(lambda work: work.share(make))

    def wake(self) -> None:
        """Gives that work a turn."""
        self._waker.wake()

    def _request(self, action: Callable[["Dispatcher"], object]) -> None:
        with self._request_lock:
            self.requests += 1
            self._inbox.put(action)
        self._waker.wake()

    def _run(
        self, root: str, target: Target, scan: Scan, on_updates: Callable[[Updates], object], opener: "Opener"
    ) -> None:
        from asset_studio.jobs.background.dispatcher import Dispatcher

        answered = 0
        with closing(Dispatcher(root, target, scan, on_updates, opener)) as dispatcher:
            while not self._stopping:
                try:
                    self._waker.reset()
                    while not self._inbox.empty():
                        answered += 1
                        self._inbox.get()(dispatcher)
                    # The ring that asked for a stop may just have been taken.
                    if not self._stopping:
                        dispatcher.turn(answered, self._waker.reader)
                except Exception:
                    _log.exception("the background work failed")
                    time.sleep(_PAUSE_AFTER_ERROR)
