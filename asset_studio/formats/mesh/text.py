"""The words and numbers of text formats, as exporters really print them."""

import re
import warnings

import numpy as np

from asset_studio.core.arrays import AnyArray, Ints
from asset_studio.core.encoding import OR_LATIN_1, decode_text

_RESPELLINGS = (
    # Microsoft's C library prints 1.#QNAN, -1.#IND00, 1.#INF, 1.#J and -nan(ind).
    (b"#(", re.compile(rb"1[.,]#[A-Za-z]\w*|nan\(\w*\)"), b"nan"),
    (b"#", re.compile(rb"#[^\n]*"), b""),
    (b",", re.compile(rb",(?!\d)"), b" "),
    (b",", re.compile(rb"(\.\d+),"), rb"\1 "),
    (b",", re.compile(rb","), b"."),
    (b"dD", re.compile(rb"[dD](?=[-+]?\d)"), b"e"),
)


def model_text(data: bytes) -> bytes:
    """As UTF-8, with a newline after every line, and without the marks that pad or end a file."""
    return decode_text(data, OR_LATIN_1).encode().rstrip(b"\0\x1a") + b"\n"


def respelt(text: bytes) -> bytes:
    """Lines of numbers without comments, with decimal points, and with `nan` for what is no number."""
    for signs, pattern, plain in _RESPELLINGS:
        if any(sign in text for sign in signs):
            text = pattern.sub(plain, text)
    return text


def parse_numbers(text: bytes, dtype: type[np.float64 | np.int64] = np.float64) -> AnyArray:
    """Raises `ValueError` at a word that is no number."""
    if text.isspace():  # which numpy takes for one number
        return np.empty(0, dtype)
    with warnings.catch_warnings():
        warnings.simplefilter("error", DeprecationWarning)  # all that an older numpy gives
        try:
            return np.fromstring(text, dtype, sep=" ")
        except DeprecationWarning as error:
            raise ValueError(error) from error


def word_starts(text: bytes) -> Ints:
    letters = np.frombuffer(b" " + text, np.uint8)
    is_word = (letters != ord(" ")) & ((letters < ord("\t")) | (letters > ord("\r")))
    return np.flatnonzero(is_word[1:] & ~is_word[:-1])


def places_of(character: str, text: bytes) -> Ints:
    return np.flatnonzero(np.frombuffer(text, np.uint8) == ord(character))


def words_per_line(text: bytes) -> Ints:
    """Each line ends in a newline."""
    return np.diff(np.searchsorted(word_starts(text), places_of("\n", text)), prepend=0)
