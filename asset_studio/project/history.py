"""One undo history for packs and files."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from asset_studio.core.signal import Signal


class Edit(Protocol):
    def apply(self) -> "Edit":
        """Makes the change and returns its inverse. If it raises, nothing has changed."""


@dataclass(frozen=True, slots=True)
class Together:
    """Several edits as one step: all happen, or none."""

    edits: Sequence[Edit]

    def apply(self) -> "Together":
        inverses: list[Edit] = []
        try:
            for edit in self.edits:
                inverses.append(edit.apply())
        except BaseException:
            for inverse in reversed(inverses):
                inverse.apply()
            raise
        return Together(inverses[::-1])


class History:
    def __init__(self) -> None:
        self.changed: Signal[()] = Signal()
        self._undo: list[tuple[str, Edit]] = []
        self._redo: list[tuple[str, Edit]] = []

    @property
    def undo_label(self) -> str | None:
        return self._undo[-1][0] if self._undo else None

    @property
    def redo_label(self) -> str | None:
        return self._redo[-1][0] if self._redo else None

    def do(self, label: str, edit: Edit) -> None:
        """`label` completes "Undo ...", as in "Add 3 assets to forest"."""
        self._undo.append((label, edit.apply()))
        self._redo.clear()
        self.changed.emit()

    def undo(self) -> None:
        self._step(self._undo, self._redo)

    def redo(self) -> None:
        self._step(self._redo, self._undo)

    def _step(self, source: list[tuple[str, Edit]], destination: list[tuple[str, Edit]]) -> None:
        if not source:
            return
        label, edit = source[-1]
        # Popped only after it applies, so that a step which fails can be tried again.
        destination.append((label, edit.apply()))
        source.pop()
        self.changed.emit()
