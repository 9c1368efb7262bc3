"""The assets that the Recipe tab edits: the previewed one, and the selected ones of its kind."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from asset_studio.core.errors import AssetError
from asset_studio.jobs.build import build_job, status_of
from asset_studio.jobs.preview.step_input import StepInput, present_factors, recipe_input
from asset_studio.jobs.workers.foreground import CONVERSION_TIME_LIMIT
from asset_studio.jobs.workers.running import Runner
from asset_studio.project.recipes.status import RecipeStatus
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.recipes.drafts import RecipeDraft, RecipeDrafts
from asset_studio.ui.widgets.steps.changes import SIZE_CODES, Steps, fault, number
from asset_studio.ui.workspace import Workspace


class EditedAssets(QObject):
    """Reads the recipes of the selection, and carries each change from the previewed asset to the rest."""

    changed = Signal()

    def __init__(self, workspace: Workspace, controller: PreviewController, drafts: RecipeDrafts) -> None:
        super().__init__(drafts)
        self.statuses: list[RecipeStatus] = []
        """The previewed asset's comes first."""
        self.error: AssetError | None = None
        self._workspace, self._controller, self._drafts = workspace, controller, drafts
        self._sizes: dict[str, RecipeStep] = {}
        """Of the other assets, by path, from when the size was opened."""

    @property
    def draft(self) -> RecipeDraft | None:
        return self._drafts.of(self.statuses[0]) if self.statuses else None

    def read(self, then: Callable[[], object]) -> None:
        project, first, names = (
            self._workspace.project,
            self._controller.asset,
            self._workspace.selection.names,
        )
        listed = filter(None, map(project.catalogue.get, names)) if first and first.name in names else ()
        others = [each for each in listed if first and each.kind is first.kind and not each.ignored]
        assets = list(dict.fromkeys([first, *others])) if first else []

        def take(statuses: list[RecipeStatus], error: AssetError | None = None) -> None:
            self._drafts.rebase(statuses)
            if (statuses, error) != (self.statuses, self.error):
                self.statuses, self.error = statuses, error
                self.changed.emit()
            then()

        self._workspace.tasks.run(
            lambda: [status_of(project, each) for each in assets], take, partial(take, []), key=self
        )

    def read_input(self, earlier: Steps, code: str, then: Callable[[StepInput | AssetError], object]) -> None:
        """What the previewed asset holds for the step `code`, after the steps that are open to change."""
        project, (first, *others) = self._workspace.project, self.statuses
        first = first.for_steps(self._drafts.of(first).steps)
        paths = [each.asset.path for each in others if code in SIZE_CODES]

        def work(run: Runner) -> tuple[StepInput, dict[str, float]]:
            job = build_job(project, first, Request())
            held = run(partial(recipe_input, job, earlier, code), first.asset.path)
            return held, run(partial(present_factors, project.assets, paths), paths[0]) if paths else {}

        def take(found: tuple[StepInput, dict[str, float]]) -> None:
            by_path = {each.asset.path: self._drafts.of(each) for each in others}
            self._sizes = {path: by_path[path].size_step(factor) for path, factor in found[1].items()}
            then(found[0])

        self._workspace.decode(work, take, then, key=(self, "input"), time_limit=CONVERSION_TIME_LIMIT)

    def drop_input(self) -> None:
        self._workspace.tasks.cancel((self, "input"))

    def change(self, steps: Steps, old: RecipeStep | None, new: RecipeStep | None) -> None:
        first, *others = map(self._drafts.of, self.statuses)
        is_typo = new is not None and bool(new.text) and fault(new) is not None
        followers = [each.following(old, new) for each in others if not is_typo or old in each.steps]
        self._drafts.put([replace(first, steps=steps), *followers])

    def scale_equally(self, steps: Steps, by: float) -> None:
        """The rest become `by` times the size that they had when the size was opened."""
        first, *others = map(self._drafts.of, self.statuses)
        sizes = [(each, self._sizes[each.asset.path]) for each in others if each.asset.path in self._sizes]
        scaled = [
            each.following(None, replace(was, text=number(float(was.text) * by))) for each, was in sizes
        ]
        self._drafts.put([replace(first, steps=steps), *scaled])

    def change_sky(self, change: Mapping[str, Any]) -> None:
        self._drafts.put([self._drafts.of(each).with_sky(change) for each in self.statuses])

    def allow_loss(self, lossy: bool) -> None:
        self._drafts.put([replace(self._drafts.of(each), lossy=lossy) for each in self.statuses])
