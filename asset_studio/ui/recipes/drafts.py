"""Changes to recipes that are not applied yet. They outlast the selection."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from asset_studio.core.errors import naming
from asset_studio.project.recipes.status import RecipeStatus
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.targets.verdict import Asset, Kind
from asset_studio.ui.widgets.steps.changes import (
    PLACING_CODES,
    SIZE_CODES,
    Steps,
    carried,
    fault,
    filled,
    number,
    row_of,
)
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.repair.sky.make import SkyOptions


@dataclass(frozen=True, slots=True)
class RecipeDraft:
    """What the user wants one recipe to say."""

    status: RecipeStatus
    steps: Steps
    lossy: bool
    sky: "SkyOptions | None" = None
    """None leaves them as the recipe has them."""

    @classmethod
    def saved(cls, status: RecipeStatus) -> "RecipeDraft":
        return cls(status, status.recipe.steps, status.recipe.lossy)

    @property
    def asset(self) -> Asset:
        return self.status.asset

    @property
    def status_now(self) -> RecipeStatus:
        return self.status.for_steps(self.steps)

    @property
    def locked(self) -> int:
        return self.status_now.locked

    @property
    def is_changed(self) -> bool:
        recipe = self.status.recipe
        is_other_sky = self.sky not in (None, self._saved_sky)
        return is_other_sky or (self.steps, self.lossy) != (recipe.steps, recipe.lossy)

    @property
    def sky_options(self) -> "SkyOptions | None":
        """None unless it is a sky that can be converted again from its source."""
        saved = self._saved_sky
        return saved and (self.sky or saved)

    @property
    def _saved_sky(self) -> "SkyOptions | None":
        status, recipe = self.status, self.status.recipe
        in_place = not recipe.is_followed and recipe.built and recipe.built.in_place
        if (
            self.asset.kind is not Kind.SKY
            or not (recipe.source and status.has_source)
            or status.export
            or in_place
        ):
            return None
        from asset_studio.repair.sky.make import SkyOptions

        return SkyOptions(recipe.exposure, recipe.heading, recipe.size or None)

    def with_sky(self, change: Mapping[str, Any]) -> "RecipeDraft":
        options = self.sky_options
        return replace(self, sky=options and replace(options, **change))

    @property
    def request(self) -> Request:
        """Raises `AssetError` for a bad step."""
        # `only` would bring a removed step back.
        removed = {step.code for step in self.status.recipe.steps} - {step.code for step in self.steps}
        with naming(self.asset.path):
            return Request(self.lossy, self.steps, frozenset(self.status.recipe.only) - removed)

    def following(self, old: RecipeStep | None, new: RecipeStep | None) -> "RecipeDraft":
        """With the change that the user made to another asset's steps."""
        locked = self.locked
        return replace(self, steps=(*self.steps[:locked], *carried(self.steps[locked:], old, new)))

    def size_step(self, on_disk: float) -> RecipeStep:
        """Its present size, as a factor where that is known. `on_disk` is the factor that the file has."""
        row = row_of(self.steps, SIZE_CODES[0])
        step = None if row is None or fault(self.steps[row]) else self.steps[row]
        is_made = step in self.status.recipe.steps and not self.status.is_stale
        if step is None or (step.code == "height" and is_made):
            return RecipeStep("scale", number(on_disk))
        return step


class RecipeDrafts(QObject):
    """Holds each changed recipe, by its asset's path, until it is applied or reverted."""

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.by_path: dict[str, RecipeDraft] = {}
        self._workspace = workspace
        self._listed = self._scan()
        workspace.listen(workspace.project.catalogue.rescanned, self._follow_files)

    def __bool__(self) -> bool:
        return bool(self.by_path)

    @property
    def names(self) -> list[str]:
        return [draft.asset.name for draft in self.by_path.values()]

    @property
    def placing_steps(self) -> dict[str, Steps]:
        """By asset, the steps of its draft that size, turn or ground it."""
        return {
            draft.asset.name: tuple(
                step for step in draft.steps if step.code in PLACING_CODES and not fault(step)
            )
            for draft in self.by_path.values()
        }

    def of(self, status: RecipeStatus) -> RecipeDraft:
        return self.by_path.get(status.asset.path) or RecipeDraft.saved(status)

    def put(self, drafts: Iterable[RecipeDraft]) -> None:
        """One that says what its recipe says is no draft."""
        before = dict(self.by_path)
        for draft in (replace(each, steps=filled(each.steps)) for each in drafts):
            if draft.is_changed:
                self.by_path[draft.asset.path] = draft
            else:
                self.by_path.pop(draft.asset.path, None)
        if self.by_path != before:
            self.changed.emit()

    def rebase(self, statuses: Iterable[RecipeStatus]) -> None:
        self.put([replace(self.of(status), status=status) for status in statuses])

    def forget(self, drafts: Iterable[RecipeDraft]) -> None:
        """One that was changed again meanwhile stays."""
        for draft in list(drafts):
            now = self.by_path.get(draft.asset.path)
            if now and (now.steps, now.lossy, now.sky) == (draft.steps, draft.lossy, draft.sky):
                del self.by_path[draft.asset.path]
        self.changed.emit()

    def _scan(self) -> Mapping[str, Asset]:
        return {asset.path: asset for asset in self._workspace.project.catalogue.assets}

    def _follow_files(self) -> None:
        """Through a rename, and through the other name that another target has for a file."""
        before, now = self._listed, self._scan()
        self._listed = now
        gone, new = before.keys() - now.keys(), now.keys() - before.keys()
        renamed = dict(zip(gone, new, strict=True)) if len(gone) == len(new) == 1 else {}
        followed = {}
        for path, draft in self.by_path.items():
            asset = now.get(renamed.get(path, path))
            if asset and asset.kind is draft.asset.kind:
                followed[asset.path] = replace(draft, status=replace(draft.status, asset=asset))
            else:
                self._workspace.notify(f"{draft.asset.name} is gone, and so are its unapplied changes.")
        if followed != self.by_path:
            self.by_path = followed
            self.changed.emit()
