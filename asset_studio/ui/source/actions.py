"""Import from the code, export, and Copy as Roc."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from asset_studio.core.text import plural
from asset_studio.project.source.code import code_language, packs_in_code
from asset_studio.project.source.export_formats import FORMATS
from asset_studio.project.source.exports import export_paths
from asset_studio.project.source.findings import GameSource
from asset_studio.ui.copy_as_roc import copy_as_roc
from asset_studio.ui.exporting import export_job
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.workspace import Workspace

_READING = "roc-source"
_OFFER = "Import Packs…"


class SourceActions(QObject):
    """Offers the commands that read and write the game's code."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._window = parent
        self.import_action = make_action(
            self, "Import Packs from Roc…", self.import_packs, "file-import-outline"
        )
        self.roc_action = make_action(
            self, "Export Packs.roc", partial(self.export, "roc"), "file-export-outline"
        )
        self.ts_action = make_action(
            self, "Export packs.ts", partial(self.export, "ts"), "language-typescript"
        )
        self.json_action = make_action(self, "Export packs.json", partial(self.export, "json"), "code-json")
        self.copy_action = make_action(self, "Copy as Roc", self._copy, "code-braces")
        for action in (
            self.import_action,
            self.roc_action,
            self.ts_action,
            self.json_action,
            self.copy_action,
        ):
            workspace.commands.add("Packs", action)
        project = workspace.project
        workspace.listen(project.packs.changed, self._enable)
        workspace.listen(project.target_changed, self._enable)
        workspace.selection.pack_changed.connect(self._enable)
        self._enable()
        if self.import_action.isEnabled() and not project.packs.exists:
            # A game with no source has nothing to offer, which is no error.
            workspace.tasks.run(partial(packs_in_code, project), self._offer, lambda _error: None, _READING)

    def import_packs(self) -> None:
        self._workspace.withdrawn.emit(_OFFER)
        self._workspace.tasks.run(partial(packs_in_code, self._workspace.project), self._review, key=_READING)

    def export(self, format_name: str) -> None:
        project, form = self._workspace.project, FORMATS[format_name]
        state, unsaved = project.packs.state, project.packs.dirty
        location = project.location
        write = export_job(self._workspace, lambda: dict.fromkeys(export_paths(location, form), form))

        def tell(written: list[Path]) -> None:
            names = ", ".join(path.name for path in written)
            done = (
                f"Wrote {plural(len(state.packs), 'pack')} to {names}"
                if written
                else "The export is up to date"
            )
            self._workspace.notify(f"{done}; packs.toml is not saved yet" if unsaved else done)
            self._workspace.exported.emit()

        self._workspace.decode(write, tell, key=(self, form.name))

    def _enable(self) -> None:
        project = self._workspace.project
        state, is_roc = project.packs.state, project.target.traits.language == "roc"
        if state.packs:
            self._workspace.withdrawn.emit(_OFFER)
        in_folder = project.location.game is not None and project.packs.error is None
        exports = in_folder and (project.packs.exists or bool(state.packs))
        self.import_action.setEnabled(in_folder and bool(code_language(project)))
        self.import_action.setText(f"Import Packs from {'Roc' if is_roc else 'Code'}…")
        self.roc_action.setEnabled(exports and is_roc)
        self.ts_action.setEnabled(exports and FORMATS["ts"].suits(project.target))
        self.json_action.setEnabled(exports)
        self.copy_action.setEnabled(is_roc and self._workspace.selection.pack in state.by_name)

    def _copy(self) -> None:
        if (name := self._workspace.selection.pack) is not None:
            copy_as_roc(self._workspace, name)

    def _offer(self, source: GameSource) -> None:
        if source.packs and not self._workspace.project.packs.state.packs:
            text = f"This game has no packs yet, but its code names {plural(len(source.packs), 'pack')}."
            self._workspace.offer(text, _OFFER, self.import_packs)

    def _review(self, source: GameSource) -> None:
        from asset_studio.ui.source.review import ImportReview

        ImportReview(self._workspace, source, self._window).open()
