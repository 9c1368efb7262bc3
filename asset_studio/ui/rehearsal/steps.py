"""The run as a list of steps: edit them, step through them, and keep them as a scenario."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QHBoxLayout, QSizePolicy

from asset_studio.core.errors import AssetError
from asset_studio.core.text import printable
from asset_studio.project.catalogue import Status
from asset_studio.project.packs.state import Scenario
from asset_studio.project.packs.steps import StepCommands, format_step, parse_step
from asset_studio.project.rehearsal.hazards import Hazard, find_hazards
from asset_studio.ui.pack_editor import PackEditor
from asset_studio.ui.theme import colors, icon, note_icon, status_icon
from asset_studio.ui.widgets.basic import make_action, set_role, text_label, tool_button
from asset_studio.ui.widgets.cells import Cell, CellModel, Column, Index
from asset_studio.ui.widgets.dialogs import ask_text
from asset_studio.ui.widgets.tab_page import Strip, TabPage
from asset_studio.ui.widgets.table import Table
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.ui.rehearsal.step_plot import StepPlot

_NUMBER, _COMMANDS = range(2)


class StepsModel(CellModel):
    """Gives each step of the run a row, to edit as text."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__((Column("Step", 34, numeric=True), Column("Commands")))
        self.hazards: list[Hazard] = []
        self._workspace = workspace
        self._rehearsal = workspace.project.rehearsal
        self._steps: tuple[StepCommands, ...] = ()

    def refresh(self) -> None:
        rehearsal = self._rehearsal
        self._steps = rehearsal.steps
        self.hazards = find_hazards(
            rehearsal.replayer, self._workspace.project.packs.state, rehearsal.whole_run
        )
        self.show_rows(len(self._steps))

    def cell(self, row: int, column: int) -> Cell:
        color = None if row < self._rehearsal.position else colors().dim
        if column == _NUMBER:
            return Cell(str(row + 1), colors().dim)
        text = format_step(self._steps[row])
        hazards = [hazard for hazard in self.hazards if hazard.step == row]
        if hazards:
            mark = status_icon(Status.FAILS) if any(hazard.fails for hazard in hazards) else note_icon()
        else:
            mark = icon("check" if color is None else "circle-small", colors().dim)
        tip = "\n".join([text, *(hazard.message for hazard in hazards)])
        return Cell(text or "(a frame)", color, mark, tip, editable_text=text)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() == _COMMANDS else flags

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        try:
            step = parse_step(str(value))
        except AssetError as error:
            self._workspace.notify(str(error))
            return False
        row = index.row()
        self._rehearsal.set_steps((*self._steps[:row], step, *self._steps[row + 1 :]), row + 1)
        return True


