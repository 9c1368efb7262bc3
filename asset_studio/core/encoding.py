"""The one place where a file's bytes become text, and edited text its bytes again."""

import codecs
import json
import re

from asset_studio.core.differences import differences
from asset_studio.core.errors import AssetError

OR_LATIN_1 = "or-latin-1"
"""The `errors` for what old tools write in their code page: names in an OBJ, credits in a glTF or a PNG."""

_MARK = "\ufeff"


def _as_latin_1(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("latin-1"), error.end


codecs.register_error(OR_LATIN_1, _as_latin_1)


def decode_text(data: bytes, errors: str = "strict") -> str:
    """UTF-8, -16 or -32, with or without a byte-order mark. Every line ending becomes a newline."""
    try:
        text = data.decode(json.detect_encoding(data), errors)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise AssetError("bad-text", f"line {line} is not UTF-8 text", "Save the file as UTF-8.") from error
    return text.lstrip(_MARK).replace("\r\n", "\n").replace("\r", "\n")


def encode_like(text: str, original: bytes) -> bytes:
    """The inverse of `decode_text` for an edited `original`: its encoding, mark and line endings stay."""
    # With the byte order spelt out, a mark is decoded as a character, and so is written back.
    encoding = json.detect_encoding(original).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if original[0] == 0xFF else "-be"
    typed = original.decode(encoding)
    body = typed.lstrip(_MARK)
    pieces = re.split(r"(\r\n|\r|\n)", body)
    old_lines, endings = pieces[::2], pieces[1::2]
    lines = (text.removesuffix("\n") if old_lines[-1] else text).split("\n")
    usual = max(sorted(set(endings)), key=endings.count, default="\n")
    endings.append(usual)
    for gone, come in reversed(differences(old_lines, lines)):
        if len(gone) != len(come):
            endings[gone.start : gone.stop] = [usual] * len(come)
    endings[-1] = ""
    return (typed.removesuffix(body) + "".join(map(str.__add__, lines, endings))).encode(encoding)
