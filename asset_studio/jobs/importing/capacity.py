"""Whether a pack still fits the engine's id tables with more assets in it."""

from collections import Counter
from collections.abc import Iterable

from asset_studio.project.project import Project
from asset_studio.targets.ids import CAPACITY_FIELDS


def overflow(project: Project, pack: str, added: Iterable[str]) -> str | None:
    """A warning, if loading the pack alone would fill a table."""
    state, target = project.packs.state, project.target
    held = existing.assets if (existing := state.pack(pack)) else ()
    counts = Counter(map(target.naming.kind_of, {*filter(project.catalogue.get, held), *added}))
    tables = target.host({}, lambda _: None, "", {}, lambda: None).tables
    for kind, field in CAPACITY_FIELDS.items():
        if (table := tables.get(kind)) is not None:
            room = state.capacity.get(field, table.capacity) - table.reserved
            if counts[kind] > max(room, 0):
                return (
                    f'"{pack}" would hold {counts[kind]:,} {field}, and {room:,} fit: raise capacity.{field}.'
                )
    return None
