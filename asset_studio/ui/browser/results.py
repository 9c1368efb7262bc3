"""What the browser lists, kept in step with the place, the search, the disk, the packs and the recipes."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import filterfalse
from operator import attrgetter

from PySide6.QtCore import QObject, Qt, QTimer, Signal, SignalInstance
from PySide6.QtGui import QGuiApplication

from asset_studio.core.errors import AssetError
from asset_studio.project.catalogue import builtin_asset
from asset_studio.project.query import Query, parse_query
from asset_studio.project.search import Search, needs_facts, needs_usage, needs_verdicts
from asset_studio.project.search_index import Matches
from asset_studio.project.words import preload_fuzzy
from asset_studio.targets.verdict import Asset
from asset_studio.ui.browser.outline import Entry
from asset_studio.ui.browser.places import Place, PlaceOutline, Scope
from asset_studio.ui.workspace import Workspace

_FOLLOW_MS = 400
_PRELOAD_MS = 900
"""After the start, which is busy enough, and before the first key."""
_PATH = attrgetter("path")


class Results(QObject):
    """Keeps the list of a place's entries that meet the search up to date."""

    changed = Signal()
    replaced = Signal()
    """By another place or search, rather than by a change to what they list."""
    reweighed = Signal()
    """Verdicts or facts have arrived, which may change the order of a sorted table."""
    relabelled = Signal()

    def __init__(self, workspace: Workspace, outline: PlaceOutline, parent: QObject) -> None:
        super().__init__(parent)
        self.place = outline.home
        self.entries: Sequence[Entry] = []
        self.primitives: list[Asset] = []
        """The engine's own meshes, which only the tree shows."""
        self.query: Query = ()
        self._project = project = workspace.project
        self._library = library = workspace.library
        self._outline = outline
        self._relisted = self._is_partial = False
        self._assets: list[Asset] = []
        self._keys: Sequence[str] = ()
        self._judged: Sequence[str] = ()
        """The keys whose verdicts the search waits for."""
        self._search = Search(project.catalogue)
        self._matches: Matches[str] = Matches()
        self._indexing = QTimer(self, singleShot=True, interval=1)
        self._indexing.timeout.connect(self._index)
        self._follow = QTimer(self, singleShot=True, interval=_FOLLOW_MS)
        self._follow.timeout.connect(self._follow_background)
        workspace.listen(project.catalogue.rescanned, lambda: self._relist(self.changed))
        workspace.listen(project.catalogue.judged, self._on_judged)
        workspace.listen(project.packs.changed, self._follow_game)
        workspace.listen(project.recipes.statuses_changed, self._follow_game)
        workspace.listen(project.recipes.changed, self._follow_labels)
        workspace.listen(library.contents.document.changed, lambda _: self._follow_labels())
        self._usage = workspace.usage
        self._usage.changed.connect(self._follow_game)
        library.relisted.connect(self._on_library_relisted)
        library.changed.connect(self._follow_soon)
        self._relist()
        workspace.background.started.connect(lambda: self._index(each.name for each in self._assets))
        QTimer.singleShot(_PRELOAD_MS, self, lambda: workspace.tasks.run(preload_fuzzy, lambda _: None))

    @property
    def total(self) -> int:
        """Of the place, whatever the search."""
        return len(self._assets) + len(self._keys)

    def set_place(self, place: Place) -> None:
        self.place = place
        self._relist(self.replaced)

    def set_text(self, text: str) -> AssetError | None:
        """A search that does not parse, as while a filter is half typed, leaves the last results."""
        try:
            query = parse_query(text)
        except AssetError as error:
            return error
        if query != self.query:
            self.query = query
            self._search_again(self.replaced)
        return None

    def found_by(self, entry: Entry) -> str:
        if isinstance(entry, Asset):
            return self._search.found_by(entry.name)
        return self._library.contents.found_by(entry, self._matches) if self.query else ""

    def _relist(self, tell: SignalInstance | None = None) -> None:
        self._assets, self._keys = self._outline.assets(self.place), self._outline.keys(self.place)
        self._relisted = False
        self._search_again(tell)

    def _search_again(self, tell: SignalInstance | None = None) -> None:
        """Without a signal to `tell` by, it tells only of a difference."""
        search, project, query = self._search, self._project, self.query
        search.stale, search.book = project.recipes.stale, project.recipes.state
        if needs_usage(query):
            usage = self._usage.latest()
            search.in_use = usage.in_use if usage else None
        is_whole = self.place.scope is Scope.GAME and not (self.place.kit or self.place.folder)
        builtins = map(builtin_asset, project.target.builtin_meshes() if is_whole else ())
        found = search.rank(search.find(query, [*builtins, *self._assets], project.packs.state, hurried=True))
        assets = list(filter(_PATH, found))
        self._is_partial = bool(query) and search.is_behind
        if self._is_partial:
            self._indexing.start()
        self._matches = self._library.contents.find(query, self._keys) if self._keys else Matches()
        entries = _merged(assets, search.scores, self._matches)
        judged = self._keys if needs_verdicts(query) else ()
        if judged is not self._judged and (judged or self._judged):
            self._library.service.judge(judged)
        self._judged = judged
        listed = entries, list(filterfalse(_PATH, found))
        if tell or listed != (self.entries, self.primitives):
            self.entries, self.primitives = listed
            (tell or self.changed).emit()

    def _follow_game(self) -> None:
        if self.query:
            self._search_again()

    def _follow_labels(self) -> None:
        self._relist()
        self.relabelled.emit()

    def _index(self, names: Iterable[str] = ()) -> None:
        self._search.book = self._project.recipes.state
        if self._search.index(names):
            self._indexing.start()
        elif self._is_partial:
            self._search_again()

    def _on_judged(self, _names: frozenset[str]) -> None:
        self._indexing.start()
        self._follow_soon()

    def _on_library_relisted(self) -> None:
        if self.place.scope is not Scope.GAME:
            self._relisted = True
            if self.entries:
                self._follow_soon()
            else:
                self._relist()

    def _follow_soon(self) -> None:
        if not self._follow.isActive():
            self._follow.start()

    def _follow_background(self) -> None:
        if QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton and self._keys:
            self._follow.start()  # new rows would end the click or the drag
            return
        if self._relisted:
            self._relist()
        elif needs_facts(self.query) or needs_verdicts(self.query):
            self._search_again()
        self.reweighed.emit()


def _merged(assets: list[Asset], scores: Mapping[str, int], items: Matches[str]) -> Sequence[Entry]:
    """Both are ranked already. Among equals, the game's come first."""
    if not (assets and items.ranked):
        return assets or items.ranked
    merged: list[Entry] = []
    done = 0
    for asset in assets:
        if (at := bisect_left(items.scores, scores.get(asset.name, 0), done)) > done:
            merged += items.ranked[done:at]
            done = at
        merged.append(asset)
    merged += items.ranked[done:] if done else items.ranked
    return merged
