"""What the commands that change files share: taking a step back, and finishing one that was cut short."""

import argparse
from collections.abc import Sequence

from asset_studio.cli.options import open_project
from asset_studio.cli.output import paint, print_json, say, warn
from asset_studio.cli.repairs import outcome_json
from asset_studio.core.errors import AssetError
from asset_studio.core.text import plural
from asset_studio.project.project import Project
from asset_studio.project.store.file_actions import take_back
from asset_studio.project.store.originals import FileEdit
from asset_studio.project.store.phases import Phase
from asset_studio.repair.outcome import Outcome


def undo_last(
    project: Project, action: str, dry_run: bool = False
) -> tuple[FileEdit | None, list[AssetError]]:
    """The step that was taken back, and why some of its files were left alone."""
    project.store.check_writable()
    edit = take_back(project, action)
    if edit is None or dry_run:
        return edit, []
    with project.store.writing():
        edit = take_back(project, action)  # another process may have been quicker
        left_alone = _apply(project, edit) if edit else []
        if edit and edit.step.phase is Phase.WAITING:
            warn("The rest is taken back by another --undo, once the later change is undone or moved away.")
    return edit, left_alone


def open_for_writing(args: argparse.Namespace, writes_packs: bool = False) -> Project:
    """Finishes any step that was cut short, but not an undo: a later `--undo` would then take back two."""
    project = open_project(args, writes_packs=writes_packs)
    project.store.check_writable()
    edits = [each for each in project.store.cut_short() if each.forward]
    for edit in edits:
        try:
            _apply(project, edit)
            outcome = "is now finished."
        except AssetError as error:  # no reason to refuse other work
            outcome = f"cannot be finished yet: {error}"
        warn(f'{paint("note:", "note")} "{edit.label}" was cut short, and {outcome}')
    return open_project(args, writes_packs=writes_packs) if edits else project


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


def undo_step(args: argparse.Namespace, action: str, dry_run: bool = False) -> int:
    edit, left_alone = undo_last(open_project(args), action, dry_run)
    if edit is None:
        if args.json:
            print_json({"assets": [], "restored": []})
        else:
            say(f"There is no {action} to undo.")
        return 0
    passed_over = {error.path for error in left_alone}
    restored = [each.path for each in edit.step.record.files if each.path not in passed_over]
    if args.json:
        print_json({"assets": _verdicts_json(open_project(args), restored), "restored": restored})
    else:
        say(f'{"Would undo" if dry_run else "Undid"} "{edit.label}": {plural(len(restored), "file")}.')
    return int(bool(left_alone))


def _verdicts_json(project: Project, paths_in_game: Sequence[str]) -> list[dict[str, object]]:
    """The listed assets that these files are, or are faces of, as they are now."""
    location = project.location
    if location.game is None or location.assets_folder is None:
        return []
    files = {location.game / path for path in paths_in_game}
    touched = files | {file.parent for file in files}
    assets = (each for each in project.catalogue.assets if location.assets_folder / each.path in touched)
    verdicts = {asset: project.target.judge(project.assets, asset) for asset in assets}
    return [
        outcome_json(Outcome(each, each, verdict, verdict), each.name) for each, verdict in verdicts.items()
    ]
