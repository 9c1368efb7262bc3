"""What the library holds: kits, their items, and what an import would make of each. Plain values."""

import os
import posixpath
from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct, structs

from asset_studio.core.errors import AssetError
from asset_studio.formats.kind import Kind
from asset_studio.project.facts import Facts

_KEY_PREFIX = "library:"


def library_key(root: str, path: str = "") -> str:
    """Of the file at `path` under a folder or in a zip. `root` is absolute, and has no links in it."""
    return _KEY_PREFIX + f"{root.replace(os.sep, '/').rstrip('/')}/{path}".rstrip("/")


def is_library_key(name: str) -> bool:
    """Tells a key from the name of a game's asset, so that one selection can hold both."""
    return name.startswith(_KEY_PREFIX)


class Obstacle(Struct, frozen=True, gc=False, array_like=True):
    """Why something cannot be read or imported: the parts of an `AssetError`."""

    code: str
    cause: str
    remedy: str = ""

    @classmethod
    def of(cls, error: AssetError | None) -> "Obstacle | None":
        return cls(error.code, error.cause, error.remedy) if error else None

    def __str__(self) -> str:
        return f"{self.cause[:1].upper()}{self.cause[1:]}. {self.remedy}".rstrip()


class LibraryItem(Struct, frozen=True, gc=False, array_like=True):
    """One asset of the library, whatever number of files it takes."""

    key: str
    """From where its file lies, so it outlasts the index and any regrouping into kits."""
    kit: str
    """The key of its kit."""
    kind: Kind
    caption: str
    """The name that an import would give it."""
    folder: str
    """Under its kit, without the folders that only name a format."""
    paths: tuple[str, ...]
    """Under its kit's root: one file, or a sky's six."""
    version: str
    """Changes when any file that it rests on does."""
    copies: tuple[str, ...] = ()
    """The same model in other formats."""
    zips: tuple[str, ...] = ()
    """The leading parts of its path that are zips, outermost first."""
    can_be_sky: bool = False
    problem: Obstacle | None = None
    facts: Facts | None = None
    """None until it has been read."""
    hashes: tuple[str, ...] = ()
    """By which a game would know it."""
    side_files: tuple[str, ...] = ()
    stamp: str = ""
    """Of its own and its side files when they were read. Empty if any other file could matter too."""

    @property
    def formats(self) -> tuple[str, ...]:
        """Such as ("glb", "fbx", "obj"), from the one that is imported."""
        return tuple(dict.fromkeys(each.rpartition(".")[2].lower() for each in (*self.paths, *self.copies)))

    @property
    def size(self) -> tuple[float, float, float] | None:
        """A mesh's width, height and depth, in metres."""
        return self.facts.size if self.facts else None

    @property
    def origin(self) -> str:
        """Where its file lies, or the first face of a sky."""
        return os.path.normpath(self.key.removeprefix(_KEY_PREFIX))

    @property
    def file_name(self) -> str:
        return posixpath.basename(self.paths[0])

    def with_facts_of(self, read: "LibraryItem") -> "LibraryItem":
        kept = ("version", "facts", "hashes", "side_files", "stamp")
        return structs.replace(self, **{name: getattr(read, name) for name in kept})


class Kit(Struct, frozen=True, gc=False):
    """A zip or a folder of the library whose assets belong together."""

    key: str
    name: str
    place: str
    """The folder or zip that was added, which is or holds it."""
    root: str
    """What its items' paths are under: the zip, or else the place."""
    is_zip: bool
    folder: str = ""
    """Under the root."""
    stamp: str = ""
    """Of its listing."""
    keys: tuple[str, ...] = ()
    """Of its items: meshes, skies, sounds and images, each by name."""
    is_surveyed: bool = False
    """Until then its items come from file names alone, and the pictures beside models are held back."""
    problem: Obstacle | None = None
    away: bool = False
    """Its place cannot be reached. It can be searched, and not previewed or imported."""


class KitPlan(Struct, frozen=True):
    """A kit that is still to be looked through."""

    kit: Kit
    files: Sequence[str] = ()
    """Under its root. A zip lists its own, and a kit that has not changed needs none."""


class ImportStatus(StrEnum):
    """What an item would be after an import, as its badge shows."""

    FINE = "fine"
    NEEDS_LOSSY = "needs-lossy"
    LOOKS_WRONG = "looks-wrong"
    FAILS = "fails"


_HEADLINES = {
    ImportStatus.FINE: "Fine after import",
    ImportStatus.NEEDS_LOSSY: "Needs lossy repairs",
    ImportStatus.LOOKS_WRONG: "Looks wrong after import",
    ImportStatus.FAILS: "Cannot be imported",
}


class ImportVerdict(Struct, frozen=True, gc=False):
    """What importing one item for one target would give."""

    status: ImportStatus
    why: str = ""
    """Whole sentences. Empty if there is nothing to say."""
    share: float | None = None
    """How much of a mesh would look different in the engine."""

    @property
    def headline(self) -> str:
        return _HEADLINES[self.status]
