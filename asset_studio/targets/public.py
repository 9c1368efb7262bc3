"""What `asset_studio.targets` offers to programs."""

from asset_studio.core.moments import Moment as Moment
from asset_studio.targets.looks.measure import measure_look as measure_look
from asset_studio.targets.registry import TARGET_NAMES as TARGET_NAMES
from asset_studio.targets.registry import get_target as get_target
from asset_studio.targets.rocco.capacity import Capacity as Capacity
from asset_studio.targets.rocco.drawing import Draw as Draw
from asset_studio.targets.rocco.drawing import Scene as Scene
from asset_studio.targets.rocco.host import Host as Host
from asset_studio.targets.rocco.location import find_assets as find_assets
from asset_studio.targets.steps import Entry as Entry
from asset_studio.targets.steps import Load as Load
from asset_studio.targets.steps import Manifest as Manifest
from asset_studio.targets.steps import Step as Step
from asset_studio.targets.steps import Unload as Unload
from asset_studio.targets.verdict import Asset as Asset
from asset_studio.targets.verdict import Kind as Kind
from asset_studio.targets.verdict import Verdict as Verdict
from asset_studio.targets.web.host import WebHost as WebHost
