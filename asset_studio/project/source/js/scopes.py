"""Finds where a name is declared, across blocks, functions and modules."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tree_sitter import Node

from asset_studio.project.source.js.files import PAGES, SCRIPTS
from asset_studio.project.source.js.syntax import (
    FUNCTIONS,
    Script,
    ancestors,
    callee_of,
    children,
    holds,
    key_of,
    last_name,
    part,
    text_of,
)

_BLOCKS = ("program", "statement_block", "for_statement", "switch_case")
# Methods of these names are as likely a library's as the game's own.
_COMMON_METHODS = ("load", "loadAsync", "get", "set", "add", "play", "push", "has", "parse", "constructor")


@dataclass(frozen=True, slots=True)
class Binding:
    """The declaration of one name."""

    script: Script
    kind: Literal["value", "loop", "parameter", "import"]
    scope: Node
    node: Node | None
    """The value, what is looped over, the function, or the import's source."""
    keys: tuple[str | int, ...] = ()
    """The way from that to the name: a parameter's position, then what is destructured."""
    default: Node | None = None


class Scopes:
    """Knows the declarations and the calls in all of a game's scripts."""

    def __init__(self, scripts: Sequence[Script]) -> None:
        self._scripts = scripts
        self._by_file = {script.file: script for script in scripts}
        self._declared: dict[tuple[Script, int], dict[str, Binding]] = {}
        self.calls: dict[str, list[tuple[Script, Node]]] = defaultdict(list)
        self.methods: dict[str, list[Node]] = defaultdict(list)
        self._changes: dict[tuple[Script, str], list[Node]] = defaultdict(list)
        self._props: dict[str, list[tuple[Script, Node]]] = defaultdict(list)
        for script in scripts:
            for text in script.all("text") if script.file.endswith(("sx", ".js")) else ():
                if (holder := text.parent) and holder.type == "jsx_attribute":
                    self._props[text_of(holder.child(0))].append((script, text))
            for call in script.all("call"):
                self.calls[last_name(callee_of(call))].append((script, call))
            for method in script.all("method"):
                self.methods[text_of(part(method, "name"))].append(method)
            for change in script.all("change"):
                self._changes[script, text_of(part(change, "left") or part(change, "argument"))].append(
                    change
                )

    def changes(self, script: Script, spelt: str) -> list[Node]:
        """The assignments to what is spelt so."""
        return self._changes.get((script, spelt), [])

    def binding(self, script: Script, name: Node) -> Binding | None:
        """An import is followed into the game's own modules."""
        word = text_of(name)
        for scope in ancestors(name):
            if found := self._names(script, scope).get(word):
                return self._followed(found)
        shared = self._globals.get(word, ())
        return shared[0] if len(shared) == 1 else None

    def exported(self, script: Script, source: Node | None, name: str) -> Binding | None:
        module = self._module(script, key_of(source))
        return self._names(module, module.root).get(name) if module else None

    def callers(self, script: Script, function: Node) -> Iterator[tuple[Script, Node]]:
        """The calls that surely reach `function`."""
        holder = (
            function.parent if function.parent and function.parent.type == "variable_declarator" else function
        )
        name = text_of(part(holder, "name"))
        if name == "constructor" and function.parent and (made := function.parent.parent):
            function, name = made, text_of(part(made, "name"))
        is_method = function.type == "method_definition"
        is_unique = name not in _COMMON_METHODS and len(self.methods.get(name, ())) == 1
        for caller, call in self.calls.get(name, ()) if name else ():
            callee = callee_of(call)
            if callee and is_method and callee.type == "member_expression":
                is_own = caller is script and text_of(part(callee, "object")) == "this"
                if is_unique or (is_own and holds(function.parent or function, call)):
                    yield caller, call
            elif callee and callee.type == "identifier":
                found = self.binding(caller, callee)
                if found and found.kind == "value" and found.node == function:
                    yield caller, call

    def props(self, component: Node, key: str) -> Iterator[tuple[Script, Node]]:
        """The strings that JSX gives a function as its property `key`."""
        for script, text in self._props.get(key, ()):
            tag = part(text.parent and text.parent.parent, "name")
            found = self.binding(script, tag) if tag else None
            if found and found.node == component:
                yield script, text

    def _followed(self, found: Binding) -> Binding:
        if found.kind == "import" and found.keys:
            return self.exported(found.script, found.node, str(found.keys[0])) or found
        return found

    def _module(self, script: Script, source: str) -> Script | None:
        if source.startswith("."):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(script.file), source))
        elif source.startswith(("@/", "~/", "/")):
            path = source[1:] if source[0] == "/" else f"src{source[1:]}"
        else:
            return None
        stems = (path, posixpath.splitext(path)[0], f"{path}/index")
        tried = (path, *(stem + suffix for stem in stems for suffix in SCRIPTS))
        return next((self._by_file[each] for each in tried if each in self._by_file), None)

    @cached_property
    def _globals(self) -> dict[str, list[Binding]]:
        """What plain scripts declare at the top, they declare for each other."""
        shared = defaultdict(list)
        for script in self._scripts:
            is_module = any(each.type.endswith("port_statement") for each in script.root.children)
            if not is_module and not script.file.endswith(PAGES):
                for name, found in self._names(script, script.root).items():
                    shared[name].append(found)
        return shared

    def _names(self, script: Script, scope: Node) -> dict[str, Binding]:
        if (script, scope.id) not in self._declared:
            self._declared[script, scope.id] = dict(_declared(script, scope))
        return self._declared[script, scope.id]


