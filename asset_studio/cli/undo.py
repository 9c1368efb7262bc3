"""What the commands that change files share: taking a step back, and finishing one that was cut short."""

from collections.abc import Sequence
from dataclasses import dataclass

from asset_studio.cli.output import paint, warn
from asset_studio.core.errors import AssetError
from asset_studio.project.project import Project
from asset_studio.project.store.file_actions import take_back
from asset_studio.project.store.originals import FileEdit
from asset_studio.project.store.phases import Phase


@dataclass(frozen=True, slots=True)
class Undone:
    """The step that `--undo` took back, and what it had to leave alone."""

    edit: FileEdit | None
    left_alone: Sequence[AssetError] = ()


def undo_last(project: Project, action: str, dry_run: bool = False) -> Undone:
    project.store.check_writable()
    edit = take_back(project, action)
    if edit is None or dry_run:
        return Undone(edit)
    with project.store.writing():
        edit = take_back(project, action)  # another process may have been quicker
        left_alone = _apply(project, edit) if edit else []
        if edit and edit.step.phase is Phase.WAITING:
            warn("The rest is taken back by another --undo, once the later change is undone or moved away.")
    return Undone(edit, left_alone)


def finish_cut_short(project: Project) -> bool:
    """Before a new step. An undo that was cut short is left for `--undo`, which would else take back two."""
    edits = [each for each in project.store.cut_short() if each.forward]
    for edit in edits:
        try:
            _apply(project, edit)
            outcome = "is now finished."
        except AssetError as error:  # no reason to refuse other work
            outcome = f"cannot be finished yet: {error}"
        warn(f'{paint("note:", "note")} "{edit.label}" was cut short, and {outcome}')
    return bool(edits)


def _apply(project: Project, edit: FileEdit) -> list[AssetError]:
    left_alone: list[AssetError] = []
    disconnect = project.store.left_alone.connect(left_alone.extend)
    try:
        edit.apply()
    finally:
        disconnect()
    for error in left_alone:
        warn(str(error))
    return left_alone
