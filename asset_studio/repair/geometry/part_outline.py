"""A model's nodes as the steps for parts name them.

A node's number is its index in the source. It keeps it when others are dropped, so "#12" stays one node.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice

from asset_studio.core.caching import cached_property
from asset_studio.core.gltf.model import Model
from asset_studio.repair.clips.patterns import matches

_NUMBERED = re.compile(r"(.*)#([0-9]{1,9})", re.DOTALL)


@dataclass(frozen=True, slots=True)
class OutlineNode:
    """One node of an outline."""

    index: int
    """In the model that was outlined."""
    name: str
    """Its mesh's, if it has none."""
    parent: int | None
    children: tuple[int, ...]
    has_mesh: bool
    is_joint: bool


@dataclass(frozen=True)
class PartOutline:
    """The names and the tree of a model, with no geometry. All that goes in and out are nodes' numbers."""

    nodes: Mapping[int, OutlineNode]
    roots: tuple[int, ...]
    """Of the scene that is drawn."""

    @classmethod
    def of_model(cls, model: Model) -> "PartOutline":
        numbers, parents = node_numbers(model), model.parents.tolist()
        for root in model.scene.children:
            parents[root.index] = -1
        nodes = {
            numbers[at]: OutlineNode(
                at,
                node.name or (node.mesh.name if node.mesh else ""),
                numbers[parents[at]] if parents[at] >= 0 else None,
                tuple(numbers[child.index] for child in node.children if parents[child.index] == at),
                node.mesh is not None,
                at in model.joints,
            )
            for at, node in enumerate(model.all_nodes)
        }
        return cls(nodes, tuple(numbers[root.index] for root in model.scene.children))

    @cached_property
    def parts(self) -> tuple[int, ...]:
        """The scene's nodes that hold a mesh, in the order drawn."""
        return tuple(each for each in self.walk(self.roots) if self.nodes[each].has_mesh)

    @cached_property
    def holders(self) -> frozenset[int]:
        """The parts, and the nodes above them."""
        return frozenset(self.above(self.parts))

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for number, node in self.nodes.items():
            found[node.name].append(number)
        return dict(found)

    def label(self, number: int) -> str:
        return self.nodes[number].name or f"Node {number}"

    def walk(self, tops: Iterable[int]) -> Iterator[int]:
        """Them and what lies under them, each once, a parent before its children."""
        stack, seen = list(tops)[::-1], set()
        while stack:
            if (number := stack.pop()) not in seen:
                seen.add(number)
                yield number
                stack += self.nodes[number].children[::-1]

    def above(self, numbers: Iterable[int]) -> set[int]:
        """Them and their ancestors."""
        found: set[int] = set()
        for start in numbers:
            number: int | None = start
            while number is not None and number not in found:
                found.add(number)
                number = self.nodes[number].parent
        return found

    def parts_under(self, tops: Iterable[int]) -> set[int]:
        return {each for each in self.walk(tops) if self.nodes[each].has_mesh}

    def find(self, pattern: str) -> list[int]:
        """A node's very name comes first, then NAME#NUMBER or #NUMBER, then * for any text."""
        if pattern in self._by_name:
            return self._by_name[pattern]
        found = _NUMBERED.fullmatch(pattern)
        if found and (node := self.nodes.get(int(found[2]))) and matches(found[1] or "*", node.name):
            return [int(found[2])]
        names = (name for name in self._by_name if matches(pattern, name)) if "*" in pattern else ()
        return [number for name in names for number in self._by_name[name]]

    def named(self, patterns: Iterable[str]) -> set[int]:
        """The parts that a step with these patterns takes."""
        return self.parts_under(number for pattern in patterns for number in self.find(pattern))

    def pattern_for(self, number: int) -> str:
        """The plainest that finds this node alone. A value has one line, and no spaces at its ends."""
        name = self.nodes[number].name
        is_spelt = name == name.strip() and name.isprintable()
        tries = (name, f"{name}#{number}") if name and is_spelt else ()
        numbered = (f"{'*' * stars}#{number}" for stars in count())
        return next(each for each in chain(tries, numbered) if self.find(each) == [number])

    def naming(self, patterns: Sequence[str], tops: Collection[int]) -> list[str]:
        """The patterns, changed to take these nodes too."""
        under, already = set(self.walk(tops)), self.named(patterns)
        if self.parts_under(tops) <= already:
            return list(patterns)
        kept = (each for each in patterns if "*" in each or not under.issuperset(self.find(each) or [-1]))
        return [*kept, *(self.pattern_for(each) for each in tops if self.nodes[each].parent not in under)]

    def sparing(self, patterns: Sequence[str], tops: Collection[int]) -> list[str]:
        """The patterns, changed to take neither these nodes nor those above them, but all else as before."""
        spared = self.above(self.walk(tops))
        kept = [each for each in patterns if spared.isdisjoint(self.find(each))]
        rest = self.named(patterns) - spared - self.named(kept)
        return self.naming(kept, [each for each in self.parts if each in rest])

    def pieces(self) -> list[int]:
        """The things that the scene is made of, below any wrappers. Props count apart from their joints."""
        level = [each for each in self.roots if each in self.holders]
        while len(level) == 1 and not self.nodes[level[0]].has_mesh:
            level = [each for each in self.nodes[level[0]].children if each in self.holders]
        found, stack = [], level[::-1]
        while stack:
            node = self.nodes[number := stack.pop()]
            if node.has_mesh or not node.is_joint:
                found.append(number)
            else:
                stack += (each for each in node.children[::-1] if each in self.holders)
        return found


def node_numbers(model: Model) -> list[int]:
    """By index."""
    starts = [0, *(run.stop for run in model.dropped_nodes)]
    between = map(range, starts, (run.start for run in model.dropped_nodes))
    return list(islice(chain(*between, count(starts[-1])), len(model.all_nodes)))
