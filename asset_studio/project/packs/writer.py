"""Writes packs.toml by laying the packs over the file as its author left it."""

from dataclasses import replace

from asset_studio.core.errors import AssetError
from asset_studio.core.files import decode_text
from asset_studio.core.text import printable
from asset_studio.project.documents.toml_syntax import spell
from asset_studio.project.documents.toml_text import TomlText
from asset_studio.project.packs.reader import FORMAT, PacksFile, read_packs
from asset_studio.project.packs.state import Pack, PackSet, renames_between

_TABLE_ORDER = ("capacity", "packs", "scenarios")


def write_packs(authored: PacksFile, state: PackSet, path: str = "packs.toml") -> PacksFile:
    """The file's next version. Comments, order, unknown keys and line endings are kept; it is UTF-8."""
    if authored.data is not None and state == authored.state:
        return replace(authored, state=state)
    original = decode_text(authored.data or b"")
    text = TomlText(original or f"format = {FORMAT}\ntarget = {spell(state.target)}\n", _TABLE_ORDER)
    text.set(("format",), FORMAT)
    if state.target != authored.state.target:
        text.set(("target",), state.target)
    _write_capacity(text, authored.state, state)
    _write_packs(text, authored.state, state)
    _write_scenarios(text, authored.state, state)
    newline = "\r\n" if b"\r\n" in (authored.data or b"").replace(b"\0", b"") else "\n"
    return replace(_checked(_encode(str(text).replace("\n", newline), path), state, path), state=state)


def _write_capacity(text: TomlText, old: PackSet, new: PackSet) -> None:
    for key in old.capacity.keys() - new.capacity.keys():
        text.remove(("capacity", key))
    for key, slots in new.capacity.items():
        if slots != old.capacity.get(key):
            text.set(("capacity", key), slots)


def _write_packs(text: TomlText, old: PackSet, new: PackSet) -> None:
    renames = renames_between(old, new)
    taken = set(renames.values())
    written: dict[str, Pack] = {}
    for pack in old.packs:
        if pack.name in renames or (pack.name in new.by_name and pack.name not in taken):
            written[renames.get(pack.name, pack.name)] = pack
        else:
            text.remove(("packs", pack.name))
    text.rename(("packs",), renames)
    for pack in new.packs:
        before = written.get(pack.name)
        if before is None or pack.assets != before.assets:
            text.set(("packs", pack.name, "assets"), pack.assets)
        if pack.moment != (before or Pack(pack.name)).moment:
            text.set(("packs", pack.name, "moment"), pack.moment.value)


def _write_scenarios(text: TomlText, old: PackSet, new: PackSet) -> None:
    for scenario in old.scenarios:
        if not new.scenario(scenario.name):
            text.remove(("scenarios", scenario.name))
    for scenario in new.scenarios:
        if scenario != old.scenario(scenario.name):
            steps = [[str(command) for command in step] for step in scenario.steps]
            text.set(("scenarios", scenario.name, "steps"), steps)


def _encode(text: str, path: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        name = text[text.rfind('"', 0, error.start) + 1 : text.find('"', error.start)]
        cause = f'the name "{printable(name)}" is not UTF-8, so TOML cannot hold it'
        raise AssetError("bad-text", cause, "Rename that file, or take it out of its packs.", path) from error


def _checked(data: bytes, state: PackSet, path: str) -> PacksFile:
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
    return state.target, state.capacity, state.by_name, set(state.scenarios)
