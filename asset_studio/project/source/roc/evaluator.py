"""Works out what a program's Loads are given, as far as that is settled before the game runs.

A test that only the running game can answer takes every branch, and gives a Choice.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from asset_studio.project.source.findings import SourceRemark
from asset_studio.project.source.roc import builtins, syntax
from asset_studio.project.source.roc.parser import parse_table
from asset_studio.project.source.roc.patterns import bind, plain_tags
from asset_studio.project.source.roc.platform import default_capacity
from asset_studio.project.source.roc.program import Definition, Program
from asset_studio.project.source.roc.values import (
    FALSE,
    TRUE,
    Choice,
    DefaultSlots,
    Function,
    Items,
    Lazy,
    Record,
    RocScope,
    Tagged,
    Unknown,
    Value,
    World,
    choose,
    combinations,
    member,
    options,
)

BASE_STEPS, STEPS_PER_TOKEN = 150_000, 10
"""The work allowed, so that no source can hang the reader."""


class TooInvolvedError(Exception):
    """The work allowed has been spent."""


@dataclass(frozen=True, slots=True)
class Sent:
    """One Load, as reached by one path through the program."""

    file: str
    tag: syntax.Tag
    world: World
    argument: Value
    taken: bool
    """False in a branch that this path passes over."""


class Evaluator:
    """Works out what a program's Loads are given, within a bounded number of steps."""

    def __init__(self, program: Program, asset_names: Iterable[str]) -> None:
        self.sent: list[Sent] = []
        self.remarks: list[SourceRemark] = []
        self._program = program
        self._on_disk = Items(tuple(asset_names))
        tokens = sum(len(module.tokens) for module in program.modules.values())
        self._steps_left = self._allowance = BASE_STEPS + STEPS_PER_TOKEN * (
            tokens + len(self._on_disk.values)
        )
        self._world: World = {}
        self._calling: list[syntax.Lambda] = []
        self._passing = False
        self._tables: dict[syntax.DataTable, syntax.Node] = {}
        capacity = Record(
            {table: Lazy.of(DefaultSlots(slots)) for table, slots in default_capacity().items()}
        )
        defaults = Record({"capacity": Lazy.of(capacity)})
        engine = RocScope("", names={"Launch": Lazy.of(Record({"default": Lazy.of(defaults)}))})
        self._scopes = {file: RocScope(file, engine) for file in program.modules}
        for file in program.modules:
            self._open_module(file)

    def run(self, definition: Definition) -> Value:
        """Its value or, for a function, its result as the engine would call it. Fills `sent`."""
        self._world, self._calling, self._passing = {}, [], False
        scope = self._scopes[definition.file]
        value: Value = scope
        for name in definition.path:
            value = member(value, name) if name else self._evaluate(definition.statement.value, scope)
        if not isinstance(value, Function):
            return value
        config = Record({"assets": Lazy.of(self._on_disk)}, Lazy(Unknown))
        gets_config = definition.name in ("init", "launch")
        result = self._apply(value, [config]) if gets_config else self._call_blindly(value)
        member(result, "commands")  # the engine asks for them
        return result

    def renew(self) -> None:
        """Gives the next stage its own allowance, so that one endless definition does not cost every pack."""
        self._steps_left = self._allowance

    def spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise TooInvolvedError

    def _open_module(self, file: str) -> None:
        scope = self._scopes[file]
        for each in self._program.modules[file].imports:
            if other := self._scopes.get(self._program.imported.get((file, each), "")):
                scope.names[each.alias] = module = Lazy(partial(_public_part, other, each.path[-1]))
                for name in each.exposed:
                    scope.names.setdefault(name, Lazy(partial(_exposed, module, name)))
        self._declare(self._program.modules[file].statements, scope)

    def _declare(self, statements: Iterable[syntax.Statement], scope: RocScope) -> RocScope:
        for statement in statements:
            if isinstance(statement.pattern, syntax.Name):
                scope.names[statement.pattern.name] = Lazy(partial(self._define, statement.value, scope))
        return scope

    def _define(self, node: syntax.Node, scope: RocScope) -> Value:
        """A module's definition is the same whichever path first needs it."""
        outer = self._world, self._passing
        self._world, self._passing = {}, False
        value = self._evaluate(node, scope)
        self._world, self._passing = outer
        return value

    def _defer(self, node: syntax.Node, scope: RocScope) -> Lazy:
        """What may hold something sought is worked out even if nothing needs its value."""
        lazy = Lazy(partial(self._evaluate, node, scope))
        if self._program.may_reach(scope.file, node):
            lazy.get()
        return lazy

    def _evaluate(self, node: syntax.Node, scope: RocScope) -> Value:
        self.spend(1)
        match node:
            case syntax.Integer(number):
                return number
            case syntax.Name(name):
                return found.get() if (found := scope.find(name)) else Unknown()
            case syntax.Text(parts):
                pieces = [part if isinstance(part, str) else self._evaluate(part, scope) for part in parts]
                return self._settled(pieces, _interpolate)
            case syntax.ListOf(items):
                return Items(tuple(self._evaluate(item, scope) for item in items))
            case syntax.RecordOf(fields, base):
                lazy_base = self._defer(base, scope) if base else None
                return Record({name: self._defer(part, scope) for name, part in fields.items()}, lazy_base)
            case syntax.Access(owner, name):
                return member(self._owner(owner, scope), name)
            case syntax.Operation(symbol, operands):
                values = [self._evaluate(operand, scope) for operand in operands]
                return self._settled(values, partial(builtins.operate, symbol))
            case syntax.Lambda():
                return Function(node, scope)
            case syntax.Tag():
                return self._tag(node, scope)
            case syntax.Call():
                return self._call(node, scope)
        return self._control(node, scope)

    def _control(self, node: syntax.Node, scope: RocScope) -> Value:
        match node:
            case syntax.If():
                return self._branch(self._evaluate(node.condition, scope), partial(self._if, node, scope))
            case syntax.Match():
                return self._branch(self._evaluate(node.subject, scope), partial(self._match, node, scope))
            case syntax.Block(statements):
                return self._block(statements, scope)
            case syntax.TypeBody(statements):
                return self._declare(statements, scope.child())
            case syntax.DataTable():
                return self._table(node, scope)
        return Unknown()

    def _table(self, table: syntax.DataTable, scope: RocScope) -> Value:
        if table not in self._tables:
            self._tables[table] = parse_table(table)
            more = STEPS_PER_TOKEN * len(self._tables[table].span)
            self._allowance, self._steps_left = self._allowance + more, self._steps_left + more
        return self._evaluate(self._tables[table], scope)

    def _owner(self, node: syntax.Node, scope: RocScope) -> Value:
        """Before a dot, a capitalised name is a module or a type."""
        if isinstance(node, syntax.Tag) and not node.arguments:
            return found.get() if (found := scope.find(node.name)) else Unknown()
        return self._evaluate(node, scope)

    def _tag(self, node: syntax.Tag, scope: RocScope) -> Value:
        arguments = tuple(self._evaluate(argument, scope) for argument in node.arguments)
        if node.name == "Load" and len(arguments) == 1:
            self.sent.append(Sent(scope.file, node, self._world, arguments[0], not self._passing))
        return Tagged(node.name, arguments)

    def _block(self, statements: Sequence[syntax.Statement], scope: RocScope) -> Value:
        result = Lazy(Unknown)
        for statement in statements:
            result = self._defer(statement.value, scope)
            if statement.pattern:
                scope = scope.child()
                bind(statement.pattern, result, scope)
        return result.get()

    def _supposing(self, world: World, compute: Callable[[], Value]) -> tuple[World, Value]:
        self.spend(len(world) + len(self._world))
        outer, self._world = self._world, {**self._world, **world}
        value = compute()
        self._world = outer
        return world, value

    def _settled(self, values: Sequence[Value], compute: Callable[[Sequence[Value]], Value]) -> Value:
        """Computes for each way in which the Choices among the values can fall."""
        self.spend(sum(map(_size, values)))
        if not any(isinstance(value, Choice) for value in values):
            return compute(values)
        ways = combinations(values)
        if ways is None:
            return compute([Unknown() if isinstance(value, Choice) else value for value in values])
        return choose([self._supposing(world, partial(self._settled, way, compute)) for world, way in ways])

    def _branch(self, subject: Value, take: Callable[[Value], Value]) -> Value:
        return choose([self._supposing(world, partial(take, value)) for world, value in options(subject, {})])

    def _if(self, node: syntax.If, scope: RocScope, condition: Value) -> Value:
        if condition in (TRUE, FALSE):
            taken, passed = (node.then, node.otherwise) if condition == TRUE else (node.otherwise, node.then)
            self._pass_over(passed, scope)
            return self._evaluate(taken, scope)
        branches = enumerate((node.then, node.otherwise))
        return choose(
            [self._supposing({condition: at}, partial(self._evaluate, each, scope)) for at, each in branches]
        )

    def _match(self, node: syntax.Match, scope: RocScope, subject: Value) -> Value:
        question, decided = object(), False
        tags = plain_tags(node) if isinstance(subject, Unknown) else []
        results: list[tuple[World, Value]] = []
        for arm in node.arms:
            for pattern in arm.patterns:
                self.spend(1)
                inner = scope.child()
                matches = False if decided else bind(pattern, Lazy.of(subject), inner)
                guard = TRUE if arm.guard is None or matches is False else self._evaluate(arm.guard, inner)
                if matches is False or guard == FALSE:
                    self._pass_over(arm.body, scope)
                    continue
                body = partial(self._evaluate, arm.body, inner)
                # Asked of the subject itself, so that two matches on one zone agree about which it is.
                own = pattern.name if isinstance(pattern, syntax.Tag) else None
                world: World = {(subject, tag): int(tag == own) for tag in tags}
                results.append(self._supposing(world or {question: len(results)}, body))
                decided = bool(matches) and guard == TRUE
        return choose(results)

    def _pass_over(self, node: syntax.Node, scope: RocScope) -> None:
        """A Load in a branch that is not taken may still be spelt out well enough to be a pack."""
        outer, self._passing = self._passing, True
        self._defer(node, scope)
        self._passing = outer

    def _call(self, node: syntax.Call, scope: RocScope) -> Value:
        function, arguments = node.function, [self._defer(argument, scope) for argument in node.arguments]
        if isinstance(function, syntax.Access):
            if isinstance(function.owner, syntax.Tag) and function.owner.name in builtins.MODULES:
                return self._call_builtins(node, scope, function.name, arguments)
            owner = self._owner(function.owner, scope)
            if not isinstance(owner, RocScope | Record):
                return self._call_builtins(node, scope, function.name, [Lazy.of(owner), *arguments])
            callee = member(owner, function.name)
        else:
            callee = self._evaluate(function, scope)
        return self._settled([callee], lambda way: self._apply_lazily(way[0], arguments))

    def _call_builtins(
        self, node: syntax.Call, scope: RocScope, name: str, arguments: Sequence[Lazy]
    ) -> Value:
        def call(values: Sequence[Value]) -> Value:
            result = builtins.call(name, values, self._apply)
            match name, values:
                case "contains", [self._on_disk, str(asset)] if result == FALSE:
                    message = f'"{asset}" is not in the assets folder, so this test is false, as in the game'
                    self.remarks.append(SourceRemark(scope.file, node.line, message))
            return self._hand_over(values) if result is None else result

        return self._settled([argument.get() for argument in arguments], call)

    def _apply(self, function: Value, arguments: Sequence[Value]) -> Value:
        return self._apply_lazily(function, [Lazy.of(argument) for argument in arguments])

    def _apply_lazily(self, function: Value, arguments: Sequence[Lazy]) -> Value:
        if not isinstance(function, Function):
            return self._hand_over([argument.get() for argument in arguments])
        node = function.node
        depth = self._calling.count(node)
        if depth > 1:
            return Unknown()
        # One turn of a recursion, with nothing known, stands for all the rest.
        known = arguments if depth == 0 and len(arguments) == len(node.parameters) else None
        scope = function.scope.child()
        for at, parameter in enumerate(node.parameters):
            bind(parameter, known[at] if known else Lazy(Unknown), scope)
        self._calling.append(node)
        result = self._evaluate(node.body, scope)
        self._calling.pop()
        return Unknown() if node.returns_early else result

    def _hand_over(self, arguments: Sequence[Value]) -> Value:
        """Code that we cannot see may call the functions that it is given, with anything."""
        for argument in arguments:
            if isinstance(argument, Function) and self._program.may_reach(argument.scope.file, argument.node):
                self._call_blindly(argument)
        return Unknown()

    def _call_blindly(self, function: Function) -> Value:
        result = self._apply(function, [])
        return self._call_blindly(result) if isinstance(result, Function) else result


def _public_part(module: RocScope, name: str) -> Value:
    """The type named after the file or, in older Roc, the whole file."""
    own_type = member(module, name)
    return own_type if isinstance(own_type, RocScope) else module


def _exposed(module: Lazy, name: str) -> Value:
    return member(module.get(), name)


def _interpolate(pieces: Sequence[Value]) -> Value:
    texts = [piece for piece in pieces if isinstance(piece, str)]
    return "".join(texts) if len(texts) == len(pieces) else Unknown()


def _size(value: Value) -> int:
    match value:
        case str():
            return len(value) // 64
        case Items(values):
            return sum(len(each.values) // 8 for each in values if isinstance(each, Items)) + len(values) // 8
        case Choice(cases):
            return len(cases)
    return 0
