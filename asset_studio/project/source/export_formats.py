"""The languages that packs are exported in."""

import json
import re
from abc import ABC, abstractmethod
from enum import Enum, auto
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.project.source import typescript
from asset_studio.project.source.export_contents import ExportContents
from asset_studio.project.source.roc import writer
from asset_studio.project.source.roc.sources import MAIN, engine_packages, roc_files
from asset_studio.project.source.roc.tokens import RocSyntaxError, tokenize
from asset_studio.targets.target import Target

JSON_FORMAT = 1
GENERATOR = "asset-studio"


class ExportStatus(Enum):
    """How an export compares with one that was written now."""

    CURRENT = auto()
    EARLIER_FORM = auto()
    """It matches the packs, as an earlier release wrote them."""
    OTHER_SIZES = auto()
    """Only its counts of bytes differ."""
    OUT_OF_DATE = auto()


class ExportFormat(ABC):
    """Writes the packs in one language, and knows a file that it wrote."""

    name: str
    file_name: str
    suffixes: tuple[str, ...]
    reads_assets = True
    """Whether its text needs the verdicts of the packed assets."""

    @abstractmethod
    def text(self, contents: ExportContents, file_name: str) -> str: ...

    @abstractmethod
    def wrote(self, text: str) -> bool:
        """Whether a file that begins so is an export, which alone may be overwritten."""

    @abstractmethod
    def meaning(self, text: str) -> object:
        """The same for two texts that a formatter could turn into each other."""

    def suits(self, target: Target) -> bool:
        return True

    def folder(self, game: Path) -> Path:
        """Where a first export belongs."""
        return game

    def status(self, found: str, contents: ExportContents, file_name: str) -> ExportStatus:
        wanted = self.text(contents, file_name)
        same = found == wanted or self.meaning(found) == self.meaning(wanted)
        return ExportStatus.CURRENT if same else ExportStatus.OUT_OF_DATE


class RocFormat(ExportFormat):
    """Writes the packs as a Roc module."""

    name = "roc"
    file_name = f"{writer.MODULE}.roc"
    suffixes = (".roc",)

    def text(self, contents: ExportContents, file_name: str) -> str:
        if not re.fullmatch(r"[A-Z][A-Za-z0-9]*\.roc", file_name):
            cause = "a Roc module's file is named with a capital letter, then letters and digits, then .roc"
            raise AssetError("bad-name", cause, f"Call it {self.file_name}, for example.", file_name)
        packages = engine_packages(contents.game) if contents.game else writer.USUAL_PACKAGES
        return writer.module_source(contents.state.packs, Path(file_name).stem, contents.clips, packages)

    def wrote(self, text: str) -> bool:
        return text.startswith(writer.MARK)

    def meaning(self, text: str) -> object:
        try:
            return [(token.kind, token.text) for token in tokenize(text) if token.code != ","]
        except RocSyntaxError:
            return None

    def suits(self, target: Target) -> bool:
        return target.traits.language == "roc"

    def folder(self, game: Path) -> Path:
        return next((path.parent for path in roc_files(game) if path.name == MAIN), game)

    def status(self, found: str, contents: ExportContents, file_name: str) -> ExportStatus:
        status = super().status(found, contents, file_name)
        if status is ExportStatus.CURRENT:
            return status
        without_ids = writer.module_source(contents.state.packs, Path(file_name).stem)
        return ExportStatus.EARLIER_FORM if self.meaning(found) == self.meaning(without_ids) else status


class JsonFormat(ExportFormat):
    """Writes the packs as JSON."""

    name = "json"
    file_name = "packs.json"
    suffixes = (".json",)
    reads_assets = False

    def text(self, contents: ExportContents, file_name: str) -> str:
        packs = {
            pack.name: {"moment": pack.moment.value, "assets": [contents.url(each) for each in pack.assets]}
            for pack in contents.state.packs
        }
        return json.dumps({"generator": GENERATOR, "format": JSON_FORMAT, "packs": packs}, indent=2) + "\n"

    def wrote(self, text: str) -> bool:
        return re.match(rf'\s*\{{\s*"generator"\s*:\s*"{GENERATOR}"', text) is not None

    def meaning(self, text: str) -> object:
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            return None


class TypeScriptFormat(ExportFormat):
    """Writes the packs as a TypeScript module."""

    name = "ts"
    file_name = "packs.ts"
    suffixes = (".ts", ".mts")

    def text(self, contents: ExportContents, file_name: str) -> str:
        return typescript.typescript_source(contents)

    def wrote(self, text: str) -> bool:
        return text.startswith(typescript.MARK)

    def meaning(self, text: str) -> object:
        return typescript.typescript_words(text)

    def suits(self, target: Target) -> bool:
        return not target.has_ids

    def folder(self, game: Path) -> Path:
        return game / "src" if (game / "src").is_dir() else game

    def status(self, found: str, contents: ExportContents, file_name: str) -> ExportStatus:
        status = super().status(found, contents, file_name)
        if status is ExportStatus.CURRENT:
            return status
        ours, theirs = map(typescript.without_sizes, (self.text(contents, file_name), found))
        return ExportStatus.OTHER_SIZES if ours == theirs else status


FORMATS: dict[str, ExportFormat] = {
    each.name: each for each in (RocFormat(), JsonFormat(), TypeScriptFormat())
}
