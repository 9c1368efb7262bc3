"""Three-way merges: what we changed since `base`, laid over what they changed since."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeVar

from asset_studio.core.differences import differences
from asset_studio.project.documents.format import Precedence

Value = TypeVar("Value")
Item = TypeVar("Item", bound=Hashable)


@dataclass(slots=True)
class Merger:
    """Merges the parts of a document. Where both changed one, it follows `side` and notes a conflict."""

    side: Precedence
    conflicts: list[str] = field(default_factory=list)

    def settle(self, conflict: str, ours: Value, theirs: Value) -> Value:
        self.conflicts.append(conflict)
        return ours if self.side is Precedence.OURS else theirs

    def value(self, what: str, base: Value, ours: Value, theirs: Value) -> Value:
        if ours in (base, theirs):
            return theirs
        return ours if theirs == base else self.settle(f"{what} was changed on both sides", ours, theirs)

    def table(
        self, noun: str, base: Mapping[str, Value], ours: Mapping[str, Value], theirs: Mapping[str, Value]
    ) -> dict[str, Value]:
        """Key by key; each value counts as a whole."""
        merged = (
            (key, self.value(f'{noun} "{key}"', base.get(key), ours.get(key), theirs.get(key)))
            for key in key_order(list(base), list(ours), list(theirs))
        )
        return {key: value for key, value in merged if value is not None}

    def items(
        self, what: str, base: Sequence[Item], ours: Sequence[Item], theirs: Sequence[Item]
    ) -> tuple[Item, ...]:
        """A list whose order matters. What either side added stays beside its neighbour."""
        if ours in (base, theirs) or theirs == base:
            return tuple(theirs if ours == base else ours)
        old, mine, other = _numbered(base), _numbered(ours), _numbered(theirs)
        common = set(old).intersection(mine, other)
        dropped = set(old) - common
        old_order, my_order, other_order = ([k for k in side if k in common] for side in (old, mine, other))
        order = self.value(f"the order of {what}", old_order, my_order, other_order)
        their_successors = _successors(old, other)
        for gone, successor in _successors(old, mine).items():
            rival = their_successors.get(gone)
            if rival and rival not in mine and successor not in other:
                conflict = f'"{gone[0]}" in {what} became "{successor[0]}" here and "{rival[0]}" in the file'
                dropped.add(self.settle(conflict, rival, successor))
        lead, follower = (other, mine) if order is other_order else (mine, other)
        woven = _weave(_with_removed(old, lead), _with_removed(old, follower))
        return tuple(key[0] for key in woven if key not in dropped)


def key_order(base: Sequence[Item], ours: Sequence[Item], theirs: Sequence[Item]) -> list[Item]:
    """Every key that either side has: in their order, with ours in their places, or last if they are last."""
    known = set(base)
    last = len(ours)
    while last and ours[last - 1] not in known:
        last -= 1
    return list(dict.fromkeys([*_weave(theirs, ours[:last]), *ours[last:]]))


def _numbered(items: Sequence[Item]) -> list[tuple[Item, int]]:
    """Tells an item's repeats apart."""
    seen: Counter[Item] = Counter()
    numbered = []
    for item in items:
        numbered.append((item, seen[item]))
        seen[item] += 1
    return numbered


def _weave(lead: Sequence[Item], follower: Sequence[Item]) -> list[Item]:
    """`lead`, with each item that only `follower` has put after the one that it follows there."""
    held = set(lead)
    after: dict[Item | None, list[Item]] = defaultdict(list)
    anchor: Item | None = None
    for item in follower:
        if item in held:
            anchor = item
        else:
            after[anchor].append(item)
    return [*after[None], *(each for item in lead for each in (item, *after.get(item, ())))]


def _with_removed(base: Sequence[Item], side: Sequence[Item]) -> list[Item]:
    """A removed item still marks a place: that of whatever replaced it."""
    return _weave(side, base)


def _successors(base: Sequence[Item], side: Sequence[Item]) -> dict[Item, Item]:
    """For each item that was replaced where it stood, what stands there now."""
    old, kept, woven = set(base), set(side), _with_removed(base, side)
    return {item: then for item, then in pairwise(woven) if item not in kept and then not in old}


def merge_lines(base: bytes, ours: bytes, theirs: bytes) -> bytes:
    """Knows no syntax, so the result must be checked. Where both changed a line, theirs stands."""
    old, mine, other = (text.splitlines(keepends=True) for text in (base, ours, theirs))
    removed: set[int] = set()
    added: dict[int, list[bytes]] = defaultdict(list)
    for gone, come in differences(old, other):
        removed.update(gone)
        added[gone.start] += other[come.start : come.stop]
    for gone, come in differences(old, mine):
        lines = mine[come.start : come.stop]
        if removed.isdisjoint(gone) and (not lines or added[gone.start] != lines):
            removed.update(gone)
            # Lines that they put in front of those that we replace stay in front.
            added[gone.start] = added[gone.start] + lines if gone else lines + added[gone.start]
    kept = [b"" if index in removed else line for index, line in enumerate([*old, b""])]
    return b"".join(b"".join(added.get(index, ())) + line for index, line in enumerate(kept))
