"""How `check` and `simulate` spell a run of the host."""

from collections.abc import Iterable

from asset_studio.cli.output import paint, say
from asset_studio.project.rehearsal.replay import FAILURE_CODES
from asset_studio.targets.steps import Entry, LogLine


def entry_json(entry: Entry, has_ids: bool) -> dict[str, object]:
    if not has_ids:
        clips = [{"name": clip.name, "duration": clip.duration} for clip in entry.clips]
        return {"name": entry.name, "url": entry.url, "clips": clips}
    clips = [{"name": clip.name, "id": clip.id, "duration": clip.duration} for clip in entry.clips]
    return {"name": entry.name, "id": entry.id, "clips": clips}


def say_log(lines: Iterable[LogLine], indent: str) -> None:
    for line in lines:
        say(indent + paint(line.text, "bad" if line.code in FAILURE_CODES else "note"))
