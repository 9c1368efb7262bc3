"""What every engine answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from asset_studio.core.assets import Assets
from asset_studio.core.errors import Advice
from asset_studio.core.gltf.model import Model, Primitive
from asset_studio.core.look import Look
from asset_studio.targets.hosting import BaseHost
from asset_studio.targets.naming import Naming
from asset_studio.targets.steps import PastedLine, VerdictOf
from asset_studio.targets.traits import Traits, Wording
from asset_studio.targets.verdict import Asset, Kind, Scan, Verdict


@dataclass(frozen=True, slots=True)
class EngineView:
    """A mesh as the engine will draw it. Its nodes and clips keep the file's indices."""

    model: Model | None
    """The fallback if the file is refused, or None where the engine has no fallback."""
    reason: str | None = None
    skipped_channels: frozenset[tuple[int, int]] = frozenset()
    """(clip index, `Channel.index`) of each channel that the engine does not play."""
    node_names: Mapping[int, str] = field(default_factory=dict)
    """By node index, the name that the game must use, where the engine rewrites it."""
    merged: Mapping[Primitive, tuple[tuple[int, range], ...]] = field(default_factory=dict)
    """For a primitive that the engine has merged: the file's nodes in it, each with its run of indices."""


class Target(Protocol):
    """All that is known of one engine. It has no state, and it is sent to workers, so it must pickle."""

    @property
    def name(self) -> str: ...

    @property
    def look(self) -> Look: ...

    @property
    def has_ids(self) -> bool:
        """Whether a Manifest's entries have ids (rocco) or URLs (web). It tells nothing else."""

    @property
    def naming(self) -> Naming: ...

    @property
    def traits(self) -> Traits: ...

    @property
    def wording(self) -> Wording: ...

    def scan(self, assets: Assets) -> Scan:
        """Lists the root. It reads no file."""

    def why_ignored(self, path: str) -> Advice | None:
        """Why a file at this path under the root would not be listed or used, going by the path alone."""

    def judge(self, assets: Assets, asset: Asset) -> Verdict:
        """Never raises for a bad or missing file: that is a verdict."""

    def judge_bytes(self, data: bytes, kind: Kind, path: str) -> Verdict:
        """The verdict on a mesh, sound or image that is not on disk yet, and has no side files."""

    def engine_view(self, assets: Assets, asset: Asset) -> EngineView:
        """For a mesh. Never raises for a bad file."""

    def builtin_meshes(self) -> Mapping[str, Model]:
        """The meshes that the engine makes itself, by name, in id order. The first is the fallback."""

    def host(
        self,
        listed: Mapping[str, Asset],
        verdict_of: VerdictOf,
        root: str,
        capacity: Mapping[str, int],
        after_load: Callable[[], object],
    ) -> BaseHost:
        """A fresh run. Raises `AssetError` for a `[capacity]` that the engine would not start with.

        A host whose use can fall again within a step calls `after_load` after each Load.
        """

    def read_log(self, text: str) -> list[PastedLine]:
        """The lines about assets, in text copied from a running game's log."""


def rules_key(target: Target) -> str:
    """Differs between any two targets whose verdicts may, for the keys of caches."""
    return "+".join((target.name, *sorted(target.traits.decoders)))
