"""Whether a pack still fits the engine's id tables with more assets in it."""

from collections import Counter
from collections.abc import Iterable

from asset_studio.project.project import Project
from asset_studio.targets.rocco.capacity import CAPACITY_FIELDS, Capacity
from asset_studio.targets.rocco.dialects import dialect_of
from asset_studio.targets.verdict import Kind


def overflow(project: Project, pack: str, added: Iterable[str]) -> str | None:
    """A warning, if loading the pack alone would fill a table."""
    if not project.target.has_ids:
        return None
    state, dialect = project.packs.state, dialect_of(project.target.name)
    held = existing.assets if (existing := state.pack(pack)) else ()
    names = {*filter(project.catalogue.get, held), *added}
    counts = Counter(map(dialect.kind_of_name, names))
    for kind, field in CAPACITY_FIELDS.items():
        room = Capacity(**state.capacity).of(kind) - (len(dialect.builtins) if kind is Kind.MESH else 1)
        if counts[kind] > max(room, 0):
            return f'"{pack}" would hold {counts[kind]:,} {field}, and {room:,} fit: raise capacity.{field}.'
    return None
