"""Finds the assets that meet a query, quickly enough to run on every key."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from asset_studio.project.catalogue import Catalogue, Status
from asset_studio.project.facts import Facts
from asset_studio.project.packs.state import PackSet
from asset_studio.project.query import AssetState, Field, FigureTerm, Query, Term, TextTerm, fold
from asset_studio.targets.verdict import Asset

Test = Callable[[Asset], object]

_LETTERS = re.compile(r"[^\W\d_]{3,}")
_SHORTEST_FUZZY = 3
_LONGEST_FUZZY = 40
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


def needs_facts(query: Query) -> bool:
    """Whether the answer depends on what the files hold."""
    return _asks_state(query, _NEED_FACTS) or any(
        isinstance(term, FigureTerm) or term.field in (Field.WORD, Field.CLIP, Field.NODE) for term in query
    )


def needs_verdicts(query: Query) -> bool:
    return _asks_state(query, _NEED_VERDICTS)


def needs_looks(query: Query) -> bool:
    return _asks_state(query, _NEED_LOOKS)


def needs_recipes(query: Query) -> bool:
    return _asks_state(query, (AssetState.STALE,))


def _asks_state(query: Query, states: Sequence[AssetState]) -> bool:
    matches = (term for term in query if isinstance(term, TextTerm) and term.field is Field.IS)
    return any(value in states for term in matches for value in term.values)


class Search:
    """Finds the assets that meet a query. Call `index` with the names whose facts have arrived."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self.stale: frozenset[str] = frozenset()
        """The names of the assets that their recipes would make otherwise."""
        self._clips: dict[str, str] = {}
        self._nodes: dict[str, str] = {}
        self._vocabulary: set[str] = set()
        """The words of every clip and node name. A typo is looked up here, not in each asset."""
        self._spellings: dict[str, list[str]] = {}

    def index(self, names: Iterable[str]) -> None:
        for name in names:
            facts = self._catalogue.facts(name) or _NO_FACTS
            self._clips[name] = clips = fold("\n".join(facts.clip_names))
            self._nodes[name] = nodes = fold("\n".join(facts.node_names))
            self._vocabulary.update(_LETTERS.findall(f"{clips}\n{nodes}"))

    def find(self, query: Query, assets: Sequence[Asset], packs: PackSet) -> list[Asset]:
        """Those of `assets` that meet the query, in their order."""
        self._spellings = {}
        found = list(assets)
        # Words come last, so that whether one is found as typed is judged among what the filters leave.
        for term in sorted(query, key=_is_word):
            if isinstance(term, TextTerm) and term.field is Field.WORD and not term.negated:
                found = self._with_word(fold(term.values[0]), found)
            else:
                test = self._test(term, packs)
                found = [asset for asset in found if bool(test(asset)) is not term.negated]
        return found

    def rank(self, assets: Sequence[Asset]) -> list[Asset]:
        """Best first, for the words last searched: a whole name, its start, a part of it, then the rest."""
        words = list(self._spellings)

        def distance(asset: Asset) -> int:
            name = fold(asset.name)
            stem = name.rpartition("/")[2].partition(".")[0]
            return sum(
                [0 if stem == w else 1 if stem.startswith(w) else 2 if w in name else 3 for w in words]
            )

        return sorted(assets, key=distance) if words else list(assets)

    def found_by(self, name: str) -> str:
        """The clip or node through which the last search found this asset, if it was not by its name."""
        facts = self._catalogue.facts(name) or _NO_FACTS
        for spellings in self._spellings.values():
            if any(each in fold(name) for each in spellings):
                continue
            for label, inner in (("clip", facts.clip_names), ("node", facts.node_names)):
                for candidate in inner:
                    if any(each in fold(candidate) for each in spellings):
                        return f"{label} {candidate}"
        return ""

    def _with_word(self, word: str, assets: list[Asset]) -> list[Asset]:
        """Near matches count only if there is no true one, so that a good search is not buried in them."""
        self._spellings[word] = [word]
        found = list(filter(self._has_text(word), assets))
        if found or not _SHORTEST_FUZZY <= len(word) <= _LONGEST_FUZZY:
            return found
        names = [fold(asset.name) for asset in assets]
        self._spellings[word] = near = _near(word, self._vocabulary.union(_LETTERS.findall("\n".join(names))))
        tests = [self._has_text(each) for each in near]
        # Each gap stops at the next wanted letter, so the pattern cannot backtrack.
        gaps = (f"[^{re.escape(letter)}]{{0,8}}+{re.escape(letter)}" for letter in word[1:])
        in_order = re.compile(re.escape(word[0]) + "".join(gaps)).search
        hits = {asset.name for test in tests for asset in filter(test, assets)}
        return [
            asset for asset, name in zip(assets, names, strict=True) if asset.name in hits or in_order(name)
        ]

    def _has_text(self, word: str) -> Test:
        clips, nodes = self._clips.get, self._nodes.get
        return lambda asset: (
            word in fold(name := asset.name) or word in clips(name, "") or word in nodes(name, "")
        )

    def _test(self, term: Term, packs: PackSet) -> Test:
        if isinstance(term, FigureTerm):
            return lambda asset: (
                (figure := getattr(self._facts(asset), term.figure)) is not None
                and term.test(figure, term.value)
            )
        tests = [self._value_test(term.field, value, packs) for value in term.values]
        return tests[0] if len(tests) == 1 else lambda asset: any(test(asset) for test in tests)

    def _value_test(self, field: Field, value: str, packs: PackSet) -> Test:
        text = fold(value)
        match field:
            case Field.WORD:
                return self._has_text(text)
            case Field.KIND:
                return lambda asset: asset.kind == value
            case Field.IS:
                return self._state_test(AssetState(value), packs)
            case Field.PACK:
                named = (
                    [exact]
                    if (exact := packs.pack(value))
                    else [p for p in packs.packs if fold(p.name) == text]
                )
                held = {name for pack in named for name in pack.assets}
                return lambda asset: asset.name in held
            case Field.NAME:
                return lambda asset: text in fold(asset.name)
            case Field.CLIP | Field.NODE:
                inner = self._clips if field is Field.CLIP else self._nodes
                return lambda asset: text in inner.get(asset.name, "")
            case Field.FOLDER:
                return lambda asset: f"/{text.strip('/')}/" in f"/{fold(asset.path)}"
            case Field.EXTENSION:
                return lambda asset: fold(asset.path).endswith(f".{text.lstrip('.')}")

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
            case AssetState.SKINNED:
                return lambda asset: self._facts(asset).joints
            case AssetState.ANIMATED:
                return lambda asset: self._facts(asset).clips
            case AssetState.USED:
                return lambda asset: asset.name in packs.packed
            case AssetState.UNUSED:
                return lambda asset: asset.path and not asset.ignored and asset.name not in packs.packed
            case AssetState.DUPLICATE:
                everything = (*self._catalogue.assets, *self._catalogue.ignored)
                copies = Counter(self._facts(asset).digest for asset in everything)
                return lambda asset: (digest := self._facts(asset).digest) and copies[digest] > 1
            case _:
                statuses, status = _STATUSES[state], self._catalogue.status
                return lambda asset: status(asset.name) in statuses

    def _facts(self, asset: Asset) -> Facts:
        return self._catalogue.facts(asset.name) or _NO_FACTS


def _is_word(term: Term) -> bool:
    return isinstance(term, TextTerm) and term.field is Field.WORD


def preload_fuzzy() -> None:
    """Any thread. Spares the first misspelt word the import's 60 ms."""
    # The package first: a thread that starts from a submodule can leave another with half of it.
    import rapidfuzz  # noqa: F401


def _near(word: str, vocabulary: set[str]) -> list[str]:
    """The few words that are a slip of the finger away: one edit, or two in a long word."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    most = 2 if len(word) >= 8 else 1
    found = process.extract(word, sorted(vocabulary), scorer=OSA.distance, score_cutoff=most, limit=4)
    # Among words of three letters, nearly every pair is one edit apart.
    return [match for match, _, _ in found if len(match) > _SHORTEST_FUZZY or len(word) > _SHORTEST_FUZZY]
