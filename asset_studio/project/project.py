"""One open game: the separate objects that describe it, tied together."""

import copy
import os
from functools import cached_property
from typing import TYPE_CHECKING

from asset_studio.core.assets import Assets
from asset_studio.core.signal import Signal
from asset_studio.project.catalogue import Catalogue
from asset_studio.project.detection import PACKAGE_FILE
from asset_studio.project.documents.lock import WAIT_SECONDS, WriteLock
from asset_studio.project.history import History
from asset_studio.project.listing import Listing
from asset_studio.project.location import Location
from asset_studio.project.packs.document import PackDocument
from asset_studio.project.packs.state import SETTING_KEYS
from asset_studio.project.rehearsal.live import Rehearsal

if TYPE_CHECKING:
    from asset_studio.project.recipes.document import RecipeDocument
    from asset_studio.project.recipes.status import Surveyor
    from asset_studio.project.store.originals import Store


class Project:
    """One open game. It reads packs.toml and lists the assets, but judges none.

    A given `target` overrides the file's. A write waits `lock_wait` seconds for another writer.
    `earlier` is this game under another root, whose unsaved edits and history it takes over.
    """

    def __init__(
        self,
        location: Location,
        target: str | None = None,
        lock_wait: float = WAIT_SECONDS,
        earlier: "Project | None" = None,
    ) -> None:
        self.location = location
        self.assets = Assets(location.root)
        if earlier is None:
            found = location.found.settings if location.found else None
            self.history = History()
            self.packs = PackDocument(location.packs_file, WriteLock(location.game, lock_wait), found)
        else:
            self.history, self.packs, self.recipes = earlier.history, earlier.packs, earlier.recipes
        self.target_changed: Signal[()] = Signal()
        """To another engine, or to the same with other decoders or another base URL."""
        self.root_changed: Signal[()] = Signal()
        """The packs name another assets folder now. `at_new_root` opens it."""
        self._followed = self.packs.state
        self.target = self._followed.engine(target)
        listing = self._listing()
        self.catalogue = Catalogue(listing.scan(self.target, self.assets), listing)
        # Connected first, so that every other listener already finds the new target.
        self._stop_following = self.packs.changed.connect(self._follow_packs)
        self.rehearsal = Rehearsal(self.packs, self.catalogue, lambda: self.target, location.root)

    @property
    def listing(self) -> Listing:
        return self.catalogue.listing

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

    def snapshot(self) -> "Project":
        """For another thread to read: later verdicts and scans do not reach its catalogue."""
        twin = copy.copy(self)
        twin.catalogue = self.catalogue.snapshot()
        return twin

    def set_target(self, name: str) -> None:
        """Looks at the game as another engine would, and leaves the packs as they are."""
        target, listing = self.packs.state.engine(name), self._listing()
        is_other = target is not self.target
        if is_other or listing != self.listing:
            scan = listing.scan(target, self.assets)
            self.target, self.catalogue.listing = target, listing
            self.catalogue.set_scan(scan)
        if is_other:
            self.target_changed.emit()

    def at_new_root(self) -> "Project":
        """The game under the root that its packs name now. This project is not to be used afterwards."""
        moved = Project(self.location.with_root(self.packs.state.root), self.target.name, earlier=self)
        self._stop_following()
        return moved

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
        old, new = self._followed, self.packs.state
        self._followed, location = new, self.location
        if new.root != old.root:
            location = location.with_root(new.root)
        moves = location.root != self.location.root
        if not moves:
            self.location = location
        if any(getattr(new, key) != getattr(old, key) for key in SETTING_KEYS):
            self.set_target(self.target.name if new.target == old.target else new.target)
        if moves:
            self.root_changed.emit()

    def _listing(self) -> Listing:
        folder = self.location.assets_folder
        holds_code = folder is not None and os.path.lexists(folder / PACKAGE_FILE)
        return Listing(self.packs.state.ignore, self.location.has_root or holds_code)
