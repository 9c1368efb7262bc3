"""Splits a place of the library into kits. It lists folders, and opens no file."""

import hashlib
import os
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from pathlib import Path

from asset_studio import __version__
from asset_studio.core.files import read_error
from asset_studio.core.sources import FolderSource, Stamp, file_stamp
from asset_studio.formats.kind import Kind
from asset_studio.formats.table import format_of
from asset_studio.jobs.importing.discovery import is_litter
from asset_studio.jobs.importing.models import copy_group, folder_words
from asset_studio.jobs.importing.stems import GENERIC_FOLDERS
from asset_studio.project.library.items import Kit, KitPlan, Obstacle, library_key

_PART_NAMES = GENERIC_FOLDERS | {
    *("textures", "texture", "tex", "maps", "images", "materials", "previews", "preview", "samples"),
    *("isometric", "side", "audio", "sounds", "sound", "sky", "skies", "animations"),
}
"""What the folders inside a kit are called."""
_KIT_FILES = re.compile(r"licen[cs]e.*|package\.json|(packs|assets)\.toml|main\.roc", re.IGNORECASE)
_NEVER_KITS = ("node_modules", "$RECYCLE.BIN", "System Volume Information", "lost+found")
_UNFINISHED = (".part", ".crdownload", ".download", ".partial", ".tmp")
_MOUNTS = ("/mnt/", "/media/", "/Volumes/")
_MOST_FOLDERS_DEEP = 64
_FACES = 6


@dataclass(slots=True)
class _PlaceFolder:
    """One folder of a place, with all below it."""

    path: str
    files: list[str] = field(default_factory=list)
    children: list["_PlaceFolder"] = field(default_factory=list)

    @property
    def is_part(self) -> bool:
        return _PART_NAMES.issuperset(folder_words(posixpath.basename(self.path)))

    def all_files(self) -> Iterator[str]:
        yield from self.files
        for child in self.children:
            yield from child.all_files()

    @property
    def has_licence(self) -> bool:
        """Or a file that makes it a package or a game."""
        return any(_KIT_FILES.fullmatch(posixpath.basename(each)) for each in self.files)

    def has_folder(self, names: Set[str]) -> bool:
        return any(posixpath.basename(each.path).casefold() in names for each in self.children)

    def holds_several(self) -> bool:
        """One model with its textures, or one sky, is too little for a kit."""
        files = [(format_of(each).kind, each) for each in self.all_files()]
        if models := {copy_group(path) for kind, path in files if kind is Kind.MESH}:
            return len(models) > 1
        kinds = [kind for kind, _ in files]
        return kinds.count(Kind.SOUND) > 1 or kinds.count(Kind.IMAGE) > _FACES + 1


def find_kits(place: str, others: Sequence[str], known: Mapping[str, str]) -> list[KitPlan] | None:
    """None if it is away. What lies in the `others` places is theirs. `known` has the stamps of its kits."""
    if os.path.isfile(place):  # noqa: PTH113 (never raises)
        return [_zip_plan(place, place)]
    if not os.path.isdir(place):  # noqa: PTH112 (never raises)
        return None
    walk = _PlaceWalk(place, others)
    top = walk.folder("", 0)
    walk.follow_links()
    if known and place.startswith(_MOUNTS) and not (top.files or top.children or walk.zips):
        return None  # where a drive is mounted when it is there
    plans = [_zip_plan(place, os.path.join(place, each)) for each in walk.zips]  # noqa: PTH118
    source = FolderSource(place)
    for folder, files in _split(top):
        stamp = _token(place, [(each, source.stamp(each)) for each in files])
        key = library_key(place, folder)
        kit = Kit(key, Path(place, folder).name or place, place, place, False, folder, stamp)
        plans += [KitPlan(kit, () if known.get(key) == stamp else files)] if files else []
    for folder, problem in walk.locked.items():
        key, name = library_key(place, folder), Path(place, folder).name
        plans.append(KitPlan(Kit(key, name, place, place, False, folder, "locked", (), True, problem)))
    return sorted(plans, key=lambda each: each.kit.name.casefold())


