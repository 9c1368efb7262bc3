"""The spelling of TOML values, for text that tomllib has already accepted."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, time

ONE_LINE_STRING = r""""(?:\\.|[^"\\])*+"|'[^']*+'"""
BARE_KEY = r"[A-Za-z0-9_-]+"

_LONG_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|''' + r"""'''.*?'{3,5}"""
_TOKEN = re.compile(rf"""{_LONG_STRING}|{ONE_LINE_STRING}|#[^\n]*|[^"'#\[\]{{}},\s]+|.""", re.DOTALL)
_PLAIN_STRING = re.compile(r'"[^"\\]*"')

Value = str | int | float | date | time | Sequence["Value"] | Mapping[str, "Value"]


def spell(value: Value) -> str:
    if isinstance(value, str):
        # JSON's escapes are TOML's too, but JSON leaves DEL bare.
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, int | float):
        return str(value).lower()  # True is an int
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{spell_key(key)} = {spell(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    return f"[{', '.join(map(spell, value))}]"


def spell_key(key: str) -> str:
    return key if re.fullmatch(BARE_KEY, key) else spell(key)


def read_value(text: str) -> Value:
    if _PLAIN_STRING.fullmatch(text):  # nearly all are, and a list may hold thousands
        return text[1:-1]
    value: Value = tomllib.loads(f"value = {text}")["value"]
    return value


def tokens(text: str, start: int = 0) -> Iterator[tuple[re.Match[str], int]]:
    """Each token, with the number of brackets and braces that enclose it."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth -= token[0] in ("]", "}")
        yield token, depth
        depth += token[0] in ("[", "{")
