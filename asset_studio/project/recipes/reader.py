"""Reads assets.toml. A bad step or path is its own recipe's fault, and is found when that is surveyed."""

import math
from dataclasses import fields
from typing import Any

import msgspec

from asset_studio.core.errors import Advice, AssetError, naming
from asset_studio.project.documents.format import Snapshot, TomlTable, parse_toml
from asset_studio.project.recipes.recipe import Built, Recipe, RecipeBook, plain_path
from asset_studio.repair.request import RecipeStep

FORMAT = 1

_TEXTS = tuple[str, ...]
_KEYS: dict[str, tuple[Any, str]] = {
    "source": (str, 'a path in quotes, such as "art/hero.fbx"'),
    "steps": (_TEXTS, 'a list of steps in quotes, such as ["height=1.8"]'),
    "lossy": (bool, "true or false"),
    "only": (_TEXTS, 'a list of codes in quotes, such as ["weld"]'),
    "target": (str, 'a name in quotes, such as "rocco"'),
    "faces": (_TEXTS, "a list of six file names in quotes"),
    "exposure": (float, "a number"),
    "heading": (float, "a number"),
    "size": (int, "a whole number"),
    "built": (Built, "as it was written; without that line the asset is built again"),
}
KEYS = tuple(each.name for each in fields(Recipe) if each.name in _KEYS)
_SLIPS = {"step": "steps", "sources": "source", "src": "source", "with": "steps"}
_SLIPS |= {"tag": "tags", "favorite": "favourite"}


def read_recipes(data: bytes, path: str) -> Snapshot[RecipeBook]:
    with naming(path):
        table = parse_toml(data, "assets")
        number = table.get("format", FORMAT)
        if type(number) is not int or number < 1:
            raise _bad("format", f"{FORMAT}")
        if number > FORMAT:
            cause = f"it has format {number}, which a newer Asset Studio wrote"
            raise AssetError("newer-format", cause, "Update Asset Studio.")
        if not isinstance(entries := table.get("assets", {}), dict):
            raise _bad("assets", "tables such as [assets.hero]")
        searches = table["searches"] if isinstance(table.get("searches"), dict) else {}
        book = RecipeBook(
            {key: _recipe(key, entry) for key, entry in entries.items()},
            {name: text for name, text in searches.items() if isinstance(text, str)},
        )
    advice = (
        Advice("assets-unknown-key", f'"{name}" has the key "{key}", which is not read. Is it "{meant}"?')
        for name, recipe in book.entries.items()
        for key in recipe.extras
        if (meant := key.lower() if key.lower() in _KEYS else _SLIPS.get(key.lower()))
    )
    return Snapshot(book, data, table, tuple(advice))


def _recipe(name: str, entry: TomlTable) -> Recipe:
    if not isinstance(entry, dict):
        raise _bad(f"assets.{name}", f"a table, [assets.{name}]")
    known, extras = {}, {}
    for key, value in entry.items():
        if key not in _KEYS:
            is_recipe = isinstance(value, dict) and key != "credit" and value.keys() & {"source", "steps"}
            if is_recipe and entry.keys().isdisjoint(_KEYS):
                raise _bad(f"[assets.{name}.{key}]", f'written [assets."{name}.{key}"], as it has a dot')
            extras[key] = value
            continue
        kind, wanted = _KEYS[key]
        try:
            known[key] = msgspec.convert(value, kind)
        except msgspec.ValidationError as error:
            raise _bad(f'{key} of "{name}"', wanted) from error
        if kind is float and not math.isfinite(value):
            raise _bad(f'{key} of "{name}"', wanted)
    known["steps"] = tuple(map(_step, known.get("steps", ())))
    known["source"] = plain_path(known.get("source", ""))
    return Recipe(**known, extras=extras)


def _step(spelt: str) -> RecipeStep:
    step = RecipeStep.parse(spelt)
    return step if step.file == plain_path(step.file) else step.with_file(plain_path(step.file))


def _bad(what: str, wanted: str) -> AssetError:
    return AssetError("assets-value", f"{what} must be {wanted}", "Correct it in a text editor.")
