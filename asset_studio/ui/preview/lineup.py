"""The other selected meshes, which stand beside the previewed one at true size."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from asset_studio.jobs.preview.meshes import load_outside_still, load_still, load_still_after
from asset_studio.jobs.preview.motion import TileSubject
from asset_studio.jobs.preview.pack_layout import MOST_PACK_BYTES
from asset_studio.jobs.preview.previews import MeshPreview, Preview
from asset_studio.jobs.preview.thumbnails import pictured_as
from asset_studio.repair.placement import scale_factor
from asset_studio.targets.verdict import Asset, Kind
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.widgets.steps.changes import SIZE_CODES, Steps
from asset_studio.ui.workspace import Workspace

MOST_MESHES = 24
_SETTLE_MS = 120
"""A rubber band or a held arrow key changes the selection many times a second."""
_GROWTH_MS = 500
"""How often a row that is still loading is laid out and drawn again."""
_KEY = "preview/side_by_side"


class Lineup(QObject):
    """Loads still copies of the selected meshes, of the game and of the library, while there are several.

    The controller goes on with the current one, so that the inspector and the recipe are about that.
    """

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._project = workspace, workspace.project
        self.selected = 0
        """How many meshes are, past the limit too."""
        self._wanted: list[str] = []
        self._stills: dict[str, Preview] = {}
        self._moves: dict[str, Steps] = {}
        """By asset, the unapplied steps that turn or ground it. A still is made with them."""
        self._made_with: dict[str, Steps] = {}
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._load_next)
        self._growth = QTimer(self, singleShot=True, interval=_GROWTH_MS)
        self._growth.timeout.connect(self.changed)
        self.action = make_action(
            self, "Selected Meshes Side by Side", lambda _: self._follow(), "human-male-child", checkable=True
        )
        self.action.setChecked(bool(workspace.settings.value(_KEY, True, bool)))
        self.action.toggled.connect(lambda on: workspace.settings.setValue(_KEY, on))
        workspace.selection.changed.connect(self._follow)
        workspace.library.touched.connect(self._forget)
        workspace.listen(self._project.catalogue.touched, self._forget)
        workspace.listen(self._project.target_changed, lambda: self._forget(frozenset(self._wanted)))
        for timer in (self._settle, self._growth):
            workspace.closing.connect(timer.stop)
        self._follow()

    @property
    def busy(self) -> bool:
        return self._missing() is not None

    def around(self, key: str) -> dict[str, MeshPreview | None]:
        """The meshes of the row, lowest first, with None for `key`. Empty if that is not one of them."""
        if key not in self._wanted:
            return {}
        stills = ((each, self._stills.get(each)) for each in self._wanted)
        found = {each: mesh for each, mesh in stills if isinstance(mesh, MeshPreview) and mesh.authored}
        row: dict[str, MeshPreview | None] = dict(sorted(found.items(), key=lambda each: height_of(each[1])))
        return {**row, key: None}

    def follow_drafts(self, steps: Mapping[str, Steps]) -> None:
        """A size needs no new still, since the row is drawn to scale."""
        self._moves = {
            key: tuple(each for each in own if each.code not in SIZE_CODES) for key, own in steps.items()
        }
        if self.busy:
            self._workspace.tasks.cancel(self)
            self._settle.start()

    def caption(self, key: str) -> str:
        item = self._workspace.library.item(key)
        return item.caption if item else key

    def make_current(self, key: str) -> None:
        selection = self._workspace.selection
        if key in selection.library_keys:
            selection.select(selection.names, None, selection.library_keys, key)
        else:
            selection.select(selection.names, key, selection.library_keys)

    def _follow(self) -> None:
        selection, before = self._workspace.selection, (self._wanted, self.selected)
        meshes = list(filter(self._is_mesh, (*selection.names, *selection.library_keys)))
        self.selected = len(meshes)
        self._wanted = meshes[:MOST_MESHES] if len(meshes) > 1 and self.action.isChecked() else []
        current = selection.library_current or selection.current
        if self._wanted and current and current not in self._wanted and self._is_mesh(current):
            self._wanted[-1] = current
        if before != (self._wanted, self.selected):
            self._renew()

    def _forget(self, keys: frozenset[str]) -> None:
        if not keys.isdisjoint((*self._wanted, *self._workspace.selection.names)):
            self._stills = {key: each for key, each in self._stills.items() if key not in keys}
            self._wanted = []
            self._follow()
            self._renew()

    def _renew(self) -> None:
        self._stills = {key: each for key, each in self._stills.items() if key in self._wanted}
        self._workspace.tasks.cancel(self)
        self._settle.start()
        self.changed.emit()

    def _is_mesh(self, key: str) -> bool:
        if asset := self._project.catalogue.get(key):
            return pictured_as(asset) is Kind.MESH
        item = self._workspace.library.item(key)
        return item.kind is Kind.MESH if item else key in self._project.target.naming.builtins

    def _missing(self) -> str | None:
        held = sum(each.memory for each in self._stills.values() if isinstance(each, MeshPreview))
        missing = (
            key
            for key in self._wanted
            if key not in self._stills or self._made_with[key] != self._moves.get(key, ())
        )
        return next(missing, None) if held <= MOST_PACK_BYTES and not self._workspace.closed else None

    def _load_next(self) -> None:
        """One at a time, so that the row grows as they come and a click waits for none but the last."""
        if (key := self._missing()) is None:
            return

        def take(preview: Preview) -> None:
            self._stills[key], self._made_with[key] = preview, self._moves.get(key, ())
            self._load_next()
            if not self.busy:
                self._growth.stop()
                self.changed.emit()
            elif not self._growth.isActive():
                self._growth.start()

        job = self._job(key)
        self._workspace.decode(
            lambda run: run(job, key), take, lambda error: take(Preview(error=error)), key=self
        )

    def _job(self, key: str) -> Callable[[], Preview]:
        project = self._project
        asset = project.catalogue.get(key)
        if candidate := self._workspace.library.service.candidate(key):
            subject = TileSubject(candidate, Asset(key, Kind.MESH, candidate.paths[0]))
        elif asset and asset.ignored:
            subject = TileSubject(project.assets.source, asset)
        elif asset and (moves := self._moves.get(key)):
            return partial(load_still_after, project.assets, project.target, asset, moves)
        else:
            return partial(load_still, project.assets, project.target, key, asset)
        return partial(load_outside_still, subject, project.target)


def drafted_scale(mesh: MeshPreview, steps: Steps) -> float:
    """What a `height` or `scale` step, once applied, makes it larger by."""
    step = next((each for each in steps if each.code in SIZE_CODES), None)
    if not (step and mesh.model and isinstance(step.value, float)):
        return 1.0
    now = height_of(mesh) if step.code == "height" else scale_factor(mesh.model)
    return step.value / now if now else 1.0


def height_of(mesh: MeshPreview) -> float:
    return mesh.authored.height if mesh.authored else 0.0
