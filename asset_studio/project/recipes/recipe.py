"""What assets.toml says: a source and steps for each asset, and the hashes of its last build."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from asset_studio.core.caching import cached_property
from asset_studio.project.credits.credit import Credit
from asset_studio.project.documents.lock import STORE_NAME
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.targets.verdict import Asset

SOURCES = f"{STORE_NAME}/sources"
HASH_DIGITS = 16


def hash_of(value: object) -> str:
    """Of plain data."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:HASH_DIGITS]


def steps_hash(steps: Iterable[RecipeStep]) -> str:
    return hash_of([str(step) for step in steps])


def plain_path(typed: str) -> str:
    """For one that was typed on Windows, or by a shell's completion."""
    return typed.replace("\\", "/").removeprefix("./").rstrip("/")


def is_stored(path: str) -> bool:
    return path.startswith(f"{SOURCES}/")


def split_stored(path: str) -> tuple[str, str]:
    """The folder that holds a stored source with its side files, and the path under that."""
    folder, _, inside = path.removeprefix(f"{SOURCES}/").partition("/")
    return f"{SOURCES}/{folder}", inside


@dataclass(frozen=True, slots=True)
class Built:
    """The record of an asset's last build."""

    path: str = ""
    """Of the asset, under the root. Each target has its own name for it."""
    recipe: str = ""
    steps: str = ""
    result: str = ""
    inputs: Mapping[str, str] = field(default_factory=dict)
    """The hash of each followed file that it read, by path under the game folder."""
    files: Mapping[str, str] = field(default_factory=dict)
    """The same for the files that its steps read, followed or stored."""
    earlier: tuple[str, ...] = ()
    """The results before this one, which must not be taken for new exports."""
    in_place: bool = False
    """The source lay where the asset does, so it may go on naming the files around it."""
    base: str = ""
    """Where the source was absent: the stored copy of the asset that new steps started from."""
    base_steps: str = ""
    """The hash of the steps that `base` already has."""


@dataclass(frozen=True, slots=True)
class Labels:
    """What an entry says for the sake of finding its asset."""

    favourite: bool = False
    tags: tuple[str, ...] = ()
    kit: str = ""


_NO_LABELS = Labels()


