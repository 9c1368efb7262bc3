"""What background work is left, and which of it comes next."""

from collections import OrderedDict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

_WISHES_KEPT = 40
_WISH_LIFE = 1.0
"""Seconds, for a wish for a thumbnail that is not among the newest few."""
_BEFORE_THE_SCREEN = 100
"""A game's packs may name all of it, and the screen should not stay blank until they are judged."""


class Work(Enum):
    VERDICT = auto()
    THUMBNAIL = auto()


@dataclass(frozen=True, slots=True)
class Remaining:
    """The work that the workers are on now: all verdicts come before the thumbnails that nobody asked for."""

    work: Work
    left: int
    total: int
    paused: bool


@dataclass(frozen=True, slots=True)
class _Wish:
    sizes: set[int]
    made: float


class _Stage:
    """A name waits first for a look in the cache, and then, if that misses, for a worker."""

    def __init__(self) -> None:
        # Not plain dicts: finding their first key slows down as keys are taken from the front.
        self.unchecked: OrderedDict[str, None] = OrderedDict()
        self.missing: OrderedDict[str, None] = OrderedDict()

    def __len__(self) -> int:
        return len(self.unchecked) + len(self.missing)

    def add(self, name: str) -> None:
        self.missing.pop(name, None)
        self.unchecked[name] = None

    def drop(self, name: str) -> None:
        self.unchecked.pop(name, None)
        self.missing.pop(name, None)


class Agenda:
    """In order: verdicts on the `first` names; what is on screen; other verdicts; other thumbnails."""

    def __init__(self) -> None:
        self.first: tuple[str, ...] = ()
        self._paused = False
        self.total = 0
        self._stages = {work: _Stage() for work in Work}
        self._wanted: dict[str, _Wish] = {}
        self._urgent: list[str] | None = None

    def add(self, work: Work, name: str) -> None:
        self._stages[work].add(name)
        self._urgent = None

    def finish(self, work: Work, name: str) -> None:
        self._stages[work].drop(name)

    def forget(self, name: str) -> None:
        for work in Work:
            self.finish(work, name)
        self._wanted.pop(name, None)

    def set_paused(self, paused: bool) -> None:
        """While paused, only what is `first` or on screen is done."""
        self._paused = paused

    def put_first(self, names: Iterable[str]) -> None:
        self.first, self._urgent = tuple(dict.fromkeys(names)), None

    def want(self, pictures: Iterable[tuple[str, int]], now: float) -> list[str]:
        """Thumbnails by name and size. They go ahead of those wanted earlier.

        Returns the names whose wish has lapsed: most have been scrolled past, and a view that still shows
        one asks again.
        """
        newest: dict[str, _Wish] = {}
        thumbnails = self._stages[Work.THUMBNAIL]
        for name, size in pictures:
            earlier = newest.get(name) or self._wanted.pop(name, None)
            newest[name] = _Wish({size, *(earlier.sizes if earlier else ())}, now)
            if name not in thumbnails.missing:
                thumbnails.add(name)
        self._wanted = newest | self._wanted
        older = islice(self._wanted.items(), _WISHES_KEPT, None)
        lapsed = [name for name, wish in older if now - wish.made > _WISH_LIFE]
        for name in lapsed:
            del self._wanted[name]
        return lapsed

    def take_sizes(self, name: str) -> set[int]:
        """The sizes at which a thumbnail is awaited. After this it no longer is."""
        wish = self._wanted.pop(name, None)
        return wish.sizes if wish else set()

    def to_look_up(self, count: int) -> tuple[Work, list[str]] | None:
        """The next names to look for in the cache. Each counts as missing until it is finished."""
        verdicts, thumbnails = self._stages[Work.VERDICT], self._stages[Work.THUMBNAIL]
        for work, stage, order, most in (
            (Work.VERDICT, verdicts, self._wanted, count),
            (Work.THUMBNAIL, thumbnails, self._wanted, count // 16),  # each is decoded too
            (Work.VERDICT, verdicts, self._first_left(), count),
            (Work.VERDICT, verdicts, verdicts.unchecked, count),
            (Work.THUMBNAIL, thumbnails, thumbnails.unchecked, count),
        ):
            waiting = (name for name in order if name in stage.unchecked)
            if stage.unchecked and (names := list(islice(waiting, most))):
                for name in names:
                    del stage.unchecked[name]
                    stage.missing[name] = None
                return work, names
        return None

    def next_job(self, running: Collection[str], urgent_only: bool = False) -> tuple[Work, str] | None:
        """One asset is with one worker at a time, so that a file which crashes one does not crash two."""
        return next((job for job in self._jobs(urgent_only) if job[1] not in running), None)

    @property
    def waiting(self) -> int:
        return (
            len(self._wanted) if self._paused else sum(len(stage.missing) for stage in self._stages.values())
        )

    @property
    def busy(self) -> bool:
        """Whether anything is awaited. The thumbnails that nobody has asked for are not."""
        verdicts = self._stages[Work.VERDICT]
        unjudged = self._first_left() if self._paused else verdicts.missing
        return bool(self._wanted or verdicts.unchecked or unjudged)

    @property
    def remaining(self) -> Remaining | None:
        work = next((work for work, stage in self._stages.items() if stage.missing), None)
        if work is None:
            return None
        left = len(self._stages[work])
        return Remaining(work, left, max(self.total, left), self._paused)

    def _first_left(self) -> list[str]:
        # Packs can name thousands of assets, so those that are done are not passed over again and again.
        verdicts = self._stages[Work.VERDICT]

        def left(name: str) -> bool:
            return name in verdicts.missing or name in verdicts.unchecked

        if self._urgent is None:
            self._urgent = list(filter(left, self.first))
        done = next((at for at, name in enumerate(self._urgent) if left(name)), len(self._urgent))
        del self._urgent[:done]
        return self._urgent

    def _jobs(self, urgent_only: bool) -> Iterator[tuple[Work, str]]:
        unjudged, undrawn = (self._stages[work].missing for work in Work)
        yield from ((Work.VERDICT, name) for name in self.first[:_BEFORE_THE_SCREEN] if name in unjudged)
        for name in self._wanted:
            if name in unjudged:
                yield Work.VERDICT, name
            elif name in undrawn:
                yield Work.THUMBNAIL, name
        yield from ((Work.VERDICT, name) for name in self._first_left() if name in unjudged)
        if not (urgent_only or self._paused):
            yield from ((Work.VERDICT, name) for name in unjudged)
            yield from ((Work.THUMBNAIL, name) for name in undrawn)
