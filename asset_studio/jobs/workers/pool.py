"""Worker processes, for work that would hold the GIL, or might crash or hang.

The standard pools will not do: one dead worker breaks them all, and they cannot stop one that hangs.
This module imports nothing heavy, since a worker runs it before it sets up numpy and OpenGL.
"""

import ctypes
import faulthandler
import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from typing import Any, Generic, TypeVar

from asset_studio.core.errors import AssetError
from asset_studio.jobs.workers.messages import Message, pack, receive, send, unpack
from asset_studio.jobs.workers.running import core_count

TIME_LIMIT = 90.0
_SPARE_LIFE = 20.0
"""Seconds that a worker beyond those that are kept may stand idle."""
_PATIENCE = 1.0
"""Seconds that work waits behind busy workers before it is worth starting another."""
_LONG_QUEUE = 30
_LARGE_JOB = 0.1
"""Seconds."""
_M_ARENA_MAX = -8


_log = logging.getLogger(__name__)

Ticket = TypeVar("Ticket")


@dataclass(frozen=True, slots=True)
class JobResult(Generic[Ticket]):
    """How the job that was submitted under `ticket` ended."""

    ticket: Ticket
    value: Any = None
    error: AssetError | None = None


def default_size() -> int:
    return max(2, min(4, core_count() // 2))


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
    """One process, and the job that it is on."""

    def __init__(self, background: bool) -> None:
        # Forking a process that holds Qt, OpenGL and threads is unsafe, and not possible everywhere.
        context = multiprocessing.get_context("spawn")
        self.channel, theirs = socket.socketpair()
        self.process = context.Process(target=_serve, args=(theirs,), name="asset-studio worker", daemon=True)
        try:
            with theirs, _ctrl_c_held_back():
                self.process.start()
        except OSError:
            self.channel.close()
            raise
        if background:
            self._lower_priority()
        self.ticket: Ticket | None = None
        self.since = time.monotonic()
        self.time_limit = TIME_LIMIT

    def _lower_priority(self) -> None:
        """From the parent, so that the start of Python already gives way to the window."""
        if sys.platform == "win32":
            below_normal = 0x4000
            ctypes.WinDLL("kernel32").SetPriorityClass(ctypes.c_void_p(self.process.sentinel), below_normal)
        elif self.process.pid:
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self.process.pid, os.nice(0) + 10)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.channel.close()


class Pool(Generic[Ticket]):
    """Runs jobs in worker processes, and turns a crash or a hang into an error of that one job.

    Driven by one thread, which hands out one job a worker, so that it can reorder all the rest.
    `background` workers leave the cores to the window.
    """

    def __init__(self, size: int | None = None, background: bool = True, kept: int = 1) -> None:
        self._size = size or default_size()
        self._background = background
        self._kept = kept
        self._remedy = f"Export the file again, or {'refresh to ' * background}try once more."
        self._workers: list[_Worker[Ticket]] = []
        self._unstarted: list[JobResult[Ticket]] = []

    @property
    def running(self) -> list[Ticket]:
        started = [worker.ticket for worker in self._workers if worker.ticket is not None]
        return started + [outcome.ticket for outcome in self._unstarted]

    @property
    def worker_count(self) -> int:
        return len(self._workers)

    def has_idle(self) -> bool:
        return self._idle_worker() is not None

    def has_room(self, waiting: int) -> bool:
        """A worker costs half a second and 100 MB, so another starts only if `waiting` jobs repay it."""
        if self._unstarted:
            return False
        if not self._workers or any(worker.ticket is None for worker in self._workers):
            return True
        stuck = all(time.monotonic() - worker.since > _PATIENCE for worker in self._workers)
        return len(self._workers) < self._size and (stuck or waiting >= _LONG_QUEUE)

    def submit(
        self, ticket: Ticket, job: Callable[[], object], time_limit: float = TIME_LIMIT, fresh: bool = False
    ) -> None:
        """`job` and its result must pickle. Its outcome comes from `collect`, whatever happens.

        It goes to a new worker if none is idle, or if it asks for a `fresh` one.
        """
        try:
            message = pack((job, time_limit))
            if fresh or (worker := self._idle_worker()) is None:
                worker = _Worker(self._background)
                self._workers.append(worker)
        except OSError as error:
            self._unstarted.append(JobResult(ticket, error=not_started(str(error))))
        except Exception as error:  # pickling raises many kinds
            self._unstarted.append(_result(ticket, _fault(error)))
        else:
            worker.ticket, worker.since, worker.time_limit = ticket, time.monotonic(), time_limit
            with suppress(OSError):  # it has just died, which `collect` finds
                send(worker.channel, message)

    def collect(self, timeout: float, wake: Sequence[Any] = ()) -> list[JobResult[Ticket]]:
        """Waits until a job ends, one of the sockets in `wake` can be read, or `timeout` seconds pass."""
        outcomes, self._unstarted = self._unstarted, []
        busy = [worker for worker in self._workers if worker.ticket is not None]
        # On Windows, a worker that dies as it starts leaves its socket open.
        signs = [sign for worker in busy for sign in (worker.channel, worker.process.sentinel)]
        ready = wait([*signs, *wake], 0 if outcomes else timeout)
        for worker in list(self._workers):
            age = time.monotonic() - worker.since
            if worker.ticket is None:
                if age > _SPARE_LIFE and len(self._workers) > self._kept:
                    self._dismiss(worker)
            elif worker.channel in ready:
                outcomes.append(self._receive(worker, worker.ticket))
            elif worker.process.sentinel in ready:
                outcomes.append(self._crashed(worker, worker.ticket))
            elif age > worker.time_limit:
                self._dismiss(worker)
                cause = f"reading it took more than {worker.time_limit:g} seconds, so it was stopped"
                outcomes.append(
                    JobResult(worker.ticket, error=AssetError("worker-hung", cause, self._remedy))
                )
        return outcomes

    def stop(self, ticket: Ticket) -> None:
        """Kills the worker that is on this job, which then has no outcome."""
        for worker in [each for each in self._workers if each.ticket is ticket]:
            self._dismiss(worker)

    def close(self) -> None:
        """Workers write nothing, so they are simply killed."""
        for worker in list(self._workers):
            self._dismiss(worker)

    def _idle_worker(self) -> _Worker[Ticket] | None:
        for dead in [each for each in self._workers if each.ticket is None and not each.process.is_alive()]:
            self._dismiss(dead)
        return next((each for each in self._workers if each.ticket is None), None)

    def _receive(self, worker: _Worker[Ticket], ticket: Ticket) -> JobResult[Ticket]:
        try:
            reply = unpack(receive(worker.channel))
        except (EOFError, OSError):
            return self._crashed(worker, ticket)
        except Exception as error:  # out of memory, perhaps with half of the reply unread
            self._dismiss(worker)
            return _result(ticket, _fault(error))
        worker.ticket, worker.since = None, time.monotonic()
        return _result(ticket, reply)

    def _crashed(self, worker: _Worker[Ticket], ticket: Ticket) -> JobResult[Ticket]:
        worker.process.join(1)
        self._dismiss(worker)
        cause = f"the process that was reading it crashed ({_ending(worker.process.exitcode)})"
        return JobResult(ticket, error=AssetError("worker-crashed", cause, self._remedy))

    def _dismiss(self, worker: _Worker[Ticket]) -> None:
        self._workers.remove(worker)
        worker.stop()


def not_started(why: str) -> AssetError:
    cause = f"no worker process could be started ({why})"
    return AssetError("worker-failed", cause, "Close other programs, then try again.")


def _ending(status: int | None) -> str:
    return next((each.name for each in signal.Signals if -each == status), f"status {status}")


_Reply = tuple[object, AssetError | None, str]
"""A value or an error, and the traceback of an error that nothing expected."""


def _fault(error: Exception) -> _Reply:
    cause = f"reading it failed unexpectedly ({type(error).__name__}: {error})"
    return None, AssetError("worker-failed", cause, "The log has the details."), traceback.format_exc()


def _result(ticket: Ticket, reply: _Reply) -> JobResult[Ticket]:
    value, error, trace = reply
    if trace:
        _log.error("a worker's job failed\n%s", trace)
    return JobResult(ticket, value, error)


def _serve(channel: socket.socket) -> None:
    _set_up()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with channel, open(os.devnull, "w") as nowhere, suppress(EOFError, OSError):  # noqa: PTH123
        while True:
            request = receive(channel)
            start = time.process_time()
            send(channel, _answer(request, nowhere.fileno()))
            faulthandler.cancel_dump_traceback_later()
            del request
            if time.process_time() - start > _LARGE_JOB:
                give_memory_back()


def _answer(request: Message, nowhere: int) -> Message:
    try:
        job, time_limit = unpack(request)
        # Needs no GIL, so it also ends a worker that hangs in native code after its parent was killed.
        faulthandler.dump_traceback_later(time_limit + 5, exit=True, file=nowhere)
        return pack((job(), None, ""))
    except AssetError as error:
        return pack((None, error, ""))
    except Exception as error:
        return pack(_fault(error))


def _set_up() -> None:
    """Leaves Ctrl+C to the parent, and keeps the worker to one core and little memory."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(OPENBLAS_NUM_THREADS="1", LP_NUM_THREADS="0")
    if sys.platform == "linux" and (tune := getattr(ctypes.CDLL(None), "mallopt", None)):
        tune(_M_ARENA_MAX, 1)  # each thread's own arena would keep memory that cannot be given back


def give_memory_back() -> None:
    """glibc keeps what a large texture used, often 80 MB, unless it is asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
