"""What the browser says when it has no row to show."""

from asset_studio.project.project import Project
from asset_studio.ui.widgets.basic import EmptyState


def empty_state(project: Project, searching: bool) -> EmptyState:
    catalogue, folder = project.catalogue, project.location.assets_folder
    if searching and (catalogue.assets or catalogue.ignored):
        return EmptyState("magnify", "Nothing matches", "Try fewer words, or press Esc to clear the search.")
    if folder and not folder.is_dir():
        hint = f"{folder} was deleted or moved. Its assets show again as soon as it is back."
        return EmptyState("folder-alert-outline", "The folder is gone", hint)
    if said := [*catalogue.scan.log, *(advice.message for advice in catalogue.scan.advice)]:
        return EmptyState("folder-alert-outline", "Nothing to list", "\n".join(said))
    return EmptyState(
        "tray-arrow-down", "No assets yet", "Drop models, sounds or a zip on the window to import them."
    )
