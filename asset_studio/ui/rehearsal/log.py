"""The engine's log, and a field that takes a line from the real game's."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QLineEdit, QSizePolicy

from asset_studio.core.text import printable
from asset_studio.project.catalogue import Status
from asset_studio.project.rehearsal.replay import FAILURE_CODES
from asset_studio.targets.steps import LogLine, PastedLine
from asset_studio.ui.navigation import go_to
from asset_studio.ui.theme import note_icon, status_icon
from asset_studio.ui.widgets.basic import make_action, set_role, text_label, tooltip, with_clear_button
from asset_studio.ui.widgets.cells import Cell, CellModel, Column
from asset_studio.ui.widgets.tab_page import Strip, TabPage
from asset_studio.ui.widgets.table import Table
from asset_studio.ui.workspace import Workspace

_LONGEST_ANSWER = 220


class LogModel(CellModel):
    """Gives each line of the log a row."""

    def __init__(self) -> None:
        super().__init__((Column("Line"),))
        self.lines: list[LogLine] = []

    def show_lines(self, lines: list[LogLine]) -> None:
        self.lines = lines
        self.show_rows(len(lines))

    def cell(self, row: int, column: int) -> Cell:
        line = self.lines[row]
        return Cell(line.text, icon=status_icon(Status.FAILS) if line.code in FAILURE_CODES else note_icon())


class Log(TabPage):
    """Shows the engine's log, and explains lines pasted from the real game's."""

    id_pasted = Signal(object, object)
    """A kind and an id, from a line that names no asset."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._pasted: list[PastedLine] = []
        self._at = 0
        self.model = LogModel()
        self.table = table = Table(
            self.model, "The engine's log", "The engine has logged nothing.", header=False
        )
        table.setWordWrap(True)
        table.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().lineSpacing() + 8)
        table.chosen.connect(
            lambda row: go_to(workspace, self.model.lines[row].name, self.model.lines[row].pack)
        )
        table.add_actions(
            make_action(table, "Copy the Log", self._copy, "content-copy", "Ctrl+C"),
            make_action(table, "Paste a Line from the Game", self.paste, "content-paste", "Ctrl+V"),
        )
        self.field = QLineEdit()
        self.field.setPlaceholderText("Paste lines from your game's log")
        self.field.setAccessibleName("Lines from the running game's log")
        with_clear_button(self.field)
        self.field.textChanged.connect(self._read)
        self.field.returnPressed.connect(lambda: self._follow(self._at + 1))
        self.answer = text_label(wrap=True)
        self.answer.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.answer.setProperty("padded", True)
        self.answer.hide()
        self.body.addWidget(table, 1)
        self.body.addWidget(self.answer)
        self.body.addWidget(Strip(self.field, height=30))

    def refresh(self) -> None:
        before = self.model.rowCount()
        self.model.show_lines(self.rehearsal.run.log)
        if self.model.rowCount() > before:
            self.table.scrollToBottom()

    def paste(self) -> None:
        self.field.clear()
        # The end of a long log is the newest, and the field holds only so much.
        self.field.setText(QApplication.clipboard().text()[-self.field.maxLength() :])

    def _read(self, text: str) -> None:
        lines = dict.fromkeys(self.workspace.project.target.read_log(text))
        # What leads to an asset, a pack or an id comes before the game's own chatter.
        self._pasted = sorted(lines, key=lambda line: (line.name, line.pack, line.id) == (None, None, None))
        self.answer.setVisible(bool(text.strip()))
        self._say("That is not a line about an asset, a pack or an id.", "dim")
        self._follow(0)

    def _follow(self, at: int) -> None:
        if not self._pasted:
            return
        self._at = at % len(self._pasted)
        line = self._pasted[self._at]
        place = (
            f"{self._at + 1} of {len(self._pasted)} (Enter for the next): " if len(self._pasted) > 1 else ""
        )
        self._say(place + self._describe(line), "note")
        if not go_to(self.workspace, line.name, line.pack) and line.kind and line.id is not None:
            self.id_pasted.emit(line.kind, line.id)

    def _say(self, text: str, role: str) -> None:
        self.answer.setText(printable(text if len(text) <= _LONGEST_ANSWER else f"{text[:_LONGEST_ANSWER]}…"))
        self.answer.setToolTip(tooltip(text))
        set_role(self.answer, role)

    def _describe(self, line: PastedLine) -> str:
        if line.name is None:
            if line.pack is None:
                return line.words or f"Id {line.id} is looked up under Ids."
            known = self.workspace.project.packs.state.pack(line.pack)
            return f'That is about the pack "{line.pack}"{"" if known else ", which packs.toml lacks"}.'
        if line.name not in self.rehearsal.replayer.listed:
            return f'There is no "{line.name}". {self.rehearsal.suggester.remedy(line.name)}'
        if line.code == "missing":
            return f'"{line.name}" is there now. The game lists its files only at startup: restart it.'
        return f"{line.name}: {line.words}" if line.words else f'That is about "{line.name}".'

    def _copy(self) -> None:
        QApplication.clipboard().setText("".join(f"{line.text}\n" for line in self.model.lines))
