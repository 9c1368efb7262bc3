"""Repair assets in place, and keep the originals."""

import argparse
import os
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

from asset_studio.cli.options import add_game, add_json, open_project
from asset_studio.cli.output import paint, print_json, progress_bar, say
from asset_studio.cli.undo import finish_cut_short, undo_last
from asset_studio.core.errors import AssetError
from asset_studio.core.text import plural
from asset_studio.jobs.build import Plan
from asset_studio.jobs.fix import ACTION, find_assets, plan_fix, stage_fix
from asset_studio.jobs.making import Made
from asset_studio.project.project import Project
from asset_studio.project.recipes.recipe import Recipe, is_stored
from asset_studio.repair.outcome import Outcome
from asset_studio.repair.registry import REPAIRS, Grade, get_repair
from asset_studio.repair.request import RecipeStep, Request, in_usual_order
from asset_studio.targets.verdict import Verdict


def _codes(heading: str, grade: Grade) -> str:
    codes = (
        each.code + (f"={each.value.example}" if each.value else "")
        for each in REPAIRS
        if each.grade is grade
    )
    return textwrap.fill(f"{heading}: {'  '.join(codes)}", 76, break_on_hyphens=False)


EXAMPLES = f"""\
asset-studio fix my-game --dry-run
asset-studio fix my-game --lossy
asset-studio fix my-game Knight --with height=1.8 --with ground
asset-studio fix my-game --undo

{_codes("safe", Grade.SAFE)}
{_codes("lossy", Grade.LOSSY)}
{_codes("for the look", Grade.LOOK)}
{_codes("by choice", Grade.CHOICE)}
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game(parser, optional=False)
    parser.add_argument("names", metavar="NAME", nargs="*", help="the assets to repair (default: all)")
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and write nothing")
    parser.add_argument("--lossy", action="store_true", help="make the lossy repairs too")
    add_steps(parser)
    parser.add_argument("--undo", action="store_true", help="put back the originals of the last fix")
    add_json(parser)


def add_steps(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only", metavar="CODE", action="append", default=[], help="make no repair but this; may be repeated"
    )
    parser.add_argument(
        "--with",
        metavar="CODE[=VALUE]",
        dest="asked",
        action="append",
        default=[],
        help="make this by-choice or lossy repair too, and remember it in assets.toml; may be repeated",
    )


def _step(spelt: str) -> RecipeStep:
    """A file that it names is looked for from the current folder, and then from the game's."""
    step = RecipeStep.parse(spelt)
    file = Path(os.path.abspath(os.path.expanduser(step.file)))  # noqa: PTH100, PTH111 (links stay as named)
    return step.with_file(str(file)) if step.file and os.path.lexists(file) else step


def request_of(args: argparse.Namespace) -> Request:
    only = frozenset(code.strip() for codes in args.only for code in codes.split(","))
    request = Request(args.lossy, in_usual_order(map(_step, args.asked)), only)
    if {"height", "scale"} <= {step.code for step in request.named}:
        raise AssetError("bad-repair", "height and scale both set the size", "Choose one of them.")
    return request


def run(args: argparse.Namespace) -> int:
    if args.undo:
        return _undo(args)
    request = request_of(args)
    project = open_project(args)
    if not args.dry_run and finish_cut_short(project):
        project = open_project(args)
    assets = find_assets(project, args.names)
    if not args.dry_run:
        project.store.check_writable()
    with progress_bar() as progress:
        plan = plan_fix(project, assets, request, progress, chosen=bool(args.names))
    if plan.changed and not args.dry_run:
        stage_fix(project, plan).apply()
    # A file that the engine ignores is no asset, unless it was asked for.
    failing = sum(not each.after.loads for each in plan.outcomes if args.names or not each.asset.ignored)
    if args.json:
        print_json({"assets": [outcome_json(outcome, outcome.asset.name) for outcome in plan.outcomes]})
    else:
        _print_plan(plan, failing, args.dry_run, named=bool(args.names))
    return int(failing > 0 or bool(plan.failed))


