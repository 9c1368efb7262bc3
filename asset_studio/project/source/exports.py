"""The files that carry the packs to the game, and whether they and its source still match the packs."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from asset_studio.core.encoding import decode_text
from asset_studio.core.errors import AssetError
from asset_studio.core.files import read_file, write_atomic
from asset_studio.project.packs.state import PackSet
from asset_studio.project.project import Project
from asset_studio.project.source.roc import writer
from asset_studio.project.source.roc.sources import MAIN, roc_files, shown_path
from asset_studio.project.source.roc.tokens import RocSyntaxError, tokenize

JSON_FORMAT = 1
GENERATOR = "asset-studio"


@dataclass(frozen=True, slots=True)
class ExportFinding:
    """A way in which an export or the game's code differs from the packs."""

    code: str
    message: str
    fails: bool
    file: str
    """Relative to the game folder."""
    line: int = 0


class ExportFormat(Protocol):
    """Writes the packs in one language, and knows a file that it wrote."""

    name: str
    file_name: str

    def text(self, state: PackSet, file_name: str) -> str: ...

    def wrote(self, text: str) -> bool:
        """Whether this is an export, which alone may be overwritten."""

    def meaning(self, text: str) -> object:
        """The same for two texts that a formatter could turn into each other."""

    def places(self, project: Project, game: Path) -> list[Path]:
        """Where an export may lie. A new one goes to the first."""


class RocFormat:
    """Writes the packs as a Roc module."""

    name = "roc"
    file_name = f"{writer.MODULE}.roc"

    def text(self, state: PackSet, file_name: str) -> str:
        if not re.fullmatch(r"[A-Z][A-Za-z0-9]*\.roc", file_name):
            cause = "a Roc module's file is named with a capital letter, then letters and digits, then .roc"
            raise AssetError("bad-name", cause, f"Call it {self.file_name}, for example.", file_name)
        return writer.module_source(state.packs, file_name.removesuffix(".roc"))

    def wrote(self, text: str) -> bool:
        return text.startswith(writer.MARK)

    def meaning(self, text: str) -> object:
        try:
            return [(token.kind, token.text) for token in tokenize(text) if token.code != ","]
        except RocSyntaxError:
            return None

    def places(self, project: Project, game: Path) -> list[Path]:
        files = roc_files(game)
        beside_main = next((path.parent for path in files if path.name == MAIN), game)
        return [beside_main / self.file_name, *files]


class JsonFormat:
    """Writes the packs as JSON."""

    name = "json"
    file_name = "packs.json"

    def text(self, state: PackSet, file_name: str) -> str:
        packs = {pack.name: {"moment": pack.moment.value, "assets": pack.assets} for pack in state.packs}
        return json.dumps({"generator": GENERATOR, "format": JSON_FORMAT, "packs": packs}, indent=2) + "\n"

    def wrote(self, text: str) -> bool:
        return re.match(rf'\s*\{{\s*"generator"\s*:\s*"{GENERATOR}"', text) is not None

    def meaning(self, text: str) -> object:
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            return None

    def places(self, project: Project, game: Path) -> list[Path]:
        return [folder / self.file_name for folder in (game, project.location.assets_folder) if folder]


FORMATS: dict[str, ExportFormat] = {each.name: each for each in (RocFormat(), JsonFormat())}


def export_paths(project: Project, form: ExportFormat) -> list[Path]:
    """The game's exports in this format or, if it has none, where the first belongs."""
    game = project.location.game
    if game is None:
        cause = "a zip or a URL has no folder to export to"
        raise AssetError("read-only", cause, "Name a file with -o.", project.location.root)
    places = form.places(project, game)
    return list(_exports_among(places, form)) or places[:1]


def is_current(path: Path, form: ExportFormat, state: PackSet) -> bool:
    wanted = form.text(state, path.name)
    found = _export_text(path, form)
    return found is not None and (found == wanted or form.meaning(found) == form.meaning(wanted))


def write_export(path: Path, form: ExportFormat, state: PackSet) -> bool:
    """False if the file was up to date, and is left alone so that nothing is rebuilt for it."""
    if is_current(path, form, state):
        return False
    if os.path.lexists(path) and _export_text(path, form) is None:
        cause = "Asset Studio did not write this file, so it will not overwrite it"
        raise AssetError("not-an-export", cause, "Move it away, or export to another name.", str(path))
    write_atomic(path, form.text(state, path.name).encode())
    return True


def export_findings(project: Project) -> list[ExportFinding]:
    """Exports that are out of date, and where hand-written Roc differs from the packs. Reads files."""
    game = project.location.game
    if game is None or project.packs.error:
        return []
    state = project.packs.state
    findings = [
        finding
        for form in FORMATS.values()
        for path in _exports_among(form.places(project, game), form)
        if (finding := _staleness(path, shown_path(path, game), form, state))
    ]
    if project.target.traits.language == "roc" and roc_files(game):
        from asset_studio.project.source.roc.drift import drift  # only a game with source pays for the reader

        findings += [
            ExportFinding(code, f"{remark}.", False, remark.file, remark.line)
            for code, remark in drift(project)
        ]
    return findings


def _staleness(path: Path, file: str, form: ExportFormat, state: PackSet) -> ExportFinding | None:
    try:
        if is_current(path, form, state):
            return None
        remedy = f"Export it again: asset-studio export {form.name}"
    except AssetError as error:  # renamed to what no module can be called
        remedy = error.remedy
    return ExportFinding("export-out-of-date", f"{file} does not match the packs. {remedy}", True, file)


def _exports_among(places: list[Path], form: ExportFormat) -> Iterator[Path]:
    return (path for path in dict.fromkeys(places) if _export_text(path, form) is not None)


def _export_text(path: Path, form: ExportFormat) -> str | None:
    try:
        text = decode_text(read_file(path))
    except AssetError:
        return None
    return text if form.wrote(text) else None
