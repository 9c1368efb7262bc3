"""Paces the reports of the background work, since each costs the window time."""

import time
from collections.abc import Callable

from asset_studio.jobs.background.tracker import Tracker
from asset_studio.jobs.background.updates import Updates

REPORT_EVERY = 0.05
_VERDICTS_EVERY = 0.25
"""Each batch of verdicts makes the window replay its packs, so a long run of them is reported less often."""
_LARGEST_REPORT = 500
"""Assets. The cache gives thousands in one interval, and taking all at once would stall the window."""


class Reporter:
    """Sends the tracker's updates at intervals; at once if they are many, or the work starts or ends."""

    def __init__(self, tracker: Tracker, on_updates: Callable[[Updates], object]) -> None:
        self._tracker = tracker
        self._on_updates = on_updates
        self._sent_at = self._verdicts_sent_at = 0.0
        self._no_news: Updates | None = None
        """What a report would be if nothing had happened since the last."""

    def report(self, busy: bool, answered: int) -> bool:
        """False if something is held back for a later call."""
        pending, last, now = self._tracker.updates, self._no_news, time.monotonic()
        judged = {*pending.verdicts, *pending.facts, *pending.looks}
        if last and busy == last.busy and len(judged) < _LARGEST_REPORT:
            if now - self._sent_at < REPORT_EVERY:
                return False
            if busy and judged and now - self._verdicts_sent_at < _VERDICTS_EVERY and self._can_wait(judged):
                updates = self._tracker.take_updates(busy, answered, holds_verdicts=True)
                updates.remaining = last.remaining
                self._send(updates, now)
                return False
        if judged:
            self._verdicts_sent_at = now
        self._send(self._tracker.take_updates(busy, answered, holds_verdicts=False), now)
        return True

    def _can_wait(self, judged: set[str]) -> bool:
        """Not after a change on disk, nor for the asset that is selected."""
        pending, first = self._tracker.updates, self._tracker.queue.first[:1]
        return not (pending.changed or pending.scan) and judged.isdisjoint(first)

    def _send(self, updates: Updates, now: float) -> None:
        if updates != self._no_news:
            self._sent_at = now
            self._no_news = Updates(
                updates.generation, remaining=updates.remaining, busy=updates.busy, answered=updates.answered
            )
            self._on_updates(updates)
