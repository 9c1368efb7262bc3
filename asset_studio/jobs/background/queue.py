"""What background work is left, and which of it comes next."""

import math
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, islice, repeat, takewhile

_REQUESTS_KEPT = 40
_REQUEST_LIFE = 1.0
"""Seconds, for a request for a thumbnail that is not among the newest few."""
_BEFORE_THE_SCREEN = 100
"""A game's packs may name all of it, and the screen should not stay blank until they are judged."""
_LARGEST_BATCH = 128
_FEWEST_BATCHES = 4
"""What is left is cut into at least so many, so that every worker gets a share."""
_FEW_VERDICTS = 100
"""With no more than these left, each comes with its facts, which take as long again."""
_STILL_AFTER = 0.25
"""Seconds with nothing new on screen. Until then, more than a few verdicts go before the rest of it."""


class WorkKind(Enum):
    """What a worker can be asked to make of an asset."""

    VERDICT = auto()
    FACTS = auto()
    """For an asset whose verdict came without them."""
    LOOK = auto()
    THUMBNAIL = auto()

    @property
    def is_quick(self) -> bool:
        """Whether it takes about as long as sending it to a worker, and so goes in batches."""
        return self in (WorkKind.VERDICT, WorkKind.FACTS)


_Job = tuple[WorkKind, str]


@dataclass(frozen=True, slots=True)
class Remaining:
    """What the workers are on now: verdicts, facts, looks, and last the thumbnails that nobody asked for."""

    work: WorkKind
    left: int
    total: int
    paused: bool


@dataclass(frozen=True, slots=True)
class _ThumbnailRequest:
    """The sizes at which a thumbnail on screen is wanted, and when it was asked for."""

    sizes: set[int]
    made: float


class _Backlog:
    """The names that one kind of work is due on. Each waits for a look in the cache, then for a worker."""

    def __init__(self) -> None:
        # Not plain dicts: finding their first key slows down as keys are taken from the front.
        self.unchecked: OrderedDict[str, None] = OrderedDict()
        self.missing: OrderedDict[str, None] = OrderedDict()

    def __len__(self) -> int:
        return len(self.unchecked) + len(self.missing)

    def add(self, name: str) -> None:
        self.missing.pop(name, None)
        self.unchecked[name] = None

    def hasten(self, name: str) -> None:
        if name in self.missing:
            self.missing.move_to_end(name, last=False)

    def drop(self, name: str) -> None:
        self.unchecked.pop(name, None)
        self.missing.pop(name, None)


