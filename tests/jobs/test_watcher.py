import shutil
import sys
import threading

import pytest
import watchfiles

from asset_studio.jobs.background import watcher
from asset_studio.jobs.background.watcher import Burst, Watcher
from tests.support.games import write_files
from tests.support.systems import make_link, on_posix

pytestmark = pytest.mark.slow


class Listener:
    def __init__(self, root, *more):
        self.assets, self.packs = threading.Event(), threading.Event()
        self.watcher = Watcher(root, root.parent / "packs.toml", self.assets.set, self.packs.set, *more)
        self.watcher.start()
        assert self.assets.wait(20)

    def hears(self, change, event=None, timeout=20):
        event = event or self.assets
        while event.wait(0.4):  # until it is quiet
            event.clear()
        change()
        return event.wait(timeout)


@pytest.fixture
def listen():
    listeners = []
    yield lambda *given: listeners.append(Listener(*given)) or listeners[-1]
    for listener in listeners:
        listener.watcher.stop()


@pytest.fixture
def root(tmp_path):
    return write_files(tmp_path / "game" / "assets", {"meshes/a.glb": b"a"})


def reports(changes, until):
    """The hundredths of a second at which a burst ends, given the paths that change at each."""
    burst, times = Burst(), []
    for tick in range(until):
        burst.add(changes(tick), tick / 100)
        times += [tick] if burst.take(tick / 100) else []
    return times


def test_a_save_is_reported_soon_and_once():
    (time,) = reports(lambda tick: {"a"} if tick < 5 else set(), 300)
    assert time < 20


def test_a_branch_switch_with_pauses_is_one_report():
    def switch(tick):
        return {f"{tick}-{n}" for n in range(200)} if tick < 400 and tick % 40 == 0 else set()

    assert len(reports(switch, 1000)) == 1


def test_a_file_that_is_written_without_end_does_not_hold_the_rest_up():
    assert reports(lambda tick: {"log.txt"}, 100)


def test_a_link_is_followed_to_a_folder_or_a_file_and_a_loop_is_harmless(root, tmp_path, listen):
    shared = write_files(tmp_path / "shared", {"kit/b.glb": b"b", "c.glb": b"c"})
    make_link(root / "loop", root)
    make_link(root / "self", root / "self")
    make_link(root / "meshes/c.glb", shared / "c.glb")
    listener = listen(root)
    assert listener.hears(lambda: make_link(root / "kit", shared / "kit"))
    assert listener.hears(lambda: (shared / "kit/b.glb").write_bytes(b"bb"))
    assert listener.hears(lambda: (shared / "c.glb").write_bytes(b"cc"))


def test_a_folder_that_is_deleted_and_made_again_is_watched_again(root, listen):
    listener = listen(root)

    def make_again():
        shutil.rmtree(root)
        write_files(root, {"meshes/a.glb": b"new"})

    assert listener.hears(make_again)
    assert listener.hears(lambda: (root / "meshes/a.glb").write_bytes(b"newer"))
    # Windows may keep a watched folder until its handle closes, and then refuses to remove the parent.
    assert listener.hears(lambda: shutil.rmtree(root.parent, ignore_errors=sys.platform == "win32"))
    assert listener.hears(lambda: write_files(root, {"meshes/a.glb": b"back"}))
    assert listener.hears(lambda: (root / "meshes/a.glb").write_bytes(b"again"))


def test_packs_are_told_apart_and_git_is_not_heard(root, listen):
    write_files(root, {".git/index": b""})
    listener = listen(root)
    assert not listener.hears(lambda: (root / ".git/index").write_bytes(b"x"), timeout=0.5)
    assert listener.hears(lambda: (root.parent / "packs.toml").write_text("format = 1"), listener.packs)
    assert not listener.assets.is_set()


@on_posix
def test_a_folder_that_cannot_be_read_does_not_blind_it(root, listen, monkeypatch):
    monkeypatch.setattr(watcher, "_POLL", 0.7)
    (root / "locked").mkdir(mode=0)
    listener = listen(root)
    assert listener.hears(lambda: (root / "meshes/a.glb").write_bytes(b"new"))
    assert listener.hears(lambda: (root / "locked").chmod(0o755))
    assert listener.hears(lambda: (root / "locked/b.glb").write_bytes(b"b"))


def test_it_polls_where_the_system_will_not_watch(root, listen, monkeypatch):
    def exhausted(*_, **__):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", exhausted)
    monkeypatch.setattr(watcher, "_POLL", 0.7)
    assert listen(root).hears(lambda: (root / "meshes/a.glb").write_bytes(b"new"))


def test_a_sites_packages_are_not_followed(tmp_path, listen):
    root = write_files(tmp_path / "site", {"a.png": "", "models/a.glb": "", "node_modules/x/a.js": ""})
    listener = listen(root, True)
    assert not listener.hears(lambda: write_files(root, {"node_modules/x/b.js": ""}), timeout=1)
    for path in ("a.png", "b.png", "models/a.glb", "sounds/a.wav", "sounds/b.wav"):
        assert listener.hears(lambda path=path: write_files(root, {path: "new"})), path
