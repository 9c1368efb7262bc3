"""The files that carry the packs to the game, and whether they and its source still match the packs."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from asset_studio.core.encoding import decode_text
from asset_studio.core.errors import AssetError
from asset_studio.core.files import read_file, write_atomic
from asset_studio.project.listing import BUILD_FOLDERS
from asset_studio.project.location import PACKS_FILE, Location
from asset_studio.project.project import Project
from asset_studio.project.source.export_contents import ExportContents
from asset_studio.project.source.export_formats import FORMATS, ExportFormat, ExportStatus
from asset_studio.project.source.findings import CodeFinding
from asset_studio.project.source.roc.sources import roc_files, shown_path
from asset_studio.targets.bookkeeping import is_tool_folder

_BY_SUFFIX = {suffix: form for form in FORMATS.values() for suffix in form.suffixes}
_HEAD_BYTES = 256


def existing_exports(location: Location) -> dict[Path, ExportFormat]:
    """Wherever they lie in the game's folder."""
    if location.game is None:
        return {}
    paths = (*roc_files(location.game), *_other_files(location.game, location.assets_folder))
    return {path: form for path in paths if _begins_as_export(path, form := _BY_SUFFIX[path.suffix])}


def export_paths(location: Location, form: ExportFormat) -> list[Path]:
    """The game's exports in this format or, if it has none, where the first belongs."""
    game, served = location.game, location.assets_folder
    if game is None:
        cause = "a zip or a URL has no folder to export to"
        raise AssetError("read-only", cause, "Name a file with -o.", location.root)
    if existing := [path for path, each in existing_exports(location).items() if each is form]:
        return existing
    folder = form.folder(game)
    is_served = served is not None and served != game and folder.resolve().is_relative_to(served.resolve())
    return [(game if is_served else folder) / form.file_name]


def export_status(path: Path, form: ExportFormat, contents: ExportContents) -> ExportStatus:
    found = _export_text(path, form)
    return ExportStatus.OUT_OF_DATE if found is None else form.status(found, contents, path.name)


def write_export(path: Path, form: ExportFormat, contents: ExportContents) -> bool:
    """False if the file was up to date, and is left alone so that nothing is rebuilt for it."""
    if export_status(path, form, contents) is ExportStatus.CURRENT:
        return False
    if os.path.lexists(path) and _export_text(path, form) is None:
        cause = "Asset Studio did not write this file, so it will not overwrite it"
        raise AssetError("not-an-export", cause, "Move it away, or export to another name.", str(path))
    write_atomic(path, form.text(contents, path.name).encode())
    return True


def export_findings(project: Project) -> list[CodeFinding]:
    """Exports that are out of date, and where hand-written Roc differs from the packs. Reads files."""
    game = project.location.game
    if game is None or project.packs.error:
        return []
    contents = ExportContents.of(project)
    findings = [
        finding
        for path, form in existing_exports(project.location).items()
        if not (form.reads_assets and contents.unjudged)
        and (finding := _staleness(path, shown_path(path, game), form, contents))
    ]
    if project.target.traits.language == "roc" and roc_files(game):
        from asset_studio.project.source.roc.drift import drift  # only a game with source pays for the reader

        findings += [
            CodeFinding(code, remark.file, remark.line, f"{remark}.") for code, remark in drift(project)
        ]
    return findings


def _staleness(path: Path, file: str, form: ExportFormat, contents: ExportContents) -> CodeFinding | None:
    remedy = f"Export it again: asset-studio export {form.name}"
    try:
        status = export_status(path, form, contents)
    except AssetError as error:  # renamed to what no module can be called
        status, remedy = ExportStatus.OUT_OF_DATE, error.remedy
    if status is ExportStatus.OTHER_SIZES:
        return CodeFinding("export-sizes", file, 0, f"{file} has earlier sizes of the files. {remedy}")
    if status is ExportStatus.OUT_OF_DATE:
        what = "the packs, or the names in their models" if form.reads_assets else "the packs"
        return CodeFinding(
            "export-out-of-date", file, 0, f"{file} does not match {what}. {remedy}", fails=True
        )
    return None


def _other_files(game: Path, served: Path | None) -> Iterator[Path]:
    """Those that may be exports, but for Roc. A folder with packs of its own is another game."""
    for name, children, files in os.walk(game):
        folder = Path(name)
        if folder != game and (folder == served or PACKS_FILE in files):
            children.clear()
            files[:] = [each for each in files if folder == served and each == FORMATS["json"].file_name]
        children[:] = sorted(
            each for each in children if not is_tool_folder(each) and each not in BUILD_FOLDERS
        )
        wanted = (*FORMATS["json"].suffixes, *FORMATS["ts"].suffixes)
        yield from (folder / each for each in sorted(files) if each.endswith(wanted) and each[0] != ".")


def _begins_as_export(path: Path, form: ExportFormat) -> bool:
    with suppress(OSError):
        if path.is_file():  # opening a pipe would block
            with path.open("rb") as file:
                return form.wrote(decode_text(file.read(_HEAD_BYTES), "replace"))
    return False


def _export_text(path: Path, form: ExportFormat) -> str | None:
    try:
        text = decode_text(read_file(path))
    except AssetError:
        return None
    return text if form.wrote(text) else None
