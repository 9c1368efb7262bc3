"""What is selected, shared by every panel."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal


class Selection(QObject):
    """A name need not be in the catalogue: a pack can hold a misspelt one."""

    changed = Signal()
    pack_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.names: tuple[str, ...] = ()
        self.current: str | None = None
        """The one that is previewed."""
        self.pack: str | None = None

    def select(self, names: Iterable[str], current: str | None = None) -> None:
        chosen = tuple(dict.fromkeys(names))
        if current is None and chosen:
            current = self.current if self.current in chosen else chosen[0]
        if (chosen, current) != (self.names, self.current):
            self.names, self.current = chosen, current
            self.changed.emit()

    def select_pack(self, pack: str | None) -> None:
        if pack != self.pack:
            self.pack = pack
            self.pack_changed.emit()
