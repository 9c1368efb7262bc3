"""Finds the sets of six pictures whose names say that they are the faces of a sky."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from asset_studio.core.sky import FACES

# Each scheme names px, nx, py, ny, pz and nz. Seams settle the sides, on which tools disagree.
_SCHEMES = (
    FACES,
    ("xp", "xn", "yp", "yn", "zp", "zn"),
    *(
        tuple(spell.format(axis=axis, sign=sign) for axis in "xyz" for sign in signs)
        for signs in ((r"pos(?:itive)?", r"neg(?:ative)?"), ("plus", "minus"))
        for spell in ("{sign}[-_ ]?{axis}", "{axis}[-_ ]?{sign}")
    ),
    ("right", "left", "top|up", "bottom|bot|down", "front|forward|middle|center", "back(?:ward)?"),
    ("rt", "lf|lt", "up|tp", "dn|bt", "ft|fr", "bk"),
    ("east", "west", "top|up", "bottom|down", "north", "south"),
    (r"\+x", "-x", r"\+y", "-y", r"\+z", "-z"),
    (r"x\+", "x-", r"y\+", "y-", r"z\+", "z-"),
)
_PATTERNS = [[re.compile(word, re.IGNORECASE) for word in scheme] for scheme in _SCHEMES]
# What exporters add to each face's name: "Sky_Cam_0_Front+Z", "sky_right1".
_CLUTTER = re.compile(r"(?:^|(?<=[a-z]))[+-][xyz]$|(?:cam[-_ ]?)?(?<!\d)\d(?!\d)", re.IGNORECASE)


def face_sets(paths: Iterable[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """What each set's names share, which may be nothing, and its six paths in the order of `FACES`."""
    free = dict.fromkeys(paths)
    for drop_clutter in (False, True):
        for patterns in _PATTERNS:
            for name, members in _sets_in_scheme(list(free), patterns, drop_clutter):
                if all(path in free for path in members) and len(set(members)) == len(FACES):
                    for path in members:
                        del free[path]
                    yield name, members


def _sets_in_scheme(
    paths: list[str], patterns: list[re.Pattern[str]], drop_clutter: bool
) -> Iterator[tuple[str, tuple[str, ...]]]:
    sets: dict[tuple[str, ...], dict[int, str]] = defaultdict(dict)
    for path in paths:
        folder, file = posixpath.split(path)
        stem, suffix = posixpath.splitext(file)
        if drop_clutter:
            stem = _CLUTTER.sub("", stem)
        for face, pattern in enumerate(patterns):
            for word in pattern.finditer(stem):
                sets[folder, suffix.lower(), stem[: word.start()], stem[word.end() :]][face] = path
    for (_, _, before, after), members in sets.items():
        if len(members) == len(FACES):
            name = "_".join(filter(None, (before.strip("-_. "), after.strip("-_. "))))
            yield name, tuple(members[face] for face in range(len(FACES)))
