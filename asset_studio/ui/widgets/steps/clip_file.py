"""The editor of an `add-clips` step, and the chooser of its files."""

import posixpath
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QPushButton, QWidget

from asset_studio.core.text import listing, plural, printable
from asset_studio.project.recipes.recipe import is_stored
from asset_studio.repair.step_values.clip_file import ClipFile
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.widgets.file_dialogs import FILES, ONE_FILE, choose_paths
from asset_studio.ui.widgets.steps.changes import fault
from asset_studio.ui.widgets.steps.editor import StepEditor

_LAST_FOLDER = "add-clips/folder"


def choose_clip_files(parent: QWidget, chosen: Callable[[list[str]], object], several: bool = True) -> None:
    mode, offered = FILES if several else ONE_FILE, "Files with clips (*.glb *.gltf *.fbx)"
    choose_paths(parent, "Add Clips", mode, chosen, offered=offered, remembered_as=_LAST_FOLDER)


def clip_file_words(value: ClipFile) -> str:
    name = posixpath.basename(value.file.replace("\\", "/"))
    return f"{name}: {', '.join(value.clips)}" if value.clips else name


class ClipFileEditor(StepEditor):
    """Says what the step takes, and changes its file. An owner with a viewport shows `reopen`."""

    def build(self) -> None:
        self.summary = text_label("", "dim", wrap=True)
        self.summary.setMinimumWidth(1)
        self.reopen = QPushButton("Clips and Joints…", autoDefault=False)
        self.choose = QPushButton("Choose a File…", autoDefault=False)
        self.choose.clicked.connect(lambda: choose_clip_files(self, self._take_file, several=False))
        self.column.addWidget(self.summary)
        self.add_row(self.reopen, self.choose)
        self.reopen.hide()
        self._write()

    @property
    def _value(self) -> ClipFile | None:
        return value if not fault(self.step) and isinstance(value := self.step.value, ClipFile) else None

    def _take_file(self, paths: list[str]) -> None:
        self.give(str(replace(self._value or ClipFile(""), file=paths[0])))
        self._write()

    def _write(self) -> None:
        value = self._value
        self.reopen.setEnabled(value is not None)
        if value is None:
            self.summary.setText("Takes the clips of a glTF or FBX file.")
            return
        where = f"{posixpath.basename(value.file)}, in the store" if is_stored(value.file) else value.file
        text = f"Takes {listing(value.clips) if value.clips else 'every clip'} from {where}."
        joints = f" {plural(len(value.joints), 'joint is', 'joints are')} paired by hand." * bool(
            value.joints
        )
        self.summary.setText(printable(text + joints))
