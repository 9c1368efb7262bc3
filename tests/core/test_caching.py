import threading
from concurrent.futures import ThreadPoolExecutor

from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.material import Picture
from tests.support.gltf import png


class Meeting(Picture):
    """It decodes only once another thread is decoding too."""

    def __init__(self, barrier):
        super().__init__("meeting", png((255, 0, 0)))
        self._barrier = barrier

    def _decode(self):
        self._barrier.wait()
        return super()._decode()


def at_once(read, *values):
    with ThreadPoolExecutor(len(values)) as threads:
        return list(threads.map(read, values))


def test_two_pictures_decode_at_once():
    barrier = threading.Barrier(2, timeout=20)
    assert all(at_once(lambda picture: picture.image, Meeting(barrier), Meeting(barrier)))


def test_two_clips_decode_at_once():
    barrier = threading.Barrier(2, timeout=20)

    def decode():
        barrier.wait()
        return (), ()

    assert at_once(lambda clip: clip.duration, Clip(0, "a", decode), Clip(1, "b", decode)) == [0, 0]


def test_threads_that_race_for_one_picture_get_the_same_image():
    picture = Meeting(threading.Barrier(2, timeout=20))
    first, second = at_once(lambda each: each.image, picture, picture)
    assert first is second is picture.image and first.pixels[0, 0].tolist() == [255, 0, 0, 255]
