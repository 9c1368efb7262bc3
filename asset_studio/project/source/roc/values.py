"""What an expression is known to be before the game runs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from asset_studio.project.source.roc import syntax

MAX_OPTIONS = 1000


@dataclass(eq=False)
class Unknown:
    """Each is its own value, so that two tests of the same one are known to agree."""

    fields: dict[str, "Unknown"] = field(default_factory=dict)

    def member(self, name: str) -> "Unknown":
        return self.fields.setdefault(name, Unknown())


class DefaultSlots(int):
    """A capacity that comes straight from `Launch.default`."""


class Lazy:
    """Worked out on first use, since most of a game has nothing to do with its packs."""

    def __init__(self, compute: Callable[[], "Value"]) -> None:
        self._compute: Callable[[], Value] | None = compute
        self._value: Value = Unknown()  # what a definition that needs itself finds

    @classmethod
    def of(cls, value: "Value") -> "Lazy":
        return cls(lambda: value)

    def get(self) -> "Value":
        if compute := self._compute:
            self._compute = None
            self._value = compute()
        return self._value


@dataclass(frozen=True, eq=False)
class Items:
    """A list, as far as its items are known."""

    values: tuple["Value", ...]
    exact: bool = True
    """False where the running game may hold only some of them."""


@dataclass(frozen=True, eq=False)
class Record:
    """A record, and the one that it updates."""

    fields: dict[str, Lazy]
    base: Lazy | None = None


@dataclass(frozen=True)
class Tagged:
    """A tag with its payload, such as `Load(...)`."""

    name: str
    arguments: tuple["Value", ...] = field(default=(), compare=False)
    """Never compared: values share their parts, so a walk through them may take for ever."""


@dataclass(eq=False)
class RocScope:
    """Names and their values. A module, or a type with definitions, is a scope and also a value."""

    file: str
    parent: "RocScope | None" = None
    names: dict[str, Lazy] = field(default_factory=dict)

    def child(self) -> "RocScope":
        return RocScope(self.file, self)

    def find(self, name: str) -> Lazy | None:
        scope: RocScope | None = self
        while scope and name not in scope.names:
            scope = scope.parent
        return scope.names[name] if scope else None


@dataclass(frozen=True, eq=False)
class Function:
    """A function, with the scope that it was written in."""

    node: syntax.Lambda
    scope: RocScope


World: TypeAlias = Mapping[object, int]
"""For each question that only the running game can answer, the answer supposed."""


@dataclass(frozen=True, eq=False)
class Choice:
    """One of several values. Their worlds keep a theme's name with that theme's list, and no other's."""

    options: tuple[tuple[World, "Value"], ...]


Value: TypeAlias = str | int | Items | Record | Tagged | RocScope | Function | Choice | Unknown

TRUE, FALSE = Tagged("True"), Tagged("False")


def truth(holds: bool) -> Tagged:
    return TRUE if holds else FALSE


def options(value: Value, given: World) -> Iterator[tuple[World, Value]]:
    """What the value may be in a world, each with all that must then be supposed."""
    if not isinstance(value, Choice):
        yield given, value
        return
    for world, option in value.options:
        if all(given.get(question, answer) == answer for question, answer in world.items()):
            yield {**given, **world}, option


def choose(cases: Iterable[tuple[World, Value]]) -> Value:
    flat: list[tuple[World, Value]] = []
    for world, value in cases:
        flat += options(value, world)
        if len(flat) > MAX_OPTIONS:
            return Unknown()
    if not flat:
        return Unknown()
    return flat[0][1] if all(value is flat[0][1] for _, value in flat) else Choice(tuple(flat))


def any_of(values: Sequence[Value]) -> Value:
    question = object()
    return choose(({question: answer}, value) for answer, value in enumerate(values))


def combinations(values: Sequence[Value]) -> list[tuple[World, list[Value]]] | None:
    """Each way in which the values can be settled together, or None if there are too many."""
    ways: list[tuple[World, list[Value]]] = [({}, [])]
    for value in values:
        grown = []
        for world, before in ways:
            grown += [(wider, [*before, option]) for wider, option in options(value, world)]
            if len(grown) > MAX_OPTIONS:
                return None
        ways = grown
    return ways


def member(owner: Value, name: str) -> Value:
    match owner:
        case Record(fields) if name in fields:
            return fields[name].get()
        case Record(fields, Lazy() as base):
            fields[name] = Lazy(lambda: member(base.get(), name))  # kept: many records may share one base
            return fields[name].get()
        case RocScope(names=names) if name in names:
            return names[name].get()
        case Choice(cases):
            return choose((world, member(option, name)) for world, option in cases)
        case Unknown():
            return owner.member(name)
    return Unknown()
