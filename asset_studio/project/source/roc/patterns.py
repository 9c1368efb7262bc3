"""Matches a value against a pattern."""

from collections.abc import Iterable, Iterator

from asset_studio.project.source.roc import syntax
from asset_studio.project.source.roc.values import Items, Lazy, RocScope, Tagged, Unknown, Value, member


def bind(pattern: syntax.Node, value: Lazy, scope: RocScope) -> bool | None:
    """Gives the pattern's names their values, and says whether it matches: None if that cannot be told."""
    match pattern:
        case syntax.Name(name):
            # A `var` may be assigned again in a loop or a branch.
            scope.names[name] = Lazy(Unknown) if name.startswith("$") else value
            return True
        case syntax.Operation("as", parts):
            return _all(bind(part, value, scope) for part in parts)
        case syntax.RecordOf(fields, base):
            if base:
                bind(base, Lazy(Unknown), scope)
            return _all(bind(part, _field(value, name), scope) for name, part in fields.items())
        case syntax.Tag(name, parts) if isinstance(tagged := value.get(), Tagged):
            return tagged.name == name and _bind_each(parts, tagged.arguments, scope)
        case syntax.ListOf(parts) if isinstance(items := value.get(), Items):
            if items.exact and not any(isinstance(part, syntax.Operation) for part in parts):
                return _bind_each(parts, items.values, scope)
        case syntax.Integer(number) if isinstance(value.get(), int):
            return value.get() == number
        case syntax.Text([str(text)]) if isinstance(value.get(), str):
            return value.get() == text
    scope.names |= {name: Lazy(Unknown) for name in _names(pattern)}
    return None


def plain_tags(node: syntax.Match) -> list[str]:
    """The tags of a match that goes by the tag alone, as in `Cave => ...`. Empty for any other."""
    patterns = [pattern for arm in node.arms for pattern in arm.patterns]
    tags = [each.name for each in patterns if isinstance(each, syntax.Tag) and not each.arguments]
    wildcards = sum(isinstance(each, syntax.Name) for each in patterns)
    guarded = any(arm.guard for arm in node.arms)
    return tags if len(tags) + wildcards == len(patterns) and not guarded else []


def _field(owner: Lazy, name: str) -> Lazy:
    return Lazy(lambda: member(owner.get(), name))


def _bind_each(parts: list[syntax.Node], values: tuple[Value, ...], scope: RocScope) -> bool | None:
    if len(parts) != len(values):
        return False
    return _all(bind(part, Lazy.of(value), scope) for part, value in zip(parts, values, strict=True))


def _all(results: Iterable[bool | None]) -> bool | None:
    found = set(results)
    return False if False in found else None if None in found else True


def _names(pattern: syntax.Node) -> Iterator[str]:
    match pattern:
        case syntax.Name(name):
            yield name
        case syntax.Tag(arguments=parts) | syntax.ListOf(parts) | syntax.Operation(operands=parts):
            for part in parts:
                yield from _names(part)
        case syntax.RecordOf(fields):
            for part in fields.values():
                yield from _names(part)
