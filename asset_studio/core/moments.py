"""The three moments at which a game loads: for the run, for a level, and during a tick."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Self, TypeVar

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError

if TYPE_CHECKING:
    from concurrent.futures import Future

Value = TypeVar("Value")


class Moment(StrEnum):
    """When a game loads something, which decides how long it is held."""

    GAME = "game"
    LEVEL = "level"
    TICK = "tick"


@dataclass(eq=False)
class _TickLoad:
    """A load that a tick has asked for, and what to do when it ends."""

    future: "Future[Any]"
    install: Callable[[Any], object]
    on_error: Callable[[AssetError], object] | None


@dataclass(eq=False)
class World:
    """An open level. `loaded` is what its load returned, and `actors` what its build made of that."""

    assets: Assets
    loaded: Any
    actors: Any = None
    _requests: list[_TickLoad] = field(default_factory=list, init=False, repr=False)

    @property
    def in_flight(self) -> int:
        return len(self._requests)

    def request(
        self,
        load: Callable[[Assets], Value],
        install: Callable[[Value], object],
        on_error: Callable[[AssetError], object] | None = None,
    ) -> "Future[Value]":
        """Starts `load` on a thread. The first `tick` after it arrives calls `install`, or `on_error`."""
        from concurrent.futures import ThreadPoolExecutor

        thread = ThreadPoolExecutor(1, "tick-load")
        future = thread.submit(load, self.assets)
        thread.shutdown(wait=False)
        self._requests.append(_TickLoad(future, install, on_error))
        return future

    def tick(self) -> None:
        """Installs what has arrived, and never waits. A failure that has no `on_error` is raised here."""
        for request in [each for each in self._requests if each.future.done()]:
            self._requests.remove(request)
            error = request.future.exception()
            if isinstance(error, AssetError) and request.on_error:
                request.on_error(error)
            else:
                request.install(request.future.result())

    def close(self) -> None:
        """What is still in flight is announced when it arrives, but never installed."""
        self._requests.clear()


class Game:
    """Runs a game's loads at their moments.

    Outlives its levels, so one subscription to `assets.events`, made first, sees every load.
    """

    def __init__(self, assets: Assets | None = None) -> None:
        self.assets = assets or Assets()
        self.held: Any = None
        self.world: World | None = None

    def initialize(self, load: Callable[[Assets], Value]) -> Value:
        """Loads what the whole run needs, and keeps it as `held`."""
        value = self.held = load(self.assets)
        return value

    def open_level(
        self, load: Callable[[Assets], Value], build: Callable[[Value], object] | None = None
    ) -> World:
        """Runs `load` to its end, on every opening, and only then `build`.

        An error that `load` lets escape is fatal to the opening: the level that was open stays open.
        """
        loaded = load(self.assets)
        world = World(self.assets, loaded, build(loaded) if build else None)
        self.close()
        self.world = world
        return world

    def close(self) -> None:
        """Ends the open level."""
        if self.world:
            self.world.close()
        self.world = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
