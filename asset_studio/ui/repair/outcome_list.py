"""The files of a repair, each with its new verdict and a tick."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from asset_studio.core.text import printable
from asset_studio.repair.outcome import Outcome
from asset_studio.targets.target import Target
from asset_studio.ui.theme import status_icon
from asset_studio.ui.widgets.report import status_after, status_before, words_after
from asset_studio.ui.wording import status_words


class OutcomeList(QListWidget):
    """Lists the files of a repair, for the user to tick."""

    ticks_changed = Signal()

    def __init__(self, target: Target) -> None:
        super().__init__()
        self.outcomes: list[Outcome] = []
        self._target = target
        self._unticked: set[str] = set()
        self.setAccessibleName("Files to repair")
        self.setIconSize(QSize(16, 16))
        self.setSpacing(1)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemChanged.connect(self._on_ticked)

    @property
    def current(self) -> Outcome | None:
        return self.outcomes[self.currentRow()] if self.currentRow() >= 0 else None

    @property
    def ticked(self) -> list[Outcome]:
        return [each for each in self.outcomes if each.files and each.original.name not in self._unticked]

    def set_outcomes(self, outcomes: Sequence[Outcome]) -> None:
        """Those that change come first, then those that still fail. The ticks and the current file stay."""
        current = self.current.original.name if self.current else None
        with QSignalBlocker(self):
            self.clear()
            self.outcomes = sorted(
                outcomes, key=lambda each: (not each.files, each.after.loads and not each.files)
            )
            for outcome in self.outcomes:
                self.addItem(self._item(outcome))
            names = [each.original.name for each in self.outcomes]
            self.setCurrentRow(names.index(current) if current in names else 0)

    def _item(self, outcome: Outcome) -> QListWidgetItem:
        before, after = status_words(status_before(outcome), self._target), words_after(outcome, self._target)
        change = f"{before} → {after.lower()}" if before != after else after
        stays = "Needs a lossy repair" if outcome.skipped else f"{before}; left alone"
        summary = change if outcome.files else stays
        item = QListWidgetItem(
            status_icon(status_after(outcome)), f"{printable(outcome.original.name)}\n{summary}"
        )
        if outcome.files:
            unticked = outcome.original.name in self._unticked
            item.setCheckState(Qt.CheckState.Unchecked if unticked else Qt.CheckState.Checked)
        return item

    def _on_ticked(self, item: QListWidgetItem) -> None:
        name = self.outcomes[self.row(item)].original.name
        if item.checkState() is Qt.CheckState.Checked:
            self._unticked.discard(name)
        else:
            self._unticked.add(name)
        self.ticks_changed.emit()
