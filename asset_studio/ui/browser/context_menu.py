"""The menu of what is selected in the browser."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from asset_studio.project.library.items import LibraryItem
from asset_studio.ui.browser.labelling import FOR_LIBRARY
from asset_studio.ui.browser.place_actions import PlaceActions
from asset_studio.ui.browser.places import GAME_GLYPH, Place, Scope
from asset_studio.ui.desktop import open_with_default_app
from asset_studio.ui.theme import icon
from asset_studio.ui.workspace import Workspace


def selection_menu(workspace: Workspace, places: PlaceActions, parent: QWidget) -> QMenu:
    """The commands for a game's assets are offered only while some of those are selected."""
    selection, library = workspace.selection, workspace.library.contents
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    commands = workspace.commands.actions("Asset")
    menu.addActions(
        [each for each in commands if selection.names or each.isSeparator() or each.property(FOR_LIBRARY)]
    )
    if item := library.item(selection.library_current or ""):
        menu.addSeparator()
        if not library.opened and (name := library.in_game(item.key)):
            menu.addAction(
                icon(GAME_GLYPH), "Show in This Game", partial(_show_asset, workspace, places, name)
            )
        if any(kit.key == item.kit for kit in library.kits):
            kit = Place(Scope.LIBRARY, item.kit)
            menu.addAction(icon("package-variant-closed"), "Show Its Kit", partial(places.show_all_of, kit))
        menu.addAction(
            icon("folder-search-outline"), "Open Its Folder", partial(_open_folder, workspace, item)
        )
    return menu


def _show_asset(workspace: Workspace, places: PlaceActions, name: str) -> None:
    places.show_all_of(Place(Scope.GAME))
    workspace.selection.select([name])


def _open_folder(workspace: Workspace, item: LibraryItem) -> None:
    """For what is in a zip, the folder that the zip lies in."""
    if folder := next((each for each in Path(item.origin).parents if each.is_dir()), None):
        open_with_default_app(workspace, folder)
