"""Writes packs as Roc: a module for the game to import, or lines to paste."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from asset_studio.project.packs.state import Pack
from asset_studio.project.words import unaccented

MODULE = "Packs"
MARK = "# Written by Asset Studio"
"""How a file that may be overwritten begins."""
USUAL_PACKAGES: Mapping[str, str] = {"Mesh": "mesh", "Sound": "pf", "Image": "pf", "Vocabulary": "pf"}

ClipNames = Mapping[str, Sequence[str]]
"""By the name of their mesh."""

_RESOLVERS = {"sound/": "Sound", "image/": "Image"}

_KEYWORDS = """
    and app as break crash dbg else expect exposes exposing for generates has hosted if implements import
    imports in interface is match module or package packages platform provides requires return targets then
    var when where while with
"""
_ESCAPES = {"\\": "\\\\", '"': '\\"', "$": "\\$", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_NEEDS_ESCAPE = re.compile(r'[\\"]|\$(?=\{)|[^ -~]')


def quoted(text: str) -> str:
    def escape(found: re.Match[str]) -> str:
        plain = found[0] if found[0].isprintable() else f"\\u({ord(found[0]):x})"
        return _ESCAPES.get(found[0], plain)

    return f'"{_NEEDS_ESCAPE.sub(escape, text)}"'


def value_names(names: Iterable[str], noun: str, reserved: Iterable[str] = ()) -> dict[str, str]:
    """A different, valid Roc name for each. One that is valid already keeps its own, whatever else comes."""
    unusable = frozenset((*_KEYWORDS.split(), *reserved))
    wanted = {name: _value_name(name, noun, unusable) for name in names}
    chosen = {name: name for name, value in wanted.items() if name == value}
    taken = {*chosen, *unusable}
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    for name, value in wanted.items():
        if name not in chosen:
            options = (value if number == 1 else f"{value}_{number}" for number in numbers[value])
            chosen[name] = next(option for option in options if option not in taken)
            taken.add(chosen[name])
    return {name: chosen[name] for name in wanted}


def _value_name(name: str, noun: str, unusable: frozenset[str]) -> str:
    words = re.findall("[a-z0-9]+", re.sub("(?<=[a-z])(?=[A-Z])", "_", unaccented(name)).lower())
    if not words or words[0][0].isdigit():
        words.insert(0, noun)
    value = "_".join(words)
    return f"{value}_{noun}" if value in unusable else value


def module_source(
    packs: Sequence[Pack],
    module: str = MODULE,
    clips: ClipNames | None = None,
    packages: Mapping[str, str] = USUAL_PACKAGES,
) -> str:
    """With `clips` it has each pack's ids too. `packages` is as `sources.engine_packages` gives it."""
    names = value_names((pack.name for pack in packs), "pack")
    definitions = {
        pack.name: [
            f"{names[pack.name]} : {{ pack : Str, assets : List(Str) }}",
            f"{names[pack.name]} = {_record(pack)}",
        ]
        for pack in packs
    }
    example = next(iter(names.values()), "name")
    head = [
        f"{MARK} from packs.toml. The next export replaces any edit made here.",
        f"# In the game: import {module}, then Load({module}.{example}).",
    ]
    if clips is not None:
        # Every pack has its name before any of these is chosen, so that none of them takes a pack's.
        wanted = [
            "manifest",
            *(each for name in names.values() for each in (f"{name}_ids", f"{name}_unloaded")),
        ]
        free = value_names(wanted, "of", reserved=names.values())
        types = _type_names(names.values(), module)
        used: set[str] = set()
        for pack in packs:
            value, every = names[pack.name], _id_fields(pack, clips)
            used.update(field.module for field in every)
            if fields := [field for field in every if field.module in packages]:
                record = _IdRecord(
                    types[value], free[f"{value}_ids"], free[f"{value}_unloaded"], free["manifest"]
                )
                definitions[pack.name] += ["", *record.lines(fields, f"{module}.")]
                if len(head) == 2:
                    head.append(record.usage(f"{module}."))
        head += [
            f"# The game's header names no package with {each}, so those ids are left out."
            for each in sorted(used - packages.keys())
        ]
        if imports := [f"import {packages[each]}.{each}" for each in sorted(used & packages.keys())]:
            head += [*imports, f"import {packages['Vocabulary']}.Vocabulary exposing [Manifest]", ""]
    body = ("".join(f"\t{line}\n" if line else "\n" for line in lines) for lines in definitions.values())
    return "\n".join(head) + f"\n{module} := [].{{\n" + "\n".join(body) + "}\n"


def pasteable_source(pack: Pack, clips: ClipNames | None = None) -> str:
    """The pack's Load, and the definitions that find and hold its ids."""
    lines = [f"Load({_record(pack)})"]
    if fields := _id_fields(pack, clips or {}):
        value = value_names([pack.name], "pack")[pack.name]
        record = _IdRecord(_type_names([value], "")[value], f"{value}_ids", f"{value}_unloaded", "manifest")
        lines += ["", record.usage(), *record.lines(fields)]
    return "\n".join(lines) + "\n"


class _IdField(NamedTuple):
    """One id of a pack, and the call that finds it."""

    name: str
    module: str
    function: str
    arguments: tuple[str, ...]


class _IdRecord(NamedTuple):
    """The Roc names under which one pack's ids are written."""

    type: str
    finder: str
    empty: str
    manifest: str

    def usage(self, owner: str = "") -> str:
        return f"# Start the Model with {owner}{self.empty}. In loaded, call {owner}{self.finder}(manifest)."

    def lines(self, fields: Sequence[_IdField], owner: str = "") -> list[str]:
        calls = (
            f"\t{name}: {module}.{function}({self.manifest}, {', '.join(map(quoted, arguments))}),"
            for name, module, function, arguments in fields
        )
        return [
            f"{self.type} : {{ {', '.join(f'{field.name} : U32' for field in fields)} }}",
            "",
            f"{self.empty} : {owner}{self.type}",
            f"{self.empty} = {{ {', '.join(f'{field.name}: 0' for field in fields)} }}",
            "",
            f"{self.finder} : Manifest -> {owner}{self.type}",
            f"{self.finder} = |{self.manifest}| {{",
            *calls,
            "}",
        ]


def _id_fields(pack: Pack, clips: ClipNames) -> list[_IdField]:
    """A game never resolves a Shader. The assets are named first, so that no new clip renames one."""
    assets = value_names((name for name in pack.assets if not name.startswith("shader/")), "asset")
    keys = (f"{value} {clip}" for asset, value in assets.items() for clip in clips.get(asset, ()))
    clip_values = value_names(keys, "clip", reserved=assets.values())
    fields = []
    for asset, value in assets.items():
        module = next((each for start, each in _RESOLVERS.items() if asset.startswith(start)), "Mesh")
        fields.append(_IdField(value, module, "resolve", (asset,)))
        fields += [
            _IdField(clip_values[f"{value} {clip}"], "Mesh", "clip", (asset, clip))
            for clip in dict.fromkeys(clips.get(asset, ()))
        ]
    return fields


def _type_names(values: Iterable[str], module: str) -> dict[str, str]:
    names: dict[str, str] = {}
    uses = Counter([module])
    for value in values:
        name = f"{value.title().replace('_', '')}Ids"
        uses[name] += 1
        names[value] = name if uses[name] == 1 else f"{name}{uses[name]}"
    return names


def _record(pack: Pack) -> str:
    return f"{{ pack: {quoted(pack.name)}, assets: [{', '.join(map(quoted, pack.assets))}] }}"
