"""How long work reports itself, and is stopped."""

import threading
from collections.abc import Callable


class Cancelled(Exception):
    """Ends work that was asked to stop."""


class Progress:
    """Tells how far a job has come, and lets it be stopped.

    `on_step` runs on the working thread. `cancel` may be called from any.
    """

    def __init__(self, on_step: Callable[["Progress"], object] | None = None) -> None:
        self.total = 0
        self.done = 0
        self.label = ""
        self._on_step = on_step
        self._stop = threading.Event()

    def start(self, total: int, label: str = "") -> None:
        self.total, self.done, self.label = total, 0, label
        self._report()

    def advance(self, label: str = "") -> None:
        self.done += 1
        self.label = label or self.label
        self._report()

    def cancel(self) -> None:
        self._stop.set()

    @property
    def cancelled(self) -> bool:
        return self._stop.is_set()

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def _report(self) -> None:
        if self._on_step:
            self._on_step(self)
