"""Finds the assets that meet a query, quickly enough to run on every key."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import compress, islice, repeat
from operator import attrgetter, not_
from typing import TYPE_CHECKING

from asset_studio.project.catalogue import Catalogue, Status
from asset_studio.project.facts import Facts
from asset_studio.project.packs.state import PackSet
from asset_studio.project.query import AssetState, Field, FigureTerm, Query, TextTerm
from asset_studio.project.recipes.recipe import Labels, RecipeBook
from asset_studio.project.words import fold
from asset_studio.targets.verdict import Asset

if TYPE_CHECKING:
    from asset_studio.project.search_index import Matches, SearchEntry, SearchIndex

Test = Callable[[Asset], object]

_INDEXED_AT_ONCE = 100
_INDEXED_IN_A_HURRY = 200
_NAME = attrgetter("name")
_NO_FACTS = Facts()
_STATUSES = {
    AssetState.FAILING: (Status.FAILS,),
    AssetState.LOOKS_WRONG: (Status.LOOKS_WRONG,),
    AssetState.FINE: (Status.FINE,),
    AssetState.LOADING: (Status.LOADS, Status.FINE, Status.LOOKS_WRONG),
    AssetState.IGNORED: (Status.IGNORED,),
}
_NEED_LOOKS = (AssetState.LOOKS_WRONG, AssetState.FINE)
_NEED_VERDICTS = (AssetState.FAILING, AssetState.NOTES, AssetState.LOADING, *_NEED_LOOKS)
_NEED_FACTS = (AssetState.SKINNED, AssetState.ANIMATED, AssetState.DUPLICATE)
_IN_FILES = (Field.WORD, Field.CLIP, Field.NODE, Field.TAG)


def needs_facts(query: Query) -> bool:
    """Whether the answer depends on what the files hold."""
    return _asks_state(query, _NEED_FACTS) or any(
        isinstance(term, FigureTerm) or term.field in _IN_FILES for term in query
    )


def needs_verdicts(query: Query) -> bool:
    return _asks_state(query, _NEED_VERDICTS)


def needs_looks(query: Query) -> bool:
    return _asks_state(query, _NEED_LOOKS)


def needs_recipes(query: Query) -> bool:
    return _asks_state(query, (AssetState.STALE,))


def needs_usage(query: Query) -> bool:
    return _asks_state(query, (AssetState.USED, AssetState.UNUSED))


def needs_labels(query: Query) -> bool:
    """Whether it has a filter that cannot be answered without assets.toml."""
    return _asks_state(query, (AssetState.FAVOURITE,)) or any(
        isinstance(term, TextTerm) and term.field in (Field.TAG, Field.KIT) for term in query
    )


def _asks_state(query: Query, states: Sequence[AssetState]) -> bool:
    matches = (term for term in query if isinstance(term, TextTerm) and term.field is Field.IS)
    return any(value in states for term in matches for value in term.values)


class Search:
    """Finds a game's assets that meet a query. It follows the catalogue, so a key looks at no asset twice."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self.stale: frozenset[str] = frozenset()
        """The names of the assets that their recipes would make otherwise."""
        self.in_use: frozenset[str] | None = frozenset()
        """The paths that the code and the models keep in use. While it is None, nothing is unused."""
        self.book = RecipeBook()
        """Where the favourites, tags and kits come from."""
        self.scores: dict[str, int] = {}
        """By name, of the last search. Lower is better."""
        self._indexed: dict[str, tuple[Asset, Facts | None, Labels]] = {}
        self._indexed_for = catalogue.scan, self.book
        self._waiting: set[str] = set()
        """The names whose facts may be newer than the index."""
        self._matches: Matches[str] | None = None
        catalogue.judged.connect(self._waiting.update)

    @cached_property
    def _index(self) -> "SearchIndex[str]":
        from asset_studio.project.search_index import SearchIndex  # NumPy is slow to import

        return SearchIndex()

    @property
    def is_behind(self) -> bool:
        """Whether `index` has work left."""
        return bool(self._waiting)

    def index(self, names: Iterable[str] = ()) -> bool:
        """Does ahead of time a little of what the next search would have to. Tells whether more is left."""
        self._waiting.update(names)
        some = [self._waiting.pop() for _ in range(min(len(self._waiting), _INDEXED_AT_ONCE))]
        self._renew(filter(None, map(self._catalogue.get, some)))
        return self.is_behind

    def find(
        self, query: Query, assets: Sequence[Asset], packs: PackSet, hurried: bool = False
    ) -> list[Asset]:
        """Those of `assets` that meet the query, in their order.

        If thousands of names or facts have only just come, a `hurried` search leaves most of them to `index`.
        """
        self._matches, self.scores = None, {}
        if not query:
            return list(assets)
        scan, book = self._indexed_for
        if scan is not self._catalogue.scan or book is not self.book:
            self._indexed_for = self._catalogue.scan, self.book
            self._renew(filter(None, map(self._catalogue.get, list(self._indexed))))
        names = list(map(_NAME, assets))
        unknown = compress(assets, map(not_, map(self._indexed.__contains__, names)))
        self._renew(islice(unknown, _INDEXED_IN_A_HURRY if hurried else None))
        self._waiting.update(map(_NAME, unknown))
        while self.index() and not hurried:
            pass

        def holders(field: Field, value: str) -> Iterable[str]:
            if field is Field.PACK:
                return _packed(packs, value)
            return compress(names, map(self._state_test(AssetState(value), packs), assets))

        self._matches = found = self._index.find(query, names, holders)
        self.scores = dict(zip(found.ranked, found.scores, strict=True))
        return list(compress(assets, map(self.scores.__contains__, names)))

    def rank(self, assets: Sequence[Asset]) -> list[Asset]:
        """Best first, for the words last searched."""
        scores = list(map(self.scores.get, map(_NAME, assets), repeat(0)))
        return list(map(assets.__getitem__, sorted(range(len(assets)), key=scores.__getitem__)))

    def found_by(self, name: str) -> str:
        """The tag, kit, clip or node through which the last search found it, if that was not by its name."""
        return self._index.found_by(name, self._matches) if self._matches else ""

    def _renew(self, assets: Iterable[Asset]) -> None:
        for asset in assets:
            now = asset, self._catalogue.facts(asset.name), self.book.labels_of(asset)
            if self._indexed.get(asset.name) != now:
                self._indexed[asset.name] = now
                self._index.set(asset.name, _entry(*now))

    def _state_test(self, state: AssetState, packs: PackSet) -> Test:
        match state:
            case AssetState.NOTES:
                return lambda asset: (
                    (verdict := self._catalogue.verdict(asset.name))
                    and verdict.loads
                    and (verdict.notes or verdict.advice)
                )
            case AssetState.STALE:
                return lambda asset: asset.name in self.stale
            case AssetState.FAVOURITE:
                return lambda asset: self.book.labels_of(asset).favourite
            case AssetState.USED:
                return lambda asset: asset.name in packs.packed or asset.path in (self.in_use or ())
            case AssetState.UNUSED:
                is_used = self._state_test(AssetState.USED, packs)
                return lambda asset: (
                    self.in_use is not None and asset.path and not (asset.ignored or is_used(asset))
                )
            case AssetState.DUPLICATE:
                copied = self._copied()
                return lambda asset: asset.name in copied
            case _:
                statuses, status = _STATUSES[state], self._catalogue.status
                return lambda asset: status(asset.name) in statuses

    def _copied(self) -> set[str]:
        names = map(_NAME, (*self._catalogue.assets, *self._catalogue.ignored))
        digests = {name: facts.digest for name in names if (facts := self._catalogue.facts(name))}
        repeated = {digest for digest, count in Counter(digests.values()).items() if digest and count > 1}
        return set(compress(digests, map(repeated.__contains__, digests.values())))


def _entry(asset: Asset, facts: Facts | None, labels: Labels) -> "SearchEntry":
    from asset_studio.project.search_index import SearchEntry

    # The engine's own folder, such as `meshes`, is in no name, and would tell no two assets apart.
    folder, _, name = asset.name.rpartition("/")
    return SearchEntry(
        name, folder, asset.kind, kit=labels.kit, tags=labels.tags, facts=facts or _NO_FACTS, path=asset.path
    )


def _packed(packs: PackSet, name: str) -> list[str]:
    exact = packs.pack(name)
    named = [exact] if exact else [pack for pack in packs.packs if fold(pack.name) == fold(name)]
    return [each for pack in named for each in pack.assets]
