"""The settings page."""

import os
import posixpath
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from asset_studio.core.text import printable
from asset_studio.project.packs.state import DECODERS, SETTING_KEYS, PackSet
from asset_studio.project.settings_choices import SettingsChoices, settings_choices
from asset_studio.targets.registry import TARGETS
from asset_studio.ui.game_settings.decoders import DECODER_NAMES
from asset_studio.ui.game_settings.ignored import IgnoredFiles
from asset_studio.ui.widgets.basic import set_role, text_label
from asset_studio.ui.widgets.dialogs import ok_and_cancel
from asset_studio.ui.widgets.file_dialogs import FOLDER, choose_paths
from asset_studio.ui.workspace import Workspace

_ROOT_HINT = "Packs name the files from here on. No file is moved."


class SettingsDialog(QDialog):
    """Edits the keys at the top of packs.toml. It changes nothing itself."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Game Settings")
        self.setMinimumWidth(560)
        project = workspace.project
        location = project.location
        self._game, self._state = location.game, project.packs.state
        self._choices = SettingsChoices()
        self.target = QComboBox()
        self.target.addItems(list(TARGETS))
        self.target.setCurrentText(project.target.name)
        self.root = QComboBox()
        self.root.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._first_root = self._from_game(location.assets_folder) if location.assets_folder else None
        self._choose_root(self._first_root or location.root)
        self.browse = QPushButton("Browse…", autoDefault=False)
        self.root_hint = text_label(_ROOT_HINT, "dim", wrap=True)
        for widget in (self.root, self.browse):
            widget.setEnabled(self._game is not None)
        self.ignored = IgnoredFiles(self._state.ignore)
        self.base_url = QLineEdit(self._state.base_url or "", placeholderText="Such as / or assets/")
        self.url_hint = text_label(role="dim", wrap=True)
        self.decoders = {name: QCheckBox(DECODER_NAMES[name]) for name in DECODERS}
        for name, box in self.decoders.items():
            box.setChecked(name in self._state.decoders)
        self.decoder_hint = text_label("A model that needs an unticked one fails.", "dim", wrap=True)
        self._example = next(
            (each.path for each in project.catalogue.assets if each.kind == "mesh"), "ship.glb"
        )
        self._lay_out(location.found.sentence if location.found and not project.packs.exists else "")
        self.target.currentTextChanged.connect(self._show_state)
        self.root.currentIndexChanged.connect(self._list_files)
        self.base_url.textChanged.connect(self._show_state)
        self.browse.clicked.connect(self._browse)
        self._show_state()
        if game := self._game:
            self._is_open = True
            self.finished.connect(lambda: setattr(self, "_is_open", False))
            workspace.tasks.run(lambda: settings_choices(game), self._take_choices, key=SettingsDialog)

    def applied_to(self, now: PackSet) -> PackSet:
        """Only what was changed here, since the file may have changed behind the page."""
        old, root, url = self._state, self.root.currentData(), self.base_url.text().strip()
        ticked = [name for name, box in self.decoders.items() if box.isChecked()]
        chosen = replace(
            old,
            target=self.target.currentText(),
            root=old.root if self._game is None or root == self._first_root else root,
            base_url=old.base_url if url == (old.base_url or "") else url or None,
            ignore=self.ignored.patterns,
            decoders=old.decoders if set(ticked) == set(old.decoders) else tuple(ticked),
        )
        changed = (key for key in SETTING_KEYS if getattr(chosen, key) != getattr(old, key))
        return replace(now, **{key: getattr(chosen, key) for key in changed})

    def take_folder(self, folder: str) -> None:
        root = self._from_game(Path(folder))
        if root is None:
            self.root_hint.setText("The assets folder must lie inside the game's folder.")
        else:
            self.root_hint.setText(_ROOT_HINT)
            self._choose_root(root)
        set_role(self.root_hint, "dim" if root else "bad")

    def _lay_out(self, why: str) -> None:
        form = self._form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setHorizontalSpacing(14)
        form.setVerticalSpacing(12)
        folder, boxes = QHBoxLayout(), QHBoxLayout()
        folder.addWidget(self.root, 1)
        folder.addWidget(self.browse)
        boxes.setSpacing(16)
        for box in self.decoders.values():
            box.setMinimumHeight(self.base_url.sizeHint().height())  # in line with its label
            boxes.addWidget(box)
        boxes.addStretch()
        self._web_rows = _above(self.base_url, self.url_hint), _above(boxes, self.decoder_hint)
        rows = (self.target, _above(folder, self.root_hint), self.ignored, *self._web_rows)
        fields = (self.target, self.root, self.ignored.list, self.base_url, self._web_rows[1])
        for name, row, field in zip(
            ("Target", "Assets folder", "Ignore", "Base URL", "Decoders"), rows, fields, strict=True
        ):
            form.addRow(name, row)
            field.setAccessibleName(name)
        buttons = ok_and_cancel(self)
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 16, 16, 12)
        column.setSpacing(14)
        kept = "These are saved with the packs, in packs.toml."
        column.addWidget(text_label(printable(f"{why} {kept}".strip()), "dim", wrap=True))
        column.addLayout(form)
        column.addStretch()
        column.addWidget(buttons)

    def _take_choices(self, choices: SettingsChoices) -> None:
        if not self._is_open:
            return
        self._choices = choices
        for root in (*choices.roots(), "."):
            self._offer_root(root)
        if names := [DECODER_NAMES[name] for name in DECODERS if name in choices.decoders]:
            self.decoder_hint.setText(f"The code registers {' and '.join(names)}. {self.decoder_hint.text()}")
        self._list_files()

    def _offer_root(self, root: str) -> int:
        if self.root.findData(root) < 0:
            self.root.addItem("The game's own folder" if root == "." else printable(f"{root}/"), root)
        return self.root.findData(root)

    def _choose_root(self, root: str) -> None:
        self.root.setCurrentIndex(self._offer_root(root))

    def _from_game(self, folder: Path) -> str | None:
        """None for a folder outside it."""
        for spell in (os.path.abspath, os.path.realpath):
            inner, game = Path(spell(folder)), spell(self._game or "")
            if inner.is_relative_to(game):
                return posixpath.normpath(inner.relative_to(game).as_posix())
        return None

    def _browse(self) -> None:
        choose_paths(
            self,
            "The Game's Assets Folder",
            FOLDER,
            lambda paths: self.take_folder(paths[0]),
            start=self._game,
        )

    def _list_files(self) -> None:
        self.ignored.set_files(self._choices.under(self.root.currentData()))

    def _show_state(self) -> None:
        for row in self._web_rows:
            self._form.setRowVisible(row, self.target.currentText() == "web")
        url = self.base_url.text().strip()
        self.url_hint.setText(
            printable(f"Events and exports give {url.removesuffix('/')}/{self._example}")
            if url
            else "Where the assets folder is served. Events and exports put it before each path."
        )


def _above(field: QWidget | QHBoxLayout, hint: QWidget) -> QWidget:
    holder = QWidget()
    column = QVBoxLayout(holder)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(4)
    if isinstance(field, QWidget):
        column.addWidget(field)
    else:
        column.addLayout(field)
    column.addWidget(hint)
    return holder
