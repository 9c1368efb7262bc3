"""One open game: the separate objects that describe it, tied together."""

from functools import cached_property
from typing import TYPE_CHECKING

from asset_studio.core.assets import Assets
from asset_studio.core.signal import Signal
from asset_studio.project.catalogue import Catalogue
from asset_studio.project.documents.lock import WAIT_SECONDS, WriteLock
from asset_studio.project.history import History
from asset_studio.project.location import Location
from asset_studio.project.packs.document import PackDocument
from asset_studio.project.rehearsal.live import Rehearsal
from asset_studio.targets.registry import get_target

if TYPE_CHECKING:
    from asset_studio.project.recipes.document import RecipeDocument
    from asset_studio.project.recipes.status import Surveyor
    from asset_studio.project.store.originals import Store


class Project:
    """One open game. It reads packs.toml and lists the assets, but judges none.

    A given `target` overrides the file's. A write waits `lock_wait` seconds for another writer.
    """

    def __init__(
        self, location: Location, target: str | None = None, lock_wait: float = WAIT_SECONDS
    ) -> None:
        self.location = location
        self.assets = Assets(location.root)
        self.history = History()
        self.packs = PackDocument(location.packs_file, WriteLock(location.game, lock_wait))
        self.target_changed: Signal[()] = Signal()
        self._packs_target = self.packs.state.target
        self.target = get_target(target or self._packs_target)
        self.catalogue = Catalogue(self.target.scan(self.assets))
        # Connected first, so that every other listener already finds the new target.
        self.packs.changed.connect(self._follow_packs)
        self.rehearsal = Rehearsal(self.packs, self.catalogue, lambda: self.target, location.root)

    @cached_property
    def store(self) -> "Store":
        from asset_studio.project.store.originals import Store

        return Store(self.location, self.packs.lock, [self.packs, self.recipes])

    @cached_property
    def recipes(self) -> "RecipeDocument":
        """assets.toml, which is read on first use."""
        from asset_studio.project.recipes.document import RecipeDocument

        return RecipeDocument(self.location.recipes_file, self.packs.lock)

    @cached_property
    def surveyor(self) -> "Surveyor | None":
        """None for a zip or a URL, which have no recipes."""
        from asset_studio.project.recipes.status import Surveyor

        game, assets = self.location.game, self.location.assets_folder
        return Surveyor(game, assets) if game and assets else None

    def set_target(self, name: str) -> None:
        """Looks at the game as another engine would, and leaves the packs as they are."""
        if name == self.target.name:
            return
        target = get_target(name)
        scan = target.scan(self.assets)
        self.target = target
        self.catalogue.set_scan(scan)
        self.target_changed.emit()

    def choose_target(self, name: str) -> None:
        """Makes `name` the game's own target, as an edit to its packs, where they can be saved."""
        if self.packs.path and not self.packs.error and name != self.packs.state.target:
            self.history.do(f"Set the target to {name}", self.packs.edit(self.packs.state.with_target(name)))
        self.set_target(name)

    def name_of(self, path: str) -> str | None:
        """The asset that the file at `path` is, or is a part of."""
        assets = (*self.catalogue.assets, *self.catalogue.ignored)
        return next((each.name for each in assets if f"{path}/".startswith(f"{each.path}/")), None)

    def _follow_packs(self) -> None:
        if self.packs.state.target != self._packs_target:
            self._packs_target = self.packs.state.target
            self.set_target(self._packs_target)
