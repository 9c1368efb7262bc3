"""The page for an image."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QActionGroup

from asset_studio.jobs.preview.previews import ImagePreview, Preview
from asset_studio.repair.sky.layouts import layout_of
from asset_studio.ui.widgets.basic import text_label, tool_button
from asset_studio.ui.widgets.viewers.controls import STRETCH, Bar, Segments, local_action
from asset_studio.ui.widgets.viewers.image_view import ImageView
from asset_studio.ui.widgets.viewers.page import PreviewPage

_CHANNELS = (("RGBA", None, "C"), ("R", 0, "R"), ("G", 1, "G"), ("B", 2, "B"), ("A", 3, "A"))


class ImagePage(PreviewPage):
    """Shows an image."""

    def __init__(self, use_as_sky: Callable[[], object]) -> None:
        super().__init__()
        self.view = ImageView()
        group = QActionGroup(self)
        self.channels = {
            text: group.addAction(
                local_action(
                    self, text, partial(self.view.set_channel, channel), shortcut=key, checkable=True
                )
            )
            for text, channel, key in _CHANNELS
        }
        self.channels["RGBA"].setChecked(True)
        fit = local_action(self, "Fit", self.view.fit, "fit-to-screen-outline", ("F", "Home"))
        actual = local_action(self, "Actual Size", self.view.actual_size, "numeric-1-box-outline", "1")
        self.sky_button = tool_button(
            local_action(self, "Use as Sky", use_as_sky, "panorama-outline"), with_text=True
        )
        self.value = text_label("", "dim")
        self.value.setAccessibleName("Value under the cursor")
        self.value.setMinimumWidth(1)
        self.zoom = text_label("", "dim")
        self.zoom.setIndent(12)
        bar = Bar(
            Segments(self.channels.values()),
            STRETCH,
            self.value,
            self.zoom,
            self.sky_button,
            tool_button(actual),
            tool_button(fit),
        )
        self.stack(bar, self.view, growing=self.view)
        self.view.pointed.connect(self._show_value)
        self.view.view_changed.connect(lambda: self.zoom.setText(f"{self.view.zoom:.0%}"))

    def show_preview(self, preview: Preview | None, again: bool) -> None:
        shown = preview if isinstance(preview, ImagePreview) else None
        self.view.set_image(shown, keep_view=again)
        self.sky_button.setVisible(bool(shown and layout_of(shown.image.width, shown.image.height)))
        self.value.clear()

    def leave(self) -> None:
        self.view.set_image(None)

    def _show_value(self, texel: QPoint | None) -> None:
        if texel is None or self.view.preview is None:
            self.value.clear()
            return
        red, green, blue, alpha = self.view.preview.image.pixels[texel.y(), texel.x()]
        self.value.setText(f"{texel.x()}, {texel.y()}:  R {red}  G {green}  B {blue}  A {alpha}")
