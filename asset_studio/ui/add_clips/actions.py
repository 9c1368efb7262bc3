"""The ways into a trial of clips: the command, its buttons, and a drop on the viewport."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QPointF, Signal
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from asset_studio.core.gltf.model import Model
from asset_studio.core.text import printable
from asset_studio.formats.kind import Kind
from asset_studio.formats.table import readable_kind
from asset_studio.repair.request import RecipeStep
from asset_studio.repair.step_values.clip_file import ClipFile
from asset_studio.ui.mime import names_from_mime
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.basic import make_action, set_keywords, text_label, tool_button
from asset_studio.ui.widgets.steps.clip_file import choose_clip_files
from asset_studio.ui.widgets.viewers.controls import Bar
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.widgets.viewers.tool import DropOffer, ViewportTool
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.ui.add_clips.panel import AddClipsPanel
    from asset_studio.ui.add_clips.trial import ClipTrial, TriedFile


class AddClipsActions(ViewportTool):
    """Opens the Add Clips panel, which is made on first use. `holder` is where it is to be laid out."""

    shown = Signal(bool)

    def __init__(
        self, workspace: Workspace, controller: PreviewController, playback: Playback, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._workspace, self._controller, self._playback = workspace, controller, playback
        self._is_open = False
        self.holder = QWidget(parent)
        self.holder.hide()
        self.action = make_action(self, "Add Clips…", self.choose, "movie-open-plus-outline", "Ctrl+Shift+A")
        set_keywords(self.action, "animations retarget mixamo fbx")
        self.action.setEnabled(workspace.project.location.assets_folder is not None)
        workspace.commands.add("Asset", self.action)
        self._button = self.button = tool_button(self.action)
        self.hint = text_label("", "dim")
        self.hint.setMinimumWidth(1)
        self.hint_button = QPushButton()
        self.hint_button.clicked.connect(self.choose)
        self._strip = self.strip = Bar(self.hint_button, self.hint, None)
        controller.add_tool(self)
        workspace.add_clips_requested.connect(self.open)
        workspace.clip_step_opened.connect(self.reopen)
        for signal in (controller.changed, workspace.steps.changed):
            signal.connect(self._refresh)
        self._refresh()

    @cached_property
    def trial(self) -> "ClipTrial":
        from asset_studio.ui.add_clips.trial import ClipTrial

        return ClipTrial(self._workspace, self._controller, self._playback, self)

    @cached_property
    def panel(self) -> "AddClipsPanel":
        from asset_studio.ui.add_clips.panel import AddClipsPanel

        panel = AddClipsPanel(self.trial)
        column = QVBoxLayout(self.holder)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(panel)
        panel.import_button.clicked.connect(self._import_instead)
        self.trial.changed.connect(self._follow_trial)
        return panel

    def choose(self) -> None:
        """A previewed file that holds only clips is itself added, to the hero that is selected next."""
        model, asset = self._model, self._controller.asset
        if model and asset and model.animations and not model.parts:
            self.open([self._path_of(asset.name)])
        else:
            choose_clip_files(self.holder.window(), self.open)

    def open(self, paths: Sequence[str], dropped: bool = False) -> None:
        from asset_studio.ui.add_clips.trial import TriedFile

        if paths:
            self._try([TriedFile(ClipFile(str(Path(path).absolute()))) for path in paths], dropped)
        else:
            self.choose()

    def reopen(self, step: RecipeStep) -> None:
        from asset_studio.ui.add_clips.trial import TriedFile

        if step in self._workspace.steps.open and isinstance(value := step.value, ClipFile):
            self._try([TriedFile(value, step)])

    def offer(self, mime: QMimeData, point: QPointF) -> DropOffer | None:
        model, name = self._model, self._workspace.steps.name
        if not (model and model.parts and model.joints and name):
            return None
        if items := self._workspace.unpacked.models_in(mime):
            take = partial(self._workspace.unpacked.fetch_items, items, partial(self.open, dropped=True))
            return DropOffer(f"Try {'their' if items[1:] else 'its'} clips on {printable(name)}", take)
        tiles = [self._path_of(each) for each in names_from_mime(mime) if each != name]
        paths = tiles or [url.toLocalFile() for url in mime.urls()]
        if not paths or any(readable_kind(path) is not Kind.MESH for path in paths):
            return None
        whose = "its" if len(paths) == 1 else "their"
        return DropOffer(f"Try {whose} clips on {printable(name)}", partial(self.open, paths, dropped=True))

    @property
    def _model(self) -> Model | None:
        mesh = self._controller.mesh
        return mesh.model if mesh and not mesh.error and self._controller.asset else None

    def _path_of(self, name: str) -> str:
        project = self._workspace.project
        asset, folder = project.catalogue.get(name), project.location.assets_folder
        return str((folder / asset.path).absolute()) if asset and folder else ""

    def _try(self, files: Sequence["TriedFile"], dropped: bool = False) -> None:
        if self._workspace.attempt(self._workspace.project.store.check_writable):
            _ = self.panel
            self.trial.open(files, dropped)
            if self.trial.may_be_prop:
                self._workspace.notify(f"Reading {printable(files[0].title)}…")

    def _import_instead(self) -> None:
        paths = self.trial.importable
        self.trial.close()
        self._workspace.import_requested.emit(paths)

    def _follow_trial(self) -> None:
        # A prop goes on to the sockets, and the panel would only flash.
        is_open = bool(self.trial.files) and not self.trial.may_be_prop
        if is_open != self._is_open:
            self._is_open = is_open
            self.holder.setVisible(is_open)
            self.shown.emit(is_open)
            self._workspace.notify("")
            (self.panel.clips.list if is_open else self.viewport).setFocus()
            self._refresh()

    def _refresh(self) -> None:
        model = self._model if self.action.isEnabled() else None
        is_hero = bool(model and model.parts and model.joints and self._workspace.steps.name)
        only_clips = bool(model and model.animations and not model.parts)
        self._button.setVisible(is_hero)
        self.hint_button.setText("Add to a Character…" if only_clips else self.action.text())
        self.hint.setText(
            "Clips play only on a character." if only_clips else "Or drop a glTF or FBX file with clips here."
        )
        is_bare = is_hero and not self._playback.clips
        self._strip.setVisible((only_clips or is_bare) and not self._is_open)
