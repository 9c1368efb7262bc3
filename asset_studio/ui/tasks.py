"""Work on threads, with its answers delivered on the GUI thread."""

import logging
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal, Slot

from asset_studio.core.errors import AssetError
from asset_studio.jobs.progress import Cancelled, Progress

UNEXPECTED = "unexpected"
"""The code of the error that stands for any other exception, which is logged and shown as a bug."""

_THREADS = 5
"""One more than the panels need, for the reading ahead."""

_log = logging.getLogger(__name__)


@dataclass(eq=False)
class Task:
    """One piece of work that was started, and who gets its answer."""

    on_done: Callable[[Any], object]
    on_error: Callable[[AssetError], object] | None
    key: Hashable | None
    label: str | None
    progress: Progress
    future: Future[Any]
    dropped: bool = False


class Tasks(QObject):
    """Runs work on threads, and calls back on the GUI thread. Only `post` may be called from another."""

    labelled_changed = Signal()
    failed = Signal(object)
    """An `AssetError` that its task had no `on_error` for."""
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._threads = ThreadPoolExecutor(_THREADS, "task")
        self._running: list[Task] = []
        self._closed = False
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._running)

    @property
    def labelled(self) -> list[Task]:
        return [task for task in self._running if task.label and not task.dropped]

    def run(
        self,
        work: Callable[..., Any],
        on_done: Callable[[Any], object],
        on_error: Callable[[AssetError], object] | None = None,
        key: Hashable | None = None,
        label: str | None = None,
        stoppable: bool = False,
    ) -> Progress:
        """With a `label`, `work` gets a `Progress`, which the status bar shows. A newer `key` drops an older.

        `stoppable` work gets one too, unshown, to learn that it was dropped.
        Work that ends in `Cancelled` calls neither callback. However else it fails, `on_error` is called.
        """
        progress = Progress()
        if self._closed:
            return progress
        if key is not None:
            self.cancel(key)
        future = self._threads.submit(work, progress) if label or stoppable else self._threads.submit(work)
        task = Task(on_done, on_error, key, label, progress, future)
        self._running.append(task)
        # The callback must not hold the task: that cycle would keep each result alive until a collection.
        future.add_done_callback(lambda done: self.post(lambda: self._finish(done)))
        if label:
            self.labelled_changed.emit()
        return progress

    def cancel(self, key: Hashable) -> None:
        """Asks the work under `key` to stop, and drops its answer."""
        for task in self._running:
            if task.key == key:
                self._drop(task)

    def post(self, call: Callable[[], object]) -> None:
        """From any thread."""
        if not self._closed:
            self._posted.emit(call)

    def shutdown(self) -> None:
        """Waits for what has started, so that no write is cut short."""
        self._closed = True
        for task in self._running:
            self._drop(task)
        self._threads.shutdown()
        self._running.clear()

    def _drop(self, task: Task) -> None:
        task.dropped = True
        task.progress.cancel()
        task.future.cancel()

    @Slot(object)
    def _call(self, call: Callable[[], object]) -> None:
        if not self._closed:
            call()

    def _finish(self, future: Future[Any]) -> None:
        task = next(each for each in self._running if each.future is future)
        self._running.remove(task)
        if task.label:
            self.labelled_changed.emit()
        if task.dropped:
            return
        try:
            value = task.future.result()
        except Cancelled:
            return
        except AssetError as error:
            (task.on_error or self.failed.emit)(error)
        except Exception as error:
            _log.exception("a task failed")
            if task.on_error:
                task.on_error(
                    AssetError(UNEXPECTED, f"it failed unexpectedly ({error!r})", "The log has the details.")
                )
        else:
            task.on_done(value)
