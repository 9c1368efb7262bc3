"""Feeds the workers from the ledger, and reports what they find in batches."""

import math
import socket
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from asset_studio.jobs.background.queue import Work
from asset_studio.jobs.background.tracker import Ledger
from asset_studio.jobs.background.updates import THUMBNAIL_SIZE, News, OnBitmap
from asset_studio.jobs.background.worker_jobs import WARM_UP, Order
from asset_studio.jobs.cache.database import Cache
from asset_studio.jobs.preview.thumbnails import scaled_bitmap
from asset_studio.jobs.workers.pool import Outcome, Pool
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind, Scan

_IDLE_WAIT = 1.0
_WARM_UP_AFTER = 2.0
_REPORT_EVERY = 0.05
_REPORT_VERDICTS_EVERY = 0.25
"""Each batch of verdicts makes the window replay its packs, so a long run of them is reported less often."""
_LARGEST_REPORT = 800
"""Assets. The cache gives thousands in one interval, and taking all at once would stall the window."""


@dataclass(frozen=True, slots=True)
class Ticket:
    work: Work
    order: Order
    reply_to: OnBitmap | None = None
    """Set for an errand: a picture of something outside the game."""


class Dispatcher:
    """Make it, use it and close it on one thread."""

    def __init__(
        self, root: str, target: Target, scan: Scan, on_news: Callable[[News], object], opener: str
    ) -> None:
        self._store = Cache()
        self.ledger = Ledger(root, self._store, target, scan)
        self._pool: Pool[Ticket] = Pool()
        self._on_news = on_news
        self._opener = opener
        self._errands: deque[Ticket] = deque()
        self._refresh_wanted = self._retry_wanted = False
        self._warm_up_at = time.monotonic() + _WARM_UP_AFTER
        self._reported_at = 0.0
        self._no_news: News | None = None
        """What a report would be if nothing had happened since the last."""

    def close(self) -> None:
        self._pool.close()
        self.ledger.save()
        self._store.close()

    def refresh_soon(self, retry: bool) -> None:
        """Any number of these before the next turn are one scan."""
        self._refresh_wanted = True
        self._retry_wanted |= retry

    def draw_file(self, root: str, path: str, kind: Kind, reply_to: OnBitmap) -> None:
        self.ledger.edition += 1
        self._errands.append(
            Ticket(Work.THUMBNAIL, self.ledger.order_for(root, Asset(path, kind, path)), reply_to)
        )

    def turn(self, answered: int, bell: socket.socket) -> None:
        """A small step of the work. With none to do itself, it waits for a worker or for `bell`."""
        if self._refresh_wanted:
            retry, self._refresh_wanted, self._retry_wanted = self._retry_wanted, False, False
            self.ledger.refresh(retry)
        looking = self.ledger.look_up_some()
        self._warm_up()
        self._feed_workers()
        held_back = not self._report(answered)
        patience = 0 if looking else _REPORT_EVERY if held_back else _IDLE_WAIT
        for outcome in self._pool.collect(patience, [bell]):
            self._take(outcome)

    def _warm_up(self) -> None:
        """A game that came whole from the cache started no worker, and its next save would wait for one."""
        if time.monotonic() > self._warm_up_at and self._pool.is_cold:
            self._warm_up_at = math.inf
            self._errands.append(Ticket(Work.THUMBNAIL, WARM_UP, lambda _: None))

    def _feed_workers(self) -> None:
        agenda = self.ledger.agenda
        while self._pool.has_room(agenda.waiting + len(self._errands)):
            running = {ticket.order.asset.name for ticket in self._pool.running if not ticket.reply_to}
            if job := agenda.next_job(running, urgent_only=bool(self._errands)):
                ticket = Ticket(job[0], self.ledger.order(job[1]))
            elif self._errands:
                ticket = self._errands.popleft()
            else:
                return
            order = ticket.order
            drawing = ticket.work is Work.THUMBNAIL
            self._pool.submit(ticket, partial(order.thumbnail, self._opener) if drawing else order.report)

    def _take(self, outcome: Outcome[Ticket]) -> None:
        ticket = outcome.ticket
        if ticket.reply_to:
            bitmap = None if outcome.error else scaled_bitmap(outcome.value.image, THUMBNAIL_SIZE)
            self.ledger.news.replies.append((ticket.reply_to, bitmap))
        elif outcome.error:
            self.ledger.take_failure(ticket.work, ticket.order, outcome.error)
        else:
            self.ledger.take_result(ticket.order, outcome.value)

    def _report(self, answered: int) -> bool:
        """False if it is too soon after the last report."""
        pending, agenda, last = self.ledger.news, self.ledger.agenda, self._no_news
        busy = agenda.busy or any(each.reply_to for each in (*self._errands, *self._pool.running))
        awaited = pending.bitmaps or pending.replies or pending.changed or pending.scan
        urgent = awaited or not pending.verdicts or any(name in pending.verdicts for name in agenda.first[:1])
        now = time.monotonic()
        early = now - self._reported_at < (_REPORT_EVERY if urgent else _REPORT_VERDICTS_EVERY)
        if last and early and busy == last.busy and len(pending.facts) < _LARGEST_REPORT:
            return False
        news = self.ledger.take_news(busy, answered)
        if news != last:
            self._reported_at = now
            self._no_news = News(news.generation, remaining=news.remaining, busy=busy, answered=answered)
            self._on_news(news)
        return True
