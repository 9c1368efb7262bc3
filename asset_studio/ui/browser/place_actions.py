"""Which place is on show, and the commands for places: the library's folders, and saved searches."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from asset_studio.core.text import plural, printable
from asset_studio.project import labels
from asset_studio.project.query import parse_query, quote
from asset_studio.project.words import clean_tag
from asset_studio.ui.browser.places import Place, PlaceOutline, PlaceRow, Scope
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import make_action, menu_text, set_keywords
from asset_studio.ui.widgets.dialogs import ask, ask_text
from asset_studio.ui.widgets.file_dialogs import FILES, FOLDER, choose_paths
from asset_studio.ui.workspace import Workspace

_FOLDER_KEY = "browser/library_folder"


class PlaceActions(QObject):
    """Holds the place on show, adds to the library and removes from it, and saves searches."""

    place_changed = Signal()

    def __init__(self, workspace: Workspace, field: QLineEdit, parent: QWidget) -> None:
        super().__init__(parent)
        self.outline = PlaceOutline(workspace)
        self.place = self.outline.home
        self._workspace, self._field, self._parent = workspace, field, parent
        self._document = workspace.library.contents.document
        self.add_folder = make_action(
            self,
            "Add a Folder to the Library…",
            partial(self._choose, False),
            "folder-plus-outline",
            "Ctrl+Shift+L",
        )
        self.add_zips = make_action(
            self, "Add Zips to the Library…", partial(self._choose, True), "folder-zip-outline"
        )
        self.add_menu = QMenu("Add to Library", parent)
        self.add_menu.setIcon(icon("plus"))
        self.add_menu.addActions([self.add_folder, self.add_zips])
        self.save_search = make_action(
            self, "Save This Search…", self._ask_search_name, "bookmark-plus-outline"
        )
        self.save_search.setEnabled(False)
        for action in (self.add_folder, self.add_zips):
            set_keywords(action, "downloads kits")
            workspace.commands.add("File", action)
        field.textChanged.connect(self._follow_text)
        workspace.library.relisted.connect(self._leave_if_gone)
        workspace.listen(self._document.changed, lambda _: self._leave_if_gone())
        workspace.listen(workspace.project.recipes.changed, self._leave_if_gone)
        workspace.listen(workspace.project.catalogue.rescanned, self._leave_if_gone)

    def go_to(self, place: Place) -> None:
        """A typed search goes along, so that it can be tried in one place after another."""
        before, self.place = self.place, place
        if place != before:
            self.place_changed.emit()
            if place.search or before.search:
                self._field.setText(self.outline.searches(place.scope).get(place.search, ""))

    def show_all_of(self, place: Place) -> None:
        self._field.clear()
        self.go_to(place)

    def add(self, paths: Sequence[str]) -> None:
        added: list[str] = []
        if paths and self._workspace.attempt(lambda: added.extend(self._document.add_places(paths))):
            self.show_all_of(Place(Scope.LIBRARY))
            self._workspace.notify(f"Added {', '.join(Path(each).name for each in added)} to the library")

    def remove(self, row: PlaceRow) -> None:
        if row.place.search:
            self._delete_search(row.place)
        elif row.removes:
            ask(
                self._parent,
                "Remove from the Library",
                f"Remove {printable(row.removes)} from the library?\n\n"
                "Its files stay where they are, and its favourites and tags return if you add it again.",
                {"Remove": lambda: self._workspace.attempt(lambda: self._document.remove_place(row.removes))},
            )

    def menu(self, row: PlaceRow | None) -> QMenu:
        menu = QMenu(self._parent)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if row and row.place.search:
            menu.addAction(icon("rename-outline"), "Rename…", partial(self._ask_new_name, row.place))
            menu.addAction(icon("delete-outline"), "Delete This Search", partial(self.remove, row))
        elif row and (row.place.kit or row.place.added) and row.place.scope is Scope.LIBRARY:
            self._add_importing(menu, self.outline.keys(row.place))
        menu.addSeparator()
        menu.addActions([self.add_folder, self.add_zips])
        if row and row.removes:
            name = menu_text(printable(Path(row.removes).name))
            menu.addAction(icon("minus"), f"Remove {name} from the Library…", partial(self.remove, row))
        return menu

    def _add_importing(self, menu: QMenu, keys: Sequence[str]) -> None:
        if not (self._workspace.can_import and keys):
            return
        bring, what = partial(self._workspace.bring_requested.emit, list(keys)), plural(len(keys), "Asset")
        menu.addAction(icon("tray-arrow-down"), f"Import {what}", lambda: bring(None))
        if packs := self._workspace.project.packs.state.packs:
            inner = menu.addMenu("Import into Pack")
            for pack in packs:
                inner.addAction(menu_text(printable(pack.name)), partial(bring, pack.name))

    def _choose(self, zips: bool) -> None:
        title = (self.add_zips if zips else self.add_folder).iconText().rstrip("…")
        downloads = (self._workspace.project.location.game or Path.home()) / "downloads"  # as in the sample
        choose_paths(
            self._parent,
            title,
            FILES if zips else FOLDER,
            self.add,
            offered="Zips (*.zip)",
            start=downloads if downloads.is_dir() else Path.home(),
            remembered_as=_FOLDER_KEY,
        )

    def _follow_text(self, text: str) -> None:
        self.save_search.setEnabled(bool(text.strip()))
        if self.place.search and text != self.outline.searches(self.place.scope).get(self.place.search):
            self.place = Place(self.place.scope)
            self.place_changed.emit()

    def _leave_if_gone(self) -> None:
        if not self.outline.exists(self.place):
            self.go_to(Place(self.place.scope))

    def _ask_search_name(self) -> None:
        """The kit or folder that it was made in becomes a part of it."""
        place, typed = self.place, self._field.text().strip()
        if not self._workspace.attempt(lambda: parse_query(typed)):
            return
        terms = (
            typed,
            place.kit and f"kit:{quote(self.outline.title(Place(place.scope, place.kit)))}",
            place.folder and f"in:{quote(place.folder)}",
            "is:favourite" if place.favourites else "",
        )
        text, project = " ".join(filter(None, terms)), self._workspace.project
        scope = (
            Scope.GAME
            if place.scope is Scope.GAME and self.outline.home.scope is Scope.GAME
            else Scope.EVERYTHING
        )
        save = partial(labels.save_search, project) if scope is Scope.GAME else self._document.save_search

        def accept(name: str) -> None:
            if self._workspace.attempt(lambda: save(clean_tag(name), text)):
                self.go_to(Place(scope, search=clean_tag(name)))

        label = f"A name for the search {printable(text)}"
        ask_text(self._parent, "Save This Search", label, typed, accept, partial(self._name_fault, scope, ""))

    def _ask_new_name(self, place: Place) -> None:
        project = self._workspace.project
        rename = (
            partial(labels.rename_search, project)
            if place.scope is Scope.GAME
            else self._document.rename_search
        )

        def accept(name: str) -> None:
            if self._workspace.attempt(lambda: rename(place.search, clean_tag(name))):
                self.go_to(Place(place.scope, search=clean_tag(name)))

        fault = partial(self._name_fault, place.scope, place.search)
        ask_text(self._parent, "Rename", "A new name for the search", place.search, accept, fault)

    def _name_fault(self, scope: Scope, own: str, typed: str) -> str | None:
        if not (name := clean_tag(typed)):
            return "Type a name."
        return (
            "A saved search has that name." if name != own and name in self.outline.searches(scope) else None
        )

    def _delete_search(self, place: Place) -> None:
        project = self._workspace.project
        delete = (
            partial(labels.delete_search, project)
            if place.scope is Scope.GAME
            else self._document.delete_search
        )
        self._workspace.attempt(lambda: delete(place.search))