def _declared(script: Script, scope: Node) -> Iterator[tuple[str, Binding]]:
    if scope.type in FUNCTIONS:
        only = part(scope, "parameter")
        for position, each in enumerate([only] if only else children(part(scope, "parameters"))):
            for name, keys, default in _destructured(each, (position,)):
                yield name, Binding(script, "parameter", scope, scope, keys, default)
    elif scope.type == "for_in_statement":
        over = part(scope, "right") if text_of(part(scope, "operator")) == "of" else None
        for name, keys, default in _destructured(part(scope, "left"), ()):
            yield name, Binding(script, "loop", scope, over, keys, default)
    elif scope.type in _BLOCKS:
        for statement in scope.named_children:
            yield from _declared_by(script, scope, statement)


def _declared_by(script: Script, scope: Node, statement: Node) -> Iterator[tuple[str, Binding]]:
    if statement.type == "export_statement":
        if value := part(statement, "value"):
            yield "default", Binding(script, "value", scope, value)
        statement = part(statement, "declaration") or statement
    if statement.type in ("lexical_declaration", "variable_declaration"):
        for each in children(statement):
            for name, keys, default in _destructured(part(each, "name"), ()):
                yield name, Binding(script, "value", scope, part(each, "value"), keys, default)
    elif statement.type in FUNCTIONS or statement.type in ("enum_declaration", "class_declaration"):
        yield text_of(part(statement, "name")), Binding(script, "value", scope, statement)
    elif statement.type == "import_statement":
        source = part(statement, "source")
        for each in (inner for clause in children(statement) for inner in children(clause)):
            if each.type == "identifier":
                yield text_of(each), Binding(script, "import", scope, source, ("default",))
            elif each.type == "namespace_import" and children(each):
                yield text_of(children(each)[0]), Binding(script, "import", scope, source)
            for one in children(each) if each.type == "named_imports" else ():
                name = text_of(part(one, "name"))
                yield text_of(part(one, "alias")) or name, Binding(script, "import", scope, source, (name,))


def _destructured(
    pattern: Node | None, keys: tuple[str | int, ...], default: Node | None = None
) -> Iterator[tuple[str, tuple[str | int, ...], Node | None]]:
    if pattern is None:
        return
    match pattern.type:
        case "identifier":
            yield text_of(pattern), keys, default
        case "shorthand_property_identifier_pattern":
            yield text_of(pattern), (*keys, text_of(pattern)), default
        case "required_parameter" | "optional_parameter":
            yield from _destructured(part(pattern, "pattern"), keys, part(pattern, "value"))
        case "assignment_pattern" | "object_assignment_pattern":
            yield from _destructured(part(pattern, "left"), keys, part(pattern, "right"))
        case "pair_pattern":
            yield from _destructured(part(pattern, "value"), (*keys, key_of(part(pattern, "key"))))
        case "object_pattern":
            for each in children(pattern):
                yield from _destructured(each, keys)
        case "array_pattern":
            position = 0
            for each in pattern.children:
                position += each.type == ","
                yield from _destructured(each, (*keys, position))
        case "rest_pattern":
            for each in children(pattern):
                yield from _destructured(each, (*keys, "..."))
