"""Serves the previewed asset's steps to the other panels."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from asset_studio.core.errors import AssetError
from asset_studio.project.recipes.status import RecipeStatus, Standing
from asset_studio.repair.registry import choices
from asset_studio.repair.request import Request
from asset_studio.ui.draft_steps import TakeInput
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.recipes.drafts import RecipeDraft, RecipeDrafts
from asset_studio.ui.widgets.steps.changes import Steps, fault
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.jobs.preview.step_input import StepInput
    from asset_studio.jobs.workers.running import Runner


class DraftKeeper(QObject):
    """The `StepKeeper` behind `Workspace.steps`. It makes each change a draft of the previewed asset."""

    def __init__(
        self,
        workspace: Workspace,
        controller: PreviewController,
        drafts: RecipeDrafts,
        start_previews: Callable[[], object],
    ) -> None:
        super().__init__(drafts)
        self._workspace, self._project, self._controller = workspace, workspace.project, controller
        self._drafts, self._start_previews = drafts, start_previews
        self._status: RecipeStatus | None = None
        workspace.steps.keeper = self
        controller.changed.connect(self._follow)
        drafts.changed.connect(self._tell)
        for signal in (self._project.recipes.changed, self._project.recipes.statuses_changed):
            workspace.listen(signal, self._follow)
        self._follow()

    def store(self, steps: Steps) -> None:
        if draft := self._draft:
            self._start_previews()
            self._drafts.put([replace(draft, steps=(*draft.steps[: draft.locked], *steps))])

    def read_input(self, earlier: Steps, code: str, then: TakeInput, key: Hashable) -> None:
        from asset_studio.jobs.build import build_job, status_of
        from asset_studio.jobs.preview.step_input import recipe_input
        from asset_studio.jobs.workers.foreground import CONVERSION_TIME_LIMIT

        if (draft := self._draft) is None:
            return
        asset, sound = draft.asset, tuple(step for step in earlier if not fault(step))

        def work(run: "Runner") -> "StepInput":
            job = build_job(self._project, status_of(self._project, asset).for_steps(draft.steps), Request())
            return run(partial(recipe_input, job, sound, code), asset.path)

        def take(found: "StepInput | AssetError") -> None:
            if self._controller.asset == asset:
                then(found)

        self._workspace.decode(work, take, take, key=(self, key), time_limit=CONVERSION_TIME_LIMIT)

    @property
    def _draft(self) -> RecipeDraft | None:
        return self._drafts.of(self._status) if self._status else None

    def _follow(self) -> None:
        project, asset, book = self._project, self._controller.asset, self._project.recipes.state
        is_open = project.location.assets_folder is not None and not project.recipes.error
        if not (asset and is_open and not asset.ignored and choices(asset.kind, project.target)):
            self._workspace.tasks.cancel(self)
            self._take(None)
            return
        recipe = book.of(asset)
        # What is known stands in until the disk has been asked, so that no panel has to wait.
        known = (self._status, project.recipes.statuses.get(asset.name))
        same = (each for each in known if each and each.asset == asset and each.recipe == recipe)
        self._take(next(same, RecipeStatus(book.key_of(asset), asset, recipe, Standing.FRESH)))
        if book.entries:
            from asset_studio.jobs.build import status_of

            self._workspace.tasks.run(partial(status_of, project, asset), self._take, lambda _: None, self)

    def _take(self, status: RecipeStatus | None) -> None:
        self._status = status
        self._tell()

    def _tell(self) -> None:
        draft = self._draft
        # Panels read the files that steps name, and only the user may name one outside the game.
        if draft and not any(Path(file).is_absolute() for file in draft.status.recipe.step_files):
            locked = draft.locked
            self._workspace.steps.show(draft.asset.name, draft.steps[:locked], draft.steps[locked:])
        else:
            self._workspace.steps.show(None, (), ())
