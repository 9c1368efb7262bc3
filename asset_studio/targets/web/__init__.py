"""A three.js game that loads by path under one root."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asset_studio.targets.target import Target


def make_target(name: str) -> "Target":
    from asset_studio.targets.web.target import WebTarget

    return WebTarget(name)
