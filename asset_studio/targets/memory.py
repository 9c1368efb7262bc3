"""How the memory of assets adds up."""

from collections.abc import Iterable

from asset_studio.targets.verdict import Verdict

DEVICE_RATE = 48000
"""What most audio devices run at. Both engines resample a sound to the device's rate as they load it."""


def sound_memory(duration: float, channels: int) -> int:
    return round(duration * DEVICE_RATE) * channels * 4


def unshared_memory(verdict: Verdict) -> int:
    return verdict.memory - sum(verdict.shared_textures.values())


def memory_together(verdicts: Iterable[Verdict]) -> int:
    """Of distinct assets that are loaded at once. A texture that the engine shares counts once."""
    total, textures = 0, {}
    for verdict in verdicts:
        total += unshared_memory(verdict)
        textures.update(verdict.shared_textures)
    return total + sum(textures.values())
