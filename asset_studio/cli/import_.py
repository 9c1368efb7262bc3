"""Convert files, folders or zips into assets that load."""

import argparse
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from asset_studio.cli.options import Files, add_json, add_packs, add_target, finite, open_project
from asset_studio.cli.output import paint, print_json, progress_bar, say, warn
from asset_studio.cli.repairs import (
    add_steps,
    outcome_json,
    print_details,
    request_of,
    warn_of_stored_sources,
)
from asset_studio.cli.undo import open_for_writing, undo_last
from asset_studio.core.errors import AssetError
from asset_studio.core.text import listing, plural
from asset_studio.jobs.importing.batch import Batch, ImportRequest, ImportResult, stage_import
from asset_studio.jobs.importing.candidate import Conversion
from asset_studio.jobs.importing.capacity import overflow
from asset_studio.jobs.importing.conversion import holds_only_clips
from asset_studio.jobs.importing.destination import OnClash
from asset_studio.jobs.importing.discovery import discover
from asset_studio.project.project import Project
from asset_studio.project.store.file_actions import missing_folders, stage_folders
from asset_studio.repair.registry import get_repair
from asset_studio.repair.sky.make import MAX_FACE_SIZE, MAX_STOPS, SkyOptions
from asset_studio.targets.ids import CAPACITY_FIELDS
from asset_studio.targets.verdict import Kind, Verdict

EXAMPLES = """
asset-studio import kit.zip --into my-game --pack forest
asset-studio import knight.gltf barrel.obj --into my-game --on-clash replace
asset-studio import art/hero.fbx --into my-game --with height=1.8 --with ground
asset-studio import beach_4k.hdr --into my-game --exposure -1 --heading 90 --size 1024
asset-studio import --undo --into my-game
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources", metavar="SOURCE", nargs="*", action=Files, help="a file, a folder or a zip"
    )
    parser.add_argument(
        "--into", metavar="GAME", dest="game", required=True, help="a game or its assets folder"
    )
    parser.add_argument("--lossy", action="store_true", help="allow the repairs that lose something")
    add_steps(parser)
    parser.add_argument("--pack", metavar="NAME", help="add the assets to this pack, which may be new")
    parser.add_argument(
        "--on-clash",
        choices=[each.value for each in OnClash],
        default=OnClash.SKIP.value,
        help="what to do if a name is taken (default: skip)",
    )
    parser.add_argument(
        "--as", dest="kind", choices=("sky", "image"), help="what pictures become (default: by their shape)"
    )
    parser.add_argument("--undo", action="store_true", help="take back the last import")
    sky = parser.add_argument_group("skies")
    stops = _within(float, -MAX_STOPS, MAX_STOPS)
    sky.add_argument(
        "--exposure", metavar="STOPS", type=stops, default=0, help="1 doubles the light, -1 halves it"
    )
    sky.add_argument(
        "--heading", metavar="DEGREES", type=finite, default=0, help="turn the view to the right"
    )
    sky.add_argument(
        "--size", metavar="PIXELS", type=_within(int, 1, MAX_FACE_SIZE), help="the side of a face"
    )
    add_packs(parser)
    add_target(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    if bool(args.sources) == args.undo:
        raise AssetError("usage", "import takes either a SOURCE or --undo", "See asset-studio import --help.")
    asked = request_of(args)
    if args.undo:
        return _undo(open_project(args, writes_packs=True), args.json)
    project = open_for_writing(args, writes_packs=True)
    if missing_folders(project) and (game := project.location.game) and (game / "main.roc").is_file():
        # Without assets/, the game folder itself would count as the root, where the engine never looks.
        stage_folders(project).apply()
        project = open_project(args, writes_packs=True)
    if args.pack is not None and not project.packs.state.pack(args.pack):
        project.packs.state.create_pack(args.pack)  # refuses a bad name before the long work
    sky = SkyOptions(args.exposure, args.heading, args.size)
    with progress_bar() as progress:
        found = discover(args.sources, args.kind and Kind(args.kind), progress)
        requests = [
            ImportRequest(
                Conversion(each, each.kind, args.lossy, sky, asked.steps, asked.only),
                each.stem,
                OnClash(args.on_clash),
            )
            for each in found
        ]
        batch = stage_import(project, requests, args.pack, progress)
    if edit := batch.edit(project):
        edit.apply()
    if args.pack and (
        warning := overflow(project, args.pack, (each.placement.name for each in batch.imported))
    ):
        warn(f"{paint('warning:', 'note')} {warning}")
    if args.json:
        print_json({"assets": [_result_json(result) for result in batch.results]})
    else:
        _print_batch(batch)
    return int(not found or len(batch.imported) < len(batch.results))


def _within(number: Callable[[str], float], least: int, most: int) -> Callable[[str], float]:
    def parse(text: str) -> float:
        with suppress(ValueError):
            if least <= number(text) <= most:
                return number(text)
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from {least} to {most}")

    return parse


def _result_json(result: ImportResult) -> dict[str, object]:
    return {
        **outcome_json(result.outcome, result.placement.name),
        "kind": result.request.conversion.kind,
        "source": result.request.conversion.candidate.origin,
        "path": result.outcome.asset.path if result.imported else None,
        "copies": list(result.request.conversion.candidate.copies),
    }


def _print_result(result: ImportResult) -> None:
    outcome, origin = result.outcome, result.request.conversion.candidate.origin
    if result.imported:
        remark = ", in place of the old one" if result.placement.replaces else ""
        say(f"{paint(result.placement.name, 'bold')}: {paint('imported', 'good')} from {origin}{remark}")
    else:
        say(f"{paint(origin, 'bold')}: {paint('left out', 'bad')}: {outcome.after.reason}")
    # The reason is said above, and the repairs by choice below.
    print_details(replace(outcome, after=Verdict(), suggested=()))
    if holds_only_clips(outcome):
        verb, file = ("Run", origin) if Path(origin).is_file() else ("Unzip it, and run", Path(origin).name)
        say(f'  {verb}: asset-studio fix GAME CHARACTER --with "add-clips={file}"')
    if copies := result.request.conversion.candidate.copies:
        say(paint(f"  Taken for the same model: {listing(copies)}.", "dim"))
    for note in outcome.after.notes:
        say(f"  {paint('It loads, but', 'note')} {note}")
    for advice in outcome.after.advice if result.imported else ():
        say(paint(f"  {advice.finding} [{advice.code}]", "dim"))
    for code in outcome.suggested:
        say(paint(f"  By choice: {get_repair(code).title}. Run fix with --with {code}.", "dim"))


def _print_batch(batch: Batch) -> None:
    for result in batch.results:
        _print_result(result)
    kinds = Counter(result.request.conversion.kind for result in batch.imported)
    counts = ", ".join(plural(count, kind, CAPACITY_FIELDS.get(kind, "")) for kind, count in kinds.items())
    into = f' into the pack "{batch.pack}"' if batch.pack and kinds else ""
    left_out = len(batch.results) - len(batch.imported)
    say(f"Imported {counts or 'nothing'}{into}{f'; {left_out:,} left out' if left_out else ''}.")
    warn_of_stored_sources(result.recipe for result in batch.imported)


def _undo(project: Project, as_json: bool) -> int:
    undo, left_alone = undo_last(project, "import")
    if as_json:
        print_json({"undone": undo and undo.label, "left_alone": [error.path for error in left_alone]})
    elif undo:
        say(f"Took back{' in part' if left_alone else ''}: {undo.label}.")
    else:
        say("There is no import to take back.")
    return int(bool(left_alone))
