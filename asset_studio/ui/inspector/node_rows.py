"""The rows of the node tree: a name with its tick, and an eye."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QItemSelection, QModelIndex, Qt
from PySide6.QtGui import QColor, QFont

from asset_studio.core.text import plural, printable
from asset_studio.ui.inspector.part_state import PartState
from asset_studio.ui.theme import colors, icon
from asset_studio.ui.widgets.basic import tooltip
from asset_studio.ui.widgets.cells import Index

NAME, EYE = range(2)
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_TICKED = _PLAIN | Qt.ItemFlag.ItemIsUserCheckable


class NodeModel(QAbstractItemModel):
    """Gives the node tree its rows. An index's id is its node's number."""

    def __init__(self, state: PartState) -> None:
        super().__init__(state)
        self.engine_names: Mapping[int, str] = {}
        self._state = state
        self._children: dict[int, list[int]] = {}
        self._places: dict[int, tuple[int, int]] = {}
        self._kept: set[int] = set()
        self._dropped: set[int] = set()
        self._seen: set[int] = set()
        """Each of these three holds such parts, and the nodes above them."""
        self._can_edit = False

    def __len__(self) -> int:
        return len(self._places)

    def fill(self, every_node: bool, search: str) -> None:
        """A search lists its hits flat, from all nodes. Else a part stands under its groups."""
        outline, words = self._state.outline, search.casefold().split()
        self.beginResetModel()
        self._children, self._places = {}, {}
        listed_above: dict[int | None, int] = {None: -1}
        for number in outline.walk(outline.roots):
            node = outline.nodes[number]
            parent = listed_above[number] = listed_above[node.parent]
            if words:
                is_listed = all(word in outline.label(number).casefold() for word in words)
            else:
                is_listed = every_node or node.has_mesh or (number in outline.holders and not node.is_joint)
            if is_listed:
                rows = self._children.setdefault(parent, [])
                self._places[number] = (parent, len(rows))
                rows.append(number)
                listed_above[number] = -1 if words else number
        self.endResetModel()

    def mark(self) -> None:
        """The view must then be painted again."""
        state, outline = self._state, self._state.outline
        kept = set(outline.parts) - state.dropped
        self._kept, self._dropped = outline.above(kept), outline.above(state.dropped)
        self._seen, self._can_edit = outline.above(kept - state.hidden), state.can_edit

    def index_of(self, number: int | None, column: int = NAME) -> QModelIndex:
        return self.createIndex(self._places[number][1], column, number) if number in self._places else _ROOT

    def numbers_in(self, selection: QItemSelection) -> list[int]:
        """By ranges, since asking Qt for each of 10,000 indices takes seconds."""
        runs = (self._rows(each.parent())[each.top() : each.bottom() + 1] for each in selection.toList())
        return list(dict.fromkeys(number for run in runs for number in run))

    def selection_of(self, numbers: Iterable[int]) -> QItemSelection:
        """Neighbours make one range."""
        selection, places = (
            QItemSelection(),
            sorted(self._places[each] for each in numbers if each in self._places),
        )
        for (parent, _), run in groupby(enumerate(places), lambda each: (each[1][0], each[1][1] - each[0])):
            listed = [self._children[parent][row] for _, (_, row) in run]
            selection.select(self.index_of(listed[0]), self.index_of(listed[-1], EYE))
        return selection

    def depth(self, number: int) -> int:
        depth = 0
        while (number := self._places[number][0]) >= 0:
            depth += 1
        return depth

    def index(self, row: int, column: int, parent: Index = _ROOT) -> QModelIndex:
        rows = self._rows(parent)
        return (
            self.createIndex(row, column, rows[row]) if 0 <= column <= EYE and 0 <= row < len(rows) else _ROOT
        )

    def parent(self, child: Index = _ROOT) -> QModelIndex:  # type: ignore[override]
        return self.index_of(self._places[child.internalId()][0]) if child.isValid() else _ROOT

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._rows(parent))

    def hasChildren(self, parent: Index = _ROOT) -> bool:
        return bool(self._rows(parent))

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 2

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return Qt.ItemFlag.NoItemFlags
        return _TICKED if index.column() == NAME and self._has_tick(index.internalId()) else _PLAIN

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if not index.isValid() or (number := index.internalId()) not in self._state.outline.nodes:
            return None
        if index.column() == EYE:
            return self._eye(number, role)
        entry, node = self._state.outline.nodes[number], self._state.node(number)
        is_dropped = number not in self._kept and (number in self._dropped or node is None)
        match role:
            case _Role.DisplayRole:
                renamed = (
                    f"  →  {printable(name)}" if node and (name := self.engine_names.get(node.index)) else ""
                )
                copies = f"  × {node.copies:,}" if node and node.instances else ""
                return printable(self._state.outline.label(number)) + renamed + copies
            case _Role.CheckStateRole if self._has_tick(number):
                is_partly = number in self._dropped and (not entry.has_mesh or number in self._state.dropped)
                whole = Qt.CheckState.PartiallyChecked if is_partly else Qt.CheckState.Checked
                return Qt.CheckState.Unchecked if is_dropped else whole
            case _Role.ForegroundRole if is_dropped or (node and node.hidden):
                return QColor(colors().dim)
            case _Role.FontRole if is_dropped:
                font = QFont()
                font.setStrikeOut(True)
                return font
            case _Role.DecorationRole if node and node.hidden:
                return icon("eye-off-outline", "dim")
            case _Role.DecorationRole:
                return icon(
                    "cube-outline" if entry.has_mesh else "bone" if entry.is_joint else "axis-arrow", "dim"
                )
            case _Role.ToolTipRole:
                return tooltip(self._describe(number, is_dropped))
            case _Role.AccessibleDescriptionRole:
                return self._describe(number, is_dropped)
        return None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        """A tick on one of several selected rows goes to them all."""
        state, number = self._state, index.internalId()
        if role != _Role.CheckStateRole or not index.isValid() or not self._has_tick(number):
            return False
        tops = list(filter(self._has_tick, state.selected)) if number in state.selected else [number]
        (state.keep if Qt.CheckState(value) is Qt.CheckState.Checked else state.drop)(tops)
        return True

    def _has_tick(self, number: int) -> bool:
        outline = self._state.outline
        node = outline.nodes[number] if number in outline.holders else None
        return self._can_edit and node is not None and (node.has_mesh or not node.is_joint)

    def _eye(self, number: int, role: int) -> Any:
        if number not in self._kept:
            return None
        is_seen = number in self._seen
        if role == _Role.DecorationRole:
            return icon("eye-outline", "faint") if is_seen else icon("eye-off-outline", "accent")
        if role in (_Role.ToolTipRole, _Role.AccessibleTextRole):
            return "Hide it, in this view only (H)" if is_seen else "Hidden in this view. Show it (H)"
        return None

    def _describe(self, number: int, is_dropped: bool) -> str:
        node = self._state.node(number)
        words = [f"{'Joint' if self._state.outline.nodes[number].is_joint else 'Node'} {number}."]
        if node and node.mesh:
            triangles = plural(sum(part.triangles for part in node.mesh.primitives), "triangle")
            words.append(f"{'Skinned' if node.skin else 'Rigid'} mesh of {triangles}.")
        if node and node.instances:
            words.append(f"It has {plural(node.copies, 'GPU instance')}.")
        if node and node.hidden:
            words.append("The file hides it.")
        if node and (engine_name := self.engine_names.get(node.index)):
            words.append(f'The game must call it "{printable(engine_name)}".')
        if is_dropped:
            words.append("The recipe drops it.")
        elif self._has_tick(number):
            words.append("Untick it to drop it from the asset.")
        return " ".join(words)

    def _rows(self, parent: Index) -> list[int]:
        if parent.column() == EYE:
            return []
        return self._children.get(parent.internalId() if parent.isValid() else -1, [])
