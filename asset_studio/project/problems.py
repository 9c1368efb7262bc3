"""Everything that is wrong with a game, in one list."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.text import capitalised, listing
from asset_studio.project.headings import HEADINGS, WHERE_WORDS_DIFFER
from asset_studio.project.packs.state import Pack, Scenario
from asset_studio.project.project import Project
from asset_studio.project.rehearsal.hazards import capacity_remedy, find_hazards
from asset_studio.project.rehearsal.overview import Overview, slots_needed
from asset_studio.project.rehearsal.replay import Replayer
from asset_studio.project.rehearsal.suggestions import Suggester
from asset_studio.project.source.code import game_code
from asset_studio.project.source.exports import export_findings
from asset_studio.project.source.findings import CodeFinding
from asset_studio.targets.findings import Severity, advice_finding, findings
from asset_studio.targets.steps import Entry
from asset_studio.targets.verdict import Asset

UNKNOWN_NAME = "unknown-name"
STALE = "stale"
ONLY_IN_STORE = "source-only-in-store"


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing that is wrong with a game.

    `asset`, `pack`, `scenario` and `file` say where it lies, as far as each applies.
    """

    code: str
    severity: Severity
    subject: str
    message: str
    remedy: str = ""
    cause: str = ""
    """Its group's title, where the code has none of its own."""
    asset: str | None = None
    pack: str | None = None
    scenario: str | None = None
    step: int = 0
    file: str | None = None
    line: int = 0

    @property
    def fails(self) -> bool:
        return self.severity is Severity.FAILS

    def what_to_do(self, suggester: Suggester) -> str:
        """The search for a near name is left until it is shown, since a game may have thousands to seek."""
        return suggester.remedy(self.asset) if self.code == UNKNOWN_NAME and self.asset else self.remedy

    def in_full(self, suggester: Suggester) -> str:
        text = f"{self.subject}: {self.message}" if self.subject else self.message
        return f"{text.rstrip('.')}. {self.what_to_do(suggester)}".rstrip()


@dataclass(frozen=True, slots=True)
class Group:
    """The problems that share a cause."""

    code: str
    severity: Severity
    title: str
    problems: tuple[Problem, ...]

    def detail(self, problem: Problem) -> str:
        """What a problem's message adds to the title."""
        return "" if problem.message.rstrip(".").casefold() == self.title.casefold() else problem.message


def group_by_cause(problems: Iterable[Problem]) -> list[Group]:
    """Failures first, then notes, then advice; within each, the largest group first."""
    found: dict[tuple[Severity, str], list[Problem]] = {}
    for problem in problems:
        found.setdefault((problem.severity, problem.code), []).append(problem)
    groups = [
        Group(code, severity, _title(members), tuple(members)) for (severity, code), members in found.items()
    ]
    return sorted(groups, key=lambda group: (list(Severity).index(group.severity), -len(group.problems)))


def _title(members: list[Problem]) -> str:
    code = members[0].code
    causes = {problem.cause for problem in members}
    shared = causes.pop() if len(causes) == 1 else ""
    # The last is for the codes of other people's targets, and of errors.
    title = HEADINGS.get(code) or shared or WHERE_WORDS_DIFFER.get(code) or members[0].message.rstrip(".")
    return capitalised(title)


def source_problems(project: Project) -> list[Problem]:
    """Of the exports, the game's code and the recipes. It alone of these functions reads files."""
    exports = (
        Problem(
            each.code, Severity.FAILS if each.fails else Severity.ADVICE, "", each.message, file=each.file
        )
        for each in export_findings(project)
    )
    file = project.location.recipes_file
    code = game_code(project)
    in_code = map(code_problem, code.findings() if code else ())
    return [*exports, *in_code, *(_recipe_problems(project) if file and os.path.lexists(file) else ())]


def code_problem(finding: CodeFinding) -> Problem:
    return Problem(
        finding.code,
        Severity.FAILS if finding.fails else Severity.ADVICE,
        finding.place,
        finding.message,
        finding.remedy,
        asset=finding.asset,
        file=finding.file,
        line=finding.line,
    )


def _recipe_problems(project: Project) -> Iterator[Problem]:
    """All are advice: the game runs on what it has, and `build --check` is there to fail."""
    from asset_studio.project.recipes.status import survey

    if error := project.recipes.error:
        cause = "assets.toml does not read"
        yield Problem(error.code, Severity.ADVICE, "assets.toml", error.cause, error.remedy, cause)
        return
    yield from (_advice_problem(each, "assets.toml") for each in project.recipes.advice)
    statuses = survey(project)
    for name, status in statuses.items():
        if status.is_stale:
            remedy = status.fault.remedy if status.fault else "Run asset-studio build."
            yield Problem(STALE, Severity.ADVICE, name, status.why, remedy, asset=name)
    if stored := [name for name, status in statuses.items() if status.only_in_store]:
        message = f"git ignores .asset-studio/, which holds the only copy of the source of {listing(stored)}"
        remedy = "Move the sources into the game, as with asset-studio build --move-sources art."
        yield Problem(ONLY_IN_STORE, Severity.ADVICE, "", message, remedy)


