"""Hands a file to the desktop's own programs, and says so if none takes it."""

import sys
from pathlib import Path

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from asset_studio.core.errors import AssetError
from asset_studio.ui.workspace import Workspace


def open_with_default_app(workspace: Workspace, path: Path) -> None:
    if sys.platform == "win32" and path.suffix.lower() == ".js":  # which Windows would run
        QProcess.startDetached("notepad", [str(path.absolute())])
    elif not QDesktopServices.openUrl(QUrl.fromLocalFile(str(path.absolute()))):
        remedy = "Set a default program for this kind of file in the system's settings."
        workspace.report(
            AssetError("no-program", "no program could be started to open it", remedy, str(path))
        )


def open_code_file(workspace: Workspace, file: str) -> None:
    """`file` is relative to the game folder."""
    if game := workspace.project.location.game:
        open_with_default_app(workspace, game / file)


def show_in_file_manager(workspace: Workspace, path: Path) -> None:
    """With the file selected, where the system has one way to ask for that."""
    commands = {"darwin": ("open", "-R"), "win32": ("explorer", "/select,")}
    if sys.platform in commands:
        program, flag = commands[sys.platform]
        QProcess.startDetached(program, [flag, str(path.absolute())])
    else:
        open_with_default_app(workspace, path.absolute().parent)
