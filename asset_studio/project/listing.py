"""Which of the files under a game's root are its assets."""

import os
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.sources import FolderEntry, Source, Stamp
from asset_studio.formats.table import kind_of
from asset_studio.targets.bookkeeping import is_tool_folder
from asset_studio.targets.verdict import Kind, Scan

if TYPE_CHECKING:
    from asset_studio.targets.target import Target

SHIPPED_MARK = ".ship.json"
"""Lies in a folder that Ship wrote, which holds a second copy of the assets."""
BUILD_FOLDERS = ("dist", "build", "out", "coverage", "storybook-static")
"""What web tools write, with copies of the game's files."""
MOST_SEARCHED = 100_000
"""Of the files in a game's folder, when it is searched for a root."""

_CODE_SUFFIXES = (
    *(".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".js.map", ".css.map"),
    *(".html", ".htm", ".css", ".scss", ".sass", ".less", ".vue", ".svelte", ".astro", ".roc"),
)
_PROJECT_FILES = (
    *("package.json", "package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb"),
    *("jsconfig.json", "assets.toml"),
)


@dataclass(frozen=True, slots=True)
class Listing:
    """Scans a root, leaving out what is no asset. What it leaves out can still be read, as a side file."""

    ignore: tuple[str, ...] = ()
    skips_code: bool = False
    """Source files, node_modules and hidden folders."""

    def scan(self, target: "Target", assets: Assets) -> Scan:
        if not self.ignore and not self.skips_code:
            return target.scan(assets)
        return target.scan(Assets(_ListedSource(assets.source, self)))

    def walk(self, source: Source) -> Iterator[str]:
        return _ListedSource(source, self).walk()

    def hides(self, path: str) -> bool:
        """Whether the file at this path under the root is left out."""
        *folders, name = path.split("/")
        in_tools = self.skips_code and any(map(is_tool_folder, folders))
        return in_tools or self.hides_entry("/".join(folders), FolderEntry(name, False))

    def hides_entry(self, folder: str, entry: FolderEntry) -> bool:
        if self.skips_code and (is_tool_folder if entry.is_dir else _is_code)(entry.name):
            return True
        return any(is_match(each, posixpath.join(folder, entry.name), entry.is_dir) for each in self.ignore)


def is_built(file: str) -> bool:
    """Whether a path from the game's folder leads into a build."""
    return file.partition("/")[0] in BUILD_FOLDERS


def is_match(pattern: str, path: str, is_dir: bool = False) -> bool:
    """As a line of .gitignore: `**` is any folders, and a pattern with no `/` inside applies at any depth.

    What lies in a folder that matches, matches too.
    """
    pieces = [piece for piece in pattern.split("/") if piece not in ("", ".")]
    if not pieces:
        return False
    if "/" not in pattern.rstrip("/"):
        pieces.insert(0, "**")
    names = path.split("/")
    if pattern.endswith("/") and not is_dir:
        names.pop()
    if pieces[-1] == "**" and not is_dir:
        pieces.append("*")
    used = {0}  # how many of the names the pieces so far can stand for
    for piece in pieces:
        if piece == "**":
            used = set(range(min(used), len(names) + 1))
        else:
            used = {at + 1 for at in used if at < len(names) and _is_named(names[at], piece)}
        if not used:
            return False
    return True


def _is_named(name: str, piece: str) -> bool:
    return name == piece or fnmatchcase(name, piece)


def _is_code(name: str) -> bool:
    if name.startswith("."):  # but an engine trips over macOS's ._tree.glb, so that one is shown
        return kind_of(name) is Kind.FILE
    is_config = name in _PROJECT_FILES or (name.startswith("tsconfig") and name.endswith(".json"))
    return is_config or name.lower().endswith(_CODE_SUFFIXES)


class _ListedSource:
    """A source whose listings lack what a `Listing` leaves out."""

    def __init__(self, source: Source, listing: Listing) -> None:
        self.root = source.root
        self._source, self._listing = source, listing

    def read(self, path: str) -> bytes:
        return self._source.read(path)

    def stamp(self, path: str) -> Stamp | None:
        return self._source.stamp(path)

    def entries(self, folder: str) -> list[FolderEntry]:
        return [each for each in self._source.entries(folder) if not self._listing.hides_entry(folder, each)]

    def walk(self) -> Iterator[str]:
        """It never enters a folder that is left out: node_modules may hold more files than the game."""
        pending: list[tuple[str, frozenset[str]]] = [("", frozenset())]
        while pending:
            folder, above = pending.pop()
            real = os.path.realpath(f"{self.root}/{folder}")
            if real in above or (folder and self.stamp(folder + SHIPPED_MARK)):
                continue  # a link back up, or a release
            try:
                entries = self.entries(folder.rstrip("/"))
            except AssetError:
                continue
            yield from [folder + each.name for each in entries if not each.is_dir]
            pending += [(f"{folder}{each.name}/", above | {real}) for each in entries[::-1] if each.is_dir]
