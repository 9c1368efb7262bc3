"""Writes packs as a TypeScript module, in which a misspelt name does not compile."""

import json
import re
from collections.abc import Iterable

from asset_studio.formats.table import kind_of
from asset_studio.project.source.export_contents import ExportContents
from asset_studio.targets.verdict import Kind

MARK = "// Written by Asset Studio"
"""How a file that may be overwritten begins."""

_KINDS = {Kind.MESH: "model", Kind.IMAGE: "image", Kind.SOUND: "audio"}
_TYPES = """
export type PackName = keyof typeof packs;
export type AssetPath = keyof typeof assets;
/** The clips of one model, as in `ClipName<"models/hero.glb">`. */
export type ClipName<Path extends AssetPath = AssetPath> = (typeof assets)[Path]["clips"][number];
/** Its nodes, as `getObjectByName` finds them. */
export type NodeName<Path extends AssetPath = AssetPath> = (typeof assets)[Path]["nodes"][number];
"""
_WORD = re.compile(
    r"""//[^\n]* | /\*.*?\*/ | "(?P<double>(?:[^"\\\n]|\\.)*+)" | '(?P<single>(?:[^'\\\n]|\\.)*+)'
    | (?P<bare>[\w$]+|[^\s,;()])""",
    re.VERBOSE | re.DOTALL,
)


def typescript_source(contents: ExportContents) -> str:
    lines = [
        f"{MARK} from packs.toml. The next export replaces any edit made here.",
        "",
        "/** Each packed file, by its path. Its `bytes` include its side files. */",
        "export const assets = {",
    ]
    for entry in contents.state.packed:
        verdict, asset = contents.verdict(entry), contents.assets.get(entry)
        lines += [
            f"  {_key(entry)}: {{",
            f"    url: {json.dumps(contents.url(entry))},",
            f'    kind: "{_KINDS.get(asset.kind if asset else kind_of(entry), "file")}",',
            f"    bytes: {sum(verdict.files.values())},",
            f"    clips: {_strings(clip.name for clip in verdict.clips)},",
            f"    nodes: {_strings(verdict.node_names)},",
            "  },",
        ]
    lines += [
        "} as const;",
        "",
        "/** A pack's `bytes` count a side file once, however many of its models share it. */",
        "export const packs = {",
    ]
    for pack in contents.state.packs:
        files = {path: size for entry in pack.assets for path, size in contents.verdict(entry).files.items()}
        lines += [
            f"  {_key(pack.name)}: {{",
            f'    moment: "{pack.moment.value}",',
            f"    bytes: {sum(files.values())},",
            f"    assets: {_strings(pack.assets)},",
            f"    urls: {_strings(map(contents.url, pack.assets))},",
            "  },",
        ]
    return "\n".join([*lines, "} as const;", _TYPES])


def typescript_words(text: str) -> list[str]:
    """Without what a formatter changes: comments, optional punctuation, and the kind of quotes."""
    words = (found[found.lastgroup] for found in _WORD.finditer(text) if found.lastgroup)
    return [re.sub(r"""\\(["'])|(\\.)""", r"\1\2", word) for word in words]


def without_sizes(text: str) -> list[str]:
    words = typescript_words(text)
    return [
        word for at, word in enumerate(words) if not (word.isdigit() and words[at - 2 : at] == ["bytes", ":"])
    ]


def _key(name: str) -> str:
    """Written plainly, `__proto__` would set the object's prototype."""
    return f"[{json.dumps(name)}]" if name == "__proto__" else json.dumps(name)


def _strings(names: Iterable[str]) -> str:
    return json.dumps(list(dict.fromkeys(names)))
