"""Which repairs the user allows, and the values of those made by choice."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from asset_studio.core.errors import AssetError
from asset_studio.repair.registry import Grade, Repair, get_repair


@dataclass(frozen=True, slots=True)
class Request:
    """Which repairs the user allows.

    The default allows the safe repairs. A bad code or value raises `AssetError`.
    """

    lossy: bool = False
    asked: Mapping[str, str] = field(default_factory=dict)
    """Lossy and by-choice repairs, by code, each with its value or ""."""
    only: frozenset[str] = frozenset()
    """If any, no repair runs but these and those in `asked`."""

    def __post_init__(self) -> None:
        for code in (*self.asked, *self.only):
            self.value(get_repair(code))
        if {"height", "scale"} <= {*self.asked, *self.only}:
            raise AssetError("bad-repair", "height and scale both set the size", "Choose one of them.")

    def names(self, repair: Repair) -> bool:
        return repair.code in self.asked or repair.code in self.only

    def allows(self, repair: Repair) -> bool:
        if self.names(repair):
            return True
        return not self.only and (repair.grade is Grade.SAFE or (repair.grade is Grade.LOSSY and self.lossy))

    def value(self, repair: Repair) -> object:
        text = self.asked.get(repair.code, "").strip()
        if repair.value is None:
            if text:
                raise AssetError("bad-repair", f"{repair.code} takes no value")
            return None
        try:
            return repair.value.parse(text or repair.value.default)
        except ValueError as error:
            cause = f"{repair.code} needs {repair.value.label.lower()}: {error}"
            raise AssetError(
                "bad-repair", cause, f"For example: {repair.code}={repair.value.example}"
            ) from error