def _zip_plan(place: str, file: str) -> KitPlan:
    stamp = _token(place, [(file, file_stamp(file))])
    return KitPlan(Kit(library_key(file), Path(file).stem, place, file, True, stamp=stamp))


def _token(place: str, stamps: Sequence[tuple[str, Stamp | None]]) -> str:
    return hashlib.sha256(ascii((__version__, place, stamps)).encode()).hexdigest()[:16]


def _split(folder: _PlaceFolder) -> Iterator[tuple[str, list[str]]]:
    """Each kit's folder and files. What is no kit of its own stays with the folder around it."""
    several = [each for each in folder.children if not each.is_part and each.holds_several()]
    marked = [each for each in several if each.has_licence or each.has_folder(GENERIC_FOLDERS)]
    if folder.has_licence:
        kits = [each for each in marked if each.has_licence]
    elif folder.path or folder.has_folder({"textures"}):
        kits = marked  # the others are its categories
    else:
        kits = several
    own = {each.path for each in kits}
    rest = (path for each in folder.children if each.path not in own for path in each.all_files())
    yield folder.path, [*folder.files, *rest]
    for each in kits:
        yield from _split(each)


class _PlaceWalk:
    """Lists a place once, however its links run."""

    def __init__(self, place: str, others: Sequence[str]) -> None:
        self.zips: list[str] = []
        self.locked: dict[str, Obstacle] = {}
        self._place = place
        self._taken = {place, *others}
        """Real paths, each of which is listed under another name or by another place."""
        self._links: list[tuple[_PlaceFolder, str, int]] = []

    def folder(self, path: str, depth: int) -> _PlaceFolder:
        found = _PlaceFolder(path)
        try:
            with os.scandir(os.path.join(self._place, path)) as listing:  # noqa: PTH118
                entries = sorted(listing, key=lambda each: each.name)
            for entry in entries:
                name, inside = entry.name, f"{path}/{entry.name}" if path else entry.name
                if is_litter(name) or name in _NEVER_KITS or name.endswith(_UNFINISHED):
                    continue
                if entry.is_symlink():
                    self._links.append((found, inside, depth))
                elif entry.path not in self._taken:
                    self._note(found, inside, entry.is_dir(), depth)
        except PermissionError as error:
            problem = read_error(error, path)
            self.locked[path] = Obstacle(problem.code, problem.cause, problem.remedy)
        except OSError:
            pass  # it has just gone
        return found

    def follow_links(self) -> None:
        """Those that lead out of the library. A link to a side file counts in any case: a model names it."""
        for folder, path, depth in self._links:  # it grows meanwhile
            real = Path(os.path.realpath(Path(self._place, path)))
            is_dir, is_model = os.path.isdir(real), format_of(path).kind is Kind.MESH  # noqa: PTH112
            if not (is_dir or os.path.isfile(real)):  # noqa: PTH113 (never raises)
                continue
            is_twin = any(
                real.is_relative_to(each) or Path(each).is_relative_to(real) for each in self._taken
            )
            if not is_twin:
                self._taken.add(str(real))
            if not (is_twin and (is_dir or is_model or path.lower().endswith(".zip"))):
                self._note(folder, path, is_dir, depth)

    def _note(self, folder: _PlaceFolder, path: str, is_dir: bool, depth: int) -> None:
        if is_dir:
            folder.children += [self.folder(path, depth + 1)] if depth < _MOST_FOLDERS_DEEP else []
        # Sketchfab's `source/chair.zip` needs the `textures` beside its folder.
        elif path.lower().endswith(".zip") and posixpath.basename(folder.path) != "source":
            self.zips.append(path)
        else:
            folder.files.append(path)
