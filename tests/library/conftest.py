import pytest

from tests.support.library import RunningLibrary


@pytest.fixture
def start(tmp_path):
    """Opens a window's worth of library on some places, and waits for its index."""
    running = []

    def start(*places, game=tmp_path / "game", target=None):
        running.append(RunningLibrary(game, *places, target=target))
        return running[-1].settle()

    yield start
    for each in running:
        each.close()
