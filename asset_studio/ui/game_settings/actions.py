"""The Game Settings command, and the word on why a game opened as it did."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from asset_studio.core.text import printable
from asset_studio.project.packs.state import PackSet
from asset_studio.ui.game_settings.decoders import DecoderFollower
from asset_studio.ui.widgets.basic import make_action, set_keywords
from asset_studio.ui.workspace import Workspace

_BUTTON = "Game Settings…"


class SettingsActions(QObject):
    """Opens the settings page, and makes what was chosen there one step of the history."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self._window = workspace, parent
        project = workspace.project
        self.action = make_action(self, _BUTTON, self.show, "cog-outline", "Ctrl+,")
        set_keywords(self.action, "target root assets folder base url ignore decoders draco meshopt ktx2")
        workspace.commands.add("File", self.action)
        workspace.listen(project.packs.changed, self._follow_packs)
        self._follow_packs()
        DecoderFollower(workspace, self)
        if found := project.location.found:
            text = printable(found.sentence)
            if found.settings.target == PackSet().target:
                workspace.tasks.post(lambda: workspace.notify(text))  # no surprise, so it needs no banner
            else:
                workspace.offered_when_free.emit(text, _BUTTON, self.show, lambda: None)

    def show(self) -> None:
        from asset_studio.ui.game_settings.dialog import SettingsDialog

        if self.action.isEnabled():
            dialog = SettingsDialog(self._workspace, self._window)
            dialog.accepted.connect(
                lambda: self._apply(dialog.applied_to(self._workspace.project.packs.state))
            )
            dialog.open()

    def _apply(self, state: PackSet) -> None:
        project = self._workspace.project
        if state == project.packs.state or self._workspace.do(
            "Change the game's settings", project.packs.edit(state)
        ):
            self._workspace.attempt(lambda: project.set_target(state.target))

    def _follow_packs(self) -> None:
        project = self._workspace.project
        packs, found = project.packs, project.location.found
        self.action.setEnabled(packs.error is None)
        if found and (
            packs.exists
            or (packs.state.target, packs.state.root) != (found.settings.target, found.settings.root)
        ):
            self._workspace.withdrawn.emit(_BUTTON)
