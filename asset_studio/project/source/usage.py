"""Which files a game uses: those that its packs or its code name, and their side files."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from asset_studio.core.errors import AssetError
from asset_studio.core.sky import face_paths
from asset_studio.core.sources import Source
from asset_studio.formats.reading import InputFile
from asset_studio.formats.table import format_of, suffix_of
from asset_studio.project.project import Project
from asset_studio.project.source.code import game_code
from asset_studio.project.source.findings import Mention
from asset_studio.targets.verdict import Asset, Kind


@dataclass(frozen=True, slots=True)
class FileUsage:
    """What uses each file. All paths are under the root."""

    lines: Mapping[str, Sequence[Mention]] = field(default_factory=dict)
    """By path, the lines of code that name it or may mean it."""
    owners: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By side file, the names of the models that read it, whether or not those are in use."""
    in_use: frozenset[str] = frozenset()

    def lines_of(self, assets: Iterable[Asset]) -> list[Mention]:
        found = {each for asset in assets for each in self.lines.get(asset.path, ())}
        return sorted({each.place: each for each in sorted(found)}.values())

    def owners_of(self, assets: Sequence[Asset]) -> list[str]:
        """Other than themselves."""
        found = {name for asset in assets for name in self.owners.get(asset.path, ())}
        return sorted(found - {asset.name for asset in assets})


def usage_of(project: Project, waits_for_verdicts: bool = False) -> FileUsage:
    """Reads the code, and each model that has no verdict yet unless it `waits_for_verdicts`."""
    code = game_code(project)
    lines = code.mentions() if code else {}
    sides = {
        asset: found
        for asset in project.catalogue.assets
        if (found := _side_files(project, asset, waits_for_verdicts))
    }
    named = _named(project, lines)
    owners: dict[str, list[str]] = {}
    for asset, files in sides.items():
        for file in files:
            owners.setdefault(file, []).append(asset.name)
    beside = (file for asset, files in sides.items() if asset.path in named for file in files)
    return FileUsage(lines, owners, frozenset((*named, *beside)))


def files_in_use(project: Project) -> frozenset[str]:
    """The files that the game will ask for, and that are there. A sky gives its faces."""
    code = game_code(project)
    files = _named(project, code.mentions() if code else ())
    for asset in [each for each in project.catalogue.assets if each.path in files]:
        if asset.kind is Kind.SKY:
            verdict = project.catalogue.verdict(asset.name)
            files.remove(asset.path)
            files.update((verdict and verdict.files) or face_paths(asset.path))
        elif project.target.naming.in_urls:  # rocco opens no file beside a mesh
            files.update(_side_files(project, asset, waits_for_verdicts=False))
    listed = {asset.path for asset in project.catalogue.assets}
    return frozenset(file for file in files if file in listed or project.assets.source.stamp(file))


def _named(project: Project, in_code: Iterable[str]) -> set[str]:
    packed = map(project.target.naming.asset_name, project.packs.state.packed)
    return {
        *in_code,
        *(asset.path for asset in map(project.catalogue.get, packed) if asset and not asset.ignored),
    }


def _side_files(project: Project, asset: Asset, waits_for_verdicts: bool) -> Sequence[str]:
    if asset.kind is Kind.MESH:
        verdict = project.catalogue.verdict(asset.name)
        if verdict or waits_for_verdicts:
            return verdict.side_files if verdict else ()
    elif format_of(asset.path).kind is not Kind.MESH:
        return ()
    source = project.assets.source
    return _read_side_files(source, asset.path, source.stamp(asset.path))  # type: ignore[arg-type]  # by identity


@lru_cache(maxsize=4096)
def _read_side_files(source: Source, path: str, stamp: object) -> tuple[str, ...]:
    """A model that does not read names nothing."""
    with suppress(AssetError):
        file = InputFile(source.read(path), path, source)
        return (*_material_libraries(file), *format_of(path).side_files(file))
    return ()


def _material_libraries(file: InputFile) -> list[str]:
    if suffix_of(file.path) != ".obj":
        return []
    from asset_studio.formats.obj.library import find_libraries
    from asset_studio.formats.obj.statements import obj_text
    from asset_studio.formats.side_files import SideFileFinder

    finder = SideFileFinder(file.source)
    found, missing = find_libraries(obj_text(file.data), file.path, finder.find)
    return [*found, *(finder.found_or_meant(name, file.path) for name in missing)]
