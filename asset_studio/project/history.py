"""One undo history for packs and files."""

from typing import Protocol

from asset_studio.core.signal import Signal


class Edit(Protocol):
    """A change that can be taken back."""

    def apply(self) -> "Edit":
        """Makes the change and returns its inverse. If it raises, nothing has changed."""


class History:
    """The edits that can be undone and redone, each with its name."""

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
