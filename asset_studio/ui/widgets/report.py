"""What a repair or a conversion changes, what is lost, and what the engine will say."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QScrollArea, QVBoxLayout, QWidget

from asset_studio.core.text import printable
from asset_studio.project.catalogue import Status, status_of
from asset_studio.repair.outcome import Outcome
from asset_studio.repair.registry import get_repair
from asset_studio.targets.findings import FAULT
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Verdict
from asset_studio.ui.theme import status_icon
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.wording import sentence, status_words


def status_before(outcome: Outcome) -> Status:
    return (
        Status.IGNORED
        if outcome.original.ignored
        else status_of(outcome.before, outcome.original.kind, outcome.look_before)
    )


def status_after(outcome: Outcome) -> Status:
    if not outcome.files and outcome.original.ignored:
        return Status.IGNORED
    return status_of(outcome.after, outcome.asset.kind, outcome.look_after)


def words_after(outcome: Outcome, target: Target) -> str:
    return "Differs from its source" if outcome.only_differs else status_words(status_after(outcome), target)


def status_on_import(outcome: Outcome) -> Status:
    """A file that only waits for the user's leave gets a warning, and no cross."""
    if outcome.needs_lossy:
        return Status.LOOKS_WRONG
    return status_of(outcome.after, outcome.asset.kind, outcome.look_after)


def import_words(outcome: Outcome, target: Target) -> str:
    if outcome.after.loads:
        return words_after(outcome, target)
    return "Needs a lossy repair" if outcome.needs_lossy else "Cannot be imported"


def scrolled(page: QWidget, name: str) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setAccessibleName(name)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(page)
    return area


class ReportView(QWidget):
    """Shows what a repair, an edit or an import will change and lose."""

    def __init__(self, target: Target) -> None:
        super().__init__()
        self._target = target
        self._page = QWidget()
        self._holder = QVBoxLayout(self)
        self._holder.setContentsMargins(0, 0, 0, 0)
        self.clear()

    @property
    def text(self) -> str:
        return "\n".join(label.text() for label in self._page.findChildren(QLabel) if label.text())

    def clear(self) -> None:
        self._page.hide()
        self._page.deleteLater()
        self._page = QWidget()
        self._column = QVBoxLayout(self._page)
        self._column.setContentsMargins(0, 0, 8, 0)
        self._column.setSpacing(4)
        self._column.addStretch()
        self._holder.addWidget(self._page)

    def show_edit(self, outcome: Outcome) -> None:
        self.clear()
        self._verdict(status_after(outcome), f"Result: {words_after(outcome, self._target).lower()}", ())
        self._account(outcome, changed=True)

    def show_repair(self, outcome: Outcome) -> None:
        self.clear()
        ignored = outcome.original.ignored
        status = status_before(outcome)
        words = status_words(status, self._target).lower()
        details = [ignored.message] if ignored else _findings(outcome.before)
        self._verdict(status, f"{'Before' if outcome.files else 'Now'}: {words}", details)
        if outcome.files:
            words = words_after(outcome, self._target).lower()
            self._verdict(status_after(outcome), f"After: {words}", _findings(outcome.after))
        self._account(outcome, changed=bool(outcome.files))

    def show_import(self, outcome: Outcome) -> None:
        self.clear()
        self._verdict(
            status_on_import(outcome), import_words(outcome, self._target), _findings(outcome.after)
        )
        self._account(outcome, changed=outcome.after.loads)

    def show_account(self, outcome: Outcome) -> None:
        """Of an import, under a verdict that stands elsewhere."""
        self.clear()
        self._section("The engine would say" if outcome.after.loads else "Why", _findings(outcome.after))
        self._account(outcome, changed=outcome.after.loads)
        if not self.text:
            self._section("Changes", ["It is converted as it is, and nothing is lost."])

    def _account(self, outcome: Outcome, changed: bool) -> None:
        if outcome.look_after or outcome.look_before != 0:
            self._section("The look", filter(None, [outcome.describe_look()]))
        if changed:
            movement = [outcome.movement.describe()] if outcome.movement else []
            self._section("What is lost", outcome.losses)
            self._section("Changes", [*(change.message for change in outcome.changes), *movement])
        self._section("Lossy repairs that would help", (get_repair(code).title for code in outcome.skipped))
        if not outcome.skipped:  # they are the last resort
            self._section("Steps that would help", (get_repair(code).title for code in outcome.suggested))
        left = (each.message for each in outcome.unrepaired)
        self._section("Still to know" if outcome.after.loads else "What to do", left)

    def _verdict(self, status: Status, title: str, details: Iterable[str]) -> None:
        badge = QLabel()
        badge.setPixmap(status_icon(status).pixmap(16, 16))
        self._space()
        self._row(badge, text_label(title, "strong"))
        for detail in details:
            self._row(QLabel(), text_label(printable(sentence(detail)), "dim", wrap=True))

    def _section(self, title: str, lines: Iterable[str]) -> None:
        for index, line in enumerate(lines):
            if index == 0:
                self._space()
                self._column.insertWidget(self._column.count() - 1, text_label(title, "heading"))
            self._row(text_label("•", "dim"), text_label(printable(sentence(line)), wrap=True))

    def _space(self) -> None:
        if self._column.count() > 1:
            self._column.insertSpacing(self._column.count() - 1, 8)

    def _row(self, mark: QLabel, label: QLabel) -> None:
        mark.setFixedWidth(16)
        mark.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        label.setMinimumWidth(1)  # or a long file name would widen the page
        row = QHBoxLayout()
        row.setSpacing(6)
        row.addWidget(mark)
        row.addWidget(label, 1)
        self._column.insertLayout(self._column.count() - 1, row)


def _findings(verdict: Verdict) -> list[str]:
    """Advice ends with what to do, which the repair now does."""
    advice = (each.finding.removesuffix(".") for each in verdict.advice)
    where = (each.finding for each in verdict.advice if each.code == FAULT)
    return [verdict.reason, *where] if verdict.reason else [*verdict.notes, *advice]
