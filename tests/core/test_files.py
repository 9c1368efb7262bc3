import errno
import os

import pytest

from asset_studio.core import AssetError
from asset_studio.core.encoding import decode_text
from asset_studio.core.files import write_atomic
from asset_studio.core.text import as_sentence, format_bytes, printable
from tests.support.systems import make_link


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "a").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(AssetError, match="disk space"):
        write_atomic(tmp_path / "a", b"new")
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("a", b"old")]


def test_a_write_goes_through_a_link_and_keeps_the_mode(tmp_path):
    (tmp_path / "real").touch(0o640)
    make_link(tmp_path / "link", "real")
    write_atomic(tmp_path / "link", b"new")
    assert (tmp_path / "link").is_symlink()
    assert ((tmp_path / "real").read_bytes(), (tmp_path / "real").stat().st_mode & 0o777) == (b"new", 0o640)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_text_reads_the_same_in_every_encoding(encoding):
    assert decode_text("a é\r\n木\r".encode(encoding)) == "a é\n木\n"


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_text_in_a_legacy_encoding_names_its_line(mark):
    with pytest.raises(AssetError, match="line 2"):
        decode_text(mark + "a\né".encode("latin-1"))


def test_only_what_a_terminal_would_obey_is_spelt_out():
    assert printable('<b>é 木</b> a"b\x1b[2J\n\udcff') == '<b>é 木</b> a"b\\x1b[2J\\n\\udcff'


def test_sizes_have_two_or_three_figures():
    sizes = [format_bytes(size) for size in (0, 999, 1000, 30_400, 999_600, 3_100_000, 2e9)]
    assert sizes == ["0 B", "999 B", "1.0 kB", "30 kB", "1.0 MB", "3.1 MB", "2.0 GB"]


def test_a_sentence_leaves_a_leading_path_alone():
    given = ("it is empty", "game/px.png is odd.", "packs.toml is gone", "")
    assert list(map(as_sentence, given)) == ["It is empty.", "game/px.png is odd.", "packs.toml is gone.", ""]
