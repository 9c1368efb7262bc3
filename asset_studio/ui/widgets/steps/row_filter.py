"""The filter above a list of names."""

from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QLineEdit, QListWidgetItem, QTreeWidgetItem

from asset_studio.ui.widgets.basic import with_clear_button

_Rows = Iterable[tuple[str, QListWidgetItem | QTreeWidgetItem]]


class RowFilter(QLineEdit):
    """Hides each row whose name lacks one of the words typed. `rows` gives the names with their rows."""

    def __init__(self, nouns: str, rows: Callable[[], _Rows]) -> None:
        super().__init__(placeholderText="Filter")
        with_clear_button(self)
        self.setAccessibleName(f"Filter the {nouns}")
        self._rows = rows
        self.textChanged.connect(self.narrow)

    def narrow(self) -> None:
        words = self.text().casefold().split()
        for name, row in self._rows():
            row.setHidden(not all(word in name.casefold() for word in words))
