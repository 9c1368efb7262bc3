"""Which names the game's source spells, for whoever is about to rename a file or drop a joint."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.project.source.roc.sources import read_source, roc_files, shown_path
from asset_studio.project.source.roc.tokens import RocSyntaxError, TokenKind, tokenize


@dataclass(frozen=True, slots=True)
class Mention:
    """A line of the game's source that spells an asset's name."""

    file: str
    """Relative to the game folder."""
    line: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.text}"


def lines_naming(game: Path, name: str) -> list[Mention]:
    """The lines with a string that is exactly `name`."""
    mentions = []
    for path, source in _sources(game):
        lines = source.split("\n")
        numbers = sorted({number for number, text in _strings(source) if text == name})
        mentions += [Mention(shown_path(path, game), number, lines[number - 1].strip()) for number in numbers]
    return mentions


def strings_in(game: Path) -> frozenset[str]:
    return frozenset(text for _, source in _sources(game) for _, text in _strings(source))


def _sources(game: Path) -> Iterator[tuple[Path, str]]:
    """A file that cannot be read names nothing."""
    for path in roc_files(game):
        with suppress(AssetError):
            yield path, read_source(path)


def _strings(source: str) -> list[tuple[int, str]]:
    """Each whole string, after the number of its line."""
    try:
        tokens = tokenize(source)
    except RocSyntaxError:  # a file in mid-edit still names what it names
        lines = enumerate(source.split("\n"), 1)
        return [(number, text) for number, line in lines for text in re.findall('(?="([^"]*)")', line)]
    return [
        (token.line, token.text)
        for index, token in enumerate(tokens)
        if token.kind is TokenKind.TEXT and tokens[index - 1].partner == index + 1
    ]
