"""Finds what files, folders and zips hold that could be assets. It only reads."""

import os
import posixpath
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NoReturn

from asset_studio.core.errors import AssetError, naming
from asset_studio.core.files import read_error
from asset_studio.core.images import decode_image, image_size
from asset_studio.core.sources import FolderSource, MountedSource, Source, ZipSource, require_zip_limits
from asset_studio.formats.load import read_for_games, read_image
from asset_studio.formats.readers import light_size
from asset_studio.formats.table import format_of, readable_kind, suffix_of, why_unread
from asset_studio.jobs.importing.candidate import Candidate
from asset_studio.jobs.importing.models import fold_copies, is_showcase, is_spare_map, model_stem, side_files
from asset_studio.jobs.importing.stems import GENERIC_STEMS, kit_of, telling_folder, told_apart
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.workers.running import Runner, run_here
from asset_studio.repair.sky.face_names import face_sets
from asset_studio.repair.sky.layouts import has_holes, layout_of, looks_like_sky
from asset_studio.targets.verdict import Kind

_ORDER = (Kind.MESH, Kind.SKY, Kind.SOUND, Kind.IMAGE, Kind.FILE)
_COMPANIONS = (".bin", ".mtl")
_FOLDERS_UP = 2
_SKY_ASPECT = 1.9
"""A picture of light is a sky from this wide on, even if it is cropped. A 16:9 render is not."""
_MOST_ZIPS_DEEP = 4


@dataclass(frozen=True, slots=True)
class _Download:
    """One folder, zip or set of picked files to look through."""

    source: Source
    place: Path
    files: Sequence[str]
    picked: bool = False
    """The user named each file, so none is passed over without a word."""
    depth: int = 0
    """How many zips it is inside, itself included."""
    mounted: "_Download | None" = None
    """The same files as a folder of the download around them, where Sketchfab puts their textures."""

    def unzipped(self, path: str, source: ZipSource) -> "_Download":
        """The zip at `path`. One that was picked gets nothing from around it."""
        files, home = _listed(source), self.mounted or self
        folder = (self.place / path).relative_to(home.place).as_posix()
        inside = [f"{folder}/{each}" for each in files]
        mounted = _Download(MountedSource(home.source, folder, source), home.place, inside)
        return _Download(
            source, self.place / path, files, False, self.depth + 1, None if self.picked else mounted
        )

    def candidate(
        self,
        path: str,
        kind: Kind,
        *,
        copies: Sequence[str] = (),
        can_be_sky: bool = False,
        problem: AssetError | None = None,
    ) -> Candidate:
        stem = model_stem(path)
        origin = str(self.place / path)
        if kind is Kind.MESH and stem.casefold() in GENERIC_STEMS and not self._is_own_scene(path):
            stem = telling_folder(origin) or stem
        return Candidate(self.source, (path,), stem, kind, origin, tuple(copies), can_be_sky, problem)

    def sky(self, name: str, faces: tuple[str, ...]) -> Candidate:
        origin = str((self.place / faces[0]).parent)
        return Candidate(self.source, faces, name or self.folder_name(faces[0]), Kind.SKY, origin)

    def _is_own_scene(self, path: str) -> bool:
        """One that the user picked may be a level. Sketchfab's licence beside it tells that it is not."""
        licence = posixpath.join(posixpath.dirname(path), "license.txt")
        return self.picked and model_stem(path) == "scene" and not self.source.stamp(licence)

    def folder_name(self, path: str) -> str:
        folder = posixpath.basename(posixpath.dirname(path))
        return folder or Path(os.path.abspath(self.place)).name.removesuffix(".zip")  # noqa: PTH100 (keeps links)


def discover(
    paths: Sequence[Path],
    as_kind: Kind | None = None,
    progress: Progress | None = None,
    run: Runner = run_here,
) -> list[Candidate]:
    """Meshes, skies, sounds, then images. `as_kind` overrules what each picture is taken for."""
    search = _Finder(as_kind, progress or Progress(), run)
    search.progress.start(0, "Looking through the files")
    found = [candidate for download in _downloads(paths, run) for candidate in search.through(download)]
    wholes = [path for path in paths if path.suffix.lower() == ".zip" or path.is_dir()]
    found = [replace(each, kit=kit_of(each.origin, wholes)) for each in told_apart(found, run)]
    found += [candidate for path in dict.fromkeys(paths) for candidate in _locked_folders(path)]
    return _in_order(found)


def discover_among(source: Source, place: Path, files: Sequence[str] | None) -> list[Candidate]:
    """The same for some `files` of the folder at `place`, or for all of a zip. It is for a worker."""
    search = _Finder(None, Progress(), run_here)
    return _in_order(told_apart(list(search.through(_part(source, place, files))), run_here))


