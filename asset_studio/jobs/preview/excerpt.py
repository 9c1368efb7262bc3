"""The start of a text file, cut to what a text widget lays out at once."""

import re

from asset_studio.core.encoding import decode_text
from asset_studio.core.text import format_bytes, printable

MOST_TEXT_BYTES = 256_000

_LONGEST_LINE = 2000
_UNDECODED = "\ufffd"
_BINARY = re.compile("[\x00-\x08\x0e-\x1a]")


def excerpt(data: bytes) -> tuple[str, list[str]] | None:
    """The text, and a sentence on each way in which it departs from the file. None if it is not text."""
    head, remarks = data[:MOST_TEXT_BYTES], []
    if len(head) < len(data):
        remarks.append(f"The first {format_bytes(len(head))} of {format_bytes(len(data))}.")
    text = decode_text(head, "replace")
    text = text.rstrip(_UNDECODED) if remarks else text  # the cut may fall inside a character
    if _UNDECODED in text:
        remarks.append(f"It is not UTF-8, so some characters show as {_UNDECODED}.")
    if _BINARY.search(text.rstrip("\0")):
        return None
    lines = ["\t".join(map(printable, line.split("\t"))) for line in text.split("\n")]
    if max(map(len, lines)) > _LONGEST_LINE:
        remarks.append("Long lines are broken.")
        lines = [
            line[at : at + _LONGEST_LINE] for line in lines for at in range(0, len(line) or 1, _LONGEST_LINE)
        ]
    return "\n".join(lines), remarks
