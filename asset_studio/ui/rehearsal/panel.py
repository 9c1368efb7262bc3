"""The rehearsal panel: ids, Manifests, the log, the run's steps and the game's problems."""

from PySide6.QtCore import QSize, Signal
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

    page_wanted = Signal(QWidget)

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
        self.manifest_tabs, self.log_tabs = Tabs("Manifest pages"), Tabs("Log page")
        """Panels of their own, which hold their pages only while those are spread out."""
        for tabs in (self.manifest_tabs, self.log_tabs):
            tabs.add_corner(None)
        self.status = OneLine()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.tabs, 1)
        layout.addWidget(Strip(self.status, height=FOOTER_HEIGHT))

        paste = make_action(self, "Go to a Pasted Log Line", self._paste_line, "text-search", "Ctrl+Shift+V")
        problems = make_action(self, "Show Problems", self.show_problems, "alert-outline", "Ctrl+Shift+M")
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
            lambda count: self._tabs_of(self.problems).set_title(self.problems, _counted("Problems", count))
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

    def spread(self, apart: bool) -> None:
        """Apart, the ids stay in sight beside the Manifests or a scenario, and the log beside both."""
        for page in (self.manifests, self.log, self.steps, self.problems):
            wanted = (self.log_tabs if page is self.log else self.manifest_tabs) if apart else self.tabs
            if not wanted.holds(page):
                self._tabs_of(page).hand_over(page, wanted)
        self.ids.is_beside_log = apart
        self.ids.refresh_if_shown()

    def _tabs_of(self, page: QWidget) -> Tabs:
        return next(each for each in (self.tabs, self.manifest_tabs, self.log_tabs) if each.holds(page))

    def _turn_to(self, page: QWidget) -> None:
        self._tabs_of(page).show_page(page)
        self.page_wanted.emit(page)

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
        self._tabs_of(self.log).set_title(self.log, _counted("Log", len(run.startup) + len(run.host.log)))
        if run.error:
            self.status.say(run.error.cause, "bad")
            return
        stale = sum(len(table.stale) for table in run.tables.values())
        parts = ["A rehearsal, not your running game"]
        parts += [f"step {rehearsal.position} of {count}"] if count else []
        parts += [plural(stale, "stale id")] if stale else []
        self.status.say(" · ".join(parts))

    def _paste_line(self) -> None:
        self._turn_to(self.log)
        self.log.field.setFocus()
        self.log.paste()

    def show_problems(self) -> None:
        self._turn_to(self.problems)
        self.problems.table.setFocus()

    def _show_id(self, kind: Kind, asset_id: int) -> None:
        if kind in self._project.rehearsal.run.tables:
            self._turn_to(self.ids)
            self.ids.try_id(kind, asset_id)

    def _show_step(self, scenario: str, step: int) -> None:
        self._project.rehearsal.open_scenario(scenario)
        self._project.rehearsal.seek(step + 1)
        self._turn_to(self.steps)


def _counted(title: str, count: int) -> str:
    return f"{title} ({count:,})" if count else title
