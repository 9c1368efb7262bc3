"""The choice of the sky that stands behind a mesh and lights it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from asset_studio.core.errors import AssetError
from asset_studio.core.text import printable
from asset_studio.jobs.preview.loading import load_backdrop
from asset_studio.jobs.workers.running import Runner
from asset_studio.render.sky import PreparedSky
from asset_studio.targets.verdict import Kind
from asset_studio.ui.widgets.viewers.controls import Chooser
from asset_studio.ui.workspace import Workspace


class Backdrop(Chooser):
    """Chooses and loads the sky behind meshes. `sky` is None for the studio, and until one has loaded."""

    sky_changed = Signal()

    def __init__(self, workspace: Workspace, parent: QWidget | None = None) -> None:
        super().__init__("Sky", letters=9, parent=parent)
        self.sky: PreparedSky | None = None
        self.name: str | None = None
        self._workspace = workspace
        self._catalogue = workspace.project.catalogue
        self._chosen: str | None = None
        self._borrowed: str | None = None
        self._list_skies()
        self.activated.connect(lambda: self.choose(self.currentData()))
        workspace.listen(self._catalogue.rescanned, self._list_skies)
        workspace.listen(self._catalogue.touched, self._on_touched)

    def choose(self, name: str | None) -> None:
        self._chosen, self._borrowed = name, None
        self._follow_choice()

    def borrow(self, name: str | None) -> None:
        """Shows a pack's own sky. None goes back to the one that was chosen."""
        self._borrowed = name
        self._follow_choice()

    def _list_skies(self) -> None:
        self.clear()
        self.addItem("Studio", None)
        for asset in self._catalogue.assets:
            if asset.kind is Kind.SKY:
                self.addItem(printable(asset.name), asset.name)
        self._follow_choice()

    def _follow_choice(self) -> None:
        wanted = self._borrowed or self._chosen
        self.setCurrentIndex(max(self.findData(wanted), 0) if wanted else 0)
        if self.currentData() != self.name:
            self.name = self.currentData()
            self._load()

    def _on_touched(self, names: frozenset[str]) -> None:
        if self.name in names:
            self._load(again=True)

    def _load(self, again: bool = False) -> None:
        asset = self._catalogue.get(self.name) if self.name else None
        if asset is None:
            self._workspace.tasks.cancel(self)
            self._on_loaded(None)
            return
        last = self.sky if again else None
        load = partial(load_backdrop, self._workspace.project.assets, asset.path)

        def read(run: Runner) -> PreparedSky:
            sky, half_written = run(load, asset.path)
            # A face that is being written must not flash as a hole.
            return last if last and half_written else sky

        self._workspace.decode(read, self._on_loaded, self._on_failed, key=self)

    def _on_failed(self, error: AssetError) -> None:
        self._workspace.notify(str(error))
        self._on_loaded(None)

    def _on_loaded(self, sky: PreparedSky | None) -> None:
        self.sky = sky
        self.sky_changed.emit()
