"""One concern as a card: what is wrong, the engine's own line, and the repair if it works."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QToolButton, QVBoxLayout

from asset_studio.core.text import percent, printable
from asset_studio.jobs.cures import Cure
from asset_studio.project.catalogue import Status
from asset_studio.project.looks import Concern
from asset_studio.repair.outcome import Outcome
from asset_studio.repair.registry import get_repair
from asset_studio.targets.findings import Severity
from asset_studio.ui.inspector.judgement import CardContent
from asset_studio.ui.theme import icon, note_icon, status_icon
from asset_studio.ui.widgets.basic import menu_text, text_label, tooltip

_MARGIN, _MARK, _GAP = 8, 16, 6
_BUTTON_PADDING = 30
_LONGEST_LOSS = 80


class Card(QFrame):
    """Shows one concern, and its repair once that is known to work."""

    cure_clicked = Signal()
    dismiss_clicked = Signal()

    def __init__(self, content: CardContent) -> None:
        super().__init__()
        self.content = content
        self.setProperty("role", "card")
        concern, self._title = content.concern, ""
        picture, meaning = _mark(concern)
        found, cause = concern.findings, concern.cause
        mark = QLabel()
        mark.setToolTip(meaning)
        mark.setPixmap(picture.pixmap(_MARK, _MARK))
        mark.setFixedWidth(_MARK)
        self.message = _paragraph(concern.message, "dim" if concern.harmless else None)
        self.setAccessibleName(f"{meaning}: {self.message.text()}")
        self.share = text_label(
            percent(cause.share) if cause else "", "dim" if concern.harmless else "strong"
        )
        self.share.setToolTip("How much of what is seen this changes")
        said = [each.message for each in found if cause and each.severity is not Severity.ADVICE]
        self.engine_line = _paragraph(" ".join(f"Engine: “{each}”" for each in said), "dim")
        self.where = _paragraph(content.where, "dim")
        remedy = next((each.remedy for each in found if each.remedy), "")
        self.remedy = _paragraph(remedy.removeprefix(content.where).strip(), "dim")
        self.button = QPushButton(self)
        is_main = any(each.severity is Severity.FAILS for each in found)
        self.button.setProperty("role", "primary" if is_main else "on-card")
        self.button.clicked.connect(self.cure_clicked)
        self.trial = _paragraph("", "dim")
        self.loss = _paragraph("", "note")
        self.dismiss = QToolButton(autoRaise=True)
        self.dismiss.setIcon(icon("close", "dim"))
        self.dismiss.setFixedSize(20, 20)
        self.dismiss.setAccessibleName("Dismiss")
        self.dismiss.setToolTip("Dismiss this wherever it is harmless in this game")
        self.dismiss.clicked.connect(self.dismiss_clicked)

        heading = QHBoxLayout()
        heading.addWidget(self.message, 1)
        heading.addWidget(self.share, 0, Qt.AlignmentFlag.AlignTop)
        heading.addWidget(self.dismiss, 0, Qt.AlignmentFlag.AlignTop)
        column = QVBoxLayout()
        column.setSpacing(3)
        column.addLayout(heading)
        column.addWidget(self.engine_line)
        column.addWidget(self.where)
        column.addWidget(self.button, 0, Qt.AlignmentFlag.AlignLeft)
        for label in (self.trial, self.loss, self.remedy):
            column.addWidget(label)
        row = QHBoxLayout(self)
        row.setContentsMargins(_MARGIN, 7, _MARGIN, 7)
        row.setSpacing(_GAP)
        row.addWidget(mark, 0, Qt.AlignmentFlag.AlignTop)
        row.addLayout(column, 1)
        self.dismiss.setVisible(content.can_dismiss)
        for label in (self.message, self.share, self.engine_line, self.where):
            label.setVisible(bool(label.text()))

    def show_cure(self, cure: Cure | None, enabled: bool) -> None:
        """`cure` is None while it is being tried, and where there is nothing to try."""
        goal, outcome = self.content.goal, cure.outcome if cure else None
        step = self.content.step
        self._title = cure.title if cure else f"{get_repair(step).title}…" if step else ""
        self.button.setVisible(outcome is not None or bool(step))
        self.button.setEnabled(enabled)
        losses = " ".join(outcome.losses) if outcome else ""
        if outcome:
            self.button.setAccessibleName(f"Repair: {self._title}")
            self.button.setToolTip(tooltip("\n".join(each.message for each in outcome.changes)))
            self.trial.setText(promise(outcome))
        elif cure:
            self.trial.setText(printable(f"No repair works. {cure.why_not}"))
        else:
            self.trial.setText("Trying the repair…" if goal else "")
        short = losses if len(losses) <= _LONGEST_LOSS else f"{losses[:_LONGEST_LOSS].rpartition(' ')[0]}…"
        self.loss.setText(
            printable(f"Lossy. {short or 'It changes geometry or texels.'}") if cure and cure.lossy else ""
        )
        self.loss.setToolTip(tooltip(losses))
        for label in (self.trial, self.loss):
            label.setVisible(bool(label.text()))
        # What to do by hand matters only where no button does it.
        by_hand = goal is None or (cure is not None and outcome is None)
        self.remedy.setVisible(by_hand and self.remedy.text() not in self.trial.text())

    def height_at(self, width: int) -> int:
        """It first breaks the button's text into lines that fit, which a button does not do itself."""
        self.ensurePolished()
        room = width - 2 * _MARGIN - _MARK - _GAP - _BUTTON_PADDING
        lines: list[str] = []
        for word in self._title.split():
            if lines and self.button.fontMetrics().horizontalAdvance(f"{lines[-1]} {word}") <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        self.button.setText(menu_text("\n".join(lines)))
        for layout in self.findChildren(QHBoxLayout) + self.findChildren(QVBoxLayout):
            layout.invalidate()
        return self.heightForWidth(width)


def promise(outcome: Outcome) -> str:
    before, after = outcome.look_before, outcome.look_after
    if after is None or (before is not None and percent(before) == percent(after)):
        return "" if outcome.before.loads else "It then loads."
    if before is None:
        return f"It then loads, and {percent(after)} differs."
    return f"From {percent(before)} different to {percent(after)}."


def _mark(concern: Concern) -> tuple[QIcon, str]:
    if concern.harmless:
        return icon("information-outline", "dim"), "Harmless"
    if concern.cause:
        return status_icon(Status.LOOKS_WRONG), "It looks different in the engine"
    return {
        Severity.FAILS: (status_icon(Status.FAILS), "The engine's reason"),
        Severity.NOTE: (note_icon(), "The engine's note"),
        Severity.ADVICE: (icon("lightbulb-on-outline", "note"), "Advice: the engine does not say this"),
    }[concern.findings[0].severity]


def _paragraph(text: str, role: str | None) -> QLabel:
    label = text_label(printable(text), role, wrap=True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
    # A long path must not widen the panel.
    label.setMinimumWidth(1)
    return label