def guess_among(
    source: Source, place: Path, files: Sequence[str] | None, all_pictures: bool
) -> list[Candidate]:
    """What the names alone tell of that. Beside models most pictures are textures, so those are left out."""
    download = _part(source, place, files)
    models = fold_copies(source, filter(_is_model, download.files), _refuse)
    found = [
        download.candidate(best, Kind.MESH, copies=rest, problem=why_unread(best)) for best, *rest in models
    ]
    found += [
        download.candidate(each, Kind.SOUND) for each in download.files if readable_kind(each) is Kind.SOUND
    ]
    pictures = dict.fromkeys(filter(_is_picture, download.files if all_pictures or not models else ()))
    for name, faces in list(face_sets(pictures)):
        found.append(download.sky(name, faces))
        for each in faces:
            del pictures[each]
    return _in_order([*found, *(download.candidate(each, Kind.IMAGE) for each in pictures)])


def _part(source: Source, place: Path, files: Sequence[str] | None) -> _Download:
    return _Download(source, place, _listed(source) if files is None else files, depth=int(files is None))


def _refuse(_job: object, path: str, /) -> NoReturn:
    """The `Runner` that reads nothing."""
    raise AssetError("unread", "it is not read yet", path=path)


def _in_order(found: Iterable[Candidate]) -> list[Candidate]:
    return sorted(
        found, key=lambda each: (each.problem is not None, _ORDER.index(each.kind), each.stem.lower())
    )


def _downloads(paths: Sequence[Path], run: Runner) -> list[_Download]:
    """Picked files come first: after `import *`, their textures may lie in one of the folders."""
    picked: dict[Path, list[str]] = defaultdict(list)
    folders = []
    for path in dict.fromkeys(paths):
        try:
            is_folder = stat.S_ISDIR(path.stat().st_mode)
        except (OSError, ValueError) as error:
            raise read_error(error, str(path)) from error
        if is_folder:
            source = FolderSource(path)
            source.entries("")  # raises for a folder that cannot be listed
            folders.append(_Download(source, path, _listed(source)))
        elif not path.name.startswith("._"):
            picked[path.parent].append(path.name)
    return [_picked(folder, names, run) for folder, names in picked.items()] + folders


def _locked_folders(path: Path) -> Iterator[Candidate]:
    """A source's walk passes over these in silence, and they may hold what the user came for."""
    errors: list[OSError] = []
    for _, children, _ in os.walk(path, onerror=errors.append):
        children[:] = [name for name in children if not is_litter(name)]
    for error in errors:
        if isinstance(error, PermissionError):
            name, problem = Path(error.filename).name, read_error(error, error.filename)
            yield Candidate(FolderSource(path), (name,), name, Kind.FILE, error.filename, problem=problem)


def picked_file(file: Path) -> tuple[Source, str]:
    """The root in which a loose model finds its side files, and its path there."""
    download = _picked(file.parent, [file.name], run_here)
    return download.source, download.files[0]


def _picked(folder: Path, names: list[str], run: Runner) -> _Download:
    """Reaches up for `../textures/a.png`. Only for pictures: a model must not pull private files in."""
    here, real = _Download(FolderSource(folder), folder, names, True), folder.resolve()
    if not (above := real.parents[:_FOLDERS_UP]):
        return here
    source, prefix = FolderSource(above[-1]), f"{real.relative_to(above[-1]).as_posix()}/"
    paths = [prefix + name for name in names]
    outside = [
        each
        for path in paths
        if readable_kind(path) is Kind.MESH
        for each in side_files(source, path, (), run)
        if not each.startswith(prefix)
    ]
    if any(map(source.stamp, outside)) and all(map(_is_picture, outside)):
        return _Download(source, above[-1], paths, True)
    return here


def _is_model(path: str) -> bool:
    return format_of(path).kind is Kind.MESH


def _is_picture(path: str) -> bool:
    return readable_kind(path) is Kind.IMAGE


def _listed(source: Source) -> list[str]:
    return [path for path in source.walk() if not any(map(is_litter, path.split("/")))]


def is_litter(name: str) -> bool:
    """Hidden files and folders, among them the `._` companions that macOS adds."""
    return name.startswith(".") or name == "__MACOSX"


