"""Writes packs.toml by laying the packs over the file as its author left it."""

from collections.abc import Iterator
from dataclasses import replace

from asset_studio.core.encoding import decode_text, encode_like
from asset_studio.core.errors import AssetError
from asset_studio.core.text import printable
from asset_studio.project.documents.format import Snapshot
from asset_studio.project.documents.toml_syntax import Value, spell
from asset_studio.project.documents.toml_text import KeyPath, TomlText
from asset_studio.project.packs.reader import FORMAT, read_packs
from asset_studio.project.packs.state import SETTING_KEYS, Pack, PackSet, renames_between

_TABLE_ORDER = ("capacity", "packs", "scenarios")

_Changes = Iterator[tuple[KeyPath, Value | None]]
"""Keys with their new values. None removes a key or a table."""


def write_packs(authored: Snapshot[PackSet], state: PackSet, path: str = "packs.toml") -> Snapshot[PackSet]:
    """The file's next version. Lines that need no change stay byte for byte."""
    # What was found of a game that has no file is not written anywhere yet.
    old = PackSet() if authored.data is None else authored.state
    if authored.data is not None and state == old:
        return replace(authored, state=state)
    original = decode_text(authored.data or b"")
    text = TomlText(original or f"format = {FORMAT}\ntarget = {spell(state.target)}\n", _TABLE_ORDER)
    renames = renames_between(old, state)
    changes = [*_settings(old, state), *_packs(old, state, renames), *_scenarios(authored, state)]
    # Tables go by their old names, and a pack's keys by its new one.
    text.remove([key for key, value in changes if value is None and len(key) < 3])
    text.rename(("packs",), renames)
    text.remove([key for key, value in changes if value is None and len(key) == 3])
    text.update({key: value for key, value in changes if value is not None})
    return replace(_checked(_encode(str(text), authored.data or b"", path), state, path), state=state)


def _settings(old: PackSet, new: PackSet) -> _Changes:
    for key in SETTING_KEYS:
        if (value := getattr(new, key)) != getattr(old, key):
            yield (key,), None if value == () else value
    for key in {**old.capacity, **new.capacity}:
        if new.capacity.get(key) != old.capacity.get(key):
            yield ("capacity", key), new.capacity.get(key)


def _packs(old: PackSet, new: PackSet, renames: dict[str, str]) -> _Changes:
    taken = set(renames.values())
    written: dict[str, Pack] = {}
    for pack in old.packs:
        if pack.name in renames or (pack.name in new.by_name and pack.name not in taken):
            written[renames.get(pack.name, pack.name)] = pack
        else:
            yield ("packs", pack.name), None
    for pack in new.packs:
        before = written.get(pack.name)
        if before is None or pack.assets != before.assets:
            yield ("packs", pack.name, "assets"), pack.assets
        if pack.moment != (before or Pack(pack.name)).moment:
            yield ("packs", pack.name, "moment"), pack.moment.value
        if pack.budget != (before and before.budget):
            yield ("packs", pack.name, "budget"), pack.budget.text if pack.budget else None


def _scenarios(authored: Snapshot[PackSet], new: PackSet) -> _Changes:
    old = {each.name: each.steps for each in authored.state.scenarios}
    for name in old.keys() - {each.name for each in new.scenarios}:
        yield ("scenarios", name), None
    for scenario in new.scenarios:
        if scenario.steps != old.get(scenario.name):
            # A step can be spelt in several ways, and one that stays keeps its own.
            typed = authored.table.get("scenarios", {}).get(scenario.name, {}).get("steps", [])
            spellings = dict(zip(old.get(scenario.name, ()), typed, strict=True))
            steps = [spellings.get(step, [str(command) for command in step]) for step in scenario.steps]
            yield ("scenarios", scenario.name, "steps"), steps


def _encode(text: str, original: bytes, path: str) -> bytes:
    try:
        return encode_like(text, original)
    except UnicodeEncodeError as error:
        text = error.object
        name = text[text.rfind('"', 0, error.start) + 1 : text.find('"', error.start)]
        cause = f'the name "{printable(name)}" is not UTF-8, so TOML cannot hold it'
        raise AssetError("bad-text", cause, "Rename that file, or take it out of its packs.", path) from error


def _checked(data: bytes, state: PackSet, path: str) -> Snapshot[PackSet]:
    """Reads the new text back, so that no fault in editing it can reach the disk."""
    try:
        found = read_packs(data, path)
    except AssetError:
        found = None
    if found is None or _content(found.state) != _content(state):
        cause = "its layout cannot be edited safely, so it was left as it is"
        raise AssetError("packs-layout", cause, "Give each pack its own [packs.NAME] table.", path)
    return found


def _content(state: PackSet) -> object:
    return replace(state, packs=(), scenarios=()), state.by_name, set(state.scenarios)
