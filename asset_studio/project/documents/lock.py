"""One writer at a time in a game, across processes."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.core.files import disk_errors, write_atomic

STORE_NAME = ".asset-studio"
WAIT_SECONDS = 20.0


def store_folder(parent: Path) -> Path:
    """Makes the folder that git ignores. `parent` is never made: if it is gone, the game was moved."""
    folder = parent / STORE_NAME
    with disk_errors(str(parent)):
        if not parent.is_dir():
            cause = "this folder was moved or deleted, so nothing was written"
            raise AssetError(
                "folder-gone", cause, "Put it back, or open the game where it is now.", str(parent)
            )
        folder.mkdir(exist_ok=True)
        if not (folder / ".gitignore").exists():
            write_atomic(folder / ".gitignore", b"*\n")
    return folder


@dataclass(frozen=True, slots=True)
class WriteLock:
    """Keeps other writers out while a game's files and documents change. The system frees it on a kill."""

    game: Path | None = None
    wait_seconds: float = WAIT_SECONDS

    def owner_of(self, file: Path) -> Path:
        """The folder whose lock guards a document: the game's, or its own if it lies elsewhere."""
        real = Path(os.path.realpath(file))
        game = self.game and Path(os.path.realpath(self.game))
        return game if game and real.is_relative_to(game) else real.parent

    @contextmanager
    def holding(self, *documents: Path, game: bool = False) -> Iterator[None]:
        """A thread that holds it may take it again."""
        from filelock import FileLock, Timeout

        owners = [Path(os.path.realpath(self.game))] if game and self.game else []
        with ExitStack() as held:
            for owner in dict.fromkeys([*owners, *map(self.owner_of, documents)]):
                lock = FileLock(store_folder(owner) / "lock", is_singleton=True)
                with disk_errors(lock.lock_file):
                    try:
                        held.enter_context(lock.acquire(self.wait_seconds))
                    except Timeout as error:
                        cause = "another Asset Studio is writing here, so nothing was changed"
                        raise AssetError(
                            "busy", cause, "Try again when it has finished.", str(owner)
                        ) from error
            yield
