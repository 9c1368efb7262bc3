"""What a load announces."""

from collections.abc import Callable
from dataclasses import dataclass

from asset_studio.core.signal import Signal

LOADED = "asset:loaded"
FAILED = "asset:failed"


@dataclass(frozen=True, slots=True)
class AssetEvent:
    """The outcome of one load, as its subscribers get it."""

    event: str
    path: str
    """As the caller gave it."""
    url: str
    """Empty exactly when the path was refused."""
    reason: str | None = None


class Events:
    """Tells subscribers of each load.

    Handlers run on the thread that loaded, in the order that they subscribed.
    """

    def __init__(self) -> None:
        self._signals: dict[str, Signal[AssetEvent]] = {LOADED: Signal(), FAILED: Signal()}

    def on(self, name: str, handler: Callable[[AssetEvent], object]) -> Callable[[], None]:
        """Returns a function that unsubscribes."""
        if name not in self._signals:
            raise ValueError(f'there is no event "{name}"; there are "{LOADED}" and "{FAILED}"')
        return self._signals[name].connect(handler)

    def emit(self, event: AssetEvent) -> None:
        self._signals[event.event].emit(event)
