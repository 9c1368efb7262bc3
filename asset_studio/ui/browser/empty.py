"""What the browser says when it has no row to show."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QVBoxLayout

from asset_studio.core.text import printable
from asset_studio.ui.browser.place_actions import PlaceActions
from asset_studio.ui.browser.places import Place, Scope
from asset_studio.ui.widgets.basic import EmptyState
from asset_studio.ui.workspace import Workspace


def empty_state(workspace: Workspace, actions: PlaceActions, unmatched: bool) -> EmptyState:
    """`unmatched` is whether the place holds something, which the search hides."""
    place, library = actions.place, workspace.library
    adding = {"Add a Folder…": actions.add_folder.trigger, "Add Zips…": actions.add_zips.trigger}
    if unmatched:
        state = EmptyState("magnify", "Nothing matches", "Try fewer words, or press Esc to clear the search.")
        everything = Place(Scope.EVERYTHING)
        wider = library.kits and (place.scope is not Scope.EVERYTHING or place.favourites)
        return _with(state, {"Search Everything": partial(actions.go_to, everything)} if wider else {})
    if place.favourites:
        hint = "Click the star on a tile, or select some and press Ctrl+B."
        return EmptyState("star-outline", "No favourites yet", hint)
    if place.scope is Scope.GAME:
        state = _of_game(workspace)
        if library.kits:
            return _with(state, {"Browse the Library": partial(actions.go_to, Place(Scope.LIBRARY))})
        return _with(state, {"Add Downloads to the Library…": actions.add_folder.trigger})
    kit = library.contents.kit(place.kit)
    if trouble := (kit.problem if kit else place.scope is Scope.LIBRARY and library.contents.document.error):
        return EmptyState("folder-alert-outline", "It cannot be read", str(trouble))
    if library.service.busy:
        return EmptyState("timer-sand", "Looking through it", "Its assets show as they are found.")
    if place.scope is Scope.OPENED:
        state = EmptyState("folder-outline", "No assets here", "It has no models, sounds, skies or pictures.")
        return _with(state, {"Show All Files": partial(actions.go_to, Place(Scope.GAME))})
    if library.contents.places:
        hint = "No models, sounds, skies or pictures were found, or their folder cannot be reached."
        return _with(EmptyState("folder-outline", "No assets here", hint), adding)
    hint = "Add your downloaded folders and zips. They stand beside every game, and are never changed."
    return _with(EmptyState("bookshelf", "Your library is empty", hint), adding)


def _of_game(workspace: Workspace) -> EmptyState:
    catalogue, location = workspace.project.catalogue, workspace.project.location
    folder = location.assets_folder
    if folder and not folder.is_dir() and location.has_root and location.game and location.game.is_dir():
        hint = "An import makes it. If the assets are elsewhere, choose their folder in Game Settings."
        return EmptyState("folder-alert-outline", f"There is no {printable(folder.name)} folder", hint)
    if folder and not folder.is_dir():
        hint = f"{folder} was deleted or moved. Its assets show again as soon as it is back."
        return EmptyState("folder-alert-outline", "The folder is gone", hint)
    if said := [*catalogue.scan.log, *(advice.message for advice in catalogue.scan.advice)]:
        return EmptyState("folder-alert-outline", "Nothing to list", "\n".join(said))
    return EmptyState(
        "tray-arrow-down", "No assets yet", "Drop models, sounds or a zip on the window to import them."
    )


def _with(state: EmptyState, buttons: Mapping[str, Callable[[], object]]) -> EmptyState:
    if isinstance(layout := state.layout(), QVBoxLayout):
        layout.insertSpacing(layout.count() - 1, 6)
        for text, slot in buttons.items():
            button = QPushButton(text)
            button.setAccessibleName(text)
            button.clicked.connect(lambda _=False, slot=slot: slot())
            layout.insertWidget(layout.count() - 1, button, 0, Qt.AlignmentFlag.AlignHCenter)
    return state
