"""Reads packs.toml."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from asset_studio.core.encoding import decode_text
from asset_studio.core.errors import Advice, AssetError, naming
from asset_studio.core.files import read_file
from asset_studio.core.moments import Moment
from asset_studio.core.near_names import near_name
from asset_studio.project.documents.format import Snapshot, TomlTable, parse_toml
from asset_studio.project.packs.budget import Budget, parse_budget
from asset_studio.project.packs.state import DECODERS, SETTING_KEYS, Pack, PackSet, Scenario
from asset_studio.project.packs.steps import StepCommands, parse_step
from asset_studio.targets.registry import DEFAULT_TARGET, TARGETS

FORMAT = 1
CAPACITY_KEYS = ("meshes", "skies", "sounds", "images")

_TOP_KEYS = ("format", *SETTING_KEYS, "capacity", "packs", "scenarios")
_PACK_KEYS = ("assets", "moment", "budget")


def read_packs(data: bytes, path: str = "packs.toml", known: Sequence[PackSet] = ()) -> Snapshot[PackSet]:
    """Its packs keep the identities that they have in `known`, other versions of the same file."""
    with naming(path):
        table = parse_toml(data, "packs")
        return Snapshot(recognised(_state(table), known), data, table, tuple(_stray_keys(table)))


def read_settings(file: Path) -> PackSet:
    """Only the keys above the first table, which is quick, and works though a pack below is mistyped."""
    with suppress(AssetError):
        data = read_file(file)
        with suppress(AssetError, UnicodeError):
            return read_packs(re.split(r"(?m)^[ \t]*\[", decode_text(data), maxsplit=1)[0].encode()).state
        return read_packs(data).state
    return PackSet()


def recognised(state: PackSet, known: Sequence[PackSet]) -> PackSet:
    """By name; else a pack that has the very list of one that is gone was renamed."""
    identities: dict[str, object] = {}
    for version in known:
        taken = set(identities.values())
        free = [pack for pack in version.packs if pack.identity not in taken]
        by_name = {pack.name: pack for pack in free}
        gone = {pack.assets: pack for pack in free if pack.assets and pack.name not in state.by_name}
        for pack in state.packs:
            if pack.name not in identities and (
                same := by_name.get(pack.name) or gone.pop(pack.assets, None)
            ):
                identities[pack.name] = same.identity
    if not identities:
        return state
    packs = (replace(pack, identity=identities.get(pack.name, pack.identity)) for pack in state.packs)
    return replace(state, packs=tuple(packs))


def _state(table: TomlTable) -> PackSet:
    version = table.get("format", FORMAT)
    if type(version) is not int or version < 1:
        raise _invalid("format", version, "a whole number from 1", f"format = {FORMAT}")
    if version > FORMAT:
        cause = f"it has format {version}, and this version reads up to {FORMAT}"
        raise AssetError("packs-format", cause, "Update Asset Studio.")
    target = table.get("target", DEFAULT_TARGET)
    if target not in list(TARGETS):
        near = near_name(str(target)[:100], list(TARGETS)) or DEFAULT_TARGET
        raise _invalid("target", target, f"one of {', '.join(TARGETS)}", f'target = "{near}"')
    capacity = _section(table, "capacity", "[capacity], then meshes = 128")
    packs = _section(table, "packs", "[packs.NAME] above each pack")
    scenarios = _section(table, "scenarios", "[scenarios.NAME] above each scenario")
    return PackSet(
        target,
        {key: _slots(key, value) for key, value in capacity.items() if key in CAPACITY_KEYS},
        tuple(_pack(name, value) for name, value in packs.items()),
        tuple(_scenario(name, value) for name, value in scenarios.items()),
        _root(table),
        _text(table, "base_url", "assets/"),
        _texts(table, "ignore", "**/*.psd"),
        _decoders(table),
    )


def _text(table: TomlTable, key: str, example: str) -> str | None:
    value = table.get(key)
    if value is not None and not isinstance(value, str):
        raise _invalid(key, value, "text in quotes", f'{key} = "{example}"')
    return value


def _texts(table: TomlTable, key: str, example: str) -> tuple[str, ...]:
    values, written = table.get(key, []), f'{key} = ["{example}"]'
    if not isinstance(values, list):
        raise _invalid(key, values, "a list", written)
    for value in values:
        if not isinstance(value, str):
            raise _invalid(f"an item of {key}", value, "text in quotes", written)
    return tuple(values)


def _root(table: TomlTable) -> str | None:
    """It stays inside the game, so that a downloaded packs.toml cannot aim our writes at another folder."""
    root = _text(table, "root", "public")
    if root and (re.search(r"^/|^[A-Za-z]:|[\\\0]", root) or ".." in root.split("/")):
        raise _invalid(
            "root", root, "a folder inside the game's, with / between its parts", 'root = "public"'
        )
    return root


def _decoders(table: TomlTable) -> tuple[str, ...]:
    decoders = _texts(table, "decoders", "draco")
    for name in decoders:
        if name not in DECODERS:
            example = f'decoders = ["{near_name(name[:100], DECODERS) or DECODERS[0]}"]'
            raise _invalid("an item of decoders", name, f"one of {', '.join(DECODERS)}", example)
    return decoders


def _budget(pack: str, value: object) -> Budget | None:
    if value is None:
        return None
    with suppress(AssetError):
        if type(value) in (str, int):
            return parse_budget(str(value))
    raise _invalid(f"packs.{pack}.budget", value, "a size", 'budget = "5 MB"')


def _section(table: TomlTable, key: str, example: str) -> TomlTable:
    section = table.get(key, {})
    if not isinstance(section, dict):
        raise _invalid(key, section, "a table", example)
    return section


def _slots(key: str, value: object) -> int:
    if type(value) is not int:
        raise _invalid(f"capacity.{key}", value, "a whole number", f"{key} = 128")
    return value


def _pack(name: str, table: object) -> Pack:
    example = 'assets = ["tree", "sky/day"]'
    if not isinstance(table, dict):
        raise _invalid(f"packs.{name}", table, "a table", f"[packs.{name}], then {example}")
    assets = table.get("assets", [])
    if not isinstance(assets, list):
        raise _invalid(f"packs.{name}.assets", assets, "a list of names", example)
    for asset in assets:
        if not isinstance(asset, str):
            raise _invalid(f"an item of packs.{name}.assets", asset, "a name in quotes", example)
    moment = table.get("moment", Moment.LEVEL.value)
    moments = [each.value for each in Moment]
    if moment not in moments:
        raise _invalid(f"packs.{name}.moment", moment, f"one of {', '.join(moments)}", 'moment = "level"')
    extras = {key: value for key, value in table.items() if key not in _PACK_KEYS}
    return Pack(name, tuple(assets), Moment(moment), _budget(name, table.get("budget")), extras=extras)


def _scenario(name: str, table: object) -> Scenario:
    example = 'steps = [["load forest"], ["load cave", "unload forest"]]'
    if not isinstance(table, dict):
        raise _invalid(f"scenarios.{name}", table, "a table", f"[scenarios.{name}], then {example}")
    steps = table.get("steps", [])
    if not isinstance(steps, list):
        raise _invalid(f"scenarios.{name}.steps", steps, "a list of steps", example)
    return Scenario(name, tuple(_step(name, step, example) for step in steps))


def _step(scenario: str, step: object, example: str) -> StepCommands:
    texts = [step] if isinstance(step, str) else step
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise _invalid(f"a step of scenarios.{scenario}", step, "a list of commands in quotes", example)
    try:
        return tuple(command for text in texts for command in parse_step(text))
    except AssetError as error:
        raise AssetError("packs-invalid", f"in scenarios.{scenario}, {error.cause}", error.remedy) from error


def _invalid(where: str, value: object, expected: str, example: str) -> AssetError:
    found = (
        "a table" if isinstance(value, dict) else "a list" if isinstance(value, list) else repr(value)[:60]
    )
    return AssetError("packs-invalid", f"{where} is {found}, but must be {expected}", f"Write {example}.")


def _stray_keys(table: TomlTable) -> Iterator[Advice]:
    """Unknown keys are allowed, but one that looks like a slip could leave a pack silently empty."""
    yield from _misspelt(table, "", _TOP_KEYS)
    yield from _misspelt(table.get("capacity", {}), "capacity.", CAPACITY_KEYS)
    for name, scenario in table.get("scenarios", {}).items():
        yield from _misspelt(scenario, f"scenarios.{name}.", ("steps",))
    for name, pack in table.get("packs", {}).items():
        yield from _misspelt(pack, f"packs.{name}.", _PACK_KEYS)
        for key, value in pack.items():
            if isinstance(value, dict) and "assets" in value:
                fix = f'A name with a dot needs quotes: [packs."{name}.{key}"].'
                yield Advice.of("packs-unknown-key", f"packs.{name}.{key} is not read as a pack", fix)


def _misspelt(table: TomlTable, prefix: str, known: tuple[str, ...]) -> Iterator[Advice]:
    for key in table:
        if key in known:
            continue
        if near := near_name(key, known):
            yield Advice.of(
                "packs-unknown-key", f"{prefix}{key} is not read", f"Rename it to {prefix}{near}."
            )
        elif prefix and key in _TOP_KEYS:
            yield Advice.of(
                "packs-unknown-key", f"{prefix}{key} is not read", "Move it above the first table."
            )
