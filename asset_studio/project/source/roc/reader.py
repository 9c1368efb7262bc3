"""Reads a game's packs and capacities from its Roc source. What is not certain is listed, never guessed."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from asset_studio.project.packs.reader import CAPACITY_KEYS
from asset_studio.project.source.findings import GameSource, SourcePack, SourceRemark
from asset_studio.project.source.roc import syntax
from asset_studio.project.source.roc.evaluator import Evaluator, Sent, TooInvolvedError
from asset_studio.project.source.roc.program import ENTRY_POINTS, Definition, Program
from asset_studio.project.source.roc.values import (
    DefaultSlots,
    Items,
    Record,
    Unknown,
    Value,
    World,
    member,
    options,
)
from asset_studio.project.source.roc.writer import MODULE


def read_game_source(game: Path, asset_names: Iterable[str]) -> GameSource:
    """`asset_names` is the game's `Config.assets`. A bad file is reported in the result, not raised."""
    return read_program(Program(game), asset_names)


def read_program(program: Program, asset_names: Iterable[str]) -> GameSource:
    return _Reader(program, asset_names).read()


class _Reader:
    """Gathers the packs and capacities from an evaluated program."""

    def __init__(self, program: Program, asset_names: Iterable[str]) -> None:
        self._program = program
        self._evaluator = Evaluator(program, asset_names)
        self._declared: dict[str, SourcePack] = {}
        self._found: list[SourcePack] = []
        self._unresolved = list(program.unreadable)
        self._remarks = self._evaluator.remarks

    def read(self) -> GameSource:
        program = self._program
        for definition in program.definitions:
            if definition.file in program.exported or definition.path[:-1] == (MODULE,):
                self._read_declared(definition)
        self._read_loads()
        capacity, capacity_known = self._read_capacity()
        packs = self._merged()
        return GameSource(
            files=tuple(program.files),
            exported=tuple(program.exported),
            packs=packs,
            capacity=capacity,
            capacity_known=capacity_known,
            unresolved=tuple(sorted(set(self._unresolved))),
            remarks=tuple(sorted(set(self._remarks))),
        )

    @contextmanager
    def _bounded(self, file: str, line: int) -> Iterator[None]:
        try:
            yield
        except (TooInvolvedError, RecursionError):
            message = "this is too involved to work out, so a Load that it leads to may be missing"
            self._unresolved.append(SourceRemark(file, line, message))

    def _read_declared(self, definition: Definition) -> None:
        """A record in the Packs module is a pack, whether or not the game loads it yet."""
        node, line = definition.statement.value, definition.statement.line
        if isinstance(node, syntax.RecordOf) and {"pack", "assets"} <= set(node.fields):
            with self._bounded(definition.file, line):
                for pack in self._packs(self._evaluator.run(definition), {}, definition.file, line):
                    self._declared[pack.name] = replace(pack, exported=pack.file in self._program.exported)

    def _read_loads(self) -> None:
        program, sent = self._program, self._evaluator.sent
        for root in program.roots():
            if program.may_reach(root.file, root.statement.value):
                with self._bounded(root.file, root.statement.line):
                    self._evaluator.run(root)
        self._evaluator.renew()
        taken = {each.tag for each in sent if each.taken}
        self._found += self._sent_packs(each for each in sent if each.taken)
        # A branch that was passed over saw values meant for another, so it only ever adds new packs.
        names = {pack.name for pack in self._found}
        passed = self._sent_packs(each for each in sent if each.tag not in taken)
        self._found += [pack for pack in passed if pack.name not in names]
        reached = {each.tag for each in sent}
        self._unresolved += [
            SourceRemark(
                file, tag.line, "what this Load is given cannot be worked out without running the game"
            )
            for file, tag in program.live_loads()
            if tag not in reached and len(tag.arguments) == 1
        ]
        self._unresolved += [
            SourceRemark(file, line, "the code around this Load is Roc that Asset Studio does not understand")
            for file in program.files
            if file in program.modules
            for line in program.modules[file].unread_loads
        ]

    def _sent_packs(self, loads: Iterable[Sent]) -> list[SourcePack]:
        packs = []
        for each in loads:
            with self._bounded(each.file, each.tag.line):
                packs += self._packs(each.argument, each.world, each.file, each.tag.line)
        return packs

    def _packs(self, argument: Value, given: World, file: str, line: int) -> list[SourcePack]:
        """Those that a Load's argument may be. Notes what cannot be told."""
        found: list[SourcePack] = []
        faults = []
        for world, record in options(argument, given):
            if not isinstance(record, Record | Unknown):
                continue  # a tag of the game's own, such as Load(3) in a menu of saved games
            names = list(options(member(record, "pack"), world))
            for narrower, name in names:
                if not isinstance(name, str):
                    faults.append("the pack's name cannot be worked out without running the game")
                    continue
                lists = [value for _, value in options(member(record, "assets"), narrower)]
                self._evaluator.spend(sum(len(each.values) for each in lists if isinstance(each, Items)) + 1)
                packs = [_pack(name, each, narrower, file, line) for each in lists]
                # With several names and several lists, which goes with which would be a guess.
                if None in packs or (len(lists) > 1 and len({other for _, other in names}) > 1):
                    faults.append(
                        f'the assets of pack "{name}" cannot be worked out without running the game'
                    )
                else:
                    found += filter(None, packs)
        self._unresolved += [SourceRemark(file, line, fault) for fault in faults]
        return found

    def _merged(self) -> tuple[SourcePack, ...]:
        """One for each name: those of the Packs module, then the rest in the order of the source."""
        files = {file: at for at, file in enumerate(self._program.modules)}
        packs: dict[str, SourcePack] = {}
        for found in sorted(self._found, key=lambda pack: (files[pack.file], pack.line)):
            pack = packs.setdefault(found.name, found)
            if found.assets != pack.assets or found.varies:
                longer, shorter = sorted((pack.assets, found.assets), key=len, reverse=True)
                held = set(longer)
                assets = (*longer, *dict.fromkeys(name for name in shorter if name not in held))
                packs[pack.name] = replace(pack, assets=assets, varies=True)
                message = f'pack "{pack.name}" varies as the game runs; every name it can have is taken'
                self._remarks.append(SourceRemark(found.file, found.line, message))
        # What the game sends counts for more than what the module declares.
        same = {
            name: pack for name, pack in self._declared.items() if packs.get(name, pack).assets == pack.assets
        }
        return tuple((self._declared | packs | same).values())

    def _read_capacity(self) -> tuple[dict[str, int], bool]:
        top = [each for each in self._program.definitions if len(each.path) == 1]
        launch = next((each for each in top if each.name == "launch"), None)
        if launch is None:
            return {}, any(each.name in ENTRY_POINTS for each in top)
        self._evaluator.renew()
        try:
            found = _capacities(member(self._evaluator.run(launch), "capacity"))
        except (TooInvolvedError, RecursionError):
            found = _capacities(Unknown())
        unknown = [table for table, slots in found.items() if slots is None]
        if unknown:
            message = f"the capacity for {', '.join(unknown)} cannot be worked out without running the game"
            self._remarks.append(SourceRemark(launch.file, launch.statement.line, message))
        return {table: slots for table, slots in found.items() if slots is not None}, not unknown


def _pack(name: str, assets: Value, world: World, file: str, line: int) -> SourcePack | None:
    if not isinstance(assets, Items):
        return None
    names: list[str] = []
    for item in assets.values:
        for value in dict.fromkeys(value for _, value in options(item, world)):
            if not isinstance(value, str):
                return None
            names.append(value)
    return SourcePack(name, tuple(names), file, line, not assets.exact or len(names) != len(assets.values))


def _capacities(record: Value) -> dict[str, int | None]:
    """Those that the game sets; None where the number is not certain."""
    found: dict[str, int | None] = {}
    for table in CAPACITY_KEYS:
        if isinstance(record, Record) and record.base is None and table not in record.fields:
            continue
        values = [value for _, value in options(member(record, table), {})]
        if not all(isinstance(value, DefaultSlots) for value in values):
            first = values[0]
            found[table] = int(first) if isinstance(first, int) and len(set(values)) == 1 else None
    return found
