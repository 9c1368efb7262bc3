"""The Load and Unload commands of one step, and how they are spelt in scenarios and on the command line."""

import shlex
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from asset_studio.core.errors import AssetError

_HOW = "Write it as load PACK or unload PACK, with quotes round a name that has spaces: load 'my pack'."


class Verb(StrEnum):
    """What a command does to its pack."""

    LOAD = "load"
    UNLOAD = "unload"


class PackCommand(NamedTuple):
    """One Load or Unload of a scenario, by the pack's name."""

    verb: Verb
    pack: str

    def __str__(self) -> str:
        return f"{self.verb} {self.pack if self.pack.isalnum() else shlex.quote(self.pack)}"


StepCommands = tuple[PackCommand, ...]
"""What one call of the game returns. The engine draws a frame after each step."""


def format_step(step: StepCommands) -> str:
    return "; ".join(map(str, step))


def parse_step(text: str) -> StepCommands:
    """Reads `load b; unload 'my pack'`. Blank text is a frame in which nothing is asked."""
    commands = (_words(part, text) for part in _split_commands(text))
    return tuple(_command(words, text) for words in commands if words)


def _split_commands(text: str) -> Iterable[str]:
    """Splits at each semicolon that is neither quoted nor escaped; shlex cannot tell `;` from `';'`."""
    start, quote, escaped = 0, "", False
    for index, character in enumerate(text):
        if escaped:
            escaped = False
        elif character == "\\" and quote != "'":
            escaped = True
        elif quote:
            quote = "" if character == quote else quote
        elif character in "'\"":
            quote = character
        elif character == ";":
            yield text[start:index]
            start = index + 1
    yield text[start:]


def _words(part: str, text: str) -> list[str]:
    try:
        return shlex.split(part)
    except ValueError as error:
        raise AssetError("bad-step", f'the step "{text}" has a quote or an escape left open', _HOW) from error


def _command(words: list[str], text: str) -> PackCommand:
    verb = words[0].lower()
    if len(words) != 2 or verb not in tuple(Verb):
        raise AssetError("bad-step", f'the step "{text}" is not a Load or an Unload of one pack', _HOW)
    return PackCommand(Verb(verb), words[1])
