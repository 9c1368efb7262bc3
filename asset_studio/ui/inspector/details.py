"""A table of facts that can be selected and copied."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor, QTextLength, QTextTableFormat
from PySide6.QtWidgets import QFrame, QTextBrowser

from asset_studio.ui.inspector.facts import Fact
from asset_studio.ui.theme import colors, theme

_NAME_WIDTH = 92


class DetailsTable(QTextBrowser):
    """Shows an asset's facts, to select and copy.

    The text goes in through a cursor, so nothing from a file is ever read as markup.
    """

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Details")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTabChangesFocus(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(8)
        self.setOpenLinks(False)
        self.facts: Sequence[Fact] = ()
        self.credit: Sequence[Fact] = ()
        self._can_edit = False
        theme().changed.connect(self._write)

    def set_facts(self, facts: Sequence[Fact]) -> None:
        if facts != self.facts:
            self.facts = facts
            self._write()

    def set_credit(self, credit: Sequence[Fact], can_edit: bool) -> None:
        """It follows the facts and replaces those of the same name, with a link if it can be edited."""
        if (credit, can_edit) != (self.credit, self._can_edit):
            self.credit, self._can_edit = credit, can_edit
            scrolled = self.verticalScrollBar().value()
            self._write()
            self.verticalScrollBar().setValue(scrolled)

    def _write(self) -> None:
        self.clear()
        if not self.facts:
            return
        layout = QTextTableFormat()
        layout.setBorder(0)
        layout.setCellSpacing(0)
        layout.setCellPadding(3)
        layout.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
        layout.setColumnWidthConstraints(
            [QTextLength(QTextLength.Type.FixedLength, _NAME_WIDTH), QTextLength()]
        )
        dim = QTextCharFormat()
        dim.setForeground(QColor(colors().dim))
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        told, has_link = dict(self.credit), bool(self.credit) and self._can_edit
        rows = [*(fact for fact in self.facts if fact[0] not in told), *self.credit]
        table = cursor.insertTable(len(rows) + has_link, 2, layout)
        for row, (name, value) in enumerate(rows):
            table.cellAt(row, 0).firstCursorPosition().insertText(name, dim)
            table.cellAt(row, 1).firstCursorPosition().insertText(value, QTextCharFormat())
        if has_link:
            link = QTextCharFormat()
            link.setAnchor(True)
            link.setAnchorHref("credit")
            link.setForeground(QColor(colors().accent))
            table.cellAt(len(rows), 1).firstCursorPosition().insertText("Edit the credit…", link)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
