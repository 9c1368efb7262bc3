"""Which of a game's assets came from which item of the library. It compares hashes, and reads no file."""

import hashlib
import os
import posixpath
from collections import defaultdict
from collections.abc import Mapping

from asset_studio.core.sky import FACES
from asset_studio.project.library.items import LibraryItem, library_key
from asset_studio.project.project import Project
from asset_studio.project.recipes.recipe import hash_of, split_stored
from asset_studio.project.recipes.sources import stored_below


def item_hashes(contents: Mapping[str, bytes]) -> tuple[str, ...]:
    """Of the folder that the store would keep these files in, and then of a lone file itself."""
    if not contents:
        return ()
    folder = posixpath.basename(split_stored(next(iter(stored_below(contents)[0].values())))[0])
    return (folder, *(hashlib.sha256(data).hexdigest() for data in contents.values() if len(contents) == 1))


class OwnedItems:
    """Knows a game's assets by their contents and their sources, as they were when it was made."""

    def __init__(self, project: Project) -> None:
        self._names: dict[str, str] = {}
        """By digest, by the hash of a stored source, and by the key of a followed one."""
        self._repaired: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        """Those that were copied in and changed later. Their path in the game is part of the hash."""
        catalogue, book, game = project.catalogue, project.recipes.state, project.location.game
        home = os.path.realpath(game) if game else ""
        for asset in catalogue.assets:
            if (facts := catalogue.facts(asset.name)) and facts.digest:
                self._names.setdefault(facts.digest, asset.name)
        # To an engine that has no skies, one is six images.
        by_path = {each.path.removesuffix(f"/{FACES[0]}.png"): each.name for each in catalogue.assets}
        for key, recipe in book:
            name = key if catalogue.get(key) else by_path.get(recipe.built.path if recipe.built else key)
            if name and recipe.is_followed:
                path = posixpath.join(recipe.source, *recipe.faces[:1])
                self._names.setdefault(library_key(home, path), name)
            elif name:
                folder, path = split_stored(recipe.source)
                self._names.setdefault(found := posixpath.basename(folder), name)
                self._repaired[posixpath.splitext(posixpath.basename(path))[0]].append((path, found, name))

    def name_of(self, item: LibraryItem) -> str | None:
        for mark in (item.key, item.facts.digest if item.facts else "", *item.hashes[:1]):
            if name := self._names.get(mark):
                return name
        for path, found, name in self._repaired.get(item.caption, ()) if item.hashes[1:] else ():
            if hash_of({path: item.hashes[1]}) == found:
                return name
        return None
