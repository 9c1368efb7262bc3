"""The sizes of the id tables, as a game's Launch sets them."""

from dataclasses import dataclass

from asset_studio.core.errors import AssetError
from asset_studio.targets.ids import CAPACITY_FIELDS
from asset_studio.targets.rocco.dialects import Dialect
from asset_studio.targets.rocco.words import NOUNS
from asset_studio.targets.verdict import Kind

MOST_SLOTS = 65536
SHADER_SLOTS = 32

_COUNT_WORDS = {3: "three", 4: "four"}


@dataclass(frozen=True, slots=True)
class Capacity:
    """How many slots each id table has, the reserved ones included."""

    meshes: int = 64
    skies: int = 16
    sounds: int = 64
    images: int = 256

    def of(self, kind: Kind) -> int:
        return SHADER_SLOTS if kind is Kind.SHADER else int(getattr(self, CAPACITY_FIELDS[kind]))


def check_capacity(capacity: Capacity, dialect: Dialect) -> None:
    """Raises the line with which the engine would end the run, as the error's cause."""
    sizes = {kind: capacity.of(kind) for kind in CAPACITY_FIELDS if kind in dialect.kinds}
    faults = (
        *((kind, "must be above zero") for kind, size in sizes.items() if size <= 0),
        *((kind, rule) for kind, size in sizes.items() if (rule := _below_least(kind, size, dialect))),
        *(
            (kind, f"must be at most {MOST_SLOTS}, so each slot gets an id")
            for kind, size in sizes.items()
            if size > MOST_SLOTS
        ),
    )
    if faults:
        kind, rule = faults[0]
        field = CAPACITY_FIELDS[kind]
        cause = f"Launch.capacity.{field} {rule}, so the run ends"
        raise AssetError("bad-capacity", cause, f"Change the capacity of {field}.")


def _below_least(kind: Kind, size: int, dialect: Dialect) -> str | None:
    if kind is Kind.MESH:
        least = len(dialect.builtins)
        room = f"the Fallback mesh and the {_COUNT_WORDS[least - 1]} Primitives"
    else:
        least, room = 2, f"the reserved slot and one {NOUNS[kind]}"
    return f"must be at least {least}, for {room}" if size < least else None
