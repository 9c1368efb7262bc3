"""The targets, by name."""

from functools import cache
from typing import TYPE_CHECKING

from asset_studio.core.errors import AssetError

if TYPE_CHECKING:
    from asset_studio.targets.target import Target

TARGET_NAMES = ("rocco", "rocco-next", "web")
DEFAULT_TARGET = "rocco"


@cache
def get_target(name: str = DEFAULT_TARGET) -> "Target":
    """One shared, stateless object a name. Only that engine's code is imported."""
    if name not in TARGET_NAMES:
        raise AssetError("unknown-target", f'there is no target "{name}"', f"Use {', '.join(TARGET_NAMES)}.")
    if name == "web":
        from asset_studio.targets.web.target import WebTarget

        return WebTarget()
    from asset_studio.targets.rocco.dialects import dialect_of
    from asset_studio.targets.rocco.target import RoccoTarget

    return RoccoTarget(dialect_of(name))
