"""Sorts the browser's entries under headings: by kit, folder, kind or tag."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import cache, partial

from PySide6.QtCore import QSettings, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from asset_studio.targets.verdict import Asset, Kind
from asset_studio.ui.browser.entries import Entries
from asset_studio.ui.browser.outline import KIND_TITLES, Entry, Folder
from asset_studio.ui.workspace import Workspace

_Titles = Callable[[Entry], Sequence[str]]


class Grouping(StrEnum):
    """What the headings say."""

    NONE = "none"
    KIT = "kit"
    FOLDER = "folder"
    KIND = "kind"
    TAG = "tag"


_LEFT_OVER = {Grouping.KIT: "In no kit", Grouping.FOLDER: "In no folder", Grouping.TAG: "Not tagged"}
_KIND_ORDER = {KIND_TITLES[kind]: at for at, kind in enumerate(Kind)}
_KEY = "browser/group_by"


class GroupMenu(QMenu):
    """Offers the groupings, and remembers the choice."""

    changed = Signal()

    def __init__(self, settings: QSettings, parent: QWidget) -> None:
        super().__init__("Group By", parent)
        self._settings = settings
        self.by = next((each for each in Grouping if each == settings.value(_KEY)), Grouping.NONE)
        self._choices, group = {}, QActionGroup(self)
        for each in Grouping:
            title = "Nothing" if each is Grouping.NONE else each.title()
            action = self._choices[each] = group.addAction(self.addAction(title, partial(self.choose, each)))
            action.setCheckable(True)
            action.setChecked(each is self.by)

    @property
    def follows_labels(self) -> bool:
        return self.by in (Grouping.KIT, Grouping.TAG)

    def choose(self, by: Grouping) -> None:
        self.by = by
        self._choices[by].setChecked(True)
        self._settings.setValue(_KEY, str(by))
        self.changed.emit()


def grouped(entries: Entries, listed: Sequence[Entry], by: Grouping, ranked: bool) -> list[Folder]:
    """If they are `ranked`, the group that has the best comes first."""
    if by is Grouping.NONE:
        return []
    members: dict[str, list[Entry]] = defaultdict(list)
    for entry, titles in zip(
        listed, entries.remembered(by, _titles(entries.workspace, by), listed), strict=True
    ):
        for title in titles:
            members[title].append(entry)
    order = list(members)
    if not ranked:
        order.sort(
            key=lambda title: (not title, _KIND_ORDER[title] if by is Grouping.KIND else title.casefold())
        )
    return [
        Folder(f"{by}:{title}", title or _LEFT_OVER[by], assets=members[title], count=len(members[title]))
        for title in order
    ]


def _titles(workspace: Workspace, by: Grouping) -> _Titles:
    library, labels_of = workspace.library.contents, workspace.project.recipes.state.labels_of
    item_of, tags = library.item, library.document.state.tags

    @cache
    def path_of(kit: str, folder: str = "") -> tuple[str]:
        found = library.kit(kit)
        return ("/".join(filter(None, (found.name if found else "", folder))),)

    def of_asset(asset: Asset) -> Sequence[str]:
        if by is Grouping.TAG:
            return labels_of(asset).tags or ("",)
        if by is Grouping.KIND:
            return (KIND_TITLES[asset.kind],)
        return (labels_of(asset).kit if by is Grouping.KIT else asset.path.rpartition("/")[0],)

    def titles(entry: Entry) -> Sequence[str]:
        if not isinstance(entry, str):
            return of_asset(entry)
        if (item := item_of(entry)) is None:
            return ()
        if by is Grouping.KIT:
            return path_of(item.kit)
        if by is Grouping.FOLDER:
            return path_of(item.kit, item.folder)
        return (KIND_TITLES[item.kind],) if by is Grouping.KIND else tags.get(entry) or ("",)

    return titles
