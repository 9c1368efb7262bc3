"""Work beside a game's own that shares its thread and its workers, since each worker costs 100 MB."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from asset_studio.jobs.workers.pool import TIME_LIMIT, JobResult


@dataclass(frozen=True, slots=True, eq=False)
class SideJob:
    """A job for a worker, and what takes its result on the background thread."""

    call: Callable[[], object]
    take: Callable[[JobResult[Any]], object]
    time_limit: float = TIME_LIMIT


class SideWork(Protocol):
    """Offers jobs to the dispatcher, which takes them when the game has none more pressing."""

    @property
    def waiting(self) -> int:
        """How many jobs the user is waiting for."""

    def turn(self) -> float:
        """A small step of its own work. Gives the seconds until it wants the next."""

    def next_job(self, urgent: bool) -> SideJob | None:
        """An `urgent` one is for what is on screen. Each that is given is run."""

    def close(self) -> None: ...
