"""Copy as Roc, which the menu bar and the list of packs both offer."""

from PySide6.QtGui import QGuiApplication

from asset_studio.project.source.export_contents import ExportContents
from asset_studio.project.source.roc.writer import pasteable_source
from asset_studio.targets.verdict import Kind
from asset_studio.ui.exporting import contents_job
from asset_studio.ui.workspace import Workspace


def copy_as_roc(workspace: Workspace, pack_name: str) -> None:
    pack = workspace.project.packs.state.pack(pack_name)
    if pack is None:
        return

    def copy(contents: ExportContents) -> None:
        QGuiApplication.clipboard().setText(pasteable_source(pack, contents.clips))
        workspace.notify(f'Copied the Load of "{pack.name}", and the lines that find its ids and clips')

    workspace.tasks.cancel(copy_as_roc)
    known = ExportContents.of(workspace.project)
    if any(each.kind is Kind.MESH and each.name in pack.assets for each in known.unjudged):
        workspace.decode(contents_job(workspace, pack.assets), copy, key=copy_as_roc)
    else:
        copy(known)
