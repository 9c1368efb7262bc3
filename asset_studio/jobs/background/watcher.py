"""Follows the disk, and says when it has settled after a change."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from asset_studio.core.change_time import change_time
from asset_studio.targets.bookkeeping import is_bookkeeping, is_tool_folder

_TICK_MS = 50
_GLANCE = 0.25
"""Seconds between looks at the few paths that lie outside the watched folders."""
_POLL = 2.0
"""Seconds between refreshes where the system will not report changes."""

_log = logging.getLogger(__name__)


class Burst:
    """Gathers changes until they stop. A save is reported quickly; a branch switch is waited out."""

    _MANY = 40

    def __init__(self) -> None:
        self._paths: set[str] = set()
        self._first = self._last = 0.0

    def add(self, paths: set[str], now: float) -> None:
        if paths:
            self._first = self._first if self._paths else now
            self._last = now
            self._paths |= paths

    def take(self, now: float) -> bool:
        """Whether it is over. A file that is written without pause holds it up only so long."""
        quiet, longest = (0.6, 20.0) if len(self._paths) > self._MANY else (0.1, 0.6)
        if self._paths and (now - self._last >= quiet or now - self._first >= longest):
            self._paths = set()
            return True
        return False


@dataclass(slots=True)
class _Layout:
    """The folders and links under the root, which decide what must be watched."""

    roots: list[str] = field(default_factory=list)
    """Those that are folders."""
    folders: dict[str, object] = field(default_factory=dict)
    """To watch with all below them, and what identifies each: one that is made anew needs a new watch."""
    links: set[str] = field(default_factory=set)
    """Links to files, or to nothing: a folder's watch does not see their far ends."""
    locked: set[str] = field(default_factory=set)
    skips_tools: bool = False

    def start_at(self, root: str) -> list[str]:
        """Gives the folders to list first."""
        if not (self.skips_tools and os.path.lexists(Path(root, "node_modules"))):
            self.folders[root] = _identity(root)
            return [root]
        # A watch on the root would take in every folder of every package, so its own files are glanced at.
        with suppress(OSError), os.scandir(root) as listing:
            self.links.update(entry.path for entry in listing if entry.is_file())
        self.links.add(f"{root}{os.sep}.")
        inner = self.explore(root)
        self.folders.update({each: _identity(each) for each in inner})
        return inner

    def explore(self, folder: str) -> list[str]:
        """Notes what lies directly in `folder`, and gives the folders to list next."""
        inner = []
        try:
            with os.scandir(folder) as listing:
                for entry in listing:
                    if self.skips_tools and is_tool_folder(entry.name):
                        continue
                    if entry.is_symlink():
                        inner += self._note_link(entry.path)
                    elif entry.is_dir() and not is_bookkeeping(f"{entry.name}/"):
                        inner.append(entry.path)
        except PermissionError:
            self.locked.add(folder)
        except OSError:
            return []  # it has just gone
        return inner

    def _note_link(self, link: str) -> list[str]:
        real = os.path.realpath(link)
        if not os.path.isdir(real):  # noqa: PTH112 (never raises)
            self.links.add(link)
        elif not any(Path(real).is_relative_to(each) for each in self.folders):
            self.folders[real] = _identity(real)
            return [real]
        return []


