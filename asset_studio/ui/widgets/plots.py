"""pyqtgraph in the window's theme. Its import takes 0.4 s, so it waits until a plot is shown."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPen
from PySide6.QtWidgets import QVBoxLayout, QWidget

from asset_studio.ui.theme import colors, theme

_DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)


def pyqtgraph() -> Any:
    """On the GUI thread only. Its import builds PySide's lazy types, and meeting a half-built one crashes."""
    import pyqtgraph

    return pyqtgraph


def series_color(index: int) -> str:
    """The first three are the usual colours of x, y and z."""
    palette = colors()
    series = (palette.bad, palette.good, palette.accent, palette.note)
    return series[index % len(series)]


def pen(color: str | QColor, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    """A pen whose width is in pixels at any zoom."""
    made = QPen(QColor(color), width, style)
    made.setCosmetic(True)
    return made


def series_pen(index: int, width: float = 1.5) -> QPen:
    """Series differ by dash as well as by colour."""
    return pen(series_color(index), width, _DASHES[index % len(_DASHES)])


class Plot(QWidget):
    """One pair of axes with no menu, buttons or mouse zoom. Make it when it is first shown.

    `item` is pyqtgraph's `PlotItem`, and `canvas` its `PlotWidget`. The axes follow the theme; whoever
    draws curves redraws them on `restyled`. pyqtgraph reads titles, labels and legends as HTML, so escape
    any name that came from a file.
    """

    restyled = Signal()

    def __init__(self, accessible_name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(accessible_name)
        self.canvas = pyqtgraph().PlotWidget(self, enableMenu=False)
        self.canvas.setAccessibleName(accessible_name)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.viewport().setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.setStyleSheet("border: none")
        self.item = self.canvas.getPlotItem()
        self.item.hideButtons()
        self.item.setMouseEnabled(False, False)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.canvas)
        self._restyle()
        theme().changed.connect(self._restyle)

    def _restyle(self) -> None:
        palette = colors()
        self.canvas.setBackground(palette.panel)
        for side in ("left", "bottom", "right", "top"):
            axis = self.item.getAxis(side)
            axis.setPen(pen(palette.border))
            axis.setTextPen(pen(palette.dim))
        self.restyled.emit()
