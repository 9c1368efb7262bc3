"""Says where an asset's source is, and what that means for the user."""

import posixpath

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QWidget

from asset_studio.core.text import printable
from asset_studio.project.recipes.status import RecipeStatus
from asset_studio.ui.theme import icon, theme
from asset_studio.ui.widgets.basic import text_label, tooltip


class SourceLine(QWidget):
    """Names the source: followed, kept in the store only, or absent."""

    def __init__(self) -> None:
        super().__init__()
        self._glyph = "file-outline", "dim"
        self._picture = QLabel()
        self.name = text_label("", "strong", wrap=True)
        self.name.setAccessibleName("Source")
        self.meaning = text_label("", "dim", wrap=True)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        grid.setColumnMinimumWidth(0, 20)
        grid.setColumnStretch(1, 1)
        grid.addWidget(self._picture, 0, 0)
        for row, label in enumerate((self.name, self.meaning)):
            label.setMinimumWidth(1)
            grid.addWidget(label, row, 1)
        self.remove_button = QPushButton()
        self.remove_button.setToolTip("Makes the asset again from its source, with the other steps")
        grid.addWidget(self.remove_button, 2, 1, Qt.AlignmentFlag.AlignLeft)
        theme().changed.connect(self._paint)

    def show_status(self, status: RecipeStatus) -> None:
        recipe = status.recipe
        file = "six faces" if recipe.faces else posixpath.basename(recipe.source)
        if not recipe.source:
            self._glyph, name = ("file-outline", "dim"), "Source: this file"
            meaning = "An export over it gets the same steps."
        elif not status.has_source:
            self._glyph, name = (
                ("file-question-outline", "note"),
                "A step's file is absent" if status.absent_files else "The source is absent",
            )
            meaning = f"{status.why_locked} New steps start from the asset."
        elif recipe.is_followed:
            self._glyph, name = ("link-variant", "dim"), f"Source: {recipe.source}"
            meaning = "Followed: each export gets the same steps."
        else:
            self._glyph, name = ("archive-alert-outline", "note"), f"Source: {file}, in the store"
            meaning = "Git does not share it, so keep your original."
        if status.is_stale:
            meaning = f"{meaning} The asset is out of date: {status.why}."
        self.name.setText(printable(name))
        self.name.setToolTip(tooltip(printable(recipe.source)))
        self.meaning.setText(printable(meaning))
        self.remove_button.setText("Remove Those Steps" if status.absent_files[1:] else "Remove That Step")
        self.remove_button.setVisible(status.lacks_only_step_files)
        self._paint()

    def _paint(self) -> None:
        self._picture.setPixmap(icon(*self._glyph).pixmap(16, 16))
