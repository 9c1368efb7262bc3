"""What there is to pick from, for a game's settings."""

import posixpath
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from asset_studio.core.sources import FolderSource
from asset_studio.formats.table import kind_of
from asset_studio.project.listing import MOST_SEARCHED, Listing
from asset_studio.targets.verdict import Kind

_MOST_OFFERED = 20
_DEEPEST_ROOT = 2


@dataclass(frozen=True, slots=True)
class SettingsChoices:
    """A game's files and decoders, as the settings page offers them."""

    files: tuple[str, ...] = ()
    """From the game's folder."""
    decoders: frozenset[str] = frozenset()
    """Those that its code registers."""

    def roots(self) -> list[str]:
        """The folders near the top that hold models, pictures or sounds, the fullest first."""
        folders = (file.split("/")[:-1] for file in self.files if kind_of(file) is not Kind.FILE)
        counts = Counter(
            "/".join(each[:depth])
            for each in folders
            for depth in range(1, min(len(each), _DEEPEST_ROOT) + 1)
        )
        return [folder for folder, _ in counts.most_common(_MOST_OFFERED)]

    def under(self, root: str) -> list[str]:
        prefix = f"{posixpath.normpath(root)}/".removeprefix("./")
        return [file.removeprefix(prefix) for file in self.files if file.startswith(prefix)]


def settings_choices(game: Path) -> SettingsChoices:
    """It reads the disk: not for the GUI thread."""
    from asset_studio.project.source.js.reader import read_web_code

    files = islice(Listing(skips_code=True).walk(FolderSource(game)), MOST_SEARCHED)
    return SettingsChoices(tuple(files), frozenset(read_web_code(game).decoders))


def ignorable(files: Sequence[str]) -> tuple[dict[str, int], dict[str, int]]:
    """Patterns for the top folders and for the kinds of file, each with how many files it would leave out."""
    folders = Counter(f"/{file.partition('/')[0]}/" for file in files if "/" in file)
    kinds = Counter(f"**/*{suffix}" for file in files if (suffix := posixpath.splitext(file)[1]))
    return dict(sorted(folders.most_common(_MOST_OFFERED))), dict(sorted(kinds.most_common(_MOST_OFFERED)))
