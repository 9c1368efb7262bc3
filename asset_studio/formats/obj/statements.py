"""The lines of an OBJ file, sorted by keyword without a loop over the many that hold numbers."""

import re
from typing import NamedTuple

import numpy as np

from asset_studio.core.arrays import Ints
from asset_studio.formats.mesh.text import model_text, places_of

_BULK = ("v", "vt", "vn", "f")
_INDENT = re.compile(rb"\n +")
_COMMENT_OR_JOIN = re.compile(rb"((?:^| )#[^\n]*)|\\ *\n", re.MULTILINE)


class BulkLines(NamedTuple):
    """All the lines of one keyword."""

    text: bytes
    """With spaces in place of the keyword."""
    numbers: Ints
    """Each line's place in the file."""


class ObjStatement(NamedTuple):
    """Any other line."""

    number: int
    keyword: str
    rest: str


def obj_text(data: bytes) -> bytes:
    """Without tabs or indents, and with continued lines joined. A comment is never continued."""
    text = model_text(data).replace(b"\t", b" ").lstrip(b" ")
    if b"\\" in text:
        text = _COMMENT_OR_JOIN.sub(lambda found: found[1] or b" ", text) + b"\n"
    return _INDENT.sub(b"\n", text) if b"\n " in text else text


def sort_lines(text: bytes) -> tuple[dict[str, BulkLines], list[ObjStatement]]:
    ends = places_of("\n", text) + 1
    lengths = np.diff(ends, prepend=0)
    starts = ends - lengths
    letters = np.frombuffer(text + b"\n\n", np.uint8).copy()
    is_other, bulk = lengths > 1, {}
    for keyword in _BULK:
        found = np.all([letters[starts + at] == ord(each) for at, each in enumerate(f"{keyword} ")], axis=0)
        for at in range(len(keyword)):
            letters[starts[found] + at] = ord(" ")
        bulk[keyword] = BulkLines(letters[:-2][np.repeat(found, lengths)].tobytes(), np.flatnonzero(found))
        is_other &= ~found
    others = []
    for number in np.flatnonzero(is_other).tolist():
        keyword, _, rest = text[starts[number] : ends[number]].decode().strip().partition(" ")
        if keyword and (not keyword.startswith("#") or keyword == "#MRGB"):
            others.append(ObjStatement(number, keyword, rest.strip()))
    return bulk, others
