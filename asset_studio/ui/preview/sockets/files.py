"""The files of props, and their previews."""

import posixpath
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.formats.table import readable_kind
from asset_studio.jobs.preview.loading import load_preview
from asset_studio.jobs.preview.previews import MeshPreview, Preview
from asset_studio.jobs.workers.running import Runner
from asset_studio.project.project import Project
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind
from asset_studio.ui.mime import assets_from_mime, paths_from_mime
from asset_studio.ui.workspace import Workspace


@dataclass(frozen=True, slots=True)
class PropFile:
    """A model among the game's assets, or anywhere else on this machine."""

    path: str
    """Under the assets folder if `is_asset`, else whole."""
    is_asset: bool

    @classmethod
    def dragged(cls, mime: QMimeData, workspace: Workspace) -> "PropFile | None":
        """None unless the drag holds just one model, and while one from a zip is being unpacked."""
        project, items = workspace.project, workspace.unpacked.models_in(mime)
        if len(items) == 1 and not assets_from_mime(mime):
            path = workspace.unpacked.path_of(items[0])
            return cls.on_disk(path, project) if path else None
        listed = map(project.catalogue.get, assets_from_mime(mime))
        files = [cls(each.path, True) for each in listed if each]
        files += [cls.on_disk(path, project) for path in paths_from_mime(mime)]
        models = [each for each in files if readable_kind(each.path) is Kind.MESH]
        return models[0] if len(models) == 1 else None

    @classmethod
    def on_disk(cls, path: str, project: Project) -> "PropFile":
        folder, whole = project.location.assets_folder, Path(path).absolute()
        if folder and whole.is_relative_to(folder.resolve()):
            return cls(whole.relative_to(folder.resolve()).as_posix(), True)
        return cls(whole.as_posix(), False)

    @property
    def stem(self) -> str:
        return posixpath.splitext(posixpath.basename(self.path))[0]

    def asset(self, project: Project) -> Asset | None:
        scan = project.catalogue.scan
        listed = (*scan.assets, *scan.ignored) if self.is_asset else ()
        return next((each for each in listed if each.path == self.path), None)

    def name(self, project: Project) -> str:
        """What the game calls it, or will once it is imported."""
        if (asset := self.asset(project)) and not asset.ignored:
            return asset.name
        naming = project.target.naming
        return naming.name_at(Kind.MESH, posixpath.join(naming.folders.get(Kind.MESH, ""), self.stem), ".glb")

    def whole_path(self, project: Project) -> str:
        folder = project.location.assets_folder
        return (folder.resolve() / self.path).as_posix() if folder and self.is_asset else self.path


class PropPreviews(QObject):
    """Loads props in a worker, and again when the target or an asset's file changes."""

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._project = workspace, workspace.project
        self._loaded: dict[PropFile, Preview] = {}
        self._waiting: dict[PropFile, list[Callable[[], object]]] = {}
        workspace.listen(self._project.catalogue.touched, self._on_touched)
        workspace.listen(self._project.target_changed, lambda: self._load_again(list(self._loaded)))

    def mesh(self, file: PropFile) -> MeshPreview | None:
        preview = self._loaded.get(file)
        return preview if isinstance(preview, MeshPreview) and preview.authored else None

    def error(self, file: PropFile) -> AssetError | None:
        return self._loaded[file].error if file in self._loaded else None

    def load(self, file: PropFile, then: Callable[[], object] | None = None, afresh: bool = False) -> None:
        """`then` is called once it is there. Ask `afresh` for a file that is not watched."""
        if file in self._loaded and not afresh:
            if then:
                then()
            return
        if file not in self._waiting:
            self._load_again([file])
        self._waiting.setdefault(file, []).extend([then] if then else [])

    def keep_only(self, files: Collection[PropFile]) -> None:
        self._loaded = {file: preview for file, preview in self._loaded.items() if file in files}

    def _on_touched(self, names: frozenset[str]) -> None:
        listed = {file: file.asset(self._project) for file in self._loaded if file.is_asset}
        self._load_again([file for file, asset in listed.items() if asset is None or asset.name in names])

    def _load_again(self, files: list[PropFile]) -> None:
        for file in files:
            read = partial(_read, self._project.assets, self._project.target, file)
            take = partial(self._take, file)
            self._workspace.decode(read, take, partial(self._fail, file), key=(self, file))

    def _fail(self, file: PropFile, error: AssetError) -> None:
        self._take(file, Preview(error=error))

    def _take(self, file: PropFile, preview: Preview) -> None:
        self._loaded[file] = preview
        for then in self._waiting.pop(file, []):
            then()
        self.changed.emit()


def _read(assets: Assets, target: Target, file: PropFile, run: Runner) -> Preview:
    path = file.path
    if not file.is_asset:
        from asset_studio.jobs.importing.discovery import picked_file

        source, path = picked_file(Path(path))
        assets = Assets(source)
    return load_preview(assets, target, path, Asset(path, Kind.MESH, path), run)
