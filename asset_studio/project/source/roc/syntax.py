"""The tree of a Roc file. Patterns share the nodes of the expressions that they look like."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from asset_studio.project.source.roc.tokens import Token


@dataclass(eq=False)
class Node:
    """Bare, it is an expression whose value is never worked out, such as a fraction."""

    span: range = field(default=range(0), kw_only=True)
    """Its tokens' indices."""


@dataclass(eq=False)
class Integer(Node):
    value: int


@dataclass(eq=False)
class Text(Node):
    parts: list[str | Node]


@dataclass(eq=False)
class Name(Node):
    name: str


@dataclass(eq=False)
class Tag(Node):
    """Without arguments it may also be the name of a module."""

    name: str
    arguments: list[Node]
    line: int


@dataclass(eq=False)
class ListOf(Node):
    items: list[Node]


@dataclass(eq=False)
class DataTable(Node):
    """A list that is not parsed yet."""

    source: str


@dataclass(eq=False)
class RecordOf(Node):
    """A tuple is a record whose fields are "0", "1" and so on."""

    fields: dict[str, Node]
    base: Node | None = None


@dataclass(eq=False)
class Access(Node):
    owner: Node
    name: str


@dataclass(eq=False)
class Call(Node):
    function: Node
    arguments: list[Node]
    line: int


@dataclass(eq=False)
class Operation(Node):
    operator: str
    operands: list[Node]


@dataclass(eq=False)
class Lambda(Node):
    parameters: list[Node]
    body: Node
    returns_early: bool


@dataclass(eq=False)
class If(Node):
    condition: Node
    then: Node
    otherwise: Node


@dataclass(eq=False)
class Arm:
    patterns: list[Node]
    guard: Node | None
    body: Node


@dataclass(eq=False)
class Match(Node):
    subject: Node
    arms: list[Arm]


@dataclass(eq=False)
class Statement:
    pattern: Node | None
    """None where it binds nothing."""
    value: Node
    line: int


@dataclass(eq=False)
class Block(Node):
    statements: list[Statement]


@dataclass(eq=False)
class TypeBody(Node):
    """What stands in the braces of `Packs := [].{ ... }`."""

    statements: list[Statement]


@dataclass(frozen=True)
class Import:
    path: tuple[str, ...]
    """`import mesh.Mesh` is ("mesh", "Mesh")."""
    alias: str
    exposed: tuple[str, ...]


@dataclass(eq=False)
class Module:
    tokens: list[Token]
    statements: list[Statement] = field(default_factory=list)
    locals: list[Statement] = field(default_factory=list)
    """The statements of every block."""
    imports: list[Import] = field(default_factory=list)
    packages: dict[str, str] = field(default_factory=dict)
    """The header's path for each package's short name."""
    loads: dict[int, Tag] = field(default_factory=dict)
    """Each `Load(...)` that builds a Command, by the index of its token."""
    unread_loads: list[int] = field(default_factory=list)
    """The line of each `Load(` in a statement that was not understood."""
    tested: set[str] = field(default_factory=set)
    """The names that `expect` statements use."""


def walk(root: Node) -> Iterator[Node]:
    """The node and every node in it, but for patterns."""
    waiting: list[object] = [root]
    while waiting:
        each = waiting.pop()
        if isinstance(each, Node):
            yield each
        if isinstance(each, Node | Arm | Statement):
            waiting += [part for key, part in vars(each).items() if key not in _PATTERN_KEYS]
        elif isinstance(each, list | dict):
            waiting += each.values() if isinstance(each, dict) else each


_PATTERN_KEYS = ("pattern", "patterns", "parameters")
