"""Holds a web game's code against its files."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.formats.kind import Kind
from asset_studio.formats.table import kind_of
from asset_studio.project.project import Project
from asset_studio.project.source.findings import CodeFinding, GameSource, Mention, SourcePack, SourceRemark
from asset_studio.project.source.js.data import holds_paths, paths_in_data
from asset_studio.project.source.js.faults import decoder_findings, path_findings
from asset_studio.project.source.js.files import game_files, is_source
from asset_studio.project.source.js.paths import Certainty, CodePath
from asset_studio.project.source.js.reader import read_web_code
from asset_studio.project.source.js.resolver import PathResolver, Reach


class WebGameCode:
    """A web game's scripts, pages and styles, with the data files that they load, as a `GameCode`."""

    def __init__(self, project: Project, game: Path) -> None:
        self._project, self._game = project, game
        root = Path(os.path.relpath(project.location.assets_folder or game, game)).as_posix()
        self._root = "" if root == "." else root
        self._prefix = self._root and f"{root}/"
        listed = game_files(game)
        self._code = read_web_code(game, listed)
        everything = dict.fromkeys(
            (*listed, *(self._prefix + each.path for each in project.catalogue.assets))
        )
        base_url = project.packs.state.base_url or ""
        self._resolver = PathResolver(game, self._code, list(everything), self._root, base_url)
        self._in_data: dict[CodePath, str] = {}

    @cached_property
    def _reaches(self) -> list[Reach]:
        found = self._resolver.reaches()
        packed = map(self._project.target.naming.asset_name, self._project.packs.state.packed)
        waiting = [
            *(file for each in found for file in each.files),
            *(self._prefix + each for each in packed),
        ]
        read: set[str] = set()
        while waiting:
            if holds_paths(file := waiting.pop()) and file not in read and file in self._resolver.listed:
                read.add(file)
                paths = paths_in_data(self._game, file)
                self._in_data |= paths
                reaches = list(map(self._resolver.reach, paths))
                found += reaches
                waiting += (file for each in reaches for file in each.files)
        return found

    def mentions(self) -> Mapping[str, Sequence[Mention]]:
        found: dict[str, dict[str, Mention]] = {}
        for each in sorted(self._reaches, key=lambda each: not each.path.is_whole):
            mention = self._mention(each.path)
            for path in self._under_root(each.files):
                found.setdefault(path, {}).setdefault(mention.place, mention)
        return {path: sorted(each.values()) for path, each in found.items()}

    def findings(self) -> Iterable[CodeFinding]:
        return [
            *path_findings(self._code, self._resolver, self._reaches, self._root),
            *decoder_findings(self._code, self._project.packs.state.decoders),
        ]

    def texts(self) -> Iterable[tuple[str, Sequence[str]]]:
        return self._code.texts.items()

    def outside_root(self) -> Mapping[str, Mention]:
        return {
            file: self._mention(each.path)
            for each in self._reaches[::-1]
            if each.path.certainty >= Certainty.NAMED and each.path.is_whole and not each.guessed
            for file in each.files
            if not file.startswith(self._prefix) and kind_of(file) is not Kind.FILE
        }

    def packs(self) -> GameSource:
        """One for each source file, of what it loads, in the order of its lines."""

        if not self._code.files:
            remedy = "Name the folder that holds the game's package.json or index.html."
            raise AssetError(
                "no-source", "it holds no JavaScript, TypeScript or HTML", remedy, str(self._game)
            )
        loads: dict[str, dict[str, CodePath]] = {}
        for user, path, file in self._loads():
            if self._project.catalogue.get(file) and not is_source(file):
                loads.setdefault(user, {}).setdefault(_as_url(file), path)
        names = _pack_names(loads)
        packs = (
            SourcePack(
                names[user],
                tuple(files),
                user,
                min((each.line for each in files.values() if each.file == user), default=1),
                varies=not all(each.is_whole for each in files.values()),
            )
            for user, files in sorted(loads.items())
        )
        remarks = [SourceRemark(each.file, each.line, each.message) for each in self.findings()]
        remarks += [
            SourceRemark(each.file, each.line, f"{file} lies outside {self._prefix}, so no pack can list it")
            for file, each in self.outside_root().items()
        ]
        return GameSource(self._code.files, (), tuple(packs), {}, False, (), tuple(sorted(remarks)))

    def _loads(self) -> Iterator[tuple[str, CodePath, str]]:
        """The source file, the path, and a file under the root. What a data file lists goes to its loader."""
        by_user: dict[str, list[Reach]] = {}
        for each in self._reaches:
            if (
                each.path.certainty > Certainty.OPTIONAL
                or not each.path.is_whole
                or each.path in self._in_data
            ):
                by_user.setdefault(each.path.user, []).append(each)
        for user in self._code.files:
            waiting, seen = list(by_user.get(user, ())), {user}
            for each in waiting:
                yield from ((user, each.path, file) for file in self._under_root(each.files))
                for file in each.files:
                    if holds_paths(file) and file not in seen:
                        seen.add(file)
                        waiting += by_user.get(file, ())

    def _mention(self, path: CodePath) -> Mention:
        text = self._in_data.get(path) or self._code.line(path.file, path.line) or path.text
        return Mention(path.file, path.line, text, path.is_whole)

    def _under_root(self, files: Iterable[str]) -> list[str]:
        return [file.removeprefix(self._prefix) for file in files if file.startswith(self._prefix)]


def _as_url(file: str) -> str:
    return re.sub("[%#?]", lambda found: f"%{ord(found[0]):02X}", file)


def _pack_names(files: Iterable[str]) -> dict[str, str]:
    """A file's stem, with as much of its path as tells it from the others."""
    choices = {}
    for file in files:
        pieces = posixpath.splitext(file)[0].split("/")
        choices[file] = [*("-".join(pieces[-count:]) for count in range(1, len(pieces) + 1)), file]
    taken = Counter(name for names in choices.values() for name in set(names))
    return {file: next((name for name in names if taken[name] == 1), file) for file, names in choices.items()}
