"""A three.js game that loads by path under one root."""

from dataclasses import replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asset_studio.targets.target import Target


def make_target(name: str, base_url: str | None = None, decoders: frozenset[str] = frozenset()) -> "Target":
    from asset_studio.targets.web.target import TRAITS, WebTarget

    return WebTarget(name, base_url, replace(TRAITS, decoders=decoders))
