"""The assets that the browser lists, kept in step with the search, the disk, the packs and the recipes."""

from PySide6.QtCore import QObject, QTimer, Signal

from asset_studio.core.errors import AssetError
from asset_studio.project.catalogue import builtin_asset
from asset_studio.project.query import Query, parse_query
from asset_studio.project.search import Search, needs_facts, needs_verdicts, preload_fuzzy
from asset_studio.targets.verdict import Asset, Kind
from asset_studio.ui.workspace import Workspace

_FOLLOW_MS = 400
_KIND_ORDER = {kind: place for place, kind in enumerate(Kind)}


class Results(QObject):
    """Keeps the list of assets that meet the search up to date."""

    changed = Signal()
    reweighed = Signal()
    """Verdicts or facts have arrived, which may change the order of a sorted table."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.assets: list[Asset] = []
        """A mesh of the engine's own has no path."""
        self.query: Query = ()
        self._project = project = workspace.project
        self._tasks = workspace.tasks
        self._preloaded = False
        self._everything: list[Asset] = []
        self.search = Search(project.catalogue)
        self._follow = QTimer(self, singleShot=True, interval=_FOLLOW_MS)
        self._follow.timeout.connect(self._follow_verdicts)
        workspace.listen(project.catalogue.rescanned, self._relist)
        workspace.listen(project.catalogue.judged, self._on_judged)
        workspace.listen(project.packs.changed, self._follow_game)
        workspace.listen(project.recipes.statuses_changed, self._follow_game)
        self._relist()
        self.search.index(each.name for each in self._everything if project.catalogue.facts(each.name))

    def set_text(self, text: str) -> AssetError | None:
        """A search that does not parse, as while a filter is half typed, leaves the last results."""
        if not self._preloaded:
            self._preloaded = True
            self._tasks.run(preload_fuzzy, lambda _: None)
        try:
            query = parse_query(text)
        except AssetError as error:
            return error
        if query != self.query:
            self.query = query
            self.assets = self._find()
            self.changed.emit()
        return None

    def _find(self) -> list[Asset]:
        self.search.stale = self._project.recipes.stale
        return self.search.rank(self.search.find(self.query, self._everything, self._project.packs.state))

    def _relist(self) -> None:
        catalogue = self._project.catalogue
        builtins = map(builtin_asset, self._project.target.builtin_meshes())
        ignored = (asset for asset in catalogue.ignored if catalogue.get(asset.name) is asset)
        self._everything = [*catalogue.assets, *builtins, *sorted(ignored, key=lambda a: _KIND_ORDER[a.kind])]
        self.assets = self._find()
        self.changed.emit()

    def _search_again(self) -> None:
        if (found := self._find()) != self.assets:
            self.assets = found
            self.changed.emit()

    def _follow_game(self) -> None:
        if self.query:
            self._search_again()

    def _on_judged(self, names: frozenset[str]) -> None:
        self.search.index(names)
        if not self._follow.isActive():
            self._follow.start()

    def _follow_verdicts(self) -> None:
        if needs_facts(self.query) or needs_verdicts(self.query):
            self._search_again()
        self.reweighed.emit()
