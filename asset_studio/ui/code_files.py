"""Opens a file of the game's code, to be read or mended."""

import sys

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices

from asset_studio.ui.workspace import Workspace


def open_code_file(workspace: Workspace, file: str) -> None:
    """`file` is relative to the game folder."""
    if game := workspace.project.location.game:
        path = str(game.absolute() / file)
        if sys.platform == "win32" and file.lower().endswith(".js"):  # which Windows would run
            QProcess.startDetached("notepad", [path])
        else:
            QDesktopServices.openUrl(QUrl.fromLocalFile(path))
