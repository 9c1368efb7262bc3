"""The one matcher behind the game's search and the library's: an inverted index of words, in memory."""

import math
import threading
from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial
from itertools import repeat
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from asset_studio.project.facts import Facts
from asset_studio.project.query import FIGURES, AssetState, Field, FigureTerm, Query, Term, TextTerm
from asset_studio.project.words import fold, near_words, runs, words_of
from asset_studio.targets.verdict import Kind

Key = TypeVar("Key", bound=Hashable)
Mask = NDArray[np.bool_]
Scores = NDArray[np.int32]

FEW = 5
"""Near matches join fewer true ones than this."""


class _Place(IntEnum):
    """Where in an entry a word stands, best first."""

    WHOLE_NAME = 0
    NAME_START = 1
    NAME = 2
    LABEL = 3
    FOLDER = 4
    CLIP = 5
    NODE = 6


# A score is how well a word fits, plus its place. A posting is a row's number times _PLACES, plus the place.
_PLACES = 8
_WHOLE, _START, _PART, _NEAR, _MISSING = range(0, 5 * _PLACES, _PLACES)
_ANYWHERE = tuple(_Place)
_FIELD_PLACES = {
    Field.WORD: _ANYWHERE,
    Field.NAME: (_Place.WHOLE_NAME, _Place.NAME_START, _Place.NAME, _Place.FOLDER),
    Field.CLIP: (_Place.CLIP,),
    Field.NODE: (_Place.NODE,),
}
_COUNTED_STATES: dict[str, str] = {AssetState.SKINNED: "joints", AssetState.ANIMATED: "clips"}
_NO_FACTS = Facts()


@dataclass(frozen=True, slots=True)
class SearchEntry:
    """All by which one asset can be found, but for the states that change without it."""

    name: str
    folder: str = ""
    """Words match it, and so does `name:`."""
    kind: Kind = Kind.MESH
    extensions: tuple[str, ...] = ()
    """Without the dot."""
    kit: str = ""
    tags: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    """Beside those of its facts."""
    facts: Facts = _NO_FACTS
    path: str = ""
    """Of its file, for `in:` and `ext:`, where that is more than its folder and name."""

    def texts(self) -> Iterator[tuple[_Place, str, Sequence[str]]]:
        """With the place and the noun of each group."""
        yield _Place.NAME, "", (self.name,)
        yield _Place.LABEL, "tag", (*self.tags, *self.keywords, *self.facts.keywords)
        yield _Place.LABEL, "kit", (self.kit,)
        yield _Place.FOLDER, "", (f"{self.folder}/{self.name}",) if self.folder else ()
        yield _Place.CLIP, "clip", self.facts.clip_names
        yield _Place.NODE, "node", self.facts.node_names


@dataclass(frozen=True, slots=True)
class Matches(Generic[Key]):
    """The answer to one query."""

    keys: list[Key] = field(default_factory=list)
    """In the order in which they were given."""
    ranked: list[Key] = field(default_factory=list)
    """Best first."""
    scores: list[int] = field(default_factory=list)
    """Of `ranked`. Lower is better, and those of two indexes can be compared."""
    spellings: tuple[tuple[str, ...], ...] = ()
    """For each word of the query: itself, and the near words that were taken for it."""


