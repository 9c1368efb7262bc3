"""Every word of a search index, laid end to end so that NumPy finds a part of any of them at once."""

from array import array

import numpy as np
from numpy.typing import NDArray


class Vocabulary(dict[str, int]):
    """Gives each word a number, when it is first looked up with brackets."""

    def __init__(self) -> None:
        super().__init__()
        self.alphabetic: list[str] = []
        """Those of letters alone. Most others are numbered nodes, which nobody misspells."""
        self._spelt = bytearray()
        self._starts = array("i")

    def __missing__(self, word: str) -> int:
        number = self[word] = len(self)
        self._starts.append(len(self._spelt))
        self._spelt += word.encode() + b"\n"
        if word.isalpha():
            self.alphabetic.append(word)
        return number

    def holding(self, part: str) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The numbers of the words that have `part` in them, and of those that begin with it."""
        spelt, starts, wanted = np.array(self._spelt), np.array(self._starts), part.encode()
        places = np.flatnonzero(spelt[: max(len(spelt) - len(wanted), 0)] == wanted[0])
        for at, byte in enumerate(wanted[1:], 1):
            places = places[spelt[places + at] == byte]
        numbers = np.searchsorted(starts, places, side="right") - 1
        return numbers, numbers[starts[numbers] == places]
