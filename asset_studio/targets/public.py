"""What `asset_studio.targets` offers to programs."""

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
