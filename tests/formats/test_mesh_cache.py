import os

import pytest

from asset_studio.core.folders import cache_folder
from asset_studio.core.sources import MemorySource
from asset_studio.formats.mesh import cache
from asset_studio.formats.reading import InputFile


@pytest.fixture
def read():
    """Reads through a converter that appends wood.png to the file. `read.count` says how often that ran."""

    def convert(context):
        read.count += 1
        context.lose("It goes without {}.", "lights")
        path = context.find("wood.png", context.file.path)
        return context.file.data + (context.file.source.read(path) if path else b"")

    def read(data=b"model", path="a.fbx", files=()):
        return cache.read_cached(InputFile(data, path, MemorySource({path: data, **dict(files)})), convert)

    read.count = 0
    return read


def entries():
    return list((cache_folder() / "models").iterdir())


def test_a_second_look_converts_nothing_and_reports_the_same(read):
    first = read(files={"Wood.png": b"oak"})
    assert (read(files={"Wood.png": b"oak", "other.png": b""}), read.count) == (first, 1)
    assert (first.content, first.losses, len(first.notes)) == (b"modeloak", ('It goes without "lights".',), 1)


def test_other_content_another_name_or_another_converter_converts_again(read, monkeypatch):
    assert [read().content, read(b"other").content, read(path="b.fbx").content] == [
        b"model",
        b"other",
        b"model",
    ]
    monkeypatch.setattr(cache, "converter_version", lambda: "next")
    read()
    assert read.count == 4


def test_a_side_file_that_appears_changes_moves_or_goes_converts_again(read):
    states = [{}, {"wood.png": b"oak"}, {"wood.png": b"elm"}, {"textures/wood.png": b"elm"}, {}]
    found = [read(files=files).content for files in states]
    assert (found, read.count) == ([b"model", b"modeloak", b"modelelm", b"modelelm", b"model"], 5)


@pytest.mark.slow
def test_a_damaged_entry_or_one_of_another_format_is_never_believed(read):
    wanted = read()
    (entry,) = entries()
    whole = entry.read_bytes()
    assert whole.startswith(b"\1\0\0\0")
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x83]) + whole[at + 1 :]):
            entry.write_bytes(damaged)
            assert read() == wanted
    assert read.count == 1 + 2 * len(whole)


@pytest.mark.parametrize(("limit", "most"), [("MOST_ENTRIES", 2), ("MOST_BYTES", 2500)])
def test_the_entry_used_longest_ago_goes_first(read, monkeypatch, limit, most):
    monkeypatch.setattr(cache, limit, most)
    read(b"a" * 1000), read(b"b" * 1000)
    for entry in entries():
        os.utime(entry, (1, 1))
    read(b"a" * 1000), read(b"c" * 1000)
    assert sorted(entry.read_bytes()[-1:] for entry in entries()) == [b"a", b"c"]


def test_a_cache_that_cannot_be_written_costs_only_time(read):
    cache_folder().write_text("a file in the folder's place")
    assert (read().content, read().content, read.count) == (b"model", b"model", 2)
