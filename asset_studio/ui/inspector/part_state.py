"""Which parts of the previewed mesh are selected, hidden and dropped."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.model import Model, Node
from asset_studio.core.text import plural
from asset_studio.repair.geometry.part_outline import PartOutline
from asset_studio.repair.request import RecipeStep
from asset_studio.repair.step_values.attachment import Attachment
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.steps.changes import fault, spelt
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.jobs.preview.step_input import StepInput

KEEP, DROP, TAKE = "keep-parts", "drop-parts", "take-part"
_NOTHING = PartOutline({}, ())


class PartState(QObject):
    """Holds the parts of the previewed mesh, those that its recipe drops included, and edits that recipe.

    Nodes go by their numbers, which a draft does not change. Only the controller is given indices.
    """

    outline_changed = Signal()
    marks_changed = Signal()
    """`dropped`, `hidden` or `can_edit` has changed."""
    selected_changed = Signal()

    def __init__(self, workspace: Workspace, controller: PreviewController, parent: QObject) -> None:
        super().__init__(parent)
        self.model: Model | None = None
        self.outline = _NOTHING
        self.selected: tuple[int, ...] = ()
        """The last is the viewport's."""
        self.hidden: frozenset[int] = frozenset()
        self.dropped: frozenset[int] = frozenset()
        self._workspace, self._controller, self._steps = workspace, controller, workspace.steps
        self._shown = self._source = _NOTHING
        self._numbers: list[int] = []
        self._asked: object = None
        self._selecting = False
        controller.changed.connect(self._follow_preview)
        controller.node_changed.connect(self._follow_node)
        self._steps.changed.connect(self._follow_steps)
        self._follow_preview(False)

    @property
    def can_edit(self) -> bool:
        return self.model is not None and self._steps.name == self._controller.name

    def node(self, number: int) -> Node | None:
        """None for one that was dropped."""
        shown = self._shown.nodes.get(number)
        return self.model.all_nodes[shown.index] if self.model and shown else None

    def pattern_for(self, number: int) -> str:
        """Until the source is read, a name that seems free may be that of a dropped twin."""
        pattern = self.outline.pattern_for(number)
        is_unsure = self._source is self._shown and self._editable() and "#" not in pattern
        return f"{pattern}#{number}" if is_unsure else pattern

    def select(self, numbers: Sequence[int]) -> None:
        self.selected = tuple(numbers)
        node = self.node(numbers[-1]) if numbers else None
        self._selecting = True
        self._controller.select_node(node.index if node else None)
        self._selecting = False
        self.selected_changed.emit()

    def hide(self, parts: Collection[int]) -> None:
        """Just these."""
        self.hidden = frozenset(parts)
        self._mark()

    def toggle_hidden(self, tops: Collection[int]) -> None:
        parts = self.outline.parts_under(tops) - self.dropped
        self.hide(self.hidden - parts if parts <= self.hidden else self.hidden | parts)

    def drop(self, tops: Collection[int]) -> None:
        """A bound prop loses its step instead, since the source has no row to tick it back in."""
        bound = {top: step for top in tops if (step := self._binding(top))}
        if bound:
            self._steps.set(step for step in self._steps.open if step not in bound.values())
            self._workspace.notify(f"Removed {plural(len(bound), 'Attach step')} from the recipe.")
        if rest := [top for top in tops if top not in bound]:
            self._drop_parts(rest)

    def _binding(self, number: int) -> RecipeStep | None:
        node, joint = self.node(number), _name(self.outline, self.outline.nodes[number].parent)
        for step in self._steps.open:
            wanted = None if fault(step) else step.value
            if (
                node
                and isinstance(wanted, Attachment)
                and (wanted.joint, wanted.mark) == (joint, node.extras)
            ):
                return step
        return None

    def _drop_parts(self, tops: Collection[int]) -> None:
        outline, keep, drop = self.outline, self._last(KEEP), self._last(DROP)
        left = set(outline.parts) - self.dropped - outline.parts_under(tops)
        if not left:
            self._workspace.notify("A mesh must keep one part. To delete its file, choose Asset > Delete.")
        elif keep and not drop and outline.named(fewer := outline.sparing(_patterns(keep), tops)) == left:
            self._steps.replace(keep, RecipeStep(KEEP, spelt(fewer)))
        else:
            new = RecipeStep(DROP, spelt(outline.naming(_patterns(drop), tops)))
            self._steps.replace(drop, new)
            steps = list(self._steps.open)
            # It must come after the steps that choose the parts that it names.
            last = max((at for at, step in enumerate(steps) if step.code in (KEEP, TAKE)), default=-1)
            if new in steps[: last + 1]:
                steps.remove(new)
                self._steps.set([*steps[:last], new, *steps[last:]])

    def keep(self, tops: Collection[int]) -> None:
        steps = list(self._steps.open)
        for at, step in self._editable():
            change = self.outline.naming if step.code == KEEP else self.outline.sparing
            steps[at] = RecipeStep(step.code, spelt(change(_patterns(step), tops)))
        self._steps.set(step for step in steps if step.text or step.code != DROP)

    def _editable(self) -> list[tuple[int, RecipeStep]]:
        """To a part that was taken out, the rest of its source is none of its parts."""
        steps = self._steps.open if self.can_edit else ()
        first = max((at for at, step in enumerate(steps) if step.code == TAKE), default=0)
        return [(at, step) for at, step in enumerate(steps) if at >= first and step.code in (KEEP, DROP)]

    def _last(self, code: str) -> RecipeStep | None:
        return next((step for _, step in reversed(self._editable()) if step.code == code), None)

    def _follow_preview(self, again: bool) -> None:
        mesh = self._controller.mesh
        self.model = mesh.authored.model if mesh and mesh.authored else None
        self._shown = PartOutline.of_model(self.model) if self.model else _NOTHING
        self._numbers = list(self._shown.nodes)
        if not self._controller.is_draft:
            self._asked = None  # the source may be new
        if not again:
            self._source, self.hidden, self.selected = _NOTHING, frozenset(), ()
        if self._source is _NOTHING or not (
            self._first_change() or (self.model and self.model.dropped_nodes)
        ):
            self._source = self._shown
        self._merge()
        self._read_source()

    def _follow_steps(self) -> None:
        self._read_source()
        self._mark()

    def _first_change(self) -> RecipeStep | None:
        """The first step that drops or adds a part."""
        editable = [step for _, step in self._editable()]
        return next((step for step in self._steps.open if step in editable or step.code == "attach"), None)

    def _read_source(self) -> None:
        first = self._first_change()
        if first and (question := (self._steps.name, self._steps.before(first))) != self._asked:
            self._asked = question
            self._steps.read_before(first, self._take_source, self)

    def _take_source(self, held: "StepInput | AssetError") -> None:
        if not isinstance(held, AssetError) and held.model and self.model:
            self._source = PartOutline.of_model(held.model)
            self._merge()

    def _merge(self) -> None:
        before, self.outline = self.outline, _merged(self._shown, self._source)
        # A new export may number its nodes afresh.
        kept = [each for each in self.selected if _name(before, each) == _name(self.outline, each)]
        if self.selected and not kept and self._controller.node is not None:
            kept = [self._numbers[self._controller.node]]
        self.hidden = frozenset(
            each for each in self.hidden if _name(before, each) == _name(self.outline, each)
        )
        self.selected = tuple(kept)
        self._mark()
        self.outline_changed.emit()
        self.select(kept)

    def _mark(self) -> None:
        outline, dropped = self.outline, set()
        for _, step in self._editable():
            named = outline.named(_patterns(step))
            dropped |= named if step.code == DROP else set(self._source.parts) - named if named else set()
        self.dropped = frozenset(dropped)
        # What is dropped goes from the picture at once, before the draft is made.
        unseen = map(self.node, self.hidden | self.dropped)
        self._controller.set_hidden(node.index for node in unseen if node)
        self.marks_changed.emit()

    def _follow_node(self) -> None:
        if not self._selecting:
            node = self._controller.node
            self.selected = () if node is None or node >= len(self._numbers) else (self._numbers[node],)
            self.selected_changed.emit()


def _patterns(step: RecipeStep | None) -> list[str]:
    value = None if step is None or fault(step) else step.value
    return value if isinstance(value, list) else []


def _name(outline: PartOutline, number: int | None) -> str | None:
    return outline.nodes[number].name if number is not None and number in outline.nodes else None


def _merged(shown: PartOutline, source: PartOutline) -> PartOutline:
    """What is shown, and what it lacks of the source, in the source's order."""
    if shown is source:
        return shown
    nodes = {**source.nodes, **shown.nodes}
    for number in source.parts:
        if not nodes[number].has_mesh:
            nodes[number] = replace(nodes[number], name=source.nodes[number].name, has_mesh=True)
    drawn = dict.fromkeys((*source.walk(source.roots), *shown.walk(shown.roots)))
    below: dict[int | None, list[int]] = {}
    for number in drawn:
        below.setdefault(nodes[number].parent, []).append(number)
    merged = {number: replace(node, children=tuple(below.get(number, ()))) for number, node in nodes.items()}
    return PartOutline(merged, tuple(below.get(None, ())))
