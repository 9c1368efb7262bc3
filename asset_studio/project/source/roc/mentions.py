"""Which names a rocco game's source spells."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import filter as fitting
from glob import escape
from pathlib import Path
from typing import TYPE_CHECKING

from asset_studio.core.errors import AssetError
from asset_studio.project.source.findings import CodeFinding, GameSource, Mention
from asset_studio.project.source.roc.sources import read_source, roc_files, shown_path
from asset_studio.project.source.roc.tokens import whole_strings
from asset_studio.project.source.roc.writer import MARK

if TYPE_CHECKING:
    from asset_studio.project.project import Project

_STRING_OR_COMMENT = re.compile(r'#.*|"((?:\$\{[^{}]*\}|\\.|[^"\\])*+)"')
_INTERPOLATED = re.compile(r"\$\{[^{}]*\}")


class RocCode:
    """A rocco game's Roc, as a `GameCode`."""

    def __init__(self, project: "Project", game: Path) -> None:
        self._project, self._game = project, game

    def mentions(self) -> Mapping[str, Sequence[Mention]]:
        paths = {asset.name: asset.path for asset in self._project.catalogue.assets}
        found: dict[str, dict[tuple[str, int], Mention]] = {}
        texts = dict(self.texts())

        def add(name: str, file: str, line: int, exact: bool) -> None:
            if name in paths and 0 < line <= len(texts.get(file, ())):
                mention = Mention(file, line, texts[file][line - 1].strip()[:200], exact)
                found.setdefault(paths[name], {}).setdefault((file, line), mention)

        for file, lines in texts.items():
            for number, text in whole_strings("\n".join(lines)):
                add(text, file, number, exact=True)
            for number, pattern in _patterns(lines):
                for name in fitting(paths, pattern):
                    add(name, file, number, exact=False)
        for pack in self.packs().packs if texts else ():
            for name in pack.assets:
                if paths.get(name) not in found:  # as when a Load takes all of config.assets
                    add(name, pack.file, pack.line, exact=False)
        return {path: sorted(each.values()) for path, each in found.items()}

    def findings(self) -> Iterable[CodeFinding]:
        if not roc_files(self._game):
            return ()
        from asset_studio.project.source.roc.advice import missing_names, name_findings

        return (*missing_names(self._project), *name_findings(self._project))

    def packs(self) -> GameSource:
        from asset_studio.project.source.roc.merge import source_of

        return source_of(self._project)

    def texts(self) -> Iterator[tuple[str, Sequence[str]]]:
        for path, source in _sources(self._game):
            if not source.startswith(MARK):
                yield shown_path(path, self._game), source.split("\n")

    def outside_root(self) -> Mapping[str, Mention]:
        return {}


def strings_in(game: Path) -> frozenset[str]:
    """For whoever is about to drop a joint."""
    return frozenset(text for _, source in _sources(game) for _, text in whole_strings(source))


def _sources(game: Path) -> Iterator[tuple[Path, str]]:
    """A file that cannot be read names nothing."""
    for path in roc_files(game):
        with suppress(AssetError):
            yield path, read_source(path)


def _patterns(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Of each string that interpolates, if what it spells is enough to tell names by."""
    for number, line in enumerate(lines, 1):
        for text in _STRING_OR_COMMENT.findall(line) if "${" in line else ():
            pieces = _INTERPOLATED.split(text)
            if len(pieces) > 1 and any(re.search(r"\w\w", each) for each in pieces):
                yield number, "*".join(map(escape, pieces))
