"""The searchable list of a mesh's clips, with their durations and live engine ids."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QTreeWidgetItem, QVBoxLayout, QWidget

from asset_studio.core.gltf.clip import Clip
from asset_studio.core.text import plural, printable
from asset_studio.ui.inspector.listing import Listing
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import tooltip
from asset_studio.ui.widgets.viewers.playback import Playback, clip_label
from asset_studio.ui.workspace import Workspace

_FEW = 6
"""With no more clips than this, there is nothing to search for."""


class ClipList(QWidget):
    """Lists a mesh's clips.

    The first row is the bind pose. Moving to a row shows its clip, and Enter plays it.
    """

    def __init__(self, workspace: Workspace, controller: PreviewController, playback: Playback) -> None:
        super().__init__()
        self._project, self._controller, self._playback = workspace.project, controller, playback
        self.search = QLineEdit(clearButtonEnabled=True)
        self.search.setAccessibleName("Search clips")
        self.search.setProperty("role", "inset")
        self.list = Listing("Clips", columns=3)
        self.list.setUniformRowHeights(True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.search)
        layout.addWidget(self.list)

        # Once the panel has been laid out, or the middle of the list is not yet known.
        self._centring = QTimer(self, singleShot=True, interval=0)
        self._centring.timeout.connect(self._centre_current)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._play_first_found)
        self.list.currentItemChanged.connect(self._choose)
        self.list.itemActivated.connect(self._play)
        playback.clips_changed.connect(self._fill)
        playback.state_changed.connect(self._follow_playback)
        workspace.listen(self._project.rehearsal.changed, self._write_ids)
        self._fill()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._centring.start()

    def _clip_rows(self) -> list[tuple[Clip, QTreeWidgetItem]]:
        return list(zip(self._playback.clips, self.list.rows()[1:], strict=True))

    def _fill(self) -> None:
        clips = self._playback.clips
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.add_row("Bind pose")
            for clip in clips:
                self.list.add_row(printable(clip_label(clip)), f"{clip.duration:.2f} s")
        self.search.setPlaceholderText(f"Search {plural(len(clips), 'clip')}")
        self.search.setVisible(len(clips) > _FEW)
        self._filter()
        if len(clips) <= _FEW or all(row.isHidden() for row in self.list.rows()):
            self.search.clear()
        self._write_ids()
        self._mark_skipped()
        self._follow_playback()

    def _write_ids(self) -> None:
        name = self._controller.name
        entry = self._project.rehearsal.entry(name) if name and self._playback.clips else None
        ids = entry.clips if entry else ()
        self.list.rows()[0].setText(2, "id 0" if ids else "")
        for clip, row in self._clip_rows():
            row.setText(2, f"id {ids[clip.index].id}" if clip.index < len(ids) else "")
        self.list.setColumnHidden(2, not ids)

    def _mark_skipped(self) -> None:
        mesh, target = self._controller.mesh, self._project.target.name
        warning = icon("alert", "note")
        for clip, row in self._clip_rows():
            skipped = len(mesh.skipped_in(clip)) if mesh else 0
            row.setIcon(1, warning if skipped else QIcon())
            if skipped:
                some = f"{skipped} of its {plural(clip.channel_count, 'channel')}"
                words = f"{target} skips {some if skipped < clip.channel_count else 'this whole clip'}"
                row.setToolTip(1, tooltip(words))
                row.setData(1, Qt.ItemDataRole.AccessibleDescriptionRole, words)

    def _filter(self) -> None:
        words = self.search.text().casefold().split()
        for row in self.list.rows():
            row.setHidden(not all(word in row.text(0).casefold() for word in words))

    def _choose(self, row: QTreeWidgetItem | None) -> None:
        if row is not None:
            self._playback.choose(next((clip for clip, own in self._clip_rows() if own is row), None))

    def _play(self, row: QTreeWidgetItem) -> None:
        self._choose(row)
        if self._playback.clip:
            self._playback.play()

    def _play_first_found(self) -> None:
        if row := next((row for row in self.list.rows() if not row.isHidden()), None):
            self._play(row)
            self.list.setFocus()

    def _follow_playback(self) -> None:
        row = next(
            (row for clip, row in self._clip_rows() if clip is self._playback.clip), self.list.rows()[0]
        )
        if row is not self.list.currentItem():
            self.list.setCurrentItem(row)
            self._centring.start()

    def _centre_current(self) -> None:
        self.list.scrollTo(self.list.currentIndex(), Listing.ScrollHint.PositionAtCenter)
