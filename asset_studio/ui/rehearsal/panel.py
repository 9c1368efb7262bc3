"""The rehearsal panel: ids, Manifests, the log, the run's steps and the game's problems."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QVBoxLayout, QWidget

from asset_studio.core.text import plural
from asset_studio.targets.verdict import Kind
from asset_studio.ui.rehearsal.events import EventsPage
from asset_studio.ui.rehearsal.ids import Ids
from asset_studio.ui.rehearsal.log import Log
from asset_studio.ui.rehearsal.manifests import Manifests
from asset_studio.ui.rehearsal.problems import Problems
from asset_studio.ui.rehearsal.steps import Steps
from asset_studio.ui.widgets.basic import make_action, tool_button
from asset_studio.ui.widgets.tab_page import FOOTER_HEIGHT, OneLine, Strip, Tabs
from asset_studio.ui.workspace import Workspace


class RehearsalPanel(QWidget):
    """Lays out the pages that show the rehearsed run."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Rehearsal")
        self._project = workspace.project
        self.ids = Ids(workspace)
        self.events = EventsPage(workspace)
        self.manifests = Manifests(workspace)
        self.log = Log(workspace)
        self.steps = steps = Steps(workspace)
        self.problems = Problems(workspace)
        self.tabs = Tabs("Rehearsal pages")
        self.tabs.add(self.ids, "Ids")
        self.tabs.add(self.events, "Events")
        self.tabs.add(self.manifests, "Manifest")
        self.tabs.add(self.log, "Log")
        self.tabs.add(steps, "Scenario")
        self.tabs.add(self.problems, "Problems")
        self.tabs.add_corner(tool_button(steps.restart_action))
        self.status = OneLine()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.tabs, 1)
        layout.addWidget(Strip(self.status, height=FOOTER_HEIGHT))

        paste = make_action(self, "Go to a Pasted Log Line", self._paste_line, "text-search", "Ctrl+Shift+V")
        problems = make_action(self, "Show Problems", self._show_problems, "alert-outline", "Ctrl+Shift+M")
        for action in (
            steps.back_action,
            steps.forward_action,
            steps.restart_action,
            steps.save_action,
            paste,
            problems,
        ):
            workspace.commands.add("Packs", action)
        self.log.id_pasted.connect(self._show_id)
        self.problems.counted.connect(
            lambda count: self.tabs.set_title(self.problems, _counted("Problems", count))
        )
        self.problems.step_requested.connect(self._show_step)
        workspace.listen(self._project.rehearsal.changed, self._refresh)
        workspace.listen(self._project.target_changed, self._follow_target)
        self._follow_target()

    @property
    def busy(self) -> bool:
        """Whether the Problems list is still to be worked out again."""
        return self.problems.busy

    def sizeHint(self) -> QSize:
        return QSize(470, 250)

    def _follow_target(self) -> None:
        shown, hidden = (self.ids, self.events) if self._project.target.has_ids else (self.events, self.ids)
        self.tabs.offer(shown, True)
        if self.tabs.current is hidden:
            self.tabs.show_page(shown)
        self.tabs.offer(hidden, False)
        self._refresh()

    def _refresh(self) -> None:
        rehearsal = self._project.rehearsal
        run, count = rehearsal.run, len(rehearsal.steps)
        self.tabs.set_title(self.log, _counted("Log", len(run.startup) + len(run.host.log)))
        if run.error:
            self.status.say(run.error.cause, "bad")
            return
        stale = sum(len(table.stale) for table in run.tables.values())
        parts = ["A rehearsal, not your running game"]
        parts += [f"step {rehearsal.position} of {count}"] if count else []
        parts += [plural(stale, "stale id")] if stale else []
        self.status.say(" · ".join(parts))

    def _paste_line(self) -> None:
        self.tabs.show_page(self.log)
        self.log.field.setFocus()
        self.log.paste()

    def _show_problems(self) -> None:
        self.tabs.show_page(self.problems)
        self.problems.table.setFocus()

    def _show_id(self, kind: Kind, asset_id: int) -> None:
        if kind in self._project.rehearsal.run.tables:
            self.tabs.show_page(self.ids)
            self.ids.try_id(kind, asset_id)

    def _show_step(self, scenario: str, step: int) -> None:
        self._project.rehearsal.open_scenario(scenario)
        self._project.rehearsal.seek(step + 1)
        self.tabs.show_page(self.steps)


def _counted(title: str, count: int) -> str:
    return f"{title} ({count:,})" if count else title
