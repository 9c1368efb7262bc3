"""The list of what a game ignores."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QGridLayout, QListWidget, QMenu, QPushButton, QWidget

from asset_studio.core.text import plural, printable
from asset_studio.project.listing import is_match
from asset_studio.project.settings_choices import ignorable
from asset_studio.ui.widgets.basic import menu_text, text_label
from asset_studio.ui.widgets.dialogs import ask_text


class IgnoredFiles(QWidget):
    """Edits the `ignore` patterns: folders and kinds of file are picked from those that the root holds."""

    def __init__(self, patterns: tuple[str, ...]) -> None:
        super().__init__()
        self.patterns = patterns
        self._files: Sequence[str] = ()
        self._counts: dict[str, int] = {}
        self.list = QListWidget()
        self.list.setFixedHeight(96)
        self.list.setProperty("role", "field")
        self.menu = QMenu(self)
        self.add_button = QPushButton("Add", autoDefault=False)
        self.add_button.setMenu(self.menu)
        self.remove_button = QPushButton("Remove", autoDefault=False)
        self.remove_button.clicked.connect(self._remove)
        self.list.currentRowChanged.connect(lambda row: self.remove_button.setEnabled(row >= 0))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        grid.addWidget(self.list, 0, 0, 3, 1)
        grid.addWidget(self.add_button, 0, 1)
        grid.addWidget(self.remove_button, 1, 1)
        grid.addWidget(text_label("These files are neither listed nor checked.", "dim"), 3, 0, 1, 2)
        grid.setRowStretch(2, 1)
        self._show()

    def set_files(self, files: Sequence[str]) -> None:
        self._files, self._counts = files, {}
        self._show()

    def add(self, pattern: str) -> None:
        self.patterns = tuple(dict.fromkeys((*self.patterns, pattern)))
        self._show()

    def _remove(self) -> None:
        self.patterns = tuple(each for row, each in enumerate(self.patterns) if row != self.list.currentRow())
        self._show()

    def _ask(self) -> None:
        label = "A pattern as in .gitignore, such as models/old-* or **/*.blend1"
        ask_text(self, "Ignore Files", label, "", self.add)

    def _show(self) -> None:
        folders, kinds = ignorable(self._files)
        self._counts |= folders | kinds
        self.menu.clear()
        for offers, words in ((folders, "The folder {}"), (kinds, "All {} files")):
            for pattern in (each for each in offers if each not in self.patterns):
                text = f"{words.format(pattern.removeprefix('**/*').strip('/'))}\t{offers[pattern]:,}"
                self.menu.addAction(
                    "\t".join(map(printable, menu_text(text).rsplit("\t", 1))), partial(self.add, pattern)
                )
            self.menu.addSeparator()
        self.menu.addAction("A Pattern…", self._ask)
        self.list.clear()
        for pattern in self.patterns:
            if pattern not in self._counts:
                self._counts[pattern] = sum(is_match(pattern, file) for file in self._files)
            count = f"   ({plural(self._counts[pattern], 'file')})" if self._files else ""
            self.list.addItem(printable(pattern) + count)
        self.remove_button.setEnabled(False)
