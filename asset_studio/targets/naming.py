"""How the names in a game's packs and the files under its root correspond."""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from asset_studio.core.errors import AssetError
from asset_studio.core.sky import face_paths
from asset_studio.formats.table import kind_of
from asset_studio.targets.verdict import Asset, Kind

# Where there is no fixed layout, the first of these that a game already uses is taken, else the very first.
_USUAL_FOLDERS = {
    Kind.MESH: ("models", "meshes"),
    Kind.SKY: ("sky", "skies", "skyboxes"),
    Kind.SOUND: ("audio", "sounds", "sound", "sfx"),
    Kind.IMAGE: ("images", "textures", "img"),
}


@dataclass(frozen=True)
class Naming:
    """Turns names into files and back. Here a name is its file's path; an engine overrides what differs."""

    folders: Mapping[Kind, str] = field(default_factory=dict, hash=False)
    """The folder that each kind must lie in. Empty where any layout will do."""
    prefixes: tuple[str, ...] = ()
    """Those that tell a name's kind."""
    builtins: tuple[str, ...] = ()
    """The meshes that the engine makes itself, in id order. The first is the fallback."""
    listed_only: bool = False
    """Whether the engine loads only what its scan found, rather than asking for any path."""
    has_skies: bool = False
    """Whether one name loads a sky, rather than six that load its faces."""
    in_urls: bool = False
    """Whether a name becomes part of a URL, where some characters have a meaning."""

    def kind_of(self, name: str) -> Kind:
        """What the engine takes a name for, whether or not there is such a file."""
        return kind_of(name)

    def asset_name(self, entry: str) -> str:
        """The asset that a pack's entry reaches."""
        return entry

    def name_at(self, kind: Kind, base: str, suffix: str) -> str:
        """What the engine would call the file at `base + suffix`, or the sky in the folder `base`."""
        return base if kind is Kind.SKY else base + suffix

    def pack_entries(self, kind: Kind, name: str) -> tuple[str, ...]:
        """What a pack must list to load an asset."""
        return face_paths(name) if kind is Kind.SKY and not self.has_skies else (name,)

    def rival_suffixes(self, kind: Kind, suffix: str) -> tuple[str, ...]:
        """Those under which a file would have the name that one with `suffix` is to get."""
        return ("",) if kind is Kind.SKY else (suffix,)

    def folder_for(self, kind: Kind, used: Collection[str]) -> str:
        """Where a new asset goes. `used` are the folders that hold files now."""
        if self.folders:
            return self.folders.get(kind, "")
        tops, usual = {folder.split(posixpath.sep)[0] for folder in used}, _USUAL_FOLDERS.get(kind, ("",))
        return next((each for each in usual if each in tops), usual[0])

    def why_unloadable(self, kind: Kind) -> AssetError | None:
        """Why no asset of this kind could load."""
        return None

    def candidates(self, names: Iterable[str]) -> Iterator[Sequence[Asset]]:
        """For a root that cannot be listed: the files that each name could be. The first that exists wins."""
        return ((Asset(name, self.kind_of(name), name),) for name in sorted(names))
