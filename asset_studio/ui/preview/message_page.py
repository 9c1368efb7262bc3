"""The page for when there is no picture: nothing selected, still loading, another kind of file, an error."""

from asset_studio.core.text import format_bytes, printable
from asset_studio.jobs.preview.previews import Preview
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.basic import EmptyState
from asset_studio.ui.widgets.viewers.page import PreviewPage
from asset_studio.ui.wording import explanation


class MessagePage(PreviewPage):
    """Says why there is no picture."""

    def __init__(self, controller: PreviewController) -> None:
        super().__init__()
        self._controller = controller
        self.state = EmptyState("cube-scan", "")
        self.stack(self.state, growing=self.state)

    def show_preview(self, preview: Preview | None, again: bool) -> None:
        self.state.set(*self._words(preview))

    def _words(self, preview: Preview | None) -> tuple[str, str, str]:
        if self._controller.name is None:
            return (
                "cube-scan",
                "Nothing selected",
                "Select an asset to see it, or drop files here to import them.",
            )
        name = printable(self._controller.title)
        if preview is None:
            return "timer-sand", f"Loading {name}…", ""
        if preview.error:
            if preview.error.code.startswith("worker-"):
                name = printable(preview.error.path) or name  # the file to look at, or to send with a report
            return "file-alert-outline", f"{name} cannot be shown", explanation(preview.error)
        if self._controller.is_group:
            return (
                "package-variant",
                f"{name} has no mesh or sky",
                "Drag some into the pack to see them laid out.",
            )
        size = "" if preview.file_size is None else f"{format_bytes(preview.file_size)}. "
        return "file-outline", name, f"{size}There is no preview for this kind of file."
