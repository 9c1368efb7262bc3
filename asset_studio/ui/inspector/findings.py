"""The cards of the previewed asset: as many as fit, with the harmless ones folded away."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from asset_studio.core.text import plural
from asset_studio.jobs.cures import CureGoal
from asset_studio.targets.looks.report import LOOKS_WRONG
from asset_studio.targets.verdict import Asset
from asset_studio.ui.inspector.cards import Card, promise
from asset_studio.ui.inspector.curing import Curing
from asset_studio.ui.inspector.dismissed import Dismissed
from asset_studio.ui.inspector.judgement import CardContent
from asset_studio.ui.theme import theme
from asset_studio.ui.widgets.basic import tooltip
from asset_studio.ui.workspace import Workspace

_SPACING = 6
_MOST_CARDS = 50
_EVERY_CAUSE = CureGoal()


class Findings(QWidget):
    """Shows as many whole cards as fit its room, and the rest on request."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.cards: list[Card] = []
        self._workspace = workspace
        self.curing = Curing(workspace, self)
        self.dismissed = Dismissed(workspace, self)
        self._asset: Asset | None = None
        self._contents: Sequence[CardContent] = ()
        self._room = (200, 300)
        self._brief = False
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setAccessibleName("Findings")
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        body = QWidget()
        self._column = QVBoxLayout(body)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(_SPACING)
        self._scroll.setWidget(body)
        self.more = QToolButton()
        self.more.setCheckable(True)
        self.more.setProperty("role", "chip")
        self.more.toggled.connect(self._aim)
        self.make_right = QPushButton("Make It Look Right")
        self.make_right.setProperty("role", "primary")
        self.make_right.clicked.connect(lambda: self.curing.make(_EVERY_CAUSE))
        footer = QHBoxLayout()
        footer.setSpacing(0)
        footer.addWidget(self.more)
        footer.addStretch()
        footer.addWidget(self.make_right)
        layout = self._rows = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(_SPACING)
        layout.addWidget(self._scroll, 1)
        layout.addLayout(footer)
        self.curing.changed.connect(self._show_cures)
        self.dismissed.changed.connect(self._build)
        theme().changed.connect(self._build)
        self.hide()

    def set_contents(self, asset: Asset | None, contents: Sequence[CardContent]) -> None:
        if (asset, contents) != (self._asset, self._contents):
            if asset != self._asset:
                self.more.setChecked(False)
            self._asset, self._contents = asset, contents
            self._build()

    def set_brief(self, brief: bool) -> None:
        self._brief = brief
        self.setVisible(bool(self.cards) and not brief)

    def set_room(self, folded: int, unfolded: int) -> None:
        """The heights that it may take before and after the rest are asked for."""
        if (folded, unfolded) != self._room:
            self._room = (folded, unfolded)
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _build(self) -> None:
        for card in self.cards:
            card.hide()
            card.deleteLater()
        kept = [
            each
            for each in self._contents
            if not (each.can_dismiss and each.concern.code in self.dismissed.codes)
        ]
        self.cards = [Card(each) for each in kept[:_MOST_CARDS]]
        last: QWidget = self._scroll
        for card in self.cards:
            self._column.addWidget(card)
            card.dismiss_clicked.connect(partial(self.dismissed.add, card.content.concern.code))
            if card.content.goal:
                card.cure_clicked.connect(partial(self.curing.make, card.content.goal))
            elif card.content.step:
                card.cure_clicked.connect(partial(self._workspace.step_requested.emit, card.content.step))
            for control in (card.button, card.dismiss):
                QWidget.setTabOrder(last, control)
                last = control
        self.setVisible(bool(self.cards) and not self._brief)
        self._aim()

    def _aim(self) -> None:
        wanted = (
            card.content for card in self.cards if self.more.isChecked() or not card.content.concern.harmless
        )
        goals = [each.goal for each in wanted if each.goal]
        causes = [each for card in self.cards if (each := card.content).goal and each.concern.cause]
        if sum(not each.concern.harmless for each in causes) > 1:
            goals.insert(1, _EVERY_CAUSE)
        self.curing.aim(self._asset, goals)
        self._show_cures()

    def _show_cures(self) -> None:
        for card in self.cards:
            goal = card.content.goal
            card.show_cure(self.curing.cures.get(goal) if goal else None, not self.curing.writing)
        cure = self.curing.cures.get(_EVERY_CAUSE) if self.cards else None
        outcome = cure.outcome if cure else None
        self.make_right.setVisible(outcome is not None)
        self.make_right.setEnabled(not self.curing.writing)
        if cure and outcome:
            how = "Better" if (outcome.look_after or 0) > LOOKS_WRONG else "Right"
            self.make_right.setText(f"Make It Look {how}" + " (Lossy)" * cure.lossy)
            self.make_right.setToolTip(tooltip("\n".join((promise(outcome), *outcome.losses))))
        self._fit()

    def _fit(self) -> None:
        footer = (self.more if self.make_right.isHidden() else self.make_right).sizeHint().height()
        folded, unfolded = (each - footer - _SPACING for each in self._room)
        bottoms = self._bottoms(self.width())
        loud = [card for card in self.cards if not card.content.concern.harmless]
        fitting = max(sum(bottom <= folded for bottom in bottoms[: len(loud)]), min(len(loud), 1))
        shown = len(self.cards) if self.more.isChecked() else fitting
        wanted = bottoms[shown - 1] if shown else 0
        has_footer = fitting < len(self.cards) or not self.make_right.isHidden()
        if not has_footer:
            unfolded = self._room[1]
        for place, card in enumerate(self.cards):
            card.setVisible(place < shown)
        if wanted > unfolded:
            # Cut through its text or its button, a card would seem to lie under the footer.
            bottoms = self._bottoms(self.width() - self._scroll.verticalScrollBar().sizeHint().width())
            wanted = max((bottom for bottom in bottoms[:shown] if bottom <= unfolded), default=unfolded)
        self._scroll.setVisible(shown > 0)
        self.more.setVisible(fitting < len(self.cards))
        self.more.setText(self._more_text(len(loud) - fitting, len(self.cards) - len(loud)))
        # The scroll area only gets what the footer leaves, so that the two can never overlap.
        under = footer + _SPACING * (shown > 0) if has_footer else 0
        self.setFixedHeight(max(wanted, 0) + under)
        self._rows.setGeometry(self.rect())  # a height that is set during the first show reaches no layout

    def _bottoms(self, width: int) -> list[int]:
        return [
            each - _SPACING for each in accumulate(card.height_at(width) + _SPACING for card in self.cards)
        ]

    def _more_text(self, rest: int, harmless: int) -> str:
        """Shorter where it shares its row."""
        alone = self.make_right.isHidden()
        if self.more.isChecked():
            return "Show fewer" if alone else "Fewer"
        count, kind = (rest, "more") if rest else (harmless, "harmless")
        return f"Show {plural(count, f'{kind} finding')}" if alone else f"{count} {kind if rest else 'more'}"
