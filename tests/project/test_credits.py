import io
import json

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, PngImagePlugin

from asset_studio.project.credits.credit import Credit
from asset_studio.project.credits.embedded import credit_in_file
from asset_studio.project.credits.page import credits_page
from asset_studio.project.credits.wording import credit_in_notice, credit_in_text
from tests.support.downloads import zip_of
from tests.support.games import make_game, tone, write_files
from tests.support.gltf import box
from tests.support.recipes import edit_recipes, recipes, studio

CC0 = "http://creativecommons.org/publicdomain/zero/1.0/"
KENNEY = (
    "\r\n\tNature Kit (2.1)\r\n\r\n\tCreated/distributed by Kenney (www.kenney.nl)\r\n"
    f"\tCreation date: 29-04-2020\r\n\r\n\tLicense: (Creative Commons Zero, CC0)\r\n\t{CC0}\r\n\r\n"
    "\tSupport us by crediting Kenney or www.kenney.nl (this is not mandatory)\r\n"
)
SKETCHFAB = (
    "Model Information:\n* title:\tCat\n* source:\thttps://sketchfab.com/3d-models/cat-02b0\n"
    "* author:\tAnn Dot (https://sketchfab.com/ann)\n\nModel License:\n* license type:\t{}\n"
    "* requirements:\tAuthor must be credited. No commercial use.\n"
)


@pytest.mark.parametrize(
    ("text", "author", "licence"),
    [
        (KENNEY, "Kenney", "CC0-1.0"),
        (
            f"Ships (Redux) by Kenney Vleugels (www.kenney.nl)\nLicense (CC0)\n{CC0}",
            "Kenney Vleugels",
            "CC0-1.0",
        ),
        (
            "KayKit : Bits (1.0)\nCreated/distributed by Kay Lousberg (www.kaylousberg.com)\n"
            "License: (Creative Commons Zero, CC0)\nSupport me by crediting Kay Lousberg, www.kay.example",
            "Kay Lousberg",
            "CC0-1.0",
        ),
        (
            "LowPoly Models by @Quaternius\n---\nLicense:\nCC0 1.0 Universal (CC0 1.0)",
            "Quaternius",
            "CC0-1.0",
        ),
        (
            SKETCHFAB.format("CC-BY-NC-SA-4.0 (http://creativecommons.org/licenses/by-nc-sa/4.0/)"),
            "Ann Dot",
            "CC-BY-NC-SA-4.0",
        ),
        (
            SKETCHFAB.format("SKETCHFAB Standard (https://sketchfab.com/licenses)"),
            "Ann Dot",
            "SKETCHFAB Standard",
        ),
        (
            "This is the work of Emil Persson, aka Humus.\nThis work is licensed under a Creative Commons "
            "Attribution 3.0 Unported License.\nhttp://creativecommons.org/licenses/by/3.0/",
            "Emil Persson",
            "CC-BY-3.0",
        ),
        (
            "Attribution-ShareAlike 4.0 International\n\nCreative Commons Corporation is not a law firm. "
            "Its text is under the CC0 Public Domain Dedication.",
            "",
            "CC-BY-SA-4.0",
        ),
        ("MIT License\n\nCopyright (c) 2019-2021 J. R. Doe\n", "J. R. Doe", "MIT"),
        ("Music by Ann. CC BY, any version you like.", "Ann", "CC-BY"),
        ("Author: Sam\r\nLicense: Public Domain\r\n", "Sam", "Public Domain"),
        ("Author: Sam\nLicense: see the site", "Sam", ""),
        ("License: public domain, but for the music", "", ""),
        ("These are NOT released under CC0.", "", ""),
        ("All is CC0, except the music.", "", ""),
        ("Trees: CC0. Rocks: CC-BY 4.0.", "", ""),
        ("Models by Ann\nMusic by Bob\nFree to use, created by hand.", "", ""),
        ("Licensed under the GNU GPL, version 3. The art is CC0.", "", ""),
    ],
)
def test_a_text_gives_only_what_it_says_plainly(text, author, licence):
    found = credit_in_text(text)
    assert (found.author, found.licence) == (author, licence)


def test_a_notice_is_kept_whole():
    notice = "CC-BY 4.0 Copyright 2021 Analytical Graphics, Inc. Model and Textures by Ed Mackey."
    assert credit_in_notice(notice) == Credit("Ed Mackey", "CC-BY-4.0", notice=notice)
    assert credit_in_notice("2020 (c) Acme") == Credit(notice="2020 (c) Acme")


@given(
    st.lists(st.text(max_size=8) | st.sampled_from([*KENNEY.split(" "), "author:", "\n", "CC-BY", "\ud800"]))
)
def test_any_text_gives_fields_of_one_line_that_toml_can_hold(pieces):
    found = credit_in_text(" ".join(pieces))
    assert b"\n" not in (found.author + found.licence + found.url).encode()


@pytest.mark.parametrize("format", ["WAV", "OGG", "FLAC"])
def test_a_sound_gives_its_tags(format):
    data = io.BytesIO()
    with soundfile.SoundFile(data, "w", 8000, 1, format=format) as file:
        file.artist, file.copyright = "Ann", "CC BY 3.0"
        file.write(np.zeros(800))
    assert credit_in_file(data.getvalue(), f"a.{format.lower()}") == Credit(
        "Ann", "CC-BY-3.0", notice="CC BY 3.0"
    )