class WorkQueue:
    """Says which background work comes next.

    In order: verdicts on the `first` names; what is on screen; the look of the very first name; other
    verdicts; facts; looks; other thumbnails. Each kind starts with the `first` names and with what was last
    on screen.
    """

    def __init__(self) -> None:
        self.first: tuple[str, ...] = ()
        self._paused = False
        self.total = 0
        self.meshes = 0
        """How many of the total may have a look."""
        self._backlogs = {work: _Backlog() for work in WorkKind}
        self._wanted: dict[str, _ThumbnailRequest] = {}
        self._urgent: dict[WorkKind, list[str]] = {}
        self._suspects: set[str] = set()
        self._moved_at = -math.inf

    def add(self, work: WorkKind, name: str) -> None:
        if work is WorkKind.FACTS:  # the cache keeps them with the verdict, so it has been asked already
            self._backlogs[work].missing[name] = None
        else:
            self._backlogs[work].add(name)
        self._urgent.pop(work, None)

    def start_over(self, to_judge: Iterable[str], to_draw: Iterable[str]) -> None:
        """Drops all the work but this, and the thumbnails that are wanted."""
        self._backlogs, self._urgent = {work: _Backlog() for work in WorkKind}, {}
        self._backlogs[WorkKind.VERDICT].unchecked = OrderedDict.fromkeys(to_judge)
        self._backlogs[WorkKind.THUMBNAIL].unchecked = OrderedDict.fromkeys(chain(to_draw, self._wanted))

    def finish(self, work: WorkKind, name: str) -> None:
        self._backlogs[work].drop(name)

    def forget(self, name: str) -> None:
        for work in WorkKind:
            self.finish(work, name)
        self._wanted.pop(name, None)
        self._suspects.discard(name)

    def suspect(self, names: Iterable[str]) -> None:
        """A batch of these has failed. From now on each goes alone, which shows whose fault that was."""
        self._suspects.update(names)

    def set_paused(self, paused: bool) -> None:
        """While paused, only what is `first` or on screen is done."""
        self._paused = paused

    def put_first(self, names: Iterable[str]) -> None:
        self.first, self._urgent = tuple(dict.fromkeys(names)), {}

    def want(self, pictures: Iterable[tuple[str, int]], now: float) -> list[str]:
        """Thumbnails by name and size. They go ahead of those wanted earlier.

        Returns the names whose request has lapsed: most have been scrolled past, and a view that still shows
        one asks again.
        """
        newest: dict[str, _ThumbnailRequest] = {}
        thumbnails = self._backlogs[WorkKind.THUMBNAIL]
        for name, size in pictures:
            earlier = newest.get(name) or self._wanted.pop(name, None)
            if earlier is None:
                self._moved_at = now
            newest[name] = _ThumbnailRequest({size, *(earlier.sizes if earlier else ())}, now)
            if name not in thumbnails.missing:
                thumbnails.add(name)
        for work in (WorkKind.VERDICT, WorkKind.FACTS, WorkKind.LOOK):
            for name in reversed(newest):
                self._backlogs[work].hasten(name)
        self._wanted = newest | self._wanted
        older = islice(self._wanted.items(), _REQUESTS_KEPT, None)
        lapsed = [name for name, request in older if now - request.made > _REQUEST_LIFE]
        for name in lapsed:
            del self._wanted[name]
        return lapsed

    def take_sizes(self, name: str) -> set[int]:
        """The sizes at which a thumbnail is awaited. After this it no longer is."""
        request = self._wanted.pop(name, None)
        return request.sizes if request else set()

    def to_look_up(self, count: int) -> tuple[WorkKind, list[str]] | None:
        """The next names to look for in the cache. Each counts as missing until it is finished."""
        verdicts, _, looks, thumbnails = self._backlogs.values()
        for work, backlog, order, most in (
            (WorkKind.VERDICT, verdicts, self._wanted, count),
            (WorkKind.THUMBNAIL, thumbnails, self._wanted, count // 16),  # each is decoded too
            (WorkKind.LOOK, looks, looks.unchecked, count),
            (WorkKind.VERDICT, verdicts, self._first_left(WorkKind.VERDICT), count),
            (WorkKind.VERDICT, verdicts, verdicts.unchecked, count),
            (WorkKind.THUMBNAIL, thumbnails, thumbnails.unchecked, count),
        ):
            waiting = (name for name in order if name in backlog.unchecked)
            if backlog.unchecked and (names := list(islice(waiting, most))):
                for name in names:
                    del backlog.unchecked[name]
                    backlog.missing[name] = None
                return work, names
        return None

    def next_batch(
        self, running: Mapping[str, WorkKind], now: float, urgent_only: bool = False
    ) -> tuple[WorkKind, list[str]] | None:
        """One asset is with one worker at a time, so that a file which crashes one does not crash two."""
        ordered = chain(self._urgent_jobs(running, now), () if urgent_only else self._other_jobs())
        jobs = (job for job in ordered if job[1] not in running)
        if (job := next(jobs, None)) is None:
            return None
        work, name = job
        if not work.is_quick or name in self._suspects or name in self.first[:1]:
            return work, [name]
        most = min(_LARGEST_BATCH, len(self._backlogs[work].missing) // _FEWEST_BATCHES)
        alike = takewhile(lambda job: job[0] is work and job[1] not in self._suspects, jobs)
        return work, list(dict.fromkeys([name, *(each for _, each in islice(alike, max(most - 1, 0)))]))

    @property
    def defers_facts(self) -> bool:
        return len(self._backlogs[WorkKind.VERDICT]) > _FEW_VERDICTS

    @property
    def waiting(self) -> int:
        return (
            len(self._wanted)
            if self._paused
            else sum(len(backlog.missing) for backlog in self._backlogs.values())
        )

    @property
    def busy(self) -> bool:
        """Whether anything is awaited. The thumbnails that nobody has asked for are not."""
        return bool(self._wanted) or any(
            self._backlogs[work].unchecked
            or (self._first_left(work) if self._paused else self._backlogs[work].missing)
            for work in (WorkKind.VERDICT, WorkKind.FACTS, WorkKind.LOOK)
        )

    @property
    def remaining(self) -> Remaining | None:
        work = next((work for work, backlog in self._backlogs.items() if backlog.missing), None)
        if work is None:
            return None
        left = len(self._backlogs[work])
        total = self.meshes if work is WorkKind.LOOK else self.total
        return Remaining(work, left, max(total, left), self._paused)

    def _first_left(self, work: WorkKind) -> list[str]:
        # Packs can name thousands of assets, so those that are done are not passed over again and again.
        backlog = self._backlogs[work]

        def left(name: str) -> bool:
            return name in backlog.missing or name in backlog.unchecked

        if work not in self._urgent:
            self._urgent[work] = list(filter(left, self.first))
        urgent = self._urgent[work]
        del urgent[: next((at for at, name in enumerate(urgent) if left(name)), len(urgent))]
        return urgent

    def _urgent_jobs(self, running: Mapping[str, WorkKind], now: float) -> Iterator[_Job]:
        verdict = WorkKind.VERDICT
        is_scrolling = now - self._moved_at < _STILL_AFTER and self.defers_facts and not self._paused
        yield from self._due(verdict, chain(self.first[:_BEFORE_THE_SCREEN], self._wanted))
        yield from self._due(WorkKind.FACTS, chain(self.first[:1], () if is_scrolling else self._wanted))
        # While one worker draws, the screen's pictures do not take another from the verdicts.
        is_drawing = not all(work.is_quick for work in set(running.values()))
        if not (is_scrolling or (is_drawing and self._backlogs[verdict].missing)):
            yield from self._pictures_on_show()
        yield from self._due(verdict, self._first_left(verdict))

    def _other_jobs(self) -> Iterator[_Job]:
        yield from self._rest(WorkKind.VERDICT)
        yield from self._pictures_on_show()
        for work in (WorkKind.FACTS, WorkKind.LOOK):
            yield from self._due(work, self._first_left(work))
            yield from self._rest(work)
        yield from self._rest(WorkKind.THUMBNAIL)

    def _pictures_on_show(self) -> Iterator[_Job]:
        return chain(self._due(WorkKind.THUMBNAIL, self._wanted), self._due(WorkKind.LOOK, self.first[:1]))

    def _due(self, work: WorkKind, names: Iterable[str]) -> Iterator[_Job]:
        return zip(repeat(work), filter(self._backlogs[work].missing.__contains__, names))

    def _rest(self, work: WorkKind) -> Iterator[_Job]:
        return zip(repeat(work), () if self._paused else self._backlogs[work].missing)