class SearchIndex(Generic[Key]):
    """Finds and ranks the entries that meet a query. Any thread may call it."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._clear()

    def _clear(self) -> None:
        # A changed entry gets a new row, and its old one is no longer reached. So is row 0.
        self._rows: dict[Key, int] = {}
        self._entries = [SearchEntry("")]
        self._words: dict[str, array[int]] = defaultdict(partial(array, "i"))
        self._values: dict[Field, dict[str, array[int]]] = {
            each: defaultdict(partial(array, "i")) for each in Field
        }
        self._figures = {figure: array("d", [math.nan]) for figure in FIGURES}

    def entry(self, key: Key) -> SearchEntry | None:
        with self._lock:
            return self._entries[row] if (row := self._rows.get(key)) else None

    def set(self, key: Key, entry: SearchEntry) -> None:
        with self._lock:
            if entry != self.entry(key):
                self._append(key, entry)
            if len(self._entries) > 4 * len(self._rows) + 10_000:
                kept = [(each, self._entries[row]) for each, row in self._rows.items()]
                self._clear()
                for each in kept:
                    self._append(*each)

    def remove(self, key: Key) -> None:
        with self._lock:
            self._rows.pop(key, None)

    def find(
        self, query: Query, among: Sequence[Key], holders: Callable[[Field, str], Iterable[Key]]
    ) -> Matches[Key]:
        """`holders` gives the keys that have a state or are in a pack, which entries do not tell."""
        if not query:
            return Matches(list(among), list(among), [0] * len(among))
        with self._lock:
            rows = self._rows_of(among)
            left = self._mask(rows)
            left[0] = False
            words = [fold(term.values[0]) for term in query if _is_wanted_word(term)]  # type: ignore[union-attr]
            for term in query:
                if not _is_wanted_word(term):
                    left &= self._meeting(term, left, holders) != term.negated
            # Words come last, so that whether one is found as typed is judged among what the filters leave.
            total, spellings = np.zeros(len(left), np.int32), []
            for word in words:
                scores, near = self._word_scores(word, left)
                left &= scores < _MISSING
                total += scores
                spellings.append((word, *near))
        at = np.flatnonzero(left[rows])
        best = at[np.argsort(total[rows[at]], kind="stable")]
        keys, ranked = (list(map(among.__getitem__, each.tolist())) for each in (at, best))
        return Matches(keys, ranked, total[rows[best]].tolist(), tuple(spellings))

    def found_by(self, key: Key, matches: Matches[Key]) -> str:
        """The tag, kit, clip or node through which it was found, if that was not by its name or folder."""
        entry = self.entry(key) or SearchEntry("")
        for spellings in matches.spellings:
            hits = [
                noun and f"{noun} {text}"
                for _, noun, texts in entry.texts()
                for text in texts
                if any(each in fold(text) for each in spellings)
            ]
            if hits and all(hits):
                return hits[0]
        return ""

    def _append(self, key: Key, entry: SearchEntry) -> None:
        row = self._rows[key] = len(self._entries)
        self._entries.append(entry)
        for place, _, texts in entry.texts():
            posting = row * _PLACES + place
            for word in {word for text in texts for word in words_of(text)}:
                self._words[word].append(posting)
        if first := words_of(entry.name)[:1]:
            self._words[first[0]].append(row * _PLACES + _Place.NAME_START)
        if len(whole := runs(fold(entry.name.partition(".")[0]))) == 1:
            self._words[whole[0]].append(row * _PLACES + _Place.WHOLE_NAME)
        folder, _, file = entry.path.rpartition("/") if entry.path else (entry.folder, "", "")
        suffixes = [file[at + 1 :] for at, letter in enumerate(file) if letter == "."]
        for each, values in (
            (Field.KIND, (entry.kind,)),
            (Field.EXTENSION, (*entry.extensions, *suffixes)),
            (Field.FOLDER, (f"/{folder}/",)),
            (Field.TAG, (*entry.tags, *entry.keywords, *entry.facts.keywords)),
            (Field.KIT, (entry.kit,)),
        ):
            for value in filter(None, values):
                self._values[each][fold(value)].append(row)
        for figure, column in self._figures.items():
            column.append(math.nan if (number := getattr(entry.facts, figure)) is None else number)

    def _meeting(self, term: Term, left: Mask, holders: Callable[[Field, str], Iterable[Key]]) -> Mask:
        if isinstance(term, FigureTerm):
            return np.asarray(term.test(self._column(term.figure), term.value))
        found = np.zeros_like(left)
        for value in term.values:
            if term.field in _FIELD_PLACES:
                found |= self._text_scores(fold(value), _FIELD_PLACES[term.field], left) < _MISSING
            elif term.field is Field.IS and value in _COUNTED_STATES:
                found |= self._column(_COUNTED_STATES[value]) > 0
            elif term.field in (Field.IS, Field.PACK):
                found |= self._mask(self._rows_of(holders(term.field, value)))
            else:
                values = self._values[term.field]
                found |= self._mask(_joined(values[each] for each in _meant(term.field, fold(value), values)))
        return found

    def _word_scores(self, word: str, left: Mask) -> tuple[Scores, list[str]]:
        """Near matches count only for what begins no known word and finds little, so they bury nothing."""
        scores = self._text_scores(word, _ANYWHERE, left)
        if (scores[left] < _PART).any() or np.count_nonzero(scores[left] < _MISSING) >= FEW:
            return scores, []
        near = near_words(word, list(self._words))
        self._lower(scores, near, _NEAR, _ANYWHERE)
        return scores, near

    def _text_scores(self, text: str, places: Sequence[_Place], left: Mask) -> Scores:
        scores = np.zeros(len(left), np.int32)
        pieces = runs(text)
        for piece in pieces:
            holding = [word for word in self._words if piece in word]
            own = np.full(len(left), _MISSING, np.int32)
            self._lower(own, holding, _PART, places)
            self._lower(own, [word for word in holding if word.startswith(piece)], _START, places)
            self._lower(own, self._words.keys() & {piece}, _WHOLE, places)
            np.maximum(scores, own, out=scores)
        if pieces != [text]:  # the index knows no punctuation
            rows = np.flatnonzero(left & (scores < _MISSING)).tolist()
            scores[[row for row in rows if not _has_text(self._entries[row], text, places)]] = _MISSING
        return scores

    def _lower(self, scores: Scores, words: Iterable[str], fit: int, places: Sequence[_Place]) -> None:
        rows, at = np.divmod(_joined(map(self._words.__getitem__, words)), _PLACES)
        by_place = np.array([fit + each if each in places else _MISSING for each in range(_PLACES)], np.int32)
        np.minimum.at(scores, rows, by_place[at])

    def _column(self, figure: str) -> NDArray[np.float64]:
        return np.array(self._figures[figure])

    def _rows_of(self, keys: Iterable[Key]) -> NDArray[np.intc]:
        return np.fromiter(map(self._rows.get, keys, repeat(0)), np.intc)

    def _mask(self, rows: NDArray[np.intc]) -> Mask:
        mask = np.zeros(len(self._entries), bool)
        mask[rows] = True
        return mask


def _is_wanted_word(term: Term) -> bool:
    return isinstance(term, TextTerm) and term.field is Field.WORD and not term.negated


def _joined(postings: Iterable["array[int]"]) -> NDArray[np.intc]:
    return np.frombuffer(b"".join(postings), np.intc)


def _meant(field: Field, typed: str, known: Iterable[str]) -> list[str]:
    """The values of a field that `typed` stands for."""
    if field is Field.FOLDER:
        return [each for each in known if f"/{typed.strip('/')}/" in each]
    if (exact := typed.lstrip(".") if field is Field.EXTENSION else typed) in known:
        return [exact]
    return [each for each in known if typed in each] if field is Field.KIT else []


def _has_text(entry: SearchEntry, text: str, places: Sequence[_Place]) -> bool:
    return any(text in fold("\n".join(texts)) for place, _, texts in entry.texts() if place in places)
