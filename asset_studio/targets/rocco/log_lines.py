"""Reads a line pasted from a running rocco game, in either target's wording."""

import re
import sys

from asset_studio.core.near_names import pick_instead
from asset_studio.core.text import format_bytes
from asset_studio.targets.rocco.dialects import FOLDERS
from asset_studio.targets.rocco.words import ESCAPES, NOUNS
from asset_studio.targets.steps import PastedLine
from asset_studio.targets.verdict import Kind

_LONGEST_LINE = 4000
_QUOTED = r'"(?P<{}>(?:[^"\\]|\\.)*+)"'
_PACK, _NAME = f"pack {_QUOTED.format('pack')}", _QUOTED.format("name")
_NAMES, _ZERO = f"{_PACK} names {_NAME},", "(?:; its id is 0.*)?$"
_ID = rf"\b(?P<noun>{'|'.join(NOUNS.values())}) id (?P<id>[0-9]{{1,10}})"
_DRAW, _JOINT = "draw id (?P<id>[0-9]{1,20})", _QUOTED.format("joint")
_NO_SUCH_JOINT = f"but mesh {_NAME} has no such Joint(?:; its Joints are (?P<joints>.*))?"
_GAME = r"^(?:[^A-Za-z\x1b]|\x1b\[[0-9;]*m)*+game: "
"""After a time or a colour, but no word: `game: ` may also be a part of a path or of a name."""
_FORMS = (
    # First, since a game's own line may quote any of the others.
    ("lines-dropped", f"{_GAME}(?P<count>[0-9]{{1,10}}) lines dropped"),
    ("game-line", _GAME),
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
    ("attach-no-draw", f"an Attach names {_DRAW}, which the Frame did not place; joint {_JOINT}"),
    ("attach-no-skin", f"an Attach names {_DRAW}, whose mesh {_NAME} has no Skin; joint {_JOINT}"),
    ("unknown-joint", f"an Attach names joint {_JOINT} of {_DRAW}, {_NO_SUCH_JOINT}"),
    ("unknown-foot", f"{_DRAW} names foot {_JOINT}, {_NO_SUCH_JOINT}"),
    ("no-audio-device", r"the audio device did not open: (?P<reason>.*?)(?:\. The run has no sound.*)?$"),
    (
        "texture-cache",
        r"texture_cache live_images=(?P<count>[0-9]{1,10}) references=(?P<uses>[0-9]{1,10})"
        r".*? unique_payload_bytes=(?P<held>[0-9]{1,20}) referenced_payload_bytes=(?P<unshared>[0-9]{1,20})",
    ),
    ("frame-count", "Frame Count: (?P<count>[0-9]{1,20})"),
)
_MEANINGS = {
    "lines-dropped": "The game sent more than 32 Log Commands in one step, and {count} were dropped.",
    "game-line": "The game printed that itself, with a Log Command.",
    "attach-no-draw": 'No Draw has the id {id}, so nothing hangs on "{joint}". Give that id to a Draw.',
    "attach-no-skin": 'It has no skin, so it has no joint "{joint}" to attach to.',
    "unknown-joint": 'It has no joint "{joint}" to attach to. {instead}',
    "unknown-foot": 'It has no joint "{joint}" to ground as a foot. {instead}',
    "no-audio-device": "The computer's audio device did not open ({reason}). No asset is at fault.",
    "texture-cache": "{uses} textures share {count} images, which take {held} in place of {unshared}.",
    "frame-count": "Every run ends with that line. A healthy one prints no other.",
}
_ESCAPE = re.compile(r"\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8}|\\.")
_UNESCAPES = {letter: character for character, letter in ESCAPES.items()}
_KINDS = {noun: kind for kind, noun in NOUNS.items()}


def parse_log(text: str) -> list[PastedLine]:
    """The engine's lines. Other lines, and whatever a terminal put before a line, are passed over."""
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
                _meaning(code, parts) if code in _MEANINGS else parts.get("words"),
                _KINDS.get(parts.get("noun", "")),
                int(parts["id"]) if "id" in parts else None,
            )
    return None


def _meaning(code: str, parts: dict[str, str]) -> str:
    joint = _unquoted(parts.get("joint", ""))
    joints = [_unquoted(each) for each in re.findall(_QUOTED.format("each"), parts.get("joints") or "")]
    sizes: dict[str, str] = {
        key: format_bytes(int(parts[key])) for key in ("held", "unshared") if key in parts
    }
    instead = pick_instead(joint, joints, "joints") if joints else ""
    return _MEANINGS[code].format_map({**parts, **sizes, "joint": joint, "instead": instead}).rstrip()


def _unquoted(text: str) -> str:
    return _ESCAPE.sub(lambda match: _unescaped(match[0]), text)


def _unescaped(escape: str) -> str:
    if len(escape) == 2:
        return _UNESCAPES.get(escape[1], escape[1])
    return chr(min(int(escape[2:], 16), sys.maxunicode))
