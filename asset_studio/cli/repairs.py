"""What `fix`, `import` and `build` share: the options that name repairs, and the report of an outcome."""

import argparse
import os
from collections.abc import Iterable
from pathlib import Path

from asset_studio.cli.output import paint, say
from asset_studio.core.errors import AssetError
from asset_studio.core.text import plural
from asset_studio.project.recipes.recipe import Recipe, is_stored
from asset_studio.repair.outcome import Outcome
from asset_studio.repair.registry import get_repair
from asset_studio.repair.request import RecipeStep, Request, in_usual_order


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
