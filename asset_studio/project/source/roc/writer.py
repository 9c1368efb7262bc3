"""Writes packs as Roc: a module for the game to import, or lines to paste."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from asset_studio.project.packs.state import Pack

MODULE = "Packs"
MARK = "# Written by Asset Studio"
"""How a file that may be overwritten begins."""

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
    taken = set(chosen)
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    for name, value in wanted.items():
        if name not in chosen:
            options = (value if number == 1 else f"{value}_{number}" for number in numbers[value])
            chosen[name] = next(option for option in options if option not in taken)
            taken.add(chosen[name])
    return {name: chosen[name] for name in wanted}


def _value_name(name: str, noun: str, unusable: frozenset[str]) -> str:
    unaccented = "".join(
        each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each)
    )
    words = re.findall("[a-z0-9]+", re.sub("(?<=[a-z])(?=[A-Z])", "_", unaccented).lower())
    if not words or words[0][0].isdigit():
        words.insert(0, noun)
    value = "_".join(words)
    return f"{value}_{noun}" if value in unusable else value


def module_source(packs: Sequence[Pack], module: str = MODULE) -> str:
    names = value_names((pack.name for pack in packs), "pack")
    definitions = [
        f"\t{names[pack.name]} : {{ pack : Str, assets : List(Str) }}\n"
        f"\t{names[pack.name]} = {_record(pack)}\n"
        for pack in packs
    ]
    example = next(iter(names.values()), "name")
    return (
        f"{MARK} from packs.toml. The next export replaces any edit made here.\n"
        f"# In the game: import {module}, then Load({module}.{example}).\n"
        f"{module} := [].{{\n" + "\n".join(definitions) + "}\n"
    )


def pasteable_source(pack: Pack) -> str:
    """The pack's Load, and the lines of `loaded` that find its ids."""
    names = value_names(pack.assets, "asset", reserved=("loaded", "manifest", "model", "pack"))
    resolves = [
        f"{value} = {'Sound' if asset.startswith('sound/') else 'Mesh'}.resolve(manifest, {quoted(asset)})\n"
        for asset, value in names.items()
    ]
    load = f"Load({_record(pack)})\n"
    return f"{load}\n# In loaded:\n{''.join(resolves)}" if resolves else load


def _record(pack: Pack) -> str:
    return f"{{ pack: {quoted(pack.name)}, assets: [{', '.join(map(quoted, pack.assets))}] }}"
