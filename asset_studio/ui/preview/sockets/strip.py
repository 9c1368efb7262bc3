"""The controls of the chosen prop, under the viewport."""

from PySide6.QtGui import QActionGroup, QGuiApplication
from PySide6.QtWidgets import QPushButton, QSizePolicy, QVBoxLayout, QWidget

from asset_studio.core.gltf.sockets import Offset
from asset_studio.core.text import printable
from asset_studio.project.source.attach_lines import dialect_of
from asset_studio.ui.preview.sockets.props import WornProps
from asset_studio.ui.widgets.basic import make_action, text_label, tool_button
from asset_studio.ui.widgets.steps.attachment import JointChooser, OffsetFields
from asset_studio.ui.widgets.viewers.controls import STRETCH, Bar, Chooser, Segments
from asset_studio.ui.workspace import Workspace


class PropStrip(QWidget):
    """Chooses a prop and its joint, places it by numbers, and copies or binds it."""

    def __init__(self, workspace: Workspace, props: WornProps) -> None:
        super().__init__()
        self._workspace, self._props = workspace, props
        self.prop, self.joint, self.fields = Chooser("Prop", 8), JointChooser(), OffsetFields(self)
        modes = QActionGroup(self)
        self.moving, self.turning = (
            modes.addAction(make_action(self, text, self._on_mode, checkable=True))
            for text in ("Move", "Turn")
        )
        self.moving.setChecked(True)
        self.moving.setToolTip("Drag an arrow. With Ctrl it goes by centimetres.")
        self.turning.setToolTip("Drag a ring. With Ctrl it goes by 15°.")
        self.reset = make_action(self, "Reset the Prop's Place", lambda: props.place(Offset()), "restore")
        self.remove = make_action(self, "Remove the Prop", props.remove, "close")
        self.copy, self.bind = QPushButton(), QPushButton("Bind into the Mesh")
        self.bind.setToolTip("Adds a step to the recipe that makes the prop a part of this model.")
        self.trouble = text_label("", "note", wrap=True)
        self.keep = QPushButton("Keep as a Joint")
        self._lay_out()
        self.prop.activated.connect(lambda row: props.choose(props.loose[row]))
        self.joint.chosen.connect(lambda name: props.place(joint=name))
        self.fields.edited.connect(props.place)
        self.copy.clicked.connect(self._copy)
        self.bind.clicked.connect(props.bind)
        self.keep.clicked.connect(props.keep_joint)

    def refresh(self) -> None:
        props = self._props
        if (prop := props.chosen) is None:
            return
        stems = [each.file.stem for each in props.loose]
        labels = [
            printable(
                f"{each.file.stem} ({each.joint})" if stems.count(each.file.stem) > 1 else each.file.stem
            )
            for each in props.loose
        ]
        if labels != [self.prop.itemText(row) for row in range(self.prop.count())]:
            self.prop.clear()
            self.prop.addItems(labels)
        self.prop.setCurrentIndex(props.loose.index(prop))
        self.joint.offer(props.joints, prop.joint)
        self.fields.show_offset(prop.offset)
        for move, turn in zip(self.fields.pos, self.fields.rot, strict=True):
            move.setVisible(self.moving.isChecked())
            turn.setVisible(self.turning.isChecked())
        self.copy.setText(f"Copy as {dialect_of(self._workspace.project.target)}")
        self.copy.setEnabled(prop.joint in props.sockets)
        is_drawn = prop.joint in props.nodes and props.previews.mesh(prop.file) is not None
        self.bind.setEnabled(props.can_edit_recipe and is_drawn)
        self.trouble.setText(props.trouble(prop))
        self.keep.setVisible(props.can_keep_joint(prop))
        self.keep.setToolTip("Adds keep-joints to the recipe, with this name.")
        self._trouble_row.setVisible(bool(self.trouble.text()))

    def _lay_out(self) -> None:
        fields = self.fields
        for field in (*fields.pos, *fields.rot, fields.scale):
            field.setMaximumWidth(92)
        first = Bar(
            self.prop,
            text_label("on", "dim"),
            self.joint,
            STRETCH,
            self.copy,
            self.bind,
            tool_button(self.remove),
        )
        second = Bar(
            Segments([self.moving, self.turning]),
            *fields.pos,
            *fields.rot,
            fields.scale,
            tool_button(self.reset),
            STRETCH,
        )
        self._trouble_row = Bar(self.trouble, self.keep)
        self.trouble.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        column.setSpacing(0)
        for row in (first, second, self._trouble_row):
            if layout := row.layout():
                layout.setContentsMargins(8, 0, 8, 3)
            column.addWidget(row)

    def _on_mode(self, _: bool) -> None:
        if prop := self._props.chosen:
            self._props.choose(prop)

    def _copy(self) -> None:
        if (lines := self._props.lines()) and (prop := self._props.chosen):
            QGuiApplication.clipboard().setText(lines)
            copied = printable(f'Copied the lines that put {prop.file.stem} on "{prop.joint}".')
            self._workspace.notify(
                copied if prop.file.is_asset else f"{copied} Import it too: it is no asset yet."
            )
