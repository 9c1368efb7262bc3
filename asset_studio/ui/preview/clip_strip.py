"""All that lies under an animated mesh: the curves of the selected node, and the transport."""

import numpy as np
from PySide6.QtWidgets import QVBoxLayout, QWidget

from asset_studio.ui.clip_editing import ClipEditing
from asset_studio.ui.preview.curves import Curves
from asset_studio.ui.preview.root_path import RootPath
from asset_studio.ui.preview.trim_bar import TrimBar
from asset_studio.ui.preview_controller import PreviewController, node_label
from asset_studio.ui.widgets.viewers.controls import local_action
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.widgets.viewers.transport import Transport
from asset_studio.ui.workspace import Workspace


class ClipStrip(QWidget):
    """Holds the curves, the transport and the trim bar under an animated mesh."""

    def __init__(
        self, workspace: Workspace, controller: PreviewController, playback: Playback, keys_owner: QWidget
    ) -> None:
        super().__init__()
        self._project, self._controller, self._playback = workspace.project, controller, playback
        self.transport = Transport(playback, keys_owner)
        editing = ClipEditing.of(workspace, controller, playback)
        self.trim = TrimBar(editing, playback, self.transport.timeline, keys_owner)
        self.transport.add_action(self.trim.action)
        self.trim.opened.connect(self.transport.widen_timeline)
        self.root_path = RootPath(editing, playback, keys_owner)
        controller.add_tool(self.root_path)
        self.curves: Curves | None = None
        self.curves_action = local_action(
            keys_owner, "Curves of the Selected Node", self._refresh, shortcut="C", checkable=True
        )
        self.curves_action.setChecked(True)
        self._shown: object = None
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)
        self._layout.addWidget(self.transport)
        self._layout.addWidget(self.trim)
        playback.state_changed.connect(self._refresh)
        controller.node_changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        mesh, clip, node = self._controller.mesh, self._playback.clip, self._controller.node
        self.setVisible(bool(self._playback.clips))
        shown = (mesh, clip, node, self.curves_action.isChecked())
        if shown == self._shown:
            return
        self._shown = shown
        channels = clip.channels if clip and mesh else ()
        own = [channel for channel in channels if channel.node == node]
        skipped = mesh.skipped_in(clip) if mesh and clip else frozenset()
        ticked = own or channels
        self.transport.timeline.set_keys(
            np.concatenate([np.empty(0), *(channel.times for channel in ticked)]),
            np.concatenate([np.empty(0), *(channel.times for channel in ticked if channel.index in skipped)]),
        )
        if own and mesh and mesh.model and node is not None and self.curves_action.isChecked():
            if self.curves is None:
                self.curves = Curves(self._playback)
                self._layout.insertWidget(0, self.curves)
            self.curves.show()
            entry = mesh.model.all_nodes[node]
            morphs = entry.mesh.target_names if entry.mesh else ()
            self.curves.set_channels(node_label(entry), own, skipped, self._project.target.name, morphs)
        elif self.curves:
            self.curves.hide()
