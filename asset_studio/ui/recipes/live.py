"""Shows the previewed asset as its unapplied recipe would make it."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from asset_studio.core.errors import AssetError
from asset_studio.jobs.build import Maker, plan_recipes
from asset_studio.jobs.making import Made, make, make_to_show
from asset_studio.jobs.preview.loading import load_preview
from asset_studio.jobs.preview.previews import Preview
from asset_studio.jobs.workers.foreground import CONVERSION_TIME_LIMIT
from asset_studio.jobs.workers.running import Runner
from asset_studio.repair.outcome import Outcome
from asset_studio.repair.request import Request
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.recipes.drafts import RecipeDraft, RecipeDrafts
from asset_studio.ui.workspace import Workspace

_PAUSE_MS = 250


class LivePreview(QObject):
    """Makes the previewed asset's draft in a worker, once the user pauses. It writes nothing."""

    changed = Signal()

    def __init__(self, workspace: Workspace, controller: PreviewController, drafts: RecipeDrafts) -> None:
        super().__init__(drafts)
        self.draft: RecipeDraft | None = None
        self.outcome: Outcome | None = None
        """Of `draft`, unless `busy`."""
        self.error: AssetError | None = None
        self.busy = False
        self._reports = False
        self._workspace, self._controller, self._drafts = workspace, controller, drafts
        self._result: Preview | None = None
        self._stand_in: Preview | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._make)
        drafts.changed.connect(self._follow)
        controller.changed.connect(self._follow)
        controller.draft_outdated.connect(self.make_again)
        workspace.closing.connect(self._pause.stop)

    @property
    def is_whole(self) -> bool:
        """Whether `outcome` has its full report, and may be written."""
        return not (self.busy or (isinstance(self.outcome, Made) and self.outcome.only_to_show))

    def set_reporting(self, reports: bool) -> None:
        """Measuring takes as long as making, so it is done only while the report is in sight."""
        was, self._reports = self._reports, reports
        if reports and not was and not self.is_whole:
            self.make_again()

    def show_instead(self, preview: Preview | None) -> None:
        """A sound's range is chosen on the sound as it is before the cut."""
        if preview is not self._stand_in:
            self._stand_in = preview
            self._show()

    def make_again(self) -> None:
        self._workspace.tasks.cancel(self)
        self.busy, self.error = self.draft is not None, None
        if self.draft:
            self._pause.start()
        else:
            self._pause.stop()
            self.outcome = self._result = None
            self._show()
        self.changed.emit()

    def _follow(self) -> None:
        asset = self._controller.asset
        draft = self._drafts.by_path.get(asset.path) if asset else None
        # The controller lets go of a draft when it is asked for anything else.
        is_lost = self._result is not None and not self.busy and not self._controller.is_draft
        if draft != self.draft or is_lost:
            if self.draft and self.draft.asset != asset:
                self.outcome = self._result = self._stand_in = None
            self.draft = draft
            self.make_again()

    def _make(self) -> None:
        if self.draft is None:
            return
        try:
            maker = make if self._reports else make_to_show
            work = partial(self._work, self.draft, self.draft.request, self._controller.variant, maker)
        except AssetError as error:
            self._fail(error)
        else:
            self._workspace.decode(work, self._take, self._fail, key=self, time_limit=CONVERSION_TIME_LIMIT)

    def _work(
        self, draft: RecipeDraft, request: Request, variant: str | None, maker: Maker, run: Runner
    ) -> tuple[Outcome, Preview]:
        project, asset = self._workspace.project, draft.asset
        (outcome,) = plan_recipes(
            project, {asset: request}, run=run, maker=maker, skies={asset: draft.sky}
        ).outcomes
        if isinstance(outcome, Made) and outcome.error:
            raise outcome.error
        after = outcome.assets_after(project.assets)
        return outcome, load_preview(after, project.target, outcome.asset.name, outcome.asset, run, variant)

    def _take(self, made: tuple[Outcome, Preview]) -> None:
        (self.outcome, self._result), self.busy = made, False
        if self._stand_in is None:
            self._show()
        self.changed.emit()

    def _fail(self, error: AssetError) -> None:
        self.outcome, self._result, self.error, self.busy = None, None, error, False
        self._show()
        self.changed.emit()

    def _show(self) -> None:
        name, preview = self._controller.name, self._stand_in or self._result
        if name is None or preview is None:
            self._controller.drop_draft()
        elif preview is not self._controller.preview:
            self._controller.show_draft(name, preview)
