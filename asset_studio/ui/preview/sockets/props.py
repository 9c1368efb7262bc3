"""The props that each model wears in the preview. They are written nowhere until one is bound."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, Signal

from asset_studio.core.gltf.sockets import Offset, named_nodes, offered_nodes
from asset_studio.core.text import printable
from asset_studio.project.source.attach_lines import attach_lines
from asset_studio.repair.request import RecipeStep
from asset_studio.repair.step_values.attachment import Attachment
from asset_studio.ui.preview.sockets.files import PropFile, PropPreviews
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.steps.changes import spelt
from asset_studio.ui.workspace import Workspace

_KEEP = "keep-joints"


@dataclass(eq=False, slots=True)
class Prop:
    """One model on one joint."""

    file: PropFile
    joint: str
    """By name, since an export may number the nodes afresh."""
    offset: Offset = field(default_factory=Offset)
    bound_as: int = 0
    """Once it is bound: how many steps then attached a file of its name. With fewer, it is loose again."""


_Places = tuple[tuple[Prop, str, Offset], ...]


@dataclass(frozen=True, slots=True)
class _PlaceProps:
    """The edit that gives one model these props, each with its joint and offset."""

    props: "WornProps"
    path: str
    places: _Places

    def apply(self) -> "_PlaceProps":
        return replace(self, places=self.props.exchange(self.path, self.places))


class WornProps(QObject):
    """Keeps each model's props while the game is open, and answers for those of the previewed one."""

    changed = Signal()
    picked = Signal()
    """The user has turned to the chosen prop."""

    def __init__(self, workspace: Workspace, controller: PreviewController, parent: QObject) -> None:
        super().__init__(parent)
        self.previews = PropPreviews(workspace, self)
        self.nodes: dict[str, int] = {}
        """The previewed model's, by name."""
        self.sockets: dict[str, int] = {}
        """Those that the engine can hang a prop on."""
        self.joints: dict[str, int] = {}
        """Those that are offered for a prop."""
        self._workspace, self._project, self._controller = workspace, workspace.project, controller
        self._by_path: dict[str, list[Prop]] = {}
        self._path = ""
        self._worn: list[Prop] = []
        self._chosen: Prop | None = None
        self._being_bound: list[Prop] = []
        controller.changed.connect(self._follow)
        workspace.steps.changed.connect(self._take_back_unbound)
        self.previews.changed.connect(self.changed)
        self._follow()

    @property
    def loose(self) -> list[Prop]:
        return [each for each in self._worn if not each.bound_as]

    @property
    def drawn(self) -> list[Prop]:
        """One that is bound stays until the mesh on show has it."""
        return self.loose + [each for each in self._being_bound if each.bound_as]

    @property
    def chosen(self) -> Prop | None:
        return self._chosen if self._chosen in self.loose else next(iter(self.loose), None)

    @property
    def can_edit_recipe(self) -> bool:
        return self._workspace.steps.name is not None

    def add(self, file: PropFile, joint: str) -> None:
        prop = Prop(file, joint)
        self._do(f"Put {file.stem} on {joint}", (*_places(self._worn), (prop, joint, prop.offset)))
        self.choose(prop)

    def choose(self, prop: Prop) -> None:
        self._chosen = prop
        self.changed.emit()
        self.picked.emit()

    def place(self, offset: Offset | None = None, joint: str | None = None) -> None:
        if prop := self.chosen:
            new = prop, joint or prop.joint, offset or prop.offset
            self._do(
                f"Move {prop.file.stem}",
                tuple(new if each[0] is prop else each for each in _places(self._worn)),
            )

    def slide(self, offset: Offset) -> None:
        """During a drag, which is one step of the history once it ends."""
        if prop := self.chosen:
            prop.offset = offset
            self.changed.emit()

    def end_slide(self, start: Offset) -> None:
        if prop := self.chosen:
            end, prop.offset = prop.offset, start
            self.place(end)

    def remove(self) -> None:
        if prop := self.chosen:
            self._do(f"Remove {prop.file.stem}", _places(each for each in self._worn if each is not prop))

    def exchange(self, path: str, places: _Places) -> _Places:
        """For the history. Gives the places that the model's props had."""
        worn = self._by_path.setdefault(path, [])
        before = _places(worn)
        worn[:] = (prop for prop, _, _ in places)
        if not self._workspace.closed:  # the history outlasts a move to another assets folder
            for prop, joint, offset in places:
                prop.joint, prop.offset = joint, offset
                self.previews.load(prop.file)
            self.forget_unworn()
            self.changed.emit()
        return before

    def _do(self, label: str, places: _Places) -> None:
        if self._path and places != _places(self._worn):
            self._workspace.do(label, _PlaceProps(self, self._path, places))

    def forget_unworn(self) -> None:
        self.previews.keep_only({each.file for worn in self._by_path.values() for each in worn})

    def lines(self) -> str | None:
        """For the game's code. None where the engine would not place the chosen prop."""
        prop, mesh = self.chosen, self._controller.mesh
        if not (prop and mesh and prop.joint in self.sockets):
            return None
        name = prop.file.name(self._project)
        return attach_lines(self._project.target, mesh.view, self.sockets[prop.joint], name, prop.offset)

    def bind(self) -> None:
        """The step goes last, since its metres are those of the model as it is shown, at its final size."""
        steps = self._workspace.steps
        if (prop := self.chosen) and self.can_edit_recipe:
            attachment = Attachment(prop.file.whole_path(self._project), prop.joint, prop.offset)
            if (step := RecipeStep("attach", str(attachment))) not in steps.open:
                steps.set((*steps.open, step))
                self._being_bound.append(prop)
            prop.bound_as = self._steps_for(prop)
            self.changed.emit()

    def keep_joint(self) -> None:
        if prop := self.chosen:
            old = self._workspace.steps.last(_KEEP)
            names = (f"{old.text}," if old else "") + spelt([prop.joint])
            self._workspace.steps.replace(old, RecipeStep(_KEEP, names))

    def can_keep_joint(self, prop: Prop) -> bool:
        """Whether it lacks a socket that `keep-joints` could give it. A mesh's node cannot be one."""
        mesh, node = self._controller.mesh, self.nodes.get(prop.joint)
        is_empty = mesh and mesh.model and node is not None and not mesh.model.all_nodes[node].mesh
        return bool(self.can_edit_recipe and self.sockets and is_empty) and prop.joint not in self.sockets

    def trouble(self, prop: Prop) -> str:
        """Why the game would not show it as it is shown here."""
        mesh, own = self._controller.mesh, self.previews.mesh(prop.file)
        engine, joint, stem = self._project.target.name, printable(prop.joint), printable(prop.file.stem)
        if error := self.previews.error(prop.file):
            return f"{stem} cannot be shown: {printable(error.cause)}."
        if prop.joint not in self.nodes:
            return f'This model has no "{joint}" now. Choose another joint.'
        if mesh and mesh.view.reason:
            return f"{engine} does not load this model as it is. Repair it, or bind the prop."
        if not self.sockets:
            return f"This model has no skin, so {engine} attaches nothing to it. The prop can be bound."
        if prop.joint not in self.sockets:
            return f'"{joint}" is not in the skin, so {engine} would not draw {stem} there.'
        if own and own.view.reason and prop.file.is_asset:
            return f"{engine} does not load {stem} as it is. Repair it, or bind it."
        return ""

    def _follow(self) -> None:
        asset, mesh = self._controller.asset, self._controller.mesh
        model = mesh.model if asset and mesh and mesh.authored else None
        loaded = mesh.view.model if mesh and model and not mesh.view.reason else None
        self.nodes = named_nodes(model) if model else {}
        self.joints = offered_nodes(model) if model else {}
        self.sockets = self._project.target.traits.socket_rule.sockets(loaded) if loaded else {}
        self._by_path = {path: worn for path, worn in self._by_path.items() if worn}
        self._path = asset.path if asset and model else ""
        self._worn = self._by_path.setdefault(self._path, [])
        self._being_bound = []
        self.forget_unworn()
        self.changed.emit()

    def _steps_for(self, prop: Prop) -> int:
        files = (step.file for step in self._workspace.steps.open if step.code == "attach")
        return sum(posixpath.basename(each) == posixpath.basename(prop.file.path) for each in files)

    def _take_back_unbound(self) -> None:
        """Revert or Undo must not cost the user the work of placing it."""
        asset = self._project.catalogue.get(self._workspace.steps.name or "")
        for prop in self._by_path.get(asset.path, ()) if asset else ():
            if self._steps_for(prop) < prop.bound_as:
                prop.bound_as = 0
        self._being_bound = [each for each in self._being_bound if each.bound_as]
        self.changed.emit()


def _places(props: Iterable[Prop]) -> _Places:
    return tuple((each, each.joint, each.offset) for each in props)
