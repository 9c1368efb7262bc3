"""Shows what the game's code holds, before it is imported."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from asset_studio.core.text import plural, printable
from asset_studio.project.source.code import code_language
from asset_studio.project.source.findings import GameSource, SourceRemark
from asset_studio.project.source.roc.merge import PackChange, merged, pack_changes
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import text_label, tooltip
from asset_studio.ui.workspace import Workspace

_KINDS = {"new": "New", "changed": "Replaces yours", "same": "Same as yours"}
_ASSETS_IN_A_TOOLTIP = 30
_ROW_HEIGHT = 26
_ROWS_IN_VIEW = 8


class ImportReview(QDialog):
    """Shows the packs of the game's source, and asks whether to take them."""

    def __init__(self, workspace: Workspace, source: GameSource, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        is_roc = code_language(workspace.project) == "roc"
        self._language = "Roc" if is_roc else "Code"
        self.setWindowTitle(f"Import Packs from {self._language}")
        self._workspace, self._source = workspace, source
        changes = pack_changes(workspace.project.packs.state, source)
        files = plural(len(source.files), ".roc file" if is_roc else "source file")
        found = f"{plural(len(changes), 'pack')} in {files}"
        self.packs = _pack_table(changes)
        self.remarks = _remark_list(source.unresolved, source.remarks)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.import_button = buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        self.import_button.setProperty("role", "primary")
        self.import_button.setDefault(True)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 16, 16, 12)
        layout.setSpacing(8)
        layout.addWidget(text_label(found, "title"))
        layout.addWidget(text_label(_hint(changes, is_roc), "dim", wrap=True))
        rows = [min(count, _ROWS_IN_VIEW) for count in (len(changes), self.remarks.count())]
        layout.addWidget(self.packs, rows[0] + 1)
        if source.capacity:
            sizes = ", ".join(f"{slots:,} {table}" for table, slots in source.capacity.items())
            layout.addWidget(text_label(f"Capacities: {sizes}"))
        if source.unresolved:
            layout.addWidget(text_label("Some Loads are not imported. Add their packs yourself.", "strong"))
        layout.addWidget(self.remarks, rows[1])
        layout.addWidget(buttons)
        self.packs.setVisible(bool(changes))
        self.remarks.setVisible(self.remarks.count() > 0)

        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(self._import)
        self.packs.itemChanged.connect(self._enable)
        self._enable()
        self.resize(680, 230 + _ROW_HEIGHT * sum(rows))

    def _ticked(self) -> GameSource:
        rows = (self.packs.topLevelItem(row) for row in range(self.packs.topLevelItemCount()))
        ticks = (item is not None and item.checkState(0) == Qt.CheckState.Checked for item in rows)
        return replace(self._source, packs=tuple(compress(self._source.packs, ticks)))

    def _enable(self) -> None:
        state = self._workspace.project.packs.state
        self.import_button.setEnabled(merged(state, self._ticked()) != state)

    def _import(self) -> None:
        document, source = self._workspace.project.packs, self._ticked()
        what = plural(len(source.packs), "pack") if source.packs else "the capacities"
        if self._workspace.do(
            f"Import {what} from {self._language}", document.edit(merged(document.state, source))
        ):
            if source.packs:
                self._workspace.selection.select_pack(source.packs[0].name)
            self._workspace.notify(f"Imported {what}. Save to write packs.toml")


def _hint(changes: Sequence[PackChange], is_roc: bool) -> str:
    if not changes and not is_roc:
        return 'No code names an asset, as this would: loader.load("models/ship.glb")'
    if not changes:
        return 'No Load could be read. One looks like this: Load({ pack: "cave", assets: ["bat"] })'
    if all(change.kind == "same" for change in changes):
        return "Your packs already say the same."
    return "Tick the packs to import. The source is not changed, and Undo takes the import back."


def _pack_table(changes: Sequence[PackChange]) -> QTreeWidget:
    table = QTreeWidget()
    table.setAccessibleName("Packs in the source")
    table.setHeaderLabels(["Pack", "Import", "Assets", "Source"])
    table.setRootIsDecorated(False)
    for change in changes:
        pack = change.pack
        cells = (pack.name, _KINDS[change.kind], change.summary, f"{pack.file}:{pack.line}")
        item = QTreeWidgetItem(table, [printable(cell) for cell in cells])
        item.setCheckState(0, Qt.CheckState.Unchecked if change.kind == "same" else Qt.CheckState.Checked)
        item.setSizeHint(1, QSize(120, _ROW_HEIGHT))
        item.setDisabled(change.kind == "same")
        item.setToolTip(2, tooltip("\n".join([change.summary, "", *pack.assets[:_ASSETS_IN_A_TOOLTIP]])))
    header = table.header()
    header.setStretchLastSection(False)
    header.setMinimumSectionSize(120)
    header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    header.setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
    return table


def _remark_list(unresolved: Sequence[SourceRemark], remarks: Sequence[SourceRemark]) -> QListWidget:
    view = QListWidget()
    view.setAccessibleName("What could not be worked out")
    view.setWordWrap(True)
    view.setIconSize(QSize(16, 16))
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    marks = (icon("help-circle-outline", "bad"), icon("information-outline", "note"))
    for mark, group in zip(marks, (unresolved, remarks), strict=True):
        for remark in group:
            QListWidgetItem(mark, printable(str(remark)), view)
    return view
