"""Run steps of Load and Unload, and show each Manifest and the engine's log."""

import argparse
from collections.abc import Sequence

from asset_studio.cli.options import add_game, add_json, open_project
from asset_studio.cli.output import paint, print_json, progress_bar, say
from asset_studio.cli.runs import entry_json, say_log
from asset_studio.core.errors import AssetError
from asset_studio.core.text import format_bytes, listing, plural
from asset_studio.jobs.check import judge_for_packs
from asset_studio.project.packs.state import PackSet
from asset_studio.project.packs.steps import StepCommands, Verb, format_step, parse_step
from asset_studio.project.project import Project
from asset_studio.project.rehearsal.hazards import find_hazards
from asset_studio.project.rehearsal.replay import Played, Run
from asset_studio.targets.steps import Entry, LogLine

EXAMPLES = """\
asset-studio simulate my-game "load forest" "load cave" "unload forest"
asset-studio simulate my-game "load forest" "load cave; unload 'my pack'" --json
asset-studio simulate my-game --scenario next-theme
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_game(parser, optional=False)
    parser.add_argument("steps", nargs="*", metavar="STEP", help='one step, such as "load b; unload a"')
    parser.add_argument("--scenario", metavar="NAME", help="run a scenario of packs.toml in place of steps")
    add_json(parser)


def run(args: argparse.Namespace) -> int:
    if bool(args.steps) == (args.scenario is not None):
        raise AssetError(
            "usage", "give either steps or --scenario", 'For example: simulate my-game "load forest".'
        )
    project = open_project(args)
    state = project.packs.state
    steps = [parse_step(text) for text in args.steps] or _scenario_steps(state, args.scenario)
    with progress_bar() as progress:
        judge_for_packs(project, _names_loaded(state, steps), progress)
    replayer = project.rehearsal.replayer
    played = replayer.play(state, steps)
    if played.error:
        raise AssetError(played.error.code, played.error.cause, played.error.remedy, str(project.packs.path))
    if args.json:
        print_json(_as_json(played, project.target.has_ids))
    else:
        hazards = find_hazards(replayer, state, played)
        for index, step in enumerate(played.steps):
            _say_step(index, step, _log_of(played, index), project)
            for hazard in hazards:
                if hazard.step == index:
                    mark = paint("FAILS", "bad") if hazard.fails else paint("advice", "dim")
                    say(f"  {mark} {hazard.message}")
    return 1 if any(entry.failure for entry in played.entries) else 0


def _scenario_steps(state: PackSet, name: str) -> Sequence[StepCommands]:
    if scenario := state.scenario(name):
        return scenario.steps
    known = listing((each.name for each in state.scenarios), 10)
    remedy = f"There is {known}." if known else "Save one in packs.toml first."
    raise AssetError("unknown-scenario", f'there is no scenario "{name}"', remedy)


def _names_loaded(state: PackSet, steps: Sequence[StepCommands]) -> set[str]:
    names: set[str] = set()
    for name in (command.pack for step in steps for command in step if command.verb is Verb.LOAD):
        if not (pack := state.pack(name)):
            known = listing(state.by_name, 10)
            remedy = (
                f"There is {known}." if known else "Write one in packs.toml, or name a file with --packs."
            )
            raise AssetError("unknown-pack", f'there is no pack "{name}"', remedy)
        names.update(pack.assets)
    return names


def _log_of(run: Run, index: int) -> list[LogLine]:
    return [*(() if index else run.startup), *run.steps[index].result.log]


def _as_json(run: Run, has_ids: bool) -> dict[str, object]:
    steps = [
        {
            "manifests": [
                {"pack": manifest.pack, "entries": [entry_json(entry, has_ids) for entry in manifest]}
                for manifest in step.result.manifests
            ],
            "log": [line.text for line in _log_of(run, index)],
            "events": [
                {"event": each.event, "path": each.path, "url": each.url, "reason": each.reason}
                for each in step.result.events
            ],
        }
        for index, step in enumerate(run.steps)
    ]
    return {"steps": steps}


def _say_step(index: int, step: Played, log: Sequence[LogLine], project: Project) -> None:
    held = paint(f"({format_bytes(step.memory)} held)", "dim")
    say(f"{paint(f'Step {index + 1}: {format_step(step.commands)}', 'bold')}  {held}")
    if project.target.has_ids:
        for manifest in step.result.manifests:
            say(f'  Manifest of "{manifest.pack}"')
            for entry in manifest:
                number = paint(f"{entry.id:>8}", "bad" if entry.failure else "good")
                say(f"  {number}  {_describe(entry, project)}")
    else:
        for event in step.result.events:
            outcome = paint(event.event, "bad" if event.reason else "good")
            say(f"  {outcome}  {event.path}  {paint(event.url or '(no URL: refused)', 'dim')}")
    say_log(log, "  ")


def _describe(entry: Entry, project: Project) -> str:
    if entry.clips:
        first, last = entry.clips[0].id, entry.clips[-1].id
        ids = f"id {first}" if first == last else f"ids {first} to {last}"
        clips = plural(len(entry.clips), "clip")
        return f"{entry.name}  {paint(f'{clips}, {ids}', 'dim')}"
    near = project.rehearsal.suggester.suggest(entry.name) if entry.failure == "missing" else None
    return f"{entry.name}  {paint(str(near), 'dim')}" if near else entry.name