def game_problems(overview: Overview, advice: Iterable[Advice] = ()) -> list[Problem]:
    """All but the source's. `advice` is about packs.toml itself."""
    replayer = overview.replayer
    return [
        *asset_problems(replayer, replayer.listed.values()),
        *packs_file_problems(overview, advice),
        *folder_problems(replayer),
    ]


def packs_file_problems(overview: Overview, advice: Iterable[Advice]) -> Iterator[Problem]:
    yield from _pack_problems(overview)
    for scenario in overview.state.scenarios:
        yield from _scenario_problems(overview, scenario)
    yield from (_advice_problem(each, "packs.toml") for each in advice)


def asset_problems(replayer: Replayer, assets: Iterable[Asset]) -> Iterator[Problem]:
    for asset in assets:
        verdict = replayer.catalogue.verdict(asset.name)
        if verdict and (verdict.reason or verdict.notes or verdict.advice):
            for each in findings(verdict):
                # A reason that names its file would make a poor title for other files.
                cause = "" if each.severity is Severity.ADVICE or asset.path in each.message else each.message
                yield Problem(
                    each.code, each.severity, asset.name, each.message, each.remedy, cause, asset.name
                )


def folder_problems(replayer: Replayer) -> Iterator[Problem]:
    scan = replayer.catalogue.scan
    yield from (Problem("scan", Severity.NOTE, "", line) for line in scan.log)
    yield from (_advice_problem(each, "") for each in scan.advice)
    told = {"not-an-asset", *(each.code for each in scan.advice)}
    for asset in scan.ignored:
        if asset.ignored and asset.ignored.code not in told:
            yield _advice_problem(asset.ignored, asset.path, asset.name)


def error_problem(error: AssetError) -> Problem:
    """For a packs.toml that does not read, or that the engine would not start with."""
    return Problem(
        error.code, Severity.FAILS, "packs.toml", error.cause, error.remedy, "packs.toml does not read"
    )


def _advice_problem(advice: Advice, subject: str, asset: str | None = None) -> Problem:
    found = advice_finding(advice)
    cause = found.message.rstrip(".")
    return Problem(found.code, found.severity, subject, found.message, found.remedy, cause, asset)


def _pack_problems(overview: Overview) -> Iterator[Problem]:
    """Of each pack alone on a fresh host. A file that fails is the asset's problem, not each pack's."""
    if error := overview.replayer.play(overview.state, ()).error:
        yield error_problem(error)
    for pack in overview.state.packs:
        usage = overview.usage(pack)
        if usage.failures:
            yield from _failed_names(overview, pack)
        if excess := overview.over_budget(pack):
            remedy = "Make its largest files smaller, move some to another pack, or raise its budget."
            yield Problem("over-budget", Severity.FAILS, pack.name, excess, remedy, pack=pack.name)


def _failed_names(overview: Overview, pack: Pack) -> Iterator[Problem]:
    usage = overview.usage(pack)
    overflows: dict[str | None, list[Entry]] = {}
    for name, entry in {entry.name: entry for entry in usage.entries}.items():
        # A bad file that meets a full table is logged as "full", but room would not help it.
        if entry.failure == "full" and slots_needed(overview.replayer, [name]):
            overflows.setdefault(entry.reason, []).append(entry)
        elif entry.failure in ("missing", "refused"):
            refused = entry.failure == "refused"
            yield Problem(
                "refused-path" if refused else UNKNOWN_NAME,
                Severity.FAILS,
                f"{pack.name}: {name}",
                entry.reason or "",
                "Write the path from the root down." if refused else "",
                asset=name,
                pack=pack.name,
            )
    for reason, entries in overflows.items():
        first = entries[0].name
        kind = overview.replayer.listed[first].kind
        message = f'{reason}, so every name of that kind from "{first}" on gets id 0'
        remedy = capacity_remedy(kind, usage.slots[kind])
        yield Problem("table-full", Severity.FAILS, pack.name, message, remedy, asset=first, pack=pack.name)


def _scenario_problems(overview: Overview, scenario: Scenario) -> Iterator[Problem]:
    run = overview.replayer.play(overview.state, scenario.steps)
    for hazard in find_hazards(overview.replayer, overview.state, run):
        severity = Severity.FAILS if hazard.fails else Severity.ADVICE
        subject = f"{scenario.name}, step {hazard.step + 1}"
        yield Problem(
            hazard.code,
            severity,
            subject,
            hazard.message,
            pack=hazard.pack,
            scenario=scenario.name,
            step=hazard.step,
        )
