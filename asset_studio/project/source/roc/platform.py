"""What a game's Roc source takes from the engine's platform."""

from collections.abc import Mapping

from asset_studio.targets.registry import get_target


def default_capacity() -> Mapping[str, int]:
    """`Launch.default.capacity`, which is the same in every version of the engine."""
    return get_target("rocco").traits.capacity
