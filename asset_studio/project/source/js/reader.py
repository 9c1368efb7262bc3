"""Reads a web game's code: the paths that it names, and the decoders that it registers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from asset_studio.core.encoding import decode_text
from asset_studio.core.errors import AssetError
from asset_studio.core.files import read_file
from asset_studio.core.sources import Stamp, file_stamp
from asset_studio.core.text import format_bytes
from asset_studio.formats.table import suffix_of
from asset_studio.project.detection import PACKAGE_FILE, package_keys
from asset_studio.project.source.js import files
from asset_studio.project.source.js.paths import CodePath

MAX_SOURCE_BYTES = 16_000_000
_LANGUAGES = {".ts": "ts", ".mts": "ts", ".cts": "ts", ".tsx": "tsx"}
_VITE_CONFIG = re.compile(r"vite\.config\.[cm]?[jt]s")
_VITE_BASE = re.compile(r"""\bbase\s*:[^\n]*?["'`](/[\w./-]+)["'`]""")


@dataclass(frozen=True)
class WebCode:
    """All that was read from a web game's code. Files are relative to the game folder."""

    files: tuple[str, ...] = ()
    """The game's own source files, without libraries, bundles and tools."""
    paths: tuple[CodePath, ...] = ()
    decoders: frozenset[str] = frozenset()
    pages: Mapping[str, bool] = field(default_factory=dict)
    """The folder of each page, and whether a page there runs scripts from elsewhere."""
    site_base: str = ""
    """Where the bundler is told that the game is served, as in "/my-game/"."""
    has_remote_folder: bool = False
    """Whether the code puts names after another server's address."""
    uses_vite: bool = False
    saves_files: bool = False
    """Whether it offers the player files to download."""
    unreadable: Mapping[str, str] = field(default_factory=dict)
    """By file, the cause."""
    texts: Mapping[str, list[str]] = field(default_factory=dict, repr=False)

    def line(self, file: str, number: int) -> str:
        lines = self.texts.get(file, ())
        return lines[number - 1].strip()[:200] if 0 < number <= len(lines) else ""


def read_web_code(game: Path, listed: list[str] | None = None) -> WebCode:
    """Never raises. It reads again only when a source file has changed. `listed` are the game's files."""
    stamps = tuple(
        (file, stamp)
        for file in (files.game_files(game) if listed is None else listed)
        if (files.runs_in_the_game(file) or _VITE_CONFIG.fullmatch(file) or _is_package(file))
        and (stamp := file_stamp(game / file))
    )
    return _read(game.absolute(), stamps) if stamps else WebCode()


@lru_cache(maxsize=2)
def _read(game: Path, stamps: tuple[tuple[str, Stamp], ...]) -> WebCode:
    from asset_studio.project.source.js.markup import paths_in_foreign, paths_in_style, read_page
    from asset_studio.project.source.js.scripts import ScriptReader
    from asset_studio.project.source.js.syntax import Script

    paths: list[CodePath] = []
    scripts: list[Script] = []
    pages: dict[str, bool] = {}
    texts, unreadable, site_base = {}, {}, ""
    packages: set[str] = set()
    for file, (_, size) in stamps:
        try:
            text, suffix = source_text(game / file, size), suffix_of(file)
        except AssetError as error:
            unreadable[file] = error.cause
            continue
        if _is_package(file):
            packages |= package_keys(text)
        elif _VITE_CONFIG.fullmatch(file):
            site_base = found[1] if (found := _VITE_BASE.search(text)) else ""
        elif suffix in (*files.PAGES, *files.COMPONENTS) and not files.is_foreign(file, ""):
            page, texts[file] = read_page(file, text), text.split("\n")
            paths += page.paths
            scripts += page.scripts
            if suffix in files.PAGES:
                pages[page.folder] = pages.get(page.folder, False) or page.reaches_out
        elif files.is_foreign(file, text):
            paths += paths_in_foreign(file, 1, re.sub(r"url\(([^\"')]+)\)", r'"\1"', text))
        elif suffix in files.STYLES:
            texts[file] = text.split("\n")
            paths += paths_in_style(file, 1, text)
        elif not files.is_tool(file, text) and not files.is_export(text):
            texts[file] = text.split("\n")
            scripts.append(Script.parsed(file, text, _LANGUAGES.get(suffix, "js")))
    reader = ScriptReader(scripts, packages or None)
    try:
        paths += reader.paths()
    except RecursionError:
        unreadable[scripts[0].file] = "it, or a script beside it, is nested too deeply"
    ordered = tuple(sorted(dict.fromkeys(paths), key=lambda path: (path.file, path.line)))
    return WebCode(
        tuple(texts),
        ordered,
        reader.decoders,
        pages,
        site_base,
        reader.has_remote_folder,
        "vite" in packages or any(_VITE_CONFIG.fullmatch(file) for file, _ in stamps),
        reader.saves_files,
        unreadable,
        texts,
    )


def _is_package(file: str) -> bool:
    return file.rpartition("/")[2] == PACKAGE_FILE


def source_text(path: Path, size: int) -> str:
    if size > MAX_SOURCE_BYTES:
        raise AssetError(
            "too-large", f"it is over the limit of {format_bytes(MAX_SOURCE_BYTES)} for a source file"
        )
    return decode_text(read_file(path), "replace")
