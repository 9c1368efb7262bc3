"""Turns a preview, the display choices and the playhead into the scene that the renderer draws."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from asset_studio.core.gltf.pose import Pose
from asset_studio.core.look import Look
from asset_studio.jobs.preview.previews import MeshPreview, PackPreview
from asset_studio.render.camera import Vector, as_vector
from asset_studio.render.layout import arrange
from asset_studio.render.prepared import PreparedModel
from asset_studio.render.scene import Item, Side
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Verdict
from asset_studio.ui.preview.display import Display, ViewMode
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.widgets.viewers.tool import ViewportTool

ONE_ROW = 8
"""So many selected meshes stand in a single row."""
_ORIGIN: Vector = (0.0, 0.0, 0.0)


@dataclass(frozen=True, slots=True)
class ShownMesh:
    """One instance of a mesh in the viewport."""

    name: str
    mesh: MeshPreview
    offset: Vector = _ORIGIN
    second: bool = False
    beside: bool = False
    """It only stands by, at rest, to be compared with the first."""
    scale: float = 1.0
    """Of one that stands by, to show a size that is not applied yet."""

    def prepared(self, as_engine: bool) -> PreparedModel | None:
        return self.mesh.engine if as_engine else self.mesh.shown

    def shows_file(self, as_engine: bool) -> bool:
        """False for the fallback cube, whose nodes are not the file's."""
        return self.mesh.view.reason is None or not (as_engine or self.mesh.authored is None)


class SceneBuilder:
    """Makes the scene to draw from a preview, the display choices and the playhead."""

    def __init__(
        self, display: Display, playback: Playback, verdict_of: Callable[[str], Verdict | None]
    ) -> None:
        self.meshes: list[ShownMesh] = []
        self.is_group = False
        self.scale = 1.0
        self.hidden: frozenset[int] = frozenset()
        self.morphs: Mapping[int, Mapping[int, float]] = {}
        self.tools: Sequence[ViewportTool] = ()
        self._display = display
        self._playback = playback
        self._verdict_of = verdict_of
        self._moment: object = None
        self._poses: dict[tuple[PreparedModel, bool], Pose] = {}

    @property
    def engine_only(self) -> bool:
        """There is no file to show as authored."""
        return not self.is_group and any(each.mesh.authored is None for each in self.meshes[:1])

    @property
    def is_lineup(self) -> bool:
        return any(each.beside for each in self.meshes)

    @property
    def views(self) -> tuple[bool, ...]:
        return self._display.mode.views

    def clear(self) -> None:
        self.meshes, self.is_group, self._poses = [], False, {}

    def cast_mesh(
        self, name: str, mesh: MeshPreview, row: Mapping[str, MeshPreview | None], scales: Sequence[float]
    ) -> None:
        """`row` has those that stand beside it, in order, and None in its own place. Each has a scale."""
        self.clear()
        self.meshes = [ShownMesh(name, mesh)]
        if self._playback.second and (shown := mesh.shown):
            self.meshes.append(ShownMesh(name, mesh, arrange([shown, shown])[1], second=True))
        elif len(row) > 1 and mesh.model:
            models = [shown for each in row.values() if (shown := (each or mesh).shown)]
            offsets = np.array(arrange(models, ONE_ROW, scales))
            offsets -= offsets[list(row.values()).index(None)]  # the tools expect the first at the origin
            self.meshes += [
                ShownMesh(key, each, as_vector(offset), beside=True, scale=scale)
                for (key, each), offset, scale in zip(row.items(), offsets, scales, strict=True)
                if each
            ]

    def cast_group(self, group: PackPreview) -> None:
        self.clear()
        self.is_group = True
        self.meshes = [
            ShownMesh(*each, offset) for each, offset in zip(group.meshes.items(), group.offsets, strict=True)
        ]

    def meshes_on(self, side: int) -> list[ShownMesh]:
        """In the order of that side's items."""
        return [each for each in self.meshes if each.prepared(self.views[side])]

    def sides(self, target: Target, node: int | None, mode: ViewMode) -> tuple[Side, ...]:
        return tuple(self._side(target, as_engine, node) for as_engine in mode.views)

    def hero_at_rest(self, target: Target) -> Side | None:
        """The one mesh alone, as the first side shows it. In place of a fallback cube it is the file."""
        if self.is_group or not self.meshes:
            return None
        as_engine = self.views[0] and self.meshes[0].shows_file(True)
        if not (prepared := self.meshes[0].prepared(as_engine)):
            return None
        return Side((Item(prepared, prepared.rest, hidden=self.hidden),), self._look(target, as_engine))

    def _look(self, target: Target, as_engine: bool) -> Look:
        return self._display.exposed(target.look) if as_engine else self._display.authored_look()

    def _side(self, target: Target, as_engine: bool, node: int | None) -> Side:
        look = self._look(target, as_engine)
        items = [item for each in self.meshes if (item := self._item(each, as_engine, node))]
        if self.is_group or not items or not self.meshes[0].shows_file(as_engine):
            return Side(tuple(items), look)
        hero = items[0]
        carried = [item for tool in self.tools for item in tool.items(hero, as_engine)]
        strokes = [each for tool in self.tools for each in tool.strokes(hero, as_engine)]
        return Side((*items, *carried), look, tuple(strokes))

    def _item(self, each: ShownMesh, as_engine: bool, node: int | None) -> Item | None:
        prepared = each.prepared(as_engine)
        if prepared is None:
            return None
        verdict = self._verdict_of(each.name)
        box = (verdict.box.min, verdict.box.max) if verdict and verdict.box else None
        if each.beside:
            return Item(prepared, prepared.rest, each.offset, box=box, scale=each.scale)
        has_node = node is not None and each.shows_file(as_engine) and node < len(prepared.model.all_nodes)
        return Item(
            prepared,
            self._pose(prepared, each.second) if each.shows_file(as_engine) else prepared.rest,
            each.offset,
            node if has_node else None,
            box,
            self.scale if each.shows_file(as_engine) else 1.0,
            hidden=self.hidden if each.shows_file(as_engine) else frozenset(),
        )

    def _pose(self, prepared: PreparedModel, second: bool) -> Pose:
        """The same object while the playhead stands still: the renderer keeps its shadow by that."""
        playback = self._playback
        if self.is_group or not (playback.clips or self.morphs):
            return prepared.rest
        moment = (playback.moment, self.morphs)
        if moment != self._moment:
            self._moment, self._poses = moment, {}
        if (prepared, second) not in self._poses:
            pose = self._poses[prepared, second] = playback.pose(prepared.model, second)
            for node, weights in self.morphs.items():
                pose.override_weights(node, weights)
        return self._poses[prepared, second]
