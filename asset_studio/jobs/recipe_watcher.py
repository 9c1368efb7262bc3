"""Follows assets.toml and the files that its recipes name, wherever in the game they lie."""

import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from asset_studio.core.sources import Stamp, file_stamp
from asset_studio.jobs.cache.hashes import cached_hashes
from asset_studio.project.project import Project
from asset_studio.project.recipes.recipe import RecipeBook
from asset_studio.project.recipes.status import RecipeStatus, Surveyor
from asset_studio.project.store.swap import changed_at
from asset_studio.targets.target import Target

_GLANCE = 0.1
_SETTLED = 0.35
"""Seconds that the files must stay the same: an exporter writes a model and its side files in turn."""
_MOST_BUSY = 0.04
"""The share of its time that the thread may spend on glances, however many recipes there are."""


@dataclass(frozen=True, slots=True)
class RecipeReport:
    """How the recipes stood once their files had settled."""

    book: RecipeBook
    target: Target
    statuses: Mapping[str, RecipeStatus]
    changed: frozenset[str]
    """The files that were written since the last report, by path on the disk. An undo's do not count."""


class RecipeWatcher:
    """Glances at a few stamps, and surveys the recipes when one changes. The callbacks run on its thread."""

    def __init__(
        self, project: Project, on_file: Callable[[], object], on_report: Callable[[RecipeReport], object]
    ) -> None:
        """`on_file` is told when assets.toml itself may have changed."""
        self._project = project
        self._on_file, self._on_report = on_file, on_report
        self._opened = time.time_ns()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="recipe-watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        project, location = self._project, self._project.location
        if location.game and location.assets_folder and project.surveyor:
            with cached_hashes(project):
                self._watch(Surveyor(location.game, location.assets_folder, project.surveyor.seen))

    def _watch(self, surveyor: Surveyor) -> None:
        project, file = self._project, str(self._project.location.recipes_file)
        surveyed: dict[str, Stamp | None] = {}
        glanced, own_stamp, since = surveyed, None, 0.0
        book = target = None
        pause = 0.0
        while not self._stop.wait(pause):
            began = time.thread_time()
            if own_stamp != (own_stamp := file_stamp(file)):
                self._on_file()
            if glanced != (glanced := {path: file_stamp(path) for path in surveyed}):
                since = time.monotonic()
            pause = max(_GLANCE, (time.thread_time() - began) / _MOST_BUSY)
            is_new = book is not project.recipes.state or target is not project.target or glanced != surveyed
            if is_new and time.monotonic() - since >= _SETTLED:
                book, target, surveyor.looked_at = project.recipes.state, project.target, {}
                statuses = surveyor.survey(book, target, project.catalogue.assets, self._stop.is_set)
                changed = self._changed(surveyed, surveyor.looked_at)
                glanced = surveyed = surveyor.looked_at
                self._on_report(RecipeReport(book, target, statuses, changed))

    def _changed(self, old: Mapping[str, Stamp | None], new: Mapping[str, Stamp | None]) -> frozenset[str]:
        changed = [
            path
            for path, stamp in new.items()
            if stamp and (old[path] != stamp if path in old else changed_at(Path(path)) > self._opened)
        ]
        put_back = self._project.store.put_back() if changed else set()
        return frozenset(path for path in changed if Path(path) not in put_back)
