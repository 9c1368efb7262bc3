"""Works out which texts an expression may come to, without running it."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product

from tree_sitter import Node

from asset_studio.project.source.js.paths import HOLE
from asset_studio.project.source.js.scopes import Binding, Scopes
from asset_studio.project.source.js.syntax import (
    Script,
    ancestors,
    arguments_of,
    callee_of,
    children,
    holds,
    key_of,
    last_name,
    operator_of,
    part,
    text_of,
    unwrapped,
)

_DEEPEST, _MOST_VALUES, _MOST_STEPS, _LONGEST = 40, 2000, 20_000, 2000
_SITE_ROOTS = {
    "import.meta.env.BASE_URL": "/",
    **dict.fromkeys(("process.env.PUBLIC_URL", "location.origin", "window.location.origin"), ""),
}
_COUNTING = re.compile(
    r"for\s*\(\s*(?:let|var)\s+(\w+)\s*=\s*(\d{1,3})\s*;\s*\1\s*<(=?)\s*(\w+)\s*;\s*(?:\1\s*\+\+|\+\+\s*\1)\s*\)"
)
_EACH = ("map", "forEach", "flatMap")
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Spot:
    """An expression in a script, and how it was reached."""

    script: Script
    node: Node
    sure: bool = True
    """False where the code may never bring this value here."""
    passed: bool = False
    """Whether it came through a parameter, a loop or a lookup."""
    caller: str = ""
    """The file of the call that passed it."""

    def at(self, node: Node, script: Script | None = None) -> "Spot":
        return Spot(script or self.script, node, self.sure, self.passed, self.caller)


@dataclass(frozen=True, slots=True)
class Spelling:
    """One text that an expression may come to, with a HOLE for each unknown part."""

    text: str
    spot: Spot
    """Where someone would mend it."""
    made_of: tuple[Node, ...] = ()
    """The expression that it was read from, then its pieces."""
    sure: bool = True


Spots = Sequence[Spot | None]
"""None stands for a value that is not known."""


class Values:
    """Follows names to their values.

    With `follows_calls` it gives what loops and callers are seen to pass. Without, such a part is unknown,
    so that the result covers all that it could ever be.
    """

    def __init__(self, scopes: Scopes, follows_calls: bool) -> None:
        self._scopes, self._follows_calls = scopes, follows_calls
        self._steps = 0

    def spellings(self, spot: Spot) -> list[Spelling]:
        self._steps = 0
        return self._spellings(spot, 0)

    def origins(self, spot: Spot) -> Spots:
        """The expressions that give `spot` its value."""
        self._steps = 0
        return self._origins(spot, 0)

    def items(self, spot: Spot) -> list[Spot]:
        """`spot`, or what it holds if it is a list."""
        found = [each for each in self.origins(spot) if each and each.node.type == "array"]
        return [item for each in found for item in self._members(each, None, 0) if item] or [spot]

    def _spellings(self, spot: Spot, depth: int) -> list[Spelling]:
        if self._follows_calls and spot.node.type == "identifier" and (counted := self._counted(spot)):
            return [Spelling(str(each), spot, (), spot.sure) for each in counted]
        found = []
        for each in self._origins(spot, depth):
            found += self._spelt(each, depth + 1) if each else [Spelling(HOLE, spot)]
        return found if 0 < len(found) <= _MOST_VALUES else [Spelling(HOLE, spot)]

    def _counted(self, name: Spot) -> range:
        """The values of a loop's counter, if the loop has fixed bounds and skips none."""
        found = self._scopes.binding(name.script, name.node)
        if not found or found.scope.type != "for_statement":
            return range(0)
        loop = _COUNTING.match(_before(name.node, found.scope))
        if not loop or loop[1] != text_of(name.node) or re.search(r"\b(if|switch)\b|[?&]", loop.string):
            return range(0)
        bound = part(part(found.scope, "condition"), "right")
        ends = (
            [text_of(each.node if each else None) for each in self._origins(name.at(bound), 0)]
            if bound
            else []
        )
        if len(ends) != 1 or not re.fullmatch(r"[0-9]{1,3}", ends[0]):
            return range(0)
        return range(int(loop[2]), int(ends[0]) + len(loop[3]))

    def _spelt(self, spot: Spot, depth: int) -> list[Spelling]:
        node = spot.node
        if node.type == "string":
            text = _unescaped(text_of(node)[1:-1]) if node.end_byte - node.start_byte < _LONGEST else "\n"
            return [Spelling(text, spot, (node,), spot.sure)]
        if node.type == "number" and self._follows_calls and re.fullmatch(r"0|[1-9]\d*", text_of(node)):
            return [Spelling(text_of(node), spot, (), spot.sure)]
        if node.type == "member_expression" and text_of(node) in _SITE_ROOTS:
            return [Spelling(_SITE_ROOTS[text_of(node)], spot)]
        parts = [
            [Spelling(each, spot)] if isinstance(each, str) else self._spellings(_afresh(spot, each), depth)
            for each in parts_of(node)
        ]
        if operator_of(node) == "+" and all(each[0].text.isdigit() for each in parts[:2]):
            parts[:2] = [[Spelling(HOLE, spot)]]  # it may be arithmetic
        found = joined(parts, spot) if parts else [Spelling(HOLE, spot)]
        self._steps += len(found)
        return found

    def _origins(self, spot: Spot, depth: int) -> Spots:
        self._steps += 1
        if depth > _DEEPEST or self._steps > _MOST_STEPS:
            return [None]
        node, depth = unwrapped(spot.node), depth + 1
        if node.type == "ternary_expression":
            return self._each(spot, (part(node, "consequence"), part(node, "alternative")), depth)
        if operator_of(node) in ("||", "??"):
            return self._each(spot, (part(node, "left"), part(node, "right")), depth)
        if node.type in ("identifier", "shorthand_property_identifier"):
            return self._of_name(spot.at(node), depth)
        if node.type in ("member_expression", "subscript_expression") and text_of(node) not in _SITE_ROOTS:
            return self._of_member(spot.at(node), depth)
        if node.type == "call_expression" and text_of(callee_of(node)) in ("Object.freeze", "encodeURI"):
            return self._each(spot, arguments_of(node)[:1], depth)
        return [spot.at(node)]

    def _each(self, spot: Spot, nodes: Iterable[Node | None], depth: int) -> list[Spot | None]:
        return [each for node in nodes for each in (self._origins(spot.at(node), depth) if node else [None])]

    def _of_name(self, spot: Spot, depth: int) -> Spots:
        found = self._scopes.binding(spot.script, spot.node)
        if found is None or found.kind == "import":
            return [None]
        name, home = text_of(spot.node), spot.at(found.scope, found.script)
        changes = [each for each in self._scopes.changes(found.script, name) if holds(found.scope, each)]
        if found.kind != "value":
            if not self._follows_calls or changes:
                return [None]
            home = replace(home, passed=True, sure=spot.sure and not _is_tested(spot.node, found.scope))
        elif changes:
            return self._assigned(home, found.node if not found.keys else None, changes, depth)
        values, keys = self._declared(home, found, depth)
        for key in keys:
            values = [each for value in values for each in self._members(value, key, depth)]
        return [*values, *self._each(home, [found.default], depth)] if found.default else values

    def _assigned(self, home: Spot, first: Node | None, changes: list[Node], depth: int) -> Spots:
        if any(each.type != "assignment_expression" for each in changes):
            return [None]
        later = (None if _grows(each) else part(each, "right") for each in changes)
        values = [*([first] if first else []), *later]
        if len(values) > 1:
            home, depth = replace(home, sure=False), depth + _DEEPEST // 4  # one may be made of the other
        return self._each(home, values, depth)

    def _declared(self, home: Spot, found: Binding, depth: int) -> tuple[Spots, tuple[str | int, ...]]:
        """The values, and the keys that are still to be looked up in them."""
        if found.node is None:
            return [None], ()
        if found.kind == "value":
            is_fixed = self._follows_calls or not found.keys
            return self._origins(home.at(found.node), depth) if is_fixed else [None], found.keys
        if found.kind == "loop":
            return self._looped(home.at(found.node), found.keys, depth)
        position, keys = int(found.keys[0]), found.keys[1:]
        call = found.node.parent and found.node.parent.parent
        callee = callee_of(call) if call and call.type == "call_expression" else None
        if last_name(callee) in _EACH and (over := part(callee, "object")):
            return self._looped(home.at(over), keys, depth) if position == 0 else ([None], ())
        values: list[Spot | None] = [None]
        if keys and (props := list(self._scopes.props(found.node, str(keys[0])))):
            return [None, *(replace(home.at(node, at), caller=at.file) for at, node in props)], keys[1:]
        for script, call in self._scopes.callers(found.script, found.node):
            passed = replace(home.at(call, script), caller=script.file)
            values += self._each(passed, arguments_of(call)[position : position + 1], depth + 4)
        return values, keys

    def _looped(
        self, over: Spot, keys: tuple[str | int, ...], depth: int
    ) -> tuple[Spots, tuple[str | int, ...]]:
        node = unwrapped(over.node)
        called = text_of(callee_of(node)) if node.type == "call_expression" else ""
        if arguments_of(node) and (
            called == "Object.values" or (called == "Object.entries" and keys[:1] == (1,))
        ):
            node, keys = arguments_of(node)[0], keys[called == "Object.entries" :]
        lists = self._origins(over.at(node), depth)
        return [each for value in lists for each in self._members(value, None, depth)], keys

    def _of_member(self, spot: Spot, depth: int) -> Spots:
        owner, index = part(spot.node, "object"), part(spot.node, "index")
        if owner is None:
            return [None]
        key: str | int | None = text_of(part(spot.node, "property"))
        if index:
            key = key_of(index) if index.type == "string" else None
            key = int(text_of(index)) if re.fullmatch(r"[0-9]{1,9}", text_of(index)) else key
        changes = self._scopes.changes(spot.script, text_of(spot.node))
        module = self._scopes.binding(spot.script, owner) if owner.type == "identifier" else None
        if owner.type == "this":
            values = self._of_field(spot, str(key), changes, depth)
        elif module and module.kind == "import" and not module.keys:
            found = self._scopes.exported(module.script, module.node, str(key))
            return self._origins(spot.at(found.node, found.script), depth) if found and found.node else [None]
        elif changes or (key is None and not self._follows_calls):
            return [None]
        else:
            owners = self._origins(replace(spot.at(owner), passed=spot.passed or key is None), depth)
            values = [each for value in owners for each in self._members(value, key, depth)]
        # Anyone may change a property, so one that holds a mere word says nothing for good.
        return values if self._follows_calls else [each if _is_settled(each) else None for each in values]

    def _of_field(self, spot: Spot, key: str, changes: list[Node], depth: int) -> Spots:
        body = next((each for each in ancestors(spot.node) if each.type == "class_body"), None)
        if body is None:
            return [None]
        fields = (
            each for each in children(body) if text_of(part(each, "property") or part(each, "name")) == key
        )
        first = next((part(each, "value") for each in fields), None)
        return self._assigned(spot, first, [each for each in changes if holds(body, each)], depth) or [None]

    def _members(self, owner: Spot | None, key: str | int | None, depth: int) -> Spots:
        """All of them where `key` is None."""
        if owner is None:
            return [None]
        node = part(owner.node, "body") if owner.node.type.endswith("_declaration") else owner.node
        if node is None or node.type not in ("array", "object", "enum_body", "class_body"):
            return [None]
        self._steps += node.named_child_count // 8
        members = children(node) if self._steps < _MOST_STEPS else []
        if node.type == "array":
            wanted = members if key is None else members[key : key + 1] if isinstance(key, int) else []
            return self._each(owner, wanted, depth) or [None]
        values = [
            part(each, "value") or each
            for each in members
            if key is None
            or str(key) == key_of(part(each, "key") or part(each, "name") or part(each, "property") or each)
        ]
        return self._each(owner, values, depth) or [None]


