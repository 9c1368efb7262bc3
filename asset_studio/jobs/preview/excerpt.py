"""The start of a text file, cut to what a text widget lays out at once."""

import re
from contextlib import suppress

from asset_studio.core.encoding import decode_legacy_text, decode_text
from asset_studio.core.errors import AssetError
from asset_studio.core.text import format_bytes, printable

MOST_TEXT_BYTES = 256_000

_LONGEST_LINE = 2000
_BINARY = re.compile("[\x00-\x08\x0e-\x1a]")


def excerpt(data: bytes) -> tuple[str, list[str]] | None:
    """The text, and a sentence on each way in which it departs from the file. None if it is not text."""
    head, remarks = data[:MOST_TEXT_BYTES], []
    if len(head) < len(data):
        remarks.append(f"The first {format_bytes(len(head))} of {format_bytes(len(data))}.")
    text = _decoded(head, is_cut=bool(remarks))
    if text is None:
        text = decode_legacy_text(head)
        remarks.append("It is not UTF-8, so it is read as Latin-1.")
    if _BINARY.search(text.rstrip("\0")):
        return None
    lines = ["\t".join(map(printable, line.split("\t"))) for line in text.split("\n")]
    if max(map(len, lines)) > _LONGEST_LINE:
        remarks.append("Long lines are broken.")
        lines = [
            line[at : at + _LONGEST_LINE] for line in lines for at in range(0, len(line) or 1, _LONGEST_LINE)
        ]
    return "\n".join(lines), remarks


def _decoded(head: bytes, is_cut: bool) -> str | None:
    for spare in range(4 if is_cut else 1):  # the cut may fall inside a character
        with suppress(AssetError):
            return decode_text(head[: len(head) - spare])
    return None
