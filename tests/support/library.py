"""A library with its background work, driven as a window would."""

import queue
import time

from asset_studio.jobs.background.service import BackgroundService
from asset_studio.jobs.library.service import LibraryService
from asset_studio.project.location import locate
from asset_studio.project.project import Project
from asset_studio.ui.offscreen import open_headless


class RunningLibrary:
    def __init__(self, game, *places, target=None):
        (game / "assets").mkdir(parents=True, exist_ok=True)
        self.project = project = Project(locate(game), target)
        self.posted = queue.SimpleQueue()
        self.bitmaps = {}
        self.background = BackgroundService(
            project.assets.source.root, project.target, project.catalogue.scan, lambda _: None, open_headless
        )
        self.service = LibraryService(project, self.background, self.posted.put)
        self.service.drawn.connect(self.bitmaps.update)
        self.library = self.service.library
        self.library.document.add_places(places)
        self.background.start()

    def until(self, condition, seconds=90):
        end = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < end, "the library never got there"
            try:
                self.posted.get(timeout=0.05)()
            except queue.Empty:
                continue

    def settle(self, seconds=90):
        self.until(lambda: not self.service.busy, seconds)
        return self

    def refresh(self):
        self.service.refresh(retry=True)
        return self.settle()

    def items(self, under=""):
        return [self.library.item(key) for key in self.library.keys(under)]

    def named(self, caption):
        (item,) = [each for each in self.items() if each.caption == caption]
        return item

    def kits(self):
        return {kit.name: [each.caption for each in self.items(kit.key)] for kit in self.library.kits}

    def close(self):
        self.service.stop()
        self.background.stop()
