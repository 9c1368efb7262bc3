"""Follows the decoders that a web game's code registers."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication

from asset_studio.core.text import listing
from asset_studio.project.detection import has_signs
from asset_studio.project.packs.state import DECODERS
from asset_studio.ui.workspace import Workspace

DECODER_NAMES = {"draco": "Draco", "meshopt": "meshopt", "ktx2": "KTX2"}
_BUTTON = "Add to Decoders"


class DecoderFollower(QObject):
    """Reads the code when the user comes back from the editor. A list of the user's changes only if asked."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._packs = workspace, workspace.project.packs
        self._in_code: tuple[str, ...] = ()
        workspace.listen(self._packs.changed, self._withdraw)
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.applicationStateChanged.connect(self._on_application_state)

    @property
    def _lacking(self) -> list[str]:
        state = self._packs.state
        return [name for name in self._in_code if name not in state.decoders and state.target == "web"]

    def _on_application_state(self, state: Qt.ApplicationState) -> None:
        if state != Qt.ApplicationState.ApplicationActive or self._workspace.closed:
            return
        if (game := self._workspace.project.location.game) and self._packs.state.target == "web":
            self._workspace.tasks.run(partial(_read, game), self._take, lambda _: None, self)

    def _take(self, found: tuple[tuple[str, ...], bool]) -> None:
        before, (self._in_code, is_source) = self._in_code, found
        state = self._packs.state
        # A shipped game has its list from the ship's record, and no code.
        if is_source and state.target == "web" and state.decoders != self._in_code:
            self._packs.follow_found(replace(state, decoders=self._in_code))
        self._withdraw()
        if self._lacking and self._in_code != before and not self._packs.error:
            names = listing([DECODER_NAMES[name] for name in self._lacking])
            text = f"The code registers {names}, which the game's settings do not list."
            self._workspace.offer(text, _BUTTON, self._add)

    def _add(self) -> None:
        state = replace(self._packs.state, decoders=(*self._packs.state.decoders, *self._lacking))
        self._workspace.do("Add the code's decoders", self._packs.edit(state))

    def _withdraw(self) -> None:
        if not self._lacking:
            self._workspace.withdrawn.emit(_BUTTON)


def _read(game: Path) -> tuple[tuple[str, ...], bool]:
    from asset_studio.project.source.js.reader import read_web_code

    registered = read_web_code(game).decoders
    return tuple(name for name in DECODERS if name in registered), has_signs(game)
