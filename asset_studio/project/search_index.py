"""The one matcher behind the game's search and the library's: an inverted index of words, in memory."""

import math
import operator
import threading
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from itertools import repeat
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from asset_studio.project.facts import Facts
from asset_studio.project.query import FIGURES, AssetState, Field, FigureTerm, Query, Term, TextTerm
from asset_studio.project.vocabulary import Vocabulary
from asset_studio.project.words import fold, near_words, runs, words_of
from asset_studio.targets.verdict import Kind

Key = TypeVar("Key", bound=Hashable)
Mask = NDArray[np.bool_]
Scores = NDArray[np.int32]

FEW = 5
"""Near matches join fewer true ones than this."""


class _WordPlace(IntEnum):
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
_ANYWHERE = tuple(_WordPlace)
_FIELD_PLACES = {
    Field.WORD: _ANYWHERE,
    Field.NAME: (_WordPlace.WHOLE_NAME, _WordPlace.NAME_START, _WordPlace.NAME, _WordPlace.FOLDER),
    Field.CLIP: (_WordPlace.CLIP,),
    Field.NODE: (_WordPlace.NODE,),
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
    facts: Facts = _NO_FACTS
    path: str = ""
    """Of its file, for `in:` and `ext:`, where that is more than its folder and name."""

    def texts(self) -> Iterator[tuple[_WordPlace, str, Sequence[str]]]:
        """With the place and the noun of each group."""
        yield _WordPlace.NAME, "", (self.name,)
        yield _WordPlace.LABEL, "tag", (*self.tags, *self.facts.keywords)
        yield _WordPlace.LABEL, "kit", (self.kit,)
        yield _WordPlace.FOLDER, "", (f"{self.folder}/{self.name}",) if self.folder else ()
        yield _WordPlace.CLIP, "clip", self.facts.clip_names
        yield _WordPlace.NODE, "node", self.facts.node_names


@dataclass(frozen=True, slots=True)
class Matches(Generic[Key]):
    """The answer to one query."""

    ranked: Sequence[Key] = ()
    """Best first, and among equals in the order in which they were given."""
    scores: Sequence[int] = ()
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
        self._words = Vocabulary()
        self._posted_words, self._postings = array("i"), array("i")
        """Side by side: the number of a word, and where it stands."""
        self._values: dict[Field, dict[str, array[int]]] = {
            each: defaultdict(partial(array, "i")) for each in Field
        }
        self._texts = {each: [""] for each in _FIELD_PLACES}
        """By row and folded, for what is typed with punctuation, which words lack."""
        self._scope: tuple[tuple[Key, ...], NDArray[np.object_], NDArray[np.intc]] | None = None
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
            self._scope = None

    def find(
        self, query: Query, among: Sequence[Key], holders: Callable[[Field, str], Iterable[Key]]
    ) -> Matches[Key]:
        """`holders` gives the keys that have a state or are in a pack, which entries do not tell."""
        if not query:
            return Matches(among, [0] * len(among))
        with self._lock:
            given, rows = self._scope_of(among)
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
        return Matches(given[best].tolist(), total[rows[best]].tolist(), tuple(spellings))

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
        self._scope = None
        groups = [(place, texts, fold("\n".join(texts))) for place, _, texts in entry.texts() if texts]
        for each, places in _FIELD_PLACES.items():
            self._texts[each].append("\n".join([text for place, _, text in groups if place in places]))
        for place, texts, _ in groups:
            self._post({word for text in texts for word in words_of(text)}, row, place)
        self._post(words_of(entry.name)[:1], row, _WordPlace.NAME_START)
        if len(whole := runs(fold(entry.name.partition(".")[0]))) == 1:
            self._post(whole, row, _WordPlace.WHOLE_NAME)
        folder, _, file = entry.path.rpartition("/") if entry.path else (entry.folder, "", "")
        suffixes = [file[at + 1 :] for at, letter in enumerate(file) if letter == "."]
        for each, values in (
            (Field.KIND, (entry.kind,)),
            (Field.EXTENSION, (*entry.extensions, *suffixes)),
            (Field.FOLDER, (f"/{folder}/",)),
            (Field.TAG, (*entry.tags, *entry.facts.keywords)),
            (Field.KIT, (entry.kit,)),
        ):
            for value in filter(None, values):
                self._values[each][fold(value)].append(row)
        for figure, column in self._figures.items():
            column.append(math.nan if (number := getattr(entry.facts, figure)) is None else number)

    def _post(self, words: Collection[str], row: int, place: _WordPlace) -> None:
        self._posted_words.extend(map(self._words.__getitem__, words))
        self._postings.extend(repeat(row * _PLACES + place, len(words)))

    def _meeting(self, term: Term, left: Mask, holders: Callable[[Field, str], Iterable[Key]]) -> Mask:
        if isinstance(term, FigureTerm):
            return np.asarray(term.test(self._column(term.figure), term.value))
        found = np.zeros_like(left)
        for value in term.values:
            if term.field in _FIELD_PLACES:
                found |= self._text_scores(fold(value), term.field, left) < _MISSING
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
        scores = self._text_scores(word, Field.WORD, left)
        if (scores[left] < _PART).any() or np.count_nonzero(scores[left] < _MISSING) >= FEW:
            return scores, []
        near = near_words(word, self._words.alphabetic)
        return np.minimum(
            scores, self._scores({_NEAR: [self._words[each] for each in near]}, _ANYWHERE)
        ), near

    def _text_scores(self, text: str, field: Field, left: Mask) -> Scores:
        scores, places, pieces = np.zeros(len(left), np.int32), _FIELD_PLACES[field], runs(text)
        # With punctuation the texts decide, and the longest piece is enough to narrow and rank them.
        if piece := max(pieces, key=len, default=""):
            parts, starts = self._words.holding(piece)
            whole = [self._words[piece]] if piece in self._words else []
            scores = self._scores({_PART: parts, _START: starts, _WHOLE: whole}, places)
        if pieces != [text]:
            rows = np.flatnonzero(left & (scores < _MISSING))
            texts = map(self._texts[field].__getitem__, rows.tolist())
            scores[rows[~np.fromiter(map(operator.contains, texts, repeat(text)), bool)]] = _MISSING
        return scores

    def _scope_of(self, keys: Sequence[Key]) -> tuple[NDArray[np.object_], NDArray[np.intc]]:
        """The keys and their rows. They are kept, since each letter typed asks among the same."""
        listed = tuple(keys)
        if self._scope is None or (self._scope[0] is not listed and self._scope[0] != listed):
            self._scope = listed, np.fromiter(listed, object), self._rows_of(listed)
        return self._scope[1:]

    def _scores(
        self, fits: Mapping[int, NDArray[np.intp] | list[int]], places: Sequence[_WordPlace]
    ) -> Scores:
        """Each row's best. `fits` has the numbers of the words that fit so well, the worst fit first."""
        by_word = np.full(len(self._words), _MISSING, np.int8)
        for fit, numbers in fits.items():
            by_word[numbers] = fit
        by_posting = by_word.take(np.frombuffer(self._posted_words, np.intc))
        hits = np.flatnonzero(by_posting < _MISSING)
        postings = np.frombuffer(self._postings, np.intc).take(hits)
        by_place = np.array([each if each in places else _MISSING for each in range(_PLACES)], np.int32)
        scores = np.full(len(self._entries), _MISSING, np.int32)
        np.minimum.at(
            scores, postings // _PLACES, by_posting.take(hits) + by_place.take(postings & (_PLACES - 1))
        )
        return scores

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
