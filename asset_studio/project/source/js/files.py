"""Finds a web game's files, and tells its own code from libraries, bundles and build tools."""

import os
import posixpath
import re
from pathlib import Path

from asset_studio.formats.table import suffix_of
from asset_studio.project.listing import SHIPPED_MARK, is_built
from asset_studio.targets.bookkeeping import is_tool_folder

SCRIPTS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
PAGES = (".html", ".htm")
COMPONENTS = (".vue", ".svelte", ".astro")
STYLES = (".css", ".scss", ".less")
SOURCE_SUFFIXES = (*SCRIPTS, *PAGES, *COMPONENTS, *STYLES)

_NOT_THE_GAME = re.compile(
    r"(^|/)(__tests__|__mocks__)/|^(tests?|e2e|cypress)/|\.(d|test|spec|stories)\.[cm]?[jt]sx?$"
    r"|^([\w-]+\.(config|conf)(\.\w+)?|webpack\.\w+|gulpfile|Gruntfile)\.[cm]?[jt]s$"
)
_VENDORED = re.compile(
    r"(^|/)(vendors?|third[-_]?party|bower_components|web_modules|jsm|tests?)/|[.-](min|bundle)\.\w+$"
    r"|(^|/)three(\.(module|core|webgpu|tsl))?\.js$|(^|/)(draco_\w+|basis_transcoder|meshopt_decoder[.\w]*)\.js$"
    r"|(^|/)(GLTF|DRACO|KTX2)Loader\.js$"
)
_BUNDLER_MARK = re.compile(r"__webpack_require__\(|^//# sourceMappingURL=|^ *// node_modules/", re.MULTILINE)
_LICENCE = re.compile(r"@license|@preserve|/\*!")
_CODE_WORD = re.compile(r"\bfunction\b|\breturn\b|=>")
_NODE_IMPORT = re.compile(
    r"""\A#!|^[^/*\n]*(?:from|require\()\s*["'](?:node:[\w/]+|fs(?:/promises|-extra)?|child_process|express"""
    r"""|sharp|@?playwright[\w/-]*|puppeteer[\w-]*)["']""",
    re.MULTILINE,
)
_DRAWS = re.compile(r"""["']three["'/]|\bTHREE\.|[lL]oader\.load""")
_TOOL = re.compile(r"^(scripts?|tools?|bin|server)/|\.[cm][jt]s$")
_LONG_LINE, _WORDS_IN_MINIFIED_LINE, _LIBRARY_SIZE = 1000, 12, 100_000


def game_files(game: Path) -> list[str]:
    """Relative to the game, without node_modules, releases and what is hidden. A link is followed once."""
    found: list[str] = []
    followed = {os.path.realpath(game)}
    for folder, children, files in os.walk(game, followlinks=True):
        if SHIPPED_MARK in files and folder != str(game):
            children.clear()
            continue
        if any(Path(folder, name).is_symlink() for name in children):
            real = {name: os.path.realpath(Path(folder, name)) for name in children}
            here = os.path.realpath(folder) + os.sep
            children[:] = [
                name
                for name, path in real.items()
                if path == here + name
                or not (path in followed or here.startswith(path.rstrip(os.sep) + os.sep))
            ]
            followed.update(path for name, path in real.items() if path != here + name)
        children[:] = sorted(name for name in children if not is_tool_folder(name))
        inside = Path(os.path.relpath(folder, game)).as_posix()
        prefix = "" if inside == "." else f"{inside}/"
        found += [prefix + name for name in sorted(files) if name[0] != "."]
    return found


def is_source(file: str) -> bool:
    return suffix_of(file) in SOURCE_SUFFIXES


def runs_in_the_game(file: str) -> bool:
    """Going by its path alone."""
    return is_source(file) and not is_built(file) and not _NOT_THE_GAME.search(file)


def is_tool(file: str, text: str) -> bool:
    """A script for Node, whose paths are not the browser's. An Electron game uses Node too."""
    uses_node = _NODE_IMPORT.search(text) or "new NodeIO(" in text
    return bool(uses_node and (_TOOL.search(file) or not _DRAWS.search(text)))


def is_export(text: str) -> bool:
    """What we wrote lists the packs, and is held against them elsewhere."""
    return bool(re.match(r"\s*(//|/\*).*Written by Asset Studio", text[:300], re.IGNORECASE))


def is_foreign(file: str, text: str) -> bool:
    """A library, a bundle or a test: nobody mends a path in it."""
    if _VENDORED.search(file) or _BUNDLER_MARK.search(text):
        return True
    in_library = not {"lib", "libs"}.isdisjoint(posixpath.dirname(file).split("/"))
    if (in_library or len(text) > _LIBRARY_SIZE) and _LICENCE.search(text, 0, 500):
        return True
    long_lines = (line for line in text.split("\n") if len(line) > _LONG_LINE)
    return sum(len(line) for line in long_lines if _is_minified(line)) > len(text) / 2


def _is_minified(line: str) -> bool:
    return len(_CODE_WORD.findall(line)) > _WORDS_IN_MINIFIED_LINE
