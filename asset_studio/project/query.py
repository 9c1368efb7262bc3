"""The search language: words and filters, such as `knight is:skinned tris>5k -pack:forest`."""

import operator
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from asset_studio.core.errors import AssetError
from asset_studio.core.near_names import near_name
from asset_studio.core.text import printable
from asset_studio.targets.verdict import Kind


class AssetState(StrEnum):
    """What `is:` can ask for."""

    FAILING = "failing"
    LOOKS_WRONG = "looks-wrong"
    FINE = "fine"
    NOTES = "notes"
    LOADING = "loads"
    IGNORED = "ignored"
    STALE = "stale"
    SKINNED = "skinned"
    ANIMATED = "animated"
    USED = "used"
    UNUSED = "unused"
    DUPLICATE = "duplicate"
    FAVOURITE = "favourite"


class Field(StrEnum):
    """What a text term is matched against."""

    WORD = ""
    KIND = "kind"
    IS = "is"
    PACK = "pack"
    NAME = "name"
    CLIP = "clip"
    NODE = "node"
    FOLDER = "in"
    EXTENSION = "ext"
    TAG = "tag"
    KIT = "kit"


@dataclass(frozen=True, slots=True)
class TextTerm:
    """A term that matches words. Holds if any of the values does."""

    field: Field
    values: tuple[str, ...]
    negated: bool = False


@dataclass(frozen=True, slots=True)
class FigureTerm:
    """A term that compares a figure, as in `tris>5k`."""

    figure: str
    """An attribute of `Facts`."""
    test: Callable[[Any, float], Any]
    value: float
    negated: bool = False


Term = TextTerm | FigureTerm
Query = tuple[Term, ...]
"""An asset must meet every term."""

_COUNTS = {"": 1, "k": 1e3, "m": 1e6}
_BYTES = {**_COUNTS, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 2**10, "mib": 2**20, "gib": 2**30}
_SECONDS = {"": 1, "s": 1, "ms": 1e-3, "min": 60}
_METRES = {"": 1, "m": 1, "cm": 1e-2, "mm": 1e-3, "km": 1e3}
_FIGURES = {
    "tris": ("triangles", _COUNTS, "5000"),
    "verts": ("vertices", _COUNTS, "65k"),
    "joints": ("joints", _COUNTS, "64"),
    "clips": ("clips", _COUNTS, "1"),
    "duration": ("duration", _SECONDS, "2.5s"),
    "size": ("file_size", _BYTES, "1mb"),
    "memory": ("memory", _BYTES, "4mb"),
    "height": ("height", _METRES, "1.5m"),
}
FIGURES = tuple(figure for figure, _, _ in _FIGURES.values())
_FIELDS = {field.value: field for field in Field if field is not Field.WORD}
_KEY_ALIASES = {
    "t": "kind",
    "type": "kind",
    "triangles": "tris",
    "vertices": "verts",
    "mem": "memory",
    "tags": "tag",
}
_CHOICES = {Field.KIND: [kind.value for kind in Kind], Field.IS: [state.value for state in AssetState]}
_VALUE_ALIASES = {
    **{f"{kind}s": kind.value for kind in Kind},
    "meshes": "mesh",
    "model": "mesh",
    "skies": "sky",
    "audio": "sound",
    "texture": "image",
    "fails": "failing",
    "failed": "failing",
    "duplicates": "duplicate",
    **dict.fromkeys(("favor", "favori", "favorit", "favorite", "favorites", "favourites"), "favourite"),
    "wrong": "looks-wrong",
    "look-wrong": "looks-wrong",
}
_SHORT_STATES = {"f": "failing", "fa": "failing", "l": "loads", "lo": "loads", "s": "skinned"}
"""Scripts may hold these, from when no other state began so."""
_TESTS = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ":": operator.eq,
}

# A quote that is still open runs to the end, since people search as they type. "" in quotes is a quote.
_QUOTED = r'"(?:[^"]|"")*"?'
_TOKEN = re.compile(rf'(?:{_QUOTED}|[^\s"])+')
_VALUE = re.compile(rf'(?:{_QUOTED}|[^,"])+')
_FILTER = re.compile(r"([A-Za-z]+)(:?[<>]=?|[:=])(.*)", re.DOTALL)
_NUMBER = re.compile(r"([0-9]{1,15}(?:\.[0-9]{0,15})?|\.[0-9]{1,15})([a-z]*)")


