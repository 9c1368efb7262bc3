"""Conversions made ahead of an import, to be looked at. They are kept on disk for the import to reuse."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.core.files import read_file
from asset_studio.jobs.importing.candidate import Recipe
from asset_studio.jobs.importing.conversion import Converted, convert
from asset_studio.repair.outcome import Outcome
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind

_SKY_SIZE = 384
"""Enough to look around in, and quick to make again when a slider moves."""


@dataclass(frozen=True, slots=True)
class Trial:
    outcome: Outcome
    root: str
    asset: Asset
    """Under `root`: the result, or the download's own file if there is none."""
    tails: tuple[str, ...] = ()


class Trials:
    """For one target. Its methods may run on several threads at once."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="asset-studio-import-", ignore_cleanup_errors=True)
        self._numbers = count()
        self._made: dict[Recipe, Trial] = {}

    def try_out(self, recipe: Recipe, target: Target) -> Trial:
        if recipe.kind is Kind.SKY:
            size = min(recipe.sky.size or _SKY_SIZE, _SKY_SIZE)
            recipe = replace(recipe, sky=replace(recipe.sky, size=size))
        if recipe not in self._made:
            self._made[recipe] = self._keep(recipe, convert(recipe, target))
        return self._made[recipe]

    def convert(self, recipe: Recipe, target: Target) -> Converted:
        """As `conversion.convert`, without doing again what a trial did."""
        if (trial := self._made.get(recipe)) and trial.tails:
            with suppress(AssetError):
                files = {tail: read_file(Path(trial.root, f"new{tail}")) for tail in trial.tails}
                return Converted(trial.outcome, files)
        return convert(recipe, target)

    def close(self) -> None:
        self._folder.cleanup()

    def _keep(self, recipe: Recipe, converted: Converted) -> Trial:
        root, tails = Path(self._folder.name, str(next(self._numbers))), tuple(converted.files)
        if tails:
            # With no room, or closed meanwhile, the download itself is shown.
            with suppress(OSError):
                root.mkdir()
                (root / "new").mkdir()
                for tail, data in converted.files.items():
                    (root / f"new{tail}").write_bytes(data)
                path = "new" if recipe.kind is Kind.SKY else f"new{tails[0]}"
                return Trial(converted.outcome, str(root), Asset(path, recipe.kind, path), tails)
        path = recipe.candidate.paths[0]
        kind = Kind.IMAGE if recipe.kind is Kind.SKY else recipe.kind
        return Trial(converted.outcome, recipe.candidate.source.root, Asset(path, kind, path))
