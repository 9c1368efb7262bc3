"""Asks for files and folders. None of these blocks: each answers through a callback."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from asset_studio.formats.kind import Kind
from asset_studio.formats.table import BY_SUFFIX
from asset_studio.ui.settings import open_settings

FOLDER = QFileDialog.FileMode.Directory
ONE_FILE = QFileDialog.FileMode.ExistingFile
FILES = QFileDialog.FileMode.ExistingFiles


def name_filter(title: str, suffixes: Iterable[str]) -> str:
    return f"{title} ({' '.join(f'*{suffix}' for suffix in suffixes)})"


# Models that cannot be read are offered too, so that the user learns what to do with them.
ASSETS = name_filter(
    "Models, skies, sounds, pictures and zips",
    (".zip", *(suffix for suffix, each in BY_SUFFIX.items() if each.read or each.kind is Kind.MESH)),
)


def choose_paths(
    parent: QWidget,
    title: str,
    mode: QFileDialog.FileMode,
    on_chosen: Callable[[list[str]], object],
    *,
    offered: str = "",
    start: Path | None = None,
    remembered_as: str = "",
) -> None:
    """`offered` is a `name_filter`. With the settings key `remembered_as`, it starts where it last ended."""
    settings = open_settings()
    remembered = settings.value(remembered_as) if remembered_as else None
    dialog = QFileDialog(parent, title, str(remembered or start or ""), fileMode=mode)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, mode is FOLDER)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    if offered and mode is not FOLDER:
        dialog.setNameFilters([offered, "All files (*)"])

    def take(paths: list[str]) -> None:
        if remembered_as:
            settings.setValue(remembered_as, str(Path(paths[0]).parent))
        on_chosen(paths)

    dialog.filesSelected.connect(take)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
