"""Attach Prop, for those who would rather pick than drag."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from asset_studio.core.text import printable
from asset_studio.formats.table import readable_kind
from asset_studio.project.project import Project
from asset_studio.targets.verdict import Kind
from asset_studio.ui.preview.sockets.files import PropFile
from asset_studio.ui.widgets.basic import text_label, with_clear_button
from asset_studio.ui.widgets.fields import named
from asset_studio.ui.widgets.steps.attachment import choose_prop_file, likely_hand


class PickList(QWidget):
    """Offers names to pick one of, under a field that narrows them."""

    def __init__(self, title: str, names: list[str]) -> None:
        super().__init__()
        self.search = named(f"Find a {title.lower()}", with_clear_button(QLineEdit(placeholderText="Find")))
        self.list = named(title, QListWidget())
        self.list.setUniformItemSizes(True)
        self.list.addItems([printable(name) for name in names])
        column = QVBoxLayout(self)
        column.setSpacing(6)
        column.setContentsMargins(0, 0, 0, 0)
        for widget in (text_label(title, "strong"), self.search, self.list):
            column.addWidget(widget)
        self.search.textChanged.connect(self._narrow)

    def showEvent(self, event: QShowEvent) -> None:
        self.list.scrollTo(self.list.currentIndex(), QListWidget.ScrollHint.PositionAtCenter)

    def _narrow(self, text: str) -> None:
        items = [self.list.item(row) for row in range(self.list.count())]
        for item in items:
            item.setHidden(text.casefold() not in item.text().casefold())
        if not self.list.currentItem() or self.list.currentItem().isHidden():
            self.list.setCurrentRow(next((row for row, item in enumerate(items) if not item.isHidden()), -1))


class PropDialog(QDialog):
    """Asks for a model and a joint."""

    picked = Signal(object, str)
    """The `PropFile`, and the joint's name."""

    def __init__(self, parent: QWidget, project: Project, hero: str, joints: list[str], joint: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Attach Prop")
        self.resize(520, 420)
        scan = project.catalogue.scan
        listed = (each for each in (*scan.assets, *scan.ignored) if each.name != hero)
        models = [each for each in listed if readable_kind(each.path) is Kind.MESH]
        self._project, self._joints = project, joints
        self._files = [PropFile(each.path, True) for each in models]
        self.props, self.joints = PickList("Prop", [each.name for each in models]), PickList("Joint", joints)
        self.joints.list.setCurrentRow(joints.index(joint if joint in joints else likely_hand(joints)))
        other = QPushButton("Other File…", autoDefault=False)
        other.clicked.connect(lambda: choose_prop_file(self, self.add_file))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.attach = buttons.addButton("Attach", QDialogButtonBox.ButtonRole.AcceptRole)
        self.attach.setProperty("role", "primary")
        self.attach.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        lists, below = QHBoxLayout(), QHBoxLayout()
        lists.setSpacing(16)
        for each in (self.props, self.joints):
            lists.addWidget(each)
            each.list.currentRowChanged.connect(self._enable)
            each.list.itemDoubleClicked.connect(self.accept)
        below.addWidget(other)
        below.addWidget(buttons, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 16, 16, 12)
        column.addLayout(lists)
        column.addLayout(below)
        self._enable()

    def add_file(self, path: str) -> None:
        if (file := PropFile.on_disk(path, self._project)) not in self._files:
            self._files.append(file)
            self.props.list.addItem(printable(file.stem))
        self.props.search.clear()
        self.props.list.setCurrentRow(self._files.index(file))

    def accept(self) -> None:
        if self.attach.isEnabled():
            self.picked.emit(
                self._files[self.props.list.currentRow()], self._joints[self.joints.list.currentRow()]
            )
            super().accept()

    def _enable(self) -> None:
        self.attach.setEnabled(min(self.props.list.currentRow(), self.joints.list.currentRow()) >= 0)
