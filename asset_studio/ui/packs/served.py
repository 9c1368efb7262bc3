"""Under a URL, which has no listing, keeps the catalogue filled with the files that the packs name."""

from PySide6.QtCore import QObject

from asset_studio.jobs.judging import judge_named
from asset_studio.targets.verdict import Scan, Verdict
from asset_studio.ui.workspace import Workspace


class ServedAssets(QObject):
    """Fetches and judges each name as it first appears in a pack."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._project = workspace.project
        self._asked: set[str] = set()
        workspace.listen(self._project.packs.changed, self._fetch_new_names)
        workspace.listen(self._project.target_changed, self._start_again)
        self._fetch_new_names()

    def _start_again(self) -> None:
        self._asked.clear()
        self._fetch_new_names()

    def _fetch_new_names(self) -> None:
        target, assets, workers = self._project.target, self._project.assets, self._workspace.workers
        names = self._project.packs.state.packed.keys() - self._asked
        if names:
            self._asked |= names
            self._workspace.tasks.run(
                lambda progress: judge_named(target, assets, names, progress, workers.runner(progress)),
                lambda found: self._take(*found) if target is self._project.target else None,
                self._workspace.report,
                label="Fetching what the packs name",
            )

    def _take(self, scan: Scan, verdicts: dict[str, Verdict]) -> None:
        catalogue = self._project.catalogue
        listed = {asset.name: asset for asset in (*catalogue.assets, *scan.assets)}
        catalogue.follow_disk(Scan(tuple(listed.values())))
        catalogue.record(verdicts)
