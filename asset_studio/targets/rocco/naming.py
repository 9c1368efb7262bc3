"""A rocco name is a kind's prefix and a file's stem, and each kind has its folder."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from asset_studio.core.errors import AssetError
from asset_studio.targets.naming import Naming
from asset_studio.targets.rocco.dialects import EXTENSIONS, FOLDERS, MANUAL, PREFIXES, Dialect
from asset_studio.targets.verdict import Asset, Kind


@dataclass(frozen=True)
class RoccoNaming(Naming):
    """Turns one dialect's names into files and back."""

    dialect: Dialect = MANUAL

    @classmethod
    def of(cls, dialect: Dialect) -> "RoccoNaming":
        return cls(
            folders={kind: FOLDERS[kind] for kind in dialect.kinds},
            prefixes=tuple(filter(None, PREFIXES.values())),
            builtins=dialect.builtins,
            listed_only=True,
            has_skies=True,
            dialect=dialect,
        )

    def kind_of(self, name: str) -> Kind:
        return self.dialect.kind_of_name(name)

    def name_at(self, kind: Kind, base: str, suffix: str) -> str:
        return PREFIXES.get(kind, "") + posixpath.basename(base)

    def rival_suffixes(self, kind: Kind, suffix: str) -> tuple[str, ...]:
        return EXTENSIONS.get(kind, (suffix,))

    def why_unloadable(self, kind: Kind) -> AssetError | None:
        if kind in self.dialect.kinds:
            return None
        return AssetError("no-images", "the rocco target loads no images", "Choose the target rocco-next.")

    def candidates(self, names: Iterable[str]) -> Iterator[Sequence[Asset]]:
        for name in sorted(names, key=lambda name: (self.dialect.kinds.index(self.kind_of(name)), name)):
            kind = self.kind_of(name)
            stem = name.removeprefix(PREFIXES[kind])
            if stem.strip(".") and not any(slash in stem for slash in "/\\"):
                yield [Asset(name, kind, f"{FOLDERS[kind]}/{stem}{each}") for each in EXTENSIONS[kind]]
