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
    stem = PurePosixPath(file.replace("\\", "/")).stem.rpartition("@")[2] or "Clip"
    return free_names((_plain(clip.name) or stem for clip in source.animations), ())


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
    pieces = [piece.strip() for piece in name.split("|")]
    named = [piece for piece in pieces[len(pieces) > 1 :] if not _UNNAMED.fullmatch(piece)]
    return named[-1] if named and named[-1] != pieces[0] * (len(pieces) > 1) else ""
