"""What each engine does with a folder of assets."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from asset_studio.targets.public import *  # noqa: F403

__all__ = [  # noqa: F405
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
    "measure_look",
]


def __getattr__(name: str) -> Any:
    """Imports on first use, so that a command which needs one engine does not pay for the others."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from asset_studio.targets import public

    return getattr(public, name)
