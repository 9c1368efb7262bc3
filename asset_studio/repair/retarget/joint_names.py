"""Reads the names of joints, in any tool's style."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

SIDES = ("left", "right")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
_SIDE = {"l": "left", "lf": "left", "lt": "left", "r": "right", "rt": "right"} | {s: s for s in SIDES}
_HELPER = re.compile(
    r"\b(ik|pole|ctrl|ctl|control|target|twist|roll|mch|tweak|end|nub|leaf|tip|top|slot|socket|share|helper"
    r"|corrective|sec|adj|aim|armou?r|pad|weapon|prop|attach\w*)\b"
)


class JointName(NamedTuple):
    """What a joint's name says of it."""

    words: str
    """In lower case, with spaces between, and without the side."""
    side: str
    is_helper: bool
    """It is a control, a twist joint or an end, whatever limb it names."""


def read_name(name: str) -> JointName:
    words = [word.lower() for word in _WORD.findall(re.sub(r"^.*[:|]", "", name))]
    words = re.sub(r"\b(left|right)|(left|right)\b", r" \1\2 ", " ".join(words)).split()
    side = next((_SIDE[word] for word in words if word in _SIDE), "")
    text = " ".join(word for word in words if word not in _SIDE)
    return JointName(text, side, bool(_HELPER.search(text)))


def same_names(hero: Mapping[int, str], source: Mapping[int, str]) -> dict[int, int]:
    """By each of the hero's joints, the source's of the same name, whatever their prefixes."""
    tries = (
        {ours[key]: theirs[key] for key in ours if key in theirs}
        for ours in _spellings(hero)
        for theirs in _spellings(source)
    )
    return dict(sorted(max(tries, key=len).items()))


def _spellings(names: Mapping[int, str]) -> list[dict[str, int]]:
    """The joints by name: whole, without the words that most start with, and without a closing number."""
    words = {
        joint: _WORD.findall(re.sub(r"^(.*[:|]|mixamorig\d*)", "", name)) or [name]
        for joint, name in names.items()
        if name
    }
    forms = [words]
    for _ in range(3):
        firsts = Counter(each[0] for each in forms[-1].values() if each[1:]).most_common(1)
        if firsts and firsts[0][1] > 0.6 * len(words):
            forms.append({j: each[each[0] == firsts[0][0] :] or each for j, each in forms[-1].items()})
    # Sketchfab numbers every node.
    if sum(bool(re.search(r"_\d+$", name)) for name in names.values()) > 0.8 * len(names):
        forms += [{j: each[: -1 if each[-1].isdigit() else None] for j, each in f.items()} for f in forms]
    return [{"".join(each).casefold(): joint for joint, each in reversed(form.items())} for form in forms]
