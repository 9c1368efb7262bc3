"""The reason, the notes and the advice, each with its remedy and the repair that cures it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QLabel,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from asset_studio.core.text import plural, printable
from asset_studio.repair.registry import Offer
from asset_studio.targets.findings import Severity
from asset_studio.ui.theme import icon, theme
from asset_studio.ui.widgets.basic import menu_text, text_label, tooltip

_SPACING = 6
_MOST_CARDS = 50
_MARKS = {
    Severity.FAILS: ("close-octagon", "The engine's reason"),
    Severity.NOTE: ("alert", "The engine's note"),
    Severity.ADVICE: ("lightbulb-on-outline", "Advice: the engine does not say this"),
}


class Card(QFrame):
    """Shows one finding, with its remedy and its repairs."""

    def __init__(self, offer: Offer, can_repair: bool) -> None:
        super().__init__()
        self.setProperty("role", "card")
        finding = offer.finding
        icon_name, meaning = _MARKS[finding.severity]
        self.setAccessibleName(f"{meaning}: {finding.message}")
        mark = QLabel()
        mark.setToolTip(meaning)
        color = "bad" if finding.severity is Severity.FAILS else "note"
        mark.setPixmap(icon(icon_name, color).pixmap(16, 16))
        self.message = _paragraph(finding.message, None)
        self.remedy = _paragraph(finding.remedy, "dim")
        layout = QGridLayout(self)
        layout.setContentsMargins(8, 7, 8, 7)
        layout.setVerticalSpacing(3)
        layout.setColumnStretch(1, 1)
        layout.addWidget(mark, 0, 0, Qt.AlignmentFlag.AlignTop)
        layout.addWidget(self.message, 0, 1)
        layout.addWidget(self.remedy, 1, 1)
        self.remedy.setVisible(bool(finding.remedy))
        self.button: QPushButton | None = None
        if offer.repairs:
            self.button = QPushButton(menu_text(f"{offer.repairs[0].title}…"))
            self.button.setAccessibleName(f"Repair: {offer.repairs[0].title}")
            self.button.setProperty("role", "primary" if finding.severity is Severity.FAILS else None)
            self.button.setEnabled(can_repair)
            self.button.setMinimumWidth(60)
            summaries = " ".join(repair.summary for repair in offer.repairs)
            self.button.setToolTip(tooltip(summaries if can_repair else "A zip or a URL cannot be changed."))
            layout.addWidget(self.button, 2, 1, Qt.AlignmentFlag.AlignLeft)


class Findings(QWidget):
    """Shows an asset's findings. It shows as many whole cards as fit its room, and the rest on request."""

    cure_requested = Signal(str)
    """The code of the repair."""

    def __init__(self, can_repair: bool) -> None:
        super().__init__()
        self.cards: list[Card] = []
        self._can_repair = can_repair
        self._offers: Sequence[Offer] = ()
        self._room = (200, 300)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setAccessibleName("Findings")
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        body = QWidget()
        self._column = QVBoxLayout(body)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(_SPACING)
        self._scroll.setWidget(body)
        self.more = QToolButton()
        self.more.setCheckable(True)
        self.more.setProperty("role", "chip")
        self.more.toggled.connect(self._fit)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self._scroll)
        layout.addWidget(self.more)
        theme().changed.connect(self._build)
        self.hide()

    def set_offers(self, offers: Sequence[Offer]) -> None:
        if offers != self._offers:
            self._offers = offers
            self._build()

    def set_room(self, folded: int, unfolded: int) -> None:
        """The heights that the cards may take before and after the rest are asked for."""
        self._room = (folded, unfolded)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit()

    def _build(self) -> None:
        for card in self.cards:
            card.hide()
            card.deleteLater()
        self.cards = [Card(offer, self._can_repair) for offer in self._offers[:_MOST_CARDS]]
        last: QWidget = self._scroll
        for card, offer in zip(self.cards, self._offers, strict=False):
            self._column.addWidget(card)
            if card.button:
                card.button.clicked.connect(partial(self._ask_for, offer))
                QWidget.setTabOrder(last, card.button)
                last = card.button
        self.setVisible(bool(self.cards))
        self._fit()

    def _ask_for(self, offer: Offer, *_: object) -> None:
        self.cure_requested.emit(offer.repairs[0].code)

    def _fit(self) -> None:
        folded, unfolded = self._room
        bottoms: list[int] = []
        for card in self.cards:
            card.ensurePolished()
            bottoms.append((bottoms[-1] + _SPACING if bottoms else 0) + card.heightForWidth(self.width()))
        fitting = max(sum(bottom <= folded for bottom in bottoms), 1)
        shown = len(self.cards) if self.more.isChecked() else fitting
        for place, card in enumerate(self.cards):
            card.setVisible(place < shown)
        self._scroll.setFixedHeight(min(bottoms[shown - 1], unfolded) if bottoms else 0)
        self.more.setVisible(fitting < len(self.cards))
        rest = len(self.cards) - fitting
        self.more.setText("Show fewer" if self.more.isChecked() else f"Show {plural(rest, 'more finding')}")


def _paragraph(text: str, role: str | None) -> QLabel:
    label = text_label(printable(text), role, wrap=True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    # A long path must not widen the panel.
    label.setMinimumWidth(1)
    return label
