"""Splits Roc source into tokens, without its comments, and pairs its brackets."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto

from asset_studio.core.errors import AssetError
from asset_studio.project.source.roc.tables import QUICK_CODE, code_length, table_ends


class TokenKind(Enum):
    """What a token is."""

    LOWER = auto()
    UPPER = auto()
    NUMBER = auto()
    SYMBOL = auto()
    """Also a string's quotes, and the `${` and `}` around what it interpolates."""
    TEXT = auto()
    """A run of a string's characters, with its escapes decoded."""
    OTHER = auto()
    """A literal that no pack is made of: a character, or a string of several lines."""
    TABLE = auto()
    """A whole list of plain data in a large module, which is read only if a pack needs it."""
    END = auto()


@dataclass(slots=True)
class Token:
    """One word, symbol or run of text in a Roc file."""

    kind: TokenKind
    text: str
    code: str
    """The token as syntax: a string's characters never count as a keyword or a bracket."""
    line: int
    column: int
    starts_line: bool
    spaced: bool
    """Whether white space comes before it, which tells the call `f(x)` from `if f (x) else y`."""
    partner: int = 0
    """For an opening bracket or quote, the index of the token that closes it."""


class RocSyntaxError(AssetError):
    """Says where Roc source does not parse."""

    def __init__(self, line: int, what: str) -> None:
        super().__init__("bad-roc", what, "Mend that line.")
        self.line = line


_CLOSERS = {"(": ")", "[": "]", "{": "}", "${": "}", '"': '"'}
_BRACKETS = {*_CLOSERS, *_CLOSERS.values()}
_KINDS = {kind.name: kind for kind in TokenKind}
_CODE = re.compile(
    r"""(?P<GAP>\s+|\#[^\n]*)
    | (?P<OTHER>\"{3}.*?\"{3} | \\\\[^\n]*(?:\s*\\\\[^\n]*)* | '(?:\\[^\n][^'\n]{0,10}|[^'\n])')
    | (?P<UPPER>[A-Z]\w*)
    | (?P<NUMBER>\d\w*(?:\.\d\w*)?)
    | (?P<LOWER>\$?[^\W\d]\w*(?:!(?!=))?)
    | (?P<SYMBOL>\.\.[.<=]? | [=!<>:]= | [-=|]> | :: | \?\? | // | && | \|\| | .)""",
    re.VERBOSE | re.DOTALL,
)
_STRING = re.compile(r'(?P<SYMBOL>"|\$\{)|(?P<TEXT>(?:[^"\\$\n]+|\\[^\n]|\$(?!\{))+)')
_IN_TABLE = re.compile(r'\#[^\n]*|"((?:[^"\\\n]++|\\[^\n])*+)"')
_ESCAPE = re.compile(r"\\(?:u\(([0-9a-fA-F]{1,6})\)|(.))")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", '"': '"', "'": "'", "$": "$"}


def tokenize(source: str, tables: Mapping[int, int] | None = None) -> list[Token]:
    """The last token is an END. Raises RocSyntaxError for a string or a bracket that is not closed."""
    tokens: list[Token] = []
    opened: list[Token] = []
    at, line, line_start, spaced, starts_line = 0, 1, 0, True, True
    while at < len(source):
        in_string = bool(opened) and opened[-1].text == '"'
        found = (_STRING if in_string else _CODE).match(source, at)
        if found is None or found.lastgroup is None:
            raise RocSyntaxError(line, "a string is not closed")
        text, is_gap = found[0], found.lastgroup == "GAP"
        if text == "[" and tables and at in tables and not in_string:
            text = source[at : tables[at]]
            tokens.append(Token(TokenKind.TABLE, text, "", line, at - line_start, starts_line, spaced))
        elif not is_gap:
            token = Token(_KINDS[found.lastgroup], text, text, line, at - line_start, starts_line, spaced)
            if in_string and token.kind is TokenKind.TEXT:
                token.text, token.code = _unescape(text, line), ""
            elif text in _BRACKETS:
                _pair(token, len(tokens), opened)
            tokens.append(token)
        spaced, starts_line = is_gap, is_gap and (starts_line or "\n" in text)
        if "\n" in text:
            line, line_start = line + text.count("\n"), at + text.rindex("\n") + 1
        at += len(text)
    if opened:
        what = "a string" if opened[-1].text == '"' else f"a {opened[-1].text}"
        raise RocSyntaxError(opened[-1].line, f"{what} is not closed")
    return [*tokens, Token(TokenKind.END, "", "", line, 0, starts_line=True, spaced=True)]


def whole_strings(source: str) -> Iterator[tuple[int, str]]:
    """Each string that interpolates nothing, after the number of its line. It never raises."""
    tables = table_ends(source)
    tokens = None
    if code_length(source, tables) <= QUICK_CODE:
        with suppress(RocSyntaxError):  # a file in mid-edit still names what it names
            tokens = tokenize(source, tables)
    if tokens is None:
        yield from _plain_strings(source, 1)
        return
    for index, token in enumerate(tokens):
        if token.kind is TokenKind.TABLE:
            yield from _plain_strings(token.text, token.line)
        elif token.kind is TokenKind.TEXT and tokens[index - 1].partner == index + 1:
            yield token.line, token.text


def _plain_strings(source: str, line: int) -> Iterator[tuple[int, str]]:
    at = 0
    for found in _IN_TABLE.finditer(source):
        line, at = line + source.count("\n", at, found.start()), found.start()
        if found[1]:
            with suppress(RocSyntaxError):
                yield line, _unescape(found[1], line)


def _pair(token: Token, index: int, opened: list[Token]) -> None:
    if opened and token.text == _CLOSERS[opened[-1].text]:
        opened.pop().partner = index
    elif token.text in _CLOSERS:
        opened.append(token)
    elif token.text in ")]}":
        what = f"meets the {opened[-1].text} of line {opened[-1].line}" if opened else "closes nothing"
        raise RocSyntaxError(token.line, f"a {token.text} {what}")


def _unescape(text: str, line: int) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[2] in _ESCAPED:
            return _ESCAPED[escape[2]]
        point = int(escape[1], 16) if escape[1] else -1
        if not (0 <= point < 0xD800 or 0xE000 <= point <= 0x10FFFF):
            raise RocSyntaxError(line, f"{escape[0]} is not an escape")
        return chr(point)

    return _ESCAPE.sub(character, text) if "\\" in text else text