def joined(parts: list[list[Spelling]], spot: Spot) -> list[Spelling]:
    """Each way to put the parts one after another."""
    if math.prod(map(len, parts)) > _MOST_VALUES:
        parts = [each if len(each) == 1 else [Spelling(HOLE, spot)] for each in parts]
    # Two parts that vary may vary together, so only those that were written together surely occur.
    varying = [at for at, one in enumerate(parts) if len({each.text for each in one} - {HOLE}) > 1]
    return [
        Spelling(
            "".join(each.text for each in chosen)[:_LONGEST],
            next((each.spot for each in chosen[::-1] if each.spot.passed and each.made_of), spot),
            (spot.node, *(node for each in chosen for node in each.made_of)),
            spot.sure
            and (len(varying) < 2 or len({_record_of(chosen[at].spot.node) for at in varying}) == 1)
            and all(each.sure and (each.text or not each.spot.passed) for each in chosen),
        )
        for chosen in product(*parts)
    ]


def _record_of(value: Node) -> Node:
    """What values that occur together have in common: one object, or one call."""
    holder = value.parent
    if value.type != "string" or holder is None:
        return value
    if holder.type == "pair":
        return holder.parent or value
    return holder if holder.type == "arguments" else value


def parts_of(node: Node) -> list[Node | str]:
    """What a template, a sum, `concat` or `join` puts together. Nothing for any other expression."""
    if node.type == "template_string":
        inner = ((each, children(each)) for each in children(node))
        return [
            within[0] if each.type == "template_substitution" and within else _unescaped(text_of(each))
            for each, within in inner
        ] or [""]
    parts: list[Node | str] = []
    while operator_of(node) == "+" and (left := part(node, "left")) and (right := part(node, "right")):
        parts.append(right)
        node = left
    if parts:
        return [node, *parts[::-1]]
    callee = callee_of(node) if node.type == "call_expression" else None
    owner, arguments = part(callee, "object"), arguments_of(node)
    if owner and last_name(callee) == "concat" and owner.type in ("string", "call_expression"):
        return [owner, *arguments]
    if owner and last_name(callee) == "join" and owner.type == "array" and arguments:
        parts += (each for item in children(owner) for each in (arguments[0], item))
    return parts[1:]


