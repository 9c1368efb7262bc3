"""The ways in which a prop comes onto a joint: dropped in the viewport or on the node tree, or picked."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QMimeData, QPointF

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.model import Model
from asset_studio.core.text import printable
from asset_studio.render.scene import Color, Item, Strokes
from asset_studio.ui.mime import library_keys_from_mime
from asset_studio.ui.preview.sockets.files import PropFile
from asset_studio.ui.preview.sockets.handles import LIT
from asset_studio.ui.preview.sockets.props import Prop, WornProps
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.basic import make_action, set_keywords, tool_button
from asset_studio.ui.widgets.steps.attachment import is_made_for_props
from asset_studio.ui.widgets.viewers.tool import DropOffer, ViewportTool
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.ui.preview.sockets.dialog import PropDialog

_JOINT: Color = (0.75, 0.87, 1.0, 1.0)
_REACH = 60
"""In pixels, as is the pull of a joint that is named for props."""
_PULL = 8


class PropDrops(ViewportTool):
    """Takes a model that is dragged onto a joint, and offers Attach Prop."""

    def __init__(self, workspace: Workspace, controller: PreviewController, props: WornProps) -> None:
        super().__init__(props)
        self.dialog: PropDialog | None = None
        self._workspace, self._project = workspace, workspace.project
        self._controller, self._props = controller, props
        self.aim: Prop | None = None
        """What is being dragged, on the joint that would take it. That is "" if none is near."""
        self.action = make_action(self, "Attach Prop…", self.ask, "sword")
        set_keywords(self.action, "socket joint bone weapon")
        workspace.commands.add("Asset", self.action)
        self._button = self.button = tool_button(self.action)
        controller.prop_dropped.connect(self._on_tree_drop)
        workspace.prop_offered.connect(lambda path: self.ask(path=path))
        props.changed.connect(self._enable)
        self._enable()

    def ask(self, joint: str = "", path: str = "") -> None:
        from asset_studio.ui.preview.sockets.dialog import PropDialog

        selected = (name for name, node in self._props.joints.items() if node == self._controller.node)
        joint = joint or next(selected, "")
        if joints := list(dict.fromkeys((*self._props.joints, *filter(None, [joint])))):
            self.dialog = PropDialog(self.viewport, self._project, self._controller.name or "", joints, joint)
            self.dialog.picked.connect(self._attach)
            if path:
                self.dialog.add_file(path)
            self.dialog.open()

    def offer(self, mime: QMimeData, point: QPointF) -> DropOffer | None:
        file = PropFile.dragged(mime, self._workspace) if self._props.joints else None
        hero, previews = self._controller.asset, self._props.previews
        if file is None or (hero and file == PropFile(hero.path, True)):
            return None
        previews.load(file)
        if self._brings_clips(file):
            self._aim_at(None)
            return None
        joint, stem = self._nearest(point), printable(file.stem)
        self._aim_at(Prop(file, joint))
        if joint:
            take = partial(self._attach, file, joint, unless_clips=True)
            return DropOffer(f'Attach {stem} to "{printable(joint)}"', take, 1)
        rank = 1 if previews.mesh(file) else -1
        if file.is_asset or not self._props.can_edit_recipe:
            hint = f"Drop {stem} on a joint to attach it"
            return DropOffer(hint, partial(self._workspace.notify, hint), rank)
        take = partial(
            self._workspace.bring_requested.emit, library_keys_from_mime(mime) or [file.path], None
        )
        return DropOffer(f"Drop {stem} on a joint to attach it, or here to import it", take, rank)

    def drag_ended(self) -> None:
        self._aim_at(None)

    def strokes(self, hero: Item, as_engine: bool) -> Sequence[Strokes]:
        if self.aim is None or not (nodes := self._nodes_on(hero)):
            return ()
        places = hero.to_world(hero.pose.world[:, :3, 3])
        joints = np.array(list(nodes.values()))
        parents = hero.prepared.model.parents[joints]
        linked = np.isin(parents, joints)
        lit = places[[nodes[self.aim.joint]] if self.aim.joint in nodes else []]
        return (
            Strokes(places[parents[linked]], places[joints[linked]], _JOINT, 1),
            Strokes(places[joints], places[joints], _JOINT, 6),
            *([Strokes(lit, lit, LIT, 14)] if len(lit) else []),
        )

    @property
    def _model(self) -> Model | None:
        return self._controller.mesh.model if self._controller.mesh else None

    def _nodes_on(self, hero: Item) -> dict[str, int]:
        mesh, props = self._controller.mesh, self._props
        if mesh and hero.prepared is mesh.authored:
            return props.joints
        return {name: node for name, node in props.sockets.items() if name in props.joints}

    def _nearest(self, point: QPointF) -> str:
        side = self.viewport.side_at(point)
        items = self.viewport.scene.sides[side].items
        if not (items and (nodes := self._nodes_on(items[0]))):
            return ""
        places = items[0].to_world(items[0].pose.world[list(nodes.values()), :3, 3])
        gaps = np.linalg.norm(self.viewport.project(places, side) - (point.x(), point.y()), axis=1)
        gaps = np.nan_to_num(gaps, nan=np.inf) - [_PULL * is_made_for_props(name) for name in nodes]
        # Rounded, so that of two joints in one place the first wins, and not by chance a control bone.
        return list(nodes)[int(gaps.round().argmin())] if gaps.min() <= _REACH else ""

    def _aim_at(self, aim: Prop | None) -> None:
        if (aim and aim.joint) != (self.aim and self.aim.joint):
            self.aim = aim
            self.changed.emit()

    def _brings_clips(self, file: PropFile) -> bool:
        """As far as is known yet."""
        mesh = self._props.previews.mesh(file)
        return bool(mesh and mesh.model and (mesh.model.animations or not mesh.model.parts))

    def _attach(self, file: PropFile, joint: str, unless_clips: bool = False) -> None:
        """Once the file is read, if the same model is still on show."""
        hero, previews = self._controller.name, self._props.previews

        def take() -> None:
            mesh = previews.mesh(file)
            if hero != self._controller.name:
                return
            if unless_clips and self._brings_clips(file) and self._props.can_edit_recipe:
                self._workspace.add_clips_requested.emit([file.whole_path(self._project)])
            elif mesh and mesh.model and mesh.model.parts:
                self._props.add(file, joint)
            else:
                remedy = "For a file of clips, choose Add Clips."
                empty = AssetError("no-mesh", "it has no mesh to attach", remedy, file.path)
                self._workspace.report(previews.error(file) or empty)
            self._props.forget_unworn()

        previews.load(file, take, afresh=not file.is_asset)

    def _on_tree_drop(self, node: int, mime: QMimeData | None) -> None:
        name = model.all_nodes[node].name if (model := self._model) else ""
        if self._props.nodes.get(name) != node:
            why = f'another node is the first called "{printable(name)}"' if name else "it has no name"
            self._workspace.notify(f"A prop cannot go on this node: {why}")
        elif mime is None:
            self.ask(name)
        elif file := PropFile.dragged(mime, self._workspace):
            self._attach(file, name, unless_clips=True)
        elif len(items := self._workspace.unpacked.models_in(mime)) == 1:
            self._workspace.unpacked.fetch_items(
                items, lambda paths: self._attach(PropFile(paths[0], False), name, unless_clips=True)
            )
        else:
            self._workspace.notify("Drop one model on a joint to attach it")

    def _enable(self) -> None:
        self.action.setEnabled(bool(self._props.joints))
        self._button.setVisible(bool(self._props.joints and self._button.parent()))
