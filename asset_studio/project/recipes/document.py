"""The open assets.toml."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from asset_studio.core.signal import Signal
from asset_studio.project.documents.document import TextDocument
from asset_studio.project.documents.format import Merged, Precedence, Snapshot
from asset_studio.project.documents.lock import WriteLock
from asset_studio.project.recipes.reader import read_recipes
from asset_studio.project.recipes.recipe import Recipe, RecipeBook

if TYPE_CHECKING:
    from asset_studio.project.documents.merging import Merger
    from asset_studio.project.recipes.status import RecipeStatus


class RecipesFormat:
    """The `DocumentFormat` of assets.toml."""

    kind = "assets"
    empty = RecipeBook()

    def read(self, data: bytes, path: str, known: Sequence[RecipeBook] = ()) -> Snapshot[RecipeBook]:
        return read_recipes(data, path)

    def write(self, authored: Snapshot[RecipeBook], state: RecipeBook, path: str) -> Snapshot[RecipeBook]:
        from asset_studio.project.recipes.writer import write_recipes

        return write_recipes(authored, state, path)

    def merge(
        self, base: RecipeBook, ours: RecipeBook, theirs: RecipeBook, side: Precedence
    ) -> Merged[RecipeBook]:
        """A recipe counts as a whole, since its hashes are of all of it. Its other keys merge one by one."""
        from asset_studio.project.documents.merging import Merger

        merger, changes = Merger(side), {}
        for key in {**base.entries, **ours.entries}:
            entries = [book.entries.get(key, Recipe()) for book in (base, ours, theirs)]
            if entries[0] != entries[1]:
                recipe = merger.value(f'the recipe of "{key}"', *(replace(e, extras={}) for e in entries))
                changes[key] = replace(recipe, extras=merge_extras(merger, key, *entries))
        searches = merger.table("the search", base.searches, ours.searches, theirs.searches)
        return Merged(replace(theirs.updated(changes), searches=searches), tuple(merger.conflicts))

    def follow_rename(self, state: RecipeBook, old: str, new: str, wanted: RecipeBook) -> RecipeBook:
        if old not in state.entries or old in wanted.entries or new in state.entries:
            return state
        recipe, there = state.entries[old], wanted.entries.get(new, Recipe()).built
        return state.updated({old: Recipe(), new: recipe.moved_to(there.path) if there else recipe})


def merge_extras(merger: "Merger", key: str, base: Recipe, ours: Recipe, theirs: Recipe) -> dict[str, Any]:
    """Key by key, but tag by tag: two people who tag one asset do not disagree."""
    old, mine, other = (each.labels.tags for each in (base, ours, theirs))
    if old != mine != other != old:
        kept = (tag for tag in (*other, *mine) if tag not in old or (tag in mine and tag in other))
        tags = tuple(dict.fromkeys(kept))
        ours, theirs = (each.with_labels(replace(each.labels, tags=tags)) for each in (ours, theirs))
    return merger.table(f'of "{key}", the key', base.extras, ours.extras, theirs.extras)


class RecipeDocument(TextDocument[RecipeBook]):
    """A game's recipes and labels. Every change is written at once, so none is ever unsaved."""

    def __init__(self, path: Path | None, lock: WriteLock | None = None) -> None:
        self.statuses: Mapping[str, RecipeStatus] = {}
        """By asset name, as last surveyed. The window keeps them current."""
        self.stale: frozenset[str] = frozenset()
        self.statuses_changed: Signal[()] = Signal()
        super().__init__(RecipesFormat(), path, lock)

    def reread(self) -> bool:
        is_new = super().reread()
        if self.dirty:  # the file is gone, and its recipes with it
            self.base = self.saved
            self.set_state(self.saved)
        return is_new

    def require_readable(self) -> RecipeBook:
        if self.error:
            raise self.error
        return self.state

    def set_statuses(self, statuses: Mapping[str, "RecipeStatus"]) -> None:
        if statuses != self.statuses:
            self.statuses = statuses
            self.stale = frozenset(name for name, each in statuses.items() if each.is_stale)
            self.statuses_changed.emit()