class Watcher:
    """Tells when the assets or the packs file change on disk.

    Watches folders, not files, so that a save by rename is seen. The callbacks run on its own thread.

    It does not say what changed, since systems drop and merge events: compare stamps for that.
    `root` is a folder, which need not exist, or a zip; or several of those.
    With `skips_tools`, node_modules and hidden folders are not followed.
    """

    def __init__(
        self,
        root: Path | Sequence[Path] | None,
        packs_file: Path | None,
        on_assets: Callable[[], object],
        on_packs: Callable[[], object],
        skips_tools: bool = False,
    ) -> None:
        self._skips_tools = skips_tools
        self._roots = [str(each) for each in ([root] if isinstance(root, Path) else root or ())]
        self._packs_file = packs_file
        self._packs_state = _state(packs_file)
        self._on_assets = on_assets
        self._on_packs = on_packs
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        burst, packs_burst = Burst(), Burst()
        while not self._stop.is_set():
            self._follow(self._layout(), burst, packs_burst)

    def _follow(self, layout: _Layout, burst: Burst, packs_burst: Burst) -> None:
        """Until another set of folders needs watching."""
        seen = self._glance(layout)
        glanced, lost = time.monotonic(), False
        for tick, paths in enumerate(self._ticks(layout)):
            now = time.monotonic()
            if tick == 0:
                self._on_assets()  # for what changed before the watch began
            burst.add(paths, now)
            # A watch dies with its folder, and one made in its place may even get the same inode.
            lost = lost or not paths.isdisjoint(layout.folders)
            if now - glanced >= _GLANCE:
                before, seen, glanced = seen, self._glance(layout), now
                burst.add({path for path in seen if seen[path] != before[path]}, now)
                if (state := _state(self._packs_file)) != self._packs_state:
                    self._packs_state = state
                    packs_burst.add({"packs"}, now)
            if packs_burst.take(now):
                self._on_packs()
            if burst.take(now):
                if lost or self._layout() != layout:
                    return
                self._on_assets()

    def _ticks(self, layout: _Layout) -> Iterator[set[str]]:
        """The paths that changed, often none, many times a second, until stopped."""
        folders = list(layout.folders)
        # The system gives up on a tree at the first folder that it may not read.
        polling = bool(layout.locked)
        polled = time.monotonic()
        for paths in self._reported(folders):
            polling = polling or paths is None
            if polling and time.monotonic() - polled >= _POLL:
                polled = time.monotonic()
                yield {"anything"}
            yield paths or set()

    def _reported(self, folders: list[str]) -> Iterator[set[str] | None]:
        """None at each tick after the system has refused to watch."""
        if folders:
            import watchfiles

            try:
                for changes in watchfiles.watch(
                    *folders,
                    watch_filter=lambda _, path: not self._is_noise(path, folders),
                    debounce=2 * _TICK_MS,
                    step=_TICK_MS,
                    rust_timeout=_TICK_MS,
                    yield_on_timeout=True,
                    stop_event=self._stop,
                    ignore_permission_denied=True,
                ):
                    yield {path for _, path in changes}
            except (OSError, RuntimeError, ValueError) as error:
                _log.warning("cannot watch %s, so it is polled: %s", folders[0], error)
        while not self._stop.wait(_TICK_MS / 1000):
            yield None if folders else set()

    def _is_noise(self, path: str, folders: list[str]) -> bool:
        root = next((each for each in folders if path.startswith(each)), "")
        inside = path.removeprefix(root).replace(os.sep, "/")
        return is_bookkeeping(inside) or (
            self._skips_tools and any(map(is_tool_folder, inside.split("/")[:-1]))
        )

    def _glance(self, layout: _Layout) -> dict[str, object]:
        seen: dict[str, object] = {link: _state(link) for link in layout.links}
        seen.update({folder: _identity(folder) for folder in layout.folders})
        seen.update({root: _identity(root) if root in layout.roots else _state(root) for root in self._roots})
        return seen

    def _layout(self) -> _Layout:
        layout = _Layout(skips_tools=self._skips_tools)
        layout.roots = list(filter(os.path.isdir, self._roots))
        pending = [each for root in layout.roots for each in layout.start_at(os.path.realpath(root))]
        while pending and not self._stop.is_set():
            pending += layout.explore(pending.pop())
        return layout


def _status(path: str | Path | None) -> os.stat_result | None:
    try:
        return None if path is None else Path(path).stat()
    except (OSError, ValueError):
        return None


def _state(path: str | Path | None) -> object:
    status = _status(path)
    return path and status and (status.st_ino, status.st_mtime_ns, change_time(path, status), status.st_size)


def _identity(folder: str) -> object:
    status = _status(folder)
    return status and (status.st_dev, status.st_ino, status.st_mode)
