"""The places that can be browsed, what each holds, and how they are listed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path

from asset_studio.project import labels
from asset_studio.project.library.items import Kit, library_key
from asset_studio.targets.verdict import Asset, Kind
from asset_studio.ui.workspace import Workspace

GAME_GLYPH = "gamepad-variant"
_KIND_ORDER = {kind: place for place, kind in enumerate(Kind)}
_AWAY = "It cannot be reached: it was moved, or its drive is not there. It can still be searched."


class Scope(Enum):
    """Whose assets a place holds."""

    EVERYTHING = auto()
    GAME = auto()
    """In a folder that is no game, its files as they lie."""
    LIBRARY = auto()
    OPENED = auto()
    """The assets of a folder or zip that is no game, as the library would show them."""


@dataclass(frozen=True, slots=True)
class Place:
    """A part of the game or the library that the browser can show."""

    scope: Scope
    kit: str = ""
    """The name of one of the game's, or the key of one of the library's."""
    folder: str = ""
    added: str = ""
    """A folder of several kits that was added to the library."""
    favourites: bool = False
    search: str = ""
    """The name of a saved search: the game's if that is the scope, else the library's."""


@dataclass(frozen=True, slots=True)
class PlaceRow:
    """One line of the list of places."""

    place: Place
    title: str
    glyph: str
    count: int | None = None
    opens: bool = False
    starts_open: bool = False
    hint: str = ""
    trouble: str = ""
    """A word for why it cannot be used. The hint has the rest."""
    removes: str = ""
    """The added folder or zip that it is, or lies in."""


class PlaceOutline:
    """Lists the places, and says what each holds."""

    def __init__(self, workspace: Workspace) -> None:
        self._project = workspace.project
        self._library = workspace.library.contents
        self._kit_rows: dict[tuple[str, Scope], tuple[Kit, PlaceRow]] = {}

    @property
    def home(self) -> Place:
        return Place(Scope.OPENED if self._library.opened else Scope.GAME)

    def assets(self, place: Place) -> list[Asset]:
        """The game's: those that the engine lists, then those that it ignores."""
        if place.scope is not Scope.GAME and (place.scope is not Scope.EVERYTHING or self._library.opened):
            return []
        catalogue, labels_of = self._project.catalogue, self._project.recipes.state.labels_of
        ignored = (asset for asset in catalogue.ignored if catalogue.get(asset.name) is asset)
        found = [*catalogue.assets, *sorted(ignored, key=lambda asset: _KIND_ORDER[asset.kind])]
        if place.favourites:
            return [each for each in found if labels_of(each).favourite]
        if place.kit:
            return [each for each in found if labels_of(each).kit == place.kit]
        return [each for each in found if each.path.startswith(f"{place.folder}/")] if place.folder else found

    def keys(self, place: Place) -> Sequence[str]:
        """The library's."""
        library = self._library
        if place.scope is Scope.GAME:
            return ()
        opened = library.keys(library.opened) if library.opened else ()
        if place.scope is Scope.OPENED and not place.kit:
            return opened
        keys = library.keys(place.kit or place.added)
        if place.scope is Scope.EVERYTHING and opened:
            keys = list(dict.fromkeys((*opened, *keys)))
        if place.favourites:
            favourites = library.document.state.favourites
            return [key for key in keys if key in favourites] if favourites else ()
        if place.folder:
            start = f"{place.folder}/"
            return [
                key for key in keys if (item := library.item(key)) and f"{item.folder}/".startswith(start)
            ]
        return keys

    def searches(self, scope: Scope) -> dict[str, str]:
        saved = (
            labels.saved_searches(self._project)
            if scope is Scope.GAME
            else self._library.document.state.searches
        )
        return dict(saved)

    def title(self, place: Place) -> str:
        if place.search or place.folder:
            return place.search or place.folder.rpartition("/")[2]
        if place.kit:
            return kit.name if (kit := self._library.kit(place.kit)) else place.kit
        if place.added:
            return Path(place.added).name or place.added
        if place.scope is Scope.EVERYTHING:
            return "Favourites" if place.favourites else "Everything"
        if place.scope is Scope.GAME and self._library.opened:
            return "All files"
        return "Library" if place.scope is Scope.LIBRARY else self._project.location.title

    def exists(self, place: Place) -> bool:
        if place.search:
            return place.search in self.searches(place.scope)
        if place.added:
            return place.added in self._library.places
        if place.scope is Scope.LIBRARY and place.kit:
            kit = self._library.kit(place.kit)
            return kit is not None and kit.place in self._library.places
        if place.scope is Scope.GAME and (place.kit or place.folder):
            return bool(self.assets(place))
        return True

    def rows(self, parent: Place | None = None) -> list[PlaceRow]:
        if parent is None:
            return self._top_rows()
        if parent == Place(Scope.LIBRARY):
            return [self._added_row(each) for each in sorted(self._library.places, key=_by_name)]
        if parent.added:
            return self._kits_rows(
                [kit for kit in self._library.kits if kit.place == parent.added], parent.scope
            )
        if parent == Place(Scope.OPENED):
            return self._opened_rows()
        if parent.scope is not Scope.GAME:
            items = filter(None, map(self._library.item, self.keys(parent)))
            return self._folder_rows(parent, (item.folder for item in items))
        rows = self._folder_rows(parent, (each.path.rpartition("/")[0] for each in self.assets(parent)))
        kits = sorted(labels.all_kits(self._project).items()) if not parent.folder else []
        hint = "What this game imported from that kit."
        return rows + [
            self._row(Place(Scope.GAME, kit), "package-variant", count, hint=hint) for kit, count in kits
        ]

    def _row(self, place: Place, glyph: str, count: int | None = None, **more: object) -> PlaceRow:
        if count is None and not place.search:
            count = len(self.assets(place)) + len(self.keys(place))
        return PlaceRow(place, self.title(place), glyph, count, **more)  # type: ignore[arg-type]

    def _top_rows(self) -> list[PlaceRow]:
        library, catalogue = self._library, self._project.catalogue
        home = self._row(
            self.home,
            "folder-eye-outline" if library.opened else GAME_GLYPH,
            opens=bool(catalogue.assets or catalogue.ignored),
            starts_open=True,
            hint=self._project.location.address,
        )
        error = library.document.error
        return [
            self._row(Place(Scope.EVERYTHING), "view-dashboard-outline", hint="This game and the library."),
            self._row(Place(Scope.EVERYTHING, favourites=True), "star-outline"),
            *(
                self._row(Place(scope, search=name), "magnify", hint=f"{text}\nSaved {where}.")
                for scope, where in ((Scope.GAME, "with this game"), (Scope.EVERYTHING, "with the library"))
                for name, text in self.searches(scope).items()
            ),
            home,
            self._row(
                Place(Scope.LIBRARY),
                "bookshelf",
                opens=bool(library.places),
                starts_open=True,
                hint=str(error or "Your downloads. They stand beside every game, and are never changed."),
                trouble="unreadable" if error else "",
            ),
        ]

    def _opened_rows(self) -> list[PlaceRow]:
        items = filter(None, map(self._library.item, self.keys(Place(Scope.OPENED))))
        kits = list(filter(None, map(self._library.kit, dict.fromkeys(item.kit for item in items))))
        rows = self._kits_rows(kits, Scope.OPENED)
        hint = "Every file as it lies, with copies and textures."
        files = self._row(Place(Scope.GAME), "file-multiple-outline", opens=True, hint=hint)
        return [*(self.rows(rows[0].place) if len(rows) == 1 else rows), files]

    def _added_row(self, added: str) -> PlaceRow:
        kits = [kit for kit in self._library.kits if kit.place == added]
        if len(kits) == 1 and kits[0].key == library_key(added):
            return self._kit_row(kits[0], Scope.LIBRARY)
        away = added in self._library.away
        return self._row(
            Place(Scope.LIBRARY, added=added),
            "folder-multiple-outline",
            sum(len(kit.keys) for kit in kits),
            opens=bool(kits),
            starts_open=True,
            hint=f"{added}\n{_AWAY}" if away else added,
            trouble="away" if away else "",
            removes=added,
        )

    def _kits_rows(self, kits: Sequence[Kit], scope: Scope) -> list[PlaceRow]:
        """What lies loose among them is a kit named after their folder, which stands just above."""
        rows = [self._kit_row(kit, scope) for kit in kits]
        loose = [row for row, kit in zip(rows, kits, strict=True) if not (kit.is_zip or kit.folder)]
        if len(rows) == 1 or not loose:
            return rows
        return [*(row for row in rows if row is not loose[0]), replace(loose[0], title="The rest")]

    def _kit_row(self, kit: Kit, scope: Scope) -> PlaceRow:
        known = self._kit_rows.get((kit.key, scope))
        if known is None or known[0] is not kit:
            known = self._kit_rows[kit.key, scope] = kit, self._new_kit_row(kit, scope)
        return known[1]

    def _new_kit_row(self, kit: Kit, scope: Scope) -> PlaceRow:
        trouble, why = (
            ("away", _AWAY) if kit.away else ("unreadable", kit.problem) if kit.problem else ("", "")
        )
        # They are in the order of their names, so a few tell whether there are several folders.
        some = filter(None, map(self._library.item, kit.keys[:: len(kit.keys) // 50 + 1]))
        return self._row(
            Place(scope, kit.key),
            "folder-zip-outline" if kit.is_zip else "package-variant-closed",
            len(kit.keys),
            opens=len({item.folder for item in some}) > 1,
            hint=f"{Path(kit.root, kit.folder)}\n{why}".rstrip(),
            trouble=trouble,
            removes=kit.place if scope is Scope.LIBRARY else "",
        )

    def _folder_rows(self, parent: Place, folders: Iterable[str]) -> list[PlaceRow]:
        """`folders` has one for each entry. A folder around a single entry is left out, but at the top."""
        depth = parent.folder.count("/") + 2 if parent.folder else 1
        counts: Counter[str] = Counter()
        deeper: Counter[str] = Counter()
        for folder, count in Counter(folders).items():
            if folder and len(parts := folder.split("/")) >= depth:
                counts["/".join(parts[:depth])] += count
                if parts[depth:]:
                    deeper["/".join(parts[: depth + 1])] += count
        opening = {folder.rpartition("/")[0] for folder, count in deeper.items() if count > 1}
        return [
            self._row(
                replace(parent, folder=folder), "folder-outline", count, opens=folder in opening, hint=folder
            )
            for folder, count in sorted(counts.items(), key=lambda each: each[0].casefold())
            if count > 1 or (depth == 1 and parent.scope is Scope.GAME)
        ]


def _by_name(path: str) -> str:
    return Path(path).name.casefold()
