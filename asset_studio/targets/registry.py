"""The targets, by name."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from asset_studio.core.errors import AssetError
from asset_studio.targets import rocco, web

if TYPE_CHECKING:
    from asset_studio.targets.target import Target

TARGETS: dict[str, Callable[[str], "Target"]] = {
    "rocco": rocco.make_target,
    "rocco-next": rocco.make_target,
    "web": web.make_target,
}
"""What makes each, given its name. An engine's code is imported only then, to keep the start short."""

TARGET_NAMES = tuple(TARGETS)
DEFAULT_TARGET = "rocco"


@cache
def get_target(name: str = DEFAULT_TARGET) -> "Target":
    """One shared, stateless object a name."""
    if name not in TARGETS:
        raise AssetError("unknown-target", f'there is no target "{name}"', f"Use {', '.join(TARGETS)}.")
    return TARGETS[name](name)


@cache
def target_for(name: str, base_url: str | None, decoders: frozenset[str]) -> "Target":
    """As `get_target`, for a game that has set its engine up. Only the web's can be."""
    if name == "web" and (base_url is not None or decoders):
        return web.make_target(name, base_url, decoders)
    return get_target(name)
