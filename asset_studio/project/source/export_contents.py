"""What an export is made from."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from asset_studio.project.packs.state import PackSet
from asset_studio.project.project import Project
from asset_studio.targets.verdict import Asset, Verdict


@dataclass(frozen=True, slots=True)
class ExportContents:
    """The packs, and what is known of the assets in them, at one moment. Any thread may read it."""

    state: PackSet
    game: Path | None
    base_url: str
    """What comes before a path, where the game fetches its files."""
    assets: Mapping[str, Asset]
    """By the pack's entry, for those that reach an asset."""
    verdicts: Mapping[str, Verdict]
    """By the asset's name."""

    @classmethod
    def of(cls, project: Project) -> "ExportContents":
        """Reads no file."""
        state, catalogue, target = project.packs.state, project.catalogue, project.target
        base_url = "" if target.has_ids else state.base_url or ""
        reached = {entry: catalogue.get(target.naming.asset_name(entry)) for entry in state.packed}
        assets = {entry: asset for entry, asset in reached.items() if asset and not asset.ignored}
        verdicts = {
            each.name: verdict for each in assets.values() if (verdict := catalogue.verdict(each.name))
        }
        slash = "/" if base_url and not base_url.endswith("/") else ""
        return cls(state, project.location.game, base_url + slash, assets, verdicts)

    @property
    def unjudged(self) -> list[Asset]:
        return [each for each in dict.fromkeys(self.assets.values()) if each.name not in self.verdicts]

    @property
    def clips(self) -> dict[str, list[str]]:
        """The names of each entry's clips."""
        return {entry: [clip.name for clip in self.verdict(entry).clips] for entry in self.assets}

    def verdict(self, entry: str) -> Verdict:
        """An empty one where there is no such asset."""
        asset = self.assets.get(entry)
        return (self.verdicts.get(asset.name) if asset else None) or Verdict()

    def url(self, entry: str) -> str:
        return self.base_url + entry
