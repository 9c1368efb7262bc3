"""Worker processes, for work that would hold the GIL, or might crash or hang.

The standard pools will not do: one dead worker breaks them all, and they cannot stop one that hangs.
This module imports nothing heavy, since a worker runs it before it sets up numpy and OpenGL.
"""

import ctypes
import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, TypeVar

from asset_studio.core.errors import AssetError

TIME_LIMIT = 90.0
_SPARE_LIFE = 20.0
"""Seconds that a worker other than the first may stand idle."""
_PATIENCE = 1.0
"""Seconds that work waits behind busy workers before it is worth starting another."""
_LONG_QUEUE = 30
_LARGE_JOB = 0.1
"""Seconds."""

Ticket = TypeVar("Ticket")


@dataclass(frozen=True, slots=True)
class JobResult(Generic[Ticket]):
    ticket: Ticket
    value: Any = None
    error: AssetError | None = None


def default_size() -> int:
    return max(2, min(4, (os.cpu_count() or 1) // 2))


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A new process inherits the mask, so a Ctrl+C cannot reach it before it has learnt to ignore one."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # now, because starting it clears the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Worker(Generic[Ticket]):
    def __init__(self) -> None:
        # Forking a process that holds Qt, OpenGL and threads is unsafe, and not possible everywhere.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,), name="asset-studio worker", daemon=True)
        with theirs, _ctrl_c_held_back():
            self.process.start()
        self.ticket: Ticket | None = None
        self.since = time.monotonic()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Pool(Generic[Ticket]):
    """Driven by one thread, which hands out one job a worker, so that it can reorder all the rest."""

    def __init__(self, size: int | None = None, time_limit: float = TIME_LIMIT) -> None:
        self._size = size or default_size()
        self._time_limit = time_limit
        self._workers: list[_Worker[Ticket]] = []
        self._unstarted: list[JobResult[Ticket]] = []

    @property
    def running(self) -> list[Ticket]:
        started = [worker.ticket for worker in self._workers if worker.ticket is not None]
        return started + [outcome.ticket for outcome in self._unstarted]

    @property
    def is_cold(self) -> bool:
        return not self._workers

    def has_room(self, waiting: int) -> bool:
        """A worker costs half a second and 100 MB, so another starts only if `waiting` jobs repay it."""
        if self._unstarted:
            return False
        if not self._workers or any(worker.ticket is None for worker in self._workers):
            return True
        stuck = all(time.monotonic() - worker.since > _PATIENCE for worker in self._workers)
        return len(self._workers) < self._size and (stuck or waiting >= _LONG_QUEUE)

    def submit(self, ticket: Ticket, job: Callable[[], object]) -> None:
        """`job` and its result must pickle. Its outcome comes from `collect`, whatever happens."""
        for dead in [each for each in self._workers if each.ticket is None and not each.process.is_alive()]:
            self._dismiss(dead)
        worker = next((each for each in self._workers if each.ticket is None), None)
        if worker is None:
            try:
                worker = _Worker()
            except OSError as error:
                cause = f"no worker process could be started ({error})"
                failure = AssetError("worker-failed", cause, "Close other programs, then refresh.")
                self._unstarted.append(JobResult(ticket, error=failure))
                return
            self._workers.append(worker)
        worker.ticket, worker.since = ticket, time.monotonic()
        with suppress(OSError):  # it has just died, which `collect` finds
            worker.pipe.send((job, self._time_limit))

    def collect(self, timeout: float, wake: Sequence[Any] = ()) -> list[JobResult[Ticket]]:
        """Waits until a job ends, one of the sockets in `wake` can be read, or `timeout` seconds pass."""
        outcomes, self._unstarted = self._unstarted, []
        busy = [worker for worker in self._workers if worker.ticket is not None]
        ready = wait([*(worker.pipe for worker in busy), *wake], 0 if outcomes else timeout)
        for worker in list(self._workers):
            age = time.monotonic() - worker.since
            if worker.ticket is None:
                if age > _SPARE_LIFE and len(self._workers) > 1:
                    self._dismiss(worker)
            elif worker.pipe in ready:
                outcomes.append(self._receive(worker, worker.ticket))
            elif age > self._time_limit:
                self._dismiss(worker)
                cause = f"reading it took more than {self._time_limit:g} seconds, so it was stopped"
                outcomes.append(
                    JobResult(worker.ticket, error=AssetError("worker-hung", cause, _EXPORT_AGAIN))
                )
        return outcomes

    def close(self) -> None:
        """Workers write nothing, so they are simply killed."""
        for worker in list(self._workers):
            self._dismiss(worker)

    def _receive(self, worker: _Worker[Ticket], ticket: Ticket) -> JobResult[Ticket]:
        try:
            value, error = worker.pipe.recv()
        except (EOFError, OSError):
            worker.process.join(1)
            self._dismiss(worker)
            cause = f"the process that was reading it crashed (status {worker.process.exitcode})"
            return JobResult(ticket, error=AssetError("worker-crashed", cause, _EXPORT_AGAIN))
        worker.ticket, worker.since = None, time.monotonic()
        return JobResult(ticket, value, error)

    def _dismiss(self, worker: _Worker[Ticket]) -> None:
        self._workers.remove(worker)
        worker.stop()


_EXPORT_AGAIN = "Export the file again, or refresh to try once more."


def _serve(pipe: Connection) -> None:
    _stand_back()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with open(os.devnull, "w") as nowhere, suppress(EOFError, OSError):  # noqa: PTH123
        while True:
            job, time_limit = pipe.recv()
            # Needs no GIL, so it also ends a worker that hangs in native code after its parent was killed.
            faulthandler.dump_traceback_later(time_limit + 5, exit=True, file=nowhere)
            start = time.process_time()
            pipe.send(_run(job))
            faulthandler.cancel_dump_traceback_later()
            if time.process_time() - start > _LARGE_JOB:
                give_memory_back()


def _run(job: Callable[[], object]) -> tuple[object, AssetError | None]:
    try:
        return job(), None
    except AssetError as error:
        return None, error
    except Exception as error:
        cause = f"reading it failed unexpectedly ({type(error).__name__}: {error})"
        return None, AssetError("worker-failed", cause, _EXPORT_AGAIN)


def _stand_back() -> None:
    """Leaves the cores to the window, and Ctrl+C to the parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(OPENBLAS_NUM_THREADS="1", LP_NUM_THREADS="0")
    if sys.platform != "win32":
        with suppress(OSError):
            os.nice(10)


def give_memory_back() -> None:
    """glibc keeps what a large texture used, often 80 MB, unless it is asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
