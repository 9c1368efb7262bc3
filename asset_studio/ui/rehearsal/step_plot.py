"""Slots and memory by step: lines for how full each table is, over bars for the memory held."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QSizePolicy

from asset_studio.core.text import format_bytes
from asset_studio.project.rehearsal.replay import Run
from asset_studio.targets.ids import CAPACITY_FIELDS
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.plots import Plot, pen, pyqtgraph, series_color

_TALLEST_BAR = 0.8
_MOST_TICKS = 10
_SYMBOLS = ("o", "s", "t", "d")
_GLYPHS = "●■▼◆"


class StepPlot(Plot):
    """Plots a run's slots and memory by step."""

    step_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__("Slots and memory by step")
        self.series: dict[str, list[int]] = {}
        """What is drawn, by its name in the legend: slots, or bytes of memory."""
        self._shown: tuple[Run, int] | None = None
        self._legend = QLabel(alignment=Qt.AlignmentFlag.AlignCenter, textFormat=Qt.TextFormat.RichText)
        self._legend.setStyleSheet("font-size: 10px")
        self._legend.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        if layout := self.layout():
            layout.setSpacing(0)
            layout.addWidget(self._legend)
        self.item.showAxis("right")
        font = self.font()
        font.setPixelSize(10)
        for side in ("left", "right", "bottom"):
            self.item.getAxis(side).setStyle(tickFont=font, tickLength=0, hideOverlappingLabels=False)
        self.item.getAxis("bottom").setHeight(16)
        self.item.getAxis("left").setWidth(30)
        self.item.getAxis("right").setWidth(44)
        self.canvas.scene().sigMouseClicked.connect(self._on_click)
        self.restyled.connect(lambda: self._shown and self.show_run(*self._shown))

    def show_run(self, run: Run, position: int) -> None:
        self._shown = run, position
        self.item.clear()
        palette, steps = colors(), list(range(1, len(run.steps) + 1))
        memory = [step.memory for step in run.steps]
        most = max(memory, default=0) or 1
        self.series = {"memory": memory}
        brushes = [
            _tint(palette.accent if step == position else palette.dim, 110 if step <= position else 45)
            for step in steps
        ]
        heights = [_TALLEST_BAR * each / most for each in memory]
        if steps:
            self.item.addItem(
                pyqtgraph().BarGraphItem(
                    x=steps, height=heights, width=0.6, brushes=brushes, pen=pen(_tint(palette.dim, 0))
                )
            )
        legend = self._draw_tables(run, steps)
        self._legend.setText("&nbsp; ".join([*legend, _entry(palette.dim, "▮", "memory")]))
        every = max(1, -(-len(steps) // _MOST_TICKS))
        self.item.getAxis("bottom").setTicks([[(step, str(step)) for step in steps[every - 1 :: every]]])
        self.item.getAxis("left").setTicks([[(0, "0"), (0.5, "half"), (1, "full")] if run.tables else []])
        self.item.getAxis("right").setTicks([[(_TALLEST_BAR, format_bytes(most))] if any(memory) else []])
        self.item.setRange(xRange=(0.5, max(len(steps), 3) + 0.5), yRange=(0, 1.15), padding=0)

    def _draw_tables(self, run: Run, steps: list[int]) -> list[str]:
        legend = []
        if run.tables:
            self.item.addLine(y=1, pen=pen(colors().bad, style=Qt.PenStyle.DotLine))
        tables = [table for kind, table in run.tables.items() if kind in CAPACITY_FIELDS]
        for index, table in enumerate(tables):
            slots = [step.slots[table.kind] for step in run.steps]
            if max(slots, default=0) > table.reserved:
                # The first colour is red, which here would read as a failure.
                series = (2, 1, 3, 0)[index]
                color, name = series_color(series), CAPACITY_FIELDS[table.kind]
                self.series[name] = slots
                shares = [each / table.capacity for each in slots]
                dots = {
                    "symbol": _SYMBOLS[index],
                    "symbolSize": 6 if len(steps) < 40 else 3,
                    "symbolBrush": color,
                    "symbolPen": None,
                }
                self.item.plot(steps, shares, pen=pen(color, 1.5), antialias=True, **dots)
                legend.append(_entry(color, _GLYPHS[index], name))
        return legend

    def _on_click(self, event: Any) -> None:
        self.step_clicked.emit(round(self.item.vb.mapSceneToView(event.scenePos()).x()))


def _entry(color: str, glyph: str, name: str) -> str:
    return f'<span style="color: {color}">{glyph}</span> <span style="color: {colors().dim}">{name}</span>'


def _tint(color: str, alpha: int) -> QColor:
    tinted = QColor(color)
    tinted.setAlpha(alpha)
    return tinted
