"""The Ship dialog: what will ship and what will not, then the bytes before and after."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from asset_studio.core.text import format_bytes, plural, printable
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.ship.plan import ShipPlan, plan_saved_game
from asset_studio.jobs.ship.shipping import ShipReport, ship
from asset_studio.jobs.ship.wording import left_out_line, shipped_line, warning_line
from asset_studio.project.location import Location
from asset_studio.ui.desktop import open_code_file, open_with_default_app
from asset_studio.ui.navigation import go_to
from asset_studio.ui.settings import key_of_place
from asset_studio.ui.ship import tables
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.widgets.credit_dialog import CreditDialog
from asset_studio.ui.widgets.fields import named
from asset_studio.ui.widgets.file_dialogs import FOLDER, choose_paths
from asset_studio.ui.widgets.job_dialog import JobDialog
from asset_studio.ui.widgets.table import Table
from asset_studio.ui.workspace import Workspace

_FAILURES, _SIZES, _LEFT_OUT, _CREDITS = range(4)


class ShipDialog(JobDialog):
    """Checks the game as it opens, and ships it when asked. It stays open to show the result."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(workspace, parent, "Ship")
        self.resize(min(self.width(), 1040), min(self.height(), 600))
        project, settings = workspace.project, workspace.settings
        self.plan: ShipPlan | None = None
        self.report: ShipReport | None = None
        self._key = key_of_place("ship", project.location.address)
        remembered = settings.value(f"{self._key}/folder") or _usual_folder(project.location)
        self.folder = named("Folder to ship to", QLineEdit(str(remembered)))
        self.folder.textChanged.connect(self.show_ready)
        self.lossy = QCheckBox("Lossy: quantise meshes, store textures as WebP, and use the game's decoders")
        self.lossy.setChecked(str(settings.value(f"{self._key}/lossy")).lower() == "true")
        self.headline = text_label("Checking the game…", "strong", wrap=True)
        self.details = text_label("", "dim", wrap=True)
        self.warning = text_label("", "note", wrap=True)
        self.warning.hide()
        self.failures, self.sizes = tables.failure_rows(), tables.size_rows()
        self.left_out, self.credits = tables.left_out_rows(), tables.credit_rows()
        self.failure_page = tables.DetailedTable(self.failures, "What fails the check", tables.failure_detail)
        self.failure_page.table.doubleClicked.connect(self._go_to_failure)
        self.size_page = tables.DetailedTable(self.sizes, "Bytes before and after", tables.size_detail)
        self.show_button = QPushButton(icon("open-in-new"), "Open Folder", autoDefault=False)
        self.show_button.clicked.connect(self._open_folder)
        self._written: Path | None = None
        self.credit_table = Table(self.credits, "Credits")
        self.credit_table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.credit_table.doubleClicked.connect(self._edit_credits)
        self.credit_button = QPushButton("Edit Credit…", autoDefault=False)
        self.credit_button.setEnabled(False)
        self.credit_button.clicked.connect(self._edit_credits)
        self.credit_table.selectionModel().selectionChanged.connect(self._word_credit_button)
        self.tabs = named("What ships", QTabWidget(documentMode=True))
        self._lay_out()
        self.show_button.hide()
        self.lossy.setVisible(project.target.traits.intake.has_lossy_forms)
        self._check()

    def go(self) -> None:
        if self.busy:
            return
        location, target = self.workspace.project.location, self.workspace.project.target.name
        typed, lossy = self.folder.text().strip(), self.lossy.isChecked() and not self.lossy.isHidden()
        folder = self._typed_folder

        def work(progress: Progress) -> tuple[ShipPlan, ShipReport | None]:
            plan = self._make_plan(location, target, progress)  # again, as files may have changed meanwhile
            return plan, None if plan.failures else ship(plan, folder, lossy, progress, here=False)

        def done(result: tuple[ShipPlan, ShipReport | None]) -> None:
            self.workspace.settings.setValue(f"{self._key}/folder", typed)
            self.workspace.settings.setValue(f"{self._key}/lossy", self.lossy.isChecked())
            self._written = folder
            self._show(*result)
            self.tabs.setCurrentIndex(_SIZES if self.report else _FAILURES)

        self.run(work, done)
        self.cancel_button.setText("Cancel")
        self.body.setEnabled(False)

    def show_ready(self) -> None:
        if self.busy:
            return
        has_folder, passed = bool(self.folder.text().strip()), bool(self.plan and not self.plan.failures)
        status = "Wrote assets/ and CREDITS.md." if self.report else "The game's own files stay as they are."
        self.set_ready(
            "Ship Again" if self.report else "Ship",
            has_folder and passed,
            status if has_folder else "Name a folder.",
        )
        self.cancel_button.setText("Close" if self.report or not passed else "Cancel")
        if self.plan is None:
            self.headline.setText("The game cannot be shipped as it is.")

    @property
    def _typed_folder(self) -> Path:
        typed = os.path.expanduser(self.folder.text().strip())  # noqa: PTH111 (never raises)
        return (self.workspace.project.location.game or Path()) / typed

    def _check(self) -> None:
        project = self.workspace.project
        self.run(partial(self._make_plan, project.location, project.target.name), self._show)

    def _make_plan(self, location: Location, target: str, progress: Progress) -> ShipPlan:
        progress.start(0, "Checking")
        return self.runner(progress)(partial(plan_saved_game, location, target), location.title)

    def _show(self, plan: ShipPlan, report: ShipReport | None = None) -> None:
        is_first, self.plan, self.report = self.plan is None, plan, report
        self.failures.set_rows(plan.failures)
        self.failure_page.table.select_rows([0] if plan.failures else [])
        if report:
            self.sizes.set_rows(sorted(report.assets, key=lambda each: -each.before), tables.SHIPPED_COLUMNS)
        else:
            self.sizes.set_rows(sorted(plan.assets, key=lambda each: -each.size), tables.PLANNED_COLUMNS)
        self.size_page.table.select_rows([0] if report else [])
        self.show_button.setVisible(report is not None)
        self.left_out.set_rows(sorted(plan.left_out.items(), key=lambda each: -each[1]))
        self.credit_table.clearSelection()
        self.credits.set_rows(sorted(plan.credits.items(), key=lambda each: bool(each[1].licence)))
        unknown = len(plan.unknown_licences)
        self.tabs.setTabText(_FAILURES, f"Fails ({len(plan.failures):,})")
        self.tabs.setTabVisible(_FAILURES, bool(plan.failures))
        self.tabs.setTabText(_SIZES, f"Ships ({len(plan.assets):,})")
        self.tabs.setTabText(_LEFT_OUT, f"Left out ({len(plan.left_out):,})")
        self.tabs.setTabText(_CREDITS, f"Credits ({unknown:,} unknown)" if unknown else "Credits")
        if is_first:
            self.tabs.setCurrentIndex(_FAILURES if plan.failures else _SIZES)
        self.headline.setText(shipped_line(report) if report else _forecast(plan))
        lines = [left_out_line(plan, done=report is not None)] * bool(plan.left_out)
        if unknown:
            lines.append(f"The licence of {plural(unknown, 'asset')} is unknown; give it under Credits.")
        self.warning.setText(printable(warning_line(plan)))
        self.warning.setVisible(bool(plan.warnings))
        self.details.setText(" ".join(lines))
        self.details.setVisible(bool(lines))
        self.show_ready()

    def _lay_out(self) -> None:
        choose = QPushButton(icon("folder-open-outline"), "Choose…", autoDefault=False)
        choose.clicked.connect(self._choose_folder)
        place = QHBoxLayout()
        place.addWidget(text_label("Ship to"))
        place.addWidget(self.folder, 1)
        place.addWidget(choose)
        place.addWidget(self.show_button)
        foot = QHBoxLayout()
        foot.addWidget(self.credit_button)
        foot.addWidget(text_label("Select the assets that share an author and a licence.", "dim"), 1)
        page = QWidget()
        credits = QVBoxLayout(page)
        credits.setContentsMargins(0, 0, 0, 0)
        credits.addWidget(self.credit_table)
        credits.addLayout(foot)
        self.tabs.addTab(self.failure_page, "Fails")
        self.tabs.addTab(self.size_page, "Ships")
        self.tabs.addTab(Table(self.left_out, "Left out", "The game names every file."), "Left out")
        self.tabs.addTab(page, "Credits")
        self.tabs.setTabVisible(_FAILURES, False)
        self.tabs.tabBar().setExpanding(False)
        self.tabs.tabBar().setAccessibleName("Ship tabs")
        column = QVBoxLayout(self.body)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.headline)
        column.addWidget(self.warning)
        column.addWidget(self.details)
        column.addWidget(self.tabs, 1)
        column.addSpacing(4)
        column.addLayout(place)
        column.addWidget(self.lossy)

    def _choose_folder(self) -> None:
        choose_paths(
            self,
            "Ship to a New or Empty Folder",
            FOLDER,
            lambda paths: self.folder.setText(paths[0]),
            start=self._typed_folder.parent,
        )

    def _open_folder(self) -> None:
        if self._written:
            open_with_default_app(self.workspace, self._written)

    def _go_to_failure(self, index: QModelIndex) -> None:
        problem = self.failures.rows[index.row()]
        if problem.file:
            open_code_file(self.workspace, problem.file)
        elif problem.pack or problem.asset:
            self.reject()
            go_to(self.workspace, problem.asset, problem.pack)

    def _word_credit_button(self) -> None:
        count = len(self.credit_table.rows)
        self.credit_button.setEnabled(count > 0)
        self.credit_button.setText(f"Edit {count:,} Credits…" if count > 1 else "Edit Credit…")

    def _edit_credits(self) -> None:
        get, rows = (
            self.workspace.project.catalogue.get,
            [self.credits.rows[at] for at in self.credit_table.rows],
        )
        if shown := {asset: credit for name, credit in rows if (asset := get(name))}:
            dialog = CreditDialog(self.workspace, self, shown)
            dialog.accepted.connect(self._check)
            dialog.open()


def _forecast(plan: ShipPlan) -> str:
    if plan.failures:
        return "The check failed, so nothing can ship. Double-click a row to go to it."
    size = format_bytes(sum(each.size for each in plan.assets))
    return f"The check passed. {plural(len(plan.assets), 'asset')} will ship, {size} before shrinking."


def _usual_folder(location: Location) -> Path:
    """Beside the game where its whole folder is the assets folder."""
    game, assets = (Path(each or "").absolute() for each in (location.game, location.assets_folder))
    return game.parent / f"{game.name}-release" if game == assets else game / "release"
