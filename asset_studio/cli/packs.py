"""Reads packs and capacities from the game's code into packs.toml."""

import argparse
from dataclasses import asdict

from asset_studio.cli.options import add_game, add_json, open_project
from asset_studio.cli.output import paint, print_json, say
from asset_studio.core.text import plural
from asset_studio.project.source.code import packs_in_code
from asset_studio.project.source.findings import GameSource
from asset_studio.project.source.roc.merge import PackChange, merged, pack_changes

EXAMPLES = """
asset-studio packs import my-game
asset-studio packs import my-game --dry-run
asset-studio packs import my-game --keep
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = "A pack of the same name takes the source's list; other packs and the scenarios stay."
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    command = actions.add_parser(
        "import",
        help="read the game's code",
        description=f"{__doc__} {about}",
        allow_abbrev=False,
    )
    add_game(command)
    command.add_argument("--dry-run", action="store_true", help="say what was found, and write nothing")
    command.add_argument("--keep", action="store_true", help="only add: change nothing that packs.toml has")
    add_json(command)


def run(args: argparse.Namespace) -> int:
    project = open_project(args, writes_packs=True)
    source = packs_in_code(project)
    before = project.packs.state
    after = merged(before, source, replace_packs=not args.keep)
    is_changed = after != before or (not project.packs.exists and project.location.found is not None)
    if written := is_changed and not args.dry_run:
        target = after.target if project.packs.exists else project.target.name
        project.packs.set_state(after.with_target(target))
        project.packs.save()
    changes = pack_changes(before, source)
    if args.json:
        print_json(_as_json(source, changes, written))
    else:
        _describe(source, changes, args.keep)
        if written:
            say(f"Wrote {project.packs.path}")
        elif source.packs:
            say(f"{'Would write' if is_changed else 'Nothing to change in'} {project.packs.path}")
    return 1 if source.unresolved else 0


def _as_json(source: GameSource, changes: list[PackChange], written: bool) -> dict[str, object]:
    packs = [
        {"pack": pack.name, "assets": pack.assets, "file": pack.file, "line": pack.line, "change": each.kind}
        for each, pack in zip(changes, source.packs, strict=True)
    ]
    return {
        "packs": packs,
        "capacity": source.capacity,
        "unresolved": [asdict(each) for each in source.unresolved],
        "remarks": [asdict(each) for each in source.remarks],
        "written": written,
    }


def _describe(source: GameSource, changes: list[PackChange], keep: bool) -> None:
    noun = ".roc file" if source.files[0].endswith(".roc") else "source file"
    say(paint(f"{plural(len(changes), 'pack')} in {plural(len(source.files), noun)}", "bold"))
    width = max((len(each.pack.name) for each in changes), default=0)
    for each in changes:
        pack, kind = each.pack, "kept" if keep and each.kind == "changed" else each.kind
        label = paint(f"{kind:<8}", "dim" if kind == "same" else "good" if kind == "new" else "note")
        say(f"  {label}{pack.name:<{width}}  {each.summary}  {paint(f'{pack.file}:{pack.line}', 'dim')}")
    for table, slots in source.capacity.items():
        say(f"  capacity.{table} = {slots}")
    for remark in source.remarks:
        say(f"{paint('note:', 'note')} {remark}")
    for remark in source.unresolved:
        say(f"{paint('not imported:', 'bad')} {remark}")
    if source.unresolved:
        say("Add those packs to packs.toml yourself; a later import keeps them.")
