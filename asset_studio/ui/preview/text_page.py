"""The page for a text file."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from asset_studio.jobs.preview.previews import Preview, TextPreview
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.widgets.viewers.controls import Bar
from asset_studio.ui.widgets.viewers.page import PreviewPage

_TAB_COLUMNS = 4
_MARGIN = 12


class TextPage(PreviewPage):
    """Shows the start of a text file, to read and to copy from."""

    def __init__(self) -> None:
        super().__init__()
        self.view = QPlainTextEdit(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self.view.setAccessibleName("The file's text")
        self.view.setPlaceholderText("The file is empty.")
        self.view.setFrameShape(QFrame.Shape.NoFrame)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(self.font().pointSizeF())
        self.view.setFont(font)
        self.view.setTabStopDistance(self.view.fontMetrics().horizontalAdvance(" " * _TAB_COLUMNS))
        self.view.document().setDocumentMargin(_MARGIN)
        self.remarks = text_label("", "dim", wrap=True)
        self._bar = Bar(self.remarks)
        self.stack(self.view, self._bar, growing=self.view)

    def show_preview(self, preview: Preview | None, again: bool) -> None:
        text, remarks = (preview.text, preview.remarks) if isinstance(preview, TextPreview) else ("", ())
        scrolled = self.view.verticalScrollBar().value() if again else 0
        self.view.setPlainText(text)
        self.view.verticalScrollBar().setValue(scrolled)
        self.remarks.setText(" ".join(remarks))
        self._bar.setVisible(bool(remarks))

    def leave(self) -> None:
        self.view.clear()
