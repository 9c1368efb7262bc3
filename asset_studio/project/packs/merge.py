"""Merges two sets of changes to the same packs."""

from collections import Counter
from dataclasses import replace

from asset_studio.project.documents.format import Merged, Precedence
from asset_studio.project.documents.merging import Merger, key_order
from asset_studio.project.packs.state import Pack, PackSet, Scenario, renames_between

_Key = tuple[str, bool]
"""A pack's name in the base, or its own; and whether it only took the name of one that was renamed."""


def merge_packs(base: PackSet, ours: PackSet, theirs: PackSet, side: Precedence) -> Merged[PackSet]:
    merger = Merger(side)
    old, mine, other = (_keyed(base, each) for each in (base, ours, theirs))
    packs = [
        pack
        for key in key_order(list(old), list(mine), list(other))
        if (pack := _pack(merger, old.get(key), mine.get(key), other.get(key)))
    ]
    steps = ({each.name: each.steps for each in state.scenarios} for state in (base, ours, theirs))
    state = PackSet(
        merger.value("the target", base.target, ours.target, theirs.target),
        merger.table("the capacity", base.capacity, ours.capacity, theirs.capacity),
        _with_distinct_names(merger, packs, ours),
        tuple(Scenario(*each) for each in merger.table("the scenario", *steps).items()),
        merger.value("the assets folder", base.root, ours.root, theirs.root),
        merger.value("the base URL", base.base_url, ours.base_url, theirs.base_url),
        merger.items("the ignored files", base.ignore, ours.ignore, theirs.ignore),
        merger.items("the decoders", base.decoders, ours.decoders, theirs.decoders),
    )
    return Merged(state, tuple(merger.conflicts))


def _keyed(base: PackSet, state: PackSet) -> dict[_Key, Pack]:
    renames = renames_between(base, state)
    was = {new: old for old, new in renames.items()}
    return {
        (was[pack.name], False) if pack.name in was else (pack.name, pack.name in renames): pack
        for pack in state.packs
    }


def _pack(merger: Merger, base: Pack | None, ours: Pack | None, theirs: Pack | None) -> Pack | None:
    if ours and theirs:
        return _both_have(merger, base or Pack(ours.name), ours, theirs)
    left = ours or theirs
    if base is None or left is None:
        return left
    added = Counter(left.assets) - Counter(base.assets)
    if not added and replace(left, assets=base.assets) == base and left.extras == base.extras:
        return None
    if theirs and merger.side is Precedence.BOTH:
        return _both_have(merger, base, replace(base, assets=()), theirs)
    what = "changed here and deleted in the file" if ours else "deleted here and changed in the file"
    return merger.settle(f'the pack "{left.name}" was {what}', ours, theirs)


def _both_have(merger: Merger, base: Pack, ours: Pack, theirs: Pack) -> Pack:
    if ours == base:
        return theirs
    what = f'the pack "{ours.name}"'
    return replace(
        theirs,
        name=merger.value(f"the name of {what}", base.name, ours.name, theirs.name),
        assets=merger.items(what, base.assets, ours.assets, theirs.assets),
        moment=merger.value(f"the moment of {what}", base.moment, ours.moment, theirs.moment),
        budget=merger.value(f"the budget of {what}", base.budget, ours.budget, theirs.budget),
    )


def _with_distinct_names(merger: Merger, packs: list[Pack], ours: PackSet) -> tuple[Pack, ...]:
    """Of two packs that were given one name, both stay, and the side that loses gets a number."""
    first: dict[str, int] = {}
    for index, pack in enumerate(packs):
        if (rival := first.setdefault(pack.name, index)) != index:
            mine = ours.pack(pack.name)
            here, there = (index, rival) if mine and mine.assets == pack.assets else (rival, index)
            loser = merger.settle(f'two different packs were named "{pack.name}"', there, here)
            packs[loser] = replace(packs[loser], name=PackSet(packs=tuple(packs)).free_pack_name(pack.name))
    return tuple(packs)
