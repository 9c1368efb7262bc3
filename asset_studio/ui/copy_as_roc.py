"""Copy as Roc, which the menu bar and the list of packs both offer."""

from PySide6.QtGui import QGuiApplication

from asset_studio.project.source.roc.writer import pasteable_source
from asset_studio.ui.workspace import Workspace


def copy_as_roc(workspace: Workspace, pack_name: str) -> None:
    if pack := workspace.project.packs.state.pack(pack_name):
        QGuiApplication.clipboard().setText(pasteable_source(pack))
        workspace.notify(f'Copied the Load of "{pack.name}", and the lines that find its ids')
