"""Follows the library's places from a process of its own.

Setting up the watch of a tree holds the GIL while every folder is visited: a second, in a large library.
"""

import threading
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from asset_studio.jobs.background.watcher import Watcher
from asset_studio.jobs.workers.waking import Waker

_LONGEST_WAIT = 30.0
_PAUSE_AFTER_ERROR = 5.0


class PlaceFollower:
    """Calls `on_change`, on its own thread, when something in the places may have changed."""

    def __init__(self, on_change: Callable[[], object]) -> None:
        self._on_change = on_change
        self._places: tuple[str, ...] = ()
        self._stop = threading.Event()
        self._waker = Waker()
        self._thread = threading.Thread(target=self._run, name="library watcher", daemon=True)

    def follow(self, places: Sequence[str]) -> None:
        self._places = tuple(places)
        self._waker.wake()
        if places and self._thread.ident is None:
            self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        self._waker.wake()
        if self._thread.is_alive():
            self._thread.join()
        self._waker.close()

    def _run(self) -> None:
        from asset_studio.jobs.workers.pool import Pool

        pool: Pool[tuple[str, ...]] = Pool(1)
        followed: tuple[str, ...] = ()
        try:
            while not self._stop.is_set():
                if followed != self._places:
                    followed = self._places
                    pool.close()
                if followed and not pool.running:
                    pool.submit(followed, partial(_next_change, followed))
                for result in pool.collect(_LONGEST_WAIT, [self._waker.reader]):
                    if result.error:
                        self._stop.wait(_PAUSE_AFTER_ERROR)
                    if result.error or result.value:
                        self._on_change()
                self._waker.reset()
        finally:
            pool.close()


def _next_change(places: tuple[str, ...]) -> bool:
    changed = _watch(places)
    if found := changed.wait(_LONGEST_WAIT):
        changed.clear()
    return found


@cache
def _watch(places: tuple[str, ...]) -> threading.Event:
    """It lasts as long as the process, so nothing is missed between two jobs."""
    changed = threading.Event()
    Watcher([Path(each) for each in places], None, changed.set, lambda: None).start()
    return changed
