"""The rocco engine: its folder scan, loaders and pack host."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asset_studio.targets.target import Target


def make_target(name: str) -> "Target":
    from asset_studio.targets.rocco.dialects import dialect_of
    from asset_studio.targets.rocco.naming import RoccoNaming
    from asset_studio.targets.rocco.target import RoccoTarget

    dialect = dialect_of(name)
    return RoccoTarget(dialect, RoccoNaming.of(dialect))
