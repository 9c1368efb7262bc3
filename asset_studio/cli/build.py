"""Make again each asset whose source or steps have changed."""

import argparse
import os
from collections.abc import Sequence

from asset_studio.cli.options import add_game, add_json, open_project
from asset_studio.cli.output import paint, print_json, progress_bar, say, warn
from asset_studio.cli.repairs import outcome_json, print_details, warn_of_stored_sources
from asset_studio.cli.undo import open_for_writing, undo_step
from asset_studio.core.errors import AssetError
from asset_studio.core.sources import is_url
from asset_studio.core.text import as_sentence, plural
from asset_studio.jobs.build import BUILD, plan_build, stage, status_of
from asset_studio.jobs.fix import unknown_name
from asset_studio.jobs.making import Keep, Made
from asset_studio.project.location import default_game
from asset_studio.project.project import Project
from asset_studio.project.recipes.moving import stage_move_sources
from asset_studio.project.recipes.status import RecipeStatus, survey

EXAMPLES = """
asset-studio build my-game
asset-studio build my-game --check
asset-studio build my-game Knight --keep export
asset-studio build my-game --move-sources art
asset-studio build my-game --undo
"""
_MOST_ROUNDS = 4  # two assets may read each other


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game(parser)
    parser.add_argument("names", metavar="NAME", nargs="*", help="the assets to look at (default: all)")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--check", action="store_true", help="write nothing, and fail if an asset is stale")
    action.add_argument(
        "--keep",
        choices=[each.value for each in Keep],
        help="which to go on from, where a file was exported over an asset that has a source in the game",
    )
    action.add_argument(
        "--move-sources",
        metavar="FOLDER",
        help="put the sources that only .asset-studio/ holds into this folder of the game, and build nothing",
    )
    action.add_argument("--undo", action="store_true", help="take back the last build")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.game and not is_url(args.game) and not os.path.lexists(args.game) and default_game():
        args.game, args.names = None, [args.game, *args.names]  # as in `build Knight`, inside the game
    if args.undo:
        if args.names:
            raise AssetError("usage", "--undo takes back the whole of the last build", "Give it no names.")
        return undo_step(args, BUILD)
    project = open_project(args) if args.check else open_for_writing(args)
    project.recipes.require_readable()
    for advice in project.recipes.advice:
        warn(f"{paint('warning:', 'note')} assets.toml: {advice.finding}")
    statuses = _named(project, args.names)
    if args.move_sources is not None:
        return _move_sources(project, statuses, args)
    made: dict[str, Made] = {}
    if not args.check:
        made = _build(project, statuses, args.keep and Keep(args.keep))
        # A step may read an asset that has just been built.
        later = {key: each.status for key, each in made.items() if each.status}
        statuses = [each if each.is_stale else later.get(each.key, each) for each in statuses]
    stale = [each for each in statuses if each.is_stale]
    failed = sum(each.error is not None for each in made.values())
    if args.json:
        print_json({"assets": [_json(each, made.get(each.key)) for each in statuses]})
    else:
        for status in statuses if args.names else stale:
            _print(status, made.get(status.key))
        _print_summary(len(statuses), len(stale), failed, args.check)
        warn_of_stored_sources(each.recipe for each in made.values())
    return int(bool(stale) if args.check else failed > 0)


def _build(project: Project, statuses: Sequence[RecipeStatus], keep: Keep | None) -> dict[str, Made]:
    """By key. An asset whose steps read another that was built goes in a round of its own, after that one."""
    made: dict[str, Made] = {}
    due = [each for each in statuses if each.is_stale]
    for _ in range(_MOST_ROUNDS):
        with progress_bar() as progress:
            plan = plan_build(project, due, keep, progress)
        made |= {each.status.key: each for each in plan.outcomes if isinstance(each, Made) and each.status}
        if not plan.changed:
            break
        stage(project, plan).apply()
        failed = {key for key, each in made.items() if each.error}
        readers = (each.asset for each in statuses if each.recipe.step_files and each.key not in failed)
        due = [now for asset in readers if (now := status_of(project, asset)).changed_file]
    return made


def _named(project: Project, names: Sequence[str]) -> list[RecipeStatus]:
    """An asset that has no recipe has nothing to build."""
    statuses = survey(project)
    known = {
        name: each for each in statuses.values() for name in (each.asset.path, each.key, each.asset.name)
    }
    for name in names:
        if name not in known and not (project.catalogue.get(name) or project.name_of(name)):
            raise unknown_name(project, name)
        if name not in known:
            warn(f"{name} has no recipe, so there is nothing to build.")
    chosen = [known[name] for name in names if name in known] if names else statuses.values()
    return list({each.key: each for each in chosen}.values())


def _json(status: RecipeStatus, made: Made | None) -> dict[str, object]:
    error = made.error if made else status.fault
    is_built = made is not None and error is None
    return {
        **(outcome_json(made, made.asset.name) if made else {"name": status.asset.name}),
        "state": status.standing,
        "why": status.why,
        "built": is_built,
        "stale": status.is_stale and not is_built,
        "has_source": status.has_source,
        "error": error
        and {"code": error.code, "message": f"{as_sentence(error.cause)} {error.remedy}".strip()},
    }


def _print(status: RecipeStatus, made: Made | None) -> None:
    name, error = paint(status.asset.name, "bold"), made.error if made else status.fault
    if error:
        say(f"{name}: {paint('cannot be built', 'bad')}: {error.cause}. {error.remedy}".rstrip())
    elif made:
        say(f"{name}: {paint('built', 'good')}, as {status.why}")
        print_details(made)
    elif status.is_stale:
        say(f"{name}: {paint('stale', 'bad')}: {status.why}")
    else:
        say(f"{name}: {paint('up to date', 'good')}. {status.why_locked}".rstrip())


def _print_summary(count: int, stale: int, failed: int, is_check: bool) -> None:
    recipes = plural(count, "asset with a recipe", "assets with recipes")
    if not count:
        say("Nothing to build. fix and import record recipes in assets.toml.")
    elif not stale:
        say(f"{recipes}; all up to date.")
    elif is_check:
        say(f"{stale:,} stale of {recipes}. Run asset-studio build.")
    else:
        rest = f"; {failed:,} failed, and {'is' if failed == 1 else 'are'} left as before" if failed else ""
        say(f"Built {stale - failed:,} of {recipes}{rest}.")


def _move_sources(project: Project, statuses: Sequence[RecipeStatus], args: argparse.Namespace) -> int:
    edit, moved = stage_move_sources(project, statuses, args.move_sources)
    if edit:
        edit.apply()
    if args.json:
        entries = ({"name": name, "source": to.source, "files": to.step_files} for name, to in moved.items())
        print_json({"assets": list(entries)})
        return 0
    for name, recipe in moved.items():
        places = [f"its source is now {recipe.source}"] * recipe.is_followed
        places += [f"its steps read {', '.join(recipe.step_files)}"] * bool(recipe.step_files)
        say(f"{paint(name, 'bold')}: {'; '.join(places)}")
    say("Commit them, and export to them from now on." if moved else "No source lies only in the store.")
    return 0
