"""Judge every asset, each pack alone on a fresh host, and the saved scenarios."""

import argparse
from collections import Counter
from collections.abc import Mapping

from asset_studio.cli.options import add_game, add_json, open_project
from asset_studio.cli.output import paint, print_json, progress_bar, say
from asset_studio.cli.runs import entry_json, say_log
from asset_studio.cli.sizes import CheckedSizes
from asset_studio.core.text import format_bytes, percent, plural
from asset_studio.jobs.check import CheckReport, check
from asset_studio.project.catalogue import Status
from asset_studio.project.problems import Group, Problem, group_by_cause
from asset_studio.project.project import Project
from asset_studio.project.rehearsal.replay import Run
from asset_studio.project.rehearsal.suggestions import Suggester
from asset_studio.targets.findings import Severity
from asset_studio.targets.looks.report import look_json

EXAMPLES = """\
asset-studio check my-game
asset-studio check my-game --look
asset-studio check my-game --packed-only --gzip --json
asset-studio check my-game/build/web
asset-studio check build.zip --packs packs.toml --target web
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument("--packed-only", action="store_true", help="judge only the assets that packs name")
    parser.add_argument(
        "--look", action="store_true", help="also measure how each mesh looks, and fail if one looks wrong"
    )
    parser.add_argument("--gzip", action="store_true", help="also give each download's size once gzipped")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    project = open_project(args, says_why=False)
    if not args.json:
        return print_report(project, args.packed_only, args.look, args.gzip)
    report = _check(project, args.packed_only, args.look)
    print_json(_as_json(report, project, args.packed_only, args.gzip))
    return 0 if report.passed else 1


def print_report(
    project: Project,
    packed_only: bool = False,
    look: bool = False,
    gzip: bool = False,
    concludes: bool = True,
) -> int:
    """Checks the game, tells what was found, and returns the exit status."""
    if found := project.location.found:
        say(found.sentence)
    report = _check(project, packed_only, look)
    problems = [*report.asset_problems, *report.other_problems]
    if look:
        from asset_studio.project.looks import without_quiet

        problems = without_quiet(project.catalogue, problems, project.target.traits)
    for group in group_by_cause(problems):
        _say_group(group, project.rehearsal.suggester)
    _say_looks(report)
    sizes = CheckedSizes(project, (verdict for _, verdict in report.assets), gzip)
    _say_runs("Packs, each alone on a fresh host", report.packs, sizes)
    _say_runs("Scenarios", report.scenarios)
    if report.assets:
        say(f"In all: {sizes.total_text()}.")
    if report.checked_nothing:
        said, remedy = _why_nothing(project, packed_only)
        say(paint(said, "note"))
        say(paint(remedy, "dim"))
    else:
        _say_summary(report, project)
        if concludes:
            say(paint("The check passed.", "good") if report.passed else paint("The check failed.", "bad"))
    return 0 if report.passed else 1


def _check(project: Project, packed_only: bool, look: bool) -> CheckReport:
    with progress_bar() as progress:
        return check(project, packed_only, progress, look=look)


def _as_json(report: CheckReport, project: Project, packed_only: bool, gzip: bool) -> dict[str, object]:
    sizes = CheckedSizes(project, (verdict for _, verdict in report.assets), gzip)
    has_ids, suggester = project.target.has_ids, project.rehearsal.suggester
    advice = [
        {"code": each.code, "message": each.in_full(suggester), **_place_json(each)}
        for each in report.other_problems
    ]
    if report.checked_nothing:
        advice.append({"code": "nothing-checked", "message": " ".join(_why_nothing(project, packed_only))})
    return {
        "target": project.target.name,
        "root": project.location.root,
        "found": project.location.found and project.location.found.sentence,
        "checked": report.checked,
        "assets": [
            {
                "name": asset.name,
                "kind": asset.kind.value,
                "path": asset.path,
                "loads": verdict.loads,
                "reason": verdict.reason,
                "notes": list(verdict.notes),
                "advice": [{"code": each.code, "message": each.message} for each in verdict.advice],
                **sizes.asset_json(verdict),
                **({} if report.looks is None else {"look": look_json(report.looks[asset.name])}),
            }
            for asset, verdict in report.assets
        ],
        "packs": [
            {
                "pack": name,
                "entries": [entry_json(each, has_ids) for each in run.entries],
                "log": _lines(run),
                **sizes.pack_json(name),
            }
            for name, run in report.packs.items()
        ],
        "download": sizes.total_json(),
        "scenarios": [{"name": name, "log": _lines(run)} for name, run in report.scenarios.items()],
        "advice": advice,
    }


def _place_json(problem: Problem) -> dict[str, object]:
    return {"fails": problem.fails, "file": problem.file, "line": problem.line} if problem.line else {}


def _why_nothing(project: Project, packed_only: bool) -> tuple[str, str]:
    if packed_only and project.catalogue.assets:
        return "Nothing was checked: no pack and no code names an asset.", "Leave out --packed-only."
    return (
        f"Nothing was checked: {project.target.name} finds no assets in {project.location.root}.",
        "If the game is for another engine, or keeps them elsewhere, set target and root in packs.toml.",
    )


def _lines(run: Run) -> list[str]:
    return [line.text for line in run.log]


def _say_group(group: Group, suggester: Suggester) -> None:
    mark = {
        Severity.FAILS: paint("FAILS ", "bad"),
        Severity.NOTE: paint("note  ", "note"),
        Severity.ADVICE: paint("advice", "dim"),
    }[group.severity]
    say(f"{mark} {paint(group.title, 'bold')} [{group.code}]")
    remedies = [problem.what_to_do(suggester) for problem in group.problems]
    common = remedies[0] if len(set(remedies)) == 1 else None
    for problem, remedy in zip(group.problems, remedies, strict=True):
        if line := _row(problem, group):
            say(f"         {line}")
        if remedy and common is None:
            say(f"           {paint(remedy, 'dim')}")
    if common:
        say(f"       {paint(common, 'dim')}")
    say("")


def _row(problem: Problem, group: Group) -> str:
    return ": ".join(filter(None, (problem.subject, group.detail(problem))))


def _say_looks(report: CheckReport) -> None:
    wrong = [(name, look) for name, look in (report.looks or {}).items() if look and look.looks_wrong]
    for name, look in sorted(wrong, key=lambda pair: -pair[1].share):
        say(f"{paint('WRONG ', 'bad')} {paint(name, 'bold')}: {percent(look.share)} differs in the engine")
        for each in look.causes:
            say(f"       {percent(each.share):>6}  {each.message} [{each.cause}]")
    if wrong:
        say(f"       {paint('asset-studio fix --lossy repairs these as far as it can.', 'dim')}")
        say("")


def _say_runs(title: str, runs: Mapping[str, Run], sizes: CheckedSizes | None = None) -> None:
    if not runs:
        return
    say(paint(title, "bold"))
    width = min(max(map(len, runs)), 40)
    for name, run in runs.items():
        failed = len({entry.name for entry in run.entries if entry.failure})
        memory = format_bytes(max((step.memory for step in run.steps), default=0))
        outcome = paint(plural(failed, "name fails", "names fail"), "bad") if failed else paint("ok", "good")
        if sizes and not failed and sizes.is_over_budget(name):
            outcome = paint("over budget", "bad")
        if run.error:
            outcome = paint("does not start", "bad")
        cost = f"{memory:>7} in memory" + (f"  {sizes.pack_text(name)}" if sizes else "")
        say(f"  {name:<{width}}  {plural(len(run.entries), 'name'):>10}  {cost}  {outcome}")
        # Notes are told above, once for each asset.
        say_log((line for line in run.host.log if line.code != "note"), "      ")
    say("")


def _say_summary(report: CheckReport, project: Project) -> None:
    loading = [(asset, verdict) for asset, verdict in report.assets if verdict.loads]
    if report.looks is None:
        noted = sum(bool(verdict.notes or verdict.advice) for _, verdict in loading)
        counted = f"{len(loading) - noted:,} load, {noted:,} load with notes"
    else:
        counts = Counter(project.catalogue.status(asset.name) for asset, _ in loading)
        counted = f"{counts[Status.FINE]:,} fine, {counts[Status.LOOKS_WRONG]:,} look wrong"
        counted += f", {counts[Status.LOADS]:,} not measured" if counts[Status.LOADS] else ""
    failing = project.target.wording.fail
    say(
        f"{plural(len(report.assets), 'asset')} under {project.target.name}: {counted}, "
        f"{len(report.assets) - len(loading):,} {failing}. "
        f"{plural(len(report.packs), 'pack')}, {plural(len(report.scenarios), 'scenario')}."
    )
    if report.outside_root:
        say(f"Also judged {plural(report.outside_root, 'file')} that the code loads from outside the root.")
