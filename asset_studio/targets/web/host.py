"""The web host: packs of paths, fetched at their moments, with no cache and no ids."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.moments import Moment
from asset_studio.core.paths import check_path
from asset_studio.targets.hosting import BaseHost
from asset_studio.targets.registry import get_target
from asset_studio.targets.steps import (
    ClipEntry,
    Command,
    Entry,
    Load,
    LogLine,
    Manifest,
    PendingEvent,
    VerdictOf,
)
from asset_studio.targets.verdict import Asset, Verdict
from asset_studio.targets.web.urls import served_path
from asset_studio.targets.web.words import WebReason

_UNJUDGED = Verdict()


class WebHost(BaseHost):
    """Plays a web game's loads, and gives the events that the engine would.

    `listed` holds the files under the root. A file whose verdict is None counts as loading.
    The engine has no log, only events, so the lines in `log` are ours.
    """

    def __init__(self, listed: Mapping[str, Asset], verdict_of: VerdictOf, *, root: str = "assets/") -> None:
        super().__init__(listed, verdict_of, root)
        self.moments: dict[str, Moment] = {}
        """Of the packs that are loaded now."""
        self._memory: dict[str, int] = {}
        self._in_flight: set[str] = set()

    @classmethod
    def open(cls, root: str | os.PathLike[str] = "assets/") -> "WebHost":
        """A host over a folder or a zip, which it lists now and reads at each Load."""
        engine, assets = get_target("web"), Assets(root)
        listed = {asset.name: asset for asset in engine.scan(assets).assets}
        return cls(listed, lambda path: engine.judge(assets, listed[path]), root=assets.root)

    @property
    def level(self) -> str | None:
        """The pack of the open level."""
        return next((pack for pack, moment in self.moments.items() if moment is Moment.LEVEL), None)

    def _run(self, commands: Sequence[Command]) -> list[Manifest]:
        manifests = []
        ticks = []
        for command in commands:
            pack = command.pack
            if not isinstance(command, Load):
                self._unload(pack)
            elif self.moments.get(pack) is Moment.GAME:
                self._note("already-loaded", pack, "was loaded by initialize, and is held for the whole run")
            elif command.moment == Moment.TICK:
                self._in_flight.add(pack)
                ticks.append((command, self._resolve(command)))
            else:
                if command.moment == Moment.LEVEL:
                    self._close_level()
                elif self.level is not None:
                    self._note("late-initialize", pack, "belongs to initialize, which runs before any level")
                manifests.append(self._fetch(command, self._resolve(command), install=True))
        # A tick's loads arrive after the frame that asked; a world that has ended by then gets nothing.
        manifests += [self._fetch(load, refused, load.pack in self._in_flight) for load, refused in ticks]
        self._in_flight.clear()
        return manifests

    def _resolve(self, command: Load) -> dict[str, Entry]:
        """The refused paths. The engine announces them during the call, before any fetch can end."""
        refused = self._recall(("resolve", command.pack), command.assets, lambda: self._refuse(command))
        self._announce()
        return refused

    def _refuse(self, command: Load) -> dict[str, Entry]:
        refused = {}
        for path in command.assets:
            try:
                check_path(path, self.root)
            except AssetError as error:
                refused[path] = Entry(path, failure="refused", reason=error.cause)
                self._outcomes.append(PendingEvent(path, error.cause, refused=True))
                self._note("refused", command.pack, f'names "{path}", but {error.cause}', path)
        return refused

    def _fetch(self, command: Load, refused: Mapping[str, Entry], install: bool) -> Manifest:
        pack = command.pack
        manifest, held, memory = self._recall(pack, command.assets, lambda: self._fetch_all(command, refused))
        self._announce()
        if install:
            self._end(pack)
            self.manifests[pack] = manifest
            self.moments[pack] = Moment(command.moment)
            self._held[pack] = held
            self._memory[pack] = memory
            self.memory += memory
        return manifest

    def _fetch_all(self, command: Load, refused: Mapping[str, Entry]) -> tuple[Manifest, set[str], int]:
        """With the paths that loaded, and their memory."""
        entries, memory = [], 0
        for path in command.assets:
            entry, size = (refused[path], 0) if path in refused else self._fetch_one(command.pack, path)
            entries.append(entry)
            memory += size  # nothing is shared: each load decodes its own copy
        held = {entry.name for entry in entries if entry.failure is None}
        return Manifest(command.pack, tuple(entries)), held, memory

    def _fetch_one(self, pack: str, path: str) -> tuple[Entry, int]:
        file, url = served_path(path), self.root + path
        if file in self._listed:
            verdict, failure = self._verdict_of(file) or _UNJUDGED, "failed"
        else:
            verdict, failure = Verdict(self._why_missing(path, file)), "missing"
        self._outcomes.append(PendingEvent(path, verdict.reason))
        if verdict.reason is not None:
            self._note(failure, pack, f'names "{path}", but {verdict.reason}', path)
            return Entry(path, failure=failure, reason=verdict.reason, url=url), 0
        clips = tuple([ClipEntry(clip.name, 0, clip.duration) for clip in verdict.clips])
        return Entry(path, 0, clips, verdict.duration, verdict.size, url=url), verdict.memory

    def _why_missing(self, path: str, file: str) -> str:
        if path in self._listed:
            return f'{WebReason.MISSING}: it is on disk, but its URL asks the server for "{file}"'
        if spelling := self._spellings.get(file.casefold()):
            return f'{WebReason.MISSING}: "{spelling}" differs in letter case, which a server heeds'
        return str(WebReason.MISSING)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {name.casefold(): name for name in self._listed}

    def _unload(self, pack: str) -> None:
        if self.moments.get(pack) is Moment.LEVEL:
            self._close_level()
        elif pack not in self._in_flight and pack not in self.moments:
            self._note("not-loaded", pack, "is not loaded")
        self._in_flight.discard(pack)
        self._end(pack)

    def _close_level(self) -> None:
        """What its ticks loaded belongs to its world, and goes with it."""
        self._in_flight.clear()
        for pack in [pack for pack, moment in self.moments.items() if moment is not Moment.GAME]:
            self._end(pack)

    def _end(self, pack: str) -> None:
        if self.moments.pop(pack, None):
            del self.manifests[pack], self._held[pack]
            self.memory -= self._memory.pop(pack)

    def _note(self, code: str, pack: str, text: str, path: str | None = None) -> None:
        self.log.append(LogLine(f'pack "{pack}" {text}', code, pack, path))
