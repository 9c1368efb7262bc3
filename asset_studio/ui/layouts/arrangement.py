"""Where the panels go in a window of some size. None is ever given less than its minimum."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QRect, QSize

from asset_studio.ui.layouts.table import Pane, Panel

GAP = 3


@dataclass(frozen=True, slots=True)
class Seam:
    """The gap between two neighbours in a row or a column, which the user drags."""

    place: QRect
    pane: Pane
    after: int
    sizes: tuple[int, ...]
    minimums: tuple[int, ...]

    def dragged(self, by: int) -> dict[str, int]:
        """The parts' new sizes. A neighbour that is at its minimum pushes the next."""
        sizes = list(self.sizes)
        before, after = range(self.after, -1, -1), range(self.after + 1, len(sizes))
        growing, shrinking = (before, after) if by > 0 else (after, before)
        left = abs(by)
        for at in shrinking:
            taken = max(min(left, sizes[at] - self.minimums[at]), 0)
            sizes[at] -= taken
            sizes[growing[0]] += taken
            left -= taken
        return {part.name: size for part, size in zip(self.pane.parts, sizes, strict=True)}


class Arrangement:
    """Places as many of the `wanted` panels as fit, from the first on."""

    def __init__(
        self,
        root: Pane,
        wanted: Iterable[Panel],
        sizes: Mapping[str, int],
        minimums: Mapping[Panel, QSize],
        room: QSize,
    ) -> None:
        self.places: dict[Panel, QRect] = {}
        self.seams: list[Seam] = []
        self._sizes, self._minimums = sizes, minimums
        kept: list[Panel] = []
        for panel in wanted:
            if not kept or self._minimum(_only(root, [*kept, panel])).expandedTo(room) == room:
                kept.append(panel)
        self._place(_only(root, kept), QRect(0, 0, room.width(), room.height()))

    def _minimum(self, pane: Pane) -> QSize:
        if not pane.parts:
            return self._minimums[Panel(pane.name)]
        parts = [self._minimum(part) for part in pane.parts]
        widths, heights = [each.width() for each in parts], [each.height() for each in parts]
        gaps = GAP * (len(parts) - 1)
        if pane.is_row:
            return QSize(sum(widths) + gaps, max(heights))
        return QSize(max(widths), sum(heights) + gaps)

    def _place(self, pane: Pane, area: QRect) -> None:
        if not pane.parts:
            self.places[Panel(pane.name)] = area
            return

        def along(size: QSize) -> int:
            return size.width() if pane.is_row else size.height()

        def piece(start: int, length: int) -> QRect:
            if pane.is_row:
                return QRect(area.x() + start, area.y(), length, area.height())
            return QRect(area.x(), area.y() + start, area.width(), length)

        minimums = [along(self._minimum(part)) for part in pane.parts]
        sizes = share_out(
            along(area.size()) - GAP * (len(pane.parts) - 1),
            [self._sizes.get(part.name, part.size) for part in pane.parts],
            [part.stretch for part in pane.parts],
            minimums,
        )
        start = 0
        for at, (part, size) in enumerate(zip(pane.parts, sizes, strict=True)):
            if at:
                self.seams.append(Seam(piece(start - GAP, GAP), pane, at - 1, tuple(sizes), tuple(minimums)))
            self._place(part, piece(start, size))
            start += size + GAP


def share_out(
    room: int, sizes: Sequence[int], stretches: Sequence[int], minimums: Sequence[int]
) -> list[int]:
    """Lengths that add up to `room`. The stretchy ones give and take first."""
    lengths = [max(size, least) for size, least in zip(sizes, minimums, strict=True)]
    while spare := room - sum(lengths):
        able = [at for at, length in enumerate(lengths) if spare > 0 or length > minimums[at]]
        if not able:
            lengths[-1] += spare  # one panel alone, in a window that is too small for it
            break
        weights = {at: stretches[at] for at in able if stretches[at]} or {at: lengths[at] or 1 for at in able}
        total = sum(weights.values())
        for at, weight in weights.items():
            share = round(spare * weight / total)
            lengths[at] = max(lengths[at] + share, minimums[at])
            spare, total = spare - share, total - weight
    return lengths


def _only(pane: Pane, panels: Collection[Panel]) -> Pane:
    if all(each in panels for each in pane.panels):
        return pane
    kept = (part for part in pane.parts if any(each in panels for each in part.panels))
    return replace(pane, parts=tuple(_only(part, panels) for part in kept))
