"""What is said under the list of the chosen clip: its speed, and whether its ends meet."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout

from asset_studio.ui.clip_editing import ClipEditing
from asset_studio.ui.widgets.basic import make_action, text_label, tool_button, tooltip
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.repair.clips.motion import ClipMotion


def speed_words(motion: "ClipMotion") -> str:
    if motion.travels:
        return f"Travels at {motion.speed:.2f} m/s"
    return f"In place, for {motion.speed:.2f} m/s" if motion.in_place else ""


def gap_words(motion: "ClipMotion") -> str:
    return "" if motion.ends_meet else f"Its ends are {motion.gap_words} apart"


class ClipFacts(QFrame):
    """Tells the chosen clip's speed and gap, and takes its travel out. It hides with nothing to tell."""

    def __init__(self, workspace: Workspace, editing: ClipEditing) -> None:
        super().__init__()
        self._workspace, self._editing = workspace, editing
        self.setProperty("role", "ruled")
        self.speed, self.gap = text_label(), text_label("", "dim")
        self.gap.setToolTip(tooltip("Played in a loop, it jumps by this much. A clip that plays once may."))
        self.copy_button = tool_button(make_action(self, "Copy the Speed", self._copy, "content-copy"))
        self.in_place_action: QAction = make_action(self, "Play in Place", self._set_in_place, checkable=True)
        self.in_place_button = QPushButton(autoDefault=False)
        self.in_place_button.setToolTip(tooltip("In place, the game's code moves the model at this speed."))
        self.in_place_button.clicked.connect(self.in_place_action.trigger)
        row = QHBoxLayout()
        row.setSpacing(2)
        row.addWidget(self.speed)
        row.addWidget(self.copy_button)
        row.addStretch()
        row.addWidget(self.in_place_button)
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 4, 8, 4)
        column.setSpacing(2)
        column.addLayout(row)
        column.addWidget(self.gap)
        for label in (self.speed, self.gap):
            label.setMinimumWidth(1)
        editing.chosen_changed.connect(self._write)
        self._write()

    def _write(self) -> None:
        chosen = self._editing.chosen
        motion, row = (chosen.motion, chosen.row) if chosen else (None, None)
        speed, gap = (speed_words(motion), gap_words(motion)) if motion else ("", "")
        self.speed.setText(speed)
        self.gap.setText(gap)
        self.in_place_action.setChecked(bool(row and row.in_place))
        self.in_place_action.setEnabled(bool(row and motion and (motion.travels or row.in_place)))
        self.in_place_button.setText("Let It Travel" if row and row.in_place else "Play in Place")
        self.in_place_button.setVisible(bool(speed) and self.in_place_action.isEnabled())
        for widget, text in ((self.speed, speed), (self.copy_button, speed), (self.gap, gap)):
            widget.setVisible(bool(text))
        self.setVisible(bool(speed or gap))

    def _copy(self) -> None:
        if (chosen := self._editing.chosen) and chosen.motion:
            QGuiApplication.clipboard().setText(number := f"{chosen.motion.speed:.3f}")
            self._workspace.notify(f"Copied {number}, in metres a second.")

    def _set_in_place(self, in_place: bool) -> None:
        if (chosen := self._editing.chosen) and chosen.row:
            self._editing.change(replace(chosen.row, in_place=in_place))
