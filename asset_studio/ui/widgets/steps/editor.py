"""What every step's editor is, and the editors that are a field or two."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QDoubleSpinBox,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from asset_studio.core.text import printable
from asset_studio.repair.request import RecipeStep
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.widgets.fields import named
from asset_studio.ui.widgets.steps.changes import fault, number
from asset_studio.ui.widgets.viewers.controls import Chooser

if TYPE_CHECKING:
    from asset_studio.jobs.preview.step_input import StepInput

_TEXTURE_SIDES = (128, 256, 512, 1024, 2048, 4096)
_AXES = {"y": "Spin", "x": "Tip", "z": "Roll"}


class StepEditor(QWidget):
    """Edits one step's value. On its own, it stands for a step that has none."""

    edited = Signal(object)
    """With the step as it is now."""

    needs_input = False
    """It is made once the worker has said what the asset holds."""

    def __init__(self, step: RecipeStep, held: "StepInput", others: int) -> None:
        """`others` is how many more assets get each change."""
        super().__init__()
        self.step, self.held, self.others = step, held, others
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(6)
        self.build()
        for each in self.findChildren(QWidget):
            if isinstance(each, QAbstractSpinBox | QSlider | Chooser):
                each.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The wheel scrolls the panel past a field that the user has not picked."""
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False

    def build(self) -> None:
        """Fills `column`."""

    def give(self, text: str, code: str = "") -> None:
        step = RecipeStep(code or self.step.code, text)
        if step != self.step:
            self.step = step
            self.edited.emit(step)

    def add_row(self, *widgets: QWidget | str) -> None:
        row = QHBoxLayout()
        row.setSpacing(6)
        for each in widgets:
            widget = text_label(each) if isinstance(each, str) else each
            row.addWidget(widget, int(not isinstance(each, str | QPushButton)))
        self.column.addLayout(row)

    def say(self, text: str) -> None:
        self.column.addWidget(text_label(text, "dim", wrap=True))


class NumberField(QDoubleSpinBox):
    """Takes a number once it is typed whole, and shows it with no zeros at the end."""

    def __init__(self, name: str, suffix: str, low: float, high: float, decimals: int) -> None:
        super().__init__(suffix=suffix, decimals=decimals)
        self.setAccessibleName(name)
        self.setKeyboardTracking(False)
        self.setRange(low, high)
        self.setMinimumWidth(70)  # or the widest number that it takes would widen the panel
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def textFromValue(self, value: float) -> str:
        return super().textFromValue(value).rstrip("0").removesuffix(self.locale().decimalPoint())


class TextEditor(StepEditor):
    """Takes the value as `--with` does, for a step with no editor of its own."""

    def build(self) -> None:
        parameter = self.step.repair.value
        label, example = (parameter.label, parameter.example) if parameter else ("Value", "")
        self.field = named(label, QLineEdit(self.step.text, placeholderText=f"{label}, such as {example}"))
        self.field.textEdited.connect(lambda text: self.give(text.strip()))
        self.add_row(self.field)


class TurnEditor(TextEditor):
    """Turns by quarters about each axis, or by typed degrees."""

    def build(self) -> None:
        grid = QGridLayout()
        grid.setSpacing(4)
        self.buttons: dict[tuple[str, int], QPushButton] = {}
        for row, (axis, verb) in enumerate(_AXES.items()):
            grid.addWidget(text_label(f"{verb} ({axis})"), row, 0)
            for at, (degrees, text) in enumerate(((-90, "−90°"), (90, "+90°")), 1):
                button = named(f"{verb} by {text}", QPushButton(text, autoDefault=False))
                button.clicked.connect(lambda _=False, turn=(axis, degrees): self._turn(*turn))
                self.buttons[axis, degrees] = button
                grid.addWidget(button, row, at)
        self.column.addLayout(grid)
        super().build()

    def _turn(self, axis: str, degrees: float) -> None:
        so_far = [] if fault(self.step) else self.step.value
        turns = [("xyz"[index], angle) for index, angle in so_far] if isinstance(so_far, list) else []
        if turns and turns[-1][0] == axis:
            degrees += turns.pop()[1]
        if degrees := 180 - (180 - degrees) % 360:
            turns.append((axis, degrees))
        self.field.setText(",".join(f"{each}:{angle:g}" for each, angle in turns))
        self.give(self.field.text())


class ChoiceEditor(StepEditor):
    """Picks the value from a list."""

    def choose_from(self, name: str, values: dict[str, str], present: str) -> None:
        """`values` has the words for each. One that is not among them stays on offer."""
        self.chooser = Chooser(name, 8)
        self.chooser.setPlaceholderText("Choose one")
        for value, words in (values | {present: values.get(present, present)}).items():
            if value:
                self.chooser.addItem(printable(words), value)
        self.chooser.setCurrentIndex(self.chooser.findData(present))
        self.chooser.activated.connect(lambda: self.give(self.chooser.currentData()))
        self.add_row(name, self.chooser)


class CapEditor(ChoiceEditor):
    """Picks the longest side of a picture."""

    def build(self) -> None:
        parameter = self.step.repair.value
        present = self.step.text or (parameter.default if parameter else "")
        self.choose_from("Longest side", {str(side): f"{side} px" for side in _TEXTURE_SIDES}, present)


class VariantEditor(ChoiceEditor):
    """Picks one of the model's material variants."""

    needs_input = True

    def build(self) -> None:
        if self.held.variants:
            self.choose_from("Variant", {name: name for name in self.held.variants}, self.step.text)
        else:
            self.say("This model has no variants.")


class PeakEditor(StepEditor):
    """Sets the level of a sound's peak."""

    def build(self) -> None:
        self.field = NumberField("Peak", " dB", -60, 0, 1)
        value = None if fault(self.step) else self.step.value
        self.field.setValue(value if isinstance(value, float) else -1)
        self.field.valueChanged.connect(lambda level: self.give(number(level)))
        self.add_row("Peak", self.field)


class SpanEditor(StepEditor):
    """Sets the stretch of a sound that is kept."""

    needs_input = True

    def build(self) -> None:
        length = self.held.duration
        self.start, self.end = (NumberField(name, " s", 0, length, 3) for name in ("From", "To"))
        value = None if fault(self.step) else self.step.value
        self._show(*(value if isinstance(value, tuple) else (0.0, length)))
        for field in (self.start, self.end):
            field.setSingleStep(0.01)
            field.valueChanged.connect(self._take)
        self.add_row("From", self.start, "to", self.end)

    @property
    def span(self) -> tuple[float, float]:
        return self.start.value(), self.end.value()

    def set_span(self, start: float, end: float) -> None:
        """As if the user had typed them."""
        self._show(start, end)
        self._take()

    def _show(self, start: float, end: float) -> None:
        with QSignalBlocker(self.start), QSignalBlocker(self.end):
            self.start.setValue(start)
            self.end.setValue(min(end, self.held.duration))

    def _take(self) -> None:
        # An open end stays open, so that a longer export is not cut short.
        start, end = self.span
        to = number(end) if end < self.end.maximum() else ""
        self.give(f"{number(start)}-{to}" if start or to else "")
