"""Finds the names that a game's Roc asks the engine for: assets, clips, joints and feet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from asset_studio.project.source.roc import syntax
from asset_studio.project.source.roc.evaluator import STEPS_PER_TOKEN, Evaluator, TooInvolvedError
from asset_studio.project.source.roc.program import Definition, Program
from asset_studio.project.source.roc.tables import LARGE_MODULE
from asset_studio.project.source.roc.values import Items, RocScope, Unknown, Value, member, options

What = Literal["asset", "clip", "joint", "foot"]

_CALLS = {("Mesh", "resolve"): 2, ("Sound", "resolve"): 2, ("Image", "resolve"): 2, ("Mesh", "clip"): 3}
"""With the number of their arguments."""
_CALLED_BY_ENGINE = ("loaded", "view")


@dataclass(frozen=True, slots=True, order=True)
class Lookup:
    """A name that the game asks the engine for."""

    file: str
    line: int
    what: What
    name: str
    meshes: tuple[str, ...] = ()
    """Those that a clip, a joint or a foot may be sought in. Empty where that cannot be told."""


def find_lookups(program: Program, asset_names: Iterable[str]) -> list[Lookup]:
    """In the order of the source. A name that only the running game knows is left out."""
    roots = [*program.roots(), *(each for each in program.definitions if each.name in _CALLED_BY_ENGINE)]
    live = [each for each in dict.fromkeys(program.live(roots)) if each.file in program.files]
    nodes = [(each, node) for each in live for node in syntax.walk(each.statement.value)]
    sites = {node: each for each, node in nodes if _is_site(program.modules[each.file], node)}
    if all(each.file in program.exported for each in sites.values()):
        return []
    sought: dict[str, list[int]] = {file: [] for file in program.modules}
    for node, each in sites.items():
        sought[each.file].append(node.span.start)
    finder = _LookupFinder(
        program.seeking({file: sorted(at) for file, at in sought.items()}), asset_names, sites
    )
    finder.search(roots)
    records = [node for _, node in nodes if isinstance(node, syntax.RecordOf)]
    return sorted({each for each in finder.lookups(records) if each.file not in program.exported})


def _is_site(module: syntax.Module, node: syntax.Node) -> bool:
    match node:
        case syntax.Call(syntax.Access(syntax.Tag(alias), function), arguments):
            owner = next((each.path[-1] for each in module.imports if each.alias == alias), alias)
            return _CALLS.get((owner, function)) == len(arguments)
        case syntax.Tag("Attach", [_, _]):
            return True
        case syntax.RecordOf(fields):
            return "ground" in fields or {"id", "mesh"} <= fields.keys()
    return False


class _LookupFinder(Evaluator):
    """Works a program out as far as its lookups need, and notes what each is given."""

    def __init__(
        self, program: Program, asset_names: Iterable[str], sites: dict[syntax.Node, Definition]
    ) -> None:
        super().__init__(program, asset_names)
        self._sites = sites
        self._reached: set[syntax.Node] = set()
        self._found: list[Lookup] = []
        self._ids: dict[syntax.Node, set[str]] = defaultdict(set)
        """For each `resolve`, the names that it was given."""
        self._draws: dict[int, set[syntax.Node]] = defaultdict(set)
        """By draw id, what stands after `mesh:`."""
        self._on_draws: list[tuple[syntax.Node, What, str, list[int], syntax.Node | None]] = []
        """Each joint and foot, with its draw's ids or its draw's mesh."""

    def search(self, roots: Iterable[Definition]) -> None:
        """A lookup that no root is seen to reach still has what its own definition spells."""
        for root in dict.fromkeys(roots):
            if self._program.may_reach(root.file, root.statement.value):
                self._try(root)
        tried = set()
        for node, definition in self._sites.items():
            if node not in self._reached and definition not in tried:
                tried.add(definition)
                self._try(definition)

    def lookups(self, records: Iterable[syntax.RecordOf]) -> Iterator[Lookup]:
        yield from self._found
        kept: dict[str, list[syntax.Node]] = defaultdict(list)
        for record in records:
            for field, node in record.fields.items():
                if not isinstance(node, syntax.Integer):  # the 0 that it holds until it has loaded
                    kept[field].append(node)
        for site, what, name, draws, mesh in self._on_draws:
            nodes = [mesh] if mesh else [node for draw in draws for node in self._draws.get(draw, [None])]
            # `model.hero` is whatever any record keeps in a field of that name.
            sources = [
                source
                for node in nodes
                for source in (kept.get(node.name, [node]) if isinstance(node, syntax.Access) else [node])
            ]
            known = [self._ids.get(source) if source else None for source in sources]
            meshes = {mesh for each in known for mesh in each or ()} if all(known) else ()
            yield self._lookup(site, what, name, meshes)

    def _try(self, definition: Definition) -> None:
        """Each has some steps of its own, so that one endless definition does not cost every name."""
        self._steps_left = max(self._steps_left, STEPS_PER_TOKEN * len(definition.statement.value.span))
        with suppress(TooInvolvedError, RecursionError):
            self.run(definition)

    def _lookup(self, site: syntax.Node, what: What, name: str, meshes: Iterable[str] = ()) -> Lookup:
        """At the line that spells the name, if the site does."""
        file = self._sites[site].file
        tokens = self._program.modules[file].tokens[site.span.start : site.span.stop]
        line = next((each for each in tokens if each.text == name and not each.code), tokens[0]).line
        return Lookup(file, line, what, name, tuple(sorted(meshes)))

    def _table(self, table: syntax.DataTable, scope: RocScope) -> Value:
        return super()._table(table, scope) if len(table.source) < LARGE_MODULE // 10 else Unknown()

    def _evaluate(self, node: syntax.Node, scope: RocScope) -> Value:
        if node in self._sites:
            self._reached.add(node)
            if not self._passing:
                self._note(node, scope)
            if isinstance(node, syntax.Call):
                return Unknown()
        return super()._evaluate(node, scope)

    def _note(self, site: syntax.Node, scope: RocScope) -> None:
        match site:
            case syntax.Call(_, [_, asset, *clip]):
                given = self._options(self._evaluate(asset, scope))
                names = [each for each in given if isinstance(each, str)]
                self._found += [self._lookup(site, "asset", name) for name in names]
                meshes = names if len(names) == len(given) else []
                if clip:
                    clips = self._texts(self._evaluate(clip[0], scope))
                    self._found += [self._lookup(site, "clip", name, meshes) for name in clips]
                else:
                    self._ids[site].update(meshes)
            case syntax.Tag(_, [socket, _]):
                record = self._evaluate(socket, scope)
                given = self._options(member(record, "draw"))
                draws = [each if isinstance(each, int) else -1 for each in given]
                joints = self._texts(member(record, "joint"))
                self._on_draws += [(site, "joint", name, draws, None) for name in joints]
            case syntax.RecordOf(fields):
                mesh = fields.get("mesh")
                if mesh and "id" in fields:
                    for draw in self._options(self._evaluate(fields["id"], scope)):
                        if isinstance(draw, int):
                            self._draws[draw].add(mesh)
                if "ground" in fields:
                    for feet in self._options(member(self._evaluate(fields["ground"], scope), "feet")):
                        for foot in feet.values if isinstance(feet, Items) else ():
                            self._on_draws += [(site, "foot", name, [], mesh) for name in self._texts(foot)]

    def _options(self, value: Value) -> list[Value]:
        return [each for _, each in options(value, self._world)]

    def _texts(self, value: Value) -> list[str]:
        return [each for each in self._options(value) if isinstance(each, str)]
