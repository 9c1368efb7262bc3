"""The steps of the previewed asset, for any panel to read and change."""

from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import QObject, Signal

from asset_studio.core.errors import AssetError
from asset_studio.repair.request import RecipeStep, place_for

if TYPE_CHECKING:
    from asset_studio.jobs.preview.step_input import StepInput

Steps = tuple[RecipeStep, ...]
TakeInput = Callable[["StepInput | AssetError"], object]


class StepKeeper(Protocol):
    """Keeps the drafts behind `DraftSteps`. The Recipe tab does."""

    def store(self, steps: Steps) -> None: ...

    def read_input(self, earlier: Steps, code: str, then: TakeInput, key: Hashable) -> None: ...


class DraftSteps(QObject):
    """Tells and changes the steps of the previewed asset. A change is previewed, and waits for Apply."""

    changed = Signal()
    """The asset, or its steps, whoever changed them."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.name: str | None = None
        """Of the asset. None while nothing that takes steps is previewed, or the game is read-only."""
        self.open: Steps = ()
        """In order, unapplied changes included. They follow `locked`."""
        self.locked: Steps = ()
        """Those that are part of the file, and cannot be changed without its source."""
        self.keeper: StepKeeper | None = None

    def last(self, code: str) -> RecipeStep | None:
        return next((step for step in reversed(self.open) if step.code == code), None)

    def add(self, step: RecipeStep) -> None:
        """In its usual place, unless that very step is there."""
        self.replace(None, step)

    def replace(self, old: RecipeStep | None, new: RecipeStep | None) -> None:
        """With no `old` it adds, and with no `new` it removes."""
        if old in self.open:
            row = self._row(old)
            self.set((*self.open[:row], *([new] if new else ()), *self.open[row + 1 :]))
        elif new and new not in self.open:
            row = self._row(new)
            self.set((*self.open[:row], new, *self.open[row:]))

    def set(self, steps: Iterable[RecipeStep]) -> None:
        """All of `open` at once."""
        if self.keeper and self.name is not None and (new := tuple(steps)) != self.open:
            self.keeper.store(new)

    def before(self, step: RecipeStep | None) -> Steps:
        """Those that run before it, or would if it were added. None stands after the last."""
        return self.open[: self._row(step)]

    def read_before(self, step: RecipeStep | None, then: TakeInput, key: Hashable) -> None:
        """Has a worker find what the asset holds when `step` gets it. It may be only `RecipeStep(code)`.

        `then` is not called if another asset is previewed by then, or the same `key` asks again.
        """
        if self.keeper and self.name is not None:
            self.keeper.read_input(self.before(step), step.code if step else "", then, key)

    def show(self, name: str | None, locked: Steps, steps: Steps) -> None:
        """For the keeper."""
        if (name, locked, steps) != (self.name, self.locked, self.open):
            self.name, self.locked, self.open = name, locked, steps
            self.changed.emit()

    def _row(self, step: RecipeStep | None) -> int:
        if step is None:
            return len(self.open)
        return self.open.index(step) if step in self.open else place_for(self.open, step)
