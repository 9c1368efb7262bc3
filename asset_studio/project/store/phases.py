"""How far a step has got, as marker files in its folder. Most are empty, so an undo works on a full disk."""

import json
from collections.abc import Collection
from enum import Enum
from pathlib import Path

from asset_studio.core.files import disk_errors, remove_file, write_atomic


class Phase(Enum):
    """Where a step stands. Each value is a marker's name; `applied` is there in all but the last."""

    WAITING = "waiting"
    """Undone, but for the paths that its marker lists, which were changed since."""
    UNDOING = "undoing"
    APPLYING = "applying"
    APPLIED = "applied"
    UNDONE = ""


_UNFINISHED = (Phase.WAITING, Phase.UNDOING, Phase.APPLYING)


def phase_of(folder: Path) -> Phase:
    if not (folder / Phase.APPLIED.value).exists():
        return Phase.UNDONE
    return next((each for each in _UNFINISHED if (folder / each.value).exists()), Phase.APPLIED)


def waiting_paths(folder: Path) -> set[str] | None:
    """None if the step does not wait, or its list is damaged: then every path is looked at."""
    try:
        listed = json.loads((folder / Phase.WAITING.value).read_bytes())
        return set(listed) if phase_of(folder) is Phase.WAITING else None
    except (OSError, ValueError, TypeError):
        return None


def mark(folder: Path, phase: Phase, waiting: Collection[str] = ()) -> None:
    """In such an order that a kill leaves the old phase or the new one."""
    applied = folder / Phase.APPLIED.value
    with disk_errors(str(folder)):
        if phase is Phase.UNDONE:
            remove_file(applied, missing_ok=True)
        elif phase is Phase.WAITING:
            write_atomic(folder / phase.value, json.dumps(sorted(waiting)).encode())
        elif phase is not Phase.APPLIED:
            (folder / phase.value).touch()
        for other in _UNFINISHED:
            if other is not phase:
                remove_file(folder / other.value, missing_ok=True)
        if phase is not Phase.UNDONE:
            applied.touch()
