"""The table's columns: what each shows, and sorts by."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from asset_studio.core.text import format_bytes, percent
from asset_studio.project.catalogue import Status
from asset_studio.project.library.items import ImportStatus
from asset_studio.targets.verdict import Asset
from asset_studio.ui.browser.captions import format_duration, metres
from asset_studio.ui.browser.entries import Entries
from asset_studio.ui.browser.outline import Entry

_WORST_FIRST = (
    *(Status.FAILS, Status.LOOKS_WRONG, ImportStatus.NEEDS_LOSSY),
    *(Status.LOADS, Status.FINE, Status.PENDING, Status.IGNORED),
)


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

    def value(self, entries: Entries, entry: Entry) -> float | None:
        if self is LOOK:
            return entries.look(entry)
        if self is DOWNLOAD and isinstance(entry, Asset):
            verdict = entries.project.catalogue.verdict(entry.name)
            if verdict and verdict.files:
                return sum(verdict.files.values())
        facts = entries.facts(entry)
        return getattr(facts, self.figure) if facts else None

    def text(self, entries: Entries, entry: Entry) -> str:
        value = self.value(entries, entry)
        return self.format(value) if value or (self is LOOK and value is not None) else ""


NAME = AssetColumn("Name", "The name that a pack uses", "")
STATUS = AssetColumn("Verdict", "What the engine will do with it", "Looks wrong after import")
LOOK = AssetColumn("Look", "How much of a mesh looks different in the engine", "100%", "look", percent)
DOWNLOAD = AssetColumn("Download", "Its bytes, with its side files", "888 MB", "file_size", format_bytes)
COLUMNS = (
    NAME,
    LOOK,
    AssetColumn("Tris", "Triangles", "888,888", "triangles"),
    DOWNLOAD,
    AssetColumn("Memory", "Memory while it is loaded", "888 MB", "memory", format_bytes),
    AssetColumn("Joints", "Joints", "888", "joints"),
    AssetColumn("Clips", "Clips", "888", "clips"),
    AssetColumn(
        "Duration", "A sound's length, or that of the longest clip", "88.88 s", "duration", format_duration
    ),
    AssetColumn("Height", "A mesh's height in metres", "0.088 m", "height", metres),
    STATUS,
)


def sort_entries(
    listed: Sequence[Entry], column: AssetColumn, descending: bool, entries: Entries
) -> list[Entry]:
    """Those with no such figure come last, either way."""

    def key(entry: Entry) -> Any:
        if column is NAME:
            return entries.name(entry).casefold()
        if column is STATUS:
            return _WORST_FIRST.index(entries.status(entry))
        if (value := column.value(entries, entry)) or (column is LOOK and value is not None):
            return float(value)
        return -math.inf if descending else math.inf

    keys = entries.remembered((column, descending), key, listed)
    return list(map(listed.__getitem__, sorted(range(len(keys)), key=keys.__getitem__, reverse=descending)))
