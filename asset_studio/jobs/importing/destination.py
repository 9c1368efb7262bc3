"""Where imported assets go, and what happens when a name is taken."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from asset_studio.project.file_names import name_key, numbered, safe_stem
from asset_studio.targets.naming import Naming
from asset_studio.targets.verdict import Kind, Scan


class OnClash(StrEnum):
    """What to do when an imported asset's name is taken."""

    SKIP = "skip"
    RENAME = "rename"
    REPLACE = "replace"


@dataclass(frozen=True, slots=True)
class Placement:
    """Where one imported asset goes, and what it is called."""

    name: str
    """What the engine calls it. For a sky that is loaded face by face, its folder."""
    base: str
    """Its path without the suffix."""
    pack_names: tuple[str, ...]
    clashes: bool = False
    """The name that was wanted is taken."""
    skipped: bool = False
    replaces: tuple[str, ...] = ()
    """The paths that hold this name now."""


class Destination:
    """Finds each imported asset its place, among the game's names and those already handed out."""

    def __init__(self, scan: Scan, naming: Naming) -> None:
        self._naming = naming
        self._existing: dict[str, list[str]] = defaultdict(list)
        for asset in (*scan.assets, *scan.ignored):
            self._existing[name_key(asset.path)].append(asset.path)
        folders = {folder for paths in self._existing.values() if (folder := posixpath.dirname(paths[0]))}
        for folder in folders:
            self._existing[name_key(folder)].append(folder)
        self._folders = {kind: naming.folder_for(kind, folders) for kind in Kind}
        self._claimed: set[str] = set()

    def start_over(self) -> None:
        self._claimed.clear()

    def find(self, kind: Kind, stem: str, suffix: str, on_clash: OnClash) -> Placement:
        """`suffix` matters only where it is part of the name."""
        folder = self._folders[kind]
        stem = safe_stem(stem, for_url=self._naming.in_urls)
        base = posixpath.join(folder, stem)
        holders, claimed = self._holders(kind, base, suffix), self._is_claimed(kind, base, suffix)
        if not holders and not claimed:
            return self._placement(kind, base, suffix)
        if on_clash is OnClash.SKIP:
            return self._placement(kind, base, suffix, clashes=True, skipped=True)
        if on_clash is OnClash.REPLACE and not claimed:
            # The game's own spelling stays, so that its packs and its code still find it.
            base = holders[0] if kind is Kind.SKY else posixpath.splitext(holders[0])[0]
            return self._placement(kind, base, suffix, clashes=True, replaces=holders)
        free = next(
            each
            for each in numbered(base)
            if not self._holders(kind, each, suffix) and not self._is_claimed(kind, each, suffix)
        )
        return self._placement(kind, free, suffix, clashes=True)

    def claim(self, placement: Placement) -> None:
        self._claimed.add(name_key(placement.name))

    def _holders(self, kind: Kind, base: str, suffix: str) -> list[str]:
        suffixes = self._naming.rival_suffixes(kind, suffix)
        paths = (path for each in suffixes for path in self._existing.get(name_key(base + each), ()))
        return sorted(set(paths), key=lambda path: (not path.startswith(base), path))

    def _is_claimed(self, kind: Kind, base: str, suffix: str) -> bool:
        return name_key(self._naming.name_at(kind, base, suffix)) in self._claimed

    def _placement(
        self,
        kind: Kind,
        base: str,
        suffix: str,
        clashes: bool = False,
        skipped: bool = False,
        replaces: Sequence[str] = (),
    ) -> Placement:
        name = self._naming.name_at(kind, base, suffix)
        return Placement(name, base, self._naming.pack_entries(kind, name), clashes, skipped, tuple(replaces))
