import pytest

from tests.support.games import tone, write_files
from tests.support.recipes import dancer


@pytest.fixture
def game(tmp_path):
    files = {"assets/meshes/walker.glb": dancer("Spin"), "assets/sound/hit.wav": tone(1.0), "main.roc": ""}
    return write_files(tmp_path / "game", files)
