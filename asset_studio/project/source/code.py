"""One way to ask about a game's code, whatever its language. Every question reads files."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from asset_studio.core.errors import AssetError
from asset_studio.project.project import Project
from asset_studio.project.source.findings import CodeFinding, GameSource, Mention


class GameCode(Protocol):
    """A game's code as it is on disk now."""

    def mentions(self) -> Mapping[str, Sequence[Mention]]:
        """By the path under the root of each file, or sky, that the code names or may mean."""

    def findings(self) -> Iterable[CodeFinding]: ...

    def packs(self) -> GameSource:
        """Raises `AssetError` if there is no code."""

    def texts(self) -> Iterable[tuple[str, Sequence[str]]]:
        """Each file that the game's makers wrote, with its lines."""

    def outside_root(self) -> Mapping[str, Mention]:
        """By path in the game folder, the models, pictures and sounds that it loads from elsewhere."""


def code_language(project: Project) -> str:
    """ "roc" or "js". It is empty for a zip or a URL, and for an engine whose code is not read."""
    if project.location.game is None:
        return ""
    if project.target.traits.language == "roc":
        return "roc"
    return "js" if project.target.naming.in_urls else ""


def game_code(project: Project) -> GameCode | None:
    game, language = project.location.game, code_language(project)
    if game and language == "roc":
        from asset_studio.project.source.roc.mentions import RocCode

        return RocCode(project, game)
    if game and language == "js":
        from asset_studio.project.source.js.game import WebGameCode

        return WebGameCode(project, game)
    return None


def packs_in_code(project: Project) -> GameSource:
    if code := game_code(project):
        return code.packs()
    if project.location.game is None:
        remedy = "Name the game's folder."
        raise AssetError("no-source", "code is not read from a zip or a URL", remedy, project.location.root)
    cause = f"the code of {project.target.name} games is not read"
    raise AssetError("wrong-target", cause, "Choose another target, or write the packs yourself.")


def lines_naming_pack(project: Project, pack: str) -> Iterator[Mention]:
    """Those that spell it as a string, or as a member of the exported packs."""
    member = "_?".join(map(re.escape, re.findall(r"[^\W_]+", pack))) or re.escape(pack)
    naming = re.compile(rf"""(["'`]){re.escape(pack)}\1|(?i:\bpacks\.{member}(?:_ids)?)\b""")
    code = game_code(project)
    for file, lines in code.texts() if code else ():
        for number, line in enumerate(lines, 1):
            if naming.search(line) and not line.lstrip().startswith(("#", "//", "/*", "*", "import ")):
                yield Mention(file, number, line.strip()[:200])
