"""Makes an asset again when it is exported again, and offers to for whatever else is stale."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from asset_studio.core.errors import AssetError
from asset_studio.core.text import as_sentence, listing, plural, printable
from asset_studio.jobs.cache.stamps import own_files
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.recipe_watcher import RecipeReport, RecipeWatcher
from asset_studio.project.recipes.status import RecipeStatus, Standing
from asset_studio.project.store.originals import FileEdit
from asset_studio.ui.desktop import open_with_default_app
from asset_studio.ui.file_changes import change_files
from asset_studio.ui.recipes.rebuild_sources import StoredSources
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.widgets.dialogs import ask
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.jobs.build import Plan

REBUILD, UNDO, TRY_AGAIN, OPEN_FILE = "Rebuild", "Undo Rebuild", "Try Again", "Open assets.toml"
_NEW_FILE = (Standing.EXPORTED, Standing.SOURCE, Standing.CONFLICT)


class RecipeRebuilder(QObject):
    """Keeps the statuses of a game's recipes current, and rebuilds the assets, one batch at a time."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace, self._project, self._parent = workspace, workspace.project, parent
        self._recipes = recipes = workspace.project.recipes
        self._written: set[str] = set()
        """The files that changed while the game was open, and have not been dealt with."""
        self._building: frozenset[str] = frozenset()
        self._question: QMessageBox | None = None
        self._failed: frozenset[str] = frozenset()
        self._offered = self._told = ""
        self._report: RecipeReport | None = None
        self.action = make_action(self, "Rebuild Stale Assets", self.rebuild_stale, "refresh")
        workspace.commands.add("Asset", self.action)
        self.sources = StoredSources(workspace, parent)
        post = workspace.tasks.post
        self._watcher = RecipeWatcher(
            self._project, lambda: post(recipes.reread), lambda report: post(partial(self._take, report))
        )
        workspace.listen(recipes.changed, self._tell_of_error)
        workspace.listen(self._project.history.changed, lambda: workspace.withdrawn.emit(UNDO))
        workspace.rebuild_requested.connect(self.rebuild)
        workspace.closing.connect(self._watcher.stop)
        self.action.setEnabled(False)
        post(self._tell_of_error)
        post(self._watcher.start)

    @property
    def _is_current(self) -> bool:
        """Whether the statuses are those of the present recipes. If not, a report is on its way."""
        report = self._report
        return (
            report is not None
            and report.book is self._recipes.state
            and report.target is self._project.target
        )

    def rebuild_stale(self) -> None:
        self.rebuild(sorted(self._recipes.stale))

    def rebuild(self, names: Sequence[str]) -> None:
        """Asks about each one that was exported over though it has a source."""
        if self._workspace.attempt(self._recipes.require_readable):
            self._start([self._recipes.statuses[name] for name in names if name in self._recipes.statuses])

    def _take(self, report: RecipeReport) -> None:
        self._written |= report.changed
        self._report = report
        if self._is_current:
            self._recipes.set_statuses(report.statuses)
            self._go_on()

    def _go_on(self) -> None:
        self.action.setEnabled(bool(self._recipes.stale))
        if self._is_current and not (self._recipes.error or self._building or self._question):
            written, self._written = self._written, set()
            self._start([each for each in self._recipes.statuses.values() if self._is_due(each, written)])
        if self._is_current:
            self._offer()

    def _is_due(self, status: RecipeStatus, written: set[str]) -> bool:
        recipe, location = status.recipe, self._project.location
        # To look at the game as another engine would is no reason to build for that one.
        if status.standing not in _NEW_FILE or recipe.target not in ("", self._project.target.name):
            return False
        if status.export:
            folder, paths = location.assets_folder, [status.export, *own_files(status.asset)]
        else:
            folder, paths = location.game, [*recipe.built.inputs, *recipe.built.files] if recipe.built else []
        return any(str((folder or Path()) / path) in written for path in paths)

    def _start(self, statuses: Sequence[RecipeStatus]) -> None:
        if self._building or self._question:
            return
        conflicts = [each for each in statuses if each.standing is Standing.CONFLICT]
        if conflicts:
            self._ask(conflicts, statuses)
        elif statuses:
            self._build(statuses)

    def _ask(self, conflicts: Sequence[RecipeStatus], statuses: Sequence[RecipeStatus]) -> None:
        names = listing(printable(each.asset.name) for each in conflicts)
        sources = listing(printable(each.recipe.source) for each in conflicts)
        text = (
            f"A new file was exported over {names}, which is made from {sources}.\n\n"
            "Which should be its source from now on? Its steps are made either way, and Undo takes it back."
        )
        others = [each for each in statuses if each.standing is not Standing.CONFLICT]
        buttons = {
            "Keep the Export": lambda: self._build(statuses, "export"),
            "Keep the Source": lambda: self._build(statuses, "source"),
            "Cancel": lambda: self._build(others),
        }
        self._question = ask(self._parent, "Two Sources", text, buttons)
        self._question.finished.connect(self._on_answered)

    def _on_answered(self) -> None:
        self._question = None
        self._go_on()

    def _build(self, statuses: Sequence[RecipeStatus], keep: str = "") -> None:
        if not statuses:
            return
        workspace, project = self._workspace, self._project

        def work(progress: Progress) -> tuple["Plan", FileEdit | None]:
            from asset_studio.jobs.build import plan_build, stage, status_of
            from asset_studio.jobs.making import Keep

            stale = [now for each in statuses if (now := status_of(project, each.asset)).is_stale]
            run = workspace.workers.runner(progress)
            plan = plan_build(project, stale, Keep(keep) if keep else None, progress, run)
            return plan, stage(project, plan) if plan.changed else None

        self._building = frozenset(each.asset.name for each in statuses)
        workspace.withdrawn.emit(TRY_AGAIN)
        progress = workspace.tasks.run(work, self._apply, self._fail, label="Rebuilding")
        self._offer()
        self._watch_for_cancel(progress)

    def _watch_for_cancel(self, progress: Progress) -> None:
        """A task that the user cancels calls neither of its callbacks."""
        tasks = self._workspace.tasks

        def look() -> None:
            if all(each.progress is not progress for each in tasks.labelled):
                tasks.labelled_changed.disconnect(look)
                tasks.post(self._finish)

        tasks.labelled_changed.connect(look)

    def _finish(self) -> None:
        self._building = frozenset()
        self._go_on()

    def _apply(self, staged: tuple["Plan", FileEdit | None]) -> None:
        (plan, edit), workspace = staged, self._workspace
        if edit and change_files(workspace, plan.label, edit, workspace.selection.names):
            self._report = None
            names = listing(printable(each.asset.name) for each in plan.changed)
            notice = f"Rebuilt {names} from {'its recipe' if len(plan.changed) == 1 else 'their recipes'}."
            workspace.notify(notice)
            remarks = [remark.message for each in plan.changed for remark in each.unrepaired]
            workspace.offer(" ".join((notice, *remarks[:1])), UNDO, self._undo)
        if plan.failed and (error := plan.failed[0].error):
            self._tell_of_failure([each.asset.name for each in plan.failed], error)

    def _undo(self) -> None:
        self._workspace.attempt(self._project.history.undo)

    def _fail(self, error: AssetError) -> None:
        if error.code != "changed":  # else it was exported once more, and is soon built again
            self._tell_of_failure(sorted(self._building), error)

    def _tell_of_failure(self, names: Sequence[str], error: AssetError) -> None:
        self._failed = frozenset(names)
        others = f" and {plural(len(names) - 1, 'other')}" if len(names) > 1 else ""
        text = f"{printable(names[0])}{others} could not be rebuilt, so nothing was changed: {error.cause}."
        self._workspace.offer(f"{text} {error.remedy}".rstrip(), TRY_AGAIN, lambda: self.rebuild(names))

    def _offer(self) -> None:
        """A banner that was dismissed comes back only when it has something new to say."""
        recipes, target = self._recipes, self._project.target.name
        if self._failed and self._failed.isdisjoint(recipes.stale):
            self._failed = frozenset()
            self._workspace.withdrawn.emit(TRY_AGAIN)
        only_looking = target != self._project.packs.state.target
        names = [
            name
            for name in sorted(recipes.stale - self._building - self._failed)
            if not (only_looking and recipes.statuses[name].standing is Standing.TARGET)
        ]
        text = ""
        if len(names) == 1:
            text = f"{printable(names[0])} is stale: {recipes.statuses[names[0]].why}."
        elif names:
            text = f"{len(names):,} assets are stale: {listing(map(printable, names))}."
        text, before = "" if recipes.error or self._question else text, self._offered
        self._offered = text
        if not text:
            self._workspace.withdrawn.emit(REBUILD)
        elif text != before:
            self._workspace.offer(text, REBUILD, lambda: self.rebuild(names))

    def _tell_of_error(self) -> None:
        error, path = self._recipes.error, self._recipes.path
        text = (
            f"Nothing is rebuilt until assets.toml reads again. {as_sentence(error.cause)}" if error else ""
        )
        if text == self._told:
            return
        self._told = text
        if path and error:
            self._workspace.offer(text, OPEN_FILE, lambda: open_with_default_app(self._workspace, path))
        else:
            self._workspace.withdrawn.emit(OPEN_FILE)
        self._go_on()
