"""How the tree groups a game's assets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat

from asset_studio.targets.verdict import Asset, Kind

Entry = Asset | str
"""One of the game's assets, or the key of one of the library's items."""

KIND_TITLES = {
    Kind.MESH: "Meshes",
    Kind.SKY: "Skies",
    Kind.SOUND: "Sounds",
    Kind.IMAGE: "Images",
    Kind.SHADER: "Shaders",
    Kind.FILE: "Other files",
}
_DEEPEST = 24
"""Folders below this depth are listed as one."""


@dataclass(slots=True, eq=False)
class Folder:
    """One group of the tree or the grid. Its rows are its folders, then its assets."""

    key: str = ""
    """Stays the same across rescans, so that a folder stays open or shut."""
    title: str = ""
    folders: list["Folder"] = field(default_factory=list)
    assets: list[Entry] = field(default_factory=list)
    on_disk: bool = False
    """A real folder, whose files go by their own names, rather than a heading."""
    starts_open: bool = True
    count: int = 0
    """Of the assets at any depth."""
    _names: list[str] | None = None

    def names(self) -> list[str]:
        """Of its own entries."""
        if self._names is None:
            self._names = names_of(self.assets)
        return self._names

    def walk(self) -> Iterator["Folder"]:
        yield self
        for folder in self.folders:
            yield from folder.walk()

    def entries(self) -> list[Entry]:
        return [entry for folder in self.walk() for entry in folder.assets]


def name_of(entry: Entry) -> str:
    """By which the selection knows it."""
    return entry.name if isinstance(entry, Asset) else entry


def names_of(entries: Sequence[Entry]) -> list[str]:
    """`name_of` each, without a Python call for each of 50,000."""
    return list(map(getattr, entries, repeat("name"), entries))  # type: ignore[arg-type]


def flat(assets: Sequence[Entry]) -> Folder:
    return Folder(assets=assets if isinstance(assets, list) else list(assets), count=len(assets))


def by_kind(assets: Sequence[Asset], laid_out: bool) -> Folder:
    """As rocco sees a game. If it lists nothing, the folder's files are all there is, and come first."""
    groups = {kind: Folder(kind, title) for kind, title in KIND_TITLES.items()}
    primitives = Folder("primitives", "Primitives", starts_open=False)
    ignored = []
    for asset in assets:
        if asset.ignored:
            ignored.append(asset)
        else:
            (groups[asset.kind] if asset.path else primitives).assets.append(asset)
    for group in (*groups.values(), primitives):
        group.count = len(group.assets)
    files = by_folder(ignored)
    if not laid_out:
        return files
    files.key, files.title, files.starts_open = "ignored", "Ignored by the engine", False
    files.on_disk = False
    folders = [each for each in (*groups.values(), primitives, files) if each.count]
    return Folder(folders=folders, count=len(assets))


def by_folder(assets: Sequence[Asset]) -> Folder:
    root = Folder(on_disk=True)
    known = {"": root}

    def folder_at(path: str) -> Folder:
        if path not in known:
            above, _, title = path.rpartition("/")
            if path.count("/") >= _DEEPEST:
                *pieces, title = path.split("/", _DEEPEST - 1)
                above = "/".join(pieces)
            known[path] = Folder(f"/{path}", title, on_disk=True)
            folder_at(above).folders.append(known[path])
        return known[path]

    for asset in assets:
        folder_at(asset.path.rpartition("/")[0]).assets.append(asset)
    for folder in reversed(list(root.walk())):
        folder.folders.sort(key=lambda each: each.title.casefold())
        folder.count = len(folder.assets) + sum(each.count for each in folder.folders)
    return root
