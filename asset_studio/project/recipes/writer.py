"""Writes assets.toml by laying the recipes over the file as its author left it."""

from collections.abc import Mapping
from dataclasses import asdict, replace

from asset_studio.core.encoding import decode_text, encode_like
from asset_studio.core.errors import AssetError
from asset_studio.project.documents.format import Snapshot
from asset_studio.project.documents.toml_syntax import Value
from asset_studio.project.documents.toml_text import KeyPath, TomlText
from asset_studio.project.recipes.reader import FORMAT, KEYS, read_recipes
from asset_studio.project.recipes.recipe import Recipe, RecipeBook

_NEW_FILE = f"# How each asset is made from its source, and its tags. Commit this file.\nformat = {FORMAT}\n"


def write_recipes(authored: Snapshot[RecipeBook], state: RecipeBook, path: str) -> Snapshot[RecipeBook]:
    """The file's next version. Lines that need no change stay byte for byte."""
    renames = _renames(authored.state, state)
    old = {renames.get(key, key): recipe for key, recipe in authored.state.entries.items()}
    gone: list[KeyPath] = [("assets", key) for key in old if key not in state.entries]
    changes: dict[KeyPath, Value] = {}
    for key, recipe in state.entries.items():
        if recipe != old.get(key):
            before, after = _keys(old.get(key, Recipe())), _keys(recipe)
            credits = before.get("credit"), after.get("credit")
            if isinstance(credits[0], dict) and isinstance(credits[1], dict):  # its author's lines stay
                _lay_over(("assets", key, "credit"), credits[0], credits[1], gone, changes)
                del before["credit"], after["credit"]
            changed = {name: value for name, value in after.items() if before.get(name) != value}
            gone += [("assets", key, name) for name in before if name not in after]
            # A formatter may have spread it over a table of its own, and an edit in place would miss that.
            gone += [("assets", key, name) for name, value in changed.items() if isinstance(value, dict)]
            changes |= {("assets", key, name): value for name, value in changed.items()}
    _lay_over(("searches",), authored.state.searches, state.searches, gone, changes)
    original = decode_text(authored.data or b"")
    text = TomlText(original if original.strip() else _NEW_FILE)
    text.rename(("assets",), renames)
    text.remove(gone)
    text.update(changes)
    try:
        written = read_recipes(encode_like(str(text), authored.data or b""), path)
    except UnicodeEncodeError as error:
        cause = "a name is not UTF-8, so TOML cannot hold it"
        raise AssetError("bad-text", cause, "Rename that file.", path) from error
    except AssetError:
        written = None
    # Read back, so that no fault in editing the text can reach the disk.
    if written is None or _content(written.state) != _content(state):
        cause = "its layout cannot be edited safely, so it was left as it is"
        raise AssetError("assets-layout", cause, "Give each asset its own [assets.NAME] table.", path)
    return written


def _lay_over(
    table: KeyPath,
    old: Mapping[str, Value],
    new: Mapping[str, Value],
    gone: list[KeyPath],
    changes: dict[KeyPath, Value],
) -> None:
    gone += [(*table, name) for name in old if name not in new]
    changes |= {(*table, name): value for name, value in new.items() if old.get(name) != value}


def _keys(recipe: Recipe) -> dict[str, Value]:
    """Those that differ from their defaults."""
    built = recipe.built and {key: value for key, value in asdict(recipe.built).items() if value}
    values = {key: getattr(recipe, key) for key in KEYS}
    values |= {"steps": [str(step) for step in recipe.steps], "built": built}
    return {**{key: value for key, value in values.items() if value}, **recipe.extras}


def _renames(old: RecipeBook, new: RecipeBook) -> dict[str, str]:
    """An entry that comes back under another name keeps its place and its comments."""
    gone = {_identity(each): key for key, each in old.entries.items() if key not in new.entries}
    come = {_identity(each): key for key, each in new.entries.items() if key not in old.entries}
    return {key: come[identity] for identity, key in gone.items() if identity in come}


def _identity(recipe: Recipe) -> str:
    return recipe.source or repr(recipe)


def _content(book: RecipeBook) -> object:
    """Without the other keys' values, which may hold a NaN that equals nothing."""
    entries = {key: each for key, each in book.entries.items() if each or each.extras}
    return book.searches, {
        key: (replace(each, extras={}), set(each.extras), each.labels, each.credit)
        for key, each in entries.items()
    }