class _Finder:
    """Finds the candidates of downloads, leaving out their models' own textures."""

    def __init__(self, as_kind: Kind | None, progress: Progress, run: Runner) -> None:
        self.progress = progress
        self._run = run
        self._zipped = (0, 0)
        """The files and bytes of the outermost zip so far."""
        self._as_kind = as_kind
        self._textures: dict[tuple[str, int | None], dict[tuple[Source, str], None]] = defaultdict(dict)
        """Where they lie, by file name and size, since kits put a copy beside each format."""

    def through(self, download: _Download) -> Iterator[Candidate]:
        files, home = download.files, download.mounted or download
        models = fold_copies(home.source, filter(_is_model, home.files), self._run)
        pictures, nearby = list(filter(_is_picture, files)), list(filter(_is_picture, home.files))
        self.progress.total += len(models) + len(pictures)
        for best, *copies in models:
            self._note_textures(home.source, [best, *copies], nearby)
            yield home.candidate(best, Kind.MESH, copies=copies, problem=why_unread(best))
        known = {*pictures, *filter(_is_model, files)}
        # Zips are opened first, since their models may use the pictures here.
        others = [
            each for path in files if path not in known for each in self._other(download, path, bool(models))
        ]
        stems = {model_stem(group[0]) for group in models}
        free = [
            path
            for path in pictures
            if not self._is_texture(download.source, path)
            and not (models and not download.picked and (is_showcase(path, stems) or is_spare_map(path)))
        ]
        yield from self._pictures(download, free)
        yield from others
        if not known and not others:
            problem = AssetError("no-assets", "it holds no model, sky, sound or picture")
            name = download.folder_name("")
            yield Candidate(download.source, (name,), name, Kind.FILE, str(download.place), problem=problem)

    def _note_textures(self, source: Source, copies: list[str], pictures: list[str]) -> None:
        for path in [each for each in copies if readable_kind(each)] or copies:
            self.progress.check()
            for each in side_files(source, path, pictures, self._run):
                self._textures[_identity(source, each)][source, each] = None
        self.progress.advance()

    def _is_texture(self, source: Source, path: str) -> bool:
        """By its bytes in the end: any two TGA or DDS files of one width and height have one size."""
        alike = self._textures.get(_identity(source, path), {})
        with suppress(AssetError):
            return (source, path) in alike or any(source.read(path) == at.read(each) for at, each in alike)
        return True  # its model's report says that it cannot be read

    def _pictures(self, download: _Download, paths: list[str]) -> Iterator[Candidate]:
        sets = [] if self._as_kind is Kind.IMAGE else list(face_sets(paths))
        sets = [
            each for each in sets if self._as_kind or not _is_sprite(download.source, each[1][0], self._run)
        ]
        for name, faces in sets:
            yield download.sky(name, faces)
        taken = {path for _, faces in sets for path in faces}
        for path in paths:
            self.progress.check()
            if path not in taken:
                yield _picture(download, path, self._as_kind, self._run)
            self.progress.advance()

    def _other(self, download: _Download, path: str, has_models: bool) -> Iterator[Candidate]:
        if readable_kind(path) is Kind.SOUND:
            yield download.candidate(path, Kind.SOUND)
        elif suffix_of(path) == ".zip":
            yield from self._zip(download, path)
        elif problem := why_unread(path):
            if not self._is_texture(download.source, path):  # else its model's report names it
                yield download.candidate(path, format_of(path).kind, problem=problem)
        elif download.picked and not (has_models and suffix_of(path) in _COMPANIONS):
            problem = AssetError("not-an-asset", "it is not a model, a sound or a picture")
            yield download.candidate(path, Kind.FILE, problem=problem)

    def _zip(self, outer: _Download, path: str) -> Iterator[Candidate]:
        """A zip and all those inside it share one zip's limits."""
        try:
            if not isinstance(outer.source, ZipSource):
                source, self._zipped = ZipSource(outer.place / path), (0, 0)
            elif outer.depth < _MOST_ZIPS_DEEP:
                require_zip_limits(*self._zipped)
                source = outer.source.nested(path)
            else:
                cause = f"it lies inside {outer.depth} other zips"
                raise AssetError("nested-zip", cause, "Unpack the outer ones, and import that.")
            sizes = source.sizes
            self._zipped = self._zipped[0] + len(sizes), self._zipped[1] + sum(sizes)
            require_zip_limits(*self._zipped)
        except AssetError as error:
            yield outer.candidate(path, Kind.FILE, problem=error)
        else:
            yield from self.through(outer.unzipped(path, source))


def _is_sprite(source: Source, path: str, run: Runner) -> bool:
    """Arrows and characters also come as left, right, up, down, front and back."""
    try:
        return run(partial(_has_holes, source, path), path)
    except AssetError:
        return False


def _has_holes(source: Source, path: str) -> bool:
    return has_holes(read_image(source, path)[0].pixels)


def _identity(source: Source, path: str) -> tuple[str, int | None]:
    stamp = source.stamp(path)
    return posixpath.basename(path), stamp[1] if stamp else None


def _picture(download: _Download, path: str, as_kind: Kind | None, run: Runner) -> Candidate:
    try:
        with naming(path):
            kind, can_be_sky = run(partial(_picture_kind, download.source, path, as_kind), path)
    except AssetError as error:
        return download.candidate(path, as_kind or Kind.IMAGE, problem=error)
    return download.candidate(path, kind, can_be_sky=can_be_sky)


def _picture_kind(source: Source, path: str, as_kind: Kind | None) -> tuple[Kind, bool]:
    """What it is taken for, and whether it could be a sky."""
    if format_of(path).holds_light:
        width, height = light_size(source.read(path))
        if width >= _SKY_ASPECT * height:
            return as_kind or Kind.SKY, True
    data, _ = read_for_games(source, path)
    width, height = image_size(data)
    shaped = layout_of(width, height) is not None
    kind = as_kind or (Kind.SKY if shaped and looks_like_sky(decode_image(data).pixels) else Kind.IMAGE)
    return kind, shaped or width > height
