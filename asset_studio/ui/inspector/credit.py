"""The previewed asset's credit, and the command that edits that of the whole selection."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from asset_studio.core.text import printable
from asset_studio.jobs.cache.stamps import own_files
from asset_studio.project import labels
from asset_studio.project.credits.credit import TITLES, UNKNOWN, Credit
from asset_studio.targets.verdict import Asset, Kind
from asset_studio.ui.inspector.facts import Fact
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.basic import make_action, set_keywords
from asset_studio.ui.workspace import Workspace


class CreditFacts(QObject):
    """Tells the previewed asset's credit as it would ship: what is recorded, then what its file says."""

    changed = Signal()

    def __init__(self, workspace: Workspace, controller: PreviewController, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self._project, self._controller = workspace, workspace.project, controller
        self._parent = parent
        self._in_file: dict[Asset, Credit] = {}
        """Of the last file that was read for it. A mesh's comes with its preview."""
        self.action = make_action(self, "Credit…", self._edit, "copyright")
        set_keywords(self.action, "author licence license kit attribution copyright")
        workspace.commands.add("Asset", self.action)
        workspace.selection.changed.connect(self._enable)  # the facts follow the preview
        self.action.enabledChanged.connect(lambda: self.changed.emit())
        workspace.listen(self._project.recipes.changed, self._refresh)
        workspace.listen(self._project.catalogue.rescanned, self._refresh)
        workspace.listen(self._project.catalogue.touched, self._forget)
        self._refresh()

    def facts(self) -> list[Fact]:
        """It starts to read the file's own credit, and `changed` tells when that has come."""
        asset = self._controller.asset
        if asset is None or self._controller.item or self._project.catalogue.get(asset.name) is None:
            return []
        if asset.kind in (Kind.SOUND, Kind.IMAGE, Kind.SKY) and asset not in self._in_file:
            self._read(asset)
        credit = self._credit(asset)
        texts = {name: getattr(credit, name) or UNKNOWN * (name in ("author", "licence")) for name in TITLES}
        return [(TITLES[name], printable(text)) for name, text in texts.items() if text]

    def _credit(self, asset: Asset) -> Credit:
        from asset_studio.project.credits.embedded import credit_in_fields

        own, mesh = self._in_file.get(asset, Credit()), self._controller.mesh
        if asset == self._controller.asset and mesh and mesh.authored:
            own = credit_in_fields(mesh.authored.model.credits)
        return self._project.recipes.state.of(asset).credit.completed_by(own)

    def _read(self, asset: Asset) -> None:
        from asset_studio.project.credits.embedded import credit_at

        def take(credit: Credit) -> None:
            self._in_file = {asset: credit}
            self.changed.emit()

        self._in_file = {asset: Credit()}
        job = partial(credit_at, self._project.assets.source, own_files(asset)[0])
        # A file that cannot be read has its verdict to say so.
        self._workspace.decode(lambda run: run(job, asset.path), take, lambda _: None, key=self)

    def _forget(self, names: frozenset[str]) -> None:
        self._in_file = {asset: each for asset, each in self._in_file.items() if asset.name not in names}

    def _enable(self) -> None:
        self.action.setEnabled(bool(self._workspace.selected_assets) and labels.can_label(self._project))

    def _refresh(self) -> None:
        self._enable()
        self.changed.emit()

    def _edit(self) -> None:
        from asset_studio.ui.widgets.credit_dialog import CreditDialog

        if shown := {asset: self._credit(asset) for asset in self._workspace.selected_assets}:
            CreditDialog(self._workspace, self._parent, shown).open()
