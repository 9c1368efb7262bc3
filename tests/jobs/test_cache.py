import os
import sqlite3
from contextlib import closing

import pytest

import asset_studio
from asset_studio.jobs.cache.database import CacheDatabase
from asset_studio.jobs.cache.records import build_token
from tests.support.games import write_files


@pytest.fixture
def open_cache():
    opened = []
    yield lambda **options: opened.append(CacheDatabase(**options)) or opened[-1]
    for cache in opened:
        cache.close()


def filled(open_cache):
    cache = open_cache()
    cache.put({b"key": b"the stored value"})
    cache.close()
    return cache.file


def test_values_outlive_the_process_in_the_users_cache_folder(open_cache, user_home):
    assert filled(open_cache).parent == user_home / "cache"
    many = [b"%d" % number for number in range(1500)]
    assert open_cache().get([*many, b"key"]) == {b"key": b"the stored value"}


def test_it_is_bounded_and_keeps_what_is_in_use(open_cache):
    hours = iter(range(0, 10**9, 4000))
    cache = open_cache(limit=300_000, clock=lambda: next(hours))
    for number in range(200):
        cache.put({b"%d" % number: os.urandom(10_000)})
        assert cache.get([b"0"])
    assert cache.file.stat().st_size < 350_000
    assert set(cache.get([b"0", b"1", b"100", b"199"])) == {b"0", b"199"}


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2 + 7],
        lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
        lambda data: data.replace(b"stored", b"strode"),
        lambda data: data.replace(b"checksum", b"cheeksum"),
    ],
    ids=["garbage", "cut-off", "pages", "value", "schema"],
)
def test_damage_is_a_miss_and_then_heals(open_cache, damage):
    file = filled(open_cache)
    file.write_bytes(damage(file.read_bytes()))
    cache = open_cache()
    assert cache.get([b"key"]) == {}
    cache.put({b"key": b"again"})
    assert open_cache().get([b"key"]) == {b"key": b"again"}


def test_a_folder_that_cannot_be_made_leaves_a_cache_in_memory(open_cache, user_home):
    (user_home / "cache").write_text("a file in its place")
    cache = open_cache()
    cache.put({b"key": b"value"})
    assert cache.get([b"key"]) == {b"key": b"value"}
    assert (user_home / "cache").read_text() == "a file in its place"


def test_a_read_only_file_is_read_and_left_alone(open_cache, monkeypatch):
    file = filled(open_cache)
    before, connect = file.read_bytes(), sqlite3.connect

    def read_only(place, **options):  # since permissions do not bind root
        return connect(f"{file.as_uri()}?mode=ro" if place == file else place, uri=True, **options)

    monkeypatch.setattr(sqlite3, "connect", read_only)
    cache = open_cache()
    assert cache.get([b"key"]) == {b"key": b"the stored value"}
    cache.put({b"new": b"value"})
    assert cache.get([b"new"]) == {b"new": b"value"}
    assert file.read_bytes() == before


def test_another_program_holding_it_is_a_miss_and_no_damage(open_cache):
    with closing(sqlite3.connect(filled(open_cache))) as other:
        other.execute("BEGIN EXCLUSIVE")
        cache = open_cache()
        assert cache.get([b"key"]) == {}
    assert cache.get([b"key"]) == {b"key": b"the stored value"}


def test_a_change_to_any_module_gives_the_cache_another_key(tmp_path, monkeypatch):
    monkeypatch.setattr(asset_studio, "__file__", str(tmp_path / "__init__.py"))

    def token_after(path, text):
        write_files(tmp_path, {path: text})
        return build_token.__wrapped__()

    tokens = [token_after("any/new/room.py", text) for text in ("a = 1", "a = 12")]
    assert tokens[0] != tokens[1] == token_after("any/__pycache__/room.pyc", "bytecode")
