"""The one place where a file's bytes become text, and edited text its bytes again."""

import codecs
import json
import re

from asset_studio.core.differences import differences
from asset_studio.core.errors import AssetError

_MARK = "\ufeff"
_AS_LATIN_1 = "as-latin-1"


def _as_latin_1(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("latin-1"), error.end


codecs.register_error(_AS_LATIN_1, _as_latin_1)


def decode_text(data: bytes) -> str:
    """UTF-8, -16 or -32, with or without a byte-order mark. Every line ending becomes a newline."""
    return _plain(_as_typed(data))


def decode_legacy_text(data: bytes) -> str:
    """For what old tools write in their system's code page: a byte that is not UTF-8 is read as Latin-1."""
    return _plain(data.decode(_encoding(data), _AS_LATIN_1))


def encode_like(text: str, original: bytes) -> bytes:
    """The inverse of `decode_text` for an edited `original`: its encoding, mark and line endings stay."""
    typed = _as_typed(original)
    body = typed.lstrip(_MARK)
    pieces = re.split(r"(\r\n|\r|\n)", body)
    old_lines, old_endings = pieces[::2], pieces[1::2]
    lines = (text.removesuffix("\n") if old_lines[-1] else text).split("\n")
    kinds = sorted(set(old_endings))
    usual = max(kinds, key=old_endings.count, default="\n")
    endings = [*old_endings, usual] if len(kinds) > 1 else [usual] * len(lines)
    if len(kinds) > 1:
        for gone, come in reversed(differences(old_lines, lines)):
            if len(gone) != len(come):
                endings[gone.start : gone.stop] = [usual] * len(come)
    endings[-1] = ""
    mark = typed[: len(typed) - len(body)]
    return (mark + "".join(map(str.__add__, lines, endings))).encode(_encoding(original))


def _plain(text: str) -> str:
    return text.lstrip(_MARK).replace("\r\n", "\n").replace("\r", "\n")


def _as_typed(data: bytes) -> str:
    try:
        return data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise AssetError("bad-text", f"line {line} is not UTF-8 text", "Save the file as UTF-8.") from error


def _encoding(data: bytes) -> str:
    """With the byte order spelt out, so that a mark is decoded as a character and can be written back."""
    name = json.detect_encoding(data).removesuffix("-sig")
    return name + ("-le" if data[0] == 0xFF else "-be") if name in ("utf-16", "utf-32") else name
