"""A game's parsed modules, and which of their definitions can lead to a Load."""

import copy
import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.core.text import format_bytes
from asset_studio.project.source.findings import SourceRemark
from asset_studio.project.source.roc import syntax
from asset_studio.project.source.roc.parser import parse
from asset_studio.project.source.roc.sources import read_source, roc_files, shown_path
from asset_studio.project.source.roc.tables import (
    MOST_CODE,
    QUICK_CODE,
    code_length,
    may_name_assets,
    table_ends,
)
from asset_studio.project.source.roc.tokens import RocSyntaxError, TokenKind
from asset_studio.project.source.roc.writer import MARK

ENTRY_POINTS = ("init", "step")


@dataclass(frozen=True, eq=False)
class Definition:
    """One top-level name of a module, and the names that it uses."""

    file: str
    path: tuple[str, ...]
    """Its name, after those of the types that hold it."""
    statement: syntax.Statement
    uses: frozenset[str]

    @property
    def name(self) -> str:
        return self.path[-1]


class Program:
    """A game's Roc modules. Names are matched across them regardless of scope, which only finds too much."""

    def __init__(self, game: Path) -> None:
        self._game = game
        self.modules: dict[str, syntax.Module] = {}
        self.unreadable: list[SourceRemark] = []
        self.exported: list[str] = []
        """The files that an export wrote."""
        self.imported: dict[tuple[str, syntax.Import], str] = {}
        """The file that each file's imports lead to."""
        self.files = [shown_path(path, game) for path in roc_files(game)]
        """The game's own. `modules` also holds what they import from packages on this disk."""
        self._packages: dict[str, Mapping[str, str]] = {}
        self._read_all()
        self.definitions = [
            each
            for file, module in self.modules.items()
            for each in self._define(file, (), module.statements)
        ]
        self._leads = self._leading_to(
            {
                file: [index for index, token in enumerate(module.tokens) if token.code == "Load"]
                for file, module in self.modules.items()
            }
        )

    def seeking(self, sought: Mapping[str, list[int]]) -> "Program":
        """The same program, with these tokens of each file sought in place of the Loads."""
        other = copy.copy(self)
        other._leads = self._leading_to(sought)
        return other

    def may_reach(self, file: str, node: syntax.Node) -> bool:
        """Whether working the node out can come upon what is sought."""
        return _any_in(self._leads[file], node.span)

    def roots(self) -> list[Definition]:
        """Where the running game starts from, and what nothing uses yet. Not what only tests use."""
        files = set(self.files)
        own = [each for each in self.definitions if each.file in files]
        used = {name for each in self.definitions for name in each.uses if name != each.name}
        if any(each.name in ENTRY_POINTS for each in own):
            used.update(*(module.tested for module in self.modules.values()))
        return [each for each in own if each.name not in used or self._is_entry_point(each)]

    def live(self, roots: Iterable[Definition]) -> Iterator[Definition]:
        """The roots, and each definition that they can lead to."""
        by_name = defaultdict(list)
        for each in self.definitions:
            by_name[each.name].append(each)
        waiting = list(roots)
        while waiting:
            yield (each := waiting.pop())
            waiting += [used for name in each.uses for used in by_name.pop(name, ())]

    def live_loads(self) -> Iterator[tuple[str, syntax.Tag]]:
        """Each Load that the roots can lead to."""
        places = {file: list(module.loads) for file, module in self.modules.items()}
        for each in self.live(self.roots()):
            span, indices = each.statement.value.span, places[each.file]
            for index in indices[bisect_left(indices, span.start) : bisect_left(indices, span.stop)]:
                yield each.file, self.modules[each.file].loads[index]

    def _is_entry_point(self, definition: Definition) -> bool:
        return len(definition.path) == 1 and definition.name in ENTRY_POINTS

    def _read_all(self) -> None:
        waiting, seen = self.files[::-1], set(self.files)
        while waiting:
            file = waiting.pop()
            try:
                source = read_source(self._game / file)
                if source.startswith(MARK):
                    self.exported.append(file)
                self.modules[file] = _parse_module(source)
            except AssetError as error:
                line = error.line if isinstance(error, RocSyntaxError) else 0
                self.unreadable.append(
                    SourceRemark(file, line, f"{error.cause}, so no Load in this file was read")
                )
                continue
            if packages := self.modules[file].packages:
                self._packages[file] = packages
            for each in self.modules[file].imports:
                if found := self._find(file, each):
                    self.imported[file, each] = found
                    if found not in seen:
                        seen.add(found)
                        waiting.insert(0, found)

    def _find(self, file: str, wanted: syntax.Import) -> str | None:
        importer = self._game / file
        places = [(importer.parent, wanted.path), (self._game, wanted.path)]
        for app, packages in self._packages.items():
            if package := packages.get(wanted.path[0]):
                places.append((((self._game / app).parent / package).parent, wanted.path[1:]))
        for folder, parts in places:
            path = folder / f"{'/'.join(parts)}.roc"
            if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
                return shown_path(path, self._game)
        return None

    def _define(
        self, file: str, path: tuple[str, ...], statements: Iterable[syntax.Statement]
    ) -> Iterator[Definition]:
        tokens = self.modules[file].tokens
        for statement in statements:
            name = statement.pattern.name if isinstance(statement.pattern, syntax.Name) else ""
            if isinstance(statement.value, syntax.TypeBody):
                yield from self._define(file, (*path, name), statement.value.statements)
                continue
            uses = {
                tokens[index].text
                for index in statement.value.span
                # What stands before a colon names a field.
                if tokens[index].kind is TokenKind.LOWER and tokens[index + 1].code != ":"
            }
            yield Definition(file, (*path, name), statement, frozenset(uses))

    def _leading_to(self, sought: Mapping[str, list[int]]) -> dict[str, list[int]]:
        """Each file's sought tokens, and those that name a definition which leads to one. All in order."""
        users, waiting = defaultdict(list), []
        inner = (self._define(file, (), module.locals) for file, module in self.modules.items())
        for each in chain(self.definitions, *inner):
            for name in each.uses:
                users[name].append(each.name)
            if _any_in(sought[each.file], each.statement.value.span):
                waiting.append(each.name)
        leading = set()
        while waiting:
            leading.add(name := waiting.pop())
            waiting += users.pop(name, ())
        leading.discard("")
        return {
            file: sorted(
                [*sought[file], *(at for at, token in enumerate(module.tokens) if token.code in leading)]
            )
            for file, module in self.modules.items()
        }


def _any_in(indices: list[int], span: range) -> bool:
    return bisect_left(indices, span.start) < bisect_left(indices, span.stop)


def _parse_module(source: str) -> syntax.Module:
    """A large one that names no asset is taken as empty, so its values are unknown."""
    tables = table_ends(source)
    length = code_length(source, tables)
    if length > QUICK_CODE and not may_name_assets(source):
        return parse("")
    if length > MOST_CODE:
        raise AssetError("too-large", f"it has over {format_bytes(MOST_CODE)} of code")
    return parse(source, tables)
