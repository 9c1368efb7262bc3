"""Spreads a batch of jobs over all the cores."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, TypeVar

from asset_studio.core.errors import naming
from asset_studio.jobs.progress import Cancelled, Progress
from asset_studio.jobs.workers.foreground import CONVERSION_TIME_LIMIT
from asset_studio.jobs.workers.pool import Pool
from asset_studio.jobs.workers.running import Runner, run_here

Item = TypeVar("Item")

_POLL = 0.02


def spread(
    items: Sequence[Item],
    work: Callable[[Item, Runner], object],
    progress: Progress,
    warm_up: Callable[[], object],
    workers: int,
    here: bool,
) -> None:
    """Calls `work` for each item, from several threads. Each has a worker, for which its `Runner` stands.

    With `here` the calling thread decodes too, and so is done with a small batch before any worker is ready.
    The first error stops the rest, and is raised.
    """
    waiting, failed = deque(items), threading.Event()

    def drain(run: Runner) -> None:
        while not failed.is_set():
            progress.check()
            try:
                item = waiting.popleft()
            except IndexError:
                return
            work(item, run)

    def drain_by_worker() -> None:
        pool: Pool[str] = Pool(1, background=False)

        def run(job: Callable[[], Any], path: str, /) -> Any:
            pool.submit(path, job, CONVERSION_TIME_LIMIT)
            while not (results := pool.collect(_POLL)):
                if progress.cancelled or failed.is_set() or (job is warm_up and not waiting):
                    raise Cancelled
            with naming(path):
                if results[0].error:
                    raise results[0].error
            return results[0].value

        with closing(pool):
            try:
                run(warm_up, "")
                drain(run)
            except Cancelled:
                return
            except BaseException:
                failed.set()
                raise

    with ThreadPoolExecutor(max(workers, 1), "spread") as threads:
        try:
            ends = [threads.submit(drain_by_worker) for _ in range(workers)]
            if here:
                drain(run_here)
            for end in ends:
                end.result()
        except BaseException:
            failed.set()
            raise
    progress.check()
