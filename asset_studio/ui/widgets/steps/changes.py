"""Changes to a list of steps, as plain values. A step with no value yet is blank, and does nothing."""

from collections.abc import Iterable, Sequence

from asset_studio.core.errors import AssetError
from asset_studio.repair.request import RecipeStep, place_for

Steps = tuple[RecipeStep, ...]

SIZE_CODES = ("scale", "height")
"""Two ways to give one step."""
PLACING_CODES = ("height", "scale", "turn", "ground")


def fault(step: RecipeStep) -> AssetError | None:
    try:
        _ = step.value
    except AssetError as error:
        return error
    return None


def is_blank(step: RecipeStep) -> bool:
    return not step.text and fault(step) is not None


def filled(steps: Iterable[RecipeStep]) -> Steps:
    return tuple(step for step in steps if not is_blank(step))


def row_of(steps: Sequence[RecipeStep], code: str) -> int | None:
    """Of the last step that does what `code` does."""
    codes = SIZE_CODES if code in SIZE_CODES else (code,)
    return next((row for row in reversed(range(len(steps))) if steps[row].code in codes), None)


def carried(steps: Steps, old: RecipeStep | None, new: RecipeStep | None) -> Steps:
    """Another asset's steps, once the user has changed `old` to `new`. None adds, or removes."""
    new = None if new is None or is_blank(new) else new
    old = None if old is None or is_blank(old) else old
    if (step := new or old) is None:
        return steps
    parameter = None if fault(step) else step.repair.value
    if old in steps:
        row: int | None = steps.index(old)
    else:
        row = None if parameter and parameter.appends else row_of(steps, step.code)
    if row is not None:
        return (*steps[:row], *([new] if new else ()), *steps[row + 1 :])
    if new is None or new in steps:
        return steps
    row = place_for(steps, new)
    return (*steps[:row], new, *steps[row:])


def spelt(names: Iterable[str]) -> str:
    """A list as a step's value takes it."""
    quoted = ('"{}"'.format(name.replace('"', '""')) if {",", '"'} & set(name) else name for name in names)
    return ",".join(quoted)


def number(value: float) -> str:
    return f"{value:.6g}"
