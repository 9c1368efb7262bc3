"""Makes a staged import in the window, and says what came of it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from asset_studio.core.text import plural, printable
from asset_studio.jobs.importing.batch import Batch, ImportResult, PackPlace
from asset_studio.jobs.importing.capacity import overflow
from asset_studio.jobs.importing.conversion import holds_only_clips
from asset_studio.targets.verdict import Asset
from asset_studio.ui.file_changes import change_files
from asset_studio.ui.importing.actions import DETAILS
from asset_studio.ui.pack_editor import PackEditor
from asset_studio.ui.widgets.lists import show_list
from asset_studio.ui.workspace import Workspace


def finish_import(
    workspace: Workspace, parent: QWidget, batch: Batch, place: PackPlace | None, owned: Sequence[Asset] = ()
) -> bool:
    """`owned` is what was asked for and is in the game already. False if the change could not be made."""
    project, selection = workspace.project, workspace.selection
    names = [result.placement.pack_names[0] for result in batch.imported]
    before, entries = project.packs.state, project.target.naming.pack_entries
    if place:
        had = (name for each in owned for name in entries(each.kind, each.name))
        place = replace(place, others=tuple(dict.fromkeys((*place.others, *had))))
    if edit := batch.edit(project, place):
        # Somebody who is picking from the library keeps their place in it.
        if not change_files(workspace, batch.label, edit, None if selection.library_keys else names):
            return False
    elif place and place.others:
        PackEditor(workspace).add(place.name, place.others, place.row)
    packed = place.name if place and project.packs.state != before else None
    if packed:
        selection.select_pack(packed)
    headline = printable(
        _headline(names, list(dict.fromkeys(each.name for each in owned)), place, bool(packed))
    )
    remarks = [remark for result in batch.results for remark in _remarks(result)]
    warnings = list(filter(None, [packed and overflow(project, packed, names)]))
    workspace.notify(headline)
    workspace.withdrawn.emit(DETAILS)
    if remarks or warnings:
        brief = remarks if len(remarks) < 2 else [_tally(batch, remarks)]
        if len(names) == 1 and headline.startswith(f"Imported {names[0]}"):
            brief = [each.removeprefix(f"{names[0]}: ") for each in brief]
        text, remarks = printable(" ".join((f"{headline}.", *brief, *warnings))), remarks + warnings
        workspace.offer(text, DETAILS, lambda: show_list(parent, "Import", f"{headline}.", remarks))
    return True


def _headline(names: Sequence[str], owned: Sequence[str], place: PackPlace | None, is_packed: bool) -> str:
    into = f" into {place.name}" if place else ""
    if names:
        added = ", and is" if len(owned) == 1 else ", and are"
        had = f". {_some(owned)} {'was' if len(owned) == 1 else 'were'} in the game already" if owned else ""
        return f"Imported {_some(names)}{into}{had}{f'{added} in the pack too' if place and had else ''}"
    if place and place.others:
        some = _some(owned or place.others)
        return (
            f"Added {some} to {place.name}, with no new copy"
            if is_packed
            else f"{place.name} already holds {some}"
        )
    return f"The game already has {_some(owned)}" if owned else "Nothing was imported"


def _remarks(result: ImportResult) -> list[str]:
    outcome, name = result.outcome, result.placement.name
    if holds_only_clips(outcome):
        return []  # these get an offer of their own
    if not result.imported:
        why = "it needs a lossy repair" if outcome.needs_lossy else outcome.after.reason or ""
        return [f"{Path(result.request.conversion.candidate.origin).name} was left out: {why.rstrip('.')}."]
    look = [outcome.describe_look()] if outcome.looks_wrong else []
    return [f"{name}: {each}" for each in (*look, *outcome.losses)]


def _tally(batch: Batch, remarks: Sequence[str]) -> str:
    if len(batch.results) == 1:
        return f"{printable(remarks[0])} And {len(remarks) - 1} more."
    imported = [each.outcome for each in batch.imported]
    counts = (
        (
            sum(not each.imported and bool(_remarks(each)) for each in batch.results),
            "was left out",
            "were left out",
        ),
        (sum(each.looks_wrong and not each.only_differs for each in imported), "looks wrong", "look wrong"),
        (sum(each.only_differs for each in imported), "differs from its source", "differ from their sources"),
        (sum(bool(each.losses) for each in imported), "lost something", "lost something"),
    )
    return ", ".join(plural(*each) for each in counts if each[0]) + "."


def _some(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else plural(len(names), "asset")
