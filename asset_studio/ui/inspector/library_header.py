"""The top of the inspector for an item of the library: what an import would give, and the buttons for it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from asset_studio.core.text import percent, printable
from asset_studio.project.catalogue import Status
from asset_studio.project.library.items import ImportStatus
from asset_studio.ui.inspector.facts import item_summary
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.theme import theme
from asset_studio.ui.widgets.basic import text_label, tooltip
from asset_studio.ui.widgets.pack_menu import import_menu
from asset_studio.ui.widgets.tile_painter import badge_icon
from asset_studio.ui.workspace import Workspace

_MARGIN = 12


class LibraryHeader(QWidget):
    """Says what the previewed item would be after an import, and whether the game has it."""

    def __init__(self, workspace: Workspace, controller: PreviewController) -> None:
        super().__init__()
        self._workspace, self._controller = workspace, controller
        self.title = text_label("", "title")
        self.title.setMinimumWidth(1)
        self._badge = QLabel()
        self.verdict = text_label("", wrap=True)
        self.verdict.setAccessibleName("Verdict after import")
        self.summary = text_label("", "dim", wrap=True)
        self.owned = text_label("", wrap=True)
        self.import_button = QPushButton()
        self.import_button.setProperty("role", "primary")
        self.import_button.clicked.connect(self._import)
        self.go_button = QPushButton("Go to It")
        self.go_button.clicked.connect(lambda: workspace.selection.select(filter(None, [self._name_in_game])))
        self.clips_button = QPushButton("Add to a Character…")
        self.clips_button.setProperty("role", "primary")
        self.clips_button.clicked.connect(self._add_clips)
        self.pack_button = QPushButton()
        self.pack_button.setMenu(import_menu(workspace, self))
        self._lay_out()
        for signal in (
            controller.changed,
            controller.after_changed,
            workspace.selection.changed,
            theme().changed,
        ):
            signal.connect(self._write)
        workspace.library.changed.connect(self._write)
        workspace.listen(workspace.project.catalogue.rescanned, self._write)
        workspace.listen(workspace.project.catalogue.judged, self._write)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._write()

    @property
    def _name_in_game(self) -> str | None:
        item = self._controller.item
        return self._workspace.library.contents.in_game(item.key) if item else None

    @property
    def _holds_only_clips(self) -> bool:
        after = self._controller.after
        return after is not None and not isinstance(after, Exception) and after.holds_only_clips

    def _lay_out(self) -> None:
        verdict = QHBoxLayout()
        verdict.setSpacing(5)
        verdict.addWidget(self._badge)
        verdict.addWidget(self.verdict, 1)
        buttons = QHBoxLayout()
        buttons.setSpacing(6)
        buttons.setContentsMargins(0, 4, 0, 2)
        for button in (self.import_button, self.clips_button, self.go_button, self.pack_button):
            buttons.addWidget(button)
        buttons.addStretch()
        column = QVBoxLayout(self)
        column.setContentsMargins(_MARGIN, 10, _MARGIN, 4)
        column.setSpacing(3)
        column.addWidget(self.title)
        column.addWidget(self.summary)
        column.addLayout(verdict)
        column.addWidget(self.owned)
        column.addLayout(buttons)

    def _write(self, *_: object) -> None:
        if (item := self._controller.item) is None:
            return
        caption, room = printable(item.caption), self.width() - 2 * _MARGIN
        self.title.setText(self.title.fontMetrics().elidedText(caption, Qt.TextElideMode.ElideMiddle, room))
        self.title.setToolTip(tooltip(caption))
        kit = self._workspace.library.contents.kit(item.kit)
        self.summary.setText(item_summary(kit.name if kit else "", self._controller.preview))
        status, words = self._judged()
        self._badge.setPixmap(badge_icon(status).pixmap(16, 16))
        self.verdict.setText(words)
        count, can_import = len(self._workspace.selection.library_keys), self._workspace.can_import_selection
        name = self._name_in_game if can_import else None
        in_game = self._workspace.library.contents.in_game
        new = sum(not in_game(key) for key in self._workspace.selection.library_keys)
        self.clips_button.setVisible(can_import and self._holds_only_clips and count < 2)
        can_import &= count > 1 or not self._holds_only_clips
        self.owned.setText(f'This game has it, as "{printable(name or "")}".')
        self.owned.setVisible(bool(name))
        self.go_button.setVisible(bool(name) and count < 2)
        self.import_button.setText(f"Import {new:,}" if count > 1 else "Import")
        self.import_button.setVisible(can_import and new > 0)
        self.pack_button.setText("Import into Pack" if new else "Add to Pack")
        self.pack_button.setVisible(can_import)
        for button in (self.import_button, self.pack_button):
            button.setEnabled(count > 1 or bool(name) or status is not Status.FAILS or item.can_be_sky)

    def _judged(self) -> tuple[Status | ImportStatus, str]:
        after = self._controller.after
        if after is None:
            known = self._workspace.library.contents.verdict(self._controller.name or "")
            is_fine = known is not None and known.status is ImportStatus.FINE
            return (Status.FINE, "Fine after import") if is_fine else (Status.PENDING, "Trying the import…")
        if self._holds_only_clips:
            return Status.IGNORED, "Only clips: drop it on a character"
        if isinstance(after, Exception):
            return Status.FAILS, f"Cannot be imported: {printable(after.cause)}"
        outcome = after.outcome
        if not outcome.after.loads:
            return Status.FAILS, f"Cannot be imported into {self._workspace.project.target.name}"
        if after.needs_lossy:
            return ImportStatus.NEEDS_LOSSY, "Needs lossy repairs"
        if outcome.looks_wrong:
            words = "Differs from its source" if outcome.only_differs else "Looks wrong"
            return Status.LOOKS_WRONG, f"{words} after import · {percent(outcome.look_after or 0)}"
        return Status.FINE, "Fine after import"

    def _add_clips(self) -> None:
        if item := self._controller.item:
            self._workspace.unpacked.fetch_items([item], self._workspace.add_clips_requested.emit)

    def _import(self) -> None:
        self._workspace.bring_requested.emit(list(self._workspace.selection.library_keys), None)
