"""Copies of unsaved packs in the user's data folder, for after a crash.

Each window has its own copy, and holds a lock beside it. A copy whose lock is free has lost its window.
"""

import contextlib
import hashlib
import json
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from asset_studio.core.errors import AssetError
from asset_studio.core.files import disk_errors, read_file, write_atomic
from asset_studio.core.folders import data_folder
from asset_studio.core.moments import Moment
from asset_studio.project.documents.format import Merged, Precedence
from asset_studio.project.packs.budget import Budget
from asset_studio.project.packs.document import PackDocument
from asset_studio.project.packs.reader import recognised
from asset_studio.project.packs.state import Pack, PackSet, Scenario, renames_between

FORMAT = 1


class _KeptPack(msgspec.Struct):
    """A pack in a copy."""

    name: str
    assets: tuple[str, ...]
    moment: Moment
    saved_as: str
    """Its name in packs.toml, where its comments are."""
    budget: Budget | None = None


class _Kept(msgspec.Struct):
    """What a copy holds."""

    format: int
    target: str
    capacity: dict[str, int]
    packs: list[_KeptPack]
    scenarios: tuple[Scenario, ...]
    base: "_Kept | None" = None
    """The saved packs that these were edited from. The first release's copies lack it."""
    root: str | None = None
    base_url: str | None = None
    ignore: tuple[str, ...] = ()
    decoders: tuple[str, ...] = ()


class _Copy:
    """A copy's file, and the lock that says that a window has it."""

    def __init__(self, path: Path) -> None:
        from filelock import FileLock

        self.path = path
        self._lock = FileLock(path.with_suffix(".lock"), thread_local=False)

    def claim(self) -> bool:
        with disk_errors(str(self.path)), contextlib.suppress(TimeoutError):
            if not self._lock.is_locked:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self._lock.acquire(timeout=0)
        return self._lock.is_locked

    def release(self) -> None:
        """Leaves it for the next window."""
        self._lock.release()

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self.path.unlink()
        self.release()
        with contextlib.suppress(OSError):
            self.path.with_suffix(".lock").unlink()


@dataclass(frozen=True, slots=True)
class Unsaved:
    """The edits that a window left behind. No other window is offered them until they are released."""

    _copy: _Copy
    _kept: _Kept

    def applied_to(self, document: PackDocument, side: Precedence) -> Merged[PackSet]:
        """What the packs would be with these edits made to them as they are now."""
        now, merge = document.state, document.format.merge
        if self._kept.base is not None:
            base = recognised(_decode(self._kept.base, now), [now])
            return merge(
                base if document.exists else document.format.empty, _decode(self._kept, base), now, side
            )
        # With no base, what only the file has was either removed in that window or added since.
        ours = _decode(self._kept, now)
        both = merge(_shared(ours, now), ours, now, Precedence.OURS).state
        doubts = [
            f'the file has more in the pack "{each.name}"'
            for each in both.packs
            if each != ours.pack(each.name)
        ]
        doubts += ["the file has other scenarios or settings"] * (replace(both, packs=ours.packs) != ours)
        return Merged(ours if side is Precedence.OURS else both, tuple(doubts))

    def release(self) -> None:
        self._copy.release()

    def discard(self) -> None:
        self._copy.discard()


class Recovery:
    """Keeps one window's unsaved packs, and finds those that earlier windows left.

    `place` tells one game from another: the path of its packs.toml, or its root if it has none.
    """

    def __init__(self, place: str) -> None:
        self._game = hashlib.sha256(os.fsencode(place)).hexdigest()[:24]
        self.path = data_folder() / "unsaved-packs" / f"{self._game}-{os.urandom(4).hex()}.json"
        self._copy: _Copy | None = None
        self._lock = threading.Lock()
        self._newest: object = None

    def keeper(self, state: PackSet, base: PackSet) -> Callable[[], None]:
        """A function for any thread that writes the copy, unless a later `keeper` or `discard` came first."""
        ticket = self._newest = object()

        def keep() -> None:
            kept = msgspec.structs.replace(_encode(state, base), base=_encode(base, base))
            # The standard encoder, because it can spell a file name that is not UTF-8.
            data = json.dumps(msgspec.to_builtins(kept)).encode()
            with self._lock:
                if self._newest is ticket:
                    self._copy = self._copy or _Copy(self.path)
                    self._copy.claim()
                    write_atomic(self.path, data)

        return keep

    def discard(self) -> None:
        self._let_go(_Copy.discard)

    def close(self) -> None:
        """Leaves the copy, if there is one, for the next window."""
        self._let_go(_Copy.release)

    def find(self) -> Unsaved | None:
        """A copy that still reads, and whose window is gone."""
        for path in sorted(self.path.parent.glob(f"{self._game}*.json")):
            if path == self.path:
                continue
            copy = _Copy(path)
            with contextlib.suppress(AssetError, ValueError, RecursionError, msgspec.ValidationError):
                if copy.claim():
                    kept = msgspec.convert(json.loads(read_file(path)), _Kept)
                    if kept.format == FORMAT:
                        return Unsaved(copy, kept)
            copy.release()
        return None

    def _let_go(self, how: Callable[[_Copy], None]) -> None:
        with self._lock:
            copy, self._copy, self._newest = self._copy, None, None
            if copy:
                how(copy)


def _encode(state: PackSet, base: PackSet) -> _Kept:
    was = renames_between(state, base)
    taken = set(was.values())
    packs = [
        _KeptPack(
            each.name,
            each.assets,
            each.moment,
            was.get(each.name, "" if each.name in taken else each.name),
            each.budget,
        )
        for each in state.packs
    ]
    return _Kept(
        FORMAT,
        state.target,
        dict(state.capacity),
        packs,
        state.scenarios,
        None,
        state.root,
        state.base_url,
        state.ignore,
        state.decoders,
    )


def _decode(kept: _Kept, base: PackSet) -> PackSet:
    packs = tuple(
        replace(
            base.pack(each.saved_as) or Pack(""),
            name=each.name,
            assets=each.assets,
            moment=each.moment,
            budget=each.budget,
        )
        for each in kept.packs
    )
    return PackSet(
        kept.target,
        kept.capacity,
        packs,
        kept.scenarios,
        kept.root,
        kept.base_url,
        kept.ignore,
        kept.decoders,
    )


def _shared(ours: PackSet, now: PackSet) -> PackSet:
    """The part of `now` that `ours` has too: with that as the base, a merge removes nothing."""
    lists = {pack.identity: set(pack.assets) for pack in ours.packs}
    packs = tuple(
        replace(pack, budget=None, assets=tuple(name for name in pack.assets if name in lists[pack.identity]))
        for pack in now.packs
        if pack.identity in lists
    )
    return PackSet(now.target, packs=packs)
