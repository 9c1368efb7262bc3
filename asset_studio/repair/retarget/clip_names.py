"""What the clips of a file are called on a hero."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from asset_studio.core.gltf.model import Model

# What exporters call a clip that nobody named.
_UNNAMED = re.compile(
    r"mixamo\.com|(unreal )?take ?\d*|animation[_ ]?\d*|(base ?|anim)?layer ?\d*|scene|", re.I
)


def clip_names(source: Model, file: str) -> list[str]:
    """Distinct, and without prefixes such as `Armature|`. A clip that nobody named takes its file's name."""
    stem = PurePosixPath(file.replace("\\", "/")).stem
    # Reading an FBX file has named such a clip after the whole stem. For Unity, that is "Hero@Walk".
    names = ("" if clip.name == stem else _plain(clip.name) for clip in source.animations)
    return free_names((name or stem.rpartition("@")[2] or "Clip" for name in names), ())


def free_names(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """Each name, with a number after it if it is taken."""
    wanted, used = list(names), set(taken)
    reserved, free = set(wanted), []
    for name in wanted:
        chosen, number = name, 1
        while chosen in used or (number > 1 and chosen in reserved):
            number += 1
            chosen = f"{name}_{number}"
        used.add(chosen)
        free.append(chosen)
    return free


def _plain(name: str) -> str:
    """The last piece that somebody chose, or "". Of several pieces, the first is the armature's name."""
    first, *rest = (piece.strip() for piece in name.split("|"))
    last = next((piece for piece in reversed(rest or [first]) if not _UNNAMED.fullmatch(piece)), "")
    return "" if rest and last == first else last
