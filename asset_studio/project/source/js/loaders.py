"""Finds what a three.js loader puts before the paths that it is given."""

from tree_sitter import Node

from asset_studio.project.source.js.paths import Base
from asset_studio.project.source.js.scopes import Scopes
from asset_studio.project.source.js.syntax import (
    Script,
    ancestors,
    arguments_of,
    callee_of,
    function_around,
    holds,
    last_name,
    part,
    text_of,
    unwrapped,
)
from asset_studio.project.source.js.values import Spot, Values

_LONGEST_CHAIN = 20


class LoaderPaths:
    """Follows a loader back to its `setPath`, or to where it was made."""

    def __init__(self, scopes: Scopes, values: Values) -> None:
        self._scopes, self._values = scopes, values
        self._settings: dict[tuple[Script, str], list[tuple[Node, Node]]] = {}
        for script, call in scopes.calls.get("setPath", ()):
            if arguments := arguments_of(call):
                self._settings.setdefault((script, text_of(_first_link(call))), []).append(
                    (call, arguments[0])
                )

    def path_of(self, loader: Spot) -> Spot | Base:
        """The argument of its `setPath`, else what its paths are relative to."""
        spot, is_loader = loader, "loader" in text_of(loader.node).lower()
        for _ in range(_LONGEST_CHAIN):
            node = unwrapped(spot.node)
            callee = callee_of(node)
            if node.type == "new_expression":
                if last_name(callee).endswith("Loader") and not self._is_own(spot, callee):
                    return Base.PAGE
                break
            if node.type == "call_expression":
                if last_name(callee) == "setPath" and arguments_of(node):
                    return spot.at(arguments_of(node)[0])
                if not last_name(callee).startswith("set") or not (owner := part(callee, "object")):
                    break
                spot = spot.at(owner)
                continue
            if setting := self._setting(spot.at(node)):
                return setting
            origins = self._values.origins(spot)
            made = [each for each in origins if each and each.node.type not in ("null", "undefined")]
            if len(made) != 1 or made[0].node == node:
                break
            if made[0].script is not spot.script and self._is_set_in(made[0]):
                return Base.ANY
            spot = made[0]
        if self._settings or "load" in self._scopes.methods:
            return Base.ANY
        return Base.PAGE if is_loader else Base.ROOT

    def _is_own(self, spot: Spot, name: Node | None) -> bool:
        found = name and name.type == "identifier" and self._scopes.binding(spot.script, name)
        return bool(found and found.kind != "import" and "load" in self._scopes.methods)

    def _is_set_in(self, made: Spot) -> bool:
        """Whether the module that made the loader sets its path in a statement of its own."""
        name = text_of(part(made.node.parent, "name"))
        return (made.script, name) in self._settings

    def _setting(self, loader: Spot) -> Spot | Base | None:
        script, node = loader.script, loader.node
        assigned = self._scopes.changes(script, f"{text_of(node)}.path")
        settings = [
            *self._settings.get((script, text_of(node)), ()),
            *((each, value) for each in assigned if (value := part(each, "right"))),
        ]
        if node.type == "identifier":
            own = self._scopes.binding(script, node)
            settings = [
                each for each in settings if self._scopes.binding(script, _first_link(each[0])) == own
            ]
        function = function_around(node)
        near = [each for each in settings if function_around(each[0]) == function]
        far = [each for each in settings if each not in near]
        if before := [each for each in near if each[0].end_byte <= node.start_byte]:
            setting, value = max(before, key=lambda each: each[0].start_byte)
            return loader.at(value) if _always_precedes(setting, node) else Base.ANY
        if len(far) == 1:
            return loader.at(far[0][1])
        return Base.ANY if far else None


def _first_link(chain: Node) -> Node:
    """The `a` of `a.b().c()` and of `a.path = b`."""
    while owner := part(callee_of(chain) if chain.type == "call_expression" else None, "object"):
        chain = unwrapped(owner)
    return part(part(chain, "left"), "object") or chain


def _always_precedes(setting: Node, use: Node) -> bool:
    statement = next(
        (each for each in ancestors(setting) if each.type.endswith(("_statement", "ation"))), None
    )
    block = statement and statement.parent
    return bool(block and block.type != "if_statement" and holds(block, use))
