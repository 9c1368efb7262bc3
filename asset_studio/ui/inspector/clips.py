"""The searchable list of a mesh's clips, in which they are ticked, renamed and put in order."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction, QIcon, QShowEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QTreeWidgetItem, QVBoxLayout, QWidget

from asset_studio.core.text import plural, printable
from asset_studio.ui.clip_editing import ClipEditing, ListedClip
from asset_studio.ui.clip_roster import DROPPING, ClipRow
from asset_studio.ui.inspector.clip_facts import ClipFacts, gap_words, speed_words
from asset_studio.ui.inspector.clip_rows import DURATION, ID, MARKS, NAME, ClipRows
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import make_action, tool_button, tooltip, with_clear_button
from asset_studio.ui.widgets.viewers.controls import local_action
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.workspace import Workspace

_FEW = 6
"""With no more clips than this, there is nothing to search for."""
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = (
    _FIXED | Qt.ItemFlag.ItemIsUserCheckable | Qt.ItemFlag.ItemIsEditable | Qt.ItemFlag.ItemIsDragEnabled
)
_TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class ClipList(QWidget):
    """Lists a mesh's clips, with those that its recipe drops, and edits them.

    The first row is the bind pose. Moving to a row shows its clip, and Enter plays it.
    """

    def __init__(self, workspace: Workspace, controller: PreviewController, playback: Playback) -> None:
        super().__init__()
        self._workspace, self._project = workspace, workspace.project
        self._controller, self._playback = controller, playback
        self.editing = ClipEditing.of(workspace, controller, playback)
        self.search = with_clear_button(QLineEdit())
        self.search.setAccessibleName("Search clips")
        self.search.setProperty("role", "inset")
        self.tick_all = QCheckBox(tristate=True)
        self.tick_all.setToolTip("Tick or untick all the clips that are listed")
        self.tick_all.setAccessibleName("Keep all the listed clips")
        grid = make_action(self, "Play All in a Grid", controller.grid_requested.emit, "view-grid-outline")
        self.grid_button = tool_button(grid)
        add = make_action(self, "Add Clips…", lambda: workspace.add_clips_requested.emit([]), "plus")
        self.add_button = tool_button(add)
        self.list = ClipRows()
        self.list.add_row("Bind pose").setFlags(_FIXED)
        self.facts = ClipFacts(workspace, self.editing)
        self._make_actions()
        self._lay_out()

        # Once the panel has been laid out, or the middle of the list is not yet known.
        self._centring = QTimer(self, singleShot=True, interval=0)
        self._centring.timeout.connect(self._centre_current)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._play_first_found)
        self.tick_all.clicked.connect(self._tick_shown)
        self.list.currentItemChanged.connect(self._choose)
        self.list.itemActivated.connect(self._play)
        self.list.itemDoubleClicked.connect(lambda: self.rename_action.trigger())
        self.list.itemChanged.connect(self._take_edit)
        self.list.dropped.connect(self._move)
        self.editing.changed.connect(self._fill)
        self.editing.chosen_changed.connect(self._follow_choice)
        workspace.listen(self._project.rehearsal.changed, self._fill)
        self._fill()
        self._follow_choice()

    @property
    def lists_dropped(self) -> bool:
        """If so, there is something to tick even where no clip is left."""
        return any(step.code in DROPPING for step in self._workspace.steps.open)

    def showEvent(self, event: QShowEvent) -> None:
        self._centring.start()

    def _make_actions(self) -> None:
        editing = self.editing

        def on_row(text: str, slot: Callable[[ClipRow], object], shortcut: str | None = None) -> QAction:
            def act() -> None:
                if (chosen := editing.chosen) and chosen.row:
                    slot(chosen.row)

            return local_action(self.list, text, act, shortcut=shortcut)

        self.rename_action = on_row(
            "Rename", lambda _: self.list.edit(self.list.currentIndex().siblingAtColumn(NAME)), "F2"
        )
        self._row_actions = (
            self.rename_action,
            on_row("Move Up", lambda _: self._shift(-1), "Alt+Up"),
            on_row("Move Down", lambda _: self._shift(1), "Alt+Down"),
            on_row("Keep Only This", lambda row: editing.change(*self._only(row))),
            on_row(
                "Drop",
                lambda row: editing.remove_cut(row) if row.is_cut else editing.keep([row], False),
                "Del",
            ),
        )
        self.list.addAction(self.facts.in_place_action)

    def _lay_out(self) -> None:
        tools = QHBoxLayout()
        tools.setContentsMargins(13, 0, 6, 0)
        tools.setSpacing(0)
        tools.addWidget(self.tick_all)
        tools.addWidget(self.search, 1000)
        tools.addStretch(1)
        tools.addWidget(self.add_button)
        tools.addWidget(self.grid_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(tools)
        layout.addWidget(self.list, 1)
        layout.addWidget(self.facts)

    def _items(self) -> dict[QTreeWidgetItem, ListedClip]:
        return dict(zip(self.list.rows()[1:], self.editing.listed, strict=False))

    def _shown_rows(self) -> list[ClipRow]:
        return [each.row for item, each in self._items().items() if each.row and not item.isHidden()]

    def _fill(self) -> None:
        """The items stay, so that a new preview moves neither the list nor a name that is being typed."""
        count, name = len(self.editing.listed), self._controller.name
        entry = self._project.rehearsal.entry(name) if name and count else None
        first_id = entry.clips[0].id if entry and entry.clips else 0
        with QSignalBlocker(self.list):
            while self.list.topLevelItemCount() > count + 1:
                self.list.takeTopLevelItem(count + 1)
            while self.list.topLevelItemCount() < count + 1:
                self.list.add_row("")
            self.list.rows()[0].setText(ID, "id 0" if first_id else "")
            for item, listed in self._items().items():
                self._write_item(item, listed, first_id)
                self._mark_skipped(item, listed)
        self.list.setColumnHidden(ID, not first_id)
        self.search.setPlaceholderText(f"Search {plural(count, 'clip')}")
        self.search.setVisible(count > _FEW)
        self.tick_all.setText("All" if count <= _FEW else "")
        self.grid_button.setVisible(count > 1)
        for control in (self.tick_all, self.add_button):
            control.setVisible(self.editing.can_edit)
        self._filter()
        if count <= _FEW or all(row.isHidden() for row in self.list.rows()):
            self.search.clear()

    def _write_item(self, item: QTreeWidgetItem, listed: ListedClip, first_id: int) -> None:
        row, clip, motion = listed.row, listed.clip, listed.motion
        if item.flags() != (flags := _EDITABLE if row else _FIXED):
            item.setFlags(flags)
        item.setText(NAME, printable(listed.name))
        item.setData(NAME, Qt.ItemDataRole.CheckStateRole, _TICKS[row.kept] if row else None)
        item.setToolTip(NAME, tooltip(printable(listed.name)))
        item.setText(DURATION, "" if listed.duration is None else f"{listed.duration:.2f} s")
        # The engine numbers a mesh's clips in their order, which a draft may have changed.
        is_loaded = first_id and clip not in self._playback.guests and (row is None or row.kept)
        item.setText(ID, f"id {first_id + clip.index}" if clip and is_loaded else "")
        words = ". ".join(filter(None, (speed_words(motion), gap_words(motion)))) if motion else ""
        arrow = "→ " if motion and motion.travels else ""
        item.setText(MARKS, f"{arrow}{motion.speed:.1f} m/s" if motion and speed_words(motion) else "")
        item.setIcon(MARKS, icon("repeat-off", "dim") if motion and not motion.ends_meet else QIcon())
        item.setToolTip(MARKS, tooltip(words))
        item.setData(MARKS, Qt.ItemDataRole.AccessibleDescriptionRole, words)

    def _mark_skipped(self, item: QTreeWidgetItem, listed: ListedClip) -> None:
        mesh, clip, words = self._controller.mesh, listed.clip, ""
        if mesh and clip and (skipped := len(mesh.skipped_in(clip))):
            some = f"{skipped} of its {plural(clip.channel_count, 'channel')}"
            some = some if skipped < clip.channel_count else "this whole clip"
            words = f"{self._project.target.name} skips {some}"
        item.setIcon(DURATION, icon("alert", "note") if words else QIcon())
        item.setToolTip(DURATION, tooltip(words))
        item.setData(DURATION, Qt.ItemDataRole.AccessibleDescriptionRole, words)

    def _filter(self) -> None:
        words = self.search.text().casefold().split()
        for row in self.list.rows():
            row.setHidden(not all(word in row.text(NAME).casefold() for word in words))
        ticks = {_TICKS[row.kept] for row in self._shown_rows()}
        self.tick_all.setCheckState(ticks.pop() if len(ticks) == 1 else Qt.CheckState.PartiallyChecked)

    def _tick_shown(self) -> None:
        rows = self._shown_rows()
        self.editing.keep(rows, not all(row.kept for row in rows))
        self._filter()

    def _only(self, row: ClipRow) -> list[ClipRow]:
        return [replace(each.row, kept=each.row == row) for each in self.editing.listed if each.row]

    def _take_edit(self, item: QTreeWidgetItem) -> None:
        if (listed := self._items().get(item)) and (row := listed.row):
            if item.text(NAME) != printable(listed.name):
                self.editing.rename(row, item.text(NAME))
            elif item.checkState(NAME) != _TICKS[row.kept]:
                self.editing.keep([row], not row.kept)
            self._fill()  # a name may have been refused

    def _shift(self, by: int) -> None:
        """Past the next row that the search shows."""
        index = self.list.currentIndex()
        if (neighbour := (self.list.indexBelow if by > 0 else self.list.indexAbove)(index)).isValid():
            self._move(index.row(), neighbour.row() + (by > 0))

    def _move(self, moved: int, before: int) -> None:
        rows = [None, *(each.row for each in self.editing.listed), None]
        if 0 < moved < len(rows) and (row := rows[moved]):
            self.editing.move(row, rows[min(max(before, 1), len(rows) - 1)])

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            self.editing.choose(self._items().get(item))

    def _play(self, item: QTreeWidgetItem) -> None:
        self._choose(item)
        if self._playback.clip:
            self._playback.play()

    def _play_first_found(self) -> None:
        if row := next((row for row in self.list.rows() if not row.isHidden()), None):
            self._play(row)
            self.list.setFocus()

    def _follow_choice(self) -> None:
        chosen = self.editing.chosen
        item = next((item for item, each in self._items().items() if each is chosen), self.list.rows()[0])
        for action in self._row_actions:
            action.setEnabled(bool(chosen and chosen.row))
        if item is not self.list.currentItem():
            with QSignalBlocker(self.list):
                self.list.setCurrentItem(item)
            self._centring.start()

    def _centre_current(self) -> None:
        self.list.scrollTo(self.list.currentIndex(), ClipRows.ScrollHint.PositionAtCenter)
