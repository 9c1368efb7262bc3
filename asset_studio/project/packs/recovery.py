"""A copy of unsaved packs in the user's data folder, for after a crash."""

import contextlib
import hashlib
import json
import os
import threading
from collections.abc import Callable
from dataclasses import replace

import msgspec

from asset_studio.core.errors import AssetError
from asset_studio.core.files import read_file, write_atomic
from asset_studio.core.folders import data_folder
from asset_studio.core.moments import Moment
from asset_studio.project.packs.state import Pack, PackSet, Scenario, renames_between

FORMAT = 1


class _KeptPack(msgspec.Struct):
    name: str
    assets: tuple[str, ...]
    moment: Moment
    saved_as: str
    """Its name in packs.toml, where its comments are."""


class _Kept(msgspec.Struct):
    format: int
    target: str
    capacity: dict[str, int]
    packs: list[_KeptPack]
    scenarios: tuple[Scenario, ...]


class Recovery:
    """`place` tells one game from another: the path of its packs.toml, or its root if it has none."""

    def __init__(self, place: str) -> None:
        self.path = (
            data_folder() / "unsaved-packs" / f"{hashlib.sha256(os.fsencode(place)).hexdigest()[:24]}.json"
        )
        self._lock = threading.Lock()
        self._newest: object = None

    def keeper(self, state: PackSet, saved: PackSet) -> Callable[[], None]:
        """A function for any thread that writes the copy, unless a later `keeper` or `discard` came first."""
        ticket = self._newest = object()

        def keep() -> None:
            data = _encode(state, saved)
            with self._lock:
                if self._newest is ticket:
                    write_atomic(self.path, data)

        return keep

    def discard(self) -> None:
        with self._lock, contextlib.suppress(OSError):
            self._newest = None
            self.path.unlink()

    def find(self, saved: PackSet) -> PackSet | None:
        """What was kept, if it still reads and differs from `saved`."""
        try:
            kept = msgspec.convert(json.loads(read_file(self.path)), _Kept)
        except (AssetError, ValueError, msgspec.ValidationError):
            return None
        packs = tuple(
            replace(
                saved.pack(each.saved_as) or Pack(""), name=each.name, assets=each.assets, moment=each.moment
            )
            for each in kept.packs
        )
        state = PackSet(kept.target, kept.capacity, packs, kept.scenarios)
        return state if kept.format == FORMAT and state != saved else None


def _encode(state: PackSet, saved: PackSet) -> bytes:
    was = renames_between(state, saved)
    taken = set(was.values())
    packs = [
        _KeptPack(
            each.name, each.assets, each.moment, was.get(each.name, "" if each.name in taken else each.name)
        )
        for each in state.packs
    ]
    kept = _Kept(FORMAT, state.target, dict(state.capacity), packs, state.scenarios)
    # The standard encoder, because it can spell a file name that is not UTF-8.
    return json.dumps(msgspec.to_builtins(kept)).encode()
