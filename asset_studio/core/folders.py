"""The user's own folders. None is created until something is written there."""

import os
from pathlib import Path

HOME_VARIABLE = "ASSET_STUDIO_HOME"
"""Moves all four under one folder, for a portable install or a CI cache."""


def _folder(kind: str) -> Path:
    if home := os.environ.get(HOME_VARIABLE):
        return Path(home) / kind
    import platformdirs

    return Path(getattr(platformdirs.PlatformDirs("asset-studio", appauthor=False), f"user_{kind}_dir"))


def data_folder() -> Path:
    return _folder("data")


def cache_folder() -> Path:
    return _folder("cache")


def config_folder() -> Path:
    return _folder("config")


def log_folder() -> Path:
    return _folder("log")
