"""Repair assets in place, and keep the originals."""

import argparse
import textwrap

from asset_studio.cli.options import add_game, add_json, open_project
from asset_studio.cli.output import paint, print_json, progress_bar, say
from asset_studio.cli.repairs import (
    add_steps,
    outcome_json,
    print_details,
    request_of,
    warn_of_stored_sources,
)
from asset_studio.cli.undo import open_for_writing, undo_step
from asset_studio.core.errors import AssetError
from asset_studio.core.text import plural
from asset_studio.jobs.build import Plan
from asset_studio.jobs.fix import ACTION, find_assets, plan_fix, stage_fix
from asset_studio.jobs.making import Made
from asset_studio.repair.outcome import Outcome
from asset_studio.repair.registry import REPAIRS, Grade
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


def run(args: argparse.Namespace) -> int:
    if args.undo:
        return _undo(args)
    request = request_of(args)
    project = open_project(args) if args.dry_run else open_for_writing(args)
    assets = find_assets(project, args.names)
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


def _print_outcome(outcome: Outcome) -> None:
    before, after = _status(outcome.before), _status(outcome.after)
    if outcome.original.ignored:
        before = paint("ignored", "bad")
        after = before if outcome.asset.ignored else after
    status = f"{before} -> {after}" if outcome.changes and before != after else after
    say(f"{paint(outcome.asset.name, 'bold')}: {status}")
    print_details(outcome)


def _status(verdict: Verdict) -> str:
    if not verdict.loads:
        return paint("fails", "bad")
    return paint("loads with notes", "note") if verdict.notes else paint("loads", "good")


def _print_plan(plan: Plan, failing: int, dry_run: bool, named: bool) -> None:
    for outcome in plan.outcomes:
        if named or outcome.changes or outcome.skipped or outcome.unrepaired or outcome.suggested:
            _print_outcome(outcome)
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