@dataclass(frozen=True, slots=True)
class Recipe:
    """One asset's entry. One with neither a source nor steps only holds `extras`, and is false."""

    source: str = ""
    """Under the game folder: a file, or the folder of a sky's faces."""
    steps: tuple[RecipeStep, ...] = ()
    lossy: bool = False
    only: tuple[str, ...] = ()
    target: str = ""
    faces: tuple[str, ...] = ()
    """A sky's six files under `source`."""
    exposure: float = 0.0
    heading: float = 0.0
    size: int = 0
    built: Built | None = None
    extras: Mapping[str, Any] = field(default_factory=dict)
    """The keys that play no part in a build, such as `tags` and `credit`."""

    def __bool__(self) -> bool:
        return bool(self.source or self.steps)

    @property
    def labels(self) -> Labels:
        """A value of another type counts as none, so that it never keeps the asset from being built."""
        tags = self.extras.get("tags")
        return Labels(
            self.extras.get("favourite") is True,
            tuple(
                each
                for each in (tags if isinstance(tags, list) else [tags])
                if each and isinstance(each, str)
            ),
            self.credit.kit,
        )

    @property
    def credit(self) -> Credit:
        return Credit.read(self.extras.get("credit"))

    def with_credit(self, credit: Credit) -> "Recipe":
        if credit == self.credit:
            return self
        return self._with_extras({"credit": credit.written_over(self.extras.get("credit"))})

    def with_labels(self, labels: Labels) -> "Recipe":
        """Only the keys that differ are touched, and the rest of `credit` stays."""
        old = self.labels
        changes: dict[str, Any] = {}
        if labels.favourite != old.favourite:
            changes["favourite"] = labels.favourite
        if labels.tags != old.tags:
            changes["tags"] = list(labels.tags)
        return self._with_extras(changes).with_credit(replace(self.credit, kit=labels.kit))

    def _with_extras(self, changes: Mapping[str, Any]) -> "Recipe":
        extras = {**self.extras, **changes}
        return replace(self, extras={key: each for key, each in extras.items() if each or key not in changes})

    @property
    def request(self) -> Request:
        """Raises `AssetError` for a bad step."""
        return Request(self.lossy, self.steps, frozenset(self.only))

    @property
    def is_followed(self) -> bool:
        return bool(self.source) and not is_stored(self.source)

    @property
    def hash(self) -> str:
        """Of what is done to the source. A stored source's path is its hash; a followed one's is an input."""
        options = float(self.exposure), float(self.heading), self.size
        return hash_of([steps_hash(self.steps), self.lossy, sorted(self.only), self.target, *options])

    @property
    def step_files(self) -> tuple[str, ...]:
        """Those that its steps name, each once."""
        return tuple(dict.fromkeys(filter(None, (step.file for step in self.steps))))

    def following(self, moves: Mapping[str, str]) -> "Recipe":
        """With the files that its steps read at their new paths. It is as stale as it was."""
        steps = tuple(each.with_file(moves[each.file]) if each.file in moves else each for each in self.steps)
        moved, built = replace(self, steps=steps), self.built
        if built is None:
            return moved
        hashes = {steps_hash(self.steps[:end]): steps_hash(steps[:end]) for end in range(len(steps) + 1)}
        built = replace(
            built,
            recipe=moved.hash if built.recipe == self.hash else built.recipe,
            steps=hashes.get(built.steps, built.steps),
            base_steps=hashes.get(built.base_steps, built.base_steps),
            files={moves.get(path, path): found for path, found in built.files.items()},
        )
        return replace(moved, built=built)

    def with_request(self, request: Request) -> "Recipe":
        return replace(self, steps=request.steps, lossy=request.lossy, only=tuple(sorted(request.only)))

    def moved_to(self, path: str) -> "Recipe":
        return replace(self, built=self.built and replace(self.built, path=path))


@dataclass(frozen=True)
class RecipeBook:
    """All the entries, by the name that they are written under."""

    entries: Mapping[str, Recipe] = field(default_factory=dict)
    searches: Mapping[str, str] = field(default_factory=dict)
    """The text of each saved search, by its name."""

    def __iter__(self) -> Iterator[tuple[str, Recipe]]:
        """Those that say how to make something."""
        return ((key, recipe) for key, recipe in self.entries.items() if recipe)

    def key_of(self, asset: Asset) -> str:
        """Its name, unless its entry was written for a target that calls it otherwise."""
        return asset.name if asset.name in self.entries else self._by_path.get(asset.path, asset.name)

    def of(self, asset: Asset) -> Recipe:
        """A false one if it has none."""
        return self.entries.get(self.key_of(asset), Recipe())

    def labels_of(self, asset: Asset) -> Labels:
        return self._labels.get(self.key_of(asset), _NO_LABELS)

    def with_result(self, result: str) -> str | None:
        """The entry that made a file with this hash."""
        return self._by_result.get(result)

    def updated(self, changes: Mapping[str, Recipe]) -> "RecipeBook":
        """An entry that holds nothing is removed."""
        entries = {**self.entries, **changes}
        kept = {key: each for key, each in entries.items() if key not in changes or each != Recipe()}
        return RecipeBook(kept, self.searches)

    @cached_property
    def _labels(self) -> dict[str, Labels]:
        return {key: each.labels for key, each in self.entries.items() if each.extras}

    @cached_property
    def _by_path(self) -> dict[str, str]:
        return {recipe.built.path: key for key, recipe in self if recipe.built}

    @cached_property
    def _by_result(self) -> dict[str, str]:
        return {recipe.built.result: key for key, recipe in self if recipe.built}
