"""Text files in the preview, and single pictures as the viewport's sky."""

import pytest
from PySide6.QtWidgets import QFileDialog

from asset_studio.jobs.preview.excerpt import MOST_TEXT_BYTES, excerpt
from tests.support.gltf import png
from tests.support.picture_files import exr, ktx2_tri, svg
from tests.support.previews import LEFT_TILE, Key, colour_name, seen

GREEN_SKY = exr({"R": 0, "G": 0.5, "B": 0}, (16, 8))


def sky_colour(studio):
    studio.settle()
    return colour_name(studio.picture()[2, 2])


def entries(chooser):
    return [text for index in range(chooser.count()) if (text := chooser.itemText(index))]


def test_text_shows_as_it_is_written_and_follows_the_disk(open_studio):
    markup = '<html><b>bold</b> <img src="a.png"> &amp;'
    files = {"a.json": markup.encode("utf-16"), "LICENSE": b"CC0\r\n"}
    studio = open_studio("a.json", files)
    view = studio.pane.text_page.view
    assert (studio.pane.page, view.toPlainText()) == (studio.pane.text_page, markup)
    studio.press(view, Key.Key_Q)
    assert view.toPlainText() == markup
    studio.write("a.json", b"1\n" * MOST_TEXT_BYTES)
    assert studio.pane.text_page.remarks.text() == "The first 256 kB of 512 kB."
    studio.select("LICENSE")
    assert (view.toPlainText(), studio.pane.text_page.remarks.isVisible()) == ("CC0\n", False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_a_cut_inside_a_character_does_no_harm(encoding):
    text, remarks = excerpt(("ab" + "\U0001f332\n" * MOST_TEXT_BYTES).encode(encoding))
    assert set(text) == set("ab\U0001f332\n") and len(remarks) == 1


def test_odd_text_is_made_safe_to_show_and_says_how():
    assert excerpt("a\tb\u202e\x1b".encode()) == ("a\tb\\u202e\\x1b", [])
    text, (remark,) = excerpt("café".encode("latin-1"))
    assert text == "caf\ufffd" and "not UTF-8" in remark
    text, (remark,) = excerpt(b"x" * 4500)
    assert list(map(len, text.split("\n"))) == [2000, 2000, 500] and "broken" in remark
    assert excerpt(png()) is None


def test_an_exr_of_the_game_is_a_sky_and_follows_the_disk(open_studio):
    studio = open_studio("crate", {"light/field.exr": GREEN_SKY})
    backdrop = studio.page.backdrop
    assert entries(backdrop)[-2:] == ["field.exr", "From a File…"]
    backdrop.activated.emit(backdrop.findText("field.exr"))
    assert sky_colour(studio) == "green"
    studio.write("light/field.exr", b"half written")
    assert sky_colour(studio) == "green"
    studio.write("light/field.exr", exr({"R": 0.5, "G": 0, "B": 0.5}, (16, 8)))
    assert sky_colour(studio) == "magenta"


def test_a_sky_is_chosen_from_disk_and_a_wrong_file_is_refused(open_studio, tmp_path):
    studio = open_studio("crate")
    backdrop, said = studio.page.backdrop, []
    studio.workspace.notified.connect(said.append)

    def choose(name, data):
        (tmp_path / name).write_bytes(data)
        backdrop.activated.emit(backdrop.count() - 1)
        dialog = next(each for each in backdrop.findChildren(QFileDialog) if each.isVisible())
        dialog.selectFile(str(tmp_path / name))
        dialog.accept()
        return sky_colour(studio), backdrop.currentText()

    assert choose("field.exr", GREEN_SKY) == ("green", "field.exr")
    assert choose("icon.png", png()) == ("grey", "Studio")
    assert "icon.png" in said[-1] and "panorama" in said[-1]
    assert "field.exr" in entries(backdrop) and "icon.png" not in entries(backdrop)


def test_any_panorama_becomes_the_sky_from_its_own_page(open_studio):
    files = {"art/wide.png": png((0, 200, 0), (16, 8)), "art/icon.png": png()}
    studio = open_studio("art/icon.png", files)
    button = studio.pane.image_page.sky_button
    assert not button.isVisible()
    studio.select("art/wide.png")
    button.click()
    studio.select("crate")
    assert (sky_colour(studio), studio.page.backdrop.currentText()) == ("green", "wide.png")


def test_a_small_drawing_is_sharp_when_enlarged(open_studio):
    half = svg('<path d="M0 0 H1 L0 1 Z" fill="red"/>', 'viewBox="0 0 1 1"')
    view = open_studio("a.svg", {"a.svg": half}).pane.image_page.view
    area, pixels = view.image_rect().toRect().adjusted(9, 9, -9, -9), seen(view)
    assert (view.preview.image.width, view.preview.image.height) == (1, 1)
    assert [colour_name(pixels[each.y(), each.x()]) for each in (area.topLeft(), area.bottomRight())] == [
        "red",
        "grey",
    ]


def test_a_ktx2_texture_is_drawn_as_authored(open_studio):
    studio = open_studio("ktx", {"meshes/ktx.glb": ktx2_tri().glb()})
    assert studio.colour_at(LEFT_TILE) == "red"
