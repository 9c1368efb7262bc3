"""The panel in which clips from other files are chosen. It takes the inspector's place meanwhile."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QTabWidget, QVBoxLayout, QWidget

from asset_studio.core.text import as_sentence, listing, plural, printable
from asset_studio.ui.add_clips.clip_choice import ClipChoice
from asset_studio.ui.add_clips.joint_choice import JointChoice
from asset_studio.ui.add_clips.rows import MARGIN
from asset_studio.ui.add_clips.trial import ClipTrial, TriedFile
from asset_studio.ui.widgets.basic import set_role, text_label, tooltip
from asset_studio.ui.widgets.fields import named
from asset_studio.ui.widgets.viewers.controls import local_action


class AddClipsPanel(QWidget):
    """Shows a trial: how the rigs match, the clips to tick, the joint map, and Add."""

    def __init__(self, trial: ClipTrial) -> None:
        super().__init__()
        self.setAccessibleName("Add clips")
        self._trial = trial
        self.title = text_label("", "title")
        self.message = text_label("", "dim", wrap=True)
        self.trouble = text_label("", "bad", wrap=True)
        self.import_button = QPushButton("Import…")
        self.import_button.setToolTip("Imports the file as a model of its own instead")
        self.clips, self.joints = ClipChoice(trial), JointChoice(trial)
        self.tabs = named("Clips and joints", QTabWidget(documentMode=True))
        self.tabs.tabBar().setAccessibleName("Clips or joints")
        self.tabs.tabBar().setExpanding(False)
        self.tabs.addTab(self.clips, "Clips")
        self.tabs.addTab(self.joints, "Joints")
        self.cancel_button, self.add_button = QPushButton("Cancel"), QPushButton("Add")
        self.add_button.setProperty("role", "primary")
        self._lay_out()
        self.cancel_button.clicked.connect(lambda: trial.close())
        self.add_button.clicked.connect(trial.add)
        local_action(
            self, "Add the Ticked Clips", self.add_button.click, shortcut=("Ctrl+Return", "Ctrl+Enter")
        )
        trial.changed.connect(self._write)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._write_title()

    def _lay_out(self) -> None:
        head = QVBoxLayout()
        head.setContentsMargins(MARGIN, 10, MARGIN, 4)
        head.setSpacing(4)
        for label in (self.title, self.message, self.trouble):
            label.setMinimumWidth(1)
            head.addWidget(label)
        footer = QFrame()
        footer.setProperty("role", "ruled")
        buttons = QHBoxLayout(footer)
        buttons.setContentsMargins(MARGIN, 6, MARGIN, 6)
        buttons.setSpacing(6)
        buttons.addWidget(self.import_button)
        buttons.addStretch()
        buttons.addWidget(self.cancel_button)
        buttons.addWidget(self.add_button)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(head)
        column.addWidget(self.tabs, 100)
        column.addStretch(1)
        column.addWidget(footer)

    def _write(self) -> None:
        trial = self._trial
        if not trial.files:
            self.tabs.setCurrentIndex(0)
            return
        read = [each for each in trial.files if each.names]
        file = trial.current[0] if trial.current and trial.current[0] in read else next(iter(read), None)
        self._write_title()
        self._write_message(file)
        troubles = [words for each in trial.files if (words := _trouble(each, is_shown=each is file))]
        more = f" And {plural(len(troubles) - 1, 'more file')}." if troubles[1:] else ""
        self.trouble.setText(printable("".join(troubles[:1])) + more)
        self.trouble.setToolTip(tooltip("\n".join(map(printable, troubles))))
        self.trouble.setVisible(bool(troubles))
        self.joints.show_file(file)
        misses = sum(each.worth_mending for each in self.joints.pairs)
        self.tabs.setVisible(bool(read))
        count = sum(len(each.names) for each in read)
        self.tabs.setTabText(0, f"Clips (fitting {count}…)" if trial.is_fitting else f"Clips ({count})")
        self.tabs.setTabText(1, f"Joints ({plural(misses, 'miss', 'misses')})" if misses else "Joints")
        self.tabs.setTabEnabled(1, bool(self.joints.pairs))
        self._write_footer()

    def _write_title(self) -> None:
        text = f"Add clips to {printable(self._trial.hero_name or '')}" if self._trial.hero else "Add clips"
        room = self.width() - 2 * MARGIN
        self.title.setText(self.title.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room))

    def _write_message(self, file: TriedFile | None) -> None:
        trial, role = self._trial, "dim"
        joint_map = file.joint_map if file else None
        names = [each.title for each in trial.files if not each.error]
        text = f"From {listing(names, 2)}." if file else f"Reading {listing(names, 2)}…" if names else ""
        if file and trial.hero is None:
            text, role = f"{text} Select the character that is to play them, or import one.", "note"
        elif file and file.fitted and joint_map:
            text, role = f"{text} {joint_map.message}", "dim" if file.fitted.matches else "note"
        self.message.setText(printable(text))
        self.message.setVisible(bool(text))
        set_role(self.message, role)

    def _write_footer(self) -> None:
        trial = self._trial
        count = sum(len(each.ticked) for each in trial.files)
        reopened = any(each.step and each.fitted and each.fitted.matches for each in trial.files)
        verb = "Keep" if reopened else "Add"
        self.add_button.setText(f"{verb} {plural(count, 'Clip')}" if count or reopened else verb)
        is_read = all(each.is_current or each.error for each in trial.files)
        is_read = is_read and not (reopened and trial.is_fitting)  # its clips' edits must be known
        self.add_button.setEnabled(is_read and trial.hero is not None and bool(count or reopened))
        self.import_button.setVisible(bool(trial.importable))


def _trouble(file: TriedFile, is_shown: bool) -> str:
    if file.error:
        return f"{file.title}: {as_sentence(file.error.cause)} {file.error.remedy}".strip()
    if file.fitted and file.fitted.joint_map and not file.fitted.matches and not is_shown:
        return f"{file.title}: {file.fitted.joint_map.message}"
    return ""