class Steps(TabPage):
    """Lets the user edit the run, step through it and keep it as a scenario."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._editor = PackEditor(workspace)
        self.plot: StepPlot | None = None
        self.model = StepsModel(workspace)
        hint = "Tick and untick packs to record steps, or press + to type one."
        self.table = table = Table(self.model, "Steps", hint, header=False)
        table.setEditTriggers(QAbstractItemView.EditTrigger.DoubleClicked)
        table.chosen.connect(lambda row: self.rehearsal.seek(row + 1))
        self._make_actions()
        self.scenarios = QComboBox()
        self.scenarios.setAccessibleName("Scenario")
        self.scenarios.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.scenarios.activated.connect(lambda at: self.rehearsal.open_scenario(self.scenarios.itemData(at)))
        actions = (
            self.save_action,
            self.delete_action,
            None,
            self.back_action,
            self.forward_action,
            None,
            self.add_action,
            self.remove_action,
        )
        bar = Strip(
            self.scenarios, *(tool_button(action) if action else None for action in actions), height=30
        )
        bar.row.setStretch(0, 8)
        self.hazard = text_label(wrap=True)
        self.hazard.setProperty("padded", True)
        self._middle = QHBoxLayout()
        self._middle.addWidget(table, 2)
        self.body.addWidget(bar)
        self.body.addLayout(self._middle, 1)
        self.body.addWidget(self.hazard)
        workspace.listen(self.rehearsal.changed, self._enable_actions)
        self._enable_actions()

    def refresh(self) -> None:
        rehearsal = self.rehearsal
        self.model.refresh()
        self.table.select_rows([rehearsal.position - 1] if rehearsal.position else [])
        self._list_scenarios()
        here = [hazard for hazard in self.model.hazards if hazard.step == rehearsal.position - 1]
        self.hazard.setVisible(bool(here))
        if here:
            self.hazard.setText(printable(here[0].message))
            set_role(self.hazard, "bad" if here[0].fails else "note")
        if self.plot is None and rehearsal.steps:
            self.plot = self._make_plot()
        if self.plot:
            self.plot.setVisible(bool(rehearsal.steps))
            self.plot.show_run(rehearsal.whole_run, rehearsal.position)

    def _make_plot(self) -> "StepPlot":
        from asset_studio.ui.rehearsal.step_plot import StepPlot

        plot = StepPlot()
        plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        plot.step_clicked.connect(self.rehearsal.seek)
        self._middle.addWidget(plot, 3)
        return plot

    def _make_actions(self) -> None:
        table, rehearsal = self.table, self.rehearsal
        self.back_action = make_action(
            self, "Step Back", lambda: rehearsal.seek(rehearsal.position - 1), "step-backward", "F7"
        )
        self.forward_action = make_action(
            self, "Step Forward", lambda: rehearsal.seek(rehearsal.position + 1), "step-forward", "F8"
        )
        self.restart_action = make_action(
            self, "Restart the Rehearsal", lambda: rehearsal.open_scenario(None), "restart", "Ctrl+Shift+R"
        )
        self.save_action = make_action(self, "Keep as Scenario…", self._ask_name, "playlist-check")
        self.delete_action = make_action(self, "Delete Scenario", self._delete_scenario, "trash-can-outline")
        self.add_action = make_action(table, "Add Step…", self._ask_step, "plus", "Ins")
        self.edit_action = make_action(table, "Edit Step", self._edit, "pencil-outline", "F2")
        self.up_action = make_action(table, "Move Up", lambda: self._shift(-1), "arrow-up", "Alt+Up")
        self.down_action = make_action(table, "Move Down", lambda: self._shift(1), "arrow-down", "Alt+Down")
        self.remove_action = make_action(table, "Remove Step", self._remove, "minus", "Del")
        table.add_actions(
            self.add_action, self.edit_action, self.up_action, self.down_action, self.remove_action
        )

    def _enable_actions(self) -> None:
        position, count = self.rehearsal.position, len(self.rehearsal.steps)
        for action in (self.back_action, self.edit_action, self.remove_action):
            action.setEnabled(position > 0)
        self.up_action.setEnabled(position > 1)
        self.down_action.setEnabled(0 < position < count)
        self.forward_action.setEnabled(position < count)
        self.restart_action.setEnabled(count > 0)
        self.save_action.setEnabled(count > 0)
        self.delete_action.setEnabled(self.rehearsal.scenario is not None)

    def _list_scenarios(self) -> None:
        rehearsal = self.rehearsal
        self.scenarios.clear()
        self.scenarios.addItem(
            "This run, not kept" if rehearsal.steps and rehearsal.scenario is None else "New run"
        )
        for scenario in self._editor.state.scenarios:
            is_open = scenario.name == rehearsal.scenario
            edited = " (edited)" if is_open and scenario.steps != rehearsal.steps else ""
            self.scenarios.addItem(printable(scenario.name) + edited, scenario.name)
            if is_open:
                self.scenarios.setCurrentIndex(self.scenarios.count() - 1)

    def _ask_name(self) -> None:
        def keep(name: str) -> None:
            self.rehearsal.scenario = name.strip()
            self._editor.save_scenario(Scenario(name.strip(), self.rehearsal.steps))
            self.rehearsal.seek(self.rehearsal.position)

        def fault(name: str) -> str | None:
            if name.strip() != self.rehearsal.scenario and self._editor.state.scenario(name.strip()):
                return "Another scenario has that name"
            return None if name.strip() else "A scenario needs a name"

        label = "Its name in packs.toml. The check command runs every scenario."
        ask_text(self, "Keep as scenario", label, self.rehearsal.scenario or "", keep, fault)

    def _delete_scenario(self) -> None:
        if self.rehearsal.scenario is not None:
            self._editor.delete_scenario(self.rehearsal.scenario)

    def _ask_step(self) -> None:
        label = "Commands of one step, such as: load cave; unload forest"
        ask_text(
            self, "Add step", label, "", lambda text: self.rehearsal.record(parse_step(text)), _step_fault
        )

    def _edit(self) -> None:
        index = self.model.index(self.rehearsal.position - 1, _COMMANDS)
        self.table.setCurrentIndex(index)
        self.table.edit(index)

    def _shift(self, by: int) -> None:
        steps, row = list(self.rehearsal.steps), self.rehearsal.position - 1
        steps.insert(row + by, steps.pop(row))
        self.rehearsal.set_steps(steps, row + by + 1)

    def _remove(self) -> None:
        steps, row = self.rehearsal.steps, self.rehearsal.position - 1
        self.rehearsal.set_steps((*steps[:row], *steps[row + 1 :]), max(row, 1))


def _step_fault(text: str) -> str | None:
    try:
        parse_step(text)
    except AssetError as error:
        return error.remedy
    return None
