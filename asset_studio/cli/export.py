"""Writes the packs for the game: Packs.roc for rocco, or packs.ts or packs.json for a web game."""

import argparse
from pathlib import Path

from asset_studio.cli.options import add_game, add_json, names_folder, open_project
from asset_studio.cli.output import paint, print_json, say
from asset_studio.core.errors import AssetError
from asset_studio.core.text import plural
from asset_studio.jobs.check import judge_for_packs
from asset_studio.project.source.export_contents import ExportContents
from asset_studio.project.source.export_formats import FORMATS, ExportStatus
from asset_studio.project.source.exports import export_paths, export_status, write_export

EXAMPLES = """
asset-studio export roc my-game
asset-studio export ts my-game
asset-studio export json my-game -o src/packs.json
asset-studio export json my-game -o src/packs.json --check
"""

STANDARD_OUTPUT = "-"
_MATCHING = (ExportStatus.CURRENT, ExportStatus.EARLIER_FORM)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("format", choices=FORMATS)
    add_game(parser)
    about = "the file or folder to write, or - to print it (default: the last export, else by the code)"
    parser.add_argument("-o", "--output", metavar="OUT", help=about)
    parser.add_argument(
        "--check", action="store_true", help="write nothing; exit with 1 if it is out of date"
    )
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.output == STANDARD_OUTPUT and (args.check or args.json):
        raise AssetError(
            "usage", "-o - prints the file, so it cannot go with --check or --json", "Name a file."
        )
    project, form = open_project(args), FORMATS[args.format]
    state = project.packs.state
    if not form.suits(project.target):
        cause = f"{form.file_name} is not for a game whose target is {project.target.name}"
        others = " or ".join(each.name for each in FORMATS.values() if each.suits(project.target))
        raise AssetError("wrong-target", cause, f"Export {others}, or choose another target with --target.")
    if not project.packs.exists:
        remedy = "Save some packs in the window, run asset-studio packs import, or name a file with --packs."
        raise AssetError("missing", "there is no packs.toml to export", remedy, project.location.title)
    if form.reads_assets:
        judge_for_packs(project, state.packed)
    contents = ExportContents.of(project)
    if args.output == STANDARD_OUTPUT:
        print(form.text(contents, form.file_name), end="")
        return 0
    paths = [_named(args.output, form.file_name)] if args.output else export_paths(project.location, form)
    if args.check:
        statuses = {path: export_status(path, form, contents) for path in paths}
        outcomes = {
            path: "current" if each in _MATCHING else "out-of-date" for path, each in statuses.items()
        }
    else:
        outcomes = {path: "written" if write_export(path, form, contents) else "current" for path in paths}
    if args.json:
        print_json({"files": [{"path": str(path), "status": status} for path, status in outcomes.items()]})
    else:
        for path, status in outcomes.items():
            say(_sentence(path, status, len(state.packs)))
    return 1 if "out-of-date" in outcomes.values() else 0


def _named(output: str, file_name: str) -> Path:
    return Path(output, file_name) if names_folder(output) else Path(output)


def _sentence(path: Path, status: str, packs: int) -> str:
    if status == "written":
        return f"Wrote {plural(packs, 'pack')} to {path}"
    return (
        f"{path} is up to date" if status == "current" else paint(f"{path} does not match the packs", "bad")
    )
