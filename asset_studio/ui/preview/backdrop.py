"""The choice of the sky that stands behind a mesh and lights it."""

import posixpath
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from asset_studio.core.errors import AssetError
from asset_studio.core.sources import FolderSource, Source
from asset_studio.core.text import printable
from asset_studio.formats.table import BY_SUFFIX
from asset_studio.jobs.preview.backdrops import likely_backdrops, load_backdrop, load_panorama
from asset_studio.jobs.workers.running import Runner
from asset_studio.render.sky import PreparedSky
from asset_studio.targets.verdict import Kind
from asset_studio.ui.widgets.basic import tooltip
from asset_studio.ui.widgets.file_dialogs import ONE_FILE, choose_paths, name_filter
from asset_studio.ui.widgets.viewers.controls import Chooser
from asset_studio.ui.workspace import Workspace

SkyChoice = str | Path | None
"""An asset's name, a picture on disk, or None for the studio."""

_LAST_FOLDER = "preview/sky-folder"
_PICTURES = name_filter(
    "Panoramas, crosses and strips", (suffix for suffix, each in BY_SUFFIX.items() if each.kind is Kind.IMAGE)
)


class Backdrop(Chooser):
    """Chooses and loads the sky behind meshes. `sky` is None for the studio, and until one has loaded."""

    sky_changed = Signal()

    def __init__(self, workspace: Workspace, parent: QWidget | None = None) -> None:
        super().__init__("Sky", letters=9, parent=parent)
        self.sky: PreparedSky | None = None
        self.name: SkyChoice = None
        self._workspace = workspace
        self._catalogue = workspace.project.catalogue
        self._chosen: SkyChoice = None
        self._borrowed: str | None = None
        self._pictures: dict[str | Path, None] = {}
        """Those that the user chose, which stay in the list."""
        self._choices: list[SkyChoice] = []
        self._list_skies()
        self.activated.connect(self._on_activated)
        workspace.listen(self._catalogue.rescanned, self._list_skies)
        workspace.listen(self._catalogue.touched, self._on_touched)

    def choose(self, name: SkyChoice) -> None:
        self._chosen, self._borrowed = name, None
        if name is not None and name not in self._choices:
            self._pictures[name] = None
        self._list_skies()

    def borrow(self, name: str | None) -> None:
        """Shows a pack's own sky. None goes back to the one that was chosen."""
        self._borrowed = name
        self._follow_choice()

    def _list_skies(self) -> None:
        listed = likely_backdrops((*self._catalogue.assets, *self._catalogue.ignored))
        pictures = (each for each in self._pictures if isinstance(each, Path) or self._is_picture(each))
        self._choices = [None, *dict.fromkeys((*listed, *pictures))]
        self.clear()
        for choice in self._choices:
            self.addItem(self._label(choice))
            self.setItemData(
                self.count() - 1, tooltip(printable(str(choice or ""))), Qt.ItemDataRole.ToolTipRole
            )
        self.insertSeparator(self.count())
        self.addItem("From a File…")
        self._follow_choice()

    def _is_picture(self, name: str) -> bool:
        asset = self._catalogue.get(name)
        return asset is not None and asset.kind in (Kind.IMAGE, Kind.FILE)

    def _label(self, choice: SkyChoice) -> str:
        if choice is None:
            return "Studio"
        if isinstance(choice, Path):
            return printable(choice.name)
        return printable(posixpath.basename(choice) if self._is_picture(choice) else choice)

    def _on_activated(self, index: int) -> None:
        if index < len(self._choices):
            self.choose(self._choices[index])
            return
        self._follow_choice()
        choose_paths(
            self,
            "Choose a Sky",
            ONE_FILE,
            lambda paths: self.choose(Path(paths[0])),
            offered=_PICTURES,
            remembered_as=_LAST_FOLDER,
        )

    def _follow_choice(self) -> None:
        wanted = self._borrowed or self._chosen
        wanted = wanted if wanted in self._choices else None
        self.setCurrentIndex(self._choices.index(wanted))
        self.setToolTip(tooltip(f"Sky: {self.currentText()}"))
        if wanted != self.name:
            self.name = wanted
            self._load()

    def _on_touched(self, names: frozenset[str]) -> None:
        if self.name in names:
            self._load(again=True)

    def _load(self, again: bool = False) -> None:
        """A file that is being written must not flash as a hole, so `again` keeps the last good sky."""
        assets, last = self._workspace.project.assets, self.sky if again else None
        asset = self._catalogue.get(self.name) if isinstance(self.name, str) else None
        source: Source
        if isinstance(self.name, Path):
            source, path = FolderSource(self.name.parent), self.name.name
        elif asset:
            source, path = assets.source, asset.path
        else:
            self._workspace.tasks.cancel(self)
            self._on_loaded(None)
            return

        def read(run: Runner) -> PreparedSky:
            if asset and asset.kind is Kind.SKY:
                sky, half_written = run(partial(load_backdrop, assets, path), path)
                return last if last and half_written else sky
            try:
                return run(partial(load_panorama, source, path), path)
            except AssetError:
                if last:
                    return last
                raise

        self._workspace.decode(read, self._on_loaded, self._on_failed, key=self)

    def _on_failed(self, error: AssetError) -> None:
        self._workspace.notify(str(error))
        if self.name is not None and self.name == self._chosen:
            self._pictures.pop(self.name, None)
            self._chosen = None
            self._list_skies()
        self._on_loaded(None)

    def _on_loaded(self, sky: PreparedSky | None) -> None:
        self.sky = sky
        self.sky_changed.emit()
