"""What is being previewed. It follows the selection, the target and the disk."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.model import Node
from asset_studio.core.text import printable
from asset_studio.jobs.preview.loading import load_preview
from asset_studio.jobs.preview.pack_layout import load_pack
from asset_studio.jobs.preview.previews import MeshPreview, PackPreview, Preview, damage_since
from asset_studio.jobs.progress import Cancelled, Progress
from asset_studio.jobs.workers.foreground import CONVERSION_TIME_LIMIT, ForegroundWorkers
from asset_studio.jobs.workers.running import Runner
from asset_studio.project.library.items import Kit, LibraryItem
from asset_studio.repair.placement import scale_factor
from asset_studio.targets.verdict import Asset
from asset_studio.ui.read_ahead import ReadAhead
from asset_studio.ui.widgets.steps.changes import Steps
from asset_studio.ui.widgets.viewers.tool import ViewportTool
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.jobs.preview.after_import import AfterImport

_PATIENCE_MS = 400
"""The last preview stays up this long while the next one loads, so that browsing does not flicker."""
_WARM_UP_MS = 600
"""From the start of the event loop: after the first frames and the start of the background work."""
_PRIMITIVES = "Primitives"


class PreviewController(QObject):
    """Loads the preview of one asset, or of a group laid out together: a pack, or the engine's primitives.

    `name` is what `preview` shows. With a name and no preview, it is still loading.
    For an item of the library it is the key, which no asset has.
    """

    changed = Signal(bool)
    """True if it is the same thing read again, so that views keep their camera and time."""
    damage_changed = Signal()
    after_changed = Signal()
    node_changed = Signal()
    draft_outdated = Signal()
    """What the draft on show was made from may have changed."""
    draft_dropped = Signal()
    """It was applied or reverted. It stays on show until the file is read again."""
    sized = Signal()
    """`sizing` or `scale` has changed."""
    range_changed = Signal()
    range_dragged = Signal(float, float)
    hidden_changed = Signal()
    morphs_changed = Signal()
    tool_added = Signal(object)
    grid_requested = Signal()
    """The user wants to see many of the clips at once."""
    prop_dropped = Signal(int, object)
    """A node, and the `QMimeData` that was dropped on it in the tree, or None."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.name: str | None = None
        self.is_group = False
        self.preview: Preview | None = None
        self.item: LibraryItem | None = None
        self.after: AfterImport | AssetError | None = None
        """What an import would make of `item`, once that is known. It gives a mesh its engine's side."""
        self.damage: AssetError | None = None
        """Set while `preview` is old, because the file no longer reads."""
        self.node: int | None = None
        self.hidden: frozenset[int] = frozenset()
        """The nodes whose own meshes the user has hidden. Each new preview starts with none."""
        self.morphs: Mapping[int, Mapping[int, float]] = {}
        """By node and then by morph target, the weights that the user has set."""
        self.tools: list[ViewportTool] = []
        self.variant: str | None = None
        """The material variant that the user chose for this asset."""
        self.loading = False
        self.is_draft = False
        """Whether `preview` shows edits that are not written."""
        self.sizing = False
        """Whether the user is setting the size, and wants the figure beside the mesh."""
        self.drafted_steps: Mapping[str, Steps] = {}
        """By asset, for those that stand beside the previewed one."""
        self.sound_range: tuple[float, float] | None = None
        """The stretch of a sound that the user is choosing."""
        self._factor: float | None = None
        self._drafting = False
        self._workspace = workspace
        self._project = project = workspace.project
        self._wanted: str | None = None
        self._group: Mapping[str, Asset | None] | None = None
        self._pack: str | None = None
        self._listed_as: Asset | None = None
        self._damaged: Preview | None = None
        self._reusable: dict[str, MeshPreview] = {}
        self.read_ahead = ReadAhead(workspace, self)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(lambda: self._show(None))

        workspace.selection.changed.connect(self.follow_selection)
        workspace.library.touched.connect(self._on_touched)
        workspace.pack_preview_requested.connect(self.show_pack)
        workspace.listen(project.target_changed, self._on_target_changed)
        workspace.listen(project.catalogue.touched, self._on_touched)
        workspace.listen(project.catalogue.rescanned, self._on_list_changed)
        workspace.listen(project.packs.changed, self._on_list_changed)
        self.follow_selection()
        QTimer.singleShot(0, self, lambda: QTimer.singleShot(_WARM_UP_MS, self, workspace.workers.start))

    @property
    def asset(self) -> Asset | None:
        return None if self.name is None or self.is_group else self._project.catalogue.get(self.name)

    @property
    def title(self) -> str:
        """`name`, as the user knows it."""
        return self.item.caption if self.item else self.name or ""

    @property
    def after_remark(self) -> str:
        """What to say of an item's engine's side, which is empty until the import has been tried."""
        if self.after is None:
            return "converting…"
        if isinstance(self.after, AssetError) or not self.after.outcome.after.loads:
            return "it cannot be imported"
        return "with lossy repairs" if self.after.needs_lossy else ""

    @property
    def mesh(self) -> MeshPreview | None:
        return self.preview if isinstance(self.preview, MeshPreview) else None

    @property
    def scale(self) -> float:
        """What the mesh is drawn larger by, until a draft of the wanted size is made."""
        model = self.mesh.model if self.mesh and self._shows_wanted() else None
        scale = self._factor / scale_factor(model) if self._factor and model else 1.0
        return 1.0 if math.isclose(scale, 1, rel_tol=1e-5) else scale  # a step keeps six digits

    @property
    def shows_unapplied(self) -> bool:
        return (self.is_draft and self._drafting) or self.scale != 1

    def show_draft(self, name: str, preview: Preview) -> None:
        """In place of the file, until `drop_draft` or until something else is shown."""
        if name == self._wanted and self._group is None:
            self._drafting = True
            self._show(preview)

    def drop_draft(self) -> None:
        if self._drafting:
            self._drafting = False
            self._load()
            self.draft_dropped.emit()

    def set_size(self, sizing: bool, factor: float | None = None) -> None:
        """`factor` is the value of a `scale` step, which shows at once."""
        if (sizing, factor) != (self.sizing, self._factor):
            self.sizing, self._factor = sizing, factor
            self.sized.emit()

    def set_drafted_steps(self, steps: Mapping[str, Steps]) -> None:
        if steps != self.drafted_steps:
            self.drafted_steps = steps
            self.sized.emit()

    def set_sound_range(self, span: tuple[float, float] | None) -> None:
        if span != self.sound_range:
            self.sound_range = span
            self.range_changed.emit()

    def show_asset(self, name: str | None) -> None:
        if name != self._wanted or self._group is not None:
            self._drafting, self._factor = False, None
            self._wanted, self._group, self._pack = name, None, None
            self._reusable, self.variant = {}, None
            self._load()

    def show_pack(self, pack: str) -> None:
        self._wanted, self._pack, self._group = pack, pack, {}
        self._load()

    def show_primitives(self) -> None:
        self._wanted, self._pack, self._group = _PRIMITIVES, None, {}
        self._load()

    def select_node(self, node: int | None) -> None:
        if node != self.node:
            self.node = node
            self.node_changed.emit()

    def set_hidden(self, nodes: Iterable[int]) -> None:
        if (hidden := frozenset(nodes)) != self.hidden:
            self.hidden = hidden
            self.hidden_changed.emit()

    def set_morphs(self, morphs: Mapping[int, Mapping[int, float]]) -> None:
        """They win over the file's weights and a clip's."""
        self.morphs = {node: dict(weights) for node, weights in morphs.items() if weights}
        self.morphs_changed.emit()

    def add_tool(self, tool: ViewportTool) -> None:
        """For the life of the mesh page. The first added is the first to be offered the mouse."""
        self.tools.append(tool)
        self.tool_added.emit(tool)

    def select_variant(self, variant: str | None) -> None:
        """Reads the file again, so that only the textures on show are ever decoded."""
        if variant != self.variant:
            self.variant = variant
            self._load()

    def drop_old(self) -> None:
        """Shows the damaged file as it is."""
        if self._damaged:
            self._show(self._damaged)

    def shutdown(self) -> None:
        self._workspace.tasks.cancel(self)
        self.read_ahead.pause()
        self._patience.stop()
        self.loading = False

    def follow_selection(self) -> None:
        name = self._workspace.selection.current
        self.show_asset(self._workspace.selection.library_current if name is None else self._reached_by(name))

    def _on_target_changed(self) -> None:
        self._reusable = {}
        self._load()

    def _on_touched(self, names: frozenset[str]) -> None:
        self._reusable = {name: mesh for name, mesh in self._reusable.items() if name not in names}
        if self._wanted in names if self._group is None else not names.isdisjoint(self._group):
            self._load()

    def _on_list_changed(self) -> None:
        if self._group is None:
            if self._wanted is not None and self._project.catalogue.get(self._wanted) != self._listed_as:
                self._load()
        elif self._pack is not None and self._project.packs.state.pack(self._pack) is None:
            self.follow_selection()
        elif list((members := self._members()).items()) != list(self._group.items()):
            same = {name for name, asset in members.items() if self._group.get(name) == asset}
            self._reusable = {name: mesh for name, mesh in self._reusable.items() if name in same}
            self._load()

    def _members(self) -> dict[str, Asset | None]:
        if self._pack is None:
            return dict.fromkeys(self._project.target.builtin_meshes())
        pack = self._project.packs.state.pack(self._pack)
        names = map(self._reached_by, pack.assets if pack else ())
        listed = ((name, self._project.catalogue.get(name)) for name in names)
        return {name: None if asset and asset.ignored else asset for name, asset in listed}

    def _reached_by(self, entry: str) -> str:
        """A web pack may spell a path as a URL does."""
        return (
            entry
            if self._project.catalogue.get(entry)
            else self._project.rehearsal.replayer.asset_name(entry)
        )

    def _load(self) -> None:
        assets, target, tasks = self._project.assets, self._project.target, self._workspace.tasks
        self.loading = self._wanted is not None
        self.read_ahead.pause()
        if self._wanted is None:
            tasks.cancel(self)
            self._show(None)
            return
        if not self._shows_wanted():
            self._patience.start()
        if self._group is None and (found := self._wanted_item()):
            self._listed_as = None
            self._load_item(*found)
        elif self._group is None:
            self._load_asset(self._wanted)
        else:
            self._group, self._drafting = self._members(), False
            lay_out = partial(load_pack, assets, target, self._group, self._reusable)
            label = f"Laying out {printable(self._wanted)}"
            work = partial(_lay_out, lay_out, self._workspace.workers)
            tasks.run(work, self._on_loaded, self._on_failed, key=self, label=label)

    def _load_asset(self, name: str) -> None:
        project = self._project
        asset = self._listed_as = project.catalogue.get(name)
        if asset and self.variant is None and self.read_ahead.covers(asset):
            self.read_ahead.fetch(asset, self._on_loaded, key=self)
        else:
            load = partial(load_preview, project.assets, project.target, name, asset, variant=self.variant)
            self._workspace.decode(load, self._on_loaded, self._on_failed, key=self)

    def _wanted_item(self) -> tuple[LibraryItem, Kit] | None:
        library = self._workspace.library.contents
        item = library.item(self._wanted or "") if self._group is None else None
        return (item, kit) if item and (kit := library.kit(item.kit)) else None

    def _load_item(self, item: LibraryItem, kit: Kit) -> None:
        """As authored first. The import is tried where no preview has to wait behind it."""
        workspace, target, variant = self._workspace, self._project.target, self.variant

        def read(run: Runner) -> Preview:
            from asset_studio.jobs.preview.after_import import load_item

            return run(partial(load_item, item, kit, target, variant), item.paths[0])

        def try_import(progress: Progress) -> "AfterImport":
            from asset_studio.jobs.preview.after_import import import_item

            run = workspace.trial_workers.runner(progress, CONVERSION_TIME_LIMIT)
            return run(partial(import_item, item, kit, target), item.paths[0])

        def show(preview: Preview) -> None:
            self.loading = False
            self._show(preview)
            workspace.tasks.run(try_import, self._on_imported, self._on_imported, key=self, stoppable=True)

        workspace.decode(read, show, lambda error: show(Preview(error=error)), key=self)

    def _on_imported(self, after: "AfterImport | AssetError") -> None:
        self.after = after
        if mesh := self.mesh:
            if not isinstance(after, AssetError) and after.view:
                self.preview = replace(mesh, engine=after.engine, view=after.view)
            self.changed.emit(True)
        self.after_changed.emit()

    def _on_failed(self, error: AssetError) -> None:
        self._on_loaded(Preview(error=error))

    def _on_loaded(self, preview: Preview) -> None:
        self.loading = False
        if self._drafting:
            self.draft_outdated.emit()
            return
        if isinstance(preview, PackPreview):
            self._reusable = dict(preview.meshes)
            for failure in preview.failures:
                self._workspace.notify(str(failure))
        last = self.preview if self._shows_wanted() and not self.is_draft else None
        damage = damage_since(last, preview) if last else None
        if damage:
            self.damage, self._damaged = damage, preview
            self.damage_changed.emit()
        else:
            self._show(preview)

    def _shows_wanted(self) -> bool:
        return (self.name, self.is_group) == (self._wanted, self._group is not None)

    def _show(self, preview: Preview | None) -> None:
        self._patience.stop()
        again = self._shows_wanted() and _alike(self.preview, preview)
        same = partial(_same_node, self.mesh if again else None, preview)
        self.node = same(self.node)
        self.hidden = frozenset()
        self.morphs = {node: each for old, each in self.morphs.items() if (node := same(old)) is not None}
        self.name, self.is_group, self.preview = self._wanted, self._group is not None, preview
        self.item = found[0] if (found := self._wanted_item()) else None
        self.damage = self._damaged = self.after = None
        self.is_draft = self._drafting
        self.changed.emit(again)
        self.damage_changed.emit()
        if not self.loading:
            self.read_ahead.resume()


def _lay_out(
    load: Callable[[Progress, Runner], Preview], workers: ForegroundWorkers, progress: Progress
) -> Preview:
    try:
        return load(progress, workers.runner(progress))
    except Cancelled:
        return Preview(error=AssetError("cancelled", "laying it out was cancelled"))


def node_label(node: Node) -> str:
    return printable(node.name) or f"Node {node.index}"


def _alike(last: Preview | None, new: Preview | None) -> bool:
    """Whether a view of one suits the other. That of the fallback cube does not suit the mended file."""
    return last is not None and new is not None and type(last) is type(new) and not (last.error or new.error)


def _same_node(last: MeshPreview | None, new: Preview | None, node: int | None) -> int | None:
    """An export may number the nodes afresh, so the name decides."""
    if node is None or not (last and last.model and isinstance(new, MeshPreview) and new.model):
        return None
    name = last.model.all_nodes[node].name
    if node < len(new.model.all_nodes) and new.model.all_nodes[node].name == name:
        return node
    named = (each.index for each in new.model.all_nodes if each.name == name)
    return min(named, key=lambda index: abs(index - node), default=None)
