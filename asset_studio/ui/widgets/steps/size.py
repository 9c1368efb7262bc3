"""Sets a model's size in metres, by slider or field."""

import math

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QAbstractSpinBox, QPushButton, QRadioButton, QSlider

from asset_studio.ui.widgets.fields import named
from asset_studio.ui.widgets.steps.changes import fault, number
from asset_studio.ui.widgets.steps.editor import NumberField, StepEditor

FIGURE_HEIGHT = 1.8
_NOTCHES = 100
"""Of the slider, for ten times the size."""
_SLIDER_RANGE = (-1.5, 1.7)
"""Powers of ten: from 3 cm to 50 m."""


class SizeEditor(StepEditor):
    """Gives a `height` or a `scale` step. Either way the user sees both figures."""

    needs_input = True

    def build(self) -> None:
        value = None if fault(self.step) else self.step.value
        flat = not self.held.height
        self._unit = self.held.height or 1.0
        self.factor = self.held.factor
        """The scale that the step asks for."""
        if isinstance(value, float):
            self.factor = value / self._unit if self.step.code == "height" else value
        self.metres = NumberField("Height", " m", 0.001, 1e6, 3)
        self.times = NumberField("Factor", "", 1e-6, 1e6, 6)
        self.times.setPrefix("× ")
        self.slider = named("Size", QSlider(Qt.Orientation.Horizontal))
        self.slider.setRange(*(round(power * _NOTCHES) for power in _SLIDER_RANGE))
        self.as_figure = QPushButton(f"{FIGURE_HEIGHT} m", autoDefault=False)
        self.as_figure.setToolTip("As tall as the figure")
        self.as_figure.setAccessibleName("As tall as the figure")
        rest = f"Scale the other {self.others} equally" if self.others > 1 else "Scale the other one equally"
        each = f"Make all {self.others + 1} this tall" if self.others > 1 else "Make both this tall"
        self.by_factor = QRadioButton(rest if self.others else "Keep the factor on each export")
        self.by_height = QRadioButton(each if self.others else "Keep the height on each export")
        (self.by_height if self.step.code == "height" and not flat else self.by_factor).setChecked(True)
        if flat:
            self.say("It is flat, so it is sized by a factor.")
            self.add_row("Factor", self.times)
            self.column.addWidget(self.slider)
        else:
            self.add_row("Height", self.metres, self.times)
            self.add_row(self.slider, self.as_figure)
            self.column.addWidget(self.by_factor)
            self.column.addWidget(self.by_height)
        self._show()
        for field in (self.metres, self.times):
            field.setStepType(QAbstractSpinBox.StepType.AdaptiveDecimalStepType)
        self.metres.valueChanged.connect(self.set_height)
        self.times.valueChanged.connect(self._take)
        self.slider.valueChanged.connect(lambda at: self.set_height(float(f"{10 ** (at / _NOTCHES):.3g}")))
        self.as_figure.clicked.connect(lambda: self.set_height(FIGURE_HEIGHT))
        self.by_height.toggled.connect(lambda: self._take(self.factor))

    @property
    def scales_equally(self) -> bool:
        return self.by_factor.isChecked()

    def set_height(self, metres: float) -> None:
        """As if the user had typed it."""
        self._take(metres / self._unit)

    def size_a_kit(self) -> None:
        self.by_factor.setChecked(True)
        if self.held.height:
            self.set_height(FIGURE_HEIGHT)

    def _take(self, factor: float) -> None:
        self.factor = factor
        self._show()
        if not self.scales_equally:
            self.give(number(factor * self._unit), "height")
        else:
            self.give(number(factor), "scale")

    def _show(self) -> None:
        height = self.factor * self._unit
        with QSignalBlocker(self.metres), QSignalBlocker(self.times), QSignalBlocker(self.slider):
            self.metres.setValue(height)
            self.times.setValue(self.factor)
            if not self.slider.isSliderDown():
                self.slider.setValue(round(math.log10(height) * _NOTCHES))
