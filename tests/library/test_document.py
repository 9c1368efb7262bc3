import json

import pytest

from asset_studio.core.errors import AssetError
from asset_studio.project.library.document import LibraryDocument


def test_two_windows_lose_nothing_of_each_other(tmp_path):
    first, second = LibraryDocument(), LibraryDocument()
    first.add_places([tmp_path, tmp_path / "."])
    second.set_favourite(["a", "b"], True)
    first.change_tags(["a"], add=["Cast", " big  rock "])
    second.change_tags(["a", "b"], add=["cast"], remove=["BIG ROCK"])
    first.set_favourite(["b"], False)
    second.save_search("tall", "height>2m")
    first.rename_search("tall", "Towers")
    assert json.loads(first.file.read_text()) == {
        "format": 1,
        "places": [str(tmp_path)],
        "favourites": ["a"],
        "tags": {"a": ["Cast"], "b": ["cast"]},
        "searches": {"Towers": "height>2m"},
    }
    assert LibraryDocument().state == first.state


@pytest.mark.parametrize(
    "text", ["", "{", "[]", '{"format": "1"}', '{"format": 1, "places": 3}', '{"format": 2}', "[" * 100_000]
)
def test_a_file_that_cannot_be_read_is_never_written_over(text):
    file = LibraryDocument().file
    file.parent.mkdir(parents=True)
    file.write_text(text)
    document = LibraryDocument()
    with pytest.raises(AssetError) as refusal:
        document.set_favourite(["a"], True)
    assert document.error.code == refusal.value.code
    assert file.read_text() == text


def test_only_folders_and_zips_are_places(tmp_path):
    (tmp_path / "a.glb").touch()
    for name in ("a.glb", "gone.zip"):
        with pytest.raises(AssetError, match=name):
            LibraryDocument().add_places([tmp_path / name])
