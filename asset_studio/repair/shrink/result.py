"""What making one asset smaller gave. Nothing here has touched the disk."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from asset_studio.repair.outcome import Movement, Remark


@dataclass(frozen=True, slots=True)
class Shrunk:
    """The smaller files of one asset, and the report on them."""

    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """By path under the root, only those that changed. No path is new, and none goes."""
    changes: tuple[Remark, ...] = ()
    taken_back: tuple[Remark, ...] = ()
    """What was tried and not kept, or not tried, and why."""
    look: float | None = None
    """The share of a changed mesh that the engine draws otherwise than it did."""
    movement: Movement | None = None
    """Of a changed mesh."""
    lossy: bool = False
    """Whether a lossy change was kept."""
