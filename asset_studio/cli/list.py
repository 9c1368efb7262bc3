"""List the names that the engine gives a game's assets, in its order."""

from argparse import ArgumentParser, Namespace

from asset_studio.cli.options import add_game, add_json, open_project
from asset_studio.cli.output import print_json, progress_bar, say, warn
from asset_studio.project.project import Project
from asset_studio.project.query import AssetState, Field, Query, TextTerm, parse_query
from asset_studio.project.search import (
    Search,
    needs_facts,
    needs_labels,
    needs_looks,
    needs_recipes,
    needs_usage,
    needs_verdicts,
)
from asset_studio.targets.verdict import Asset, Kind

EXAMPLES = """\
asset-studio list my-game
asset-studio list --filter "kind:mesh tris>5000"
asset-studio list --filter "is:failing pack:forest" --json
asset-studio list --filter "clip:walk height>1.5m"
"""


def add_arguments(parser: ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument(
        "--filter",
        default="",
        metavar="SEARCH",
        help="words and filters, as in the window: kind:mesh, tris>5000, is:failing, tag:cast, height>2m",
    )
    add_json(parser)


def run(args: Namespace) -> int:
    query = parse_query(args.filter)
    project = open_project(args)
    assets = _find(project, query)
    for line in project.catalogue.scan.log:  # such as a folder that cannot be read, whose names are missing
        warn(line)
    if args.json:
        print_json({"assets": [{"name": each.name, "kind": each.kind, "path": each.path} for each in assets]})
        return 0
    for asset in assets:
        say(asset.name)
    if not assets:
        for advice in project.catalogue.scan.advice:
            warn(advice.message)
    return 0


def _find(project: Project, query: Query) -> list[Asset]:
    catalogue = project.catalogue
    assets = [*catalogue.assets, *(catalogue.ignored if _asks_for_ignored(query) else ())]
    search = Search(catalogue)
    if query:
        search.book = project.recipes.require_readable() if needs_labels(query) else project.recipes.state
    if needs_facts(query) or needs_verdicts(query):
        from asset_studio.jobs.judging import judge_all, measure_all

        with progress_bar() as progress:
            judge_all(project, assets, progress, with_facts=needs_facts(query))
            if needs_looks(query):
                measure_all(project, assets, progress)
    if needs_usage(query):
        from asset_studio.project.source.usage import usage_of

        has_side_files = any(asset.kind in (Kind.IMAGE, Kind.FILE) for asset in assets)
        search.in_use = usage_of(project, waits_for_verdicts=not has_side_files).in_use
    if needs_recipes(query):
        from asset_studio.jobs.cache.hashes import cached_hashes
        from asset_studio.project.recipes.status import survey

        project.recipes.require_readable()
        with cached_hashes(project):
            search.stale = frozenset(name for name, status in survey(project).items() if status.is_stale)
    return search.find(query, assets, project.packs.state)


def _asks_for_ignored(query: Query) -> bool:
    matches = (term for term in query if isinstance(term, TextTerm) and not term.negated)
    return any(term.field is Field.IS and AssetState.IGNORED in term.values for term in matches)
