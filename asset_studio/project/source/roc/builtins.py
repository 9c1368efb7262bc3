"""The few operators and standard functions that lists of names are built with.

No argument here is a Choice: the evaluator settles those first. Anything not listed is unknown.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from asset_studio.project.source.roc.values import (
    FALSE,
    TRUE,
    Choice,
    Function,
    Items,
    Record,
    Tagged,
    Unknown,
    Value,
    any_of,
    member,
    truth,
)

Apply = Callable[[Value, Sequence[Value]], Value]

MODULES = ("List", "Str", "Try", "Result")
_NOT_FOUND = Tagged("Err", (Unknown(),))
_LARGEST = 2**64
_ARITHMETIC: dict[str, Callable[[int, int], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}


def operate(symbol: str, operands: Sequence[Value]) -> Value:
    match symbol, operands:
        case "!", [value] if value in (TRUE, FALSE):
            return truth(value == FALSE)
        case "and" | "&&", _:
            return _decide(operands, FALSE, TRUE)
        case "or" | "||", _:
            return _decide(operands, TRUE, FALSE)
        case "==" | "!=", [left, right] if _is_plain(left) and _is_plain(right):
            return truth((left == right) == (symbol == "=="))
        case "??", [Tagged("Ok", (value,)), _] | [Tagged("Err"), value]:
            return value
        case _, [int(left), int(right)] if symbol in _ARITHMETIC and (right or symbol not in ("//", "%")):
            result = _ARITHMETIC[symbol](left, right)
            if isinstance(result, bool):
                return truth(result)
            return result if 0 <= result < _LARGEST else Unknown()
    return Unknown()


def call(name: str, arguments: Sequence[Value], apply: Apply) -> Value | None:
    """`a.concat(b)` and `List.concat(a, b)` both come as [a, b]. None if the function is not known."""
    match name, arguments:
        case "with_default" | "ok_or", [_, _]:
            return operate("??", arguments)
        case "to_str", [int(number)]:
            return str(number)
        case _, [str(text), str(other)]:
            return _on_text(name, text, other)
        case "map_with_index", [Items(values, exact), Function() as function]:
            indexed = ([value, at if exact else Unknown()] for at, value in enumerate(values))
            return Items(tuple(apply(function, pair) for pair in indexed), exact)
        case _, [Items() as items, Function() as function]:
            return _over_items(name, items, [apply(function, [value]) for value in items.values])
        case "fold", [Items(values, exact=True), total, Function() as function]:
            for value in values:
                total = apply(function, [total, value])
            return total
        case _, [Items() as items, *rest]:
            built = _build(name, items, rest)
            return _ask(name, items, rest) if built is None else built
    return None


def _is_plain(value: Value) -> bool:
    return isinstance(value, str | int) or (isinstance(value, Tagged) and not value.arguments)


def _decide(answers: Sequence[Value], deciding: Tagged, otherwise: Tagged) -> Value:
    if deciding in answers:
        return deciding
    return otherwise if all(answer == otherwise for answer in answers) else Unknown()


def _on_text(name: str, text: str, other: str) -> Value | None:
    results: dict[str, Callable[[], Value]] = {
        "concat": lambda: text + other,
        "contains": lambda: truth(other in text),
        "starts_with": lambda: truth(text.startswith(other)),
        "ends_with": lambda: truth(text.endswith(other)),
        "drop_prefix": lambda: text.removeprefix(other),
        "drop_suffix": lambda: text.removesuffix(other),
    }
    return results[name]() if name in results else None


def _over_items(name: str, items: Items, results: list[Value]) -> Value | None:
    """`results` is what the function gave for each item."""
    if name == "map":
        return Items(tuple(results), items.exact)
    if name == "join_map":
        return _join(results, items.exact)
    if name in ("keep_if", "drop_if", "find_first"):
        dropped = TRUE if name == "drop_if" else FALSE
        kept = tuple(value for value, result in zip(items.values, results, strict=True) if result != dropped)
        found = Items(kept, items.exact and all(result in (TRUE, FALSE) for result in results))
        return _pick(found, 0) if name == "find_first" else found
    if name == "any" and items.exact:
        return _decide(results, TRUE, FALSE)
    if name == "all" and items.exact:
        return _decide(results, FALSE, TRUE)
    return None


def _build(name: str, items: Items, rest: Sequence[Value]) -> Value | None:
    match name, rest:
        case "concat", [other]:
            return _join([items, other], exact=True)
        case "append", [value]:
            return Items((*items.values, value), items.exact)
        case "prepend", [value]:
            return Items((value, *items.values), items.exact)
        case "join", []:
            return _join(items.values, items.exact)
        case "take_first" | "drop_first", [count]:
            return _slice(items, *((0, count) if name == "take_first" else (count, len(items.values))))
        case "sublist", [Record() as part]:
            return _slice(items, member(part, "start"), member(part, "len"))
    return None


def _ask(name: str, items: Items, rest: Sequence[Value]) -> Value | None:
    match name, rest:
        case "first", []:
            return _pick(items, 0)
        case "last", []:
            return _pick(items, len(items.values) - 1)
        case "get", [index]:
            return _pick(items, index)
        case "len", [] if items.exact:
            return len(items.values)
        case "is_empty", [] if items.exact:
            return truth(not items.values)
        case "contains", [str(text)] if items.exact and all(isinstance(each, str) for each in items.values):
            return truth(text in items.values)
    return None


def _join(parts: Sequence[Value], exact: bool) -> Value:
    values: list[Value] = []
    for part in parts:
        lists = [option for _, option in part.options] if isinstance(part, Choice) else [part]
        for each in lists:
            if not isinstance(each, Items):
                return Unknown()
            earlier = {value for value in values if isinstance(value, str)} if len(lists) > 1 else ()
            values += [value for value in each.values if value not in earlier]
            exact = exact and each.exact and len(lists) == 1
    return Items(tuple(values), exact)


def _slice(items: Items, start: Value, count: Value) -> Items:
    """Where only the running game knows the bounds, any of the items may be in it."""
    if items.exact and isinstance(start, int) and isinstance(count, int):
        return Items(items.values[start : start + count])
    return Items(items.values, exact=False)


def _pick(items: Items, index: Value) -> Value:
    if items.exact and isinstance(index, int):
        return Tagged("Ok", (items.values[index],)) if 0 <= index < len(items.values) else _NOT_FOUND
    return any_of([*(Tagged("Ok", (value,)) for value in items.values), _NOT_FOUND])
