import pytest

from asset_studio.render.quality import Quality
from asset_studio.ui.offscreen import open_headless
from tests.support.pictures import SIZE, front


@pytest.fixture(scope="module")
def headless():
    with open_headless() as opened:
        yield opened


@pytest.fixture
def draw(headless):
    def picture(scene, camera=None, size=SIZE, quality=Quality.FAST):
        return headless.picture(scene, camera or front(), size, quality)

    return picture
