"""Whole paths for the models of downloads, which a step needs in order to name them."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, QTemporaryDir

from asset_studio.jobs.workers.running import Runner
from asset_studio.project.library.items import LibraryItem
from asset_studio.targets.verdict import Kind
from asset_studio.ui.mime import library_keys_from_mime

if TYPE_CHECKING:
    from asset_studio.jobs.importing.candidate import Candidate
    from asset_studio.ui.workspace import Workspace


class UnpackedFiles(QObject):
    """Copies models out of zips into a folder that lasts until the game is closed."""

    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._paths: dict[tuple[str, str], str | None] = {}

    def models_in(self, mime: QMimeData) -> list[LibraryItem]:
        """The library's items in a drag. Empty unless all are models."""
        items = self._workspace.library.items(library_keys_from_mime(mime))
        return items if all(each.kind is Kind.MESH and not each.problem for each in items) else []

    def path_of(self, item: LibraryItem) -> str | None:
        """None until it is unpacked, which this starts."""
        mark, kit = (item.key, item.version), self._workspace.library.contents.kit(item.kit)
        if kit and not (kit.is_zip or item.zips):
            return item.origin
        if mark not in self._paths:
            self._paths[mark] = None
            work = self._work(self._candidates([item]))
            # A file that does not read is reported at the drop, and not in the middle of a drag.
            self._workspace.decode(
                work,
                lambda paths: self._paths.update(dict.fromkeys([mark], *paths)),
                lambda _: None,
                key=mark,
            )
        return self._paths[mark]

    def fetch_items(self, items: Sequence[LibraryItem], then: Callable[[list[str]], object]) -> None:
        self.fetch(self._candidates(items), then)

    def fetch(self, candidates: Sequence["Candidate"], then: Callable[[list[str]], object]) -> None:
        if candidates:
            self._workspace.decode(self._work(candidates), then, key=self)

    def _candidates(self, items: Sequence[LibraryItem]) -> list["Candidate"]:
        from asset_studio.jobs.library.candidates import candidate_of

        library = self._workspace.library.contents
        return [candidate_of(each, kit) for each in items if (kit := library.kit(each.kit))]

    def _work(self, candidates: Sequence["Candidate"]) -> Callable[[Runner], list[str]]:
        from asset_studio.jobs.step_files import on_disk

        scratch = Path(self._scratch.path())
        return lambda run: [
            run(partial(on_disk, each.source, each.paths[0], scratch), each.origin) for each in candidates
        ]

    @cached_property
    def _scratch(self) -> QTemporaryDir:
        folder = QTemporaryDir()
        self._workspace.closing.connect(lambda: folder.remove())
        return folder
