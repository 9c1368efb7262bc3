"""Saves parts of the previewed mesh as assets, as one step that can be undone."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from asset_studio.core.text import listing, plural, printable
from asset_studio.jobs.progress import Cancelled, Progress
from asset_studio.jobs.workers.foreground import CONVERSION_TIME_LIMIT
from asset_studio.project.store.originals import FileEdit
from asset_studio.repair.request import RecipeStep
from asset_studio.targets.verdict import Asset
from asset_studio.ui.file_changes import change_files
from asset_studio.ui.inspector.part_state import DROP, KEEP, TAKE, PartState
from asset_studio.ui.widgets.lists import show_list
from asset_studio.ui.widgets.steps.changes import fault, spelt
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.jobs.build import Plan


def save_parts(
    workspace: Workspace, asset: Asset, state: PartState, tops: Sequence[int], parent: QWidget
) -> None:
    """Each of `tops` becomes one asset, without what is dropped under it."""
    from asset_studio.jobs.build import stage
    from asset_studio.jobs.save_parts import PartToSave, plan_parts

    project, outline, model = workspace.project, state.outline, state.model
    if model is None or not workspace.attempt(project.store.check_writable):
        return
    steps = [step for step in workspace.steps.open if step.code not in (KEEP, DROP) and not fault(step)]
    keyed = {channel.node for clip in model.animations for channel in clip.channels}
    parts = []
    for top in tops:
        under = list(outline.walk([top]))
        nodes = [node for each in under if each not in state.dropped and (node := state.node(each))]
        if not any(node.mesh and not node.hidden for node in nodes):
            continue
        own = [RecipeStep(TAKE, spelt([state.pattern_for(top)]))]
        if dropped := [state.pattern_for(each) for each in under if each in state.dropped and each != top]:
            own.append(RecipeStep(DROP, spelt(dropped)))
        moves = any(node.skin or node.index in keyed for node in nodes)
        parts.append(PartToSave(outline.nodes[top].name, tuple(own), moves))

    def work(progress: Progress) -> "tuple[Plan, FileEdit | None] | None":
        run = workspace.workers.runner(progress, CONVERSION_TIME_LIMIT)
        try:
            plan = plan_parts(project, asset, steps, parts, progress, run)
        except Cancelled:
            return None
        return plan, stage(project, plan) if plan.changed else None

    def write(staged: "tuple[Plan, FileEdit | None] | None") -> None:
        if staged is None:
            return
        plan, edit = staged
        names = [each.asset.name for each in plan.changed]
        # After one, the user may well want the next of the same model.
        if edit and change_files(
            workspace, plan.label, edit, names if names[1:] else workspace.selection.names
        ):
            workspace.notify(
                f"Saved {printable(listing(names))}. Undo takes {'them' if names[1:] else 'it'} back."
            )
        if failed := [f"{each.original.name}: {each.error.cause}" for each in plan.failed if each.error]:
            show_list(parent, "Save Parts", f"{plural(len(failed), 'part')} could not be saved:", failed)

    if parts:
        workspace.tasks.run(work, write, label=f"Saving {plural(len(parts), 'part')}")
    else:
        workspace.notify("There is no visible part to save.")
