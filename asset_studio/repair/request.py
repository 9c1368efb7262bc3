"""Which repairs the user allows, and the steps that they chose."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from asset_studio.core.errors import AssetError
from asset_studio.repair.registry import REPAIRS, Grade, Repair, get_repair
from asset_studio.repair.step_files import FileValue, GameAccess

_OF_CLIPS = ("add-clips", "in-place", "trim-clip", "keep-clips", "drop-clips", "rename-clips", "order-clips")


@dataclass(frozen=True, slots=True)
class RecipeStep:
    """One repair that the user named, as `--with` takes it."""

    code: str
    text: str = ""
    """What follows the "="."""

    @classmethod
    def parse(cls, spelt: str) -> "RecipeStep":
        code, _, text = spelt.partition("=")
        return cls(code.strip(), text.strip())

    def __str__(self) -> str:
        return f"{self.code}={self.text}" if self.text else self.code

    @property
    def repair(self) -> Repair:
        return get_repair(self.code)

    @property
    def value(self) -> object:
        """Raises `AssetError` for a bad code or value."""
        parameter = self.repair.value
        if parameter is None:
            if self.text:
                raise AssetError("bad-repair", f"{self.code} takes no value")
            return None
        try:
            return parameter.parse(self.text.strip() or parameter.default)
        except ValueError as error:
            cause = f"{self.code} needs {parameter.label.lower()}: {error}"
            raise AssetError("bad-repair", cause, f"For example: {self.code}={parameter.example}") from error

    @property
    def file(self) -> str:
        """The file that it names. "" if it names none, or does not parse."""
        with suppress(AssetError):
            if isinstance(value := self.value, FileValue):
                return value.file
        return ""

    def with_file(self, file: str) -> "RecipeStep":
        value: Any = self.value
        return replace(self, text=str(replace(value, file=file)))


def in_usual_order(steps: Iterable[RecipeStep]) -> tuple[RecipeStep, ...]:
    """For the steps of one command line: those with no usual place come first, as given."""
    return tuple(sorted(steps, key=lambda step: 0 if step.repair.leads else 1 + REPAIRS.index(step.repair)))


def place_for(steps: Sequence[RecipeStep], new: RecipeStep) -> int:
    """For the window: before the first step that usually follows it, so that a turn comes before the size."""
    if new.code == "attach":  # it is placed on the model as that is shown
        return len(steps)
    ranks = {repair.code: rank for rank, repair in enumerate(REPAIRS)}
    # Added clips get the edits of clips, and must not be lost to an earlier choice of those to keep.
    needs = ("add-clips", "keep-clips") if new.code == "add-clips" else ("add-clips",)
    first = max((row + 1 for row, step in enumerate(steps) if step.code in needs), default=0)
    rows = range(first if new.code in _OF_CLIPS else 0, len(steps))
    later = (row for row in rows if ranks.get(steps[row].code, 0) > ranks[new.code])
    return next(later, len(steps))


@dataclass(frozen=True, slots=True)
class Request:
    """Which repairs the user allows.

    The default allows the safe repairs. A bad code or value raises `AssetError`.
    """

    lossy: bool = False
    steps: tuple[RecipeStep, ...] = ()
    """Made in this order. A safe or a lossy repair among them is allowed, and made where it is called for."""
    only: frozenset[str] = frozenset()
    """If any, no repair runs but these and the steps."""
    game: GameAccess = field(default_factory=GameAccess, compare=False, repr=False)
    """It is no part of a recipe."""
    brief: bool = field(default=False, compare=False, repr=False)
    """No movement is measured, nor what lossy repairs would gain. Such a result must not be written."""

    def __post_init__(self) -> None:
        for step in self.named:
            _ = step.value

    @property
    def named(self) -> tuple[RecipeStep, ...]:
        """The steps, then what only `only` names."""
        rest = sorted(self.only - {step.code for step in self.steps})
        return (*self.steps, *in_usual_order(map(RecipeStep, rest)))

    def names(self, repair: Repair) -> bool:
        return repair.code in self.only or any(step.code == repair.code for step in self.steps)

    def allows(self, repair: Repair) -> bool:
        """A repair of the look is allowed to try; its result may still be too lossy to keep."""
        if self.names(repair):
            return True
        unasked = (Grade.SAFE, Grade.LOOK, Grade.LOSSY) if self.lossy else (Grade.SAFE, Grade.LOOK)
        return not self.only and repair.grade in unasked
