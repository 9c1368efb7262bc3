"""The strip at the top: the main actions, the target, and how the game's assets fare."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QFrame, QHBoxLayout, QToolButton

from asset_studio.project.catalogue import Status
from asset_studio.targets.registry import TARGETS
from asset_studio.ui.theme import status_icon
from asset_studio.ui.widgets.basic import text_label, tool_button
from asset_studio.ui.workspace import Workspace

_RECOUNT_MS = 150


class Toolbar(QFrame):
    """Offers the main actions and the target, and counts how the assets fare."""

    status_chosen = Signal(object)

    def __init__(self, workspace: Workspace, named: Iterable[QAction], plain: Iterable[QAction]) -> None:
        super().__init__()
        self.setProperty("role", "toolbar")
        self._workspace = workspace
        project = workspace.project
        self.target = QComboBox()
        self.target.addItems(list(TARGETS))
        self.target.setAccessibleName("Target engine")
        self.target.setToolTip("The engine that the game runs on")
        self.target.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.target.textActivated.connect(self._choose_target)
        self.counts = {
            status: self._count_button(status)
            for status in (Status.LOADS, Status.FINE, Status.LOOKS_WRONG, Status.FAILS)
        }
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 4, 8, 4)
        row.setSpacing(2)
        for action in named:
            row.addWidget(tool_button(action, with_text=True))
        row.addSpacing(10)
        for action in plain:
            row.addWidget(tool_button(action))
        row.addSpacing(18)
        row.addWidget(text_label("Target", "dim"))
        row.addSpacing(6)
        row.addWidget(self.target)
        row.addStretch()
        for button in self.counts.values():
            row.addWidget(button)
        self._recount = QTimer(self, singleShot=True, interval=_RECOUNT_MS)
        self._recount.timeout.connect(self._refresh)
        workspace.listen(project.target_changed, self._refresh)
        workspace.listen(project.catalogue.rescanned, self._refresh_soon)
        workspace.listen(project.catalogue.judged, self._refresh_soon)
        self._refresh()

    @property
    def busy(self) -> bool:
        return self._recount.isActive()

    def _count_button(self, status: Status) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setIcon(status_icon(status))
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setToolTip("Show only these")
        button.clicked.connect(lambda: self.status_chosen.emit(status))
        return button

    def _choose_target(self, name: str) -> None:
        self._workspace.attempt(lambda: self._workspace.project.choose_target(name))
        self._refresh()

    def _refresh_soon(self, *_: object) -> None:
        if not self._recount.isActive():
            self._recount.start()

    def _refresh(self) -> None:
        project = self._workspace.project
        self.target.setCurrentText(project.target.name)
        counts = project.catalogue.counts()
        wording = {
            Status.LOADS: ("not measured", "not measured"),
            Status.FINE: ("fine", "fine"),
            Status.LOOKS_WRONG: ("looks wrong", "look wrong"),
            Status.FAILS: (project.target.wording.fails, project.target.wording.fail),
        }
        for status, button in self.counts.items():
            button.setText(f"{counts[status]:,} {wording[status][counts[status] != 1]}")
            button.setEnabled(counts[status] > 0)
        self.counts[Status.LOADS].setVisible(counts[Status.LOADS] > 0)
