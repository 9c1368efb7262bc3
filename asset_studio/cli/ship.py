"""Check the game, then write only what its packs and code name, made smaller, and CREDITS.md."""

import argparse
from dataclasses import asdict
from pathlib import Path

from asset_studio.cli.options import add_game, add_json, open_project
from asset_studio.cli.output import paint, print_json, progress_bar, say
from asset_studio.core.text import format_bytes, listing, plural
from asset_studio.jobs.ship.output import CREDITS_FILE, check_output
from asset_studio.jobs.ship.plan import ShipPlan, plan_ship
from asset_studio.jobs.ship.shipping import ShipReport, ship
from asset_studio.jobs.ship.shrinking import ShippedAsset
from asset_studio.jobs.ship.wording import left_out_line, measured, saving, shipped_line, warning_line

EXAMPLES = """\
asset-studio ship my-game -o release
asset-studio ship my-web-game -o release --lossy --json
"""

_MOST_NAMED = 8
_WIDEST_NAME = 72


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    about = "the folder for assets/ and CREDITS.md: a new or empty one, or that of an earlier ship"
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help=about)
    about = "for web: also quantise meshes, store textures as WebP, and use the game's decoders"
    parser.add_argument("--lossy", action="store_true", help=about)
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    project, folder = open_project(args), Path(args.output)
    if project.location.assets_folder:
        check_output(folder, project.location.assets_folder)  # before the check, which may take a while
    with progress_bar() as progress:
        plan = plan_ship(project, progress)
        report = None if plan.failures else ship(plan, folder, args.lossy, progress)
    if args.json:
        print_json(_as_json(plan, report, folder))
    elif report:
        _say_report(plan, report, folder, args.lossy)
    else:
        _say_failures(plan)
    return 0 if report else 1


def _say_failures(plan: ShipPlan) -> None:
    for each in plan.failures:
        say(f"{paint('FAILS', 'bad')} {': '.join(filter(None, (each.subject, each.message)))} [{each.code}]")
        if each.remedy:
            say(f"      {paint(each.remedy, 'dim')}")
    say(paint("The check failed, so nothing was shipped.", "bad"))


def _say_report(plan: ShipPlan, report: ShipReport, folder: Path, lossy: bool) -> None:
    width = min(max(len("Total"), *(len(each.name) for each in report.assets)), _WIDEST_NAME)

    def row(name: str, before: int, after: int) -> str:
        sizes = f"{format_bytes(before):>7}  {format_bytes(after):>7}"
        return f"{name:<{width}}  {sizes}  {saving(before, after):>5}"

    say(paint(f"{'Asset':<{width}}  {'Before':>7}  {'After':>7}  {'Saved':>5}", "bold"))
    for each in report.assets:
        say(f"{row(each.name, each.before, each.after)}  {measured(each)}".rstrip())
        for remark in each.taken_back:
            say(f"  {paint(remark.message, 'dim')}")
    say(paint(row("Total", report.before, report.after).rstrip(), "bold"))
    say()
    if plan.left_out:
        say(f"{left_out_line(plan)[:-1]}: {listing(plan.left_out, _MOST_NAMED)}.")
    if report.removed:
        say(f"Removed {plural(len(report.removed), 'file')} of the last ship.")
    if plan.warnings:
        say(paint(warning_line(plan), "note"))
    if unknown := plan.unknown_licences:
        count = plural(len(unknown), "asset")
        say(f"{paint(f'The licence of {count} is unknown', 'note')}: {listing(unknown, _MOST_NAMED)}.")
        say(paint("Give it in the window, or as credit in assets.toml.", "dim"))
    if lossy and not plan.target.traits.intake.has_lossy_forms:
        say(f"{plan.target.name} reads no quantised mesh and no WebP, so --lossy changed nothing.")
    say(f"{paint(shipped_line(report), 'good')} See {folder / 'assets'} and {folder / CREDITS_FILE}.")


def _as_json(plan: ShipPlan, report: ShipReport | None, folder: Path) -> dict[str, object]:
    written = report or ShipReport((), frozenset(), ())
    return {
        "shipped": report is not None,
        "output": str(folder),
        "target": plan.target.name,
        "failures": [
            {"code": each.code, "subject": each.subject, "message": each.message, "remedy": each.remedy}
            for each in plan.failures
        ],
        "before": written.before,
        "after": written.after,
        "assets": [_asset_json(each, each.name in written.reused) for each in written.assets],
        "left_out": [{"path": path, "bytes": size} for path, size in plan.left_out.items()],
        "removed": list(written.removed),
        "credits": [
            {"name": name, **{key: text or None for key, text in asdict(credit).items()}}
            for name, credit in plan.credits.items()
        ],
        "unknown_licences": plan.unknown_licences,
    }


def _asset_json(row: ShippedAsset, reused: bool) -> dict[str, object]:
    return {
        "name": row.name,
        "kind": row.kind.value,
        "files": list(row.paths),
        "before": row.before,
        "after": row.after,
        "reused": reused,
        "changes": [{"code": each.code, "message": each.message} for each in row.changes],
        "taken_back": [{"code": each.code, "message": each.message} for each in row.taken_back],
        "look": row.look,
        "movement": row.movement and row.movement.share,
    }