def parse_query(text: str) -> Query:
    """Raises only `AssetError`, with the code `bad-filter`."""
    terms = [_parse_term(token) for token in tokens(text)]
    # Nothing is of two kinds, so `kind:mesh kind:sky` can only mean either.
    kinds = [
        term for term in terms if isinstance(term, TextTerm) and term.field is Field.KIND and not term.negated
    ]
    if len(kinds) > 1:
        terms = [term for term in terms if term not in kinds]
        terms.append(TextTerm(Field.KIND, tuple(value for term in kinds for value in term.values)))
    return tuple(terms)


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text)


def quote(value: str) -> str:
    return value if re.fullmatch(r'[^\s",]+', value) else '"' + value.replace('"', '""') + '"'


def has_term(text: str, term: str) -> bool:
    """Whether `text` holds the filter `term`, in any spelling."""
    return any(_means(token, term) for token in tokens(text))


def toggle_term(text: str, term: str) -> str:
    before = tokens(text)
    after = [token for token in before if not _means(token, term)]
    # First, so that a quote left open does not swallow it, and typing goes on at the end.
    return " ".join(after) if len(after) < len(before) else f"{term} {text.lstrip()}"


def _means(token: str, term: str) -> bool:
    try:
        return _parse_term(token) == _parse_term(term)
    except AssetError:
        return False


def _parse_term(token: str) -> Term:
    negated = token.startswith("-") and len(token) > 1
    body = token[1:] if negated else token
    found = _FILTER.fullmatch(body)
    if not found:
        return TextTerm(Field.WORD, (_unquote(body),), negated)
    key, sign, value = found.groups()
    key = _KEY_ALIASES.get(key.lower(), key.lower())
    if key in _FIGURES:
        return _parse_comparison(token, key, sign, value, negated)
    if key not in _FIELDS:
        known = [*_FIELDS, *_FIGURES]
        raise _refusal(token, "is no filter", _suggest(key, known) + " To find it as text, put it in quotes.")
    if sign not in (":", "="):
        raise _refusal(token, "cannot be compared", f"Write {key}: with a colon.")
    field = _FIELDS[key]
    values = tuple(_unquote(each) for each in _VALUE.findall(value))
    if field is Field.IS:
        values = tuple(_SHORT_STATES.get(each.lower(), each) for each in values)
    if field in _CHOICES:
        values = tuple(_choice(token, each, _CHOICES[field]) for each in values or ("",))
    if not values:
        raise _refusal(token, "needs a value", "Type it straight after the colon.")
    return TextTerm(field, values, negated)


def _parse_comparison(token: str, key: str, sign: str, value: str, negated: bool) -> FigureTerm:
    figure, units, example = _FIGURES[key]
    found = _NUMBER.fullmatch(re.sub(r",(?=[0-9]{3})", "", value.lower()))
    if not found or found[2] not in units:
        raise _refusal(token, "needs a number", f"Write it as in {key}>{example}.")
    test = _TESTS[sign.removeprefix(":") or ":"]
    return FigureTerm(figure, test, round(float(found[1]) * units[found[2]], 9), negated)


def _choice(token: str, value: str, choices: list[str]) -> str:
    value = _VALUE_ALIASES.get(value.lower(), value.lower())
    begun = [choice for choice in choices if choice.startswith(value)]
    if len(begun) != 1:
        raise _refusal(token, "is unfinished" if begun else "is no filter", _suggest(value, begun or choices))
    return begun[0]


def _unquote(text: str) -> str:
    return re.sub(r'"((?:[^"]|"")*)"?', lambda found: found[1].replace('""', '"'), text)


def _suggest(given: str, choices: Collection[str]) -> str:
    near = near_name(given[:40], choices)
    return f"Did you mean {near}?" if near else f"Use one of {', '.join(choices)}."


def _refusal(token: str, cause: str, remedy: str) -> AssetError:
    return AssetError("bad-filter", f'"{printable(token[:60])}" {cause}', remedy)
