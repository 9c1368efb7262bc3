"""Reads a line pasted from a running rocco game, in either target's wording."""

import re
import sys

from asset_studio.targets.rocco.dialects import FOLDERS
from asset_studio.targets.rocco.words import ESCAPES, NOUNS
from asset_studio.targets.steps import PastedLine
from asset_studio.targets.verdict import Kind

_LONGEST_LINE = 4000
_QUOTED = r'"(?P<{}>(?:[^"\\]|\\.)*+)"'
_PACK, _NAME = f"pack {_QUOTED.format('pack')}", _QUOTED.format("name")
_NAMES, _ZERO = f"{_PACK} names {_NAME},", "(?:; its id is 0.*)?$"
_ID = rf"\b(?P<noun>{'|'.join(NOUNS.values())}) id (?P<id>[0-9]{{1,10}})"
_FORMS = (
    ("missing", f"{_NAMES} which is not in "),
    ("full", f"{_NAMES} but (?P<words>the \\w+ (?:asset )?table is full.*?){_ZERO}"),
    ("failed", f"{_NAMES} (?:but|which did not load:) (?P<words>.*?){_ZERO}"),
    ("already-loaded", f"{_PACK} is already loaded"),
    ("second-load", f"{_PACK} has a second Load"),
    ("not-loaded", f"{_PACK} is not loaded"),
    ("note", rf"{FOLDERS[Kind.MESH]}[/\\](?P<stem>[^/\\]+)\.glb loaded, but (?P<words>.*)"),
    ("scan", f" holds .*; {_NAME} loads "),
    ("bad-clip-id", f"clip id (?P<id>[0-9]{{1,10}}) is not a Clip of mesh {_NAME}"),
    ("upload-failed", f"mesh {_NAME} texture upload failed"),
    ("stale-id", f"{_ID} is from an unloaded pack"),
    ("unknown-id", f"{_ID} is not in the table"),
    ("zero-id", f"{_ID} (?:is the fallback|is no Sound|names no Image)"),
)
_ESCAPE = re.compile(r"\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8}|\\.")
_UNESCAPES = {letter: character for character, letter in ESCAPES.items()}
_KINDS = {noun: kind for kind, noun in NOUNS.items()}


def parse_log(text: str) -> list[PastedLine]:
    """The lines about assets. Other lines, and whatever a terminal put before a line, are passed over."""
    return [parsed for line in text.split("\n") if (parsed := parse_log_line(line))]


def parse_log_line(line: str) -> PastedLine | None:
    line = line[:_LONGEST_LINE].strip()
    for code, form in _FORMS:
        if match := re.search(form, line):
            parts = match.groupdict()
            return PastedLine(
                code,
                _unquoted(parts["pack"]) if "pack" in parts else None,
                _unquoted(parts["name"]) if "name" in parts else parts.get("stem"),
                parts.get("words"),
                _KINDS.get(parts.get("noun", "")),
                int(parts["id"]) if "id" in parts else None,
            )
    return None


def _unquoted(text: str) -> str:
    return _ESCAPE.sub(lambda match: _unescaped(match[0]), text)


def _unescaped(escape: str) -> str:
    if len(escape) == 2:
        return _UNESCAPES.get(escape[1], escape[1])
    return chr(min(int(escape[2:], 16), sys.maxunicode))
