"""The table's columns: what each shows, and sorts by."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from asset_studio.core.text import format_bytes
from asset_studio.project.catalogue import Catalogue, Status
from asset_studio.targets.verdict import Asset

_WORST_FIRST = (Status.FAILS, Status.NOTES, Status.LOADS, Status.PENDING, Status.IGNORED)


def format_duration(seconds: float) -> str:
    return f"{seconds // 60:.0f}:{seconds % 60 // 1:02.0f}" if seconds >= 60 else f"{seconds:.2f} s"


@dataclass(frozen=True, slots=True)
class AssetColumn:
    """One column of the asset table."""

    title: str
    hint: str
    sample: str
    """The widest text that it is laid out for."""
    figure: str = ""
    """An attribute of `Facts`."""
    format: Callable[[Any], str] = "{:,}".format

    def value(self, catalogue: Catalogue, asset: Asset) -> float | None:
        facts = catalogue.facts(asset.name)
        return getattr(facts, self.figure) if facts else None

    def text(self, catalogue: Catalogue, asset: Asset) -> str:
        value = self.value(catalogue, asset)
        return self.format(value) if value else ""


NAME = AssetColumn("Name", "The name that a pack uses", "")
STATUS = AssetColumn("Verdict", "What the engine will do with it", "Loads with notes")
COLUMNS = (
    NAME,
    AssetColumn("Tris", "Triangles", "888,888", "triangles"),
    AssetColumn("Size", "File size", "888 MB", "file_size", format_bytes),
    AssetColumn("Memory", "Memory while it is loaded", "888 MB", "memory", format_bytes),
    AssetColumn("Joints", "Joints", "888", "joints"),
    AssetColumn("Clips", "Clips", "888", "clips"),
    AssetColumn(
        "Duration", "A sound's length, or that of the longest clip", "88.88 s", "duration", format_duration
    ),
    STATUS,
)


def sort_assets(
    assets: Sequence[Asset], column: AssetColumn, descending: bool, catalogue: Catalogue
) -> list[Asset]:
    """Assets with no such figure come last, either way."""
    if column is NAME:
        return sorted(assets, key=lambda asset: asset.name.casefold(), reverse=descending)
    if column is STATUS:
        return sorted(
            assets, key=lambda asset: _WORST_FIRST.index(catalogue.status(asset.name)), reverse=descending
        )
    sign = -1 if descending else 1
    return sorted(assets, key=lambda asset: sign * (column.value(catalogue, asset) or 0) or float("inf"))
