"""The thread behind the browser: it feeds the workers from the ledger, and reports in batches."""

import logging
import math
import queue
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial

from asset_studio.jobs.agenda import Work
from asset_studio.jobs.cache import Cache
from asset_studio.jobs.ledger import Ledger
from asset_studio.jobs.news import News, OnBitmap
from asset_studio.jobs.orders import WARM_UP, Order
from asset_studio.jobs.pool import Outcome, Pool
from asset_studio.jobs.thumbnails import EGL_ONLY, SIZE, scaled_bitmap
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind, Scan

_IDLE_WAIT = 1.0
_WARM_UP_AFTER = 2.5
"""Seconds, by when the window has finished starting."""
_REPORT_EVERY = 0.05
_REPORT_VERDICTS_EVERY = 0.25
"""Each batch of verdicts makes the window replay its packs, so a long run of them is reported less often."""

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Ticket:
    work: Work
    order: Order
    reply_to: OnBitmap | None = None
    """Set for a file outside the game."""


def _drop(_: object) -> None:
    """Takes the picture that is drawn only to warm a worker up."""


class Librarian:
    """Its methods only queue a request, so they return at once. `on_news` runs on its thread."""

    def __init__(
        self,
        root: str,
        target: Target,
        scan: Scan,
        on_news: Callable[[News], object],
        opener: str = EGL_ONLY,
        pool: Pool[Ticket] | None = None,
    ) -> None:
        self.requests = 0
        """How many were made, to compare with `News.answered`."""
        self._on_news = on_news
        self._opener = opener
        self._pool = pool or Pool()
        self._inbox: queue.SimpleQueue[Callable[[Ledger], object]] = queue.SimpleQueue()
        self._request_lock = threading.Lock()
        self._bell, self._bell_pull = socket.socketpair()
        self._bell.setblocking(False)
        self._bell_pull.setblocking(False)
        self._errands: deque[Ticket] = deque()
        self._answered = 0
        self._reported_at = 0.0
        self._warm_up_at = time.monotonic() + _WARM_UP_AFTER
        self._last_report: News | None = None
        self._stopping = False
        self._thread = threading.Thread(
            target=self._run, args=(root, target, scan), name="librarian", daemon=True
        )
        self._thread.start()

    def restart(self, target: Target, scan: Scan) -> None:
        self._request(lambda ledger: ledger.restart(target, scan))

    def refresh(self, retry: bool = False) -> None:
        """With `retry`, also tries again the files that made a worker crash or hang."""
        self._request(lambda ledger: ledger.refresh(retry))

    def put_first(self, names: Iterable[str]) -> None:
        self._request(lambda ledger: ledger.agenda.put_first(names))

    def want(self, pictures: Sequence[tuple[str, int]]) -> None:
        self._request(lambda ledger: ledger.want(pictures))

    def set_paused(self, paused: bool) -> None:
        self._request(lambda ledger: setattr(ledger.agenda, "paused", paused))

    def draw_file(self, root: str, path: str, kind: Kind, reply_to: OnBitmap) -> None:
        def queue_errand(ledger: Ledger) -> None:
            ledger.edition += 1
            order = ledger.order_for(root, Asset(path, kind, path))
            self._errands.append(Ticket(Work.THUMBNAIL, order, reply_to))

        self._request(queue_errand)

    def stop(self) -> None:
        """Returns once the workers and the thread have ended."""
        self._stopping = True
        self._ring()
        self._thread.join()
        self._bell.close()
        self._bell_pull.close()

    def _request(self, action: Callable[[Ledger], object]) -> None:
        with self._request_lock:
            self.requests += 1
            self._inbox.put(action)
        self._ring()

    def _ring(self) -> None:
        with suppress(OSError):  # full, so it is ringing already; or closed
            self._bell_pull.send(b"\0")

    def _run(self, root: str, target: Target, scan: Scan) -> None:
        with closing(Cache()) as store, closing(self._pool):
            ledger = Ledger(root, store, target, scan)
            while not self._stopping:
                try:
                    self._turn(ledger)
                except Exception:
                    _log.exception("the background work failed")
                    time.sleep(_REPORT_EVERY)

    def _turn(self, ledger: Ledger) -> None:
        with suppress(BlockingIOError):
            self._bell.recv(4096)
        while not (self._inbox.empty() or self._stopping):
            self._answered += 1
            self._inbox.get()(ledger)
        looking = ledger.look_up_some()
        self._warm_up()
        self._feed_workers(ledger)
        self._report(ledger)
        patience = 0 if looking else _REPORT_EVERY if self._pool.running else _IDLE_WAIT
        for outcome in self._pool.collect(patience, [self._bell]):
            self._take(ledger, outcome)

    def _warm_up(self) -> None:
        """A game that came whole from the cache started no worker, and its next save would wait for one."""
        if time.monotonic() > self._warm_up_at and self._pool.is_cold:
            self._warm_up_at = math.inf
            self._errands.append(Ticket(Work.THUMBNAIL, WARM_UP, _drop))

    def _feed_workers(self, ledger: Ledger) -> None:
        agenda = ledger.agenda
        while self._pool.has_room(agenda.waiting + len(self._errands)):
            running = {ticket.order.asset.name for ticket in self._pool.running if not ticket.reply_to}
            if job := agenda.next_job(running, urgent_only=bool(self._errands)):
                ticket = Ticket(job[0], ledger.order(job[1]))
            elif self._errands:
                ticket = self._errands.popleft()
            else:
                return
            order = ticket.order
            drawing = ticket.work is Work.THUMBNAIL
            self._pool.submit(ticket, partial(order.thumbnail, self._opener) if drawing else order.report)

    @staticmethod
    def _take(ledger: Ledger, outcome: Outcome[Ticket]) -> None:
        ticket = outcome.ticket
        if ticket.reply_to:
            bitmap = None if outcome.error else scaled_bitmap(outcome.value.image, SIZE)
            ledger.news.replies.append((ticket.reply_to, bitmap))
        elif outcome.error:
            ledger.take_failure(ticket.work, ticket.order, outcome.error)
        else:
            ledger.take_result(ticket.order, outcome.value)

    def _report(self, ledger: Ledger) -> None:
        pending, last = ledger.news, self._last_report
        errands = bool(self._errands) or any(ticket.reply_to for ticket in self._pool.running)
        awaited = pending.bitmaps or pending.replies or pending.changed or pending.scan
        urgent = awaited or any(name in pending.verdicts for name in ledger.agenda.first[:1])
        now = time.monotonic()
        if last and (self._pool.running or ledger.agenda.busy):
            settled = last.busy and not (ledger.agenda.busy or errands)
            if not settled and now - self._reported_at < (
                _REPORT_EVERY if urgent else _REPORT_VERDICTS_EVERY
            ):
                return
        news = ledger.take_news()
        news.busy, news.answered = news.busy or errands, self._answered
        quiet = last and News(
            last.generation, remaining=last.remaining, busy=last.busy, answered=last.answered
        )
        if news != quiet:
            self._reported_at, self._last_report = now, news
            self._on_news(news)
