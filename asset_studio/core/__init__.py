"""The loader core. Only the names here are public, and stay the same from release to release."""

from asset_studio.core.assets import Assets
from asset_studio.core.audio import Audio
from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.events import AssetEvent
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.instance import ModelInstance, NodeHandle
from asset_studio.core.gltf.model import Model
from asset_studio.core.images import Image, Texture
from asset_studio.core.moments import Game, World

__all__ = [
    "Advice",
    "AssetError",
    "AssetEvent",
    "Assets",
    "Audio",
    "Clip",
    "Game",
    "Image",
    "Model",
    "ModelInstance",
    "NodeHandle",
    "Texture",
    "World",
]
