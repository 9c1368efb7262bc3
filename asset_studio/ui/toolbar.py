"""The strip at the top: the main actions, the target, and how the game's assets fare."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QIcon, QResizeEvent
from PySide6.QtWidgets import QComboBox, QFrame, QHBoxLayout, QToolButton, QWidget

from asset_studio.core.text import plural
from asset_studio.project.catalogue import Status
from asset_studio.targets.registry import TARGETS
from asset_studio.ui.theme import icon, status_icon
from asset_studio.ui.widgets.basic import text_label, tool_button, tooltip
from asset_studio.ui.workspace import Workspace

_RECOUNT_MS = 150
_NARROWEST = 760


class Toolbar(QFrame):
    """Offers the main actions, the layouts and the target, and counts how the assets fare."""

    status_chosen = Signal(object)
    problems_requested = Signal()

    def __init__(
        self,
        workspace: Workspace,
        named: Iterable[QAction],
        plain: Iterable[QAction],
        layouts: Iterable[QAction],
        picker: QWidget,
        settings: QAction,
    ) -> None:
        super().__init__()
        self.setProperty("role", "toolbar")
        self._workspace = workspace
        project = workspace.project
        self.target = QComboBox()
        self.target.addItems(list(TARGETS))
        self.target.setAccessibleName("Target engine")
        why = f"\n{project.location.found.sentence}" if project.location.found else ""
        self.target.setToolTip(tooltip(f"The engine that the game runs on{why}"))
        self.target.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.target.textActivated.connect(self._choose_target)
        self.counts = {
            status: self._count_button(status)
            for status in (Status.LOADS, Status.FINE, Status.LOOKS_WRONG, Status.FAILS)
        }
        self.unknown = _counter(icon("help-box-outline", "bad"))
        self.unknown.clicked.connect(self.problems_requested)
        self.nothing = _counter(icon("help-circle-outline", "note"))
        self.nothing.setText("Nothing checked")
        self.nothing.clicked.connect(settings.trigger)
        row = self._row = QHBoxLayout(self)
        row.setContentsMargins(8, 4, 8, 4)
        row.setSpacing(2)
        self.layout_buttons = [tool_button(action, with_text=True) for action in layouts]
        self._named = [tool_button(action, with_text=True) for action in named]
        self._picker = picker
        self._not_found_by_code = 0
        self._words: dict[QToolButton, str] = {}
        switch = QFrame()
        switch.setProperty("role", "switch")
        segments = QHBoxLayout(switch)
        segments.setContentsMargins(0, 0, 0, 0)
        segments.setSpacing(0)
        for button in self.layout_buttons:
            segments.addWidget(button)
        for button in (*self._named, *map(tool_button, plain)):
            row.addWidget(button)
        row.addSpacing(10)
        row.addWidget(switch)
        row.addSpacing(8)
        row.addWidget(picker)
        row.addStretch()
        row.addSpacing(8)
        row.addWidget(text_label("Target", "dim"))
        row.addSpacing(4)
        row.addWidget(self.target)
        row.addWidget(tool_button(settings))
        row.addSpacing(6)
        for button in self.counts.values():
            row.addWidget(button)
        row.addWidget(self.nothing)
        row.addWidget(self.unknown)
        self._recount = QTimer(self, singleShot=True, interval=_RECOUNT_MS)
        self._recount.timeout.connect(self._refresh)
        workspace.listen(project.target_changed, self._refresh)
        workspace.listen(project.catalogue.rescanned, self._refresh_soon)
        workspace.listen(project.catalogue.judged, self._refresh_soon)
        workspace.listen(project.packs.changed, self._refresh_soon)
        self._refresh()

    @property
    def busy(self) -> bool:
        return self._recount.isActive()

    def minimumSizeHint(self) -> QSize:
        return QSize(_NARROWEST, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def count_code_failures(self, count: int) -> None:
        self._not_found_by_code = count
        self._refresh()

    def offer_picker(self, offered: bool) -> None:
        self._picker.setVisible(offered)
        self._fit()

    def _fit(self) -> None:
        """Where room is short the buttons lose their words, the least needed first. Tooltips have them."""
        for button, words in self._words.items():
            button.setText(words)
        for button in (*self._named, *self.layout_buttons):
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        loads, fine, wrong, fails = ([each] for each in self.counts.values())
        for group in (loads, fine, wrong, [self.unknown], fails, self._named, self.layout_buttons):
            for layout in self.findChildren(QHBoxLayout):
                layout.invalidate()
            if self._row.sizeHint().width() <= self.width():
                return
            for button in group:
                if button in self._words:
                    button.setText(self._words[button].split()[0])
                else:
                    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
                    button.updateGeometry()

    def _count_button(self, status: Status) -> QToolButton:
        button = _counter(status_icon(status))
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
            words = self._words[button] = f"{counts[status]:,} {wording[status][counts[status] != 1]}"
            button.setToolTip(f"{words}. Show only these")
            button.setEnabled(counts[status] > 0)
        self.counts[Status.LOADS].setVisible(counts[Status.LOADS] > 0)
        # "0 fail" would read as a pass, and be untrue above a download's tiles.
        has_counts = bool(project.catalogue.assets)
        why = f"{project.target.name} finds no assets in {project.location.root}. Open the game's settings"
        self.nothing.setToolTip(tooltip(f"Nothing was checked: {why}"))
        self.nothing.setVisible(project.location.is_game and not has_counts)
        for status in (Status.FINE, Status.LOOKS_WRONG):
            self.counts[status].setVisible(has_counts)
        unknown = len(project.rehearsal.overview.unknown_names()) + self._not_found_by_code
        words = self._words[self.unknown] = f"{plural(unknown, 'name')} not found"
        self.unknown.setToolTip(
            f"{words}: a pack or the code names what the game does not have. Show the problems"
        )
        self.unknown.setVisible(unknown > 0)
        # "0 get id 0" would be untrue beside a name that does.
        self.counts[Status.FAILS].setVisible(counts[Status.FAILS] > 0 or (has_counts and not unknown))
        self._fit()


def _counter(mark: QIcon) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setIcon(mark)
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button
