"""Conversions made ahead of an import, to be looked at. They are kept on disk for the import to reuse."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.core.files import read_file
from asset_studio.jobs.importing.candidate import Conversion
from asset_studio.jobs.importing.conversion import Converted, convert, refusal
from asset_studio.jobs.workers.running import Runner
from asset_studio.repair.outcome import Outcome
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind

_SKY_SIZE = 384
"""Enough to look around in, and quick to make again when a slider moves."""


@dataclass(frozen=True, slots=True)
class Trial:
    """How one conversion turned out, and where its result can be looked at."""

    outcome: Outcome
    root: str
    asset: Asset
    """Under `root`: the result, or the download's own file if there is none."""
    tails: tuple[str, ...] = ()
    converted: Converted | None = None
    """Without its files."""


class Trials:
    """Makes and keeps the trials for one target. Its methods may run on several threads at once."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="asset-studio-import-", ignore_cleanup_errors=True)
        self._numbers = count()
        self._made: dict[Conversion, Trial] = {}

    def try_out(self, conversion: Conversion, target: Target, run: Runner) -> Trial:
        if conversion.kind is Kind.SKY:
            size = min(conversion.sky.size or _SKY_SIZE, _SKY_SIZE)
            conversion = replace(conversion, sky=replace(conversion.sky, size=size))
        if conversion not in self._made:
            self._made[conversion] = self._keep(conversion, _convert(conversion, target, run))
        return self._made[conversion]

    def convert(self, conversion: Conversion, target: Target, run: Runner) -> Converted:
        """As `conversion.convert`, without doing again what a trial did."""
        if (trial := self._made.get(conversion)) and trial.converted:
            with suppress(AssetError):
                files = {tail: read_file(Path(trial.root, f"new{tail}")) for tail in trial.tails}
                return replace(trial.converted, files=files)
        return _convert(conversion, target, run)

    def convert_and_keep(self, conversion: Conversion, target: Target, run: Runner) -> Converted:
        """At full size, for an import that may yet need the dialog."""
        if conversion in self._made:
            return self.convert(conversion, target, run)
        converted = _convert(conversion, target, run)
        self._made[conversion] = self._keep(conversion, converted)
        return converted

    def failed(self, conversion: Conversion, error: AssetError) -> Trial:
        """Stands for a trial that ended in `error`."""
        return self._keep(conversion, Converted(refusal(conversion, error)))

    def close(self) -> None:
        self._folder.cleanup()

    def _keep(self, conversion: Conversion, converted: Converted) -> Trial:
        root = Path(self._folder.name, str(next(self._numbers)))
        # A refused file is as it was, and would be parted from its side files here.
        tails = tuple(converted.files) if converted.outcome.after.loads else ()
        if tails:
            # With no room, or closed meanwhile, the download itself is shown.
            with suppress(OSError):
                root.mkdir()
                (root / "new").mkdir()
                for tail, data in converted.files.items():
                    (root / f"new{tail}").write_bytes(data)
                path = "new" if conversion.kind is Kind.SKY else f"new{tails[0]}"
                asset = Asset(path, conversion.kind, path)
                return Trial(converted.outcome, str(root), asset, tails, replace(converted, files={}))
        path = conversion.candidate.paths[0]
        kind = Kind.IMAGE if conversion.kind is Kind.SKY else conversion.kind
        refused = None if tails else converted
        return Trial(
            converted.outcome, conversion.candidate.source.root, Asset(path, kind, path), (), refused
        )


def _convert(conversion: Conversion, target: Target, run: Runner) -> Converted:
    try:
        return run(partial(convert, conversion, target), conversion.candidate.paths[0])
    except AssetError as error:
        return Converted(refusal(conversion, error))