def _grows(assignment: Node) -> bool:
    """As `a = a + b` does. Its values would double with each round."""
    value, name = part(assignment, "right"), text_of(part(assignment, "left"))
    return bool(
        value and any(not isinstance(each, str) and text_of(each) == name for each in parts_of(value))
    )


def _afresh(spot: Spot, node: Node) -> Spot:
    return Spot(spot.script, node)


def _is_settled(spot: Spot | None) -> bool:
    return spot is not None and (spot.node.type != "string" or bool(re.search(r"[./]", text_of(spot.node))))


def _before(use: Node, scope: Node) -> str:
    """The code that can keep a value from its use: all of `scope`, unless the use is a call's argument."""
    holder = next(
        (each for each in ancestors(use) if each.type.endswith(("arguments", "_statement", "ation"))), None
    )
    text = scope.text or b""
    is_passed = holder and holder.type == "arguments"
    return (text[: use.start_byte - scope.start_byte] if is_passed else text).decode(errors="replace")


def _is_tested(name: Node, scope: Node) -> bool:
    """Whether some of the name's values may be turned away, as by `if (kind === "none") return`."""
    word = rf"(?<![\w.$]){re.escape(text_of(name))}\b(?:\.\w+)?"
    tests = rf"{word}\s*[!=]==?\s*[\"'`A-Z]|[\"'`]\s*[!=]==?\s*{word}|switch\s*\(\s*{word}|{word}\.\w+sWith\("
    flag = rf"if\s*\(\s*!?{re.escape(text_of(name))}\.\w+\s*\)"
    unlisted = rf"if\s*\(\s*![\w.]+[(\[]{word}[)\]]\s*\)\s*{{?\s*(return|continue)"
    return bool(re.search(f"{tests}|{flag}|{unlisted}", _before(name, scope)))


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        digits = escape[1] or escape[2] or escape[3]
        return chr(int(digits, 16)) if digits else "\n" if escape[4] in "nrt" else escape[4]

    return (_ESCAPE.sub(character, text) if "\\" in text else text).replace(HOLE, "\n")
