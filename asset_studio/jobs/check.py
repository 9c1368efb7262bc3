"""Judges a game: its assets, each pack alone on a fresh host, the saved scenarios and the exports."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.sources import is_url
from asset_studio.jobs.cache.hashes import cached_hashes
from asset_studio.jobs.judging import judge_all, judge_named, measure_all
from asset_studio.jobs.progress import Progress
from asset_studio.project.problems import (
    Problem,
    asset_problems,
    code_problem,
    folder_problems,
    packs_file_problems,
    source_problems,
)
from asset_studio.project.project import Project
from asset_studio.project.rehearsal.replay import Run
from asset_studio.project.source.code import GameCode, game_code
from asset_studio.project.source.findings import CodeFinding
from asset_studio.targets.looks.report import LookReport
from asset_studio.targets.verdict import Asset, Verdict


@dataclass(frozen=True, slots=True)
class CheckReport:
    """All that checking a game found."""

    assets: Sequence[tuple[Asset, Verdict]]
    packs: Mapping[str, Run]
    scenarios: Mapping[str, Run]
    asset_problems: Sequence[Problem]
    other_problems: Sequence[Problem]
    """Of the packs, the scenarios, the folder and the game's source."""
    looks: Mapping[str, LookReport | None] | None = None
    """By name. None unless they were asked for."""
    outside_root: int = 0
    """How many files were judged that the code loads from elsewhere in the game."""

    @property
    def checked(self) -> int:
        return len(self.assets) + self.outside_root

    @property
    def checked_nothing(self) -> bool:
        """Then it has not failed, but it has not passed either."""
        return self.passed and not self.checked and not any(run.entries for run in self.packs.values())

    @property
    def passed(self) -> bool:
        fails = any(problem.fails for problem in (*self.asset_problems, *self.other_problems))
        return not fails and not any(look and look.looks_wrong for look in (self.looks or {}).values())


def check(
    project: Project, packed_only: bool = False, progress: Progress | None = None, *, look: bool = False
) -> CheckReport:
    """Raises if packs.toml does not read, or the root cannot be reached."""
    if project.packs.error:
        raise project.packs.error
    state = project.packs.state
    if is_url(project.assets.root) and not state.packs:
        remedy = "Name a packs file that lists its files, with --packs FILE."
        raise AssetError("unlistable", "a URL cannot be listed", remedy, project.assets.root)
    code = game_code(project)
    names = [*state.packed, *_named_in(code, project)] if packed_only else None
    assets = judge_for_packs(project, names, progress)
    outside = _judge_outside_root(code, project, progress)
    if look:
        measure_all(project, assets, progress)
    with cached_hashes(project):
        of_sources = source_problems(project)
    overview = project.rehearsal.overview
    replayer = overview.replayer
    return CheckReport(
        [(asset, verdict) for asset in assets if (verdict := project.catalogue.verdict(asset.name))],
        {pack.name: replayer.play_alone(state, pack) for pack in state.packs},
        {scenario.name: replayer.play(state, scenario.steps) for scenario in state.scenarios},
        list(asset_problems(replayer, assets)),
        [
            *packs_file_problems(overview, project.packs.advice),
            *(() if packed_only else folder_problems(replayer)),
            *of_sources,
            *filter(None, outside),
        ],
        {asset.name: project.catalogue.look(asset.name) for asset in assets} if look else None,
        len(outside),
    )


def _named_in(code: GameCode | None, project: Project) -> list[str]:
    """As a pack would list them."""
    paths = code.mentions() if code else {}
    names = [asset.name for asset in project.catalogue.assets if asset.path in paths]
    return [quote(name, errors="replace") for name in names] if project.target.naming.in_urls else names


def _judge_outside_root(
    code: GameCode | None, project: Project, progress: Progress | None
) -> list[Problem | None]:
    """For each file that a bundler brings from elsewhere in the game, its failure if it has one."""
    files = code.outside_root() if code else {}
    if not files or project.location.game is None:
        return []
    names = [quote(file, errors="replace") for file in files]
    _, verdicts = judge_named(project.target, Assets(project.location.game), names, progress or Progress())
    return [
        None
        if verdict.loads
        else code_problem(
            CodeFinding("code-bad-file", at.file, at.line, f"{file}: {verdict.reason}", verdict.remedy, True)
        )
        for file, verdict in verdicts.items()
        if (at := files.get(file))
    ]


def judge_for_packs(
    project: Project, names: Collection[str] | None, progress: Progress | None = None
) -> Sequence[Asset]:
    """Judges and returns the assets that these pack entries reach, or all."""
    if is_url(project.assets.root):
        wanted = project.packs.state.packed if names is None else names
        scan, verdicts = judge_named(project.target, project.assets, wanted, progress or Progress())
        project.catalogue.set_scan(scan)
        project.catalogue.record(verdicts)
        return scan.assets
    assets = project.catalogue.assets
    if names is not None:
        reached = set(map(project.rehearsal.replayer.asset_name, names))
        assets = tuple(asset for asset in assets if asset.name in reached)
    judge_all(project, assets, progress)
    return assets
