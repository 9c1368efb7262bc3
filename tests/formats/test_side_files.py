import pytest

from asset_studio.core.sources import MemorySource
from asset_studio.formats.side_files import SideFileFinder

MODEL = "kit/models/a.obj"


def find(named, *paths):
    finder = SideFileFinder(MemorySource(dict.fromkeys((MODEL, *paths), b"")))
    return finder.find(named, MODEL), finder.notes


@pytest.mark.parametrize(
    "named", ["tex/wood.png", "tex\\wood.png", "./tex/wood.png", "../models/tex/wood.png"]
)
def test_the_file_that_is_named_wins_and_needs_no_word(named):
    paths = ("kit/models/tex/wood.png", "kit/models/tex/Wood.png", "kit/models/wood.png")
    assert find(named, *paths) == (paths[0], ())


@pytest.mark.parametrize(
    ("named", "taken", "others"),
    [
        ("Tex/Wood.PNG", "kit/models/tex/wood.png", ["kit/models/Wood.PNG"]),
        ("caf\u00e9.png", "kit/models/cafe\u0301.png", []),
        ("C:\\art\\wood.png", "kit/models/wood.png", ["kit/wood.png"]),
        ("/Users/art/oak/wood.png", "kit/oak/wood.png", ["kit/models/wood.png"]),
        ("../../../../wood.png", "kit/Textures/wood.png", []),
        ("wood.png", "kit/models/a.fbm/wood.png", ["kit/Textures/wood.png"]),
        ("wood.tga", "kit/Textures/wood.tga", ["kit/models/wood.png"]),
        ("D:/art/wood.tga", "kit/Textures/Wood.png", ["kit/models/wood.txt"]),
        ("A.MTL", "kit/models/a.mtl", []),
    ],
)
def test_the_likeliest_other_file_is_taken_and_named(named, taken, others):
    assert find(named, taken, *others) == (taken, (f'Took "{taken}" for "{named}".',))


@pytest.mark.parametrize("named", ["wood.png", "", "/", "..", "a.mtl", "textures"])
def test_a_file_of_another_kit_or_kind_is_not_taken(named):
    assert find(named, "other/models/wood.png", "kit/models/a.png", "kit/models/textures/b.png") == (None, ())
