"""Draws a batch of pictures, two at a time where that is quicker."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue
from typing import Self, TypeVar

from asset_studio.core.errors import AssetError
from asset_studio.render.headless import Headless

_T = TypeVar("_T")
_MOST_PIXELS = 512 * 512  # a larger picture keeps every core busy by itself
_FEWEST_PICTURES = 4  # a second context must link its own shaders


class HeadlessPool:
    """Runs drawing jobs on a `Headless`, which it closes.

    A software driver compiles shaders and places vertices on the calling thread alone, so a batch of
    small pictures gets a second context and two threads. Otherwise a job runs before `submit` returns.
    """

    def __init__(self, first: Headless, pictures: int, size: tuple[int, int]) -> None:
        self._owned = ExitStack()
        self._idle: SimpleQueue[Headless] = SimpleQueue()
        self._idle.put(self._owned.enter_context(first))
        self._threads: ThreadPoolExecutor | None = None
        if first.is_software_egl and pictures >= _FEWEST_PICTURES and size[0] * size[1] <= _MOST_PIXELS:
            self._idle.put(self._owned.enter_context(Headless()))
            self._threads = self._owned.enter_context(ThreadPoolExecutor(2))
        self.depth = 8 if self._threads else 1
        """How many jobs to submit beyond the one that is waited for."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._owned.close()

    def submit(self, job: Callable[[Headless], _T]) -> Future[_T]:
        if self._threads:
            return self._threads.submit(self._run, job)
        done: Future[_T] = Future()
        try:
            done.set_result(self._run(job))
        except AssetError as error:
            done.set_exception(error)
        return done

    def _run(self, job: Callable[[Headless], _T]) -> _T:
        headless = self._idle.get()
        try:
            return job(headless)
        finally:
            self._idle.put(headless)
