"""Hands a file to the desktop's own programs."""

import sys
from pathlib import Path

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from asset_studio.core.errors import AssetError


def open_with_default_app(path: Path) -> None:
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(path.absolute()))):
        remedy = "Set a default program for this kind of file in the system's settings."
        raise AssetError("no-program", "no program could be started to open it", remedy, str(path))


def show_in_file_manager(path: Path) -> None:
    """With the file selected, where the system has one way to ask for that."""
    commands = {"darwin": ("open", "-R"), "win32": ("explorer", "/select,")}
    if sys.platform in commands:
        program, flag = commands[sys.platform]
        QProcess.startDetached(program, [flag, str(path.absolute())])
    else:
        open_with_default_app(path.absolute().parent)