def outcome_json(outcome: Outcome, name: str) -> dict[str, object]:
    moved = outcome.movement
    return {
        "name": name,
        "applied": outcome.applied,
        "skipped": outcome.skipped,
        "loads": outcome.after.loads,
        "reason": outcome.after.reason,
        "notes": outcome.after.notes,
        "changes": [{"code": each.code, "message": each.message} for each in outcome.changes],
        "losses": outcome.losses,
        "moved": moved and {"distance": moved.distance, "share": moved.share, "clip": moved.clip},
        "look": {"before": outcome.look_before, "after": outcome.look_after},
        "unrepaired": [{"code": each.code, "message": each.message} for each in outcome.unrepaired],
    }


def print_outcome(outcome: Outcome, name: str) -> None:
    before, after = _status(outcome.before), _status(outcome.after)
    if outcome.original.ignored:
        before = paint("ignored", "bad")
        after = before if outcome.asset.ignored else after
    say(f"{paint(name, 'bold')}: {f'{before} -> {after}' if outcome.changes and before != after else after}")
    print_details(outcome)


def print_details(outcome: Outcome) -> None:
    for change in outcome.changes:
        say(f"  {change.message} {paint(f'[{change.code}]', 'dim')}")
    for loss in outcome.losses:
        say(f"  {paint(loss, 'note')}")
    if outcome.movement and outcome.movement.size:
        say(f"  {outcome.movement.describe()}")
    if look := outcome.describe_look():
        say(f"  {look}")
    if outcome.after.reason and not outcome.asset.ignored:
        say(f"  The engine says: {outcome.after.reason}")
    for code in outcome.skipped:
        say(f"  {paint('Skipped, as it is lossy:', 'note')} {get_repair(code).title}. Add --lossy. [{code}]")
    for remark in outcome.unrepaired:
        say(f"  {paint('Not repaired.', 'note')} {remark.message}")
    for code in outcome.suggested:
        say(paint(f"  By choice: {get_repair(code).title}. Add --with {code}.", "dim"))


def warn_of_stored_sources(recipes: Iterable[Recipe | None]) -> None:
    made = [each for each in recipes if each]
    files = {file for each in made for file in each.step_files}
    sources = [each.source for each in made if not (each.built and each.built.base)]
    if count := sum(map(is_stored, (*sources, *files))):
        warning = (
            f"The game's only copy of {plural(count, 'source')} is in .asset-studio/, which git ignores."
        )
        say(f"{paint('Note:', 'note')} {warning} Use build --move-sources art to keep sources in the game.")


def _status(verdict: Verdict) -> str:
    if not verdict.loads:
        return paint("fails", "bad")
    return paint("loads with notes", "note") if verdict.notes else paint("loads", "good")


def _print_plan(plan: Plan, failing: int, dry_run: bool, named: bool) -> None:
    for outcome in plan.outcomes:
        if named or outcome.changes or outcome.skipped or outcome.unrepaired or outcome.suggested:
            print_outcome(outcome, outcome.asset.name)
            say()
    verb, fail = ("Would repair", "would still fail") if dry_run else ("Repaired", "still failing")
    rest = paint(f"{failing:,} {fail}", "bad") if failing else "all would load" if dry_run else "all load"
    if plan.failed:
        rest += "; " + paint(f"{len(plan.failed):,} could not be made", "bad")
    if ignored := 0 if named else sum(bool(each.asset.ignored) for each in plan.outcomes):
        rest = f"{plural(ignored, 'file')} still ignored; of the rest, {rest}"
    say(f"{verb} {len(plan.changed):,} of {plural(len(plan.outcomes), 'asset')}; {rest}.")
    if plan.changed and not dry_run:
        say(paint("The originals are in .asset-studio/; fix --undo puts them back.", "dim"))
        warn_of_stored_sources(
            each.recipe for each in plan.changed if isinstance(each, Made) and each.sources
        )


def _undo(args: argparse.Namespace) -> int:
    if args.names or args.lossy or args.only or args.asked:
        raise AssetError(
            "usage", "--undo takes back the whole of the last fix", "Give it no names or repairs."
        )
    return undo_step(args, ACTION, args.dry_run)


def undo_step(args: argparse.Namespace, action: str, dry_run: bool = False) -> int:
    undone = undo_last(open_project(args), action, dry_run)
    edit, left_alone = undone.edit, undone.left_alone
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
