"""The page for a sky: from inside, or unfolded."""

import numpy as np
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QStackedWidget

from asset_studio.core.sky import FACES
from asset_studio.jobs.preview.previews import Preview, SkyPreview
from asset_studio.project.project import Project
from asset_studio.render.scene import RenderScene, Side
from asset_studio.ui.widgets.basic import text_label, tool_button
from asset_studio.ui.widgets.viewers.controls import STRETCH, Bar, Segments, local_action
from asset_studio.ui.widgets.viewers.notice import Notice
from asset_studio.ui.widgets.viewers.page import PreviewPage
from asset_studio.ui.widgets.viewers.sky_cross import SkyCross
from asset_studio.ui.widgets.viewers.viewport import Viewport
from asset_studio.ui.wording import sky_faults


class SkyPage(PreviewPage):
    """Shows a sky, from inside or unfolded."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self.viewport = Viewport(inside=True)
        self.cross = SkyCross()
        self.notice = Notice("alert")
        self.hint = text_label("", "dim")
        self._views = QStackedWidget()
        self._views.addWidget(self.viewport)
        self._views.addWidget(self.cross)
        group = QActionGroup(self)
        self.inside_action = group.addAction(
            local_action(self, "Inside", self._switch, shortcut="I", checkable=True)
        )
        self.unfold_action = group.addAction(
            local_action(self, "Unfolded", self._switch, shortcut="U", checkable=True)
        )
        (self.inside_action if self.viewport.canvas else self.unfold_action).setChecked(True)
        bar = Bar(Segments(group.actions()), STRETCH, self.hint, tool_button(self.viewport.frame_action))
        self.stack(bar, self._views, self.notice, growing=self._views)
        self.viewport.view_changed.connect(self._write_hint)
        self._switch()

    @property
    def busy(self) -> bool:
        return self.viewport.busy

    def show_preview(self, preview: Preview | None, again: bool) -> None:
        sky = preview if isinstance(preview, SkyPreview) else None
        sides = (Side(look=self._project.target.look),)
        self.viewport.set_scene(RenderScene(sides, sky.prepared if sky else None))
        self.cross.set_sky(sky)
        self.notice.say(sky_faults(sky) if sky else "")

    def leave(self) -> None:
        self.show_preview(None, again=False)

    def shutdown(self) -> None:
        self.viewport.shutdown()

    def _switch(self) -> None:
        inside = self.inside_action.isChecked()
        self._views.setCurrentWidget(self.viewport if inside else self.cross)
        self.viewport.frame_action.setEnabled(inside)
        self._write_hint()

    def _write_hint(self) -> None:
        ahead = -self.viewport.camera.axes[2]
        axis = int(np.abs(ahead).argmax())
        facing = f"Facing {FACES[2 * axis + int(ahead[axis] < 0)]}.png. Drag to look around."
        self.hint.setText(
            facing if self.inside_action.isChecked() else "As stored: from inside it is mirrored."
        )
