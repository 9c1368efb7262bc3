"""Feeds the workers from the tracker, and gives it what they find."""

import math
import socket
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from asset_studio.core.sources import open_source
from asset_studio.jobs.background.queue import WorkKind
from asset_studio.jobs.background.reporter import REPORT_EVERY, Reporter
from asset_studio.jobs.background.side_work import SideJob, SideWork
from asset_studio.jobs.background.tracker import Tracker
from asset_studio.jobs.background.updates import THUMBNAIL_SIZE, OnBitmap, Updates
from asset_studio.jobs.background.worker_jobs import WorkerJob, examine_some, warm_up_job
from asset_studio.jobs.cache.database import CacheDatabase
from asset_studio.jobs.preview.thumbnails import Opener, scaled_bitmap
from asset_studio.jobs.workers.pool import TIME_LIMIT, JobResult, Pool, default_size
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind, Scan

_IDLE_WAIT = 1.0
_WARM_UP_AFTER = 2.0
_BATCH_TIME_LIMIT = 15.0
"""Seconds that one slow file may hold up the rest of its batch. It then gets the full time, alone."""


@dataclass(frozen=True, slots=True)
class Assignment:
    """What a worker was given, and so what to do with its result."""

    work: WorkKind
    jobs: Sequence[WorkerJob]
    """Several only for verdicts and facts."""
    reply_to: OnBitmap | None = None
    """Set for a picture of something outside the game."""


class Dispatcher:
    """Hands the tracker's work to the pool, a turn at a time. Make it, use it and close it on one thread."""

    def __init__(
        self, root: str, target: Target, scan: Scan, on_updates: Callable[[Updates], object], opener: Opener
    ) -> None:
        self._store = CacheDatabase()
        self.tracker = Tracker(root, self._store, target, scan)
        self._pool: Pool[Assignment | SideJob] = Pool()
        self._side: SideWork | None = None
        self._reporter = Reporter(self.tracker, on_updates)
        self._opener = opener
        self._outside_jobs: deque[Assignment] = deque()
        self._refresh_wanted = self._retry_wanted = False
        self._warm_up_at = time.monotonic() + _WARM_UP_AFTER

    def close(self) -> None:
        self._pool.close()
        self.tracker.save()
        self._store.close()
        if self._side:
            self._side.close()

    def share(self, make: Callable[[Opener], SideWork]) -> None:
        self._side = make(self._opener)

    def refresh_soon(self, retry: bool) -> None:
        """Any number of these before the next turn are one scan."""
        self._refresh_wanted = True
        self._retry_wanted |= retry

    def draw_file(self, root: str, path: str, kind: Kind, reply_to: OnBitmap) -> None:
        job = WorkerJob(open_source(root), self.tracker.target, Asset(path, kind, path))
        self._outside_jobs.append(Assignment(WorkKind.THUMBNAIL, [job], reply_to))

    def turn(self, answered: int, wake_reader: socket.socket) -> None:
        """A small step of the work. With none to do itself, it waits for a worker or for `wake_reader`."""
        if self._refresh_wanted:
            retry, self._refresh_wanted, self._retry_wanted = self._retry_wanted, False, False
            self.tracker.refresh(retry)
        looking = self.tracker.look_up_some()
        side_patience = self._side.turn() if self._side else _IDLE_WAIT
        self._warm_up()
        self._feed_workers()
        held_back = not self._reporter.report(self._busy, answered)
        patience = 0 if looking else REPORT_EVERY if held_back else _IDLE_WAIT
        for outcome in self._pool.collect(min(patience, side_patience), [wake_reader]):
            if isinstance(ticket := outcome.ticket, SideJob):
                ticket.take(outcome)
            else:
                self._take(ticket, outcome)

    def _warm_up(self) -> None:
        """A game that came whole from the cache started no worker, and its next save would wait for one."""
        if time.monotonic() > self._warm_up_at and not self._pool.worker_count:
            self._warm_up_at = math.inf
            job = warm_up_job(self.tracker.target)
            self._outside_jobs.append(Assignment(WorkKind.THUMBNAIL, [job], lambda _: None))

    def _feed_workers(self) -> None:
        queue, now = self.tracker.queue, time.monotonic()
        shown = self._side.waiting if self._side else 0
        while self._pool.has_room(queue.waiting + len(self._outside_jobs) + shown):
            of_game = (each for each in self._assignments if not each.reply_to)
            running = {job.asset.name: each.work for each in of_game for job in each.jobs}
            due = queue.next_batch(running, now, urgent_only=True)
            if not (due or self._outside_jobs):
                due = queue.next_batch(running, now)
                if side_job := self._side_job(due[0] if due else None):
                    self._pool.submit(side_job, side_job.call, side_job.time_limit)
                    continue
            if due:
                self._submit(Assignment(due[0], list(map(self.tracker.job, due[1]))))
            elif self._outside_jobs:
                self._submit(self._outside_jobs.popleft())
            else:
                return

    def _submit(self, assignment: Assignment) -> None:
        jobs = assignment.jobs
        calls: dict[WorkKind, Callable[[], object]] = {
            WorkKind.VERDICT: partial(examine_some, jobs, not self.tracker.queue.defers_facts),
            WorkKind.FACTS: partial(examine_some, jobs, True),
            WorkKind.LOOK: jobs[0].look,
            WorkKind.THUMBNAIL: partial(jobs[0].thumbnail, self._opener),
        }
        self._pool.submit(assignment, calls[assignment.work], _BATCH_TIME_LIMIT if jobs[1:] else TIME_LIMIT)

    @property
    def _assignments(self) -> list[Assignment]:
        return [each for each in self._pool.running if isinstance(each, Assignment)]

    @property
    def _busy(self) -> bool:
        outside = (*self._outside_jobs, *self._assignments)
        return self.tracker.queue.busy or any(each.reply_to for each in outside)

    def _side_job(self, rival: WorkKind | None) -> SideJob | None:
        """What is on screen goes before the game's looks, and has at most one worker beside its verdicts."""
        if not self._side:
            return None
        taken = len(self._pool.running) - len(self._assignments)
        if rival and rival.is_quick:
            return None if taken else self._side.next_job(urgent=True)
        # One worker stays free of long jobs.
        has_spare = rival is not WorkKind.LOOK and taken < default_size() - 1
        return self._side.next_job(urgent=True) or (self._side.next_job(urgent=False) if has_spare else None)

    def _take(self, assignment: Assignment, outcome: JobResult[Assignment | SideJob]) -> None:
        work, jobs = assignment.work, assignment.jobs
        if assignment.reply_to:
            bitmap = None if outcome.error else scaled_bitmap(outcome.value.image, THUMBNAIL_SIZE)
            self.tracker.updates.replies.append((assignment.reply_to, bitmap))
        elif outcome.error and jobs[1:]:
            self.tracker.queue.suspect(job.asset.name for job in jobs)
        elif outcome.error:
            self.tracker.take_failure(work, jobs[0], outcome.error)
        else:
            # Those of a batch that there was no time for are still in the queue.
            for job, record in zip(jobs, outcome.value if work.is_quick else [outcome.value], strict=False):
                self.tracker.take_result(job, record)
