"""The table's columns: what each shows, and sorts by."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from asset_studio.core.text import format_bytes, percent
from asset_studio.project.catalogue import Catalogue, Status
from asset_studio.targets.verdict import Asset

_WORST_FIRST = (Status.FAILS, Status.LOOKS_WRONG, Status.LOADS, Status.FINE, Status.PENDING, Status.IGNORED)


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
    """An attribute of `Facts`, or "look"."""
    format: Callable[[Any], str] = "{:,}".format

    def value(self, catalogue: Catalogue, asset: Asset) -> float | None:
        if self is LOOK:
            look = catalogue.look(asset.name)
            return look.share if look else None
        facts = catalogue.facts(asset.name)
        return getattr(facts, self.figure) if facts else None

    def text(self, catalogue: Catalogue, asset: Asset) -> str:
        value = self.value(catalogue, asset)
        return self.format(value) if value or (self is LOOK and value is not None) else ""


NAME = AssetColumn("Name", "The name that a pack uses", "")
STATUS = AssetColumn("Verdict", "What the engine will do with it", "Not checked yet")
LOOK = AssetColumn("Look", "How much of a mesh looks different in the engine", "100%", "look", percent)
COLUMNS = (
    NAME,
    LOOK,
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
    return sorted(
        assets,
        key=lambda asset: (
            sign * value
            if (value := column.value(catalogue, asset)) or (column is LOOK and value is not None)
            else float("inf")
        ),
    )
