"""The editor of `attach`, and the fields that it shares with the props of the preview."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from asset_studio.core.gltf.sockets import Offset, offered_nodes
from asset_studio.core.text import printable
from asset_studio.formats.kind import Kind
from asset_studio.formats.table import BY_SUFFIX
from asset_studio.repair.step_values.attachment import Attachment
from asset_studio.ui.widgets.basic import menu_text, text_label, tooltip
from asset_studio.ui.widgets.fields import named
from asset_studio.ui.widgets.file_dialogs import ONE_FILE, choose_paths, name_filter
from asset_studio.ui.widgets.steps.changes import fault
from asset_studio.ui.widgets.steps.editor import NumberField, StepEditor
from asset_studio.ui.widgets.viewers.controls import Chooser

_HOLDS = re.compile("slot|socket|weapon|prop", re.IGNORECASE)
_RIGHT = re.compile(r"right|[._ ]r$|^r[._ ]", re.IGNORECASE)


def is_made_for_props(joint: str) -> bool:
    return bool(_HOLDS.search(joint))


def likely_hand(joints: Sequence[str]) -> str:
    """The joint that is offered first. A hand comes before its fingers."""
    hands = [name for name in joints if is_made_for_props(name) or "hand" in name.lower()]
    return min(hands or joints, key=lambda name: (not is_made_for_props(name), not _RIGHT.search(name)))


def choose_prop_file(parent: QWidget, then: Callable[[str], object], folder: Path | None = None) -> None:
    models = name_filter(
        "Models", (key for key, each in BY_SUFFIX.items() if each.kind is Kind.MESH and each.read)
    )
    choose_paths(
        parent, "Choose a Prop", ONE_FILE, lambda paths: then(paths[0]), offered=models, start=folder
    )


class JointChooser(Chooser):
    """Picks a joint by its name."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__("Joint", 10)
        self._names: list[str] = []
        self.activated.connect(lambda row: self.chosen.emit(self._names[row]))

    def offer(self, joints: Iterable[str], present: str) -> None:
        """One that is not among them stays on offer."""
        if (names := list(dict.fromkeys((*joints, present)))) != self._names:
            self._names = names
            self.clear()
            self.addItems([printable(name) for name in names])
        self.setCurrentIndex(names.index(present))


class OffsetFields(QObject):
    """The seven numbers of an `Offset`, for their owner to lay out."""

    edited = Signal(object)

    def __init__(self, parent: QObject, with_units: bool = True) -> None:
        super().__init__(parent)
        metres, degrees = (" m", "°") if with_units else ("", "")
        self.pos = [NumberField(f"Move along {axis}", metres, -1e6, 1e6, 4) for axis in "xyz"]
        self.rot = [NumberField(f"Turn about {axis}", degrees, -360, 360, 2) for axis in "xyz"]
        self.scale = NumberField("Size", "", 1e-4, 1e6, 4)
        self._all = (*self.pos, *self.rot, self.scale)
        prefixes = [f"{axis} " * with_units for axis in "xyzxyz×"]
        for field, prefix, step in zip(self._all, prefixes, (*[0.01] * 3, *[5] * 3, 0.05), strict=True):
            field.setPrefix(prefix)
            field.setSingleStep(step)
            field.setToolTip(field.accessibleName())
            field.setButtonSymbols(NumberField.ButtonSymbols.NoButtons)
            field.valueChanged.connect(self._take)

    def show_offset(self, offset: Offset) -> None:
        for field, value in zip(self._all, (*offset.pos, *offset.rot, offset.scale), strict=True):
            if field.value() != value:
                with QSignalBlocker(field):
                    field.setValue(value)

    def _take(self) -> None:
        x, y, z, about_x, about_y, about_z, scale = (field.value() for field in self._all)
        self.edited.emit(Offset((x, y, z), (about_x, about_y, about_z), scale))


class AttachmentEditor(StepEditor):
    """Picks a prop's file and its joint, and places it by numbers."""

    needs_input = True

    def build(self) -> None:
        joints = list(offered_nodes(self.held.model)) if self.held.model else []
        value = None if fault(self.step) else self.step.value
        if not (joints or value):
            self.say("This model has no joints to attach a prop to.")
            return
        self._value = value if isinstance(value, Attachment) else Attachment("", likely_hand(joints))
        self.file = named("Prop", QPushButton(autoDefault=False))
        self.joint, self.fields = JointChooser(), OffsetFields(self, with_units=False)
        self.joint.offer(joints, self._value.joint)
        self.fields.show_offset(self._value.offset)
        grid = QGridLayout()
        grid.setSpacing(4)
        rows: dict[str, Sequence[QWidget]] = {
            "Prop": [self.file],
            "Joint": [self.joint],
            "Move, m": self.fields.pos,
            "Turn, °": self.fields.rot,
            "Size": [self.fields.scale],
        }
        for row, (label, widgets) in enumerate(rows.items()):
            grid.addWidget(text_label(label), row, 0)
            for column, widget in enumerate(widgets, 1):
                widget.setMinimumWidth(48)
                grid.addWidget(widget, row, column, 1, 3 if label in ("Prop", "Joint") else 1)
                grid.setColumnStretch(column, 1)
        self.column.addLayout(grid)
        self.file.clicked.connect(lambda: choose_prop_file(self, self.set_file, self.held.game))
        self.joint.chosen.connect(lambda joint: self._change(replace(self._value, joint=joint)))
        self.fields.edited.connect(lambda offset: self._change(replace(self._value, offset=offset)))
        self._name_file()

    def set_file(self, path: str) -> None:
        self._change(replace(self._value, file=path))
        self._name_file()

    def _change(self, value: Attachment) -> None:
        self._value = value
        if value.file:
            self.give(str(value))

    def _name_file(self) -> None:
        self.file.setText(menu_text(printable(PurePosixPath(self._value.file).name)) or "Choose a File…")
        self.file.setToolTip(tooltip(printable(self._value.file)))
