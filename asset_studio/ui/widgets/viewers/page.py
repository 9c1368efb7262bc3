"""What the pane asks of the page for each kind of asset."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from asset_studio.jobs.preview.previews import Preview


class PreviewPage(QWidget):
    """The base of the pages that each show one kind of asset."""

    def stack(self, *widgets: QWidget, growing: QWidget) -> None:
        """Lays the page out from the top down."""
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for widget in widgets:
            layout.addWidget(widget, stretch=int(widget is growing))

    @property
    def busy(self) -> bool:
        return False

    @property
    def can_play(self) -> bool:
        return False

    def show_preview(self, preview: Preview | None, again: bool) -> None:
        """With `again`, it is the same asset read anew, and the view stays as it is."""
        raise NotImplementedError

    def leave(self) -> None:
        """Another page takes over: stop, and let go of the preview."""

    def toggle_play(self) -> None:
        pass

    def stop(self) -> None:
        pass

    def shutdown(self) -> None:
        self.leave()
