"""What each engine does with a folder of assets."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from asset_studio.core.moments import Moment
    from asset_studio.targets.registry import TARGET_NAMES, get_target
    from asset_studio.targets.rocco.capacity import Capacity
    from asset_studio.targets.rocco.drawing import Draw, Scene
    from asset_studio.targets.rocco.host import Host
    from asset_studio.targets.rocco.location import find_assets
    from asset_studio.targets.steps import Entry, Load, Manifest, Step, Unload
    from asset_studio.targets.verdict import Asset, Kind, Verdict
    from asset_studio.targets.web.host import WebHost

__all__ = [
    "TARGET_NAMES",
    "Asset",
    "Capacity",
    "Draw",
    "Entry",
    "Host",
    "Kind",
    "Load",
    "Manifest",
    "Moment",
    "Scene",
    "Step",
    "Unload",
    "Verdict",
    "WebHost",
    "find_assets",
    "get_target",
]

_MODULES = ("verdict", "registry", "steps", "rocco.location", "rocco.host", "web.host")


def __getattr__(name: str) -> Any:
    """Imports on first use, so that a command which needs one engine does not pay for the others."""
    if name in __all__:
        for each in _MODULES:
            if hasattr(module := import_module(f"{__name__}.{each}"), name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
