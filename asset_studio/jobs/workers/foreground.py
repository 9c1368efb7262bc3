"""Worker processes for what the user is waiting for: previews, repairs and imports."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from asset_studio.core.errors import AssetError, naming
from asset_studio.jobs.progress import Cancelled, Progress
from asset_studio.jobs.workers.pool import TIME_LIMIT, JobResult, Pool, default_size, not_started
from asset_studio.jobs.workers.running import Runner, Value
from asset_studio.jobs.workers.waking import Waker

CONVERSION_TIME_LIMIT = 300.0
"""For repairs and imports, where a large file honestly takes minutes."""

_POLL = 0.02
_KEPT = 2
"""A click then finds a worker ready while another still reads the last file."""
_LULL = 1.0
"""Seconds without a job after which the second is started."""
_PATIENCE = 0.1
"""Seconds that calls may wait, in all, before another worker is started for them."""
_GRACE = 2.0
"""Seconds that a cancelled job may run on. Most end sooner than a new worker would be ready."""


@dataclass(eq=False)
class _Call:
    """One job, and the answer that a thread is waiting for."""

    job: Callable[[], object]
    progress: Progress
    time_limit: float
    answer: Future[Any] = field(default_factory=Future)
    cancelled_at: float | None = None


class ForegroundWorkers:
    """Runs jobs for any thread that can wait, in workers of normal priority, and keeps those warm.

    `warm_up` is each worker's first job: it imports what the others will need. With `on_spec` there is one
    worker, of low priority, for work that the user has not asked for yet.
    """

    def __init__(self, warm_up: Callable[[], object], on_spec: bool = False) -> None:
        self._kept, self._most = (1, 1) if on_spec else (_KEPT, default_size() + 1)
        self._warm_up = _Call(warm_up, Progress(), TIME_LIMIT)
        self._waiting: deque[_Call] = deque()
        self._lock = threading.Lock()
        self._closed = False
        self._waker = Waker()
        self._thread = threading.Thread(target=self._serve, name="foreground", daemon=True)
        # The rest belongs to that thread.
        self._pool: Pool[_Call] = Pool(background=on_spec, kept=self._kept)
        self._may_start = True
        """Whether a worker may start unasked. Once a job, lest failing starts go on for ever."""
        self._last_job = 0.0
        self._waited = 0.0

    def start(self) -> None:
        """Starts a worker now, and not with the first job."""
        with self._lock:
            if not self._closed and self._thread.ident is None:
                self._thread.start()

    def runner(self, progress: Progress, time_limit: float = TIME_LIMIT) -> Runner:
        """Its calls block, so they are not for the GUI thread. They raise `Cancelled` once `progress` is."""

        def run(job: Callable[[], Value], path: str, /) -> Value:
            answer: Future[Value] = Future()
            self.start()
            with self._lock:
                if self._closed:
                    raise Cancelled
                self._waiting.append(_Call(job, progress, time_limit, answer))
                self._waker.wake()
            with naming(path):
                return answer.result()

        return run

    def close(self) -> None:
        """Returns once the workers have ended. Calls that are under way raise `Cancelled`."""
        with self._lock:
            self._closed = True
        self._waker.wake()
        if self._thread.is_alive():
            self._thread.join()
        self._waker.close()

    def _serve(self) -> None:
        try:
            while not self._closed:
                self._turn()
                self._waker.reset()
        finally:
            with self._lock:
                self._closed = True
            for call in (*self._waiting, *self._pool.running):
                if not call.answer.done():
                    call.answer.set_exception(Cancelled())
            self._pool.close()

    def _turn(self) -> None:
        self._drop_cancelled()
        while self._waiting and self._pool.has_idle():
            call, self._may_start = self._waiting.popleft(), True
            self._pool.submit(call, call.job, call.time_limit)
        if self._needs_worker():
            self._waited, self._may_start = 0.0, False
            self._pool.submit(self._warm_up, self._warm_up.job, fresh=True)
        start, behind = time.monotonic(), bool(self._waiting)
        results = self._pool.collect(_POLL if self._pool.running else _LULL, [self._waker.reader])
        if behind and self._warm_up not in self._pool.running:
            self._waited += time.monotonic() - start
        for result in results:
            self._take(result)

    def _needs_worker(self) -> bool:
        """Calls stay in the queue while it starts, and go to whichever worker is free first."""
        running, count = self._pool.running, self._pool.worker_count
        if not running:
            self._waited = 0.0
            in_lull = time.monotonic() - self._last_job >= _LULL
            wanted = self._kept if in_lull else 1
            return (self._may_start and count < wanted) or (bool(self._waiting) and not count)
        self._last_job = time.monotonic()
        # One more than the cores would take, so that a click need not wait for a whole batch.
        has_room = count < self._most and self._warm_up not in running
        return has_room and self._waited > _PATIENCE and bool(self._waiting) and not self._pool.has_idle()

    def _take(self, result: JobResult[_Call]) -> None:
        call = result.ticket
        if call is self._warm_up:
            if result.error and not self._pool.worker_count and self._waiting:
                self._waiting.popleft().answer.set_exception(_start_failure(result.error))
        elif call.answer.done():
            return
        elif result.error:
            call.answer.set_exception(result.error)
        else:
            call.answer.set_result(result.value)

    def _drop_cancelled(self) -> None:
        with self._lock:
            for call in [each for each in self._waiting if each.progress.cancelled]:
                self._waiting.remove(call)
                call.answer.set_exception(Cancelled())
        for call in self._pool.running:
            if call.cancelled_at is None and call.progress.cancelled:
                call.cancelled_at = time.monotonic()
                call.answer.set_exception(Cancelled())
            elif call.cancelled_at is not None and time.monotonic() - call.cancelled_at > _GRACE:
                self._pool.stop(call)


def _start_failure(error: AssetError) -> AssetError:
    """The file is not to blame for a worker that died before it was given any."""
    return error if error.code == "worker-failed" else not_started("it ended as it started")
