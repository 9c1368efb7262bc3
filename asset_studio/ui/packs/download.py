"""What a player downloads, for the selected pack or the whole game, and the pack's budget."""

from PySide6.QtWidgets import QComboBox

from asset_studio.core.text import format_bytes, percent
from asset_studio.project.packs.state import Pack
from asset_studio.project.rehearsal.downloads import game_download, pack_download
from asset_studio.ui.gzip_sizes import GzipSizes
from asset_studio.ui.pack_editor import PackEditor
from asset_studio.ui.packs.treemap import Treemap, TreemapGroup
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.widgets.fields import choice
from asset_studio.ui.widgets.tab_page import OneLine, Strip, TabPage
from asset_studio.ui.workspace import Workspace

_NO_BUDGET = "None"
_BUDGETS = (_NO_BUDGET, "500 kB", "1 MB", "2 MB", "5 MB", "10 MB", "20 MB", "50 MB", "100 MB")


class DownloadPage(TabPage):
    """Shows what takes the room in a download, and lets the user set the selected pack's budget."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._editor = PackEditor(workspace)
        self._gzipped = GzipSizes(self, workspace, self.refresh_if_shown)
        self.treemap = Treemap(workspace)
        self.scope = choice("Whose download to show", ("This pack", "Whole game"))
        self.measure = choice("Which size the areas stand for", ("Raw", "Gzipped"))
        self.budget = choice("The pack's budget", _BUDGETS)
        self.budget.setToolTip("The most that this pack may download, before gzip. Check fails past it.")
        self.budget.setEditable(True)
        self.budget.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.budget.setCompleter(None)  # type: ignore[arg-type]
        self.budget.setFixedWidth(92)
        self._budget_label = text_label("Budget", "dim")
        self._shown_budget: tuple[str, str] | None = None
        self.summary = OneLine()
        self.tools = Strip(None, self.scope, self.measure)
        self.body.addWidget(self.treemap, 1)
        self.body.addWidget(Strip(self.summary, self._budget_label, self.budget))

        self.scope.currentIndexChanged.connect(self.refresh)
        self.measure.currentIndexChanged.connect(self.refresh)
        self.budget.activated.connect(self._set_budget)
        if field := self.budget.lineEdit():
            field.editingFinished.connect(self._set_budget)
        workspace.selection.pack_changed.connect(self.refresh_if_shown)
        workspace.listen(workspace.project.catalogue.judged, self._on_judged)

    def refresh(self) -> None:
        overview = self.rehearsal.overview
        pack = None if self.scope.currentIndex() else overview.state.pack(self.workspace.selection.pack or "")
        groups = [pack_download(overview, pack)] if pack else game_download(overview)
        files = {path: size for each in groups for own in each.assets.values() for path, size in own.items()}
        gzipped = self._gzipped.total(files)
        sizes = self._gzipped.known if self.measure.currentIndex() and gzipped is not None else files
        self.treemap.empty_hint = (
            "This pack downloads nothing yet.\nAdd assets to see what takes the room."
            if pack
            else "There is nothing to download yet.\nImport assets to see what takes the room."
        )
        self.treemap.show_groups(
            [
                TreemapGroup(
                    "" if pack else each.title,
                    {asset: sum(sizes[path] for path in own) for asset, own in each.assets.items()},
                    each.pack,
                )
                for each in groups
            ]
        )
        self.scope.setVisible(bool(overview.state.packs))
        self._summarise(pack, sum(files.values()), gzipped)
        self._show_budget(pack)

    def _summarise(self, pack: Pack | None, raw: int, gzipped: int | None) -> None:
        words = [format_bytes(raw), "gzipping…" if gzipped is None else f"{format_bytes(gzipped)} gzipped"]
        most = pack.budget.bytes if pack and pack.budget else None
        if most is not None and raw > most:
            self.summary.say(" · ".join((f"{format_bytes(raw - most)} over budget", *words)), "bad")
        else:
            self.summary.say(" · ".join((*words, f"{percent(raw / most)} of its budget") if most else words))

    def _show_budget(self, pack: Pack | None) -> None:
        self._budget_label.setVisible(pack is not None)
        self.budget.setVisible(pack is not None)
        shown = (pack.name, str(pack.budget or _NO_BUDGET)) if pack else None
        if shown != self._shown_budget:  # else a verdict that arrives would wipe what is being typed
            self._shown_budget = shown
            self.budget.setCurrentIndex(self.budget.findText(shown[1]) if shown else 0)
            self.budget.setEditText(shown[1] if shown else _NO_BUDGET)

    def _set_budget(self) -> None:
        text, shown = self.budget.currentText().strip(), self._shown_budget
        if shown and text != shown[1] and not self.workspace.closed and self._editor.state.pack(shown[0]):
            self._shown_budget = None
            self._editor.set_budget(shown[0], typed_budget(text))
            self.refresh()

    def _on_judged(self, _names: frozenset[str]) -> None:
        """The rehearsal tells only of assets in packs."""
        if self.scope.currentIndex() or not self._editor.state.packs:
            self.refresh_if_shown()


def typed_budget(text: str) -> str:
    """Somebody who types a bare 5 means megabytes, though packs.toml would take it for bytes."""
    text = text.strip()
    if text.casefold() == _NO_BUDGET.casefold():
        return ""
    return f"{text} MB" if text.replace(".", "", 1).isdecimal() else text
