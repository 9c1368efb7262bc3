"""Where the game's source spells an asset's name, for whoever is about to rename the file."""

from dataclasses import dataclass
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.project.source.roc.sources import read_source, roc_files, shown_path
from asset_studio.project.source.roc.tokens import RocSyntaxError, TokenKind, tokenize
from asset_studio.project.source.roc.writer import quoted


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
    """The lines with a string that is exactly `name`. A file that cannot be read has none."""
    mentions = []
    for path in roc_files(game):
        try:
            source = read_source(path)
        except AssetError:
            continue
        lines = source.split("\n")
        numbers = sorted(_line_numbers(source, name))
        mentions += [Mention(shown_path(path, game), number, lines[number - 1].strip()) for number in numbers]
    return mentions


def _line_numbers(source: str, name: str) -> set[int]:
    try:
        tokens = tokenize(source)
    except RocSyntaxError:  # a file in mid-edit still names what it names
        return {number for number, line in enumerate(source.split("\n"), 1) if quoted(name) in line}
    return {
        token.line
        for index, token in enumerate(tokens)
        if token.kind is TokenKind.TEXT and token.text == name and tokens[index - 1].partner == index + 1
    }