def test_a_picture_gives_its_text_and_a_damaged_file_nothing():
    data, text = io.BytesIO(), PngImagePlugin.PngInfo()
    text.add_text("Author", "Ann")
    Image.new("RGB", (2, 2)).save(data, "PNG", pnginfo=text)
    assert credit_in_file(data.getvalue(), "a.png") == Credit("Ann")
    assert {credit_in_file(b"glTF?", f"a.{each}") for each in ("glb", "png", "ogg")} == {Credit()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_a_model_gives_its_notice_however_its_text_was_saved(encoding):
    text = '{"asset": {"version": "2.0", "copyright": "© 2020 Zoë"}}'
    assert credit_in_file(text.encode(encoding), "a.gltf") == Credit("Zoë", notice="© 2020 Zoë")


def model(**asset):
    gltf = box()
    gltf.json["asset"] |= asset
    return gltf.glb()


def imported(tmp_path, *arguments):
    game = tmp_path / "game"
    (game / "assets").mkdir(parents=True, exist_ok=True)
    assert studio("import", *arguments, "--into", game)[0] == 0
    entries = recipes(game) if (game / "assets.toml").exists() else {}
    return {name: entry.get("credit") for name, entry in entries.items()}


def test_import_takes_the_files_own_credit_before_the_kits(tmp_path):
    extras = {"author": "Bob (https://b.example)", "license": "CC-BY-4.0", "source": "https://b.example/cat"}
    files = {
        "License.txt": KENNEY,
        "Models/GLB format/tree.glb": model(),
        "Models/cat.glb": model(extras=extras),
    }
    zip_of(tmp_path / "nature.zip", files | {"Audio/hit.wav": tone()})
    kenney = {"author": "Kenney", "licence": "CC0-1.0", "from": "nature"}
    assert imported(tmp_path, tmp_path / "nature.zip") == {
        "tree": kenney,
        "sound/hit": kenney,
        "cat": {"author": "Bob", "licence": "CC-BY-4.0", "from": "nature", "url": "https://b.example/cat"},
    }


def test_a_file_picked_from_a_kit_finds_the_licence_above_it(tmp_path):
    write_files(tmp_path / "kit", {"License.txt": KENNEY, "Models/GLB format/tree.glb": model()})
    found = imported(tmp_path, tmp_path / "kit/Models/GLB format/tree.glb")
    assert found == {"tree": {"author": "Kenney", "licence": "CC0-1.0"}}


@pytest.mark.parametrize(
    "files",
    [
        {"font_license.txt": KENNEY},
        {"rock.glb.license": KENNEY},
        {"LICENSE": KENNEY, "package.json": "{}"},
        {"LICENSE": KENNEY, "models/License.txt": "Ask me first."},
        {"LICENSE": KENNEY, "License.md": "CC-BY 4.0"},
        {"readme.txt": "Music by Ann"},
    ],
)
def test_a_text_about_something_else_gives_nothing(tmp_path, files):
    write_files(tmp_path / "kit", {"models/tree.glb": model(), **files})
    assert imported(tmp_path, tmp_path / "kit") == {"tree": {"from": "kit"}}


def test_a_zip_takes_no_licence_from_the_folder_that_it_lies_in(tmp_path):
    write_files(tmp_path / "all", {"License.txt": KENNEY})
    zip_of(tmp_path / "all/trees.zip", {"tree.glb": model()})
    assert imported(tmp_path, tmp_path / "all") == {"tree": {"from": "trees"}}


def test_an_info_file_gives_its_authors_and_no_licence_that_it_does_not_state(tmp_path):
    info = json.dumps({"name": "Chair", "authors": {"Ann Lee": "modeling", "bob": "texturing"}})
    write_files(tmp_path / "chair_1k", {"chair.glb": model(), "info.json": info})
    assert imported(tmp_path, tmp_path / "chair_1k") == {
        "chair": {"author": "Ann Lee, bob", "from": "chair_1k"}
    }


def test_a_correction_outlasts_the_same_kit_and_not_another_work(tmp_path):
    kit = write_files(tmp_path / "kit", {"License.txt": KENNEY, "tree.glb": model()})
    imported(tmp_path, kit)
    edit_recipes(tmp_path / "game", '"Kenney"', '"K. Vleugels"')
    assert imported(tmp_path, kit, "--on-clash", "replace")["tree"]["author"] == "K. Vleugels"
    write_files(tmp_path / "other", {"tree.glb": model(extras={"author": "Bob"})})
    assert imported(tmp_path, tmp_path / "other/tree.glb", "--on-clash", "replace") == {
        "tree": {"author": "Bob"}
    }


def test_an_import_is_undone_with_its_credit(tmp_path):
    game, kit = (
        make_game(tmp_path),
        write_files(tmp_path / "kit", {"License.txt": KENNEY, "oak.glb": model()}),
    )
    assert imported(tmp_path, kit)["oak"]["author"] == "Kenney"
    assert studio("import", "--undo", "--into", game)[0] == 0
    assert not (game / "assets.toml").exists() or "Kenney" not in (game / "assets.toml").read_text()


def test_the_page_groups_assets_and_keeps_names_as_text():
    kit = Credit("Ann <b>", "CC-BY-SA-4.0", "my_kit [x](y)", "https://a.example/1")
    assert credits_page({"z": Credit(), "b`": kit, "a": kit}) == (
        "# Credits\n\n## my_kit \\[x\\](y)\n\n- Author: Ann \\<b\\>\n"
        "- Licence: CC-BY-SA-4.0 (<https://creativecommons.org/licenses/by-sa/4.0/>)\n"
        "- Source: <https://a.example/1>\n- Assets:\n  - `a`\n  - `` b` ``\n\n"
        "## Origin unknown\n\n- Author: unknown\n- Licence: unknown\n- Assets:\n  - `z`\n"
    )
