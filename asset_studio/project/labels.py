"""A game's favourites, tags, credits and saved searches. Each change is saved at once, and can be undone."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from asset_studio.core.errors import AssetError
from asset_studio.core.text import plural
from asset_studio.project.documents.revision import Replay, Revision
from asset_studio.project.project import Project
from asset_studio.project.query import parse_query
from asset_studio.project.recipes.recipe import Labels, Recipe, RecipeBook
from asset_studio.project.words import clean_tag, fold
from asset_studio.targets.verdict import Asset


def can_label(project: Project) -> bool:
    """Not in a zip or at a URL, nor while assets.toml does not parse."""
    return project.recipes.path is not None and project.recipes.error is None


def labels_of(project: Project, asset: Asset) -> Labels:
    return project.recipes.state.labels_of(asset)


def all_tags(project: Project) -> Counter[str]:
    return Counter(tag for labels in _in_use(project) for tag in labels.tags)


def all_kits(project: Project) -> Counter[str]:
    return Counter(labels.kit for labels in _in_use(project) if labels.kit)


def saved_searches(project: Project) -> Mapping[str, str]:
    return project.recipes.state.searches


def set_favourite(project: Project, assets: Sequence[Asset], on: bool) -> None:
    label = f"Add {_named(assets)} to favourites" if on else f"Remove {_named(assets)} from favourites"
    _relabel(project, label, assets, lambda labels: replace(labels, favourite=on))


def change_tags(
    project: Project, assets: Sequence[Asset], add: Iterable[str] = (), remove: Iterable[str] = ()
) -> None:
    """A tag that the game has already keeps its spelling, so that `Cast` and `cast` do not become two."""
    spelt = {fold(tag): tag for tag in all_tags(project)}
    dropped = set(map(fold, remove))
    added = {
        key: tag if key in dropped else spelt.get(key, tag)
        for tag in map(clean_tag, add)
        if (key := fold(tag))
    }

    def change(labels: Labels) -> Labels:
        kept = [tag for tag in labels.tags if fold(tag) not in dropped]
        had = set(map(fold, kept))
        return replace(labels, tags=(*kept, *(tag for key, tag in added.items() if key not in had)))

    _relabel(project, f"{'Tag' if added else 'Untag'} {_named(assets)}", assets, change)


def change_credits(project: Project, assets: Sequence[Asset], fields: Mapping[str, str]) -> None:
    """Sets these fields of `Credit`, by name, and leaves the rest as each asset has them."""
    texts = {name: clean_tag(text) for name, text in fields.items()}
    label = f"Edit the credit of {_named(assets)}"
    _change_entries(project, label, assets, lambda entry: entry.with_credit(replace(entry.credit, **texts)))


def save_search(project: Project, name: str, text: str) -> None:
    """It replaces one of the same name."""
    parse_query(text)
    name = _search_name(name)
    _change_searches(project, f"Save the search {name}", lambda searches: {**searches, name: text.strip()})


def delete_search(project: Project, name: str) -> None:
    _change_searches(
        project,
        f"Delete the search {name}",
        lambda searches: {key: text for key, text in searches.items() if key != name},
    )


def rename_search(project: Project, old: str, new: str) -> None:
    new = _search_name(new)

    def change(searches: Mapping[str, str]) -> Mapping[str, str]:
        if new != old and new in searches:
            raise AssetError("bad-name", f'there is already a search "{new}"', "Choose another name.")
        return {new if key == old else key: text for key, text in searches.items()}

    _change_searches(project, f"Rename the search {old}", change)


@dataclass(frozen=True, slots=True)
class _SavedEdit:
    """Changes assets.toml alone. No file needs its original kept, so it takes no step of the store."""

    change: Revision[RecipeBook] | Replay[RecipeBook]

    def apply(self) -> "_SavedEdit":
        document = self.change.document
        with document.lock.holding(document.make_folder()):
            rewrite = self.change.prepare((), file_is_done=False)
            rewrite.write()
        return _SavedEdit(rewrite.finish())


def _change(project: Project, label: str, change: Callable[[RecipeBook], RecipeBook]) -> None:
    recipes = project.recipes
    if recipes.path is None:
        cause = "a zip or a URL has no assets.toml to keep that in"
        raise AssetError("read-only", cause, "Add it to the library, or import from it.")
    recipes.require_current()
    if change(recipes.state) != recipes.state:
        project.history.do(label, _SavedEdit(Revision(recipes, change)))


def _relabel(
    project: Project, label: str, assets: Sequence[Asset], change: Callable[[Labels], Labels]
) -> None:
    _change_entries(project, label, assets, lambda entry: entry.with_labels(change(entry.labels)))


def _change_entries(
    project: Project, label: str, assets: Sequence[Asset], change: Callable[[Recipe], Recipe]
) -> None:
    def change_book(book: RecipeBook) -> RecipeBook:
        return book.updated({book.key_of(asset): change(book.of(asset)) for asset in assets})

    _change(project, label, change_book)


def _change_searches(
    project: Project, label: str, change: Callable[[Mapping[str, str]], Mapping[str, str]]
) -> None:
    _change(project, label, lambda book: replace(book, searches=change(book.searches)))


def _search_name(typed: str) -> str:
    if name := clean_tag(typed):
        return name
    raise AssetError("bad-name", "a saved search needs a name", "Type one.")


def _in_use(project: Project) -> Iterable[Labels]:
    """An entry may outlast a file that was deleted outside the studio."""
    return map(project.recipes.state.labels_of, (*project.catalogue.assets, *project.catalogue.ignored))


def _named(assets: Sequence[Asset]) -> str:
    return assets[0].name if len(assets) == 1 else plural(len(assets), "asset")
