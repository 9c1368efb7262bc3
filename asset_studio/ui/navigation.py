"""From a problem or a log line to the thing that it is about."""

from asset_studio.ui.workspace import Workspace


def go_to(workspace: Workspace, name: str | None, pack: str | None = None) -> bool:
    """Shows the pack's row if there is one, else the asset, else the pack. Tells whether there was any."""
    found = None if pack is None else workspace.project.packs.state.pack(pack)
    if found and name is not None and name in found.assets:
        workspace.pack_row_requested.emit(found.name, found.assets.index(name))
        return True
    if found:
        workspace.selection.select_pack(found.name)
    if name is not None:
        workspace.selection.select([workspace.project.rehearsal.replayer.asset_name(name)])
    return found is not None or name is not None
