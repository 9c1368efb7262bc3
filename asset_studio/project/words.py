"""How names are split into words, and which words count as slips of the finger for another."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_RUN = re.compile(r"[^\W_]+")
_PIECE = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+")
_SHORTEST_NEAR = 3
_LONGEST_NEAR = 40
_MOST_NEAR = 4


def fold(text: str) -> str:
    """Without letter case or accents, so that `cafe` finds `Café` however it is encoded."""
    return text.lower() if text.isascii() else unaccented(text).casefold()


def clean_tag(typed: str) -> str:
    """On one line, with single spaces."""
    return " ".join(unicodedata.normalize("NFC", typed).split())


def runs(text: str) -> list[str]:
    """What stands between the punctuation."""
    return _RUN.findall(text)


@lru_cache(maxsize=1 << 14)  # the same joints, clips and folders come again and again
def words_of(text: str) -> tuple[str, ...]:
    """Folded, in order. `OakTree2_big` has `oak`, `tree`, `2`, `oaktree2` and `big`."""
    words: list[str] = []
    for run in runs(text if text.isascii() else unaccented(text)):
        words += (*_PIECE.findall(run), run)
    return tuple(dict.fromkeys(word.casefold() for word in words))


def preload_fuzzy() -> None:
    """Any thread. Spares the first misspelt word the import's 60 ms."""
    # The package first: a thread that starts from a submodule can leave another with half of it.
    import rapidfuzz  # noqa: F401


def near_words(word: str, vocabulary: Sequence[str]) -> list[str]:
    """The few words that `word` may have been meant for: it has a slip, or leaves vowels out."""
    if not _SHORTEST_NEAR <= len(word) <= _LONGEST_NEAR or not word[0].isalpha():
        return []
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    close = process.extract(word, vocabulary, scorer=OSA.distance, score_cutoff=3, limit=None)
    meant = sorted((edits, each) for each, edits, _ in close if _may_mean(word, each, edits))
    return [each for _, each in meant[:_MOST_NEAR]]


def _may_mean(typed: str, word: str, edits: float) -> bool:
    if len(typed) >= 5 and edits <= (2 if len(typed) >= 8 else 1):
        return True
    # Among short words, one changed letter makes another word: `food` is no slip for `wood` or `foot`.
    if typed[0] != word[0]:
        return False
    if len(typed) >= len(word):
        return edits == 1 and (len(typed) > len(word) >= _SHORTEST_NEAR or sorted(typed) == sorted(word))
    letters = iter(word)
    is_shorthand = edits < len(typed) and not set(typed[1:]) & set("aeiou")
    return (edits == 1 or is_shorthand) and all(letter in letters for letter in typed)


def unaccented(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
