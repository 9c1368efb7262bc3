"""The most that a pack may cost to download."""

import re
from dataclasses import dataclass

from asset_studio.core.errors import AssetError

_SIZE = re.compile(r"\s*([0-9]{1,15}(?:\.[0-9]{0,15})?|\.[0-9]{1,15})\s*(?:([kmg])(i?))?b?\s*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Budget:
    """A download size as it was typed, such as "5 MB", and the bytes that it means."""

    text: str
    bytes: int

    def __str__(self) -> str:
        return self.text


def parse_budget(text: str) -> Budget:
    """A kB is 1,000 bytes, as everywhere in the studio, and a KiB is 1,024. A bare number is bytes."""
    found = _SIZE.fullmatch(text)
    if found is None:
        raise AssetError(
            "bad-budget", f'"{text[:60]}" is not a size', 'Write one such as "5 MB" or "800 kB".'
        )
    number, prefix, binary = found.groups()
    unit = (1024 if binary else 1000) ** ("kmg".index(prefix.lower()) + 1 if prefix else 0)
    return Budget(text, round(float(number) * unit))
