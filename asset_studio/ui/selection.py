"""What is selected, shared by every panel."""

import posixpath
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QObject, Signal

from asset_studio.targets.verdict import Scan


class Selection(QObject):
    """Holds the selected names and pack for all panels.

    A name need not be in the catalogue: a pack can hold a misspelt one. The library's items are held apart
    from the names, so that no command for a game's assets can take one for its own.
    """

    changed = Signal()
    pack_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.names: tuple[str, ...] = ()
        self.current: str | None = None
        """The one that is previewed."""
        self.library_keys: tuple[str, ...] = ()
        self.library_current: str | None = None
        """The library's item that is previewed. There is then no `current`."""
        self.neighbours: Sequence[str] = ()
        """What the arrow keys reach next, if the user made this selection in the browser."""
        self.pack: str | None = None

    def select(
        self,
        names: Iterable[str],
        current: str | None = None,
        library_keys: Iterable[str] = (),
        library_current: str | None = None,
    ) -> None:
        chosen, keys = tuple(dict.fromkeys(names)), tuple(dict.fromkeys(library_keys))
        if library_current is not None:
            current = None
        elif current is None and chosen:
            current = self.current if self.current in chosen else chosen[0]
        elif current is None and keys:
            library_current = self.library_current if self.library_current in keys else keys[0]
        wanted = chosen, current, keys, library_current
        if wanted != (self.names, self.current, self.library_keys, self.library_current):
            self.names, self.current, self.library_keys, self.library_current = wanted
            self.neighbours = ()
            self.changed.emit()

    def translate(self, old: Scan, new: Scan) -> None:
        """Selects the same files under their new names. A sky and one of its faces stand for each other."""
        paths = {each.name: each.path for each in (*old.ignored, *old.assets)}
        listed = (*new.ignored, *new.assets)
        names = {each.path: each.name for each in listed}
        inside = {posixpath.dirname(each.path): each.name for each in listed}

        def renamed(name: str | None) -> str | None:
            if name is None or (path := paths.get(name)) is None:
                return None
            return names.get(path) or inside.get(path) or names.get(posixpath.dirname(path))

        kept = filter(None, map(renamed, self.names))
        self.select(kept, renamed(self.current), self.library_keys, self.library_current)

    def select_pack(self, pack: str | None) -> None:
        if pack != self.pack:
            self.pack = pack
            self.pack_changed.emit()
