"""The top of the inspector: the previewed asset's name, verdict, summary and findings."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QVBoxLayout,
    QWidget,
)

from asset_studio.core.text import printable
from asset_studio.project.catalogue import Status
from asset_studio.project.library.items import library_key
from asset_studio.repair.registry import choices
from asset_studio.ui.inspector.facts import summary
from asset_studio.ui.inspector.findings import Findings
from asset_studio.ui.inspector.judgement import Judgement, judgement_of
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.theme import theme
from asset_studio.ui.widgets.basic import make_action, text_label, tool_button, tooltip
from asset_studio.ui.widgets.tile_painter import badge_icon
from asset_studio.ui.workspace import Workspace

_MARGIN = 12
_FOLDED_SHARE = 0.56
"""Of the panel's height, for the findings."""
_LEFT_FOR_TABS = 40


class InspectorHeader(QWidget):
    """Says what the engine makes of the previewed asset, and what to do about it."""

    def __init__(self, workspace: Workspace, controller: PreviewController) -> None:
        super().__init__()
        self._workspace, self._project, self._controller = workspace, workspace.project, controller
        self._writable = self._project.location.assets_folder is not None
        self.title = text_label("", "title")
        self.title.setMinimumWidth(1)
        self._badge = QLabel()
        self.verdict = text_label("")
        self.verdict.setAccessibleName("Verdict")
        self.summary = text_label("", "dim", wrap=True)
        self.repair_action = make_action(self, "Repair…", self._ask_for_repair, "wrench-outline")
        self.repair_button = tool_button(self.repair_action)
        self.findings = Findings(workspace)
        self._room = 0
        self._lay_out()
        controller.changed.connect(self._write)
        controller.changed.connect(self._word_repair)
        workspace.selection.changed.connect(self._word_repair)
        controller.damage_changed.connect(self._write)
        workspace.listen(self._project.catalogue.judged, self._on_judged)
        workspace.listen(self._project.rehearsal.changed, self._write)
        workspace.library.changed.connect(self._on_library_changed)
        workspace.library.relisted.connect(self._on_library_changed)
        theme().changed.connect(self._write)
        self._write()

    def set_room(self, height: int) -> None:
        """`height` is the whole inspector's."""
        self._room = height
        self._share_room()

    def set_brief(self, brief: bool) -> None:
        """While it is brief, the cards leave their room to the tabs."""
        self.findings.set_brief(brief)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._write_title()

    def _share_room(self) -> None:
        self.summary.setMinimumHeight(self.repair_button.sizeHint().height())
        above = self._heading.sizeHint().height() + self._counts.totalHeightForWidth(
            self.width() - 2 * _MARGIN
        )
        most = self._room - above - 2 * _MARGIN - _LEFT_FOR_TABS
        self.findings.set_room(min(int(self._room * _FOLDED_SHARE), most), most)

    def _lay_out(self) -> None:
        verdict = QHBoxLayout()
        verdict.setSpacing(5)
        verdict.addWidget(self._badge)
        verdict.addWidget(self.verdict, 1)
        self._heading = QHBoxLayout()
        self._heading.addWidget(self.title, 1)
        self._heading.addLayout(verdict)
        counts = self._counts = QHBoxLayout()
        counts.addWidget(self.summary, 1)
        counts.addWidget(self.repair_button)
        top = QVBoxLayout(self)
        top.setContentsMargins(_MARGIN, 10, _MARGIN, 4)
        top.setSpacing(2)
        top.addLayout(self._heading)
        top.addLayout(counts)
        top.addWidget(self.findings)

    def _on_judged(self, names: frozenset[str]) -> None:
        if self._controller.name in names:
            self._write()

    def _on_library_changed(self, keys: frozenset[str] | None = None) -> None:
        if (key := self._opened_key()) and (keys is None or key in keys):
            self._write()

    def _opened_key(self) -> str | None:
        """Of the previewed file, if it lies in an opened download and the engine does not list it."""
        library, asset = self._workspace.library.contents, self._controller.asset
        key = library_key(library.opened, asset.path) if library.opened and asset and asset.ignored else ""
        return key if library.item(key) else None

    def _write(self) -> None:
        name, preview, asset = self._controller.name, self._controller.preview, self._controller.asset
        if name is None or self._controller.item:
            self.findings.set_contents(None, ())
            return
        group = self._controller.is_group
        is_old = self._controller.damage is not None
        judged = (
            Judgement(Status.PENDING, "") if group else judgement_of(self._project, name, preview, is_old)
        )
        after = self._workspace.library.verdict(key) if (key := self._opened_key()) else None
        self.verdict.setToolTip(tooltip(printable(after.why)) if after else "")
        self._badge.setPixmap(badge_icon(after.status if after else judged.status).pixmap(16, 16))
        self._badge.setVisible(not group)
        self.verdict.setText(after.headline.lower() if after else judged.words)
        self.summary.setText(summary(preview))
        self.findings.set_contents(asset, judged.cards)
        adjustable = (
            asset is not None and not asset.ignored and bool(choices(asset.kind, self._project.target))
        )
        reads = not (is_old or (preview and preview.error))
        self.repair_button.setVisible(self._writable and adjustable and reads)
        self.summary.setVisible(bool(self.summary.text()) or not self.repair_button.isHidden())
        self._write_title()

    def _write_title(self) -> None:
        name = printable(self._controller.name or "")
        room = self.width() - 2 * _MARGIN
        # The verdict gives way to a long name, and goes under it.
        beside = (
            self.title.fontMetrics().horizontalAdvance(name) + self.verdict.sizeHint().width() + 30 < room
        )
        self._heading.setDirection(
            QBoxLayout.Direction.LeftToRight if beside else QBoxLayout.Direction.TopToBottom
        )
        self.title.setText(self.title.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, room))
        self.title.setToolTip(tooltip(name))
        self.title.setAccessibleName(name)
        self._share_room()

    def _ask_for_repair(self) -> None:
        self._workspace.repair_requested.emit(self._to_repair())

    def _to_repair(self) -> list[str | None]:
        name, names = self._controller.name, self._workspace.selection.names
        return list(names) if name in names else [name]

    def _word_repair(self) -> None:
        count = len(self._to_repair())
        self.repair_action.setText(f"Repair {count:,} Assets…" if count > 1 else "Repair…")
